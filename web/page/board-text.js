// Any game, as the server draws it for a terminal, with a button for each move.

import { el } from "./dom.js";
import { stepInList } from "./moves.js";

/** @type {import("./moves.js").Drawing} */
export const TEXT = {
  words: {
    field: "Position",
    board: "The position",
    help: "Press a move to choose it, and again to play it. Or use the arrow keys and Enter.",
    noMove: "",
  },
  draw: ({ picture, position }) => [el("pre", {}, picture ?? position)],
  offeredAt: () => [],
  step: stepInList,
  buttons: ({ legal }) => legal,
};

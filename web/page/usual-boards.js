// Keeps a form's board suited to its rules.

import { drawingOf } from "./board.js";
import { faint } from "./dom.js";
import { descriptionOf, namedGame } from "./games.js";
import { readPiles } from "./typed.js";

/** @typedef {import("./games.js").Description} Description */

/**
 * Games of one kind read the same boards.
 * @type {(game: Description) => string}
 */
const kindOf = ({ drawing, names }) => (drawing === "text" ? names[0] : drawing);

/**
 * Whether a board that was typed before its rules is sure to be playable under them.
 * @type {(game: Description, typed: string) => boolean}
 */
function suits({ names }, typed) {
  const piles = readPiles(typed);
  return piles.some((pile) => pile !== 0) && Boolean(drawingOf({ rules: names[0] }).suits?.(piles, typed));
}

/**
 * Rules of another kind bring back the board that they last had, or their usual one. `note` says how to write
 * a board, and `reset` is for when both fields have been set by the page.
 * @param {HTMLInputElement} rules
 * @param {HTMLInputElement} piles
 */
export function boardFollowsRules(rules, piles) {
  const [boards, note] = [new Map(), faint("")];
  /** @type {Description} */
  let game;
  let untouched = "";
  function reset() {
    [game, untouched] = [descriptionOf({ rules: rules.value }), piles.value];
    const { words, read } = drawingOf({ rules: game.names[0] });
    const notation = words.notation ?? game.notation;
    Object.assign(note, { textContent: notation, hidden: !notation });
    piles.ariaLabel = words.field;
    piles.previousElementSibling?.replaceChildren(words.field);
    // A board that has a shorter form is shown in that.
    const short = piles.value.replace(/^0\*/, "");
    if (read?.(short) === piles.value) untouched = piles.value = short;
    piles.placeholder = game.board ? "" : "the game's own start";
  }
  rules.addEventListener("input", () => {
    const next = namedGame(rules.value) ?? game;
    if (kindOf(next) === kindOf(game)) return;
    if (piles.value === untouched || !suits(next, piles.value)) {
      if (piles.value === untouched || suits(game, piles.value)) boards.set(kindOf(game), piles.value);
      piles.value = boards.get(kindOf(next)) ?? next.board.replaceAll(",", ", ");
    }
    reset();
  });
  reset();
  return { note, reset };
}

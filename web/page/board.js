// The drawing of each kind of board. The server says which kind a game has.

import { LINKED_HEAPS, SEVERAL_HEAPS } from "./board-across.js";
import { BAR } from "./board-bar.js";
import { DOMINOES } from "./board-dominoes.js";
import { GRIDS } from "./board-grids.js";
import { HEAPS } from "./board-heaps.js";
import { REGIONS } from "./board-regions.js";
import { TEXT } from "./board-text.js";
import { descriptionOf } from "./games.js";
import { thirdPerson } from "./moves.js";

/** @type {Record<string, import("./moves.js").Drawing | undefined>} */
const DRAWINGS = {
  heaps: HEAPS,
  "linked-heaps": LINKED_HEAPS,
  "several-heaps": SEVERAL_HEAPS,
  bar: BAR,
  grids: GRIDS,
  dominoes: DOMINOES,
  regions: REGIONS,
};

/** @type {(game: {rules: string}) => import("./moves.js").Drawing} */
export const drawingOf = (game) => DRAWINGS[descriptionOf(game).drawing] ?? TEXT;

/** @type {(game: {rules: string}) => boolean} */
export const isHeaps = (game) => drawingOf(game) === HEAPS;

/** @type {(game: {rules: string}, move: import("./api.js").Move) => string} */
export const whatItDoes = (game, move) => thirdPerson(move, drawingOf(game) === TEXT);

/** @type {(game: import("./api.js").Game) => string} */
export const typedBoard = (game) => drawingOf(game).typed?.(game) ?? game.position;

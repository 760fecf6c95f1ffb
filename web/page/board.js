// The drawing of each kind of board. The server says which kind a game has.

import { LINKED_HEAPS, SEVERAL_HEAPS } from "./board-across.js";
import { BAR } from "./board-bar.js";
import { DOMINOES } from "./board-dominoes.js";
import { GRIDS } from "./board-grids.js";
import { HEAPS } from "./board-heaps.js";
import { SPROUTS } from "./board-sprouts.js";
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
  regions: SPROUTS,
};

/**
 * That of the rules, unless a position is given that it cannot draw.
 * @type {(game: {rules: string} | import("./api.js").Game) => import("./moves.js").Drawing}
 */
export function drawingOf(game) {
  const drawing = DRAWINGS[descriptionOf(game).drawing] ?? TEXT;
  return "position" in game && drawing.canDraw?.(game) === false ? TEXT : drawing;
}

/**
 * What the server is to read for a board that was typed.
 * @type {(rules: string, typed: string) => string}
 */
export const readBoard = (rules, typed) => drawingOf({ rules }).read?.(typed) ?? typed;

/**
 * Brings the chosen move into view within a board that scrolls sideways.
 * @type {(board: HTMLElement) => Element | null}
 */
export function scrollToChoice(board) {
  const taken = board.querySelector(".taken");
  const grid = taken?.closest(".bar");
  if (taken && grid) {
    const [cell, room] = [taken, grid].map((node) => node.getBoundingClientRect());
    if (cell.left < room.left || cell.right > room.right)
      grid.scrollLeft += cell.left - room.left - room.width / 2;
  }
  return taken;
}

/** @type {(game: {rules: string}) => boolean} */
export const isHeaps = (game) => drawingOf(game) === HEAPS;

/** @type {(game: {rules: string}, move: import("./api.js").Move) => string} */
export const whatItDoes = (game, move) => thirdPerson(move, drawingOf({ rules: game.rules }) === TEXT);

/** @type {(game: import("./api.js").Game) => string} */
export const typedBoard = (game) => drawingOf(game).typed?.(game) ?? unambiguous(game);

/**
 * In Sprouts a bare number is typed for so many spots, so a position that is all digits gets GLOP's closing mark.
 * @type {(game: import("./api.js").Game) => string}
 */
const unambiguous = ({ rules, position }) =>
  readBoard(rules, position) === position ? position : `${position}]`;

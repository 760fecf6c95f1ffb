// Grids of three by three, which three marks in a row kill.

import { box, el, label } from "./dom.js";
import { select, stepOnGrid } from "./moves.js";

/** @typedef {import("./moves.js").Drawing} Drawing */

/** A board has a bit for each empty cell, row by row from the lowest bit. */
const EMPTY = 0o777;
const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LINES = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/**
 * The cells that make three in a row, as bits. A board that has any is dead.
 * @type {(board: number) => number}
 */
const deadCells = (board) => LINES.reduce((cells, line) => (board & line ? cells : cells | line), 0);

/** @type {(game: import("./api.js").Game, move: import("./api.js").Move) => number} */
const cellOf = ({ piles }, { pile, result }) => Math.log2(piles[pile] - result[pile]);

/** @type {(boards: number[]) => boolean} */
const areEmpty = (boards) => boards.every((board) => board === EMPTY);

/** @type {Drawing["draw"]} */
function draw(game, { selected, onPress }) {
  const move = selected?.move;
  const grids = game.piles.map((board, pile) => {
    const line = deadCells(board);
    const cells = CELLS.flatMap((cell) => {
      const isChosen = move?.pile === pile && cellOf(game, move) === cell;
      const mark = isChosen || !((board >> cell) & 1) ? "✕" : "";
      const node = el("span", { className: "cell", onclick: () => onPress?.(pile, cell) }, mark);
      node.classList.toggle("taken", isChosen);
      node.classList.toggle("in-line", Boolean((line >> cell) & 1));
      return cell % 3 === 0 ? [label(cell / 3), node] : [node];
    });
    const name = el("p", {}, `board ${pile}${line ? ", dead" : ""}`);
    return box(line ? "grid dead" : "grid", name, ...["", 0, 1, 2].map(label), ...cells);
  });
  return [box("grids", ...grids)];
}

/** @type {Drawing} */
export const GRIDS = {
  words: {
    field: "Boards",
    board: "The boards",
    help: "Press a free cell to choose it, and again to mark it. Or use the arrow keys and Enter.",
    noMove: "Only a free cell of a live board can be marked.",
  },
  draw,
  offeredAt: ({ game, legal }, [pile, cell]) =>
    legal.filter((move) => move.pile === pile && cellOf(game, move) === cell).map(select),
  step({ game, legal, current }, step) {
    const spots = legal.map((move) => ({
      move,
      x: 4 * move.pile + (cellOf(game, move) % 3),
      y: Math.floor(cellOf(game, move) / 3),
    }));
    return { move: stepOnGrid(spots, current, step) };
  },
  suits: (piles, typed) => /empty|[-/]/i.test(typed) && piles.length <= 4,
  typed: ({ piles }) => (areEmpty(piles) && piles.length > 1 ? `${piles.length}xempty` : undefined),
  name: ({ piles }) =>
    areEmpty(piles) ? (piles.length === 1 ? "an empty board" : `${piles.length} empty boards`) : undefined,
  lastMove: () => "kills the last board",
  aside:
    "Each board is written row by row, and stands for its turns and reflections too. Dead boards are left out.",
};

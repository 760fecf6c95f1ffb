// A bar of squares, with its longest row at the top.

import { box, el, label } from "./dom.js";
import { select, stepOnGrid, total } from "./moves.js";

/** @typedef {import("./moves.js").Drawing} Drawing */

/**
 * The rows from the top of the bar down, however they were typed.
 * @type {(rows: number[]) => number[]}
 */
const rowOrder = (rows) => [...rows.keys()].sort((a, b) => rows[b] - rows[a]);

/** @type {(rows: number[]) => boolean} */
const isWhole = (rows) => new Set(rows).size === 1;

/**
 * What has been eaten keeps its room, so that no square moves from under the pointer.
 * @type {Drawing["draw"]}
 */
function draw({ piles, play }, { start, selected, onPress }) {
  const move = selected?.move;
  const whole = start.toSorted((a, b) => b - a);
  const columns = [...Array(whole[0]).keys()];
  const rows = rowOrder(piles).flatMap((row, depth) => [
    label(`row ${depth}`),
    ...columns.map((column) => {
      if (column >= piles[row]) return el("span", { className: column < whole[depth] ? "eaten" : "" });
      const node = el("span", { className: "square", onclick: () => onPress?.(row, column) });
      node.classList.toggle("taken", move !== undefined && column >= move.result[row]);
      if (play === "misere" && depth === 0 && column === 0) {
        node.classList.add("poisoned");
        node.append(el("span", { role: "img", "aria-label": "poison" }, "☠\ufe0e"));
      }
      return node;
    }),
  ]);
  const bar = box("bar", label(""), ...columns.map(label), ...rows);
  bar.style.setProperty("--columns", String(columns.length));
  return [bar];
}

/** @type {Drawing} */
export const BAR = {
  words: {
    field: "Bar",
    board: "The bar",
    help: "Press a square to see its bite, and again to play it. Or use the arrow keys and Enter.",
    noMove: "That square has been eaten.",
  },
  draw,
  offeredAt: ({ legal }, [row, column]) =>
    legal.filter(({ pile, result }) => pile === row && result[row] === column).map(select),
  step({ game, legal, current }, step) {
    const spots = legal.map((move) => ({
      move,
      x: move.result[move.pile],
      y: rowOrder(game.piles).indexOf(move.pile),
    }));
    // It starts at the far end from the poison.
    return { move: stepOnGrid(spots, current, step, -1) };
  },
  suits: (piles, typed) => total(piles) <= (/x/i.test(typed) ? 110 : 50) && piles.length <= 100,
  typed: ({ piles }) =>
    isWhole(piles) && piles.length > 1 ? `${piles.length}x${piles[0]}` : piles.join(", "),
  name: ({ piles }) => (isWhole(piles) ? `a bar of ${piles.length}×${piles[0]}` : undefined),
  lastMove: (isMisere) => (isMisere ? "eats the poisoned corner" : "eats the last square"),
};

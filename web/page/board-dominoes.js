// Grids of cells, of which a move covers two.

import { box, el, label } from "./dom.js";
import { joining, select, stepOnGrid } from "./moves.js";

/** @typedef {import("./moves.js").Drawing} Drawing */

/** @type {(part: string) => string[]} */
function rowsOf(part) {
  const [, height, width] = /^(\d+)x(\d+)$/.exec(part) ?? [];
  return height ? Array(Number(height)).fill(".".repeat(Number(width))) : part.split("/");
}

/** @type {Drawing["draw"]} */
function draw({ position }, { selected, onPress, played = [] }) {
  const parts = position.split("+").map((part, pile) => {
    const rows = rowsOf(part);
    const columns = [...Array(rows[0].length).keys()];
    const picks = (selected?.move.pile === pile && selected.move.picks) || [];
    const cells = rows.flatMap((row, depth) => [
      label(`row ${depth}`),
      ...columns.map((column) => {
        const cell = depth * columns.length + column;
        const node = el("span", {
          className: row[column] === "#" ? "cell covered" : "cell",
          onclick: () => onPress?.(pile, cell),
        });
        node.classList.toggle("taken", picks.includes(cell));
        const other = played.find((move) => move.pile === pile && move.picks?.[0] === cell)?.picks?.[1];
        if (other) node.classList.add(other === cell + columns.length ? "joins-down" : "joins-right");
        return node;
      }),
    ]);
    const grid = box(
      "bar dominoes",
      label(position.includes("+") ? `part ${pile}` : ""),
      ...columns.map(label),
      ...cells,
    );
    grid.style.setProperty("--columns", String(columns.length));
    return grid;
  });
  return position === "[]" ? [] : parts;
}

/** @type {Drawing} */
export const DOMINOES = {
  words: {
    field: "Grid",
    board: "The grid",
    help: "Press two free cells that share an edge, and the second again to cover them. Or use the arrow keys and Enter.",
    noMove: "No domino covers that cell.",
  },
  draw,
  offeredAt({ legal, pressed }, spot) {
    const between = joining(legal, spot, pressed);
    const around = legal.filter(({ pile, picks }) => pile === spot[0] && picks?.includes(spot[1]));
    return (between.length > 0 ? between : around).map(select);
  },
  step({ game, legal, current }, step) {
    const parts = game.position.split("+").map(rowsOf);
    // A domino stands at its middle, and the parts lie one below another.
    const middles = legal.map((move) => {
      const [above, width] = [parts.slice(0, move.pile).flat().length, parts[move.pile][0].length];
      const [one, other] = move.picks ?? [];
      return {
        move,
        x: (one % width) + (other % width),
        y: 2 * above + Math.floor(one / width) + Math.floor(other / width),
      };
    });
    return { move: stepOnGrid(middles, current, step) };
  },
  lastMove: () => "places the last domino",
  aside:
    "Each group of free cells is written row by row, with # for the others, and stands for its turns and reflections too.",
};

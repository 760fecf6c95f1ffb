// A brain's learned values, drawn beside the truth.

import { box, el, faint, scrolling, svg, table } from "./dom.js";
import { count } from "./format.js";
import { shown as write } from "./games.js";

/** @typedef {{position: string, size: number, value: number, mover_wins: boolean, written: string}} Mapped */

/** @type {(position: Mapped) => boolean} */
const isWrong = ({ value, mover_wins }) => value !== 0 && value > 0 !== mover_wins;

/** @type {(position: Mapped) => string} */
const describeCell = ({ written, value, mover_wins }) =>
  `${written}: ${value ? `learned ${value.toFixed(3)}` : "not learned"}, truly ${mover_wins ? "won" : "lost"}`;

/**
 * The positions in reading order: squares are won and circles lost.
 * @type {(title: string, positions: Mapped[], learned: boolean, readout: HTMLElement) => HTMLElement}
 */
function map(title, positions, learned, readout) {
  const width = Math.max(Math.ceil(Math.sqrt(positions.length * 1.5)), 12);
  const cells = positions.map((position, place) => {
    const [x, y] = [place % width, Math.floor(place / width)];
    const value = learned ? position.value : position.mover_wins ? 1 : -1;
    const style = {
      class: value > 0 ? "cell-won" : value < 0 ? "cell-lost" : "cell-unknown",
      opacity: value ? 0.35 + 0.65 * Math.abs(value) : 1,
    };
    const shape =
      value < 0
        ? svg("circle", { ...style, cx: x + 0.5, cy: y + 0.5, r: 0.34 })
        : svg("rect", { ...style, x: x + 0.06, y: y + 0.06, width: 0.88, height: 0.88 });
    const cross =
      learned &&
      isWrong(position) &&
      svg("path", { class: "cell-wrong", d: `M${x + 0.15} ${y + 0.15}l.7 .7m0 -.7l-.7 .7` });
    const cell = svg("g", { "pointer-events": "all" }, shape, cross);
    cell.onpointerover = () => (readout.textContent = describeCell(position));
    return cell;
  });
  const viewBox = `0 0 ${width} ${Math.ceil(positions.length / width)}`;
  return el(
    "figure",
    {},
    el("h3", {}, title),
    svg("svg", { class: "plot", viewBox, role: "img", "aria-label": title }, ...cells),
  );
}

/** @type {(values: {total: number, valued: number, positions: Omit<Mapped, "written">[]}, game: import("./api.js").Game) => HTMLElement} */
export function valuesCard({ total, valued, positions: unordered }, game) {
  const positions = unordered
    .map((position) => ({ ...position, written: write(game, position.position) }))
    .sort((a, b) => a.size - b.size);
  const shown =
    positions.length < total
      ? `An even sample of ${count(positions.length)} of the ${count(total)} positions`
      : `All ${count(total)} positions`;
  const wrong = positions.filter(isWrong).length;
  const readout = el("p", {}, "Point at a cell, or touch it, to see its position.");
  return box(
    "card",
    el("h2", {}, "Learned values beside the truth"),
    el(
      "p",
      {},
      `It predicts a win or a loss in ${count(valued)} of the ${count(total)} unfinished positions.`,
    ),
    box(
      "wide-pair",
      map("What it learned", positions, true, readout),
      map("The truth", positions, false, readout),
    ),
    readout,
    faint(
      `${shown}, from the endings at the top to the full board. ■ the player to move wins, ● that player loses, □ not learned, ✕ learned wrongly (${wrong} of these). Fainter is less sure. It can go wrong wherever a move leads to a □ or ✕.`,
    ),
    el(
      "details",
      {},
      el("summary", {}, "The same as a list"),
      scrolling(
        "Learned values",
        table(
          ["position"],
          positions.map((position) => [describeCell(position)]),
        ),
      ),
    ),
  );
}

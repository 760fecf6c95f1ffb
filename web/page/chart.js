// Small line charts. Lines differ in their dashes as well as their colour.

import { box, el, svg } from "./dom.js";

/** @typedef {{name: string, points: [number, number][], isLevel?: boolean}} Line A level is no measurement. */
/** @typedef {{end: number, isLog: boolean}} Span */

const [WIDTH, HEIGHT] = [400, 200];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, WIDTH - 18, 10, HEIGHT - 34];

const [COLOURS, DASHES] = [8, 4];
/** More measurements than this lie so close that they need no marks. */
const MOST_MARKED = 80;

/**
 * Once the colours have run out, each comes again with other dashes.
 * @type {(number: number) => string}
 */
const styleOf = (number) =>
  `line line-${number % COLOURS} dash-${(number + Math.floor(number / COLOURS)) % DASHES}`;

/** @type {(most: number) => number[]} */
function ticks(most) {
  const magnitude = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((step) => step * magnitude).find((step) => most / step <= 5) ?? most;
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, number) => number * step);
}

/** @type {(number: number) => string} */
const short = (number) => number.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/**
 * The values are shares unless `most` is given. The horizontal axis counts `unit` up to `end`, which may say that it is
 * logarithmic.
 * @type {(title: string, lines: Line[], end: number | Span, most?: number, unit?: string) => HTMLElement}
 */
export function lineChart(title, lines, span, most, unit = "episodes") {
  const { end, isLog } = typeof span === "number" ? { end: span, isLog: false } : span;
  const last = Math.max(end, 5);
  /** @type {(value: number) => number} */
  const x = (value) => LEFT + (isLog ? Math.log1p(value) / Math.log1p(last) : value / last) * (RIGHT - LEFT);
  const powers = Array.from({ length: Math.floor(Math.log10(last)) }, (_, power) => 10 ** (power + 1));
  /** @type {(value: number) => number} */
  const y = (value) => BOTTOM - (value / (most ?? 1)) * (BOTTOM - TOP);
  /** @type {(value: number) => string} */
  const label = (value) => (most ? short(value) : `${Math.round(value * 100)}%`);
  // A line with no points is left out, but keeps its style from going to the next.
  const drawn = lines
    .map((line, number) => ({ ...line, style: styleOf(number) }))
    .filter(({ points }) => points.length);
  const latest = drawn.map((line) => `${line.name} ${label(line.points.at(-1)?.[1] ?? 0)}`).join(", ");
  const plot = svg(
    "svg",
    {
      class: "plot",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${title}, ${unit === "episodes" ? "now" : "at the end"}: ${latest}`,
    },
    ...ticks(most ?? 1).flatMap((tick) => [
      svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(tick), y2: y(tick) }),
      svg("text", { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }, label(tick)),
    ]),
    ...(isLog ? [0, ...powers] : ticks(last)).map((tick) =>
      svg("text", { x: x(tick), y: BOTTOM + 15, "text-anchor": "middle" }, short(tick)),
    ),
    svg(
      "text",
      { x: (LEFT + RIGHT) / 2, y: HEIGHT - 4, "text-anchor": "middle" },
      isLog ? `${unit}, on a log axis` : unit,
    ),
    ...drawn.flatMap(({ points, style, isLevel }) => {
      // On a log axis a line from 0 would span much of the plot, where nothing was measured.
      const joined = points.filter(
        ([at], place) => isLevel || !isLog || at > 0 || points[place + 1]?.[0] === 1,
      );
      const marked = isLevel || points.length > MOST_MARKED ? [] : points;
      return [
        svg("polyline", { class: style, points: joined.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
        ...marked.map(([a, b]) => svg("circle", { class: `${style} mark`, cx: x(a), cy: y(b), r: 1.25 })),
      ];
    }),
  );
  const legend = drawn.map((line) => {
    const sample = svg("line", { class: line.style, x1: 0, x2: 26, y1: 5, y2: 5 });
    return el(
      "span",
      { className: "faint" },
      svg("svg", { viewBox: "0 0 26 10", "aria-hidden": "true" }, sample),
      line.name,
    );
  });
  return el("figure", {}, el("h3", {}, title), box("legend", ...legend), plot);
}

// Regions of the plane, each with its boundaries as rings of spots.

import { box, label, svg } from "./dom.js";
import { joining, select, stepInList } from "./moves.js";

/**
 * @typedef {import("./moves.js").Drawing} Drawing
 * @typedef {{number: number, x: number, y: number, radius: number, spots: Spot[]}} Ring
 * @typedef {{symbol: string, number: number, x: number, y: number}} Spot
 */

const SPOT = 17;
const GAP = 14;
const WIDTH = 330;

/**
 * The rings of each region of a land, in rows. Spots and boundaries are numbered through the whole land.
 * @type {(land: string) => Ring[][]}
 */
function layOut(land) {
  let [spots, boundaries] = [0, 0];
  const expanded = land.replaceAll(/0\*(\d+)/g, (_, count) => Array(Number(count)).fill("0").join("."));
  return expanded.split("|").map((region) => {
    let [left, top, bottom] = [0, 0, 0];
    return region.split(".").map((boundary) => {
      const radius = boundary.length > 1 ? (SPOT + 5) / Math.sin(Math.PI / boundary.length) : 0;
      const size = 2 * (radius + SPOT + GAP);
      if (left > 0 && left + size > WIDTH) [left, top] = [0, bottom];
      const [x, y] = [left + size / 2, top + size / 2];
      [left, bottom] = [left + size, Math.max(bottom, top + size + GAP)];
      const place = (/** @type {string} */ symbol, /** @type {number} */ turn) => {
        const angle = (2 * Math.PI * turn) / boundary.length;
        return { symbol, number: spots++, x: x - radius * Math.cos(angle), y: y - radius * Math.sin(angle) };
      };
      return { number: boundaries++, x, y, radius, spots: [...boundary].map(place) };
    });
  });
}

/** @type {(from: Spot, to: Spot) => SVGElement} */
function curve(from, to) {
  const bend =
    from === to
      ? `c-40 -26 40 -26 0 0`
      : `Q${(from.x + to.x) / 2} ${Math.max(Math.min(from.y, to.y) - 100, -50)} ${to.x} ${to.y - SPOT}`;
  return svg("path", { class: "curve", d: `M${from.x} ${from.y - SPOT}${bend}` });
}

/** @type {(rings: Ring[], picks: number[], onPress: (spot: number) => void) => SVGElement} */
function drawRegion(rings, [from, to, ...enclosed], onPress) {
  const spots = rings.flatMap((ring) => ring.spots);
  const [one, other] = [from, to].map((number) => spots.find((spot) => spot.number === number));
  const drawRing = (/** @type {Ring} */ { number, x, y, radius }) => [
    enclosed.includes(number) && svg("circle", { class: "enclosed", cx: x, cy: y, r: radius + SPOT + 7 }),
    svg("circle", { class: "ring", cx: x, cy: y, r: radius }),
    svg("text", { class: "caption", x, y: y + radius + SPOT + 17 }, `boundary ${number}`),
  ];
  const drawSpot = (/** @type {Spot} */ { symbol, number, x, y }) => {
    const node = svg(
      "g",
      { class: number === from || number === to ? "spot taken" : "spot" },
      svg("circle", { cx: x, cy: y, r: SPOT }),
      svg("text", { x, y: y + 1 }, String(number)),
      svg("text", { class: "caption", x, y: y + 12 }, { 0: "•••", 1: "••", 2: "•" }[symbol] ?? `•${symbol}`),
    );
    node.onclick = () => onPress(number);
    return node;
  };
  const reach = (/** @type {"x" | "y"} */ axis) =>
    Math.max(...rings.map((ring) => ring[axis] + ring.radius)) + SPOT + GAP;
  const [width, height] = [reach("x"), reach("y") + GAP];
  const drawn = [rings.flatMap(drawRing), spots.map(drawSpot), one && other && curve(one, other)].flat();
  return svg("svg", { class: "region", viewBox: `0 -20 ${width} ${height + 20}`, width }, ...drawn);
}

/** @type {Drawing} */
export const REGIONS = {
  words: {
    board: "The regions",
    help: "Each box is a region, and a spot's dots are its lives. A letter marks a spot that is shown twice. Press two spots of one region, or one spot for a loop. Then choose what the curve encloses, and make the move.",
    noMove: "Now press another spot of that region.",
  },
  draw({ position }, { selected, onPress, pressed }) {
    const lands = position === "[]" ? [] : position.split("+");
    return lands.map((land, pile) => {
      const picks = selected
        ? (selected.move.pile === pile && selected.move.picks) || []
        : pressed?.[0] === pile
          ? [pressed[1]]
          : [];
      const regions = layOut(land).map((rings) => drawRegion(rings, picks, (spot) => onPress?.(pile, spot)));
      return box("land", lands.length > 1 && label(`part ${pile}`), ...regions);
    });
  },
  offeredAt({ legal, pressed }, spot) {
    const between = joining(legal, spot, pressed);
    return (between.length > 0 ? between : joining(legal, spot, spot)).map(select);
  },
  step: stepInList,
  buttons({ legal, current }) {
    const [from, to] = current?.picks ?? [];
    const alike = current ? joining(legal, [current.pile, from], [current.pile, to]) : [];
    return alike.length > 1 ? alike : [];
  },
  lastMove: () => "draws the last curve",
};

// Smooths drawn curves and pushes them apart. No point moves a third of the way to any line, so none is ever crossed.

import { distance, turn } from "./mesh.js";

/**
 * @typedef {import("./mesh.js").Point} Point
 * @typedef {{points: Point[], lines: number[][], spots: number[]}} Sheet The first line is the frame, and each other
 *   runs from spot to spot. `spots` has the point of each.
 */

const SPACING = 34;
const REACH = 75;
const PULL = 0.25;
const PUSH = 4;
/** Nearer than this the push grows without limit, so that no pull can press two lines together. */
const HARD = 12;
const ROUNDS = 10;
const STEPS = 10;

/**
 * Adds points to long stretches of the lines from `first` on, and drops them from short ones.
 * @type {(sheet: Sheet, first: number) => Sheet}
 */
function respaced({ points: old, lines, spots }, first) {
  const [points, gone] = [[...old], new Set()];
  /** @type {(corners: number[]) => boolean} */
  const isEmpty = (corners) => {
    const [a, b, c] = corners.map((corner) => points[corner]);
    const holds = (/** @type {Point} */ at) =>
      turn(a, b, at) * turn(b, c, at) >= 0 && turn(a, b, at) * turn(c, a, at) >= 0;
    return points.every((at, point) => gone.has(point) || corners.includes(point) || !holds(at));
  };
  const spaced = lines.map((line, number) => {
    if (number < first) return line;
    const kept = [line[0]];
    line.slice(1).forEach((point, place) => {
      const [last, next] = [kept[kept.length - 1], line[place + 2]];
      const [p, q] = [points[last], points[point]];
      const isSpare = next !== undefined && kept.length + line.length - place > 7;
      if (isSpare && distance(p, points[next]) < SPACING && isEmpty([last, point, next]))
        return gone.add(point);
      if (distance(p, q) > 1.4 * SPACING || line.length < 6)
        kept.push(points.push([(p[0] + q[0]) / 2, (p[1] + q[1]) / 2]) - 1);
      kept.push(point);
    });
    return kept;
  });
  const used = new Set([...spots, ...spaced.flat()]);
  const order = [...points.keys()].filter((point) => used.has(point));
  const places = new Map(order.map((point, place) => [point, place]));
  const renumbered = (/** @type {number[]} */ list) =>
    list.map((point) => /** @type {number} */ (places.get(point)));
  return {
    points: order.map((point) => points[point]),
    lines: spaced.map(renumbered),
    spots: renumbered(spots),
  };
}

/**
 * Moves the points `STEPS` times, by the pull of their lines and the push of all that is near. `freedom` is from 0 to 1.
 * @type {(sheet: Sheet, freedom: number[]) => Point[]}
 */
function moved({ points, lines, spots }, freedom) {
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
  // Each has its ends, and the points so near along its line that to push them would only stretch that line.
  const stretches = [
    ...lines.flatMap((line) =>
      line
        .slice(1)
        .map((b, place) => ({ a: line[place], b, own: line.slice(Math.max(place - 2, 0), place + 4) })),
    ),
    ...spots.map((spot) => ({
      a: spot,
      b: spot,
      own: lines.flatMap((line) =>
        [line, line.toReversed()].flatMap((way) => (way[0] === spot ? way.slice(0, 4) : [])),
      ),
    })),
  ];
  const weights = points.map((_, point) => (spots.includes(point) ? 2 * PUSH : PUSH));
  for (let step = 0; step < STEPS; step += 1) {
    const [across, down, room] = [0, 0, REACH].map((start) => new Float64Array(xs.length).fill(start));
    /** @type {(point: number, x: number, y: number) => void} */
    const add = (point, x, y) => void ((across[point] += x), (down[point] += y));
    for (const { a, b, own } of stretches) {
      const [wide, high] = [xs[b] - xs[a], ys[b] - ys[a]];
      const square = wide * wide + high * high || 1;
      add(a, PULL * wide, PULL * high);
      add(b, -PULL * wide, -PULL * high);
      for (let point = 0; point < xs.length; point += 1) {
        const x = xs[point] - xs[a];
        const y = ys[point] - ys[a];
        const along = Math.max(0, Math.min(1, (x * wide + y * high) / square));
        const gap = Math.sqrt((x - along * wide) ** 2 + (y - along * high) ** 2) || 1e-9;
        if (gap > REACH || point === a || point === b) continue;
        for (const near of [point, a, b]) room[near] = Math.min(room[near], gap);
        if (own.includes(point)) continue;
        const push = (weights[point] * (a === b ? 3 : 1) * (1 - gap / REACH) ** 2 * (1 + HARD / gap)) / gap;
        const [right, under] = [push * (x - along * wide), push * (y - along * high)];
        add(point, right, under);
        add(a, (along - 1) * right, (along - 1) * under);
        add(b, -along * right, -along * under);
      }
    }
    freedom.forEach((free, point) => {
      const share = Math.min(free, room[point] / 3 / (Math.sqrt(across[point] ** 2 + down[point] ** 2) || 1));
      xs[point] += share * across[point];
      ys[point] += share * down[point];
    });
  }
  return points.map((_, point) => [xs[point], ys[point]]);
}

/**
 * The sheet with its lines from `first` on relaxed. The spots from `firstSpot` on are free, and the others barely move.
 * @type {(sheet: Sheet, first: number, firstSpot: number) => Sheet}
 */
export function relaxed(sheet, first, firstSpot) {
  for (let round = 0; round < ROUNDS; round += 1) {
    sheet = respaced(sheet, first);
    const freedom = sheet.points.map(() => 0);
    for (const point of sheet.lines.slice(first).flat()) freedom[point] = 1;
    sheet.spots.slice(0, firstSpot).forEach((point) => (freedom[point] = first === 1 ? 0.03 : 0));
    sheet = { ...sheet, points: moved(sheet, freedom) };
  }
  // A straight stretch would have three points in a line, of which no triangle can be made.
  for (const point of sheet.lines.slice(first).flatMap((line) => line.slice(1, -1)))
    sheet.points[point] = [
      sheet.points[point][0] + Math.sin(point ** 2) / 200,
      sheet.points[point][1] + Math.cos(point ** 2) / 200,
    ];
  return sheet;
}

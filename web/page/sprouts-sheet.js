// A game of Sprouts as it is drawn on paper. The page keeps this picture, and writes it in GLOP's notation for the server,
// so a move's picks are places in that text, and each spot keeps its number.

import { Mesh, endsOf, turn } from "./mesh.js";
import { relaxed } from "./relax.js";

/**
 * @typedef {import("./mesh.js").Point} Point
 * @typedef {import("./relax.js").Sheet} Sheet
 * @typedef {{spots: number, curves: number[][]}} Sketch The spots at the start, and the picks of each move since.
 * @typedef {{spot: number, side: number}} Corner A place where a curve may end: the open sheet left of a side.
 * @typedef {{sides: number[], corners: Corner[], isOuter: boolean}} Boundary
 * @typedef {{sheet: Sheet, mesh: Mesh, lives: number[], regions: Boundary[][], text: string}} Picture Its regions are
 *   those that have a move.
 */

export const SIZE = 600;
const FRAME_POINTS = 24;
const KEPT_PICTURES = 200;
/** @type {Map<string, Picture>} */
const known = new Map();

/** @type {(spots: number) => Sheet} */
function blank(spots) {
  /**
   * A power of 1 gives a circle, and a lower one a rounded square.
   * @type {(share: number, radius: number, power: number) => Point}
   */
  function around(share, radius, power) {
    const [x, y] = [Math.cos, Math.sin].map((wave) => wave(2 * Math.PI * share));
    return [
      SIZE / 2 + radius * Math.sign(x) * Math.abs(x) ** power,
      SIZE / 2 + radius * Math.sign(y) * Math.abs(y) ** power,
    ];
  }
  const [frame, numbers] = [[...Array(FRAME_POINTS).keys()], [...Array(spots).keys()]];
  // The uneven radii keep any three points out of line.
  const points = [
    ...frame.map((place) => around((place + 0.5) / FRAME_POINTS, SIZE / 2 + 15, 0.3)),
    ...numbers.map((spot) => around(0.501 + spot / spots, 80 + 15 * spots + spot / 7, 1)),
  ];
  return { points, lines: [[...frame, 0]], spots: numbers.map((spot) => FRAME_POINTS + spot) };
}

/**
 * Each walk along the walls, and each spot that has none.
 * @type {(sheet: Sheet, mesh: Mesh, lives: number[]) => Boundary[]}
 */
function boundariesOf({ points, spots }, mesh, lives) {
  const bare = spots.filter((_, spot) => lives[spot] === 3);
  const walks = bare.map((point) => [[...mesh.apexes.keys()].find((one) => endsOf(one)[0] === point) ?? 0]);
  for (const wall of mesh.walls) {
    if (!mesh.apexes.has(wall) || walks.some((walk) => walk.includes(wall))) continue;
    const walk = [wall];
    for (let next = mesh.wallAfter(wall); next !== wall; next = mesh.wallAfter(next)) walk.push(next);
    walks.push(walk);
  }
  return walks.map((sides) => {
    const corners = sides.map((one) => ({ spot: spots.indexOf(endsOf(one)[0]), side: one }));
    const area = sides.map(endsOf).reduce((sum, [a, b]) => sum + turn([0, 0], points[a], points[b]), 0);
    return {
      sides,
      corners: corners.filter(({ spot }) => lives[spot] > 0),
      isOuter: sides.length > 1 && area > 1,
    };
  });
}

/** @type {(regions: Boundary[][], lives: number[]) => string} */
function write(regions, lives) {
  const spotsOf = (/** @type {Boundary[]} */ region) =>
    region.flatMap(({ corners }) => corners.map(({ spot }) => spot));
  const all = regions.flatMap(spotsOf);
  const twice = all.filter((spot, place) => all.indexOf(spot) < place);
  /** @type {(region: Boundary[]) => string} */
  function ofRegion(region) {
    const own = spotsOf(region);
    const symbol = (/** @type {Corner} */ { spot }) =>
      twice.includes(spot)
        ? String.fromCharCode(twice.indexOf(spot) + (own.indexOf(spot) < own.lastIndexOf(spot) ? 97 : 65))
        : 3 - lives[spot];
    return region.flatMap(({ corners }) => corners.map(symbol).join("") || []).join(".");
  }
  return regions.map(ofRegion).join("|") || "[]";
}

/** @type {(sheet: Sheet) => Picture} */
function read(sheet) {
  const mesh = Mesh.of(sheet.points, sheet.lines);
  const ends = sheet.lines.slice(1).flatMap((line) => [line[0], line.at(-1)]);
  const lives = sheet.spots.map((point) => 3 - ends.filter((end) => end === point).length);
  const [left, regions] = [new Set(boundariesOf(sheet, mesh, lives)), /** @type {Boundary[][]} */ ([])];
  for (const { sides } of left) {
    const reached = mesh.spread([sides[0]]);
    const region = [...left].filter((other) => reached.has(other.sides[0]));
    region.forEach((boundary) => left.delete(boundary));
    const spots = new Set(region.flatMap(({ corners }) => corners.map(({ spot }) => spot)));
    if ([...spots].reduce((sum, spot) => sum + lives[spot], 0) > 1) regions.push(region);
  }
  return { sheet, mesh, lives, regions, text: write(regions, lives) };
}

/**
 * What a move's picks mean. A curve between two corners of one boundary parts its region, and `sides` are then the other
 * boundaries beside the stretch between those corners, and those beyond. `inner` is the side that is enclosed.
 * @param {Picture} picture
 * @param {number[]} picks
 */
export function meaningOf({ regions }, [from, to, ...named]) {
  const live = regions.flat().filter(({ corners }) => corners.length > 0);
  const ends = [from, to].map((place) => live.flatMap(({ corners }) => corners)[place]);
  const [own, other] = ends.map(
    (end) => /** @type {Boundary} */ (live.find(({ corners }) => corners.includes(end))),
  );
  const rest =
    own === other ? (regions.find((region) => region.includes(own)) ?? []).filter((one) => one !== own) : [];
  const isNamed = (/** @type {Boundary} */ boundary) => named.includes(live.indexOf(boundary));
  const sides = [rest.filter(isNamed), rest.filter((boundary) => !isNamed(boundary))];
  const inner = sides[0].some(({ isOuter }) => isOuter) ? 1 : 0;
  return { ends, isLoop: own === other, sides, inner };
}

/**
 * The walls from one up to another, or all the way round.
 * @type {(mesh: Mesh, from: number, to: number) => number[]}
 */
function stretch(mesh, from, to) {
  const walls = [from];
  for (let next = mesh.wallAfter(from); next !== to; next = mesh.wallAfter(next)) walls.push(next);
  return walls;
}

/**
 * The points of a curve between its ends. For a loop, each other boundary is first tied to the stretch that it is to lie
 * beside. The ties leave the curve only one way to go.
 * @type {(picture: Picture, picks: number[]) => Point[]}
 */
function route(picture, picks) {
  const [mesh, { ends, sides }] = [picture.mesh.copy(), meaningOf(picture, picks)];
  // A spot with no curve gets a stub, so that it has a wall for ties to leave from.
  const walled = (/** @type {number} */ one) => (mesh.walls.has(one) ? one : mesh.stub(one));
  const others = sides.map((boundaries) => boundaries.map(({ sides: [first] }) => walled(first)));
  const to = walled(ends[1].side);
  const from = ends[0] === ends[1] ? mesh.stub(to) : walled(ends[0].side);
  others.forEach((firsts, place) => {
    const [start, end] = place === 0 ? [from, to] : [to, from];
    for (const first of firsts) mesh.join(stretch(mesh, first, first), stretch(mesh, start, end).slice(1));
  });
  return mesh.join([from], [to]).map((point) => mesh.points[point]);
}

/**
 * The sheet with the move's curve, and its new spot last. Nothing else has moved. `enclosed` outlines what a loop holds.
 * @type {(picture: Picture, picks: number[]) => {sheet: Sheet, enclosed: Point[]}}
 */
export function withCurve(picture, picks) {
  const [{ points, lines, spots }, { ends, isLoop, inner }] = [picture.sheet, meaningOf(picture, picks)];
  const path = route(picture, picks);
  const halved = path.slice(1).flatMap(([x, y], place) => [
    [(x + path[place][0]) / 2, (y + path[place][1]) / 2],
    [x, y],
  ]);
  const added = /** @type {Point[]} */ (halved.slice(0, -1));
  const line = [spots[ends[0].spot], ...added.map((_, place) => points.length + place), spots[ends[1].spot]];
  const half = (line.length - 1) / 2;
  const sheet = relaxed(
    {
      points: [...points, ...added],
      lines: [...lines, line.slice(0, half + 1), line.slice(half)],
      spots: [...spots, line[half]],
    },
    lines.length,
    spots.length,
  );
  if (!isLoop) return { sheet, enclosed: [] };
  const curve = sheet.lines.slice(-2).flatMap((drawn) => drawn.map((point) => sheet.points[point]));
  const [start, end] = (inner === 0 ? ends : ends.toReversed()).map((corner) => corner.side);
  const beside =
    start === end && inner === 0
      ? []
      : picture.mesh.walls.has(start)
        ? stretch(picture.mesh, start, end)
        : [];
  return {
    sheet,
    enclosed: [...beside.map((wall) => points[endsOf(wall)[0]]), ...(inner === 0 ? curve.reverse() : curve)],
  };
}

/** @type {(sketch: Sketch) => Picture} */
export function pictureOf({ spots, curves }) {
  const key = JSON.stringify([spots, curves]);
  /** @type {(picks: number[]) => Sheet} */
  function drawn(picks) {
    const { sheet } = withCurve(pictureOf({ spots, curves: curves.slice(0, -1) }), picks);
    return relaxed(sheet, 1, sheet.spots.length);
  }
  if (known.size > KEPT_PICTURES) known.clear();
  const picture = known.get(key) ?? read(curves.length > 0 ? drawn(curves[curves.length - 1]) : blank(spots));
  known.set(key, picture);
  return picture;
}

// Sprouts as on paper: spots that keep their numbers, and the curves between them.

import { svg } from "./dom.js";
import { select, stepInList } from "./moves.js";
import { SIZE, meaningOf, pictureOf, withCurve } from "./sprouts-sheet.js";

/**
 * @typedef {import("./api.js").Game} Game
 * @typedef {import("./api.js").Move} Move
 * @typedef {import("./mesh.js").Point} Point
 */

const MARGIN = 20;
const SPOT = 19;
/** A finger needs more room than a spot takes. */
const TOUCH = 30;

/**
 * Only a game that began with bare spots has a picture.
 * @type {(game: Game) => import("./sprouts-sheet.js").Sketch | undefined}
 */
function sketchOf({ sketch, position }) {
  const [isBare, count] = /^0\*(\d+)$|^0(?:\.0)*$/.exec(position) ?? [];
  return sketch ?? (isBare ? { spots: Number(count ?? position.split(".").length), curves: [] } : undefined);
}

/** @type {(game: Game) => import("./sprouts-sheet.js").Sketch} */
const sketchIn = (game) => sketchOf(game) ?? { spots: 0, curves: [] };

/** @type {(numbers: number[]) => string} */
const listed = (numbers) => new Intl.ListFormat("en-GB").format(numbers.map(String));

/**
 * Gives the moves their spots' own numbers, and words that use those.
 * @type {(game: Game, moves: Move[]) => void}
 */
function rename(game, moves) {
  const picture = pictureOf(sketchIn(game));
  /** @type {Map<string, string[]>} */
  const ways = new Map();
  for (const move of moves) {
    const { ends, sides, inner } = meaningOf(picture, move.picks ?? []);
    const inOrder = (/** @type {{spot: number}[]} */ corners) =>
      corners.map(({ spot }) => spot).sort((a, b) => a - b);
    const [[from, to], within] = [
      inOrder(ends),
      [...new Set(inOrder(sides[inner].flatMap(({ corners }) => corners)))],
    ];
    const joined = from === to ? `join spot ${from} to itself` : `join spots ${from} and ${to}`;
    const words = within.length > 0 ? `${joined}, enclosing ${listed(within)}` : joined;
    const alike = [...new Set([...(ways.get(words) ?? []), String(move.picks)])];
    const way = alike.indexOf(String(move.picks)) + 1;
    ways.set(words, alike);
    Object.assign(move, { spots: [from, to], words: way > 1 ? `${words} (way ${way})` : words });
  }
}

/**
 * A smooth line that keeps close to the points.
 * @type {(points: Point[]) => string}
 */
function pathOf([first, ...rest]) {
  const bends = rest
    .slice(0, -1)
    .map(([x, y], place) => `Q${x},${y} ${(x + rest[place + 1][0]) / 2},${(y + rest[place + 1][1]) / 2}`);
  return `M${first}${bends.join("")}L${rest.at(-1)}`;
}

/** @type {import("./moves.js").Drawing["draw"]} */
function draw(game, { selected, onPress, pressed }) {
  const sketch = sketchIn(game);
  const [picture, picks] = [pictureOf(sketch), selected?.move.picks];
  const { sheet, enclosed } = picks ? withCurve(picture, picks) : { sheet: picture.sheet, enclosed: [] };
  const [drawn, known] = [sketch.curves.length, picture.lives.length];
  // Each curve is two lines, one on either side of its spot.
  const curves = sheet.lines.slice(1).map((line, place) => {
    const age = drawn - Math.floor(place / 2);
    return svg("path", {
      class: ["curve chosen", "curve newest"][age] ?? "curve",
      d: pathOf(line.map((point) => sheet.points[point])),
    });
  });
  const spots = sheet.spots.map((point, spot) => {
    const [[x, y], lives] = [sheet.points[point], picture.lives[spot] ?? 1];
    const node = svg(
      "g",
      { class: "spot", "data-spot": spot, transform: `translate(${x} ${y})` },
      svg("circle", { class: "touch", r: TOUCH }),
      svg("circle", { r: SPOT }),
      svg("text", { y: lives > 0 ? 4 : 7 }, String(spot)),
      svg("text", { class: "lives", y: 15 }, "•".repeat(lives)),
    );
    const states = { dead: lives === 0, newest: drawn > 0 && spot === known - 1, coming: spot === known };
    for (const [name, applies] of Object.entries(states)) node.classList.toggle(name, applies);
    node.classList.toggle(
      "taken",
      selected ? Boolean(selected.move.spots?.includes(spot)) : pressed?.[1] === spot,
    );
    if (spot < known) node.onclick = () => onPress?.(0, spot);
    return node;
  });
  const viewBox = `${-MARGIN} ${-MARGIN} ${SIZE + 2 * MARGIN} ${SIZE + 2 * MARGIN}`;
  const shade = enclosed.length > 0 && svg("polygon", { class: "enclosed", points: enclosed.join(" ") });
  return [svg("svg", { class: "sheet", viewBox }, shade, ...curves, ...spots)];
}

/** @type {(legal: Move[], one?: number, other?: number) => Move[]} */
const between = (legal, one, other) =>
  legal.filter(({ spots }) =>
    [
      [one, other],
      [other, one],
    ].some((ends) => String(ends) === String(spots)),
  );

/** @type {import("./moves.js").Drawing} */
export const SPROUTS = {
  words: {
    field: "Spots",
    notation: "The number of spots, or a position in GLOP's notation, such as 0.1a1a.AB|AB.",
    board: "The spots",
    help: "A spot's dots are its lives, and the newest is ringed. Press two spots, or one for a loop. Then choose what the curve encloses, and make the move.",
    noMove: "Now press a spot that it can reach.",
  },
  canDraw: (game) => sketchOf(game) !== undefined,
  draw,
  rename,
  after(game, { picks = [] }) {
    const { spots, curves } = sketchIn(game);
    const sketch = { spots, curves: [...curves, picks] };
    return { sketch, position: pictureOf(sketch).text };
  },
  offeredAt({ legal, pressed }, [, spot]) {
    const joining = between(legal, spot, pressed?.[1]);
    return (joining.length > 0 ? joining : between(legal, spot, spot)).map(select);
  },
  step: stepInList,
  buttons({ legal, current }) {
    const alike = current?.spots ? between(legal, ...current.spots) : [];
    return alike.length > 1 ? alike : [];
  },
  read: (typed) => (/^\s*[1-9]\d*\s*$/.test(typed) ? `0*${typed.trim()}` : typed),
  typed: (game) => (game.sketch?.curves.length ? undefined : String(sketchIn(game).spots)),
  name: (game) =>
    game.sketch?.curves.length
      ? undefined
      : `${sketchIn(game).spots} spot${sketchIn(game).spots > 1 ? "s" : ""}`,
  lastMove: () => "draws the last curve",
};

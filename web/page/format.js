// Numbers and games in words.

import { drawingOf } from "./board.js";
import { descriptionOf, shown } from "./games.js";

/** @type {(number: number) => string} */
export const count = (number) => number.toLocaleString("en");

/**
 * Reads 100% only if it is.
 * @type {(share: number) => string}
 */
export const percent = (share) => (share === 1 ? "100%" : `${Math.min(share * 100, 99.9).toFixed(1)}%`);

/**
 * An accuracy, with the size of its sample if it is of one.
 * @type {(share: number, sample?: number | null | false) => string}
 */
export const score = (share, sample) => percent(share) + (sample ? ` (sample of ${count(sample)})` : "");

/** @type {(game: import("./api.js").Game) => string} */
export const describeGame = (game) =>
  `${game.rules.replaceAll(/#[\da-f]{16}/g, "")} on ${drawingOf(game).name?.(game) ?? shown(game, game.position)}, ${game.play === "misere" ? "misère" : "normal"} play`;

/** @type {(game: import("./api.js").Game) => string} */
export function describeGoal(game) {
  const isMisere = game.play === "misere";
  const last = drawingOf(game).lastMove?.(isMisere) ?? "moves last";
  const rule = descriptionOf(game).rule.replace("{}", game.rules.split(":")[1]);
  return `${describeGame(game)}: whoever ${last} ${isMisere ? "loses" : "wins"}. ${rule}`.trim();
}

/** @type {(run: {episodes: number, goal: number, ends_by_itself?: boolean}) => string} */
export const standing = ({ episodes, goal, ends_by_itself }) =>
  `Episode ${count(episodes)}${ends_by_itself ? "" : ` of ${count(goal)}`}.`;

/**
 * A study's brain by its variant and seed, and any other by its own name.
 * @type {(name: string) => string}
 */
export const titleOf = (name) =>
  name.replace(
    /^(.*?)\/?brains\/(.*)-seed-(\d+)-[\da-f]{12}\.zip$/,
    (_, study, cell, seed) => `${study && `${study}: `}${cell}, seed ${seed}`,
  );

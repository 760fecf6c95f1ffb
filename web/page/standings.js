// A tournament's standings, plot and cross table, from its summary.

import { box, el, faint, scrolling, table } from "./dom.js";
import { count, describeGame, percent } from "./format.js";

/**
 * @typedef {{agent: string, elo: number | null, interval: number[], accuracy: number | null, exact: boolean | null,
 *   games: number, wins: number}} Standing
 * @typedef {{game: import("./api.js").Game, games_per_pairing: number, seed: number, anchor?: string | null,
 *   standings: Standing[], cross_table: (number | null)[][]}} Summary
 */

const MAX_CROSS_TABLE = 60;

/** @type {(rating: number) => string} */
const elo = (rating) => `${Math.round(rating) < 0 ? "-" : "+"}${Math.abs(Math.round(rating))}`;

/** @type {(share: number | null) => string} */
const share = (share) => (share === null ? "n/a" : percent(share));

/** @type {(summary: Summary, plot: string | false) => HTMLElement[]} */
export function standingsCards({ game, games_per_pairing, seed, anchor, standings, cross_table }, plot) {
  const names = standings.map(({ agent }, place) => `${place + 1}. ${agent}`);
  const rows = standings.map((standing, place) => [
    names[place],
    ...(standing.elo === null
      ? ["unrated", "n/a"]
      : [
          elo(standing.elo),
          standing.agent === anchor ? "anchor" : `[${standing.interval.map(elo).join(", ")}]`,
        ]),
    share(standing.accuracy) + (standing.exact === false ? " (sampled)" : ""),
    `${count(standing.wins)} of ${count(standing.games)}`,
  ]);
  const crossTable = () =>
    table(
      ["agent", ...names.map((_, place) => `${place + 1}`)],
      cross_table.map((row, place) => [
        names[place],
        ...row.map((wins) => (wins === null ? "-" : count(wins))),
      ]),
    );
  return [
    box(
      "card wide-tables",
      el("h2", {}, "Standings"),
      faint(
        `${describeGame(game)}; ${count(games_per_pairing)} games a pairing, seed ${seed}. ` +
          (anchor ? `The rating of ${anchor} is fixed at 0.` : "The mean rating is 0."),
      ),
      scrolling("Standings", table(["agent", "Elo", "95% interval", "accuracy", "wins"], rows)),
      plot && el("img", { className: "stored-plot", src: plot, alt: "Each agent's rating and accuracy" }),
    ),
    box(
      "card wide-tables",
      el("h2", {}, "Each row's wins against each column"),
      standings.length <= MAX_CROSS_TABLE
        ? scrolling("Cross table", crossTable())
        : faint(`With more than ${MAX_CROSS_TABLE} agents, the cross table is in pairings.csv only.`),
    ),
  ];
}

// A run's figures and charts.

import { lineChart } from "./chart.js";
import { box, faint, figures } from "./dom.js";
import { count, percent } from "./format.js";
import { LEARNERS } from "./learners.js";

/**
 * @typedef {{episodes: number, learned_accuracy: number, acting_accuracy: number, win_rate_random: number,
 *   win_rate_optimal: number, epsilon: number, table_entries: number, held_out_accuracy: number | null,
 *   consistency: number | null, curriculum: number | null, acting_exact: boolean, acting_positions: number, learned_sample: number | null,
 *   contradictions: number | null, proved: number | null}} Row
 * @typedef {{run: string, phase: string, error: string | null, game: import("./api.js").Game, episodes: number,
 *   goal: number, table_entries: number, table_capacity: number, history: Row[], toml: string, warnings: string[],
 *   ends_by_itself: boolean, progress: number, converged: boolean | null, verdict: string | null,
 *   learner: import("./api.js").Learner}} Status
 */

/** @type {(history: Row[], name: string, key: keyof Row) => import("./chart.js").Line} */
export const curve = (history, name, key) => ({
  name,
  points: history.filter((row) => row[key] !== null).map((row) => [row.episodes, Number(row[key])]),
});

/**
 * @param {Pick<Status, "history" | "goal" | "episodes" | "learner"> & Partial<Status>} status An earlier run has
 *   its table's size only as it was last measured.
 * @param {string} [savedAccuracy] That of the saved brain, if the run ended between two measurements.
 * @param {boolean} [isLog]
 */
export function progressOf(
  { history, goal: planned, episodes, table_entries, table_capacity, learner, ends_by_itself },
  savedAccuracy,
  isLog = false,
) {
  const goal = ends_by_itself ? episodes : planned;
  const span = { end: goal, isLog };
  const [first, last] = [history[0], history.at(-1)];
  if (!last) return [faint("It has not been measured yet.")];
  /** @type {(name: string, key: keyof Row) => import("./chart.js").Line} */
  const line = (name, key) => curve(history, name, key);
  /** @type {import("./chart.js").Line} */
  const untrained = {
    name: "untrained",
    isLevel: true,
    points: [
      [0, first.acting_accuracy],
      [goal, first.acting_accuracy],
    ],
  };
  const entries = line("entries updated", "table_entries");
  if (table_entries !== undefined) entries.points.push([episodes, table_entries]);
  const readiness = [
    line("predictions that match its search", "consistency"),
    line("share of the curriculum reached", "curriculum"),
  ];
  const onSample = (/** @type {number | null} */ size) => (size ? `, on a sample of ${count(size)}` : "");
  const [ofLearned, ofActing] = [last.learned_sample, last.acting_exact ? 0 : last.acting_positions].map(
    onSample,
  );
  const when = last.episodes === episodes ? "" : `, at episode ${count(last.episodes)}`;
  return [
    figures([
      [`acting: the whole agent${ofActing}${when}`, percent(last.acting_accuracy)],
      [
        `learned: the ${LEARNERS[learner].noun} alone${ofLearned}${savedAccuracy ? ", as saved" : when}`,
        savedAccuracy ?? percent(last.learned_accuracy),
      ],
      [`untrained: before episode 1${ofActing}`, percent(first.acting_accuracy)],
      last.proved !== null
        ? [`positions proved${when}`, percent(last.proved)]
        : LEARNERS[learner].hasEntries
          ? [
              `table entries updated${table_capacity ? `, of ${count(table_capacity)}` : when}`,
              count(table_entries ?? last.table_entries),
            ]
          : [
              `held out: positions never trained on${ofLearned}${when}`,
              last.held_out_accuracy === null ? "none" : percent(last.held_out_accuracy),
            ],
    ]),
    last.contradictions !== null &&
      faint(
        `It has ${count(last.contradictions)} contradictions ${last.learned_sample ? "that a search found" : "in all positions"}.`,
      ),
    faint(
      "Accuracy is the share of winnable positions in which the agent picks a winning move. An episode is one game of training.",
    ),
    box(
      "wide-pair",
      lineChart(
        "Accuracy",
        [
          line(`learned${ofLearned && " (sampled)"}`, "learned_accuracy"),
          line(`acting${ofActing && " (sampled)"}`, "acting_accuracy"),
          untrained,
        ],
        span,
      ),
      lineChart(
        "Win rate, moving first in half the games",
        [line("against random", "win_rate_random"), line("against perfect play", "win_rate_optimal")],
        span,
      ),
      lineChart("Exploration", [line("ε, the chance of a random move", "epsilon")], span),
      LEARNERS[learner].hasEntries
        ? lineChart("Table growth", [entries], span, table_capacity ?? Math.max(last.table_entries, 5))
        : lineChart(
            "Consistency with its own search",
            readiness.filter(({ points }) => points.length),
            span,
          ),
    ),
  ];
}

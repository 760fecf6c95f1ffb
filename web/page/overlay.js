// Several runs side by side, as `nim-arena compare` shows them.

import { lineChart } from "./chart.js";
import { box, el, faint, scrolling, table, warningList } from "./dom.js";
import { count, percent, score } from "./format.js";
import { curve } from "./progress.js";
import { repeatCommand } from "./repeat.js";

/**
 * @typedef {import("./run-card.js").Run} Run
 * @typedef {{runs: Run[], differences_as_text: Record<string, string[]>, remarks: string[], warnings: string[]}} Comparison
 */

/** @type {[string, keyof import("./progress.js").Row][]} */
const MEASURES = [
  ["Learned accuracy: the table or network alone", "learned_accuracy"],
  ["Acting accuracy: the whole agent", "acting_accuracy"],
  ["Win rate against random", "win_rate_random"],
  ["Win rate against perfect play", "win_rate_optimal"],
  ["Held-out accuracy: positions never trained on", "held_out_accuracy"],
];

/**
 * Keys or runs go down the side, whichever makes the narrower table.
 * @type {(comparison: Comparison) => HTMLElement}
 */
function differencesTable({ runs, differences_as_text: differences }) {
  const byKey = [
    ["setting", ...runs.map(({ name }) => name)],
    ...Object.entries(differences).map(([key, values]) => [key, ...values.map((value) => value || "(none)")]),
  ];
  const byRun = byKey[0]
    .map((_, column) => byKey.map((row) => row[column]))
    .with(0, ["run", ...Object.keys(differences)]);
  const [header, ...rows] = runs.length > Math.max(byKey.length - 1, 4) ? byRun : byKey;
  return scrolling("Settings that differ", table(header, rows));
}

/** @type {(run: Run) => string[]} */
function finalFigures({ name, history, cpu_seconds }) {
  const last = history.at(-1);
  if (!last) return [name, ...Array(6).fill("n/a")];
  return [
    name,
    count(last.episodes),
    score(last.learned_accuracy, last.learned_sample),
    score(last.acting_accuracy, !last.acting_exact && last.acting_positions),
    percent(last.win_rate_random),
    percent(last.win_rate_optimal),
    cpu_seconds?.toFixed(2) ?? "n/a",
  ];
}

/** @type {(comparison: Comparison, isLog: boolean) => HTMLElement[]} */
export function overlayCards(comparison, isLog) {
  const { runs, differences_as_text: differences, remarks, warnings } = comparison;
  const end = Math.max(...runs.map(({ history }) => history.at(-1)?.episodes ?? 0));
  const charts = MEASURES.map(([title, key]) => {
    const lines = runs.map(({ name, history }) => curve(history, name, key));
    return lines.some(({ points }) => points.length > 0) && lineChart(title, lines, { end, isLog });
  });
  const header = ["run", "episode", "learned", "acting", "wins v random", "wins v perfect", "CPU s"];
  const paths = runs.map(({ path }) => path.replace(/\/brain\.zip$/, ""));
  return [
    box(
      "card",
      el("h2", {}, `${runs.length} runs overlaid`),
      warningList([
        ...warnings,
        ...runs.flatMap((run) => run.warnings.map((warning) => `${run.name}: ${warning}`)),
      ]),
      box("wide-pair", ...charts),
    ),
    box(
      "card wide-tables",
      el("h2", {}, "Settings that differ"),
      Object.keys(differences).length > 0 && differencesTable(comparison),
      ...remarks.map(faint),
    ),
    box(
      "card wide-tables",
      el("h2", {}, "At each run's last measurement"),
      scrolling("Final figures", table(header, runs.map(finalFigures))),
      repeatCommand("For these plots as files, and their data", "compare", paths),
    ),
  ];
}

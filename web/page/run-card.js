// The figures, charts and config of a run that is no longer in the Train view.

import { box, el, faint, warningList } from "./dom.js";
import { describeGame, standing, titleOf } from "./format.js";
import { progressOf } from "./progress.js";

/**
 * @typedef {{name: string, path: string, game: import("./api.js").Game, learner: import("./api.js").Learner,
 *   episodes: number, goal: number, ends_by_itself: boolean, cpu_seconds: number | null, history: import("./progress.js").Row[],
 *   toml: string, warnings: string[]}} Run
 */

/** @type {(run: Run, warnings: string[], options: {title?: string, isLog?: boolean, controls?: HTMLElement | null}) => HTMLElement} */
export function runCard(
  run,
  warnings,
  { title = titleOf(run.path).replace(/\/brain\.zip$/, ""), isLog, controls },
) {
  return box(
    "card",
    el("h2", {}, title),
    faint(`${describeGame(run.game)}. ${standing(run)}`),
    warningList([...warnings, ...run.warnings]),
    controls,
    ...progressOf(run, undefined, isLog),
    el(
      "details",
      {},
      el("summary", {}, "Its config"),
      el("pre", { tabIndex: 0, "aria-label": "The settings as TOML" }, run.toml),
    ),
  );
}

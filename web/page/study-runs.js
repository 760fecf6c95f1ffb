// From a cell of a study to its runs, and their brains.

import { battleButton, chartsButton, downloadLink, inspectButton } from "./brain-actions.js";
import { box, choice, el, faint, field, fill } from "./dom.js";
import { score } from "./format.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {{seed: string, accuracy: number, sample: number | null, converged: boolean | null, brain: string | null}} StudyRun
 * @typedef {{name: string, runs: StudyRun[]}} Cell
 */

const OVERLAID = 24;

/** @type {(run: StudyRun) => HTMLElement} */
const runRow = ({ seed, accuracy, sample, converged, brain }) =>
  el(
    "div",
    { className: "row apart", role: "group", "aria-label": `Seed ${seed}` },
    el(
      "span",
      {},
      el("strong", {}, `Seed ${seed}`),
      `: accuracy ${score(accuracy, sample)}${converged === false ? ", not converged" : ""}`,
    ),
    brain &&
      box("row", chartsButton([brain]), inspectButton(brain), battleButton(brain), downloadLink(brain)),
  );

/** @param {Cell[]} cells */
export function studyRunsCard(cells) {
  const select = choice(
    cells.map(({ name }) => [name, name]),
    recall("cell", ""),
  );
  const list = box("choices");
  const overlay = box("row");
  function show() {
    const { name, runs } = cells[select.selectedIndex];
    const brains = runs.flatMap(({ brain }) => brain ?? []).slice(0, OVERLAID);
    remember("cell", name);
    fill(list, runs.length > 0 ? runs.map(runRow) : [faint("None of its runs has finished.")]);
    fill(overlay, [
      brains.length > 1 && chartsButton(brains, `Overlay ${brains.length} runs`),
      brains.length === 0 &&
        faint("It kept no brains. The study's command with --keep-brains trains them again and keeps them."),
    ]);
  }
  select.onchange = show;
  show();
  return box("card", el("h2", {}, "Its runs"), field("Cell", select), list, overlay);
}

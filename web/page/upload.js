// Uploading a brain, or a ZIP from the Streamlit app, and saying what became of it.

import { ask, named } from "./api.js";
import { box, el, faint, field, fill, warningList } from "./dom.js";
import { count } from "./format.js";
import { dismissProblem, guarded } from "./problems.js";

/** @typedef {{name: string, agent: number, placed: number, left_out: number}} Converted */

const MAX_UPLOAD = 64 * 2 ** 20;

/** @type {(converted: Converted) => string} */
const describeConversion = ({ name, agent, placed, left_out }) =>
  `The Streamlit app's agent ${agent} is now ${name}. Its table has an entry for each move that it tried, of which ${count(placed)} were placed and ${count(left_out)} left out.`;

/** @param {(name: string) => Promise<void>} onKept */
export function uploadField(onKept) {
  const input = el("input", { type: "file", accept: ".zip" });
  const outcome = el("div", { className: "slot stack", role: "status" });
  input.onchange = guarded(async () => {
    const file = input.files?.[0];
    input.value = "";
    dismissProblem();
    if (!file) return;
    if (file.size > MAX_UPLOAD)
      throw new Error(
        `${file.name} is larger than the limit of 64 MiB; copy it into the arena's folder instead.`,
      );
    fill(outcome, [faint(`Reading ${file.name}…`)]);
    const { name, converted, warnings } = await ask(named("upload", file.name), file).finally(() =>
      fill(outcome, []),
    );
    const notes = converted.length > 0 ? converted.map(describeConversion) : [`It is kept as ${name}.`];
    fill(outcome, [...notes.map(faint), warningList(warnings)]);
    await onKept(name);
  }, input);
  return box("stack", field("Upload a brain", input), outcome);
}

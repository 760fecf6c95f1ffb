// Showing what went wrong, in the flow of the page so that it covers no control.

import { Refused } from "./api.js";

const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const home = /** @type {HTMLElement} */ (document.querySelector("header"));
/** @type {unknown} */
let shown = null;

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Opens and marks the field of a form whose setting is at fault, and returns it.
 * @type {(error: unknown, control?: Element) => Element | undefined}
 */
function markField(error, control) {
  const fields = [...(control?.closest("form")?.querySelectorAll("[data-key]") ?? [])];
  const field = fields.find(
    (one) => error instanceof Refused && one.getAttribute("data-key") === error.setting,
  );
  field?.setAttribute("aria-invalid", "true");
  field?.closest("details")?.setAttribute("open", "");
  return field;
}

/**
 * Shows an error under the control that led to it, or else at the top. A request that was given up is none.
 * @type {(error: unknown, control?: Element) => void}
 */
export function showProblem(error, control) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  shown = error;
  problem.children[0].textContent = messageOf(error);
  const field = markField(error, control);
  const above = field?.closest(".pair") ?? (field ?? control)?.closest(".row, label") ?? control;
  (above?.checkVisibility() ? above : home).after(problem);
  problem.hidden = false;
  for (const node of [problem, field]) node?.scrollIntoView({ block: "nearest" });
}

/**
 * Hides the problem, or only one of the given kind.
 * @type {(kind?: Function) => void}
 */
export function dismissProblem(kind) {
  if (kind && !(shown instanceof kind)) return;
  problem.hidden = true;
  document.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  home.after(problem);
}

/**
 * Wraps a handler so that what it throws is shown.
 * @type {(work: () => unknown, control?: Element) => () => Promise<void>}
 */
export const guarded = (work, control) => async () => {
  try {
    await work();
  } catch (error) {
    showProblem(error, control);
  }
};

problem.querySelector("button")?.addEventListener("click", () => dismissProblem());
addEventListener("keydown", (event) => event.key === "Escape" && dismissProblem());

// Showing what went wrong, in the flow of the page so that it covers no control.

import { inPageWords } from "./words.js";

const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const home = /** @type {HTMLElement} */ (document.querySelector("header"));
/** @type {unknown} */
let shown = null;

/** @type {(error: unknown) => string} */
export const messageOf = (error) => inPageWords(error instanceof Error ? error.message : String(error));

/**
 * Opens and marks the field of a form whose key a message names first, and returns it.
 * @type {(message: string, control?: Element) => Element | undefined}
 */
function markField(message, control) {
  const fields = [...(control?.closest("form")?.querySelectorAll("[data-key]") ?? [])];
  const named = (message.match(/[\w.]*\w/g) ?? []).filter((word, place) => place === 0 || word.includes("."));
  const field = named.flatMap((key) => fields.find((one) => one.getAttribute("data-key") === key) ?? [])[0];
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
  const field = markField(messageOf(error), control);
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

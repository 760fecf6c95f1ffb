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
  // A section that has no effect is hidden, but its settings must still be valid.
  Object.assign(field?.closest("details") ?? {}, { open: true, hidden: false });
  return field;
}

/**
 * Calls each setting of the field's form by its label, in place of its key.
 * @type {(message: string, field?: Element) => string}
 */
function inFormsWords(message, field) {
  const fields = [...(field?.closest("form")?.querySelectorAll("[data-key]") ?? [])];
  return message.replaceAll(/\b[a-z]+\.[a-z_0-9]+\b/g, (key) => {
    const named = fields.find((one) => one.getAttribute("data-key") === key);
    const section = named !== field && named?.closest("details")?.querySelector("summary")?.textContent;
    const label = named?.ariaLabel?.replace(/^./, (first) => first.toUpperCase());
    return label ? `“${label}”${section ? ` under ${section}` : ""}` : key;
  });
}

/**
 * Shows an error under the control that led to it, or else at the top. A request that was given up is none.
 * @type {(error: unknown, control?: Element) => void}
 */
export function showProblem(error, control) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  shown = error;
  const field = markField(error, control);
  problem.children[0].textContent = inFormsWords(messageOf(error), field);
  const above =
    field?.closest(".pair") ??
    (field ?? control)?.closest(".row, .setting") ??
    control?.closest("label") ??
    control;
  if (above?.matches(".actions")) above.before(problem);
  else (above?.checkVisibility() ? above : home).after(problem);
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

// Building elements. Strings only ever become text nodes.

import { dismissProblem, guarded } from "./problems.js";

/** @typedef {Node | string | null | undefined | false} Child */

/** @type {(node: Element, children: Child[]) => void} */
export const fill = (node, children) => node.replaceChildren(...children.flatMap((child) => child || []));

/**
 * As `fill`, but what was scrolled sideways stays so, and nothing moves from under a finger.
 * @type {typeof fill}
 */
export function redraw(node, children) {
  const offsets = [...node.children].map((child) => child.scrollLeft);
  fill(node, children);
  offsets.forEach((left, place) => left > 0 && node.children[place]?.scrollTo({ left }));
}

/**
 * As `fill`, for newer figures of the same thing. What was typed in a field stays, and what was opened stays open.
 * @type {typeof fill}
 */
export function refill(node, children) {
  const [fields, folds] = [node.querySelectorAll("input"), node.querySelectorAll("details")];
  fill(node, children);
  node.querySelectorAll("details").forEach((fold, place) => (fold.open = folds[place]?.open ?? fold.open));
  node.querySelectorAll("input").forEach((input, place) => {
    if (fields[place] && fields[place].value !== fields[place].defaultValue)
      input.value = fields[place].value;
  });
}

/**
 * Scrolls until the top of a card is in view, with as much as possible of the rest.
 * @type {(card: HTMLElement) => void}
 */
export function reveal(card) {
  const { top, bottom } = card.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) card.scrollIntoView({ block: "start" });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  fill(node, children);
  for (const [name, value] of Object.entries(properties)) {
    if (/^(aria-|data-|role$|list$)/.test(name)) node.setAttribute(name, String(value));
    else Object.assign(node, { [name]: value });
  }
  return node;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  fill(node, children);
  return node;
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const box = (className, ...children) => el("div", { className }, ...children);

/** @type {(words: string) => HTMLElement} */
export const faint = (words) => el("p", { className: "faint" }, words);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export function field(label, control) {
  // Otherwise a list's name would take in its options.
  control.setAttribute("aria-label", label);
  return el("label", {}, el("span", {}, label), control);
}

/** @type {(options: [string, string][], value?: string) => HTMLSelectElement} */
export function choice(options, value) {
  const select = el("select", {}, ...options.map(([value, words]) => el("option", { value }, words)));
  if (options.some((option) => option[0] === value)) select.value = String(value);
  return select;
}

/** @type {(header: string[], rows: Child[][]) => HTMLTableElement} */
export const table = (header, rows) =>
  el(
    "table",
    {},
    el("thead", {}, el("tr", {}, ...header.map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell))))),
  );

/** @type {(label: string, content: HTMLElement) => HTMLElement} */
export const scrolling = (label, content) =>
  el("div", { className: "scroll", tabIndex: 0, role: "region", "aria-label": label }, content);

/** @type {(pairs: [string, string][]) => HTMLElement} */
export const figures = (pairs) =>
  box("figures", ...pairs.map(([name, value]) => el("div", {}, el("strong", {}, value), faint(name))));

/**
 * Each different warning once, or nothing if there is none.
 * @type {(warnings?: string[]) => HTMLElement | null}
 */
export const warningList = (warnings = []) =>
  warnings.length === 0
    ? null
    : box(
        "note warnings",
        ...[...new Set(warnings)].map((words) => el("p", {}, el("strong", {}, "Warning: "), words)),
      );

/**
 * Enter in any of the fields presses `main`, which must be among the children.
 * @type {(className: string, main: HTMLButtonElement, ...children: Child[]) => HTMLFormElement}
 */
export function form(className, main, ...children) {
  main.type = "submit";
  return el(
    "form",
    { className, onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
    ...children,
  );
}

/**
 * A button that ignores presses while it is off or its work is under way.
 * @type {(words: string, work: () => unknown, className?: string) => HTMLButtonElement}
 */
export function button(words, work, className = "") {
  const node = el("button", { type: "button", className }, words);
  node.onclick = async () => {
    if (node.ariaBusy === "true" || node.ariaDisabled === "true") return;
    node.ariaBusy = "true";
    dismissProblem();
    await guarded(work, node)();
    node.ariaBusy = null;
  };
  return node;
}

/**
 * A button that is really disabled would drop the keyboard's focus.
 * @type {(node: HTMLButtonElement, on: unknown) => void}
 */
export const enable = (node, on) => node.setAttribute("aria-disabled", String(!on));

/** @type {(words: string | number) => HTMLElement} */
export const label = (words) => el("span", { className: "faint" }, String(words));

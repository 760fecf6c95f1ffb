// The rule that was read out of a brain, in the words that `explain` prints.

import { box, el, faint, scrolling, table } from "./dom.js";

/**
 * @typedef {{rule: string | null, caveats: string[], classes: number[][], addition: (number | null)[][]}} Explanation
 * @typedef {{evidence: string, verdict: string, others_title: string, others: {rule: string, figures: string}[],
 *   addition: {alike: string, legend: string} | null, check: string | null}} Wording
 */

/** @param {Explanation} explanation */
function additionTable({ classes, addition }) {
  const firsts = classes.map((sizes) => String(sizes[0]));
  const rows = firsts.map((first, row) => [first, ...addition[row].map((sum) => String(sum ?? "·"))]);
  return scrolling("The addition table", Object.assign(table(["+", ...firsts], rows), { className: "sums" }));
}

/** @type {(explanation: Explanation, wording: Wording) => HTMLElement} */
export function ruleCard(explanation, { evidence, verdict, others_title, others, addition, check }) {
  const paragraph = (/** @type {string} */ words) => el("p", {}, words);
  return box(
    "card",
    el("h2", {}, "The rule that fits its values"),
    paragraph(evidence),
    paragraph(verdict),
    explanation.rule && el("p", { className: "note" }, explanation.rule),
    ...explanation.caveats.map(paragraph),
    check && paragraph(check),
    faint(
      "The rule is picked from a fixed family of formulas. A fit of 50% is chance. A misfit is a position whose learned value contradicts the rule. Bits saved say how much shorter the values are to write down with it.",
    ),
    others.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, others_title),
        ...others.map(({ rule, figures }) => box("", paragraph(rule), faint(figures))),
      ),
    ...(addition
      ? [
          el("h3", {}, "How it adds piles"),
          paragraph(addition.alike),
          paragraph(addition.legend),
          additionTable(explanation),
        ]
      : []),
  );
}

/** @type {(headline: string | null, rules: string) => HTMLElement} */
export const headlineCard = (headline, rules) =>
  box(
    "card",
    el("h2", {}, headline ? "What it has learned" : "No rule is read out for this game"),
    el(
      "p",
      {},
      headline ?? `A law can be read only from numbered piles, so none applies to this board of ${rules}.`,
    ),
  );

/** @type {(explained: {summary: string[], automaton: {walnut: string} | null}, diagram: string | null) => HTMLElement} */
export const automatonCard = ({ summary, automaton }, diagram) =>
  box(
    "card",
    el("h2", {}, "The automaton in its values"),
    ...summary.map((words) => el("p", {}, words)),
    diagram &&
      el("img", {
        className: "diagram",
        alt: "The automaton's states, with an arrow for each column of digits",
        src: `data:image/svg+xml,${encodeURIComponent(diagram)}`,
      }),
    automaton && el("details", {}, el("summary", {}, "In Walnut's format"), el("pre", {}, automaton.walnut)),
  );

/**
 * @typedef {{elements: string[], losing_elements: string[], relations: string[], table: number[][],
 *   piles: {pile: number, element: string}[]}} Monoid
 */

/** @param {Monoid} monoid */
function monoidDetails({ elements, losing_elements, relations, table: products, piles }) {
  const rows = elements.map((name, row) => [name, ...products[row].map((product) => elements[product])]);
  const listed = (/** @type {string} */ title, /** @type {string[]} */ items) =>
    el("p", {}, `${title}: ${items.join(", ") || "none"}.`);
  return [
    listed("Losing elements", losing_elements),
    listed("Relations", relations),
    el(
      "details",
      {},
      el("summary", {}, "Each pile's element, and the multiplication table"),
      listed(
        "Piles",
        piles.slice(1).map(({ pile, element }) => `[${pile}] = ${element}`),
      ),
      scrolling(
        "The multiplication table",
        Object.assign(table(["×", ...elements], rows), { className: "sums" }),
      ),
    ),
  ];
}

/** @type {(explained: {summary: string[], monoid: Monoid | null}) => HTMLElement} */
export const monoidCard = ({ summary, monoid }) =>
  box(
    "card",
    el("h2", {}, "The monoid in its values"),
    faint(
      "This assumes no formula. Positions that the brain treats alike beside any other piles are one element, and putting positions together multiplies their elements.",
    ),
    ...summary.map((words) => el("p", {}, words)),
    ...(monoid ? monoidDetails(monoid) : []),
  );

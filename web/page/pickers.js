// Choosing a game and an agent.

import { LEARNERS } from "./api.js";
import { box, choice, el, field } from "./dom.js";

/**
 * @typedef {import("./api.js").GameForm} GameForm
 * @typedef {import("./api.js").Listed} Listed
 */

const RULES = ["nim", "subtract:1,3,4", "kayles", "dawson", "grundy", "octal:0.07"];
/** The setting that each search is given here, with its default. */
const BUDGETS = new Map([
  ["mcts", ["simulations", "200"]],
  ["minimax", ["depth", "10"]],
]);

/** @type {GameForm} */
export const DEFAULT_GAME = { piles: "1, 3, 5, 7", play: "misere", rules: "nim" };

/** @type {(brain: Listed) => string} */
const alone = ({ name, learner }) => `${learner.startsWith("table") ? "q" : "net"}:${name}`;

export const ruleSuggestions = () =>
  el("datalist", { id: "rules" }, ...RULES.map((value) => el("option", { value })));

/** @param {GameForm} initial */
export function gamePicker(initial) {
  const piles = el("input", { autocomplete: "off" });
  const rules = el("input", { list: "rules", autocomplete: "off", autocapitalize: "off" });
  const play = choice([
    ["misere", "misère"],
    ["normal", "normal"],
  ]);
  /** @param {GameForm} game */
  function set(game) {
    piles.value = Array.isArray(game.piles) ? game.piles.join(", ") : game.piles;
    [play.value, rules.value] = [game.play, game.rules];
  }
  set(initial);
  return {
    nodes: [
      field("Piles", piles),
      box("pair", field("Convention", play), field("Rules", rules), ruleSuggestions()),
    ],
    read: () => ({ piles: piles.value, play: play.value, rules: rules.value }),
    set,
  };
}

/**
 * Picking a brain also offers its game to `onBrain`.
 * @param {string} label
 * @param {string} initial An agent's name, as on the command line.
 * @param {Listed[]} brains
 * @param {(game: GameForm) => void} onBrain
 */
export function agentPicker(label, initial, brains, onBrain) {
  const [, search, savedBudget] = /^(mcts|minimax):\w+=(.*)$/.exec(initial) ?? [];
  /** @type {[string, string][]} */
  const options = [
    ["random", "random"],
    ["optimal", "optimal"],
    ["mcts", "MCTS"],
    ["minimax", "minimax"],
  ];
  for (const brain of brains)
    options.push(
      [brain.name, brain.name],
      [alone(brain), `${brain.name} (${LEARNERS[brain.learner]} alone)`],
    );
  const select = choice(options, search ?? initial);
  const budget = el("input", { inputMode: "numeric" });
  const caption = el("span");
  const budgetField = el("label", {}, caption, budget);
  /** @param {string} [saved] */
  function showBudget(saved) {
    const [key, usual] = BUDGETS.get(select.value) ?? [];
    budgetField.hidden = !key;
    caption.textContent = `${label}'s ${key}`;
    budget.value = saved ?? usual ?? "";
  }
  showBudget(savedBudget);
  select.onchange = () => {
    showBudget();
    const brain = brains.find((brain) => [brain.name, alone(brain)].includes(select.value));
    if (brain) onBrain(brain.game);
  };
  function read() {
    const [key] = BUDGETS.get(select.value) ?? [];
    return key ? `${select.value}:${key}=${budget.value.replace(/[,\s]/g, "")}` : select.value;
  }
  return { nodes: [field(label, select), budgetField], read };
}

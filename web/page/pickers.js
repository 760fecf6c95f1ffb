// Choosing a game and an agent.

import { readBoard, typedBoard } from "./board.js";
import { box, button, choice, el, faint, field, fill } from "./dom.js";
import { describeGame, titleOf } from "./format.js";
import { LEARNERS, alone } from "./learners.js";
import { GAMES } from "./games.js";
import { readPiles, withoutThousands } from "./typed.js";
import { boardFollowsRules } from "./usual-boards.js";

/**
 * @typedef {import("./api.js").GameForm} GameForm
 * @typedef {import("./api.js").Listed} Listed
 * @typedef {{name: string, help: string, budget: [string, string] | null}} NamedAgent An agent that needs no
 *   file. A search has one setting here, with its default.
 */

/** @type {GameForm} */
export const DEFAULT_GAME = { piles: "1, 3, 5, 7", play: "misere", rules: "nim" };

/** @type {(brains: Listed[], agent?: string) => GameForm} */
export const gameFor = (brains, agent) =>
  (brains.find(({ name }) => name === agent) ?? brains[0])?.game ?? DEFAULT_GAME;

export function ruleSuggestions() {
  const typed = GAMES.filter(({ names }) => !["custom", "sum"].includes(names[0]));
  const values = typed.map(({ names, detail }) => (detail ? `${names[0]}:${detail}` : names[0]));
  return el("datalist", { id: "rules" }, ...values.map((value) => el("option", { value })));
}

/** @param {GameForm} initial */
export function gamePicker(initial) {
  const piles = el("input", { autocomplete: "off" });
  const rules = el("input", { list: "rules", autocomplete: "off", autocapitalize: "off" });
  const play = choice([
    ["misere", "misère"],
    ["normal", "normal"],
  ]);
  const boardField = field("Piles", piles);
  const { note, reset } = boardFollowsRules(rules, piles);
  /** @param {GameForm} game */
  function set(game) {
    piles.value =
      typeof game.piles !== "string" ? typedBoard(/** @type {import("./api.js").Game} */ (game)) : game.piles;
    [play.value, rules.value] = [game.play, game.rules];
    reset();
  }
  set(initial);
  const nodes = [
    boardField,
    box("pair", field("Convention", play), field("Rules", rules), ruleSuggestions()),
    note,
  ];
  return {
    nodes,
    read: () => ({ piles: readBoard(rules.value, piles.value), play: play.value, rules: rules.value }),
    /** @param {GameForm} game */
    set(game) {
      set(game);
      piles.dispatchEvent(new Event("input", { bubbles: true }));
    },
    /** @param {() => void} listener */
    onEdit: (listener) => nodes.forEach((node) => node.addEventListener("input", listener)),
  };
}

/**
 * A brain that was trained on another game offers that game, and leaves the typed one alone.
 * @param {string} label
 * @param {string} initial An agent's name, as on the command line.
 * @param {{agents: NamedAgent[], brains: Listed[]}} choices
 * @param {ReturnType<typeof gamePicker>} game
 */
export function agentPicker(label, initial, { agents, brains }, game) {
  /** @type {(name: string) => [string, string] | null | undefined} */
  const budgetOf = (name) => agents.find((agent) => agent.name === name)?.budget;
  const [, prefix = "", savedBudget] = /^(\w+):\w+=(.*)$/.exec(initial) ?? [];
  const isSearch = Boolean(budgetOf(prefix));
  /** @type {[string, string][]} */
  const options = agents.map(({ name, help }) => [name, `${name} (${help})`]);
  for (const brain of brains)
    options.push(
      [brain.name, titleOf(brain.name)],
      [alone(brain), `${titleOf(brain.name)} (${LEARNERS[brain.learner].noun} alone)`],
    );
  if (!isSearch && options.every(([name]) => name !== initial))
    options.push([initial, `${initial} (no longer in the folder)`]);
  const select = choice(options, isSearch ? prefix : initial);
  const budget = el("input", { inputMode: "numeric" });
  const caption = el("span");
  const budgetField = el("label", {}, caption, budget);
  const offer = box("offer");
  /** @param {string} [saved] */
  function showBudget(saved) {
    const [key, usual] = budgetOf(select.value) ?? [];
    budgetField.hidden = !key;
    caption.textContent = `${label}'s ${key}`;
    budget.value = saved ?? usual ?? "";
  }
  function showOffer() {
    const home = brains.find((brain) => [brain.name, alone(brain)].includes(select.value))?.game;
    const { piles, play, rules } = game.read();
    const isHome =
      home &&
      (String(home.piles) === String(readPiles(piles)) ||
        readBoard(rules, typedBoard(home)) === piles.trim());
    offer.hidden = !home || Boolean(isHome && home.play === play && home.rules === rules.trim());
    if (home)
      fill(offer, [
        faint(`Trained on ${describeGame(home)}.`),
        button("Use that game", () => game.set(home)),
      ]);
  }
  showBudget(isSearch ? savedBudget : undefined);
  showOffer();
  game.onEdit(showOffer);
  select.onchange = () => (showBudget(), showOffer());
  function read() {
    const [key] = budgetOf(select.value) ?? [];
    return key ? `${select.value}:${key}=${withoutThousands(budget.value)}` : select.value;
  }
  return { nodes: [field(label, select), budgetField, offer], read };
}

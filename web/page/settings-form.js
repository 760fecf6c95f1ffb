// The form that holds every setting of a run.

import { readBoard } from "./board.js";
import { box, choice, el, field } from "./dom.js";
import { ruleSuggestions } from "./pickers.js";
import { listItems, withoutThousands } from "./typed.js";
import { boardFollowsRules } from "./usual-boards.js";

const ALWAYS_SHOWN = [
  "game.piles",
  "game.play",
  "game.rules",
  "training.learner",
  "training.episodes",
  "seed",
];
/** @type {Record<string, string>} */
const TITLES = {
  q: "Q-learning",
  net: "Network",
  mcts: "Tree search (MCTS)",
  minimax: "Minimax",
  ensemble: "Voting between the parts",
  training: "Self-play",
  measure: "Measuring",
};

/** @type {(value: unknown) => string} */
const typed = (value) => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));

/**
 * A control for every setting that the server knows.
 * @param {{key: string, words: string[], about: string, meanings: Record<string, string>}[]} keys
 * @param {Record<string, unknown>} defaults These tell which settings are lists.
 */
export function settingsForm(keys, defaults) {
  const controls = new Map(
    keys.map(({ key, words }) => {
      const text = () =>
        el("input", {
          autocomplete: "off",
          autocapitalize: "off",
          ...(key === "game.rules" && { list: "rules" }),
        });
      return [key, words.length ? choice(words.map((word) => [word, word])) : text()];
    }),
  );
  const helps = new Map(keys.map(({ key }) => [key, el("p", { className: "faint", id: `about-${key}` })]));
  /** @type {(key: string) => HTMLElement} */
  function labelled(key) {
    const control = /** @type {HTMLElement} */ (controls.get(key));
    control.dataset.key = control.title = key;
    control.setAttribute("aria-describedby", `about-${key}`);
    const name = key === "game.play" ? "Convention" : key.replace(/^\w+\./, "").replaceAll("_", " ");
    return box("setting", field(name, control), /** @type {HTMLElement} */ (helps.get(key)));
  }
  /** @type {(key: string, text: string) => string | string[]} */
  function clean(key, text) {
    // Piles have a notation of their own, in which 1,100 is two piles.
    if (key === "game.piles") return readBoard(input("game.rules").value, text);
    return Array.isArray(defaults[key]) ? listItems(text) : withoutThousands(text);
  }
  const rest = [...controls.keys()].filter((key) => !ALWAYS_SHOWN.includes(key));
  const sections = [...new Set(rest.map((key) => key.split(".")[0]))].map((section) => {
    const fields = rest.filter((key) => key.startsWith(`${section}.`)).map(labelled);
    return el(
      "details",
      { "data-section": section },
      el("summary", {}, TITLES[section] ?? section),
      box("stack", ...fields),
    );
  });
  const input = (/** @type {string} */ key) => /** @type {HTMLInputElement} */ (controls.get(key));
  const [board, ...others] = ALWAYS_SHOWN.map(labelled);
  const { note, reset } = boardFollowsRules(input("game.rules"), input("game.piles"));
  /** Shows what each chosen word means, and only the sections that have an effect. */
  function explain() {
    for (const { key, about, meanings } of keys)
      helps.get(key)?.replaceChildren(`${about} ${meanings[input(key).value] ?? ""}`.trim());
    const [learner, votes] = [
      input("training.learner").value,
      (/** @type {string} */ part) => input(`ensemble.${part}`).value.trim() !== "0",
    ];
    /** @type {Record<string, boolean | undefined>} */
    const applies = {
      q: learner === "table",
      net: learner === "net",
      mcts: votes("mcts"),
      minimax: votes("minimax"),
    };
    for (const section of sections) section.hidden = applies[section.dataset.section ?? ""] === false;
  }
  controls.forEach((control) => control.addEventListener("change", explain));
  return {
    nodes: [board, note, box("pair tops", ...others, ruleSuggestions()), ...sections],
    read: () => Object.fromEntries([...controls].map(([key, control]) => [key, clean(key, control.value)])),
    /** @param {Record<string, unknown>} settings */
    set(settings) {
      controls.forEach((control, key) => key in settings && (control.value = typed(settings[key])));
      reset();
      explain();
    },
  };
}

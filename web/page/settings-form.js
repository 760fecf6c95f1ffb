// The form that holds every setting of a run.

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
 * @param {{key: string, words: string[]}[]} keys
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
  /** @type {(key: string) => HTMLElement} */
  function labelled(key) {
    const control = /** @type {HTMLElement} */ (controls.get(key));
    control.dataset.key = control.title = key;
    return field(
      key === "game.play" ? "Convention" : key.replace(/^\w+\./, "").replaceAll("_", " "),
      control,
    );
  }
  /** @type {(key: string, text: string) => string | string[]} */
  function clean(key, text) {
    // Piles have a notation of their own, in which 1,100 is two piles.
    if (key === "game.piles") return text;
    return Array.isArray(defaults[key]) ? listItems(text) : withoutThousands(text);
  }
  const rest = [...controls.keys()].filter((key) => !ALWAYS_SHOWN.includes(key));
  const sections = [...new Set(rest.map((key) => key.split(".")[0]))].map((section) => {
    const fields = rest.filter((key) => key.startsWith(`${section}.`)).map(labelled);
    return el("details", {}, el("summary", {}, TITLES[section] ?? section), box("pair", ...fields));
  });
  const input = (/** @type {string} */ key) => /** @type {HTMLInputElement} */ (controls.get(key));
  const { note, reset } = boardFollowsRules(input("game.rules"), input("game.piles"));
  return {
    nodes: [
      labelled(ALWAYS_SHOWN[0]),
      note,
      box("pair", ...ALWAYS_SHOWN.slice(1).map(labelled), ruleSuggestions()),
      ...sections,
    ],
    read: () => Object.fromEntries([...controls].map(([key, control]) => [key, clean(key, control.value)])),
    /** @param {Record<string, unknown>} settings */
    set(settings) {
      controls.forEach((control, key) => key in settings && (control.value = typed(settings[key])));
      reset();
    },
  };
}

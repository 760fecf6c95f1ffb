// Set up a run, and watch it. The run itself lives in the server.

import { LEARNERS, ask, listBrains } from "./api.js";
import { lineChart } from "./chart.js";
import {
  box,
  button,
  choice,
  count,
  describeGame,
  el,
  enable,
  faint,
  field,
  figures,
  fill,
  percent,
  recall,
  remember,
  showProblem,
} from "./dom.js";
import { ruleSuggestions } from "./pickers.js";

/**
 * @typedef {{episodes: number, learned_accuracy: number, acting_accuracy: number, win_rate_random: number,
 *   win_rate_optimal: number, epsilon: number, table_entries: number, held_out_accuracy: number | null,
 *   consistency: number | null, curriculum: number | null}} Row
 * @typedef {{run: string, phase: string, error: string | null, game: import("./api.js").Game, episodes: number,
 *   goal: number, table_entries: number, table_capacity: number, history: Row[], toml: string,
 *   learner: import("./api.js").Learner}} Status
 * @typedef {{name: string, about: string, settings: Record<string, unknown>}} Preset
 */

const POLL_MS = 400;
/** Another tab may start a run. */
const IDLE_POLL_MS = 1500;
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
  mcts: "MCTS",
  minimax: "Minimax",
  ensemble: "Ensemble weights",
  training: "Self-play",
  measure: "Measuring",
};

/** @type {(value: unknown) => string} */
const typed = (value) => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));

/**
 * A control for every setting that the server knows.
 * @param {{key: string, words: string[]}[]} keys
 */
function settingsForm(keys) {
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
    return field(key.replace(/^\w+\./, "").replaceAll("_", " "), Object.assign(control, { title: key }));
  }
  const rest = [...controls.keys()].filter((key) => !ALWAYS_SHOWN.includes(key));
  const sections = [...new Set(rest.map((key) => key.split(".")[0]))].map((section) => {
    const fields = rest.filter((key) => key.startsWith(`${section}.`)).map(labelled);
    return el("details", {}, el("summary", {}, TITLES[section] ?? section), box("pair", ...fields));
  });
  return {
    nodes: [
      labelled(ALWAYS_SHOWN[0]),
      box("pair", ...ALWAYS_SHOWN.slice(1).map(labelled), ruleSuggestions()),
      ...sections,
    ],
    read: () => Object.fromEntries([...controls].map(([key, control]) => [key, control.value])),
    /** @param {Record<string, unknown>} settings */
    set: (settings) =>
      controls.forEach((control, key) => key in settings && (control.value = typed(settings[key]))),
  };
}

/** @param {Status} status */
function progressOf({ history, goal, episodes, table_entries, table_capacity, learner }) {
  const [first, last] = [history[0], history.at(-1)];
  if (!last) return [faint("Measuring the untrained agent…")];
  /** @type {(name: string, key: keyof Row) => import("./chart.js").Line} */
  const line = (name, key) => ({
    name,
    points: history.filter((row) => row[key] !== null).map((row) => [row.episodes, Number(row[key])]),
  });
  /** @type {import("./chart.js").Line} */
  const untrained = {
    name: "untrained",
    points: [
      [0, first.acting_accuracy],
      [goal, first.acting_accuracy],
    ],
  };
  const entries = line("entries updated", "table_entries");
  entries.points.push([episodes, table_entries]);
  const readiness = [line("targets foreseen", "consistency"), line("curriculum opened", "curriculum")];
  return [
    figures([
      [`learned: the ${LEARNERS[learner]} alone`, percent(last.learned_accuracy)],
      ["acting: the whole agent", percent(last.acting_accuracy)],
      ["untrained: before episode 1", percent(first.acting_accuracy)],
      learner.startsWith("table")
        ? [`entries of ${count(table_capacity)}`, count(table_entries)]
        : [
            "held out: never trained on",
            last.held_out_accuracy === null ? "none" : percent(last.held_out_accuracy),
          ],
    ]),
    box(
      "wide-pair",
      lineChart(
        "Accuracy",
        [line("learned", "learned_accuracy"), line("acting", "acting_accuracy"), untrained],
        goal,
      ),
      lineChart(
        "Win rate, seats swapped",
        [line("against random", "win_rate_random"), line("against optimal", "win_rate_optimal")],
        goal,
      ),
      lineChart("Exploration", [line("ε, the chance of a random move", "epsilon")], goal),
      learner.startsWith("table")
        ? lineChart("Table growth", [entries], goal, table_capacity)
        : lineChart(
            "Consistency with its own search",
            readiness.filter(({ points }) => points.length),
            goal,
          ),
    ),
  ];
}

/**
 * A button that copies a config, and shows it too, as a browser may refuse the clipboard.
 * @param {string} words
 * @param {() => Promise<string>} fetchToml
 */
function tomlCopier(words, fetchToml) {
  const output = el("div", { className: "stack", hidden: true });
  async function copy() {
    const toml = await fetchToml();
    const done = await navigator.clipboard?.writeText(toml).then(
      () => true,
      () => false,
    );
    fill(output, [
      el(
        "p",
        { className: "faint", role: "status" },
        `${done ? "Copied. Save it" : "Save this"} as my.toml, and run: nim-arena train --config my.toml`,
      ),
      el("pre", { tabIndex: 0, "aria-label": "The settings as TOML" }, toml),
    ]);
    output.hidden = false;
  }
  return { button: button(words, copy), output };
}

/** @param {AbortSignal} signal */
export async function trainView(signal) {
  const { keys, presets } = await ask("settings");
  let brains = await listBrains();
  const saved = recall("train", { preset: "default", settings: {} });
  const form = settingsForm(keys);
  const preset = choice(
    presets.map((/** @type {Preset} */ { name }) => [name, name]),
    saved.preset,
  );
  const about = faint("");
  const name = el("input", { autocomplete: "off" });
  const taken = new Set(brains.map((brain) => brain.run));
  /** @type {Status | null} */
  let status = null;

  let suggested = "";
  /** A name that was typed stays, unless a run has it. */
  function suggestName() {
    if (name.value !== suggested && !taken.has(`runs/${name.value}`)) return;
    let number = 1;
    while (taken.has(`runs/${preset.value}-${number}`)) number += 1;
    name.value = suggested = `${preset.value}-${number}`;
  }
  function usePreset() {
    /** @type {Preset} */
    const chosen = presets[preset.selectedIndex];
    form.set(chosen.settings);
    about.textContent = `${chosen.about}.`;
    suggestName();
  }
  usePreset();
  form.set(saved.settings);
  preset.onchange = usePreset;

  const copy = tomlCopier("Copy as TOML", async () => (await ask("config", { settings: form.read() })).toml);
  const copyRun = tomlCopier("Copy its TOML", async () => status?.toml ?? "");
  const start = button(
    "Start training",
    () => act("training", { name: name.value, settings: form.read() }),
    "main",
  );
  const stop = button("Stop", () => act("training/stop", {}));
  const goal = el("input", { inputMode: "numeric" });
  const goalField = field("Train up to episode", goal);
  const resume = button("Resume", () =>
    act("training/resume", { run: status?.run, episodes: goal.value.replace(/[,\s]/g, "") }),
  );
  const [title, subtitle, phase] = [el("h2"), faint(""), el("p", { role: "status" })];
  const bar = el("progress", { "aria-label": "Episodes played" });
  const controls = box("row ends", goalField, resume, stop, copyRun.button);
  const progress = box("stack");
  const watch = box(
    "card",
    box("row apart", title, phase),
    subtitle,
    bar,
    controls,
    copyRun.output,
    progress,
  );

  /** @type {(route: string, body: object) => Promise<void>} */
  async function act(route, body) {
    show((await ask(route, body)).training);
    watch.scrollIntoView({ block: "nearest" });
  }
  /** Offers the runs that were left unfinished, as when the server was stopped. */
  function showIdle() {
    title.textContent = "Nothing is training";
    subtitle.textContent =
      "Pick a preset and start. The agent plays itself, and is marked against the solved game as it learns.";
    phase.textContent = "";
    const unfinished = brains.filter(({ run, episodes, goal }) => run && episodes < goal);
    fill(
      progress,
      unfinished.map(({ run }) =>
        box(
          "row",
          button(`Resume ${run}`, () => act("training/resume", { run })),
        ),
      ),
    );
  }
  /** @param {Status | null} latest */
  function show(latest) {
    const changed =
      latest?.phase !== status?.phase || latest?.run !== status?.run || latest?.goal !== status?.goal;
    status = latest;
    const running = status?.phase === "running";
    enable(start, !running);
    enable(stop, running);
    enable(resume, !running);
    bar.hidden = controls.hidden = !status;
    goal.disabled = running;
    if (changed) copyRun.output.hidden = true;
    if (!status) return showIdle();
    taken.add(status.run);
    if (taken.has(`runs/${name.value}`) && changed) suggestName();
    if (changed) {
      goal.value = String(status.phase === "finished" ? status.goal * 2 : status.goal);
      phase.textContent = status.error ?? status.phase;
    }
    title.textContent = status.run;
    subtitle.textContent = `${describeGame(status.game)}. Episode ${count(status.episodes)} of ${count(status.goal)}.`;
    Object.assign(bar, { max: Math.max(status.goal, 1), value: status.episodes });
    fill(progress, progressOf(status));
  }
  show((await ask("training")).training);
  let reachable = true;
  async function poll() {
    if (signal.aborted) return;
    const before = status;
    try {
      const { training } = await ask("training");
      if (!reachable) {
        brains = await listBrains();
        showProblem("");
      }
      // A button's answer that came in meanwhile is the newer one.
      if (status === before && JSON.stringify(training) !== JSON.stringify(before)) show(training);
      reachable = true;
    } catch (error) {
      if (reachable && !signal.aborted) showProblem(error instanceof Error ? error.message : "");
      reachable = false;
    }
    setTimeout(poll, status?.phase === "running" ? POLL_MS : IDLE_POLL_MS);
  }
  setTimeout(poll, POLL_MS);

  const setup = box(
    "card",
    el("h2", {}, "New run"),
    box("pair", field("Preset", preset), field("Name", name)),
    about,
    ...form.nodes,
    box("row", start, copy.button),
    copy.output,
  );
  setup.addEventListener("change", () => remember("train", { preset: preset.value, settings: form.read() }));
  setup.addEventListener("input", () => (copy.output.hidden = true));
  return box("view", setup, watch);
}

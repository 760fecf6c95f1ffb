// Set up a run, and watch it. The run itself lives in the server.

import { ask, listBrains, named, onReconnect } from "./api.js";
import { box, button, el, enable, faint, field, fill, form, warningList } from "./dom.js";
import { count, describeGame, percent, standing } from "./format.js";
import { guarded, showProblem } from "./problems.js";
import { progressOf } from "./progress.js";
import { settingsForm } from "./settings-form.js";
import { recall, remember } from "./storage.js";
import { tomlCopier } from "./toml.js";
import { withoutThousands } from "./typed.js";

/**
 * @typedef {import("./progress.js").Status} Status
 * @typedef {{name: string, group: string, about: string, settings: Record<string, unknown>}} Preset
 * @typedef {{run: string, goal: number | "auto", settings: string}} Started The run that the form last started.
 */

const POLL_MS = 400;
/** Another tab may start a run. */
const IDLE_POLL_MS = 1500;

/** @type {(status: Status) => number | "auto"} */
const episodesSetting = ({ ends_by_itself, goal }) => (ends_by_itself ? "auto" : goal);

/** @param {AbortSignal} signal */
export async function trainView(signal) {
  const { keys, presets } = await ask("settings");
  /** @type {import("./api.js").Listed[]} */
  let brains = [];
  /** @type {{preset: string, settings: Record<string, unknown>, name?: string,
   *   edited?: [string, Record<string, unknown>][]}} */
  const saved = recall("train", { preset: "default", settings: {} });
  /** The form as each preset was left, so that looking through them loses nothing. */
  const edited = new Map([...(saved.edited ?? []), [saved.preset, saved.settings]]);
  const settings = settingsForm(keys, presets[0].settings);
  const preset = el("select", {});
  for (const { name, group } of /** @type {Preset[]} */ (presets)) {
    if (preset.lastElementChild?.getAttribute("label") !== group)
      preset.append(el("optgroup", { label: group }));
    preset.lastElementChild?.append(el("option", { value: name }, name));
    if (name === saved.preset) preset.value = name;
  }
  const about = faint("");
  const name = el("input", { autocomplete: "off" });
  /** @type {Set<string | null>} */
  const taken = new Set();
  /** @type {Status | null} */
  let status = null;
  /** @type {string | undefined} */
  let savedAccuracy;
  let scoring = new AbortController();
  signal.addEventListener("abort", () => scoring.abort());

  /**
   * The run that was training when the server went away.
   * @type {Status | undefined}
   */
  let interrupted;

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
    settings.set({ ...chosen.settings, ...edited.get(chosen.name) });
    about.textContent = `${chosen.about}.`;
    suggestName();
  }
  usePreset();
  if (saved.name) name.value = saved.name;
  preset.onchange = usePreset;

  function save() {
    edited.set(preset.value, settings.read());
    remember("train", {
      preset: preset.value,
      settings: settings.read(),
      edited: [...edited],
      name: name.value === suggested ? "" : name.value,
    });
  }
  const reset = button("Reset to the preset", () => (edited.delete(preset.value), usePreset(), save()));

  const copy = tomlCopier("Copy as TOML", () => ask("config", { settings: settings.read() }), signal);
  const copyRun = tomlCopier("Copy its TOML", async () => ({ toml: status?.toml ?? "" }), signal);
  const start = button(
    "Start training",
    async () => {
      const sent = settings.read();
      const begun = await act("training", { name: name.value, settings: sent });
      remember("started", { run: begun.run, goal: episodesSetting(begun), settings: JSON.stringify(sent) });
      save();
    },
    "main",
  );
  const stop = button("Stop", () => act("training/stop", {}));
  const goal = el("input", { autocomplete: "off", autocapitalize: "off" });
  const goalField = field("Train up to episode", goal);
  const resume = button("Resume", () =>
    act("training/resume", { run: status?.run, episodes: withoutThousands(goal.value) }),
  );
  const [title, subtitle, phase] = [el("h2"), faint(""), el("p", { role: "status" })];
  const verdict = el("p");
  const bar = el("progress", { "aria-label": "Progress" });
  const controls = form("row ends", resume, goalField, resume, stop, copyRun.button);
  const [warnings, progress] = [box("slot"), box("stack")];
  const watch = box(
    "card",
    box("row apart", title, phase),
    subtitle,
    verdict,
    warnings,
    bar,
    controls,
    copyRun.output,
    progress,
  );

  /** @type {(route: string, body: object) => Promise<Status>} */
  async function act(route, body) {
    const { training } = await ask(route, body);
    show(training);
    watch.scrollIntoView({ block: "nearest" });
    return training;
  }
  /**
   * While the form is as it was when it started a run, it follows that run's extensions.
   * @param {Status} status
   */
  function followExtension(status) {
    const [run, goal] = [status.run, episodesSetting(status)];
    const started = recall("started", /** @type {Started | null} */ (null));
    if (started?.run !== run || started.goal === goal || started.settings !== JSON.stringify(settings.read()))
      return;
    settings.set({ "training.episodes": goal });
    remember("started", { run, goal, settings: JSON.stringify(settings.read()) });
    save();
    copy.output.hidden = true;
  }
  /**
   * A run that was stopped has usually learned more since it was last measured.
   * @param {Status} status
   */
  async function scoreSavedBrain({ run }) {
    savedAccuracy = "…";
    const mine = scoring.signal;
    const described = await ask(named("brain", run), undefined, mine).catch(() => null);
    if (mine.aborted) return;
    savedAccuracy = described?.marks ? percent(described.marks.accuracy) : undefined;
    show(status);
  }
  /** Offers the runs that were left unfinished, as when the server was stopped. */
  function showIdle() {
    title.textContent = "Nothing is training";
    subtitle.textContent =
      "Pick a preset and start. The agent plays itself, and is scored against perfect play as it learns.";
    phase.textContent = verdict.textContent = "";
    const kept = brains.find(({ run }) => run === interrupted?.run)?.episodes ?? 0;
    if (interrupted && kept < interrupted.episodes)
      fill(warnings, [
        warningList([
          `${interrupted.run} had reached episode ${count(interrupted.episodes)} when the arena stopped. It goes on from its last checkpoint, at episode ${count(kept)}.`,
        ]),
      ]);
    else fill(warnings, []);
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
      latest?.phase !== status?.phase ||
      latest?.run !== status?.run ||
      (latest && episodesSetting(latest)) !== (status && episodesSetting(status)) ||
      (latest?.phase !== "running" && latest?.episodes !== status?.episodes);
    if (status?.phase === "running" && !latest) interrupted = status;
    status = latest;
    const running = status?.phase === "running";
    enable(start, !running);
    enable(stop, running);
    enable(resume, !running);
    bar.hidden = controls.hidden = !status;
    goal.readOnly = running;
    if (changed) {
      copyRun.output.hidden = true;
      scoring.abort();
      [scoring, savedAccuracy] = [new AbortController(), undefined];
    }
    fill(warnings, [warningList(status?.warnings)]);
    if (!status) return showIdle();
    taken.add(status.run);
    if (taken.has(`runs/${name.value}`) && changed) suggestName();
    if (changed) {
      goal.value = String(status.phase === "finished" ? status.goal * 2 : episodesSetting(status));
      phase.textContent = status.error ?? status.phase;
      followExtension(status);
      if (!running && status.history.at(-1)?.episodes !== status.episodes) scoreSavedBrain(status);
    }
    title.textContent = status.run;
    subtitle.textContent = `${describeGame(status.game)}. ${standing(status)}`;
    verdict.textContent = status.verdict ?? "";
    Object.assign(bar, { max: 1, value: status.progress });
    fill(progress, progressOf(status, savedAccuracy));
  }
  show((await ask("training")).training);
  // Stop must be there whether or not the list comes.
  const readRuns = guarded(async () => {
    brains = await listBrains();
    brains.forEach(({ run }) => taken.add(run));
    if (name.value === suggested) suggestName();
    if (!status) showIdle();
  });
  readRuns();
  onReconnect(readRuns, signal);
  let reachable = true;
  async function poll() {
    if (signal.aborted) return;
    const before = status;
    try {
      const { training } = await ask("training", undefined, signal);
      // A button's answer that came in meanwhile is the newer one.
      if (status === before && JSON.stringify(training) !== JSON.stringify(before)) show(training);
      reachable = true;
    } catch (error) {
      if (reachable) showProblem(error);
      reachable = false;
    }
    setTimeout(poll, status?.phase === "running" ? POLL_MS : IDLE_POLL_MS);
  }
  setTimeout(poll, POLL_MS);

  const setup = form(
    "card",
    start,
    el("h2", {}, "New run"),
    box("pair", field("Preset", preset), field("Name", name)),
    about,
    ...settings.nodes,
    box("row", copy.button, reset),
    copy.output,
    box("row actions", start),
  );
  setup.addEventListener("change", save);
  setup.addEventListener("input", ({ target }) => {
    copy.output.hidden = true;
    // A preset's settings are only filled in at its change event, which comes next.
    if (target !== preset) save();
  });
  return box("view", setup, watch);
}

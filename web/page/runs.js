// Earlier runs: the charts of one, or the curves of several overlaid.

import { ask, askBrains, onReconnect } from "./api.js";
import { resumeForm } from "./brain-actions.js";
import { box, button, el, faint, field, fill, refill } from "./dom.js";
import { count, describeGame, titleOf } from "./format.js";
import { LEARNERS } from "./learners.js";
import { overlayCards } from "./overlay.js";
import { guarded, messageOf } from "./problems.js";
import { runCard } from "./run-card.js";
import { recall, remember } from "./storage.js";

/** @typedef {import("./api.js").Listed} Listed */

/** A longer list gets a filter. */
const SHORT_LIST = 8;
const POLL_MS = 2000;

/** @param {AbortSignal} signal */
export async function runsView(signal) {
  const [list, details] = [box("choices"), box("stack")];
  const filter = el("input", { type: "search", autocomplete: "off", autocapitalize: "off" });
  const filterField = field("Names that contain", filter);
  const logAxis = el("input", { type: "checkbox", checked: recall("log axis", false) });
  logAxis.onchange = () => (remember("log axis", logAxis.checked), choose(chosen));
  /** In the order in which they were ticked, so that a run keeps its colour when another joins. */
  let chosen = recall("runs", /** @type {string[]} */ ([]));
  /** @type {Listed[]} */
  let brains = [];
  /** A study's brains are listed only while they are ticked, and for the rest of that visit. */
  const opened = chosen;
  const listBrains = async () => (await askBrains(undefined, opened)).brains;
  let reading = new AbortController();
  signal.addEventListener("abort", () => reading.abort());

  /** @type {(title: string, words: string) => void} */
  const say = (title, words) => fill(details, [box("card", el("h2", {}, title), el("p", {}, words))]);

  /** @param {string[]} names */
  async function choose(names) {
    reading.abort();
    const mine = (reading = new AbortController());
    const isSame = String(names) === String(chosen);
    chosen = names;
    remember("runs", chosen);
    for (const tick of list.querySelectorAll("input")) tick.checked = chosen.includes(tick.value);
    if (brains.length === 0) return say("No runs yet", "Train one here or on the command line.");
    if (chosen.length === 0)
      return say("No run is ticked", "Tick one for its charts, or several to overlay.");
    try {
      const comparison = await ask("compare", { runs: chosen }, mine.signal);
      const [isLog, only] = [logAxis.checked, brains.find(({ name }) => name === chosen[0])];
      (isSame ? refill : fill)(
        details,
        chosen.length === 1
          ? [runCard(comparison.runs[0], comparison.warnings, { isLog, controls: only && resumeForm(only) })]
          : overlayCards(comparison, isLog),
      );
    } catch (error) {
      if (mine.signal.aborted) return;
      fill(details, [el("p", { className: "note", role: "alert" }, messageOf(error))]);
    }
  }
  const matching = () =>
    brains.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase()));

  /** @param {Listed} brain */
  function entry({ name, run, game, learner, episodes, goal, ends_by_itself }) {
    const tick = el("input", {
      type: "checkbox",
      value: name,
      checked: chosen.includes(name),
      "aria-label": run ?? titleOf(name),
    });
    tick.onchange = () => choose(tick.checked ? [...chosen, name] : chosen.filter((other) => other !== name));
    const planned = ends_by_itself ? " so far" : ` of ${count(goal)}`;
    const played = count(episodes) + (episodes < goal ? planned : "");
    const about = `${LEARNERS[learner].noun}; ${describeGame(game)}; ${played} episodes`;
    return el(
      "label",
      { className: "switch" },
      tick,
      el("span", {}, el("strong", {}, run ?? titleOf(name)), el("span", { className: "faint" }, about)),
    );
  }
  const showList = () => fill(list, matching().map(entry));
  filter.oninput = showList;

  async function refresh() {
    const isCleared = brains.length > 0 && chosen.length === 0;
    const focused = list.querySelector(":focus")?.getAttribute("value");
    brains = await listBrains();
    const names = brains.map(({ name }) => name);
    const kept = chosen.filter((name) => names.includes(name));
    filterField.hidden = brains.length <= SHORT_LIST;
    showList();
    [...list.querySelectorAll("input")].find((tick) => tick.value === focused)?.focus();
    const gone = kept.length === 0 && chosen[0];
    if (signal.aborted) return;
    choose(kept.length > 0 || isCleared || gone ? kept : names.slice(0, 1));
    if (gone) say("That run is gone", `${titleOf(gone)} has been moved or deleted. Tick another.`);
  }
  await refresh();
  onReconnect(guarded(refresh), signal);
  async function poll() {
    const latest = signal.aborted ? null : await listBrains().catch(() => null);
    // A redraw would take the caret out of what is being typed.
    const isTyping =
      details.contains(document.activeElement) && document.activeElement instanceof HTMLInputElement;
    if (latest && !isTyping && JSON.stringify(latest) !== JSON.stringify(brains)) await guarded(refresh)();
    if (!signal.aborted) setTimeout(poll, POLL_MS);
  }
  setTimeout(poll, POLL_MS);
  return box(
    "view",
    box(
      "card",
      el("h2", {}, "Runs in this folder"),
      faint("Tick one for its charts, or several to overlay them."),
      filterField,
      list,
      box(
        "row",
        button("Tick all", () => choose([...new Set([...chosen, ...matching().map(({ name }) => name)])])),
        button("Clear", () => choose([])),
      ),
      el("label", { className: "switch" }, logAxis, "Log axis for episodes"),
    ),
    details,
  );
}

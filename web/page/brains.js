// The brains in the working folder, and what each has learned.

import { ask, askBrains, named, onReconnect } from "./api.js";
import { drawingOf } from "./board.js";
import { chartsButton, downloadLink } from "./brain-actions.js";
import { box, button, el, faint, figures, fill, scrolling, table } from "./dom.js";
import { count, describeGame, percent, titleOf } from "./format.js";
import { LEARNERS } from "./learners.js";
import { shown } from "./games.js";
import { guarded, messageOf } from "./problems.js";
import { automatonCard, headlineCard, monoidCard, ruleCard } from "./rule-card.js";
import { runCard } from "./run-card.js";
import { recall, remember } from "./storage.js";
import { uploadField } from "./upload.js";
import { valuesCard } from "./value-map.js";
import { verifyCard } from "./verify-card.js";

/** @typedef {import("./api.js").Listed} Listed */

const UNLISTED = "Its board has too many positions to list, so there is no map of its values and no rule.";

/** @type {(evaluation: any, learner: string, game: import("./api.js").Game) => HTMLElement} */
function mistakesCard(evaluation, learner, game) {
  const [small, { aside }] = [evaluation.small_positions, drawingOf(game)];
  const { mistakes, wrong_positions } = small?.wrong_positions ? small : evaluation;
  const none = evaluation.exact
    ? "None: it plays a winning move wherever there is one."
    : "None was found in a sample or among the small positions.";
  const rows = mistakes.map((/** @type {any} */ mistake) => [
    shown(game, mistake.position),
    percent(mistake.share),
    shown(game, mistake.losing_move.position),
    shown(game, mistake.winning_move.position),
  ]);
  return box(
    "card",
    el("h2", {}, `Positions that the ${learner} alone gets wrong`),
    faint("This is without search. The whole agent, which may also search, can play differently."),
    aside && faint(aside),
    rows.length === 0
      ? el("p", {}, none)
      : scrolling(
          "Wrong positions",
          table(["position", "plays right", "may move to", "should move to"], rows),
        ),
    wrong_positions > rows.length && faint(`The first ${rows.length} of ${count(wrong_positions)}.`),
  );
}

/** @type {(brain: Listed, accuracy: string, sampled?: boolean) => HTMLElement} */
function headerCard({ name, game, episodes, goal, run, learner }, accuracy, sampled) {
  const unfinished = episodes < goal;
  const resume =
    run &&
    button(unfinished ? "Resume training" : "Train as long again", async () => {
      await ask("training/resume", unfinished ? { run } : { run, episodes: goal * 2 });
      location.hash = "#train";
    });
  return box(
    "card",
    box(
      "row apart",
      el("h2", {}, titleOf(name)),
      box("row", resume, chartsButton([name]), downloadLink(name, run ?? name)),
    ),
    faint(`A ${LEARNERS[learner].noun}, for ${describeGame(game)}`),
    figures([
      ["episodes (games of training)", count(episodes)],
      [`accuracy of the ${LEARNERS[learner].noun} alone${sampled ? ", on a sample" : ""}`, accuracy],
    ]),
  );
}

/**
 * What any brain has to show, however large its board. It is nothing if the file cannot be read.
 * @type {(name: string, signal: AbortSignal) => Promise<HTMLElement | null>}
 */
const trainingCard = (name, signal) =>
  ask("compare", { runs: [name] }, signal).then(
    ({ runs, warnings }) => runCard(runs[0], warnings, { title: "How it was trained" }),
    () => null,
  );

/** @type {(skipped: {name: string, reason: string}[]) => HTMLElement} */
const skippedList = (skipped) =>
  el(
    "details",
    { open: skipped.length <= 3 },
    el("summary", {}, `Not listed (${count(skipped.length)})`),
    ...skipped.map(({ name, reason }) => faint(`${name}: ${reason}`)),
  );

/** @param {AbortSignal} signal */
export async function brainsView(signal) {
  const [list, leftOut, details] = [box("brains"), box("slot"), box("stack")];
  let chosen = recall("brain", "");
  let reading = new AbortController();
  signal.addEventListener("abort", () => reading.abort());
  // On a phone the details are below the list.
  const reveal = () => details.firstElementChild?.scrollIntoView({ block: "nearest" });

  /** @param {Listed} brain */
  async function open(brain) {
    reading.abort();
    const mine = (reading = new AbortController());
    chosen = brain.name;
    remember("brain", chosen);
    for (const entry of list.querySelectorAll("button"))
      entry.ariaCurrent = entry.value === chosen ? "true" : null;
    fill(details, [headerCard(brain, "…"), faint("Reading what it learned…")]);
    try {
      const {
        episodes,
        marks,
        map,
        explanation,
        wording,
        monoid,
        automaton,
        diagram,
        headline,
        piles_within_limits,
        position_within_limits,
      } = await ask(named("brain", brain.name), undefined, mine.signal);
      const training = !map && (await trainingCard(brain.name, mine.signal));
      mine.signal.throwIfAborted();
      const accuracy = marks?.accuracy ?? brain.learned_accuracy;
      fill(details, [
        headerCard({ ...brain, episodes }, accuracy === null ? "unknown" : percent(accuracy), !marks?.exact),
        !map && el("p", { className: "note" }, UNLISTED),
        verifyCard(brain, marks, {
          ...brain.game,
          piles: piles_within_limits,
          position: position_within_limits,
        }),
        training,
        map && valuesCard(map, brain.game),
        map && headlineCard(headline, brain.game.rules),
        automaton && automatonCard(automaton, diagram),
        explanation && ruleCard(explanation, wording),
        monoid && monoidCard(monoid),
        marks && mistakesCard(marks, LEARNERS[brain.learner].noun, brain.game),
      ]);
    } catch (error) {
      const training = await trainingCard(brain.name, mine.signal);
      if (mine.signal.aborted) return;
      fill(details, [
        headerCard(brain, "unknown"),
        el("p", { className: "note", role: "alert" }, messageOf(error)),
        training,
      ]);
    }
  }
  /** @param {Listed} brain */
  function entry(brain) {
    const node = button(titleOf(brain.name), () => (open(brain), reveal()));
    node.append(
      el("span", { className: "faint" }, `${describeGame(brain.game)}; ${count(brain.episodes)} episodes`),
    );
    return Object.assign(node, { value: brain.name });
  }
  async function refresh() {
    const { brains, skipped } = await askBrains(signal);
    fill(list, brains.map(entry));
    fill(leftOut, [skipped.length > 0 && skippedList(skipped)]);
    const shown = brains.find(({ name }) => name === (chosen || brains[0].name));
    if (shown) open(shown);
    else if (brains.length > 0) {
      fill(details, [
        box(
          "card",
          el("h2", {}, "That brain is gone"),
          el("p", {}, `${titleOf(chosen)} has been moved or deleted.`),
        ),
      ]);
      remember("brain", "");
    } else
      fill(details, [
        box("card", el("h2", {}, "No brains yet"), el("p", {}, "Train one, or upload a brain.zip.")),
      ]);
  }
  const upload = uploadField(async (name) => {
    chosen = name;
    await refresh();
    reveal();
  });
  await refresh();
  onReconnect(guarded(refresh), signal);
  const about = faint("A brain is a trained agent, saved as a ZIP file.");
  return box(
    "view",
    box("card", el("h2", {}, "Brains in this folder"), about, list, leftOut, upload),
    details,
  );
}

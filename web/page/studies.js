// The studies, tournaments and suites in the working folder, and their reports.

import { ask, named, onReconnect } from "./api.js";
import { box, button, choice, el, faint, field, fill } from "./dom.js";
import { count } from "./format.js";
import { guarded, messageOf } from "./problems.js";
import { standingsCards } from "./standings.js";
import { recall, remember } from "./storage.js";
import { studyRunsCard } from "./study-runs.js";

/**
 * @typedef {{done: number, planned: number}} Progress
 * @typedef {{name: string, kind: "study" | "tournament" | "suite", cells: import("./study-runs.js").Cell[],
 *   reported_other_work: boolean, progress: Progress | null, reported: Progress | null,
 *   problem: string | null, summary: import("./standings.js").Summary | null, files: string[]}} Experiment
 */

const REPORT = "report.html";

/** @type {(name: string, file: string) => string} */
const addressOf = (name, file) => `files/${`${name}/${file}`.split("/").map(encodeURIComponent).join("/")}`;

/** @type {(experiment: Experiment) => boolean} */
const hasReport = ({ kind, files, summary }) =>
  kind === "tournament" ? summary !== null : files.includes(REPORT);

/** @type {(experiment: Experiment) => HTMLElement[]} */
function downloads({ name, files }) {
  /** @type {(files: string[]) => HTMLElement} */
  const links = (files) =>
    box("files", ...files.map((file) => el("a", { href: addressOf(name, file), download: "" }, file)));
  const deeper = files.filter((file) => file.includes("/"));
  const rest = el("details", {}, el("summary", {}, `More files (${count(deeper.length)})`), links(deeper));
  return [links(files.filter((file) => !file.includes("/"))), ...(deeper.length > 0 ? [rest] : [])];
}

/** @type {(experiment: Experiment, writeReport: () => unknown) => HTMLElement} */
function headerCard(experiment, writeReport) {
  const { name, kind, progress, reported, reported_other_work, problem } = experiment;
  const jobs = { study: "runs", tournament: "pairings and scorings", suite: "jobs" }[kind];
  /** @type {(progress: Progress) => string} */
  const part = ({ done, planned }) => `${count(done)} of ${count(planned)} ${jobs}`;
  const isWritten = hasReport(experiment);
  const isBehind =
    isWritten && progress && reported && (reported_other_work || part(progress) !== part(reported));
  const write = isWritten
    ? button("Write the report again", writeReport, isBehind ? "main" : "")
    : button("Write the report", writeReport, "main");
  const alone = el(
    "a",
    { className: "button", href: addressOf(name, REPORT), target: "_blank" },
    "Open in a new tab",
  );
  const state = progress && (progress.done < progress.planned ? "An unfinished" : "A finished");
  /** @type {(words: string) => HTMLElement} */
  const note = (words) => el("p", { className: "note" }, words);
  return box(
    "card",
    box(
      "row apart",
      el("h2", {}, name),
      box("row", progress && write, kind !== "tournament" && isWritten && alone),
    ),
    progress && el("p", { role: "status" }, `${state} ${kind}: ${part(progress)} are done.`),
    problem && note(problem),
    progress &&
      !isWritten &&
      note("It has no report yet. Writing one adds its tables and plots to the folder."),
    isBehind &&
      note(
        `The report below is out of date: it covers ${reported_other_work ? "other work that this folder held before" : part(reported)}.`,
      ),
    ...downloads(experiment),
  );
}

/** @type {(experiment: Experiment) => HTMLElement[]} */
function report({ name, kind, files, summary }) {
  // A new address, because a browser keeps showing a picture that it has already loaded.
  const plot = files.includes("ratings.svg") && `${addressOf(name, "ratings.svg")}?at=${Date.now()}`;
  if (kind === "tournament" && summary) return standingsCards(summary, plot);
  const frame = el("iframe", {
    className: "report",
    title: `The report of ${name}`,
    sandbox: "allow-same-origin allow-downloads",
    src: addressOf(name, REPORT),
  });
  return [frame];
}

/** @param {AbortSignal} signal */
export async function studiesView(signal) {
  const [picker, details] = [box("slot"), box("stack")];
  let reading = new AbortController();
  signal.addEventListener("abort", () => reading.abort());

  /** @param {string} name */
  async function open(name) {
    reading.abort();
    const mine = (reading = new AbortController()).signal;
    remember("experiment", name);
    /** @param {Experiment} experiment */
    function show(experiment) {
      const write = async () => show(await ask("report", { name }, mine));
      fill(details, [
        headerCard(experiment, write),
        experiment.cells.length > 0 && studyRunsCard(experiment.cells),
        ...(hasReport(experiment) ? report(experiment) : []),
      ]);
    }
    fill(details, [faint("Reading its results…")]);
    try {
      show(await ask(named("experiment", name), undefined, mine));
    } catch (error) {
      if (!mine.aborted) fill(details, [el("p", { className: "note", role: "alert" }, messageOf(error))]);
    }
  }
  async function refresh() {
    /** @type {{experiments: {name: string, kind: string}[]}} */
    const { experiments } = await ask("experiments", undefined, signal);
    if (experiments.length === 0) {
      const advice = "Run `nim-arena study`, `tournament` or `suite` in the served folder, and reload.";
      fill(picker, []);
      fill(details, [box("card", el("h2", {}, "No studies or tournaments yet"), el("p", {}, advice))]);
      return;
    }
    const select = choice(
      experiments.map(({ name, kind }) => [name, `${name === "." ? "the served folder" : name} (${kind})`]),
      recall("experiment", ""),
    );
    select.onchange = () => open(select.value);
    fill(picker, [box("card", field("Study or tournament", select))]);
    open(select.value);
  }
  await refresh();
  onReconnect(guarded(refresh), signal);
  return box("stack", picker, details);
}

// The brains in the working folder, and what each has learned.

import { LEARNERS, ask, listBrains, named } from "./api.js";
import {
  box,
  button,
  count,
  describeGame,
  el,
  faint,
  field,
  figures,
  fill,
  guarded,
  percent,
  recall,
  remember,
  scrolling,
  showProblem,
  svg,
  table,
} from "./dom.js";

/**
 * @typedef {import("./api.js").Listed} Listed
 * @typedef {{piles: number[], value: number, mover_wins: boolean}} Mapped
 */

const MAX_UPLOAD = 64 * 2 ** 20;

/** @type {(position: Mapped) => boolean} */
const isWrong = ({ value, mover_wins }) => value !== 0 && value > 0 !== mover_wins;

/** @type {(position: Mapped) => string} */
const describeCell = ({ piles, value, mover_wins }) =>
  `[${piles}]: ${value ? `learned ${value.toFixed(3)}` : "not learned"}, truly ${mover_wins ? "won" : "lost"}`;

/**
 * The positions in reading order: squares are won and circles lost.
 * @type {(title: string, positions: Mapped[], learned: boolean, readout: HTMLElement) => HTMLElement}
 */
function map(title, positions, learned, readout) {
  const width = Math.max(Math.ceil(Math.sqrt(positions.length * 1.5)), 12);
  const cells = positions.map((position, place) => {
    const [x, y] = [place % width, Math.floor(place / width)];
    const value = learned ? position.value : position.mover_wins ? 1 : -1;
    const style = {
      class: value > 0 ? "cell-won" : value < 0 ? "cell-lost" : "cell-unknown",
      opacity: value ? 0.35 + 0.65 * Math.abs(value) : 1,
    };
    const shape =
      value < 0
        ? svg("circle", { ...style, cx: x + 0.5, cy: y + 0.5, r: 0.34 })
        : svg("rect", { ...style, x: x + 0.06, y: y + 0.06, width: 0.88, height: 0.88 });
    const cross =
      learned &&
      isWrong(position) &&
      svg("path", { class: "cell-wrong", d: `M${x + 0.15} ${y + 0.15}l.7 .7m0 -.7l-.7 .7` });
    const cell = svg("g", { "pointer-events": "all" }, shape, cross);
    cell.onpointerover = () => (readout.textContent = describeCell(position));
    return cell;
  });
  const viewBox = `0 0 ${width} ${Math.ceil(positions.length / width)}`;
  return el(
    "figure",
    {},
    el("h3", {}, title),
    svg("svg", { class: "plot", viewBox, role: "img", "aria-label": title }, ...cells),
  );
}

/** @type {(values: {total: number, positions: Mapped[]}) => HTMLElement} */
function valuesCard({ total, positions: unordered }) {
  const sticks = (/** @type {Mapped} */ { piles }) => piles.reduce((sum, pile) => sum + pile, 0);
  const positions = unordered.toSorted((a, b) => sticks(a) - sticks(b));
  const shown =
    positions.length < total
      ? `An even sample of ${count(positions.length)} of the ${count(total)} positions`
      : `All ${count(total)} positions`;
  const [unknown, wrong] = [
    positions.filter(({ value }) => value === 0).length,
    positions.filter(isWrong).length,
  ];
  const readout = el("p", {}, "Point at a cell, or touch it, to see its position.");
  return box(
    "card",
    el("h2", {}, "Learned values beside the truth"),
    box(
      "wide-pair",
      map("What it learned", positions, true, readout),
      map("The truth", positions, false, readout),
    ),
    readout,
    faint(
      `${shown}, from the endings at the top to the full board. ■ the mover wins, ● the mover loses, □ not learned (${unknown}), ✕ learned wrongly (${wrong}). Fainter is less sure. It can go wrong wherever a move leads to a □ or ✕.`,
    ),
    el(
      "details",
      {},
      el("summary", {}, "The same as a list"),
      scrolling(
        "Learned values",
        table(
          ["position"],
          positions.map((position) => [describeCell(position)]),
        ),
      ),
    ),
  );
}

/** @type {(marks: any) => HTMLElement} */
function mistakesCard({ mistakes, wrong_positions }) {
  const rows = mistakes.map((/** @type {any} */ mistake) => [
    `[${mistake.piles}]`,
    percent(mistake.share),
    `[${mistake.losing_move.result}]`,
    `[${mistake.winning_move.result}]`,
  ]);
  return box(
    "card",
    el("h2", {}, "Positions it gets wrong"),
    rows.length === 0
      ? el("p", {}, "None: without search, it plays a winning move wherever there is one.")
      : scrolling("Wrong positions", table(["position", "right", "may move to", "should move to"], rows)),
    wrong_positions > rows.length && faint(`The first ${rows.length} of ${count(wrong_positions)}.`),
  );
}

/** @type {(explanation: any) => HTMLElement} */
function ruleCard({ found, rule, fit, caveats, marks, classes, addition }) {
  if (!found)
    return box(
      "card",
      el("h2", {}, "The rule it found"),
      el("p", {}, "No rule was found: nothing fits these values better than chance could."),
      ...caveats.map(faint),
    );
  /** @type {string[]} */
  const firsts = classes.map((/** @type {number[]} */ sizes) => String(sizes[0]));
  const sums = table(
    ["+", ...firsts],
    firsts.map((first, row) => [
      first,
      ...addition[row].map((/** @type {number | null} */ sum) => String(sum ?? "")),
    ]),
  );
  sums.className = "sums";
  return box(
    "card",
    el("h2", {}, "The rule it found"),
    el("p", { className: "note" }, rule),
    el(
      "p",
      {},
      `It fits the learned values ${fit === 1 ? "perfectly" : `imperfectly (${percent(fit)})`}. Its move wins in ${percent(marks.accuracy)} of ${count(marks.positions)} winning positions from ${marks.boards}.`,
    ),
    ...caveats.map(faint),
    el("h3", {}, "How it adds piles"),
    scrolling("The addition table", sums),
  );
}

/** @param {Listed} brain */
function headerCard({ name, game, episodes, goal, run, learned_accuracy, learner }) {
  const download = el(
    "a",
    {
      className: "button",
      href: `api/${named("download", name)}`,
      download: `${(run ?? name)
        .split("/")
        .at(-1)
        ?.replace(/\.zip$/, "")}.zip`,
    },
    "Download",
  );
  const unfinished = episodes < goal;
  const resume =
    run &&
    button(unfinished ? "Resume training" : "Train as long again", async () => {
      await ask("training/resume", { run, episodes: unfinished ? goal : goal * 2 });
      location.hash = "#train";
    });
  return box(
    "card",
    box("row apart", el("h2", {}, name), box("row", resume, download)),
    faint(`A ${LEARNERS[learner]}, for ${describeGame(game)}`),
    figures([
      ["episodes", count(episodes)],
      ["learned accuracy, as last measured", learned_accuracy === null ? "none" : percent(learned_accuracy)],
    ]),
  );
}

export async function brainsView() {
  const [list, details] = [box("brains"), box("stack")];
  let chosen = recall("brain", "");

  /** @param {Listed} brain */
  async function open(brain) {
    chosen = brain.name;
    remember("brain", chosen);
    for (const entry of list.querySelectorAll("button"))
      entry.ariaCurrent = entry.value === chosen ? "true" : null;
    const header = headerCard(brain);
    fill(details, [header, faint("Reading what it learned…")]);
    const described = await ask(named("brain", brain.name)).finally(
      () => chosen === brain.name && fill(details, [header]),
    );
    if (chosen === brain.name)
      fill(details, [
        header,
        valuesCard(described.map),
        ruleCard(described.explanation),
        mistakesCard(described.marks),
      ]);
  }
  async function refresh() {
    const brains = await listBrains();
    fill(
      list,
      brains.map((brain) => {
        const entry = Object.assign(
          button(brain.name, () => open(brain)),
          { value: brain.name },
        );
        entry.append(
          el(
            "span",
            { className: "faint" },
            `${describeGame(brain.game)}; ${count(brain.episodes)} episodes`,
          ),
        );
        return entry;
      }),
    );
    const shown = brains.find(({ name }) => name === chosen) ?? brains[0];
    if (shown) guarded(() => open(shown))();
    else
      fill(details, [
        box("card", el("h2", {}, "No brains yet"), el("p", {}, "Train one, or upload a brain.zip.")),
      ]);
  }
  const upload = el("input", { type: "file", accept: ".zip" });
  upload.onchange = guarded(async () => {
    const file = upload.files?.[0];
    upload.value = "";
    showProblem("");
    if (!file) return;
    if (file.size > MAX_UPLOAD)
      throw new Error(
        `${file.name} is larger than the limit of 64 MiB; copy it into the arena's folder instead.`,
      );
    chosen = (await ask(named("upload", file.name), file)).name;
    await refresh();
  });
  await refresh();
  return box(
    "view",
    box("card", el("h2", {}, "Brains in this folder"), list, field("Upload a brain", upload)),
    details,
  );
}

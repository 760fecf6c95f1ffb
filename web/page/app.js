// Shows the view that the address names.

import { Unreachable, ask, onReconnect } from "./api.js";
import { battleView } from "./battle.js";
import { brainsView } from "./brains.js";
import { box, button, el, fill } from "./dom.js";
import { GAMES } from "./games.js";
import { playView } from "./play.js";
import { dismissProblem, messageOf } from "./problems.js";
import { runsView } from "./runs.js";
import { studiesView } from "./studies.js";
import { trainView } from "./train.js";

/**
 * Each view is built afresh, and stops its timers when its signal is aborted.
 * @type {Map<string, (signal: AbortSignal) => Promise<HTMLElement>>}
 */
const VIEWS = new Map([
  ["#train", trainView],
  ["#runs", runsView],
  ["#studies", studiesView],
  ["#battle", battleView],
  ["#play", playView],
  ["#brains", brainsView],
]);

let current = new AbortController();

async function show() {
  const hash = VIEWS.has(location.hash) ? location.hash : "#train";
  current.abort();
  current = new AbortController();
  const { signal } = current;
  dismissProblem();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
  }
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  fill(main, []);
  const build = async () => {
    if (GAMES.length === 0) Object.assign(GAMES, (await ask("settings")).games);
    return VIEWS.get(hash)?.(signal);
  };
  const view = await build().catch((error) => {
    onReconnect(show, signal);
    return box("card", el("p", { role: "alert" }, messageOf(error)), box("row", button("Try again", show)));
  });
  if (!signal.aborted) fill(main, [view]);
}

onReconnect(() => dismissProblem(Unreachable));
addEventListener("hashchange", show);
show();

// Shows the view that the address names.

import { battleView } from "./battle.js";
import { brainsView } from "./brains.js";
import { fill, guarded, showProblem } from "./dom.js";
import { playView } from "./play.js";
import { trainView } from "./train.js";

/**
 * Each view is built afresh, and stops its timers when its signal is aborted.
 * @type {Map<string, (signal: AbortSignal) => Promise<HTMLElement>>}
 */
const VIEWS = new Map([
  ["#train", trainView],
  ["#battle", battleView],
  ["#play", playView],
  ["#brains", brainsView],
]);

let current = new AbortController();

const show = guarded(async () => {
  const hash = VIEWS.has(location.hash) ? location.hash : "#train";
  current.abort();
  current = new AbortController();
  const { signal } = current;
  showProblem("");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
  }
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  fill(main, []);
  const view = await VIEWS.get(hash)?.(signal);
  if (!signal.aborted) fill(main, [view]);
});

document.querySelector("#problem button")?.addEventListener("click", () => showProblem(""));
addEventListener("hashchange", show);
show();

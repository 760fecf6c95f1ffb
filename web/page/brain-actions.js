// What can be done with a brain, from any view that shows it.

import { ask, named } from "./api.js";
import { button, el, field, form } from "./dom.js";
import { guarded } from "./problems.js";
import { remember } from "./storage.js";
import { withoutThousands } from "./typed.js";

/** @type {(words: string, view: string, choose: () => void) => HTMLElement} */
const opener = (words, view, choose) =>
  button(words, () => {
    choose();
    location.hash = view;
  });

/** @type {(names: string[], words?: string) => HTMLElement} */
export const chartsButton = (names, words = "Charts") =>
  opener(words, "#runs", () => remember("runs", names));

/** @type {(name: string) => HTMLElement} */
export const inspectButton = (name) => opener("Inspect", "#brains", () => remember("brain", name));

/** @type {(name: string) => HTMLElement} */
export const battleButton = (name) =>
  opener("Battle", "#battle", () => {
    remember("battle", null);
    remember("battle setup", { agents: [name, "optimal"] });
  });

/**
 * A browser shows no reason for a download that fails, so this asks first.
 * @type {(name: string, shownName?: string) => HTMLElement}
 */
export function downloadLink(name, shownName = name) {
  const file = `${shownName
    .split("/")
    .at(-1)
    ?.replace(/\.zip$/, "")}.zip`;
  const target = { href: `api/${named("download", name)}`, download: file };
  const link = el("a", { className: "button", ...target }, "Download");
  const save = guarded(async () => {
    const response = await fetch(target.href);
    if (!response.ok) throw new Error((await response.json()).error);
    await response.body?.cancel();
    el("a", target).click();
  }, link);
  link.onclick = (event) => (event.preventDefault(), save());
  return link;
}

/** @type {(brain: import("./api.js").Listed) => HTMLElement | null} */
export function resumeForm({ run, episodes, goal, ends_by_itself }) {
  const own = ends_by_itself ? "auto" : goal;
  const typed = el("input", { autocapitalize: "off", defaultValue: episodes < goal ? own : 2 * goal });
  const resume = button("Resume", async () => {
    await ask("training/resume", { run, episodes: withoutThousands(typed.value) });
    location.hash = "#train";
  });
  return run ? form("row ends", resume, field("Train up to episode", typed), resume) : null;
}

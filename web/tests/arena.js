// Starts the real program in a folder of its own, and a real browser beside it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { chromium, firefox } from "playwright-core";

const PROGRAM = resolve(process.env.NIM_ARENA ?? "../target/debug/nim-arena");

export async function startArena() {
  const root = mkdtempSync(join(tmpdir(), "nim-arena-"));
  const folder = join(root, "served");
  mkdirSync(folder);
  const run = (...words) => execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  let server, exited;
  async function serve(port) {
    server = spawn(PROGRAM, ["serve", "--port", port, "--json"], {
      cwd: folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    exited = once(server, "exit");
    return JSON.parse((await once(server.stdout, "data"))[0]).url;
  }
  const url = await serve("0");
  async function interrupt(signal = "SIGINT") {
    server.kill(signal);
    return (await exited)[0];
  }
  const restart = () => serve(new URL(url).port);
  /** Runs a command line that the page shows. */
  const shell = (line) =>
    execFileSync("sh", ["-c", line.replace(/^nim-arena/, '"$0"'), PROGRAM], {
      cwd: folder,
      encoding: "utf8",
      stdio: "pipe",
    });
  const close = () => interrupt().then(() => rmSync(root, { recursive: true }));
  return { url, root, folder, run, shell, interrupt, restart, close };
}

/** FIREFOX names an ordinary Firefox to use. Playwright 1.65 and later send it a command that it lacks. */
export function startBrowser() {
  if (process.env.FIREFOX)
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      // As on a phone, scrollbars then take no width.
      firefoxUserPrefs: { "ui.useOverlayScrollbars": 1 },
    });
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

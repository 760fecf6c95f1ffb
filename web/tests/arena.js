// Starts the real program in a folder of its own, and a real browser beside it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { chromium } from "playwright-core";

const PROGRAM = resolve(process.env.NIM_ARENA ?? "../target/debug/nim-arena");

export async function startArena() {
  const root = mkdtempSync(join(tmpdir(), "nim-arena-"));
  const folder = join(root, "served");
  mkdirSync(folder);
  const run = (...words) => execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const server = spawn(PROGRAM, ["serve", "--port", "0", "--json"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const exited = once(server, "exit");
  async function interrupt() {
    server.kill("SIGINT");
    return (await exited)[0];
  }
  const close = () => interrupt().then(() => rmSync(root, { recursive: true }));
  return { url, root, folder, run, interrupt, close };
}

export function startBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

// Starts cutdeck and Chromium, for the browser tests and for benches/preview.mjs.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const CUTDECK = resolve(process.env.CUTDECK ?? fileURLToPath(new URL("../../target/debug/cutdeck", import.meta.url)));

const scratch = mkdtempSync(join(tmpdir(), "cutdeck-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder that lasts as long as this process. */
export const newFolder = () => mkdtempSync(join(scratch, "deck-"));

/**
 * Runs cutdeck to its end, and returns what it printed. Throws if it fails.
 * @param {string[]} args
 */
export function cutdeck(...args) {
  return cutdeckIn(scratch, args);
}

/** @type {(cwd: string, args: string[]) => string} */
export const cutdeckIn = (cwd, args) => execFileSync(CUTDECK, args, { cwd, stdio: "pipe", encoding: "utf8" });

/**
 * Starts `cutdeck preview` on 127.0.0.1.
 * @param {string} [deck] with none, it opens the gallery
 * @param {{options?: string[], cwd?: string}} [how]
 */
export async function startPreview(deck, { options = [], cwd = scratch } = {}) {
  const child = spawn(CUTDECK, ["preview", ...(deck ? [deck] : []), "--no-open", ...options], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    if (url) return { url, stop };
  }
  throw new Error("cutdeck preview ended without printing its address");
}

export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("no chromium on PATH: install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Replaces some text in a file, either in place or by renaming a new file over it, as many editors do.
 * @param {string} path
 * @param {string} from
 * @param {string} to
 */
export function edit(path, from, to, { byRename = false } = {}) {
  const text = readFileSync(path, "utf8");
  if (!text.includes(from)) throw new Error(`${path} does not hold ${from}`);
  writeFileSync(byRename ? `${path}.new` : path, text.replace(from, to));
  if (byRename) renameSync(`${path}.new`, path);
}

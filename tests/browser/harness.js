// Starts cutdeck and Chromium, for the browser tests and for benches/*.mjs.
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

/**
 * A browser's program.
 * @param {string} variable the environment variable that may name it
 * @param {string[]} names
 */
export function findBrowser(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`no ${names[0]} on PATH: install it, or set ${variable} to its path`);
  return found;
}

const launching = () => ({ executablePath: findBrowser("CHROMIUM", "chromium", "chromium-browser"), args: ["--disable-gpu", "--disable-quic"] });

/** Each of its pages is in a private window. */
export const launchChromium = () => chromium.launch(launching());

/** Chromium as people use it, with a profile that it keeps in this folder. @param {string} folder */
export const launchProfile = (folder) =>
  chromium.launchPersistentContext(folder, { ...launching(), viewport: { width: 1280, height: 800 }, locale: "en-GB" });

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

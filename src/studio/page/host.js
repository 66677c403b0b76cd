// The page's only way to cutdeck, as `cutdeck preview` serves it. In cutdeck.html, src/web/host.js
// takes this file's place, with the same exports.

/**
 * @import { ImportSummary, Question, Sample } from "./asking.js"
 * @import { State } from "./state.js"
 *
 * @typedef {{path: string, file: Blob}} Brought A file that the user chose, with its path among those chosen.
 * @typedef {{stage: string, done: number, total: number}} Progress
 *
 * @typedef {object} Answer To a change that was made.
 * @property {number} writes a state shows the change once its `project.writes` is as high
 * @property {string[]} remarks what to tell the user, such as which files were left out
 * @property {ImportSummary} [summary] of the deck that an import made
 * @property {Question} [question] in place of that, if it made none
 * @property {Sample} [sample]
 *
 * @typedef {object} Listeners
 * @property {(state: State) => void} onState
 * @property {(trouble: string) => void} onTrouble why cutdeck cannot go on or cannot keep the work, or "" once it can
 * @property {(progress: Progress | null) => void} onProgress null once the work is done
 */

const RETRY_MS = 1000;
const PROGRESS_MS = 250;

let token = "";
let unanswered = 0;
/** @type {State | undefined} */
let latest;
let written = 0;

const isBehind = () => Boolean(latest && latest.project.writes < written);

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * Fails with the reason in sentences.
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function ask(address, options) {
  unanswered += 1;
  const response = await fetch(address, options).catch(() => undefined);
  unanswered -= 1;
  if (!response) throw new Error("cutdeck did not answer, or the file could not be read.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * A file to download, and what to tell the user of it.
 * @param {string} address
 * @returns {Promise<{blob: Blob, remarks: string[]}>}
 */
export async function get(address) {
  const response = await ask(address);
  const remarks = JSON.parse(decodeURIComponent(response.headers.get("X-Cutdeck-Remarks") ?? "[]"));
  return { blob: await response.blob(), remarks };
}

/**
 * Makes a change.
 * @param {string} address
 * @param {object} details
 * @param {Brought[]} files
 * @returns {Promise<Answer>}
 */
export async function post(address, details, files) {
  const head = JSON.stringify({ details, files: files.map(({ path, file }) => [path, file.size]) });
  const body = new Blob([head, "\n", ...files.map(({ file }) => file)]);
  // A small change, such as a caption, must arrive even if the page is being closed.
  const keepalive = files.length === 0;
  const response = await ask(address, { method: "POST", headers: { "X-Cutdeck-Token": token }, body, keepalive });
  const answer = await response.json();
  written = answer.writes;
  return answer;
}

/**
 * What to give an image as its source, to show the picture or thumbnail at an address.
 * @param {string} address
 * @param {AbortSignal} [signal] for when the image is no longer wanted
 * @returns {Promise<string>}
 */
export async function sourceOf(address, signal) {
  signal?.throwIfAborted();
  return address;
}

/** @param {Listeners["onProgress"]} onProgress */
async function followProgress(onProgress) {
  for (;;) {
    await pause(PROGRESS_MS);
    const response = unanswered > 0 || isBehind() ? await fetch("/progress").catch(() => undefined) : undefined;
    onProgress((await response?.json()) ?? null);
  }
}

/**
 * Follows cutdeck for as long as the page is open. The server holds each request until its state is
 * other than the version that was seen, or a while has passed.
 * @param {Listeners} listeners
 */
export async function follow({ onState, onTrouble, onProgress }) {
  followProgress(onProgress);
  for (;;) {
    const seen = latest;
    latest = await fetch(`/state?after=${seen?.version ?? 0}`).then((response) => response.json()).catch(() => undefined);
    onTrouble(latest ? "" : "cutdeck has stopped. This page will go on when it is back.");
    if (!latest) {
      written = 0;
      await pause(RETRY_MS);
    } else if (latest.version !== seen?.version || latest.run !== seen.run) {
      token = latest.token;
      onState(latest);
    }
  }
}

// The user's files, which outlive any engine. They are stored if the browser allows that.
import { Ousted, claim, emptyLedger, idsIn, lasting, store } from "./storage.js";

/**
 * @import { Ledger } from "./storage.js"
 * @import { FileChange, HeldFile } from "./worker.js"
 */

const UNKEPT = "Use “Save project” before you close or reload this page.";
const REFUSED = `This browser does not let cutdeck keep your work. ${UNKEPT}`;
const FULL = `This browser has no room to keep your latest changes. ${UNKEPT}`;

let ledger = emptyLedger();
/** By id. @type {Map<string, Blob>} */
let contents = new Map();
let isClaimed = false;
let isOusted = false;
/** Why the work is not being kept, or nothing. */
export let keepingTrouble = "";

function oust() {
  isOusted = true;
  keepingTrouble = new Ousted().message;
}

/** Fails if a change here would be lost to another tab. */
export function requireOwnership() {
  if (isOusted) throw new Ousted();
}

/**
 * Reads what was kept. Returns how many times in a row it was opened and never built.
 * @param {() => void} onOusted
 */
export async function load(onOusted) {
  try {
    ({ ledger, contents } = await claim(() => {
      oust();
      onOusted();
    }));
    isClaimed = true;
  } catch {
    keepingTrouble = REFUSED;
  }
  addEventListener("beforeunload", (event) => {
    if (keepingTrouble && !isOusted && ledger.files.size > 0) event.preventDefault();
  });
  return ledger.files.size > 0 ? ledger.attempts : 0;
}

/** @returns {HeldFile[]} */
export const heldFiles = () =>
  [...ledger.files].map(([path, id]) => ({ path, id, blob: /** @type {Blob} */ (contents.get(id)) }));

/** For when they cannot be stored. @param {Map<string, Blob>} blobs */
async function copiesInMemory(blobs) {
  const copies = new Map();
  for (const [id, blob] of blobs) copies.set(id, await lasting(blob).catch(() => blob));
  return copies;
}

/**
 * Returns the copies that now stand for some of the content. Fails only if another tab has the project.
 * @param {Ledger} next
 * @param {Map<string, Blob>} [added] content that it may name
 * @returns {Promise<Map<string, Blob>>}
 */
async function commit(next, added = new Map()) {
  const named = idsIn(next);
  const blobs = new Map([...added, ...contents].filter(([id]) => named.has(id)));
  let copies;
  try {
    if (isClaimed) {
      copies = await store(next, blobs);
      keepingTrouble = "";
    }
  } catch (error) {
    if (error instanceof Ousted) oust();
    requireOwnership();
    keepingTrouble = error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : REFUSED;
  }
  copies ??= await copiesInMemory(added);
  ledger = next;
  contents = new Map([...blobs, ...copies]);
  return copies;
}

/** Makes the changes of one step. @param {FileChange[]} changes */
export function apply(changes) {
  const files = new Map(ledger.files);
  const added = new Map();
  for (const { path, id, blob } of changes) {
    if (id === null) {
      files.delete(path);
    } else {
      files.set(path, id);
      added.set(id, blob);
    }
  }
  return commit({ files, sound: ledger.sound, attempts: 0 }, added);
}

/** Notes that the files as they are can be built. */
export const markSound = () => commit({ files: ledger.files, sound: ledger.files, attempts: 0 });

/** Whether there are other files than these to go back to. */
export const canGoBack = () => JSON.stringify([...ledger.sound]) !== JSON.stringify([...ledger.files]);

/** Returns to the files that could last be built. */
export const goBack = () => commit({ files: ledger.sound, sound: ledger.sound, attempts: 0 });

/** Deletes everything. Fails if what is stored is still there. */
export async function forget() {
  if (isClaimed) await store(emptyLedger(), new Map());
  await commit(emptyLedger());
}

// Keeps the project in IndexedDB. The tab that opened it last owns it, and no other can write.

/**
 * @typedef {Map<string, string>} Listing The id of each file's content, by its path.
 *
 * @typedef {object} Ledger
 * @property {Listing} files
 * @property {Listing} sound the files as they were when a build last came to its end
 * @property {number} attempts how many times the page has been opened since then
 */

const NAME = "cutdeck";
const STORES = ["project", "contents"];
const FILES_AT_ONCE = 8;

/** Another tab owns the project now. */
export class Ousted extends Error {
  constructor() {
    super("cutdeck is now open in another tab or window, which has your work. To work here instead, reload this page.");
  }
}

const owner = Math.random();
/** @type {IDBDatabase} */
let database;
/** @type {BroadcastChannel} */
let tabs;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Does all of the work or none, and returns once it is stored.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(project: IDBObjectStore, contents: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const transaction = database.transaction(STORES, mode);
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const worked = work(transaction.objectStore("project"), transaction.objectStore("contents")).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  return (await Promise.all([worked, ended]))[0];
}

/**
 * @param {IDBObjectStore} contents
 * @param {string[]} ids
 * @returns {Promise<Map<string, Blob>>}
 */
async function read(contents, ids) {
  const blobs = await Promise.all(ids.map((id) => result(contents.get(id))));
  return new Map(ids.map((id, index) => [id, blobs[index]]));
}

/** The ids of all the content that it names. @param {Ledger} ledger */
export const idsIn = ({ files, sound }) => new Set([...files.values(), ...sound.values()]);

/** @returns {Ledger} */
export const emptyLedger = () => ({ files: new Map(), sound: new Map(), attempts: 0 });

/**
 * Takes the project over from any other tab, and reads it.
 * @param {() => void} onOusted called when another does the same
 */
export async function claim(onOusted) {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  database = await result(opening);
  const claimed = await transact("readwrite", async (project, contents) => {
    /** @type {Ledger} */
    const ledger = (await result(project.get("ledger"))) ?? emptyLedger();
    project.put(owner, "owner");
    project.put({ ...ledger, attempts: ledger.attempts + 1 }, "ledger");
    return { ledger, contents: await read(contents, [...idsIn(ledger)]) };
  });
  tabs = new BroadcastChannel(NAME);
  tabs.onmessage = async () => {
    if ((await transact("readonly", (project) => result(project.get("owner")))) !== owner) onOusted();
  };
  tabs.postMessage("claimed");
  return claimed;
}

/**
 * A chosen file is read from the disk each time, so it would be lost with its original. In a private
 * window, that is so even once it is stored.
 * @param {Blob} blob
 */
export const lasting = async (blob) => (blob instanceof File ? new Blob([await blob.arrayBuffer()]) : blob);

/** @param {(project: IDBObjectStore, contents: IDBObjectStore) => unknown} work */
const write = (work) =>
  transact("readwrite", async (project, contents) => {
    if ((await result(project.get("owner"))) !== owner) throw new Ousted();
    work(project, contents);
  });

/**
 * Stores the ledger with just the content that it names. Returns the stored copy of any that is new.
 * @param {Ledger} ledger
 * @param {Map<string, Blob>} blobs that content, by id
 */
export async function store(ledger, blobs) {
  const stored = await transact("readonly", (_, contents) => result(contents.getAllKeys()));
  const added = [...blobs].filter(([id]) => !stored.includes(id));
  // A few at a time, so that they are never all in memory. The ledger comes last, so it never lacks one.
  for (let at = 0; at < added.length; at += FILES_AT_ONCE) {
    const few = added.slice(at, at + FILES_AT_ONCE);
    const copies = await Promise.all(few.map(([, blob]) => lasting(blob)));
    await write((_, contents) => few.forEach(([id], index) => contents.put(copies[index], id)));
  }
  await write((project, contents) => {
    project.put(ledger, "ledger");
    for (const id of stored) if (!blobs.has(String(id))) contents.delete(id);
  });
  return transact("readonly", (_, contents) => read(contents, added.map(([id]) => id)));
}

/**
 * Chromium keeps the file of a deleted Blob on the disk until that Blob is collected, which an idle page
 * may never do. Large buffers bring a collection on, and cost no memory while nothing is written to them.
 */
export async function collectDeleted() {
  for (let buffers = 0; buffers < 8; buffers++) {
    new ArrayBuffer(64 << 20);
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

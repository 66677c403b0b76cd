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
 * Stores the ledger with just the content that it names. Returns the stored copy of any that is new.
 * @param {Ledger} ledger
 * @param {Map<string, Blob>} blobs by id
 */
export async function store(ledger, blobs) {
  const added = await transact("readwrite", async (project, contents) => {
    if ((await result(project.get("owner"))) !== owner) throw new Ousted();
    const missing = idsIn(ledger);
    for (const id of await result(contents.getAllKeys())) {
      if (!missing.delete(String(id))) contents.delete(id);
    }
    for (const id of missing) contents.put(blobs.get(id), id);
    project.put(ledger, "ledger");
    return [...missing];
  });
  return transact("readonly", (_, contents) => read(contents, added));
}

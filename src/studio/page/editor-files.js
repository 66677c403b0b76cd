// The files that the user drops or picks, each with its path among them.

/** @import { Brought } from "./host.js" */

/** @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  // A reader gives a long folder in several batches.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Brought[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  const visible = entries.filter(({ name }) => !name.startsWith("."));
  return (await Promise.all(visible.map(filesIn))).flat();
}

/**
 * The same by a handle, which is the only way that Chromium reads a folder for a page that is a file.
 * @param {FileSystemHandle} handle
 * @returns {Promise<Brought[]>}
 */
async function filesUnder(handle, path = handle.name) {
  if (handle.kind === "file") return [{ path, file: await /** @type {FileSystemFileHandle} */ (handle).getFile() }];
  const found = [];
  for await (const inner of /** @type {FileSystemDirectoryHandle} */ (handle).values()) {
    if (!inner.name.startsWith(".")) found.push(await filesUnder(inner, `${path}/${inner.name}`));
  }
  return found.flat();
}

/**
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle | null>}} item
 * @returns {Promise<Brought[]>}
 */
async function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [{ path: file.name, file }] : [];
  const handle = await item.getAsFileSystemHandle?.().catch(() => null);
  return handle ? filesUnder(handle) : filesIn(entry);
}

/**
 * What was dropped, with all that is in any folder. Call it before the event's handler first waits.
 * Fails with the reason in sentences.
 * @param {DataTransfer | null} dataTransfer
 * @returns {Promise<Brought[]>}
 */
export async function droppedFiles(dataTransfer) {
  const found = [...(dataTransfer?.items ?? [])].map(filesOf);
  try {
    return (await Promise.all(found)).flat();
  } catch {
    throw new Error("The browser could not read that folder. Choose it with the button instead.");
  }
}

/**
 * What was chosen in a picker of files or of a folder. Empties it, so that the same can be chosen again.
 * @param {HTMLInputElement} input
 * @returns {Brought[]}
 */
export function pickedFiles(input) {
  const files = [...(input.files ?? [])];
  input.value = "";
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

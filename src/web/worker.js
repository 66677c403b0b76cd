// Runs the engine, one order at a time. The user's files are Blobs here, outside the engine's memory.

/**
 * @import { Progress } from "../studio/page/host.js"
 *
 * @typedef {{path: string, id: string, blob: Blob}} HeldFile The id stands for the content.
 * @typedef {{path: string, id: string | null, blob?: Blob}} FileChange With no id, the file is deleted.
 *
 * @typedef {{kind: "compile", unpacker: string, engine: string}
 *   | {kind: "open", code: WebAssembly.Module, files: HeldFile[], region: string, run: number}
 *   | {kind: "answer", address: string, details?: object, files: HeldFile[]}
 *   | {kind: "work"}
 *   | {kind: "decode", blob: Blob}
 *   | {kind: "adopt", decoded: Uint8Array}
 *   | {kind: "swap", contents: Map<string, Blob>}} Order
 *
 * @typedef {object} Outcome Of an order that the engine survived.
 * @property {boolean} hasWork
 * @property {FileChange[]} changes
 * @property {{blob: Blob, remarks: string[]}} [reply]
 * @property {string} [refusal]
 * @property {WebAssembly.Module} [code]
 * @property {Uint8Array} [decoded]
 *
 * @typedef {{cause: string, lastRead?: string}} Fault `lastRead` is the id of some content.
 * @typedef {{state?: string, progress?: Progress, outcome?: Outcome, fault?: Fault}} Message
 *
 * @typedef {object} News From the engine, about the order in hand.
 * @property {string} [stage] one that begins
 * @property {number} [steps] more to do in it
 * @property {number} [done] more that are done
 * @property {FileChange} [change]
 * @property {{type: string, remarks: string[]}} [reply]
 * @property {string} [refusal]
 * @property {string} [panic]
 *
 * @typedef {object} Exports Those of mod.rs.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} studio_open
 * @property {(studio: number, length: number) => void} studio_answer
 * @property {(studio: number) => number} studio_has_work
 * @property {(studio: number) => void} studio_work
 * @property {(length: number) => void} studio_decode
 * @property {(studio: number, length: number) => void} studio_adopt
 * @property {(length: number) => number} unpack the unpacker has only this
 */
/* global FileReaderSync */
import { decoded, unpacked } from "./unpack.js";

const PROGRESS_MS = 200;

/** @type {Exports} */
let engine;
let studio = 0;
/** By id. Undo may bring any of them back. @type {Map<string, Blob>} */
const contents = new Map();

const newTask = () => ({
  input: /** @type {Uint8Array} */ (new Uint8Array()),
  body: /** @type {Blob[]} */ ([]),
  /** The end of the body. A Blob is kept in another process, which is slow for an answer of one piece. */
  lastPiece: new Uint8Array(),
  outcome: /** @type {Outcome} */ ({ hasWork: false, changes: [] }),
  progress: { stage: "", done: 0, total: 0 },
  shownAt: performance.now(),
  panic: "",
  lastRead: /** @type {string | undefined} */ (undefined),
});
let task = newTask();

const wholeBody = (type = "") => new Blob([...task.body, task.lastPiece], { type });
/** @param {Message} message */
const send = (message) => postMessage(message, { transfer: message.outcome?.decoded ? [message.outcome.decoded.buffer] : [] });
// WebAssembly's numbers arrive with a sign.
/** @param {bigint} id */
const keyOf = (id) => String(BigInt.asUintN(64, id));
/** @param {number} at @param {number} length */
const bytesAt = (at, length) => new Uint8Array(engine.memory.buffer, at >>> 0, length >>> 0);
/** @param {number} at @param {number} length */
const textAt = (at, length) => new TextDecoder().decode(bytesAt(at, length));

/** @param {News} news */
function countSteps({ stage, steps = 0, done = 0 }) {
  if (stage) task.progress = { stage, done: 0, total: 0 };
  task.progress.total += steps;
  task.progress.done += done;
  if (!task.progress.stage || performance.now() - task.shownAt < PROGRESS_MS) return;
  task.shownAt = performance.now();
  send({ progress: task.progress });
}

/** @param {News} news */
function hear(news) {
  const { change, reply, refusal, panic } = news;
  if (change) task.outcome.changes.push({ ...change, blob: contents.get(change.id ?? "") });
  else if (reply) task.outcome.reply = { blob: wholeBody(reply.type), remarks: reply.remarks };
  else if (refusal) task.outcome.refusal = refusal;
  else if (panic) task.panic = panic;
  else countSteps(news);
}

/** What worker.rs declares. The build fails if the engine asks for anything else. */
export const imports = {
  /** @param {number} to @param {number} length */
  copy_input: (to, length) => bytesAt(to, length).set(task.input),
  /** @param {bigint} id @param {bigint} start @param {number} to @param {number} length */
  read_content(id, start, to, length) {
    task.lastRead = keyOf(id);
    const target = bytesAt(to, length);
    const part = contents.get(keyOf(id))?.slice(Number(start), Number(start) + target.length);
    try {
      // @ts-expect-error Only a worker has FileReaderSync, and the types are those of a page.
      const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(part));
      target.set(bytes);
      return bytes.length === target.length;
    } catch (error) {
      if (error instanceof DOMException) return false;
      throw error;
    }
  },
  /** @param {bigint} id */
  has_content: (id) => contents.has(keyOf(id)),
  /** @param {bigint} id @param {number} at @param {number} length */
  hold_content: (id, at, length) => contents.set(keyOf(id), new Blob([bytesAt(at, length)])),
  /** @param {number} at @param {number} length */
  add_to_answer(at, length) {
    if (task.lastPiece.length > 0) task.body.push(new Blob([task.lastPiece]));
    task.lastPiece = bytesAt(at, length).slice();
  },
  /** @param {number} at @param {number} length */
  publish_state: (at, length) => send({ state: textAt(at, length) }),
  /** @param {number} at @param {number} length */
  tell_news: (at, length) => hear(JSON.parse(textAt(at, length))),
};

/**
 * Readies the JSON that the engine will ask for, and returns its length.
 * @param {object} fields
 * @param {HeldFile[]} files
 */
function offer(fields, files) {
  for (const { id, blob } of files) contents.set(id, blob);
  const listed = files.map(({ path, id, blob }) => ({ path, id, length: blob.size }));
  // Half of a surrogate pair would be written as an escape that is not text to Rust.
  const json = JSON.stringify({ ...fields, files: listed }, (_, value) => value?.toWellFormed?.() ?? value);
  task.input = new TextEncoder().encode(json);
  return task.input.length;
}

/** Readies bytes in the same way. @param {Uint8Array} bytes */
function offerBytes(bytes) {
  task.input = bytes;
  return task.input.length;
}

/** @param {WebAssembly.Module} code */
async function instantiate(code) {
  engine = /** @type {Exports} */ ((await WebAssembly.instantiate(code, { worker: imports })).exports);
}

/** @param {{unpacker: string, engine: string}} packed */
async function compiled(packed) {
  await instantiate(await WebAssembly.compileStreaming(unpacked(packed.unpacker, "application/wasm")));
  if (!engine.unpack(offerBytes(decoded(packed.engine)))) throw new Error("the file is incomplete");
  return WebAssembly.compile(await wholeBody().arrayBuffer());
}

/** @param {Order} order */
async function obey(order) {
  if (order.kind === "compile") return { ...task.outcome, code: await compiled(order) };
  if (order.kind === "open") {
    await instantiate(order.code);
    studio = engine.studio_open(offer({ region: order.region, run: order.run }, order.files));
  } else if (order.kind === "answer") {
    engine.studio_answer(studio, offer({ address: order.address, details: order.details }, order.files));
  } else if (order.kind === "work") {
    engine.studio_work(studio);
  } else if (order.kind === "decode") {
    engine.studio_decode(offerBytes(new Uint8Array(await order.blob.arrayBuffer())));
    task.outcome.decoded = task.lastPiece;
  } else if (order.kind === "adopt") {
    engine.studio_adopt(studio, offerBytes(order.decoded));
  } else if (order.kind === "swap") {
    for (const [id, blob] of order.contents) contents.set(id, blob);
  }
  return { ...task.outcome, hasWork: Boolean(engine.studio_has_work(studio)) };
}

/** @param {MessageEvent<Order>} event */
globalThis.onmessage = async ({ data }) => {
  task = newTask();
  try {
    send({ outcome: await obey(data) });
  } catch (error) {
    send({ fault: { cause: task.panic || String(error), lastRead: task.lastRead } });
  }
};

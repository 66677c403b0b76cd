// One life of the engine, in a worker of its own. Ending the worker is the only way to free its memory.
import { block } from "./unpack.js";

/**
 * @import { Progress } from "../studio/page/host.js"
 * @import { Fault, HeldFile, Message, Order, Outcome } from "./worker.js"
 */

/** The engine panicked or ran out of memory, and cannot be used again. */
export class EngineFault extends Error {
  /** @param {Fault} fault */
  constructor({ cause, lastRead }, message = "cutdeck ran out of memory, or met a fault of its own. Your work is as it was.") {
    super(message, { cause });
    this.lastRead = lastRead;
  }
}

let run = 0;
/** Compiled once, for every engine. @type {WebAssembly.Module | undefined} */
let code;

/** That of the first language that names one. Plain "en" says nothing of where its reader lives. */
function region() {
  const regions = navigator.languages.map((tag) => /^[a-z]+(?:-[a-z]{4})?-([a-z]{2})\b/i.exec(tag)?.[1]);
  return regions.find(Boolean)?.toUpperCase() ?? "";
}

export class Engine {
  /** Whether what it has published is behind its files. */
  hasWork = false;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {(message: Message) => void} */
  #settle = () => {};

  /**
   * @param {HeldFile[]} files
   * @param {(json: string) => void} onState
   * @param {(progress: Progress) => void} onProgress
   */
  async open(files, onState, onProgress) {
    code ??= await Engine.#compile();
    // The engine counts its states on from this, so it leaves room for them.
    run = Math.max(run + 1, Date.now() * 1000);
    await this.#start({ kind: "open", code, files, region: region(), run }, onState, onProgress);
  }

  /** In a worker of its own, since unpacking leaves much behind. */
  static async #compile() {
    const unpacker = new Engine();
    const order = /** @type {const} */ ({ kind: "compile", unpacker: await block("unpacker"), engine: await block("engine") });
    const outcome = await unpacker.#start(order).finally(() => unpacker.end());
    return /** @type {WebAssembly.Module} */ (outcome.code);
  }

  /**
   * @param {Order} order the first
   * @param {(json: string) => void} [onState]
   * @param {(progress: Progress) => void} [onProgress]
   */
  async #start(order, onState, onProgress) {
    const url = URL.createObjectURL(new Blob([await block("worker")], { type: "text/javascript" }));
    this.#worker = new Worker(url);
    this.#worker.onerror = ({ message }) => this.#settle({ fault: { cause: message } });
    this.#worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      if (data.state) onState?.(data.state);
      else if (data.progress) onProgress?.(data.progress);
      else this.#settle(data);
    };
    return this.obey(order).finally(() => URL.revokeObjectURL(url));
  }

  /**
   * Gives an order, once the one before has ended. Fails with an `EngineFault`.
   * @param {Order} order
   * @returns {Promise<Outcome>}
   */
  async obey(order) {
    /** @type {Message} */
    const { outcome, fault } = await new Promise((settle) => {
      this.#settle = settle;
      this.#worker?.postMessage(order, order.kind === "adopt" ? [order.decoded.buffer] : []);
    });
    if (!outcome) throw new EngineFault(/** @type {Fault} */ (fault));
    this.hasWork = outcome.hasWork;
    return outcome;
  }

  end() {
    this.#worker?.terminate();
  }
}

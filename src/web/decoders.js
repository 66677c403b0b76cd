// Decodes new photos on several cores, in engines that last only for that, and hands each result to the studio's.
import { Engine } from "./engine.js";

/**
 * @import { Progress } from "../studio/page/host.js"
 * @import { HeldFile } from "./worker.js"
 */

/** Fewer would not repay the start of an engine. */
const LEAST_PHOTOS = 4;
/** The studio keeps about 20 decoded, and would drop the rest. */
const MOST_PHOTOS = 20;
/** A larger file is left to the studio, which has the memory to itself. */
const MOST_BYTES = 16 << 20;
/** Each may need 200 MB. */
const MOST_ENGINES = 3;

/**
 * It only saves time, so a photo that fails here is left for the studio to refuse.
 * @param {HeldFile[]} files
 * @param {(decoded: Uint8Array) => Promise<unknown>} adopt
 * @param {(progress: Progress) => void} onProgress
 */
export async function decodeAhead(files, adopt, onProgress) {
  const engines = Math.min(navigator.hardwareConcurrency, MOST_ENGINES);
  if (engines < 2 || files.length < LEAST_PHOTOS) return;
  const waiting = files.filter(({ blob }) => blob.size < MOST_BYTES).slice(0, MOST_PHOTOS);
  const progress = { stage: "Reading photos", done: 0, total: waiting.length };
  /** @type {Promise<unknown>} */
  let adopted = Promise.resolve();

  /** @param {Engine} engine */
  async function decodeWith(engine) {
    await engine.open([], () => {}, () => {});
    for (let file; (file = waiting.shift()); ) {
      const { decoded } = await engine.obey({ kind: "decode", blob: file.blob });
      adopted = adopted.then(() => decoded && adopt(decoded)).catch(() => {});
      onProgress({ ...progress, done: ++progress.done });
    }
  }
  const started = Array.from({ length: engines }, () => new Engine());
  await Promise.allSettled(started.map((engine) => decodeWith(engine).finally(() => engine.end())));
  await adopted;
}

// The engine does one thing at a time, and cannot be interrupted. This decides what comes next.

/**
 * @typedef {() => Promise<void>} Turn
 *
 * @typedef {object} Building
 * @property {() => "cards" | "pages" | undefined} due the stage that is to be built next
 * @property {Turn} build
 */

/** How long the page has to ask for the pictures of new cards, before the sheets and rules are begun. */
const ASKING_MS = 50;
/** How long those pictures may then hold the sheets and rules back. */
const PICTURES_MS = 600;

/** @type {Record<"request" | "picture", Set<Turn>>} */
const waiting = { request: new Set(), picture: new Set() };
let wake = () => {};

/**
 * Does the work in its turn.
 * @template T
 * @param {"request" | "picture"} kind
 * @param {() => Promise<T>} work
 * @param {AbortSignal} [signal] drops it, if it has not begun
 * @returns {Promise<T>}
 */
export function inTurn(kind, work, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const turn = () => work().then(resolve, reject).finally(() => signal?.removeEventListener("abort", drop));
    const drop = () => waiting[kind].delete(turn) && reject(signal?.reason);
    signal?.addEventListener("abort", drop);
    waiting[kind].add(turn);
    wake();
  });
}

/** @param {Set<Turn>} turns */
function takeFirst(turns) {
  const [first] = turns;
  turns.delete(first);
  return first;
}

/** Waits for something to be asked. @param {number} [most] in milliseconds */
function rest(most) {
  return new Promise((resume) => {
    wake = () => resume(undefined);
    if (most !== undefined) setTimeout(wake, most);
  });
}

/**
 * For as long as the page is open: changes and downloads, then the cards, their pictures, and the rest.
 * @param {Building} building
 */
export async function takeTurns({ due, build }) {
  let builtAt = 0;
  for (;;) {
    const since = performance.now() - builtAt;
    const isIdle = waiting.picture.size === 0;
    if (waiting.request.size > 0) {
      await takeFirst(waiting.request)();
      // The page sends its next change once it has this answer, and one build then does for both.
      if (waiting.request.size === 0) await rest(0);
    } else if (due() === "cards" || (due() && since >= (isIdle ? ASKING_MS : PICTURES_MS))) {
      await build();
      builtAt = performance.now();
    } else if (isIdle) {
      await rest(due() && ASKING_MS - since);
    } else {
      await takeFirst(waiting.picture)();
    }
  }
}

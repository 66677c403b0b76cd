// Sends the user's changes to cutdeck, one at a time and in order.
import { post } from "./host.js";
import { nextState, onState, state } from "./state.js";

/** @import { Answer, Brought } from "./host.js" */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let unanswered = 0;
/** How many files those changes bring. */
let bringing = 0;
/** The state shows every change once it counts this many writes in this run. */
let awaited = { run: "", writes: 0 };

onState(({ run }) => {
  if (run !== awaited.run) awaited = { run, writes: 0 };
});

// Files take a while to arrive, and would be lost with the page.
addEventListener("beforeunload", (event) => {
  if (bringing > 0) event.preventDefault();
});

/** Whether some change is not yet in the state. */
export const isChanging = () => unanswered > 0 || (state?.project.writes ?? 0) < awaited.writes;

/** Waits until cutdeck has every change that has been made. */
export const allSent = () => queue;

/** Waits until the state shows every change that has been sent. */
export async function caughtUp() {
  await queue;
  while (!state || state.project.writes < awaited.writes) await nextState();
  return state;
}

/**
 * Fails with the reason in sentences, and then nothing has changed.
 * @param {string} address
 * @param {object} details
 * @param {Brought[]} files
 * @returns {Promise<Answer>}
 */
export function change(address, details = {}, files = []) {
  unanswered += 1;
  bringing += files.length;
  const answered = queue.then(async () => {
    try {
      const answer = await post(address, details, files);
      awaited.writes = answer.writes;
      return answer;
    } finally {
      unanswered -= 1;
      bringing -= files.length;
    }
  });
  queue = answered.catch(() => {});
  return answered;
}

// Makes a deck of the user's files. The page keeps the files and the answers so far, and sends both each time.
import { askKind, askQuestion, buttonsFor, formFor } from "./asking.js";
import { caughtUp, change } from "./changes.js";
import { button, byId, element } from "./dom.js";
import { upload } from "./editor-adding.js";
import { post } from "./host.js";
import { openPanel } from "./panels.js";
import { begin, pick, turnTo } from "./starting.js";
import { state } from "./state.js";
import { attempt } from "./telling.js";

/**
 * @import { Answers, ImportSummary, Question, Reply } from "./asking.js"
 * @import { Answer, Brought } from "./host.js"
 *
 * @typedef {object} Import
 * @property {Brought[]} files
 * @property {"list" | "cards" | "page"} door the way by which they came
 * @property {Answers} answers
 * @property {Brought} [list] a deck list
 * @property {Map<string, string>} [sheets] the label of each of the file's, which cutdeck stops naming once one is chosen
 * @property {boolean} [mayReplace] whether the user has let the work in hand go
 */

/** Each of these is asked before the next, and a new answer to one leaves all later answers behind. */
const STEPS = ["file", "sheet", "as"];

const summaryBox = byId("summary");

/** The answers that come before a step. @type {(step: string, answers: Answers) => Answers} */
const before = (step, answers) => Object.fromEntries(Object.entries(answers).filter(([setting]) => STEPS.slice(0, STEPS.indexOf(step)).includes(setting)));

/**
 * @param {Import} job
 * @param {Answers} given
 * @returns {Import}
 */
function answered(job, given) {
  const step = STEPS.findIndex((setting) => setting in given);
  return { ...job, answers: { ...(step < 0 ? job.answers : before(STEPS[step], job.answers)), ...given } };
}

/**
 * @param {Import} job
 * @param {Question["buttons"]} buttons of which some may choose a sheet
 */
function knowing(job, buttons) {
  const sheets = new Map(job.sheets);
  for (const { label, answers } of buttons) if (answers.sheet && !sheets.has(answers.sheet)) sheets.set(answers.sheet, label);
  return { ...job, sheets };
}

/** @param {ImportSummary} summary */
const sheetsIn = ({ part, other_sheets }) => [...(part ? [part] : []), ...other_sheets].map((sheet) => ({ label: `Use “${sheet}”`, answers: { sheet } }));

/** @type {(job: Import) => Reply} */
const replyTo = (job) => (pressed, given) => startImport(pressed, answered(job, given));

/**
 * The details and the files of a request. A deck list comes last.
 * @param {Import} job
 * @returns {[object, Brought[]]}
 */
const requestOf = ({ files, door, answers, list }) => [{ door, answers, has_list: Boolean(list) }, list ? [...files, list] : files];

/** It changes nothing, so no change waits for it. @param {Import} job */
const sample = (job) => caughtUp().then(() => post("/import/sample", ...requestOf(job)));

/**
 * Makes the deck, after any question, and after asking for its kind if that is open.
 * @param {Element} pressed
 * @param {Import} job
 */
export function startImport(pressed, job) {
  const isKindOpen = job.door !== "cards" && Object.keys(job.answers).every((setting) => setting in before("as", job.answers));
  return isKindOpen ? offerKinds(pressed, job) : make(pressed, job);
}

/**
 * @param {Element} pressed
 * @param {Import} job
 */
async function offerKinds(pressed, job) {
  /** @type {Answer | undefined} */
  let answer;
  let hasBest = true;
  await attempt(pressed, "Reading your files", async () => {
    answer = await sample(job);
    // A question of nothing but the kind is put in pictures too.
    const { buttons = [], fields = [] } = answer.question ?? {};
    hasBest = buttons.length === 0 || fields.length > 0 || buttons.some(({ answers }) => !answers.as);
    if (!hasBest) answer = await sample(answered(job, buttons[0].answers));
  });
  // The user may have gone on to something else.
  if (!answer || !pressed.checkVisibility()) return;
  const { question, sample: likeliest } = answer;
  if (question) return askQuestion(question, replyTo(knowing(job, question.buttons)));
  if (!likeliest || likeliest.kinds.length < 2) return make(pressed, job);

  /** @param {string} kind */
  const as = (kind) => answered(job, { as: kind });
  askKind(
    likeliest,
    hasBest,
    async (kind) => (await sample(as(kind))).sample,
    (tile, kind) => (kind === "memory" && likeliest.is_of_pictures ? makePairs(tile, job) : make(tile, as(kind))),
  );
}

/**
 * @param {Element} pressed
 * @param {Import} job
 */
async function make(pressed, job) {
  /** @type {Answer | undefined} */
  let answer;
  await begin(pressed, { replaces: job.mayReplace ? "nothing" : "all", name: "Making the cards", tool: "options" }, async () => {
    answer = await change("/import", ...requestOf(job));
    return !answer.question;
  });
  if (answer?.summary) showSummary(knowing(job, sheetsIn(answer.summary)), answer.summary);
  // The user may have gone on to something else, and has not let that go.
  else if (answer?.question && pressed.checkVisibility()) askQuestion(answer.question, replyTo({ ...job, mayReplace: true }));
}

/**
 * A game of pairs is made of the project's photos, so that they can be framed and captioned.
 * @param {Element} pressed
 * @param {Import} job with no files, to play with the photos that are here
 */
export async function makePairs(pressed, job) {
  const isBegun = await begin(pressed, { replaces: job.mayReplace ? "nothing" : "deck", name: "Adding the photos", tool: "photos" }, async () => {
    if (job.files.length > 0 && !(await upload(job.files))) throw new Error(byId("refusal").textContent);
    await turnTo("memory");
  });
  if (!isBegun) return;
  summaryBox.replaceChildren(element("p", "", "These pictures can be other kinds of cards too."), element("div", "buttons", otherKinds(job)));
  summaryBox.hidden = job.files.length === 0;
  // The panel says what became of the files.
  openPanel("photos");
}

/** A deck that is only the files' is made again unasked, but not once it has photos. @param {Import} job */
const again = (job) => ({ ...job, mayReplace: !state?.edit.photos.length });

/** @param {Import} job */
const otherKinds = (job) => button("Choose another kind of cards", (pressed) => offerKinds(pressed, { ...again(job), answers: before("as", job.answers) }));

/**
 * @param {Import} job
 * @param {ImportSummary} summary
 */
function showSummary(job, { headline, part, places, choices, warnings, offer, has_other_kinds, takes_list }) {
  /** @type {Reply} */
  const reply = (pressed, given) => replyTo(again(job))(pressed, given);
  /** @type {(pressed: Element, list?: Brought) => void} */
  const useList = (pressed, list) => make(pressed, { ...again(job), list });

  const others = [...(job.sheets ?? [])].filter(([sheet]) => sheet !== (job.answers.sheet ?? part));
  const buttons = buttonsFor([...others.map(([sheet, label]) => ({ label: `${label} instead`, answers: { sheet } })), ...offer.buttons], reply);
  if (job.list) buttons.push(button("Use no deck list", (pressed) => useList(pressed)));
  else if (takes_list) buttons.push(button("Use a deck list…", (pressed) => pick("deck-list-file", ([list]) => useList(pressed, list))));
  if (has_other_kinds && !job.list) buttons.push(otherKinds(job));

  const rows = places.flatMap(([place, what]) => [element("dt", "", place), element("dd", "", what)]);
  summaryBox.replaceChildren(element("h3", "", part ? `${headline}, “${part}”` : headline), ...warnings.map((warning) => element("p", "caution", warning)), element("dl", "", ...rows));
  summaryBox.append(...choices.map((choice) => element("p", "", choice)));
  if (buttons.length > 0) summaryBox.append(element("div", "buttons", ...buttons));
  if (offer.fields.length > 0) summaryBox.append(element("details", "", element("summary", "", "Are the cards not right?"), formFor(offer.fields, reply)));
  summaryBox.hidden = false;
  openPanel("options");
}

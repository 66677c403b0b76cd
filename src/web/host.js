// The page's way to cutdeck in cutdeck.html. It takes the place of ../studio/page/host.js, which
// describes its exports.
import { decodeAhead } from "./decoders.js";
import { offerNotices, offerRescue } from "./dialogs.js";
import { Engine, EngineFault } from "./engine.js";
import * as project from "./project.js";
import { addSource, clearSources, knownSource } from "./sources.js";
import { collectDeleted } from "./storage.js";
import { inTurn, takeTurns } from "./turns.js";

/**
 * @import * as Host from "../studio/page/host.js"
 * @import { State } from "../studio/page/state.js"
 * @import { HeldFile, Order } from "./worker.js"
 */

const CANNOT_START = "cutdeck could not start. The browser may be short of memory, or this file may be incomplete.";
const NEVER_BUILT = "The page was closed or reloaded several times before this work could be shown.";
/** A new engine has all its memory to itself, so a build that fails is worth one more. */
const MOST_FAILED_BUILDS = 2;
/** A build that takes the whole tab down, or never ends, is known only by the reloads that follow. */
const MOST_RELOADS = 3;
/** Each costs a new engine and a build. */
const MOST_FAILED_PICTURES = 3;

/** @type {Host.Listeners} */
let listeners;
/** None between a fault and the next order. @type {Engine | undefined} */
let engine;
/** Whether the engine has published the cards of its files. */
let hasCards = false;
/** Each engine counts changes from 0. The page sees one count. */
const writes = { earlier: 0, all: 0 };
/** Since the last change. */
const failed = { builds: 0, pictures: new Set() };

const showTrouble = () => listeners.onTrouble(project.keepingTrouble);

/** @param {string} json */
function publish(json) {
  /** @type {State} */
  const state = JSON.parse(json);
  state.project.writes += writes.earlier;
  hasCards = true;
  listeners.onState(state);
}

function endEngine() {
  engine?.end();
  engine = undefined;
  hasCards = false;
  writes.earlier = writes.all;
}

async function startEngine() {
  const started = new Engine();
  try {
    await started.open(project.heldFiles(), publish, listeners.onProgress);
    return started;
  } catch (cause) {
    started.end();
    throw new EngineFault({ cause: String(cause instanceof EngineFault ? cause.cause : cause) }, CANNOT_START);
  }
}

/** Fails with the reason in sentences. @param {Order} order */
async function obey(order) {
  try {
    engine ??= await startEngine();
    const outcome = await engine.obey(order);
    if (outcome.refusal) throw new Error(outcome.refusal);
    return outcome;
  } catch (error) {
    if (error instanceof EngineFault) endEngine();
    if (error instanceof Error && error.cause) console.error(error.cause);
    throw error;
  } finally {
    listeners.onProgress(null);
  }
}

/** Has the engine read from the copies that storing made. @param {Map<string, Blob>} contents */
async function swapIn(contents) {
  showTrouble();
  // An engine that dies of this is followed by one that has the copies.
  if (contents.size > 0) await obey({ kind: "swap", contents }).catch(() => {});
}

function noteChange() {
  hasCards = false;
  failed.builds = 0;
  failed.pictures.clear();
}

/** Changes the files behind the engine's back. A new one has nothing of the old files in it. @param {() => Promise<unknown>} change */
async function startAfresh(change) {
  await change().finally(showTrouble);
  writes.all += 1;
  endEngine();
  noteChange();
  clearSources();
}

/** @param {string} why */
function stopBuilding(why) {
  failed.builds = MOST_FAILED_BUILDS;
  const paths = project.heldFiles().map(({ path }) => path);
  const hasWork = paths.length > 0;
  const isRulebook = paths.includes("rules.md") && !paths.includes("deck.toml");
  offerRescue(isRulebook ? "pages" : "cards", why, {
    goBack: project.canGoBack() ? () => inTurn("request", () => startAfresh(project.goBack)) : undefined,
    retry: () => inTurn("request", () => startAfresh(async () => {})),
    save: hasWork ? async () => (await get("/project.zip")).blob : undefined,
    forget: hasWork ? () => post("/forget", {}, []) : undefined,
  });
}

function due() {
  if (failed.builds >= MOST_FAILED_BUILDS || engine?.hasWork === false) return undefined;
  return hasCards ? "pages" : "cards";
}

async function build() {
  try {
    const { hasWork } = await obey({ kind: "work" });
    if (hasWork) return;
    failed.builds = 0;
    await swapIn(await project.markSound());
  } catch (error) {
    if (error instanceof EngineFault && ++failed.builds === MOST_FAILED_BUILDS) stopBuilding(error.message);
    showTrouble();
  }
}

/** @param {string} address */
async function fetchReply(address) {
  const { reply } = await obey({ kind: "answer", address, files: [] });
  return /** @type {NonNullable<typeof reply>} */ (reply);
}

/**
 * @param {string} address
 * @param {object} details
 * @param {HeldFile[]} files
 * @returns {Promise<Host.Answer>}
 */
async function change(address, details, files) {
  const { reply, changes } = await obey({ kind: "answer", address, details, files });
  const copies = await project.apply(changes).catch((error) => {
    endEngine();
    showTrouble();
    throw error;
  });
  /** @type {Host.Answer} */
  const answer = JSON.parse((await reply?.blob.text()) ?? "");
  writes.all = answer.writes += writes.earlier;
  noteChange();
  await swapIn(copies);
  return answer;
}

/**
 * A photo that the engine dies of is named, and the others are added without it.
 * @type {typeof change}
 */
async function addPhotos(address, details, files) {
  try {
    return await change(address, details, files);
  } catch (error) {
    const culprit = files.find(({ id }) => error instanceof EngineFault && id === error.lastRead);
    if (!culprit) throw error;
    const remark = `“${culprit.path}” was left out, since cutdeck could not open it. It may be damaged, or too large.`;
    if (files.length === 1) throw new Error(remark, { cause: error });
    const others = files.filter((file) => file !== culprit);
    const answer = await addPhotos(address, details, others).catch((/** @type {Error} */ cause) => {
      throw new Error(`${remark} ${cause.message}`, { cause });
    });
    return { ...answer, remarks: [remark, ...answer.remarks] };
  }
}

/**
 * A file that the engine dies of is blamed, and not the page.
 * @type {(several: string, advice: string) => typeof change}
 */
const blaming = (several, advice) => (address, details, files) =>
  change(address, details, files).catch((error) => {
    const file = files.length === 1 ? `“${files[0].path}”. The file` : `${several}. A file`;
    const why = `cutdeck could not read ${file} may be damaged, or too large. ${advice}`;
    throw error instanceof EngineFault && error.message !== CANNOT_START ? new Error(why, { cause: error }) : error;
  });

const readRulebook = blaming("those rules", "Try another copy, or paste its text.");
const readCards = blaming("those cards", "Your work is as it was.");

/** The changes that decode the user's files. @type {Record<string, typeof change>} */
const RISKY = { "/edit/add": addPhotos, "/rulebook/read": readRulebook, "/import": readCards, "/import/sample": readCards };

/** @type {typeof Host.get} */
export const get = (address) => inTurn("request", () => fetchReply(address));

/** @type {typeof Host.post} */
export function post(address, details, brought) {
  const ids = brought.map(() => String(crypto.getRandomValues(new BigUint64Array(1))[0]));
  const files = brought.map(({ path, file }, index) => ({ path, id: ids[index], blob: file }));
  return inTurn("request", async () => {
    project.requireOwnership();
    if (address === "/edit/add") await decodeAhead(files, (decoded) => obey({ kind: "adopt", decoded }), listeners.onProgress);
    if (address !== "/forget") return (RISKY[address] ?? change)(address, details, files);
    await startAfresh(project.forget);
    await collectDeleted().catch(console.error);
    return { writes: writes.all, remarks: [] };
  });
}

/** @param {string} address */
async function draw(address) {
  if (failed.pictures.has(address) || failed.pictures.size >= MOST_FAILED_PICTURES) throw new Error("cutdeck could not draw this picture.");
  try {
    return addSource(address, (await fetchReply(address)).blob);
  } catch (error) {
    if (error instanceof EngineFault) failed.pictures.add(address);
    throw error;
  }
}

/** @type {typeof Host.sourceOf} */
export async function sourceOf(address, signal) {
  const drawn = async () => knownSource(address) ?? draw(address);
  const source = knownSource(address) ?? (await inTurn("picture", drawn, signal));
  signal?.throwIfAborted();
  return source;
}

/** @type {typeof Host.follow} */
export async function follow(given) {
  listeners = given;
  offerNotices();
  if ((await project.load(showTrouble)) >= MOST_RELOADS) stopBuilding(NEVER_BUILT);
  // The gallery would look as if the work were lost.
  if (project.heldFiles().length > 0 && document.body.dataset.screen === "gallery") document.body.dataset.screen = "opening";
  showTrouble();
  await takeTurns({ due, build });
}

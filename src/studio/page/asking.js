// What an import puts to the user: a question with its answers, the kinds of card as pictures, and a summary.
import { button, byId, element, onClick, setText } from "./dom.js";
import { showScreen } from "./screens.js";
import { forgetRefusals } from "./telling.js";

/**
 * @typedef {Record<string, string>} Answers By the setting that each is for.
 * @typedef {(pressed: Element, answers: Answers) => void} Reply
 * @typedef {{setting: string, label: string, example: string, value: string}} Field
 * @typedef {{buttons: {label: string, answers: Answers}[], fields: Field[]}} Offer
 * @typedef {Offer & {message: string, advice: string}} Question
 * @typedef {{kind: string, name: string, about: string}} Kind
 * @typedef {{kinds: Kind[], source: string, is_of_pictures: boolean, faces: string[]}} Sample The faces are SVG.
 *
 * @typedef {object} ImportSummary
 * @property {string} headline
 * @property {string | null} part the sheet or the list that was read, if the file has several
 * @property {string[]} other_sheets
 * @property {string[][]} places
 * @property {string[]} choices
 * @property {string[]} warnings
 * @property {Offer} offer the ways to make it otherwise
 * @property {boolean} has_other_kinds
 * @property {boolean} takes_list
 */

const answersBox = byId("answers");

/**
 * Turns to the screen that asks.
 * @param {string} heading
 * @param {string} about
 * @param {Element[]} answers
 */
export function ask(heading, about, ...answers) {
  setText(byId("asked"), heading);
  setText(byId("asked-about"), about);
  answersBox.replaceChildren(...answers);
  showScreen("asking");
  // One question may follow another on this screen.
  forgetRefusals(byId("asking"));
  scrollTo(0, 0);
  byId("asked").focus();
}

/** Whether the user is still being asked this. @param {Element} answers */
const isAsking = (answers) => answers.isConnected && document.body.dataset.screen === "asking";

/**
 * @param {Offer["buttons"]} buttons
 * @param {Reply} reply
 */
export const buttonsFor = (buttons, reply) => buttons.map(({ label, answers }) => button(label, (pressed) => reply(pressed, answers)));

/** @type {(form: Element) => Answers} */
const typedIn = (form) => Object.fromEntries([...form.querySelectorAll("input")].map(({ name, value }) => [name, value.trim()]));

/**
 * A form for the answers that are typed. One that is left empty is left to cutdeck.
 * @param {Field[]} fields
 * @param {Reply} reply
 */
export function formFor(fields, reply) {
  const inputs = fields.map(({ setting, value }) => Object.assign(element("input", ""), { type: "text", name: setting, value, required: fields.length === 1 && !value }));
  const labels = fields.map(({ label, example }, index) => element("label", "setting", label, element("small", "", example), inputs[index]));
  const submit = element("button", "", fields.length === 1 ? "Use this" : "Use these");
  const form = element("form", "typed", element("div", "fields", ...labels), element("div", "buttons", submit));
  form.autocomplete = "off";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    reply(submit, typedIn(form));
  });
  return form;
}

/**
 * @param {Question} question
 * @param {Reply} reply
 */
export function askQuestion({ message, advice, buttons, fields }, reply) {
  const box = element("div", "question");
  if (advice) box.append(element("p", "", advice));
  /** A size may be pressed after a bleed is typed. A kind takes nothing with it. @type {Reply} */
  const withTyped = (pressed, answers) => reply(pressed, "as" in answers ? answers : { ...typedIn(box), ...answers });
  if (buttons.length > 0) box.append(element("div", "buttons", ...buttonsFor(buttons, withTyped)));
  if (fields.length > 0) box.append(formFor(fields, reply));
  ask("A question first", message, box);
}

/**
 * Shows a tile for each kind, and then draws them one by one, for as long as the user looks.
 * @param {Sample} likeliest
 * @param {boolean} hasBest whether that is any likelier than the rest
 * @param {(kind: string) => Promise<Sample | undefined>} sampleOf
 * @param {(pressed: Element, kind: string) => Promise<void>} take
 */
export async function askKind(likeliest, hasBest, sampleOf, take) {
  let taking = Promise.resolve();
  const tiles = likeliest.kinds.map(({ kind, name, about }, index) => {
    const faces = element("div", "faces drawing");
    const tile = button("", (pressed) => (taking = take(pressed, kind)));
    const isBest = hasBest && index === 0;
    tile.className = isBest ? "tile likeliest" : "tile";
    tile.append(faces, element("strong", "", name), " ", element("span", "", about));
    if (isBest) tile.append(" ", element("em", "", "Best fit"));
    return { kind, faces, tile };
  });
  const list = element("ul", "tiles kinds", ...tiles.map(({ tile }) => element("li", "", tile)));
  ask("What kind of cards?", `Each shows the first of your own cards, from ${likeliest.source}. Choose one. You can change it later.`, list);

  for (const [index, { kind, faces }] of tiles.entries()) {
    // In cutdeck.html, one more picture would hold back the deck that was chosen.
    await taking;
    if (!isAsking(list)) return;
    // Choosing a kind that cannot be drawn says why.
    const sample = index === 0 ? likeliest : await sampleOf(kind).catch(() => undefined);
    const images = (sample?.faces ?? []).map((svg) => Object.assign(element("img", ""), { alt: "", src: `data:image/svg+xml,${encodeURIComponent(svg)}` }));
    faces.replaceChildren(...(images.length > 0 ? images : ["No picture yet"]));
    faces.classList.remove("drawing");
  }
}

onClick("leave-asking", () => showScreen("gallery"));

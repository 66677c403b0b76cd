// A sample hand, fanned as a player holds it.
import { byId, setChildren, setText } from "./dom.js";
import { blankFigure, fill, load } from "./figure.js";
import { shownSize } from "./layout.js";
import { control, keepOverReload, roomy, settings } from "./settings.js";
import { nameOf } from "./state.js";

/** @import { Deck, Picture } from "./state.js" */

const LARGEST_HAND = 30;
/** The turn from one card to the next, and from the first to the last, at most. In radians. */
const STEP = 0.12;
const SPREAD = 2;
/** The cards turn about a point this many of their heights below their top. */
const PIVOT = 1.35;
/** Pixels round the fan, with room for the names below it. */
const MARGIN = { across: 48, down: 96 };
/** Pixels to a millimetre, at most, until the zoom is moved. */
const LARGEST_SCALE = 5;

const fan = byId("fan");
/** The ids of the cards in the hand. @type {string[]} */
let held = keepOverReload("hand", () => held) ?? [];

/** Throws in the hand, so that the next one shown is new. */
export function discardHand() {
  held = [];
}

/**
 * Keeps the held cards that the deck still has, and draws the rest at random.
 * @param {Picture[]} pile each copy of each card; those dealt are taken out of it
 * @param {number} size
 */
function deal(pile, size) {
  const hand = [];
  for (const id of held) {
    const index = pile.findIndex((card) => card.id === id);
    if (index >= 0 && hand.length < size) hand.push(...pile.splice(index, 1));
  }
  while (hand.length < size) hand.push(...pile.splice(Math.floor(Math.random() * pile.length), 1));
  held = hand.map(({ id }) => id);
  return hand;
}

/**
 * Each card's turn, and the box round them all, in millimetres from the point that they turn about.
 * A right-handed fan opens clockwise and shows each top left corner; a left-handed one is its mirror.
 * @param {Picture[]} hand
 * @param {boolean} isLeftHanded
 */
function spread(hand, isLeftHanded) {
  const step = Math.min(STEP, SPREAD / hand.length) * (isLeftHanded ? -1 : 1);
  const reach = PIVOT * Math.max(...hand.map((card) => shownSize(card, false).height));
  const xs = [];
  const ys = [];
  const cards = [];
  for (const [index, picture] of hand.entries()) {
    const { width, height } = shownSize(picture, false);
    const angle = step * (index - (hand.length - 1) / 2);
    cards.push({ picture, width, angle });
    for (const x of [-width / 2, width / 2]) {
      for (const y of [-reach, height - reach]) {
        xs.push(x * Math.cos(angle) - y * Math.sin(angle));
        ys.push(x * Math.sin(angle) + y * Math.cos(angle));
      }
    }
  }
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return { cards, reach, left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** @param {Picture[]} hand */
function drawFan(hand) {
  const { zoom, isLeftHanded } = settings();
  const { cards, reach, left, top, width, height } = spread(hand, isLeftHanded);
  const table = byId("table");
  const room = roomy.matches ? table.clientHeight : innerHeight;
  const fitted = Math.min((table.clientWidth - MARGIN.across) / width, (room - MARGIN.down) / height);
  const scale = (Math.max(0.5, Math.min(fitted, LARGEST_SCALE)) * zoom) / Number(control("zoom").defaultValue);
  fan.style.width = `${width * scale}px`;
  fan.style.height = `${height * scale}px`;

  const spare = [...fan.querySelectorAll("figure")];
  const figures = [];
  for (const { picture, width, angle } of cards) {
    const index = spare.findIndex(({ dataset }) => dataset.id === picture.id);
    const figure = index < 0 ? blankFigure() : spare.splice(index, 1)[0];
    fill(figure, picture, { x: (-left - width / 2) * scale, y: (-top - reach) * scale, scale });
    figure.style.transformOrigin = `50% ${reach * scale}px`;
    figure.style.rotate = `${angle}rad`;
    load(figure, picture);
    figures.push(figure);
  }
  setChildren(fan, figures);
}

/**
 * Shows the hand, or none without a deck.
 * @param {Deck | null} deck
 * @returns {{size: number, total: number}} how many cards are in the hand, and in the pile that it came from
 */
export function showHand(deck) {
  const dealt = deck?.cards.filter((card) => card.is_dealt) ?? [];
  const pile = dealt.flatMap((card) => Array(card.count).fill(card));
  const total = pile.length;
  byId("hand").hidden = total === 0;
  if (!deck || total === 0) {
    fan.replaceChildren();
    return { size: 0, total };
  }
  const most = Math.min(total, LARGEST_HAND);
  control("size").max = String(most);
  control("size").defaultValue = String(Math.min(deck.hand, most));
  const size = Math.max(1, Math.min(settings().handSize || deck.hand, most));
  const hand = deal(pile, size);
  drawFan(hand);
  setText(byId("held"), hand.map(nameOf).join(" · "));
  return { size, total };
}

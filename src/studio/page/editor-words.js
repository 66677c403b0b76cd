// What the editor says of a game, a place and a photo.
import { counted } from "./dom.js";

/** @import { Edit, Photo, Place } from "./editor-saving.js" */

/**
 * As in "Red 1, Red 2 and 3 more".
 * @param {string[]} names
 * @param {number} named how many are given before the rest are counted
 */
export function listed(names, named = 4) {
  const shown = names.length > named + 1 ? [...names.slice(0, named), `${names.length - named}\u00a0more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @param {Place[]} places */
const cardsOf = (places) => [...new Set(places.flatMap((place) => (place.is_back ? ["the back"] : place.cards)))];

/**
 * The cards that show these places.
 * @param {Place[]} places
 * @param {number} [named]
 */
export function cardWords(places, named) {
  // Each place is named before any is named twice.
  const firsts = places.flatMap((place) => cardsOf([place]).slice(0, 1));
  const names = [...new Set([...firsts, ...cardsOf(places)])];
  return listed(names, Math.max(named ?? 4, Math.min(firsts.length, 4))) || "a picture that is not printed";
}

/**
 * The places that a photo is on, or that it has drawings for.
 * @param {Edit} edit
 * @param {Photo} photo
 */
export const placesOf = ({ places }, { path }) => places.filter(({ photo, sheet }) => photo === path || sheet === path);

/**
 * Where a photo is.
 * @param {Edit} edit
 * @param {Photo} photo
 * @param {number} [named]
 */
export function whereabouts(edit, photo, named) {
  const own = placesOf(edit, photo);
  if (photo.is_unused) return "Left out";
  if (photo.is_sheet) return own.length > 0 ? `Drawings for ${cardWords(own, named)}` : "A drawing sheet";
  if (own.length === 0) return "Not on a card";
  return `On ${cardWords(own, named)}`;
}

/** How many photos the game can take, or still needs. @param {Edit} edit */
export function needs({ game, places, photos }) {
  const invitation = photos.length > 0 ? "" : " Add some, or drop files or a folder here.";
  const fronts = places.filter((place) => !place.is_back);
  if (!game) return `Photos can take the place of a deck’s pictures.${invitation}`;
  if (game.kind === "made") {
    const made = fronts.length > 0 ? ` You have ${counted(fronts.length, "photo")} on cards.` : "";
    return `This game’s cards are made from your photos, as many as you like.${made}${invitation}`;
  }
  if (fronts.length === 0) {
    return places.length > 0 ? `This deck can take a photo only on its back.${invitation}` : "This deck has no picture that a photo can replace.";
  }
  const open = fronts.filter(({ photo, sheet }) => !photo && !sheet).length;
  const room = counted(fronts.length, game.is_distinct ? "different photo" : "photo");
  const back = places.some((place) => place.is_back && !place.photo && !place.sheet) ? " The back can have one too." : "";
  if (open === 0) return `This game takes ${room}, and has ${fronts.length === 1 ? "it" : "them all"}.${back}`;
  if (open === fronts.length) return `This game ${game.needs_all ? `needs ${room}, or keeps its own pictures` : `takes up to ${room}`}.${invitation}`;
  if (game.needs_all) return `This game needs ${room}: it still needs ${open} more.`;
  return `This game takes up to ${room}: there is room for ${open} more.`;
}

/**
 * What else changes with a picked card's picture.
 * @param {Edit} edit
 * @param {Place | undefined} place
 * @param {string} title the card's name
 */
export function aboutPlace({ game, places, photos }, place, title) {
  // Which pictures a deck of the user's has for photos is worked out only once there is one.
  if (!game) return "To put a photo here, first add one under “All photos”.";
  if (!place) return "This has no picture that a photo can replace.";
  const sheet = photos.find(({ path }) => path === place.sheet);
  if (sheet) return `This is a drawing from “${sheet.name}”. Remove that sheet to use a photo here.`;
  const all = cardsOf(places.filter((other) => other === place || (other.photo && other.photo === place.photo)));
  const others = all.filter((name) => name !== (place.is_back ? "the back" : title));
  if (all.length > 1) return `This picture is ${others.length < all.length ? "also " : ""}on ${listed(others)}.`;
  return place.is_back ? "This picture is on every card with this back." : "No other card has this picture.";
}

/** The words on the button that removes a photo or brings it back, and those under it. @param {Photo} photo */
export function removalWords({ is_unused, is_copy }) {
  if (is_unused) return ["Use it again", "It is left out of every game. Its file is still there."];
  if (is_copy) return ["Remove photo", "Removing it deletes only cutdeck’s copy, and can be undone."];
  return ["Leave photo out", "Leaving it out keeps it off all cards. Its file stays in your folder."];
}

// What a search of the preview finds, in each view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./checks.js";
import { captions, card, deckOf, preview, show, starterDeck, statusSays } from "./previewing.js";

/**
 * @param {import("playwright-core").Page} page
 * @param {Record<string, string[]>} expected the captions that each search gives, without their counts
 */
async function assertFinds(page, expected) {
  for (const [search, names] of Object.entries(expected)) {
    await page.getByLabel("Search").fill(search);
    const found = (await captions(page)).map((caption) => caption.replace(/^\d+ × /, ""));
    assert.deepEqual({ search, found }, { search, found: names });
  }
}

test("a card's name finds that card alone", async (t) => {
  const { page } = await preview(t, "stool");
  await assertFinds(page, { "Red 1": ["Red 1"], "  JOKER ": ["Joker (wild)"] });
});

test("search matches what is printed, by word starts and whole numbers, without accents or markup", async (t) => {
  const cards = [
    card("Declare", "Take an éclair. Score 10."),
    card("Éclair", "Score **1** point, and don’t stop."),
    card("Straße", "Søren's un**believ**able C++?"),
    card("Ёлка", "Подарок"),
    `${card("Plain", "Nothing")}secret = "hidden"\n`,
  ];
  const { page } = await preview(t, deckOf(cards.join("")));
  await assertFinds(page, {
    eclair: ["Éclair", "Declare"],
    ECL: ["Éclair", "Declare"],
    clair: [],
    "score 1": ["Éclair"],
    "point score": ["Éclair"],
    "don't": ["Éclair"],
    "strasse soren unbelievable": ["Straße"],
    "c++": ["Straße"],
    "?": ["Straße"],
    елка: ["Ёлка"],
    hidden: [],
    "**": [],
  });
});

test("a script with no spaces matches anywhere", async (t) => {
  // No bundled font has these letters, so the cards are faulty, but they are found by name.
  const names = ["今日は東京へ", "京都の東", "สวัสดีครับ", "カード3枚", "ガード"];
  const { page } = await preview(t, deckOf(names.map((name) => card(name, "Words")).join("")));
  await assertFinds(page, { 東京: [names[0]], ครับ: [names[2]], "3枚": [names[3]], カード: [names[3]] });
});

test("search finds a card's back, its sheets and words in the rules", async (t) => {
  const { page } = await preview(t, starterDeck());
  await show(page, "Backs");
  await assertFinds(page, { comet: ["Back 1"], unicorn: [] });
  await show(page, "Sheets");
  await assertFinds(page, { "day 1": ["cards.pdf, page 1", "backs.pdf, page 1"], eclipse: ["cards.pdf, page 3", "backs.pdf, page 3"] });
  await show(page, "Rules");
  await assertFinds(page, { "a quick": ["rules.pdf, page 1", "rules-large-print.pdf, page 1"], pdf: [] });
});

test("of several backs, only the card's own is found", async (t) => {
  const { page } = await preview(t, deckOf(`${card("Ant", "Small")}back = "back-red"\n${card("Bee", "Busy")}back = "back-green"`));
  await show(page, "Backs");
  await assertFinds(page, { busy: ["Back of Bee"] });
});

test("the page says when nothing matches", async (t) => {
  const { page } = await preview(t, starterDeck());
  await page.getByLabel("Search").fill("<b>unicorn");
  for (const [view, noun] of Object.entries({ Cards: "card", Backs: "back", Sheets: "sheet", Rules: "rules page" })) {
    await show(page, view);
    assert.ok(await page.getByText(`No ${noun} matches “<b>unicorn”.`).isVisible(), view);
    await statusSays(page, "Showing 0 of");
  }
  await assertAccessible(page);
});

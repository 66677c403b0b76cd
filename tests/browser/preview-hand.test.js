// The preview's sample hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./checks.js";
import { edit } from "./harness.js";
import { captions, card, deckOf, loaded, numbered, preview, redrawn, settle, show, starterDeck, statusSays } from "./previewing.js";

/**
 * For each card from the bottom of the fan, which of its top corners can be seen.
 * @param {import("playwright-core").Page} page
 */
const cornersInSight = (page) =>
  page.locator("#fan .stock").evaluateAll((stocks) =>
    stocks.map((stock) => {
      const seen = ["left", "right"].filter((side) => {
        const probe = stock.appendChild(document.createElement("div"));
        probe.style.cssText = `position: absolute; top: 7%; ${side}: 9%`;
        const { x, y } = probe.getBoundingClientRect();
        probe.remove();
        return stock.contains(document.elementFromPoint(x, y));
      });
      return seen.join(" ");
    }),
  );

test("a hand of the game's size is fanned to show one corner of each card", async (t) => {
  const deck = starterDeck();
  edit(deck, "hand = 4", "hand = 3");
  const { page } = await preview(t, deck);
  await show(page, "Hand");
  await statusSays(page, "A hand of 3 from 19 cards.");
  await page.reload();
  edit(deck, "hand = 3", "hand = 4");
  await statusSays(page, "A hand of 4 from 19 cards.");
  await loaded(page);
  assert.deepEqual(await cornersInSight(page), ["left", "left", "left", "left right"]);
  await page.getByLabel("Left-handed").check();
  assert.deepEqual(await cornersInSight(page), ["right", "right", "right", "left right"]);
  await assertAccessible(page);

  await page.setViewportSize({ width: 320, height: 600 });
  await settle(page);
  assert.deepEqual(await cornersInSight(page), ["right", "right", "right", "left right"]);
});

test("cards are drawn by their counts, and markers are not dealt", async (t) => {
  const deck = deckOf(`${card("Common", "Words")}count = 5\n${card("Rare", "Words")}${card("Turn", "Words")}kind = "marker"`);
  const { page } = await preview(t, deck);
  await show(page, "Hand");
  await page.getByLabel("Hand of").fill("99");
  assert.deepEqual((await captions(page)).sort(), ["1 × Rare", ...Array(5).fill("5 × Common")]);

  // Six evenly spaced draws of one card must give each copy once.
  await page.getByLabel("Hand of").fill("1");
  const drawn = [];
  for (let draw = 0; draw < 6; draw++) {
    await page.evaluate((value) => void (Math.random = () => value), (draw + 0.5) / 6);
    await page.getByRole("button", { name: "Deal again" }).click();
    drawn.push(...(await captions(page)));
  }
  assert.deepEqual(drawn.sort(), ["1 × Rare", ...Array(5).fill("5 × Common")]);
});

test("the hand stays through an edit and a reload, and is dealt again when asked", async (t) => {
  const deck = deckOf(numbered(60));
  const { page } = await preview(t, deck);
  await show(page, "Hand");
  const hand = await captions(page);
  assert.equal(new Set(hand).size, 7);
  await redrawn(page.locator("figure").first(), () => edit(deck, "Shared words", "Other words"));
  assert.deepEqual(await captions(page), hand);
  await page.reload();
  await statusSays(page, "A hand of 7");
  assert.deepEqual(await captions(page), hand);

  await page.getByRole("button", { name: "Deal again" }).click();
  assert.notDeepEqual(await captions(page), hand);
  edit(deck, "1..60", "1..2");
  await statusSays(page, "A hand of 2 from 2 cards.");
  assert.deepEqual((await captions(page)).sort(), ["1 × Card 1", "1 × Card 2"]);
});

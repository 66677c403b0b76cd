// How the preview shows problems: on the cards, in the panel, and when there is nothing new to draw.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { assertAccessible } from "./checks.js";
import { edit, startPreview } from "./harness.js";
import { TOO_LONG, boxOf, captions, card, deckOf, figureOf, inView, loaded, numbered } from "./previewing.js";
import { preview, redrawn, scrollTo, show, starterDeck, statusSays } from "./previewing.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const panelOf = (page) => page.getByRole("region", { name: "Problems" });

test("a faulty card is drawn and marked, with the place, while the others follow edits", async (t) => {
  const deck = deckOf(card("Sound", "Fine") + card("Joker", TOO_LONG));
  const { page } = await preview(t, deck);
  await loaded(page);
  const joker = figureOf(page, "Joker");
  assert.deepEqual(await page.locator(".badge:visible").allInnerTexts(), ["1 error"]);
  assert.ok(await joker.getByRole("button", { name: "1 error on Joker" }).isVisible());
  const [paper, area] = await Promise.all([joker.locator(".paper"), joker.locator(".area")].map(boxOf));
  assert.ok(area.left > paper.left && area.right < paper.right && area.top > paper.top && area.height > 20);
  assert.equal(await page.title(), "(1 error) Trial");
  await assertAccessible(page);

  await redrawn(figureOf(page, "Sound"), () => edit(deck, "Fine", "Finer"));
  edit(deck, TOO_LONG, "Short");
  await page.getByRole("button", { name: "No problems" }).waitFor();
  assert.equal(await page.locator(".badge:visible, .area, #problems:visible").count(), 0);
  assert.equal(await page.title(), "Trial");
});

test("a problem leads to its card from any view or search, and the card back to it", async (t) => {
  const { page } = await preview(t, deckOf(card("First", `A ${TOO_LONG}`) + numbered(60) + card("Joker", TOO_LONG)));
  await page.getByLabel("Search").fill("card 3");
  await show(page, "Sheets");
  await panelOf(page).getByRole("button", { name: "Show Joker" }).press("Enter");
  assert.ok((await inView(page)).includes("Joker"));
  assert.equal(await page.getByLabel("Search").inputValue(), "");

  await page.getByRole("button", { name: "Close" }).click();
  assert.ok(await panelOf(page).isHidden());
  await page.getByRole("button", { name: "1 error on Joker" }).press("Enter");
  assert.match(await page.locator(".problem:focus").innerText(), /does not fit[^]*deck\.toml:\d+[^]*hint: [^]*Joker/);

  await page.getByLabel("Only faulty").check();
  assert.deepEqual(await captions(page), ["1 × First", "1 × Joker"]);
  await show(page, "Sheets");
  assert.deepEqual(await captions(page), ["cards.pdf, page 1", "cards.pdf, page 7"]);
});

test("a problem of many cards leads to each of them", async (t) => {
  const { page } = await preview(t, deckOf(numbered(40).replace("Shared words", TOO_LONG)));
  await page.getByRole("button", { name: "more…" }).click();
  await page.getByRole("button", { name: "Show Card 40" }).click();
  assert.ok((await inView(page)).includes("Card 40"));
});

for (const width of [1280, 720, 320]) {
  test(`at ${width} px a fault that comes and goes moves none of 600 cards out of view`, async (t) => {
    const deck = deckOf(numbered(600) + card("Joker", "Short"));
    const { page } = await preview(t, deck);
    await page.setViewportSize({ width, height: 800 });
    for (const [share, fault] of /** @type {const} */ ([[0.5, "{{ amont }}"], [1, TOO_LONG]])) {
      await scrollTo(page, share);
      const before = await inView(page);
      assert.ok(before.length > 0 && before.includes("Joker") === (share === 1));

      edit(deck, "Short", fault);
      await page.getByRole("button", { name: "1 error", exact: true }).waitFor();
      assert.equal(await page.title(), "(1 error) Trial");
      assert.equal(await panelOf(page).isVisible(), width === 1280);
      assert.deepEqual(await inView(page), before);
      edit(deck, fault, "Short");
      await page.getByRole("button", { name: "No problems" }).waitFor();
      assert.deepEqual(await inView(page), before);
    }

    edit(deck, "Short", TOO_LONG);
    await page.getByRole("button", { name: "1 error on Joker" }).click();
    const { top, bottom } = await boxOf(page.locator(".problem:focus .title"));
    assert.ok(top >= 0 && bottom <= 800);
    await page.getByRole("button", { name: "Close" }).click();
    assert.ok((await inView(page)).includes("Joker"));
  });
}

test("the panel keeps its selected text and its scroll through an update", async (t) => {
  const faulty = Array.from({ length: 9 }, (_, index) => card(`Odd ${index}`, `{{ unknown${index} }}`));
  const deck = deckOf(card("Sound", "Fine") + faulty.join(""));
  const { page } = await preview(t, deck);
  await page.locator(".problem").nth(8).scrollIntoViewIfNeeded();
  await page.locator(".problem .title").last().selectText();
  const kept = () => page.evaluate(() => ({ text: String(getSelection()), top: document.getElementById("side-scroller")?.scrollTop }));
  const before = await kept();
  assert.match(before.text, /unknown8/);
  assert.ok(before.top);
  // The new line also changes each problem's line number.
  await redrawn(figureOf(page, "Sound"), () => edit(deck, '"Fine"', '"Finer"\n'));
  assert.deepEqual(await kept(), before);
});

test("^^^ stays under its source, and in sight", async (t) => {
  const deck = deckOf('cards = [{ name = "日本語のカード, é", text = "Enough words to pass the edge", size = "pokr" }]');
  const { page } = await preview(t, deck);
  const { word, carets, block } = await page.locator(".problem pre").evaluate((pre) => {
    const text = /** @type {Text} */ ([...pre.childNodes].find((node) => node.textContent?.includes('"pokr"')));
    const range = new Range();
    range.setStart(text, text.data.indexOf('"pokr"'));
    range.setEnd(text, range.startOffset + 6);
    const [word, carets, block] = [range, pre.querySelector("b"), pre].map((part) => part?.getBoundingClientRect().toJSON());
    return { word, carets, block };
  });
  assert.ok(Math.abs(word.left - carets.left) < 2 && Math.abs(word.right - carets.right) < 2, `${word.left} and ${carets.left}`);
  assert.ok(carets.top > word.top && carets.top < word.bottom + 8);
  assert.ok(carets.right < block.right);
});

test("a missing quote is one error, beside the last cards, which are said to be out of date", async (t) => {
  const deck = starterDeck();
  const { page } = await preview(t, deck);
  edit(deck, 'name = "Comet"', 'name = "Comet');
  await statusSays(page, /16 of 16.*Out of date/);
  assert.equal(await page.locator(".problem").count(), 1);
  await loaded(page);
  await assertAccessible(page);
  edit(deck, 'name = "Comet', 'name = "Comet"');
  await statusSays(page, /^Showing 16 of 16 different cards\.\s*$/);
});

test("a deck that is broken from the start recovers", async (t) => {
  const deck = deckOf("[[cards]");
  const { page } = await preview(t, deck);
  assert.match(await page.locator(".problem").innerText(), /deck\.toml:\d+/);
  assert.ok(await page.getByText("no cards to show").isVisible());
  await assertAccessible(page);
  edit(deck, "[[cards]", card("Mended", "Words"));
  await statusSays(page, "1 of 1 different card.");
  await loaded(page);
});

test("the page recovers when the deck's folder goes and comes back", async (t) => {
  const folder = dirname(starterDeck());
  const { page } = await preview(t, folder);
  renameSync(folder, `${folder}-away`);
  await statusSays(page, "Out of date");
  renameSync(`${folder}-away`, folder);
  await statusSays(page, /^Showing 16 of 16 different cards\.\s*$/);
});

test("the page says when cutdeck has stopped, and no longer once it is back", async (t) => {
  const deck = starterDeck();
  const { page, url, stop } = await preview(t, deck);
  await page.getByRole("button", { name: "Download", exact: true }).click();
  await page.getByRole("button", { name: "cards.pdf" }).waitFor();
  await stop();
  const alerts = page.getByRole("alert").filter({ hasText: /\w/ });
  await alerts.getByText("cutdeck has stopped").waitFor();
  await page.getByLabel("Search").fill("comet");
  await statusSays(page, "1 of 16");
  assert.match(await page.title(), /^\(needs attention\)/);
  assert.ok(await page.getByRole("button", { name: "Save project" }).isVisible());
  await page.getByRole("button", { name: "cards.pdf" }).click();
  await alerts.getByText("did not answer").waitFor();
  await assertAccessible(page);

  const again = await startPreview(deck, { options: ["--port", new URL(url).port] });
  t.after(again.stop);
  await alerts.getByText("cutdeck has stopped").waitFor({ state: "hidden" });
  assert.equal(await alerts.count(), 0);
});

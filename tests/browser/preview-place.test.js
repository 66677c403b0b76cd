// The preview of a large deck: what it loads, and how it keeps the reader's place.
import assert from "node:assert/strict";
import { test } from "node:test";
import { edit, startPreview } from "./harness.js";
import { alike, card, deckOf, figureOf, inView, loaded, look, numbered, pixelsOf, preview, redrawn, scrollTo, statusSays } from "./previewing.js";

test("after scrolling through 600 cards, an edit to them all loads only those near the view", async (t) => {
  const deck = deckOf(numbered(600));
  const { page } = await preview(t, deck);
  for (let step = 1; step <= 40; step++) await scrollTo(page, step / 40);
  await loaded(page);
  /** @type {string[]} */
  const fetched = [];
  page.on("request", (request) => request.url().includes("/pictures/") && fetched.push(request.url()));
  await redrawn(figureOf(page, "Card 600"), () => edit(deck, "Shared words", "Other words"));
  await loaded(page);
  const shown = (await inView(page)).length;
  assert.ok(fetched.length >= shown && fetched.length <= 2 * shown, `${fetched.length} fetched for ${shown} in view`);
});

test("thousands of cards make no more elements than a few do", async (t) => {
  const { page } = await preview(t, deckOf(numbered(2000)));
  await statusSays(page, "2,000 of 2,000");
  await scrollTo(page, 1);
  assert.ok((await inView(page)).includes("Card 2000"));
  assert.ok((await page.locator("figure").count()) < 50);
});

test("an old picture stays until its new one comes, and goes if that fails", async (t) => {
  const deck = deckOf(card("Only", "Old words"));
  const { page } = await preview(t, deck);
  const before = await look(page, "Only");
  // Puts off the fading of a slow picture, so that the test does not race it.
  await page.addStyleTag({ content: "img[data-load='pending'] { transition-delay: 600s !important; }" });
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => page.route("**/pictures/*", hold));
  edit(deck, "Old words", "Quite different words");
  const route = await held;
  assert.ok(alike(await pixelsOf(page.locator(".paper")), before), "the old picture stays");

  // A newer state may ask again, and that must fail too.
  let isFailing = true;
  await page.route("**/pictures/*", (again) => (isFailing ? again.abort() : again.continue()));
  await route.abort();
  await page.locator('img[data-load="failed"]').waitFor();
  assert.ok(!alike(await pixelsOf(page.locator(".paper")), before), "the old picture has gone");
  isFailing = false;
  edit(deck, "Trial", "Retrial");
  assert.ok(!alike(await look(page, "Only"), before));
});

test("pictures that failed while cutdeck was stopped load after a restart", async (t) => {
  const deck = deckOf(numbered(100));
  const { page, url, stop } = await preview(t, deck);
  await stop();
  await scrollTo(page, 1);
  await figureOf(page, "Card 100").locator('[data-load="failed"]').waitFor();
  const again = await startPreview(deck, { options: ["--port", new URL(url).port] });
  t.after(again.stop);
  await loaded(page);
  assert.ok((await inView(page)).includes("Card 100"));
});

test("the card in view stays through zoom, guides, resizing, edits above it and a reload", async (t) => {
  const deck = deckOf(`${card("Top", "Words")}${numbered(200)}`);
  const { page } = await preview(t, deck);
  await scrollTo(page, 0.6);
  const name = (await inView(page))[1];
  await figureOf(page, name).locator("figcaption").click();
  const added = numbered(45).replace("Card", "Added");
  /** @type {Record<string, () => Promise<unknown>>} */
  const changes = {
    "zooming in": () => page.getByRole("slider", { name: "Zoom" }).fill("12"),
    "zooming out": () => page.getByRole("slider", { name: "Zoom" }).fill("4"),
    guides: () => page.getByRole("checkbox", { name: "Guides" }).check(),
    sight: () => page.getByLabel("Sight").selectOption("grey"),
    "a smaller window": () => page.setViewportSize({ width: 700, height: 600 }),
    "more cards": async () => {
      edit(deck, "[[cards]]", `${added}[[cards]]`);
      await statusSays(page, "246 different cards");
    },
    "a reload": async () => {
      await page.reload();
      await statusSays(page, "246 different cards");
    },
    "fewer cards": async () => {
      edit(deck, added, "");
      await statusSays(page, "201 different cards");
    },
    "a larger window": () => page.setViewportSize({ width: 1100, height: 700 }),
    "a search that is cleared": async () => {
      await page.getByLabel("Search").fill("top");
      await page.getByLabel("Search").fill("");
    },
  };
  for (const [change, make] of Object.entries(changes)) {
    await make();
    assert.ok((await inView(page)).includes(name), `${name} is in view after ${change}`);
  }
  assert.equal(await page.getByRole("slider", { name: "Zoom" }).inputValue(), "4");
  assert.equal(await page.getByLabel("Sight").inputValue(), "grey");
  assert.ok(await page.getByRole("checkbox", { name: "Guides" }).isChecked());
});

test("with no card clicked, zooming in stays among those in view, and zooming back restores them", async (t) => {
  const { page } = await preview(t, deckOf(numbered(200)));
  await scrollTo(page, 0.5);
  const before = await inView(page);
  await page.getByRole("slider", { name: "Zoom" }).fill("10");
  const [closeUp] = await inView(page);
  assert.ok(before.includes(closeUp));
  await page.getByRole("slider", { name: "Zoom" }).fill("3");
  assert.deepEqual(await inView(page), before);
});

test("a reload keeps the view and the search", async (t) => {
  const { page } = await preview(t, deckOf(numbered(20)));
  await page.getByLabel("Search").fill("card 12");
  await page.getByRole("radio", { name: "Sheets" }).check();
  await page.reload();
  await statusSays(page, "2 of 6 sheets");
});

for (const width of [1280, 600]) {
  test(`at ${width} px the cards are one stop for Tab, and a card picked by keyboard is come back to`, async (t) => {
    const { page } = await preview(t, deckOf(numbered(600)));
    await page.setViewportSize({ width, height: 700 });
    const focused = () => page.locator(":focus").getAttribute("aria-label");
    await page.getByRole("button", { name: "Skip to the cards" }).press("Enter");
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "Edit Card 1");
    for (const key of ["End", "ArrowLeft", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
    assert.equal(await focused(), "Edit Card 599");
    await page.keyboard.press("Enter");
    await page.locator("#editor :focus", { hasText: "Card 599" }).waitFor();
    await page.keyboard.press("Escape");
    assert.ok((await inView(page)).includes("Card 599"));
    await page.keyboard.press("Shift+Tab");
    assert.equal(await focused(), "Pictures");
  });
}

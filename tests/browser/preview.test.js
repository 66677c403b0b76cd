// `cutdeck preview`, followed in a browser while its files are edited.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { AWKWARD, assertAccessible, assertImagesLoad, open } from "./checks.js";
import { cutdeck, edit, launchChromium, newFolder, startPreview } from "./harness.js";

/** @import { Page } from "playwright-core" */

const browser = await launchChromium();
after(() => browser.close());

/** The starter deck, with one more card from a spreadsheet: 16 different cards. */
function newDeck() {
  const folder = newFolder();
  cutdeck("new", folder);
  writeFileSync(join(folder, "more.csv"), "name,kind,text\nEclipse,special,Skip a turn.\n");
  appendFileSync(join(folder, "deck.toml"), '\n[[cards]]\nfrom = "more.csv"\n');
  return folder;
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} deck
 */
async function preview(t, deck) {
  const server = await startPreview(deck);
  t.after(server.stop);
  const page = await open(t, browser, server.url);
  await page.locator("#status:not(:empty)").waitFor();
  return { page, ...server };
}

/** @type {(page: Page, name: string) => Promise<void>} */
const show = (page, name) => page.getByRole("radio", { name }).check();
/** @type {(page: Page) => Promise<string[]>} */
const captions = (page) => page.locator("figcaption").allTextContents();
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const statusSays = (page, text) => page.getByRole("status").getByText(text).waitFor();

/**
 * The pixels on screen of the first picture with this in its caption, scaled down, as RGBA.
 * @param {Page} page
 * @param {string} caption
 */
async function look(page, caption) {
  await assertImagesLoad(page);
  const png = await page.locator("figure", { hasText: caption }).first().locator(".paper").screenshot();
  return page.evaluate(async (base64) => {
    const file = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
    const small = await createImageBitmap(file, { resizeWidth: 48, resizeHeight: 64, resizeQuality: "high" });
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(48, 64).getContext("2d"));
    canvas.drawImage(small, 0, 0);
    return [...canvas.getImageData(0, 0, 48, 64).data];
  }, png.toString("base64"));
}

/**
 * Chromium does not smooth edges in quite the same way each time, so small differences do not count.
 * @type {(one: number[], other: number[]) => boolean}
 */
const alike = (one, other) => one.every((value, index) => Math.abs(value - other[index]) <= 10);

test("every card, the backs, the sheets and the rules are shown, accessibly", async (t) => {
  const { page, url } = await preview(t, newDeck());
  const numbers = ["Day", "Night"].flatMap((suit) => [1, 2, 3, 4, 5, 6, 7].map((rank) => `1 × ${suit} ${rank}`));
  /** @type {(file: string) => string[]} */
  const sheets = (file) => [1, 2, 3].map((number) => `${file}, page ${number}`);
  const views = {
    Cards: [...numbers, "4 × Comet", "1 × Eclipse"],
    Backs: ["Back 1"],
    Sheets: [...sheets("cards.pdf"), ...sheets("backs.pdf")],
    Rules: ["rules.pdf, page 1", "rules-large-print.pdf, page 1"],
  };
  for (const [view, expected] of Object.entries(views)) {
    await show(page, view);
    const shown = await captions(page);
    assert.deepEqual(view === "Rules" ? shown.filter((caption) => caption.endsWith("page 1")) : shown, expected);
    await assertImagesLoad(page);
    await assertAccessible(page);
  }
  const [rules] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "rules.html" }).click()]);
  await rules.getByRole("heading", { name: "Playing" }).waitFor();
  assert.equal(rules.url(), `${url}rules.html`);
  await assertImagesLoad(rules);
});

test("search finds cards by all the words given, in names and in text", async (t) => {
  const { page } = await preview(t, newDeck());
  for (const [words, found] of Object.entries({ "7 NIGHT": ["1 × Night 7"], beats: ["4 × Comet"], unicorn: [] })) {
    await page.getByLabel("Search").fill(words);
    assert.deepEqual(await captions(page), found);
    await statusSays(page, `Showing ${found.length} of 16.`);
  }
});

test("zoom scales the cards, and the guides mark the trim and the safe zone", async (t) => {
  const { page } = await preview(t, newDeck());
  const paper = page.locator(".paper").first();
  const width = async () => Math.round((await paper.boundingBox())?.width ?? 0);
  // A poker card is 63.5 mm wide, and has 3.175 mm of bleed on each side.
  for (const [zoom, pixels] of Object.entries({ 2: 127, 8: 508 })) {
    await page.getByLabel("Zoom").fill(zoom);
    assert.equal(await width(), pixels);
  }
  await page.getByLabel("Trim and safe zone").check();
  assert.equal(await width(), 559);
  const [trim, safe] = await paper.evaluate((card) =>
    ["::before", "::after"].map((guide) => Math.round(parseFloat(getComputedStyle(card, guide).left))),
  );
  assert.equal(trim, 25);
  assert.ok(safe > trim);
  const withGuides = await look(page, "Day 1");
  await page.addStyleTag({ content: ".paper::before, .paper::after { visibility: hidden; }" });
  assert.ok(!alike(await look(page, "Day 1"), withGuides), "the guides are drawn over the card");
});

test("each sight shows a card in colours of its own", async (t) => {
  const { page } = await preview(t, newDeck());
  /** @type {number[][]} */
  const looks = [];
  for (const sight of ["full", "protan", "deutan", "tritan", "grey", "full"]) {
    await page.getByLabel("Sight").selectOption(sight);
    looks.push(await look(page, "Day 1"));
  }
  const firstAlike = looks.map((one) => looks.findIndex((other) => alike(one, other)));
  assert.deepEqual(firstAlike, [0, 1, 2, 3, 4, 0]);
  const [red, green, blue] = [0, 1, 2].map((channel) => looks[4].filter((_, index) => index % 4 === channel));
  assert.ok(alike(red, green) && alike(green, blue), "greyscale has no hue");
});

for (const { file, from, to, view = "Cards", caption, byRename = false } of [
  { file: "deck.toml", from: "Beats any", to: "Loses to any", caption: "Comet" },
  { file: "deck.toml", from: "Beats any", to: "Loses to any", caption: "Comet", byRename: true },
  { file: "more.csv", from: "Skip a turn", to: "Play again", caption: "Eclipse" },
  { file: "art/comet.svg", from: "</svg>", to: '<rect width="50%" height="50%"/></svg>', caption: "Comet" },
  { file: "rules.md", from: "A quick", to: "A slow", view: "Rules", caption: "rules.pdf, page 1", byRename: true },
]) {
  test(`saving ${file} ${byRename ? "by rename" : "in place"} updates the page`, async (t) => {
    const deck = newDeck();
    const { page } = await preview(t, deck);
    await show(page, view);
    const image = page.locator("figure", { hasText: caption }).locator("img");
    const [address, before] = [await image.getAttribute("src"), await look(page, caption)];
    edit(join(deck, file), from, to, { byRename });
    await image.and(page.locator(`:not([src="${address}"])`)).waitFor();
    assert.ok(!alike(await look(page, caption), before), "the picture has changed");
  });
}

test("an error appears beside the last good pictures, and goes when mended", async (t) => {
  const deck = newDeck();
  const { page } = await preview(t, deck);
  const [problems, before] = [page.getByRole("region", { name: "Problems" }), await look(page, "Day 1")];
  edit(join(deck, "deck.toml"), '"poker"', '"pokr"');
  await problems.getByText("unknown card size `pokr`").waitFor();
  await statusSays(page, /16 of 16.*last good version/);
  assert.ok(alike(await look(page, "Day 1"), before), "the last good picture stays");
  const [left, right] = [await page.getByRole("region", { name: "Pictures" }).boundingBox(), await problems.boundingBox()];
  assert.ok(left && right && left.x + left.width <= right.x && left.y === right.y);
  await assertAccessible(page);
  edit(join(deck, "deck.toml"), '"pokr"', '"poker"');
  await problems.waitFor({ state: "hidden" });
  await statusSays(page, /^Showing 16 of 16\.$/);
});

test("a deck that is broken from the start recovers", async (t) => {
  const deck = newDeck();
  edit(join(deck, "deck.toml"), "[card]", "[card");
  const { page } = await preview(t, deck);
  assert.match(await page.locator("pre.error").innerText(), /deck\.toml:\d+/);
  assert.deepEqual(await captions(page), []);
  edit(join(deck, "deck.toml"), "[card\n", "[card]\n");
  await statusSays(page, /^Showing 16 of 16\.$/);
  await assertImagesLoad(page);
});

test("the page says when cutdeck has stopped, even after a control is used", async (t) => {
  const { page, stop } = await preview(t, newDeck());
  await stop();
  await statusSays(page, "cutdeck has stopped");
  await page.getByLabel("Search").fill("comet");
  assert.match(await page.getByRole("status").innerText(), /1 of 16.*cutdeck has stopped/);
});

test("markup in names, card text and warnings stays text", async (t) => {
  const { page } = await preview(t, AWKWARD);
  assert.equal(await page.getByRole("heading").innerText(), "</title><script>alert('name')</script>");
  assert.deepEqual(await captions(page), [`1 × "><img src=x onerror=alert(1)>`, "1 × Long"]);
  assert.equal(await page.getByAltText(`<script>alert('card')</script> & "double" 'single'`).count(), 1);
  assert.match(await page.locator("#problems").innerText(), /\[A script link\]\(javascript:alert\(3\)\)/);
  assert.equal(await page.locator("body script, [onerror], #problems pre *").count(), 0);
  await assertImagesLoad(page);
  await assertAccessible(page);
});

test("the server refuses a foreign Host, and serves none of the deck's files", async (t) => {
  const { url, stop } = await startPreview(newDeck());
  t.after(stop);
  const { host, port } = new URL(url);
  // Unlike a browser or fetch, node:http sends the path and the Host header as they are given.
  const status = async (/** @type {string} */ path, name = host) => {
    const [response] = await once(get(url, { path, headers: { host: name }, agent: false }), "response");
    return response.resume().statusCode;
  };
  for (const path of ["/", "/state", "/rules.html"]) {
    for (const name of [host, `localhost:${port}`]) assert.equal(await status(path, name), 200, name);
    for (const name of [`foreign.test:${port}`, "localhost.foreign.test"]) assert.equal(await status(path, name), 403, name);
  }
  for (const path of ["/deck.toml", "/../deck.toml", "/%2e%2e/deck.toml", "/pictures/../more.csv", "/art/sun.svg"]) {
    assert.equal(await status(path), 404, path);
  }
});

test("connections that open together and stay open are all answered", { timeout: 30_000 }, async (t) => {
  // A browser opens several at once for the pictures. A server may mishandle that only now and then.
  for (let round = 0; round < 10; round++) {
    const { url, stop } = await startPreview(AWKWARD);
    t.after(stop);
    const agent = new Agent({ keepAlive: true });
    t.after(() => agent.destroy());
    const answers = Array.from({ length: 6 }, () => once(get(url, { agent }), "response"));
    for (const [response] of await Promise.all(answers)) assert.equal(response.resume().statusCode, 200);
  }
});

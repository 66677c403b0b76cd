// The preview's views and controls, and how they follow the deck's files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { AWKWARD, assertAccessible, assertPicturesDraw, open } from "./checks.js";
import { edit, startPreview } from "./harness.js";
import { TOO_LONG, alike, boxOf, browser, captions, deckOf, figureOf, loaded, look, preview, redrawn, show, starterDeck, statusSays } from "./previewing.js";

test("every card, the backs, the sheets and the rules are shown, accessibly", async (t) => {
  const { page } = await preview(t, starterDeck());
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
    await page.getByRole("slider", { name: "Zoom" }).fill("2");
    await show(page, view);
    const shown = await captions(page);
    assert.deepEqual(view === "Rules" ? shown.filter((caption) => caption.endsWith("page 1")) : shown, expected);
    await loaded(page);
    await assertAccessible(page);
  }
});

test("--where and --copies apply to the cards, the sheets and the hand", async (t) => {
  const { page } = await preview(t, starterDeck(), "--where", "name=Comet", "--copies", "3");
  assert.deepEqual(await captions(page), ["12 × Comet"]);
  await show(page, "Sheets");
  assert.deepEqual(await captions(page), ["cards.pdf, page 1", "cards.pdf, page 2", "backs.pdf, page 1", "backs.pdf, page 2"]);
  await show(page, "Hand");
  assert.deepEqual(await captions(page), Array(4).fill("12 × Comet"));
});

for (const [option, value, view, noun] of [
  ["--sides", "none", "Backs", "backs"],
  ["--only", "cards", "Rules", "rules pages"],
  ["--only", "rules", "Cards", "cards"],
]) {
  test(`${option} ${value} leaves no ${noun}, and the page says so`, async (t) => {
    const { page } = await preview(t, starterDeck(), option, value);
    await show(page, view);
    assert.ok(await page.getByText(`There are no ${noun} to show.`).isVisible());
    assert.deepEqual(await captions(page), []);
  });
}

test("rules.html opens, and follows a save", async (t) => {
  const deck = starterDeck();
  const { page } = await preview(t, deck);
  await show(page, "Rules");
  const [rules] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: "Open rules.html" }).click()]);
  await rules.getByRole("heading", { name: "Playing" }).waitFor();
  await assertPicturesDraw(rules);
  edit(join(dirname(deck), "rules.md"), "A quick", "A leisurely");
  await rules.getByText("A leisurely").waitFor();
});

test("a card's alt text is its description", async (t) => {
  const { page } = await preview(t, starterDeck());
  const alt = (await figureOf(page, "Comet").locator("img").getAttribute("alt")) ?? "";
  assert.match(alt, /^Comet.*Beats any number\. Score two/);
  assert.doesNotMatch(alt, /\.svg|\*\*/);
});

test("zoom scales the cards, and the guides mark the trim and the safe zone, with a key", async (t) => {
  const { page } = await preview(t, starterDeck());
  const paper = figureOf(page, "Day 1").locator(".paper");
  const width = async () => Math.round((await boxOf(paper)).width);
  // A poker card is 63.5 mm wide, and has 3.175 mm of bleed on each side.
  for (const [zoom, pixels] of Object.entries({ 2: 127, 8: 508 })) {
    await page.getByRole("slider", { name: "Zoom" }).fill(zoom);
    assert.equal(await width(), pixels);
  }
  const key = page.getByRole("list", { name: "Key to the guides" });
  assert.ok(await key.isHidden());
  await page.getByRole("checkbox", { name: "Guides" }).check();
  assert.match(await key.innerText(), /Bleed[^]*Trim[^]*Safe zone/);
  assert.equal(await width(), 559);
  const [edge, trim, safe] = await Promise.all([paper, paper.locator(".trim"), paper.locator(".safe")].map(boxOf));
  assert.equal(Math.round(trim.left - edge.left), 25);
  assert.ok(safe.left > trim.left && safe.bottom < trim.bottom);
  const withGuides = await look(page, "Day 1");
  await assertAccessible(page);
  await page.addStyleTag({ content: ".guide { visibility: hidden; }" });
  assert.ok(!alike(await look(page, "Day 1"), withGuides), "the guides are drawn over the card");
});

test("round and hexagonal cards are cut out, and their guides follow them", async (t) => {
  const sizes = { Round: "circle 50mm", Pointed: "hex 50mm", Flat: "flat hex 50mm", Square: "square" };
  const cards = Object.entries(sizes).map(([name, size]) => `[[cards]]\nname = "${name}"\nsize = "${size}"\n`);
  const { page } = await preview(t, deckOf(cards.join("")));
  for (const name of Object.keys(sizes)) {
    const { x, y } = await boxOf(figureOf(page, name).locator(".paper"));
    const hasCorner = await page.evaluate(([x, y]) => Boolean(document.elementFromPoint(x, y)?.closest(".stock")), [x + 8, y + 8]);
    assert.equal(hasCorner, name === "Square", name);
  }
  await page.getByRole("checkbox", { name: "Guides" }).check();
  const perimeters = { Round: Math.PI * 50, Pointed: 6 * 28.87, Flat: 6 * 28.87 };
  for (const [name, perimeter] of Object.entries(perimeters)) {
    const lines = figureOf(page, name).locator(".trim, .safe");
    const [trim, safe] = await lines.evaluateAll((paths) => paths.map((path) => /** @type {SVGPathElement} */ (path).getTotalLength()));
    assert.ok(Math.abs(trim - perimeter) < 0.5 && safe < trim, `${name}: ${trim} and ${safe} mm`);
  }
});

test("each sight shows a card in colours of its own", async (t) => {
  const { page } = await preview(t, starterDeck());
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
    const deck = starterDeck();
    const { page } = await preview(t, deck);
    await show(page, view);
    const before = await look(page, caption);
    await redrawn(figureOf(page, caption), () => edit(join(dirname(deck), file), from, to, { byRename }));
    assert.ok(!alike(await look(page, caption), before), "the picture has changed");
  });
}

test("the PDFs can be downloaded, but not while the deck has errors", async (t) => {
  const deck = starterDeck();
  const { page } = await preview(t, deck);
  await page.getByRole("button", { name: "Download" }).press("Enter");
  const menu = page.getByRole("region", { name: "Download" });
  for (const name of ["cards.pdf", "backs.pdf", "rules.pdf"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), menu.getByRole("button", { name }).press("Enter")]);
    assert.equal(download.suggestedFilename(), name);
    assert.match(readFileSync(await download.path(), "latin1"), /^%PDF-[^]*%%EOF\s*$/);
  }
  await assertAccessible(page);
  edit(deck, "Beats any", TOO_LONG);
  await menu.getByText("Mend the errors").waitFor();
  assert.deepEqual(await menu.getByRole("button").allInnerTexts(), ["Show the problems"]);
  assert.equal(await page.locator(":focus").innerText(), "Download");
});

test("a deck that the command names never shows the gallery", async (t) => {
  const { page } = await preview(t, starterDeck());
  await page.route("**/page.js", (route) => route.abort());
  await page.reload();
  assert.deepEqual(await page.getByRole("heading").allInnerTexts(), ["Opening your work…"]);
});

test("the gallery needs no state, and a press that comes before one waits for it", async (t) => {
  const { url, stop } = await startPreview();
  t.after(stop);
  const page = await open(t, browser, url);
  await page.getByRole("heading", { name: "Make a card game" }).waitFor();
  // As cutdeck.html has it.
  await page.route(url, (route) => route.fulfill({ path: fileURLToPath(new URL("../../src/studio/page/page.html", import.meta.url)) }));
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => page.route("**/state?after=0", hold));
  await page.reload();
  await page.getByRole("button", { name: "Sausage Snap" }).click();
  await page.getByRole("progressbar", { name: "Starting cutdeck" }).waitFor();
  await (await held).continue();
  await page.getByRole("heading", { level: 1, name: "Sausage Snap" }).waitFor();
});

test("the command's options are shown, and outlast a change to another", async (t) => {
  const { page } = await preview(t, starterDeck(), "--paper", "200x280mm", "--rules-size", "19", "--edition", "large-print");
  await page.getByRole("button", { name: "Options" }).click();
  await page.getByLabel("Copies").fill("2");
  await statusSays(page, "of 10 sheets");
  assert.equal(await page.getByRole("combobox", { name: "Paper" }).inputValue(), "200x280mm");
  assert.equal(await page.getByLabel("Size of the letters").inputValue(), "19");
  assert.ok(await page.getByLabel("Large-print cards").isChecked());
  assert.equal(await page.getByRole("button", { name: "All games" }).count(), 0);
});

test("a long wait has a labelled bar", async (t) => {
  const { page } = await preview(t, starterDeck());
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => page.route("**/downloads/*", hold));
  await page.getByRole("button", { name: "Download" }).click();
  await page.getByRole("button", { name: "cards.pdf" }).click();
  await page.getByRole("progressbar", { name: "Making cards.pdf" }).waitFor();
  await assertAccessible(page);
  await (await held).continue();
  await page.getByRole("progressbar").waitFor({ state: "hidden" });
});

test("in a small window the controls are behind a button", async (t) => {
  const { page } = await preview(t, starterDeck());
  await page.setViewportSize({ width: 320, height: 256 });
  assert.ok(await page.getByLabel("Search").isHidden());
  await page.getByRole("button", { name: "Search and zoom" }).click();
  await page.getByLabel("Search").fill("comet");
  assert.deepEqual(await captions(page), ["4 × Comet"]);
  await assertAccessible(page);
});

test("markup in names, card text and warnings stays text", async (t) => {
  const { page } = await preview(t, AWKWARD);
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "</title><script>alert('name')</script>");
  assert.deepEqual(await captions(page), [`1 × "><img src=x onerror=alert(1)>`, "1 × Long"]);
  assert.equal(await page.getByAltText(`<script>alert('card')</script> & "double" 'single'`).count(), 1);
  await page.locator("#problems").getByText("[A script link](javascript:alert(3))").waitFor();
  assert.equal(await page.locator("body script, [onerror], #problems a").count(), 0);
  await loaded(page);
  await assertAccessible(page);
});

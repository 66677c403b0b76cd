// The ways to start, and what each keeps of the work before.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assertAccessible } from "./checks.js";
import { PHOTOS, YELLOW, drop } from "./editing.js";
import { cutdeck } from "./harness.js";
import { isShowing, onDisk, openStudio } from "./studio.js";

test("the gallery has each bundled deck as `list` describes it, with a small picture", async (t) => {
  const { page } = await openStudio(t);
  await isShowing(page, "Make a card game");
  const tiles = await page.locator("[data-deck]").evaluateAll((all) => all.map(({ dataset, textContent }) => [dataset.deck, textContent]));
  /** @type {Record<string, string>[]} */
  const decks = JSON.parse(cutdeck("list", "--json"));
  assert.deepEqual(tiles, decks.map(({ id, name, description }) => [id, `${name} ${description}`]));

  await page.locator(".tile img").evaluateAll((images) => Promise.all(images.map((image) => /** @type {HTMLImageElement} */ (image).decode())));
  const folder = new URL("../../src/studio/page/", import.meta.url);
  const sizes = readdirSync(folder).filter((name) => name.endsWith(".webp")).map((name) => statSync(new URL(name, folder)).size);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 250_000);
  const ids = await page.locator("[id]").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(ids, [...new Set(ids)]);
  await assertAccessible(page);
});

test("photos that are dropped make a game of pairs, and stay for another game", async (t) => {
  const { page, user } = await openStudio(t);
  await drop(page.getByRole("button", { name: "My photos" }), onDisk({ "notes.txt": "No photo" }));
  await page.getByRole("alert").getByText("no photo to add").waitFor();
  await drop(page.getByRole("button", { name: "My photos" }), onDisk({ ...PHOTOS, "notes.txt": "No photo" }));
  await isShowing(page, "Memory");
  await page.getByText("not added: “notes.txt”").waitFor();
  await page.getByRole("status").getByText("2 of 2 different cards").waitFor();

  await user.press("All games");
  await user.press("Back to Memory");
  await user.press("All games");
  await user.press("Playing Cards");
  await isShowing(page, "Playing Cards");
  await user.openTool("Photos");
  await page.getByRole("region", { name: "Editor" }).getByRole("button", { name: "2.png" }).waitFor();
});

test("a folder gives a spreadsheet its pictures, and that deck is not replaced unasked", async (t) => {
  const { page, user } = await openStudio(t);
  await user.press("My spreadsheet or word list");
  await user.bring("Choose a file", onDisk({ "sun.mp3": "No list" }));
  await page.getByRole("alert").getByText("not a spreadsheet").waitFor();
  const [sheet] = onDisk({ "sky.csv": "name,art\nSun,sun.png\nStar,star.png\n", "art/sun.png": YELLOW, "art/star.png": YELLOW });
  await user.bring("Choose a folder", dirname(sheet));
  await user.press("Best fit");
  await isShowing(page, "Sky");
  assert.deepEqual(await page.getByRole("term").allInnerTexts(), ["Title", "Picture"]);

  await user.press("All games");
  await user.press("Throne Room");
  assert.equal((await user.download("Save project")).name, "sky-project.zip");
  await assertAccessible(page);
  await user.press("Cancel");
  await user.press("Back to Sky");
  await isShowing(page, "Sky");
});

/** The path of a new OpenDocument workbook. @param {Record<string, string[]>} sheets the one column of each */
function workbook(sheets) {
  const row = (/** @type {string} */ cell) => `<table:table-row><table:table-cell office:value-type="string"><text:p>${cell}</text:p></table:table-cell></table:table-row>`;
  const tables = Object.entries(sheets).map(([name, cells]) => `<table:table table:name="${name}">${cells.map(row).join("")}</table:table>`);
  const [first] = onDisk({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": "<manifest:manifest/>",
    "content.xml": `<office:document-content>${tables.join("")}</office:document-content>`,
  });
  execFileSync("python3", ["-m", "zipfile", "-c", "nature.ods", "mimetype", "META-INF", "content.xml"], { cwd: dirname(first) });
  return join(dirname(first), "nature.ods");
}

test("a workbook's other sheets are offered", async (t) => {
  const { page, user } = await openStudio(t);
  await drop(page.getByRole("button", { name: "My spreadsheet" }), [workbook({ beasts: ["name", "Ant", "Bee", "Cat"], plants: ["title", "Oak", "Ivy"] })]);
  await user.press("Best fit");
  await page.getByRole("heading", { name: "3 cards" }).waitFor();
  await user.press("Use “plants”");
  await user.press("Best fit");
  await page.getByRole("button", { name: "Edit Ivy" }).waitFor();
  await page.getByRole("button", { name: "Use “beasts”" }).waitFor();
});

test("a list does not take the photos' place unasked, and Back leads to the gallery", async (t) => {
  const { page, user } = await openStudio(t);
  await user.bring("My photos", onDisk(PHOTOS));
  await isShowing(page, "Memory");
  await page.goBack();
  await user.press("My spreadsheet or word list");
  await user.type("Or type or paste a list", "cat - le chat\ndog - le chien");
  await user.press("Make cards");
  await page.getByRole("dialog").getByText("The photos and cards that you have here will be removed").waitFor();
  await user.press("Cancel");
  await user.press("Back to Memory");
  await page.getByRole("status").getByText("2 of 2 different cards").waitFor();
});

test("a file that is no project is refused at its tile", async (t) => {
  const { page, user } = await openStudio(t);
  await user.bring("A project that I saved", onDisk({ "holiday.zip": "No archive" }));
  await page.getByRole("listitem").filter({ hasText: "A project that I saved" }).getByRole("alert").waitFor();
  await isShowing(page, "Make a card game");
});

test("a typed list with any dash makes flash cards, and a line with none is named", async (t) => {
  const { page, user } = await openStudio(t);
  await user.press("My spreadsheet or word list");
  const list = "T-shirt - le tee-shirt\ngrandmother – la grand-mère\n\ncat - le chat";
  await user.type("Or type or paste a list", `${list}\nhorse`);
  await user.press("Make cards");
  await page.getByText("“horse” has no back").waitFor();
  await user.type("Or type or paste a list", list);
  await user.press("Make cards");
  await page.getByText("3 two-sided flash cards").waitFor();
  await page.getByText("1 × T-shirt", { exact: true }).waitFor();
});

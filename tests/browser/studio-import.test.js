// Bringing cards of one's own: choosing their kind, answering a question, and printing a PDF's cards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessibleNow } from "./checks.js";
import { browser, drop, photo } from "./editing.js";
import { MOUSE, assertFocusInSight, isShowing, onDisk, openStudio } from "./studio.js";

/** @type {Record<string, import("./studio.js").Way>} */
const WAYS = { "by keyboard at 400%": { by: "keyboard", width: 320, height: 200 }, "on a phone": { by: "touch", width: 390, height: 844 } };

/** Of a shape that no usual card has. */
const PICTURES = { "Flag.png": await photo("red", "blue", 700), "Lawn.png": await photo("lime", "lime", 700) };

const NATURE = `beasts:
  - { name: Ant, text: Small }
<b>plants:
  - { name: Oak, text: Le chêne }
  - { name: Ivy, text: Le lierre }
`;

/** Checks the state that a step has left. @param {Awaited<ReturnType<typeof openStudio>>} studio */
async function check({ page, user }) {
  if (user.by === "keyboard") await assertFocusInSight(page);
  await assertAccessibleNow(page);
  assert.doesNotMatch(await page.locator("main").innerText(), /--[a-z]/);
}

/** Waits until each kind shows two cards. @param {import("playwright-core").Page} page */
async function showsKinds(page) {
  await isShowing(page, "What kind of cards?");
  await page.waitForFunction(() => {
    const images = [...document.querySelectorAll(".kinds img")];
    return images.length === 2 * document.querySelectorAll(".kinds li").length && images.every((it) => it instanceof HTMLImageElement && it.naturalWidth > 0);
  });
}

/** A Letter page of six outlined cards. */
async function printAndPlay() {
  const cards = ["Ash", "Elm", "Oak", "Yew", "Fir", "Box"].map((name) => `<div style="box-sizing: border-box; border: 1px solid; padding: 1em">${name}</div>`);
  const page = await browser.newPage();
  await page.setContent(`<body style="margin: 0.5in; display: grid; grid: repeat(2, 3.5in) / repeat(3, 2.5in)">${cards.join("")}`);
  const pdf = await page.pdf({ format: "Letter" });
  await page.close();
  return onDisk({ "trees.pdf": pdf });
}

for (const [name, way] of Object.entries(WAYS)) {
  test(`choose a list and a kind, and then give finished pictures their size, ${name}`, async (t) => {
    const studio = await openStudio(t, way);
    const { page, user } = studio;
    await user.press("My spreadsheet or word list");
    await user.bring("Choose a file", onDisk({ "nature.yaml": NATURE }));
    await isShowing(page, "A question first");
    await check(studio);
    await user.press("Use “<b>plants”");
    await showsKinds(page);
    await check(studio);
    await user.press("Flash cards");
    await page.getByRole("heading", { name: "2 two-sided flash cards" }).waitFor();
    await user.press("Choose another kind");
    await showsKinds(page);
    await user.press("Game cards");
    await page.getByRole("heading", { name: "2 cards" }).waitFor();

    await user.press("All games");
    await user.press("Print cards that I already have");
    await user.bring("Choose a deck list", onDisk({ "mine.txt": "3 Flag\n2 Lawn\n" }));
    await check(studio);
    await user.bring("Choose a PDF or pictures", onDisk(PICTURES));
    await user.press("Replace my work");
    await isShowing(page, "A question first");
    await user.type("Size of a cut card", "big");
    await user.press(/^Use th(is|ese)$/);
    await page.getByRole("alert").getByText("Size of a cut card").waitFor();
    await check(studio);
    await user.type("Size of a cut card", "90x45mm");
    await user.press(/^Use th(is|ese)$/);
    await page.getByRole("heading", { name: /^5 .*cards/ }).waitFor();
    await check(studio);
  });
}

test("a dropped PDF is asked about, and its cards are printed, saved and opened again", async (t) => {
  const studio = await openStudio(t, MOUSE);
  const { page, user } = studio;
  await drop(page.getByRole("heading", { name: "Start with a game" }), await printAndPlay());
  await isShowing(page, "Cards or rules?");
  await check(studio);
  await user.press("Cards to print");
  await isShowing(page, "Trees");
  await page.locator('#table img[data-load="done"]').nth(5).waitFor();
  await user.openTool("Download");
  const cards = await user.download(/^Cards cards\.pdf/);

  await user.openTool("Your work");
  const project = await user.download("Save project");
  await user.press("Forget my work");
  await page.getByRole("dialog").waitFor();
  await user.press("Forget my work");
  await user.bring("A project that I saved", project.path);
  await page.getByRole("status").getByText("6 of 6").waitFor();
  await user.openTool("Download");
  assert.ok((await user.download(/^Cards cards\.pdf/)).bytes.equals(cards.bytes));
});

test("pictures that are dropped beside the tiles are shown as each kind, and pairs of them are photos to edit", async (t) => {
  const { page, user } = await openStudio(t);
  await drop(page.getByRole("heading", { name: "Start with a game" }), onDisk(PICTURES));
  await showsKinds(page);
  await user.press("Pairs to match");
  await isShowing(page, "Memory");
  await page.getByRole("region", { name: "Editor" }).getByRole("button", { name: "Lawn" }).first().waitFor();
});

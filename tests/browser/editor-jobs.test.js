// What a parent does with photos, in bundled games. They run on either host.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible } from "./checks.js";
import { PHOTOS, YELLOW, button, drop, openEditor, pickFiles, saved, saving, says, shows, tabTo } from "./editing.js";
import { newFolder } from "./harness.js";
import { MOUSE, onDisk, openStudio } from "./studio.js";

/** @import { Page } from "playwright-core" */

/**
 * A bundled game with no photos yet, and the editor open.
 * @param {import("node:test").TestContext} t
 * @param {string} deck
 */
async function openGame(t, deck) {
  const { page, user } = await openStudio(t, { ...MOUSE, height: 900 });
  if (deck === "memory") {
    // The gallery begins this one only with a photo.
    await user.bring("My photos", onDisk({ "9.png": YELLOW }));
    await button(page, "9.png").click();
    await user.press("Remove");
  } else {
    await page.locator(`[data-deck="${deck}"]`).click();
  }
  await openEditor(page);
  return page;
}

/**
 * The same, with the two photos on its first cards.
 * @param {import("node:test").TestContext} t
 * @param {string} deck
 */
async function withPhotos(t, deck) {
  const page = await openGame(t, deck);
  await pickFiles(page, "Add photos", PHOTOS);
  await says(page, "Added 2 photos.");
  await saved(page);
  return page;
}

/** A photo whose bytes differ from those of any other seed. @param {string} seed */
const unique = (seed) => Buffer.concat([YELLOW, Buffer.from(seed)]);

/** Where the photo lies behind its window. @param {Page} page */
const framing = (page) => page.locator("#framed").evaluate((image) => ["x", "y", "width"].map((name) => image.getAttribute(name)).join());

test("many photos are added as one step, and the panel names those that are not", async (t) => {
  const page = await openGame(t, "playing-cards");
  await says(page, "This game takes up to 14 photos.");
  await assertAccessible(page);
  const others = { "film.mov": Buffer.from("film"), "IMG_1.AAE": Buffer.from("edit"), "torn.png": YELLOW.subarray(0, 200), "copy.png": PHOTOS["1.png"] };
  await pickFiles(page, "Add photos", { ...PHOTOS, ...others });
  for (const words of ["Added 2 photos.", "not added: “film.mov” and “IMG_1.AAE”.", "torn.png", "not added again: “copy.png”", "room for 12 more"]) {
    await says(page, words);
  }
  await shows(page, "King of diamonds", "lime");
  await button(page, "1.png On King of hearts").waitFor();
  await assertAccessible(page);
  await button(page, "Undo").click();
  await says(page, "Undid adding 2 photos.");
  assert.equal(await page.locator("#photo-grid button").count(), 0);
});

test("a folder that is dropped anywhere keeps its sets, and one can be picked", async (t) => {
  const page = await openGame(t, "snap");
  const [folder, more] = [newFolder(), newFolder()];
  for (const set of ["cats", "dogs"]) {
    mkdirSync(join(folder, set));
    for (let number = 1; number <= 7; number++) writeFileSync(join(folder, set, `${number}.png`), unique(set + number));
  }
  await drop(page.locator("#name"), [folder]);
  await says(page, "Added 14 photos.");
  await button(page, "dogs/7.png On Dogs 7").waitFor();

  writeFileSync(join(more, "IMG_9.png"), PHOTOS["2.png"]);
  writeFileSync(join(more, "art.toml"), '[IMG_9]\ncaption = "<b>Rex</b>"\n');
  await pickFiles(page, "Add a folder", more);
  await button(page, /^<b>Rex<\/b> /).waitFor();
});

test("by keyboard at 400%, one photo goes on two cards, and another is removed", async (t) => {
  const page = await withPhotos(t, "playing-cards");
  await page.setViewportSize({ width: 320, height: 256 });
  const { keyboard } = page;
  await tabTo(page, "#photo-grid button");
  await keyboard.press("Enter");
  await tabTo(page, "#target");
  await keyboard.type("Queen of hearts");
  await tabTo(page, "#put");
  await keyboard.press("Enter");
  await tabTo(page, "#share");
  await keyboard.press("Enter");
  await says(page, "On King of hearts and Queen of hearts.");

  await keyboard.press("Escape");
  await keyboard.press("ArrowRight");
  await keyboard.press("Enter");
  await tabTo(page, "#remove");
  await keyboard.press("Enter");
  await says(page, "Removed “2.png”.");
  assert.equal(await page.locator("#photo-grid button").count(), 1);
  await keyboard.press("Control+z");
  await says(page, "Undid removing “2.png”, on King of diamonds.");
  await assertAccessible(page);
});

test("in Snap, a caption keeps the picked card, is one step, and a photo is not shared", async (t) => {
  const page = await withPhotos(t, "snap");
  await says(page, "it still needs 12 more");
  await button(page, "Edit Picture 2").click();
  const caption = page.getByLabel("Caption", { exact: true });
  for (const letters of ["Rex", " and Tom"]) await saving(page, () => caption.pressSequentially(letters));
  await page.locator("figure.picked", { hasText: "Rex and Tom" }).waitFor();
  assert.equal(await page.locator(":focus").getAttribute("id"), "caption");
  await button(page, "Undo").click();
  await page.locator("figure.picked", { hasText: "Picture 2" }).waitFor();
  assert.equal(await caption.inputValue(), "");

  await button(page, "1.png On Picture 1").click();
  await says(page, "a photo cannot be on two cards");
  assert.equal(await button(page, "Use it here too").count(), 0);
  await button(page, "Swap the two").click();
  await shows(page, "Picture 1", "lime");
});

test("a caption that was just typed survives a reload", async (t) => {
  const page = await withPhotos(t, "snap");
  await button(page, "Edit Picture 1").click();
  const status = await page.getByLabel("Caption", { exact: true }).evaluate((/** @type {HTMLInputElement} */ field) => {
    field.value = "Grandma";
    field.dispatchEvent(new Event("input"));
    return document.getElementById("saved")?.textContent;
  });
  assert.equal(status, "Saving…");
  await page.reload();
  await button(page, "Edit Grandma").waitFor();
});

test("the wheel and a swipe leave the framing alone, and buttons or a finger move it", async (t) => {
  const page = await withPhotos(t, "playing-cards");
  await button(page, "Edit King of hearts").click();
  const stage = page.locator("#stage");
  const before = await framing(page);
  await stage.click();
  await page.mouse.wheel(0, -40);
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => document.getElementById("side-scroller")?.scrollTop);
  assert.equal(await framing(page), before);

  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  const swipe = async () => {
    await stage.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await stage.boundingBox()) ?? assert.fail();
    const at = (/** @type {number} */ moved) => [{ x: x + width / 2 + moved, y: y + height / 2 }];
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const moved of [10, 20, 40]) await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(moved) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await saving(page, swipe);
  assert.equal(await framing(page), before);
  await button(page, "Move it with a finger").click();
  await saving(page, swipe);
  const swiped = await framing(page);
  assert.notEqual(swiped, before);
  await saving(page, () => button(page, "Move left").click());
  assert.notEqual(await framing(page), swiped);
});

test("undo shows a card that is out of view", async (t) => {
  const page = await withPhotos(t, "playing-cards");
  const card = button(page, "Edit King of hearts");
  await card.click();
  await saving(page, () => button(page, "Turn right").click());
  await button(page, "All photos").click();
  await page.getByRole("radio", { name: "Backs" }).check();
  await button(page, "Undo").click();
  await says(page, "Undid turning “1.png”, on King of hearts.");
  await page.locator("figure.picked").filter({ has: card }).waitFor();
  assert.equal(await page.locator(":focus").getAttribute("id"), "undo");
});

test("a memory game invites photos, and each is turned, captioned or made the back", async (t) => {
  const page = await openGame(t, "memory");
  await says(page, "made from your photos");
  await pickFiles(page, "Add photos", PHOTOS);
  await button(page, "Edit Picture 1").click();
  await button(page, "Turn right").click();
  await shows(page, "Picture 1", "red", [0.5, 0.25]);
  await page.getByLabel("Caption", { exact: true }).fill("Rex");
  await page.locator("figure.picked", { hasText: "Rex" }).waitFor();
  await assertAccessible(page);

  await button(page, "Edit Picture 2").click();
  await button(page, "Put it on the back").click();
  await says(page, "The photo is now on the back.");
  await page.getByRole("radio", { name: "Backs" }).check();
  await shows(page, "Back", "lime");
});

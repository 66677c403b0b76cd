// A parent's jobs, each written once, and done in each way of working the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assertAccessibleNow } from "./checks.js";
import { PHOTOS } from "./editing.js";
import { cutdeckIn } from "./harness.js";
import { MOUSE, assertFocusInSight, isShowing, onDisk, openStudio } from "./studio.js";

/** @typedef {Awaited<ReturnType<typeof openStudio>>} Studio */

/** @type {Record<string, import("./studio.js").Way>} */
const WAYS = {
  "by mouse": MOUSE,
  "by keyboard": { ...MOUSE, by: "keyboard" },
  "by keyboard at 200%": { by: "keyboard", width: 640, height: 400 },
  "by keyboard at 400%": { by: "keyboard", width: 320, height: 200 },
  "on a phone": { by: "touch", width: 390, height: 844 },
};

/** Checks the state that a step has left. @param {Studio} studio */
async function check({ page, user }) {
  if (user.by === "keyboard") await assertFocusInSight(page);
  await assertAccessibleNow(page);
  const strips = await page.evaluate(() => {
    const scrolls = (/** @type {Element} */ it) => /auto|scroll/.test(getComputedStyle(it).overflowY) && it.scrollHeight > it.clientHeight;
    const panes = [...document.querySelectorAll("main :not(dialog, textarea)")].filter(scrolls);
    return panes.filter((pane) => innerWidth < 896 || pane.clientHeight < 400).map(({ id }) => id);
  });
  assert.deepEqual(strips, []);
}

/** @param {Studio} studio */
async function startFromList({ page, user }) {
  await isShowing(page, "Make a card game");
  await assertAccessibleNow(page);
  await user.press("My spreadsheet or word list");
  await user.type("paste a list", "cat - le chat\ndog - le chien\n<b>owl - le hibou");
  await check({ page, user });
  await user.press("Make cards");
  await page.getByRole("heading", { name: "3 two-sided flash cards" }).waitFor();
  await check({ page, user });
}

/** @param {Studio} studio */
async function chooseOptions({ page, user }) {
  await user.openTool("Options");
  await user.type("Name of the game", "French");
  await isShowing(page, "French");
  await user.tick("Large-print cards");
  await user.select("Paper", "US Letter");
  await user.choose("turned by the printer");
  await user.choose("Short edge");
  await user.type("Copies", "3");
  await page.getByRole("img", { name: /^cards\.pdf, page/ }).first().waitFor();
  await user.unfold("Printer test");
  assert.match((await user.download("test sheet")).bytes.toString("latin1"), /^%PDF-/);
  for (const [scale, reading] of Object.entries({ Top: "1.5", Middle: "-1", Bottom: "2" })) await user.type(`${scale} scale`, reading);
  await user.press("Use these readings");
  await page.getByText(/^In use: .*1\.75/).waitFor();
  await check({ page, user });
}

/** @param {Studio} studio */
async function downloadAndRebuild({ page, user }) {
  await user.press("Next: get the files");
  await page.getByRole("listitem").getByText(/short edge/).waitFor();
  const cards = await user.download(/^Cards cards\.pdf/);
  await user.unfold("from the command line");
  await page.getByText("Save the project first").waitFor();
  const project = await user.download("Save project");
  await check({ page, user });

  const [, ...args] = (await page.getByRole("definition").first().innerText()).split(" ");
  const folder = dirname(project.path);
  const [file] = cutdeckIn(folder, [...args, "--output", "out"]).match(/out\/[\w-]+/) ?? [""];
  assert.ok(readFileSync(join(folder, file, "cards.pdf")).equals(cards.bytes), "the command gives the same cards");
  assert.ok(cards.bytes.includes("612.0 792.0]") && cards.bytes.includes("DuplexFlipShortEdge"), "they are for Letter, and the short edge");
  return project.path;
}

/**
 * @param {Studio} studio
 * @param {string} project
 */
async function comeBack({ page, user }, project) {
  await page.reload();
  await isShowing(page, "French");
  await user.openTool("Your work");
  await check({ page, user });
  await user.press("Forget my work");
  await page.getByRole("dialog", { name: "Save your work first?" }).waitFor();
  await check({ page, user });
  await user.press("Forget my work");
  await isShowing(page, "Make a card game");
  await user.bring("A project that I saved", project);
  await isShowing(page, "French");
  await user.openTool("Options");
  assert.equal(await page.getByRole("spinbutton", { name: "Copies" }).inputValue(), "3");
  assert.ok(await page.getByRole("checkbox", { name: "Large-print cards" }).isChecked());
}

/** @param {Studio} studio */
async function mendAProblem({ page, user }) {
  await user.press("All games");
  await user.bring("My photos", onDisk(PHOTOS));
  await user.press("Replace my work");
  await isShowing(page, "Memory");
  await user.press("All games");
  await user.press("Sausage Snap");
  await page.getByRole("region", { name: "Problems" }).getByRole("button", { name: "Add photos" }).waitFor();
  await check({ page, user });
  await user.bring("Add photos", onDisk({ "notes.txt": "No photo" }));
  await page.getByRole("alert").getByText("no photo to add").waitFor();
}

for (const [name, way] of Object.entries(WAYS)) {
  test(`start, choose, download, come back and meet a problem, ${name}`, async (t) => {
    const studio = await openStudio(t, way);
    await startFromList(studio);
    await chooseOptions(studio);
    await comeBack(studio, await downloadAndRebuild(studio));
    await mendAProblem(studio);
  });
}

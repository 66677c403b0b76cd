// A bundled game's options and downloads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertAccessibleNow } from "./checks.js";
import { isShowing, openStudio } from "./studio.js";

/** Waits until a picture is on screen. @type {(page: import("playwright-core").Page, caption: string) => Promise<unknown>} */
const inSight = (page, caption) =>
  page.waitForFunction((caption) => {
    const boxes = [...document.querySelectorAll("figure")].filter((it) => it.textContent.includes(caption)).map((it) => it.getBoundingClientRect());
    return boxes.some(({ top, bottom }) => top < innerHeight - 200 && bottom > 200);
  }, caption);

test("each option shows what it changes, and the command has them all", async (t) => {
  const { page, user } = await openStudio(t);
  await user.press("Stool School");
  await isShowing(page, "Stool School");
  assert.ok(await page.getByRole("radio", { name: "Family" }).isChecked());
  await user.choose("Original");
  await user.tick("Low ink");
  // Until the original wording has come, the family one would change no card.
  await page.locator("#command-list", { hasText: "--edition low-ink" }).waitFor({ state: "attached" });
  await inSight(page, "Back");
  await user.choose("Family");
  await inSight(page, "Bottom Burp");
  await user.choose("Folded");
  await page.getByRole("group", { name: "turns over" }).waitFor({ state: "hidden" });
  await inSight(page, "cards.pdf");
  await user.select("Size of the letters", "24 point");
  await user.choose("Yellow on black");
  await inSight(page, "rules-large-print.pdf, page 1");
  await assertAccessible(page);

  // The game that is open keeps its options when its tile is pressed again.
  await user.press("All games");
  await user.press("Match the colour");
  await user.openTool("Download");
  await user.unfold("from the command line");
  const command = await page.getByRole("definition").first().innerText();
  for (const words of ["build stool", "--edition family,low-ink", "--sides fold", "--rules-size 24", "--rules-colors yellow-on-black"]) {
    assert.ok(command.includes(words), `${command} has ${words}`);
  }
  assert.ok(await page.getByText("Save the project first").isHidden());
});

test("a wrong number or reading is refused in place, and readings can be forgotten", async (t) => {
  const { page, user } = await openStudio(t);
  await user.press("Sausage Snap");
  await user.type("Copies", "0");
  await page.keyboard.press("Tab");
  await page.getByRole("alert").getByText("1 or more").waitFor();
  assert.equal(await page.getByRole("spinbutton", { name: "Copies" }).inputValue(), "1");

  await user.unfold("Printer test");
  for (const scale of ["Top", "Middle", "Bottom"]) await user.type(`${scale} scale`, scale === "Top" ? "15" : "1");
  await user.press("Use these readings");
  await page.getByRole("alert").getByText("No scale reads 15").waitFor();
  await user.type("Top scale", "1");
  await user.press("Use these readings");
  await user.press("Forget the readings");
  await page.getByText("In use:").waitFor({ state: "hidden" });
  assert.equal(await page.locator(":focus").innerText(), "Printer test");
});

test("the files come singly or as one ZIP, and rules.html opens", async (t) => {
  const { page, user } = await openStudio(t);
  await user.press("Sausage Snap");
  await user.openTool("Download");
  const panel = page.getByRole("region", { name: "Download" });
  assert.equal((await user.download(/^Box/)).name, "box.pdf");
  await panel.getByRole("listitem").getByText(/box\.pdf in your downloads\.\s+\w/).waitFor();
  await user.unfold("More forms of the rules");
  await user.unfold("More extras");
  assert.match(String((await user.download("Rules as plain text")).bytes), /Sausage Snap/i);

  const names = (await panel.getByRole("listitem").locator("small").allInnerTexts()).map((about) => about.split(",")[0]);
  assert.ok(names.includes("leaflet.pdf") && names.includes("labels.brf"));
  const zip = await user.download("everything");
  assert.equal(zip.name, "sausage-snap-to-print.zip");
  assert.deepEqual(names.filter((name) => !zip.bytes.includes(name)), []);
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessibleNow(page);

  await user.choose(/^Rules$/);
  const [rules] = await Promise.all([page.waitForEvent("popup"), user.press("Open rules.html")]);
  await rules.getByRole("heading", { name: "Sausage Snap" }).waitFor();
});

// cutdeck.html keeps the work in the browser, says so when it cannot, and forgets it when asked.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { PHOTOS, YELLOW, button, pickFiles, says, shows } from "./editing.js";
import { caption, cardsOf, openTab, ordinaryWindow, privateWindow, startMemory, test } from "./filing.js";
import { newFolder } from "./harness.js";
import { isShowing, onDisk } from "./studio.js";

/** @import { Tab } from "./filing.js" */

/** A memory game whose photos are then deleted from the disk. @param {Tab} tab */
async function workOnDeletedPhotos(tab) {
  const photos = onDisk(PHOTOS);
  await startMemory(tab, photos);
  photos.forEach((path) => rmSync(path));
  await caption(tab, "Picture 2", "Rex");
  return cardsOf(tab);
}

/** @type {(tab: Tab, cards: Buffer) => Promise<void>} */
async function assertKept(tab, cards) {
  await shows(tab.page, "Rex", "lime");
  assert.ok((await cardsOf(tab)).equals(cards), "the cards are the same");
}

/** @type {(tab: Tab, words: string) => Promise<void>} */
const warns = ({ page }, words) => page.getByRole("banner").getByRole("alert").getByText(words).waitFor();

test("work outlives its originals, a reload and the browser", async (t) => {
  const profile = newFolder();
  const context = await ordinaryWindow(t, profile);
  const tab = await openTab(t, context);
  const cards = await workOnDeletedPhotos(tab);
  await tab.page.reload();
  await assertKept(tab, cards);
  await context.close();
  await assertKept(await openTab(t, await ordinaryWindow(t, profile)), cards);
});

test("in a private window, work outlives its originals and a reload", async (t) => {
  const tab = await openTab(t, await privateWindow(t));
  const cards = await workOnDeletedPhotos(tab);
  await tab.page.reload();
  await assertKept(tab, cards);
});

test("a second tab takes the work over, and the first cannot spoil it", async (t) => {
  const context = await privateWindow(t);
  const first = await openTab(t, context);
  await startMemory(first, onDisk(PHOTOS));
  const second = await openTab(t, context);
  await caption(second, "Picture 2", "Rex");

  await warns(first, "open in another tab");
  await pickFiles(first.page, "Add photos", { "3.png": YELLOW });
  await says(first.page, "Nothing was changed.");
  await first.page.reload();
  await shows(first.page, "Rex", "lime");
  assert.equal(await button(first.page, /^Edit /).count(), 2);
  await warns(second, "open in another tab");
});

/** The browser may be deleting some of them, and grep passes over those. @type {(folder: string, text: string) => string} */
const filesHolding = (folder, text) => spawnSync("grep", ["-rlsF", text, folder], { encoding: "utf8" }).stdout;

test("forgetting leaves no photo in the browser's folder, not even one that was removed", async (t) => {
  const profile = newFolder();
  const context = await ordinaryWindow(t, profile);
  const tab = await openTab(t, context);
  const { page, user } = tab;
  const marked = (/** @type {Buffer} */ photo) => Buffer.concat([photo, Buffer.from("a private photo")]);
  await startMemory(tab, onDisk({ "1.png": marked(YELLOW), "2.png": marked(PHOTOS["2.png"]) }));
  assert.match(filesHolding(profile, "a private photo"), /IndexedDB/);
  await user.press("Edit Picture 2");
  await user.press("Remove");
  await user.openTool("Your work");
  await user.press("Forget my work");
  await page.getByRole("dialog").waitFor();
  await user.press("Forget my work");
  await isShowing(page, "Make a card game");
  // The browser deletes its files a little later.
  for (let looks = 0; looks < 30 && filesHolding(profile, "a private photo"); looks++) await page.waitForTimeout(1000);
  await context.close();
  assert.equal(filesHolding(profile, "a private photo"), "");

  const next = await openTab(t, await ordinaryWindow(t, profile));
  await next.user.press("Playing Cards");
  await next.user.openTool("Photos");
  await says(next.page, "This game takes up to 14 photos.");
  assert.equal(await next.page.locator("#photo-grid button").count(), 0);
});

test("with storage refused, it works, says that nothing is kept, and asks before a reload", async (t) => {
  const context = await privateWindow(t);
  await context.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
  });
  const tab = await openTab(t, context);
  const { page, user } = tab;
  await warns(tab, "does not let cutdeck keep your work");
  const cards = await workOnDeletedPhotos(tab);
  await user.openTool("Your work");
  assert.match(await page.locator("#keeping").innerText(), /^This browser does not let/);
  const project = await user.download("Save project");

  const asking = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.reload();
  assert.equal(await asking, "beforeunload");
  await user.bring("A project that I saved", project.path);
  await assertKept(tab, cards);
});

test("when storage is full it says so, and keeps everything once there is room", async (t) => {
  const tab = await openTab(t, await privateWindow(t));
  const { page } = tab;
  await startMemory(tab, onDisk({ "1.png": PHOTOS["1.png"] }));
  const put = await page.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota is used up.", "QuotaExceededError");
    };
    return put;
  });
  await pickFiles(page, "Add photos", { "2.png": PHOTOS["2.png"] });
  await warns(tab, "no room");
  await says(page, "Changes are not being saved.");

  await put.evaluate((put) => void (IDBObjectStore.prototype.put = put));
  await caption(tab, "Picture 2", "Rex");
  await says(page, "Saved in this browser.");
  await page.reload();
  await shows(page, "Rex", "lime");
});

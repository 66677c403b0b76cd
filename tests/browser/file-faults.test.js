// A fault in the engine of cutdeck.html loses no work, and always leaves a way on.
import assert from "node:assert/strict";
import { assertAccessible } from "./checks.js";
import { PHOTOS, YELLOW, button, pickFiles, says, shows } from "./editing.js";
import { caption, cardsOf, openTab, privateWindow, startMemory, test } from "./filing.js";
import { FILE, isShowing, onDisk } from "./studio.js";

/** @import { Tab } from "./filing.js" */

/** Runs in the worker, before its own script. The engine traps in an order that is marked, or on reading marked content. */
function trapInWorker() {
  let marks = { isFatal: false, fatalId: "" };
  addEventListener("message", ({ data }) => (marks = data));
  /** @type {(code: WebAssembly.Module, imports: WebAssembly.Imports) => Promise<WebAssembly.Instance>} */
  const instantiate = async (code, imports) => {
    const trapping = Object.entries(imports.worker).map(([name, call]) => [
      name,
      (/** @type {bigint[]} */ ...args) => {
        const result = /** @type {Function} */ (call)(...args);
        const isFatalRead = name === "read_content" && String(BigInt.asUintN(64, args[0])) === marks.fatalId;
        if (marks.isFatal || isFatalRead) throw new WebAssembly.RuntimeError("unreachable");
        return result;
      },
    ]);
    return new WebAssembly.Instance(code, { worker: Object.fromEntries(trapping) });
  };
  Object.assign(WebAssembly, { instantiate });
}

/** Runs in the page. It marks what `breakAt` has named. @param {string} trap */
function markOrders(trap) {
  addEventListener("DOMContentLoaded", () => document.getElementById("packed-worker")?.prepend(`(${trap})();`), { capture: true });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (/** @type {{kind: string, address?: string, files?: {path: string, id: string}[]}} */ order) {
    const fault = sessionStorage.getItem("fault") || "none";
    if (fault === "hang" && order.kind === "work") return;
    const isFatal = (order.address ?? order.kind).startsWith(fault);
    postMessage.call(this, { ...order, isFatal, fatalId: order.files?.find(({ path }) => path === fault)?.id });
  };
}

/** From now on. It is a kind of order, the start of an address, a photo's name, "hang" or nothing. @type {(tab: Tab, fault: string) => Promise<void>} */
const breakAt = ({ page }, fault) => page.evaluate((fault) => sessionStorage.setItem("fault", fault), fault);

/** @param {import("node:test").TestContext} t */
async function openBreakable(t) {
  const context = await privateWindow(t);
  await context.addInitScript(markOrders, String(trapInWorker));
  return openTab(t, context);
}

/** A memory game with a caption, built to its end. @param {import("node:test").TestContext} t */
async function withWork(t) {
  const tab = await openBreakable(t);
  await startMemory(tab, onDisk(PHOTOS));
  await caption(tab, "Picture 2", "Rex");
  const cards = await cardsOf(tab);
  await tab.user.openTool("Photos");
  return { ...tab, cards };
}

/** @param {Tab} tab */
const rescue = ({ page }) => page.getByRole("dialog", { name: "cutdeck cannot make the cards" });

/** Adds a photo, after which no build ends. @param {Tab} tab */
async function addAndBreak(tab) {
  await breakAt(tab, "work");
  await pickFiles(tab.page, "Add photos", { "3.png": YELLOW });
  await rescue(tab).waitFor();
}

test("a fault in a change, a download or a picture costs only that", async (t) => {
  const tab = await withWork(t);
  const { page, user } = tab;
  await breakAt(tab, "/edit/do");
  await user.press("Edit Rex");
  await user.press("Turn right");
  await says(page, "Nothing was changed. cutdeck ran out of memory");

  await breakAt(tab, "/downloads/");
  await user.openTool("Download");
  await user.press(/^Cards cards\.pdf/);
  await page.getByRole("region", { name: "Download" }).getByRole("alert").getByText("Your work is as it was.").waitFor();

  await breakAt(tab, "/pictures/");
  await user.choose("Backs");
  await page.locator('#table [data-load="failed"]').waitFor();
  await breakAt(tab, "");
  assert.ok((await cardsOf(tab)).equals(tab.cards), "the cards are the same");
});

test("a photo that the engine dies of is named, and the others are added", async (t) => {
  const tab = await withWork(t);
  await breakAt(tab, "fatal.png");
  await pickFiles(tab.page, "Add photos", { "3.png": YELLOW, "fatal.png": Buffer.concat([YELLOW, Buffer.from("!")]) });
  await says(tab.page, "“fatal.png” was left out");
  await says(tab.page, "Added 1 photo.");
  await shows(tab.page, "Picture 3", "yellow");
});

test("photos that are decoded ahead give the same cards as those whose decoders die", async (t) => {
  const photos = onDisk({ ...PHOTOS, "3.png": YELLOW, "4.png": Buffer.concat([YELLOW, Buffer.from("!")]) });
  const cards = [];
  for (const fault of ["", "decode", "adopt"]) {
    const tab = await openBreakable(t);
    await breakAt(tab, fault);
    await startMemory(tab, photos);
    await says(tab.page, "Added 4 photos.");
    cards.push(await cardsOf(tab));
    await tab.page.close();
  }
  assert.ok(cards[1].equals(cards[0]) && cards[2].equals(cards[0]));
});

test("work that cannot be built can be saved, and taken back a step", async (t) => {
  const tab = await withWork(t);
  const { page, user } = tab;
  await addAndBreak(tab);
  await page.keyboard.press("Escape");
  await rescue(tab).waitFor();
  await assertAccessible(page);
  const { bytes } = await user.download("Save project");
  assert.ok(bytes.includes(YELLOW) && bytes.includes(PHOTOS["2.png"]), "it has the photos, old and new");

  await breakAt(tab, "");
  await user.press("Go back");
  await rescue(tab).waitFor({ state: "detached" });
  assert.ok((await cardsOf(tab)).equals(tab.cards), "the cards are as before the change");
});

test("it can be tried again, after a reload too, or forgotten", async (t) => {
  const tab = await withWork(t);
  const { page, user } = tab;
  await addAndBreak(tab);
  await page.reload();
  await rescue(tab).waitFor();
  await breakAt(tab, "");
  await user.press("Try again");
  await shows(page, "Picture 3", "yellow");
  await shows(page, "Rex", "lime");

  await breakAt(tab, "work");
  await page.reload();
  await rescue(tab).waitFor();
  await breakAt(tab, "");
  page.once("dialog", (dialog) => dialog.accept());
  await user.press("Forget my work");
  await user.press("Playing Cards");
  await user.openTool("Photos");
  await says(page, "This game takes up to 14 photos.");
  assert.equal(await page.locator("#photo-grid button").count(), 0);
});

test("a first game that cannot be built is taken back to the gallery", async (t) => {
  const tab = await openBreakable(t);
  const { page, user } = tab;
  // A refusal shows that the engine has started.
  await user.bring("A project that I saved", onDisk({ "holiday.zip": "No archive" }));
  await page.getByRole("listitem").getByRole("alert").waitFor();
  await breakAt(tab, "work");
  await user.press("Sausage Snap");
  await rescue(tab).waitFor();
  await breakAt(tab, "");
  await user.press("Go back");
  await user.press("Throne Room");
  await isShowing(page, "Throne Room");
});

test("a build that never ends is not begun a fourth time unasked", async (t) => {
  const tab = await withWork(t);
  await breakAt(tab, "hang");
  for (let reloads = 0; reloads < 4; reloads++) {
    await Promise.all([reloads < 3 ? tab.page.waitForEvent("worker") : rescue(tab).waitFor(), tab.page.reload()]);
  }
  await breakAt(tab, "");
  await tab.user.press("Try again");
  await shows(tab.page, "Rex", "lime");
});

test("an engine that cannot start says so, and can be tried again", async (t) => {
  const tab = await openBreakable(t);
  const { page, user } = tab;
  await breakAt(tab, "open");
  await page.reload();
  await rescue(tab).getByText("cutdeck could not start").waitFor();
  assert.deepEqual(await rescue(tab).getByRole("button").allInnerTexts(), ["Try again"]);
  await breakAt(tab, "");
  await user.press("Try again");
  await user.press("Sausage Snap");
  await button(page, "Download").waitFor();
});

test("a browser with no WebAssembly is told what to do", async (t) => {
  const context = await privateWindow(t);
  await context.addInitScript(() => Reflect.deleteProperty(globalThis, "WebAssembly"));
  const page = await context.newPage();
  // It stops reading the file, so there is no load to wait for.
  await page.goto(FILE, { waitUntil: "commit" });
  await page.getByText("Open this file in a recent Chrome, Edge, Firefox or Safari.").waitFor();
  assert.deepEqual(await page.pageErrors(), []);
});

test("a rulebook that the engine dies of is named, and the next one opens", async (t) => {
  const tab = await openBreakable(t);
  await breakAt(tab, "torn.pdf");
  await tab.user.press("Make rules easier to read");
  await tab.user.bring("Choose a file", onDisk({ "torn.pdf": "%PDF-1.7" }));
  await tab.page.getByRole("alert").getByText("cutdeck could not read “torn.pdf”").waitFor();
  await tab.user.bring("Choose a file", onDisk({ "rummy.md": "# Rummy\n\nDeal seven each.\n" }));
  await isShowing(tab.page, "Rummy");
});

test("a PDF of cards that the engine dies of is named, and the work stays", async (t) => {
  const tab = await withWork(t);
  const { page, user } = tab;
  await breakAt(tab, "torn.pdf");
  await user.press("All games");
  await user.press("Print cards that I already have");
  await user.bring("Choose a PDF or pictures", onDisk({ "torn.pdf": "%PDF-1.7" }));
  await user.press("Replace my work");
  await page.getByRole("alert").getByText("cutdeck could not read “torn.pdf”").waitFor();
  await user.press("Back to Memory");
  assert.ok((await cardsOf(tab)).equals(tab.cards), "the cards are the same");
});

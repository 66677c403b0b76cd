// "Make rules easier to read": another game's rules, from a file or pasted, corrected beside their pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assertAccessibleNow, open } from "./checks.js";
import { browser, drop } from "./editing.js";
import { cutdeckIn, startPreview } from "./harness.js";
import { FILE, MOUSE, User, assertFocusInSight, isShowing, onDisk, openStudio } from "./studio.js";

/**
 * @import { Page } from "playwright-core"
 * @typedef {Awaited<ReturnType<typeof openStudio>>} Studio
 */

const RUMMY = "# Rummy\n\n## Setup\n\nDeal **seven** tiles {{ each }}.\n";

/** @param {Page} page */
const words = (page) => page.getByRole("textbox", { name: "The words of the rules" });

/** Waits until a page that is drawn has these words. @type {(page: Page, text: string) => Promise<void>} */
async function prints(page, text) {
  await page.locator("#table").scrollIntoViewIfNeeded();
  await page.locator("#pictures").getByRole("img", { name: text }).first().waitFor();
}

/** @type {(studio: Studio, text: string) => Promise<void>} */
async function paste({ page, user }, text) {
  await user.press("Make rules easier to read");
  await user.type("Or type or paste the rules", text);
  await user.press("Make large print");
  await words(page).waitFor();
}

/** Checks the state that a step has left. @param {Studio} studio */
async function check({ page, user }) {
  if (user.by === "keyboard") await assertFocusInSight(page);
  await assertAccessibleNow(page);
  assert.doesNotMatch(await page.locator("body").innerText(), /\b(cards?|deck|backs)\b/i);
}

/** @type {Record<string, import("./studio.js").Way>} */
const WAYS = {
  "by mouse": MOUSE,
  "by keyboard at 400%": { by: "keyboard", width: 320, height: 200 },
  "on a phone": { by: "touch", width: 390, height: 844 },
};

for (const [name, way] of Object.entries(WAYS)) {
  test(`paste rules, correct them, choose, download and come back, ${name}`, async (t) => {
    const studio = await openStudio(t, way);
    const { page, user } = studio;
    await user.press("Make rules easier to read");
    await user.type("Or type or paste the rules", RUMMY);
    await check(studio);
    await user.press("Make large print");
    await isShowing(page, "Rummy");
    assert.equal(await words(page).inputValue(), RUMMY);
    await check(studio);

    const corrected = `${RUMMY.replace("Rummy", "Gin")}\n- Knock to end.\n`;
    await user.type("The words of the rules", corrected);
    await isShowing(page, "Gin");
    await user.openTool("Options");
    await user.select("Paper", "US Letter");
    await user.choose("Sideways");
    await user.select("Size of the letters", "24 point");
    await user.choose("Yellow on black");
    await user.select("Language", "French");
    await page.locator("#rules-text[lang=fr]").waitFor();
    await user.press("Next: get the files");
    const pdf = await user.download(/^Rules in large print/);
    assert.ok(pdf.bytes.includes("792.0 612.0]"), "it is on Letter, sideways");
    assert.equal((await user.download(/rules\.md/)).bytes.toString(), `---\nlang: fr\n---\n\n${corrected}`);
    await check(studio);

    await user.unfold("from the command line");
    const project = await user.download("Save project");
    const [, ...args] = (await page.getByRole("definition").first().innerText()).split(" ");
    const [folder] = cutdeckIn(dirname(project.path), [...args, "--output", "out"]).match(/out\/[\w-]+/) ?? [""];
    assert.ok(readFileSync(join(dirname(project.path), folder, pdf.name)).equals(pdf.bytes), "the command gives the same pages");

    await page.reload();
    await isShowing(page, "Gin");
    await user.press("All games");
    await user.press("Throne Room");
    await page.getByRole("dialog").getByText("The rules that you have here, and your changes to them, will be removed").waitFor();
    await user.press("Replace my work");
    await isShowing(page, "Throne Room");
    await user.press("All games");
    await user.bring("A project that I saved", project.path);
    await isShowing(page, "Gin");
    assert.equal(await words(page).inputValue(), corrected);
    await prints(page, "Deal seven tiles {{ each }}. • Knock to end.");
  });
}

/** The path of a PDF of this page, and then of a scan of it. @param {string} html */
async function pdfOf(html) {
  const page = await browser.newPage();
  await page.setViewportSize({ width: 600, height: 780 });
  await page.setContent(html.repeat(8));
  const scan = (await page.screenshot()).toString("base64");
  await page.setContent(`${html}<img style="break-before: page; display: block; width: 95%" src="data:image/png;base64,${scan}">`);
  const [path] = onDisk({ "whist.pdf": await page.pdf() });
  await page.close();
  return path;
}

test("a PDF from elsewhere is asked about, a damaged one is refused, and a scan is reported by its page", async (t) => {
  const studio = await openStudio(t);
  const { page, user } = studio;
  await user.press("My spreadsheet or word list");
  await user.bring("Choose a file", onDisk({ "torn.pdf": "%PDF-1.7\n1 0 obj\n<<" }));
  await user.press("Rules to read");
  await page.getByRole("alert").getByText("The PDF cannot be read").waitFor();
  await user.press("All games");

  await drop(page.getByRole("heading", { name: "Start with a game" }), [await pdfOf(`<h1>Whist</h1><p>Follow suit if you can, and win the trick with a trump.</p>`)]);
  await user.press("Rules to read");
  await isShowing(page, "Whist");
  await prints(page, "Follow suit if you can");
  const finding = page.getByRole("list", { name: "Things to check" }).getByText(/page 2/i);
  await finding.waitFor();
  await check(studio);
  await page.reload();
  await finding.waitFor();
});

test("a problem keeps the text and leads to its line, and a reload keeps what was just typed", async (t) => {
  const studio = await openStudio(t);
  const { page, user } = studio;
  await paste(studio, RUMMY);
  const broken = `${RUMMY}\n![A meld](meld.png)\n`;
  await user.type("The words of the rules", broken);
  await user.press("1 warning");
  await user.press("Go to line 7");
  assert.equal(await page.evaluate(() => String(getSelection())), "![A meld](meld.png)");
  assert.equal(await words(page).inputValue(), broken);

  // With its clock stopped, the page has no pause in which to send this.
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }));
  await page.keyboard.type("Knock to end.");
  page.removeAllListeners("dialog");
  page.on("dialog", (leaving) => leaving.accept());
  await page.reload();
  await prints(page, "Knock to end.");
  assert.equal(await words(page).inputValue(), `${RUMMY}\nKnock to end.\n`);
});

test("of a long rulebook only the pages near the caret are drawn, and they stay while it is typed in", async (t) => {
  const studio = await openStudio(t);
  const { page } = studio;
  const rules = Array.from({ length: 300 }, (_, index) => `Rule ${index + 1} is that ${"play goes on and ".repeat(6)}ends.`);
  await paste(studio, `# Long\n\n${rules.join("\n\n")}\n`);
  await prints(page, "Rule 1 is");
  await words(page).evaluate((/** @type {HTMLTextAreaElement} */ box) => {
    box.selectionStart = box.selectionEnd = box.value.indexOf("Rule 200 is") + "Rule 200".length;
    box.focus();
  });
  await page.keyboard.type(" at last");
  await prints(page, "Rule 200 at last is");
  assert.ok((await page.locator("#pictures figure").count()) <= 4);
  assert.equal(await words(page).evaluate((/** @type {HTMLTextAreaElement} */ box) => box.value.slice(0, box.selectionStart).slice(-16)), "Rule 200 at last");
});

test("what was typed outlasts a restart of the preview", { skip: Boolean(FILE) }, async (t) => {
  const [file] = onDisk({ "rummy.txt": "RUMMY\n\nDeal seven each.\n" });
  let server = await startPreview(file);
  t.after(() => server.stop());
  const options = ["--port", new URL(server.url).port];
  const page = await open(t, browser, server.url);
  await prints(page, "Deal seven each.");
  await server.stop();
  await new User(page, "mouse").type("The words of the rules", "# Gin\n\nDeal ten each.\n");
  await page.getByRole("alert").getByText("Your last changes are only in this box").waitFor();
  server = await startPreview(file, { options });
  await prints(page, "Deal ten each.");

  await server.stop();
  server = await startPreview(undefined, { options });
  await isShowing(page, "Make rules easier to read");
  assert.equal(await page.getByRole("textbox", { name: "paste the rules" }).inputValue(), "# Gin\n\nDeal ten each.\n");
});

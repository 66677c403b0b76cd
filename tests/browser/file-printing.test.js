// cutdeck.html gives what the command gives, and tells nobody.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { assertAccessible } from "./checks.js";
import { PHOTOS, YELLOW, button, pickFiles, says, shows } from "./editing.js";
import { caption, cardsOf, openTab, privateWindow, startMemory, test } from "./filing.js";
import { cutdeckIn, newFolder } from "./harness.js";
import { FILE, isShowing, onDisk } from "./studio.js";

/** The PDFs anywhere in a folder, by name. @param {string} folder */
function pdfsIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".pdf"));
  return new Map(paths.map((path) => [basename(path), readFileSync(join(folder, path))]));
}

for (const deck of ["stool", "thrones", "snap", "playing-cards"]) {
  test(`every PDF of ${deck} has the command's bytes`, async (t) => {
    const { page, user } = await openTab(t, await privateWindow(t));
    await page.locator(`[data-deck="${deck}"]`).click();
    await user.openTool("Download");
    const [unpacked, built] = [newFolder(), newFolder()];
    execFileSync("python3", ["-m", "zipfile", "-e", (await user.download("everything")).path, unpacked]);
    for (const command of await page.locator("#command-list dd").allTextContents()) cutdeckIn(built, command.split(" ").slice(1));

    const [given, wanted] = [pdfsIn(unpacked), pdfsIn(built)];
    assert.ok(given.has("cards.pdf") && given.has("rules-large-print.pdf"));
    assert.deepEqual([...given.keys()].sort(), [...wanted.keys()].sort());
    assert.deepEqual([...given].filter(([name, bytes]) => !wanted.get(name)?.equals(bytes)).map(([name]) => name), []);
  });
}

test("a whole job makes no request, and the page's policy refuses one", async (t) => {
  const context = await privateWindow(t);
  /** @type {string[]} */
  const asked = [];
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || asked.push(request.url()));
  const tab = await openTab(t, context);
  const { page, user } = tab;
  await startMemory(tab, onDisk(PHOTOS));
  await cardsOf(tab);
  await user.choose(/^Rules$/);
  const [rules] = await Promise.all([page.waitForEvent("popup"), user.press("Open rules.html")]);
  await rules.getByRole("heading", { name: "Memory" }).waitFor();
  const fonts = await rules.evaluate(async () => [...(await document.fonts.ready)].map(({ status }) => status));
  assert.ok(!fonts.includes("error"));
  assert.deepEqual(asked, [FILE]);

  let connections = 0;
  const server = createServer((_, response) => response.end()).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const refused = await page.evaluate(async (url) => {
    /** @param {() => unknown} ask */
    const refusalOf = (ask) =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective), { once: true });
        ask();
      });
    return [await refusalOf(() => fetch(url).catch(() => {})), await refusalOf(() => (new Image().src = url))];
  }, `http://127.0.0.1:${port}/`);
  assert.deepEqual({ refused, connections }, { refused: ["connect-src", "img-src"], connections: 0 });
});

test("the paper is that of the browser's region", async (t) => {
  for (const [locale, paper] of Object.entries({ "en-US": "letter", "es-MX": "letter", "de-DE": "a4", en: "a4" })) {
    const { page, user } = await openTab(t, await privateWindow(t, locale));
    await user.press("Sausage Snap");
    await isShowing(page, "Sausage Snap");
    assert.equal(await page.getByRole("combobox", { name: "Paper" }).inputValue(), paper, locale);
    await page.close();
  }
});

test("the licences open, whole", async (t) => {
  const { page, user } = await openTab(t, await privateWindow(t));
  await user.press("Licences");
  const notices = readFileSync(new URL("../../NOTICES.txt", import.meta.url), "utf8");
  assert.ok((await page.getByRole("textbox", { name: "Licences" }).inputValue()) === notices.replaceAll("\r\n", "\n"));
  await assertAccessible(page);
  await user.press("Close");
  assert.equal(await page.locator(":focus").innerText(), "Licences");
});

test("markup in a caption, a title or a file's name stays text", async (t) => {
  const tab = await openTab(t, await privateWindow(t));
  const { page, user } = tab;
  const [name, words, title] = ["<i class=mine>&amp;.png", "<b class=mine>Rex</b>", '</title><u class="mine">Ours'];
  await startMemory(tab, onDisk({ [name]: YELLOW, "2.png": PHOTOS["2.png"] }));
  await pickFiles(page, "Add photos", { [name]: YELLOW });
  await says(page, `not added again: “${name}”`);
  await caption(tab, "Picture 1", words);
  await user.openTool("Options");
  await user.type("Name of the game", title);
  await isShowing(page, title);

  await page.reload();
  await isShowing(page, title);
  await user.choose(/^Cards$/);
  await button(page, `Edit ${words}`).waitFor();
  await shows(page, words, "lime");
  await user.choose(/^Rules$/);
  const [rules] = await Promise.all([page.waitForEvent("popup"), user.press("Open rules.html")]);
  await rules.getByRole("heading", { level: 1, name: title }).waitFor();
  for (const shown of [page, rules]) assert.equal(await shown.locator(".mine").count(), 0);
});

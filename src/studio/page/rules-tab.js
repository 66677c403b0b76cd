// Opens rules.html in a tab of its own, and keeps that up to date.
import { onClick } from "./dom.js";
import { get } from "./host.js";
import { state } from "./state.js";
import { attempt } from "./telling.js";

/** The tab, the address that it was given, and that of the rules in it. @type {{tab: Window, url: string, rules: string} | undefined} */
let opened;

/** @param {import("./state.js").State} state */
export async function followRules({ deck }) {
  const shown = opened;
  if (!shown || shown.tab.closed || !deck?.html || deck.html === shown.rules) return;
  shown.rules = deck.html;
  try {
    const text = await (await get(deck.html)).blob.text();
    const { document, location } = shown.tab;
    // Unlike loading it anew, this keeps the reader's place.
    if (location.href.startsWith(shown.url)) document.documentElement.replaceWith(new DOMParser().parseFromString(text, "text/html").documentElement);
  } catch {
    // The tab has gone on to another site, or the browser keeps it apart from a page that is a file.
  }
}

onClick("web-rules", (pressed) =>
  attempt(pressed, "Making rules.html", async () => {
    const rules = state?.deck?.html ?? "/rules.html";
    // A browser allows a new tab only straight after the click.
    const tab = open();
    if (!tab) throw new Error("The browser did not allow a new tab. Download “Rules as a web page” instead.");
    const { blob } = await get(rules).catch((why) => {
      tab.close();
      throw why;
    });
    opened = { tab, url: URL.createObjectURL(blob), rules };
    tab.location.replace(opened.url);
  }),
);

// What only cutdeck.html shows: the licence notices, and the ways out when cards cannot be made.
import { button, byId, element } from "../studio/page/dom.js";
import { block, unpacked } from "./unpack.js";

/**
 * @typedef {object} Rescue
 * @property {() => Promise<unknown>} [goBack]
 * @property {() => Promise<unknown>} retry
 * @property {() => Promise<Blob>} [save]
 * @property {() => Promise<unknown>} [forget]
 */

/**
 * @param {string} title
 * @param {Node[]} children
 */
function showDialog(title, ...children) {
  const dialog = element("dialog", "", element("form", "", element("h2", "", title), ...children));
  dialog.ariaLabel = title;
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

async function showNotices() {
  const notices = await unpacked(await block("notices"), "text/plain").text();
  const text = Object.assign(element("textarea", "", notices), { readOnly: true, rows: 16, ariaLabel: "Licences" });
  const dialog = showDialog("Licences", text, element("div", "buttons", button("Close", () => dialog.close())));
  // The notices are broken into lines already.
  dialog.style.width = "52rem";
  dialog.style.maxWidth = "100%";
  dialog.addEventListener("close", () => dialog.remove());
}

export function offerNotices() {
  byId("gallery").append(element("p", "", Object.assign(button("Licences", showNotices), { className: "plain" })));
}

/** @param {Blob} blob */
function download(blob) {
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(blob), download: "cutdeck-project.zip" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
  return `Look for ${link.download} in your downloads.`;
}

/**
 * The page behind it has nothing to show, so it stays until one of the ways out is taken.
 * @param {"cards" | "pages"} unmade
 * @param {string} why
 * @param {Rescue} rescue
 */
export function offerRescue(unmade, why, { goBack, retry, save, forget }) {
  const status = Object.assign(element("p", "told"), { role: "status" });
  /** @param {string | Error} news */
  function tell(news) {
    status.textContent = news instanceof Error ? news.message : news;
    status.classList.toggle("refusal", news instanceof Error);
  }
  /** @param {() => Promise<unknown>} action */
  const leave = (action) => action().then(() => dialog.remove(), tell);
  const isSure = () => confirm("Forget the work that you have here? Your own files stay as they are.");

  const buttons = [
    goBack && button("Go back to before the change", () => leave(goBack)),
    button("Try again", () => leave(retry)),
    save && button("Save project", () => save().then(download).then(tell, tell)),
    forget && button("Forget my work", () => isSure() && leave(forget)),
  ].filter((offered) => offered !== undefined);
  buttons[0].className = "primary";
  const dialog = showDialog(`cutdeck cannot make the ${unmade}`, element("p", "", why), element("div", "buttons", ...buttons), status);
  dialog.addEventListener("close", () => dialog.isConnected && dialog.showModal());
}

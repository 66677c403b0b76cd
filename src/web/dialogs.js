// What only cutdeck.html shows: the licence notices, and the ways out of a project that cannot be built.
import { byId, element } from "../studio/page/dom.js";
import { block, unpacked } from "./unpack.js";

/**
 * @typedef {object} Rescue
 * @property {(() => Promise<unknown>) | undefined} goBack
 * @property {() => Promise<unknown>} retry
 * @property {() => Promise<Blob>} save
 * @property {() => Promise<unknown>} forget
 */

/**
 * @param {string} label
 * @param {() => unknown} action
 */
function button(label, action) {
  const made = element("button", "", label);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} title
 * @param {Node[]} children
 */
function showDialog(title, ...children) {
  const dialog = element("dialog", "of-file", element("h2", "", title), ...children);
  dialog.setAttribute("aria-label", title);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

async function showNotices() {
  const text = element("pre", "", await unpacked(await block("notices"), "text/plain").text());
  text.tabIndex = 0;
  const dialog = showDialog("Licences", text, element("div", "", button("Close", () => dialog.close())));
  dialog.addEventListener("close", () => dialog.remove());
}

export function offerNotices() {
  const opener = button("Licences", showNotices);
  opener.id = "licences";
  opener.className = "plain";
  byId("gallery").append(element("p", "", opener));
}

/** @param {Blob} blob */
function download(blob) {
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(blob), download: "cards-project.zip" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The page behind it has nothing to show, so it stays until one of the ways out is taken. @param {Rescue} rescue */
export function offerRescue({ goBack, retry, save, forget }) {
  const status = element("p", "");
  status.setAttribute("role", "status");
  /** @param {Error} error */
  const tell = (error) => (status.textContent = error.message);
  /** @param {() => Promise<unknown>} action */
  const leaving = (action) => () => action().then(() => dialog.remove(), tell);
  const isSure = () => confirm("Forget this project and its photos? Your own copies of the photos are not touched.");

  const buttons = [
    ...(goBack ? [button("Go back to before the change", leaving(goBack))] : []),
    button("Try again", leaving(retry)),
    button("Save project", () => save().then(download, tell)),
    button("Forget project", () => isSure() && leaving(forget)()),
  ];
  const why = "It ran out of memory, or met a fault of its own. Your work is all still here.";
  const dialog = showDialog("cutdeck cannot make these cards", element("p", "", why), element("div", "", ...buttons), status);
  dialog.addEventListener("close", () => dialog.isConnected && dialog.showModal());
}

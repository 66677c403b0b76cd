// Making and changing elements. Text from the deck is only ever set as text, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * The part of `parent` that `selector` names, which must be there.
 * @param {Element} parent
 * @param {string} selector
 */
export const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {(button: HTMLButtonElement) => void} onClick
 */
export function button(label, onClick) {
  const made = element("button", "", label);
  made.type = "button";
  made.addEventListener("click", () => onClick(made));
  return made;
}

/** @type {(id: string, handler: (button: HTMLElement) => void) => void} */
export const onClick = (id, handler) => byId(id).addEventListener("click", () => handler(byId(id)));

/**
 * Leaves the same text alone, so that it stays selected and is not read out again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Makes `wanted` the children of `parent`. Those already in order are not moved, which would lose
 * their focus, selection and scroll.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function setChildren(parent, wanted) {
  const kept = new Set(wanted);
  for (const child of [...parent.children]) {
    if (!kept.has(child)) child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `target` with what `draw` makes, unless it was last filled from the same `facts`.
 * @param {Element} target
 * @param {unknown} facts
 * @param {() => (Node | string)[]} draw
 */
export function redraw(target, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(target) === key) return;
  drawnFrom.set(target, key);
  target.replaceChildren(...draw());
}

/**
 * As "1 error" or "2 errors".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

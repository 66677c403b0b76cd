// Moves and zooms a photo behind a window of its place's shape, by pointer, keys or buttons. The wheel
// and a swipe are left to scroll the page.
import { byId } from "./dom.js";
import "./editor-panel.js";
import { loadImage } from "./editor-photos.js";

/** @import { Window } from "./editor-saving.js" */

/** The most room that the window takes, in the stage's units. */
const ROOM = { width: 112, height: 84 };
/** One press of an arrow key, as a share of the window. */
const NUDGE = 0.04;
const ZOOM_STEP = 1.1;
/** cutdeck takes no crop that is narrower. */
const LEAST_SHARE = 0.0101;
/** Keys and buttons make one step to undo until they rest this long. */
const REST_MS = 400;

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The path of a window whose middle is at the origin, and which reaches `x` across and `y` down.
 * @param {Window["outline"]} outline
 * @param {number} x
 * @param {number} y
 */
function pathOf(outline, x, y) {
  if (outline === "round") return `M${-x} 0A${x} ${y} 0 0 0 ${x} 0A${x} ${y} 0 0 0 ${-x} 0Z`;
  if (outline === "hex-pointed") return `M0 ${-y}L${x} ${-y / 2}V${y / 2}L0 ${y}L${-x} ${y / 2}V${-y / 2}Z`;
  if (outline === "hex-flat") return `M${-x} 0L${-x / 2} ${-y}H${x / 2}L${x} 0L${x / 2} ${y}H${-x / 2}Z`;
  return `M${-x} ${-y}H${x}V${y}H${-x}Z`;
}

export class Framer {
  #stage = byId("stage");
  #image = byId("framed");
  #slider = /** @type {HTMLInputElement} */ (byId("closeness"));
  #window = ROOM;
  /** In shares of the photo. */
  #crop = { left: 0, top: 0, width: 1, height: 1 };
  #isMoved = false;
  /** @type {{x: number, y: number} | undefined} */
  #grip;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #address = "";
  #onFrame;
  #onMove;

  /**
   * @param {(crop: number[]) => void} onFrame called when a movement ends
   * @param {() => void} onMove called when `isBusy` may have changed
   */
  constructor(onFrame, onMove) {
    this.#onFrame = onFrame;
    this.#onMove = onMove;
    this.#stage.addEventListener("pointerdown", (event) => this.#grab(event));
    this.#stage.addEventListener("pointermove", (event) => this.#drag(event));
    this.#stage.addEventListener("lostpointercapture", () => {
      this.#grip = undefined;
      this.finish();
      onMove();
    });
    this.#stage.addEventListener("keydown", (event) => this.#onKey(event));
    byId("by-touch").addEventListener("click", () => this.#allowTouch(!this.#takesTouch));
    for (const button of byId("nudges").querySelectorAll("button")) {
      button.addEventListener("click", () => this.#nudge(button.value, NUDGE * 2));
    }
    this.#slider.addEventListener("input", () => {
      this.#zoom(this.#slider.valueAsNumber / this.#magnification);
      this.#finishAtRest();
    });
  }

  /** Whether it holds a movement that has not been handed on. */
  get isBusy() {
    return this.#isMoved || this.#grip !== undefined;
  }

  get #takesTouch() {
    return byId("by-touch").ariaPressed === "true";
  }

  /** @param {boolean} isAllowed whether a finger moves the photo, and not the page */
  #allowTouch(isAllowed) {
    byId("by-touch").ariaPressed = String(isAllowed);
    this.#stage.classList.toggle("takes-touch", isAllowed);
  }

  /** 1 where the photo just fills the window. */
  get #magnification() {
    return 1 / Math.max(this.#crop.width, this.#crop.height);
  }

  /**
   * @param {Window} window
   * @param {string} address of the photo
   */
  show({ width, height, outline, shown }, address) {
    const scale = Math.min(ROOM.width / width, ROOM.height / height);
    this.#window = { width: width * scale, height: height * scale };
    this.#crop = { left: shown[0], top: shown[1], width: shown[2], height: shown[3] };
    const path = pathOf(outline, this.#window.width / 2, this.#window.height / 2);
    byId("ground").setAttribute("d", path);
    byId("window").setAttribute("d", path);
    byId("shade").setAttribute("d", pathOf("rect", 2000, 2000) + path);
    if (address !== this.#address) this.#allowTouch(false);
    this.#address = address;
    loadImage(this.#image, address);
    this.#draw();
  }

  /** Hands on the movement that is under way, if there is one. */
  finish() {
    clearTimeout(this.#timer);
    if (!this.#isMoved) return;
    this.#isMoved = false;
    const { left, top, width, height } = this.#crop;
    this.#onFrame([left, top, width, height]);
  }

  #finishAtRest() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.finish(), REST_MS);
  }

  #draw() {
    const width = this.#window.width / this.#crop.width;
    const height = this.#window.height / this.#crop.height;
    const x = -this.#window.width / 2 - this.#crop.left * width;
    const y = -this.#window.height / 2 - this.#crop.top * height;
    for (const [name, value] of Object.entries({ x, y, width, height })) this.#image.setAttribute(name, String(value));
    this.#slider.valueAsNumber = this.#magnification;
    this.#slider.ariaValueText = `${Math.round(this.#magnification * 100)}%`;
  }

  /** About the window's middle, and never so far out that an edge is bare. @param {number} factor */
  #zoom(factor) {
    const { left, top, width, height } = this.#crop;
    const closest = Math.max(1, Number(this.#slider.max) / this.#magnification);
    const most = Math.min(closest, Math.min(width, height) / LEAST_SHARE);
    const scale = Math.max(Math.min(factor, most), width, height);
    const size = { width: width / scale, height: height / scale };
    this.#crop = {
      left: clamp(left + (width - size.width) / 2, 0, 1 - size.width),
      top: clamp(top + (height - size.height) / 2, 0, 1 - size.height),
      ...size,
    };
    this.#isMoved = true;
    this.#draw();
    this.#onMove();
  }

  /**
   * Moves the photo by shares of the window.
   * @param {number} across
   * @param {number} down
   */
  #move(across, down) {
    this.#crop.left -= across * this.#crop.width;
    this.#crop.top -= down * this.#crop.height;
    this.#zoom(1);
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    if (event.button !== 0 || !event.isPrimary || (event.pointerType !== "mouse" && !this.#takesTouch)) return;
    this.finish();
    this.#stage.setPointerCapture(event.pointerId);
    this.#grip = { x: event.clientX, y: event.clientY };
  }

  /** @param {PointerEvent} event */
  #drag({ clientX: x, clientY: y, isPrimary }) {
    if (!this.#grip || !isPrimary || (x === this.#grip.x && y === this.#grip.y)) return;
    const onScreen = byId("ground").getBoundingClientRect();
    this.#move((x - this.#grip.x) / onScreen.width, (y - this.#grip.y) / onScreen.height);
    this.#grip = { x, y };
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in ARROWS || event.key in ZOOMS)) return;
    event.preventDefault();
    this.#nudge(event.key, event.shiftKey ? NUDGE * 5 : NUDGE);
  }

  /**
   * @param {string} key an arrow, or one that zooms
   * @param {number} step how far an arrow moves it
   */
  #nudge(key, step) {
    const arrow = ARROWS[key];
    if (arrow) this.#move(arrow[0] * step, arrow[1] * step);
    else this.#zoom(ZOOMS[key]);
    this.#finishAtRest();
  }
}

// The editor's elements, before anything of the user's is put in them.
import { byId } from "./dom.js";

export const panel = byId("editor");

panel.innerHTML = `
<div id="adding" class="editor-buttons">
  <button id="add" type="button" class="primary">Add photos</button>
  <button id="add-folder" type="button">Add a folder</button>
</div>
<div class="editor-row">
  <p id="saved"></p>
  <span id="undoing">
    <button id="undo" type="button" aria-keyshortcuts="Control+Z">Undo</button>
    <button id="redo" type="button" aria-keyshortcuts="Control+Shift+Z">Redo</button>
  </span>
</div>
<p id="refusal" role="alert"></p>
<div id="remarks" aria-live="polite"></div>
<div id="editor-heading">
  <div id="ways" class="editor-row" hidden>
    <button id="all-photos" type="button" class="plain back">All photos</button>
    <button id="change-photo" type="button" class="plain">Change photo</button>
  </div>
  <h3 id="editor-title" tabindex="-1"></h3>
  <p id="about"></p>
</div>
<p id="folderless" hidden>
  <span></span>
  <button id="make-folder" type="button">Make the folder</button>
</p>
<label id="captioning" class="editor-row" hidden>Caption <input id="caption" type="text" dir="auto" autocomplete="off"></label>
<img id="whole-photo" alt="" hidden>
<div id="framing" hidden>
  <div id="stage" role="application" tabindex="0" aria-label="Framing" aria-describedby="how">
    <svg viewBox="-70 -50 140 100" aria-hidden="true">
      <path id="ground"/>
      <image id="framed" preserveAspectRatio="none"/>
      <path id="shade"/>
      <path id="window"/>
    </svg>
  </div>
  <p id="how">Drag the photo, or use the arrow keys and + and −.</p>
  <button id="by-touch" type="button" aria-pressed="false">Move it with a finger</button>
  <div id="nudges" class="editor-buttons">
    <button type="button" value="ArrowLeft" aria-label="Move left">←</button>
    <button type="button" value="ArrowRight" aria-label="Move right">→</button>
    <button type="button" value="ArrowUp" aria-label="Move up">↑</button>
    <button type="button" value="ArrowDown" aria-label="Move down">↓</button>
    <button type="button" value="-" aria-label="Zoom out">−</button>
    <button type="button" value="+" aria-label="Zoom in">+</button>
  </div>
  <label class="editor-row">Photo size <input id="closeness" type="range" min="1" max="6" step="0.05"></label>
  <div class="editor-buttons">
    <button id="whole" type="button">Show all</button>
    <button id="automatic" type="button">Automatic</button>
  </div>
</div>
<div id="turning" class="editor-buttons" hidden>
  <button id="turn-left" type="button">Turn left</button>
  <button id="turn-right" type="button">Turn right</button>
</div>
<div id="placing" class="editor-row" hidden>
  <select id="target" aria-label="Card to put it on"></select>
  <button id="put" type="button"></button>
</div>
<div id="removing" hidden>
  <div class="editor-buttons">
    <button id="clear" type="button">Take off</button>
    <button id="remove" type="button" aria-describedby="removal"></button>
  </div>
  <p id="removal"></p>
</div>
<div id="offer" role="group" aria-labelledby="offer-words" hidden>
  <p id="offer-words" tabindex="-1"></p>
  <div class="editor-buttons">
    <button id="swap" type="button"></button>
    <button id="share" type="button">Use it here too</button>
    <button id="no-offer" type="button">Cancel</button>
  </div>
</div>
<div id="choosing">
  <div id="choice-heading" class="editor-row">
    <h3 id="photos-title" tabindex="-1">Choose its photo</h3>
    <button id="add-here" type="button">Add a photo</button>
  </div>
  <div id="photo-grid" role="group" aria-label="Photos"></div>
</div>
<input id="photo-picker" type="file" accept="image/*,.heic,.heif,.hif" multiple hidden>
<input id="folder-picker" type="file" webkitdirectory hidden>
`;

/** Asks the page to bring the panel into view. */
export const reveal = () => panel.dispatchEvent(new CustomEvent("reveal", { bubbles: true }));

/** Asks the page to bring a card into view. @param {string} id */
export const showPicture = (id) => panel.dispatchEvent(new CustomEvent("show-picture", { bubbles: true, detail: id }));

// The editor's elements, before anything of the user's is put in them.
import { byId } from "./dom.js";

export const panel = byId("editor");

panel.innerHTML = `
<div class="top">
  <h2 id="editor-title" tabindex="-1"></h2>
  <button id="undo" type="button" aria-keyshortcuts="Control+Z">Undo</button>
  <button id="redo" type="button" aria-keyshortcuts="Control+Shift+Z">Redo</button>
  <p id="refusal" role="alert"></p>
</div>
<p id="about"></p>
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
  <label class="field">Zoom in <input id="closeness" type="range" min="1" max="6" step="0.05"></label>
  <div class="actions">
    <button id="turn-left" type="button">Turn left</button>
    <button id="turn-right" type="button">Turn right</button>
    <button id="whole" type="button">Show all</button>
    <button id="automatic" type="button">Automatic</button>
  </div>
  <label class="field">Caption <input id="caption" type="text" dir="auto" autocomplete="off"></label>
</div>
<div id="choosing" hidden>
  <div class="actions">
    <h3 id="photos-title">Photos</h3>
    <button id="clear" type="button">Take off</button>
    <button id="add" type="button">Add a photo…</button>
    <input id="file" type="file" accept="image/*,.heic,.heif,.hif" hidden>
  </div>
  <p id="no-photos">The folder has no photos yet. Add one, or drop it here or on a card.</p>
  <div id="photos" role="group" aria-labelledby="photos-title"></div>
</div>
<p id="saved" aria-live="polite"></p>
`;

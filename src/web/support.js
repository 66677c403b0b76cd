// Tells a browser that is too old so. It is a script by itself, in the JavaScript that those can read.
(function () {
  // The smallest module that has a vector.
  var vectors = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];
  var isRecent =
    window.WebAssembly &&
    WebAssembly.validate(new Uint8Array(vectors)) &&
    window.DecompressionStream &&
    "popover" in document.body &&
    CSS.supports("color", "light-dark(red, red)");
  if (isRecent) return;
  var sentence = document.createElement("p");
  sentence.style.cssText = "margin: 2em; font: 1.5em sans-serif";
  sentence.textContent =
    "This browser is too old for cutdeck, or has WebAssembly turned off. " +
    "Open this file in a recent Chrome, Edge, Firefox or Safari.";
  document.body.textContent = "";
  document.body.appendChild(sentence);
  // The rest of the file is not read, so the page's own script never runs.
  window.stop();
})();

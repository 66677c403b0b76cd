// Added to rules.html in the preview: loads the page again when a save changes it.

const shown = document.querySelector("script[data-shown]")?.getAttribute("data-shown");
let version = 0;

for (;;) {
  try {
    const state = await (await fetch(`/state?after=${version}`)).json();
    version = state.version;
    if (state.deck?.html && state.deck.html !== shown) {
      location.reload();
      break;
    }
  } catch {
    // The preview has stopped, and may be started again.
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

export {};

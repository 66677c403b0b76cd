//! Rebuilds the crate when a file that is compiled into it changes.

fn main() {
    for folder in ["decks", "art"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // In cutdeck.html, the page is beside the engine and not in it.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").as_deref() != Ok("wasm") {
        println!("cargo::rerun-if-changed=src/studio/page");
    }
}

//! Rebuilds the crate when a file that is compiled into it changes.

fn main() {
    for folder in ["decks", "art", "src/studio/page"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

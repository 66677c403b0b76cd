//! The preview's page, and the model behind it. A front builds a [`Snapshot`] after each save,
//! hands it to the page as JSON, and writes the files that the page's editor changes.

pub mod edit;
mod faces;
mod pages;
mod picture;
mod problems;
mod rebuild;
mod snapshot;

use include_dir::{Dir, include_dir};

pub use problems::{ProblemCounts, Problems};
pub use rebuild::Rebuild;
pub use snapshot::{EditorState, Snapshot};

/// One of the page's own files, such as `page.html`.
pub fn page_file(name: &str) -> Option<&'static [u8]> {
    static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/studio/page");
    Some(PAGE.get_file(name)?.contents())
}

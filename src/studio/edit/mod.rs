//! The page's editor, which chooses and frames photos.
//!
//! It only changes files: an [`EditAction`] becomes a step that rewrites `art.toml`, and the front
//! saves that step. The deck is then built as after any save, so the page cannot show what `build`
//! would not print.

mod action;
mod art_file;
mod board;
mod history;
mod upload;

pub use action::{EditAction, StepBuilder};
pub use board::PhotoBoard;
pub use history::{FileChange, History, HistorySummary, SaveChanges};
pub use upload::UploadName;

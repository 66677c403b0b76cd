//! What every other module builds on. It knows nothing of decks.

pub mod color;
pub mod diag;
pub mod geom;
pub mod language;
pub mod limits;
pub mod progress;
pub mod sync;

//! Sets text: shaping with font fallback, line breaking, and right-to-left order.
//!
//! Text is shaped by the word. Each thread shapes a distinct word once, in ems, so shrinking a text
//! to fit only breaks its lines again. The price is that kerning does not cross a space. rustybuzz
//! does the shaping, since usvg already depends on it.

mod bidi;
mod breaker;
mod builder;
mod draw;
mod emoji;
mod fallback;
mod hyphens;
mod label;
mod lines;
mod long_words;
mod overrides;
mod paragraph;
mod piece;
mod repertoire;
mod shaper;
mod spacing;

pub use draw::{LineSegment, SegmentKind, recolor};
pub use hyphens::Hyphenation;
pub use label::Label;
pub use lines::TextLine;
pub use overrides::StyleOverride;
pub use paragraph::{Paragraph, TextStyle};
pub use shaper::Shaper;

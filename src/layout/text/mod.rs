//! Sets text: shaping with font fallback, line breaking, and right-to-left order.

mod bidi;
mod breaker;
mod builder;
mod draw;
mod emoji;
mod fallback;
mod hyphens;
mod label;
mod lines;
mod look;
mod paragraph;
mod piece;
mod repertoire;
mod shaper;
mod spacing;

pub use draw::{Segment, SegmentKind, recolor};
pub use hyphens::Hyphenation;
pub use label::Label;
pub use lines::Line;
pub use look::Look;
pub use paragraph::{Paragraph, TextStyle};
pub use shaper::Shaper;

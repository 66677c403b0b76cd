//! Sets text: shaping with font fallback, line breaking, and right-to-left order.

mod label;
mod lines;
mod paragraph;
mod shaper;

pub use label::Label;
pub use lines::{Line, SegmentKind};
pub use paragraph::{Paragraph, TextStyle};
pub use shaper::Shaper;

//! Whether a later item hides a text, or a good part of one of its lines.

use crate::base::diag::{Diagnostic, note, warning};
use crate::base::geom::{Point, Rect, point};
use crate::frame::{Occluder, is_covered};
use crate::layout::card::{PaintedSide, TextNote};

const POINTS_PER_LINE: u8 = 10;
/// A line is partly hidden if this many of its points are.
const LEAST_HIDDEN: usize = 2;

/// Text that is only partly hidden gets a note, since a design may tuck it behind something.
pub fn check(text: &TextNote, drawing: &PaintedSide, covers: &[Occluder]) -> Option<Diagnostic> {
    let is_at_risk = |words: &&Rect| {
        let area = words.transformed(text.to_card);
        let mut later = covers.iter().filter(|cover| cover.runs >= text.runs.end);
        later.any(|cover| cover.area.overlaps(area))
    };
    let mut at_risk = text.words.iter().filter(is_at_risk);
    if !at_risk.any(|&words| is_partly_hidden(words, text, drawing)) {
        return None;
    }

    let hides = |&at: &Point| is_covered(&drawing.items, text.runs.end, at);
    let fault = if !text.samples.is_empty() && text.samples.iter().all(hides) {
        warning!(HiddenText, "text is hidden under a later item")
    } else {
        note!(HiddenText, "part of a text is hidden under a later item")
    };
    let hint = "items are drawn in order, so list the text after what it lies on";
    Some(fault.at(&text.span).hint(hint))
}

/// Each point is tried at two heights, so that a line through the words does not count.
fn is_partly_hidden(words: Rect, text: &TextNote, drawing: &PaintedSide) -> bool {
    let is_hidden = |step: &u8| {
        let x = words.x + words.w * ((f32::from(*step) + 0.5) / f32::from(POINTS_PER_LINE));
        let points = [0.3, 0.7].map(|down| point(x, words.y + words.h * down));
        let mut on_card = points.iter().map(|at| at.transformed(text.to_card));
        on_card.all(|at| is_covered(&drawing.items, text.runs.end, at))
    };
    (0..POINTS_PER_LINE).filter(is_hidden).count() >= LEAST_HIDDEN
}

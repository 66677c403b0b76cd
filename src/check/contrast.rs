//! Whether a text stands out from what is behind it, or else from its outline.

use crate::base::color::Color;
use crate::base::diag::{Diagnostic, warning};
use crate::base::geom::{Point, pt};
use crate::deck::Deck;
use crate::frame::colors_with;
use crate::layout::card::{PaintedSide, TextNote};

/// A shadow that is further off than this share of the type size has come away from its letters.
const FURTHEST_SHADOW: f32 = 0.15;

/// The colours that are seen at one point of a text.
#[derive(Clone)]
struct SeenColors {
    behind: Color,
    letter: Color,
    outline: Color,
    shadow: Color,
}

/// Applies WCAG's ratios. Text over a busy picture passes if under a third of its points are poor.
pub fn check(text: &TextNote, drawing: &PaintedSide, deck: &Deck) -> Option<Diagnostic> {
    let needed = if deck.large_print { 7.0 } else { 4.5 };
    let outline = text.edging.outline.unwrap_or(Color::CLEAR);
    let shadow = text.edging.shadow.unwrap_or(Color::CLEAR);
    let inks = [Color::CLEAR, text.color.onto(outline), outline, shadow];
    let samples = colors_with(&drawing.items, text.runs.start, &text.samples, inks);
    let mut poor = Vec::new();
    // Most texts have one background, which is then judged once.
    for alike in samples.chunk_by(PartialEq::eq) {
        let [behind, letter, outline, shadow] = alike[0];
        let seen = SeenColors {
            behind,
            letter,
            outline,
            shadow,
        };
        if !seen.is_legible(text, needed) {
            poor.extend(std::iter::repeat_n(seen, alike.len()));
        }
    }
    if poor.len() * 3 < samples.len() {
        return None;
    }

    let worst = poor
        .iter()
        .min_by(|a, b| a.contrast().total_cmp(&b.contrast()))?;
    let fault = warning!(
        WeakContrast,
        "weak contrast: {} text is under {needed}:1 against what is behind it",
        text.color
    );
    let is_faded = worst.letter != text.color.over(worst.behind);
    let remedy = if text.edging.outline.is_some() && worst.letter.contrast(worst.outline) >= needed
    {
        "its outline is too thin to help, so set outline_width = \"6%\""
    } else if is_faded && text.edging.outline.is_none() {
        "raise its `opacity`, or change one of the colours"
    } else {
        "change one of the colours, or give the text a `fill`"
    };
    let found = (worst.contrast() * 10.0).floor() / 10.0;
    let hint = format!("on {} it has {found:.1}:1; {remedy}", worst.behind);
    Some(fault.at(&text.span).hint(hint))
}

impl SeenColors {
    fn contrast(&self) -> f32 {
        self.letter.contrast(self.behind)
    }

    /// An outline stands in for the background. A shadow lies on one side only, and so makes up
    /// for no more than a third of the ratio.
    fn is_legible(&self, text: &TextNote, needed: f32) -> bool {
        if self.contrast() >= needed {
            return true;
        }
        // The narrowest outline or shadow that helps the eye.
        let least = (text.size * 0.03).max(pt(0.3));
        let Point { x, y } = text.edging.offset;
        let offset = pt(x.pt().abs().max(y.pt().abs()));
        let is_outlined =
            least.fits(text.edging.width) && self.letter.contrast(self.outline) >= needed;
        let is_shadowed = least.fits(offset)
            && offset.fits(text.size * FURTHEST_SHADOW)
            && self.letter.contrast(self.shadow) >= needed;
        is_outlined || (is_shadowed && self.contrast() >= needed * 2.0 / 3.0)
    }
}

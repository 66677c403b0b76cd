//! Whether a text stands out from what is behind it, or else from its outline.

use crate::base::color::Color;
use crate::base::diag::{Diagnostic, warning};
use crate::base::geom::{Length, Point, pt};
use crate::deck::Deck;
use crate::frame::colors_with;
use crate::layout::card::{Drawing, TextNote};

/// A shadow that is further off than this share of the type size has come away from its letters.
const FURTHEST_SHADOW: f32 = 0.15;

/// The colours that are seen at a point that a text covers.
struct Spot {
    behind: Color,
    letter: Color,
    outline: Color,
    shadow: Color,
}

/// WCAG's ratios. One poor spot is forgiven in text over a busy picture; a third of them is not.
pub fn check(text: &TextNote, drawing: &Drawing, deck: &Deck) -> Option<Diagnostic> {
    let needed = if deck.large_print { 7.0 } else { 4.5 };
    let mut poor = Vec::new();
    for &point in &text.samples {
        let spot = Spot::at(point, text, drawing);
        if !spot.is_clear(text, needed) {
            poor.push(spot);
        }
    }
    if poor.len() * 3 < text.samples.len() {
        return None;
    }

    let spots = poor.iter();
    let worst = spots.min_by(|a, b| a.contrast().total_cmp(&b.contrast()))?;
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

/// The narrowest outline or shadow that helps the eye.
fn least_edge(text: &TextNote) -> Length {
    (text.size * 0.03).max(pt(0.3))
}

impl Spot {
    fn at(point: Point, text: &TextNote, drawing: &Drawing) -> Self {
        let outline = text.edging.outline.unwrap_or(Color::CLEAR);
        let shadow = text.edging.shadow.unwrap_or(Color::CLEAR);
        let inks = [Color::CLEAR, text.color.onto(outline), outline, shadow];
        let [behind, letter, outline, shadow] =
            colors_with(&drawing.items, text.runs.start, point, inks);
        Self {
            behind,
            letter,
            outline,
            shadow,
        }
    }

    fn contrast(&self) -> f32 {
        self.letter.contrast(self.behind)
    }

    /// An outline stands in for the background. A shadow lies on one side only, and so makes up
    /// for no more than a third of the ratio.
    fn is_clear(&self, text: &TextNote, needed: f32) -> bool {
        if self.contrast() >= needed {
            return true;
        }
        let least = least_edge(text);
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

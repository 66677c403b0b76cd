//! Faults in a drawn side that would show only once it was printed and cut.

use super::{contrast, hidden};
use crate::base::diag::{Diagnostic, error, warning};
use crate::base::geom::{Rect, pt};
use crate::deck::Deck;
use crate::frame::occluders;
use crate::layout::card::{Face, PaintedSide, TextNote};

/// Every fault of one side: those of its texts, in the order drawn, then those of its pictures.
pub fn check(drawing: &PaintedSide, deck: &Deck) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let covers = occluders(&drawing.items);
    for (index, text) in drawing.texts.iter().enumerate() {
        let first = faults.len();
        faults.extend(position(text, drawing));
        for words in text.by_style().iter() {
            faults.extend(type_size(words, deck));
            faults.extend(contrast::check(words, drawing, deck));
        }
        match overlap(text, &drawing.texts[..index]) {
            Some(fault) => faults.push(fault),
            None => faults.extend(hidden::check(text, drawing, &covers)),
        }
        for fault in &mut faults[first..] {
            fault.area = text.lines.iter().copied().reduce(Rect::union).map(Box::new);
        }
    }
    faults.extend(super::pictures::check(drawing));
    if deck.large_print {
        faults.extend(super::pictures::missing_captions(drawing));
    }
    faults
}

fn position(text: &TextNote, drawing: &PaintedSide) -> Option<Diagnostic> {
    let card = drawing.size.rect();
    let margin = Face::safe_margin(drawing.size);
    let contour = drawing.contour;
    let is_within = |area: Rect| text.corners().all(|corner| contour.holds(area, corner));
    if is_within(contour.inset(card, margin)) {
        return None;
    }
    let fault = if is_within(card) {
        warning!(
            SafeZone,
            "text is outside the safe zone, where a cut may clip it"
        )
    } else {
        error!(
            OffCard,
            "text runs off the card, outside the safe zone, and would be cut away"
        )
    };
    let mut hint = format!("keep it {margin} or more from each edge");
    if contour.is_shaped() {
        let side = drawing.safe_box().w.mm().floor();
        let shape = contour.name();
        hint += &format!(" of the {shape}, as in a centred box {side} mm square");
    }
    Some(fault.at(&text.span).hint(hint))
}

fn overlap(text: &TextNote, earlier: &[TextNote]) -> Option<Diagnostic> {
    let other = earlier.iter().find(|other| runs_into(text, other))?;
    let hint = format!(
        "the other is from {}; give one a `height` so that it shrinks, or put both in a stack",
        other.span
    );
    let fault = warning!(Overlap, "two texts overlap");
    Some(fault.at(&text.span).hint(hint))
}

/// Whether two texts overlap in a way that cannot be meant.
fn runs_into(text: &TextNote, other: &TextNote) -> bool {
    let touches = |other_line: &Rect| {
        let core = other_line.outset(pt(-0.5));
        text.lines.iter().any(|line| core.overlaps(*line))
    };
    if !text.is_square || !other.is_square || !other.lines.iter().any(touches) {
        return false;
    }
    // A shadow repeats its text a little way off, and a watermark is far larger.
    let width = |line: &Rect| line.w.pt().round();
    let is_shadow = other
        .lines
        .iter()
        .map(width)
        .eq(text.lines.iter().map(width));
    let is_watermark = !(0.4..2.5).contains(&(other.size / text.size));
    !is_shadow && !is_watermark
}

fn type_size(text: &TextNote, deck: &Deck) -> Option<Diagnostic> {
    let least = if deck.large_print { 18.0 } else { 6.0 };
    if pt(least).fits(text.size) {
        return None;
    }
    let remedy = if deck.large_print {
        "give the large-print edition a layout of its own, with `use_layouts`"
    } else {
        "raise `size` or `min_size` in the layout, or shorten the text"
    };
    let found = (text.size.pt() * 100.0).round() / 100.0;
    let fault = warning!(SmallText, "text is under {least} pt");
    let hint = format!("it is {found} pt; {remedy}");
    Some(fault.at(&text.span).hint(hint))
}

//! Faults in a drawn side that would show only once it was printed and cut.

use super::{contrast, hidden};
use crate::base::diag::{Diagnostic, error, warning};
use crate::base::geom::{Length, Rect, pt};
use crate::deck::Deck;
use crate::frame::possible_covers;
use crate::layout::card::{Drawing, Face, PictureNote, TextNote};

const MIN_DPI: f32 = 150.0;

/// Every fault of one side: those of its texts, in the order drawn, then those of its pictures.
pub fn check(drawing: &Drawing, deck: &Deck) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let covers = possible_covers(&drawing.items);
    for (index, text) in drawing.texts.iter().enumerate() {
        let first = faults.len();
        faults.extend(position(text, drawing));
        for words in text.by_look().iter() {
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
    for note in &drawing.pictures {
        faults.extend(resolution(note));
    }
    for note in &drawing.pictures {
        for loss in &note.picture.warnings {
            faults.push(loss.clone().at(&note.span));
        }
    }
    faults
}

fn position(text: &TextNote, drawing: &Drawing) -> Option<Diagnostic> {
    let card = drawing.size.rect();
    let margin = Face::safe_margin(drawing.size);
    let contour = drawing.contour;
    let is_within = |area: Rect| text.corners().all(|corner| contour.holds(area, corner));
    let fault = if !is_within(card) {
        error!(
            OffCard,
            "text runs off the card, outside the safe zone, and would be cut away"
        )
    } else if !is_within(contour.inset(card, margin)) {
        warning!(
            SafeZone,
            "text is outside the safe zone, where a cut may clip it"
        )
    } else {
        return None;
    };
    let mut hint = format!("keep it {margin} or more from each edge");
    if contour.is_shaped() {
        let side = drawing.safe_box().w.mm().floor();
        hint += &format!(
            " of the {}, as in a centred box {side} mm square",
            contour.name()
        );
    }
    Some(fault.at(&text.span).hint(hint))
}

fn overlap(text: &TextNote, earlier: &[TextNote]) -> Option<Diagnostic> {
    let other = earlier.iter().find(|other| runs_into(text, other))?;
    let hint = format!(
        "the other is from {}; give one a `height` so that it shrinks, or put both in a stack",
        other.span
    );
    Some(
        warning!(Overlap, "two texts overlap")
            .at(&text.span)
            .hint(hint),
    )
}

/// Whether two texts overlap in a way that cannot be meant.
fn runs_into(text: &TextNote, other: &TextNote) -> bool {
    // A shadow repeats its text a little way off, and a watermark is far larger.
    let is_shadow = line_widths(other).eq(line_widths(text));
    let is_watermark = !(0.4..2.5).contains(&(other.size / text.size));
    if is_shadow || is_watermark || !text.is_square || !other.is_square {
        return false;
    }
    for other_line in &other.lines {
        let core = other_line.outset(pt(-0.5));
        if text.lines.iter().any(|line| core.overlaps(*line)) {
            return true;
        }
    }
    false
}

/// In whole points.
fn line_widths(text: &TextNote) -> impl Iterator<Item = f32> {
    text.lines.iter().map(|line| line.w.pt().round())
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

fn resolution(note: &PictureNote) -> Option<Diagnostic> {
    let picture = &note.picture;
    let dpi = (picture.frame.size.w.pt() / note.drawn.w.inches()).round();
    let is_blurred = picture.is_bitmap && dpi < MIN_DPI;
    if !is_blurred {
        return None;
    }
    let fault = warning!(
        LowResolution,
        "`{}` prints at only {dpi} dpi, under {MIN_DPI}, and will look blurred",
        picture.file
    );
    let hint = format!(
        "use a picture of about {} x {} pixels",
        sharp_pixels(note.drawn.w),
        sharp_pixels(note.drawn.h)
    );
    Some(fault.at(&note.span).hint(hint))
}

/// The pixels that fill a length at 300 dpi.
fn sharp_pixels(length: Length) -> f32 {
    (length.inches() * 300.0).ceil()
}

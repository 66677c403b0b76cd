//! Fits a card's text into its box, shrinking it as far as its floor.

use std::sync::Arc;

use super::TextNote;
use super::lines::{LineSetter, SetParagraph};
use super::portion::{ContinuingText, Overrun, Portion};
use super::rich::{self, RichText, TextColumn, TextCursor, TextRow};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, Setting, Span, error, hint};
use crate::base::geom::{Length, Rect, Size, Transform, point, pt, size};
use crate::deck::Align;
use crate::frame::{Item, rect_path};
use crate::layout::Context;
use crate::layout::text::Paragraph;

/// The shaped words of a text item.
#[derive(Clone)]
pub enum ShapedText {
    Plain(Paragraph),
    Rich(RichText),
}

/// Shaped text, with the range of sizes at which it may be set.
#[derive(Clone)]
pub struct TextBlock {
    pub shaped: ShapedText,
    /// Set if it may go on to further faces.
    pub continuing: Option<Box<ContinuingText>>,
    /// For a text that may not continue, the hint that says how to allow that.
    pub way_to_continue: Option<&'static str>,
    pub size: Length,
    pub floor: Length,
    pub leading: f32,
    pub color: Color,
    pub align: Align,
    /// The card's field that the text came from.
    pub field: Option<Arc<str>>,
    pub span: Span,
}

impl TextBlock {
    /// The room that it takes at `type_size`, wrapped to `room.w`. Measuring may stop once the
    /// text is known to be higher than `room.h`.
    pub fn measure(&self, room: Size, type_size: Length) -> Size {
        let column = self.column(room.w, type_size);
        let text = match &self.shaped {
            ShapedText::Plain(paragraph) => return column.setter.measure(paragraph, room.w),
            ShapedText::Rich(text) => text,
        };
        let mut rows = text.rows(column, room.h);
        rows.extend(self.divided().and_then(|own| own.number_row(column)));
        rich::extent(&rows)
    }

    fn column(&self, width: Length, type_size: Length) -> TextColumn {
        TextColumn {
            setter: LineSetter {
                type_size,
                leading: self.leading,
            },
            width,
            align: self.align,
            is_at_floor: type_size.fits(self.floor),
        }
    }

    /// If the text may continue, makes it start where `portion` does, in that portion's type size.
    /// Gives the faults of the face's number.
    pub fn set_portion(&mut self, portion: Portion, context: &mut Context) -> Vec<Diagnostic> {
        let (Some(own), ShapedText::Rich(text)) = (&mut self.continuing, &mut self.shaped) else {
            return Vec::new();
        };
        self.size = portion.type_size;
        text.resume(portion.from);
        own.is_divided = true;
        own.number = own.number_style.map(|style| portion.number(style, context));
        own.number.iter().flat_map(|it| it.faults.clone()).collect()
    }

    /// Set if it is on one of several faces, and so takes whatever room there is.
    pub fn divided(&self) -> Option<&ContinuingText> {
        self.continuing.as_deref().filter(|own| own.is_divided)
    }

    /// For a divided text, the rows that go in `room`, and where the next face starts.
    pub fn divide(&self, room: Size) -> Option<Result<(Vec<TextRow<'_>>, Option<TextCursor>)>> {
        let ShapedText::Rich(text) = &self.shaped else {
            return None;
        };
        let column = self.column(room.w, self.size);
        Some(self.divided()?.divide(text, column, room.h))
    }

    /// How it is to be divided, if it may continue. `fault` is the index of its overflow error.
    pub fn overrun(&self, fault: usize) -> Option<Overrun> {
        Some(Overrun {
            way: self.continuing.as_ref()?.way,
            size: self.size,
            floor: self.floor,
            fault,
        })
    }

    /// Its lines from the origin. Any rules are added to `rules`.
    fn set(&self, room: Size, type_size: Length, rules: &mut Vec<Rect>) -> SetParagraph<'_> {
        let column = self.column(room.w, type_size);
        let rows = match (&self.shaped, self.divide(room)) {
            (ShapedText::Plain(plain), _) => return column.setter.set(plain, room.w, self.align),
            (_, Some(divided)) => divided.unwrap_or_default().0,
            (ShapedText::Rich(text), None) => text.rows(column, Length::INFINITE),
        };
        rich::stack(rows, rules)
    }

    /// The largest size at which it fits.
    pub fn fitting_size(&self, room: Size) -> Option<Length> {
        if self.divided().is_some() {
            return Some(self.size);
        }
        largest_size(self.floor, self.size, |size| {
            let needed = self.measure(room, size);
            (needed.w.fits(room.w + size * 0.002) && needed.h.fits(room.h)).then_some(size)
        })
    }

    /// The error for text that has no `fitting_size`.
    pub fn overflow(&self, room: Size, large_print: bool) -> Diagnostic {
        let needed = self.measure(size(room.w, Length::INFINITE), self.floor);
        let what = match &self.field {
            Some(field) => format!("`{field}`"),
            None => "text".to_owned(),
        };
        let why = if needed.w.fits(room.w) {
            format!("it needs {} of height and has {}", needed.h, room.h)
        } else {
            format!("a word or line is {} wide and has {}", needed.w, room.w)
        };
        let could_hyphenate =
            matches!(&self.shaped, ShapedText::Plain(text) if text.could_hyphenate);
        let fix = if large_print {
            hint![
                "give the card a `short` text, or add ",
                Setting::Edition.to("jumbo")
            ]
        } else if !needed.w.fits(room.w) && could_hyphenate {
            "set hyphenate = true on its item, shorten it, use a larger card, or lower `min_size` \
             in the layout"
                .into()
        } else {
            "shorten it, use a larger card, or lower `min_size` in the layout".into()
        };
        let floor = (self.floor.pt() * 100.0).round() / 100.0;
        let mut hint = hint![why, "; ", fix];
        if let Some(way) = self.way_to_continue
            && needed.w.fits(room.w)
        {
            hint += format!("; or, {way}");
        }
        error!(
            Overflow,
            "overflow: {what} does not fit, even at its floor of {floor} pt"
        )
        .at(&self.span)
        .hint(hint)
    }

    /// Draws into `items`. `to_card` places the note on the card when the text is rotated.
    pub fn draw(
        &self,
        area: Rect,
        type_size: Length,
        valign: f32,
        to_card: Transform,
        first_run: usize,
        items: &mut Vec<Item>,
    ) -> TextNote {
        let mut rules = Vec::new();
        let mut set = self.set(area.size(), type_size, &mut rules);
        // All the faces of a divided text start at the top.
        let valign = self.divided().map_or(valign, |_| 0.0);
        let top = area.y + (area.h - set.size.h).max(Length::ZERO) * valign;
        for line in &mut set.lines {
            line.shift(point(area.x, top));
        }
        for rule in rules {
            let placed = rule.size().at(area.x + rule.x, top + rule.y);
            items.push(Item::filled(rect_path(placed, Length::ZERO), self.color));
        }
        let lines = set.lines;
        items.reserve(lines.len());
        let mut note = TextNote {
            lines: Vec::with_capacity(lines.len()),
            is_square: to_card.sx == 0.0 || to_card.kx == 0.0,
            slanted_corners: Vec::new(),
            size: type_size,
            color: self.color,
            edging: Default::default(),
            runs: first_run..first_run,
            samples: Vec::new(),
            words: Vec::with_capacity(lines.len()),
            to_card,
            styled: Vec::new(),
            span: self.span.clone(),
        };
        let sampled_lines = [0, lines.len() / 2, lines.len().saturating_sub(1)];
        for (index, set) in lines.iter().enumerate() {
            if set.line.width > 0.0 {
                note.draw_line(set, sampled_lines.contains(&index), items);
            }
        }
        note
    }
}

/// What `fit` gives at the largest size from `floor` to `top` for which it gives anything. Sizes
/// are searched in steps of a quarter of a point above the floor.
pub fn largest_size<T>(
    floor: Length,
    top: Length,
    mut fit: impl FnMut(Length) -> Option<T>,
) -> Option<T> {
    const STEP: Length = pt(0.25);
    if let Some(fitted) = fit(top) {
        return Some(fitted);
    }
    let mut best = None;
    let mut good = 0;
    let mut bad = STEP.times_in(top - floor) + 1;
    while bad - good > 1 {
        let middle = (good + bad) / 2;
        match fit(floor + STEP * middle as f32) {
            None => bad = middle,
            fitted => (good, best) = (middle, fitted),
        }
    }
    best.or_else(|| fit(floor))
}

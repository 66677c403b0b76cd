//! Fits a card's text into its box, shrinking it as far as its floor.

use std::sync::Arc;

use super::TextNote;
use super::lines::{SetLine, SetParagraph, Setter};
use super::portion::{Continuing, Outcome, Overrun};
use super::rich::{self, Column, RichText};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Setting, Span, error, hint};
use crate::base::geom::{Length, Point, Rect, Size, Transform, point, pt};
use crate::deck::Align;
use crate::frame::{Item, rect_path};
use crate::layout::text::Paragraph;

/// The shaped words of a text item.
pub enum Prose {
    Plain(Paragraph),
    Rich(RichText),
}

/// Shaped text, with the range of sizes at which it may be set.
pub struct TextBlock {
    pub prose: Prose,
    /// Set if it may go on to further faces.
    pub continuing: Option<Box<Continuing>>,
    /// If not, the hint that says how it could.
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
    fn setter(&self, type_size: Length) -> Setter {
        Setter {
            type_size,
            leading: self.leading,
        }
    }

    /// The room that it takes at `type_size`, wrapped to `width`.
    pub fn measure(&self, width: Length, type_size: Length) -> Size {
        let text = match &self.prose {
            Prose::Plain(paragraph) => return self.setter(type_size).measure(paragraph, width),
            Prose::Rich(text) => text,
        };
        let column = self.column(width, type_size);
        let mut rows = text.rows(column);
        rows.extend(self.divided().and_then(|own| own.number_row(column)));
        rich::extent(&rows)
    }

    fn column(&self, width: Length, type_size: Length) -> Column {
        Column {
            setter: self.setter(type_size),
            width,
            align: self.align,
            is_at_floor: type_size.fits(self.floor),
        }
    }

    /// Set if it is on one of several faces, and so takes whatever room there is.
    pub fn divided(&self) -> Option<&Continuing> {
        self.continuing.as_deref().filter(|own| own.is_divided)
    }

    /// How much of a divided text goes in this `room`.
    pub fn division(&self, room: Size) -> Option<Outcome> {
        let (Some(divided), Prose::Rich(text)) = (self.divided(), &self.prose) else {
            return None;
        };
        let (_, outcome) = divided.divide(text, self.column(room.w, self.size), room.h);
        Some(outcome)
    }

    /// What is to become of it, if it may continue. Its `overflow` is the drawing's `fault`.
    pub fn overrun(&self, fault: usize) -> Option<Outcome> {
        Some(Outcome::Overruns(Overrun {
            way: self.continuing.as_ref()?.way,
            size: self.size,
            floor: self.floor,
            fault,
        }))
    }

    /// Its lines from the origin. Any rules are added to `rules`.
    fn set(&self, room: Size, type_size: Length, rules: &mut Vec<Rect>) -> SetParagraph<'_> {
        let column = self.column(room.w, type_size);
        let rows = match (&self.prose, self.divided()) {
            (Prose::Plain(paragraph), _) => {
                return column.setter.set(paragraph, room.w, self.align);
            }
            (Prose::Rich(text), Some(divided)) => divided.divide(text, column, room.h).0,
            (Prose::Rich(text), None) => text.rows(column),
        };
        rich::stack(rows, rules)
    }

    fn could_hyphenate(&self) -> bool {
        matches!(&self.prose, Prose::Plain(paragraph) if paragraph.could_hyphenate)
    }

    fn fits(&self, room: Size, type_size: Length) -> bool {
        let needed = self.measure(room.w, type_size);
        needed.w.fits(room.w + type_size * 0.002) && needed.h.fits(room.h)
    }

    /// The largest size at which it fits.
    pub fn fitting_size(&self, room: Size) -> Option<Length> {
        if self.divided().is_some() {
            return Some(self.size);
        }
        largest_size(self.floor, self.size, |size| self.fits(room, size))
    }

    /// The error for text that has no `fitting_size`.
    pub fn overflow(&self, room: Size, large_print: bool) -> Diagnostic {
        let needed = self.measure(room.w, self.floor);
        let what = match &self.field {
            Some(field) => format!("`{field}`"),
            None => "text".to_owned(),
        };
        let why = if needed.w.fits(room.w) {
            format!("it needs {} of height and has {}", needed.h, room.h)
        } else {
            format!("a word or line is {} wide and has {}", needed.w, room.w)
        };
        let fix = if large_print {
            hint![
                "give the card a `short` text, or add ",
                Setting::Edition.to("jumbo")
            ]
        } else if !needed.w.fits(room.w) && self.could_hyphenate() {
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
        // The faces of one text start at one height.
        let valign = if self.divided().is_some() {
            0.0
        } else {
            valign
        };
        let top = area.y + (area.h - set.size.h).max(Length::ZERO) * valign;
        for line in &mut set.lines {
            line.shift(point(area.x, top));
        }
        for rule in rules {
            let placed = rule.size().at(area.x + rule.x, top + rule.y);
            items.push(Item::filled(rect_path(placed, Length::ZERO), self.color));
        }
        self.draw_lines(&set.lines, type_size, to_card, first_run, items)
    }

    fn draw_lines(
        &self,
        lines: &[SetLine],
        type_size: Length,
        to_card: Transform,
        first_run: usize,
        items: &mut Vec<Item>,
    ) -> TextNote {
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
            stretches: Vec::new(),
            span: self.span.clone(),
        };
        let sampled_lines = [0, lines.len() / 2, lines.len().saturating_sub(1)];
        for (index, set) in lines.iter().enumerate() {
            let SetLine {
                paragraph, line, ..
            } = set;
            if line.width <= 0.0 {
                continue;
            }
            let origin = paragraph.origin(line, set.area, type_size, set.align);
            let ink = paragraph.ink(line, origin, type_size);
            let mut widest_words: Option<Rect> = None;
            for segment in paragraph.draw(line, origin, type_size, self.color) {
                let runs = count_runs(&segment.items);
                if segment.has_letters()
                    && widest_words.is_none_or(|words| words.w < segment.area.w)
                {
                    widest_words = Some(segment.area);
                }
                if paragraph.is_styled {
                    note.add_stretch(&segment, to_card);
                }
                note.runs.end += runs;
                items.extend(segment.items);
            }
            note.lines.push(ink.transformed(to_card));
            if !note.is_square {
                let corners = ink.corners().map(|corner| corner.transformed(to_card));
                note.slanted_corners.extend(corners);
            }
            // An icon is not what the words beside it are read against.
            if let Some(Rect { x, w, .. }) = widest_words {
                let w = w.min(ink.right() - x);
                let words = Rect { x, w, ..ink };
                note.words.push(words);
                if sampled_lines.contains(&index) {
                    note.samples.extend(samples(words, to_card));
                }
            }
        }
        note
    }
}

/// The largest size from `floor` to `top` that `fits`, in steps of a quarter of a point.
pub fn largest_size(
    floor: Length,
    top: Length,
    mut fits: impl FnMut(Length) -> bool,
) -> Option<Length> {
    const STEP: Length = pt(0.25);
    if fits(top) {
        return Some(top);
    }
    // A binary search, in steps above the floor.
    let mut good = 0;
    let mut bad = STEP.times_in(top - floor) + 1;
    while bad - good > 1 {
        let middle = (good + bad) / 2;
        if fits(floor + STEP * middle as f32) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    let found = floor + STEP * good as f32;
    fits(found).then_some(found)
}

fn count_runs(items: &[Item]) -> usize {
    items
        .iter()
        .filter(|item| matches!(item, Item::Text(_)))
        .count()
}

/// Points on the card near the start, middle and end of a line.
fn samples(ink: Rect, to_card: Transform) -> [Point; 3] {
    let y = ink.centre().y;
    [0.15, 0.5, 0.85].map(|share| point(ink.x + ink.w * share, y).transformed(to_card))
}

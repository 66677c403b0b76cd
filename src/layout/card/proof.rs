//! Marks a side's errors on it, as a proofreader would, for a draft.

use std::collections::BTreeSet;

use super::PaintedSide;
use crate::base::color::Color;
use crate::base::diag::Diagnostic;
use crate::base::geom::{Length, Rect, mm, pt, size};
use crate::deck::Align;
use crate::frame::{Item, Stroke, rect_path};
use crate::layout::Context;

const RED: Color = Color::rgb([204, 0, 0]);
const PAPER: Color = Color::rgb([255, 243, 176]);
const TYPE_SIZE: Length = pt(6.5);
const PADDING: Length = mm(0.8);
/// A longer message is cut short. The terminal has all of it.
const MOST_CHARACTERS: usize = 90;

/// Adds a frame and a tag for each error.
pub fn mark(painted: &mut PaintedSide, faults: &[Diagnostic], context: &mut Context) {
    let card = painted.size.rect();
    let safe = painted.safe_box();

    let mut tags = Tags {
        room: safe,
        taken: Vec::new(),
        items: Vec::new(),
    };
    let mut tagged = BTreeSet::new();
    for fault in faults.iter().filter(|fault| fault.is_error()) {
        let area = fault
            .area
            .as_deref()
            .map_or(safe, |&area| clamp_to(area, card));
        let frame = rect_path(area, Length::ZERO);
        let white = Stroke::new(Color::WHITE, mm(0.9));
        let dashes = Stroke::new(RED, mm(0.5)).dashed(mm(1.5));
        painted.items.push(Item::stroked(frame.clone(), white));
        painted.items.push(Item::stroked(frame, dashes));
        if tagged.insert(&fault.message) {
            tags.add(&fault.message, area, context);
        }
    }
    painted.items.append(&mut tags.items);
}

/// The labels that say what is wrong. None covers another.
struct Tags {
    room: Rect,
    taken: Vec<Rect>,
    items: Vec<Item>,
}

impl Tags {
    /// Puts the tag at the foot of `area`, or as near above as it can.
    fn add(&mut self, message: &str, area: Rect, context: &mut Context) {
        let label = context.shaper.label(&tag_text(message), TYPE_SIZE);
        let words = label.measure(self.room.w - PADDING * 2.0);
        let outer = size(words.w + PADDING * 2.0, words.h + PADDING * 2.0);
        let mut tag = clamp_to(area.align(outer, (0.5, 1.0)), self.room);
        while let Some(other) = self.taken.iter().find(|other| other.overlaps(tag)) {
            tag.y = other.y - tag.h - PADDING / 2.0;
        }
        // The frames still show the faults for which there is no more room.
        if !self.taken.is_empty() && tag.y < self.room.y {
            return;
        }
        let edge = Stroke::new(RED, mm(0.25));
        let ground = rect_path(tag, PADDING);
        self.items
            .push(Item::shape(ground, Some(PAPER), Some(edge)));
        let inside = tag.grown([-PADDING, -PADDING, Length::ZERO, -PADDING]);
        self.items.extend(label.draw(inside, Align::Left));
        self.taken.push(tag);
    }
}

/// The message in brief, and in characters that the bundled fonts are sure to have. A path loses
/// its folders, since a draft may be passed on.
fn tag_text(message: &str) -> String {
    let mut words = String::new();
    for (index, piece) in message.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        let name = piece.rsplit(['/', '\\']).next().filter(|_| is_quoted);
        words += name.unwrap_or(piece);
    }
    if let Some((end, _)) = words.char_indices().nth(MOST_CHARACTERS) {
        words.replace_range(end.., "...");
    }
    words.replace(|c: char| c > '\u{17f}' || c.is_control(), "?")
}

/// `area`, moved and made smaller as far as it must be to lie inside `bounds`.
fn clamp_to(area: Rect, bounds: Rect) -> Rect {
    let w = area.w.max(mm(3.0)).min(bounds.w);
    let h = area.h.max(mm(3.0)).min(bounds.h);
    let x = area.x.min(bounds.right() - w).max(bounds.x);
    let y = area.y.min(bounds.bottom() - h).max(bounds.y);
    size(w, h).at(x, y)
}

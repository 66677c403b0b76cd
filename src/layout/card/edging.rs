//! The outline and the shadow of a text. They are shapes behind its runs, so that its words are
//! in a PDF only once.

use resvg::tiny_skia::LineJoin;

use super::TextNote;
use crate::color::Color;
use crate::frame::{Group, Item, Run, Stroke};
use crate::geom::{Length, Point, point, translate};

/// What sets a text's letters off from their background.
#[derive(Clone, Copy, Default)]
pub struct Edging {
    pub outline: Option<Color>,
    /// How far the outline reaches outside the letters; nothing if there is none.
    pub width: Length,
    pub shadow: Option<Color>,
    /// From the letters to their shadow.
    pub offset: Point,
}

impl Edging {
    /// The same for text that has shrunk by `factor`.
    pub(super) fn scaled(self, factor: f32) -> Self {
        Self {
            width: self.width * factor,
            offset: point(self.offset.x * factor, self.offset.y * factor),
            ..self
        }
    }

    /// Puts the shadow and the outline behind all the runs from `items[first]` on, and tells
    /// their note.
    pub(super) fn add(self, items: &mut Vec<Item>, first: usize, note: &mut TextNote) {
        let mut behind = Vec::new();
        if let Some(color) = self.shadow {
            let shadow = Group {
                transform: translate(self.offset.x, self.offset.y),
                ..self.silhouette(&items[first..], color)
            };
            behind.push(Item::Group(Box::new(shadow)));
        }
        if let Some(color) = self.outline {
            let outline = self.silhouette(&items[first..], color);
            behind.push(Item::Group(Box::new(outline)));
            for line in &mut note.lines {
                *line = line.outset(self.width);
            }
        }
        items.splice(first..first, behind);
        note.edging = self;
    }

    /// The colour's opacity is the group's, so that it is no darker where letters overlap.
    fn silhouette(&self, items: &[Item], color: Color) -> Group {
        let mut shapes = Vec::new();
        for item in items {
            if let Item::Text(run) = item {
                shapes.push(self.widened(run, Color::rgb(color.rgb)));
            }
        }
        Group {
            opacity: f32::from(color.alpha) / 255.0,
            is_edging: true,
            ..Group::new(shapes)
        }
    }

    fn widened(&self, run: &Run, color: Color) -> Item {
        let letters = run.to_shape();
        let own_width = letters.stroke.map_or(Length::ZERO, |stroke| stroke.width);
        let stroke = Stroke {
            join: LineJoin::Round,
            ..Stroke::new(color, own_width + self.width * 2.0)
        };
        let stroke = Some(stroke).filter(|stroke| stroke.width > Length::ZERO);
        Item::shape(letters.path, Some(color), stroke)
    }
}

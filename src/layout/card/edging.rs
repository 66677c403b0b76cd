//! The outline and the shadow of a text. They are shapes behind its runs, so that its words are
//! in a PDF only once.

use std::sync::Arc;

use resvg::tiny_skia::LineJoin;

use super::TextNote;
use crate::base::color::Color;
use crate::base::geom::{Length, Point, Rect, point, pt, translate};
use crate::frame::{Frame, Glyph, GlyphRun, Group, Item, Stroke, path_bounds};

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

    /// Puts the shadow and the outline behind all the runs from `items[first]` on, and records
    /// them in the text's `note`.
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

    /// The letters as shapes. The whole group is faded, so that overlapping letters are no darker.
    fn silhouette(&self, items: &[Item], color: Color) -> Group {
        let mut shapes = Vec::new();
        for item in items {
            if let Item::Text(run) = item {
                self.add_letters(run, Color::rgb(color.rgb), &mut shapes);
            }
        }
        Group {
            opacity: f32::from(color.alpha) / 255.0,
            is_edging: true,
            ..Group::new(shapes)
        }
    }

    /// Each letter is a frame of its own, so that a file stores it once however often it is used.
    fn add_letters(&self, run: &GlyphRun, color: Color, shapes: &mut Vec<Item>) {
        for (&glyph, (id, place)) in run.glyphs.iter().zip(run.placed_glyphs()) {
            if run.is_unseen() || run.typeface.font.outline(id).is_none() {
                continue;
            }
            let letter = GlyphRun {
                typeface: run.typeface.clone(),
                size: run.size,
                paint: color.into(),
                origin: Point::default(),
                glyphs: vec![Glyph {
                    dx: 0,
                    dy: 0,
                    ..glyph
                }],
                clusters: Vec::new(),
            };
            let frame = Item::Shared(Arc::new(self.widened(&letter, color)));
            shapes.push(frame.moved(pt(place.tx), pt(place.ty)));
        }
    }

    fn widened(&self, run: &GlyphRun, color: Color) -> Frame {
        let letters = run.to_shape();
        let own_width = letters.stroke.map_or(Length::ZERO, |stroke| stroke.width);
        let stroke = Stroke {
            join: LineJoin::Round,
            ..Stroke::new(color, own_width + self.width * 2.0)
        };
        let area = path_bounds(&letters.path).outset(stroke.width);
        let with_origin = area.union(Rect::default());
        let stroke = Some(stroke).filter(|stroke| stroke.width > Length::ZERO);
        let shape = Item::shape(letters.path, Some(color), stroke);
        Frame::new(with_origin.size(), vec![shape])
    }
}

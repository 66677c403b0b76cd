//! Ornaments for the rules, the leaflet and the box: a fan of cards, and badges.

use std::sync::Arc;

use super::card::Face;
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, point, pt, rotation, size};
use crate::frame::{Frame, Item, Stroke, color_behind, rect_path, with_text_as_outlines};

/// The angle between the outer cards of a fan, in degrees.
const FAN: f32 = 30.0;

/// A card or a picture to show.
#[derive(Clone)]
pub struct Exhibit {
    pub frame: Arc<Frame>,
    pub is_card: bool,
}

impl Exhibit {
    /// A cut card. Its lettering is too small to be read as text, so it is part of the picture.
    pub fn card(face: &Face) -> Self {
        let outlines = with_text_as_outlines(&face.cut_out().items);
        Self {
            frame: Frame::picture(face.size, outlines),
            is_card: true,
        }
    }
}

/// Cards as a hand holds them, or one picture upright. They only decorate, so they have no tags.
pub struct Fan {
    pub items: Vec<Item>,
    /// The box round them all.
    bounds: Rect,
}

impl Fan {
    /// A fan on the square `stage`. The outer cards reach a little past its sides.
    pub fn on(stage: Rect, exhibits: &[Exhibit]) -> Self {
        let centre = stage.centre();
        let pivot = point(centre.x, centre.y + stage.h * 1.05);
        let mut items = Vec::new();
        let mut bounds = Size::default().at(centre.x, centre.y);
        for (index, one) in exhibits.iter().enumerate() {
            let room = if one.is_card {
                size(stage.w * 0.55, stage.h * 0.72)
            } else {
                stage.size().scaled(0.8)
            };
            let natural = one.frame.size;
            let area = stage.align(natural.scaled(natural.scale_to_fit(room)), (0.5, 0.44));
            let angle = match exhibits.len() {
                1 => 0.0,
                count => FAN * (index as f32 / (count - 1) as f32 - 0.5),
            };
            let turn = rotation(angle, pivot);
            bounds = bounds.union(area.transformed(turn));
            items.push(Item::transformed(turn, vec![one.frame.placed(area)]));
        }
        Self { items, bounds }
    }

    /// The largest fan that fits in the middle of `area`.
    pub fn within(area: Rect, exhibits: &[Exhibit]) -> Item {
        let fan = Self::on(size(mm(100.0), mm(100.0)).rect(), exhibits);
        let natural = fan.bounds.size();
        let scale = natural.scale_to_fit(area.size());
        let place = area.align(natural.scaled(scale), (0.5, 0.5));
        Item::transformed(place.mapping(fan.bounds), fan.items)
    }
}

/// The place of one fact's badge in a row of them.
pub struct Badge {
    /// Which fact it holds.
    pub fact: usize,
    /// Its distance from the edge at which the row starts to be read.
    pub start: Length,
    pub width: Length,
}

impl Badge {
    /// Above and below the words, in ems.
    pub const PADDING: f32 = 0.2;
    /// Between badges and between rows, in ems.
    pub const GAP: f32 = 0.4;

    /// Badges for words of these `widths`, in as many rows of `room` as they need.
    pub fn rows(widths: &[Length], em: Length, room: Length) -> Vec<Vec<Self>> {
        let mut rows: Vec<Vec<Self>> = Vec::new();
        let mut start = Length::INFINITE;
        for (fact, &words) in widths.iter().enumerate() {
            let width = (words + em * 1.3).min(room);
            if !(start + width).fits(room) {
                start = Length::ZERO;
                rows.push(Vec::new());
            }
            if let Some(row) = rows.last_mut() {
                row.push(Self { fact, start, width });
            }
            start += width + em * Self::GAP;
        }
        rows
    }

    /// A white lozenge, with an edge in `ink` if the `ground` is too pale to show it.
    pub fn shape(area: Rect, em: Length, ground: Color, ink: Color) -> Item {
        let edge = (ground.luminance() > 0.7).then(|| Stroke::new(ink, pt(0.7)));
        Item::shape(rect_path(area, em * 0.85), Some(Color::WHITE), edge)
    }
}

/// The colour halfway down the face, and `inset` from its left edge.
pub fn edge_color(face: &Face, inset: Length) -> Color {
    let at = point(inset, face.size.h / 2.0);
    color_behind(&face.frame(Length::ZERO).items, usize::MAX, at)
}

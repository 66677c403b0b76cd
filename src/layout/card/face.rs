//! A finished side of a card, which can be placed with any amount of bleed.
//!
//! A face is drawn once, with half an inch of bleed, and each use clips it. Mirrored copies of a
//! picture are separate layers, which are left out where no bleed would show them.

use std::sync::Arc;

use super::PaintedSide;
use crate::base::color::Color;
use crate::base::geom::{CardSize, Contour, Edges, Length, Size, inch, pt, rotation, translate};
use crate::frame::{Fingerprint, Frame, Item, Stroke, contour_path, rect_path};
use crate::source::typed;

/// Backgrounds are drawn this far past the trim, and each use clips them to the bleed that it
/// wants.
pub const MAX_BLEED: Length = inch(0.5);

/// A typed length that is no more than the bleed which faces are drawn with.
pub fn typed_bleed(text: &str) -> Result<Length, String> {
    let bleed = typed::length(text)?;
    if !bleed.fits(MAX_BLEED) {
        return Err(format!("bleed is at most {MAX_BLEED}"));
    }
    Ok(bleed)
}

/// One side of a card, in layers, so that those which only fill bleed can be left out.
pub struct Face {
    /// The box round it.
    pub size: Size,
    pub contour: Contour,
    pub fingerprint: Fingerprint,
    layers: Vec<FaceLayer>,
}

struct FaceLayer {
    frame: Arc<Frame>,
    /// The bleed that must be exceeded on each edge for this layer to show at all.
    beyond: [Option<Length>; 4],
}

impl FaceLayer {
    fn shows_with(&self, bleed: Edges) -> bool {
        let mut edges = self.beyond.into_iter().zip(bleed);
        !edges.any(|(needed, given)| needed.is_some_and(|needed| given.fits(needed)))
    }
}

/// Gives each item that only fills bleed a layer of its own, and keeps the order of painting.
fn split_into_layers(painted: PaintedSide) -> Vec<FaceLayer> {
    let mut layers = Vec::new();
    let mut add = |items: Vec<Item>, beyond| {
        if !items.is_empty() {
            let frame = Arc::new(Frame::new(painted.size, items));
            layers.push(FaceLayer { frame, beyond });
        }
    };
    let mut items = painted.items;
    for (index, beyond) in painted.bleed_only.into_iter().rev() {
        add(items.split_off(index + 1), [None; 4]);
        add(items.split_off(index), beyond);
    }
    items.shrink_to_fit();
    add(items, [None; 4]);
    layers.reverse();
    layers
}

impl Face {
    /// Keeps what `painted` shows, and drops its notes and faults.
    pub fn new(painted: PaintedSide) -> Self {
        Self::of_layers(painted.size, painted.contour, split_into_layers(painted))
    }

    fn of_layers(size: Size, contour: Contour, layers: Vec<FaceLayer>) -> Self {
        let mut fingerprint = Frame::new(size, Vec::new()).fingerprint();
        // A rectangle adds nothing, so that the records of earlier builds still match.
        if contour.is_shaped() {
            fingerprint = fingerprint.and(contour.name().as_bytes());
        }
        for layer in &layers {
            fingerprint = fingerprint.and(&layer.frame.fingerprint().to_bytes());
        }
        Self {
            size,
            contour,
            fingerprint,
            layers,
        }
    }

    /// Its box and its outline together.
    pub fn card_size(&self) -> CardSize {
        CardSize {
            size: self.size,
            contour: self.contour,
        }
    }

    /// The face on its side, after one or three clockwise quarter turns.
    pub(super) fn turned(&self, quarters: usize) -> Self {
        let size = self.size.turned();
        let centred = size.rect().align(self.size, (0.5, 0.5));
        let turn = rotation(90.0 * quarters as f32, centred.centre())
            .pre_concat(translate(centred.x, centred.y));
        let mut layers = Vec::with_capacity(self.layers.len());
        for layer in &self.layers {
            let item = Item::transformed(turn, vec![Item::Shared(layer.frame.clone())]);
            let frame = Arc::new(Frame::new(size, vec![item]));
            let mut beyond = layer.beyond;
            beyond.rotate_right(quarters);
            layers.push(FaceLayer { frame, beyond });
        }
        Self::of_layers(size, self.contour, layers)
    }

    /// The face with its top left corner at the origin, and `bleed` showing past each edge. A
    /// circle or a hexagon has the least of those all the way round.
    pub fn with_bleed(&self, bleed: Edges) -> Item {
        if self.contour == Contour::Rect {
            return self.uncut(bleed);
        }
        let least = bleed.into_iter().fold(Length::INFINITE, Length::min);
        let window = contour_path(self.contour, self.size.rect(), least);
        Item::clipped(window, vec![self.uncut([least; 4])])
    }

    /// As `with_bleed`, but clipped to a rectangle whatever the card's shape.
    pub fn uncut(&self, bleed: Edges) -> Item {
        let shown = self.layers.iter().filter(|layer| layer.shows_with(bleed));
        let items = shown.map(|it| Item::Shared(it.frame.clone())).collect();
        let window = self.size.rect().grown(bleed);
        Item::clipped(rect_path(window, Length::ZERO), items)
    }

    /// Whether a picture that has no bleed of its own is mirrored into it.
    pub fn has_mirrored_bleed(&self) -> bool {
        let mut needed = self.layers.iter().flat_map(|layer| layer.beyond).flatten();
        needed.any(|needed| needed.fits(Length::ZERO))
    }

    /// The face alone, in a frame that includes its bleed. A circle or a hexagon brings its own
    /// paper, so that it can be shown on a clear ground.
    pub fn frame(&self, bleed: Length) -> Frame {
        let mut items = Vec::new();
        if self.contour.is_shaped() {
            let paper = contour_path(self.contour, self.size.rect(), bleed);
            items.push(Item::filled(paper, Color::WHITE));
        }
        items.push(self.with_bleed([bleed; 4]));
        self.framed(items, bleed)
    }

    /// The face out to the corners of a frame that includes its bleed.
    pub fn uncut_frame(&self, bleed: Length) -> Frame {
        self.framed(vec![self.uncut([bleed; 4])], bleed)
    }

    fn framed(&self, items: Vec<Item>, bleed: Length) -> Frame {
        let placed = Item::transformed(translate(bleed, bleed), items);
        Frame::new(self.size.rect().outset(bleed).size(), vec![placed])
    }

    /// The face as a cut card, with round corners and an edge, for showing and not for cutting.
    pub fn cut_out(&self) -> Frame {
        let edge = pt(1.0);
        let area = self.size.rect();
        let outline = match self.contour {
            Contour::Rect => rect_path(area.outset(-edge / 2.0), Self::corner_radius(self.size)),
            shape => contour_path(shape, area, -edge / 2.0),
        };
        let stroke = Stroke::new(Color::grey(90), edge);
        let paper = Item::filled(outline.clone(), Color::WHITE);
        let face = Item::clipped(outline.clone(), vec![paper, self.uncut([Length::ZERO; 4])]);
        Frame::new(self.size, vec![face, Item::stroked(outline, stroke)])
    }

    /// The radius of a die-cut card's corners.
    pub fn corner_radius(size: Size) -> Length {
        inch(0.125).min(size.short_side() / 10.0)
    }

    /// How far inside the trim text must stay to survive a crooked cut.
    pub fn safe_margin(size: Size) -> Length {
        inch(0.125).min(size.short_side() / 20.0)
    }
}

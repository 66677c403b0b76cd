//! The places of the cards on one page, and how well they suit what is drawn there.

use hayro::kurbo::{Affine, Rect, Size};

use super::ink::{InkKind, PageInk};
use super::shapes::enclosing;

/// How far two sizes may differ and still be one, in millimetres.
const SIZE_SLACK: f64 = 0.6;
/// Art that goes further past its card is not bleed.
const WIDEST_BLEED: f64 = 6.5;
/// So many slots are passed over at once, by ink that is near none of them.
const BAND: usize = 20;

/// What shows that there are cards in those places.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Given,
    /// The columns and rows were given, and their size is judged from the ink.
    Judged,
    TrimBox,
    WholePage,
    Marks,
    /// Outlines, borders or the edges of pictures.
    Edges,
    /// Clips and white grounds.
    UnseenEdges,
    /// The grid of another page.
    Borrowed,
}

/// The slots of one page, which are all of one size, though some may be turned.
#[derive(Clone)]
pub struct CardGrid {
    /// In reading order, and never none.
    pub slots: Vec<Rect>,
    pub evidence: Evidence,
    /// What is known to lie round each slot.
    pub bleed: Option<f64>,
}

/// How what a page draws lies on a grid. Areas are shares of the area of the filled slots.
pub struct GridFit {
    pub filled: usize,
    /// The share of the page's glyphs that a cut goes through.
    pub cut_text: f64,
    /// Ink that is among the slots, but in none.
    pub between: f64,
    /// All the ink that is in no slot.
    pub outside: f64,
    /// The area of that, in square millimetres.
    pub stray: f64,
    /// How many patches of a bitmap are in no slot, and too far from the edge for a footer.
    pub missed: usize,
    /// Whether one picture lies under several slots, and so says nothing of them.
    pub is_on_picture: bool,
}

impl CardGrid {
    /// Puts the slots in reading order.
    pub fn new(mut slots: Vec<Rect>, evidence: Evidence) -> Self {
        slots.sort_by(|a, b| a.y0.total_cmp(&b.y0));
        for row in slots.chunk_by_mut(|a, b| b.y0 - a.y0 < 5.0) {
            row.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        }
        Self {
            slots,
            evidence,
            bleed: None,
        }
    }

    /// The mean size of the slots, the way up that the first is.
    pub fn size(&self) -> Size {
        let first = self.slots[0].size();
        let sizes = self.slots.iter().map(|slot| turned_as(slot.size(), first));
        sizes.fold(Size::ZERO, |sum, size| sum + size) / self.slots.len() as f64
    }

    /// The box round all the slots.
    pub fn block(&self) -> Rect {
        enclosing(self.slots.iter().copied()).unwrap_or_default()
    }

    /// The middles of the columns for axis 0, and of the rows for axis 1.
    pub fn middles(&self, axis: usize) -> Vec<f64> {
        let middle = |slot: &Rect| [slot.center().x, slot.center().y][axis];
        let mut middles = Vec::from_iter(self.slots.iter().map(middle));
        middles.sort_by(f64::total_cmp);
        middles.dedup_by(|later, earlier| *later - *earlier < 5.0);
        middles
    }

    /// How many columns and rows there are.
    pub fn counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.middles(axis).len())
    }

    /// With slots of another size about the same centres.
    pub fn resized(&self, size: Size) -> Self {
        let resize =
            |slot: &Rect| Rect::from_center_size(slot.center(), turned_as(size, slot.size()));
        Self {
            slots: self.slots.iter().map(resize).collect(),
            ..*self
        }
    }

    /// As it lies on the other side of the paper, once that is turned over along this axis.
    pub fn mirrored(&self, within: Rect, axis: usize) -> Self {
        let slots = self.slots.iter().map(|slot| mirrored(*slot, within, axis));
        Self {
            bleed: self.bleed,
            ..Self::new(slots.collect(), self.evidence)
        }
    }

    /// Whether one of its slots has the same centre as this.
    pub fn has_centre_of(&self, other: Rect) -> bool {
        let mut slots = self.slots.iter();
        slots.any(|slot| slot.center().distance(other.center()) < 1.5)
    }

    /// Measures it against the page.
    pub fn fit(&self, page: &PageInk) -> GridFit {
        let block = self.block();
        let mut is_filled = vec![false; self.slots.len()];
        let (mut glyphs, mut cut, mut between, mut stray) = (0_u32, 0_u32, 0.0, 0.0);
        let (mut missed, mut is_on_picture) = (0, false);
        let bands = self.slots.chunks(BAND).map(|band| band.iter().copied());
        let bands = Vec::from_iter(bands.filter_map(enclosing));
        let mut home = None::<usize>;
        for ink in page.content() {
            let (rect, centre) = (ink.rect, ink.rect.center());
            let is_glyph = matches!(ink.kind, InkKind::Glyph(_));
            glyphs += u32::from(is_glyph);
            // Most of a page is small things that lie in the same slot as the one before.
            let is_within =
                |index: usize| is_filled[index] && self.slots[index].contains_rect(rect);
            if (is_glyph || ink.kind == InkKind::Art) && home.is_some_and(is_within) {
                continue;
            }
            let near = (0..bands.len()).filter(|band| bands[*band].overlaps(rect));
            let mut near =
                near.flat_map(|band| band * BAND..self.slots.len().min((band + 1) * BAND));
            home = near
                .clone()
                .find(|index| self.slots[*index].contains(centre));
            let mut lost = rect.area();
            if is_glyph {
                let core = rect.inflate(-rect.width() / 4.0, -rect.height() / 4.0);
                let crosses = |slot: &Rect| slot.overlaps(core) && !slot.contains_rect(core);
                cut += u32::from(near.any(|index| crosses(&self.slots[index])));
            } else if self.is_shared(rect) || rect.area() > page.bounds.area() * 0.9 {
                let is_picture = matches!(ink.kind, InkKind::Image | InkKind::Traced);
                is_on_picture |= is_picture && self.covered_by(rect).count() > 0;
                if ink.kind != InkKind::Panel {
                    self.covered_by(rect)
                        .for_each(|index| is_filled[index] = true);
                }
                continue;
            }
            if let Some(index) = home {
                is_filled[index] = true;
                let with_bleed = self.slots[index].inflate(WIDEST_BLEED, WIDEST_BLEED);
                lost -= rect.intersect(with_bleed).area();
            }
            stray += lost;
            let is_inland = page.bounds.inflate(-22.0, -22.0).contains(centre);
            missed += usize::from(ink.kind == InkKind::Traced && home.is_none() && is_inland);
            if block.contains(centre) {
                between += lost;
            }
        }
        let filled = is_filled.iter().filter(|it| **it).count();
        let area = self.size().area() * filled.max(1) as f64;
        GridFit {
            filled,
            cut_text: f64::from(cut.saturating_sub(1)) / f64::from(glyphs.max(1)),
            between: between / area,
            outside: stray / area,
            stray,
            missed,
            is_on_picture,
        }
    }

    /// Whether several slots lie under a rectangle.
    pub fn is_shared(&self, rect: Rect) -> bool {
        rect.area() > self.slots[0].area() && self.covered_by(rect).nth(1).is_some()
    }

    /// The slots that lie all but wholly under a rectangle.
    fn covered_by(&self, rect: Rect) -> impl Iterator<Item = usize> {
        let is_under = move |slot: Rect| slot.intersect(rect).area() > slot.area() * 0.7;
        (0..self.slots.len()).filter(move |index| is_under(self.slots[*index]))
    }
}

/// A grid for each size of box that the page has.
pub fn of_boxes(page: &PageInk) -> Vec<CardGrid> {
    let mut boxes = page.shapes.boxes.clone();
    boxes.retain(|it| it.rect.area() < page.bounds.area() * 0.9);
    boxes.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
    boxes.truncate(2_000);
    // What is seen comes first, since a clip may be a little off.
    boxes.sort_by_key(|it| !it.is_seen);
    let mut families: Vec<(Vec<Rect>, bool)> = Vec::new();
    for it in boxes {
        let is_own =
            |(slots, _): &&mut (Vec<Rect>, bool)| is_same_size(slots[0].size(), it.rect.size());
        let inner = it.rect.inflate(-1.0, -1.0);
        match families.iter_mut().find(is_own) {
            Some((slots, _)) if slots.iter().any(|slot| slot.overlaps(inner)) => {}
            Some((slots, _)) => slots.push(it.rect),
            None => families.push((vec![it.rect], it.is_seen)),
        }
    }
    families.sort_by(|(a, _), (b, _)| area_of(b).total_cmp(&area_of(a)));
    let grid = |(slots, is_seen)| match is_seen {
        true => CardGrid::new(slots, Evidence::Edges),
        false => CardGrid::new(slots, Evidence::UnseenEdges),
    };
    families.into_iter().take(24).map(grid).collect()
}

fn area_of(slots: &[Rect]) -> f64 {
    slots.iter().map(Rect::area).sum()
}

/// The size, turned if need be so that it lies as `other` does.
pub fn turned_as(size: Size, other: Size) -> Size {
    if (size.width > size.height) == (other.width > other.height) {
        size
    } else {
        Size::new(size.height, size.width)
    }
}

/// Either way up.
pub fn is_same_size(a: Size, b: Size) -> bool {
    let apart = turned_as(a, b) - b;
    apart.width.abs().max(apart.height.abs()) < SIZE_SLACK
}

/// A rectangle as it lies when `within` is turned over: left to right for axis 0.
pub fn mirrored(rect: Rect, within: Rect, axis: usize) -> Rect {
    let flip = [Affine::FLIP_X, Affine::FLIP_Y][axis];
    let centre = within.center().to_vec2();
    flip.transform_rect_bbox(rect - centre) + centre
}

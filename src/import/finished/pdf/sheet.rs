//! The cards that were cut from each page.

use hayro::kurbo::Rect;

use super::grid::CardGrid;
use super::ink::PageInk;
use super::looks::CardLook;

/// One side of a card.
pub struct CutFace {
    pub page: usize,
    /// Its slot's place in reading order, from 1.
    pub place: usize,
    pub rect: Rect,
    pub look: CardLook,
    /// The same for faces that look alike.
    pub design: usize,
}

/// A page that has cards.
pub struct CutPage<'a> {
    pub ink: &'a PageInk,
    pub grid: CardGrid,
    /// The slots that are not empty, of which there is at least one.
    pub faces: Vec<CutFace>,
}

impl<'a> CutPage<'a> {
    /// `None` if all its slots are empty.
    pub fn new(ink: &'a PageInk, grid: CardGrid) -> Option<Self> {
        let mut faces = Vec::new();
        for (index, look) in CardLook::of_all(&grid, ink).into_iter().enumerate() {
            if !look.is_empty() {
                let (page, place, rect) = (ink.number, index + 1, grid.slots[index]);
                faces.push(CutFace {
                    page,
                    place,
                    rect,
                    look,
                    design: 0,
                });
            }
        }
        (!faces.is_empty()).then_some(Self { ink, grid, faces })
    }

    /// Whether its faces all look alike, as one alone does.
    pub fn is_uniform(&self) -> bool {
        self.faces
            .iter()
            .all(|it| it.design == self.faces[0].design)
    }

    /// The face that lies where this rectangle does, give or take a printer's offset.
    pub fn face_at(&self, rect: Rect) -> Option<&CutFace> {
        let is_there = |face: &&CutFace| face.rect.intersect(rect).area() > rect.area() * 0.6;
        self.faces.iter().find(is_there)
    }

    /// How far a slot is from the edge of the page, or from half way to its neighbour.
    pub fn room_for_bleed(&self) -> f64 {
        let margins = self.ink.bleed_box - self.grid.block();
        let mut room = margins.x0.min(margins.y0).min(margins.x1).min(margins.y1);
        for (index, a) in self.grid.slots.iter().enumerate() {
            for b in &self.grid.slots[..index] {
                let gap = (a.x0 - b.x1)
                    .max(b.x0 - a.x1)
                    .max(a.y0 - b.y1)
                    .max(b.y0 - a.y1);
                room = room.min(gap / 2.0);
            }
        }
        room.max(0.0)
    }
}

/// Gives each face the number of its design.
pub fn number_designs(pages: &mut [CutPage]) {
    let mut firsts: Vec<&CardLook> = Vec::new();
    for face in pages.iter_mut().flat_map(|page| &mut page.faces) {
        // Copies lie together, so a long file is not searched from end to end for each card.
        let mut recent = (0..firsts.len()).rev().take(1_000);
        let known = recent.find(|index| firsts[*index].is_like(&face.look));
        face.design = known.unwrap_or(firsts.len());
        if known.is_none() {
            firsts.push(&face.look);
        }
    }
}

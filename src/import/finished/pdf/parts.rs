//! Gives each card its size and the parts of pages that are its pictures.

use hayro::kurbo::{Rect, Size};

use super::grid::{Evidence, is_same_size, turned_as};
use super::pairing::PairedCard;
use super::sheet::{CutFace, CutPage};
use super::sizes::{known_card, to_lengths};
use super::stated::StatedGrid;
use crate::base::diag::{Result, Setting, error, hint};
use crate::import::finished::FinishedCard;

/// More bleed than this is of no use.
const WIDEST_BLEED: f64 = 5.0;

/// Names the parts of one PDF.
pub struct PartNamer<'a> {
    /// The PDF's name in the new folder.
    file: &'a str,
    pages: &'a [CutPage<'a>],
    stated: &'a StatedGrid,
    /// What every picture has round its card.
    pub bleed: f64,
    /// One size for all the cards that differ only by rounding.
    sizes: Vec<Size>,
    /// The backs so far, each of which stands for all that are the same.
    backs: Vec<&'a CutFace>,
}

impl<'a> PartNamer<'a> {
    /// Fails if the pages have no room for a stated bleed.
    pub fn new(file: &'a str, pages: &'a [CutPage<'a>], stated: &'a StatedGrid) -> Result<Self> {
        let mut sizes = Vec::from_iter(stated.card);
        for size in pages.iter().map(|page| page.grid.size()) {
            let usual = known_card(size).filter(|(_, bleed)| *bleed == 0.0);
            sizes.push(usual.map_or(size, |(card, _)| card));
        }
        let mut namer = Self {
            file,
            pages,
            stated,
            bleed: 0.0,
            sizes,
            backs: Vec::new(),
        };
        namer.bleed = namer.find_bleed()?;
        Ok(namer)
    }

    /// The bleed that was stated, or else as much as every card has.
    fn find_bleed(&self) -> Result<f64> {
        let Some(bleed) = self.stated.bleed else {
            let room = self
                .pages
                .iter()
                .filter(|page| !self.is_scaled(page))
                .map(CutPage::room_for_bleed)
                .fold(WIDEST_BLEED, f64::min);
            let drawn = |page: &'a CutPage| {
                page.faces
                    .iter()
                    .filter_map(|face| page.grid.bleed.or(face.look.reach))
            };
            let least = self
                .pages
                .iter()
                .flat_map(drawn)
                .reduce(f64::min)
                .unwrap_or_default();
            return Ok(Some((least.min(room) * 40.0).round() / 40.0)
                .filter(|it| *it > 0.5)
                .unwrap_or_default());
        };
        let is_tight =
            |page: &&CutPage| !self.is_scaled(page) && page.room_for_bleed() < bleed - 0.2;
        let Some(page) = self.pages.iter().find(is_tight) else {
            return Ok(bleed);
        };
        let (number, room) = (page.ink.number, page.room_for_bleed());
        let fault = error!(
            InvalidValue,
            "the cards on page {number} have room for only {room:.1} mm of bleed"
        );
        Err(fault.hint(hint![
            "leave out ",
            Setting::Bleed,
            ", which says what the cards have already"
        ]))
    }

    /// Whether the page is a card at another size than the stated one.
    fn is_scaled(&self, page: &CutPage) -> bool {
        let differs = |card: Size| !is_same_size(card, page.grid.size());
        page.grid.evidence == Evidence::WholePage && self.stated.card.is_some_and(differs)
    }

    /// The card, as a deck lists it.
    pub fn card(&mut self, card: &PairedCard<'a>) -> FinishedCard {
        let front = card.front;
        let (page, own) = (self.page_of(front), front.rect.size());
        let mut known = self
            .sizes
            .iter()
            .filter(|it| self.is_scaled(page) || is_same_size(**it, own));
        let size = known.next().map_or(own, |it| turned_as(*it, own));
        let back = card.back.map(|back| self.first_like(back));
        FinishedCard {
            name: match page.grid.slots.len() {
                1 => format!("Page {}", front.page),
                _ => format!("Page {} card {}", front.page, front.place),
            },
            front: self.path(front, size),
            back: back.map(|back| self.path(back, size)),
            is_back_turned: card.is_back_turned && back.is_some(),
            count: 1,
            size: to_lengths(size),
        }
    }

    fn first_like(&mut self, back: &'a CutFace) -> &'a CutFace {
        let is_same = |it: &&&CutFace| it.design == back.design && it.look.is_same(&back.look);
        let known = self.backs.iter().find(is_same).copied();
        known.unwrap_or_else(|| *self.backs.push_mut(back))
    }

    fn page_of(&self, face: &CutFace) -> &'a CutPage<'a> {
        &self.pages[self
            .pages
            .partition_point(|page| page.ink.number < face.page)]
    }

    fn path(&self, face: &CutFace, size: Size) -> String {
        let page = self.page_of(face);
        let whole = format!("{}#{}", self.file, face.page);
        let part = Rect::from_center_size(face.rect.center(), turned_as(size, face.rect.size()));
        let part = part
            .inflate(self.bleed, self.bleed)
            .intersect(page.ink.bounds);
        if self.is_scaled(page) || part.area() > page.ink.bounds.area() - 1.0 {
            return whole;
        }
        let [width, height, left, top] = [part.width(), part.height(), part.x0, part.y0]
            .map(|it| (it * 100.0).round() / 100.0 + 0.0);
        format!("{whole}@{width}x{height}+{left}+{top}")
    }
}

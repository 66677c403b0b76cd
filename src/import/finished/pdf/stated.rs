//! What the user has said of the grid, and the grid that follows from it.

use std::collections::BTreeSet;

use hayro::kurbo::{Point, Rect, Size};

use super::grid::{CardGrid, Evidence, is_same_size, turned_as};
use super::ink::{InkKind, PageInk};
use super::likely;
use super::sizes::{enlarged_card, from_lengths, is_card_sized, known_card, to_lengths};
use crate::base::diag::{Result, Setting, error, hint};
use crate::base::limits;
use crate::frame::Flip;
use crate::import::ImportAnswers;
use crate::source::Paper;

/// The user's answers, in millimetres.
#[derive(Default)]
pub struct StatedGrid {
    pub counts: Option<[usize; 2]>,
    pub origin: Option<Point>,
    pub gap: Option<Size>,
    pub card: Option<Size>,
    pub bleed: Option<f64>,
    pub flip: Option<Flip>,
    /// The pages that are known to hold backs.
    pub backs: BTreeSet<usize>,
}

impl StatedGrid {
    /// Takes the answers that concern the grid.
    pub fn new(answers: &ImportAnswers) -> Self {
        let origin = answers.pdf.origin;
        Self {
            counts: answers.pdf.grid,
            origin: origin.map(|it| Point::new(it.x.mm().into(), it.y.mm().into())),
            gap: answers.pdf.gap.map(from_lengths),
            card: answers.card_size.map(from_lengths),
            bleed: answers.bleed.map(|it| it.mm().into()),
            flip: answers.pdf.flip,
            backs: BTreeSet::new(),
        }
    }

    /// How a page is said to be turned over: 0 is left to right, and 1 is top to bottom.
    pub fn turning_axis(&self, page: &PageInk) -> Option<usize> {
        let is_portrait = page.bounds.height() >= page.bounds.width();
        Some(usize::from(is_portrait != (self.flip? == Flip::Long)))
    }

    /// Whether the user has placed the cards, so that nothing is to be looked for.
    pub fn is_placed(&self) -> bool {
        let is_whole_page = self.counts == Some([1, 1]) && self.card.is_none();
        self.origin.is_some() || self.gap.is_some() || is_whole_page
    }

    /// The cards within the slots that were found, unless those are not of the stated size.
    pub fn without_bleed(&self, grid: CardGrid) -> Option<CardGrid> {
        let size = grid.size();
        let (card, bleed) = match (self.card, self.bleed) {
            (Some(card), _) if is_same_size(card, size) => return Some(grid.resized(card)),
            (Some(card), _) => {
                let bleed = (size - turned_as(card, size)) / 2.0;
                let is_even = (bleed.width - bleed.height).abs() < 0.4;
                let widest = if grid.evidence == Evidence::WholePage {
                    20.0
                } else {
                    6.5
                };
                if !is_even || !(0.0..widest).contains(&bleed.width) {
                    return None;
                }
                (card, bleed.min_side().min(5.0))
            }
            _ if matches!(grid.evidence, Evidence::Marks | Evidence::TrimBox) => return Some(grid),
            (None, Some(bleed)) => (size - Size::new(bleed, bleed) * 2.0, bleed),
            (None, None) => known_card(size).unwrap_or((size, 0.0)),
        };
        if bleed == 0.0 {
            return Some(grid);
        }
        (card.min_side() > 5.0).then(|| CardGrid {
            bleed: Some(bleed),
            ..grid.resized(card)
        })
    }

    /// The one card of a page that is cut to a trim box, or is itself the size of a card.
    pub fn single_card(&self, page: &PageInk) -> Option<CardGrid> {
        let evidence = page.trim.map_or(Evidence::WholePage, |_| Evidence::TrimBox);
        let whole = CardGrid::new(vec![page.trim.unwrap_or(page.bounds)], evidence);
        let is_stated = self
            .card
            .is_some_and(|card| is_same_size(card, whole.size()));
        let is_one = is_card_sized(whole.size()) || is_stated;
        if self.counts.is_some_and(|counts| counts != [1, 1]) || !is_one {
            return None;
        }
        // An index card of 3 x 5 in is just the size of a tarot card with bleed.
        let is_filled = page
            .inks
            .iter()
            .any(|ink| ink.kind != InkKind::White && ink.rect.area() > page.bounds.area() * 0.9);
        let is_index_card = is_same_size(whole.size(), Size::new(76.2, 127.0)) && !is_filled;
        if is_index_card && self.card.is_none() && self.bleed.is_none() {
            return Some(whole);
        }
        self.without_bleed(whole)
    }

    /// The whole page, if it has the shape of the stated card but another size, and is no paper's.
    pub fn scaled_card(&self, page: &PageInk) -> Option<CardGrid> {
        let size = page.bounds.size();
        let own_bleed = enlarged_card(size).map(|(_, bleed)| bleed);
        let bleed = self.bleed.or(own_bleed).unwrap_or_default();
        let card = turned_as(self.card?, size);
        let outer = card + Size::new(bleed, bleed) * 2.0;
        let is_shaped = (outer.aspect_ratio_width() / size.aspect_ratio_width())
            .ln()
            .abs()
            < 0.02;
        let mut papers = Paper::NAMED
            .into_iter()
            .map(|(_, paper)| from_lengths(paper));
        let is_paper = papers.any(|paper| (turned_as(paper, size) - size).to_vec2().length() < 3.0);
        let is_one = self.counts.is_none_or(|counts| counts == [1, 1]) && !self.is_placed();
        (is_shaped && is_one && !is_paper).then(|| CardGrid {
            bleed: Some(bleed),
            ..CardGrid::new(vec![page.bounds], Evidence::WholePage)
        })
    }

    /// The stated grid on a page. It is centred unless it has an origin, and then it is as far from
    /// the other edges unless the cards have a size. `all` are the pages that it should suit.
    pub fn grid(&self, page: &PageInk, all: &[PageInk]) -> Result<CardGrid> {
        let bleed = Size::new(2.0, 2.0) * self.bleed.unwrap_or_default();
        let (paper, gap) = (page.bounds.size(), self.gap.unwrap_or(bleed));
        let margin = self.origin.unwrap_or_default().to_vec2().to_size();
        let mut centre = page.bounds.center();
        let (counts, card) = match (self.counts, self.card) {
            (counts, Some(card)) => {
                let room = paper - margin + gap + Size::new(0.5, 0.5);
                let most = |card: Size| {
                    [
                        room.width / (card.width + gap.width),
                        room.height / (card.height + gap.height),
                    ]
                    .map(|it| it as usize)
                };
                let holds = |card: Size| {
                    counts.is_none_or(|[across, down]| {
                        across <= most(card)[0] && down <= most(card)[1]
                    })
                };
                let turned = Size::new(card.height, card.width);
                let card = if !holds(card) && holds(turned) {
                    turned
                } else {
                    card
                };
                (counts.unwrap_or(most(card)), card)
            }
            (Some(counts), None) => {
                let block = match self.origin {
                    Some(_) => paper - margin * 2.0 + gap,
                    None if counts == [1, 1] => paper - bleed + gap,
                    None => {
                        let block = likely::block(counts, page, all);
                        centre = block.center();
                        block.size()
                    }
                };
                let pitch = Size::new(
                    block.width / counts[0] as f64,
                    block.height / counts[1] as f64,
                );
                (counts, pitch - gap)
            }
            (None, None) => {
                let fault = error!(
                    Unsettled,
                    "an origin or a gap does not say how large the cards are"
                );
                return Err(fault.hint(hint![
                    "add ",
                    Setting::Grid.to("CxR"),
                    " or ",
                    Setting::CardSize.to("WxH")
                ]));
            }
        };
        self.placed(counts, card, gap, centre, page)
    }

    fn placed(
        &self,
        [across, down]: [usize; 2],
        card: Size,
        gap: Size,
        centre: Point,
        page: &PageInk,
    ) -> Result<CardGrid> {
        let pitch = card + gap;
        let size = Size::new(pitch.width * across as f64, pitch.height * down as f64) - gap;
        let centred = Rect::from_center_size(centre, size);
        let block = self
            .origin
            .map_or(centred, |origin| centred.with_origin(origin));
        let is_on_page = page.bounds.inflate(0.5, 0.5).contains_rect(block);
        if across == 0 || down == 0 || card.min_side() < 9.9 || !is_on_page {
            let fault = error!(
                InvalidValue,
                "{} x {} cards of {} cannot be cut from page {}, which is {}",
                across.max(1),
                down.max(1),
                to_lengths(Size::new(card.width.max(0.0), card.height.max(0.0))),
                page.number,
                to_lengths(page.bounds.size())
            );
            let mend = hint![
                "a card is 10 mm or more, and lies on the page: change ",
                Setting::Grid,
                ", ",
                Setting::CardSize,
                ", ",
                Setting::Origin,
                " or ",
                Setting::Gap
            ];
            return Err(fault.hint(mend));
        }
        if across * down > limits::PAGE_CARDS {
            let (count, limit) = (across * down, limits::PAGE_CARDS);
            let fault = error!(
                Limit,
                "that is {count} cards on a page, over the limit of {limit}"
            );
            return Err(fault.hint(hint!["give a smaller ", Setting::Grid]));
        }
        let slot = |index: usize| {
            let step = (
                pitch.width * (index % across) as f64,
                pitch.height * (index / across) as f64,
            );
            Rect::from_origin_size(block.origin() + step, card)
        };
        let is_sized = self.card.is_some() || self.origin.is_some() || across * down == 1;
        let evidence = if is_sized {
            Evidence::Given
        } else {
            Evidence::Judged
        };
        Ok(CardGrid::new(
            (0..across * down).map(slot).collect(),
            evidence,
        ))
    }
}

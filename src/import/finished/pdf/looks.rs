//! What is in a slot: whether it is empty, and whether it looks like another.

use hayro::kurbo::Rect;

use super::grid::CardGrid;
use super::ink::{Ink, InkKind, PageInk};

/// Marks and outlines reach this far into a card, in millimetres.
const RIM: f64 = 2.5;

/// What one slot holds.
pub struct CardLook {
    /// Measured from the slot's centre.
    inks: Vec<Ink>,
    /// The slot's colours, where its inks do not tell all.
    sample: Option<Vec<u8>>,
    /// Whether it is a part of something larger, which its inks cannot show.
    is_part: bool,
    /// How far its art goes past the slot on all sides, unless that stops short of them.
    pub reach: Option<f64>,
}

impl CardLook {
    /// The look of each slot.
    pub fn of_all(grid: &CardGrid, page: &PageInk) -> Vec<Self> {
        grid.slots
            .iter()
            .map(|slot| Self::new(*slot, grid, page))
            .collect()
    }

    fn new(slot: Rect, grid: &CardGrid, page: &PageInk) -> Self {
        let core = slot.inflate(-RIM, -RIM);
        let centre = slot.center().to_vec2();
        let mut look = Self {
            inks: Vec::new(),
            sample: page.thumbnail.as_ref().map(|it| it.sample(core)),
            is_part: false,
            reach: None,
        };
        // A neighbour's bleed may reach further in than any mark.
        let middle = slot.inflate(-RIM * 2.0, -RIM * 2.0);
        let is_own = |ink: &&Ink| {
            ink.rect.overlaps(if slot.contains(ink.rect.center()) {
                core
            } else {
                middle
            })
        };
        for ink in page.inks.iter().filter(is_own) {
            let is_round = ink.rect.contains_rect(core);
            let is_shared = grid.is_shared(ink.rect);
            match ink.kind {
                InkKind::Ruled if is_round || !slot.inflate(1.0, 1.0).contains_rect(ink.rect) => {
                    continue;
                }
                // A border may be a dark box with a white one on it.
                InkKind::White if is_round => {
                    look.inks.retain(|under| under.kind != InkKind::Panel);
                    continue;
                }
                InkKind::Traced => look.is_part = true,
                InkKind::Panel | InkKind::White if is_shared => continue,
                _ => look.is_part |= is_shared,
            }
            let beyond = ink.rect - slot;
            let reach = beyond.x0.min(beyond.y0).min(beyond.x1).min(beyond.y1);
            if is_round && reach > look.reach.unwrap_or(-0.5) {
                look.reach = Some(reach);
            }
            // The same card has more bleed at the edge of a block than within it.
            let is_ground = is_round && ink.kind == InkKind::Panel;
            let anchor = if is_ground { slot.center() } else { ink.anchor };
            let (rect, anchor) = (ink.rect.intersect(slot) - centre, anchor - centre);
            look.inks.push(Ink {
                rect,
                anchor,
                ..*ink
            });
        }
        look
    }

    /// Whether it is blank, or has only its outline.
    pub fn is_empty(&self) -> bool {
        let is_picture =
            |ink: &Ink| matches!(ink.kind, InkKind::Image | InkKind::Traced | InkKind::White);
        let is_white = |sample: &Vec<u8>| sample.iter().all(|level| *level > 251);
        let is_blank =
            self.sample.as_ref().is_some_and(is_white) && self.inks.iter().all(is_picture);
        is_blank || self.inks.iter().all(|ink| ink.kind == InkKind::White)
    }

    /// Whether the two would pass for the same card.
    pub fn is_like(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (&self.sample, &other.sample)
            && (self.is_part || other.is_part)
        {
            return own.iter().zip(others).all(|(a, b)| a.abs_diff(*b) < 32);
        }
        self.matches(other, |a, b| is_near(a, b, 0.7))
    }

    /// Whether one may surely be printed for the other.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same = |a: &Ink, b: &Ink| a.finish == b.finish && is_near(a, b, 0.1);
        !self.is_part && !other.is_part && self.matches(other, is_same)
    }

    fn matches(&self, other: &Self, is_pair: impl Fn(&Ink, &Ink) -> bool) -> bool {
        let mut pairs = self.inks.iter().zip(&other.inks);
        self.inks.len() == other.inks.len() && pairs.all(|(a, b)| is_pair(a, b))
    }

    /// Whether the two have a frame or an emblem in common, as the fronts of one deck do.
    pub fn shares_design(&self, other: &Self) -> bool {
        let is_design = |ink: &&Ink| !matches!(ink.kind, InkKind::Glyph(_) | InkKind::Traced);
        let [own, others] =
            [self, other].map(|it| Vec::from_iter(it.inks.iter().filter(is_design).take(60)));
        let shared = own
            .iter()
            .filter(|a| others.iter().any(|b| is_near(a, b, 0.7)));
        shared.count() * 2 > own.len()
    }

    /// The quarter turns of most of its text.
    pub fn text_turn(&self) -> Option<u8> {
        let count = |turn: &u8| {
            self.inks
                .iter()
                .filter(|ink| ink.kind == InkKind::Glyph(*turn))
                .count()
        };
        let all: usize = (0..4).map(|turn| count(&turn)).sum();
        (0..4).find(|turn| count(turn) * 3 > all * 2)
    }
}

fn is_near(a: &Ink, b: &Ink, slack: f64) -> bool {
    let sides = a.rect - b.rect;
    let is_in_place = [sides.x0, sides.y0, sides.x1, sides.y1]
        .iter()
        .all(|it| it.abs() < slack * 2.0);
    a.identity == b.identity && is_in_place && a.anchor.distance(b.anchor) < slack
}

/// Whether there are several slots, and all look alike.
pub fn is_uniform(grid: &CardGrid, page: &PageInk) -> bool {
    let looks = CardLook::of_all(grid, page);
    looks.len() > 1 && looks.iter().all(|look| look.is_like(&looks[0]))
}

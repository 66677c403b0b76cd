//! What a box shows, chosen from whatever its deck has: colours, pictures and words.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::CardsAndTokens;
use crate::base::color::Color;
use crate::base::geom::mm;
use crate::deck::{Deck, Theme};
use crate::layout::card::{Face, Printable};
use crate::layout::ornament::{Exhibit, edge_color};
use crate::layout::rules::Illustrations;
use crate::markup::{BlockKind, Inline};

/// How many cards are fanned out where the theme chooses none.
const FANNED: usize = 3;
/// The contrast that large print asks for.
const HIGH_CONTRAST: f32 = 7.0;

/// The colours, pictures and words of one box.
pub struct BoxDesign<'a> {
    pub colors: BoxColors,
    pub front_art: Vec<Exhibit>,
    /// The cards' backs, or more of their faces if they have none.
    pub rear_art: Vec<Exhibit>,
    /// Players, age and time.
    pub facts: Vec<String>,
    /// The paragraph with which the rules introduce the game.
    pub blurb: Option<&'a [Inline]>,
    /// Such as "56 cards".
    pub contents: String,
}

impl<'a> BoxDesign<'a> {
    /// For a box that holds `cards`, of which there is one at least.
    pub fn new(deck: &'a Deck, cards: &[(&Printable, u64)], illustrations: &Illustrations) -> Self {
        let shown = cards_to_show(cards);
        let fronts = distinct(shown.iter().map(|card| &card.front));
        let backs = distinct(shown.iter().filter_map(|card| card.usual_back()));

        let mut front_art = illustrations.theme_art(deck);
        // The theme's cards may not be in a box for part of the deck.
        let is_whole_deck = cards.len() == deck.cards.len();
        front_art.retain(|one| is_whole_deck || !one.is_card);
        if front_art.is_empty() {
            front_art = evenly_spaced(&fronts, 0.0);
        }
        let rear_art = if backs.is_empty() {
            evenly_spaced(&fronts, 0.5)
        } else {
            let count: u64 = cards.iter().map(|(_, count)| count).sum();
            let fanned = backs.iter().cycle().take(FANNED.min(count as usize));
            fanned.map(|back| Exhibit::card(back)).collect()
        };
        Self {
            colors: BoxColors::new(deck, backs.first().copied()),
            front_art,
            rear_art,
            facts: deck.facts(),
            blurb: blurb(deck).filter(|_| is_whole_deck),
            contents: contents(deck, cards),
        }
    }
}

/// The colours of a box.
#[derive(Clone, Copy)]
pub struct BoxColors {
    pub ground: Color,
    pub accent: Color,
    /// The ground, darkened for words on white.
    pub deep: Color,
}

impl BoxColors {
    /// The colours of the theme, or else of the cards' `back`.
    fn new(deck: &Deck, back: Option<&Face>) -> Self {
        if deck.ink_saver {
            return Self {
                ground: Color::WHITE,
                accent: Color::WHITE,
                deep: Color::BLACK,
            };
        }
        let (mut ground, accent) = match (&deck.theme, back.and_then(color_of)) {
            (Some(theme), _) => (theme.color, theme.accent),
            (None, Some(color)) => (color, color.mix(Color::WHITE, 0.55)),
            (None, None) => (Theme::COLOR, Theme::ACCENT),
        };
        let deep = ground.darkened_to(HIGH_CONTRAST);
        if deck.large_print && ground.contrast(ground.ink()) < HIGH_CONTRAST {
            ground = deep;
        }
        Self {
            ground,
            accent,
            deep,
        }
    }

    /// Whether the ground is so near to white that shapes on it need outlines.
    pub fn is_plain(self) -> bool {
        is_white(self.ground)
    }
}

fn is_white(color: Color) -> bool {
    color.luminance() > 0.9
}

/// The colour of a back's edge, or of what lies inside a white border.
fn color_of(back: &Face) -> Option<Color> {
    let colors = [mm(0.5), back.size.w * 0.13].map(|inset| edge_color(back, inset));
    colors.into_iter().find(|&color| !is_white(color))
}

/// The cards to show: all but the markers, unless there is nothing else.
fn cards_to_show<'a>(cards: &[(&'a Printable, u64)]) -> Vec<&'a Printable> {
    let mut shown = Vec::from_iter(cards.iter().map(|&(card, _)| card));
    if shown.iter().any(|card| !card.card.is_marker()) {
        shown.retain(|card| !card.card.is_marker());
    }
    shown
}

fn distinct<'a>(faces: impl Iterator<Item = &'a Arc<Face>>) -> Vec<&'a Face> {
    let mut seen = BTreeSet::new();
    let new = faces.filter(|face| seen.insert(face.fingerprint));
    new.map(|face| &**face).collect()
}

/// A few faces from evenly through the deck, starting `phase` of a step into it.
fn evenly_spaced(faces: &[&Face], phase: f32) -> Vec<Exhibit> {
    let count = FANNED.min(faces.len());
    let step = faces.len() as f32 / count as f32;
    let places = (0..count).map(|index| ((index as f32 + phase) * step) as usize);
    places.map(|at| Exhibit::card(faces[at])).collect()
}

/// The paragraph right under the rules' title, unless it only leads into what follows.
fn blurb(deck: &Deck) -> Option<&[Inline]> {
    let BlockKind::Paragraph(words) = &deck.rules.as_ref()?.blocks.get(1)?.kind else {
        return None;
    };
    match words.last()? {
        Inline::Text(text, _) if text.trim_end().ends_with([':', '：']) => None,
        _ => Some(words),
    }
}

/// Such as "52 cards + 10 tokens".
fn contents(deck: &Deck, all: &[(&Printable, u64)]) -> String {
    let sorted = CardsAndTokens::of(all);
    let cards = cards_in_words(deck, &sorted.cards);
    let tokens = match sorted.token_count() {
        0 => return cards,
        count => deck.words.count(count, "one_token", "tokens"),
    };
    if sorted.cards.is_empty() {
        return tokens;
    }
    format!("{cards} + {tokens}")
}

/// Markers are counted apart, as in "52 + 1 cards". A language with no word for it has "× 52".
fn cards_in_words(deck: &Deck, cards: &[(&Printable, u64)]) -> String {
    let mut dealt = 0;
    let mut markers = 0;
    for (card, count) in cards {
        if card.card.is_marker() {
            markers += count;
        } else {
            dealt += count;
        }
    }
    let number = if dealt > 0 && markers > 0 {
        format!("{dealt} + {markers}")
    } else {
        (dealt + markers).to_string()
    };
    deck.words.count(number, "one_card", "cards")
}

//! Sorts cards into the piles that lie on the table, and names those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Copies;
use crate::base::diag::{Diagnostic, Report, Setting, hint, note};
use crate::deck::{Back, Card};
use crate::layout::card::{Printable, Stock, Stocks};

/// A pile of fewer different cards than this is a small one.
const SMALL: usize = 8;
/// With more small piles than this, the backs are answers and do not tell kinds of card apart.
const MOST_SMALL_PILES: usize = 12;

/// What gives cards a pile of their own.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PilesBy {
    #[default]
    Size,
    /// And size.
    Back,
}

/// Cards of one size, whichever way up, or a marker by itself.
pub struct TabletopPile<'a> {
    pub stock: Stock,
    /// There is at least one.
    pub cards: Vec<Copies<'a>>,
    /// What sets it apart from the other piles of its size.
    label: Option<String>,
}

impl PilesBy {
    /// The piles, in the order in which they lie.
    pub fn sort<'a>(self, cards: &[Copies<'a>], report: &Report) -> Vec<TabletopPile<'a>> {
        let piles = by_size(cards);
        if self == Self::Size {
            return piles;
        }
        let parted = piles.iter().flat_map(|pile| by_back(pile, report));
        parted.collect()
    }
}

impl<'a> TabletopPile<'a> {
    /// What the game calls it, in a deck of this name.
    pub fn name(&self, deck: &str) -> String {
        match &self.label {
            Some(label) => format!("{deck}: {label}"),
            None => deck.to_owned(),
        }
    }

    fn new(stock: Stock, cards: Vec<Copies<'a>>) -> Self {
        Self {
            stock,
            cards,
            label: None,
        }
    }

    fn first(&self) -> &Card {
        &self.cards[0].0.card
    }

    fn takes(&self, card: &Printable) -> bool {
        self.stock.is_piece_for(card.front.card_size())
            && !self.first().is_marker()
            && !card.card.is_marker()
    }

    fn is_small(&self) -> bool {
        self.cards.len() < SMALL
    }

    /// What `read` gives for every one of its cards, if that is the same and says anything.
    fn shared(&self, read: impl Fn(&Card) -> String) -> Option<String> {
        let word = read(self.first());
        let is_shared = self.cards.iter().all(|(card, _)| read(&card.card) == word);
        (is_shared && !word.is_empty()).then_some(word)
    }
}

fn by_size<'a>(cards: &[Copies<'a>]) -> Vec<TabletopPile<'a>> {
    let stocks = Stocks::of(cards);
    let mut piles: Vec<TabletopPile> = Vec::new();
    for &(card, count) in cards {
        match piles.iter_mut().find(|pile| pile.takes(card)) {
            Some(pile) => pile.cards.push((card, count)),
            None => piles.push(TabletopPile::new(stocks.of_card(card), vec![(card, count)])),
        }
    }
    piles
}

/// Parts a pile by the look of its backs. Flash cards, whose backs all differ, stay together.
fn by_back<'a>(whole: &TabletopPile<'a>, report: &Report) -> Vec<TabletopPile<'a>> {
    let look = |card: &Printable| card.usual_back().map(|back| back.fingerprint);
    let mut piles: Vec<TabletopPile> = Vec::new();
    let mut places = BTreeMap::new();
    for &(card, count) in &whole.cards {
        let place = *places.entry(look(card)).or_insert(piles.len());
        if place == piles.len() {
            piles.push(TabletopPile::new(whole.stock, Vec::new()));
        }
        piles[place].cards.push((card, count));
    }

    let small_piles = piles.iter().filter(|pile| pile.is_small()).count();
    if small_piles <= MOST_SMALL_PILES {
        if piles.len() > 1 {
            label(&mut piles);
        }
        return piles;
    }

    report.push(left_together(small_piles));
    let mut rest = TabletopPile::new(whole.stock, whole.cards.clone());
    rest.cards
        .retain(|(card, _)| piles[places[&look(card)]].is_small());
    piles.retain(|pile| !pile.is_small());
    if !piles.is_empty() {
        label(&mut piles);
        rest.label = Some("other backs".to_owned());
    }
    piles.push(rest);
    piles
}

fn left_together(backs: usize) -> Diagnostic {
    let remark = note!(
        MergedPiles,
        "{backs} backs are each on fewer than {SMALL} different cards, as with flash cards, \
         so those cards share one pile"
    );
    remark.hint(hint![
        "to keep some apart, export them alone with ",
        Setting::Where,
        "; if one pile is right, give ",
        Setting::Piles.to("size")
    ])
}

/// Calls the piles after their backs, or else after the first field that tells them apart, such as
/// the suit. Failing that, they are numbered.
fn label(piles: &mut [TabletopPile]) {
    let by_field = || {
        let mut fields = piles[0].first().fields.iter();
        fields.find_map(|field| distinct(piles, |card| card.plain(&field.name)))
    };
    let labels = distinct(piles, name_of_back).or_else(by_field);
    for (index, pile) in piles.iter_mut().enumerate() {
        pile.label = Some(match &labels {
            Some(labels) => labels[index].clone(),
            None => format!("back {}", index + 1),
        });
    }
}

/// What `read` gives for each pile, if each has one value and no two have the same.
fn distinct(piles: &[TabletopPile], read: impl Fn(&Card) -> String) -> Option<Vec<String>> {
    let words = piles.iter().map(|pile| pile.shared(&read));
    let words: Vec<String> = words.collect::<Option<_>>()?;
    let are_distinct = BTreeSet::from_iter(&words).len() == words.len();
    are_distinct.then_some(words)
}

fn name_of_back(card: &Card) -> String {
    match &card.back {
        Back::None => "no back".to_owned(),
        Back::Layout(name) => name.to_string(),
        Back::Picture => {
            let file = card.text("back");
            let stem = Path::new(&*file).file_stem().unwrap_or_default();
            stem.to_string_lossy().into_owned()
        }
    }
}

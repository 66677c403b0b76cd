//! The snap engine: flip in turn, and race to make the right call on a pair.

mod race;
mod table;
#[cfg(test)]
mod tests;
mod turn;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cards::{CardId, CardReader, intern, original};
use super::engine::{Bot, Engine, GameRecord, Turn};
use crate::base::diag::error;
use crate::deck::{EngineOptions, Play, SnapPiles};
use race::Reflexes;
use table::SnapTable;

/// A snap game's fixed rules, with each card's picture and call.
pub struct Snap {
    /// By [`CardId`]. Cards with the same picture make a pair.
    pictures: Vec<usize>,
    labels: Vec<String>,
    calls: Vec<String>,
    piles: SnapPiles,
    flip_ms: u64,
    limit_ms: Option<u64>,
    reflexes: Reflexes,
}

impl Snap {
    /// The rules with these options. They must not be played if the reader has failed.
    pub fn read(reader: &CardReader, play: &Play, options: &EngineOptions) -> Self {
        refuse_effects(reader);
        let pictures = read_pictures(reader, play);
        let call = |card| reader.get(card, "call").unwrap_or("snap".to_owned());
        let calls = Vec::from_iter(reader.deck.dealt().map(call));
        let different_calls = FxHashSet::from_iter(&calls).len();
        Self {
            pictures,
            labels: reader.labels(),
            reflexes: Reflexes::new(options, different_calls),
            calls,
            piles: options.piles.unwrap_or(SnapPiles::Centre),
            flip_ms: options.flip_ms.unwrap_or(1_500),
            limit_ms: options.minutes.map(|minutes| minutes * 60_000),
        }
    }

    fn is_pair(&self, first: CardId, second: CardId) -> bool {
        self.pictures[first] == self.pictures[second]
    }
}

fn refuse_effects(reader: &CardReader) {
    for card in reader.deck.dealt() {
        if card.fields.filled("effect").is_some() {
            let fault = error!(UnknownName, "unknown effect `{}`", card.text("effect"));
            let hint = "the snap engine has no effects; remove it";
            reader.blame(card, "effect", fault.hint(hint));
        }
    }
}

/// Gives one number to the cards that share a name, a suit and a rank.
fn read_pictures(reader: &CardReader, play: &Play) -> Vec<usize> {
    let mut seen = FxHashMap::default();
    let mut pictures = Vec::new();
    for card in reader.deck.dealt() {
        let identity = ["name", "suit", "rank"].map(|field| original(card, field));
        pictures.push(intern(&mut seen, identity));
    }
    if seen.len() as u64 == reader.deck.total() {
        let fault = error!(
            Unplayable,
            "no two cards are identical, so nobody could ever call"
        );
        let hint = "give the cards a `count` of 2 or more";
        reader.fault(fault.at(&play.span).hint(hint));
    }
    pictures
}

impl Engine for Snap {
    type Table = SnapTable;

    fn deal(
        &self,
        table: &mut SnapTable,
        cards: &[CardId],
        players: usize,
        record: &mut GameRecord,
    ) {
        Turn::new(self, table, record).start(cards, players);
    }

    fn step(&self, table: &mut SnapTable, bot: Bot, record: &mut GameRecord) {
        Turn::new(self, table, record).flip(|record| self.reflexes.call(bot, record));
    }

    #[cfg(test)]
    fn cards(table: &SnapTable) -> Vec<CardId> {
        let mut cards = table.centre.clone();
        for player in &table.players {
            cards.extend(&player.down);
            cards.extend(&player.up);
        }
        cards
    }
}

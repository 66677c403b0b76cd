//! Remembers what a full build printed, so that `--changed` can print only the difference.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::OutputKind;
use crate::base::diag::{Result, Setting, Task, error, hint, plural};
use crate::base::limits;
use crate::layout::card::Printable;
use crate::source::Place;

const FORMAT: u64 = 1;

/// The cards of a full build, as its hidden file stores them.
#[derive(Serialize, Deserialize)]
pub struct PrintRecord {
    format: u64,
    cards: Vec<PrintedCard>,
}

#[derive(Serialize, Deserialize)]
struct PrintedCard {
    name: String,
    /// A fingerprint of both sides, pictures and fonts included.
    look: String,
    count: u64,
}

/// What turns the printed deck into the present one.
#[derive(Default)]
pub struct Difference<'a> {
    pub to_print: Vec<(&'a Printable, u64)>,
    pub to_throw_away: Vec<ObsoleteCard>,
}

/// Printed cards that the deck no longer has.
pub struct ObsoleteCard {
    pub name: String,
    pub count: u64,
}

impl PrintRecord {
    /// The record of printing these cards.
    pub fn of(cards: &[(&Printable, u64)]) -> Self {
        let mut printed = Vec::with_capacity(cards.len());
        for &(card, count) in cards {
            let mut name = card.card.distinct_label();
            let further = card.pieces().count() - 1;
            if further > 0 {
                name += &format!(", with its {}", plural(further, "further card"));
            }
            printed.push(PrintedCard {
                name,
                look: look(card),
                count,
            });
        }
        Self {
            format: FORMAT,
            cards: printed,
        }
    }

    /// The record in a deck's output folder.
    pub fn load(folder: &Place) -> Result<Self> {
        let file = folder.join(&OutputKind::Record.file_name());
        let fault = match file.read(limits::ASSET_BYTES) {
            Ok(bytes) => match serde_json::from_slice::<Self>(&bytes) {
                Ok(record) if record.format == FORMAT => return Ok(record),
                _ => error!(
                    UnreadableFile,
                    "the record of the last build in `{folder}` is damaged, or from a newer release"
                ),
            },
            Err(_) => error!(
                MissingFile,
                "`{folder}` holds no full build to compare with"
            ),
        };
        let partial = hint![Setting::Changed, ", ", Setting::Where, ", ", Setting::Draft];
        let hint = hint!["run ", Task::Build, " once without ", partial];
        Err(fault.hint(hint![hint, " or ", Setting::Only]))
    }

    /// Cards are matched by their look, so moving one or changing a field that is not printed costs
    /// nothing.
    pub fn difference<'a>(&self, cards: &[(&'a Printable, u64)]) -> Difference<'a> {
        let mut on_hand = CardsOnHand::of(&self.cards);
        let mut difference = Difference::default();
        for &(card, count) in cards {
            let lacking = count - on_hand.take(&look(card), count);
            if lacking > 0 {
                difference.to_print.push((card, lacking));
            }
        }
        for printed in &self.cards {
            let count = on_hand.take(&printed.look, printed.count);
            if count > 0 {
                difference.to_throw_away.push(ObsoleteCard {
                    name: printed.name.clone(),
                    count,
                });
            }
        }
        difference
    }
}

/// The fingerprint of all its sides. A card whose text continues is reprinted or thrown away with
/// all its further cards.
fn look(card: &Printable) -> String {
    let sides = card
        .pieces()
        .flat_map(|piece| std::iter::once(&piece.front).chain(&piece.back));
    let mut look = card.front.fingerprint;
    for side in sides.skip(1) {
        look = look.and(&side.fingerprint.to_bytes());
    }
    look.to_string()
}

/// How many printed cards of each look no card of the deck has matched yet.
struct CardsOnHand<'a>(FxHashMap<&'a str, u64>);

impl<'a> CardsOnHand<'a> {
    fn of(cards: &'a [PrintedCard]) -> Self {
        let mut counts: FxHashMap<&str, u64> = FxHashMap::default();
        for printed in cards {
            let count = counts.entry(&printed.look).or_default();
            *count = count.saturating_add(printed.count);
        }
        Self(counts)
    }

    /// Takes up to `wanted`, and returns how many there were to take.
    fn take(&mut self, look: &str, wanted: u64) -> u64 {
        let Some(left) = self.0.get_mut(look) else {
            return 0;
        };
        let taken = wanted.min(*left);
        *left -= taken;
        taken
    }
}

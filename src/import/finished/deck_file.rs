//! Writes finished cards down, as a short deck file and a table with a row for each card.

use super::{FinishedCard, FinishedCards};
use crate::base::diag::{Result, error, list, plural};
use crate::base::geom::{CardSize, Length, Size};
use crate::base::limits;
use crate::data::is_formula;
use crate::import::card_table::CardTable;
use crate::import::quoting::string;
use crate::import::{DeckKind, Import, ImportSummary, NewDeck};
use crate::source::CARD_SIZES;

const NO_BACK: &str = "none";
const TURNED_BACK: &str = "turned";
const TURNED_LAYOUT: &str = r#"
# The backs lie upside down in the PDF.
[layouts.turned]
extends = "picture"
items = [{ id = "art", picture = "{{ back_art }}", rotate = 180 }]
"#;

impl FinishedCards {
    /// The whole deck, with its summary completed.
    pub(super) fn into_deck(mut self, import: &Import) -> Result<NewDeck> {
        let file = import.file;
        let total: u64 = self.cards.iter().map(|card| u64::from(card.count)).sum();
        if total == 0 {
            let fault = error!(NoCards, "there are no cards in `{file}`");
            return Err(fault.hint("start from a PDF of cards, or a folder of their pictures"));
        }
        if total > limits::CARDS {
            let limit = limits::CARDS;
            let fault = error!(
                Limit,
                "`{file}` gives {total} cards, over the limit of {limit}"
            );
            return Err(fault.hint("lower the counts"));
        }
        let sizes = Vec::from_iter(
            self.cards
                .iter()
                .map(|card| written_size(card.size, import)),
        );
        let backs = Vec::from_iter(self.cards.iter().map(written_back));
        let mut table = CardTable::of_pictures(self.column(|card| path_cell(&card.front)));
        table.add_words("name", self.column(|card| card.name.clone()));
        table.add("count", self.column(|card| card.count.to_string()));
        let mut defaults = "layout = \"picture\"\n".to_owned();
        for (key, cells) in [("size", sizes), ("back", backs)] {
            // The deck file's values are templates, and a table's cells are not.
            if cells.iter().all(|it| *it == cells[0] && !it.contains('{')) {
                defaults += &format!("{key} = {}\n", string(&cells[0]));
            } else {
                table.add(key, cells);
            }
        }
        let has_turned = self.cards.iter().any(|card| card.is_back_turned);
        if has_turned {
            let back = |card: &FinishedCard| card.back.as_deref().map(path_cell);
            table.add(
                "back_art",
                self.column(|card| back(card).unwrap_or_default()),
            );
        }
        let entry = table.write(&mut self.new);

        let mut summary = self.new.summary.take().unwrap_or_default();
        self.complete(&mut summary, total, import);
        self.new.summary = Some(summary);
        let mut deck = deck_text(import.title, &defaults, &entry, self.bleed);
        if has_turned {
            deck += TURNED_LAYOUT;
        }
        Ok(self.new.with_deck_file(deck))
    }

    fn column(&self, cell: impl Fn(&FinishedCard) -> String) -> Vec<String> {
        self.cards.iter().map(cell).collect()
    }

    fn complete(&self, summary: &mut ImportSummary, total: u64, import: &Import) {
        if summary.kinds.is_empty() {
            summary.kinds.push(DeckKind::Finished);
        }
        summary.headline = format!("{} from {}", plural(total, "finished card"), import.file);
        if total != self.cards.len() as u64 {
            summary.headline += &format!(", {} of them different", self.cards.len());
        }
        let mut rows = vec![vec!["Size".to_owned(), self.sizes_in_words(import)]];
        let bare = Vec::from_iter(self.cards.iter().filter(|card| card.back.is_none()));
        if bare.len() == self.cards.len() {
            rows.push(vec!["Backs".into(), "none, so only fronts print".into()]);
        } else if !bare.is_empty() {
            rows.push(vec!["No back".into(), list(bare.iter().map(|it| &it.name))]);
        }
        summary.places.splice(0..0, rows);
    }

    fn sizes_in_words(&self, import: &Import) -> String {
        let mut counts = Vec::<(String, u64)>::new();
        for card in &self.cards {
            let words = match size_name(card.size) {
                Some(name) if is_plain(card.size, import) => format!("{name}, {}", card.size),
                _ => shaped(card.size, import).to_string(),
            };
            match counts.iter_mut().find(|(known, _)| *known == words) {
                Some((_, count)) => *count += u64::from(card.count),
                None => counts.push((words, card.count.into())),
            }
        }
        if let [(only, _)] = &counts[..] {
            return only.clone();
        }
        let counted =
            |(words, count): &(String, u64)| format!("{words} ({})", plural(count, "card"));
        Vec::from_iter(counts.iter().map(counted)).join("; ")
    }
}

fn deck_text(title: &str, defaults: &str, entry: &str, bleed: Length) -> String {
    format!(
        "#:schema ./deck.schema.json
name = {}

[card]
{defaults}
# Each row is a card. Change its count there, or set that to 0 to leave it out.
{entry}
# The bleed is what each picture has beyond the cut, on every side.
[layouts.picture]
extends = \"picture\"
items = [{{ id = \"art\", bleed = \"{}\" }}]
",
        string(title),
        written_length(bleed)
    )
}

/// A length as a user would type it, to a thousandth of a millimetre.
pub(super) fn written_length(length: Length) -> String {
    format!("{}mm", (length.mm() * 1000.0).round() / 1000.0)
}

/// The name of the preset that has this size.
pub(super) fn size_name(size: Size) -> Option<&'static str> {
    let is_near = |a: Length, b: Length| (a - b).mm().abs() < 0.01;
    let mut presets = CARD_SIZES.into_iter();
    let found = presets.find(|(_, it)| is_near(it.w, size.w) && is_near(it.h, size.h));
    found.map(|(name, _)| name)
}

/// With the outline that the user gave for cards of that size.
fn shaped(size: Size, import: &Import) -> CardSize {
    let mut card = CardSize::from(size);
    if [Some(size), Some(size.turned())].contains(&import.answers.card_size) {
        card.contour = import.answers.card_contour;
    }
    card
}

fn is_plain(size: Size, import: &Import) -> bool {
    shaped(size, import) == size.into()
}

fn written_size(size: Size, import: &Import) -> String {
    match size_name(size) {
        Some(name) if is_plain(size, import) => name.to_owned(),
        _ => shaped(size, import).as_option(),
    }
}

fn written_back(card: &FinishedCard) -> String {
    if card.is_back_turned {
        return TURNED_BACK.into();
    }
    card.back.as_deref().map_or(NO_BACK.into(), path_cell)
}

fn path_cell(path: &str) -> String {
    let needs_lead = is_formula(path) || path.starts_with(' ');
    format!("{}{path}", if needs_lead { "./" } else { "" })
}

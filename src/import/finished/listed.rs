//! Finds the cards that a deck list names.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::FinishedCards;
use super::file_names::is_number;
use crate::base::diag::{Diagnostic, Report, Result, error, list, nearest};
use crate::import::deck_list::{DeckList, DeckListLine, without_set_codes};
use crate::source::{Place, folded};

/// A list for other cards would give an error for every line.
const MOST_FAULTS: usize = 20;

/// What a card may be called.
pub struct CardNames {
    /// As a message gives it. A list may give it too, to choose between cards of one name.
    pub label: String,
    pub names: Vec<String>,
}

/// What a deck list asks for.
pub struct ListedCards {
    /// The index of each card that is wanted, and its count, in the list's order.
    pub counts: Vec<(usize, u32)>,
    /// A row for the summary, of the lines that were taken as headings.
    pub headings: Option<Vec<String>>,
}

/// The cards by their names, from the most exact form of those to the loosest.
struct NameIndex<'a> {
    cards: &'a [CardNames],
    forms: [BTreeMap<String, Vec<usize>>; 4],
}

impl ListedCards {
    /// Fails if any line names no card, or several. All such faults but the last are reported.
    pub fn read(file: &Place, cards: &[CardNames], report: &Report) -> Result<Self> {
        let index = NameIndex::new(cards);
        let mut counts = Vec::<(usize, u32)>::new();
        let mut headings = Vec::new();
        let mut faults = Vec::new();
        let deck_list = DeckList::read(&file.read_words("", report)?);
        // Where most cards have no count, "Land" may be one of them.
        let mut uncounted = deck_list.cards().filter(|line| line.count.is_none());
        let may_lack_counts = uncounted.next().is_some();
        for line in &deck_list.lines {
            let (found, count) = index.find(line);
            match found[..] {
                [card] if !line.is_heading || may_lack_counts => {
                    match counts.iter_mut().find(|(known, _)| *known == card) {
                        Some((_, sum)) => *sum = sum.saturating_add(count),
                        None => counts.push((card, count)),
                    }
                }
                _ if line.is_heading => headings.push(&line.text),
                _ if faults.len() == MOST_FAULTS => break,
                _ => faults.push(index.fault(line, found)),
            }
        }
        if let Some(last) = faults.pop() {
            report.extend(faults);
            return Err(last);
        }
        counts.retain(|(_, count)| *count > 0);
        if counts.is_empty() {
            let fault = error!(NoCards, "`{file}` names no cards");
            return Err(fault.hint("write a line for each, such as `4 Old Elm`"));
        }
        let headings = (!headings.is_empty()).then(|| vec!["Headings".into(), list(headings)]);
        Ok(Self { counts, headings })
    }

    /// Whether the list wants the card with this index.
    pub fn has(&self, card: usize) -> bool {
        self.counts.iter().any(|(known, _)| *known == card)
    }
}

impl<'a> NameIndex<'a> {
    fn new(cards: &'a [CardNames]) -> Self {
        let mut forms: [BTreeMap<String, Vec<usize>>; 4] = Default::default();
        for (index, card) in cards.iter().enumerate() {
            for name in card.names.iter().chain([&card.label]) {
                let unnumbered = name.trim_start_matches(|c: char| !c.is_alphabetic());
                let mut numbers = name.split(|c: char| !c.is_ascii_digit());
                let number = numbers.find(|it| !it.is_empty()).unwrap_or_default();
                let keys = [
                    (0, folded(name)),
                    (1, loose(name)),
                    (2, loose(unnumbered)),
                    (2, loose(without_set_codes(unnumbered))),
                    (3, without_zeros(number)),
                ];
                for (form, key) in keys.into_iter().filter(|(_, key)| !key.is_empty()) {
                    let known = forms[form].entry(key).or_default();
                    if known.last() != Some(&index) {
                        known.push(index);
                    }
                }
            }
        }
        Self { cards, forms }
    }

    /// The cards that a line may mean, and how many it asks for.
    fn find(&self, line: &DeckListLine) -> (&[usize], u32) {
        let first_face = line.name.split('/').next().unwrap_or_default();
        let mut names = [line.printing.as_str(), &line.name, first_face].into_iter();
        let found = names.find_map(|name| self.called(name)).unwrap_or_default();
        // The number in "10 of Hearts" is no count.
        match self.forms[1].get(&loose(&line.text)) {
            Some(whole) if found.len() != 1 && line.name.starts_with(char::is_lowercase) => {
                (whole, 1)
            }
            _ => (found, line.count.unwrap_or(1)),
        }
    }

    fn called(&self, name: &str) -> Option<&[usize]> {
        let key = loose(name);
        let number = if is_number(&key) {
            without_zeros(&key)
        } else {
            String::new()
        };
        let keys = [folded(name.trim()), key.clone(), key, number];
        let found = self
            .forms
            .iter()
            .zip(keys)
            .find_map(|(form, key)| form.get(&key));
        found.map(Vec::as_slice)
    }

    fn fault(&self, line: &DeckListLine, found: &[usize]) -> Diagnostic {
        let name = &line.name;
        if !found.is_empty() {
            let labels = list(
                found
                    .iter()
                    .map(|&it| format!("`{}`", self.cards[it].label)),
            );
            let fault = error!(Conflict, "`{name}` may be any of {} cards", found.len());
            return fault.at(&line.span).hint(format!("write one of {labels}"));
        }
        let near = nearest(
            &loose(name),
            self.forms[1..3].iter().flat_map(BTreeMap::keys),
        );
        let near = near.and_then(|key| self.called(key)?.first());
        let hint = match near {
            Some(&card) => format!("did you mean `{}`?", self.cards[card].names[0]),
            None => format!(
                "name a card as in `{}`, or start the line with # to pass it over",
                self.cards.first().map_or("", |card| &card.names[0])
            ),
        };
        error!(UnknownName, "there is no card called `{name}`")
            .at(&line.span)
            .hint(hint)
    }
}

/// Only its letters and figures, in lower case and without accents.
fn loose(name: &str) -> String {
    let is_accent = |c: char| ('\u{300}'..'\u{370}').contains(&c);
    let is_kept =
        |c: &char| c.is_alphanumeric() || !(c.is_ascii() || is_accent(*c) || "‘’“”–—".contains(*c));
    name.to_lowercase().nfd().filter(is_kept).collect()
}

fn without_zeros(number: &str) -> String {
    number
        .parse::<u64>()
        .map_or(String::new(), |it| it.to_string())
}

impl FinishedCards {
    /// Keeps only the cards that the list names, with its counts.
    pub(super) fn keep_listed(&mut self, file: &Place, report: &Report) -> Result<()> {
        let names = (1..)
            .zip(&self.cards)
            .map(|(number, card): (usize, _)| CardNames {
                label: number.to_string(),
                names: vec![card.name.clone()],
            });
        let listed = ListedCards::read(file, &Vec::from_iter(names), report)?;
        let mut cards = Vec::from_iter(self.cards.drain(..).map(Some));
        for &(index, count) in &listed.counts {
            self.cards.extend(
                cards[index]
                    .take()
                    .map(|card| super::FinishedCard { count, ..card }),
            );
        }
        let rows = &mut self.new.summary.get_or_insert_default().places;
        rows.extend(listed.headings);
        let others = list(cards.iter().flatten().map(|card| &card.name));
        if !others.is_empty() {
            rows.push(vec!["Not in the list".into(), others]);
        }
        Ok(())
    }
}

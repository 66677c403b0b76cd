//! Finds the cards that a deck list names.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::FinishedCards;
use super::file_names::is_number;
use super::survey::FileLists;
use crate::base::diag::{Diagnostic, Report, Result, error, list, nearest};
use crate::deck::is_picture_path;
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
    /// For the summary: the lines that were taken as headings, and those that matched in part.
    pub rows: Vec<Vec<String>>,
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
        let mut told = FileLists::default();
        let mut faults = Vec::new();
        let deck_list = DeckList::read(&file.read_words("", report)?);
        // Where most cards have no count, "Land" may be one of them.
        let mut uncounted = deck_list.cards().filter(|line| line.count.is_none());
        let may_lack_counts = uncounted.next().is_some();
        let named = BTreeSet::from_iter(deck_list.cards().map(|line| index.find(line).0));
        for line in &deck_list.lines {
            let (found, count) = index.find(line);
            let is_plain_heading = line.is_heading && line.text.contains([':', '(', '[']);
            match found[..] {
                _ if faults.len() == MOST_FAULTS => break,
                [_] if count != 1 && index.is_called(&line.text) => {
                    let hint = format!("write a count before the name, as in `1x {}`", line.text);
                    faults.push(doubt(line, "a name, or a count and a name").hint(hint));
                }
                [card] if !line.is_heading || (may_lack_counts && !is_plain_heading) => {
                    if !cards[card].is_named_in_full(line) {
                        let words = format!("\"{}\" as {}", line.printing, cards[card].names[0]);
                        told.add("Matched in part", words);
                    }
                    match counts.iter_mut().find(|(known, _)| *known == card) {
                        Some((_, sum)) => *sum = sum.saturating_add(count),
                        None => counts.push((card, count)),
                    }
                }
                [card] if !is_plain_heading && !named.contains(&[card][..]) => {
                    let hint = "give it a count, or start the line with # to pass it over";
                    faults.push(doubt(line, "a heading or a card").hint(hint));
                }
                _ if line.is_heading => told.add("Headings", &line.text),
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
        let rows = told.rows().collect();
        Ok(Self { counts, rows })
    }

    /// Whether the list wants the card with this index.
    pub fn has(&self, card: usize) -> bool {
        self.counts.iter().any(|(known, _)| *known == card)
    }
}

fn doubt(line: &DeckListLine, meanings: &str) -> Diagnostic {
    error!(Conflict, "`{}` may be {meanings}", line.text).at(&line.span)
}

impl CardNames {
    /// Whether the line gives all of a name, and not just a number, one face or another printing.
    fn is_named_in_full(&self, line: &DeckListLine) -> bool {
        let given = [&line.text, &line.printing, &line.name].map(|it| loose(it));
        let names = self.names.iter().chain([&self.label]);
        let mut forms = names.flat_map(|name| [name.as_str(), unnumbered(name)]);
        forms.any(|name| given.contains(&loose(name)))
    }
}

impl<'a> NameIndex<'a> {
    fn new(cards: &'a [CardNames]) -> Self {
        let mut forms: [BTreeMap<String, Vec<usize>>; 4] = Default::default();
        for (index, card) in cards.iter().enumerate() {
            for name in card.names.iter().chain([&card.label]) {
                let unnumbered = unnumbered(name);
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
        // `1/2 Price` and `spring/Fern.png` have no faces.
        let first_face = line.name.split('/').next().unwrap_or_default();
        let has_faces = !is_number(first_face.trim()) && !is_picture_path(&line.name);
        let names = [line.printing.as_str(), &line.name].into_iter();
        let mut names = names.chain(has_faces.then_some(first_face));
        let found = names.find_map(|name| self.called(name)).unwrap_or_default();
        // The number in "10 of Hearts" is no count.
        let may_be_whole = match found {
            [] => line.name.contains(char::is_alphabetic),
            [_] => false,
            _ => self.is_called(&line.text),
        };
        match self.forms[1].get(&loose(&line.text)) {
            Some(whole) if may_be_whole => (whole, 1),
            _ => (found, line.count.unwrap_or(1)),
        }
    }

    /// Whether some card has just this name.
    fn is_called(&self, name: &str) -> bool {
        self.forms[0].contains_key(&folded(name))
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

/// `old-elm` for `07_old-elm`. The number in `10 of Hearts` is part of the name.
fn unnumbered(name: &str) -> &str {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit() || " _-.()[]#".contains(c));
    let first = rest.split([' ', '_', '-']).next().unwrap_or_default();
    if first.eq_ignore_ascii_case("of") {
        name
    } else {
        rest
    }
}

/// Its letters and figures, in lower case and without accents, and the marks that tell `+2` from
/// `-2`, `1-2` from `12` and `Zap+` from `Zap`.
fn loose(name: &str) -> String {
    let is_accent = |c: char| ('\u{300}'..'\u{370}').contains(&c);
    let is_figure = |c: char| c.is_ascii_digit();
    let mut key = String::new();
    let mut gap = String::new();
    for letter in name.to_lowercase().nfd().filter(|&it| !is_accent(it)) {
        if !letter.is_alphanumeric() && (letter.is_ascii() || "‘’“”–—".contains(letter))
        {
            gap.push(letter);
            continue;
        }
        if is_figure(letter) {
            if gap.ends_with('+') || (gap == "-" && key.is_empty()) {
                key.extend(gap.pop());
            } else if !gap.is_empty() && key.ends_with(is_figure) {
                key.push(' ');
            }
        }
        gap.clear();
        key.push(letter);
    }
    key.extend(gap.matches('+'));
    key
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
        rows.extend(listed.rows);
        let others = list(cards.iter().flatten().map(|card| &card.name));
        if !others.is_empty() {
            rows.push(vec!["Not in the list".into(), others]);
        }
        Ok(())
    }
}

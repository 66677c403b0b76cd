//! Makes up distinct labels: rank and then suit, or else initials and then suit.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::{Labels, cells, fields_except};
use crate::base::diag::{Report, note};
use crate::deck::{Card, Deck};

/// How many other letters of a name are tried before a label takes a serial letter.
const MOST_TRIES: usize = 12;

/// Fills the gaps in `chosen`, which has a place for each card.
pub fn complete(deck: &Deck, mut chosen: Vec<Option<String>>, report: &Report) -> Labels {
    let suits = suit_letters(deck);
    let suit_of = |card: &Card| {
        let name = card.text("suit");
        let index = deck.suits.iter().position(|suit| suit.name == name);
        index.map_or("", |index| &suits[index])
    };

    // Cards that are equal in every field get the same label.
    let mut candidates = Vec::new();
    let mut places = FxHashMap::default();
    let mut unlabelled = Vec::new();
    for (index, card) in deck.cards.iter().enumerate() {
        if chosen[index].is_none() {
            let place = *places
                .entry(fields_except(card, &[]))
                .or_insert(candidates.len());
            if place == candidates.len() {
                candidates.push(candidates_for(card, index + 1, suit_of(card), report));
            }
            unlabelled.push((index, place));
        }
    }
    let assigned = assign(&candidates, chosen.iter().flatten().cloned().collect());
    for (index, place) in unlabelled {
        chosen[index] = Some(assigned[place].clone());
    }
    Labels {
        cards: chosen.into_iter().flatten().collect(),
        suits,
    }
}

/// The labels that would suit a card or a suit, best first.
struct Candidates {
    labels: Vec<String>,
    /// What goes before a serial letter, if they are all taken.
    stem: String,
    /// A rank's label is a convention, so no initials may take it.
    is_ranked: bool,
}

/// A different label for each set of candidates. Every first choice is tried before any second.
fn assign(candidates: &[Candidates], mut taken: FxHashSet<String>) -> Vec<String> {
    let mut assigned = vec![String::new(); candidates.len()];
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| !candidates[index].is_ranked);
    let rounds = candidates.iter().map(|own| own.labels.len()).max();
    for round in 0..rounds.unwrap_or(0) {
        for &index in &order {
            if let Some(label) = candidates[index].labels.get(round)
                && assigned[index].is_empty()
                && taken.insert(label.clone())
            {
                assigned[index] = label.clone();
            }
        }
    }

    let mut serials: FxHashMap<&str, usize> = FxHashMap::default();
    for (own, label) in candidates.iter().zip(&mut assigned) {
        let serial = serials.entry(&own.stem).or_default();
        while label.is_empty() {
            *serial += 1;
            let next = format!("{}{}", own.stem, serial_letters(*serial));
            if taken.insert(next.clone()) {
                *label = next;
            }
        }
    }
    assigned
}

/// a to z, and then aa, ab and so on.
fn serial_letters(mut number: usize) -> String {
    let mut letters = String::new();
    while number > 0 {
        number -= 1;
        letters.insert(0, char::from(b'a' + (number % 26) as u8));
        number /= 26;
    }
    letters
}

fn suit_letters(deck: &Deck) -> Vec<String> {
    let mut candidates = Vec::new();
    for suit in &deck.suits {
        let letters = cells(&words(&suit.name).concat());
        candidates.push(Candidates {
            labels: letters.chars().take(MOST_TRIES).map(String::from).collect(),
            stem: String::new(),
            is_ranked: false,
        });
    }
    assign(&candidates, FxHashSet::default())
}

/// `number` is the card's place in the deck, and `suit` its suit's letter.
fn candidates_for(card: &Card, number: usize, suit: &str, report: &Report) -> Candidates {
    let rank = words(&card.plain("rank")).concat();
    let name = words(&card.plain("name"));
    let mut starts = Vec::new();
    if !rank.is_empty() {
        starts.push(initial(&rank));
    } else if name.len() > 1 {
        let room = if suit.is_empty() { 3 } else { 2 };
        let mut initials: String = name.iter().take(room).map(|word| initial(word)).collect();
        // Only numbers make them longer than a cell a word.
        initials.truncate(4);
        starts.push(initials);
    } else if name.is_empty() {
        let hint = "choose your own with `template` or `names` in [labels]";
        let numbered = note!(
            BrailleLabel,
            "a name has no Latin letters, so its braille label is a number"
        );
        let numbered = numbered.at(card.span_of("name"));
        report.push(numbered.card(card.mention()).hint(hint));
        starts.push(cells(&number.to_string()));
    } else if !name[0].starts_with(char::is_alphabetic) || name[0].len() == 1 {
        starts.push(initial(&name[0]));
    }

    // One more letter tells a King from a Knight, or a Farm from a Forest.
    let whole = rank.clone() + &name.concat();
    let first = initial(if rank.is_empty() { &whole } else { &rank });
    let others = whole.chars().skip(1).filter(char::is_ascii_alphabetic);
    for letter in others.take(MOST_TRIES) {
        starts.push(format!("{first}{letter}"));
    }
    // A name such as "A1" has no second letter.
    if starts.is_empty() {
        starts.push(first);
    }
    Candidates {
        stem: starts[0].chars().take(2).collect(),
        labels: starts.into_iter().map(|start| start + suit).collect(),
        is_ranked: !rank.is_empty(),
    }
}

/// The cells of a word's first letter, or of up to three digits that it starts with.
fn initial(word: &str) -> String {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    cells(&word[..digits.clamp(1, 3).min(word.len())])
}

/// The words in the letters a to z and the digits. Accents go, and so do other scripts.
fn words(text: &str) -> Vec<String> {
    let mut plain = String::new();
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'þ' => plain += "th",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            '-' => plain.push(' '),
            c if c.is_ascii_alphanumeric() || c.is_whitespace() => plain.push(c),
            _ => {}
        }
    }
    plain.split_whitespace().map(str::to_owned).collect()
}

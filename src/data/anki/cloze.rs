//! Anki's cloze deletions: `{{c1::Paris::city}} is in {{c2::France}}` is two cards.

use std::collections::BTreeSet;

/// A text with deletions, which may be nested.
pub struct Cloze<'a> {
    pieces: Vec<ClozePiece<'a>>,
}

enum ClozePiece<'a> {
    Text(&'a str),
    /// The start of a deletion, with the numbers of the cards that hide it.
    Open(Vec<u32>),
    /// Its end, with its hint.
    Close(Option<&'a str>),
}

impl<'a> Cloze<'a> {
    /// `None` if the text has no deletion. As in Anki, one that is left open is only text.
    pub fn read(text: &'a str) -> Option<Self> {
        let mut pieces = Vec::new();
        // The deletions that are open: the index of each piece, and its text.
        let mut open = Vec::new();
        let mut done = 0;
        for (at, _) in text.match_indices(['{', '}']) {
            if at < done {
                continue;
            }
            let before = &text[done..at];
            if let Some((numbers, length)) = opening(&text[at..]) {
                pieces.extend([ClozePiece::Text(before), ClozePiece::Open(numbers)]);
                open.push((pieces.len() - 1, &text[at..at + length]));
                done = at + length;
            } else if text[at..].starts_with("}}") && open.pop().is_some() {
                let (words, hint) = before.split_once("::").unzip();
                pieces.extend([
                    ClozePiece::Text(words.unwrap_or(before)),
                    ClozePiece::Close(hint),
                ]);
                done = at + 2;
            }
        }
        pieces.push(ClozePiece::Text(&text[done..]));
        for (index, written) in open {
            pieces[index] = ClozePiece::Text(written);
        }
        Some(Self { pieces }).filter(|cloze| !cloze.numbers().is_empty())
    }

    /// The numbers of its cards, which start from 1.
    pub fn numbers(&self) -> BTreeSet<u32> {
        let mut all = BTreeSet::new();
        for piece in &self.pieces {
            if let ClozePiece::Open(numbers) = piece {
                all.extend(numbers.iter().filter(|number| **number > 0));
            }
        }
        all
    }

    /// The HTML of one card's question and of its answer.
    pub fn sides(&self, number: u32) -> (String, String) {
        let mut question = String::new();
        let mut answer = String::new();
        // How many deletions are open, counted from the one that this card hides.
        let mut depth = 0;
        for piece in &self.pieces {
            match piece {
                ClozePiece::Text(text) if depth > 0 => answer += text,
                ClozePiece::Text(text) => {
                    question += text;
                    answer += text;
                }
                ClozePiece::Open(numbers) if depth > 0 || numbers.contains(&number) => {
                    depth += 1;
                    answer += "<b>";
                }
                ClozePiece::Close(hint) if depth > 0 => {
                    depth -= 1;
                    answer += "</b>";
                    if depth == 0 {
                        question += &format!("[{}]", hint.unwrap_or("…"));
                    }
                }
                ClozePiece::Open(_) | ClozePiece::Close(_) => {}
            }
        }
        (question, answer)
    }
}

/// The numbers in the `{{c1::` or `{{c1,2::` that the text starts with, and its length.
fn opening(text: &str) -> Option<(Vec<u32>, usize)> {
    let rest = text.strip_prefix("{{c")?;
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != ',')?;
    let after = rest[end..].strip_prefix("::")?;
    let numbers: Option<Vec<u32>> = rest[..end].split(',').map(|it| it.parse().ok()).collect();
    Some((numbers?, text.len() - after.len()))
}

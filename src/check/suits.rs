//! Warns when only colour tells two suits apart, and a colour-blind player cannot.

use crate::base::color::{Color, Sight};
use crate::base::diag::{Diagnostic, Report, list, warning};
use crate::deck::{Deck, Suit};
use crate::frame::{Fingerprint, Recolor};
use crate::picture::Pictures;

/// The CIEDE2000 distance under which two colours count as confusable. No standard gives one.
const CONFUSABLE: f32 = 10.0;
/// The most suits that are compared, since every pair of them is.
const MOST_SUITS: usize = 100;

/// What a player has to know a suit by.
struct SuitLook<'a> {
    suit: &'a Suit,
    color: Color,
    outline: Option<Fingerprint>,
}

/// Warns of each pair of suits that share a symbol, or have none, and are too close in colour.
pub fn check(deck: &Deck, pictures: &Pictures, report: &Report) {
    let looks = deck.suits.iter().filter_map(|suit| {
        Some(SuitLook {
            suit,
            color: suit.color?,
            outline: outline(suit, pictures),
        })
    });
    let looks = Vec::from_iter(looks.take(MOST_SUITS));
    for (index, second) in looks.iter().enumerate() {
        for first in &looks[..index] {
            let Some(fault) = confusion(first, second, deck) else {
                continue;
            };
            let hint =
                "give each suit a `symbol` of its own, or colours that differ more in lightness";
            report.push(fault.at(&second.suit.span).hint(hint));
        }
    }
}

/// Two files with one outline are not distinct symbols, whatever their colours.
fn outline(suit: &Suit, pictures: &Pictures) -> Option<Fingerprint> {
    let (path, _) = suit.symbol.as_ref()?;
    let symbol = pictures.get(path).ok()?;
    let black = symbol.recolored(Some(Recolor::Tint(Color::BLACK)));
    Some(black.fingerprint())
}

fn confusion(first: &SuitLook, second: &SuitLook, deck: &Deck) -> Option<Diagnostic> {
    if first.outline != second.outline {
        return None;
    }
    let suits = format!("the suits `{}` and `{}`", first.suit.name, second.suit.name);
    if deck.ink_saver {
        return Some(warning!(
            SimilarSuits,
            "in black and white nothing tells {suits} apart"
        ));
    }

    let mut close = Vec::new();
    for sight in Sight::ALL {
        let distance = first.color.distance(second.color, sight);
        if distance < CONFUSABLE {
            close.push(format!("{distance:.1} for {} sight", sight.name()));
        }
    }
    if close.is_empty() {
        return None;
    }
    Some(warning!(
        SimilarSuits,
        "a colour-blind player may confuse {suits}: their distance is {}",
        list(close)
    ))
}

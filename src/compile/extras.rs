//! Checks that a deck's extras can do their job beside its cards.

use super::drawn::Extra;
use crate::base::diag::{Report, Setting, Severity, hint, note};
use crate::deck::Selection;
use crate::layout::card::Printable;

/// Reports the extras' faults. At a size that the deck was not made for, an extra that has one is
/// left out instead, since the game does not need it.
pub(super) fn usable(drawn: Vec<Extra>, selection: &Selection, report: &Report) -> Vec<Printable> {
    let mut extras = Vec::new();
    for Extra { printable, faults } in drawn {
        let serious = faults.iter().find(|fault| fault.severity != Severity::Note);
        if let Some(fault) = serious
            && selection.card_size.is_some()
        {
            let card = &printable.card;
            let left_out = note!(
                UnprintedExtra,
                "this extra is left out at this size: {}",
                fault.message
            )
            .at(&card.fields.span)
            .hint(hint![
                "the game is whole without it; a larger ",
                Setting::CardSize,
                " brings it back"
            ]);
            report.push(left_out.card(card.mention()));
            continue;
        }
        report.extend(faults);
        extras.push(printable);
    }
    extras
}

/// Notes each extra that no sheet could hold, and each blank that could be told from behind.
pub(super) fn check(extras: &[Printable], cards: &[Printable], report: &Report) {
    for extra in extras {
        let card = &extra.card;
        let size = card.card_size();
        let is_same_piece =
            |other: &&Printable| [size, size.turned()].contains(&other.card.card_size());
        let mut fellows = cards.iter().filter(is_same_piece).peekable();
        if fellows.peek().is_none() {
            let unplaced = note!(
                UnprintedExtra,
                "this extra is never printed, since no card has its size"
            )
            .at(card.span_of("size"))
            .hint("give it the `size` of some of the cards");
            report.push(unplaced.card(card.mention()));
        } else if card.is_blank() && fellows.all(|other| !has_same_back(other, extra)) {
            let marked = note!(
                UnlikeBacks,
                "this blank has a back that no card of the deck has"
            )
            .at(card.span_of("back"))
            .hint("give it the `back` of the cards that it is to replace");
            report.push(marked.card(card.mention()));
        }
    }
}

fn has_same_back(one: &Printable, other: &Printable) -> bool {
    let look = |printable: &Printable| printable.back.as_ref().map(|back| back.fingerprint);
    look(one) == look(other)
}

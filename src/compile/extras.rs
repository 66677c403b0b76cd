//! Checks that a deck's extras can do their job beside its cards.

use super::draw::DrawnExtra;
use crate::base::diag::{DiagnosticKind, Report, Setting, Severity, hint, note};
use crate::deck::DeckSelection;
use crate::layout::card::{Printable, Stock};

/// Reports the extras' faults. At a size that the deck was not made for, an extra that has one is
/// left out instead, since the game does not need it.
pub(super) fn usable(
    drawn: Vec<DrawnExtra>,
    selection: &DeckSelection,
    report: &Report,
) -> Vec<Printable> {
    let mut extras = Vec::new();
    for DrawnExtra { printable, faults } in drawn {
        let serious = faults.iter().find(|fault| fault.severity != Severity::Note);
        if let Some(fault) = serious
            && selection.card_size.is_some()
            && faults
                .iter()
                .all(|fault| fault.kind != DiagnosticKind::OutsideRoot)
        {
            let (card, cause) = (&printable.card, &fault.message);
            let left_out = note!(
                UnprintedExtra,
                "this extra is left out at this size: {cause}"
            );
            let larger = "the game is whole without it; a larger ";
            let left_out = left_out.hint(hint![larger, Setting::CardSize, " brings it back"]);
            report.push(left_out.at(&card.fields.span).card(card.mention()));
            continue;
        }
        report.extend(faults);
        extras.push(printable);
    }
    extras
}

/// Notes each extra that no sheet could hold, and each blank that could be told from behind.
pub(super) fn check(extras: &[Printable], cards: &[Printable], report: &Report) {
    let back_of = |card: &Printable| card.back.as_ref().map(|back| back.fingerprint);
    for extra in extras {
        let card = &extra.card;
        let stock = Stock(extra.front.card_size());
        let is_same_size = |other: &&Printable| stock.is_piece_for(other.front.card_size());
        let mut same_size = cards.iter().filter(is_same_size).peekable();
        if same_size.peek().is_none() {
            let unplaced = note!(
                UnprintedExtra,
                "this extra is never printed, since no card has its size"
            )
            .at(card.span_of("size"))
            .hint("give it the `size` of some of the cards");
            report.push(unplaced.card(card.mention()));
        } else if card.is_blank() && same_size.all(|other| back_of(other) != back_of(extra)) {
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

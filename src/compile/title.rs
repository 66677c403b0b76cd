//! Blames the name that the user gives a game for a run, and not the deck, when it cannot be printed.

use super::Project;
use crate::base::diag::{Diagnostic, DiagnosticKind, Setting, Span, error, hint};
use crate::deck::Deck;
use crate::layout::Shaper;

/// The error for a name that has letters which the fonts lack.
pub(super) fn unprintable(project: &Project) -> Option<Diagnostic> {
    let deck = &project.deck;
    let mut shaper = Shaper::new(&project.assets.fonts, &deck.language);
    if !deck.is_titled || shaper.can_set(&deck.name) {
        return None;
    }
    let fault = error!(
        MissingGlyph,
        "the game's name, \"{}\", has letters that the fonts lack", deck.name
    );
    let font = ", or give the deck a `fallback` font";
    Some(fault.hint(hint!["give another name with ", Setting::Title, font]))
}

/// The fault in plain words, if it is that the name does not fit.
pub(super) fn reworded(fault: Diagnostic, deck: &Deck) -> Diagnostic {
    let is_at_name = |span: &Span| span.to_string() == deck.name_span.to_string();
    let is_overflow = fault.kind == DiagnosticKind::Overflow;
    if !(deck.is_titled && is_overflow && fault.span.as_ref().is_some_and(is_at_name)) {
        return fault;
    }
    Diagnostic {
        message: "the game's name is too long for the cards".to_owned(),
        span: None,
        hint: Some(hint!["give a shorter one with ", Setting::Title]),
        ..fault
    }
}

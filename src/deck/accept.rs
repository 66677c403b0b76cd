//! `accept`: the warnings and notes that a deck has seen, and that are not to be reported again.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::Deck;
use crate::base::diag::{
    Diagnostic, DiagnosticKind, Report, Result, Span, did_you_mean, error, note,
};
use crate::source::{KeySlot, ListOf, Parse, Section, Texts, Type, Value, choice, section};

section! {
    /// One entry of `accept`, as written.
    pub struct AcceptTable {
        /// The kind of warning, as `check` shows it
        kind: DiagnosticKind,
        /// The names of the cards on which to accept it; without this, it is accepted everywhere
        cards: Texts,
    }
    Section::closed("accept", "[[accept]]")
}

impl Parse for DiagnosticKind {
    const SCHEMA: Type = Type::OneOf(|| Self::all().map(|(name, _)| name).collect());

    fn parse(value: &Value) -> Result<Self> {
        choice("kind of warning", value, &Vec::from_iter(Self::all()))
    }
}

/// The entries of a deck's `accept`.
#[derive(Default)]
pub struct Accepted(Vec<Acceptance>);

/// One kind of warning, on one card's name or everywhere.
struct Acceptance {
    kind: DiagnosticKind,
    /// How messages name the cards of that name. `None` for everywhere.
    cards: Option<BTreeSet<String>>,
    span: Span,
}

impl Accepted {
    /// Reads them once the deck has its cards. A name that no card has is an error only if
    /// `names_are_sure`: an edition or other photos may leave a card out.
    pub(super) fn read<'a>(
        slot: &KeySlot<'a, ListOf<AcceptTable<'a>>>,
        deck: &Deck,
        names_are_sure: bool,
        report: &Report,
    ) -> Self {
        let mut all = Vec::new();
        let called = LazyCell::new(|| cards_by_name(deck));
        for table in slot.tables() {
            let Some(kind) = report.ok(kind_of(&table)).flatten() else {
                continue;
            };
            let mut add = |cards, span| all.push(Acceptance { kind, cards, span });
            if !table.cards.is_set() {
                add(None, table.node.span.clone());
            }
            let names = table.cards.one_or_many::<String>();
            for (name, span) in names.filter_map(|name| name.spanned()) {
                if let Some(cards) = called.get(&as_shown(&name)) {
                    add(Some(cards.clone()), span);
                } else if names_are_sure && deck.complete {
                    let unknown = error!(UnknownName, "the deck has no card `{name}`");
                    let hint = did_you_mean(&name, called.keys().map(String::as_str));
                    report.push(unknown.at(&span).hint(hint));
                }
            }
        }
        Self(all)
    }

    /// Whether the deck accepts nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes what is accepted out of a report, which must be of this deck alone.
    pub fn sift(&self, report: &Report) {
        if !self.is_empty() {
            let all = report.take().into_iter();
            report.extend(all.filter_map(|fault| self.rest_of(fault)));
        }
    }

    /// Notes each entry for a fault of a drawn card that the report lacks. Every card must have
    /// been drawn as the deck has it, and the report not yet sifted.
    pub fn note_needless(&self, report: &Report) {
        let found = report.take();
        let mut notes = Vec::new();
        for entry in self.0.iter().filter(|it| it.kind.is_found_by_drawing()) {
            if !found.iter().any(|fault| entry.concerns(fault)) {
                let kind = entry.kind.name();
                let needless = note!(NoEffect, "there is no `{kind}` to accept here");
                let hint = "remove it, or move it to the `accept` of the edition that needs it";
                notes.push(needless.at(&entry.span).hint(hint));
            }
        }
        report.extend(found.into_iter().chain(notes));
    }

    /// The fault, for those of its cards on which it is not accepted.
    fn rest_of(&self, fault: Diagnostic) -> Option<Diagnostic> {
        let entries = Vec::from_iter(self.0.iter().filter(|it| it.concerns(&fault)));
        if entries.is_empty() || fault.is_error() || fault.is_excused {
            return Some(fault);
        }
        if fault.cards.is_empty() {
            return None;
        }
        fault.without_cards(|name| entries.iter().any(|entry| entry.covers(name)))
    }
}

impl Acceptance {
    fn concerns(&self, fault: &Diagnostic) -> bool {
        let is_on_its_cards = || fault.cards.iter().any(|card| self.covers(&card.name));
        self.kind == fault.kind && (self.cards.is_none() || is_on_its_cards())
    }

    fn covers(&self, card: &str) -> bool {
        self.cards.as_ref().is_none_or(|cards| cards.contains(card))
    }
}

/// The kind of an entry that makes sense. `None` if it is misspelt, which is already reported.
fn kind_of(table: &AcceptTable) -> Result<Option<DiagnosticKind>> {
    if !table.kind.is_set() && table.node.as_table().is_some() {
        let fault = error!(MissingValue, "this entry of `accept` has no `kind`");
        let hint = "add the one that the warning shows, as in kind = \"low-resolution\"";
        return Err(fault.at(&table.node.span).hint(hint));
    }
    if table
        .cards
        .node
        .is_some_and(|it| it.one_or_many().is_empty())
    {
        let fault = error!(InvalidValue, "this entry of `accept` names no card");
        let hint = "name some, or remove `cards` to accept it everywhere";
        return Err(fault.at(table.cards.span()).hint(hint));
    }
    let kind = table.kind.get();
    if let Some(kind) = kind.filter(|kind| kind.is_about_the_run()) {
        let fault = error!(InvalidValue, "a deck cannot accept `{}`", kind.name());
        let hint = "that is about the run and not the deck, so follow its own hint";
        return Err(fault.at(table.kind.span()).hint(hint));
    }
    Ok(kind)
}

/// How messages name the cards, by each name that a card has, is told apart by, or had before an
/// edition.
fn cards_by_name(deck: &Deck) -> BTreeMap<String, BTreeSet<String>> {
    let mut called = BTreeMap::<_, BTreeSet<_>>::new();
    for card in deck.cards.iter().chain(&deck.extras) {
        let original = card.fields.original("name").and_then(Value::as_str);
        for name in [&card.name, card.mention()].into_iter().chain(original) {
            let cards = called.entry(as_shown(name)).or_default();
            cards.insert(card.mention().to_owned());
        }
    }
    called
}

/// The terminal shows a line break or a tab in a name as a space.
fn as_shown(name: &str) -> String {
    name.replace(char::is_control, " ")
}

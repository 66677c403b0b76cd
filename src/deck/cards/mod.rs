//! From `[[cards]]` and `[[extras]]` to finished cards. `expand` gives each card its fields, the
//! editions then change and reword those, and `validate` checks the ones that the engine acts on.

mod ambiguous_ranks;
pub mod assignment;
mod back_title;
pub mod card;
mod duplicate_names;
pub mod each;
pub mod expand;
mod extras;
pub mod field;
pub mod filter;
mod from;
mod from_files;
mod numbering;
mod row_filter;
mod rows;
pub mod unread_names;
mod validate;

use std::collections::BTreeSet;

use super::file::DeckFile;
use super::layouts::catalogue::Catalogue;
use super::template_names::with_deck_value;
use super::{Deck, Layout};
use crate::base::diag::error;
use crate::base::geom::CardSize;
use assignment::Assignment;
use card::Fields;
use expand::{EntryNames, folder_back};
use field::Holds;
use unread_names::NameUsage;

impl DeckFile<'_> {
    /// Adds the cards and extras to `deck`, and compiles their layouts. `mentioned` holds the names
    /// in the rules' tags.
    pub(super) fn add_cards(
        &self,
        deck: &mut Deck,
        size: Option<CardSize>,
        mentioned: &BTreeSet<&str>,
    ) {
        let Some((mut cards, mut extras, mut names)) = self.expand_all(deck) else {
            deck.complete = false;
            return;
        };
        let catalogue = Catalogue::new(self);
        let own_layouts = catalogue.compile_own(self.report);
        deck.markup.is_rich = own_layouts.iter().any(|layout| layout.has_rich_text);
        let printed = printed_fields(&own_layouts);
        for card in cards.iter_mut().chain(&mut extras) {
            self.wording.reword_card(card, &printed);
        }
        catalogue.record_texts();
        self.translate_globals(deck);

        let mut cards = self.validated(cards, size, &catalogue, deck);
        let mut extras = self.validated(extras, size, &catalogue, deck);
        extras::label_backs(&mut extras, &cards, &catalogue);
        self.artwork.give_backs(&mut cards, &mut extras);
        if self.title.is_some() {
            back_title::add(&mut cards, &mut extras, &catalogue);
        }
        let ambiguous = ambiguous_ranks::of(&cards);
        deck.globals = with_deck_value(&deck.globals, "ambiguous_ranks", ambiguous);
        deck.cards = cards;
        deck.extras = extras;
        let has_text = self.table.rules.is_set() || self.table.reference.is_set();
        let is_only_rules = has_text && !self.table.cards.is_set();
        if deck.complete && deck.cards.is_empty() && !is_only_rules {
            deck.complete = false;
            self.report_no_cards();
        }

        for Assignment { field, .. } in self.overrides.assignments() {
            names
                .declared
                .push((field.name.clone(), field.span.clone()));
        }
        let usage = NameUsage::new(self, deck, names, mentioned, &own_layouts);
        self.report.extend(deck.styles.unknown_names(&usage.fields));
        catalogue.compile_used(deck, &usage.fields, self.report);
        usage.report_unread(&deck.styles);
    }

    /// The fields of the cards and of the extras, and the names that their entries use. `None` if
    /// they are over a limit.
    fn expand_all(&self, deck: &mut Deck) -> Option<(Vec<Fields>, Vec<Fields>, EntryNames)> {
        let defaults = self.table.card.table().map(|card| card.defaults());
        let mut defaults = defaults.unwrap_or_default();
        let mut names = EntryNames::default();
        let entries = self.compile_entries(&self.table.cards, &defaults, &mut names, deck)?;
        let back = folder_back(&entries);
        let mut cards = self.numbered_cards(entries, deck)?;

        defaults.retain(|default| extras::inherits(default));
        let entries = self.compile_entries(&self.table.extras, &defaults, &mut names, deck)?;
        let mut extras = self.expand_entries(entries, &[], deck, self.report)?;
        extras.iter_mut().for_each(extras::prepare);
        for card in cards.iter_mut().chain(&mut extras) {
            if let Some(back) = back.as_ref().filter(|_| card.filled("back").is_none()) {
                card.set(back.clone());
            }
        }
        Some((cards, extras, names))
    }

    fn report_no_cards(&self) {
        let cards = &self.table.cards;
        // Anything but a list is already reported.
        if cards.node.is_none_or(|cards| cards.as_list().is_some()) {
            let fault = error!(NoCards, "the deck has no cards").at(cards.span());
            let hint = "add [[cards]] with name = \"...\" on the next line";
            self.report.push(fault.hint(hint));
        }
    }
}

/// The fields that need a translation: the known ones that hold words, and whatever the deck's
/// layouts print.
fn printed_fields(layouts: &[Layout]) -> BTreeSet<String> {
    let known = field::names(|field| matches!(field.holds, Holds::Prose | Holds::Label));
    let own = layouts.iter().flat_map(|layout| &layout.printed);
    known.map(str::to_owned).chain(own.cloned()).collect()
}

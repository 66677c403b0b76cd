//! Turns expanded fields into cards, checking the fields that the engine acts on.

use std::sync::Arc;

use super::card::{Back, Card, Field, Fields};
use super::expand::too_many_cards;
use super::{duplicate_names, field};
use crate::base::diag::{Diagnostic, Report, Result, did_you_mean, error};
use crate::base::geom::CardSize;
use crate::base::limits;
use crate::deck::file::DeckFile;
use crate::deck::layouts::catalogue::Catalogue;
use crate::deck::{Deck, Suit};
use crate::markup::Markup;
use crate::source::{CARD_SIZES, Parse, Value, folded, paragraphs_of, text_of};

impl DeckFile<'_> {
    /// The cards that are to be printed. `size` replaces every card's own. A card with an error is
    /// left out unless those are kept, and the deck is then not complete.
    pub(super) fn validated(
        &self,
        expanded: Vec<Fields>,
        size: Option<CardSize>,
        layouts: &Catalogue,
        deck: &mut Deck,
    ) -> Vec<Arc<Card>> {
        let unique_names = duplicate_names::unique_names(&expanded, deck);
        let mut validator = CardValidator {
            deck,
            layouts,
            size,
            last_size: None,
            keeps_faulty_cards: self.keeps_faulty_cards,
            report: self.report,
        };
        let wanted = expanded.len();
        let mut cards = Vec::with_capacity(wanted);
        let mut total = 0u64;
        for (fields, unique_name) in expanded.into_iter().zip(unique_names) {
            let card = validator.card(fields, unique_name);
            let is_kept = |card: &Card| self.keeps_faulty_cards || card.fields.faults.is_empty();
            let Some(card) = card.filter(is_kept) else {
                continue;
            };
            total = total.saturating_add(card.count);
            if total > limits::CARDS {
                let fault = too_many_cards().at(card.span_of("count"));
                self.report.push(fault.card(card.mention()));
                cards.clear();
                break;
            }
            cards.push(Arc::new(card));
        }
        let sound = cards.iter().filter(|card| card.fields.faults.is_empty());
        deck.complete &= sound.count() == wanted;
        cards.retain(|card| card.count > 0);
        cards
    }
}

struct CardValidator<'a> {
    deck: &'a Deck,
    layouts: &'a Catalogue<'a>,
    size: Option<CardSize>,
    /// The last `size` that was parsed. Most decks give all their cards the same.
    last_size: Option<(Value, CardSize)>,
    keeps_faulty_cards: bool,
    report: &'a Report,
}

impl CardValidator<'_> {
    /// Reports the errors of a card, and leaves them in its fields. A faulty value gives way to the
    /// default.
    fn card(&mut self, mut fields: Fields, unique_name: Option<Box<str>>) -> Option<Card> {
        let Self {
            deck,
            layouts,
            report,
            ..
        } = *self;
        let name = match name_of(&fields) {
            Ok(name) => deck.markup.name(&name),
            Err(fault) if !self.keeps_faulty_cards => return report.ok(Err(fault)),
            Err(fault) => {
                let is_first = fields.faults.is_empty();
                fields.faults.extend(is_first.then_some(fault));
                format!("The card on {}", fields.span.row_or_line())
            }
        };
        let mention = unique_name.as_deref().unwrap_or(&name);
        let mut faults = Vec::from_iter(check_printable(&fields, &deck.markup).err());
        let mut keep = |fault| faults.push(fault);
        let count = read(&fields, "count", u64::parse).map_err(&mut keep);
        let size = read(&fields, "size", |size| self.parse_size(size)).map_err(&mut keep);
        let layout =
            read(&fields, "layout", |name| layouts.resolve(&text_of(name))).map_err(&mut keep);
        let back = read(&fields, "back", |back| self.back(&text_of(back))).map_err(&mut keep);
        let mut suit = read(&fields, "suit", |suit| {
            find_suit(&text_of(suit), &deck.suits)
        });
        // These may only follow from an error that the card has already.
        if fields.faults.is_empty() {
            fields.faults = faults;
        } else {
            suit = suit.or(Ok(None));
        }
        let blame = |fault: Diagnostic| report.push(fault.card(mention));
        fields.faults.iter().cloned().for_each(blame);
        // A card with an unknown suit is still counted and drawn.
        if let Ok(Some(suit)) = suit.map_err(blame)
            && fields.text("suit") != suit.name
        {
            fields.set(fields.find("suit")?.with_value(&suit.name));
        }
        let size = self.size.or(size.unwrap_or_default());
        let CardSize { size, contour } = size.unwrap_or(CARD_SIZES[0].1.into());
        let mut card = Card {
            count: count.unwrap_or_default().unwrap_or(1),
            size,
            contour,
            layout: layout
                .unwrap_or_default()
                .or_else(|| layouts.resolve("standard").ok())?,
            back: back
                .unwrap_or_default()
                .or_else(|| self.back("back").ok())?,
            back_label: None,
            markup: deck.markup.clone(),
            name,
            unique_name,
            suit_name: Suit::printed_name(&deck.suits, &fields.text("suit")).into(),
            fields,
        };
        if deck.gallery.is_photo(&card.text("art"))
            && let Some(layout) = layouts.for_photos(&card.layout)
        {
            card.layout = layout;
        }
        if card.contour.is_shaped()
            && let Some(layout) = layouts.for_shapes(&card.text("layout"))
        {
            card.layout = layout;
        }
        Some(card)
    }

    fn parse_size(&mut self, written: &Value) -> Result<CardSize> {
        if let Some((last, size)) = &self.last_size
            && last == written
        {
            return Ok(*size);
        }
        let size = CardSize::parse(written)?;
        self.last_size = Some((written.clone(), size));
        Ok(size)
    }

    fn back(&self, back: &str) -> Result<Back> {
        match self.layouts.resolve(back) {
            Ok(layout) => Ok(Back::Layout(layout)),
            Err(_) if matches!(back, "none" | "false") => Ok(Back::None),
            Err(_) if back.contains(['.', '/', '\\']) => Ok(Back::Picture),
            Err(fault) => Err(fault),
        }
    }
}

/// The suit that is spelt so, or else the one that differs only in letter case or stored accents.
fn find_suit<'a>(name: &str, suits: &'a [Suit]) -> Result<&'a Suit> {
    let exact = suits.iter().find(|suit| suit.name == name);
    let alike = || suits.iter().find(|suit| folded(&suit.name) == folded(name));
    exact.or_else(alike).ok_or_else(|| {
        let hint = if suits.is_empty() {
            format!("declare it: [suits.{name}] with color = \"#0072B2\" on the next line")
        } else {
            did_you_mean(name, suits.iter().map(|suit| &suit.name))
        };
        error!(UnknownName, "unknown suit `{name}`").hint(hint)
    })
}

/// A card that is left out needs no name.
fn name_of(fields: &Fields) -> Result<String> {
    match read(fields, "name", String::parse)? {
        Some(name) => Ok(name),
        None if fields.is_left_out() => Ok(String::new()),
        None => {
            let fault = error!(MissingValue, "this card has no name").at(fields.span_of("name"));
            Err(fault.hint("every card needs a `name`"))
        }
    }
}

/// Refuses a list or a table where the built-in layouts need one value. `kind` is only matched.
fn check_printable(fields: &Fields, markup: &Markup) -> Result<()> {
    for name in field::names(|field| field.optional && field.key.name != "kind") {
        if let Some(field) = fields.find(name)
            && field.value.as_str().is_none()
        {
            let is_paragraphs = name == "text" && paragraphs_of(&field.value).is_some();
            match String::parse(&field.value) {
                Err(_) if is_paragraphs && markup.is_rich => {}
                Err(fault) if is_paragraphs => {
                    let hint = "write one piece of text in quotes; a list prints as paragraphs \
                                only in rich text, as with let = { rich_text = true } in a layout";
                    return Err(fault.at(&field.span).hint(hint));
                }
                Err(fault) => return Err(fault.at(&field.span)),
                Ok(_) => {}
            }
        }
    }
    Ok(())
}

/// Parses a field that has a value, and gives any fault the field's place.
fn read<T>(
    fields: &Fields,
    name: &str,
    parse: impl FnOnce(&Value) -> Result<T>,
) -> Result<Option<T>> {
    let parse = |field: &Field| parse(&field.value).map_err(|fault| fault.at(&field.span));
    fields.filled(name).map(parse).transpose()
}

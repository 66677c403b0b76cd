//! Turns expanded fields into cards, checking those that the engine acts on.

use std::sync::Arc;

use super::card::{Field, Fields};
use super::expand::too_many_cards;
use super::layouts::Catalogue;
use super::{Back, Card, Suit, field, namesakes};
use crate::base::diag::{Diagnostic, Report, Result, did_you_mean, error};
use crate::base::geom::CardSize;
use crate::base::limits;
use crate::markup::Markup;
use crate::source::{CARD_SIZES, Parse, folded, paragraphs_of, text_of};

/// What the fields of every card are checked against.
pub struct Finisher<'a> {
    pub suits: &'a [Suit],
    pub layouts: &'a Catalogue<'a>,
    /// A size that replaces every card's own.
    pub size: Option<CardSize>,
    pub markup: &'a Markup,
    pub is_english: bool,
    pub report: &'a Report,
}

impl Finisher<'_> {
    /// The cards that are to be printed, and whether none was lost to an error.
    pub fn finish_all(&self, expanded: Vec<Fields>) -> (Vec<Arc<Card>>, bool) {
        let mut cards = Vec::with_capacity(expanded.len());
        let mut complete = true;
        let mut total = 0u64;
        let distinctions = namesakes::tell_apart(&expanded, self.suits, self.is_english);
        for (fields, distinction) in expanded.into_iter().zip(distinctions) {
            let Some(card) = self.finish(fields, distinction) else {
                complete = false;
                continue;
            };
            total = total.saturating_add(card.count);
            if total > limits::CARDS {
                self.report.push(
                    too_many_cards()
                        .at(card.span_of("count"))
                        .card(card.mention()),
                );
                return (Vec::new(), false);
            }
            if card.count > 0 {
                cards.push(Arc::new(card));
            }
        }
        (cards, complete)
    }

    fn finish(&self, mut fields: Fields, distinction: Option<Box<str>>) -> Option<Card> {
        let count = read(&fields, "count", |field| u64::parse(&field.value));
        let is_left_out = matches!(count, Ok(Some(0)));
        let name = self.report.ok(name_of(&fields, is_left_out))?;
        let name = self.markup.name(&name);
        let mention = distinction.as_deref().unwrap_or(&name);
        let blame = |fault: Diagnostic| self.report.push(fault.card(mention));
        check_printable(&fields, self.markup).map_err(blame).ok()?;

        // Each is read before any `?`, so that one run reports them all.
        let count = count.map_err(blame);
        let size = read(&fields, "size", |field| CardSize::parse(&field.value)).map_err(blame);
        let layout = read(&fields, "layout", |field| {
            self.layouts.resolve(&text_of(&field.value))
        });
        let layout = layout.map_err(blame);
        let back = read(&fields, "back", |field| self.back(&text_of(&field.value))).map_err(blame);
        if let Ok(Some(suit)) = read(&fields, "suit", |field| self.suit(field)).map_err(blame) {
            fields.set(suit);
        }
        let suit = fields.filled("suit").map(|field| text_of(&field.value));
        let suit_name = Suit::printed_name(self.suits, &suit.unwrap_or_default()).into();
        let size = self.size.or(size.ok()?);
        let CardSize { size, contour } = size.unwrap_or(CARD_SIZES[0].1.into());
        Some(Card {
            count: count.ok()?.unwrap_or(1),
            size,
            contour,
            layout: layout
                .ok()?
                .or_else(|| self.layouts.resolve("standard").ok())?,
            back: back.ok()?.or_else(|| self.back("back").ok())?,
            back_label: None,
            markup: self.markup.clone(),
            name,
            distinction,
            suit_name,
            fields,
        })
    }

    /// The field, spelt as the suit is declared.
    fn suit(&self, field: &Field) -> Result<Field> {
        let name = text_of(&field.value);
        if self.suits.iter().any(|suit| suit.name == name) {
            return Ok(field.clone());
        }
        let wanted = folded(&name);
        if let Some(suit) = self.suits.iter().find(|suit| folded(&suit.name) == wanted) {
            return Ok(Field {
                value: suit.name.as_str().into(),
                ..field.clone()
            });
        }
        let hint = if self.suits.is_empty() {
            format!("declare it: [suits.{name}] with color = \"#0072B2\" on the next line")
        } else {
            did_you_mean(&name, self.suits.iter().map(|suit| &suit.name))
        };
        Err(error!(UnknownName, "unknown suit `{name}`").hint(hint))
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

/// A card that is left out needs no name.
fn name_of(fields: &Fields, is_left_out: bool) -> Result<String> {
    match read(fields, "name", |field| String::parse(&field.value))? {
        Some(name) => Ok(name),
        None if is_left_out => Ok(String::new()),
        None => {
            let span = fields
                .find("name")
                .map_or(&fields.span, |field| &field.span);
            Err(error!(MissingValue, "this card has no name")
                .at(span)
                .hint("every card needs a `name`"))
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
fn read<T>(fields: &Fields, name: &str, parse: impl Fn(&Field) -> Result<T>) -> Result<Option<T>> {
    let Some(field) = fields.filled(name) else {
        return Ok(None);
    };
    parse(field)
        .map(Some)
        .map_err(|fault| fault.at(&field.span))
}

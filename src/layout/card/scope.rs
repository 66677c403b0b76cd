//! What a layout's templates can read while one card is drawn.

use std::fmt::Write;
use std::sync::Arc;

use super::Side;
use super::portion::Portion;
use crate::deck::given::{ArtNames, CardNames, SuitNames};
use crate::deck::{Back, Card, Layout, Suit, field};
use crate::layout::Context;
use crate::source::{Scope, Value};

/// The names that every card's layout can read, under the card's own fields.
pub fn base_scope(context: &Context) -> Value {
    let mut names: Vec<(Arc<str>, Value)> = Vec::new();
    let optional = field::names(|field| field.optional);
    for name in optional.chain(SuitNames::NAMES.iter().copied()) {
        names.push((name.into(), "".into()));
    }

    let folders = &context.deck.gallery.replacements;
    let stems = folders.iter().flat_map(|folder| folder.files.keys());
    let art = ArtNames {
        replaced: stems.map(|stem| Value::from(stem.as_str())).collect(),
    };
    for (name, value) in art.pairs() {
        names.push((name.into(), value));
    }
    Scope::value(names, &context.deck.globals)
}

/// `base`, with what `layout` reads of the face's place among those of its text.
pub fn with_part(
    context: &Context,
    layout: &Layout,
    portion: Option<Portion>,
    base: &Value,
) -> Value {
    if layout.part_names.is_empty() {
        return base.clone();
    }
    let (part, parts) = portion.map_or((1, 1), |portion| (portion.part, portion.parts));
    let names = layout.names_of_part(part, parts, &context.deck.words);
    Scope::value(vec![(Scope::BEHIND_CARD.into(), names)], base)
}

/// The card's fields, and the names that depend on them, in front of `base`.
pub fn card_scope(context: &Context, card: &Card, side: Side, base: &Value) -> Value {
    Scope::value(derived_names(context, card, side), &card.fields.scope(base))
}

/// What a card gives a layout under each of `names`, as text that is equal only for equal values.
pub fn values_of<'a>(
    context: &Context,
    card: &Card,
    side: Side,
    names: impl Iterator<Item = &'a String>,
) -> String {
    let derived = derived_names(context, card, side);
    let mut values = String::new();
    for name in names {
        if name == Scope::NUMBER {
            let _ = write!(values, "{:?}", card.fields.number);
        }
        let given = derived.iter().find(|(given, _)| **given == **name);
        let field = card.fields.find(name).map(|field| &field.value);
        // Writing to a string cannot fail. The debug form tells 2 from "2".
        let _ = write!(values, "{:?}{field:?}", given.map(|(_, value)| value));
    }
    values
}

/// The names that cutdeck works out from a card's fields.
fn derived_names(context: &Context, card: &Card, side: Side) -> Vec<(Arc<str>, Value)> {
    let mut names: Vec<(&str, Value)> = CardNames {
        count: card.count.into(),
    }
    .pairs()
    .collect();
    if let Some(suit) = context.deck.suit_of(card) {
        names.extend(suit_names(context, suit).pairs());
    }
    // A back that is a picture is drawn by the `picture` layout, as if it were the card's art.
    if side == Side::Back && card.back == Back::Picture {
        names.push(("art", (&*card.text("back")).into()));
        names.push(("fit", "".into()));
        names.push(("focus", "".into()));
    }
    names.retain(|(_, value)| !value.is_undefined());
    names
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// The symbol's names are undefined where there is none to draw.
fn suit_names(context: &Context, suit: &Suit) -> SuitNames {
    let color = suit.color.map(|color| color.to_string());
    let mut names = SuitNames {
        suit_color: color.unwrap_or_default().into(),
        suit_symbol: Value::UNDEFINED,
        plain_symbol: Value::UNDEFINED,
    };
    // A symbol that cannot be read is reported once, at the suit.
    if let Some((path, _)) = &suit.symbol
        && let Ok(symbol) = context.assets.pictures.get(path)
    {
        names.suit_symbol = path.as_str().into();
        names.plain_symbol = symbol.is_plain.into();
    }
    names
}

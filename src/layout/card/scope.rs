//! What a layout's templates can read while one card is drawn.

use std::fmt::Write;

use super::SideSpec;
use super::cache::Binder;
use crate::deck::template_names::{ArtNames, CardNames, SuitNames};
use crate::deck::{Layout, Suit, field};
use crate::layout::Context;
use crate::source::{Scope, Value};

/// The names that every card's layout can read, under the card's own fields.
pub fn base_scope(context: &Context) -> Value {
    let folders = &context.deck.gallery.replacements;
    let stems = folders.iter().flat_map(|folder| folder.files.keys());
    let art = ArtNames {
        replaced: stems.map(|stem| Value::from(stem.as_str())).collect(),
    };
    let optional = field::names(|field| field.optional).chain(SuitNames::NAMES.iter().copied());
    let names = optional.map(|name| (name, "".into())).chain(art.pairs());
    let names = names.map(|(name, value)| (name.into(), value));
    Scope::value(names.collect(), &context.deck.globals)
}

/// The face's part numbers, the card's fields and the names derived from them, in front of `base`.
/// The template cache is told of them all.
pub fn card_scope(context: &mut Context, spec: SideSpec, layout: &Layout, base: &Value) -> Value {
    let derived = derived_names(context, spec);
    let fields = &spec.card.fields;
    let cache = &mut context.templates;
    cache.restore(&[]);
    let mut base = base.clone();
    if !layout.part_names.is_empty() {
        let (part, parts) = spec.portion.map_or((1, 1), |it| (it.part, it.parts));
        let names = layout.names_of_part(part, parts, &context.deck.words);
        for name in &layout.part_names {
            let value = names.get_attr(name).unwrap_or_default();
            cache.bind(name, &value, Binder::Face);
        }
        base = Scope::value(vec![(Scope::BEHIND_CARD.into(), names)], &base);
    }
    if let Some(number) = fields.number {
        cache.bind(Scope::NUMBER, &number.into(), Binder::Face);
    }
    for field in fields.iter() {
        cache.bind(&field.name, &field.value, Binder::Field);
    }
    for (name, value) in &derived {
        cache.bind(name, value, Binder::Derived);
    }
    let derived = derived.into_iter().map(|(name, it)| (name.into(), it));
    Scope::value(derived.collect(), &fields.scope(&base))
}

/// Appends what a card gives a layout under `names`, as text that is equal only for equal values.
pub fn write_values<'a>(
    context: &Context,
    spec: SideSpec,
    names: impl Iterator<Item = &'a String>,
    text: &mut String,
) {
    let derived = derived_names(context, spec);
    let fields = &spec.card.fields;
    for name in names {
        let number = fields.number.filter(|_| name == Scope::NUMBER);
        let given = derived.iter().find(|it| it.0 == name).map(|it| &it.1);
        let field = fields.find(name).map(|field| &field.value);
        for value in [number.map(Value::from).as_ref(), given, field] {
            text.push('\0');
            if let Some(value) = value {
                // Writing to a string cannot fail. The debug form tells 2 from "2".
                let _ = write!(text, "{value:?}");
            }
        }
    }
}

/// The names that cutdeck works out from a card's fields.
fn derived_names(context: &Context, spec: SideSpec) -> Vec<(&'static str, Value)> {
    let card = spec.card;
    let count = card.count.into();
    let mut names = Vec::from_iter(CardNames { count }.pairs());
    if let Some(suit) = context.deck.suit_of(card) {
        names.extend(suit_names(context, suit).pairs());
    }
    if spec.is_picture_back() {
        let art = (&*card.text("back")).into();
        names.extend([("art", art), ("fit", "".into()), ("focus", "".into())]);
    }
    names.retain(|(_, value)| !value.is_undefined());
    names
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

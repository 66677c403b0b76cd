//! `[labels]`: a short braille label for each card, chosen by the deck or made from its name.

mod generate;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Card, Deck, Filter, field};
use crate::base::diag::{Diagnostic, Report, Result, Span, did_you_mean, error};
use crate::source::{KeySlot, MapOf, Scope, Section, Template, Value, section, text_of};

/// A longer label is slow to read, and covers the next card of a fan.
const MOST_CELLS: usize = 6;

/// The fields that change how a card looks, and not how it plays.
const COSMETIC_FIELDS: [&str; 5] = ["art", "fit", "focus", "description", "layout"];

section! {
    /// The deck's own braille labels.
    pub struct LabelsTable {
        /// The label of every card that `names` leaves out
        template: String,
        /// Labels by the card's name
        names: MapOf<String>,
    }
    Section::closed("labels", "[labels]")
}

/// The labels that a deck asks for. They are worked out only when they are exported.
#[derive(Default)]
pub struct LabelChoices {
    template: Option<Template>,
    names: Vec<NamedLabel>,
}

/// The label of the cards that have one name.
struct NamedLabel {
    name: String,
    span: Span,
    filter: Filter,
    label: Template,
}

/// A deck's labels, each of the letters a to z.
pub struct Labels {
    /// One for each card, in the deck's order.
    pub cards: Vec<String>,
    /// The letter for each suit in `Deck::suits`.
    pub suits: Vec<String>,
}

impl LabelChoices {
    /// Compiles the templates.
    pub(super) fn read(table: Option<LabelsTable>, report: &Report) -> Self {
        let Some(table) = table else {
            return Self::default();
        };
        let compile = |slot: &KeySlot<String>| report.ok(Template::new(&slot.get()?, slot.span()));
        let mut names = Vec::new();
        for slot in table.names.slots() {
            if let Some(label) = compile(&slot) {
                names.push(NamedLabel {
                    name: slot.name.to_owned(),
                    span: slot.name_span.clone(),
                    filter: Filter::by_name(slot.name),
                    label,
                });
            }
        }
        Self {
            template: compile(&table.template),
            names,
        }
    }

    /// The fields that its templates read.
    pub(super) fn reads(&self) -> impl Iterator<Item = &String> {
        let named = self.names.iter().map(|named| &named.label);
        named.chain(&self.template).flat_map(|label| &label.reads)
    }

    fn template_of(&self, card: &Card) -> Option<&Template> {
        let named = self.names.iter().find(|named| named.filter.matches(card));
        named.map(|named| &named.label).or(self.template.as_ref())
    }

    fn report_unknown_names(&self, deck: &Deck, report: &Report) {
        for named in &self.names {
            if !deck.cards.iter().any(|card| named.filter.matches(card)) {
                let hint = did_you_mean(&named.name, deck.cards.iter().map(|card| &card.name));
                let unknown = error!(UnknownName, "no card is named `{}`", named.name);
                report.push(unknown.at(&named.span).hint(hint));
            }
        }
    }
}

impl Labels {
    /// Labels the whole deck, so that a card has the same label whichever others are printed.
    pub fn of(deck: &Deck, report: &Report) -> Self {
        deck.labels.report_unknown_names(deck, report);
        let blanks = field::names(|field| field.optional).map(|name| (name.into(), "".into()));
        let outer = Scope::value(blanks.collect(), &deck.globals);

        let mut owners: FxHashMap<String, &Card> = FxHashMap::default();
        let mut chosen = vec![None; deck.cards.len()];
        for (card, slot) in deck.cards.iter().zip(&mut chosen) {
            let Some(template) = deck.labels.template_of(card) else {
                continue;
            };
            let label = evaluate(template, card, &outer);
            let label = label.map_err(|fault| fault.at(&template.span).card(card.mention()));
            let Some(label) = report.ok(label).filter(|label| !label.is_empty()) else {
                continue;
            };
            let owner = *owners.entry(label.clone()).or_insert(card);
            if fields_except(owner, &COSMETIC_FIELDS) != fields_except(card, &COSMETIC_FIELDS) {
                report.push(clash(&label, owner, card).at(&template.span));
            }
            *slot = Some(label);
        }
        generate::complete(deck, chosen, report)
    }
}

/// The cells of a chosen label. It is empty if the card is left to cutdeck.
fn evaluate(template: &Template, card: &Card, outer: &Value) -> Result<String> {
    let value = template.eval(&card.fields.scope(outer))?;
    let text = text_of(&value);
    let text = text.trim();
    if let Some(other) = text.chars().find(|c| !c.is_ascii_alphanumeric()) {
        let fault = error!(InvalidValue, "a braille label cannot hold {other:?}");
        return Err(fault.hint("write it with only the letters a to z and the digits"));
    }
    let label = cells(text);
    if label.len() > MOST_CELLS {
        let fault = error!(
            Limit,
            "a braille label is over the limit of {MOST_CELLS} cells"
        );
        return Err(fault.hint("two or three are best; {{ name[:2] }} gives a name's first two"));
    }
    Ok(label)
}

fn clash(label: &str, first: &Card, second: &Card) -> Diagnostic {
    let [first, second] = [first, second].map(Card::mention);
    let fault = error!(
        Conflict,
        "`{first}` and `{second}` would share the braille label `{label}`"
    );
    fault.hint(
        "give one of them another in [labels.names], where a label may be a template such as \
         \"x{{ suit[0] }}\"; the digits 1 to 9 are the same cells as a to i",
    )
}

/// Letters and digits as braille cards have them: with no number sign, and with `x` for ten.
fn cells(text: &str) -> String {
    let mut cells = String::new();
    let bytes = text.as_bytes();
    for run in bytes.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run == b"10" {
            cells.push('x');
            continue;
        }
        for &byte in run {
            cells.push(char::from(match byte {
                b'0' => b'j',
                b'1'..=b'9' => byte - b'1' + b'a',
                letter => letter.to_ascii_lowercase(),
            }));
        }
    }
    cells
}

/// The values that a card has, apart from its count and those `ignored`.
fn fields_except<'a>(card: &'a Card, ignored: &[&str]) -> BTreeMap<&'a str, String> {
    let mut values = BTreeMap::new();
    for field in card.fields.iter() {
        let name = &*field.name;
        let value = text_of(&field.value);
        if name != "count" && !ignored.contains(&name) && !value.is_empty() {
            values.insert(name, value.into_owned());
        }
    }
    values
}

//! `[styles]`: the named looks that card text can give to a few of its words.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compiler::{Prop, PropCompiler};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Report, Span, error};
use crate::base::geom::Extent;
use crate::base::limits;
use crate::deck::template_names;
use crate::markup::is_style_name;
use crate::source::{KeySlot, MapOf, Section, Template, section};

section! {
    /// One style, as written.
    pub struct StyleTable {
        /// The colour of the words
        color: Prop<Color>,
        /// The type size: a share of the item's, or a length
        size: Prop<Extent>,
        /// body, title, or another name from [fonts]
        font: Prop<String>,
        /// Sets the words in bold
        bold: Prop<bool>,
        /// Sets the words in italics
        italic: Prop<bool>,
    }
    Section::closed("style", "[styles.NAME]")
}

/// A style, with each property either parsed or compiled as a template.
pub struct NamedStyle {
    pub name: String,
    pub span: Span,
    pub color: Prop<Color>,
    pub size: Prop<Extent>,
    pub font: Prop<String>,
    pub bold: Prop<bool>,
    pub italic: Prop<bool>,
}

/// A deck's styles, in the order in which its markup numbers them.
#[derive(Default)]
pub struct NamedStyles {
    pub all: Vec<NamedStyle>,
    /// Every name on which the styles can depend.
    pub reads: BTreeSet<String>,
    templates: Vec<Arc<Template>>,
}

impl NamedStyles {
    /// Compiles `[styles]`, if the deck has it.
    pub fn read<'a>(styles: &KeySlot<'a, MapOf<StyleTable<'a>>>, report: &'a Report) -> Self {
        let slots = styles.slots();
        if slots.len() > limits::STYLES {
            let limit = limits::STYLES;
            let many = error!(Limit, "the deck has too many styles: the limit is {limit}");
            let hint = "let one style take its colour from the card, as in color = \"{{ tint }}\"";
            report.push(many.at(styles.span()).hint(hint));
            return Self::default();
        }
        let mut compiler = PropCompiler::new(report);
        let mut all = Vec::new();
        for slot in slots {
            if !is_style_name(slot.name) {
                let name = slot.name;
                let odd = error!(InvalidValue, "`{name}` cannot be the name of a style");
                let hint = "use only letters, digits, _ and -";
                report.push(odd.at(slot.name_span).hint(hint));
            }
            let Some(table) = slot.table() else {
                continue;
            };
            all.push(NamedStyle {
                name: slot.name.to_owned(),
                span: slot.name_span.clone(),
                color: compiler.compile(&table.color),
                size: compiler.compile(&table.size),
                font: compiler.compile(&table.font),
                bold: compiler.compile(&table.bold),
                italic: compiler.compile(&table.italic),
            });
        }
        Self {
            all,
            reads: compiler.lookups(),
            templates: compiler.templates,
        }
    }

    /// Whether a style asks for this font by name.
    pub fn use_font(&self, name: &str) -> bool {
        let mut fonts = self.all.iter().map(|style| &style.font);
        fonts.any(|font| matches!(font, Prop::Fixed(font) if font == name))
    }

    /// An error for each name that they read and that is neither given nor among `fields`.
    pub fn unknown_names(&self, fields: &BTreeSet<String>) -> Vec<Diagnostic> {
        let mut known = fields.clone();
        known.extend(template_names::for_layouts().map(str::to_owned));
        let templates = self.templates.iter();
        templates.flat_map(|it| it.unknown_names(&known)).collect()
    }
}

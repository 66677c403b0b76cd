//! `[styles]`: the named looks that card text can give to a few of its words.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::given;
use super::prop::{Compiler, Prop};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Report, Span, error};
use crate::base::limits;
use crate::markup::is_style_name;
use crate::source::{Extent, Map, Section, Slot, Template, section};

section! {
    /// One style, as written.
    pub struct StyleTable {
        /// The colour of its words
        color: Prop<Color>,
        /// Their type size: a share of the item's, or a length
        size: Prop<Extent>,
        /// body, title, or another name from [fonts]
        font: Prop<String>,
        /// Sets them in bold
        bold: Prop<bool>,
        /// Sets them in italics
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
pub struct Styles {
    pub all: Vec<NamedStyle>,
    /// Every name on which they can depend.
    pub reads: BTreeSet<String>,
    templates: Vec<Arc<Template>>,
}

impl Styles {
    /// Compiles `[styles]`, if the deck has it.
    pub(super) fn read<'a>(styles: &Slot<'a, Map<StyleTable<'a>>>, report: &'a Report) -> Self {
        let slots = styles.slots();
        if slots.len() > limits::STYLES {
            let many = error!(
                Limit,
                "the deck has too many styles: the limit is {}",
                limits::STYLES
            );
            let hint = "let one style take its colour from the card, as in color = \"{{ tint }}\"";
            report.push(many.at(styles.span()).hint(hint));
            return Self::default();
        }
        let mut compiler = Compiler::new(report);
        let mut all = Vec::new();
        for slot in slots {
            if !is_style_name(slot.name) {
                let odd = error!(
                    InvalidValue,
                    "`{}` cannot be the name of a style", slot.name
                );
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
        let templates = compiler.templates;
        let reads = templates.iter().flat_map(|template| template.lookups());
        Self {
            all,
            reads: reads.cloned().collect(),
            templates,
        }
    }

    /// Whether one of them asks for this font by name.
    pub(super) fn use_font(&self, name: &str) -> bool {
        let mut fonts = self.all.iter().map(|style| &style.font);
        fonts.any(|font| matches!(font, Prop::Fixed(font) if font == name))
    }

    /// An error for each name that they read and that is neither given nor among `fields`.
    pub(super) fn unknown_names(&self, fields: &BTreeSet<String>) -> Vec<Diagnostic> {
        let mut known = fields.clone();
        known.extend(given::to_layouts().map(str::to_owned));
        let templates = self.templates.iter();
        templates
            .flat_map(|template| template.unknown_names(&known))
            .collect()
    }
}

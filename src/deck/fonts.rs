//! `[fonts]`: which fonts the deck asks for.

use crate::base::diag::{Report, Result, Span, error};
use crate::source::{Key, KeySlot, Parse, Section, TomlTable, Type, Value, ValueOr, section};

section! {
    /// `[fonts]`. Its other keys each name a font for layouts to use.
    pub struct FontsTable {
        /// Fonts to try, in order, for characters that the others lack
        fallback: Value,
    }
    Section::open("fonts", "[fonts]").with([
        Key::new::<FontEntry>("body", "The font for text"),
        Key::new::<FontEntry>("title", "The font for names and headings"),
    ])
}

section! {
    /// A font, face by face.
    struct FamilyTable {
        /// The upright face
        regular: String,
        /// The bold face
        bold: String,
        /// The italic face
        italic: String,
        /// The bold italic face
        bold_italic: String,
        /// Your licence lets PDFs embed this font, whatever its file says
        licensed: bool,
        /// A colour font is meant to print in one colour
        one_color: bool,
    }
    Section::closed("family", "a font's table")
}

type FontEntry<'a> = ValueOr<FontName, FamilyTable<'a>>;

/// A file, or the name of an installed family.
struct FontName(String);

impl Parse for FontName {
    const SCHEMA: Type = Type::String;

    fn parse(value: &Value) -> Result<Self> {
        String::parse(value).map(Self)
    }
}

/// The fonts that a deck asks for, not yet looked for.
#[derive(Default)]
pub struct FontChoices {
    /// `body`, `title` and any of the user's own names.
    pub named: Vec<(String, FamilyChoice)>,
    pub fallback: Vec<FamilyChoice>,
}

/// A file or an installed family for each face, with its place in the deck file.
#[derive(Default)]
pub struct FamilyChoice {
    /// `None` only if an error was reported.
    pub regular: Option<(String, Span)>,
    pub bold: Option<(String, Span)>,
    pub italic: Option<(String, Span)>,
    pub bold_italic: Option<(String, Span)>,
    pub licensed: bool,
    pub one_color: bool,
}

impl FontChoices {
    pub(super) fn read<'a>(fonts: &KeySlot<'a, FontsTable<'a>>, report: &'a Report) -> Self {
        let mut choices = Self::default();
        let Some(table) = fonts.table() else {
            return choices;
        };
        for entry in table.node.entries_except(FontsTable::OWN_KEYS) {
            let family = FamilyChoice::read(&KeySlot::of(entry, table.node, report), report);
            choices.named.push((entry.key.to_string(), family));
        }
        for font in table.fallback.one_or_many() {
            choices.fallback.push(FamilyChoice::read(&font, report));
        }
        choices
    }
}

impl FamilyChoice {
    fn read<'a>(font: &KeySlot<'a, FontEntry<'a>>, report: &Report) -> Self {
        match font.value_or_table() {
            Some(ValueOr::Value(FontName(name), span)) => Self {
                regular: Some((name, span)),
                ..Self::default()
            },
            Some(ValueOr::Table(table)) => Self::read_faces(&table, report),
            None => Self::default(),
        }
    }

    fn read_faces(table: &FamilyTable, report: &Report) -> Self {
        if !table.regular.is_set() {
            let hint = "add regular = \"fonts/Name.ttf\"";
            let fault = error!(MissingValue, "this font has no `regular` face");
            report.push(fault.at(&table.node.span).hint(hint));
        }
        Self {
            regular: table.regular.spanned(),
            bold: table.bold.spanned(),
            italic: table.italic.spanned(),
            bold_italic: table.bold_italic.spanned(),
            licensed: table.licensed.get().unwrap_or(false),
            one_color: table.one_color.get().unwrap_or(false),
        }
    }
}

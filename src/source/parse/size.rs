//! The sizes of cards and of paper, by name or by their sides.

use minijinja::value::ValueKind;

use super::{Parse, choice, shaped};
use crate::base::diag::{Result, error};
use crate::base::geom::{CardSize, Length, Size, inch, mm, size};
use crate::source::value::items;
use crate::source::{Value, text_of};

/// The card sizes that have names. The first is the default.
pub const CARD_SIZES: [(&str, Size); 6] = [
    ("poker", size(inch(2.5), inch(3.5))),
    ("bridge", size(inch(2.25), inch(3.5))),
    ("mini", size(inch(1.75), inch(2.5))),
    ("tarot", size(inch(2.75), inch(4.75))),
    ("square", size(inch(3.5), inch(3.5))),
    ("jumbo", size(inch(3.5), inch(5.5))),
];

/// A preset, `{ width, height }`, or "63x88mm". Without any unit the numbers are millimetres.
fn parse_size(what: &str, value: &Value, presets: &[(&str, Size)]) -> Result<Size> {
    let sides = if value.kind() == ValueKind::Map {
        sides_of_table(value)?
    } else if let Some(sides) = sides_of_text(&text_of(value).to_lowercase()) {
        sides
    } else {
        return choice(what, value, presets);
    };
    let parsed = size(Length::parse(&sides[0])?, Length::parse(&sides[1])?);
    if !mm(10.0).fits(parsed.short_side()) {
        return Err(error!(InvalidValue, "{parsed} is too small for a {what}")
            .hint("make each side 10 mm or more; for inches write 2.5x3.5in"));
    }
    Ok(parsed)
}

fn sides_of_table(table: &Value) -> Result<[Value; 2]> {
    for key in items(table) {
        choice("key", &key, &[("width", ()), ("height", ())])?;
    }
    if items(table).count() < 2 {
        let hint = "write { width = \"63mm\", height = \"88mm\" }";
        return Err(error!(MissingValue, "a size needs `width` and `height`").hint(hint));
    }
    Ok(["width", "height"].map(|key| table.get_attr(key).unwrap_or_default()))
}

/// A side with no unit takes the height's.
fn sides_of_text(text: &str) -> Option<[Value; 2]> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (width, height) = text.split_once(['x', '×'])?;
    let unit = height.trim_start_matches(|c: char| !c.is_alphabetic());
    let unit = if unit.is_empty() { "mm" } else { unit };
    let with_unit = |side: &str| match side.trim().parse::<f32>() {
        Ok(_) => format!("{side}{unit}").into(),
        Err(_) => side.into(),
    };
    Some([with_unit(width), with_unit(height)])
}

impl Parse for CardSize {
    fn parse(value: &Value) -> Result<Self> {
        match shaped::parse(value)? {
            Some(card) => Ok(card),
            None => parse_size("card size", value, &CARD_SIZES).map(Self::from),
        }
    }
}

/// The box round a card of any shape.
impl Parse for Size {
    fn parse(value: &Value) -> Result<Self> {
        Ok(CardSize::parse(value)?.size)
    }
}

/// The size of a sheet of paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper(pub Size);

impl Paper {
    pub const A4: Self = Self(size(mm(210.0), mm(297.0)));
    pub const LETTER: Self = Self(size(inch(8.5), inch(11.0)));
    /// The sheets that a hint may offer, the smaller and commoner first.
    pub const NAMED: [(&str, Size); 6] = [
        ("A5", size(mm(148.0), mm(210.0))),
        ("Letter", Self::LETTER.0),
        ("A4", Self::A4.0),
        ("Legal", size(inch(8.5), inch(14.0))),
        ("A3", size(mm(297.0), mm(420.0))),
        ("Tabloid", size(inch(11.0), inch(17.0))),
    ];
    /// Index cards and postcards, which hold a card or two and are too small for a rulebook.
    const INDEX_CARDS: [(&str, Size); 3] = [
        ("3x5", size(inch(3.0), inch(5.0))),
        ("4x6", size(inch(4.0), inch(6.0))),
        ("A6", size(mm(105.0), mm(148.0))),
    ];

    /// The usual paper in the country that has these two capital letters.
    pub fn of_region(region: &str) -> Self {
        const LETTER_REGIONS: [&str; 15] = [
            "US", "CA", "MX", "PR", "PH", "BZ", "CL", "CO", "CR", "DO", "GT", "NI", "PA", "SV",
            "VE",
        ];
        if LETTER_REGIONS.contains(&region) {
            Self::LETTER
        } else {
            Self::A4
        }
    }

    fn all() -> impl Iterator<Item = (&'static str, Size)> {
        Self::NAMED.into_iter().chain(Self::INDEX_CARDS)
    }

    /// Whether this is one of the index cards that have names, either way up.
    pub fn is_index_card(self) -> bool {
        let mut cards = Self::INDEX_CARDS.iter();
        cards.any(|(_, size)| *size == self.portrait())
    }

    /// The size as a user would type it, such as `a4`.
    pub fn as_option(self) -> String {
        match Self::all().find(|(_, size)| *size == self.0) {
            Some((name, _)) => name.to_lowercase(),
            None => self.0.to_string().replace(' ', ""),
        }
    }

    /// The size with the short side across.
    pub fn portrait(self) -> Size {
        if self.0.w > self.0.h {
            self.0.turned()
        } else {
            self.0
        }
    }
}

impl std::fmt::Display for Paper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match Self::all().find(|(_, size)| *size == self.portrait()) {
            Some((name, _)) => f.write_str(name),
            None => self.0.fmt(f),
        }
    }
}

impl Parse for Paper {
    fn parse(value: &Value) -> Result<Self> {
        // Index cards are named in inches, where any other bare size is in millimetres.
        let word = text_of(value).to_lowercase().replace('×', "x");
        let word = word.replace(' ', "");
        if matches!(word.as_str(), "3x5" | "5x3" | "4x6" | "6x4") {
            return Self::parse(&format!("{word}in").into());
        }
        let names: Vec<_> = Self::all().collect();
        parse_size("paper size", value, &names).map(Self)
    }
}

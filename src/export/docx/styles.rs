//! The styles and the numbering. They have Word's own names, which other programs know too.

use super::DocxSource;
use super::xml::{self, XmlWriter};
use crate::markup::InlineStyle;

/// Word numbers this many levels of a list.
pub const LIST_LEVELS: usize = 9;
/// Word has a list style for only this many.
const STYLED_LEVELS: usize = 5;
/// The step from one level to the next, in twentieths of a point.
const INDENT: usize = 480;
/// The size of each level of heading, in half points.
const HEADING_SIZES: [u8; 6] = [36, 30, 26, 24, 24, 24];

/// The id of every list with bullets.
pub const BULLETS: usize = 1;
/// The id of the list that the numbered styles start with.
const NUMBERS: usize = 2;

/// One numbered list, which counts by itself.
pub struct NumberedList {
    pub level: usize,
    pub first: u64,
}

impl NumberedList {
    /// The id of the document's numbered list at `index`.
    pub fn id(index: usize) -> usize {
        NUMBERS + 1 + index
    }
}

/// What a paragraph is to its list.
#[derive(Clone, Copy, Debug)]
pub enum ListParagraph {
    Bullet,
    Number,
    /// A later paragraph of an item.
    Continue,
}

impl ListParagraph {
    /// The id of its style. Levels count from 0.
    pub fn style(self, level: usize) -> String {
        self.name(level).replace(' ', "")
    }

    fn name(self, level: usize) -> String {
        match level.min(STYLED_LEVELS - 1) {
            0 => format!("List {self:?}"),
            level => format!("List {self:?} {}", level + 1),
        }
    }

    fn list(self) -> Option<usize> {
        match self {
            Self::Bullet => Some(BULLETS),
            Self::Number => Some(NUMBERS),
            Self::Continue => None,
        }
    }
}

/// Whether the paragraph style with this id is bold.
pub fn is_bold(style: &str) -> bool {
    style.contains("Heading") || style == "Title"
}

/// The id of the character style, or "" for plain text. A run can have only one.
pub fn of_characters(style: &InlineStyle) -> String {
    let mut id = String::new();
    if style.bold {
        id += "Strong";
    }
    if style.italic {
        id += "Emphasis";
    }
    if style.link.is_some() {
        id += "Hyperlink";
    }
    id
}

/// Puts a paragraph or its style in a list.
pub fn refer_to_list(xml: &mut XmlWriter, list: usize, level: usize) {
    xml.open("w:numPr", &[]);
    xml.value("w:ilvl", level);
    xml.value("w:numId", list);
    xml.close("w:numPr");
}

/// `word/styles.xml`
pub fn styles(source: DocxSource) -> Vec<u8> {
    let mut xml = XmlWriter::new("w:styles", &[xml::MAIN]);
    defaults(&mut xml, source);
    xml.fixed(include_str!("styles.xml"));
    for (level, size) in HEADING_SIZES.into_iter().enumerate() {
        heading_style(&mut xml, level, size);
    }
    for kind in [
        ListParagraph::Bullet,
        ListParagraph::Number,
        ListParagraph::Continue,
    ] {
        for level in 0..STYLED_LEVELS {
            list_style(&mut xml, kind, level);
        }
    }
    xml.finish()
}

/// The font, the size, the language and the direction, from which every style starts.
fn defaults(xml: &mut XmlWriter, source: DocxSource) {
    // Word keeps a language for each of three groups of scripts.
    let mut languages = vec![("w:val", source.language)];
    if source.document.rtl {
        languages.push(("w:bidi", source.language));
    }
    if matches!(source.language.split('-').next(), Some("ja" | "ko" | "zh")) {
        languages.push(("w:eastAsia", source.language));
    }
    xml.open("w:docDefaults", &[]);
    xml.open("w:rPrDefault", &[]);
    xml.open("w:rPr", &[]);
    let fonts = ["w:ascii", "w:hAnsi", "w:cs"].map(|script| (script, "Arial"));
    xml.empty("w:rFonts", &fonts);
    xml.value("w:sz", 24);
    xml.value("w:szCs", 24);
    xml.empty("w:lang", &languages);
    xml.close("w:docDefaults");

    let normal = [
        ("w:type", "paragraph"),
        ("w:default", "1"),
        ("w:styleId", "Normal"),
    ];
    xml.open("w:style", &normal);
    xml.value("w:name", "Normal");
    xml.empty("w:qFormat", &[]);
    xml.open("w:pPr", &[]);
    xml.empty("w:widowControl", &[]);
    xml.value("w:bidi", source.document.rtl);
    xml.empty("w:spacing", &[("w:line", "276"), ("w:lineRule", "auto")]);
    xml.close("w:style");
}

/// Starts a paragraph style, and leaves its paragraph properties open.
fn open_style(xml: &mut XmlWriter, id: &str, name: &str) {
    xml.open("w:style", &[("w:type", "paragraph"), ("w:styleId", id)]);
    xml.value("w:name", name);
    xml.value("w:basedOn", "Normal");
    xml.empty("w:qFormat", &[]);
    xml.open("w:pPr", &[]);
}

fn heading_style(xml: &mut XmlWriter, level: usize, size: u8) {
    let number = level + 1;
    open_style(
        xml,
        &format!("Heading{number}"),
        &format!("heading {number}"),
    );
    xml.empty("w:keepNext", &[]);
    xml.empty("w:keepLines", &[]);
    xml.empty("w:spacing", &[("w:before", "360"), ("w:after", "120")]);
    xml.value("w:outlineLvl", level);
    xml.close("w:pPr");
    xml.open("w:rPr", &[]);
    xml.empty("w:b", &[]);
    xml.empty("w:bCs", &[]);
    xml.value("w:sz", size);
    xml.value("w:szCs", size);
    xml.close("w:style");
}

fn list_style(xml: &mut XmlWriter, kind: ListParagraph, level: usize) {
    open_style(xml, &kind.style(level), &kind.name(level));
    if let Some(list) = kind.list() {
        refer_to_list(xml, list, level);
    }
    xml.empty("w:spacing", &[("w:after", "80")]);
    if kind.list().is_none() {
        xml.empty("w:ind", &[("w:left", &indent(level))]);
    }
    xml.close("w:style");
}

fn indent(level: usize) -> String {
    (INDENT * (level + 1)).to_string()
}

/// `word/numbering.xml`
pub fn numbering(numbered: &[NumberedList]) -> Vec<u8> {
    let mut xml = XmlWriter::new("w:numbering", &[xml::MAIN]);
    for (kind, id) in [
        (ListParagraph::Bullet, BULLETS),
        (ListParagraph::Number, NUMBERS),
    ] {
        xml.open("w:abstractNum", &[("w:abstractNumId", &id.to_string())]);
        xml.value("w:multiLevelType", "multilevel");
        for level in 0..LIST_LEVELS {
            list_level(&mut xml, kind, level);
        }
        xml.close("w:abstractNum");
    }
    for id in [BULLETS, NUMBERS] {
        open_list(&mut xml, id, id);
        xml.close("w:num");
    }
    for (index, list) in numbered.iter().enumerate() {
        open_list(&mut xml, NumberedList::id(index), NUMBERS);
        xml.open("w:lvlOverride", &[("w:ilvl", &list.level.to_string())]);
        xml.value("w:startOverride", list.first);
        xml.close("w:num");
    }
    xml.finish()
}

fn open_list(xml: &mut XmlWriter, id: usize, definition: usize) {
    xml.open("w:num", &[("w:numId", &id.to_string())]);
    xml.value("w:abstractNumId", definition);
}

fn list_level(xml: &mut XmlWriter, kind: ListParagraph, level: usize) {
    let (format, text) = match kind {
        ListParagraph::Number => ("decimal", format!("%{}.", level + 1)),
        _ => ("bullet", "•".to_owned()),
    };
    xml.open("w:lvl", &[("w:ilvl", &level.to_string())]);
    xml.value("w:start", 1);
    xml.value("w:numFmt", format);
    if level < STYLED_LEVELS {
        xml.value("w:pStyle", kind.style(level));
    }
    xml.value("w:lvlText", text);
    xml.open("w:pPr", &[]);
    let hanging = INDENT.to_string();
    xml.empty(
        "w:ind",
        &[("w:left", &indent(level)), ("w:hanging", &hanging)],
    );
    xml.close("w:lvl");
}

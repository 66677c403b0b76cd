//! The tree that all marked-up text becomes: blocks, which hold other blocks or styled words.

use std::sync::Arc;

use super::{flattened, plain_text};
use crate::base::diag::Span;
use crate::base::geom::Extent;

/// A paragraph, a list or the like, with the place where it starts.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
}

/// The kinds of block. Only the rules have figures, call-outs and page breaks.
#[derive(Clone, Debug)]
pub enum BlockKind {
    /// The level is from 1 to 6.
    Heading(u8, Vec<Inline>),
    Paragraph(Vec<Inline>),
    /// Text that keeps its lines and its indents.
    Code(Vec<Inline>),
    /// Pictures with no text between them, shown side by side.
    Figures(Vec<Figure>),
    List(List),
    Quote(Vec<Block>),
    /// A box that stands out from the text. Its first block is its label, a paragraph in bold.
    Callout(CalloutKind, Vec<Block>),
    Table(Table),
    Rule,
    /// A request for a new page, which only the ordinary PDF obeys.
    PageBreak,
}

impl BlockKind {
    /// The words of a heading, a paragraph or code.
    pub fn words_mut(&mut self) -> Option<&mut Vec<Inline>> {
        match self {
            Self::Heading(_, words) | Self::Paragraph(words) | Self::Code(words) => Some(words),
            _ => None,
        }
    }
}

/// A piece of a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// A newline in the text is a line break.
    Text(String, InlineStyle),
    /// An icon takes the style of the text before it, which may be empty. [`IconName`] reads it.
    Icon(String),
}

/// What an icon's name says: a deck's `{name}`, or a picture's description and path.
pub struct IconName<'a> {
    /// What is read aloud for it.
    pub words: &'a str,
    /// Set for a picture that is written with `{icon}` after it.
    pub path: Option<&'a str>,
}

impl<'a> IconName<'a> {
    /// How much taller such a picture is than a deck's icon, which was drawn to be small.
    pub const PICTURE_SCALE: f32 = 1.4;

    /// The name of a picture's icon. Two pictures may have one description, so it holds both.
    pub fn of_picture(description: &str, path: &str) -> String {
        format!("{}\0{path}", description.replace('\0', " "))
    }

    /// Reads the name in an [`Inline::Icon`].
    pub fn new(name: &'a str) -> Self {
        let (words, path) = name.split_once('\0').unzip();
        let words = words.unwrap_or(name);
        Self { words, path }
    }
}

impl Inline {
    /// Text with no style, whatever markup it seems to hold.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Text(text.into(), InlineStyle::default())
    }

    /// The same in bold.
    pub fn bold(text: impl Into<String>) -> Self {
        let mut inline = Self::plain(text);
        inline.embolden();
        inline
    }

    /// Its text, or the words that stand for it.
    pub fn words(&self) -> &str {
        match self {
            Self::Text(text, _) => text,
            Self::Icon(name) => IconName::new(name).words,
        }
    }

    /// Whether it is a picture that was written with `{icon}` after it.
    pub fn is_picture(&self) -> bool {
        matches!(self, Self::Icon(name) if IconName::new(name).path.is_some())
    }

    /// Where it leads, if it is part of a link.
    pub fn link(&self) -> Option<&str> {
        match self {
            Self::Text(_, style) => style.link.as_deref(),
            Self::Icon(_) => None,
        }
    }

    /// Whether it prints nothing.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text, _) if text.trim().is_empty())
    }

    /// Makes it bold, if it is text.
    pub fn embolden(&mut self) {
        if let Self::Text(_, style) = self {
            style.bold = true;
        }
    }
}

/// How a run of text is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InlineStyle {
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    pub struck: bool,
    pub script: ScriptPosition,
    pub link: Option<Arc<str>>,
    /// The deck's styles that it is inside, by number, from the outermost in.
    pub named: Vec<usize>,
}

impl InlineStyle {
    /// Adds the style of something inside it.
    pub fn add(&mut self, inner: &Self) {
        self.bold |= inner.bold;
        self.italic |= inner.italic;
        self.underlined |= inner.underlined;
        self.struck |= inner.struck;
        if self.script == ScriptPosition::Level {
            self.script = inner.script;
        }
        self.link = inner.link.clone().or(self.link.take());
        self.named.extend(&inner.named);
    }

    /// The markup of some words, inside the HTML tags that give them this emphasis.
    pub fn tagged(&self, mut words: String) -> String {
        for (is_set, tag) in [
            (self.bold, "strong"),
            (self.italic, "em"),
            (self.underlined, "u"),
            (self.struck, "s"),
            (self.script == ScriptPosition::Raised, "sup"),
            (self.script == ScriptPosition::Lowered, "sub"),
        ] {
            if is_set {
                words = format!("<{tag}>{words}</{tag}>");
            }
        }
        words
    }
}

/// Where text stands against the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScriptPosition {
    #[default]
    Level,
    Raised,
    Lowered,
}

/// Items with bullets or numbers.
#[derive(Clone, Debug, Default)]
pub struct List {
    /// `None` if it has bullets.
    pub first_number: Option<u64>,
    pub items: Vec<ListItem>,
}

/// One item of a list.
#[derive(Clone, Debug, Default)]
pub struct ListItem {
    /// Such as "3)" or "b.", if it is not the number that the item's place gives it.
    pub own_label: Option<String>,
    pub blocks: Vec<Block>,
}

impl List {
    /// The number that is printed before the item at `index`, with its full stop.
    pub fn number(&self, index: usize) -> Option<String> {
        let own = self.items.get(index).and_then(|it| it.own_label.clone());
        own.or_else(|| Some(format!("{}.", self.first_number? + index as u64)))
    }
}

/// A number as a list counts it, where `first` is how that list writes 1: `1`, `a`, `A`, `i` or `I`.
pub fn numeral(number: i64, first: char) -> String {
    let numeral = match (first.to_ascii_lowercase(), number) {
        ('a', 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ('i', 1..=99) => {
            let tens = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
            let units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            [tens[number as usize / 10], units[number as usize % 10]].concat()
        }
        _ => number.to_string(),
    };
    if first.is_ascii_uppercase() {
        return numeral.to_ascii_uppercase();
    }
    numeral
}

/// Rows of cells. A row may have fewer cells than others.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub rows: Vec<Vec<Cell>>,
    /// Whether the first row holds headings.
    pub has_header: bool,
    /// The alignment of each column, as far as the text gives them.
    pub alignments: Vec<Alignment>,
}

impl Table {
    /// The headings, which may be none, and the other rows.
    pub fn split_header(&self) -> (&[Cell], &[Vec<Cell>]) {
        match self.rows.split_first() {
            Some((headings, body)) if self.has_header => (headings, body),
            _ => (&[], &self.rows),
        }
    }

    /// Each cell of a row with its heading, which may be empty. A short row is padded with
    /// empty cells.
    pub fn headed<'a>(
        &'a self,
        row: &'a [Cell],
    ) -> impl Iterator<Item = (&'a [Block], &'a [Block])> {
        /// Rows are padded to no more cells than this, which keeps the work linear.
        const MOST_ADDED: usize = 64;
        let (headings, _) = self.split_header();
        let cell = |cells: &'a [Cell], index| cells.get(index).map_or(&[][..], Vec::as_slice);
        let count = row.len().max(headings.len().min(MOST_ADDED));
        (0..count).map(move |index| (cell(row, index), cell(headings, index)))
    }

    /// The number of cells in its longest row.
    pub fn column_count(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// How the cells of a column are aligned.
#[derive(Clone, Copy, Debug)]
pub enum Alignment {
    Start,
    Centre,
    End,
}

/// A table's cell, which may hold pictures as well as words.
pub type Cell = Vec<Block>;

/// What stands for an empty cell, once a table is set as lines of "Heading: value".
pub const WRITE_IN_BLANK: &str = "________";

/// The words of a cell on one line, without its pictures.
pub fn cell_text(cell: &[Block]) -> String {
    plain_text(&flattened(cell)).replace('\n', " ")
}

/// What a call-out is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CalloutKind {
    Example,
    Note,
    Tip,
    Important,
    Warning,
    Caution,
}

impl CalloutKind {
    /// The word in each one's marker, in the order of the variants.
    pub(super) const WORDS: [(&str, Self); 6] = [
        ("Example", Self::Example),
        ("Note", Self::Note),
        ("Tip", Self::Tip),
        ("Important", Self::Important),
        ("Warning", Self::Warning),
        ("Caution", Self::Caution),
    ];

    /// The word in its marker, which is also its label unless it is given one.
    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    /// Whether it is advice, which takes the theme's second colour.
    pub fn is_advice(self) -> bool {
        !matches!(self, Self::Example | Self::Note)
    }
}

/// A picture, written `![description](target "caption")`.
#[derive(Clone, Debug)]
pub struct Figure {
    /// A path, or `card:` and a card's name.
    pub target: String,
    pub description: String,
    pub caption: String,
    /// From a `{width=40mm}` after it. A share is of the column.
    pub width: Option<Extent>,
    pub span: Span,
}

/// Calls `visit` on every block, nested ones included, in reading order.
pub fn walk(blocks: &mut [Block], visit: &mut impl FnMut(&mut Block)) {
    for block in blocks {
        visit(block);
        match &mut block.kind {
            BlockKind::List(list) => {
                for item in &mut list.items {
                    walk(&mut item.blocks, visit);
                }
            }
            BlockKind::Quote(inner) | BlockKind::Callout(_, inner) => walk(inner, visit),
            BlockKind::Table(table) => {
                for cell in table.rows.iter_mut().flatten() {
                    walk(cell, visit);
                }
            }
            _ => {}
        }
    }
}

/// Every figure in the blocks, nested ones included.
pub fn figures(blocks: &[Block]) -> Vec<&Figure> {
    let mut found = Vec::new();
    for block in blocks {
        match &block.kind {
            BlockKind::Figures(row) => found.extend(row),
            BlockKind::List(list) => {
                found.extend(list.items.iter().flat_map(|item| figures(&item.blocks)));
            }
            BlockKind::Quote(inner) | BlockKind::Callout(_, inner) => found.extend(figures(inner)),
            BlockKind::Table(table) => {
                found.extend(table.rows.iter().flatten().flat_map(|cell| figures(cell)));
            }
            _ => {}
        }
    }
    found
}

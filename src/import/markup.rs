//! Finds out what markup the cells use.

use std::collections::BTreeSet;

use super::column::{CellShape, ImportColumn};
use super::quoting::fill;
use crate::deck::slug;
use crate::markup::{ANKI_OPEN, Dialect, HtmlElement, Markup, TokenKind, Tokenizer};

/// More names in braces than this are not a game's symbols.
const MOST_SYMBOLS: usize = 80;

/// What the printed cells need.
#[derive(Default)]
pub struct CellMarkup {
    /// Some hold HTML's tags or entities, or a written `\n`.
    pub html: bool,
    /// Some hold paragraphs, lists or tables.
    pub rich: bool,
    /// Some have a line that rich text would misread, such as `- 1 coin`.
    pub is_literal: bool,
    /// Short names in braces, such as `{T}`, which are drawn as discs.
    pub symbols: Vec<DiscSymbol>,
    /// Other names in braces, which have no icon and so must be escaped.
    pub unknown_icons: BTreeSet<String>,
}

/// A stand-in icon: its name on a disc.
pub struct DiscSymbol {
    pub name: String,
    pub path: String,
}

impl CellMarkup {
    /// On flash cards, braces are likelier to be mathematics or code than symbols.
    pub fn of(columns: &[&ImportColumn], are_flash_cards: bool) -> Self {
        let mut marks = Self::default();
        let mut names = BTreeSet::new();
        for column in columns {
            marks.html |= column.shape == CellShape::Script;
            for cell in column.filled() {
                let is_mathematics = cell.contains("\\(") || cell.contains("$\\");
                marks.rich |= has_blocks(cell);
                marks.is_literal |= cell.lines().any(starts_with_minus);
                names.extend(in_braces(cell));
                for token in Tokenizer::new(cell, &Markup::default(), Dialect::RichCard).all() {
                    match token.kind {
                        TokenKind::Element(element, _) => {
                            marks.html |= !is_mathematics;
                            marks.rich |=
                                !matches!(element, HtmlElement::Inline | HtmlElement::LineBreak);
                        }
                        TokenKind::Entity(_) => marks.html |= !is_mathematics,
                        TokenKind::NewLine => {
                            marks.html |= token.written == "\\n" && !is_mathematics
                        }
                        _ => {}
                    }
                }
            }
        }
        marks.rich &= !marks.is_literal;

        let icons: Vec<&str> = names.iter().copied().filter(|it| is_icon(it)).collect();
        names.retain(|name| is_symbol(name));
        let are_symbols = !icons.is_empty() && icons.iter().all(|name| is_symbol(name));
        if are_flash_cards || !are_symbols || names.len() > MOST_SYMBOLS {
            marks.unknown_icons = icons.into_iter().map(str::to_owned).collect();
            return marks;
        }
        let mut paths = BTreeSet::new();
        for name in names {
            let mut stem = slug(name);
            while !paths.insert(stem.clone()) {
                stem.push('_');
            }
            marks.symbols.push(DiscSymbol {
                name: name.to_owned(),
                path: format!("symbols/{stem}.svg"),
            });
        }
        marks
    }

    /// Whether the column holds a name in braces that would be taken for a missing icon.
    pub fn must_escape(&self, column: &ImportColumn) -> bool {
        let mut names = column.filled().flat_map(in_braces);
        names.any(|name| self.unknown_icons.contains(name))
    }
}

impl DiscSymbol {
    /// The text of its SVG file.
    pub fn svg(&self) -> String {
        let size = (110 / self.name.len()).min(70);
        let values = [
            ("letters", self.name.clone()),
            ("size", size.to_string()),
            ("baseline", (50 + size / 3).to_string()),
        ];
        fill(include_str!("../../decks/import/symbol.svg"), &values)
    }
}

fn has_blocks(cell: &str) -> bool {
    let starts = ["- ", "* ", "• ", "|"];
    let is_item = |line: &&str| starts.iter().any(|it| line.trim_start().starts_with(it));
    cell.lines().filter(is_item).count() > 1 || cell.contains("\n\n")
}

/// Whether a line such as `- 1 coin` starts with a minus sign, and not with a bullet.
fn starts_with_minus(line: &str) -> bool {
    let rest = line.strip_prefix("- ");
    let first_word = rest.and_then(|rest| rest.split(' ').next());
    first_word.is_some_and(|word| word.parse::<u8>().is_ok()) && line.len() < 25
}

/// Whatever stands between `{` and `}`. In the HTML of an Anki note, braces are always text.
fn in_braces(cell: &str) -> impl Iterator<Item = &str> {
    let opens = cell.match_indices('{').map(|(at, _)| at);
    let unescaped = opens.filter(|&at| !cell[..at].ends_with('\\') && !cell.starts_with(ANKI_OPEN));
    unescaped.filter_map(|at| {
        let rest = &cell[at + 1..];
        let (name, tail) = rest.split_at(rest.find(['{', '}'])?);
        tail.starts_with('}').then_some(name)
    })
}

fn is_icon(name: &str) -> bool {
    Markup::default().icon_at(&format!("{{{name}}}")).is_some()
}

/// One or two letters or digits, as in `T` or `10`, or a few such parts, as in `W/U`.
fn is_symbol(name: &str) -> bool {
    let is_part = |part: &str| {
        let is_short = (1..=2).contains(&part.len());
        is_short && part.chars().all(|c| c.is_ascii_alphanumeric())
    };
    name.len() <= 5 && name.split('/').all(is_part)
}

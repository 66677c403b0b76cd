//! Lists that were typed or set by hand: their markers, and their nesting by indent.

use super::passage::split_at;
use crate::base::limits;
use crate::markup::{Block, BlockKind, Inline, List, ListItem, plain_text};

/// What stands before an item.
#[derive(Clone, Debug, PartialEq)]
pub enum ListMarker {
    Bullet,
    /// A dash, which is a bullet unless it proves to be a minus sign.
    Dash,
    /// Such as `3.`, `b)` or `2.1`.
    Label(String),
}

/// The marker that a line starts with, and the words after it, which may be none.
pub fn split_marker(line: &str) -> Option<(ListMarker, &str)> {
    let line = line.trim_start();
    // The last two are the bullets of the fonts Symbol and Wingdings.
    if let Some(rest) = line.strip_prefix(|c| "•◦▪▫‣⁃●○■□◆◇❖➢➤►▶▸·∙\u{f0b7}\u{f0a7}".contains(c))
    {
        return Some((ListMarker::Bullet, rest.trim_start()));
    }
    let (word, spaced) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    let rest = spaced.trim_start();
    let is_set_off = spaced.starts_with('\t') || spaced.starts_with("  ");
    let is_bullet = match word {
        "-" | "--" | "*" | "–" | "—" => true,
        "+" => !rest.starts_with(|c: char| c.is_ascii_digit()),
        "o" => is_set_off,
        _ => false,
    };
    if ["-", "–", "—"].contains(&word) && rest.starts_with(|c: char| c.is_ascii_digit()) {
        return Some((ListMarker::Dash, rest));
    }
    if is_bullet {
        return Some((ListMarker::Bullet, rest));
    }
    let enclosed = word.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let closed = enclosed.or_else(|| word.strip_suffix(".)").or(word.strip_suffix(['.', ')'])));
    let is_label = match closed {
        Some(count) => is_number(count) || is_letter_or_roman(count),
        // "2.1 Setup" has a label, and "2.5 points" has none.
        None => {
            let starts_sentence = is_set_off || rest.starts_with(char::is_uppercase);
            word.contains('.') && is_number(word) && starts_sentence
        }
    };
    is_label.then(|| (ListMarker::Label(word.to_owned()), rest))
}

/// The same for styled words, from which the marker is taken out.
pub fn take_marker(words: &mut [Inline]) -> Option<ListMarker> {
    let mut line = String::new();
    for inline in words.iter() {
        match inline {
            Inline::Text(text, _) => line += text,
            Inline::Icon(_) => line.push('\u{fffc}'),
        }
    }
    let (marker, rest) = split_marker(&line).filter(|(_, rest)| !rest.is_empty())?;
    let mut length = line.len() - rest.len();
    for inline in words {
        if let Inline::Text(text, _) = inline {
            length -= text.drain(..length.min(text.len())).as_str().len();
        }
    }
    Some(marker)
}

/// A paragraph's words, parted at each blank line and before each line that starts with a marker.
pub fn split_items(words: Vec<Inline>) -> Vec<Vec<Inline>> {
    let mut parts: Vec<Vec<Inline>> = Vec::new();
    let mut follows_blank = true;
    for line in split_at(words, '\n') {
        let is_blank = line.iter().all(Inline::is_blank);
        match parts.last_mut() {
            _ if is_blank => {}
            Some(last) if !follows_blank && take_marker(&mut line.clone()).is_none() => {
                last.push(Inline::plain("\n"));
                last.extend(line);
            }
            _ => parts.push(line),
        }
        follows_blank = is_blank;
    }
    parts
}

/// Such as `12` or `3.1.4`, but no year.
fn is_number(text: &str) -> bool {
    let is_part = |it: &str| (1..=3).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_digit());
    text.split('.').all(is_part)
}

fn is_letter_or_roman(text: &str) -> bool {
    let is_of = |numerals: &str| text.chars().all(|c| numerals.contains(c));
    match text.len() {
        1 => text.as_bytes()[0].is_ascii_alphabetic(),
        2..=5 => is_of("ivx") || is_of("IVX"),
        _ => false,
    }
}

impl ListMarker {
    /// Whether the two could be markers of one list.
    pub fn is_like(&self, other: &Self) -> bool {
        self.pattern() == other.pattern()
    }

    /// Whether `next` is the number after this one. `None` unless both are plain numbers.
    pub fn counts_on_to(&self, next: &Self) -> Option<bool> {
        let number = |marker: &Self| match marker {
            Self::Label(label) => label.trim_matches(['(', ')', '.']).parse::<u32>().ok(),
            Self::Bullet | Self::Dash => None,
        };
        Some(number(next)?.checked_sub(number(self)?) == Some(1))
    }

    /// What the markers of one list have in common: `(b)` gives `(a)`, and `12.3` gives `1.1`.
    fn pattern(&self) -> String {
        let Self::Label(label) = self else {
            return String::new();
        };
        let mut pattern = Vec::from_iter(label.trim_end_matches('.').chars().map(|c| match c {
            c if c.is_numeric() => '1',
            c if c.is_uppercase() => 'A',
            c if c.is_alphabetic() => 'a',
            c => c,
        }));
        pattern.dedup();
        String::from_iter(pattern)
    }
}

/// A block that may start an item, or belong to one.
#[derive(Clone)]
pub struct IndentedBlock {
    /// Where its marker starts, or its words if it has none. Any unit will do.
    pub indent: f32,
    pub marker: Option<ListMarker>,
    pub block: Block,
}

/// A list that may yet get more items.
struct OpenList {
    indent: f32,
    pattern: String,
    list: List,
}

/// Makes lists of the marked blocks. A block with no marker belongs to the item that it is indented
/// under. Indents that differ by no more than `tolerance` are the same.
pub fn nest(blocks: impl IntoIterator<Item = IndentedBlock>, tolerance: f32) -> Vec<Block> {
    let mut done = Vec::new();
    let mut open: Vec<OpenList> = Vec::new();
    let mut blocks = Vec::from_iter(blocks);
    restore_minus_signs(&mut blocks);
    for next in blocks {
        let indent = next.indent;
        let outer = open.partition_point(|list| list.indent + tolerance < indent);
        let Some(marker) = next.marker else {
            let is_heading = matches!(next.block.kind, BlockKind::Heading(..));
            close_lists(&mut open, if is_heading { 0 } else { outer }, &mut done);
            destination(&mut open, &mut done).push(next.block);
            continue;
        };
        let pattern = marker.pattern();
        let level = open.partition_point(|list| list.indent - tolerance <= indent);
        let same = (outer..level).find(|&index| open[index].pattern == pattern);
        // With no indent to go by, other markers after a number are a list within its item.
        let is_inner = level > outer && !open[level - 1].pattern.is_empty() && pattern != "1";
        let depth = same.unwrap_or(if is_inner { level } else { outer });
        let depth = depth.min(limits::NESTING - 1);
        close_lists(&mut open, depth + usize::from(same.is_some()), &mut done);
        if open.len() == depth {
            open.push(OpenList {
                indent: open.last().map_or(indent, |it| it.indent.max(indent)),
                pattern,
                list: List::default(),
            });
        }
        let own_label = match marker {
            ListMarker::Bullet | ListMarker::Dash => None,
            ListMarker::Label(label) => Some(label),
        };
        let blocks = vec![next.block];
        open[depth].list.items.push(ListItem { own_label, blocks });
    }
    close_lists(&mut open, 0, &mut done);
    done
}

/// Next to a "+ 3 points", the dash of "- 2 points" was no bullet.
fn restore_minus_signs(blocks: &mut [IndentedBlock]) {
    let is_number = |it: &IndentedBlock, sign: &str| {
        let BlockKind::Paragraph(words) = &it.block.kind else {
            return false;
        };
        let text = plain_text(words);
        text.strip_prefix(sign)
            .is_some_and(|it| it.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_gain = |it: &IndentedBlock| it.marker.is_none() && is_number(it, "+");
    let is_loss = |it: &IndentedBlock| it.marker == Some(ListMarker::Dash) && is_number(it, "");
    let is_score = |it: &IndentedBlock| is_gain(it) || is_loss(it);
    for scores in blocks.chunk_by_mut(|a, b| is_score(a) && is_score(b)) {
        if scores.iter().any(is_gain) {
            for score in scores {
                if let (Some(_), BlockKind::Paragraph(words)) =
                    (score.marker.take(), &mut score.block.kind)
                {
                    words.insert(0, Inline::plain("- "));
                }
            }
        }
    }
}

fn destination<'a>(open: &'a mut [OpenList], done: &'a mut Vec<Block>) -> &'a mut Vec<Block> {
    let item = open.last_mut().and_then(|it| it.list.items.last_mut());
    item.map_or(done, |item| &mut item.blocks)
}

/// Closes lists until only `depth` are open.
fn close_lists(open: &mut Vec<OpenList>, depth: usize, done: &mut Vec<Block>) {
    while open.len() > depth
        && let Some(OpenList { list, .. }) = open.pop()
    {
        let span = list.items[0].blocks[0].span.clone();
        let kind = BlockKind::List(list);
        destination(open, done).push(Block { kind, span });
    }
}

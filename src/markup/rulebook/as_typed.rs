//! Where CommonMark would print a rulebook's lists and lines otherwise than their author typed them.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Rendered;
use crate::base::diag::{Diagnostic, list, warning};

/// Everything is known by its place in the text.
#[derive(Default)]
pub struct TypedLayout {
    /// The items that keep their numbers. Those of a list that is all `1.` are counted instead.
    numbers: BTreeMap<usize, u64>,
    /// The line ends after which an item takes in an unindented line that starts with a capital,
    /// each with the place of that line.
    lazy_lines: BTreeMap<usize, usize>,
    /// The line ends before a capital or a digit, if nearly all are so and the text is thus not wrapped.
    breaks: BTreeSet<usize>,
    /// The blocks that their indent alone makes code, as under a list that Markdown does not know.
    indented: Vec<usize>,
}

impl TypedLayout {
    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        let mut open: Vec<Vec<(usize, u64)>> = Vec::new();
        let mut line_ends = 0;
        for (event, range) in Parser::new_ext(text, super::options(true)).into_offset_iter() {
            let rest = &text[range.start..];
            match (event, open.last_mut()) {
                (Event::Start(Tag::List(_)), _) => open.push(Vec::new()),
                (Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)), _) => {
                    found.indented.push(range.start);
                }
                (Event::Start(Tag::Item), Some(items)) => {
                    let digits = rest
                        .trim_start()
                        .split(|c: char| !c.is_ascii_digit())
                        .next();
                    items.extend(digits.and_then(|it| Some((range.start, it.parse().ok()?))));
                }
                (Event::End(TagEnd::List(_)), Some(items)) => {
                    if items.iter().any(|item| item.1 != items[0].1) {
                        found.numbers.extend(items.drain(..));
                    }
                    open.pop();
                }
                (end @ (Event::SoftBreak | Event::HardBreak), items) => {
                    let line = rest.split_once('\n').map_or("", |(_, line)| line);
                    if items.is_some() && starts_with_capital(line) {
                        (found.lazy_lines).insert(range.start, text.len() - line.len());
                    }
                    if end == Event::SoftBreak {
                        let line = line.trim_start_matches([' ', '\t', '>']);
                        line_ends += 1;
                        if starts_with_capital(line)
                            || line.starts_with(|c: char| c.is_ascii_digit())
                        {
                            found.breaks.insert(range.start);
                        }
                    }
                }
                _ => {}
            }
        }
        if found.breaks.len() < 3 || found.breaks.len() * 4 < line_ends * 3 {
            found.breaks.clear();
        }
        found
    }

    /// The label of the item that starts here, if it keeps its own.
    pub fn label(&self, at: usize) -> Option<String> {
        self.numbers.get(&at).map(|number| format!("{number}."))
    }

    /// Whether the line after this line end is printed as a new one.
    pub fn keeps_break(&self, at: usize) -> bool {
        self.lazy_lines.contains_key(&at) || self.breaks.contains(&at)
    }

    /// One warning for each kind of line that may not print as it was meant.
    pub fn doubts(&self, rendered: &Rendered) -> impl Iterator<Item = Diagnostic> {
        let lazy = about_lines(
            &Vec::from_iter(self.lazy_lines.values().copied()),
            ["is", "are"].map(|are| format!("{are} printed as part of the list item above")),
            rendered,
        );
        let indented = about_lines(
            &self.indented,
            ["starts", "start"].map(|start| format!("{start} indented text, which is printed as code: its pictures are not shown, and its columns may run together")),
            rendered,
        );
        let to_part = "put a blank line before a line to end the list, or indent it if it belongs";
        let to_unindent = "unless it is code, take the spaces from the start of its lines";
        let lazy = lazy.map(|it| it.hint(to_part));
        lazy.into_iter()
            .chain(indented.map(|it| it.hint(to_unindent)))
    }
}

/// A warning that names the lines at these places, with words for one of them and for several.
fn about_lines(
    starts: &[usize],
    [one, several]: [String; 2],
    rendered: &Rendered,
) -> Option<Diagnostic> {
    let first = *starts.first()?;
    let (mut done, mut number) = (0, 1);
    let numbers = list(starts.iter().map(|&start| {
        number += rendered.text[done..start].matches('\n').count();
        done = start;
        number
    }));
    let fault = match starts {
        [_] => warning!(Proofread, "line {numbers} {one}"),
        _ => warning!(Proofread, "lines {numbers} {several}"),
    };
    Some(fault.at(&rendered.span(first..first)))
}

fn starts_with_capital(line: &str) -> bool {
    (line.trim_start_matches(['*', '_'])).starts_with(char::is_uppercase)
}

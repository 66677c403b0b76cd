//! Errors in a file's TOML: one for each fault, and none for what follows from it.
//!
//! Broken TOML is not salvaged, since what a parser recovers only leads to errors about missing
//! keys. The file is parsed again from the next header, to find further faults, and the deck is
//! then not loaded, unless all the faults are lines of tables that the caller can do without.

use std::sync::Arc;

use toml::de::{DeTable, Error};

use crate::base::diag::{Diagnostic, SourceFile, Span, error};

/// How many faults are looked for in one file.
const MOST_FAULTS: usize = 20;

/// The parser loses its way after a fault, so it starts again at the next table's header.
pub(super) fn errors(source: &Arc<SourceFile>) -> Vec<Diagnostic> {
    let text = &source.text;
    let mut errors = Vec::new();
    let mut start = 0;
    while errors.len() < MOST_FAULTS {
        let (_, mut faults) = DeTable::parse_recoverable(&text[start..]);
        // Without the start of the file, a table may seem to be declared twice.
        faults.retain(|fault| start == 0 || !fault.message().contains("duplicate"));
        let Some(fault) = faults.iter().min_by_key(|fault| offset_of(fault)) else {
            break;
        };
        let range = fault.span().unwrap_or(0..0);
        let span = Span::bytes(source, start + range.start..start + range.end);
        let line = line_at(text, start + range.start);
        let found = error!(Syntax, "invalid TOML: {}", fault.message())
            .at(&span)
            .hint(hint(fault.message()));
        errors.push(found.suspecting_spaces(&text[line.clone()]));
        start = next_header(text, line.end);
    }
    errors
}

/// The text with its faulty lines made blank, if it then parses and they are all settings of the
/// tables with these `headers`.
pub(super) fn without_faulty_lines(text: &str, headers: &[&str]) -> Option<String> {
    let mut blanked = text.to_owned();
    for _ in 0..MOST_FAULTS {
        let (_, faults) = DeTable::parse_recoverable(&blanked);
        let Some(first) = faults.iter().map(offset_of).min() else {
            return Some(blanked);
        };
        let line = line_at(&blanked, first);
        let header = blanked[..line.end].lines().rfind(|line| is_header(line))?;
        if !blanked[line.clone()].contains('=') || !headers.contains(&header.trim()) {
            return None;
        }
        blanked.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    None
}

fn offset_of(fault: &Error) -> usize {
    fault.span().map_or(0, |range| range.start)
}

/// The bytes of the line that holds `offset`, without its end.
fn line_at(text: &str, offset: usize) -> std::ops::Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    start..before.len() + after.find('\n').unwrap_or(after.len())
}

/// Where the first header from `offset` on starts, or else the end of the text.
fn next_header(text: &str, offset: usize) -> usize {
    let lines = text[offset..].split_inclusive('\n');
    let skipped = lines.take_while(|line| !is_header(line));
    offset + skipped.map(str::len).sum::<usize>()
}

/// A row of a list may start with a bracket too, but not with a name after it.
fn is_header(line: &str) -> bool {
    let line = line.trim_start();
    let name = line.trim_start_matches(['[', ' ']);
    line.starts_with('[') && name.starts_with(char::is_alphabetic)
}

fn hint(message: &str) -> &'static str {
    if message.contains("escape") || message.contains("unicode") {
        "in \"double quotes\" a backslash starts an escape; \
         write a path with / or in 'single quotes'"
    } else if message.contains("duplicate") {
        "a key may be set once in a table; start each card with [[cards]], in double brackets"
    } else if message.contains("recurs") {
        "the nesting is too deep; flatten it"
    } else {
        "write each setting as key = \"text\" or key = 3, with straight quotes, \
         and close every quote and bracket"
    }
}

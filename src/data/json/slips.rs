//! What people write in YAML that does not mean what they take it to.

use rustc_hash::FxHashSet;
use saphyr_parser::ScanError;

use crate::base::diag::{Diagnostic, Span, error};
use crate::data::row::LineAndColumn;

/// The text with the `//` comments at its top blanked. No cards start so, though it is not YAML.
pub fn without_banner(text: &str) -> String {
    let is_banner = |line: &&str| line.trim().is_empty() || line.starts_with("//");
    let banner = Vec::from_iter(text.split_inclusive('\n').take_while(is_banner));
    "\n".repeat(banner.len()) + &text[banner.iter().map(|line| line.len()).sum()..]
}

/// Where words end before something like `#3` or `#B3362B`, which YAML takes for a comment.
pub fn ends_before_hashes(text: &str) -> FxHashSet<LineAndColumn> {
    let mut ends = FxHashSet::default();
    for (line, number) in text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains(" #"))
    {
        let mut end = 1;
        let pairs = line.chars().zip(line.chars().skip(1));
        for ((letter, next), column) in pairs.zip(1..) {
            if letter == '#' && next.is_alphanumeric() && end < column {
                ends.insert((number, end));
            }
            if !letter.is_whitespace() {
                end = column + 1;
            }
        }
    }
    ends
}

/// The error for bad syntax. A tab or a `//` comment throws the parser off on another line.
pub fn invalid(fault: &ScanError, text: &str, span: &Span) -> Diagnostic {
    let (line, column) = (fault.marker().line(), fault.marker().col() + 1);
    let lines = || {
        text.lines()
            .zip(1..)
            .filter(|(it, _)| !it.trim().is_empty())
    };
    let has_tab = |(it, _): &(&str, usize)| it.trim_start_matches(' ').starts_with('\t');
    let is_comment = |(it, _): &(&str, usize)| it.trim_start().starts_with("//");

    let mut from_here = lines().skip_while(|(_, at)| *at < line).take(2);
    let up_to_here = Vec::from_iter(lines().take_while(|(_, at)| *at <= line));
    let (cause, place, hint) = if fault.info().contains("tab")
        && let Some((_, at)) = from_here.find(has_tab)
    {
        (
            "this line is indented with a tab",
            (at, 1),
            "indent with spaces",
        )
    } else if let Some((_, at)) = up_to_here.into_iter().rev().take(2).find(is_comment) {
        (
            "`//` does not start a comment",
            (at, 1),
            "write # in its place",
        )
    } else {
        let hint = "line up the keys of a card, and put \"quotes\" round text that has `: ` in it \
                    or starts with a mark such as * { [ or &";
        (fault.info(), (line, column), hint)
    };
    let invalid = error!(Syntax, "invalid YAML: {cause}");
    invalid.at(&span.value(place)).hint(hint)
}

//! Reads a deck list, as players and their programs write one: `4 Old Elm (M21) 159`.

use std::sync::Arc;

use crate::base::diag::{SourceFile, Span};

/// What lists call their parts.
const SECTIONS: &str = "about artifact battle commander companion considering creature deck \
    enchantment energy extra instant land main mainboard maindeck maybeboard monster planeswalker \
    pokemon pokémon side sideboard sorceries sorcery spell token trainer trap";

/// The lines of a deck list, without its comments and empty lines.
pub struct DeckList {
    pub lines: Vec<DeckListLine>,
}

/// A line that names a card, or else heads some.
pub struct DeckListLine {
    /// `None` if the line gives none, which stands for one.
    pub count: Option<u32>,
    /// Without the count, set codes and tags.
    pub name: String,
    /// The name with its set codes, which tell one printing from another.
    pub printing: String,
    /// Whether it looks like a title, a heading or a total, and not like a card.
    pub is_heading: bool,
    /// The whole line.
    pub text: String,
    pub span: Span,
}

impl DeckList {
    /// Any text can be read. [`Self::is_counted`] says whether it is likely to be a deck list.
    pub fn read(source: &Arc<SourceFile>) -> Self {
        let mut lines = Vec::new();
        // For each line, whether it is the first of its paragraph.
        let mut opens = Vec::new();
        let mut is_first = true;
        let mut start = 0;
        for whole in source.text.split_inclusive('\n') {
            let from = start + whole.len() - whole.trim_start().len();
            start += whole.len();
            let text = whole.trim();
            if text.is_empty() || text.starts_with("//") || text.starts_with(['#', '!']) {
                is_first = true;
            } else if !text.chars().all(|c| "-=_*~".contains(c)) {
                let span = Span::bytes(source, from..from + text.len());
                lines.push(DeckListLine::read(text, span));
                opens.push(std::mem::take(&mut is_first));
            }
        }
        mark_headings_by_place(&mut lines, &opens);
        Self { lines }
    }

    /// The lines that name cards.
    pub fn cards(&self) -> impl Iterator<Item = &DeckListLine> {
        self.lines.iter().filter(|line| !line.is_heading)
    }

    /// Whether it plainly gives counts: on most lines, or with an `x` on several. Lines that are
    /// numbered 1, 2, 3 do not.
    pub fn is_counted(&self) -> bool {
        let counts = Vec::from_iter(self.cards().filter_map(|line| line.count));
        let is_numbered = counts.len() > 2 && counts.windows(2).all(|it| it[1] == it[0] + 1);
        let has_times = |line: &&DeckListLine| line.text.split_whitespace().any(is_times);
        let is_mostly = counts.len() * 5 >= self.cards().count() * 4;
        !counts.is_empty()
            && ((is_mostly && !is_numbered) || self.cards().filter(has_times).count() > 1)
    }
}

impl DeckListLine {
    fn read(whole: &str, span: Span) -> Self {
        let mut leads = ["SB:", "- ", "* "].into_iter();
        let text = leads.find_map(|it| whole.strip_prefix(it)).unwrap_or(whole);
        let (count, printing) = split_count(without_tags(text.trim()));
        Self {
            count,
            name: without_set_codes(printing).to_owned(),
            printing: printing.to_owned(),
            is_heading: count.is_none() && is_worded_as_heading(text),
            text: whole.to_owned(),
            span,
        }
    }
}

/// A line with no count heads others if it opens a paragraph, and the rest are unlike it: they
/// all have counts, or are not in capitals. A first line that stands alone is a title.
fn mark_headings_by_place(lines: &mut [DeckListLine], opens: &[bool]) {
    let is_bare = |line: &DeckListLine| line.count.is_none() && !line.is_heading;
    let is_capitals = |line: &DeckListLine| {
        let is_capital = |c: char| c.is_uppercase() || " &/".contains(c);
        line.printing.chars().all(is_capital)
    };
    // Arena's export gives the deck's name under "About".
    if let [about, name, ..] = lines
        && about.name == "About"
    {
        name.is_heading |= name.name.starts_with("Name ");
    }
    let inner = lines.iter().zip(opens).filter(|(_, opens)| !**opens);
    let inner = Vec::from_iter(inner.map(|(line, _)| line));
    if inner.is_empty() {
        return;
    }
    let are_counted = !inner.iter().any(|line| is_bare(line));
    let are_capitals = inner.iter().all(|line| is_capitals(line));
    for (index, line) in lines.iter_mut().enumerate() {
        if is_bare(line) && opens[index] {
            line.is_heading = match opens.get(index + 1) {
                Some(false) => are_counted || (is_capitals(line) && !are_capitals),
                _ => index == 0,
            };
        }
    }
}

/// As `Sideboard`, `Ramp:`, `Creatures (12)`, `Pokémon: 12` or `[Main]`.
fn is_worded_as_heading(text: &str) -> bool {
    let before_figures = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
    let is_section = |word: &str| {
        let word = word.to_lowercase();
        let mut sections = SECTIONS.split(' ');
        sections.any(|it| it == word || Some(it) == word.strip_suffix('s'))
    };
    before_figures.trim_end().ends_with([':', '('])
        || (text.starts_with('[') && text.find(']') == Some(text.len() - 1))
        || text.split_whitespace().all(is_section)
}

/// A count of up to three figures. More are a year, or some other part of a name.
fn count_of(word: &str) -> Option<u32> {
    let is_count = word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    word.parse().ok().filter(|_| is_count)
}

/// The count in `4x` or `x4`.
fn times_of(word: &str) -> Option<u32> {
    const TIMES: [char; 3] = ['x', 'X', '×'];
    count_of(word.strip_suffix(TIMES).or(word.strip_prefix(TIMES))?)
}

fn is_times(word: &str) -> bool {
    times_of(word).is_some()
}

/// The count in `4 Elm`, `4x Elm`, `4 x Elm`, `Elm x4` or `Elm (x4)`, and the rest.
fn split_count(text: &str) -> (Option<u32>, &str) {
    let first = text.split_once(char::is_whitespace);
    if let Some((word, rest)) = first
        && let Some(count) = times_of(word)
    {
        return (Some(count), rest.trim());
    }
    if let Some((rest, word)) = text.rsplit_once(char::is_whitespace)
        && let Some(count) = times_of(word.trim_matches(['(', ')']))
    {
        return (Some(count), rest.trim());
    }
    if let Some((word, rest)) = first
        && let Some(count) = count_of(word)
    {
        let rest = rest.trim();
        let name = rest.strip_prefix("x ").or(rest.strip_prefix("× "));
        return (Some(count), name.unwrap_or(rest).trim());
    }
    (None, text)
}

/// Without a `#tag` or a comment after the name, or a mark such as `*F*` for a foil.
fn without_tags(text: &str) -> &str {
    let is_tag = |at: &usize| !text[at + 2..].starts_with(|c: char| c.is_ascii_digit());
    let tag = text.match_indices(" #").map(|(at, _)| at).find(is_tag);
    let mut text = text[..tag.or(text.find(" ^")).unwrap_or(text.len())].trim_end();
    while let Some((rest, mark)) = text.rsplit_once(' ')
        && mark.len() > 2
        && mark.starts_with('*')
        && mark.ends_with('*')
    {
        text = rest.trim_end();
    }
    text
}

/// Without `(M21) 159`, `[M21]` or `SVI 123`.
pub fn without_set_codes(name: &str) -> &str {
    let after_code = name.strip_prefix('[').and_then(|it| it.split_once("] "));
    let name = after_code.map_or(name, |(_, rest)| rest.trim());
    let before_code = name.split_once(" [").map_or(name, |(rest, _)| rest.trim());
    let bare = before_bracketed_code(before_code).or_else(|| before_plain_code(before_code));
    bare.unwrap_or(before_code)
}

fn has_figure(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// A word in brackets, such as `(Foil)` or `(red)`, is part of the name unless a number follows.
fn before_bracketed_code(name: &str) -> Option<&str> {
    let (rest, tail) = name.rsplit_once(" (")?;
    let (code, number) = tail.split_once(')')?;
    let number = number.trim();
    let is_short = (2..=6).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphanumeric());
    let is_code = match number {
        "" => code.len() > 2 && code == code.to_uppercase() && code != code.to_lowercase(),
        _ => has_figure(number) && !number.contains(' '),
    };
    (is_short && is_code).then(|| rest.trim_end())
}

fn before_plain_code(name: &str) -> Option<&str> {
    // Pokémon's lists mark a foil so.
    let (rest, number) = name.strip_suffix(" PH").unwrap_or(name).rsplit_once(' ')?;
    let (rest, code) = rest.rsplit_once(' ')?;
    let is_capital = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '-';
    let is_code = (2..=6).contains(&code.len())
        && code.starts_with(|c: char| c.is_ascii_uppercase())
        && code.chars().all(is_capital)
        && rest.contains(char::is_lowercase);
    let is_energy = code == "Energy" && rest.ends_with("Energy");
    (has_figure(number) && (is_code || is_energy)).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> DeckList {
        DeckList::read(&SourceFile::new("list.txt", text))
    }

    fn cards(text: &str) -> Vec<String> {
        let words = |line: &DeckListLine| format!("{}|{}", line.count.unwrap_or(1), line.name);
        read(text).cards().map(words).collect()
    }

    #[test]
    fn counts_codes_and_tags_are_taken_off_a_name() {
        for line in [
            "4 Old Elm",
            "4x Old Elm",
            "4 x Old Elm",
            "4\tOld Elm",
            "Old Elm x4",
            "Old Elm (×4)",
            "SB: 4 Old Elm",
            "4 Old Elm (M21) 159 *F*",
            "4x Old Elm (m21) 159a [Ramp]",
            "4 Old Elm (M21)",
            "4 [M21] Old Elm",
            "4 Old Elm [M21]",
            "4 Old Elm PR-SV 123 PH",
            "4 Old Elm *F* #Card Advantage",
        ] {
            assert_eq!(cards(line), ["4|Old Elm"], "{line}");
        }
    }

    #[test]
    fn the_rest_of_a_name_stays() {
        for name in [
            "Fire // Ice",
            "Push (V)",
            "Elm (red)",
            "Agent #7",
            "Apollo 11",
        ] {
            assert_eq!(cards(&format!("2 {name}")), [format!("2|{name}")]);
        }
        assert_eq!(cards("1996 Champion"), ["1|1996 Champion"]);
    }

    #[test]
    fn headings_and_comments_are_no_cards() {
        let counted = "About\nName Trees\n\nDeck\n// Best\n2 Ash\nCreatures (1)\n1 Elk\n\n\
                       Ramp\n3 Fern\n# Old\nPokémon: 12\nTotal Cards: 6\n";
        assert_eq!(cards(counted), ["2|Ash", "1|Elk", "3|Fern"]);
        let bare = "My trees\n\nSTARTING\nAsh\n2x Elk\nP-59\n\nFern\nOak\n";
        let expected = ["1|Ash", "2|Elk", "1|P-59", "1|Fern", "1|Oak"];
        assert_eq!(cards(bare), expected);
    }

    #[test]
    fn a_plain_or_numbered_list_is_not_counted() {
        assert!(read("3 Fern\n4 Old Elm\n2 Ash").is_counted());
        assert!(read("Fern\n2x Elm\nOak\nYew\n3x Ash").is_counted());
        assert!(!read("1 Fern\n2 Old Elm\n3 Ash").is_counted());
        assert!(!read("Up\n101 Dalmatians\nJaws").is_counted());
        assert!(!read("Up\nJaws\n2x Alien\nHeat").is_counted());
    }
}

//! Rich card text: paragraphs, headings, lists, tables and rules, in Markdown or in HTML.
//!
//! `tags` cuts the text into lines, and `blocks` sees what each line is. The words of all the blocks
//! are then styled in one go, so that emphasis can run from one paragraph into the next.

mod blocks;
mod tags;

use super::{Inline, Markup, Script, Style, is_mostly_rtl, plain_text};

/// Starts one of our own signs among the words. No entity gives this character.
const SIGN: char = '\0';
/// Parts one block's words from the next's. The spaces keep two lone stars from pairing up.
const BETWEEN: &str = " \0| ";

/// A text as blocks, which give their words as places in `texts`.
#[derive(Default)]
pub struct Rich {
    pub blocks: Vec<Block>,
    pub texts: Vec<Vec<Inline>>,
    /// Whether most of it reads from right to left.
    pub is_rtl: bool,
    /// The first tag that is not obeyed, and prints as typed.
    pub unheeded: Option<String>,
}

/// One thing in a column of text.
pub enum Block {
    Passage(Passage),
    Table(Table),
    Rule,
}

/// A paragraph, a heading or an item of a list.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    pub words: usize,
    /// Its bullet or number.
    pub marker: Option<usize>,
    /// How many lists it is in: none, one or two.
    pub depth: usize,
    /// Whether it follows a `<br>`, and so has no gap above it.
    pub is_tight: bool,
    /// Whether it heads or introduces what follows.
    pub leads: bool,
}

/// Rows of cells. A row may be short of some.
pub struct Table {
    pub rows: Vec<Vec<usize>>,
    pub has_header: bool,
    /// For as many columns as the rule under the header has.
    pub leans: Vec<Lean>,
}

/// Where the cells of a column stand.
#[derive(Clone, Copy)]
pub enum Lean {
    Start,
    Centre,
    End,
}

impl Markup {
    /// Reads rich text. Any text can be read, so there are no errors.
    pub fn parse_rich(&self, text: &str) -> Rich {
        let scanned = tags::scan(text, self);
        let draft = blocks::group(scanned.lines);
        let markup = Self {
            html: self.html.or(Some(true)),
            ..self.clone()
        };
        let mut rich = Rich {
            blocks: draft.blocks,
            texts: split_at_signs(markup.parse(&draft.texts.join(BETWEEN))),
            is_rtl: false,
            unheeded: scanned.unheeded,
        };
        for index in draft.headings {
            embolden(&mut rich.texts[index]);
        }
        rich.finish_passages();
        rich.is_rtl = !text.is_ascii() && is_mostly_rtl(&plain_text(&rich.texts.concat()));
        rich
    }

    /// A card's text for the rules and for other programs, where it is one run of words.
    pub fn parse_flat(&self, text: &str) -> Vec<Inline> {
        // A name such as "# 1" or "---" is no heading or rule.
        if self.is_rich && text.contains(['\n', '<', '&', '\\']) {
            return self.parse_rich(text).flattened();
        }
        self.parse(text)
    }
}

impl Rich {
    /// Text that is one paragraph, whatever it holds.
    pub fn plain(inlines: Vec<Inline>) -> Self {
        Self {
            blocks: vec![Block::Passage(Passage::default())],
            texts: vec![inlines],
            ..Self::default()
        }
    }

    /// In right-to-left text, has each number's full stop stand on its left.
    pub fn turn_markers(&mut self) {
        for block in &self.blocks {
            if let Block::Passage(passage) = block
                && let Some(marker) = passage.marker
                && self.is_rtl
                && let Some(Inline::Text(text, _)) = self.texts[marker].first_mut()
                && let Some(number) = text.strip_suffix(['.', ')'])
            {
                let stop = if text.ends_with('.') { '.' } else { '(' };
                *text = format!("{stop}{number}");
            }
        }
    }

    /// Drops the passages that were only tags, and finds those that lead into the next.
    fn finish_passages(&mut self) {
        let mut follows_blank = false;
        for mut block in std::mem::take(&mut self.blocks) {
            if let Block::Passage(passage) = &mut block {
                let inlines = &self.texts[passage.words];
                let words = plain_text(inlines);
                if words.trim().is_empty() && passage.marker.is_none() {
                    follows_blank = true;
                    continue;
                }
                let is_bold = |inline: &Inline| matches!(inline, Inline::Text(_, own) if own.bold);
                passage.leads = words.ends_with([':', '：']) || inlines.iter().all(is_bold);
                passage.is_tight &= !follows_blank;
            }
            follows_blank = false;
            self.blocks.push(block);
        }
    }

    /// A line for each passage, and for each row of a table.
    fn flattened(&self) -> Vec<Inline> {
        let mut lines = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Passage(passage) => {
                    let parts = passage.marker.into_iter().chain([passage.words]);
                    lines.push(self.joined(parts, " "));
                }
                Block::Table(table) => {
                    for row in &table.rows {
                        lines.push(self.joined(row.iter().copied(), "; "));
                    }
                }
                Block::Rule => {}
            }
        }
        let mut inlines = lines.join(&Inline::plain("\n"));
        for inline in &mut inlines {
            // Where nothing can be raised, 10² must not read as 102.
            if let Inline::Text(text, style) = inline
                && style.script == Script::Raised
                && text.contains(|c: char| c.is_ascii_digit())
            {
                text.insert(0, '^');
            }
        }
        inlines
    }

    fn joined(&self, texts: impl Iterator<Item = usize>, between: &str) -> Vec<Inline> {
        let parts = Vec::from_iter(texts.map(|index| self.texts[index].clone()));
        parts.join(&Inline::plain(between))
    }
}

/// Parts the styled words into their texts again, and obeys the signs that `tags` left among them.
fn split_at_signs(inlines: Vec<Inline>) -> Vec<Vec<Inline>> {
    let mut texts = Vec::new();
    let mut current = Vec::new();
    let mut signs = Style::default();
    for inline in inlines {
        let Inline::Text(text, style) = inline else {
            current.push(inline);
            continue;
        };
        // An empty text gives its style to the icon after it.
        let is_lead = text.is_empty();
        for (index, mut words) in text.split(SIGN).enumerate() {
            if index > 0 {
                let sign;
                (sign, words) = words.split_at(1);
                match sign {
                    "_" | "." => signs.underlined = sign == "_",
                    "~" | "," => signs.struck = sign == "~",
                    "^" => signs.script = Script::Raised,
                    "!" => signs.script = Script::Lowered,
                    "=" => signs.script = Script::Level,
                    _ => texts.push(trimmed(std::mem::take(&mut current))),
                }
            }
            let style = Style {
                underlined: signs.underlined,
                struck: signs.struck,
                script: signs.script,
                ..style.clone()
            };
            if is_lead || !words.is_empty() {
                current.push(Inline::Text(words.to_owned(), style));
            }
        }
    }
    texts.push(trimmed(current));
    texts
}

/// Without the spaces at either end.
fn trimmed(mut inlines: Vec<Inline>) -> Vec<Inline> {
    let has_ink =
        |inline: &Inline| !matches!(inline, Inline::Text(text, _) if text.trim().is_empty());
    inlines.truncate(inlines.iter().rposition(has_ink).map_or(0, |last| last + 1));
    let mut first = inlines.iter().position(has_ink).unwrap_or(0);
    if let Some(Inline::Icon(_)) = inlines.get(first) {
        first = first.saturating_sub(1);
    }
    inlines.drain(..first);
    if let Some(Inline::Text(text, _)) = inlines.first_mut() {
        *text = text.trim_start_matches([' ', '\t', '\n']).to_owned();
    }
    if let Some(Inline::Text(text, _)) = inlines.last_mut() {
        text.truncate(text.trim_end().len());
    }
    inlines
}

fn embolden(inlines: &mut [Inline]) {
    for inline in inlines {
        if let Inline::Text(_, style) = inline {
            style.bold = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(text: &str) -> String {
        plain_text(&Markup::default().parse_rich(text).flattened())
    }

    #[test]
    fn markdown_and_html_give_the_same_blocks() {
        let expected = "Omens\nChoose:\n• Weal\n– good\n1. one\n2. two\nd6; Fate\n1; a|b";
        for text in [
            "## Omens\r\nChoose:\r\n\r\n* Weal\n  - good\n1. one\n2. two\n---\n|d6|Fate|\n|-|:-:|\n|1|a\\|b|",
            "**Omens**\nChoose:\n• Weal\n\t* good\n1. one\n2. two\n| d6 | Fate |\n| 1 | a\\|b |",
            "Omens<br>Choose:<br>- Weal<br>  - good<br>1. one<br>2. two\nd6 | Fate\n--|--\n1 | a\\|b",
            "<h2>Omens</h2>\n<p>Choose:</p><ul>\n <li><p>Weal</p><ul><li>good</ul></li></ul>\
             <ol><li>one<li>two</ol><hr/><table><tr><th>d6<th>Fate<tr><td>1</td><td>a|b</table>",
        ] {
            assert_eq!(flat(text), expected, "{text}");
        }
    }

    #[test]
    fn what_is_not_markup_stays() {
        for text in [
            "|x| = 3",
            "-2 to hit",
            "#1",
            "1 < 2 > 0",
            "<your name>",
            r"a \neq b",
            "2024. A year",
        ] {
            assert_eq!(flat(text), text);
        }
        assert_eq!(flat(r"\- 2 to hit"), "- 2 to hit");
        assert_eq!(flat("|*|a|*|\n|b|"), "*; a; *\nb");
        assert_eq!(flat("<table>a<tr>b<td>c</table>d<li>e"), "a\nb; c\nd\n• e");
        assert_eq!(
            flat("10<sup>2</sup>&nbsp;m\0&#0;"),
            "10^2\u{a0}m\u{fffd}\u{fffd}"
        );
    }

    #[test]
    fn a_tag_that_is_not_obeyed_is_kept_and_named() {
        let text = format!(
            "<span style=\"{}\">a</span><img src=\"b.png\">",
            "x".repeat(200)
        );
        let rich = Markup::default().parse_rich(&text);
        assert_eq!(plain_text(&rich.flattened()), "a<img src=\"b.png\">");
        assert_eq!(rich.unheeded.as_deref(), Some("<img>"));
    }
}

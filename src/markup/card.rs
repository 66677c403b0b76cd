//! Reads card text. In rich text, each line is a paragraph, unless its start makes it a heading, an
//! item, a rule or a row.

use std::sync::LazyLock;

use super::build::{Leaf, TreeBuilder};
use super::{
    Alignment, Block, BlockKind, Dialect, HtmlElement, Inline, List, Markup, Table, Token,
    TokenKind, Tokenizer, flattened,
};
use crate::base::diag::{Diagnostic, Span};

/// A card's text has one place for all its blocks, which its layout knows.
static NO_PLACE: LazyLock<Span> = LazyLock::new(|| Span::whole(""));

/// All that is found in a card's text.
#[derive(Default)]
pub struct CardText {
    pub blocks: Vec<Block>,
    /// The deck's styles that are used, by number, each once.
    pub styles: Vec<usize>,
    /// These have no place yet. The caller gives them that of the text.
    pub faults: Vec<Diagnostic>,
}

impl CardText {
    /// The text as one paragraph, with its markup printed. Only Anki's HTML is taken out.
    pub fn as_typed(text: &str) -> Self {
        Self::plain(&Markup::default().name(text))
    }

    fn plain(text: &str) -> Self {
        let kind = BlockKind::Paragraph(vec![Inline::plain(text)]);
        let span = NO_PLACE.clone();
        Self {
            blocks: vec![Block { kind, span }],
            ..Self::default()
        }
    }

    /// Whether it has a list, a table or anything else that is no paragraph.
    pub fn has_structure(&self) -> bool {
        let is_paragraph = |block: &Block| matches!(block.kind, BlockKind::Paragraph(_));
        !self.blocks.iter().all(is_paragraph)
    }

    /// Its words as one paragraph, with a line for each block.
    pub fn inlines(&self) -> Vec<Inline> {
        flattened(&self.blocks)
    }
}

impl Markup {
    /// Reads card text. This never fails, but doubtful markup is listed in `faults`.
    pub fn read(&self, text: &str, is_rich: bool) -> CardText {
        let may_be_markup = |byte| matches!(byte, b'*' | b'{' | b'\\' | b'<' | b'&');
        if !is_rich && !text.bytes().any(may_be_markup) {
            return CardText::plain(text);
        }
        let dialect = if is_rich {
            Dialect::RichCard
        } else {
            Dialect::Card
        };
        let tokens = Tokenizer::new(text, self, dialect).all();
        let mut tree = TreeBuilder::new(NO_PLACE.clone());
        if is_rich {
            LineReader::read(&lines(text, &tokens), &mut tree);
        } else {
            for token in &tokens {
                tree.token(token, tree.is_in_structure());
            }
        }

        let mut styles = Vec::from_iter(tokens.iter().filter_map(|token| match token.kind {
            TokenKind::Style(style, _) => Some(style),
            _ => None,
        }));
        styles.sort_unstable();
        styles.dedup();
        let mut faults = Vec::from_iter(tree.fault.take());
        faults.iter_mut().for_each(|fault| fault.span = None);
        faults.extend(self.faults(text, &tokens));
        CardText {
            blocks: tree.finish(),
            styles,
            faults,
        }
    }
}

/// The tokens up to a new line, or to a tag that starts one.
struct TokenLine<'t, 'a> {
    tokens: &'t [Token<'a>],
    written: &'a str,
    /// The token that ends the line, unless the line is the last.
    end: Option<&'t Token<'a>>,
}

impl TokenLine<'_, '_> {
    /// The tokens of each cell, when the line is a table's row.
    fn cells(&self) -> Vec<&[Token<'_>]> {
        let is_pipe = |token: &Token| matches!(token.kind, TokenKind::Pipe);
        let mut cells = Vec::from_iter(self.tokens.split(is_pipe));
        cells.pop_if(|last| is_blank(last));
        if cells.first().is_some_and(|first| is_blank(first)) {
            cells.remove(0);
        }
        cells
    }
}

fn is_blank(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| token.written.trim().is_empty())
}

fn is_break(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Element(HtmlElement::LineBreak, _))
}

fn lines<'t, 'a>(text: &'a str, tokens: &'t [Token<'a>]) -> Vec<TokenLine<'t, 'a>> {
    let mut lines = Vec::new();
    let (mut first, mut start) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        if !token.ends_line() {
            continue;
        }
        let written = &text[start..token.start];
        let row = written.trim();
        let is_in_cell = is_break(token) && row.starts_with('|') && !row.ends_with('|');
        if !is_in_cell {
            lines.push(TokenLine {
                tokens: &tokens[first..index],
                written,
                end: Some(token),
            });
            (first, start) = (index + 1, token.end());
        }
    }
    lines.push(TokenLine {
        tokens: &tokens[first..],
        written: &text[start..],
        end: None,
    });
    lines
}

/// The mark at the start of a line of rich text.
enum LineMark<'a> {
    Rule,
    Heading(u8),
    /// A list's item, with its number as typed, if it has one.
    Item(Option<&'a str>),
    /// A backslash, which makes the mark after it plain text.
    Escape,
}

impl<'a> LineMark<'a> {
    /// The mark that a trimmed line starts with, and the words after it.
    fn split(line: &'a str) -> Option<(Self, &'a str)> {
        // A row of underscores is no rule, but a blank to fill in.
        let is_all = |sign| line.bytes().all(|byte| byte == sign);
        if line.len() >= 3 && (is_all(b'-') || is_all(b'*')) {
            return Some((Self::Rule, ""));
        }
        if let Some(words) = line.strip_prefix('•') {
            return Some((Self::Item(None), words));
        }
        if let Some(rest) = line.strip_prefix('\\') {
            let is_marked = rest.starts_with(|c: char| c.is_ascii_digit() || "-•#".contains(c));
            return is_marked.then_some((Self::Escape, rest));
        }
        let (word, words) = line.split_once([' ', '\t'])?;
        if matches!(word, "-" | "*") {
            return Some((Self::Item(None), words));
        }
        if word.len() <= 6 && word.bytes().all(|byte| byte == b'#') {
            // In "# of players", the sign means "number".
            let is_heading = word != "#" || !words.starts_with("of ");
            return is_heading.then_some((Self::Heading(word.len() as u8), words));
        }
        let number = word.strip_suffix(['.', ')'])?;
        let is_number = matches!(number.len(), 1 | 2) && number.bytes().all(|c| c.is_ascii_digit());
        is_number.then_some((Self::Item(Some(word)), words))
    }
}

/// Whether rich text would take this line for more than its words.
pub fn starts_block(line: &str) -> bool {
    line.contains('|') || LineMark::split(line.trim()).is_some()
}

/// A list that is made by the starts of lines.
struct TypedList {
    indent: usize,
    is_numbered: bool,
    /// How many containers are open round it.
    depth: usize,
}

impl TypedList {
    /// Whether a line with this indent is inside the list's last item.
    fn nests(&self, indent: usize) -> bool {
        indent >= self.indent + 2
    }
}

struct LineReader<'b> {
    tree: &'b mut TreeBuilder,
    lists: Vec<TypedList>,
    /// Whether the last line ended in `<br>`, so that its paragraph goes on.
    is_after_break: bool,
    /// Whether the last line's end was only a space.
    is_mid_line: bool,
}

impl<'b> LineReader<'b> {
    fn read(mut lines: &[TokenLine], tree: &'b mut TreeBuilder) {
        let mut reader = Self {
            tree,
            lists: Vec::new(),
            is_after_break: false,
            is_mid_line: false,
        };
        while let Some(first) = lines.first() {
            let obeys_marks = !reader.is_mid_line && !reader.is_in_html();
            let rows = if obeys_marks { count_rows(lines) } else { 0 };
            if rows > 0 {
                reader.table(&lines[..rows]);
            } else if obeys_marks {
                reader.line(first);
            } else {
                reader.words(first.tokens, 0, true);
            }
            let read;
            (read, lines) = lines.split_at(rows.max(1));
            reader.end_line(&read[read.len() - 1]);
        }
    }

    fn is_in_html(&self) -> bool {
        self.lists.is_empty() && self.tree.is_in_structure()
    }

    fn line(&mut self, line: &TokenLine) {
        let trimmed = line.written.trim();
        let (mark, words) = LineMark::split(trimmed).unzip();
        let blanks = line.written.chars().take_while(|c| c.is_whitespace());
        let indent = blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum();
        match mark {
            Some(LineMark::Item(number)) => self.start_item(indent, number),
            Some(LineMark::Rule) => {
                self.close_lists(0);
                self.tree.add(BlockKind::Rule);
            }
            Some(LineMark::Heading(level)) => {
                self.close_lists(0);
                self.tree.start_leaf(Leaf::Heading(level));
            }
            _ if trimmed.is_empty() || self.is_after_break => {}
            // An indented line belongs to the item above it.
            _ if self.lists.first().is_some_and(|list| list.nests(indent)) => {}
            _ => self.close_lists(0),
        }
        let skipped = line.written.trim_end().len() - words.unwrap_or(trimmed).trim_start().len();
        self.words(line.tokens, skipped, self.tree.is_in_paragraph);
        if matches!(mark, Some(LineMark::Heading(_))) {
            self.tree.start_leaf(Leaf::Paragraph);
        }
    }

    /// Adds the tokens, without the first `skipped` bytes of their text.
    fn words(&mut self, tokens: &[Token], mut skipped: usize, collapses: bool) {
        for token in tokens {
            let cut = skipped.min(token.written.len());
            skipped -= cut;
            match token.kind {
                TokenKind::Text => self.tree.spaced(&token.written[cut..], collapses),
                _ => self.tree.token(token, collapses),
            }
        }
    }

    fn end_line(&mut self, line: &TokenLine) {
        let Some(end) = line.end else {
            return;
        };
        let is_new_line = matches!(end.kind, TokenKind::NewLine);
        // The new line after a `<br>` is the same break.
        if is_new_line && self.is_after_break && is_blank(line.tokens) && !self.is_in_html() {
            return;
        }
        let is_space = is_new_line && (self.is_in_html() || self.tree.is_in_paragraph);
        self.is_mid_line = is_space && !self.tree.words.is_empty();
        self.is_after_break = is_break(end);
        if is_new_line && !is_space {
            return self.tree.end_paragraph();
        }
        if !is_new_line && !self.is_after_break {
            self.close_lists(0);
        }
        self.tree.token(end, true);
    }

    /// Starts an item, in an inner list if it is indented under the one above.
    fn start_item(&mut self, indent: usize, number: Option<&str>) {
        let level = self.lists.iter().take_while(|it| it.nests(indent)).count();
        let is_numbered = number.is_some();
        if (self.lists.get(level)).is_some_and(|list| list.is_numbered == is_numbered) {
            self.close_lists(level + 1);
        } else {
            self.close_lists(level);
            self.lists.push(TypedList {
                indent,
                is_numbered,
                depth: self.tree.depth(),
            });
            self.tree.open(BlockKind::List(List {
                first_number: number.and_then(|typed| typed[..typed.len() - 1].parse().ok()),
                items: Vec::new(),
            }));
        }
        self.tree.start_item(number.map(str::to_owned));
    }

    /// Closes lists until only `count` are open.
    fn close_lists(&mut self, count: usize) {
        if let Some(list) = self.lists.get(count) {
            self.tree.close_to(list.depth);
            self.lists.truncate(count);
        }
    }

    fn table(&mut self, lines: &[TokenLine]) {
        self.close_lists(0);
        let alignments = alignments(&lines[1]);
        let is_ruled = alignments.is_some();
        // Markdown has no table without a header, so people leave it blank.
        let has_header = !lines[0].cells().into_iter().all(is_blank);
        let depth = self.tree.depth();
        self.tree.open(BlockKind::Table(Table {
            rows: Vec::new(),
            has_header,
            alignments: alignments.unwrap_or_default(),
        }));
        for (index, line) in lines.iter().enumerate() {
            if (index == 0 && !has_header) || (index == 1 && is_ruled) {
                continue;
            }
            self.tree.start_row();
            for cell in line.cells() {
                self.tree.start_cell();
                self.words(cell, 0, true);
            }
        }
        self.tree.close_to(depth);
    }
}

/// How many of the first lines are a table. It has two or more, which start with a pipe unless
/// the second is a rule.
fn count_rows(lines: &[TokenLine]) -> usize {
    let is_ruled = lines.get(1).and_then(alignments).is_some();
    let mut count = 0;
    for line in lines {
        let has_pipe = (line.tokens.iter()).any(|token| matches!(token.kind, TokenKind::Pipe));
        if !has_pipe || !(is_ruled || line.written.trim_start().starts_with('|')) {
            break;
        }
        count += 1;
        if (line.end).is_some_and(|end| !is_break(end) && !matches!(end.kind, TokenKind::NewLine)) {
            break;
        }
    }
    if count < 2 { 0 } else { count }
}

/// The columns' alignments, if this line is the rule under a header.
fn alignments(line: &TokenLine) -> Option<Vec<Alignment>> {
    let mut alignments = Vec::new();
    for cell in line.written.trim().trim_matches('|').split('|') {
        let cell = cell.trim();
        let dashes = cell.trim_matches(':');
        if dashes.is_empty() || dashes.contains(|c| c != '-') {
            return None;
        }
        alignments.push(match (cell.starts_with(':'), cell.ends_with(':')) {
            (true, true) => Alignment::Centre,
            (false, true) => Alignment::End,
            (_, false) => Alignment::Start,
        });
    }
    Some(alignments)
}

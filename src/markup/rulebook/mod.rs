//! Reads the rules. pulldown-cmark finds their Markdown, and their HTML is read as a card's is.

mod as_typed;
mod extras;
pub mod front_matter;
mod pictures;
mod quotes;
mod rendered;

use std::ops::Range;

use as_typed::TypedLayout;
pub use pictures::with_picture_paths;
use pulldown_cmark::{Event, LinkType, OffsetIter, Options, Parser, Tag, TagEnd};
use quotes::Quotes;
pub use rendered::{Rendered, RenderedSegment};

use super::build::{Leaf, TreeBuilder};
use super::{
    Alignment, Block, BlockKind, Dialect, Figure, InlineStyle, List, Markup, Table, Token,
    TokenKind, Tokenizer,
};
use crate::base::diag::{Diagnostic, Report, Result, Severity, error, warning};

/// Reads a file whose template has been filled in. Each block's span is in the file as written.
pub fn parse(
    rendered: &Rendered,
    markup: &Markup,
    is_english: bool,
    report: &Report,
) -> Result<Vec<Block>> {
    let text = front_matter::blanked(&rendered.text);
    let typed = match markup.is_rulebook {
        true => TypedLayout::of(&text),
        false => TypedLayout::default(),
    };
    report.extend(typed.doubts(rendered));
    let mut reader = MarkdownReader {
        typed,
        events: Parser::new_ext(&text, options(markup.is_rulebook)).into_offset_iter(),
        tokenizer: Tokenizer::new(&text, markup, Dialect::Rules),
        tree: TreeBuilder::new(rendered.span(0..0)),
        rendered,
        markup,
        report,
        is_english,
        quotes: Quotes::new(is_english),
        depths: Vec::new(),
        figures: Vec::new(),
        tags: Vec::new(),
        is_in_heading: false,
        is_in_label: false,
        is_at_footnote: false,
        hidden: 0..0,
        cells_end: 0,
        icon_mark: None,
    };
    while let Some((event, range)) = reader.events.next() {
        reader.tree.span = rendered.span(range.clone());
        reader.event(event, range)?;
        if let Some(fault) = reader.tree.fault.take() {
            return Err(fault);
        }
    }
    let mut blocks = reader.tree.finish();
    super::walk(&mut blocks, &mut extras::make_label);
    super::walk(&mut blocks, &mut extras::drop_blank_header);
    Ok(blocks)
}

/// A rulebook may have footnotes, since it was not written for cutdeck.
fn options(is_rulebook: bool) -> Options {
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_FOOTNOTES, is_rulebook);
    options
}

struct MarkdownReader<'a> {
    events: OffsetIter<'a>,
    tokenizer: Tokenizer<'a>,
    tree: TreeBuilder,
    rendered: &'a Rendered,
    markup: &'a Markup,
    report: &'a Report,
    is_english: bool,
    quotes: Quotes,
    typed: TypedLayout,
    /// The tree's depth outside each of Markdown's lists, tables and quotations that is open.
    depths: Vec<usize>,
    /// The figures since the last words, which will be shown side by side.
    figures: Vec<Figure>,
    /// The HTML of the paragraph so far, to look for faults in.
    tags: Vec<Token<'a>>,
    is_in_heading: bool,
    /// Whether this is a call-out's first line, which is a paragraph by itself.
    is_in_label: bool,
    /// Whether a footnote's label waits for its first paragraph.
    is_at_footnote: bool,
    /// The place of the last element that HTML hides.
    hidden: Range<usize>,
    /// The end of the last cell of a row.
    cells_end: usize,
    /// The place of the `{icon}` after the last picture that had one.
    icon_mark: Option<usize>,
}

impl MarkdownReader<'_> {
    fn event(&mut self, event: Event, range: Range<usize>) -> Result<()> {
        let mut style = InlineStyle::default();
        match event {
            _ if self.hidden.start < range.start && range.end <= self.hidden.end => {}
            Event::Start(Tag::Strong | Tag::Emphasis) => {
                style.bold = matches!(event, Event::Start(Tag::Strong));
                style.italic = !style.bold;
                self.tree.start_style(range.start, style);
            }
            Event::Start(Tag::Link {
                dest_url,
                link_type,
                ..
            }) => {
                let is_email = link_type == LinkType::Email;
                let scheme = if is_email { "mailto:" } else { "" };
                style.link = Some(format!("{scheme}{dest_url}").into());
                self.tree.start_style(range.start, style);
            }
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link) => {
                self.tree.words.end_effect(range.start);
            }
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => self.picture(&dest_url, &title, range.end),
            Event::FootnoteReference(label) => self.as_typed(&format!("[{label}]")),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.as_typed(&format!("[{label}] "));
                self.is_at_footnote = true;
            }
            Event::Start(Tag::Paragraph) if std::mem::take(&mut self.is_at_footnote) => {}
            Event::Start(tag) => self.start_block(tag, range),
            Event::End(tag) => self.end_block(tag, range)?,
            Event::Text(text) => self.prose(&text, &range)?,
            Event::Code(text) => self.as_typed(&text),
            Event::InlineHtml(html) => self.html(&html, range),
            Event::SoftBreak | Event::HardBreak if self.is_in_label => self.end_paragraph(),
            Event::SoftBreak if !self.typed.keeps_break(range.start) => self.as_typed(" "),
            Event::SoftBreak | Event::HardBreak => self.as_typed("\n"),
            Event::Rule => self.tree.add(BlockKind::Rule),
            _ => {}
        }
        Ok(())
    }

    fn start_block(&mut self, tag: Tag, range: Range<usize>) {
        if !matches!(tag, Tag::Paragraph) {
            self.is_in_label = false;
        }
        self.end_figures();
        self.tree.end_paragraph();
        self.quotes = Quotes::new(self.is_english);
        match tag {
            Tag::Heading { level, .. } => {
                self.is_in_heading = true;
                self.tree.start_leaf(Leaf::Heading(level as u8));
            }
            Tag::CodeBlock(_) => {
                let code = self.raw_text();
                self.tree.start_leaf(Leaf::Code);
                self.tree.text(code.trim_end());
                self.tree.start_leaf(Leaf::Paragraph);
            }
            Tag::HtmlBlock => match self.raw_text() {
                html if extras::is_page_break(&html) => self.tree.add(BlockKind::PageBreak),
                html => {
                    self.html(&html, range);
                    self.end_paragraph();
                }
            },
            Tag::BlockQuote(_) => {
                let tone = extras::callout_tone(&self.rendered.text[range]);
                self.is_in_label = tone.is_some();
                self.open(match tone {
                    Some(tone) => BlockKind::Callout(tone, Vec::new()),
                    None => BlockKind::Quote(Vec::new()),
                });
            }
            Tag::List(first_number) => self.open(BlockKind::List(List {
                first_number,
                items: Vec::new(),
            })),
            Tag::Table(columns) => self.open(BlockKind::Table(Table {
                rows: Vec::new(),
                has_header: true,
                alignments: columns.into_iter().map(alignment).collect(),
            })),
            Tag::Item => {
                self.leave_html();
                self.tree.start_item(self.typed.label(range.start));
            }
            Tag::TableHead | Tag::TableRow => {
                self.leave_html();
                self.tree.start_row();
            }
            Tag::TableCell => {
                self.leave_html();
                self.cells_end = self.cells_end.max(range.end);
                self.tree.start_cell();
            }
            _ => {}
        }
    }

    fn open(&mut self, kind: BlockKind) {
        self.depths.push(self.tree.depth());
        self.tree.open(kind);
    }

    /// Closes whatever HTML has left open in the last item or cell.
    fn leave_html(&mut self) {
        let outside = self.depths.last().copied().unwrap_or(0);
        self.tree.close_to(outside + 1);
    }

    fn end_block(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        if let TagEnd::Heading(level) = tag {
            self.end_heading(level as u8);
        }
        self.end_paragraph();
        match tag {
            TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Table => {
                self.tree.close_to(self.depths.pop().unwrap_or(0));
            }
            TagEnd::TableRow => {
                // The parser drops the cells that a row has beyond the headings.
                let beyond = self.cells_end.max(range.start)..range.end;
                let rest = self.rendered.text.get(beyond.clone()).unwrap_or_default();
                if rest.contains(|c: char| c != '|' && !c.is_whitespace()) {
                    let fault = error!(
                        Markup,
                        "this row has more cells than the table has headings"
                    );
                    let hint = "add a heading, or write \\| for a bar inside a cell";
                    self.tolerate(fault.at(&self.rendered.span(beyond)).hint(hint))?;
                    self.tree.start_cell();
                    self.tree.text(rest.trim().trim_matches('|').trim());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// An error in a deck's own rules, which is only a warning in a rulebook.
    fn tolerate(&self, mut fault: Diagnostic) -> Result<()> {
        if !self.markup.is_rulebook {
            return Err(fault);
        }
        fault.severity = Severity::Warning;
        self.report.push(fault);
        Ok(())
    }

    /// Ends a heading. Any pictures that were written inside it are placed after it.
    fn end_heading(&mut self, level: u8) {
        self.is_in_heading = false;
        if self.tree.words.is_empty() {
            // A logo's description is the heading's text.
            match self.figures.iter().find(|it| !it.description.is_empty()) {
                Some(logo) => self.tree.text(&logo.description),
                None if self.markup.is_rulebook => {}
                None => self.tree.add(BlockKind::Heading(level, Vec::new())),
            }
        }
        self.tree.start_leaf(Leaf::Paragraph);
    }

    /// Emphasis that is never closed ends with its paragraph.
    fn end_paragraph(&mut self) {
        self.is_at_footnote = false;
        self.is_in_label = false;
        self.tree.end_paragraph();
        self.end_figures();
        for token in &self.tags {
            if let TokenKind::Element(_, tag) | TokenKind::Style(_, tag) = &token.kind
                && tag.partner.is_none()
            {
                self.tree.words.end_effect(token.start);
            }
        }
        for fault in self.markup.faults(&self.rendered.text, &self.tags) {
            let span = self.rendered.span(self.tags[0].start..self.tags[0].end());
            self.report.push(fault.at(&span));
        }
        self.tags.clear();
    }

    fn end_figures(&mut self) {
        if let Some(first) = self.figures.first().filter(|_| !self.is_in_heading) {
            let span = first.span.clone();
            let kind = BlockKind::Figures(std::mem::take(&mut self.figures));
            self.tree.destination().push(Block { kind, span });
        }
    }

    /// Adds words and their icons. A `{width=…}` at their start goes to the figure before them.
    fn prose(&mut self, mut text: &str, range: &Range<usize>) -> Result<()> {
        let is_escaped = self.rendered.text[..range.start].ends_with('\\');
        if self.icon_mark == Some(range.start) {
            text = text.strip_prefix(pictures::ICON_MARK).unwrap_or(text);
        } else if !is_escaped
            && let Some(figure) = self.figures.last_mut()
            && let Some((written, rest)) = extras::split_setting(text, "width")
        {
            match extras::width(written).map_err(|fault| fault.at(&figure.span)) {
                Ok(width) => figure.width = Some(width),
                Err(fault) => self.tolerate(fault)?,
            }
            text = rest;
        }
        if !is_escaped
            && let Some((label, rest)) = extras::split_setting(text, "label")
            && self.tree.label_item(label.trim())
        {
            text = rest;
        }
        let curled = self.quotes.curl(text);
        let mut done = 0;
        for (at, _) in curled.match_indices('{') {
            if let Some(name) = self.markup.icon_at(&curled[at..])
                && !(at == 0 && is_escaped)
            {
                self.as_typed(&curled[done..at]);
                self.end_figures();
                self.tree.icon(name);
                done = at + name.len() + 2;
            }
        }
        self.as_typed(&curled[done..]);
        Ok(())
    }

    fn as_typed(&mut self, mut text: &str) {
        self.quotes.pass(text);
        if self.tree.words.is_empty() {
            text = text.trim_start_matches([' ', '\n']);
        }
        if !text.is_empty() {
            self.end_figures();
            self.tree.text(text);
        }
    }

    /// Adds what the parser took for HTML, which may prove to be text.
    fn html(&mut self, html: &str, range: Range<usize>) {
        // Inside a quotation, the file has a `>` on each line that is no part of the HTML.
        let written = &self.rendered.text[range.clone()];
        if !written.split_whitespace().eq(html.split_whitespace()) {
            self.end_figures();
            let tokens = Tokenizer::new(html, self.markup, Dialect::Rules).all();
            for token in &tokens {
                match &token.kind {
                    TokenKind::Element(_, tag) if tag.is("img") => self.html_picture(tag),
                    _ => self.tree.token(token, true),
                }
            }
            for token in &tokens {
                self.tree.words.end_effect(token.start);
            }
            for fault in self.markup.faults(html, &tokens) {
                self.report.push(fault.at(&self.tree.span));
            }
            return;
        }
        let start = range.start.max(self.hidden.end);
        // The parser takes the lines under a blank such as `<your name>` for HTML too.
        let mut has_tag = false;
        for token in self.tokenizer.starting_in(start..range.end) {
            has_tag |= matches!(token.kind, TokenKind::Element(..));
            match &token.kind {
                TokenKind::Hidden | TokenKind::Silent => self.hidden = token.start..token.end(),
                TokenKind::Element(_, tag) if tag.is("img") => {
                    self.html_picture(tag);
                    continue;
                }
                TokenKind::NotObeyed(tag) if tag.is("img") => {
                    let typed = warning!(
                        Markup,
                        "HTML's pictures are printed as typed, so this is no picture"
                    );
                    let hint = "write ![What it shows](picture.png)";
                    self.report.push(typed.at(&self.tree.span).hint(hint));
                    self.as_typed(token.written);
                    continue;
                }
                TokenKind::Text => {
                    self.quotes.pass(token.written);
                    self.end_figures();
                }
                _ => self.end_figures(),
            }
            let is_blank_start = self.tree.words.is_empty() && token.written.trim().is_empty();
            self.tree.token(&token, has_tag || is_blank_start);
            self.tags.push(token);
        }
    }

    /// Reads to the end of the enclosing tag, keeping only the characters.
    fn raw_text(&mut self) -> String {
        let mut text = String::new();
        let mut open = 0;
        for (event, range) in self.events.by_ref() {
            match event {
                Event::Text(piece) | Event::Code(piece) | Event::Html(piece) => text += &piece,
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                Event::InlineHtml(tag) if &*tag == "<br>" => text.push(' '),
                Event::InlineHtml(html) if self.tokenizer.tag_at(range.start).is_none() => {
                    text += &html
                }
                Event::Start(_) => open += 1,
                Event::End(_) if open == 0 => break,
                Event::End(_) => open -= 1,
                _ => {}
            }
        }
        text
    }
}

fn alignment(column: pulldown_cmark::Alignment) -> Alignment {
    match column {
        pulldown_cmark::Alignment::Center => Alignment::Centre,
        pulldown_cmark::Alignment::Right => Alignment::End,
        _ => Alignment::Start,
    }
}

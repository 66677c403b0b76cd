//! Builds the tree of blocks from pulldown-cmark's events.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, HeadingLevel, LinkType, OffsetIter, Options, Parser, Tag, TagEnd};

use super::quotes::Quotes;
use super::{Block, BlockKind, Cell, Figure, extras, figures};
use crate::diag::{Result, Span, error};
use crate::limits;
use crate::source::markup::{Inline, Markup, Style};
use crate::source::template::Rendered;

/// Reads a file whose template has been filled in. Each block's span is in the file as written.
pub fn parse(rendered: &Rendered, markup: &Markup, is_english: bool) -> Result<Vec<Block>> {
    // Blank lines take the front matter's place, so that offsets still lead back to the source.
    let skipped = front_matter_length(&rendered.text);
    let text = "\n".repeat(skipped) + &rendered.text[skipped..];
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter();
    Reader {
        events,
        rendered,
        markup,
        is_english,
        is_in_label: false,
    }
    .blocks(0)
}

/// Front matter is for other programs. The parser would find it between any two `---` lines, so it
/// is asked only about the top of the file.
fn front_matter_length(text: &str) -> usize {
    if !text.trim_start().starts_with("---") {
        return 0;
    }
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    match parser.into_offset_iter().next() {
        Some((Event::Start(Tag::MetadataBlock(_)), range)) if is_settings(&text[range.clone()]) => {
            range.end
        }
        _ => 0,
    }
}

/// Whether the lines between two rules are YAML such as `title: Orchard`, and not prose.
fn is_settings(block: &str) -> bool {
    let mut lines = block
        .lines()
        .filter(|line| !line.trim_matches(['-', '.', ' ']).is_empty());
    let is_part = |line: &str| is_setting(line) || line.starts_with([' ', '\t', '-', '#']);
    lines.clone().any(is_setting) && lines.all(is_part)
}

/// A key has no capital at its start, as "Players: 2 to 4" has.
fn is_setting(line: &str) -> bool {
    let Some((key, _)) = line.split_once(':') else {
        return false;
    };
    key.starts_with(|c: char| c.is_ascii_lowercase()) && !key.contains(' ')
}

struct Reader<'a> {
    events: OffsetIter<'a>,
    rendered: &'a Rendered,
    markup: &'a Markup,
    is_english: bool,
    /// Whether this is a call-out's first line, which is a paragraph by itself.
    is_in_label: bool,
}

/// The running text of a paragraph, a tight list item or a cell.
#[derive(Default)]
struct Running {
    blocks: Vec<Block>,
    inlines: Vec<Inline>,
    start: Option<Span>,
    bold: u32,
    italic: u32,
    link: Option<Arc<str>>,
    quotes: Quotes,
}

impl Running {
    fn text(&mut self, text: &str) {
        self.quotes.pass(text);
        let style = Style {
            bold: self.bold > 0,
            italic: self.italic > 0,
            link: self.link.clone(),
            ..Style::default()
        };
        match self.inlines.last_mut() {
            Some(Inline::Text(last, last_style)) if *last_style == style => last.push_str(text),
            _ if text.is_empty() => {}
            None => {
                let first = text.trim_start_matches(' ');
                self.inlines.push(Inline::Text(first.to_owned(), style));
            }
            _ => self.inlines.push(Inline::Text(text.to_owned(), style)),
        }
    }

    /// `escaped` says that a backslash came before the text, so that a first brace is no icon's.
    fn text_with_icons(&mut self, mut text: &str, escaped: bool, markup: &Markup) {
        let mut from = usize::from(escaped && text.starts_with('{'));
        while let Some(found) = text[from..].find('{') {
            let brace = from + found;
            let Some(name) = markup.icon_at(&text[brace..]) else {
                from = brace + 1;
                continue;
            };
            self.text(&text[..brace]);
            self.inlines.push(Inline::Icon(name.to_owned()));
            self.quotes.pass(name);
            text = &text[brace + name.len() + 2..];
            from = 0;
        }
        self.text(text);
    }

    fn html(&mut self, html: &str) {
        match html.trim().to_lowercase().as_str() {
            "<br>" | "<br/>" | "<br />" => self.text("\n"),
            "<b>" => self.bold += 1,
            "<i>" => self.italic += 1,
            "</b>" => self.bold = self.bold.saturating_sub(1),
            "</i>" => self.italic = self.italic.saturating_sub(1),
            _ => self.text_without_comments(html.trim_end()),
        }
    }

    fn text_without_comments(&mut self, mut html: &str) {
        while let Some((before, opened)) = html.split_once("<!--")
            && let Some((_, after)) = opened.split_once("-->")
        {
            self.text(before);
            html = after;
        }
        self.text(html);
    }

    fn start_link(&mut self, kind: LinkType, target: &str) {
        let scheme = match kind {
            LinkType::Email => "mailto:",
            _ => "",
        };
        self.link = Some(format!("{scheme}{target}").into());
    }

    fn end_paragraph(&mut self) {
        self.quotes.pass(" ");
        let inlines = std::mem::take(&mut self.inlines);
        if let Some(span) = self.start.take()
            && !inlines.iter().all(is_blank)
        {
            let kind = BlockKind::Paragraph(inlines);
            self.blocks.push(Block { kind, span });
        }
    }

    /// The figure that was read last, if no text has come since.
    fn open_figure(&mut self) -> Option<&mut Figure> {
        match &mut self.blocks.last_mut()?.kind {
            BlockKind::Figures(row) if self.inlines.is_empty() => row.last_mut(),
            _ => None,
        }
    }

    fn figure(&mut self, figure: Figure) {
        self.end_paragraph();
        if let Some(last) = self.blocks.last_mut()
            && let BlockKind::Figures(row) = &mut last.kind
        {
            return row.push(figure);
        }
        let span = figure.span.clone();
        let kind = BlockKind::Figures(vec![figure]);
        self.blocks.push(Block { kind, span });
    }
}

fn is_blank(inline: &Inline) -> bool {
    matches!(inline, Inline::Text(text, _) if text.trim().is_empty())
}

/// The blocks that raw HTML gives: its text as a paragraph, or none if it is all comments.
fn html_block(html: &str, span: Span) -> Vec<Block> {
    if extras::is_page_break(html) {
        let kind = BlockKind::PageBreak;
        return vec![Block { kind, span }];
    }
    let mut run = Running {
        start: Some(span),
        ..Running::default()
    };
    run.html(html);
    run.end_paragraph();
    run.blocks
}

impl Reader<'_> {
    /// Reads to the end of the enclosing block.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block>> {
        let mut run = Running {
            quotes: Quotes::new(self.is_english),
            ..Running::default()
        };
        while let Some((event, range)) = self.events.next() {
            let span = self.rendered.span(range.clone());
            run.start.get_or_insert_with(|| span.clone());
            match event {
                Event::Text(text) => self.text(&text, &range, &mut run)?,
                Event::Code(text) => run.text(&text),
                Event::InlineHtml(html) => run.html(&html),
                Event::SoftBreak | Event::HardBreak if self.is_in_label => {
                    self.is_in_label = false;
                    run.end_paragraph();
                }
                Event::SoftBreak => run.text(" "),
                Event::HardBreak => run.text("\n"),
                Event::Start(Tag::Strong) => run.bold += 1,
                Event::Start(Tag::Emphasis) => run.italic += 1,
                Event::End(TagEnd::Strong) => run.bold = run.bold.saturating_sub(1),
                Event::End(TagEnd::Emphasis) => run.italic = run.italic.saturating_sub(1),
                Event::Start(Tag::Link {
                    dest_url,
                    link_type,
                    ..
                }) => run.start_link(link_type, &dest_url),
                Event::End(TagEnd::Link) => run.link = None,
                Event::Start(Tag::Image {
                    dest_url, title, ..
                }) => {
                    let description = self.raw_text().trim().to_owned();
                    run.figure(Figure {
                        target: dest_url.into_string(),
                        description,
                        caption: Quotes::new(self.is_english).curl(&title),
                        width: None,
                        span,
                    });
                }
                Event::Start(tag) => {
                    run.end_paragraph();
                    run.blocks.extend(self.block(tag, range, depth)?);
                }
                Event::Rule => {
                    run.end_paragraph();
                    let kind = BlockKind::Rule;
                    run.blocks.push(Block { kind, span });
                }
                Event::End(_) => break,
                _ => {}
            }
        }
        self.is_in_label = false;
        run.end_paragraph();
        Ok(run.blocks)
    }

    /// Adds prose to the run, after giving any width that it opens with to the figure before it.
    fn text(&self, mut text: &str, range: &Range<usize>, run: &mut Running) -> Result<()> {
        let is_escaped = self.is_escaped(range);
        if !is_escaped
            && let Some(figure) = run.open_figure()
            && let Some((written, rest)) = extras::split_width(text)
        {
            let width = extras::width(written).map_err(|fault| fault.at(&figure.span))?;
            figure.width = Some(width);
            text = rest;
        }
        let curled = run.quotes.curl(text);
        run.text_with_icons(&curled, is_escaped, self.markup);
        Ok(())
    }

    /// A quotation, or a call-out if it opens with a marker.
    fn quote(&mut self, range: Range<usize>, depth: usize) -> Result<BlockKind> {
        let source = self.rendered.text.get(range).unwrap_or_default();
        let tone = extras::callout_tone(source);
        self.is_in_label = tone.is_some();
        let mut blocks = self.blocks(depth + 1)?;
        let (Some(tone), Some(label)) = (tone, blocks.first_mut()) else {
            return Ok(BlockKind::Quote(blocks));
        };
        extras::make_label(label);
        Ok(BlockKind::Callout(tone, blocks))
    }

    fn is_escaped(&self, range: &Range<usize>) -> bool {
        self.rendered.text[..range.start].ends_with('\\')
    }

    /// Reads to the end of the enclosing tag, keeping only the characters.
    fn raw_text(&mut self) -> String {
        let mut text = String::new();
        let mut open = 0;
        for (event, _) in self.events.by_ref() {
            match event {
                Event::Text(piece) | Event::Code(piece) | Event::Html(piece) => {
                    text.push_str(&piece)
                }
                Event::SoftBreak | Event::HardBreak => text.push(' '),
                Event::InlineHtml(tag) if &*tag == "<br>" => text.push(' '),
                Event::Start(_) => open += 1,
                Event::End(_) if open == 0 => break,
                Event::End(_) => open -= 1,
                _ => {}
            }
        }
        text
    }

    /// Enters the next child of a list, a table or a row, or leaves the parent if there is none.
    fn next_child(&mut self) -> Option<Range<usize>> {
        match self.events.next()? {
            (Event::Start(_), range) => Some(range),
            _ => None,
        }
    }

    fn list_items(&mut self, depth: usize) -> Result<Vec<Vec<Block>>> {
        let mut items = Vec::new();
        while self.next_child().is_some() {
            items.push(self.blocks(depth + 1)?);
        }
        Ok(items)
    }

    fn rows(&mut self, depth: usize) -> Result<Vec<Vec<Cell>>> {
        let mut rows = Vec::new();
        while let Some(range) = self.next_child() {
            rows.push(self.row(range, depth)?);
        }
        Ok(rows)
    }

    fn row(&mut self, range: Range<usize>, depth: usize) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut end = range.start;
        while let Some(cell) = self.next_child() {
            end = end.max(cell.end);
            cells.push(self.blocks(depth + 1)?);
        }

        // The parser drops the cells that a row has beyond the headings.
        let rest = self.rendered.text.get(end..range.end).unwrap_or_default();
        if rest.contains(|c: char| c != '|' && !c.is_whitespace()) {
            let fault = error!("this row has more cells than the table has headings");
            let hint = "add a heading, or write \\| for a bar inside a cell";
            return Err(fault.at(&self.rendered.span(end..range.end)).hint(hint));
        }
        Ok(cells)
    }

    fn block(&mut self, tag: Tag, range: Range<usize>, depth: usize) -> Result<Vec<Block>> {
        let span = self.rendered.span(range.clone());
        if depth > limits::NESTING {
            let deep = error!(
                "lists and quotations are nested over the limit of {} deep",
                limits::NESTING
            );
            return Err(deep.at(&span).hint("flatten them"));
        }
        let kind = match tag {
            Tag::Heading { level, .. } => return self.heading(level, span, depth),
            Tag::BlockQuote(_) => self.quote(range, depth)?,
            Tag::CodeBlock(_) => BlockKind::Code(self.raw_text().trim_end().to_owned()),
            Tag::List(first_number) => BlockKind::List {
                first_number,
                items: self.list_items(depth)?,
            },
            Tag::Table(_) => BlockKind::Table(self.rows(depth)?),
            Tag::HtmlBlock => return Ok(html_block(&self.raw_text(), span)),
            _ => return self.blocks(depth),
        };
        Ok(vec![Block { kind, span }])
    }

    /// A heading, followed by any pictures that were written inside it.
    fn heading(&mut self, level: HeadingLevel, span: Span, depth: usize) -> Result<Vec<Block>> {
        let mut words = Vec::new();
        let mut blocks = Vec::new();
        for block in self.blocks(depth)? {
            match block.kind {
                BlockKind::Paragraph(inlines) => words.extend(inlines),
                _ => blocks.push(block),
            }
        }
        // A logo's description is the heading's text.
        for logo in figures(&blocks) {
            if words.is_empty() && !logo.description.is_empty() {
                words.push(Inline::plain(&logo.description));
            }
        }
        let kind = BlockKind::Heading(level as u8, words);
        blocks.insert(0, Block { kind, span });
        Ok(blocks)
    }
}

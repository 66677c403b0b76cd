//! Makes the rules' blocks from the pages that were read.

use rustc_hash::FxHashMap;

use super::figures::PageFigure;
use super::findings::PdfFindings;
use super::flow::FlowLine;
use super::hyphens::LineJoiner;
use super::lines::{PageLine, split_leader};
use super::page::{DoubtKind, PagePart, ReadPage};
use super::paragraphs::{BodyType, FlowParagraph, demote_empty_headings, heading_levels};
use super::survey::Survey;
use super::tables::PageTable;
use crate::base::diag::warning;
use crate::base::geom::{Extent, Length, mm, pt};
use crate::convert::lists::{IndentedBlock, nest, take_marker};
use crate::convert::omissions::opening;
use crate::convert::{Draft, tables};
use crate::markup::{Block, BlockKind, CalloutKind, Figure, Inline, Table, cell_text};

/// The least size of large print, to which a picture's lettering is brought too.
const LARGE_PRINT: f64 = 18.0;
const WHOLE_WIDTH: Extent = Extent {
    fixed: Length::ZERO,
    share: 1.0,
};

/// What is read next.
enum ReadBlock {
    Paragraph(FlowParagraph),
    Other(Block),
}

/// Builds the blocks of one PDF.
pub struct BlockBuilder<'a, 'd> {
    draft: &'a mut Draft<'d>,
    findings: &'a mut PdfFindings,
    joiner: LineJoiner,
    body: BodyType,
    is_rtl: bool,
    /// The JPEG of each symbol, by its identity.
    symbols: FxHashMap<String, Vec<u8>>,
    /// What each that has been used became.
    icons: FxHashMap<String, Inline>,
    read: Vec<ReadBlock>,
    /// Whether the last thing read is a picture at the start of the next line.
    is_headed: bool,
    /// The pictures of the present page so far.
    pictures: usize,
}

/// The blocks of these pages, with what is to be told of them added to `findings`.
pub fn build(
    mut pages: Vec<ReadPage>,
    survey: &Survey,
    draft: &mut Draft,
    findings: &mut PdfFindings,
) -> Vec<Block> {
    let symbols = pages
        .iter_mut()
        .flat_map(|page| std::mem::take(&mut page.symbols));
    let symbols = symbols
        .map(|(identity, jpeg)| (identity.to_string(), jpeg))
        .collect();
    let lines = Vec::from_iter(pages.iter().flat_map(|page| &page.parts).flat_map(lines_of));
    draft.see_text(&String::from_iter(
        lines.iter().flat_map(|line| [&line.text[..], " "]),
    ));
    let mut families = Vec::from_iter(lines.iter().map(|line| line.family));
    families.sort_unstable();
    let commonest = families
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len());
    let mut builder = BlockBuilder {
        draft,
        findings,
        joiner: LineJoiner::new(&lines),
        body: BodyType {
            size: survey.body_size,
            family: commonest.map_or(0, |same| same[0]),
        },
        is_rtl: survey.is_rtl,
        symbols,
        icons: FxHashMap::default(),
        read: Vec::new(),
        is_headed: false,
        pictures: 0,
    };
    for (page, number) in pages.into_iter().zip(1..) {
        builder.pictures = 0;
        builder
            .findings
            .unconfirmed
            .extend(page.is_unconfirmed.then_some(number));
        for (index, part) in page.parts.into_iter().enumerate() {
            builder.add(part, number, index == 0);
        }
    }
    builder.finish()
}

fn lines_of(part: &PagePart) -> Vec<&PageLine> {
    match part {
        PagePart::Line(flowed) => vec![&flowed.line],
        PagePart::Table(table) => table.rows.iter().flatten().flatten().collect(),
        PagePart::Picture(..) | PagePart::Doubt(..) => Vec::new(),
    }
}

impl BlockBuilder<'_, '_> {
    fn add(&mut self, part: PagePart, page: usize, is_first: bool) {
        if lines_of(&part).iter().any(|line| !line.symbols.is_empty()) {
            self.findings.symbols.insert(page);
        }
        let kind = match part {
            PagePart::Line(line) => return self.add_line(line, page),
            PagePart::Table(table) => return self.add_table(table, is_first),
            PagePart::Picture(figure, jpeg) => self.picture(figure, jpeg, page),
            PagePart::Doubt(kind, jpegs) => self.doubt(kind, jpegs, page),
        };
        // Pictures with nothing between them stand side by side.
        if let BlockKind::Figures(more) = &kind
            && let Some(ReadBlock::Other(last)) = self.read.last_mut()
            && let BlockKind::Figures(row) = &mut last.kind
        {
            return row.extend_from_slice(more);
        }
        self.read.push(ReadBlock::Other(self.draft.block(kind)));
    }

    /// A picture that comes in the middle of a paragraph is thus left until after it, unless it
    /// heads that paragraph.
    fn add_line(&mut self, line: FlowLine, page: usize) {
        if line.line.is_aside {
            self.findings.sidebars.insert(page);
        }
        let is_headed = std::mem::take(&mut self.is_headed);
        let mut paragraphs = Vec::new();
        let mut is_after_table = false;
        for earlier in self.read.iter_mut().rev().take(16) {
            match earlier {
                ReadBlock::Paragraph(paragraph) => paragraphs.push(paragraph),
                ReadBlock::Other(block) if paragraphs.is_empty() => {
                    is_after_table |= matches!(block.kind, BlockKind::Table(_));
                }
                ReadBlock::Other(_) => {}
            }
        }
        let last = paragraphs.first().filter(|_| !is_after_table);
        let continued = last.filter(|it| it.is_continued_by(&line, self.body.size));
        // A caption or a footnote may have come between the halves of a sentence.
        let index = match continued {
            Some(last) if last.lines.len() > 1 => Some(0),
            _ => (paragraphs
                .iter()
                .position(|it| it.is_resumed_by(&line, page)))
            .or(continued.map(|_| 0)),
        };
        match index {
            Some(index) => {
                paragraphs[index].lines.push(line);
                paragraphs[index].page = page;
                if is_headed && index == 0 {
                    let start = self
                        .read
                        .iter()
                        .rposition(|it| matches!(it, ReadBlock::Paragraph(_)));
                    self.read[start.unwrap_or(0)..].rotate_left(1);
                }
            }
            None => {
                let lines = vec![line];
                self.read
                    .push(ReadBlock::Paragraph(FlowParagraph { lines, page }));
            }
        }
    }

    fn words<'l>(&mut self, lines: impl IntoIterator<Item = &'l PageLine>) -> Vec<Inline> {
        let mut words = self.joiner.join(lines);
        for inline in &mut words {
            match inline {
                Inline::Text(text, _) => shorten_leader(text),
                Inline::Icon(identity) => *inline = self.icon(identity),
            }
        }
        words
    }

    fn icon(&mut self, identity: &str) -> Inline {
        if let Some(jpeg) = self.symbols.remove(identity) {
            let name = format!("symbol-{}.jpg", self.icons.len() + 1);
            let icon = self.draft.symbol(&name, jpeg, String::new());
            self.icons.insert(identity.to_owned(), icon);
        }
        self.icons
            .get(identity)
            .cloned()
            .unwrap_or_else(|| Inline::plain("[?]"))
    }

    /// One that starts a page goes on from one with as many columns that ended the last, unless
    /// it has headings of its own.
    fn add_table(&mut self, table: PageTable, starts_page: bool) {
        let mut table = self.table(table);
        if let Some(ReadBlock::Other(last)) = self.read.last_mut().filter(|_| starts_page)
            && let BlockKind::Table(earlier) = &mut last.kind
            && earlier.column_count() == table.column_count()
        {
            let top = |table: &Table| Vec::from_iter(table.rows[0].iter().map(|it| cell_text(it)));
            let is_repeated = top(earlier) == top(&table);
            if is_repeated || !table.has_header {
                return earlier
                    .rows
                    .extend(table.rows.drain(usize::from(is_repeated)..));
            }
            let place = opening(&top(&table).join(" "));
            let fault = warning!(
                Proofread,
                "`{place}` heads a table, but may be more of the one on the page before"
            );
            self.draft
                .tell(fault.hint("compare them with the original"));
        }
        self.read
            .push(ReadBlock::Other(self.draft.block(BlockKind::Table(table))));
    }

    fn table(&mut self, table: PageTable) -> Table {
        let is_heading =
            |line: &PageLine| line.is_bold || line.tag.as_ref().is_some_and(|it| it.is_header_cell);
        let (top, second) = (
            table.rows[0].iter().flatten(),
            table.rows[1].iter().flatten(),
        );
        let is_marked = top.clone().all(is_heading) && !second.clone().all(is_heading);
        let mut rows = Vec::new();
        for row in &table.rows {
            let mut cells = Vec::new();
            for cell in row {
                let words = BlockKind::Paragraph(self.words(cell));
                cells.push(Vec::from_iter(
                    (!cell.is_empty()).then(|| self.draft.block(words)),
                ));
            }
            if self.is_rtl {
                cells.reverse();
            }
            rows.push(cells);
        }
        tables::table(rows, is_marked)
    }

    fn about_page(&self, key: &str, page: usize) -> String {
        self.draft.words(key).replace("{page}", &page.to_string())
    }

    /// `words` are those that are known of it, if any.
    fn figure(&mut self, jpeg: Vec<u8>, words: &str, width: Extent, page: usize) -> Figure {
        self.pictures += 1;
        let name = format!("page-{page}-{}.jpg", self.pictures);
        let mut description = self.about_page("original_picture", page);
        if !words.is_empty() {
            description = format!("{description}: {words}");
        }
        Figure {
            width: Some(width),
            ..self.draft.figure(&name, jpeg, description)
        }
    }

    /// A picture is enlarged as much as the text round it.
    fn picture(&mut self, found: PageFigure, jpeg: Vec<u8>, page: usize) -> BlockKind {
        self.is_headed = found.heads_text;
        if self.pictures > 1 {
            self.findings.crowded.insert(page);
        }
        if found.has_small_print || found.captions.len() > 1 {
            self.findings.labels.insert(page);
        }
        let enlarged = pt((found.rect.width() * (LARGE_PRINT / self.body.size).max(1.0)) as f32);
        let width = if enlarged < mm(150.0) {
            Extent {
                fixed: mm(enlarged.mm().round()),
                share: 0.0,
            }
        } else {
            WHOLE_WIDTH
        };
        let figure = self.figure(jpeg, found.description.trim(), width, page);
        let caption = found.caption(self.is_rtl);
        BlockKind::Figures(vec![Figure { caption, ..figure }])
    }

    fn doubt(&mut self, kind: DoubtKind, jpegs: Vec<Vec<u8>>, page: usize) -> BlockKind {
        let (key, pages) = match kind {
            DoubtKind::Unread => ("original_unread", &mut self.findings.unread),
            DoubtKind::Scan => ("original_scan", &mut self.findings.scans),
            DoubtKind::Order => ("original_order", &mut self.findings.disordered),
        };
        pages.insert(page);
        let label = vec![Inline::bold(self.about_page(key, page))];
        let mut blocks = vec![self.draft.block(BlockKind::Paragraph(label))];
        for jpeg in jpegs {
            let figure = self.figure(jpeg, "", WHOLE_WIDTH, page);
            blocks.push(self.draft.block(BlockKind::Figures(vec![figure])));
        }
        BlockKind::Callout(CalloutKind::Note, blocks)
    }

    fn finish(mut self) -> Vec<Block> {
        let read = std::mem::take(&mut self.read);
        let rank = |block: &ReadBlock| match block {
            ReadBlock::Paragraph(paragraph) => paragraph.heading_rank(&self.body),
            ReadBlock::Other(_) => None,
        };
        let mut ranks = Vec::from_iter(read.iter().map(rank));
        demote_empty_headings(&mut ranks);
        let first = read
            .iter()
            .position(|it| matches!(it, ReadBlock::Paragraph(_)));
        let title = first.filter(|&first| take_title(&mut ranks[first..]));
        let level = heading_levels(ranks.iter().flatten().copied().collect());

        let mut blocks: Vec<(bool, IndentedBlock)> = Vec::new();
        for (index, block) in read.into_iter().enumerate() {
            match block {
                ReadBlock::Paragraph(it) if title == Some(index) => {
                    blocks.insert(0, (false, self.paragraph(&it, Some(1))));
                }
                ReadBlock::Paragraph(it) => {
                    let block = self.paragraph(&it, ranks[index].map(&level));
                    blocks.push((it.lines[0].line.is_aside, block));
                }
                ReadBlock::Other(block) => {
                    let (indent, marker) = (0.0, None);
                    blocks.push((
                        false,
                        IndentedBlock {
                            indent,
                            marker,
                            block,
                        },
                    ));
                }
            }
        }

        let mut nested = Vec::new();
        let mut blocks = blocks.into_iter().peekable();
        while let Some(&(is_aside, _)) = blocks.peek() {
            let alike = std::iter::from_fn(|| blocks.next_if(|it| it.0 == is_aside));
            let alike = nest(alike.map(|(_, block)| block), 0.6);
            if is_aside {
                nested.push(self.draft.block(BlockKind::Quote(alike)));
            } else {
                nested.extend(alike);
            }
        }
        nested
    }

    /// `level` is set for a heading.
    fn paragraph(&mut self, paragraph: &FlowParagraph, level: Option<u8>) -> IndentedBlock {
        let mut words = self.words(paragraph.lines.iter().map(|it| &it.line));
        let (marker, kind) = match level {
            Some(level) => (None, BlockKind::Heading(level, unstyled(words))),
            None => (take_marker(&mut words), BlockKind::Paragraph(words)),
        };
        IndentedBlock {
            indent: (paragraph.indent() / self.body.size) as f32,
            marker,
            block: self.draft.block(kind),
        }
    }
}

/// Takes the rank from the first block if it is a heading, and no other is as large.
fn take_title(ranks: &mut [Option<u32>]) -> bool {
    let is_title = ranks[0].is_some() && ranks[1..].iter().all(|other| *other < ranks[0]);
    ranks[0].take_if(|_| is_title).is_some()
}

/// A heading has a style of its own.
fn unstyled(mut words: Vec<Inline>) -> Vec<Inline> {
    for inline in &mut words {
        if let Inline::Text(_, style) = inline {
            (style.bold, style.italic) = (false, false);
        }
    }
    words
}

/// The dots that lead to a page number would fill lines of large print.
fn shorten_leader(text: &mut String) {
    if let Some((before, after)) = split_leader(text) {
        *text = format!("{before} … {after}");
    }
}

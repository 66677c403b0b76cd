//! The document's blocks, as paragraphs in named styles.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pictures::Media;
use super::styles::{self, ListParagraph, NumberedList};
use super::xml::{self, XmlWriter};
use super::{DocxSource, RELATIONSHIPS, Relationships, twips};
use crate::base::diag::Result;
use crate::base::geom::{Length, Size, inch};
use crate::deck::anchor;
use crate::markup::{self, Block, BlockKind, Inline, List};

/// `word/document.xml`, and all that it has come to refer to.
pub struct DocxBody<'a> {
    pub source: DocxSource<'a>,
    pub xml: XmlWriter,
    pub related: Relationships,
    pub media: Media,
    pub numbered: Vec<NumberedList>,
    /// A number for each anchor, since a bookmark's name must be short and plain.
    anchors: FxHashMap<String, usize>,
    bookmarked: FxHashSet<usize>,
    /// Whether the title is the only heading of its level, so that the rest move up by one.
    is_title_alone: bool,
}

/// The page, list item or table cell that blocks are in.
#[derive(Clone, Copy)]
pub struct BlockContainer<'a> {
    /// The style of a plain paragraph here.
    pub style: &'a str,
    /// How many lists it is inside.
    pub depth: usize,
    pub width: Length,
    pub in_table: bool,
}

/// What gives a paragraph its bullet or its number.
#[derive(Clone, Copy)]
pub struct ListMarker {
    list: usize,
    level: usize,
}

impl<'a> DocxBody<'a> {
    /// Writes all of the document.
    pub fn write(source: DocxSource<'a>) -> Result<Self> {
        let drawing = "http://schemas.openxmlformats.org/drawingml/2006";
        let namespaces = [
            xml::MAIN,
            ("xmlns:r", RELATIONSHIPS),
            ("xmlns:wp", &format!("{drawing}/wordprocessingDrawing")),
            ("xmlns:a", &format!("{drawing}/main")),
            ("xmlns:pic", &format!("{drawing}/picture")),
        ];
        let (title, rest) = source.document.blocks.split_at(1);
        let is_top_heading = |block: &Block| matches!(block.kind, BlockKind::Heading(1, _));
        let mut body = Self {
            source,
            xml: XmlWriter::new("w:document", &namespaces),
            related: Relationships::new(),
            media: Media::default(),
            numbered: Vec::new(),
            anchors: FxHashMap::default(),
            bookmarked: FxHashSet::default(),
            is_title_alone: !rest.iter().any(is_top_heading),
        };
        let place = BlockContainer {
            style: "BodyText",
            depth: 0,
            width: source.page.w - margin(source.page) * 2.0,
            in_table: false,
        };
        body.xml.open("w:body", &[]);
        if let BlockKind::Heading(_, words) = &title[0].kind {
            body.heading("Title", words)?;
        }
        if !source.facts.is_empty() {
            body.paragraph("Subtitle", None, &[Inline::plain(source.facts)])?;
        }
        body.blocks(rest, place)?;
        body.page_setup();
        Ok(body)
    }

    /// Writes the blocks in order.
    pub fn blocks(&mut self, blocks: &[Block], place: BlockContainer) -> Result<()> {
        let is_table = |block: &Block| matches!(block.kind, BlockKind::Table(_));
        let is_written = |block: &&Block| !matches!(block.kind, BlockKind::PageBreak);
        for (index, block) in blocks.iter().enumerate() {
            self.block(block, place)?;
            // Word joins tables that touch, and needs a paragraph at the end.
            if is_table(block)
                && blocks[index + 1..]
                    .iter()
                    .find(is_written)
                    .is_none_or(is_table)
            {
                self.paragraph(place.style, None, &[])?;
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, place: BlockContainer) -> Result<()> {
        match &block.kind {
            BlockKind::Heading(level, words) => {
                let level = (level - u8::from(self.is_title_alone)).max(1);
                self.heading(&format!("Heading{level}"), words)
            }
            BlockKind::Paragraph(words) => self.paragraph(place.style, None, words),
            BlockKind::Code(words) => self.paragraph("PlainText", None, words),
            BlockKind::Quote(inner) => {
                let style = "Quote";
                self.blocks(inner, BlockContainer { style, ..place })
            }
            BlockKind::Callout(_, inner) => {
                let style = "Callout";
                self.blocks(inner, BlockContainer { style, ..place })
            }
            BlockKind::Figures(row) => self.figures(row, place),
            BlockKind::List(list) => self.list(list, place),
            BlockKind::Table(table) => self.table(table, place),
            BlockKind::Rule => self.paragraph("Separator", None, &[]),
            // Pages fall elsewhere once a reader changes the type.
            BlockKind::PageBreak => Ok(()),
        }
    }

    /// A whole paragraph of words.
    pub fn paragraph(
        &mut self,
        style: &str,
        marker: Option<ListMarker>,
        words: &[Inline],
    ) -> Result<()> {
        let is_rtl = self.reads_rtl(words);
        self.open_paragraph(style, marker, is_rtl);
        self.runs(words, style, is_rtl)?;
        self.xml.close("w:p");
        Ok(())
    }

    /// Starts a paragraph. Its direction is written only if it is not the document's.
    pub fn open_paragraph(&mut self, style: &str, marker: Option<ListMarker>, is_rtl: bool) {
        self.xml.open("w:p", &[]);
        self.xml.open("w:pPr", &[]);
        self.xml.value("w:pStyle", style);
        if let Some(ListMarker { list, level }) = marker {
            styles::refer_to_list(&mut self.xml, list, level);
        }
        if is_rtl != self.source.document.rtl {
            self.xml.value("w:bidi", is_rtl);
        }
        self.xml.close("w:pPr");
    }

    fn reads_rtl(&self, words: &[Inline]) -> bool {
        let own = markup::reads_rtl(&markup::plain_text(words), self.source.language);
        own.unwrap_or(self.source.document.rtl)
    }

    /// Links lead to the first heading that has their anchor.
    fn heading(&mut self, style: &str, words: &[Inline]) -> Result<()> {
        let is_rtl = self.reads_rtl(words);
        self.open_paragraph(style, None, is_rtl);
        let anchor = anchor(words);
        let number = self.anchor_number(&anchor);
        if self.bookmarked.insert(number) {
            let id = number.to_string();
            let name = self.bookmark(&anchor);
            let start = [("w:id", id.as_str()), ("w:name", &name)];
            self.xml.empty("w:bookmarkStart", &start);
            self.xml.empty("w:bookmarkEnd", &[("w:id", &id)]);
        }
        self.runs(words, style, is_rtl)?;
        self.xml.close("w:p");
        Ok(())
    }

    fn anchor_number(&mut self, anchor: &str) -> usize {
        let next = self.anchors.len() + 1;
        *self.anchors.entry(anchor.to_owned()).or_insert(next)
    }

    /// The name of the bookmark at the heading that has this anchor.
    pub fn bookmark(&mut self, anchor: &str) -> String {
        format!("section{}", self.anchor_number(anchor))
    }

    fn list(&mut self, source: &List, place: BlockContainer) -> Result<()> {
        let level = place.depth.min(styles::LIST_LEVELS - 1);
        let (kind, list) = match source.first_number {
            Some(first) => {
                self.numbered.push(NumberedList { level, first });
                (
                    ListParagraph::Number,
                    NumberedList::id(self.numbered.len() - 1),
                )
            }
            None => (ListParagraph::Bullet, styles::BULLETS),
        };
        let marked_style = kind.style(level);
        let marker = Some(ListMarker { list, level });
        let inside = BlockContainer {
            style: &ListParagraph::Continue.style(level),
            depth: place.depth + 1,
            ..place
        };
        // Word counts only in one way, so any other numbers are text.
        let has_own_labels = source.items.iter().any(|item| item.own_label.is_some());
        for (index, item) in source.items.iter().enumerate() {
            let (words, rest) = match item.blocks.first().map(|block| &block.kind) {
                Some(BlockKind::Paragraph(words)) => (words.as_slice(), &item.blocks[1..]),
                _ => ([].as_slice(), item.blocks.as_slice()),
            };
            if has_own_labels {
                let label = [Inline::plain(source.label(index, level) + " ")];
                self.paragraph(inside.style, None, &[&label, words].concat())?;
            } else {
                self.paragraph(&marked_style, marker, words)?;
            }
            self.blocks(rest, inside)?;
        }
        Ok(())
    }

    fn page_setup(&mut self) {
        let page = self.source.page;
        let edge = twips(margin(page));
        let half = twips(margin(page) / 2.0);
        self.xml.open("w:sectPr", &[]);
        let footer = [("w:type", "default"), ("r:id", "footer")];
        self.xml.empty("w:footerReference", &footer);
        let (width, height) = (twips(page.w), twips(page.h));
        let mut paper = vec![("w:w", width.as_str()), ("w:h", &height)];
        paper.extend((page.w > page.h).then_some(("w:orient", "landscape")));
        self.xml.empty("w:pgSz", &paper);
        let margins = [
            ("w:top", edge.as_str()),
            ("w:right", &edge),
            ("w:bottom", &edge),
            ("w:left", &edge),
            ("w:header", &half),
            ("w:footer", &half),
            ("w:gutter", "0"),
        ];
        self.xml.empty("w:pgMar", &margins);
        if self.source.document.rtl {
            self.xml.empty("w:bidi", &[]);
        }
        self.xml.close("w:sectPr");
    }
}

fn margin(page: Size) -> Length {
    inch(1.0).min(page.short_side() / 8.0)
}

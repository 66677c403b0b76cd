//! A Word document, as it would print with its tracked changes accepted.

mod drawing;
mod equation;
mod numbering;
mod parts;
mod runs;
mod structure;
mod styles;
mod symbols;
mod table;
mod tabs;
mod xml;

use std::collections::BTreeMap;

use numbering::WordNumbering;
use parts::{WordPackage, WordPart};
use resvg::usvg::roxmltree::Node;
use runs::{OpenField, ParagraphContent};
use structure::{TITLE, WordBlock};
use styles::WordStyles;
use unicode_script::{Script, UnicodeScript};
use xml::WordXml;

use super::Draft;
use super::lists::{IndentedBlock, nest, split_items, take_marker};
use super::omissions::{RulebookOmissions, opening};
use super::passage::{Passage, add_caption};
use super::pictures::RulebookPicture;
use crate::base::diag::{Result, list, note, plural, warning};
use crate::markup::{Block, BlockKind, plain_text};

/// Word's usual tab, in twentieths of a point, as are all indents here.
const TAB: f32 = 720.0;

/// The blocks of a document.
pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<Vec<Block>> {
    let file = draft.file;
    let mut package = WordPackage::open(file, bytes)?;
    let root = package.part("")?;
    let main = package.related(&root, "officeDocument")?;
    let styles = package.related(&main, "styles")?;
    let numbering = package.related(&main, "numbering")?;
    let footnotes = package.related(&main, "footnotes")?;
    let endnotes = package.related(&main, "endnotes")?;
    let (main_xml, styles_xml) = (main.parse(file)?, styles.parse(file)?);
    let (footnotes_xml, endnotes_xml) = (footnotes.parse(file)?, endnotes.parse(file)?);
    let numbering_xml = numbering.parse(file)?;
    let body = main_xml.root_element().child("body");
    let body = body.ok_or_else(|| parts::damaged(file, "it has no body"))?;

    let styles = WordStyles::new(styles_xml.root_element());
    draft.set_language(language(body, &styles).unwrap_or_default());
    draft.see_text(&body.words());
    let mut reader = WordReader {
        draft,
        package,
        part: &main,
        numbering: WordNumbering::new(numbering_xml.root_element(), &styles),
        styles,
        notes: [
            WordNotes::new(&footnotes, footnotes_xml.root_element()),
            WordNotes::new(&endnotes, endnotes_xml.root_element()),
        ],
        omissions: RulebookOmissions::default(),
        fields: Vec::new(),
        pictures: BTreeMap::new(),
        unknown_symbols: BTreeMap::new(),
        edited_pixels: 0,
        text_boxes: 0,
        shapes: Vec::new(),
        floating: Vec::new(),
        last_words: String::new(),
        is_inner: false,
    };
    let mut blocks = reader.blocks(body)?;
    structure::find_headings(&mut blocks);
    let mut blocks = reader.arranged(blocks);
    let endnotes = std::mem::take(&mut reader.notes[1].waiting);
    if !endnotes.is_empty() {
        blocks.push(reader.draft.block(BlockKind::Rule));
        blocks.extend(endnotes);
    }
    reader.tell_omissions()?;
    Ok(blocks)
}

/// The language of most of the letters. Word keeps one for each of three groups of scripts.
fn language<'a>(body: Node<'a, 'a>, styles: &WordStyles<'a>) -> Option<&'a str> {
    let mut letters: BTreeMap<&str, usize> = BTreeMap::new();
    for run in body.descendants().filter(|it| it.name() == "r") {
        let text = run.child("t").and_then(|it| it.text()).unwrap_or_default();
        let group = match text.chars().find(|c| c.is_alphabetic()).map(|c| c.script()) {
            None => continue,
            Some(Script::Latin | Script::Greek | Script::Cyrillic) => "val",
            Some(Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul) => "eastAsia",
            Some(_) => "bidi",
        };
        let tag = styles.run(run).find("lang", |it| it.get(group));
        *letters.entry(tag.unwrap_or_default()).or_default() += text.len();
    }
    Some(letters.into_iter().max_by_key(|(_, count)| *count)?.0)
}

/// The footnotes, or the endnotes.
struct WordNotes<'a> {
    part: &'a WordPart,
    /// By id.
    unread: BTreeMap<&'a str, Node<'a, 'a>>,
    count: i64,
    /// Those that have been read, and are not yet placed.
    waiting: Vec<Block>,
}

impl<'a> WordNotes<'a> {
    fn new(part: &'a WordPart, root: Node<'a, 'a>) -> Self {
        let notes = root.children().filter_map(|it| Some((it.get("id")?, it)));
        Self {
            part,
            unread: notes.collect(),
            count: 0,
            waiting: Vec::new(),
        }
    }
}

struct WordReader<'a, 'b> {
    draft: &'a mut Draft<'b>,
    package: WordPackage<'a>,
    /// The part that is being read.
    part: &'a WordPart,
    styles: WordStyles<'a>,
    numbering: WordNumbering<'a>,
    /// The footnotes and the endnotes.
    notes: [WordNotes<'a>; 2],
    omissions: RulebookOmissions,
    fields: Vec<OpenField>,
    /// Those that have been read, by their path and their edits.
    pictures: BTreeMap<String, Option<RulebookPicture>>,
    /// The number of each, by its font and its code.
    unknown_symbols: BTreeMap<(String, u32), usize>,
    edited_pixels: u64,
    text_boxes: usize,
    /// The words near each drawing that has lost its lines and shapes.
    shapes: Vec<String>,
    /// The words near each picture that floats.
    floating: Vec<String>,
    /// The start of the last paragraph that had words.
    last_words: String,
    /// Whether this is inside a cell, a text box or a note.
    is_inner: bool,
}

impl<'a> WordReader<'a, '_> {
    /// The paragraphs and tables in `parent`. A footnote follows the one that refers to it.
    fn blocks(&mut self, parent: Node<'a, 'a>) -> Result<Vec<WordBlock>> {
        let mut blocks = Vec::new();
        let mut content = ParagraphContent::default();
        for node in parent.children() {
            match node.name() {
                "p" => {
                    let words = opening(&node.words());
                    if !words.is_empty() {
                        self.last_words = words;
                    }
                    self.runs(node, &mut content)?;
                    if joins_next(node) {
                        continue;
                    }
                    self.add_paragraph(node, std::mem::take(&mut content), &mut blocks);
                }
                "tbl" => blocks.extend(self.table(node)?),
                "altChunk" => {
                    let mut passage = Passage::default();
                    self.mark_missing("an inserted file".to_owned(), Vec::new(), &mut passage);
                    blocks.extend(passage.finish().into_iter().map(|kind| self.plain(kind)));
                }
                "del" | "moveFrom" => self.omissions.add_text("tracked deletions", &node.words()),
                "AlternateContent" => blocks.extend(self.blocks(runs::chosen(node))?),
                _ => blocks.extend(self.blocks(node)?),
            }
            if !self.is_inner && !self.notes[0].waiting.is_empty() {
                let notes = BlockKind::Quote(std::mem::take(&mut self.notes[0].waiting));
                blocks.push(self.following(notes));
            }
        }
        Ok(blocks)
    }

    /// Reads a cell, a text box or a note.
    fn inner<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let was_inner = std::mem::replace(&mut self.is_inner, true);
        let result = read(self);
        self.is_inner = was_inner;
        result
    }

    fn inner_blocks(&mut self, parent: Node<'a, 'a>) -> Result<Vec<Block>> {
        let blocks = self.inner(|reader| reader.blocks(parent))?;
        Ok(self.arranged(blocks))
    }

    /// The blocks in their lists and tables.
    fn arranged(&self, blocks: Vec<WordBlock>) -> Vec<Block> {
        nest(tabs::read(blocks, self.draft), TAB / 8.0)
    }

    /// A block at the margin.
    fn plain(&self, kind: BlockKind) -> WordBlock {
        let placed = IndentedBlock {
            indent: f32::MIN,
            marker: None,
            block: self.draft.block(kind),
        };
        WordBlock { placed, size: 0 }
    }

    /// A block that belongs to the item before it, if there is one.
    fn following(&self, kind: BlockKind) -> WordBlock {
        let mut block = self.plain(kind);
        block.placed.indent = f32::MAX;
        block
    }

    fn add_paragraph(
        &mut self,
        node: Node<'a, 'a>,
        mut content: ParagraphContent,
        blocks: &mut Vec<WordBlock>,
    ) {
        let mut properties = self.styles.paragraph(node);
        let item = self.numbering.next(&properties);
        if let Some(item) = &item {
            properties.add_level(item.level, node);
        }
        let usual = item.as_ref().map_or(0.0, |it| TAB * (it.depth + 1) as f32);
        let (first, rest) = properties.indents().unwrap_or((usual / 2.0, usual));
        let mut marker = item.and_then(|item| item.marker);
        let is_numbered = marker.is_some();
        let style = self.styles.name(node);
        let outline = properties.find("outlineLvl", |it| it.number("val"));
        let level = heading_level(&style, outline);
        let size = content
            .sizes
            .iter()
            .max_by_key(|(_, count)| **count)
            .map_or(0, |it| *it.0);
        for kind in content.passage.finish() {
            let parts = match kind {
                BlockKind::Paragraph(words) if level.is_none() => split_items(words),
                BlockKind::Paragraph(words) => vec![words],
                kind => {
                    let mut block = self.following(kind);
                    block.placed.marker = marker.take();
                    if block.placed.marker.is_some() || !is_numbered {
                        block.placed.indent = first;
                    }
                    blocks.push(block);
                    continue;
                }
            };
            for mut words in parts {
                tabs::from_spaces(&mut words);
                let last = blocks.last_mut().filter(|_| style == "caption");
                if last.is_some_and(|last| add_caption(&mut last.placed.block.kind, &words)) {
                    continue;
                }
                let typed = typed_indent(&plain_text(&words));
                let is_first = marker.is_some();
                let may_be_typed = level.is_none() && !is_first;
                let marker = marker
                    .take()
                    .or_else(|| may_be_typed.then(|| take_marker(&mut words))?);
                let indent = match &marker {
                    Some(_) if is_first => first,
                    Some(_) if !is_numbered => first + typed,
                    _ => rest.max(if is_numbered {
                        first + TAB / 2.0
                    } else {
                        f32::MIN
                    }),
                };
                let block = self.draft.block(BlockKind::Paragraph(words));
                let placed = IndentedBlock {
                    indent,
                    marker,
                    block,
                };
                let mut block = WordBlock { placed, size };
                if let Some(level) = level {
                    block.make_heading(level);
                }
                blocks.push(block);
            }
        }
        content.floating.sort_by_key(|(place, _)| *place);
        for mut block in content.floating.into_iter().flat_map(|(_, blocks)| blocks) {
            if is_numbered && block.size == 0 {
                block.placed.indent = f32::MAX;
            }
            blocks.push(block);
        }
    }

    fn tell_omissions(mut self) -> Result<()> {
        let file = self.draft.file;
        for (kind, name) in [
            ("header", "headers and footers"),
            ("footer", "headers and footers"),
            ("comments", "comments"),
        ] {
            for path in self.part.targets(kind) {
                let part = self.package.part(path)?;
                self.omissions
                    .add_text(name, &part.parse(file)?.root().words());
            }
        }
        let compare = "compare them with the original";
        if self.text_boxes > 0 {
            let boxes = plural(self.text_boxes, "boxed text");
            let fault = warning!(
                Proofread,
                "`{file}` has {boxes}, each now after the paragraph that it was anchored to"
            );
            self.draft.tell(fault.hint(compare));
        }
        if !self.floating.is_empty() {
            let pictures = plural(self.floating.len(), "floating picture");
            self.floating.dedup();
            let places = list(self.floating.iter().map(|words| format!("`{words}`")));
            let moved = note!(
                Proofread,
                "`{file}` has {pictures}, each now after its paragraph, near {places}"
            );
            self.draft
                .tell(moved.hint("check that each is with its own words, and in the right order"));
        }
        if !self.shapes.is_empty() {
            let drawings = plural(self.shapes.len(), "drawing");
            self.shapes.dedup();
            let places = list(self.shapes.iter().map(|words| format!("`{words}`")));
            let fault = warning!(
                Proofread,
                "the lines, arrows and shapes of {drawings} in `{file}` are left out, near {places}"
            );
            self.draft
                .tell(fault.hint("if they matter, save the document as a PDF and use that"));
        }
        let hint = "in Word, save each as a PNG picture and add it there, or save the document as a PDF and use that";
        self.omissions.tell(self.draft, hint);
        Ok(())
    }
}

/// Whether a paragraph is a dropped capital, or its end is a tracked deletion, so that the next
/// goes on with it.
fn joins_next<'a>(paragraph: Node<'a, 'a>) -> bool {
    let Some(properties) = paragraph.child("pPr") else {
        return false;
    };
    let mut marks = properties
        .child("rPr")
        .into_iter()
        .flat_map(|it| it.children());
    let dropped = properties.child("framePr").and_then(|it| it.get("dropCap"));
    let has_next = paragraph
        .next_sibling_element()
        .is_some_and(|it| it.name() == "p");
    let is_deleted = marks.any(|it| matches!(it.name(), "del" | "moveFrom"));
    has_next && (is_deleted || matches!(dropped, Some("drop" | "margin")))
}

fn heading_level(style: &str, outline: Option<i32>) -> Option<u8> {
    let named = style
        .strip_prefix("heading")
        .and_then(|it| it.trim().parse().ok());
    let number = named.or(outline.map(|level| level.saturating_add(1)));
    match number {
        _ if style == "title" => Some(TITLE),
        Some(number @ 1..=9) => Some(TITLE + number as u8),
        _ => None,
    }
}

/// The width of the tabs and spaces that a line starts with.
fn typed_indent(line: &str) -> f32 {
    let spaces = line.chars().take_while(|c| c.is_whitespace());
    spaces
        .map(|c| if c == '\t' { TAB } else { TAB / 12.0 })
        .sum()
}

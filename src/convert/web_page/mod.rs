//! A saved web page: its article, without the site round it.

mod article;
mod dom;
mod picture;

use std::collections::BTreeMap;

use article::Article;
use dom::DomNode;

use super::headings::may_be_heading;
use super::lists::{IndentedBlock, nest, split_items, take_marker};
use super::omissions::RulebookOmissions;
use super::passage::{Passage, add_caption, is_all};
use super::pictures::RulebookPicture;
use super::tables::{self, MergedCell};
use super::{Draft, text};
use crate::base::diag::Result;
use crate::base::limits;
use crate::markup::{
    Block, BlockKind, HtmlElement, Inline, InlineStyle, List, ListItem, TagEffect, figures,
    flattened, numeral, plain_text,
};
use crate::source::{DecodedText, Encoding};

/// The blocks of a page.
pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<Vec<Block>> {
    let file = draft.file;
    file.check_size(bytes.len() as u64, limits::SOURCE_BYTES)?;
    let declared = charset(bytes).and_then(|it| DecodedText::new(bytes, Some(it), "").ok());
    let html = declared.map_or_else(|| draft.decode(bytes), |decoded| Ok(decoded.text))?;
    let page = DomNode::parse(&html).ok_or_else(|| super::too_complex(file))?;
    draft.set_language(page.find("html").map_or("", |html| html.get("lang")));
    let body = page.find("body").unwrap_or(&page);
    let mut reader = WebPageReader {
        article: Article::of(body),
        draft,
        omissions: RulebookOmissions::default(),
        pictures: BTreeMap::new(),
        bytes_left: limits::RULEBOOK_BYTES,
    };
    let root = reader.article.marked().unwrap_or(body);
    reader.draft.see_text(&root.text());
    let context = PageContext {
        is_in_section: !std::ptr::eq(root, body),
        ..PageContext::default()
    };
    let mut blocks = reader.blocks(root, &context)?;
    reader.leave_out_all_but(root, body);
    find_headings(&mut blocks);
    if let Some(title) = missing_title(&page, &blocks) {
        let title = BlockKind::Heading(0, vec![Inline::plain(title)]);
        blocks.insert(0, reader.draft.block(title));
    }
    let hint = "save the page again as \"Web page, complete\" and keep its folder beside it, or \
                add the picture there as a PNG or a JPEG";
    reader.omissions.tell(draft, hint);
    Ok(blocks)
}

/// The encoding that the page's `<meta>` names. One that names UTF-16 in ASCII is wrong.
fn charset(bytes: &[u8]) -> Option<Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    let head = DomNode::parse(&start)?;
    let mut metas = head.descendants().filter(|it| it.is(&["meta"]));
    metas.find_map(|meta| {
        let content = meta.get("content").to_lowercase();
        let in_content = content.split_once("charset=").map(|(_, name)| name);
        let name = meta.attribute("charset").or(in_content)?;
        Encoding::named(name).filter(|it| !it.to_string().starts_with("utf-16"))
    })
}

/// The page's title, if the blocks do not start with a heading above all the others.
fn missing_title(page: &DomNode, blocks: &[Block]) -> Option<String> {
    let has_title = super::outline::find_title(blocks, None).is_some();
    let is_first_level = |block: &Block| matches!(block.kind, BlockKind::Heading(1, _));
    let outside = page
        .find("h1")
        .filter(|_| !blocks.iter().any(is_first_level));
    let title = outside.or_else(|| page.find("head")?.find("title"))?;
    (!has_title && !blocks.is_empty()).then(|| title.text())
}

/// A page with no headings to speak of has short lines in bold for them.
fn find_headings(blocks: &mut [Block]) {
    let is_heading = |block: &&Block| matches!(block.kind, BlockKind::Heading(..));
    if blocks.iter().filter(is_heading).count() > 1 {
        return;
    }
    for block in blocks.iter_mut().rev().skip(1) {
        if let BlockKind::Paragraph(words) = &mut block.kind
            && is_all(words, |style| style.bold)
            && may_be_heading(&plain_text(words))
        {
            block.kind = BlockKind::Heading(6, std::mem::take(words));
        }
    }
}

/// What an element takes from those round it.
#[derive(Clone, Default)]
struct PageContext {
    style: InlineStyle,
    keeps_lines: bool,
    is_in_section: bool,
    is_in_heading: bool,
    /// Whether its parent is a cell, or has words of its own.
    is_among_words: bool,
    /// Whether it is in a cell or a figure that has no words.
    is_empty_cell: bool,
}

struct WebPageReader<'a, 'b> {
    draft: &'a mut Draft<'b>,
    article: Article<'a>,
    omissions: RulebookOmissions,
    /// The files that have been read, by path.
    pictures: BTreeMap<String, Option<RulebookPicture>>,
    /// How much more may be read of such files.
    bytes_left: u64,
}

impl WebPageReader<'_, '_> {
    fn leave_out_all_but(&mut self, root: &DomNode, node: &DomNode) {
        if !node.descendants().any(|it| std::ptr::eq(it, root)) {
            (self.omissions).add_text("what is outside its article", &node.text());
        } else if !std::ptr::eq(node, root) {
            for child in &node.children {
                self.leave_out_all_but(root, child);
            }
        }
    }

    /// The content of an element, with lists made of any paragraphs that have typed markers.
    fn blocks(&mut self, node: &DomNode, context: &PageContext) -> Result<Vec<Block>> {
        let mut passage = Passage::default();
        self.children(node, context, &mut passage)?;
        let mut blocks = Vec::new();
        let mut add = |marker, kind| {
            blocks.push(IndentedBlock {
                indent: 0.0,
                marker,
                block: self.draft.block(kind),
            });
        };
        for kind in passage.finish() {
            let BlockKind::Paragraph(words) = kind else {
                add(None, kind);
                continue;
            };
            for mut words in split_items(words) {
                let is_prose = !context.is_in_heading && !node.is(&["td", "th", "li"]);
                let may_be_item = is_prose && !is_all(&words, |style| style.bold);
                let marker = may_be_item.then(|| take_marker(&mut words)).flatten();
                add(marker, BlockKind::Paragraph(words));
            }
        }
        Ok(nest(blocks, 0.0))
    }

    fn children(
        &mut self,
        node: &DomNode,
        context: &PageContext,
        passage: &mut Passage,
    ) -> Result<()> {
        let effect = TagEffect::named(node.name(), node.get("style"));
        let mut inner = context.clone();
        inner.style.add(&effect.style);
        inner.style.bold |= node.is(&["dt", "summary", "caption", "legend", "th"]);
        inner.style.link = node.link().map(Into::into).or(inner.style.link);
        inner.keeps_lines |= effect.keeps_spaces;
        inner.is_in_section |= node.is(&["article", "section", "aside", "blockquote", "figure"]);
        let is_words = |child: &DomNode| child.name().is_empty() && child.letters > 0;
        inner.is_empty_cell |= node.is(&["td", "figure"])
            && node.letters == 0
            && !node.children.iter().any(|it| it.is(&["img"]));
        inner.is_among_words = node.is(&["td", "th"]) || node.children.iter().any(is_words);
        for child in &node.children {
            if !self.is_left_out(child, &inner) {
                self.node(child, &inner, passage)?;
            }
        }
        Ok(())
    }

    fn is_left_out(&mut self, node: &DomNode, context: &PageContext) -> bool {
        // The button that unfolds a section is its heading, and a link to the heading is its mark.
        if context.is_in_heading && node.is(&["button"]) {
            return false;
        }
        let is_anchor = node.link().is_some_and(|link| link.starts_with('#'));
        if context.is_in_heading && is_anchor && !node.text().contains(char::is_alphanumeric) {
            return true;
        }
        let surplus = self.article.surplus(node, context.is_in_section);
        if let Some(kind) = surplus {
            self.omissions.add_text(kind, &node.text());
        }
        surplus.is_some()
    }

    fn node(&mut self, node: &DomNode, context: &PageContext, passage: &mut Passage) -> Result<()> {
        match node.name() {
            "" if context.keeps_lines => passage.add_text(&node.own_text, &context.style),
            "" => passage.add_text(&node.own_text.replace(['\n', '\t'], " "), &context.style),
            "head" | "title" | "rp" | "annotation" | "annotation-xml" => {}
            "img" | "object" | "embed" | "svg" | "video" | "iframe" | "canvas" => {
                self.picture(node, passage);
            }
            // One that has a cell to itself draws there.
            "script" if context.is_empty_cell => self.mark_missing("script", "", passage),
            "math" => self.formula(node, context, passage),
            "i" | "span" if node.children.is_empty() => self.styled_symbol(node, context, passage),
            "figcaption" => {
                let words = flattened(&self.blocks(node, context)?);
                if !passage
                    .last_block()
                    .is_some_and(|last| add_caption(last, &words))
                {
                    passage.add_block(BlockKind::Paragraph(words));
                }
            }
            name => self.element(HtmlElement::named(name), node, context, passage)?,
        }
        Ok(())
    }

    fn element(
        &mut self,
        element: Option<HtmlElement>,
        node: &DomNode,
        context: &PageContext,
        passage: &mut Passage,
    ) -> Result<()> {
        let kinds = match element {
            Some(HtmlElement::LineBreak) => {
                passage.add_text("\n", &context.style);
                return Ok(());
            }
            Some(HtmlElement::Bracketed(open, close)) => {
                passage.add_text(open, &context.style);
                self.children(node, context, passage)?;
                passage.add_text(close, &context.style);
                return Ok(());
            }
            Some(HtmlElement::Rule) => vec![BlockKind::Rule],
            Some(HtmlElement::Heading(level)) => self.heading(level, node, context)?,
            Some(HtmlElement::Code) if node.find("img").is_none() => {
                kinds_of(text::blocks(&node.text(), false, self.draft)?)
            }
            Some(HtmlElement::Quote) => vec![BlockKind::Quote(self.blocks(node, context)?)],
            Some(HtmlElement::List) => self.list(node, context)?,
            Some(HtmlElement::Table) => self.table(node, context)?,
            Some(element) if element.ends_line() => {
                passage.end_paragraph();
                self.children(node, context, passage)?;
                Vec::new()
            }
            _ => return self.children(node, context, passage),
        };
        passage.end_paragraph();
        kinds.into_iter().for_each(|kind| passage.add_block(kind));
        Ok(())
    }

    /// A heading, and then any pictures in it. A logo's description stands for its words.
    fn heading(
        &mut self,
        level: u8,
        node: &DomNode,
        context: &PageContext,
    ) -> Result<Vec<BlockKind>> {
        let mut inner = context.clone();
        inner.is_in_heading = true;
        let blocks = self.blocks(node, &inner)?;
        let pictures = Vec::from_iter(figures(&blocks).into_iter().cloned());
        let mut words = flattened(&blocks);
        if let Some(logo) = pictures.first().filter(|_| words.is_empty()) {
            words.push(Inline::plain(&logo.description));
        }
        Ok(vec![
            BlockKind::Heading(level, words),
            BlockKind::Figures(pictures),
        ])
    }

    /// A list, after whatever comes before its first item.
    fn list(&mut self, node: &DomNode, context: &PageContext) -> Result<Vec<BlockKind>> {
        let number = |node: &DomNode, name| node.get(name).parse::<i32>().ok().map(i64::from);
        let count = node.children.iter().filter(|it| it.is(&["li"])).count() as i64;
        let (first, step) = node.attribute("reversed").map_or((1, 1), |_| (count, -1));
        let mut next = number(node, "start").unwrap_or(first);
        let mut before = Vec::new();
        let mut list = List::default();
        for child in &node.children {
            if self.is_left_out(child, context) {
                continue;
            }
            if child.is(&["li"]) {
                next = number(child, "value").unwrap_or(next);
                list.items.push(ListItem {
                    own_label: node
                        .is(&["ol"])
                        .then(|| numeral(next, numerals(node)) + "."),
                    blocks: self.blocks(child, context)?,
                });
                next += step;
                continue;
            }
            let mut passage = Passage::default();
            self.node(child, context, &mut passage)?;
            let blocks = passage.finish().into_iter().map(|it| self.draft.block(it));
            (list
                .items
                .last_mut()
                .map_or(&mut before, |item| &mut item.blocks))
            .extend(blocks);
        }
        let mut kinds = kinds_of(before);
        kinds.push(BlockKind::List(list));
        Ok(kinds)
    }

    fn table(&mut self, node: &DomNode, context: &PageContext) -> Result<Vec<BlockKind>> {
        let mut kinds = Vec::new();
        let mut rows = Vec::new();
        let mut has_header = false;
        // The parser puts every row in a group.
        for group in &node.children {
            if group.is(&["caption"]) {
                kinds.extend(kinds_of(self.blocks(group, context)?));
                continue;
            }
            if self.is_left_out(group, context) {
                continue;
            }
            for row in group.children.iter().filter(|it| it.is(&["tr"])) {
                if self.is_left_out(row, context) {
                    continue;
                }
                let cells = Vec::from_iter(row.children.iter().filter(|it| it.is(&["td", "th"])));
                let is_headings = cells.len() > 1 && cells[1..].iter().all(|it| it.is(&["th"]));
                has_header |= rows.is_empty() && (is_headings || group.is(&["thead"]));
                let cells = cells.into_iter().map(|cell| self.cell(cell, context));
                rows.push(cells.collect::<Result<Vec<_>>>()?);
            }
        }
        if ["presentation", "none"].contains(&node.get("role"))
            || tables::is_layout(&rows, has_header)
        {
            kinds.extend(
                rows.into_iter()
                    .flatten()
                    .flat_map(|cell| kinds_of(cell.blocks)),
            );
        } else {
            kinds.extend(tables::data_table(rows, has_header));
        }
        Ok(kinds)
    }

    fn cell(&mut self, node: &DomNode, context: &PageContext) -> Result<MergedCell> {
        let span = |name| node.get(name).parse().unwrap_or(1);
        Ok(MergedCell {
            blocks: match self.is_left_out(node, context) {
                true => Vec::new(),
                false => self.blocks(node, context)?,
            },
            columns: span("colspan"),
            rows: span("rowspan"),
        })
    }

    /// MathML, by the text that the page gives for it. Its own signs would lose their places.
    fn formula(&mut self, node: &DomNode, context: &PageContext, passage: &mut Passage) {
        let annotation = node.find("annotation").map(DomNode::text);
        match node.attribute("alttext").or(annotation.as_deref()) {
            Some(text) => passage.add_text(text, &context.style),
            None => self.mark_missing("math", &node.text(), passage),
        }
    }

    /// An empty element that a style sheet fills with a symbol, as in `<i class="icon-wood">`.
    fn styled_symbol(&mut self, node: &DomNode, context: &PageContext, passage: &mut Passage) {
        let class = node.get("class");
        let is_icon = class.contains("icon") || class.contains("fa-") || node.get("role") == "img";
        // One with an id is a place for links to lead to, and "clearfix" only ends a float.
        let is_in_sentence = context.is_among_words
            && !context.is_in_heading
            && node.get("id").is_empty()
            && !class
                .split(' ')
                .any(|name| ["clear", "clearfix"].contains(&name));
        let names = [node.get("aria-label"), node.get("title"), class];
        if let Some(name) = names.into_iter().find(|name| !name.is_empty())
            && (is_icon || is_in_sentence)
            && node.get("aria-hidden") != "true"
        {
            self.mark_missing(name, name, passage);
        }
    }
}

/// How an `<ol>` writes 1.
fn numerals(list: &DomNode) -> char {
    let names = [
        ("lower-alpha", 'a'),
        ("lower-latin", 'a'),
        ("upper-alpha", 'A'),
        ("upper-latin", 'A'),
        ("lower-roman", 'i'),
        ("upper-roman", 'I'),
    ];
    let styled = names.iter().find(|it| list.get("style").contains(it.0));
    styled.map_or(list.get("type").parse().unwrap_or('1'), |it| it.1)
}

fn kinds_of(blocks: Vec<Block>) -> Vec<BlockKind> {
    blocks.into_iter().map(|block| block.kind).collect()
}

//! Builds the tree from tokens and from calls that open and close blocks. They may come in any
//! order, and no word is lost.

mod html;
mod inlines;

use inlines::InlineBuilder;

use super::element::TagEffect;
use super::{
    Block, BlockKind, Dialect, Inline, InlineStyle, List, ListItem, Markup, Table, Token,
    TokenKind, Tokenizer,
};
use crate::base::diag::{Diagnostic, Span, error};
use crate::base::limits;

/// What the words that are being read will become.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
    Paragraph,
    Heading(u8),
    Code,
}

/// A list, a table or a quotation that is still open.
struct Container {
    block: Block,
    /// Whether it was opened by an item or a cell, with no tag of its own.
    is_implied: bool,
    /// For an HTML list: how it counts.
    counter: Option<html::ListCounter>,
    /// For an HTML table: in each column, the first row that no cell above reaches into.
    free_rows: Vec<usize>,
}

/// A tree that is being built.
pub struct TreeBuilder {
    /// The place of what is being read.
    pub span: Span,
    pub words: InlineBuilder,
    /// The place where the current paragraph began.
    start: Option<Span>,
    leaf: Leaf,
    blocks: Vec<Block>,
    open: Vec<Container>,
    /// Whether a `<p>` is open, in which a new line is only a space.
    pub is_in_paragraph: bool,
    /// Set once the blocks are nested over the limit.
    pub fault: Option<Diagnostic>,
}

impl TreeBuilder {
    /// An empty tree.
    pub fn new(span: Span) -> Self {
        Self {
            span,
            words: InlineBuilder::default(),
            start: None,
            leaf: Leaf::Paragraph,
            blocks: Vec::new(),
            open: Vec::new(),
            is_in_paragraph: false,
            fault: None,
        }
    }

    /// Closes all that is open, and gives the blocks.
    pub fn finish(&mut self) -> Vec<Block> {
        self.close_to(0);
        std::mem::take(&mut self.blocks)
    }

    /// Adds a token. With `collapses`, any run of spaces and new lines is one space, as in HTML.
    pub fn token(&mut self, token: &Token, collapses: bool) {
        match &token.kind {
            TokenKind::NewLine => self.spaced("\n", collapses),
            TokenKind::Escaped(c) => self.text(c.encode_utf8(&mut [0; 4])),
            TokenKind::Entity(text) => self.text(text),
            TokenKind::Icon(name) => self.icon(name),
            TokenKind::StartEmphasis(style) => self.start_style(token.start, style.clone()),
            TokenKind::EndEmphasis(start) => self.words.end_effect(*start),
            TokenKind::Element(element, tag) => self.element(*element, tag),
            TokenKind::Style(style, tag) if tag.opens => {
                let style = InlineStyle {
                    named: vec![*style],
                    ..InlineStyle::default()
                };
                self.start_style(token.start, style);
            }
            TokenKind::Style(_, tag) => self.end_effect_of(tag),
            TokenKind::Anki(html) => self.anki_field(html),
            TokenKind::Hidden | TokenKind::Silent => {}
            TokenKind::Text
            | TokenKind::Pipe
            | TokenKind::NotObeyed(_)
            | TokenKind::NotAskedFor => {
                self.spaced(token.written, collapses);
            }
        }
    }

    /// Adds a field of an Anki note, and closes whatever the field leaves open.
    fn anki_field(&mut self, html: &str) {
        let depth = self.depth();
        self.words.enter_field();
        for token in Tokenizer::new(html, &Markup::default(), Dialect::Anki).all() {
            self.token(&token, true);
        }
        self.words.leave_field();
        if self.depth() > depth {
            self.close_to(depth);
        }
    }

    /// Sets the words in `style` until the effect with this `id` is ended.
    pub fn start_style(&mut self, id: usize, style: InlineStyle) {
        self.start.get_or_insert_with(|| self.span.clone());
        let effect = TagEffect {
            style,
            ..TagEffect::default()
        };
        self.words.start_effect(id, effect);
    }

    /// Adds text with its spaces as they are.
    pub fn text(&mut self, text: &str) {
        self.spaced(text, false);
    }

    /// Adds text, whose spaces may collapse.
    pub fn spaced(&mut self, text: &str, collapses: bool) {
        self.start.get_or_insert_with(|| self.span.clone());
        self.words.add(text, collapses);
    }

    /// Adds an icon.
    pub fn icon(&mut self, name: &str) {
        self.start.get_or_insert_with(|| self.span.clone());
        self.words.add_icon(name);
    }

    /// Ends the paragraph, and says what the next words are.
    pub fn start_leaf(&mut self, leaf: Leaf) {
        self.end_paragraph();
        self.leaf = leaf;
        self.start = (leaf != Leaf::Paragraph).then(|| self.span.clone());
    }

    /// Makes a block of the words so far, unless they are blank.
    pub fn end_paragraph(&mut self) {
        let words = self.words.take();
        let span = self.start.take();
        if let Some(span) = span.filter(|_| !words.iter().all(Inline::is_blank)) {
            let kind = match self.leaf {
                Leaf::Paragraph => BlockKind::Paragraph(words),
                Leaf::Heading(level) => BlockKind::Heading(level, words),
                Leaf::Code => BlockKind::Code(words),
            };
            self.destination().push(Block { kind, span });
        }
    }

    /// Adds a whole block.
    pub fn add(&mut self, kind: BlockKind) {
        self.end_paragraph();
        let span = self.span.clone();
        self.destination().push(Block { kind, span });
    }

    /// Where the next block goes. What comes before a list's first item, or a table's first row,
    /// goes in front of it.
    pub fn destination(&mut self) -> &mut Vec<Block> {
        let open = self.open.iter_mut().rev();
        let mut places = open.filter_map(|container| match &mut container.block.kind {
            BlockKind::Quote(blocks) | BlockKind::Callout(_, blocks) => Some(blocks),
            BlockKind::List(list) => Some(&mut list.items.last_mut()?.blocks),
            BlockKind::Table(table) => {
                let row = table.rows.last_mut()?;
                row.resize(row.len().max(1), Vec::new());
                row.last_mut()
            }
            _ => None,
        });
        places.next().unwrap_or(&mut self.blocks)
    }

    /// How many containers are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Opens an empty list, table, quotation or call-out.
    pub fn open(&mut self, kind: BlockKind) {
        self.start_leaf(Leaf::Paragraph);
        let limit = limits::NESTING;
        if self.depth() == limit {
            let deep = error!(
                Limit,
                "lists and quotations are nested over the limit of {limit} deep"
            );
            self.fault = Some(deep.at(&self.span).hint("flatten them").runaway());
            self.close_to(limit - 1);
        }
        let span = self.span.clone();
        self.open.push(Container {
            block: Block { kind, span },
            is_implied: false,
            counter: None,
            free_rows: Vec::new(),
        });
    }

    /// Ends the paragraph, and closes containers until only `depth` are open.
    pub fn close_to(&mut self, depth: usize) {
        self.start_leaf(Leaf::Paragraph);
        while self.depth() > depth
            && let Some(mut closed) = self.open.pop()
        {
            let is_empty = match &mut closed.block.kind {
                BlockKind::List(list) => {
                    if closed.counter.is_some_and(|it| it.counts_down_to_one) {
                        html::reverse_numbers(list);
                    }
                    list.items.is_empty()
                }
                BlockKind::Table(table) => {
                    table.has_header &= table.rows.first().is_some_and(|row| !row.is_empty());
                    table.rows.retain(|row| !row.is_empty());
                    table.rows.is_empty()
                }
                BlockKind::Quote(blocks) => blocks.is_empty(),
                _ => false,
            };
            if !is_empty {
                self.destination().push(closed.block);
            }
        }
    }

    /// The depth of the innermost container of this `kind`. The search stops at a table.
    fn innermost(&self, kind: &BlockKind) -> Option<usize> {
        let is_wanted =
            |own: &BlockKind| std::mem::discriminant(own) == std::mem::discriminant(kind);
        let stops = |own: &BlockKind| is_wanted(own) || matches!(own, BlockKind::Table(_));
        let index = self.open.iter().rposition(|open| stops(&open.block.kind))?;
        is_wanted(&self.open[index].block.kind).then_some(index)
    }

    /// Goes back out to the innermost container of this `kind`, or opens one.
    fn enter(&mut self, kind: BlockKind) -> &mut Container {
        let found = self.innermost(&kind);
        match found {
            Some(index) => self.close_to(index + 1),
            None => self.open(kind),
        }
        let container = self.open.last_mut().expect("one was found or opened");
        container.is_implied |= found.is_none();
        container
    }

    /// Starts an item of the innermost list. `label` is its number, if that is written out.
    pub fn start_item(&mut self, label: Option<String>) {
        if let BlockKind::List(list) = &mut self.enter(BlockKind::List(List::default())).block.kind
        {
            let usual = list.number(list.items.len());
            list.items.push(ListItem {
                own_label: label.filter(|label| Some(label) != usual.as_ref()),
                blocks: Vec::new(),
            });
        }
    }

    /// Gives the item that has just been started a label of its own, if there is such an item.
    pub fn label_item(&mut self, label: &str) -> bool {
        let innermost = self.open.last_mut().map(|open| &mut open.block.kind);
        if let Some(BlockKind::List(list)) = innermost
            && let Some(item) = list.items.last_mut()
            && item.blocks.is_empty()
            && self.words.is_empty()
        {
            item.own_label = Some(label.to_owned());
            list.first_number.get_or_insert(1);
            return true;
        }
        false
    }

    fn table(&mut self) -> &mut Table {
        match &mut self.enter(BlockKind::Table(Table::default())).block.kind {
            BlockKind::Table(table) => table,
            _ => unreachable!("a table was entered"),
        }
    }

    /// Starts a row of the innermost table.
    pub fn start_row(&mut self) {
        self.table().rows.push(Vec::new());
    }

    /// Starts a cell in the last row of the innermost table.
    pub fn start_cell(&mut self) {
        let rows = &mut self.table().rows;
        match rows.last_mut() {
            Some(row) => row.push(Vec::new()),
            None => rows.push(vec![Vec::new()]),
        }
    }

    /// Whether a list, a table or code is open, in which a line's start means nothing.
    pub fn is_in_structure(&self) -> bool {
        let is_quote = |open: &Container| matches!(open.block.kind, BlockKind::Quote(_));
        self.leaf == Leaf::Code || !self.open.iter().all(is_quote)
    }
}

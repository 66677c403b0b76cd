//! Obeys HTML's tags, as far as they shape the tree.

use super::{Leaf, TreeBuilder};
use crate::markup::element::TagEffect;
use crate::markup::{BlockKind, HtmlElement, HtmlTag, Inline, List, Table, numeral};

/// No cell reaches over more rows than this, or past this column.
const LARGEST_SPAN: usize = 32;

/// How an `<ol>` numbers its items.
pub struct ListCounter {
    next: i64,
    step: i64,
    /// The list's `type`: `1`, `a`, `A`, `i` or `I`.
    numerals: char,
    /// Whether the list is `reversed` with no `start`, so that its length gives the first number.
    pub counts_down_to_one: bool,
}

impl ListCounter {
    /// The label of the next item, which may have a `value` of its own.
    fn label(&mut self, value: Option<i32>) -> String {
        let number = value.map_or(self.next, i64::from);
        self.next = number + self.step;
        numeral(number, self.numerals) + "."
    }
}

/// Gives the first item the last one's number, and so on.
pub fn reverse_numbers(list: &mut List) {
    let numbers = Vec::from_iter((0..list.items.len()).map(|index| list.number(index)));
    for (item, number) in list.items.iter_mut().zip(numbers.into_iter().rev()) {
        item.own_label = number;
    }
}

fn number<T: std::str::FromStr>(tag: &HtmlTag, attribute: &str) -> Option<T> {
    tag.attribute(attribute)?.trim().parse().ok()
}

impl TreeBuilder {
    /// Opens or closes an element.
    pub(super) fn element(&mut self, element: HtmlElement, tag: &HtmlTag) {
        if !tag.opens {
            self.close_element(element);
            return self.end_effect_of(tag);
        }
        self.open_element(element, tag);
        // An unclosed item or cell ends at the next one, but nothing would end its effect.
        if tag.partner.is_some() || element == HtmlElement::Inline {
            self.words.start_effect(tag.range.start, TagEffect::of(tag));
        }
    }

    /// Ends the effect of the tag that this one closes.
    pub(super) fn end_effect_of(&mut self, closing: &HtmlTag) {
        if let Some(opening) = &closing.partner {
            self.words.end_effect(opening.start);
        }
    }

    fn open_element(&mut self, element: HtmlElement, tag: &HtmlTag) {
        match element {
            HtmlElement::Inline | HtmlElement::Foreign => {}
            HtmlElement::Bracketed(sign, _) => self.text(sign),
            HtmlElement::LineBreak => self.break_line(),
            HtmlElement::Rule => self.add(BlockKind::Rule),
            HtmlElement::Paragraph | HtmlElement::Division => {
                self.end_paragraph();
                self.is_in_paragraph |= element == HtmlElement::Paragraph;
            }
            HtmlElement::Heading(level) => self.start_leaf(Leaf::Heading(level)),
            HtmlElement::Code => self.start_leaf(Leaf::Code),
            HtmlElement::Quote => self.open(BlockKind::Quote(Vec::new())),
            HtmlElement::List => self.open_list(tag),
            HtmlElement::Item => {
                let list = self.enter(BlockKind::List(List::default()));
                let label = (list.counter.as_mut()).map(|own| own.label(number(tag, "value")));
                self.start_item(label);
            }
            HtmlElement::Table => self.open(BlockKind::Table(Table::default())),
            HtmlElement::Row => self.start_row(),
            HtmlElement::Cell => self.open_cell(tag),
        }
    }

    /// An item or a cell stays open until the next, since editors put inner lists after `</li>`.
    fn close_element(&mut self, element: HtmlElement) {
        let kind = match element {
            HtmlElement::Inline | HtmlElement::Foreign => return,
            HtmlElement::Bracketed(_, sign) => return self.text(sign),
            HtmlElement::LineBreak => return self.break_line(),
            HtmlElement::Heading(_) | HtmlElement::Code => return self.start_leaf(Leaf::Paragraph),
            HtmlElement::Quote => BlockKind::Quote(Vec::new()),
            HtmlElement::List => BlockKind::List(List::default()),
            HtmlElement::Item if self.open.last().is_some_and(|list| list.is_implied) => {
                BlockKind::List(List::default())
            }
            HtmlElement::Table => BlockKind::Table(Table::default()),
            _ => {
                self.is_in_paragraph &= element != HtmlElement::Paragraph;
                return self.end_paragraph();
            }
        };
        self.close_to(self.innermost(&kind).unwrap_or(self.depth()));
    }

    /// A break straight after a paragraph is a blank line under it.
    fn break_line(&mut self) {
        if !self.words.is_empty() {
            return self.words.break_line();
        }
        let innermost = self.open.last().map(|open| &open.block.kind);
        if !matches!(innermost, Some(BlockKind::Table(_)))
            && let Some(last) = self.destination().last_mut()
            && let BlockKind::Paragraph(words) | BlockKind::Code(words) = &mut last.kind
        {
            words.push(Inline::plain("\n"));
        }
    }

    fn open_list(&mut self, tag: &HtmlTag) {
        let first: i32 = number(tag, "start").unwrap_or(1);
        self.open(BlockKind::List(List {
            first_number: tag.is("ol").then_some(first.max(0) as u64),
            items: Vec::new(),
        }));
        let [is_reversed, has_start] =
            ["reversed", "start"].map(|name| tag.attribute(name).is_some());
        if let Some(list) = self.open.last_mut().filter(|_| tag.is("ol")) {
            list.counter = Some(ListCounter {
                next: first.into(),
                step: if is_reversed && has_start { -1 } else { 1 },
                counts_down_to_one: is_reversed && !has_start,
                numerals: number(tag, "type").unwrap_or('1'),
            });
        }
    }

    /// A cell that spans others is set in the first, and the rest are empty, so that later cells
    /// stay under their headings.
    fn open_cell(&mut self, tag: &HtmlTag) {
        self.start_cell();
        let Some(open) = self.open.last_mut() else {
            return;
        };
        let BlockKind::Table(table) = &mut open.block.kind else {
            return;
        };
        let row_index = table.rows.len() - 1;
        let row = &mut table.rows[row_index];
        let mut column = row.len() - 1;
        let later = open.free_rows.iter().skip(column);
        column += later.take_while(|&&free| free > row_index).count();
        row.resize(column + 1, Vec::new());

        let span = |name| number(tag, name).unwrap_or(1).clamp(1, LARGEST_SPAN);
        let end = (column + span("colspan")).min(LARGEST_SPAN);
        open.free_rows.resize(end.max(open.free_rows.len()), 0);
        open.free_rows[column.min(end)..end].fill(row_index + span("rowspan"));
        // The corner above a column of headings is often a plain cell.
        if row_index == 0 {
            table.has_header = tag.is("th") && (table.has_header || column <= 1);
        }
    }
}

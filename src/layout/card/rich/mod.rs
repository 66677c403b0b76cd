//! Sets rich text as rows: the lines of its passages, the rows of its tables, and its rules.

mod shape;
mod table;

use std::rc::Rc;

pub use shape::shape;
use shape::{Passage, Shaped};

use super::lines::{SetLine, SetParagraph, Setter};
use crate::base::geom::{Length, Rect, Size, point, pt, rect};
use crate::deck::Align;
use crate::layout::flow::{Hanging, Lane};
use crate::layout::text::Paragraph;

/// Between a bullet or a number and its words, in ems.
const AFTER_LABEL: f32 = 0.4;
/// The share of a paragraph's gap that parts the items of a list.
const ITEM_GAP: f32 = 0.4;
/// The weight of a rule, and of the line under a table's header.
const RULE: Length = pt(0.5);

/// Shaped blocks, which can be set at any size and width.
#[derive(Clone)]
pub struct RichText {
    blocks: Rc<[Shaped]>,
    /// Between paragraphs, in ems.
    gap: f32,
    /// Whether lists and tables start from the right.
    is_rtl: bool,
    /// All before this is on earlier faces.
    from: Cursor,
    /// What is left of the passage that it starts in.
    rest: Option<Paragraph>,
}

/// A place in a text at which a row starts.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cursor {
    block: usize,
    /// A piece of a passage, or a row of a table.
    at: usize,
}

/// A strip of the text that is never divided. Its lines and rules are placed from its top left.
#[derive(Default)]
pub struct Row<'a> {
    pub start: Cursor,
    pub lines: Vec<SetLine<'a>>,
    pub rules: Vec<Rect>,
    /// The width that it needs, and its height.
    pub size: Size,
    /// The room above it, unless it is the first.
    pub gap: Length,
    /// Whether a face had better not end with it.
    pub holds_next: bool,
}

/// The width and the type in which rows are set.
#[derive(Clone, Copy)]
pub struct Column {
    pub setter: Setter,
    pub width: Length,
    pub align: Align,
    /// Whether the type can get no smaller.
    pub is_at_floor: bool,
}

impl RichText {
    /// `gap` is between paragraphs, in ems.
    pub fn new(blocks: Vec<Shaped>, gap: f32, is_rtl: bool) -> Self {
        Self {
            blocks: blocks.into(),
            gap,
            is_rtl,
            from: Cursor::default(),
            rest: None,
        }
    }

    /// Leaves out all before `from`, or all there is.
    pub fn resume(&mut self, from: Option<Cursor>) {
        self.from = from.unwrap_or(Cursor {
            block: self.blocks.len(),
            at: 0,
        });
        if let Some(Shaped::Passage(passage)) = self.blocks.get(self.from.block) {
            self.rest = Some(passage.words.starting_at(self.from.at));
        }
    }

    /// The rows, from top to bottom.
    pub fn rows(&self, column: Column) -> Vec<Row<'_>> {
        let whole = Lane {
            x: Length::ZERO,
            width: column.width,
            is_rtl: self.is_rtl,
        };
        let lists = self.lists(whole, column.setter);
        let mut rows = Vec::new();
        for (index, block) in self.blocks.iter().enumerate().skip(self.from.block) {
            let start = if index == self.from.block {
                self.from
            } else {
                Cursor {
                    block: index,
                    at: 0,
                }
            };
            let mut own = match block {
                Shaped::Passage(passage) => {
                    let list = passage.depth.checked_sub(1).map(|level| lists[level]);
                    self.passage(passage, start, list, column)
                }
                Shaped::Table(table) => table.set(start, whole, column),
                Shaped::Rule => vec![rule(start, column)],
            };
            if let Some(first) = own.first_mut()
                && !rows.is_empty()
            {
                first.gap = column.setter.type_size * self.gap_above(index);
            }
            rows.append(&mut own);
        }
        rows
    }

    /// In ems. A list keeps close together, and close to the line that leads into it.
    fn gap_above(&self, index: usize) -> f32 {
        let [Shaped::Passage(above), Shaped::Passage(own)] = &self.blocks[index - 1..=index] else {
            return self.gap;
        };
        if own.is_tight {
            return 0.0;
        }
        if own.depth > 0 && (above.depth > 0 || above.leads) {
            return self.gap * ITEM_GAP;
        }
        self.gap
    }

    /// Where the lists stand at each depth. The widest label of the whole text decides, so that they
    /// stand there on every face.
    fn lists(&self, mut lane: Lane, setter: Setter) -> Vec<Hanging> {
        let mut widest = Vec::new();
        for block in self.blocks.iter() {
            if let Shaped::Passage(passage) = block
                && let Some(label) = &passage.label
            {
                widest.resize(passage.depth.max(widest.len()), Length::ZERO);
                let own = &mut widest[passage.depth - 1];
                *own = setter.measure(label, Length::INFINITE).w.max(*own);
            }
        }
        let em = setter.type_size;
        let mut lists = Vec::with_capacity(widest.len());
        for width in widest {
            lane = lists
                .push_mut(Hanging::new(lane, width, em * AFTER_LABEL, em))
                .item;
        }
        lists
    }

    fn passage<'a>(
        &'a self,
        passage: &'a Passage,
        start: Cursor,
        list: Option<Hanging>,
        column: Column,
    ) -> Vec<Row<'a>> {
        let Column { setter, align, .. } = column;
        let (left, room, align) = match list.map(|list| list.item) {
            Some(lane) if matches!(align, Align::Start | Align::Centre) => {
                (lane.x, lane.width, lane.start_side())
            }
            Some(lane) => (lane.x, lane.width, align),
            None if passage.is_code => (Length::ZERO, column.width, Align::Start),
            None => (Length::ZERO, column.width, align),
        };
        let indent = if list.is_some() {
            column.width - room
        } else {
            Length::ZERO
        };
        let rest = self.rest.as_ref().filter(|_| start == self.from);
        let set = setter.set(rest.unwrap_or(&passage.words), room, align);

        let count = set.lines.len();
        let mut rows = Vec::with_capacity(count);
        for (index, mut line) in set.lines.into_iter().enumerate() {
            line.shift(point(left, -line.area.y));
            let is_last = index + 1 == count;
            rows.push(Row {
                start: Cursor {
                    at: start.at + line.line.start(),
                    ..start
                },
                size: Size {
                    w: indent + setter.type_size * line.line.width,
                    h: line.area.h,
                },
                // Neither its first line nor its last is to stand alone.
                holds_next: if is_last {
                    passage.leads
                } else {
                    index == 0 || index + 2 == count
                },
                lines: vec![line],
                ..Row::default()
            });
        }
        if let Some((label, list)) = passage.label.as_ref().zip(list)
            && start.at == 0
        {
            if rows.is_empty() {
                rows.push(Row {
                    start,
                    ..Row::default()
                });
            }
            hang(label, list, setter, &mut rows[0]);
        }
        rows
    }
}

/// Sets a bullet or a number in an item's first row.
fn hang<'a>(label: &'a Paragraph, list: Hanging, setter: Setter, row: &mut Row<'a>) {
    let lane = list.label;
    let side = if list.shares_line {
        lane.end_side()
    } else {
        lane.start_side()
    };
    for mut line in setter.set(label, lane.width, side).lines {
        let mut drop = Length::ZERO;
        if let Some(words) = row.lines.first().filter(|_| list.shares_line) {
            drop = words.baseline(setter.type_size) - line.baseline(setter.type_size);
        } else {
            for words in &mut row.lines {
                words.shift(point(Length::ZERO, line.area.h));
            }
            row.size.h += line.area.h;
            row.size.w = row.size.w.max(setter.type_size * line.line.width);
        }
        line.shift(point(lane.x, drop));
        row.lines.insert(0, line);
    }
}

fn rule<'a>(start: Cursor, column: Column) -> Row<'a> {
    let height = column.setter.type_size * 0.3;
    Row {
        start,
        rules: vec![rect(
            Length::ZERO,
            (height - RULE) / 2.0,
            column.width,
            RULE,
        )],
        size: Size {
            w: Length::ZERO,
            h: height,
        },
        holds_next: true,
        ..Row::default()
    }
}

/// The lines of the rows, one under another from the origin. Their rules are added to `rules`.
pub fn stack<'a>(rows: Vec<Row<'a>>, rules: &mut Vec<Rect>) -> SetParagraph<'a> {
    let size = extent(&rows);
    let mut lines = Vec::with_capacity(rows.len());
    let mut top = Length::ZERO;
    for row in rows {
        top += row.gap;
        for mut line in row.lines {
            line.shift(point(Length::ZERO, top));
            lines.push(line);
        }
        for rule in row.rules {
            rules.push(Rect {
                y: top + rule.y,
                ..rule
            });
        }
        top += row.size.h;
    }
    SetParagraph { lines, size }
}

/// The room that rows take, one under another.
pub fn extent(rows: &[Row]) -> Size {
    let mut extent = Size::default();
    for row in rows {
        extent.w = extent.w.max(row.size.w);
        extent.h += row.gap + row.size.h;
    }
    extent
}

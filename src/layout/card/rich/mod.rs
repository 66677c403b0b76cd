//! Sets rich text as rows: the lines of its passages, the rows of its tables, and its rules.
//! A row is never divided, so a text continues on the next face from the start of a row.

mod shape;
mod table;

use std::rc::Rc;

pub use shape::shape;
use shape::{Passage, ShapedBlock};

use super::lines::{LineSetter, SetLine, SetParagraph};
use crate::base::geom::{Length, Rect, Size, point, pt, rect, size};
use crate::deck::Align;
use crate::layout::flow::{HangingList, Lane};
use crate::layout::text::{Paragraph, TextLine};

/// Between a bullet or a number and its words, in ems.
const AFTER_LABEL: f32 = 0.4;
/// The share of a paragraph's gap that parts the items of a list.
const ITEM_GAP: f32 = 0.4;
/// The weight of a rule, and of the line under a table's header.
const RULE: Length = pt(0.5);

/// Shaped blocks, which can be set at any size and width.
#[derive(Clone)]
pub struct RichText {
    blocks: Rc<[ShapedBlock]>,
    /// The widest bullet or number at each depth of the lists, in ems. It is that of the whole
    /// text, so that lists have the same indent on every face.
    label_widths: Vec<f32>,
    /// Between paragraphs, in ems.
    gap: f32,
    /// Whether lists and tables start from the right.
    is_rtl: bool,
    /// All before this is on earlier faces.
    from: TextCursor,
    /// What is left of a passage that `from` is in the middle of.
    rest: Option<Paragraph>,
}

/// A place in a text at which a row starts.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TextCursor {
    block: usize,
    /// A piece of a passage, or a row of a table.
    at: usize,
}

/// A strip of the text that is never divided. Its lines and rules are placed from its top left.
#[derive(Default)]
pub struct TextRow<'a> {
    pub start: TextCursor,
    pub lines: Vec<SetLine<'a>>,
    pub rules: Vec<Rect>,
    /// The width that it needs, and its height.
    pub size: Size,
    /// The room above it, unless it is the first.
    pub gap: Length,
    /// Whether ending a face with this row would strand a heading or a line.
    pub keep_with_next: bool,
}

/// The width and the type in which rows are set.
#[derive(Clone, Copy)]
pub struct TextColumn {
    pub setter: LineSetter,
    pub width: Length,
    pub align: Align,
    /// Whether the type can get no smaller.
    pub is_at_floor: bool,
}

/// Collects rows until they are higher than a limit.
struct RowList<'a> {
    rows: Vec<TextRow<'a>>,
    height: Length,
    limit: Length,
    /// The gap above the next row.
    gap: Length,
}

impl<'a> RowList<'a> {
    fn push(&mut self, mut row: TextRow<'a>) {
        row.gap = std::mem::take(&mut self.gap);
        self.height += row.gap + row.size.h;
        self.rows.push(row);
    }

    fn is_full(&self) -> bool {
        !self.rows.is_empty() && !self.height.fits(self.limit)
    }
}

impl RichText {
    /// `gap` is between paragraphs, in ems.
    pub fn new(blocks: Vec<ShapedBlock>, gap: f32, is_rtl: bool) -> Self {
        let mut label_widths = Vec::new();
        for block in &blocks {
            if let ShapedBlock::Passage(passage) = block
                && let Some(label) = &passage.label
            {
                label_widths.resize(passage.depth.max(label_widths.len()), 0.0);
                let widest = &mut label_widths[passage.depth - 1];
                *widest = TextLine::widest(&label.lines(f32::INFINITY)).max(*widest);
            }
        }
        Self {
            blocks: blocks.into(),
            label_widths,
            gap,
            is_rtl,
            from: TextCursor::default(),
            rest: None,
        }
    }

    /// Leaves out all before `from`, or all there is.
    pub fn resume(&mut self, from: Option<TextCursor>) {
        self.from = from.unwrap_or(TextCursor {
            block: self.blocks.len(),
            at: 0,
        });
        self.rest = match self.blocks.get(self.from.block) {
            Some(ShapedBlock::Passage(passage)) if self.from.at > 0 => {
                Some(passage.words.starting_at(self.from.at))
            }
            _ => None,
        };
    }

    /// The rows from the top, as far as the first that does not fit in `height`.
    pub fn rows(&self, column: TextColumn, height: Length) -> Vec<TextRow<'_>> {
        let whole = Lane {
            x: Length::ZERO,
            width: column.width,
            is_rtl: self.is_rtl,
        };
        let em = column.setter.type_size;
        let mut list = RowList {
            rows: Vec::with_capacity(16),
            height: Length::ZERO,
            limit: height,
            gap: Length::ZERO,
        };
        let mut start = self.from;
        while let Some(block) = self.blocks.get(start.block).filter(|_| !list.is_full()) {
            if !list.rows.is_empty() {
                list.gap = em * self.gap_above(start.block);
            }
            match block {
                ShapedBlock::Passage(passage) => {
                    let hanging = self.hanging(passage.depth, whole, em);
                    self.passage(passage, start, hanging, column, &mut list);
                }
                ShapedBlock::Table(table) => table.set(start, whole, column, &mut list),
                ShapedBlock::Rule => list.push(rule(start, column)),
            }
            (start.block, start.at) = (start.block + 1, 0);
        }
        list.rows
    }

    /// In ems. A list's items are close to each other, and to the line that introduces them.
    fn gap_above(&self, index: usize) -> f32 {
        let [ShapedBlock::Passage(above), ShapedBlock::Passage(own)] =
            &self.blocks[index - 1..=index]
        else {
            return self.gap;
        };
        if own.is_tight {
            return 0.0;
        }
        if own.depth > 0 && (above.depth > 0 || above.introduces) {
            return self.gap * ITEM_GAP;
        }
        self.gap
    }

    /// Where the labels and items stand inside `depth` lists. `None` outside any list.
    fn hanging(&self, depth: usize, whole: Lane, em: Length) -> Option<HangingList> {
        let mut list: Option<HangingList> = None;
        for &width in &self.label_widths[..depth] {
            let lane = list.map_or(whole, |outer| outer.item);
            list = Some(HangingList::new(lane, em * width, em * AFTER_LABEL, em));
        }
        list
    }

    fn passage<'a>(
        &'a self,
        passage: &'a Passage,
        start: TextCursor,
        list: Option<HangingList>,
        column: TextColumn,
        rows: &mut RowList<'a>,
    ) {
        let TextColumn { setter, align, .. } = column;
        let (left, room, align) = match list.map(|list| list.item) {
            Some(lane) if matches!(align, Align::Start | Align::Centre) => {
                (lane.x, lane.width, lane.start_side())
            }
            Some(lane) => (lane.x, lane.width, align),
            None if passage.is_code => (Length::ZERO, column.width, Align::Start),
            None => (Length::ZERO, column.width, align),
        };
        let indent = column.width - room;
        let rest = self.rest.as_ref().filter(|_| start == self.from);
        let set = setter.set(rest.unwrap_or(&passage.words), room, align);

        let count = set.lines.len();
        let mut label = passage.label.as_ref().zip(list).filter(|_| start.at == 0);
        let mut push = |mut row| {
            if let Some((label, list)) = label.take() {
                hang(label, list, setter, &mut row);
            }
            rows.push(row);
            rows.is_full()
        };
        if count == 0 && passage.label.is_some() {
            push(TextRow {
                start,
                ..TextRow::default()
            });
        }
        for (index, mut line) in set.lines.into_iter().enumerate() {
            line.shift(point(left, -line.area.y));
            let is_full = push(TextRow {
                start: TextCursor {
                    at: line.line.start(),
                    ..start
                },
                size: size(indent + setter.type_size * line.line.width, line.area.h),
                // Neither the first line nor the last should stand alone on a face.
                keep_with_next: if index + 1 == count {
                    passage.introduces
                } else {
                    index == 0 || index + 2 == count
                },
                lines: vec![line],
                ..TextRow::default()
            });
            if is_full {
                break;
            }
        }
    }
}

/// Sets a bullet or a number in an item's first row.
fn hang<'a>(label: &'a Paragraph, list: HangingList, setter: LineSetter, row: &mut TextRow<'a>) {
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

fn rule<'a>(start: TextCursor, column: TextColumn) -> TextRow<'a> {
    let height = column.setter.type_size * 0.3;
    let top = (height - RULE) / 2.0;
    TextRow {
        start,
        rules: vec![rect(Length::ZERO, top, column.width, RULE)],
        size: size(Length::ZERO, height),
        keep_with_next: true,
        ..TextRow::default()
    }
}

/// The lines of the rows, one under another from the origin. Their rules are added to `rules`.
pub fn stack<'a>(rows: Vec<TextRow<'a>>, rules: &mut Vec<Rect>) -> SetParagraph<'a> {
    let size = extent(&rows);
    let mut lines = Vec::with_capacity(rows.len());
    let mut top = Length::ZERO;
    for row in rows {
        top += row.gap;
        for mut line in row.lines {
            line.shift(point(Length::ZERO, top));
            lines.push(line);
        }
        rules.extend(
            row.rules
                .iter()
                .map(|rule| rule.size().at(rule.x, top + rule.y)),
        );
        top += row.size.h;
    }
    SetParagraph { lines, size }
}

/// The room that rows take, one under another.
pub fn extent(rows: &[TextRow]) -> Size {
    let mut extent = Size::default();
    for row in rows {
        extent.w = extent.w.max(row.size.w);
        extent.h += row.gap + row.size.h;
    }
    extent
}

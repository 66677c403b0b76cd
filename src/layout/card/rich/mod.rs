//! Sets rich text as rows: the lines of its passages, the rows of its tables, and its rules.

mod table;

use super::lines::{SetLine, SetParagraph, Setter};
use crate::deck::Align;
use crate::geom::{Length, Rect, Size, point, pt, rect};
use crate::layout::text::Paragraph;
use crate::source::markup::rich::{Block, Passage};

/// Between a bullet or a number and its words, in ems.
const AFTER_MARKER: f32 = 0.4;
/// The share of a paragraph's gap that parts the items of a list.
const ITEM_GAP: f32 = 0.4;
/// The weight of a rule, and of the line under a table's header.
const RULE: Length = pt(0.5);

/// Shaped blocks, which can be set at any size and width.
pub struct RichText {
    blocks: Vec<Block>,
    /// The words of the blocks.
    paragraphs: Vec<Paragraph>,
    /// Between paragraphs, in ems.
    gap: f32,
    /// Whether lists and tables start from the right.
    is_rtl: bool,
    /// All before this is on earlier faces.
    from: Cursor,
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
    /// `paragraphs` are the shaped texts that `blocks` refer to.
    pub fn new(blocks: Vec<Block>, paragraphs: Vec<Paragraph>, gap: f32, is_rtl: bool) -> Self {
        Self {
            blocks,
            paragraphs,
            gap,
            is_rtl,
            from: Cursor::default(),
        }
    }

    /// Leaves out all before `from`, or all there is.
    pub fn resume(&mut self, from: Option<Cursor>) {
        self.from = from.unwrap_or(Cursor {
            block: self.blocks.len(),
            at: 0,
        });
        if let Some(Block::Passage(passage)) = self.blocks.get(self.from.block) {
            self.paragraphs[passage.words].skip(self.from.at);
        }
    }

    /// The rows, from top to bottom.
    pub fn rows(&self, column: Column) -> Vec<Row<'_>> {
        let indents = self.indents(column.setter);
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
                Block::Passage(passage) => self.passage(passage, start, indents, column),
                Block::Table(table) => self.table(table, start, column),
                Block::Rule => vec![rule(start, column)],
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
        let [Block::Passage(above), Block::Passage(own)] = self.blocks[index - 1..=index] else {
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

    /// Where the words start at each depth. The widest marker of the whole text decides, so that
    /// they start there on every face.
    fn indents(&self, setter: Setter) -> [Length; 3] {
        let mut indents = [Length::ZERO; 3];
        for block in &self.blocks {
            if let Block::Passage(passage) = block
                && let Some(marker) = passage.marker
            {
                let width = setter.measure(&self.paragraphs[marker], Length::INFINITE).w;
                let indent = &mut indents[passage.depth];
                *indent = indent.max(width + setter.type_size * AFTER_MARKER);
            }
        }
        indents[2] += indents[1];
        indents
    }

    fn passage(
        &self,
        passage: &Passage,
        start: Cursor,
        indents: [Length; 3],
        column: Column,
    ) -> Vec<Row<'_>> {
        let Column {
            setter,
            width,
            mut align,
            ..
        } = column;
        if passage.depth > 0 && matches!(align, Align::Start | Align::Centre) {
            align = self.start_side();
        }
        let indent = indents[passage.depth];
        let room = (width - indent).max(Length::ZERO);
        let set = setter.set(&self.paragraphs[passage.words], room, align);

        let count = set.lines.len();
        let mut rows = Vec::with_capacity(count);
        for (index, mut line) in set.lines.into_iter().enumerate() {
            line.shift(point(self.mirrored(indent, room, width), -line.area.y));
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
        if let Some(marker) = passage.marker
            && start.at == 0
        {
            if rows.is_empty() {
                rows.push(Row {
                    start,
                    ..Row::default()
                });
            }
            self.hang(&self.paragraphs[marker], indent, column, &mut rows[0]);
        }
        rows
    }

    /// Sets a bullet or a number just before the indent of an item's first row.
    fn hang<'a>(&self, marker: &'a Paragraph, indent: Length, column: Column, row: &mut Row<'a>) {
        let Column { setter, width, .. } = column;
        let room = indent - setter.type_size * AFTER_MARKER;
        let align = if self.is_rtl {
            Align::Left
        } else {
            Align::Right
        };
        for mut line in setter.set(marker, room, align).lines {
            line.shift(point(
                self.mirrored(Length::ZERO, room, width),
                Length::ZERO,
            ));
            match row.lines.first() {
                Some(words) => {
                    let drop = words.baseline(setter.type_size) - line.baseline(setter.type_size);
                    line.shift(point(Length::ZERO, drop));
                }
                None => {
                    row.size = Size {
                        w: indent,
                        h: line.area.h,
                    }
                }
            }
            row.lines.insert(0, line);
        }
    }

    fn start_side(&self) -> Align {
        if self.is_rtl {
            Align::Right
        } else {
            Align::Left
        }
    }

    /// The left edge of something `own` wide, which is `inset` from where a `whole` line starts.
    fn mirrored(&self, inset: Length, own: Length, whole: Length) -> Length {
        if self.is_rtl {
            whole - inset - own
        } else {
            inset
        }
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

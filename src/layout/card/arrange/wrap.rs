//! A stack that starts a new line when it runs out of room. A line is a row or a column.

use std::ops::Range;

use super::{CardItem, ItemBoxes, ItemStack, MeasureAt, axis_of};
use crate::base::geom::{Extent, Length, Rect, Size};
use crate::deck::StackDirection;
use crate::layout::axis::Axis;

/// How many sizes are tried between that of text in full and that of text at its floor.
const SHRINKING_STEPS: u8 = 16;

/// The items of a stack that wraps, and the room that they share.
pub struct WrapStack<'a> {
    children: &'a [CardItem<'a>],
    along: Axis,
    gap: Extent,
    room: Size,
}

/// Items that stand side by side, and the room that they take.
struct WrapLine {
    items: Range<usize>,
    size: Size,
}

impl<'a> WrapStack<'a> {
    /// `room` is what lies inside the stack's padding.
    pub fn new(
        children: &'a [CardItem<'a>],
        direction: StackDirection,
        gap: Extent,
        room: Size,
    ) -> Self {
        Self {
            children,
            along: axis_of(direction),
            gap,
            room,
        }
    }

    /// The room that its content asks for.
    pub(super) fn measure(&self, at_size: MeasureAt) -> Size {
        self.extent(&self.lines(&self.sizes(at_size)))
    }

    /// `align` is the share of spare room that goes before the items, across and down.
    pub fn arrange(&self, area: Rect, align: [f32; 2]) -> ItemBoxes {
        let aside = self.along.other();
        let mut sizes = self.fitting_sizes();
        let fits = self.holds(&sizes);
        let lines = self.lines(&sizes);
        let spare = (self.room[aside] - self.extent(&lines)[aside]).max(Length::ZERO);

        let mut boxes = Vec::with_capacity(sizes.len());
        let mut at = aside.start_of(area) + spare * aside.pick(align);
        for line in lines {
            let thickness = line.size[aside];
            let mut strip = area;
            *aside.pick([&mut strip.x, &mut strip.y]) = at;
            *aside.pick([&mut strip.w, &mut strip.h]) = thickness;

            let children = &self.children[line.items.clone()];
            let sizes = &mut sizes[line.items];
            for (child, own) in children.iter().zip(&mut *sizes) {
                if aside.pick(child.size).is_none() {
                    own[aside] = child.room(aside, strip.size());
                }
            }
            let stack = ItemStack::new(children, strip, self.along, self.gap);
            stack.grow(sizes);
            boxes.extend(stack.line_up(sizes, self.along.pick(align)));
            at += thickness + self.gap();
        }
        ItemBoxes { boxes, fits }
    }

    fn gap(&self) -> Length {
        self.gap.of(self.room[self.along])
    }

    fn sizes(&self, at_size: MeasureAt) -> Vec<Size> {
        let mut sizes = Vec::with_capacity(self.children.len());
        for child in self.children {
            let given = Axis::BOTH.map(|axis| child.given_side(axis, self.room));
            let mut own = child.measure_in_row(given, self.room, self.along, at_size);
            own[self.along] = child.clamped(own[self.along], self.room[self.along]);
            sizes.push(own);
        }
        sizes
    }

    /// The items' sizes, with all text shrunk alike and no further than it must be.
    fn fitting_sizes(&self) -> Vec<Size> {
        let full = self.sizes(MeasureAt::Full);
        if self.holds(&full) {
            return full;
        }
        let least = self.sizes(MeasureAt::Floor);
        for step in 1..SHRINKING_STEPS {
            let share = f32::from(step) / f32::from(SHRINKING_STEPS);
            let mut sizes = full.clone();
            for (own, least) in sizes.iter_mut().zip(&least) {
                own.w -= (own.w - least.w) * share;
                own.h -= (own.h - least.h) * share;
            }
            if self.holds(&sizes) {
                return sizes;
            }
        }
        least
    }

    fn holds(&self, sizes: &[Size]) -> bool {
        let needed = self.extent(&self.lines(sizes));
        needed.w.fits(self.room.w) && needed.h.fits(self.room.h)
    }

    /// Puts as many items on each line as it holds, and always one.
    fn lines(&self, sizes: &[Size]) -> Vec<WrapLine> {
        let along = self.along;
        let aside = along.other();
        let mut lines: Vec<WrapLine> = Vec::new();
        for (index, (child, mut own)) in self.children.iter().zip(sizes.to_vec()).enumerate() {
            own[aside] = child.reach(aside, own, self.room);
            let step = self.gap() + own[along];
            match lines.last_mut() {
                Some(line) if (line.size[along] + step).fits(self.room[along]) => {
                    line.items.end += 1;
                    line.size[along] += step;
                    line.size[aside] = line.size[aside].max(own[aside]);
                }
                _ => lines.push(WrapLine {
                    items: index..index + 1,
                    size: own,
                }),
            }
        }
        lines
    }

    fn extent(&self, lines: &[WrapLine]) -> Size {
        let aside = self.along.other();
        let mut total = Size::default();
        total[aside] = self.gap() * lines.len().saturating_sub(1) as f32;
        for line in lines {
            total[self.along] = total[self.along].max(line.size[self.along]);
            total[aside] += line.size[aside];
        }
        total
    }
}

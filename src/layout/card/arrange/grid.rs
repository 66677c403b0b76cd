//! Lays a group's items in cells of equal width, row by row.

use super::{CardItem, ItemBoxes, MeasureAt};
use crate::base::geom::{Extent, Length, Rect, Size, rect, size};
use crate::deck::Dimension;
use crate::layout::axis::Axis;

/// The items of a grid, and the room that they share.
pub struct ItemGrid<'a> {
    children: &'a [CardItem<'a>],
    columns: usize,
    gap: Length,
    /// A cell's width, and the whole grid's height.
    room: Size,
    /// Whether each row is as high as its own content. Otherwise all are equal.
    fits_rows: bool,
}

impl<'a> ItemGrid<'a> {
    /// The grid that `group` makes of its `children`, in the `room` inside its padding.
    pub fn new(
        group: &CardItem,
        children: &'a [CardItem<'a>],
        columns: usize,
        gap: Extent,
        room: Size,
    ) -> Self {
        let gap = gap.of(room.w);
        let cell_width = (room.w - gap * (columns - 1) as f32) / columns as f32;
        Self {
            children,
            columns,
            gap,
            room: size(cell_width.max(Length::ZERO), room.h),
            fits_rows: matches!(Axis::Down.pick(group.size), Some(Dimension::Auto)),
        }
    }

    /// The room that its content asks for.
    pub(super) fn measure(&self, width_is_known: bool, at_size: MeasureAt) -> Size {
        let rows = self.rows(width_is_known, at_size);
        let mut largest = Size::default();
        for row in &rows {
            largest = size(largest.w.max(row.w), largest.h.max(row.h));
        }
        let height = if self.fits_rows {
            rows.iter().map(|row| row.h).sum()
        } else {
            largest.h * rows.len() as f32
        };
        let width = largest.w * self.columns as f32 + self.gaps(self.columns);
        size(width, height + self.gaps(rows.len()))
    }

    /// `align` is the share of a short last row's spare room that goes before it.
    pub fn arrange(&self, area: Rect, align: f32) -> ItemBoxes {
        let pitch = self.room.w + self.gap;
        let mut boxes = Vec::with_capacity(self.children.len());
        let mut fits = true;
        let mut y = area.y;
        for (row, height) in self.children.chunks(self.columns).zip(self.heights()) {
            let mut x = area.x + pitch * ((self.columns - row.len()) as f32 * align);
            for child in row {
                let cell = rect(x, y, self.room.w, height);
                let own = child.place(cell);
                fits &= cell.w > Length::ZERO && own.w.fits(cell.w) && own.h.fits(cell.h);
                fits &= cell.bottom().fits(area.bottom());
                boxes.push(own);
                x += pitch;
            }
            y += height + self.gap;
        }
        ItemBoxes { boxes, fits }
    }

    fn gaps(&self, count: usize) -> Length {
        self.gap * count.saturating_sub(1) as f32
    }

    /// The height of each row. Where rows that fit their content are short of room, text gives it
    /// up in proportion to how much it can spare.
    fn heights(&self) -> Vec<Length> {
        let count = self.children.len().div_ceil(self.columns);
        let room = (self.room.h - self.gaps(count)).max(Length::ZERO);
        if !self.fits_rows {
            return vec![room / count as f32; count];
        }
        let measure = |at_size| Vec::from_iter(self.rows(true, at_size).iter().map(|row| row.h));
        let mut heights = measure(MeasureAt::Full);
        let total: Length = heights.iter().copied().sum();
        if total.fits(room) {
            return heights;
        }
        let least = measure(MeasureAt::Floor);
        let give = total - least.iter().copied().sum::<Length>();
        let excess = total - room;
        let share = if give > excess { excess / give } else { 1.0 };
        for (height, least) in heights.iter_mut().zip(least) {
            *height -= (*height - least) * share;
        }
        heights
    }

    /// For each row, the least cell that would hold any of its items.
    fn rows(&self, width_is_known: bool, at_size: MeasureAt) -> Vec<Size> {
        let mut rows = Vec::new();
        for row in self.children.chunks(self.columns) {
            let mut cell = Size::default();
            for child in row {
                let own = self.measure_item(child, width_is_known, at_size);
                for axis in Axis::BOTH {
                    cell[axis] = cell[axis].max(child.reach(axis, own, self.room));
                }
            }
            rows.push(cell);
        }
        rows
    }

    fn measure_item(&self, child: &CardItem, width_is_known: bool, at_size: MeasureAt) -> Size {
        let width = if width_is_known {
            child.known_side(Axis::Across, self.room, None)
        } else {
            child.given_side(Axis::Across, self.room)
        };
        // A percentage is of the row, and so cannot say how high the row is.
        let height = match Axis::Down.pick(child.size) {
            Some(Dimension::Given(extent)) if extent.share == 0.0 => Some(extent.fixed),
            _ => None,
        };
        child.measure_in_row([width, height], self.room, Axis::Across, at_size)
    }
}

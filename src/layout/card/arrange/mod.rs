//! Gives each item its box: by anchor and offset, one after another in a stack, or in a grid.

mod grid;
mod stack;
mod wrap;

use super::resolve::{CardItem, GroupBlock, GroupFlow, ItemBody};
use super::text::TextBlock;
use crate::base::diag::{Diagnostic, error};
use crate::base::geom::{Extent, Length, Rect, Size, size};
use crate::deck::{Dimension, ItemContent, StackDirection};
use crate::layout::axis::Axis;
use grid::ItemGrid;
use stack::ItemStack;
use wrap::WrapStack;

/// Whether text is measured at its full size or at its floor.
#[derive(Clone, Copy)]
enum MeasureAt {
    Full,
    Floor,
}

fn axis_of(direction: StackDirection) -> Axis {
    if direction == StackDirection::Right {
        Axis::Across
    } else {
        Axis::Down
    }
}

impl CardItem<'_> {
    /// Its box in a group that is not a stack.
    pub fn place(&self, parent: Rect) -> Rect {
        let own = self.measure(parent.size(), None, MeasureAt::Full);
        let x = self.start(Axis::Across, own, parent);
        let y = self.start(Axis::Down, own, parent);
        own.at(x, y)
    }

    /// What its padding leaves of its box.
    pub fn inside_padding(&self, area: Rect) -> Rect {
        let Size { w, h } = self.padding;
        area.grown([-w, -h, -w, -h])
    }

    /// Offsets run inwards from the anchored edge, and right or down from the middle.
    fn start(&self, axis: Axis, own: Size, parent: Rect) -> Length {
        let whole = parent.size()[axis];
        let anchor = self.anchor_on(axis);
        let anchored = axis.start_of(parent) + (whole - own[axis]) * anchor;
        let offset = self.offset_on(axis, whole);
        if anchor == 1.0 {
            anchored - offset
        } else {
            anchored + offset
        }
    }

    /// Its size in `parent`. Along a stack, an unset side is as long as the content.
    fn measure(&self, parent: Size, stack: Option<Axis>, at_size: MeasureAt) -> Size {
        let width = self.known_side(Axis::Across, parent, stack);
        let height = self.known_side(Axis::Down, parent, stack);
        self.fit_content([width, height], parent, at_size)
    }

    /// Its size in a row that runs `along` and is only as thick as its items. A bare shape has no
    /// content to measure, so it is as thick as it is long.
    fn measure_in_row(
        &self,
        sides: [Option<Length>; 2],
        parent: Size,
        along: Axis,
        at_size: MeasureAt,
    ) -> Size {
        let mut own = self.fit_content(sides, parent, at_size);
        if matches!(self.item.content, ItemContent::Shape) {
            match (along.pick(sides), along.other().pick(sides)) {
                (Some(length), None) => own[along.other()] = length,
                (None, Some(thickness)) if self.grow == 0.0 => own[along] = thickness,
                _ => {}
            }
        }
        own
    }

    /// Its size, where each side that is not known is as long as the content.
    fn fit_content(&self, sides: [Option<Length>; 2], parent: Size, at_size: MeasureAt) -> Size {
        let [width, height] = sides;
        if let (Some(width), Some(height)) = (width, height) {
            return size(width, height);
        }

        let room_across = self.room(Axis::Across, parent);
        let room_down = self.room(Axis::Down, parent);
        let padding = self.padding.scaled(2.0);
        let inner = size(
            (width.unwrap_or(room_across) - padding.w).max(Length::ZERO),
            (height.unwrap_or(room_down) - padding.h).max(Length::ZERO),
        );
        let content = self.content(inner, width.is_some(), at_size);
        size(
            width.unwrap_or((content.w + padding.w).min(room_across)),
            height.unwrap_or((content.h + padding.h).min(room_down)),
        )
    }

    /// The length of a side, unless it depends on the content.
    fn known_side(&self, axis: Axis, parent: Size, stack: Option<Axis>) -> Option<Length> {
        match axis.pick(self.size) {
            None if stack != Some(axis) => Some(self.room(axis, parent).max(Length::ZERO)),
            None if self.grow > 0.0 => Some(Length::ZERO),
            _ => self.given_side(axis, parent),
        }
    }

    /// The length of a side, if the layout gives one.
    fn given_side(&self, axis: Axis, parent: Size) -> Option<Length> {
        match axis.pick(self.size)? {
            Dimension::Given(extent) => Some(extent.of(parent[axis]).max(Length::ZERO)),
            Dimension::Auto => None,
        }
    }

    /// How much of `parent` it needs at the size `own`, with its offset.
    fn reach(&self, axis: Axis, own: Size, parent: Size) -> Length {
        own[axis] + self.offset_on(axis, parent[axis])
    }

    /// What its offset leaves of `parent`. An offset from the middle takes nothing.
    fn room(&self, axis: Axis, parent: Size) -> Length {
        let whole = parent[axis];
        if self.anchor_on(axis) == 0.5 {
            return whole;
        }
        whole - self.offset_on(axis, whole)
    }

    /// The size of what is inside its padding.
    fn content(&self, room: Size, width_is_known: bool, at_size: MeasureAt) -> Size {
        match &self.body {
            ItemBody::Empty => Size::default(),
            ItemBody::Text(text) => {
                // A box is never higher than its room, but finding a width takes every line.
                let limit = if width_is_known {
                    room.h
                } else {
                    Length::INFINITE
                };
                let type_size = match at_size {
                    MeasureAt::Full => text.size,
                    MeasureAt::Floor => text.floor,
                };
                text.measure(size(room.w, limit), type_size)
            }
            ItemBody::Picture(block) => {
                let natural = block.picture.frame.size;
                if width_is_known {
                    natural.scaled(room.w / natural.w)
                } else {
                    natural.scaled(natural.scale_to_fit(room))
                }
            }
            ItemBody::Group(GroupBlock {
                children,
                flow,
                gap,
                ..
            }) => match *flow {
                GroupFlow::Free => measure_group(children, room, None, *gap, at_size),
                GroupFlow::Stack(StackDirection::Right) => {
                    let row = ItemStack::new(children, room.rect(), Axis::Across, *gap);
                    row.measure_row(self.is_auto(Axis::Down), at_size)
                }
                GroupFlow::Stack(direction) => {
                    measure_group(children, room, Some(axis_of(direction)), *gap, at_size)
                }
                GroupFlow::Wrap(direction) => {
                    WrapStack::new(children, direction, *gap, room).measure(at_size)
                }
                GroupFlow::Grid { columns } => ItemGrid::new(self, children, columns, *gap, room)
                    .measure(width_is_known, at_size),
            },
        }
    }

    fn is_auto(&self, axis: Axis) -> bool {
        matches!(axis.pick(self.size), Some(Dimension::Auto))
    }

    fn is_given(&self, axis: Axis) -> bool {
        matches!(axis.pick(self.size), Some(Dimension::Given(_)))
    }

    fn anchor_on(&self, axis: Axis) -> f32 {
        axis.pick([self.anchor.0, self.anchor.1])
    }

    fn offset_on(&self, axis: Axis, whole: Length) -> Length {
        axis.pick(self.offset).of(whole)
    }

    /// `length`, kept between the item's `min` and `max`.
    fn clamped(&self, mut length: Length, whole: Length) -> Length {
        if let Some(max) = self.max {
            length = length.min(max.of(whole));
        }
        length.max(self.min.of(whole))
    }
}

/// Items add up along a stack. In any other direction, the one that reaches furthest counts.
fn measure_group(
    children: &[CardItem],
    room: Size,
    stack: Option<Axis>,
    gap: Extent,
    at_size: MeasureAt,
) -> Size {
    let mut total = Size::default();
    for (index, child) in children.iter().enumerate() {
        let own = child.measure(room, stack, at_size);
        for axis in Axis::BOTH {
            let whole = room[axis];
            if stack == Some(axis) {
                total[axis] += child.clamped(own[axis], whole);
                if index > 0 {
                    total[axis] += gap.of(whole);
                }
            } else {
                total[axis] = total[axis].max(child.reach(axis, own, room));
            }
        }
    }
    total
}

/// Where the items of a group go.
pub struct ItemBoxes {
    /// One for each item, in order.
    pub boxes: Vec<Rect>,
    /// Whether they stay within the group.
    pub fits: bool,
}

/// Places the items of `node`, which is this `group`, in the `area` inside its padding.
pub fn group(node: &CardItem, group: &GroupBlock, area: Rect) -> ItemBoxes {
    let children = &group.children;
    match group.flow {
        GroupFlow::Free => ItemBoxes {
            boxes: children.iter().map(|child| child.place(area)).collect(),
            fits: true,
        },
        GroupFlow::Stack(direction) => {
            ItemStack::new(children, area, axis_of(direction), group.gap).arrange(node.valign)
        }
        GroupFlow::Wrap(direction) => {
            let wrap = WrapStack::new(children, direction, group.gap, area.size());
            wrap.arrange(area, [group.align, node.valign])
        }
        GroupFlow::Grid { columns } => {
            let grid = ItemGrid::new(node, children, columns, group.gap, area.size());
            grid.arrange(area, group.align)
        }
    }
}

/// The divided text that a node in `area` is or holds, with the room that the text gets.
pub fn divided_text<'n>(node: &'n CardItem, area: Rect) -> Option<(&'n TextBlock, Size)> {
    let inner = node.inside_padding(area);
    match &node.body {
        _ if node.effects.opacity == 0.0 => None,
        ItemBody::Text(text) => Some((text, inner.size())),
        ItemBody::Group(block) => {
            let index = block.children.iter().position(CardItem::has_divided_text)?;
            divided_text(
                &block.children[index],
                group(node, block, inner).boxes[index],
            )
        }
        ItemBody::Empty | ItemBody::Picture(_) => None,
    }
}

/// The error for an arrangement that does not fit.
pub fn overflow(flow: GroupFlow) -> Diagnostic {
    if let GroupFlow::Grid { .. } = flow {
        return error!(
            Overflow,
            "overflow: the items of a grid do not fit in its cells"
        )
        .hint("give the grid more room, a smaller `gap` or smaller items, or change `columns`");
    }
    error!(Overflow, "overflow: the items of a stack do not fit in it")
        .hint("give the stack more room, or fewer or smaller items, or shorten their text")
}

//! Gives each item its box: by anchor and offset, one after another in a stack, or in a grid.

mod grid;
mod wrap;

use super::resolve::{Body, Flow, GroupBlock, Node};
use crate::base::diag::{Diagnostic, error};
use crate::base::geom::{Length, Rect, Size, size};
use crate::deck::{Content, Dimension, Direction};
use crate::layout::axis::Axis;
use crate::source::Extent;
use grid::Grid;
use wrap::Wrap;

/// Whether text is measured at its full size or at its floor.
#[derive(Clone, Copy)]
enum Setting {
    Full,
    Floor,
}

fn axis_of(direction: Direction) -> Axis {
    if direction == Direction::Right {
        Axis::Across
    } else {
        Axis::Down
    }
}

impl Node<'_> {
    /// Its box in a group that is not a stack.
    pub fn place(&self, parent: Rect) -> Rect {
        let own = self.measure(parent.size(), None, Setting::Full);
        let x = self.start(Axis::Across, own, parent);
        let y = self.start(Axis::Down, own, parent);
        own.at(x, y)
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
    fn measure(&self, parent: Size, stack: Option<Axis>, setting: Setting) -> Size {
        let width = self.known_side(Axis::Across, parent, stack);
        let height = self.known_side(Axis::Down, parent, stack);
        self.fit_content([width, height], parent, setting)
    }

    /// Its size in a row that runs `along` and is only as thick as its items. A bare shape has no
    /// content to measure, so it is as thick as it is long.
    fn measure_in_row(
        &self,
        sides: [Option<Length>; 2],
        parent: Size,
        along: Axis,
        setting: Setting,
    ) -> Size {
        let mut own = self.fit_content(sides, parent, setting);
        if matches!(self.item.content, Content::Shape) {
            match (along.pick(sides), along.other().pick(sides)) {
                (Some(length), None) => own[along.other()] = length,
                (None, Some(thickness)) if self.grow == 0.0 => own[along] = thickness,
                _ => {}
            }
        }
        own
    }

    /// Its size, where each side that is not known is as long as the content.
    fn fit_content(&self, sides: [Option<Length>; 2], parent: Size, setting: Setting) -> Size {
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
        let content = self.content(inner, width.is_some(), setting);
        size(
            width.unwrap_or((content.w + padding.w).min(room_across)),
            height.unwrap_or((content.h + padding.h).min(room_down)),
        )
    }

    /// The length of a side, unless it depends on the content.
    fn known_side(&self, axis: Axis, parent: Size, stack: Option<Axis>) -> Option<Length> {
        let length = match axis.pick(self.size) {
            Some(Dimension::Given(extent)) => extent.of(parent[axis]),
            None if stack != Some(axis) => self.room(axis, parent),
            None if self.grow > 0.0 => Length::ZERO,
            _ => return None,
        };
        Some(length.max(Length::ZERO))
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
    fn content(&self, room: Size, width_is_known: bool, setting: Setting) -> Size {
        match &self.body {
            Body::Empty => Size::default(),
            Body::Text(text) => match setting {
                Setting::Full => text.measure(room.w, text.size),
                Setting::Floor => text.measure(room.w, text.floor),
            },
            Body::Picture(block) => {
                let natural = block.picture.frame.size;
                if width_is_known {
                    natural.scaled(room.w / natural.w)
                } else {
                    natural.scaled(natural.scale_to_fit(room))
                }
            }
            Body::Group(GroupBlock {
                children,
                flow,
                gap,
                ..
            }) => match *flow {
                Flow::Free => measure_group(children, room, None, *gap, setting),
                Flow::Stack(Direction::Right) => {
                    let row = Stack::new(children, room.rect(), Axis::Across, *gap);
                    row.measure_row(self.is_auto(Axis::Down), setting)
                }
                Flow::Stack(direction) => {
                    measure_group(children, room, Some(axis_of(direction)), *gap, setting)
                }
                Flow::Wrap(direction) => {
                    Wrap::new(children, direction, *gap, room).measure(setting)
                }
                Flow::Grid { columns } => {
                    Grid::new(self, children, columns, *gap, room).measure(width_is_known, setting)
                }
            },
        }
    }

    fn is_auto(&self, axis: Axis) -> bool {
        matches!(axis.pick(self.size), Some(Dimension::Auto))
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
    children: &[Node],
    room: Size,
    stack: Option<Axis>,
    gap: Extent,
    setting: Setting,
) -> Size {
    let mut total = Size::default();
    for (index, child) in children.iter().enumerate() {
        let own = child.measure(room, stack, setting);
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
pub struct Arrangement {
    /// One for each item, in order.
    pub boxes: Vec<Rect>,
    /// Whether they stay within the group.
    pub fits: bool,
}

/// Places the items of `node`, which is this `group`, in the `area` inside its padding.
pub fn group(node: &Node, group: &GroupBlock, area: Rect) -> Arrangement {
    let children = &group.children;
    match group.flow {
        Flow::Free => Arrangement {
            boxes: children.iter().map(|child| child.place(area)).collect(),
            fits: true,
        },
        Flow::Stack(direction) => stack(children, area, direction, group.gap, node.valign),
        Flow::Wrap(direction) => {
            let wrap = Wrap::new(children, direction, group.gap, area.size());
            wrap.arrange(area, [group.align, node.valign])
        }
        Flow::Grid { columns } => {
            let grid = Grid::new(node, children, columns, group.gap, area.size());
            grid.arrange(area, group.align)
        }
    }
}

/// The error for an arrangement that does not fit.
pub fn overflow(flow: Flow) -> Diagnostic {
    if let Flow::Grid { .. } = flow {
        return error!(
            Overflow,
            "overflow: the items of a grid do not fit in its cells"
        )
        .hint("give the grid more room, a smaller `gap` or smaller items, or change `columns`");
    }
    error!(Overflow, "overflow: the items of a stack do not fit in it")
        .hint("give the stack more room, or fewer or smaller items, or shorten their text")
}

/// Lines `children` up in `area`. `align` is the share of any spare room that goes before them.
fn stack(
    children: &[Node],
    area: Rect,
    direction: Direction,
    gap: Extent,
    align: f32,
) -> Arrangement {
    let stack = Stack::new(children, area, axis_of(direction), gap);
    let mut sizes = stack.measure(Setting::Full);
    stack.cut_divided_text(&mut sizes);
    if stack.holds(&sizes) {
        stack.grow(&mut sizes);
    } else {
        stack.shrink_text(&mut sizes);
        stack.shorten_longest(&mut sizes);
    }
    Arrangement {
        boxes: stack.line_up(&sizes, align),
        fits: stack.holds(&sizes),
    }
}

/// The items of a stack, and the room that they share.
struct Stack<'a> {
    children: &'a [Node<'a>],
    area: Rect,
    along: Axis,
    /// The stack's length, to which percentages refer.
    whole: Length,
    gap: Length,
    /// The stack's length without its gaps.
    room: Length,
}

impl<'a> Stack<'a> {
    fn new(children: &'a [Node<'a>], area: Rect, along: Axis, gap: Extent) -> Self {
        let whole = area.size()[along];
        let gap = gap.of(whole);
        let gap_count = children.len().saturating_sub(1);
        Self {
            children,
            area,
            along,
            whole,
            gap,
            room: whole - gap * gap_count as f32,
        }
    }

    fn measure(&self, setting: Setting) -> Vec<Size> {
        let mut sizes = Vec::with_capacity(self.children.len());
        for child in self.children {
            let mut own = child.measure(self.area.size(), Some(self.along), setting);
            own[self.along] = child.clamped(own[self.along], self.whole);
            sizes.push(own);
        }
        sizes
    }

    /// The room that a row needs. An item that grows is as tall as it will be once it has grown. If
    /// the row `hugs` its items, so is a text that would otherwise be as tall as the row.
    fn measure_row(&self, hugs: bool, setting: Setting) -> Size {
        let room = self.area.size();
        let mut sizes = self.measure(setting);
        let width = self.whole - self.spare(&sizes);
        if self.holds(&sizes) {
            self.grow(&mut sizes);
        }
        let mut height = Length::ZERO;
        for (child, mut own) in self.children.iter().zip(sizes) {
            let is_text = matches!(child.item.content, Content::Text(_));
            let is_stretched = Axis::Down.pick(child.size).is_none();
            let has_grown = child.grow > 0.0 && child.is_auto(Axis::Down);
            if is_text && (has_grown || hugs && is_stretched) {
                own = child.fit_content([Some(own.w), None], room, setting);
            }
            height = height.max(child.reach(Axis::Down, own, room));
        }
        size(width, height)
    }

    fn total(&self, sizes: &[Size]) -> Length {
        sizes.iter().map(|own| own[self.along]).sum()
    }

    /// Negative if the items overflow.
    fn spare(&self, sizes: &[Size]) -> Length {
        self.room - self.total(sizes)
    }

    fn holds(&self, sizes: &[Size]) -> bool {
        Length::ZERO.fits(self.spare(sizes))
    }

    /// A text that goes on to another face takes only the room that the other items leave.
    fn cut_divided_text(&self, sizes: &mut [Size]) {
        let excess = -self.spare(sizes);
        if !excess.fits(Length::ZERO)
            && let Some(index) = self.children.iter().position(Node::has_divided_text)
        {
            let child = &self.children[index];
            if !matches!(self.along.pick(child.size), Some(Dimension::Given(_))) {
                let own = &mut sizes[index][self.along];
                *own = child.clamped(*own - excess, self.whole);
            }
        }
    }

    /// Shares the spare room among the items that `grow`.
    fn grow(&self, sizes: &mut [Size]) {
        let spare = self.spare(sizes);
        let growth: f32 = self.children.iter().map(|child| child.grow).sum();
        for (child, own) in self.children.iter().zip(sizes) {
            if child.grow > 0.0 {
                let grown = own[self.along] + spare * (child.grow / growth);
                own[self.along] = child.clamped(grown, self.whole);
            }
        }
    }

    /// Text gives up room in proportion to how much it can spare before its floor.
    fn shrink_text(&self, sizes: &mut [Size]) {
        let least = self.measure(Setting::Floor);
        let excess = -self.spare(sizes);
        let give = self.total(sizes) - self.total(&least);
        let share = if give > excess { excess / give } else { 1.0 };
        for (own, least) in sizes.iter_mut().zip(least) {
            let own_give = own[self.along] - least[self.along];
            own[self.along] -= own_give * share;
        }
    }

    /// The longest text or picture takes any loss that is left. Text then reports it.
    fn shorten_longest(&self, sizes: &mut [Size]) {
        let loss = -self.spare(sizes);
        if !loss.fits(Length::ZERO)
            && let Some(index) = self.longest_flexible(sizes)
            && sizes[index][self.along] > loss
        {
            sizes[index][self.along] -= loss;
        }
    }

    /// Of the items with no given length, the last of those that are furthest above their `min`.
    fn longest_flexible(&self, sizes: &[Size]) -> Option<usize> {
        let mut longest = None;
        let mut most = -Length::INFINITE;
        for (index, child) in self.children.iter().enumerate() {
            let is_given = matches!(self.along.pick(child.size), Some(Dimension::Given(_)));
            let slack = sizes[index][self.along] - child.min.of(self.whole);
            if !is_given && slack >= most {
                longest = Some(index);
                most = slack;
            }
        }
        longest
    }

    fn line_up(&self, sizes: &[Size], align: f32) -> Vec<Rect> {
        let spare = self.spare(sizes).max(Length::ZERO);
        let mut at = self.along.start_of(self.area) + spare * align;
        let mut boxes = Vec::with_capacity(sizes.len());
        for (child, &own) in self.children.iter().zip(sizes) {
            let ahead = at + child.offset_on(self.along, self.whole);
            let aside = child.start(self.along.other(), own, self.area);
            boxes.push(match self.along {
                Axis::Across => own.at(ahead, aside),
                Axis::Down => own.at(aside, ahead),
            });
            at += own[self.along] + self.gap;
        }
        boxes
    }
}

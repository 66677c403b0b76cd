//! Sets a group's items one after another, and shares out the room that is spare or lacking.

use super::{CardItem, ItemBoxes, MeasureAt};
use crate::base::geom::{Extent, Length, Rect, Size, size};
use crate::deck::ItemContent;
use crate::layout::axis::Axis;

/// The items of a stack, and the room that they share.
pub struct ItemStack<'a> {
    children: &'a [CardItem<'a>],
    area: Rect,
    along: Axis,
    /// The stack's length, to which percentages refer.
    whole: Length,
    gap: Length,
    /// The stack's length without its gaps.
    room: Length,
}

impl<'a> ItemStack<'a> {
    /// `area` is what lies inside the padding of the stack.
    pub(super) fn new(children: &'a [CardItem<'a>], area: Rect, along: Axis, gap: Extent) -> Self {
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

    /// Lines the items up. `align` is the share of any spare room that goes before them.
    pub(super) fn arrange(&self, align: f32) -> ItemBoxes {
        let mut sizes = self.measure(MeasureAt::Full);
        self.cut_divided_text(&mut sizes);
        if self.holds(&sizes) {
            self.grow(&mut sizes);
        } else {
            self.shrink_text(&mut sizes);
            self.shorten_longest(&mut sizes);
        }
        ItemBoxes {
            boxes: self.line_up(&sizes, align),
            fits: self.holds(&sizes),
        }
    }

    fn measure(&self, at_size: MeasureAt) -> Vec<Size> {
        let mut sizes = Vec::with_capacity(self.children.len());
        for child in self.children {
            let mut own = child.measure(self.area.size(), Some(self.along), at_size);
            own[self.along] = child.clamped(own[self.along], self.whole);
            sizes.push(own);
        }
        sizes
    }

    /// The room that a row needs. An item that grows is as tall as it will be once it has grown. If
    /// the row `hugs` its items, so is a text that would otherwise be as tall as the row.
    pub(super) fn measure_row(&self, hugs: bool, at_size: MeasureAt) -> Size {
        let room = self.area.size();
        let mut sizes = self.measure(at_size);
        let width = self.whole - self.spare(&sizes);
        if self.holds(&sizes) {
            self.grow(&mut sizes);
        }
        let mut height = Length::ZERO;
        for (child, mut own) in self.children.iter().zip(sizes) {
            let is_text = matches!(child.item.content, ItemContent::Text(_));
            let is_stretched = Axis::Down.pick(child.size).is_none();
            let has_grown = child.grow > 0.0 && child.is_auto(Axis::Down);
            if is_text && (has_grown || hugs && is_stretched) {
                own = child.fit_content([Some(own.w), None], room, at_size);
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
            && let Some(index) = self.children.iter().position(CardItem::has_divided_text)
            && !self.children[index].is_given(self.along)
        {
            let own = &mut sizes[index][self.along];
            *own = self.children[index].clamped(*own - excess, self.whole);
        }
    }

    /// Shares the spare room among the items that `grow`.
    pub(super) fn grow(&self, sizes: &mut [Size]) {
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
        let least = self.measure(MeasureAt::Floor);
        let excess = -self.spare(sizes);
        let give = self.total(sizes) - self.total(&least);
        let share = if give > excess { excess / give } else { 1.0 };
        for (own, least) in sizes.iter_mut().zip(least) {
            let own_give = own[self.along] - least[self.along];
            own[self.along] -= own_give * share;
        }
    }

    /// The longest text or picture loses any excess that is left. A text then reports overflow.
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
        let slack = |&i: &usize| sizes[i][self.along] - self.children[i].min.of(self.whole);
        let flexible = (0..sizes.len()).filter(|&i| !self.children[i].is_given(self.along));
        flexible.max_by(|a, b| slack(a).pt().total_cmp(&slack(b).pt()))
    }

    /// The boxes of items with these `sizes`, one after another.
    pub(super) fn line_up(&self, sizes: &[Size], align: f32) -> Vec<Rect> {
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

//! Works out a group's items, and how they are to be arranged.

use super::{CardItem, Resolver};
use crate::base::geom::Extent;
use crate::deck::{Align, GroupProps, RowProps, StackDirection};

/// A group's items on one card.
pub struct GroupBlock<'a> {
    pub children: Vec<CardItem<'a>>,
    pub flow: GroupFlow,
    pub gap: Extent,
    /// The share of a row's spare room that goes to its left.
    pub align: f32,
}

/// How a group places its items.
#[derive(Clone, Copy)]
pub enum GroupFlow {
    /// Each by its own anchor.
    Free,
    Stack(StackDirection),
    Wrap(StackDirection),
    Grid {
        columns: usize,
    },
}

impl<'c> Resolver<'_, 'c> {
    /// The group, without the items that this card leaves out.
    pub(super) fn group(&mut self, props: &'c GroupProps, rows: &RowProps) -> GroupBlock<'c> {
        GroupBlock {
            children: self.nodes(&props.items),
            flow: self.flow(props, rows),
            gap: self.extent(&props.gap).unwrap_or_default(),
            align: match self.get(&rows.align) {
                Some(Align::Centre) => 0.5,
                Some(Align::Right | Align::End) => 1.0,
                _ => 0.0,
            },
        }
    }

    fn flow(&mut self, props: &GroupProps, rows: &RowProps) -> GroupFlow {
        if let Some(columns) = self.get(&props.columns) {
            return GroupFlow::Grid { columns: columns.0 };
        }
        match self.get(&props.stack) {
            Some(direction) if self.get(&rows.wrap) == Some(true) => GroupFlow::Wrap(direction),
            Some(direction) => GroupFlow::Stack(direction),
            None => GroupFlow::Free,
        }
    }
}

//! Works out a group's items, and how they are to be arranged.

use super::{Node, Resolver};
use crate::deck::{Align, Direction, GroupProps, RowProps};
use crate::source::{Extent, Value};

/// A group's items on one card.
pub struct GroupBlock<'a> {
    pub children: Vec<Node<'a>>,
    pub flow: Flow,
    pub gap: Extent,
    /// The share of a row's spare room that goes to its left.
    pub align: f32,
}

/// How a group places its items.
#[derive(Clone, Copy)]
pub enum Flow {
    /// Each by its own anchor.
    Free,
    Stack(Direction),
    Wrap(Direction),
    Grid {
        columns: usize,
    },
}

impl Resolver<'_, '_> {
    /// The group, without the items that this card leaves out.
    pub(super) fn group<'l>(
        &mut self,
        props: &'l GroupProps,
        rows: &RowProps,
        scope: &Value,
    ) -> GroupBlock<'l> {
        GroupBlock {
            children: self.nodes(&props.items, scope),
            flow: self.flow(props, rows, scope),
            gap: self.extent(&props.gap, scope).unwrap_or_default(),
            align: match self.get(&rows.align, scope) {
                Some(Align::Centre) => 0.5,
                Some(Align::Right | Align::End) => 1.0,
                _ => 0.0,
            },
        }
    }

    fn flow(&mut self, props: &GroupProps, rows: &RowProps, scope: &Value) -> Flow {
        if let Some(columns) = self.get(&props.columns, scope) {
            return Flow::Grid { columns: columns.0 };
        }
        match self.get(&props.stack, scope) {
            Some(direction) if self.get(&rows.wrap, scope) == Some(true) => Flow::Wrap(direction),
            Some(direction) => Flow::Stack(direction),
            None => Flow::Free,
        }
    }
}

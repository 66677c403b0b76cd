//! Works out an item's opacity and dashes, and the outline and shadow of its text.

use super::{CardItem, ItemBody, Resolver};
use crate::base::color::Color;
use crate::base::diag::{Span, error};
use crate::base::geom::{Extent, Length, point};
use crate::deck::{Dash, ItemContent, Offset, TextProps};
use crate::layout::card::Edging;

/// The width of an outline and the offset of a shadow that give none, as a share of the type size.
const DEFAULT_EDGE: Extent = Extent {
    fixed: Length::ZERO,
    share: 0.06,
};

/// Text that is fainter than this is a watermark, and is not there to be read.
const WATERMARK: f32 = 0.4;

/// What is done to an item as it is drawn.
pub struct Effects {
    pub opacity: f32,
    pub dash: Option<Dash>,
    /// The outline and shadow of its text, at the full type size.
    pub edging: Edging,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            opacity: 1.0,
            dash: None,
            edging: Edging::default(),
        }
    }
}

impl Resolver<'_, '_> {
    /// Gives the node its effects, and room inside its box for the outline of its text.
    pub(super) fn add_effects(&mut self, node: &mut CardItem) {
        let item = node.item;
        if let Some(opacity) = self.get(&item.common.opacity) {
            let must_be_legible = opacity.0 >= WATERMARK && holds_text(node);
            if !(self.context.deck.ink_saver && must_be_legible) {
                node.effects.opacity = opacity.0;
            }
        }
        if node.stroke.is_some() {
            let dash = self.get(&item.common.dash);
            node.effects.dash = dash.map(|dash| dash.scaled(self.scale));
        }
        if let (ItemContent::Text(props), ItemBody::Text(text)) = (&item.content, &node.body) {
            let edging = self.edging(props, text.size, &item.span);
            node.padding.w += edging.width;
            node.padding.h += edging.width;
            node.effects.edging = edging;
        }
    }

    fn edging(&mut self, props: &TextProps, size: Length, span: &Span) -> Edging {
        let mut edging = Edging::default();
        if let Some(color) = self.get(&props.outline) {
            let width = self.extent(&props.outline_width);
            let width = width.unwrap_or(DEFAULT_EDGE).of(size);
            if width < Length::ZERO || width > size {
                let fault = error!(
                    InvalidValue,
                    "an outline of {width} does not suit text that is {size} high"
                );
                let hint = "set `outline_width` from 0 to the type size; \"6%\" is usual";
                self.faults.push(fault.at(span).hint(hint));
            } else if width > Length::ZERO {
                edging.outline = Some(color);
                edging.width = width;
            }
        }
        if let Some(color) = self.get(&props.shadow) {
            let offset = self.get(&props.shadow_offset);
            let Offset(offset) = offset.unwrap_or(Offset([DEFAULT_EDGE; 2]));
            let [x, y] = offset.map(|extent| self.scaled(extent).of(size));
            edging.shadow = Some(color);
            edging.offset = point(x, y);
        }
        // The letters are black then, and an edge of bare paper keeps them clear of a photo.
        if self.context.deck.ink_saver {
            edging.outline = edging.outline.and(Some(Color::WHITE));
            edging.shadow = None;
        }
        edging
    }
}

fn holds_text(node: &CardItem) -> bool {
    match &node.body {
        ItemBody::Text(_) => true,
        ItemBody::Group(group) => group.children.iter().any(holds_text),
        _ => false,
    }
}

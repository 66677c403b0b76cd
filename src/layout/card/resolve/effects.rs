//! Works out an item's opacity and dashes, and the outline and shadow of its text.

use super::{Body, Node, Resolver};
use crate::base::color::Color;
use crate::base::diag::{Span, error};
use crate::base::geom::{Length, point};
use crate::deck::{Content, Dash, Offset, TextProps};
use crate::layout::card::Edging;
use crate::source::{Extent, Value};

/// The width of an outline and the offset of a shadow that give none, as a share of the type size.
const USUAL: Extent = Extent {
    fixed: Length::ZERO,
    share: 0.06,
};

/// Text that is fainter than this is a watermark, and is not there to be read.
const WATERMARK: f32 = 0.4;

/// What is done to an item as it is drawn.
pub struct Effects {
    pub opacity: f32,
    pub dash: Option<Dash>,
    /// For text at its full size.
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
    pub(super) fn add_effects(&mut self, node: &mut Node, scope: &Value) {
        let item = node.item;
        if let Some(opacity) = self.get(&item.common.opacity, scope) {
            let is_read = opacity.0 >= WATERMARK && holds_text(node);
            if !(self.context.deck.ink_saver && is_read) {
                node.effects.opacity = opacity.0;
            }
        }
        if node.stroke.is_some() {
            let dash = self.get(&item.common.dash, scope);
            node.effects.dash = dash.map(|dash| dash.scaled(self.scale));
        }
        if let (Content::Text(props), Body::Text(text)) = (&item.content, &node.body) {
            let edging = self.edging(props, text.size, &item.span, scope);
            node.padding.w += edging.width;
            node.padding.h += edging.width;
            node.effects.edging = edging;
        }
    }

    fn edging(&mut self, props: &TextProps, size: Length, span: &Span, scope: &Value) -> Edging {
        let mut edging = Edging::default();
        if let Some(color) = self.get(&props.outline, scope) {
            let width = self.extent(&props.outline_width, scope);
            let width = width.unwrap_or(USUAL).of(size);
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
        if let Some(color) = self.get(&props.shadow, scope) {
            let offset = self.get(&props.shadow_offset, scope);
            let Offset(offset) = offset.unwrap_or(Offset([USUAL; 2]));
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

fn holds_text(node: &Node) -> bool {
    match &node.body {
        Body::Text(_) => true,
        Body::Group(group) => group.children.iter().any(holds_text),
        _ => false,
    }
}

//! The caption that a picture's settings give it, as a label on its lower edge.

use super::{CardItem, ItemBody, PictureBlock, Resolver, fixed};
use crate::base::color::Color;
use crate::base::geom::{Extent, mm, pt, size};
use crate::deck::{Align, Dimension, ItemShape, LayoutItem};
use crate::fonts::Family;
use crate::layout::card::text::{ShapedText, TextBlock};
use crate::layout::text::TextStyle;
use crate::markup::Inline;
use crate::source::Focus;

impl<'c> Resolver<'_, 'c> {
    /// The label, to be placed within the picture; `None` if the picture has no caption.
    pub(super) fn caption(
        &mut self,
        item: &'c LayoutItem,
        block: &PictureBlock,
    ) -> Option<CardItem<'c>> {
        let settings = block.picture.settings.as_ref()?;
        let words = settings
            .caption
            .as_ref()
            .filter(|words| !words.trim().is_empty())?;
        let style = TextStyle {
            bold: true,
            ..TextStyle::new(Family::BODY)
        };
        let paragraph = self.paragraph(&[Inline::plain(words)], style, &[], &settings.span);
        let floor = self.context.least_type_size();
        let text = TextBlock {
            shaped: ShapedText::Plain(paragraph),
            continuing: None,
            way_to_continue: None,
            size: (pt(10.0) * self.scale).max(floor),
            floor,
            leading: 1.1,
            color: Color::BLACK,
            align: Align::Centre,
            field: Some("caption".into()),
            span: settings.span.clone(),
        };
        Some(CardItem {
            item,
            anchor: Focus(0.5, 1.0),
            offset: [Extent::default(); 2],
            size: [Some(Dimension::Auto); 2],
            rotate: 0.0,
            grow: 0.0,
            min: Extent::default(),
            max: None,
            shape: ItemShape::Rect,
            fill: Some(Color::WHITE.into()),
            stroke: None,
            radius: fixed(mm(1.8)),
            padding: size(mm(2.2), mm(0.8)),
            valign: 0.5,
            body: ItemBody::Text(text),
            effects: Default::default(),
            caption: None,
            faults: 0..0,
        })
    }
}

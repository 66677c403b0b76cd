//! Works out the text or the picture that an item holds on one card.

use std::sync::Arc;

use minijinja::value::ValueKind;

use super::prose::Source;
use super::{PictureBlock, Resolver};
use crate::base::color::Color;
use crate::base::diag::{Span, error};
use crate::base::geom::{Length, pt};
use crate::base::limits;
use crate::deck::{Align, Continue, Fit, Item, Origin, PictureProps, Prop, TextProps};
use crate::fonts::Family;
use crate::layout::card::text::TextBlock;
use crate::layout::text::TextStyle;
use crate::source::{Aim, Focus, Value, paragraphs_of, text_of};

/// The size at which text is first tried, and the least to which it may shrink.
struct TypeSize {
    size: Length,
    floor: Length,
    /// As the layout gives it, before any scaling.
    written: Length,
}

impl Resolver<'_, '_> {
    /// The shaped text; `None` if there is none, or it has a fault.
    pub(super) fn text(
        &mut self,
        props: &TextProps,
        item: &Item,
        scope: &Value,
    ) -> Option<TextBlock> {
        let is_rich = self.get(&props.rich, scope).unwrap_or(false);
        let text = self.words(props, is_rich, scope)?;
        let (field, span) = self.origin(&text, &props.text, item);
        let limit = limits::CARD_TEXT_BYTES;
        if text.len() > limit {
            let overflow = error!(
                Overflow,
                "this text does not fit: it is over the limit of {limit} bytes"
            );
            self.faults
                .push(overflow.at(&span).hint("shorten it").runaway());
            return None;
        }

        let TypeSize {
            mut size,
            floor,
            written,
        } = self.type_size(props, item, scope)?;
        let way = self.way_on(props, item, scope);
        let source = Source {
            text: &text,
            span: &span,
            style: self.text_style(props, item, written, scope),
            written,
            is_rich,
            continues: way != Continue::Nowhere,
        };
        let prose = self.prose(&source, props, scope);
        let mut continuing = None;
        if source.continues {
            continuing = Some(Box::new(self.continuing(&source, way)));
            if let Some(portion) = self.portion {
                size = portion.type_size;
            }
        }

        Some(TextBlock {
            prose,
            way_to_continue: props.way_to_continue(item).filter(|_| !source.continues),
            continuing,
            size,
            floor,
            leading: self.get(&props.leading, scope).unwrap_or(1.2).max(0.5),
            color: self.text_color(props, scope),
            align: self.get(&props.align, scope).unwrap_or(Align::Start),
            field,
            span,
        })
    }

    fn text_style(
        &mut self,
        props: &TextProps,
        item: &Item,
        written: Length,
        scope: &Value,
    ) -> TextStyle {
        let mut family = self.family(props, item, scope).unwrap_or(Family::BODY);
        if let Some(weight) = self.get(&props.weight, scope) {
            family = family.at(weight);
            if let Some(far) = self.context.assets.fonts.weight_note(family) {
                self.faults.push(far.at(&item.span));
            }
        }
        TextStyle {
            bold: self.get(&props.bold, scope).unwrap_or(false),
            italic: self.get(&props.italic, scope).unwrap_or(false),
            bold_for_italic: self.context.deck.large_print,
            wrap: self.get(&props.wrap, scope).unwrap_or(true),
            spacing: self.spacing(props, item, written, scope),
            hyphenation: self.hyphenation(props, item, scope),
            ..TextStyle::new(family)
        }
    }

    fn family(&mut self, props: &TextProps, item: &Item, scope: &Value) -> Option<Family> {
        let name = self.get(&props.font, scope)?;
        self.ok_at(self.context.assets.fonts.family(&name), &item.span)
    }

    fn text_color(&mut self, props: &TextProps, scope: &Value) -> Color {
        match self.get(&props.color, scope) {
            Some(color) if !self.context.deck.ink_saver => color,
            _ => Color::BLACK,
        }
    }

    fn type_size(&mut self, props: &TextProps, item: &Item, scope: &Value) -> Option<TypeSize> {
        let unscaled = match self.get(&props.size, scope) {
            Some(size) => size.of(self.piece.size.h / self.scale),
            None => pt(10.0),
        };
        if unscaled < pt(1.0) {
            let tiny = error!(InvalidValue, "the type size is under 1 pt");
            self.faults
                .push(tiny.at(&item.span).hint("set `size` to 6pt or more"));
            return None;
        }
        let scaled = unscaled * self.scale;

        // A smaller card makes smaller type, but never smaller than the floor.
        let default_floor = if self.context.deck.large_print {
            pt(18.0)
        } else {
            pt(6.0)
        };
        let floor = self.get(&props.min_size, scope).unwrap_or(default_floor);
        let floor = floor.min(unscaled.max(scaled)).max(pt(1.0));
        Some(TypeSize {
            size: scaled.max(floor),
            floor,
            written: unscaled,
        })
    }

    /// The loaded picture; `None` if there is none, or it cannot be read.
    pub(super) fn picture(
        &mut self,
        props: &PictureProps,
        item: &Item,
        scope: &Value,
    ) -> Option<PictureBlock> {
        let path = self.get(&props.picture, scope)?;
        let (_, span) = self.origin(&path, &props.picture, item);
        let picture = self.ok_at(self.context.assets.pictures.get(&path), &span)?;

        let mut fit = self.get(&props.fit, scope);
        let mut focus = self.get(&props.focus, scope);
        let mut bleed = self.get(&props.bleed, scope);
        // A layout's `fit` or `auto` is for any picture, and says nothing of this one.
        let is_set = |key| self.card.fields.filled(key).is_some();
        let mut is_framed = matches!(focus, Some(Aim::At(_))) || is_set("fit") || is_set("focus");
        let tint = self.get(&props.tint, scope);
        let is_sign = tint.is_some()
            || self
                .context
                .deck
                .symbols()
                .any(|(symbol, _)| *symbol == path);
        let is_art = !is_sign && matches!(props.picture, Prop::Computed(_));
        // The layout's framing was meant for the deck's own picture, and any photo may come instead.
        let may_be_photo = match picture.origin {
            Origin::Deck => false,
            Origin::Art => is_art && fit.is_none(),
            Origin::Photos => !is_sign,
        };
        let is_photo = may_be_photo && picture.is_opaque_bitmap();
        if is_photo {
            fit = Some(Fit::Cover);
            focus = Some(Aim::Auto);
            is_framed = false;
        }
        // What the deck says of this picture beats what the layout says of any.
        if let Some(own) = &picture.settings {
            fit = own.fit.or(fit);
            focus = own.focus.or(focus);
            bleed = own.bleed.or(bleed);
            is_framed |= own.is_framed();
        }
        Some(PictureBlock {
            path,
            picture,
            fit: fit.unwrap_or(Fit::Contain),
            focus: focus.unwrap_or(Aim::At(Focus::CENTRE)),
            tint,
            is_art,
            is_photo,
            bleed,
            is_framed,
            span,
        })
    }

    /// The card's field that gave this text, and the place where its faults can be mended.
    fn origin(&self, text: &str, prop: &Prop<String>, item: &Item) -> (Option<Arc<str>>, Span) {
        let sources = self.card.fields.iter().filter_map(|field| {
            let is_read =
                matches!(prop, Prop::Computed(template) if template.reads.contains(&*field.name));
            // A "1" on the card is seldom its count, and a table is slow to write out for nothing.
            if !is_read && (&*field.name == "count" || field.value.kind() == ValueKind::Map) {
                return None;
            }
            let listed = paragraphs_of(&field.value).filter(|_| self.card.markup.is_rich);
            let value = listed.map_or_else(|| text_of(&field.value), Into::into);
            Some((source_rank(&value, is_read, text)?, field))
        });
        let deck = self.context.deck;
        match sources.max_by_key(|(rank, _)| *rank) {
            Some((_, field)) => (Some(field.name.clone()), field.span.clone()),
            None if text == deck.name => (None, deck.name_span.clone()),
            None => (None, item.span.clone()),
        }
    }
}

/// How likely a field's `value` is to be the source of `text`: those that the template reads come
/// first, and then the longest.
fn source_rank(value: &str, is_read: bool, text: &str) -> Option<(bool, usize)> {
    // It may have come through a `let`, so a field that makes up most of the text counts too.
    let may_be_source = is_read || value.len() * 2 > text.len();
    (may_be_source && !value.is_empty() && text.contains(value)).then_some((is_read, value.len()))
}

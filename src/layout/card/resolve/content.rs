//! Works out the text or the picture that an item holds on one card.

use super::shaping::TextSource;
use super::{PictureBlock, Resolver};
use crate::base::color::Color;
use crate::base::diag::error;
use crate::base::geom::pt;
use crate::base::limits;
use crate::deck::{Align, Continue, Fit, LayoutItem, PictureOrigin, PictureProps, Prop, TextProps};
use crate::layout::card::text::TextBlock;
use crate::source::{Focus, FocusMode, Parse, Scope, paragraphs_of};

impl Resolver<'_, '_> {
    /// The shaped text; `None` if there is none, or it has a fault.
    pub(super) fn text(&mut self, props: &TextProps, item: &LayoutItem) -> Option<TextBlock> {
        let is_rich = self.get(&props.rich).unwrap_or(false);
        let text = self.words(props, is_rich)?;
        let (field, span) = self.origin(&text, &props.text, item);
        let limit = limits::CARD_TEXT_BYTES;
        if text.len() > limit {
            let overflow = error!(
                Overflow,
                "this text does not fit: it is over the limit of {limit} bytes"
            );
            return self.report(overflow.hint("shorten it").runaway(), &span);
        }

        // A smaller card makes smaller type, but never smaller than the floor.
        let written = self.written_size(props, item)?;
        let scaled = written * self.scale;
        let least = self.context.least_type_size();
        let floor = self.get(&props.min_size).unwrap_or(least);
        let floor = floor.min(written.max(scaled)).max(pt(1.0));
        let way = self.way_to_continue(props, item);
        let source = TextSource {
            text: &text,
            span: &span,
            style: self.style(props, item, written),
            written,
            is_rich,
            continues: way != Continue::Nowhere,
        };
        let mut block = TextBlock {
            shaped: self.shape(&source, props),
            continuing: source.continues.then(|| self.continuing(&source, way)),
            way_to_continue: props.way_to_continue(item).filter(|_| !source.continues),
            size: scaled.max(floor),
            floor,
            leading: self.get(&props.leading).unwrap_or(1.2).max(0.5),
            color: match self.get(&props.color) {
                Some(color) if !self.context.deck.ink_saver => color,
                _ => Color::BLACK,
            },
            align: self.get(&props.align).unwrap_or(Align::Start),
            field,
            span,
        };
        if let Some(portion) = self.spec.portion {
            let faults = block.set_portion(portion, self.context);
            self.report_all(&faults, &block.span);
        }
        Some(block)
    }

    /// The item's text. In rich text, a list gives a paragraph for each of its values.
    fn words(&mut self, props: &TextProps, is_rich: bool) -> Option<String> {
        let (Prop::Computed(template), true) = (&props.text, is_rich) else {
            return self.get(&props.text);
        };
        let scope = Scope::value(vec![(Scope::RICH.into(), true.into())], &self.scope);
        let value = self.ok(template.eval(&scope)).filter(|it| !it.is_none())?;
        let text = paragraphs_of(&value).map_or_else(|| String::parse(&value), Ok);
        let text = text.map_err(|fault| self.at_cell(fault, template));
        self.ok_at(text, &template.span).filter(|it| !it.is_empty())
    }

    /// The loaded picture; `None` if there is none, or it cannot be read.
    pub(super) fn picture(
        &mut self,
        props: &PictureProps,
        item: &LayoutItem,
    ) -> Option<PictureBlock> {
        let path = self.get(&props.picture)?;
        let (_, span) = self.origin(&path, &props.picture, item);
        let picture = self.ok_at(self.context.assets.pictures.get(&path), &span)?;

        let mut fit = self.get(&props.fit);
        let mut focus = self.get(&props.focus);
        let mut bleed = self.get(&props.bleed);
        // A layout's `fit` or `auto` applies to every picture, so it is no choice of framing.
        let is_set = |key| self.spec.card.fields.filled(key).is_some();
        let mut is_framed =
            matches!(focus, Some(FocusMode::At(_))) || is_set("fit") || is_set("focus");
        let tint = self.get(&props.tint);
        let mut symbols = self.context.deck.symbols();
        let is_sign = tint.is_some() || symbols.any(|(symbol, _)| *symbol == path);
        let is_art = !is_sign && matches!(props.picture, Prop::Computed(_));
        // The layout's framing was chosen for the deck's own picture, so a photo ignores it.
        let may_be_photo = match picture.origin {
            PictureOrigin::Deck => false,
            PictureOrigin::Art => is_art && fit.is_none(),
            PictureOrigin::Photos => !is_sign,
        };
        // A photo may have been saved with round corners.
        let is_nearly_opaque = || {
            let gallery = &self.context.deck.gallery;
            picture.is_bitmap && gallery.is_photo(&path) && !picture.has_clear_ground()
        };
        let is_photo = may_be_photo && (picture.is_opaque_bitmap() || is_nearly_opaque());
        if is_photo {
            fit = Some(Fit::Cover);
            focus = Some(FocusMode::Auto);
            is_framed = false;
        }
        // A drawing has no background to spare, so it is cropped only where the user says how.
        let own = picture.settings.as_ref();
        let is_auto = match own.and_then(|own| own.focus) {
            Some(own) => own == FocusMode::Auto,
            None => may_be_photo || focus == Some(FocusMode::Auto),
        };
        if is_auto && fit == Some(Fit::Cover) && picture.has_clear_ground() {
            fit = Some(Fit::Contain);
        }
        // What the deck says of this picture beats what the layout says of any.
        if let Some(own) = &picture.settings {
            fit = own.fit.or(fit);
            focus = own.focus.or(focus);
            bleed = own.bleed.or(bleed);
            is_framed |= own.is_framed();
        }
        let is_auto_framed = fit == Some(Fit::Cover) && focus == Some(FocusMode::Auto);
        let mirrors = [own.and_then(|own| own.mirror), self.get(&props.mirror)];
        let mirrors = mirrors.map(Option::unwrap_or_default);
        let picture = if is_auto_framed {
            picture.auto_framed()
        } else {
            picture
        };
        Some(PictureBlock {
            path,
            picture: picture.mirrored(mirrors[1]),
            mirrors,
            fit: fit.unwrap_or(Fit::Contain),
            focus: focus.unwrap_or(FocusMode::At(Focus::CENTRE)),
            covered: self.get(&props.covered),
            whole_in: self.get(&props.whole_in),
            tint,
            is_art,
            is_photo,
            bleed,
            is_framed,
            span,
        })
    }
}

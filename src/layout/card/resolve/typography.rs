//! Works out how a text is set on one card: its font, size, named styles, spacing and hyphenation.

use super::Resolver;
use crate::base::diag::{Span, error};
use crate::base::geom::{Extent, Length, pt};
use crate::base::limits;
use crate::deck::{LayoutItem, NamedStyle, Prop, TextProps};
use crate::fonts::Family;
use crate::layout::text::{Hyphenation, StyleOverride, TextStyle};

/// A length, or a share of the type size, in ems. It then shrinks and scales with the type.
fn in_ems(extent: Extent, type_size: Length) -> f32 {
    extent.share + extent.fixed / type_size
}

impl Resolver<'_, '_> {
    /// The item's `size` before any scaling. `None` if it is a fault.
    pub(super) fn written_size(&mut self, props: &TextProps, item: &LayoutItem) -> Option<Length> {
        let height = self.spec.size.h / self.scale;
        let written = self.get(&props.size).map_or(pt(10.0), |it| it.of(height));
        if written < pt(1.0) {
            let tiny = error!(InvalidValue, "the type size is under 1 pt");
            return self.report(tiny.hint("set `size` to 6pt or more"), &item.span);
        }
        Some(written)
    }

    /// The style of an item whose `size` is `written`.
    pub(super) fn style(
        &mut self,
        props: &TextProps,
        item: &LayoutItem,
        written: Length,
    ) -> TextStyle {
        let mut family = self.family(&props.font, &item.span).unwrap_or(Family::BODY);
        if let Some(weight) = self.get(&props.weight) {
            family = family.at(weight);
            let note = self.context.assets.fonts.weight_note(family);
            self.faults.extend(note.map(|note| note.at(&item.span)));
        }
        TextStyle {
            bold: self.get(&props.bold).unwrap_or(false),
            italic: self.get(&props.italic).unwrap_or(false),
            bold_for_italic: self.context.deck.large_print,
            wrap: self.get(&props.wrap).unwrap_or(true),
            spacing: self.spacing(props, item, written).unwrap_or(0.0),
            hyphenation: self.hyphenation(props, item),
            ..TextStyle::new(family)
        }
    }

    fn family(&mut self, font: &Prop<String>, span: &Span) -> Option<Family> {
        let name = self.get(font)?;
        self.ok_at(self.context.assets.fonts.family(&name), span)
    }

    /// The deck's named styles by index, in an item whose `size` is `written`. Only those that are
    /// `used` are worked out, since another may read a field that this card lacks.
    pub(super) fn named_styles(&mut self, used: &[usize], written: Length) -> Vec<StyleOverride> {
        let deck = self.context.deck;
        let mut styles = Vec::new();
        for &index in used {
            styles.resize(index, StyleOverride::default());
            styles.push(self.named_style(&deck.styles.all[index], written));
        }
        styles
    }

    fn named_style(&mut self, style: &NamedStyle, written: Length) -> StyleOverride {
        let mut resolved = StyleOverride {
            color: self.get(&style.color),
            scale: self.style_scale(style, written),
            family: self.family(&style.font, &style.span),
            bold: self.get(&style.bold),
            italic: self.get(&style.italic),
        };
        // Words that only their colour marks out would be lost among the rest.
        if self.context.deck.ink_saver && resolved.color.take().is_some() && resolved.is_plain() {
            resolved.bold = Some(true);
        }
        resolved
    }

    fn style_scale(&mut self, style: &NamedStyle, written: Length) -> Option<f32> {
        let scale = in_ems(self.get(&style.size)?, written);
        if written * scale < pt(1.0) {
            let name = &style.name;
            let tiny = error!(
                InvalidValue,
                "the type size of the style `{name}` is under 1 pt"
            );
            let hint = "set its `size` to a share such as \"80%\", or to 6pt or more";
            return self.report(tiny.hint(hint), &style.span);
        }
        Some(scale)
    }

    /// In ems, for an item whose `size` is `written`.
    fn spacing(&mut self, props: &TextProps, item: &LayoutItem, written: Length) -> Option<f32> {
        let ems = in_ems(self.get(&props.spacing)?, written);
        if limits::SPACING.contains(&ems) {
            return Some(ems);
        }
        let range = limits::SPACING;
        let [least, most, given] = [*range.start(), *range.end(), ems].map(|ems| ems * 100.0);
        let extreme = error!(InvalidValue, "`spacing` is {given:.0}% of the type size");
        let hint = format!("keep it from {least:.0}% to {most:.0}%; \"10%\" suits capitals");
        self.report(extreme.hint(hint), &item.span)
    }

    /// Large print ignores `hyphenate`, since a split word is hard to read with low vision.
    fn hyphenation(&mut self, props: &TextProps, item: &LayoutItem) -> Option<Hyphenation> {
        let deck = self.context.deck;
        if self.get(&props.split_words) == Some(true) {
            return Some(Hyphenation::LongWords);
        }
        if !self.get(&props.hyphenate)? || deck.large_print {
            return None;
        }
        let hyphenation = Hyphenation::new(&deck.language);
        let note = hyphenation.missing_patterns(&deck.language);
        self.faults.extend(note.map(|note| note.at(&item.span)));
        Some(hyphenation)
    }
}

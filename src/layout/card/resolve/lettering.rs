//! Works out how an item's letters are set on one card: its styles, spacing and hyphenation.

use super::Resolver;
use crate::base::diag::error;
use crate::base::geom::{Length, pt};
use crate::base::limits;
use crate::deck::{Item, NamedStyle, TextProps};
use crate::layout::text::{Hyphenation, Look};
use crate::source::{Extent, Value};

/// A length, or a share of the type size, in ems. It then shrinks and scales with the type.
fn in_ems(extent: Extent, type_size: Length) -> f32 {
    extent.share + extent.fixed / type_size
}

impl Resolver<'_, '_> {
    /// The look of each of the deck's styles, in an item whose `size` is `written`. Only those
    /// that are `used` are worked out, since another may read a field that this card lacks.
    pub(super) fn looks(&mut self, used: &[usize], written: Length, scope: &Value) -> Vec<Look> {
        let deck = self.context.deck;
        let mut looks = Vec::new();
        for &index in used {
            looks.resize(index, Look::default());
            looks.push(self.look(&deck.styles.all[index], written, scope));
        }
        looks
    }

    fn look(&mut self, style: &NamedStyle, written: Length, scope: &Value) -> Look {
        let fonts = &self.context.assets.fonts;
        let font = self.get(&style.font, scope);
        let color = self.get(&style.color, scope);
        let mut look = Look {
            color,
            scale: self.style_scale(style, written, scope),
            family: font.and_then(|name| self.ok_at(fonts.family(&name), &style.span)),
            bold: self.get(&style.bold, scope),
            italic: self.get(&style.italic, scope),
        };
        // Words that only their colour marks out would be lost among the rest.
        if self.context.deck.ink_saver && look.color.take().is_some() && look.is_plain() {
            look.bold = Some(true);
        }
        look
    }

    fn style_scale(&mut self, style: &NamedStyle, written: Length, scope: &Value) -> Option<f32> {
        let scale = in_ems(self.get(&style.size, scope)?, written);
        if written * scale < pt(1.0) {
            let tiny = error!(
                InvalidValue,
                "the type size of the style `{}` is under 1 pt", style.name
            );
            let hint = "set its `size` to a share such as \"80%\", or to 6pt or more";
            self.faults.push(tiny.at(&style.span).hint(hint));
            return None;
        }
        Some(scale)
    }

    /// In ems, for an item whose `size` is `written`.
    pub(super) fn spacing(
        &mut self,
        props: &TextProps,
        item: &Item,
        written: Length,
        scope: &Value,
    ) -> f32 {
        let Some(spacing) = self.get(&props.spacing, scope) else {
            return 0.0;
        };
        let ems = in_ems(spacing, written);
        if limits::SPACING.contains(&ems) {
            return ems;
        }
        let least = limits::SPACING.start() * 100.0;
        let most = limits::SPACING.end() * 100.0;
        let extreme = error!(
            InvalidValue,
            "`spacing` is {:.0}% of the type size",
            ems * 100.0
        );
        let hint = format!("keep it from {least:.0}% to {most:.0}%; \"10%\" suits capitals");
        self.faults.push(extreme.at(&item.span).hint(hint));
        0.0
    }

    /// Large print is never hyphenated, since a split word is hard to read with low vision.
    pub(super) fn hyphenation(
        &mut self,
        props: &TextProps,
        item: &Item,
        scope: &Value,
    ) -> Option<Hyphenation> {
        let deck = self.context.deck;
        if !self.get(&props.hyphenate, scope)? || deck.large_print {
            return None;
        }
        let hyphenation = Hyphenation::new(&deck.language);
        if let Some(lack) = hyphenation.lack(&deck.language) {
            self.faults.push(lack.at(&item.span));
        }
        Some(hyphenation)
    }
}

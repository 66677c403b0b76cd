//! What every part of layout needs at hand: the deck, its assets and a shaper.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::card::{LongTextCache, TemplateCache};
use super::text::{Paragraph, Shaper, StyleOverride, TextStyle};
use crate::base::color::Color;
use crate::base::diag::{Result, did_you_mean, error};
use crate::base::geom::{Length, pt};
use crate::deck::{Deck, PictureOrigin};
use crate::fonts::Fonts;
use crate::frame::{Frame, Recolor};
use crate::markup::{IconName, Inline};
use crate::picture::{Picture, Pictures};

/// All that a deck is drawn with.
pub struct Assets {
    pub fonts: Fonts,
    pub pictures: Pictures,
}

/// The deck and its assets, with the caches of one thread.
pub struct Context<'a> {
    pub deck: &'a Deck,
    pub assets: &'a Assets,
    pub(super) shaper: Shaper<'a>,
    pub(super) long_text: LongTextCache,
    pub(super) templates: TemplateCache,
    /// Each "2 of 3" that has been shaped, by its two numbers and the bits of its scale.
    pub(super) face_numbers: FxHashMap<(usize, usize, u32), (TextStyle, Paragraph)>,
}

impl<'a> Context<'a> {
    /// A context with empty caches.
    pub fn new(deck: &'a Deck, assets: &'a Assets) -> Self {
        Self {
            deck,
            assets,
            shaper: Shaper::new(&assets.fonts, &deck.language),
            long_text: LongTextCache::default(),
            templates: TemplateCache::default(),
            face_numbers: FxHashMap::default(),
        }
    }

    /// The floor of a text that sets no `min_size`.
    pub(super) fn least_type_size(&self) -> Length {
        pt(if self.deck.large_print { 18.0 } else { 6.0 })
    }

    /// Shapes styled text, with the deck's icons in it.
    pub(super) fn paragraph(&mut self, inlines: &[Inline], style: TextStyle) -> Paragraph {
        self.styled_paragraph(inlines, style, &[])
    }

    /// The same for card text, which may use the `named` styles.
    pub(super) fn styled_paragraph(
        &mut self,
        inlines: &[Inline],
        style: TextStyle,
        named: &[StyleOverride],
    ) -> Paragraph {
        let icons = |name: &str| icon(self.deck, self.assets, name);
        Paragraph::new(inlines, style, named, &mut self.shaper, &icons)
    }

    /// The picture that `{name}` stands for in text.
    pub fn icon(&self, name: &str) -> Result<Arc<Frame>> {
        icon(self.deck, self.assets, name)
    }

    /// The picture as this edition prints it.
    pub(super) fn inked(&self, picture: &Picture, tint: Option<Color>) -> Arc<Frame> {
        inked(self.deck, picture, tint)
    }

    /// What the picture shows, in the deck's language.
    pub fn description_of(&self, picture: &Picture) -> Option<String> {
        if let Some(settings) = &picture.settings
            && settings.description.is_some()
        {
            return settings.description.clone();
        }
        if picture.origin != PictureOrigin::Deck && picture.title.is_none() {
            return Some(picture.own_words.clone()).filter(|words| !words.is_empty());
        }
        // A file's own title is not translated with the deck.
        if self.deck.translated {
            return None;
        }
        picture.title.clone()
    }
}

/// The picture in its `tint`, or without colour if the edition saves ink.
pub(super) fn inked(deck: &Deck, picture: &Picture, tint: Option<Color>) -> Arc<Frame> {
    let recolor = match tint {
        Some(_) if deck.ink_saver => Some(Recolor::Tint(Color::BLACK)),
        Some(color) => Some(Recolor::Tint(color)),
        None if deck.ink_saver => Some(Recolor::Grey),
        None => None,
    };
    picture.recolored(recolor)
}

/// The picture at an icon's own path, or that of one of `[icons]`, or else of a suit's symbol in the suit's colour.
fn icon(deck: &Deck, assets: &Assets, name: &str) -> Result<Arc<Frame>> {
    if let Some(path) = IconName::new(name).path {
        return Ok(inked(deck, &*assets.pictures.get(path)?, None));
    }
    let listed = (deck.icons.iter()).map(|(name, file)| (name.as_str(), file, None));
    let symbols = (deck.suits.iter())
        .filter_map(|suit| Some((suit.name.as_str(), suit.symbol.as_ref()?, suit.color)));
    let icons = listed.chain(symbols);
    let Some((_, (path, span), color)) = icons.clone().find(|icon| icon.0 == name) else {
        let near = did_you_mean(name, icons.map(|icon| icon.0));
        let hint = format!(
            "add it to [icons] or give that suit a `symbol`, or write \\{{ for a brace; {near}"
        );
        return Err(error!(UnknownName, "unknown icon `{{{name}}}`").hint(hint));
    };
    let picture = assets.pictures.get(path).map_err(|fault| fault.at(span))?;
    let tint = match color {
        Some(color) if picture.is_plain => Some(color.darkened_to(3.0)),
        // An outline would be too fine at the size of a letter.
        _ if deck.ink_saver && picture.is_white_cutout() => Some(Color::BLACK),
        _ => None,
    };
    Ok(inked(deck, &picture, tint))
}

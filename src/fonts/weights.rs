//! Sets a family at any weight: on its axis if it is variable, and otherwise in its nearest face.

use std::sync::{Arc, OnceLock};

use super::files::FontFile;
use super::{FontFaces, FontStyle, axes, bundled, installed};
use crate::deck::Weight;
use crate::frame::{Font, Typeface};
use crate::source::Place;

/// How much heavier bold is than the text round it.
const BOLDER: u16 = 300;

/// A family's faces beyond its four styles. Each is read when a weight first asks for it.
pub struct OtherWeights {
    /// The family's regular face, as the deck gives it.
    name: String,
    home: Place,
    /// For each named weight, upright and then italic.
    faces: [[OnceLock<Option<Arc<Font>>>; 2]; axes::WEIGHT_NAMES.len()],
}

impl OtherWeights {
    /// `None` for a bundled family, which has no more faces.
    pub fn of(name: &str, home: &Place) -> Option<Arc<Self>> {
        if bundled::named(name).is_some() {
            return None;
        }
        Some(Arc::new(Self {
            name: name.to_owned(),
            home: home.clone(),
            faces: Default::default(),
        }))
    }

    /// The faces that exist, the nearest to `weight` first.
    fn near(&self, weight: u16, italic: bool) -> impl Iterator<Item = Arc<Font>> {
        let mut named = Vec::from_iter(axes::WEIGHT_NAMES.into_iter().zip(&self.faces));
        named.sort_by_key(|((_, own), _)| distance(*own, weight));
        named.into_iter().filter_map(move |((word, own), faces)| {
            let face = faces[usize::from(italic)].get_or_init(|| self.load(word, own, italic));
            face.clone()
        })
    }

    fn load(&self, word: &str, weight: u16, italic: bool) -> Option<Arc<Font>> {
        match FontFile::named(&self.name, &self.home) {
            Some(file) => file.weight_sibling(word, italic)?.load().ok(),
            None => {
                let fonts = self.home.world().installed_fonts();
                installed::face_near(&self.name, fonts, weight, italic)
            }
        }
    }
}

impl FontFaces {
    /// The typeface for `style` in text of this weight, imitating what the family lacks. It is
    /// chosen from these faces and the family's `others`.
    pub fn typeface_at(
        &self,
        weight: u16,
        style: FontStyle,
        others: Option<&OtherWeights>,
    ) -> Typeface {
        let italic = style.italic && self.italic.is_some();
        let mut font = self
            .nearest(weight, italic, 0, others)
            .unwrap_or_else(|| self.regular.clone());
        let found = axes::weight(&font);
        let mut embolden = weight >= axes::LEAST_BOLD && found <= axes::REGULAR;
        if style.bold {
            let wanted = (weight.max(found) + BOLDER).min(Weight::HEAVIEST);
            let bolder = self.nearest(wanted, italic, found + 1, others);
            embolden = bolder.is_none();
            font = bolder.unwrap_or(font);
        }
        Typeface {
            font,
            embolden: embolden && !self.is_its_own_bold(),
            slant: style.italic && !italic,
            palette: None,
        }
    }

    /// Of the faces that weigh at least `least`, the nearest to `weight`.
    fn nearest(
        &self,
        weight: u16,
        italic: bool,
        least: u16,
        others: Option<&OtherWeights>,
    ) -> Option<Arc<Font>> {
        let set = |font: &Arc<Font>| {
            Some(axes::at_weight(font, weight)).filter(|font| axes::weight(font) >= least)
        };
        let mut fonts = Vec::new();
        for bold in [false, true] {
            fonts.extend(self.face(FontStyle { bold, italic }).and_then(set));
        }
        let has_it = fonts.iter().any(|font| axes::weight(font) == weight);
        if !has_it && let Some(others) = others {
            fonts.extend(others.near(weight, italic).find_map(|font| set(&font)));
        }
        fonts
            .into_iter()
            .min_by_key(|font| distance(axes::weight(font), weight))
    }
}

/// Of two weights that are equally far, the one further from medium is taken, as in CSS.
fn distance(own: u16, wanted: u16) -> (u16, bool) {
    (own.abs_diff(wanted), (own > wanted) != (wanted > 500))
}

//! Bitmaps that stay loaded from one build to the next, with all that has been found out about them.

use std::sync::Arc;

use super::Picture;
use crate::base::diag::Result;
use crate::base::limits;
use crate::deck::Chosen;
use crate::fonts::OwnFonts;
use crate::frame::{Fingerprint, Memo};
use crate::source::Place;

/// An SVG is never kept, since it depends on fonts and on other files too.
#[derive(Default)]
pub struct Shelf(Memo<Arc<Picture>>);

impl Shelf {
    /// As [`Picture::load`], but without reading a file that has not changed.
    pub(super) fn load(&self, source: Chosen, fonts: &OwnFonts) -> Result<Picture> {
        let is_svg = source.file.extension() == "svg";
        let Some(file) = (!is_svg).then(|| identity(&source.file)).flatten() else {
            return Picture::load(source, fonts);
        };
        let settings = source.settings.as_ref();
        let ignores_profile = settings.is_some_and(|own| own.ignore_profile);
        let framing = settings.map_or((None, None), |own| (own.rotate, own.crop));
        // A note on its profile names the table.
        let as_read = file
            .and(source.settings_table.as_bytes())
            .and(&[ignores_profile.into()]);
        let as_framed = as_read.and(format!("{framing:?}").as_bytes());

        let whole = match self.sound(as_read) {
            Some(whole) => whole.standing_for(source),
            None => Picture::read(source, fonts)?,
        };
        if !whole.is_bitmap {
            return Ok(whole.framed());
        }
        self.0.put(as_read, Arc::new(whole.clone()));
        let picture = match self.sound(as_framed) {
            Some(framed) => whole.looking_like(&framed),
            None => whole.framed(),
        };
        self.0.put(as_framed, Arc::new(picture.clone()));
        Ok(picture)
    }

    /// Damage may come of the file's being away for a moment, so it is looked for afresh.
    fn sound(&self, key: Fingerprint) -> Option<Arc<Picture>> {
        let kept = self.0.get(key);
        kept.filter(|picture| picture.damage().is_empty())
    }

    /// Lets go of the pictures that no build has used since the last time.
    pub fn age(&self) {
        self.0.age();
    }
}

/// Changes with a file's name or its content. `None` if it cannot be read.
pub fn identity(file: &Place) -> Option<Fingerprint> {
    let content = match file.stamp() {
        Some(stamp) => format!("{stamp:?}").into_bytes(),
        None => file.read(limits::ASSET_BYTES).ok()?,
    };
    Some(Fingerprint::of_bytes(&content).and(file.to_string().as_bytes()))
}

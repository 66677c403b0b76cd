//! Bitmaps that stay loaded from one drawing of a deck to the next, with their subjects and all else
//! that has been worked out about them. A file is known by its name, length and time of saving.

use std::sync::Arc;

use super::Picture;
use super::bitmap::ProxyCache;
use super::pdf::PdfPictures;
use crate::base::diag::Result;
use crate::base::limits;
use crate::deck::{ChosenPicture, PictureRotation};
use crate::fonts::OwnFonts;
use crate::frame::{Fingerprint, Memo};
use crate::source::Place;

/// An SVG is never cached, since it depends on fonts and on other files too. Nor is a failure.
#[derive(Default)]
pub struct PictureCache {
    pictures: Memo<Arc<Picture>>,
    pdfs: Memo<Arc<PdfPictures>>,
    pub proxies: ProxyCache,
}

impl PictureCache {
    /// The picture, turned and cropped. A file that has not changed is not read again.
    pub(super) fn load(&self, source: ChosenPicture, fonts: &OwnFonts) -> Result<Picture> {
        let is_svg = source.file.extension() == "svg";
        let Some(file) = (!is_svg).then(|| file_identity(&source.file)).flatten() else {
            return Ok(Picture::read(source, fonts, &self.proxies)?.framed());
        };
        let settings = source.settings.as_ref();
        let ignores_profile = settings.is_some_and(|own| own.ignore_profile);
        let framing = settings.map(|own| (own.rotate, own.crop, own.mirror));
        // The table is in the key because a note about the picture's colour profile names it.
        let as_read = file
            .and(source.settings_table.as_bytes())
            .and(&[ignores_profile.into(), source.origin as u8]);
        let as_framed = as_read.and(format!("{framing:?}").as_bytes());

        let whole = match self.undamaged(as_read) {
            Some(whole) => whole.with_source(source),
            None => Picture::read(source, fonts, &self.proxies)?,
        };
        if !whole.is_bitmap {
            return Ok(whole.framed());
        }
        if let Some((image, _)) = whole.bitmap_image()
            && let Some(bitmap) = image.data()
        {
            self.proxies.keep(bitmap);
        }
        self.pictures.put(as_read, Arc::new(whole.clone()));
        let picture = match self.undamaged(as_framed) {
            Some(framed) => whole.with_frame_of(&framed),
            None => whole.framed(),
        };
        self.pictures.put(as_framed, Arc::new(picture.clone()));
        Ok(picture)
    }

    /// A PDF, with the pages of it that have been interpreted.
    pub(super) fn pdf(&self, file: &Place) -> Result<Arc<PdfPictures>> {
        let Some(key) = file_identity(file) else {
            return PdfPictures::open(file);
        };
        let pdf = self
            .pdfs
            .get(key)
            .map_or_else(|| PdfPictures::open(file), Ok)?;
        self.pdfs.put(key, pdf.clone());
        Ok(pdf)
    }

    /// A photo that need be on no card. What is decoded of it is kept for when it is.
    pub fn photo(&self, file: &Place, turn: Option<PictureRotation>) -> Result<Picture> {
        Picture::read_photo(file, turn, &self.proxies)
    }

    /// A picture may only seem damaged because its file was away for a moment, so it is read again.
    fn undamaged(&self, key: Fingerprint) -> Option<Arc<Picture>> {
        let cached = self.pictures.get(key);
        cached.filter(|picture| picture.damage().is_empty())
    }

    /// Evicts the pictures that no build has used since the last call.
    pub fn evict_unused(&self) {
        self.pictures.evict_unused();
        self.pdfs.evict_unused();
        self.proxies.evict_unused();
    }
}

/// Changes with a file's name or its content. `None` if it cannot be read.
pub fn file_identity(file: &Place) -> Option<Fingerprint> {
    let content = match file.stamp() {
        Some(stamp) => format!("{stamp:?}").into_bytes(),
        None => file.read(limits::ASSET_BYTES).ok()?,
    };
    Some(Fingerprint::of_bytes(&content).and(file.to_string().as_bytes()))
}

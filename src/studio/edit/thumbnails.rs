//! Photos of any format as JPEGs that a browser can show.

use std::sync::Arc;

use crate::base::diag::{Result, error};
use crate::deck::PictureRotation;
use crate::export::png::Rasterizer;
use crate::frame::{Fingerprint, Memo, pixels_of};
use crate::photos::Photo;
use crate::picture::bitmap::{Chroma, encode_jpeg};
use crate::picture::{Picture, PictureCache};
use crate::source::Place;

/// The longer side, in pixels, of a thumbnail to choose a photo by.
pub const SMALL_SIDE: f32 = 280.0;
/// That of one to frame it by.
const LARGE_SIDE: f32 = 1100.0;
/// Each time that this many bytes have been used, the thumbnails that were not among them go.
const BYTES_IN_USE: usize = 16 << 20;

/// The small thumbnails that have been made lately.
#[derive(Default)]
pub struct Thumbnails(Memo<Arc<[u8]>>);

impl Thumbnails {
    /// A photo's thumbnail, from whatever has been decoded of it.
    pub fn get(&self, photo: &Photo, is_large: bool, pictures: &PictureCache) -> Result<Vec<u8>> {
        let turn = photo.settings.as_ref().and_then(|own| own.rotate);
        let make = |side| thumbnail(&pictures.photo(&photo.file, turn)?, side);
        if is_large {
            return make(LARGE_SIDE);
        }
        let key = thumbnail_key(&photo.file, turn);
        if let Some(known) = self.0.get(key) {
            return Ok(known.to_vec());
        }
        make(SMALL_SIDE).inspect(|jpeg| self.keep(key, jpeg))
    }

    /// Keeps a small one.
    pub fn keep(&self, key: Fingerprint, jpeg: &[u8]) {
        if self.0.weight_in_use(|jpeg| jpeg.len()) > BYTES_IN_USE {
            self.0.evict_unused();
        }
        self.0.put(key, jpeg.into());
    }
}

/// Changes whenever a photo's thumbnail would.
pub fn thumbnail_key(file: &Place, turn: Option<PictureRotation>) -> Fingerprint {
    let (path, stamp) = (file.path(), file.stamp());
    Fingerprint::of_bytes(format!("{path:?}{stamp:?}{turn:?}").as_bytes())
}

/// The picture on white, as on a card. Fails if it is damaged.
pub fn thumbnail(picture: &Picture, longer_side: f32) -> Result<Vec<u8>> {
    let size = picture.frame.size;
    let scale = longer_side / size.w.max(size.h).pt();
    let [width, height] = [size.w, size.h].map(|side| (side.pt() * scale).round() as u32);
    let canvas = Rasterizer::default().paint(&picture.frame, width, height)?;
    encode_jpeg(&pixels_of(canvas), Chroma::Halved)
        .map_err(|cause| error!(Internal, "cannot encode a picture: {cause}"))
}

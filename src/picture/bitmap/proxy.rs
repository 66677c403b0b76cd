//! A smaller copy of a photo that is slow to decode, from which all its small versions are made.
//!
//! They are made from the copy whether or not there was room to keep it, so the order in which
//! threads reach the photos changes nothing that is printed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use image::{DynamicImage, RgbaImage};

use super::jpeg::{self, Chroma};
use super::{Decoded, JpegCoding, resample};

/// In pixels. A poker card with its bleed needs 1688 at 450 dpi, even from a photo that lies across.
const SHORT_SIDE: u32 = 1800;
const QUALITY: u8 = 95;

/// The bytes that further copies may take. At first that is enough for about fifty.
static ROOM: AtomicUsize = AtomicUsize::new(64 << 20);

/// The copy, as a JPEG, once it has been made and if there was room.
#[derive(Default)]
pub struct Proxy(Mutex<Option<Kept>>);

struct Kept(Vec<u8>);

impl Proxy {
    /// The photo's samples at `wanted` or larger. `decode` gives them at the size `full`.
    pub(super) fn samples(
        &self,
        full: (u32, u32),
        wanted: (u32, u32),
        decode: impl FnOnce() -> Decoded<RgbaImage>,
    ) -> Decoded<DynamicImage> {
        let (width, height) = size_of_copy(full);
        if wanted.0 >= width || wanted.1 >= height {
            return Ok(decode()?.into());
        }
        let from_copy = |copy: &[u8]| jpeg::decode(copy, JpegCoding::YCbCr, wanted);
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Kept(copy)) = &*kept {
            return from_copy(copy);
        }

        let samples = decode()?;
        if !resample::is_opaque(&samples) {
            return Ok(samples.into());
        }
        let small = resample::shrunk_evenly(samples.into(), width, height);
        let copy = jpeg::encode(&small, QUALITY, Chroma::Halved)?;
        drop(small);
        let samples = from_copy(&copy);
        *kept = Kept::if_room(copy);
        samples
    }
}

fn size_of_copy((width, height): (u32, u32)) -> (u32, u32) {
    let short = width.min(height);
    let long = width.max(height);
    let for_cards = f64::from(SHORT_SIDE) / f64::from(short);
    let for_jpeg = f64::from(u16::MAX) / f64::from(long);
    let scale = for_cards.min(for_jpeg).min(1.0);
    let scaled = |side: u32| (f64::from(side) * scale).round() as u32;
    (scaled(width), scaled(height))
}

impl Kept {
    fn if_room(copy: Vec<u8>) -> Option<Self> {
        let take = |room: usize| room.checked_sub(copy.len());
        ROOM.fetch_update(Relaxed, Relaxed, take).ok()?;
        Some(Self(copy))
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        ROOM.fetch_add(self.0.len(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn small_versions_need_one_decoding_and_do_not_depend_on_their_order() {
        let photo = RgbaImage::from_fn(64, 48, |x, y| Rgba([x as u8 * 4, y as u8 * 5, 9, 255]));
        let decode = || Ok(photo.clone());
        let first = Proxy::default().samples((64, 48), (30, 20), decode);

        let proxy = Proxy::default();
        proxy.samples((64, 48), (4, 3), decode).unwrap();
        let second = proxy.samples((64, 48), (30, 20), || Err("decoded again".to_owned()));
        assert_eq!(first.unwrap(), second.unwrap());

        let whole = proxy.samples((64, 48), (64, 48), decode).unwrap();
        assert_eq!(whole.into_rgba8(), photo);
    }
}

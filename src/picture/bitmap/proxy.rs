//! A reduced copy of a photo that is slow to decode (a HEIC), from which all its small versions are
//! made. The copy is kept while the budget has room.
//!
//! Small versions are made from the copy whether or not it is kept, so the order in which threads
//! reach the photos changes nothing that is printed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use image::{DynamicImage, RgbaImage};

use super::jpeg::{self, Chroma};
use super::{DecodeResult, JpegCoding, resample};
use crate::frame::is_opaque;

/// In pixels. A poker card with its bleed needs 1688 at 450 dpi, even from a landscape photo.
const SHORT_SIDE: u32 = 1800;
const QUALITY: u8 = 95;

/// The bytes that all the copies of one budget may take: enough for about fifty.
const BUDGET_BYTES: usize = 64 << 20;

/// Counts the bytes that some pictures' copies take. Its clones share the count.
#[derive(Clone, Default)]
pub struct ProxyBudget(Arc<AtomicUsize>);

/// One photo's reduced copy.
#[derive(Default)]
pub struct Proxy {
    /// The copy as a JPEG, once it has been made and if there was room.
    copy: Mutex<Option<Vec<u8>>>,
    budget: ProxyBudget,
}

impl Proxy {
    /// No copy is made until one is needed.
    pub fn new(budget: ProxyBudget) -> Self {
        let copy = Mutex::default();
        Self { copy, budget }
    }

    /// The photo's samples at `wanted` or larger. `decode` gives them at the size `full`.
    pub(super) fn samples(
        &self,
        full: (u32, u32),
        wanted: (u32, u32),
        decode: impl FnOnce() -> DecodeResult<RgbaImage>,
    ) -> DecodeResult<DynamicImage> {
        let (width, height) = size_of_copy(full);
        if wanted.0 >= width || wanted.1 >= height {
            return Ok(decode()?.into());
        }
        let from_copy = |copy: &[u8]| jpeg::decode(copy, JpegCoding::YCbCr, wanted);
        let mut kept = self.copy.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(copy) = &*kept {
            return from_copy(copy);
        }

        let samples = decode()?;
        if !is_opaque(&samples) {
            return Ok(samples.into());
        }
        let small = resample::shrunk_unweighted(samples.into(), width, height);
        let copy = jpeg::encode(&small, QUALITY, Chroma::Halved)?;
        drop(small);
        let samples = from_copy(&copy);
        let charge = |used: usize| Some(used + copy.len()).filter(|&sum| sum <= BUDGET_BYTES);
        if self.budget.0.fetch_update(Relaxed, Relaxed, charge).is_ok() {
            *kept = Some(copy);
        }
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

impl Drop for Proxy {
    fn drop(&mut self) {
        if let Some(copy) = self.copy.get_mut().unwrap_or_else(PoisonError::into_inner) {
            self.budget.0.fetch_sub(copy.len(), Relaxed);
        }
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

    #[test]
    fn a_copy_is_kept_only_within_the_budget_and_gives_its_bytes_back() {
        let budget = ProxyBudget::default();
        let is_kept = || {
            let proxy = Proxy::new(budget.clone());
            let decode = || Ok(RgbaImage::from_pixel(64, 48, Rgba([255; 4])));
            proxy.samples((64, 48), (4, 3), decode).unwrap();
            proxy.copy.lock().unwrap().is_some()
        };
        assert!(is_kept());
        assert_eq!(budget.0.swap(BUDGET_BYTES, Relaxed), 0);
        assert!(!is_kept());
    }
}

//! A reduced copy of a photo, so that one decoding serves the search for drawing sheets, the search
//! for faces and every output. The copy is kept while the budget has room.
//!
//! Every version that is no larger than the copy is made from it, whether or not it is kept. So
//! neither the budget nor the order in which threads reach the photos changes what is printed.
//!
//! A picture has a proxy only where it is used as a photo, or is a HEIC, which is very slow to
//! decode. A deck's own art has none: it is seldom decoded twice, and a proxy may halve its chroma.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::planes::Planes;
use super::{Bitmap, BitmapFormat, DecodeResult, JpegCoding, jpeg, png};
use crate::base::sync::locked;
use crate::frame::{Fingerprint, Memo, is_opaque};

/// A JPEG is halved as it is decoded, so long as its short side keeps this many pixels. That of a
/// 12-megapixel photo keeps 1512, which at 450 dpi is 85 mm.
const LEAST_JPEG_SIDE: u32 = 1200;
/// Any other photo's short side is cut to this. A poker card with its bleed needs 1688 at 450 dpi.
const SHORT_SIDE: u32 = 1800;

/// The bytes that one cache's copies may take: those of about 40 JPEGs or 30 HEICs. A browser may
/// be a phone's, and gets two thirds of that.
const BUDGET_BYTES: usize = if cfg!(target_family = "wasm") {
    128
} else {
    192
} << 20;

/// The proxies by their bitmaps' content, so that a file has the same one however often it is read.
#[derive(Default)]
pub struct ProxyCache {
    proxies: Memo<Arc<Proxy>>,
    budget: Arc<ProxyBudget>,
}

/// Shared by all the proxies of one cache.
#[derive(Default)]
struct ProxyBudget {
    bytes_kept: AtomicUsize,
    /// The latest copy for which there was no room, since a photo's uses come close together.
    latest: Mutex<Option<Arc<Planes>>>,
}

impl ProxyCache {
    /// No copy is made until one is needed.
    pub(super) fn proxy_for(&self, content: Fingerprint) -> Arc<Proxy> {
        let proxy = self.proxies.get(content).unwrap_or_else(|| {
            Arc::new(Proxy {
                state: Mutex::default(),
                is_verified: false.into(),
                is_sound_png: OnceLock::new(),
                budget: self.budget.clone(),
            })
        });
        self.proxies.put(content, proxy.clone());
        proxy
    }

    /// Counts the proxy of a bitmap that is still loaded as asked for.
    pub fn keep(&self, bitmap: &Bitmap) {
        let content = Fingerprint::of_bitmap(bitmap);
        self.proxies.put(content, bitmap.proxy.clone());
    }

    /// Lets go of the proxies that have not been asked for since the last call.
    pub fn evict_unused(&self) {
        self.proxies.evict_unused();
    }
}

/// What decoding one picture has left behind.
#[derive(Default)]
pub struct Proxy {
    state: Mutex<ProxyState>,
    /// Whether all its picture data has been decoded once, with no damage found.
    pub(super) is_verified: AtomicBool,
    pub(super) is_sound_png: OnceLock<bool>,
    budget: Arc<ProxyBudget>,
}

#[derive(Default)]
enum ProxyState {
    #[default]
    Unmade,
    Kept(Arc<Planes>),
    OverBudget(Weak<Planes>),
    /// It is a drawing, or has transparency.
    NoPhoto,
}

impl Proxy {
    /// The copy, from `make` unless it was kept. `None` if the picture is no photo.
    pub(super) fn planes(
        &self,
        make: impl FnOnce() -> DecodeResult<Option<Planes>>,
    ) -> DecodeResult<Option<Arc<Planes>>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let recent = match &*state {
            ProxyState::Kept(planes) => return Ok(Some(planes.clone())),
            ProxyState::NoPhoto => return Ok(None),
            ProxyState::OverBudget(recent) => recent.upgrade(),
            ProxyState::Unmade => None,
        };
        let planes = match recent {
            Some(planes) => Some(planes),
            None => make()?.map(Arc::new),
        };
        self.is_verified.store(true, Relaxed);
        *state = match &planes {
            Some(planes) if self.charge(planes.bytes()) => ProxyState::Kept(planes.clone()),
            Some(planes) => {
                *locked(&self.budget.latest) = Some(planes.clone());
                ProxyState::OverBudget(Arc::downgrade(planes))
            }
            None => ProxyState::NoPhoto,
        };
        Ok(planes)
    }

    fn charge(&self, bytes: usize) -> bool {
        let add = |kept: usize| Some(kept + bytes).filter(|&sum| sum <= BUDGET_BYTES);
        self.budget
            .bytes_kept
            .fetch_update(Relaxed, Relaxed, add)
            .is_ok()
    }

    fn is_over_budget(&self) -> bool {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        matches!(*state, ProxyState::OverBudget(_))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let ProxyState::Kept(planes) = state {
            self.budget.bytes_kept.fetch_sub(planes.bytes(), Relaxed);
        }
    }
}

impl Bitmap {
    /// The reduced copy, if this is a photo and the copy is no smaller than `wanted`.
    pub(super) fn proxy_for(&self, wanted: (u32, u32)) -> DecodeResult<Option<Arc<Planes>>> {
        let (width, height) = self.proxy_size();
        if wanted.0 > width || wanted.1 > height {
            return Ok(None);
        }
        self.proxy.planes(|| self.reduce())
    }

    /// Whether it is opaque, and is either in a lossy format or made as a photo is.
    pub(super) fn is_photographic(&self) -> DecodeResult<bool> {
        Ok(self.proxy.is_over_budget() || self.proxy_for((1, 1))?.is_some())
    }

    fn proxy_size(&self) -> (u32, u32) {
        if self.format == BitmapFormat::Jpeg {
            let divisor = self.jpeg_divisor();
            return (self.width.div_ceil(divisor), self.height.div_ceil(divisor));
        }
        let scale = (f64::from(SHORT_SIDE) / f64::from(self.width.min(self.height))).min(1.0);
        let scaled = |side: u32| (f64::from(side) * scale).round() as u32;
        (scaled(self.width), scaled(self.height))
    }

    fn jpeg_divisor(&self) -> u32 {
        let times_too_large = self.width.min(self.height) / LEAST_JPEG_SIDE;
        1 << times_too_large.clamp(1, 8).ilog2()
    }

    /// A copy that is reduced is large enough for its chroma to be halved, as a PDF's then is too.
    pub(super) fn reduce(&self) -> DecodeResult<Option<Planes>> {
        let (width, height) = self.proxy_size();
        let is_reduced = width < self.width;
        if self.jpeg_coding == Some(JpegCoding::YCbCr) {
            let luma = self.jpeg_divisor() as usize;
            let chroma = if is_reduced { luma * 2 } else { 1 };
            if let Some(planes) = jpeg::planes(&self.stored.bytes()?, luma, chroma)? {
                return Ok(Some(planes));
            }
        }
        let pixels = self.converted(width, height)?;
        let is_photo = is_opaque(&pixels) && (self.is_lossy() || png::is_photographic(&pixels));
        Ok(is_photo.then(|| Planes::of_srgb(&pixels, is_reduced)))
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::super::{Chroma, handover, load};
    use super::*;
    use crate::source::{MemoryWorld, Place};

    /// A JPEG that is too long to be held in memory, so that decoding it needs its file.
    fn photo(cache: &ProxyCache, is_file_there: bool) -> Bitmap {
        let noise = |x: u32, y: u32| xxhash_rust::xxh3::xxh3_64(&(y << 16 | x).to_le_bytes());
        let pixels = RgbaImage::from_fn(800, 640, |x, y| Rgba((noise(x, y) as u32).to_le_bytes()));
        let bytes = jpeg::encode(&pixels, Chroma::Full).unwrap();
        let world = MemoryWorld::holding(&[("a.jpg", &bytes)]);
        let file = Place::new(&world, if is_file_there { "a.jpg" } else { "gone.jpg" });
        let mut loaded = load::load(bytes, BitmapFormat::Jpeg, "a.jpg").unwrap();
        loaded.share_proxy(cache);
        loaded.release_to(&file);
        loaded.bitmap
    }

    fn version(bitmap: &Bitmap, width: u32) -> DecodeResult<RgbaImage> {
        bitmap.pixels(true, (width, width * 4 / 5), None)
    }

    #[test]
    fn a_photo_is_decoded_once_however_often_it_is_loaded() {
        let cache = ProxyCache::default();
        version(&photo(&cache, true), 20).unwrap();
        let again = photo(&cache, false);
        assert_eq!(again.verify(), Ok(()));
        assert_eq!(version(&again, 800).unwrap().dimensions(), (800, 640));
        assert!(version(&photo(&ProxyCache::default(), false), 20).is_err());
    }

    #[test]
    fn a_copy_from_another_engine_spares_the_decoding_and_gives_the_same_pixels() {
        let own = photo(&ProxyCache::default(), true);
        let packed = handover::packed_proxy(own.stored.bytes().unwrap().to_vec()).unwrap();
        let cache = ProxyCache::default();
        assert_eq!(cache.adopt(&packed[..packed.len() - 1]), None);
        cache.adopt(&packed).unwrap();
        let adopted = version(&photo(&cache, false), 300).unwrap();
        assert!(adopted == version(&own, 300).unwrap());
    }

    #[test]
    fn a_copy_is_kept_only_within_the_budget_and_gives_the_same_pixels_either_way() {
        let roomy = ProxyCache::default();
        let kept = photo(&roomy, true);
        version(&kept, 20).unwrap();
        assert_eq!(roomy.budget.bytes_kept.load(Relaxed), 800 * 640 * 3);

        let full = ProxyCache::default();
        full.budget.bytes_kept.store(BUDGET_BYTES, Relaxed);
        assert_eq!(version(&photo(&full, true), 300), version(&kept, 300));
        assert_eq!(full.budget.bytes_kept.load(Relaxed), BUDGET_BYTES);

        // The latest copy is still at hand, so no file is needed.
        assert_eq!(version(&photo(&full, false), 300), version(&kept, 300));

        drop(kept);
        roomy.evict_unused();
        roomy.evict_unused();
        assert_eq!(roomy.budget.bytes_kept.load(Relaxed), 0);
    }
}

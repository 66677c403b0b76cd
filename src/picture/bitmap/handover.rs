//! Passes a photo's proxy from one engine to another. In a browser each engine has one thread and
//! memory of its own, so this is how photos are decoded on several cores.

use image::GrayImage;

use super::planes::Planes;
use super::{ProxyCache, load};
use crate::frame::Fingerprint;

/// Decodes a photo, and gives its fingerprint and its proxy as bytes. `None` if it has no proxy, or
/// has a fault, which whoever reads it next will then find.
pub fn packed_proxy(file: Vec<u8>) -> Option<Vec<u8>> {
    let format = load::format_of(&file, "").ok()??;
    let bitmap = load::load(file, format, "").ok()?.bitmap;
    let planes = bitmap.reduce().ok()??;
    let mut packed = Fingerprint::of_bitmap(&bitmap).to_bytes().to_vec();
    packed.push(planes.is_srgb.into());
    for plane in &planes.samples {
        packed.extend(plane.width().to_le_bytes());
        packed.extend(plane.height().to_le_bytes());
        packed.extend_from_slice(plane);
    }
    Some(packed)
}

impl ProxyCache {
    /// Takes what [`packed_proxy`] gave, as if it had decoded that photo itself.
    pub fn adopt(&self, packed: &[u8]) -> Option<()> {
        let (content, rest) = packed.split_first_chunk()?;
        let (&is_srgb, mut rest) = rest.split_first()?;
        let mut plane = || {
            let mut side = || Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?));
            let (width, height) = (side()?, side()?);
            let samples = rest.split_off(..width as usize * height as usize)?;
            GrayImage::from_raw(width, height, samples.to_vec())
        };
        let planes = Planes {
            samples: [plane()?, plane()?, plane()?],
            is_srgb: is_srgb == 1,
        };
        let proxy = self.proxy_for(Fingerprint::from_bytes(*content));
        proxy.planes(|| Ok(Some(planes))).ok().map(drop)
    }
}

//! Replaces the bitmaps inside an SVG with smaller ones, or with parts of them.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{DynamicImage, ImageFormat};
use resvg::usvg::Tree;
use rustc_hash::FxHashMap;

use super::{embed, rewrite};
use crate::frame::Fingerprint;
use crate::picture::bitmap::{Chroma, encode_jpeg};
use crate::picture::visible::Cutout;

/// The tree with each bitmap that has a key in `changes` replaced by what `change` makes of it, in
/// the same format. The key is the fingerprint of the bitmap's file.
pub fn replace_bitmaps<T>(
    tree: &Tree,
    changes: &FxHashMap<Fingerprint, T>,
    change: impl Fn(DynamicImage, &T) -> Cutout,
) -> Option<Tree> {
    rewrite(tree, |svg, edits| {
        let mut made = FxHashMap::default();
        for element in svg.descendants().filter(|node| node.has_tag_name("image")) {
            let old = element.attributes().find(|old| old.name() == "href")?;
            let (_, encoded) = old.value().split_once(',')?;
            let bytes = BASE64_STANDARD.decode(encoded.trim()).ok()?;
            let key = Fingerprint::of_bytes(&bytes);
            let Some(wanted) = changes.get(&key) else {
                continue;
            };
            let make = || {
                let format = image::guess_format(&bytes).ok()?;
                let cutout = change(image::load_from_memory(&bytes).ok()?, wanted);
                Some((cutout.area, address(cutout, format)?))
            };
            let (area, address) = made.entry(key).or_insert_with(make).as_ref()?;
            let width: f32 = element.attribute("width")?.parse().ok()?;
            let height: f32 = element.attribute("height")?.parse().ok()?;
            edits.set(element, "x", area.x.pt() * width);
            edits.set(element, "y", area.y.pt() * height);
            edits.set(element, "width", area.w.pt() * width);
            edits.set(element, "height", area.h.pt() * height);
            edits.set(element, "href", address);
            edits.set(element, "preserveAspectRatio", "none");
        }
        Some(())
    })
}

fn address(cutout: Cutout, format: ImageFormat) -> Option<String> {
    if format == ImageFormat::Jpeg {
        let file = encode_jpeg(&cutout.pixels, 95, Chroma::Full).ok()?;
        return Some(embed("jpeg", &file));
    }
    let mut file = Cursor::new(Vec::new());
    cutout.pixels.write_to(&mut file, ImageFormat::Png).ok()?;
    Some(embed("png", file.get_ref()))
}

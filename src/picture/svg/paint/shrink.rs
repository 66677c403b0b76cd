//! Resamples the bitmaps inside an SVG to the size at which they are shown.

use image::DynamicImage;
use resvg::usvg::{Group, ImageKind, Node, Paint, Tree};
use rustc_hash::FxHashMap;

use super::{replace_bitmaps, survives_rewriting};
use crate::base::geom::{Transform, unit_lengths};
use crate::frame::Fingerprint;
use crate::picture::bitmap::shrunk;
use crate::picture::visible::Cutout;

/// For each bitmap, the most painted pixels that one of its own covers, across and down.
type Scales = FxHashMap<Fingerprint, [f32; 2]>;

/// The tree with smaller bitmaps, if any has over `spare` times the pixels that it covers.
pub fn bitmaps(tree: &Tree, scale: Transform, spare: f32) -> Option<Tree> {
    let mut scales = Scales::default();
    note_scales(tree.root(), scale, &mut scales);
    scales.retain(|_, [across, down]| across.max(*down) * spare < 1.0);
    if scales.is_empty() || !survives_rewriting(tree) {
        return None;
    }
    replace_bitmaps(tree, &scales, scaled)
}

fn note_scales(group: &Group, outer: Transform, scales: &mut Scales) {
    let transform = outer.pre_concat(group.transform());
    if let Some(mask) = group.mask() {
        note_scales(mask.root(), transform, scales);
    }
    for node in group.children() {
        match node {
            Node::Group(inner) => note_scales(inner, transform, scales),
            Node::Text(text) => note_scales(text.flattened(), transform, scales),
            Node::Path(path) => {
                let fill = path.fill().map(|fill| fill.paint());
                let stroke = path.stroke().map(|stroke| stroke.paint());
                for paint in fill.into_iter().chain(stroke) {
                    if let Paint::Pattern(tile) = paint {
                        note_scales(tile.root(), transform.pre_concat(tile.transform()), scales);
                    }
                }
            }
            Node::Image(image) => {
                if let ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) = image.kind() {
                    let [across, down] = unit_lengths(transform);
                    let most = scales.entry(Fingerprint::of_bytes(bytes)).or_default();
                    *most = [most[0].max(across), most[1].max(down)];
                }
            }
        }
    }
}

fn scaled(full: DynamicImage, [across, down]: &[f32; 2]) -> Cutout {
    let width = (full.width() as f32 * across).ceil().max(1.0) as u32;
    let height = (full.height() as f32 * down).ceil().max(1.0) as u32;
    Cutout {
        pixels: shrunk(full, width, height),
        area: Cutout::WHOLE,
    }
}

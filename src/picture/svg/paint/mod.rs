//! An SVG that frame items cannot show, and how resvg makes pixels of it.

mod cost;
mod path_cost;

use std::borrow::Cow;

use image::RgbaImage;
use resvg::tiny_skia::{IntRect, IntSize, Pixmap};
use resvg::usvg::{ImageKind, Node, Tree};
use rustc_hash::FxHashMap;

use super::parsed::{ParsedSvg, walk};
use crate::base::diag::{Diagnostic, Result, Setting, error, guard_decoder, hint};
use crate::base::geom::{Transform, unit_lengths};
use crate::base::limits;
use crate::frame::{Image, ImageData, pixels_of};
use crate::picture::bitmap::Bitmap;
use crate::picture::visible::{cropped, union};
use cost::{Allowance, PaintCost};

pub use path_cost::check_shapes;

/// A drawing that resvg paints as one image.
pub struct Svg {
    parsed: ParsedSvg,
    /// The work that reading it took, which painting may not spend again.
    steps_read: f64,
}

impl ImageData for Svg {
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage> {
        let whole = IntRect::from_xywh(0, 0, width, height);
        let whole = whole.ok_or_else(|| too_large(&image.name))?;
        self.window(&image.name, whole.size(), whole)
    }
}

impl Svg {
    pub(super) fn new(parsed: ParsedSvg, steps_read: f64) -> Self {
        Self { parsed, steps_read }
    }

    /// Whether painting this window takes only a small share of the limit.
    pub fn is_cheap(&self, whole: IntSize, window: IntRect) -> bool {
        let allowance = Allowance::new(window.size(), self.steps_read).share(0.25);
        let canvas = self.canvas(whole, window);
        let place = self.onto(whole, canvas);
        !PaintCost::of(&self.parsed.tree, place, canvas.size(), allowance).is_over()
    }

    /// Whether there is a photo in it, so that its pixels are better stored as a JPEG.
    pub fn has_photo(&self) -> bool {
        let mut bitmaps = self.parsed.bitmaps().into_values();
        bitmaps.any(|bitmap| bitmap.image.data().is_some_and(Bitmap::is_lossy))
    }

    /// The pixels in `window`, of the drawing stretched to the size `whole`. It is refused, before
    /// anything is painted, if that would be too much work.
    pub fn window(&self, name: &str, whole: IntSize, window: IntRect) -> Result<RgbaImage> {
        let canvas = self.canvas(whole, window);
        let pixels = guard_decoder(
            || self.paint(self.onto(whole, canvas), canvas.size(), name),
            |cause| Err(undrawable(&format!("`{name}`"), cause)),
        )?;
        Ok(if canvas == window {
            pixels
        } else {
            cropped(
                pixels,
                window
                    .translate(-canvas.x(), -canvas.y())
                    .expect("it is inside"),
            )
        })
    }

    /// What must be painted to see the window: that, and the region of each filter that touches it.
    /// A filter can fetch from anywhere in its region, and resvg gives it only what is near the canvas.
    fn canvas(&self, whole: IntSize, window: IntRect) -> IntRect {
        let all = whole.to_int_rect(0, 0);
        let tree = &self.parsed.tree;
        // A pattern repeats its filters where they cannot be found by their regions.
        if !tree.patterns().is_empty() && !tree.filters().is_empty() {
            return all;
        }
        let mut canvas = window;
        let mut add_region = |node: &Node, outer: Transform| {
            if let Node::Group(group) = node
                && !group.filters().is_empty()
                && let Some(region) = group.layer_bounding_box()
                && let Some(region) = region.transform(outer.pre_concat(group.transform()))
                && let Some(region) = region.to_rect().round_out()
                && region.intersect(&window).is_some()
            {
                canvas = union(canvas, if all.contains(&region) { region } else { all });
            }
        };
        let scale = self.onto(whole, all);
        walk(tree.root(), scale, &mut add_region);
        canvas
    }

    fn paint(&self, scale: Transform, size: IntSize, name: &str) -> Result<RgbaImage> {
        let (width, height) = size.dimensions();
        if u64::from(width) * u64::from(height) > limits::PIXELS {
            return Err(too_large(name));
        }
        let tree = self.tree_at(scale)?;
        let cost = PaintCost::of(&tree, scale, size, Allowance::new(size, self.steps_read));
        if cost.is_over() {
            return Err(too_much_work(name, size, cost.main_cause()));
        }
        let mut canvas = Pixmap::new(width, height).ok_or_else(|| too_large(name))?;
        resvg::render(&tree, scale, &mut canvas.as_mut());
        Ok(pixels_of(canvas))
    }

    /// The transform from the drawing to the window's pixels.
    fn onto(&self, whole: IntSize, window: IntRect) -> Transform {
        let own = self.parsed.tree.size();
        let across = whole.width() as f32 / own.width();
        let down = whole.height() as f32 / own.height();
        Transform::from_scale(across, down).post_translate(-window.x() as f32, -window.y() as f32)
    }

    /// The tree, with each bitmap decoded for the largest size at which this scale shows it.
    fn tree_at(&self, scale: Transform) -> Result<Cow<'_, Tree>> {
        let mut scales: FxHashMap<_, [f32; 2]> = FxHashMap::default();
        walk(self.parsed.tree.root(), scale, &mut |node, transform| {
            if let Node::Image(image) = node
                && let ImageKind::PNG(placeholder) = image.kind()
            {
                let [across, down] = unit_lengths(transform);
                let most = scales.entry(placeholder.clone()).or_default();
                *most = [most[0].max(across), most[1].max(down)];
            }
        });
        self.parsed.with_bitmaps(&|bitmap| {
            bitmap.decoded(scales.get(&bitmap.placeholder).copied().unwrap_or([1.0; 2]))
        })
    }
}

/// The error for an SVG that stops the painter. `name` is as a message gives it.
pub fn undrawable(name: &str, cause: &str) -> Diagnostic {
    error!(UnreadableFile, "cannot draw {name}: {cause}")
        .hint("export the picture again, as an SVG or a PNG")
}

fn too_large(name: &str) -> Diagnostic {
    error!(
        Limit,
        "cannot draw `{name}`: it would be over the limit of 250 megapixels"
    )
    .hint(hint![
        "lower ",
        Setting::Dpi,
        ", or trim the drawing to the part that shows"
    ])
}

fn too_much_work(name: &str, size: IntSize, cause: &str) -> Diagnostic {
    let width = size.width();
    let height = size.height();
    error!(
        Limit,
        "`{name}` is over the limit of work at {width} x {height} pixels, mostly for {cause}"
    )
    .hint("simplify that in a drawing program, or export the picture as a PNG")
}

//! An SVG that is more than plain shapes, and how it becomes pixels.

mod bitmaps;
mod cost;
mod edits;
mod filter_cost;
mod path_cost;
mod shrink;
mod written;

use std::borrow::Cow;
use std::cell::RefCell;

use image::RgbaImage;
use resvg::tiny_skia::{IntRect, IntSize, Pixmap};
use resvg::usvg::{Node, Tree};

use crate::base::diag::{Diagnostic, Result, Setting, error, guard_decoder, hint};
use crate::base::geom::Transform;
use crate::base::limits;
use crate::frame::{Fingerprint, Image, ImageData, demultiplied};
use cost::{Allowance, Cost};

pub use bitmaps::replace_bitmaps;
pub use edits::Edits;
pub use path_cost::check_shapes;
pub use written::{embed, paired, rewrite, survives_rewriting, visit};

/// A bitmap with more than this many pixels to each painted one is shrunk first, since resvg would
/// skip some of them.
const SPARE_PIXELS: f32 = 1.3;

/// A larger painting is not kept for the next use.
const MOST_KEPT_PIXELS: u64 = 8_000_000;

thread_local! {
    /// A card asks for the same pixels again for each side that is mirrored into its bleed.
    static LAST_PAINTED: RefCell<Option<(Fingerprint, RgbaImage)>> = const { RefCell::new(None) };
}

/// A parsed drawing.
pub struct Svg {
    pub tree: Tree,
    pub fingerprint: Fingerprint,
    /// The work that reading it took, which painting may not spend again.
    pub steps_read: f64,
}

/// One node of a drawing, with the transform from its parent's units to the drawing's.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub node: &'a Node,
    pub transform: Transform,
}

/// A part as pixels with straight alpha.
pub struct PaintedPart {
    pub pixels: RgbaImage,
    /// From these pixels to the units of the part's parent.
    pub place: Transform,
}

impl ImageData for Svg {
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage> {
        Svg::pixels(self, width, height, &image.name)
    }
}

impl Svg {
    /// The drawing stretched to this size, with straight alpha. It is refused, before anything is
    /// painted, if that would be too much work.
    pub fn pixels(&self, width: u32, height: u32, name: &str) -> Result<RgbaImage> {
        let is_same = |(fingerprint, pixels): &(Fingerprint, RgbaImage)| {
            *fingerprint == self.fingerprint && pixels.dimensions() == (width, height)
        };
        let pixels = match LAST_PAINTED.take().filter(is_same) {
            Some((_, pixels)) => pixels,
            None => guard_decoder(
                || self.paint(width, height, name),
                |cause| Err(undrawable(&format!("`{name}`"), cause)),
            )?,
        };
        if u64::from(width) * u64::from(height) <= MOST_KEPT_PIXELS {
            LAST_PAINTED.set(Some((self.fingerprint, pixels.clone())));
        }
        Ok(pixels)
    }

    fn paint(&self, width: u32, height: u32, name: &str) -> Result<RgbaImage> {
        let fits = u64::from(width) * u64::from(height) <= limits::PIXELS;
        let size = IntSize::from_wh(width, height).filter(|_| fits);
        let size = size.ok_or_else(|| too_large(name))?;
        let scale = self.scale_onto(size);
        let tree = self.with_bitmaps_shrunk(scale, SPARE_PIXELS);
        let allowance = Allowance::new(size, self.steps_read);

        for scale in nudged(scale) {
            let mut cost = Cost::new(allowance);
            cost.canvas(tree.root().children(), scale, size);
            if cost.is_over() {
                return Err(too_much_work(name, size, cost.heaviest()));
            }
            if cost.has_misfit_filter {
                continue;
            }
            let mut canvas = Pixmap::new(width, height).ok_or_else(|| too_large(name))?;
            resvg::render(&tree, scale, &mut canvas.as_mut());
            return Ok(straight(canvas));
        }
        let fault = error!(
            Limit,
            "cannot draw `{name}`: the region of one of its filters is too large"
        );
        Err(fault.hint("make that region smaller, or export the picture as a PNG"))
    }

    /// Whether painting it at this size takes only a small share of the limit.
    pub fn is_light(&self, size: IntSize) -> bool {
        let mut cost = Cost::new(Allowance::new(size, self.steps_read).share(0.25));
        cost.canvas(self.tree.root().children(), self.scale_onto(size), size);
        !cost.is_over()
    }

    /// The transform that stretches the drawing over a canvas.
    pub fn scale_onto(&self, canvas: IntSize) -> Transform {
        let own = self.tree.size();
        let across = canvas.width() as f32 / own.width();
        let down = canvas.height() as f32 / own.height();
        Transform::from_scale(across, down)
    }

    /// The tree, with each bitmap that has over `spare` times the pixels that it covers at this
    /// scale shrunk to just those.
    pub fn with_bitmaps_shrunk(&self, scale: Transform, spare: f32) -> Cow<'_, Tree> {
        shrink::bitmaps(&self.tree, scale, spare).map_or(Cow::Borrowed(&self.tree), Cow::Owned)
    }

    /// Paints each part alone, as it would be on a canvas of this size. A part that lies off the
    /// canvas gives `None`. So does the whole, if it is better painted in one piece.
    pub fn paint_parts(
        &self,
        parts: &[Part],
        size: IntSize,
        steps_spent: f64,
    ) -> Option<Vec<Option<PaintedPart>>> {
        let allowance = Allowance::new(size, steps_spent);
        for scale in nudged(self.scale_onto(size)) {
            let mut cost = Cost::new(allowance);
            let mut windows = Vec::new();
            for part in parts {
                let window = Window::of(part, scale, size);
                if let Some(window) = &window {
                    cost.part(part.node, window.as_resvg_sees_it(), window.size);
                }
                windows.push(window);
            }
            if cost.is_over() || cost.has_cut_filter {
                return None;
            }
            if !cost.has_misfit_filter {
                return Some(windows.into_iter().map(|window| window?.paint()).collect());
            }
        }
        None
    }
}

/// The pixels of a canvas that one part touches.
struct Window<'a> {
    node: &'a Node,
    size: IntSize,
    /// From the units of the node's parent to the window's pixels.
    transform: Transform,
    /// How far `resvg::render_node` moves the node by itself.
    offset: [f32; 2],
}

impl<'a> Window<'a> {
    fn of(part: &Part<'a>, scale: Transform, canvas: IntSize) -> Option<Self> {
        let onto_canvas = scale.pre_concat(part.transform);
        let touched = extent(part.node)?
            .transform(onto_canvas)?
            .outset(1.0, 1.0)?;
        let all = canvas.to_int_rect(0, 0);
        let seen: IntRect = touched.intersect(&all.to_rect())?.round_out()?;
        let own = part.node.abs_layer_bounding_box()?;
        Some(Self {
            node: part.node,
            size: seen.size(),
            transform: onto_canvas.post_translate(-seen.x() as f32, -seen.y() as f32),
            offset: [own.x(), own.y()],
        })
    }

    /// The transform with that move and its undoing, rounded as they will be.
    fn as_resvg_sees_it(&self) -> Transform {
        let [x, y] = self.offset;
        self.transform.pre_translate(x, y).pre_translate(-x, -y)
    }

    fn paint(self) -> Option<PaintedPart> {
        let [x, y] = self.offset;
        let mut canvas = Pixmap::new(self.size.width(), self.size.height())?;
        let transform = self.transform.pre_translate(x, y);
        resvg::render_node(self.node, transform, &mut canvas.as_mut())?;
        Some(PaintedPart {
            pixels: straight(canvas),
            place: self.transform.invert()?,
        })
    }
}

/// All that a node may paint, in the units of its parent.
pub fn extent(node: &Node) -> Option<resvg::usvg::Rect> {
    match node {
        Node::Group(group) => {
            let bounds = group.layer_bounding_box().transform(group.transform())?;
            Some(bounds.to_rect())
        }
        _ => Some(node.stroke_bounding_box()),
    }
}

/// The scale, and then others too near it to be told apart. resvg rounds a filter's region twice,
/// and panics if the two results differ, which a slightly different scale avoids.
fn nudged(scale: Transform) -> impl Iterator<Item = Transform> {
    let factors = [1.0, 1.000_01, 1.000_03, 1.000_07];
    factors.into_iter().map(move |by| scale.pre_scale(by, by))
}

fn straight(canvas: Pixmap) -> RgbaImage {
    let pixels = RgbaImage::from_raw(canvas.width(), canvas.height(), canvas.take());
    demultiplied(pixels.expect("a pixmap has four bytes to a pixel"))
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

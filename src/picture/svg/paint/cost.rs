//! Counts the work and memory that resvg will need, by following what it does without painting.
//!
//! A step is about a nanosecond of a release build on a slow core.

use std::collections::BTreeMap;

use resvg::tiny_skia::{IntRect, IntSize};
use resvg::usvg::filter::{Filter, Kind};
use resvg::usvg::{self, ClipPath, Group, ImageKind, Mask, Node, Paint, Rect};

use super::{filter_cost, path_cost};
use crate::base::geom::Transform;
use crate::base::limits;

/// Steps for a node, whatever its size.
const NODE: f64 = 300.0;
// Steps for each pixel.
const LAYER: f64 = 7.0;
const CLIP: f64 = 16.0;
const MASK: f64 = 26.0;
const GRADIENT: f64 = 12.0;
const GRADIENT_STOP: f64 = 0.4;
const RESAMPLING: f64 = 70.0;
const DECODING: f64 = 15.0;
/// To compress a part for a PDF.
const STORING: f64 = 120.0;

/// The most that painting one picture may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: f64,
    bytes: f64,
}

impl Allowance {
    /// The limits are for a megapixel, and grow with a larger canvas. A very long one gains
    /// nothing by its length, since most of it is cropped.
    pub fn new(canvas: IntSize, steps_read: f64) -> Self {
        let short_side = f64::from(canvas.width().min(canvas.height()));
        let pixels = area(canvas).min(8.0 * short_side * short_side);
        let megapixels = (pixels / 1e6).max(1.0);
        Self {
            steps: limits::SVG_STEPS as f64 * megapixels - steps_read,
            bytes: limits::SVG_BYTES as f64 * megapixels,
        }
    }

    /// A share of the work.
    pub fn share(self, share: f64) -> Self {
        let steps = self.steps * share;
        Self { steps, ..self }
    }
}

/// What has been counted so far. Counting stops once it is over the allowance.
pub struct Cost {
    allowance: Allowance,
    steps: f64,
    steps_by_cause: BTreeMap<&'static str, f64>,
    bytes_held: f64,
    /// What took the memory over the allowance.
    memory_fault: Option<&'static str>,
    /// Whether resvg would cut a filter's region short.
    pub has_cut_filter: bool,
    /// Whether resvg would panic on a filter whose region is not the size of its layer.
    pub has_misfit_filter: bool,
}

/// The pixels that are being painted on.
#[derive(Clone, Copy)]
struct Surface {
    size: IntSize,
    /// resvg cuts each layer to this.
    reach: Rect,
}

impl Surface {
    fn canvas(size: IntSize) -> Self {
        let width = size.width() as f32;
        let height = size.height() as f32;
        let reach = Rect::from_xywh(-2.0 * width, -2.0 * height, 5.0 * width, 5.0 * height);
        let reach = reach.expect("a canvas has a finite size");
        Self { size, reach }
    }
}

/// The number of pixels.
pub fn area(size: IntSize) -> f64 {
    f64::from(size.width()) * f64::from(size.height())
}

impl Cost {
    /// Nothing counted yet.
    pub fn new(allowance: Allowance) -> Self {
        Self {
            allowance,
            steps: 0.0,
            steps_by_cause: BTreeMap::new(),
            bytes_held: 0.0,
            memory_fault: None,
            has_cut_filter: false,
            has_misfit_filter: false,
        }
    }

    /// Whether it needs more work or memory than is allowed.
    pub fn is_over(&self) -> bool {
        self.steps > self.allowance.steps || self.memory_fault.is_some()
    }

    /// What to blame, in words that follow "mostly for".
    pub fn heaviest(&self) -> &'static str {
        let most = self.steps_by_cause.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let most = most.map_or("its size", |(cause, _)| cause);
        self.memory_fault.unwrap_or(most)
    }

    /// Counts the painting of nodes on a new canvas.
    pub fn canvas(&mut self, nodes: &[Node], transform: Transform, size: IntSize) {
        self.spend("its size", area(size) * LAYER);
        // The caller makes two more copies.
        self.holding("its size", 3.0 * area(size), |cost| {
            cost.nodes(nodes, transform, Surface::canvas(size));
        });
    }

    /// Counts a node that is painted alone and then stored.
    pub fn part(&mut self, node: &Node, transform: Transform, size: IntSize) {
        self.spend("its size", area(size) * STORING);
        self.canvas(std::slice::from_ref(node), transform, size);
    }

    fn spend(&mut self, cause: &'static str, steps: f64) {
        self.steps += steps;
        *self.steps_by_cause.entry(cause).or_default() += steps;
    }

    /// Counts `inside` while so many more pixels are in memory.
    fn holding(&mut self, cause: &'static str, pixels: f64, inside: impl FnOnce(&mut Self)) {
        self.bytes_held += pixels * 4.0;
        if self.bytes_held > self.allowance.bytes {
            self.memory_fault.get_or_insert(cause);
        }
        inside(self);
        self.bytes_held -= pixels * 4.0;
    }

    fn nodes(&mut self, nodes: &[Node], transform: Transform, on: Surface) {
        for node in nodes {
            if self.is_over() {
                return;
            }
            self.spend("its many shapes", NODE);
            match node {
                Node::Group(group) => self.group(group, transform, on),
                Node::Text(text) => self.group(text.flattened(), transform, on),
                Node::Path(path) if path.is_visible() => self.path(path, transform, on),
                Node::Image(image) if image.is_visible() => self.image(image, transform, on),
                Node::Path(_) | Node::Image(_) => {}
            }
        }
    }

    fn group(&mut self, group: &Group, outer: Transform, on: Surface) {
        const CAUSE: &str = "its clipped, masked or translucent groups";
        let transform = outer.pre_concat(group.transform());
        if !group.should_isolate() {
            return self.nodes(group.children(), transform, on);
        }
        let Some(bounds) = self.layer_bounds(group, transform, on) else {
            return;
        };
        let shift = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
        let transform = shift.pre_concat(transform);
        let size = bounds.size();
        let layer = Surface { size, ..on };
        self.spend(CAUSE, area(size) * LAYER);
        self.holding(CAUSE, area(size), |cost| {
            cost.nodes(group.children(), transform, layer);
            for filter in group.filters() {
                cost.filter(filter, transform, layer);
            }
            if let Some(clip) = group.clip_path() {
                cost.cover(CLIP, Cover::Clip(clip), transform, layer);
            }
            if let Some(mask) = group.mask() {
                cost.cover(MASK, Cover::Mask(mask), transform, layer);
            }
        });
    }

    /// Where resvg puts a group's layer, rounded as it does.
    fn layer_bounds(
        &mut self,
        group: &Group,
        transform: Transform,
        on: Surface,
    ) -> Option<IntRect> {
        let exact = group.layer_bounding_box().transform(transform)?;
        let margin = if group.filters().is_empty() { 2.0 } else { 0.0 };
        let wanted = Rect::from_xywh(
            exact.x().floor() - margin,
            exact.y().floor() - margin,
            exact.width().ceil() + 2.0 * margin,
            exact.height().ceil() + 2.0 * margin,
        )?;
        if !group.filters().is_empty() && wanted.round().is_none() {
            self.has_misfit_filter = true;
        }
        let kept = wanted.intersect(&on.reach)?;
        self.has_cut_filter |= !group.filters().is_empty() && kept != wanted;
        kept.round()
    }

    fn cover(&mut self, rate: f64, cover: Cover, transform: Transform, layer: Surface) {
        const CAUSE: &str = "its clipped, masked or translucent groups";
        self.spend(CAUSE, area(layer.size) * rate);
        self.holding(CAUSE, 1.5 * area(layer.size), |cost| match cover {
            Cover::Clip(clip) => {
                let inner = transform.pre_concat(clip.transform());
                cost.nodes(clip.root().children(), inner, layer);
                if let Some(next) = clip.clip_path() {
                    cost.cover(rate, Cover::Clip(next), transform, layer);
                }
            }
            Cover::Mask(mask) => {
                cost.nodes(mask.root().children(), transform, layer);
                if let Some(next) = mask.mask() {
                    cost.cover(rate, Cover::Mask(next), transform, layer);
                }
            }
        });
    }

    fn filter(&mut self, filter: &Filter, transform: Transform, layer: Surface) {
        let Some(region) = filter.rect().transform(transform) else {
            return;
        };
        let width = region.width().ceil() as u32;
        let height = region.height().ceil() as u32;
        let region = IntSize::from_wh(width, height).unwrap_or(layer.size);
        let pixels = area(region).max(area(layer.size));
        self.spend("its filters", pixels * filter_cost::FILTER);

        // Each result is kept until the last is made.
        let mut copies = 1.0;
        for primitive in filter.primitives() {
            let kind = primitive.kind();
            let effect = filter_cost::of(kind, transform, region);
            self.spend(effect.cause, pixels * effect.steps);
            self.has_misfit_filter |= effect.needs_exact_region && region != layer.size;
            copies += 1.0;
            self.holding("its filters", (copies + effect.copies) * pixels, |cost| {
                if let Kind::Image(image) = kind {
                    let (across, down) = transform.get_scale();
                    let scale = Transform::from_scale(across, down);
                    cost.nodes(image.root().children(), scale, Surface::canvas(region));
                }
            });
        }
    }

    fn path(&mut self, path: &usvg::Path, transform: Transform, on: Surface) {
        let outline = path_cost::Outline::of(path.data(), transform, on.size);
        if let Some(fill) = path.fill() {
            let rate = self.paint(fill.paint(), fill.opacity().get(), transform, on);
            self.spend("its many shapes", outline.filled(rate));
        }
        if let Some(stroke) = path.stroke() {
            let rate = self.paint(stroke.paint(), stroke.opacity().get(), transform, on);
            self.spend(
                "its many shapes",
                outline.stroked(stroke.width().get(), rate),
            );
            let dashes = stroke.dasharray().unwrap_or_default();
            self.spend("its dashes", outline.dashed(stroke.width().get(), dashes));
        }
    }

    /// Counts the making of a paint, and gives the steps for each pixel that it is laid on.
    fn paint(&mut self, paint: &Paint, opacity: f32, transform: Transform, on: Surface) -> f64 {
        let gradient = |stops: &[usvg::Stop]| GRADIENT + GRADIENT_STOP * stops.len() as f64;
        match paint {
            Paint::Color(_) => path_cost::solid(opacity == 1.0),
            Paint::LinearGradient(linear) => gradient(linear.stops()),
            Paint::RadialGradient(radial) => gradient(radial.stops()),
            Paint::Pattern(pattern) => {
                self.tile(pattern, transform, on);
                RESAMPLING
            }
        }
    }

    fn tile(&mut self, pattern: &usvg::Pattern, transform: Transform, on: Surface) {
        let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
        let width = (pattern.rect().width() * across).round() as u32;
        let height = (pattern.rect().height() * down).round() as u32;
        let Some(size) = IntSize::from_wh(width, height) else {
            return;
        };
        self.spend("its patterns", area(size));
        self.holding("its patterns", area(size), |cost| {
            let scale = Transform::from_scale(across, down);
            cost.nodes(pattern.root().children(), scale, Surface { size, ..on });
        });
    }

    fn image(&mut self, image: &usvg::Image, transform: Transform, on: Surface) {
        const CAUSE: &str = "the pictures inside it";
        if let ImageKind::SVG(tree) = image.kind() {
            return self.canvas(tree.root().children(), transform, on.size);
        }
        let stored = area(image.size().to_int_size());
        let shown = path_cost::pixels_within(image.bounding_box(), transform, on.size);
        self.spend(CAUSE, stored * DECODING + shown * RESAMPLING);
        self.holding(CAUSE, 2.0 * stored, |_| {});
    }
}

/// What hides part of a layer.
#[derive(Clone, Copy)]
enum Cover<'a> {
    Clip(&'a ClipPath),
    Mask(&'a Mask),
}

//! Counts the work and memory that resvg will need, by following what it does without painting.
//!
//! A step is about a nanosecond of a release build on a slow core.

use std::collections::BTreeMap;

use resvg::tiny_skia::{IntRect, IntSize};
use resvg::usvg::filter::Filter;
use resvg::usvg::filtra_types::{Input, Primitive};
use resvg::usvg::{self, ClipPath, Group, ImageKind, Mask, Node, Paint, Rect, Tree};

use super::path_cost;
use crate::base::geom::{Transform, unit_lengths};
use crate::base::limits;

/// Steps for a node, whatever its size.
const NODE: f64 = 300.0;
// Steps for each pixel.
const LAYER: f64 = 7.0;
const CLIP: f64 = 16.0;
const MASK: f64 = 26.0;
/// For any filter, which copies its input and converts its colours.
const FILTER: f64 = 20.0;
const RESAMPLING: f64 = 70.0;
const DECODING: f64 = 15.0;

const LAYERS: &str = "its clipped, masked or translucent groups";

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
pub struct PaintCost {
    allowance: Allowance,
    steps: f64,
    steps_by_cause: BTreeMap<&'static str, f64>,
    bytes_held: f64,
    /// What took the memory over the allowance.
    memory_fault: Option<&'static str>,
}

/// The pixels that are being painted on.
#[derive(Clone, Copy)]
struct Surface {
    size: IntSize,
    /// resvg cuts the layer of a filter to this, and any other layer to the surface itself.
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

impl PaintCost {
    /// Counts the painting of a tree on a canvas of this size.
    pub fn of(tree: &Tree, transform: Transform, size: IntSize, allowance: Allowance) -> Self {
        let mut cost = Self {
            allowance,
            steps: 0.0,
            steps_by_cause: BTreeMap::new(),
            bytes_held: 0.0,
            memory_fault: None,
        };
        cost.canvas(tree, transform, size);
        cost
    }

    /// Whether it needs more work or memory than is allowed.
    pub fn is_over(&self) -> bool {
        self.steps > self.allowance.steps || self.memory_fault.is_some()
    }

    /// What to blame, in words that follow "mostly for".
    pub fn main_cause(&self) -> &'static str {
        let most = self.steps_by_cause.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let most = most.map_or("its size", |(cause, _)| cause);
        self.memory_fault.unwrap_or(most)
    }

    fn canvas(&mut self, tree: &Tree, transform: Transform, size: IntSize) {
        self.spend("its size", area(size) * LAYER);
        // The caller makes two more copies.
        self.holding("its size", 3.0 * area(size), |cost| {
            cost.nodes(tree.root().children(), transform, Surface::canvas(size));
        });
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
        let transform = outer.pre_concat(group.transform());
        if !group.should_isolate() {
            return self.nodes(group.children(), transform, on);
        }
        let Some((layer, transform)) = layer_for(group, transform, on) else {
            return;
        };
        self.spend(LAYERS, area(layer.size) * LAYER);
        self.holding(LAYERS, area(layer.size), |cost| {
            cost.nodes(group.children(), transform, layer);
            for filter in group.filters() {
                cost.filter(filter, transform, layer.size);
            }
            if let Some(clip) = group.clip_path() {
                cost.clip(clip, transform, layer);
            }
            if let Some(mask) = group.mask() {
                cost.mask(mask, transform, layer);
            }
        });
    }

    fn clip(&mut self, clip: &ClipPath, transform: Transform, layer: Surface) {
        self.spend(LAYERS, area(layer.size) * CLIP);
        self.holding(LAYERS, 1.5 * area(layer.size), |cost| {
            let inner = transform.pre_concat(clip.transform());
            cost.nodes(clip.root().children(), inner, layer);
            if let Some(next) = clip.clip_path() {
                cost.clip(next, transform, layer);
            }
        });
    }

    fn mask(&mut self, mask: &Mask, transform: Transform, layer: Surface) {
        self.spend(LAYERS, area(layer.size) * MASK);
        self.holding(LAYERS, 1.5 * area(layer.size), |cost| {
            cost.nodes(mask.root().children(), transform, layer);
            if let Some(next) = mask.mask() {
                cost.mask(next, transform, layer);
            }
        });
    }

    fn filter(&mut self, filter: &Filter, transform: Transform, layer: IntSize) {
        let pixels = area(layer);
        self.spend("its filters", pixels * FILTER);
        // A few buffers are used in turn, and a result that is read later keeps one more.
        let mut buffers = 5.0;
        for (index, node) in filter.nodes().iter().enumerate() {
            let (cause, steps) = effect_cost(&node.primitive, node.inputs.len());
            self.spend(cause, pixels * steps);
            let is_kept = |input: &&Input| matches!(input, Input::Result(at) if at + 1 < index);
            buffers += node.inputs.iter().filter(is_kept).count() as f64;
            self.holding("its filters", buffers * pixels, |cost| {
                if let Primitive::Image(root) = &node.primitive {
                    let (across, down) = transform.get_scale();
                    let scale = Transform::from_scale(across, down);
                    cost.nodes(root.children(), scale, Surface::canvas(layer));
                }
            });
        }
    }

    fn path(&mut self, path: &usvg::Path, transform: Transform, on: Surface) {
        let measures = path_cost::PathMeasures::of(path.data(), transform, on.size);
        if let Some(fill) = path.fill() {
            let rate = self.paint(fill.paint(), fill.opacity().get(), transform, on);
            self.spend("its many shapes", measures.filled(rate));
        }
        if let Some(stroke) = path.stroke() {
            let rate = self.paint(stroke.paint(), stroke.opacity().get(), transform, on);
            self.spend(
                "its many shapes",
                measures.stroked(stroke.width().get(), rate),
            );
            let dashes = stroke.dasharray().unwrap_or_default();
            self.spend("its dashes", measures.dashed(stroke.width().get(), dashes));
        }
    }

    /// Counts the making of a paint, and gives the steps for each pixel that it is laid on.
    fn paint(&mut self, paint: &Paint, opacity: f32, transform: Transform, on: Surface) -> f64 {
        match paint {
            Paint::Color(_) => path_cost::solid(opacity == 1.0),
            Paint::LinearGradient(linear) => path_cost::gradient(linear.stops().len()),
            Paint::RadialGradient(radial) => path_cost::gradient(radial.stops().len()),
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
            return self.canvas(tree, transform, on.size);
        }
        let stored = area(image.size().to_int_size());
        let shown = path_cost::pixels_within(image.bounding_box(), transform, on.size);
        self.spend(CAUSE, stored * DECODING + shown * RESAMPLING);
        self.holding(CAUSE, 2.0 * stored, |_| {});
    }
}

/// The layer that resvg paints a group on, and the transform onto it. A filter's layer is not
/// turned or skewed: that is done to its result.
fn layer_for(group: &Group, mut transform: Transform, on: Surface) -> Option<(Surface, Transform)> {
    let mut reach = on.reach;
    let mut limit = on.size.to_int_rect(0, 0).to_rect();
    if !group.filters().is_empty() {
        let [across, down] = unit_lengths(transform);
        let turn = Transform::from_row(
            transform.sx,
            transform.ky,
            transform.kx,
            transform.sy,
            0.0,
            0.0,
        );
        let unturn = turn.pre_scale(1.0 / across, 1.0 / down).invert()?;
        transform = unturn.pre_concat(transform);
        reach = reach.transform(unturn)?;
        limit = reach;
    }
    let wanted = group.layer_bounding_box()?.transform(transform)?.to_rect();
    let bounds: IntRect = wanted.outset(2.0, 2.0)?.intersect(&limit)?.round_out()?;
    let shift = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
    let layer = Surface {
        size: bounds.size(),
        reach: reach.transform(shift)?,
    };
    Some((layer, shift.pre_concat(transform)))
}

/// What to blame for a filter effect, and its steps for each pixel.
fn effect_cost(effect: &Primitive<Group>, inputs: usize) -> (&'static str, f64) {
    /// resvg ignores any further octaves.
    const MOST_OCTAVES: i32 = 24;
    match effect {
        Primitive::GaussianBlur(_) => ("its blurs and shadows", 10.0),
        Primitive::DropShadow(_) => ("its blurs and shadows", 20.0),
        Primitive::ConvolveMatrix(convolve) => {
            let cells = convolve.kernel.len() as f64;
            ("the kernel of <feConvolveMatrix>", 10.0 + cells)
        }
        Primitive::Turbulence(noise) => {
            let octaves = f64::from(noise.num_octaves.clamp(1, MOST_OCTAVES));
            ("the octaves of <feTurbulence>", 10.0 + 15.0 * octaves)
        }
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => ("its filters", 30.0),
        Primitive::Morphology(_) | Primitive::DisplacementMap(_) => ("its filters", 15.0),
        _ => ("its filters", 5.0 * inputs.max(1) as f64),
    }
}

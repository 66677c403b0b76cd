//! What each of resvg's filter effects costs.

use resvg::tiny_skia::IntSize;
use resvg::usvg::filter::{CompositeOperator, Kind};

use crate::base::geom::Transform;

/// Steps for each pixel of any filter, which copies its input and converts its colours.
pub const FILTER: f64 = 25.0;

/// The cost of one effect, for each pixel of the filter's region.
pub struct Effect {
    /// In words that follow "mostly for".
    pub cause: &'static str,
    pub steps: f64,
    /// Pixels of working memory.
    pub copies: f64,
    /// Whether resvg panics unless the region is the size of the layer.
    pub needs_exact_region: bool,
}

impl Effect {
    fn new(cause: &'static str, steps: f64) -> Self {
        Self {
            cause,
            steps,
            copies: 2.0,
            needs_exact_region: false,
        }
    }

    fn exact(self) -> Self {
        Self {
            needs_exact_region: true,
            ..self
        }
    }
}

/// The cost of an effect at this scale.
pub fn of(kind: &Kind, transform: Transform, region: IntSize) -> Effect {
    let (across, down) = transform.get_scale();
    let plain = |steps| Effect::new("its filters", steps);
    match kind {
        Kind::GaussianBlur(blur) => {
            let spread = (blur.std_dev_x().get() * across).max(blur.std_dev_y().get() * down);
            blurring(spread, 0.0)
        }
        Kind::DropShadow(shadow) => {
            let spread = (shadow.std_dev_x().get() * across).max(shadow.std_dev_y().get() * down);
            blurring(spread, 60.0)
        }
        Kind::Morphology(morphology) => {
            let side = |radius: f32, most: u32| f64::from(2.0 * radius.ceil()).min(most.into());
            let columns = side(morphology.radius_x().get() * across, region.width());
            let rows = side(morphology.radius_y().get() * down, region.height());
            Effect::new("the radius of <feMorphology>", 15.0 + 2.6 * columns * rows)
        }
        Kind::ConvolveMatrix(convolve) => {
            let cells = convolve.matrix().data().len() as f64;
            Effect::new("the kernel of <feConvolveMatrix>", 30.0 + 9.0 * cells)
        }
        Kind::Turbulence(noise) => {
            let octaves = f64::from(noise.num_octaves());
            Effect::new("the octaves of <feTurbulence>", 20.0 + 120.0 * octaves)
        }
        Kind::Composite(composite) => match composite.operator() {
            CompositeOperator::Arithmetic { .. } => plain(45.0).exact(),
            _ => plain(25.0),
        },
        Kind::DiffuseLighting(_) | Kind::SpecularLighting(_) => plain(110.0).exact(),
        Kind::DisplacementMap(_) => plain(40.0).exact(),
        Kind::Merge(merge) => plain(20.0 * merge.inputs().len() as f64),
        Kind::ComponentTransfer(_) | Kind::Tile(_) => plain(60.0),
        Kind::Blend(_) => plain(40.0),
        Kind::ColorMatrix(_) => plain(25.0),
        Kind::Offset(_) => plain(12.0),
        Kind::Flood(_) | Kind::Image(_) => plain(5.0),
    }
}

/// resvg takes a slower way for a blur of under two pixels.
fn blurring(spread: f32, more_steps: f64) -> Effect {
    let steps = if spread < 2.0 { 300.0 } else { 100.0 };
    Effect {
        copies: 4.0,
        ..Effect::new("its blurs and shadows", steps + more_steps)
    }
}

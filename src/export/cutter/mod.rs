//! Files for cutting machines. One [`CutOutline`] of each card feeds them all.

pub mod cricut;
pub mod dxf;
mod outline;
pub mod svg;

pub use outline::CutOutline;

use crate::base::geom::Length;

/// To three places.
fn millimetres(length: Length) -> f32 {
    // Adding zero turns -0 into 0.
    (length.mm() * 1000.0).round() / 1000.0 + 0.0
}

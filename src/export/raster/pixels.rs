//! Makes canvases, and lays premultiplied pixels over one another.

use resvg::tiny_skia::{IntRect, Mask, Pixmap};

use crate::base::diag::{Result, Setting, error, hint};
use crate::base::geom::Rect;
use crate::base::limits;

/// Pixels in a row that are composited together.
const SPAN: usize = 64;

/// A clear canvas, unless it would be over the limit.
pub fn blank(width: u32, height: u32) -> Result<Pixmap> {
    if u64::from(width) * u64::from(height) <= limits::PIXELS
        && let Some(canvas) = Pixmap::new(width, height)
    {
        return Ok(canvas);
    }
    let fault = error!(
        Limit,
        "a picture of {width} x {height} pixels is over the limit of 250 megapixels"
    );
    Err(fault.hint(hint!["lower ", Setting::Dpi]))
}

/// The whole pixels of the canvas that `area` touches.
pub fn pixels_under(area: Rect, canvas: &Pixmap) -> Option<IntRect> {
    let column = |x: f32| x.clamp(0.0, canvas.width() as f32) as i32;
    let row = |y: f32| y.clamp(0.0, canvas.height() as f32) as i32;
    IntRect::from_ltrb(
        column(area.x.pt().floor()),
        row(area.y.pt().floor()),
        column(area.right().pt().ceil()),
        row(area.bottom().pt().ceil()),
    )
}

/// Lays a layer over the canvas at `place`, through a mask of its own size.
pub fn lay_over(layer: &Pixmap, place: IntRect, mask: Option<&Mask>, canvas: &mut Pixmap) {
    let width = layer.width() as usize;
    let stride = canvas.width() as usize;
    let source = layer.data().as_chunks::<4>().0;
    let target = canvas.data_mut().as_chunks_mut::<4>().0;
    for (y, row) in source.chunks(width).enumerate() {
        let start = (place.y() as usize + y) * stride + place.x() as usize;
        let under = &mut target[start..start + width];
        let coverage = mask.map(|mask| &mask.data()[y * width..][..width]);
        let spans = row.chunks(SPAN).zip(under.chunks_mut(SPAN));
        for (index, (above, below)) in spans.enumerate() {
            let coverage = coverage.map(|row| &row[index * SPAN..][..above.len()]);
            lay_span(above, coverage, below);
        }
    }
}

/// Most spans are wholly opaque, and are copied at once.
fn lay_span(above: &[[u8; 4]], coverage: Option<&[u8]>, below: &mut [[u8; 4]]) {
    let alpha = above.iter().fold(255, |all, pixel| all & pixel[3]);
    let covered = coverage.map_or(255, |span| span.iter().fold(255, |all, one| all & one));
    if alpha & covered == 255 {
        return below.copy_from_slice(above);
    }
    for (x, (&above, below)) in above.iter().zip(below).enumerate() {
        let above = match coverage.map_or(255, |span| span[x]) {
            255 => above,
            coverage => faded(above, coverage),
        };
        match above[3] {
            0 => {}
            255 => *below = above,
            _ => *below = over(above, *below),
        }
    }
}

/// What is seen when one pixel is laid on another.
#[inline]
pub fn over(above: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    let showing = faded(below, 255 - above[3]);
    std::array::from_fn(|i| above[i].saturating_add(showing[i]))
}

/// Every channel times `by`, where 255 stands for 1.
#[inline]
pub fn faded(pixel: [u8; 4], by: u8) -> [u8; 4] {
    pixel.map(|channel| scale(channel, by))
}

/// `value` times `by`, where 255 stands for 1.
#[inline]
pub fn scale(value: u8, by: u8) -> u8 {
    ((u16::from(value) * u16::from(by) + 127) / 255) as u8
}

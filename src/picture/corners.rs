//! Finds the round corners of a scanned card, and paints over what lies outside them.
//!
//! Left blank, four such corners would meet in the mirrored bleed as a star.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Picture;
use super::bitmap::Bitmap;
use super::sampler::PixelSampler;
use crate::base::color::Color;
use crate::base::geom::{Point, Size, point, pt};
use crate::frame::{Frame, Item, Recolor, polyline_path};

// Distances are in shares of the picture's shorter side.

/// A poker card's is 0.05.
const RADII: RangeInclusive<f32> = 0.015..=0.1;
/// The width of a scan's soft edge, which is neither card nor blank.
const FRINGE: f32 = 0.004;
/// A patch reaches past the picture's edge, or a hairline of the blank would show there.
const OVERHANG: f32 = 0.002;
/// The pixels along the shorter side at which a picture is looked at.
const DETAIL: f32 = 750.0;
/// A patch is a fan of this many colours, each taken from the card beside it.
const WEDGES: usize = 12;

type RgbaPixel = [u8; 4];

/// The round corners of one picture.
pub struct RoundCorners {
    size: Size,
    patches: Vec<CornerPatch>,
}

struct CornerPatch {
    corner: ScanCorner,
    radius: f32,
    colors: Vec<Color>,
}

impl RoundCorners {
    /// `None` unless the picture is a bitmap with four blank corners of one radius, and solid
    /// edges between them.
    pub fn find(picture: &Picture) -> Option<Self> {
        let (image, _) = picture.bitmap_image()?;
        // A cropped picture's corners are not its bitmap's.
        if !image.is_cropped && is_plainly_square(image.data()?) {
            return None;
        }
        let size = picture.frame.size;
        let scale = pt(DETAIL) / size.short_side();
        let pixels = PixelSampler::new(picture, |side| (side * scale) as u32)?;
        let mut patches = Vec::new();
        for (is_right, is_bottom) in [(false, false), (true, false), (false, true), (true, true)] {
            let corner = ScanCorner {
                is_right,
                is_bottom,
            };
            patches.push(CornerPatch::find(corner, |at| {
                pixels.at(corner.point(at, size))
            })?);
        }
        let first = patches[0].radius;
        let is_like_first = |patch: &CornerPatch| (0.6..1.6).contains(&(patch.radius / first));
        let are_alike = patches.iter().all(is_like_first);
        are_alike.then_some(Self { size, patches })
    }

    /// The picture's frame with the patches over it. `is_grey` says that it is saving ink.
    pub fn filled(&self, frame: Arc<Frame>, is_grey: bool) -> Arc<Frame> {
        let mut items = vec![Item::Shared(frame)];
        for patch in &self.patches {
            for (wedge, &color) in patch.colors.iter().enumerate() {
                let outline = polyline_path(&patch.outline(wedge, self.size), true);
                let color = if is_grey {
                    Recolor::greyed(color)
                } else {
                    color
                };
                items.push(Item::filled(outline, color));
            }
        }
        Arc::new(Frame::new(self.size, items))
    }
}

impl CornerPatch {
    /// `None` unless the corner is blank outside a quarter circle, and card inside it.
    fn find(corner: ScanCorner, pixel: impl Fn((f32, f32)) -> RgbaPixel) -> Option<Self> {
        let blank = ScanBackground::of(pixel((0.0, 0.0)))?;
        let is_card = |at| !blank.resembles(pixel(at));

        // The arc crosses the diagonal this share of its radius in from each edge.
        let inset = 1.0 - FRAC_1_SQRT_2;
        let mut depths = (0..).map(|step| step as f32 / DETAIL);
        let depth = depths.find(|&depth| depth > *RADII.end() || is_card((depth, depth)))?;
        let radius = depth / inset;
        if !RADII.contains(&radius) {
            return None;
        }
        let is_blank_outside = [0.35, 0.65]
            .into_iter()
            .all(|share| !is_card(on_arc(radius, radius * 1.1, share)));
        let has_solid_edges = is_card((0.5, FRINGE)) && is_card((FRINGE, 0.5));
        if !is_blank_outside || !has_solid_edges {
            return None;
        }

        let mut colors = Vec::new();
        for wedge in 0..WEDGES {
            let middle = (wedge as f32 + 0.5) / WEDGES as f32;
            let inside = on_arc(radius + FRINGE, radius - FRINGE / 2.0, middle);
            if !is_card(inside) {
                return None;
            }
            let [red, green, blue, _] = pixel(inside);
            colors.push(Color::rgb([red, green, blue]));
        }
        Some(Self {
            corner,
            radius,
            colors,
        })
    }

    /// Runs from this wedge to the patch's end, so that no seam can show between wedges.
    fn outline(&self, wedge: usize, size: Size) -> Vec<Point> {
        let centre = self.radius + FRINGE;
        let mut outline = Vec::new();
        for step in wedge..=WEDGES {
            outline.push(on_arc(centre, self.radius, step as f32 / WEDGES as f32));
        }
        outline.push((-OVERHANG, centre));
        // The wedge starts along the line from the arc's centre, out to the nearer edge.
        let (sin, cos) = (wedge as f32 / WEDGES as f32 * FRAC_PI_2).sin_cos();
        if cos > sin {
            outline.push((-OVERHANG, -OVERHANG));
        }
        let reach = (centre + OVERHANG) / cos.max(sin);
        outline.push((centre - reach * sin, centre - reach * cos));

        let places = outline.into_iter();
        places.map(|at| self.corner.point(at, size)).collect()
    }
}

/// A place on a corner's arc, from 0 where it leaves the top edge to 1 where it meets the side.
fn on_arc(centre: f32, radius: f32, share: f32) -> (f32, f32) {
    let (sin, cos) = (share * FRAC_PI_2).sin_cos();
    (centre - radius * sin, centre - radius * cos)
}

/// Each corner is worked on as if it were the top left one.
#[derive(Clone, Copy)]
struct ScanCorner {
    is_right: bool,
    is_bottom: bool,
}

impl ScanCorner {
    /// The point of the picture that is this far in from the corner.
    fn point(self, (across, down): (f32, f32), size: Size) -> Point {
        let x = size.short_side() * across;
        let y = size.short_side() * down;
        point(
            if self.is_right { size.w - x } else { x },
            if self.is_bottom { size.h - y } else { y },
        )
    }
}

/// What lies outside a scanned card.
#[derive(Clone, Copy)]
enum ScanBackground {
    Clear,
    White,
    Black,
}

impl ScanBackground {
    fn of(pixel: RgbaPixel) -> Option<Self> {
        let kinds = [Self::Clear, Self::White, Self::Black];
        kinds.into_iter().find(|blank| blank.resembles(pixel))
    }

    fn resembles(self, [red, green, blue, alpha]: RgbaPixel) -> bool {
        match self {
            Self::Clear => alpha < 128,
            Self::White => red.min(green).min(blue) > 215,
            Self::Black => red.max(green).max(blue) < 40,
        }
    }
}

/// Whether one row near the top rules round corners out, which spares decoding most photos.
fn is_plainly_square(bitmap: &Bitmap) -> bool {
    let depth = bitmap.width.min(bitmap.height) as f32 * FRINGE;
    let Some(row) = bitmap.row(depth as u32) else {
        return false;
    };
    let pixel = |column: u32| match row.samples[column as usize * row.channels..][..row.channels] {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue, alpha] => [red, green, blue, alpha],
        ref rgb => [rgb[0], rgb[1], rgb[2], 255],
    };
    let Some(blank) = ScanBackground::of(pixel(0)) else {
        return true;
    };
    !blank.resembles(pixel(bitmap.width - 1)) || blank.resembles(pixel(bitmap.width / 2))
}

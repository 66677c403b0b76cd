//! Finds the round corners of a scanned card, and paints over what lies outside them.
//!
//! Left blank, four such corners would meet in the mirrored bleed as a star.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::ops::RangeInclusive;
use std::sync::Arc;

use image::RgbaImage;

use crate::base::color::Color;
use crate::base::geom::{Point, Size, Transform, point, pt, unit_lengths};
use crate::frame::{Frame, Image, Item, Recolor, polyline_path};
use crate::picture::bitmap::Bitmap;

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

type Pixel = [u8; 4];

/// The round corners of one picture.
pub struct RoundCorners {
    size: Size,
    patches: Vec<Patch>,
}

struct Patch {
    corner: Corner,
    radius: f32,
    colors: Vec<Color>,
}

impl RoundCorners {
    /// `None` unless the picture is a bitmap with four blank corners of one radius, and solid
    /// edges between them. `is_cropped` says that its corners may not be the bitmap's.
    pub fn find(frame: &Frame, is_cropped: bool) -> Option<Self> {
        let (image, to_frame) = only_image(frame)?;
        let Some(bitmap) = image.data::<Bitmap>() else {
            return None;
        };
        if !is_cropped && is_plainly_square(bitmap) {
            return None;
        }
        let scan = Scan::new(&image, to_frame, frame.size)?;
        let mut patches = Vec::new();
        for corner in Corner::ALL {
            patches.push(scan.patch(corner)?);
        }
        let first = patches[0].radius;
        let is_like_first = |patch: &Patch| (0.6..1.6).contains(&(patch.radius / first));
        let size = frame.size;
        patches
            .iter()
            .all(is_like_first)
            .then_some(Self { size, patches })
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

impl Patch {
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
struct Corner {
    is_right: bool,
    is_bottom: bool,
}

impl Corner {
    const ALL: [Self; 4] = [
        Self::new(false, false),
        Self::new(true, false),
        Self::new(false, true),
        Self::new(true, true),
    ];

    const fn new(is_right: bool, is_bottom: bool) -> Self {
        Self {
            is_right,
            is_bottom,
        }
    }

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

/// A picture's pixels, found by points of its frame.
struct Scan {
    pixels: RgbaImage,
    to_image: Transform,
    size: Size,
}

impl Scan {
    /// `None` if the picture is damaged, which the image remembers.
    fn new(image: &Image, to_frame: Transform, size: Size) -> Option<Self> {
        let scale = pt(DETAIL) / size.short_side();
        let [width, height] = unit_lengths(to_frame).map(|side| (side * scale) as u32);
        Some(Self {
            pixels: image.pixels(width, height).ok()?,
            to_image: to_frame.invert()?,
            size,
        })
    }

    fn pixel(&self, corner: Corner, at: (f32, f32)) -> Pixel {
        let at = corner.point(at, self.size).transformed(self.to_image);
        let index = |share: f32, count: u32| ((share * count as f32) as u32).min(count - 1);
        let column = index(at.x.pt(), self.pixels.width());
        let row = index(at.y.pt(), self.pixels.height());
        self.pixels.get_pixel(column, row).0
    }

    /// `None` unless the corner is blank outside a quarter circle, and card inside it.
    fn patch(&self, corner: Corner) -> Option<Patch> {
        let blank = Blank::of(self.pixel(corner, (0.0, 0.0)))?;
        let is_card = |at| !blank.resembles(self.pixel(corner, at));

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
            let [red, green, blue, _] = self.pixel(corner, inside);
            colors.push(Color {
                rgb: [red, green, blue],
                alpha: 255,
            });
        }
        Some(Patch {
            corner,
            radius,
            colors,
        })
    }
}

/// What lies outside a scanned card.
#[derive(Clone, Copy)]
enum Blank {
    Clear,
    White,
    Black,
}

impl Blank {
    fn of(pixel: Pixel) -> Option<Self> {
        let kinds = [Self::Clear, Self::White, Self::Black];
        kinds.into_iter().find(|blank| blank.resembles(pixel))
    }

    fn resembles(self, [red, green, blue, alpha]: Pixel) -> bool {
        match self {
            Self::Clear => alpha < 128,
            Self::White => red.min(green).min(blue) > 215,
            Self::Black => red.max(green).max(blue) < 40,
        }
    }
}

/// The image of a bitmap's frame, and the transform from its unit square to the frame.
pub fn only_image(frame: &Frame) -> Option<(Arc<Image>, Transform)> {
    let mut found = None;
    frame.visit(&mut |item, transform| {
        if let Item::Image(image) = item {
            found = Some((image.clone(), transform));
        }
    });
    found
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
    let Some(blank) = Blank::of(pixel(0)) else {
        return true;
    };
    !blank.resembles(pixel(bitmap.width - 1)) || blank.resembles(pixel(bitmap.width / 2))
}

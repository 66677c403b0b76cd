//! Cuts an image's pixels down to its visible part, and paints over what is hidden within that.

use image::RgbaImage;
use resvg::tiny_skia::{FillRule, IntRect, Mask};

use super::VisiblePart;
use super::view::VisibleRegion;
use crate::base::geom::{Rect, Transform, pt, rect};
use crate::frame::is_opaque;

/// A JPEG that hides less than this share of itself is not worth the loss of encoding it again.
const SMALL_LOSS: f64 = 0.05;
/// Bleed counts as such up to this share of the shorter side. More would be a crop by another name.
const MOST_BLEED: f32 = 0.1;
/// A picture's bleed is whole pixels, and so may be this many wider than the deck says.
const BLEED_SLACK: u32 = 2;
/// The side, in pixels, of the mask by which the hidden share is judged.
const COARSE: u32 = 400;
/// A region that reaches less far into a pixel than this does so only by a rounding error.
const ROUNDING: f32 = 0.02;
/// Visible colours are carried this many pixels into a hidden part, so that neither compression nor
/// a viewer's smoothing leaves a fringe at its edge.
const BORDER: u8 = 8;

/// The visible part of an image.
pub struct Cutout {
    pub pixels: RgbaImage,
    /// Where the pixels lie in the whole image's unit square.
    pub area: Rect,
}

/// Which of an image's pixels are visible.
struct VisiblePixels {
    /// The box round the visible pixels.
    bounds: IntRect,
    /// For each pixel of that box: 1 if any of it shows, or else 0.
    flags: Vec<u8>,
}

impl VisiblePart {
    /// Whether a JPEG of this size may be stored as it is, since no more is hidden than a sliver
    /// and its own bleed.
    pub fn allows_whole_jpeg(&self, width: u32, height: u32) -> bool {
        let hidden = self.hidden_share(width, height, self.own_bleed(width, height));
        hidden == 0.0 || (!self.is_cropped && hidden < SMALL_LOSS)
    }

    /// Whether nothing is hidden of an image of this size, or only its own bleed.
    pub fn hides_only_bleed(&self, width: u32, height: u32) -> bool {
        self.hidden_share(width, height, self.own_bleed(width, height)) == 0.0
    }

    /// The pixels along each edge that are made to be cut off, and so are not private.
    fn own_bleed(&self, width: u32, height: u32) -> u32 {
        if self.is_cropped || self.bleed <= 0.0 {
            return 0;
        }
        (self.bleed.min(MOST_BLEED) * width.min(height) as f32) as u32 + BLEED_SLACK
    }

    /// Whether nothing is hidden of an image of this size.
    pub fn is_whole(&self, width: u32, height: u32) -> bool {
        self.hidden_share(width, height, 0) == 0.0
    }

    /// The share that is hidden of the image, not counting a `border` of so many pixels.
    fn hidden_share(&self, width: u32, height: u32, border: u32) -> f64 {
        let area = |part: IntRect| f64::from(part.width()) * f64::from(part.height());
        // What is inside the border, once the image is reduced to this size.
        let inner = |columns: u32, rows: u32| {
            let inset = |to: u32, from: u32| {
                (u64::from(border) * u64::from(to)).div_ceil(from.into()) as i32
            };
            let whole = IntRect::from_xywh(0, 0, columns, rows)?;
            let inside = whole.inset(inset(columns, width), inset(rows, height));
            inside.or(Some(whole))
        };
        let shown = || {
            let exact = inner(width, height)?;
            let boxed = area(self.bounds(width, height)?.intersect(&exact)?) / area(exact);
            // A mask of every pixel is slow to make, and a coarse one tells what the outlines hide.
            let (columns, rows) = (width.min(COARSE), height.min(COARSE));
            let mut coarse = self.coverage(columns, rows)?;
            let part = coarse.bounds.intersect(&inner(columns, rows)?)?;
            Some(boxed * (coarse.count(part) as f64 / area(part)))
        };
        1.0 - shown().unwrap_or(0.0)
    }

    /// The part of the whole image's pixels that is visible. It keeps nothing of the others, nor
    /// the colours under clear pixels, where an erased background often survives.
    pub fn cut(&self, whole: RgbaImage) -> Cutout {
        self.cut_window(whole.dimensions(), |bounds| cropped(whole, bounds))
    }

    /// The box round the visible pixels of an image of this size, if any is visible.
    pub fn bounds(&self, width: u32, height: u32) -> Option<IntRect> {
        let onto_pixels = Transform::from_scale(width as f32, height as f32);
        let boxes = (self.regions.values()).filter_map(|region| pixels_under(region, onto_pixels));
        boxes.reduce(union)
    }

    /// The pixels that must be made of an image of this size: its [`Self::bounds`], or else one.
    pub fn window(&self, (width, height): (u32, u32)) -> IntRect {
        let corner = || IntRect::from_xywh(0, 0, 1, 1).expect("it has an area");
        self.bounds(width, height).unwrap_or_else(corner)
    }

    /// As [`Self::cut`], where `window` gives only the pixels within the [`Self::bounds`].
    pub fn cut_window(
        &self,
        (width, height): (u32, u32),
        window: impl FnOnce(IntRect) -> RgbaImage,
    ) -> Cutout {
        let Some(coverage) = self.coverage(width, height) else {
            return Cutout {
                pixels: RgbaImage::new(1, 1),
                area: Cutout::WHOLE,
            };
        };
        let bounds = coverage.bounds;
        let mut pixels = window(bounds);
        paint_over_hidden(&mut pixels, &coverage.flags);
        let across = |pixels: u32| pt(pixels as f32 / width as f32);
        let down = |pixels: u32| pt(pixels as f32 / height as f32);
        let area = rect(
            across(bounds.x() as u32),
            down(bounds.y() as u32),
            across(bounds.width()),
            down(bounds.height()),
        );
        Cutout { pixels, area }
    }

    /// `None` if no pixel is visible.
    fn coverage(&self, width: u32, height: u32) -> Option<VisiblePixels> {
        let onto_pixels = Transform::from_scale(width as f32, height as f32);
        let mut regions = Vec::new();
        for region in self.regions.values() {
            regions.extend(pixels_under(region, onto_pixels).map(|bounds| (region, bounds)));
        }
        let bounds = regions.iter().map(|(_, bounds)| *bounds).reduce(union)?;
        let mut coverage = VisiblePixels {
            bounds,
            flags: vec![0; bounds.width() as usize * bounds.height() as usize],
        };
        for (region, bounds) in regions {
            coverage.add(region, bounds, onto_pixels);
        }
        Some(coverage)
    }
}

impl Cutout {
    /// The `area` of a cutout that has nothing cut off.
    pub const WHOLE: Rect = rect(pt(0.0), pt(0.0), pt(1.0), pt(1.0));
}

impl VisiblePixels {
    /// How many pixels show in a box inside the bounds.
    fn count(&mut self, part: IntRect) -> usize {
        let visible = |row: &mut [u8]| memchr::memchr_iter(1, row).count();
        self.rows(part).map(visible).sum()
    }

    /// The flags of a box inside the bounds, row by row.
    fn rows(&mut self, part: IntRect) -> impl Iterator<Item = &mut [u8]> {
        let left = (part.x() - self.bounds.x()) as usize;
        let top = (part.y() - self.bounds.y()) as usize;
        let rows = self.flags.chunks_exact_mut(self.bounds.width() as usize);
        let rows = rows.skip(top).take(part.height() as usize);
        rows.map(move |row| &mut row[left..][..part.width() as usize])
    }

    fn add(&mut self, region: &VisibleRegion, bounds: IntRect, onto_pixels: Transform) {
        if self.rows(bounds).all(|row| !row.contains(&0)) {
            return;
        }
        let onto_mask = onto_pixels.post_translate(-bounds.x() as f32, -bounds.y() as f32);
        let Some(mask) = mask_of(region, bounds, onto_mask) else {
            return self.rows(bounds).for_each(|row| row.fill(1));
        };
        let inside = mask.data().chunks_exact(bounds.width() as usize);
        for (row, inside) in self.rows(bounds).zip(inside) {
            for (flag, &inside) in row.iter_mut().zip(inside) {
                *flag |= u8::from(inside > 0);
            }
        }
    }
}

/// How much of each pixel is inside all the region's outlines. `None` if it has no outline.
fn mask_of(region: &VisibleRegion, bounds: IntRect, onto_mask: Transform) -> Option<Mask> {
    let mut mask: Option<Mask> = None;
    for outline in &region.outlines {
        let rule = if outline.even_odd {
            FillRule::EvenOdd
        } else {
            FillRule::Winding
        };
        match &mut mask {
            Some(mask) => mask.intersect_path(&outline.path, rule, true, onto_mask),
            None => {
                let first = mask.insert(Mask::new(bounds.width(), bounds.height())?);
                first.fill_path(&outline.path, rule, true, onto_mask);
            }
        }
    }
    mask
}

fn pixels_under(region: &VisibleRegion, onto_pixels: Transform) -> Option<IntRect> {
    let exact = region.bounds.transform(onto_pixels)?;
    // A picture that is enlarged enough may show only a speck of one pixel.
    let slack = ROUNDING.min(exact.width().min(exact.height()) / 4.0);
    IntRect::from_ltrb(
        (exact.left() + slack).floor() as i32,
        (exact.top() + slack).floor() as i32,
        (exact.right() - slack).ceil() as i32,
        (exact.bottom() - slack).ceil() as i32,
    )
}

pub fn union(a: IntRect, b: IntRect) -> IntRect {
    let left = a.left().min(b.left());
    let top = a.top().min(b.top());
    let right = a.right().max(b.right());
    let bottom = a.bottom().max(b.bottom());
    IntRect::from_ltrb(left, top, right, bottom).unwrap_or(a)
}

/// Crops in place, since a photo's pixels may take a hundred megabytes.
pub fn cropped(whole: RgbaImage, part: IntRect) -> RgbaImage {
    let stride = whole.width() as usize * 4;
    let length = part.width() as usize * 4;
    let mut samples = whole.into_raw();
    for row in 0..part.height() as usize {
        let start = (part.y() as usize + row) * stride + part.x() as usize * 4;
        samples.copy_within(start..start + length, row * length);
    }
    samples.truncate(length * part.height() as usize);
    RgbaImage::from_raw(part.width(), part.height(), samples).expect("it has just those rows")
}

/// Gives each hidden or clear pixel the colour of a visible one: the nearest, if that is near.
fn paint_over_hidden(image: &mut RgbaImage, flags: &[u8]) {
    let width = image.width() as usize;
    let was_opaque = is_opaque(image);
    if was_opaque && !flags.contains(&0) {
        return;
    }
    let (pixels, _) = image.as_chunks_mut::<4>();
    let distance = |(pixel, &flag): (&[u8; 4], &u8)| {
        let is_hidden = (flag == 0) | (u32::from_le_bytes(*pixel) < 1 << 24);
        u8::from(is_hidden) * BORDER
    };
    let mut distances = Vec::from_iter(pixels.iter().zip(flags).map(distance));
    if !distances.contains(&BORDER) {
        return;
    }
    let mut filler = memchr::memrchr(0, &distances).map_or([0; 4], |last| pixels[last]);
    // An opaque picture stays opaque, and so needs no mask.
    let shows_through = |(pixel, &flag): (&[u8; 4], &u8)| flag == 1 && pixel[3] < 255;
    let is_clear = !was_opaque && pixels.iter().zip(flags).any(shows_through);
    filler[3] = if is_clear { 0 } else { 255 };

    // Round corners hide pixels in only a few rows.
    let mut rows = Vec::from_iter((0..pixels.len()).step_by(width));
    rows.retain(|&start| distances[start..start + width].contains(&BORDER));
    let indices = rows.iter().flat_map(|&start| start..start + width);
    for index in indices.filter(|&index| distances[index] > 0) {
        pixels[index] = filler;
    }
    spread_into_hidden(pixels, &mut distances, &rows, width);
}

/// Each pixel in the rows with these starts takes a neighbour's colour, if that comes from a nearer
/// visible pixel.
fn spread_into_hidden(pixels: &mut [[u8; 4]], distances: &mut [u8], rows: &[usize], width: usize) {
    let count = pixels.len();
    let mut spread = |index: usize, from: [Option<usize>; 2]| {
        if distances[index] == 0 {
            return;
        }
        for from in from.into_iter().flatten() {
            if distances[from] + 1 < distances[index] {
                distances[index] = distances[from] + 1;
                let [red, green, blue, _] = pixels[from];
                pixels[index] = [red, green, blue, pixels[index][3]];
            }
        }
    };
    // One sweep carries colours down and to the right, and another up and to the left.
    for &start in rows {
        for index in start..start + width {
            let left = (index > start).then(|| index - 1);
            spread(index, [left, index.checked_sub(width)]);
        }
    }
    for &start in rows.iter().rev() {
        for index in (start..start + width).rev() {
            let right = Some(index + 1).filter(|&right| right < start + width);
            spread(index, [right, Some(index + width).filter(|&it| it < count)]);
        }
    }
}

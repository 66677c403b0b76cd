//! Pages that are one picture of cards, whose lines and boxes are found in their pixels.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use image::{GenericImageView, RgbaImage, imageops};

use super::ink::{Ink, InkKind, MM, PageInk};
use crate::source::pdf::ShownPage;

/// Pixels to the millimetre at which edges are looked for.
const FINE: f64 = 8.0;
/// Those of a thumbnail.
const COARSE: f64 = 2.0;
const MOST_PIXELS: f64 = 9e6;

/// A small picture of a page.
pub struct PageThumbnail {
    pixels: RgbaImage,
    scale: f64,
}

impl PageThumbnail {
    /// The colours of a part of the page, on a grid of a fixed size.
    pub fn sample(&self, rect: Rect) -> Vec<u8> {
        let (width, height) = self.pixels.dimensions();
        let part = rect.scale_from_origin(self.scale).round();
        let (x, y) = (
            (part.x0 as u32).min(width - 1),
            (part.y0 as u32).min(height - 1),
        );
        let (across, down) = (part.width() as u32, part.height() as u32);
        let view = self
            .pixels
            .view(x, y, across.clamp(1, width - x), down.clamp(1, height - y));
        imageops::thumbnail(&*view, 24, 24).into_raw()
    }
}

/// The picture that covers most of a page, if the page is too large to be one card.
pub fn sheet_picture(page: &PageInk) -> Option<Rect> {
    let mut images = page.inks.iter().filter(|ink| ink.kind == InkKind::Image);
    let found = images.find(|ink| ink.rect.area() > page.bounds.area() * 0.45)?;
    Some(found.rect).filter(|rect| !super::sizes::is_card_sized(rect.size()))
}

/// Gives the page a thumbnail. With `traces`, it also gains the lines and boxes in its pixels.
pub fn look_at<'a>(source: &'a Page<'a>, page: &mut PageInk, traces: bool) {
    let wanted = if traces { FINE } else { COARSE };
    let scale = wanted.min((MOST_PIXELS / page.bounds.area()).sqrt());
    let scale = scale.min(8_000.0 / page.bounds.size().max_side());
    let Some(mut pixels) = render(source, page.bounds, scale) else {
        return;
    };
    let mut shrink = 1;
    if traces {
        trace(&pixels, scale, page);
        shrink = (FINE / COARSE) as u32;
        let (width, height) = pixels.dimensions();
        pixels = imageops::thumbnail(&pixels, width.div_ceil(shrink), height.div_ceil(shrink));
    }
    let scale = scale / f64::from(shrink);
    page.thumbnail = Some(PageThumbnail { pixels, scale });
}

fn render<'a>(source: &'a Page<'a>, bounds: Rect, scale: f64) -> Option<RgbaImage> {
    let [width, height] =
        [bounds.width(), bounds.height()].map(|it| (it * scale).ceil().max(1.0) as u16);
    let mut context = RenderContext::new(width, height);
    hayro::render_into(
        source,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
        &mut context,
        ShownPage::of(source).transform.then_scale(MM * scale),
    );
    context.flush();
    let mut pixels = Pixmap::new(width, height);
    let on_paper = RasterizerSettings {
        target_init: TargetInit::Clear(WHITE),
        ..RasterizerSettings::default()
    };
    context.render_with(&mut pixels, &mut Resources::default(), on_paper);
    RgbaImage::from_raw(
        width.into(),
        height.into(),
        pixels.data_as_u8_slice().to_vec(),
    )
}

/// Adds a line or a box for each patch of ink, and the lines that jut from the patches or join them.
fn trace(pixels: &RgbaImage, scale: f64, page: &mut PageInk) {
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let is_dark = |pixel: &[u8; 4]| pixel[0].min(pixel[1]).min(pixel[2]) < 225;
    let inked = Vec::from_iter(pixels.as_raw().as_chunks().0.iter().map(is_dark));
    let to_page = |rect: Rect| rect.scale_from_origin(1.0 / scale);
    let thickest = (scale * 0.7) as usize;
    for axis in [0, 1] {
        let (size, steps) = [([width, height], [1, width]), ([height, width], [width, 1])][axis];
        for [at, from, to] in thin_lines(&inked, size, steps, thickest) {
            let ends = [[at, from, at, to], [from, at, to, at]][axis];
            let rect = Rect::new(ends[0], ends[1], ends[2], ends[3]);
            page.shapes.add_line(to_page(rect), page.bounds);
        }
    }
    // The patches stand for the picture, so that ink which a grid misses counts against it.
    let sheet = sheet_picture(page);
    page.inks.retain(|ink| Some(ink.rect) != sheet);
    for rect in patches(inked, width).into_iter().map(to_page) {
        page.shapes.add_box(rect, true);
        let kind = if rect.size().min_side() < 1.0 {
            InkKind::Ruled
        } else {
            InkKind::Traced
        };
        page.inks.push(Ink {
            rect,
            kind,
            identity: 0,
            finish: 0,
            anchor: rect.center(),
        });
    }
}

/// The place, start and end of each line that has paper on both sides. `size` and `steps` are
/// those across the lines, and then along them.
fn thin_lines(
    inked: &[bool],
    size: [usize; 2],
    steps: [usize; 2],
    thickest: usize,
) -> Vec<[f64; 3]> {
    let mut lines = Vec::new();
    // The first and last row of the line that is open at each half pixel.
    let mut open = vec![None::<[usize; 2]>; size[0] * 2 + 1];
    let mut close = |middle: usize, [first, last]: [usize; 2]| {
        if last - first > thickest * 2 {
            lines.push([middle as f64 / 2.0, first as f64, last as f64 + 1.0]);
        }
    };
    for row in 0..size[1] {
        let mut run = 0;
        for column in 0..size[0] {
            if inked[column * steps[0] + row * steps[1]] {
                run += 1;
                continue;
            }
            if (1..=thickest).contains(&run) {
                let middle = column * 2 - run;
                match &mut open[middle] {
                    Some([_, last]) if *last + thickest >= row => *last = row,
                    other => other
                        .replace([row, row])
                        .into_iter()
                        .for_each(|it| close(middle, it)),
                }
            }
            run = 0;
        }
    }
    for (middle, line) in open.into_iter().enumerate() {
        line.into_iter().for_each(|it| close(middle, it));
    }
    lines
}

/// The bounds of each set of inked pixels that touch, apart from specks.
fn patches(mut inked: Vec<bool>, width: usize) -> Vec<Rect> {
    let mut found = Vec::new();
    let mut waiting = Vec::new();
    for start in 0..inked.len() {
        if !std::mem::take(&mut inked[start]) {
            continue;
        }
        let [mut left, top, mut right, mut bottom] = [start % width, start / width, 0, 0];
        waiting.push(start);
        while let Some(at) = waiting.pop() {
            let (x, y) = (at % width, at / width);
            (left, right, bottom) = (left.min(x), right.max(x + 1), bottom.max(y + 1));
            let beside = [
                if x > 0 { at - 1 } else { at },
                if x + 1 < width { at + 1 } else { at },
            ];
            for next in [beside[0], beside[1], at.wrapping_sub(width), at + width] {
                if inked.get_mut(next).is_some_and(std::mem::take) {
                    waiting.push(next);
                }
            }
        }
        if right - left + bottom - top > 8 && found.len() < 20_000 {
            found.push(Rect::new(
                left as f64,
                top as f64,
                right as f64,
                bottom as f64,
            ));
        }
    }
    found
}

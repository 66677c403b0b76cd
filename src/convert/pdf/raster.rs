//! A page as pixels: where it has detail, and pictures of its parts.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use libjpeg_turbo_rs::{PixelFormat, Subsampling};

use super::content::{Graphic, GraphicKind, PageView};

/// Pixels to the point: 216 dpi, which still prints well at twice the size.
const SCALE: f64 = 3.0;
const MOST_PIXELS: f64 = 12e6;
/// The side of the squares in which detail is looked for, in pixels.
const SQUARE: usize = 12;
/// The difference between near pixels, out of 255, that lettering makes and paper's grain does not.
const SHARP: u8 = 64;

/// Renders the parts of one page as they are asked for.
pub struct PageRasters<'a, 'c> {
    page: &'a Page<'a>,
    view: PageView,
    cache: &'c RenderCache<'a>,
    /// How many more may be rendered alone, before it is quicker to render the whole.
    parts_left: usize,
    last: Option<PageRaster>,
}

impl<'a, 'c> PageRasters<'a, 'c> {
    /// For a page with these graphics.
    pub fn new(
        page: &'a Page<'a>,
        view: PageView,
        graphics: &[Graphic],
        cache: &'c RenderCache<'a>,
    ) -> Self {
        let is_large = |it: &Graphic| {
            it.kind == GraphicKind::Image && it.rect.area() > view.bounds.area() * 0.1
        };
        let is_heavy = graphics.len() > 1_000 || graphics.iter().any(is_large);
        Self {
            page,
            view,
            cache,
            parts_left: if is_heavy { 0 } else { 3 },
            last: None,
        }
    }

    fn holding(&mut self, rect: Rect) -> &PageRaster {
        let bounds = self.view.bounds;
        self.last
            .take_if(|last| !last.area.contains_rect(rect.intersect(bounds)));
        self.last.get_or_insert_with(|| {
            let part = rect.inflate(2.0, 2.0).intersect(bounds);
            let area = if self.parts_left > 0 { part } else { bounds };
            self.parts_left = self.parts_left.saturating_sub(1);
            PageRaster::new(self.page, self.view, area, self.cache)
        })
    }

    /// A JPEG of one part.
    pub fn jpeg(&mut self, rect: Rect) -> Option<Vec<u8>> {
        self.holding(rect).jpeg(rect)
    }

    /// JPEGs of the whole page, cut where that lets them be enlarged more.
    pub fn whole_in_pieces(&mut self) -> Vec<Vec<u8>> {
        let bounds = self.view.bounds;
        let mut pieces = pieces(self.details(bounds), bounds.width() * 0.5);
        if pieces.is_empty() {
            pieces.push(bounds);
        }
        pieces.into_iter().filter_map(|it| self.jpeg(it)).collect()
    }

    /// The small squares within `rect` that have sharp edges both ways, as lettering and drawings
    /// do, and as rules, gradients and the grain of paper do not.
    pub fn details(&mut self, rect: Rect) -> Vec<Rect> {
        self.holding(rect).details(rect)
    }
}

/// Part of a page, rendered.
struct PageRaster {
    area: Rect,
    pixels: Pixmap,
    /// From points to pixels.
    transform: Affine,
}

impl PageRaster {
    fn new<'a>(page: &'a Page<'a>, view: PageView, area: Rect, cache: &RenderCache<'a>) -> Self {
        // The renderer keeps a byte of each mask for every pixel.
        let most_pixels = MOST_PIXELS.min(MOST_PIXELS * 8.0 / view.masks as f64);
        // A symbol is enlarged more than anything else.
        let scale = SCALE.max(120.0 / area.size().max_side().max(4.0));
        let scale = scale
            .min((most_pixels / area.area()).sqrt())
            .min(16_000.0 / area.size().max_side());
        let to_pixels = Affine::translate(-area.origin().to_vec2()).then_scale(scale);
        let [width, height] =
            [area.width(), area.height()].map(|side| (side * scale).ceil().max(1.0) as u16);
        let mut context = RenderContext::new(width, height);
        let settings = RenderSettings {
            hinting: false,
            glyph_caching: area == view.bounds,
            ..RenderSettings::default()
        };
        hayro::render_into(
            page,
            cache,
            &InterpreterSettings::default(),
            &settings,
            &mut context,
            to_pixels * view.transform,
        );
        context.flush();
        let mut pixels = Pixmap::new(width, height);
        let on_paper = RasterizerSettings {
            target_init: TargetInit::Clear(WHITE),
            ..RasterizerSettings::default()
        };
        context.render_with(&mut pixels, &mut Resources::default(), on_paper);
        Self {
            area,
            pixels,
            transform: to_pixels,
        }
    }

    /// The columns and rows of pixels that a rectangle covers.
    fn covered(&self, rect: Rect) -> [std::ops::Range<usize>; 2] {
        let rect = self.transform.transform_rect_bbox(rect).round();
        let range = |from: f64, to: f64, most: u16| {
            let from = (from as usize).min(usize::from(most) - 1);
            from..(to as usize).clamp(from + 1, most.into())
        };
        [
            range(rect.x0, rect.x1, self.pixels.width()),
            range(rect.y0, rect.y1, self.pixels.height()),
        ]
    }

    fn jpeg(&self, rect: Rect) -> Option<Vec<u8>> {
        let [columns, rows] = self.covered(rect);
        let (all, stride) = (
            self.pixels.data_as_u8_slice(),
            usize::from(self.pixels.width()),
        );
        let row = |y: usize| &all[(y * stride + columns.start) * 4..(y * stride + columns.end) * 4];
        let part = Vec::from_iter(rows.clone().map(row)).concat();
        let sampling = if rows.len() < 100 {
            Subsampling::S444
        } else {
            Subsampling::S420
        };
        libjpeg_turbo_rs::compress(
            &part,
            columns.len(),
            rows.len(),
            PixelFormat::Rgba,
            85,
            sampling,
        )
        .ok()
    }

    fn details(&self, rect: Rect) -> Vec<Rect> {
        let [columns, rows] = self.covered(rect);
        let (all, stride) = (self.pixels.data(), usize::from(self.pixels.width()));
        let green = |x: usize, y: usize| all[y * stride + x].g;
        let to_points = self.transform.inverse();
        let mut squares = Vec::new();
        for top in (rows.start..rows.end.saturating_sub(SQUARE + 2)).step_by(SQUARE) {
            for left in (columns.start..columns.end.saturating_sub(SQUARE + 2)).step_by(SQUARE) {
                let (mut across, mut down) = (0, 0);
                for y in (top..top + SQUARE).step_by(2) {
                    for x in (left..left + SQUARE).step_by(2) {
                        across = across.max(green(x, y).abs_diff(green(x + 2, y)));
                        down = down.max(green(x, y).abs_diff(green(x, y + 2)));
                    }
                }
                if across.min(down) > SHARP {
                    let square = Rect::from_origin_size(
                        (left as f64, top as f64),
                        (SQUARE as f64, SQUARE as f64),
                    );
                    squares.push(to_points.transform_rect_bbox(square));
                }
            }
        }
        squares
    }
}

/// Cuts a scanned page into its columns, and those into pieces that fill a page of large print.
/// `details` are the squares in which it has anything.
fn pieces(details: Vec<Rect>, least_width: f64) -> Vec<Rect> {
    let Some(all) = details.iter().copied().reduce(|a, b| a.union(b)) else {
        return Vec::new();
    };
    let step = details[0].width();
    // The middle of the emptiest strip within the middle of the whole, and what crosses it.
    let emptiest = |along: fn(&Rect) -> f64, length: f64, strip: usize| {
        let start = along(&all);
        let mut counts = vec![0; (length / step).round() as usize + 1];
        for square in &details {
            counts[((along(square) - start) / step).round() as usize] += 1;
        }
        let middle = counts.len() / 4..(counts.len() * 3 / 4).saturating_sub(strip);
        let crossing = |at: usize| counts[at..at + strip].iter().sum::<usize>();
        let at = middle.min_by_key(|&at| (crossing(at), at.abs_diff(counts.len() / 2)))?;
        Some((
            start + step * (at as f64 + strip as f64 / 2.0),
            crossing(at),
        ))
    };
    let gutter = emptiest(|it| it.x0, all.width(), 2).filter(|(_, crossing)| *crossing == 0);
    let (first, second): (Vec<Rect>, Vec<Rect>) =
        if let Some((x, _)) = gutter.filter(|_| all.width() > least_width) {
            details
                .into_iter()
                .partition(|square| square.center().x < x)
        } else if all.height() > all.width().max(least_width) * 1.45
            && let Some((y, _)) = emptiest(|it| it.y0, all.height(), 1)
        {
            details
                .into_iter()
                .partition(|square| square.center().y < y)
        } else {
            return vec![all.inflate(step * 1.5, step * 1.5)];
        };
    if first.is_empty() || second.is_empty() {
        return vec![all.inflate(step, step)];
    }
    [pieces(first, least_width), pieces(second, least_width)].concat()
}

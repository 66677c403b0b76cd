//! What a page draws, in millimetres from its top left as a viewer shows it.

use std::f64::consts::FRAC_PI_2;
use std::hash::Hash;

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, SoftMask, interpret_page,
};
use hayro::hayro_syntax::object;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::bitmap::PageThumbnail;
use super::shapes::{PageShapes, is_box};
use crate::source::pdf::ShownPage;

/// What a page draws after this many things is not looked at.
const MOST_INKS: usize = 200_000;
/// Millimetres to the point.
pub const MM: f64 = 25.4 / 72.0;

/// One thing that is drawn.
#[derive(Clone, Copy)]
pub struct Ink {
    /// The part that is not clipped.
    pub rect: Rect,
    pub kind: InkKind,
    /// The same for things that look the same, wherever they are.
    pub identity: u64,
    /// Tells apart patterns, masks and intricate paths, though it may differ between copies too.
    pub finish: u64,
    /// A point that moves if the shape is changed, turned or slid under its clip.
    pub anchor: Point,
}

#[derive(Clone, Copy, PartialEq)]
pub enum InkKind {
    /// With the quarter turns of its baseline.
    Glyph(u8),
    Image,
    /// Level and upright lines, or the outline of a box.
    Ruled,
    /// A box of one colour.
    Panel,
    /// White, which shows only on top of something else.
    White,
    Art,
    /// A patch of ink in a picture of a whole sheet.
    Traced,
}

/// All that is known of one page.
pub struct PageInk {
    /// From 1.
    pub number: usize,
    pub bounds: Rect,
    /// Where the file says that the page is cut, if that is not at its edge.
    pub trim: Option<Rect>,
    /// How far the file says that its bleed goes.
    pub bleed_box: Rect,
    pub inks: Vec<Ink>,
    pub shapes: PageShapes,
    /// The pixels in its largest image.
    pub pixels: u64,
    /// Whether an image takes so few bytes that it may be blank.
    pub has_flat_image: bool,
    /// Only for a page whose cards cannot be told apart by their inks.
    pub thumbnail: Option<PageThumbnail>,
}

impl PageInk {
    /// Interprets a page, and decodes none of its images.
    pub fn read<'a>(page: &Page<'a>, number: usize, cache: &InterpreterCache<'a>) -> Self {
        let shown = ShownPage::of(page);
        let bounds = shown.bounds.scale_from_origin(MM);
        let page_box = |key: &str| {
            let own = page.raw().get::<object::Rect>(key)?;
            let own = Rect::new(own.x0, own.y0, own.x1, own.y1);
            let rect = shown.transform.then_scale(MM).transform_rect_bbox(own);
            Some(rect.intersect(bounds)).filter(|it| it.size().min_side() > 10.0)
        };
        let mut collector = InkCollector {
            page: Self {
                number,
                bounds,
                trim: page_box("TrimBox").filter(|it| it.width() < bounds.width() - 0.5),
                bleed_box: page_box("BleedBox").unwrap_or(bounds),
                inks: Vec::new(),
                shapes: PageShapes::default(),
                pixels: 0,
                has_flat_image: false,
                thumbnail: None,
            },
            clips: vec![bounds],
            bodies: FxHashMap::default(),
        };
        let settings = InterpreterSettings::default();
        let mut context = Context::new(shown.transform, shown.bounds, cache, page.xref(), settings);
        interpret_page(page, &mut context, &mut collector);
        if collector.page.inks.len() >= MOST_INKS {
            // This stands for the rest, so that no slot is taken for empty or for a copy.
            collector.page.inks.push(Ink {
                rect: bounds,
                kind: InkKind::Art,
                identity: number as u64,
                finish: 0,
                anchor: Point::ZERO,
            });
        }
        collector.page
    }

    /// The inks that are neither marks nor the page's background.
    pub fn content(&self) -> impl Iterator<Item = &Ink> {
        self.inks.iter().filter(|ink| match ink.kind {
            InkKind::Ruled | InkKind::White => false,
            InkKind::Panel => ink.rect.area() < self.bounds.area() * 0.6,
            _ => true,
        })
    }
}

struct InkCollector {
    page: PageInk,
    /// Each is within the one before, and the first is the page.
    clips: Vec<Rect>,
    /// By each glyph's identity, since fonts are slow to ask.
    bodies: FxHashMap<u64, Option<f64>>,
}

impl InkCollector {
    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or_default()
    }

    /// Whether any of it is seen.
    fn add(&mut self, mut ink: Ink) -> bool {
        let is_seen = ink.rect.is_finite() && ink.rect.overlaps(self.clip());
        let is_kept = is_seen && self.page.inks.len() < MOST_INKS;
        if is_kept {
            ink.rect = ink.rect.intersect(self.clip());
            self.page.inks.push(ink);
        }
        is_kept
    }
}

impl<'a> Device<'a> for InkCollector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        let color = color_of(&props.paint);
        for glyph in run.glyphs() {
            let identity = match &**glyph {
                Glyph::Outline(own) => hash(own.identifier()),
                Glyph::Type3(own) => hash(own.cache_key()),
            };
            let Some(body) = *self
                .bodies
                .entry(identity)
                .or_insert_with(|| body_of(glyph))
            else {
                continue;
            };
            let transform = (props.transform * glyph.transform()).then_scale(MM);
            let along = transform * Point::new(1.0, 0.0) - transform * Point::ZERO;
            let quarters = ((along.angle() / FRAC_PI_2).round() as i32).rem_euclid(4) as u8;
            self.add(Ink {
                rect: transform.transform_rect_bbox(Rect::new(0.0, 0.0, body, 650.0)),
                kind: InkKind::Glyph(quarters),
                identity: hash((identity, color, quarters)),
                finish: finish_of(&props),
                anchor: transform * Point::ZERO,
            });
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let color = color_of(&props.paint);
        let transform = props.transform.then_scale(MM);
        let stroke = match mode {
            DrawMode::Invisible => return,
            _ if matches!(color, Some([.., 0])) => return,
            DrawMode::Fill(_) | DrawMode::FillAndStroke(..) => None,
            DrawMode::Stroke(stroke) => {
                Some(f64::from(stroke.line_width) * transform.determinant().abs().sqrt())
            }
        };
        let path = transform * path;
        let (rect, clip) = (path.bounding_box(), self.clip());
        if !rect.overlaps(clip) || self.page.inks.len() >= MOST_INKS {
            return;
        }
        let is_white = color == Some([255; 4]);
        let kind = match (self.page.shapes.add(&path, stroke, clip, is_white), color) {
            _ if is_white => InkKind::White,
            (InkKind::Panel, None) => InkKind::Art,
            (kind, _) => kind,
        };
        self.add(Ink {
            rect,
            kind,
            identity: hash((path.elements().len(), color, stroke.is_some())),
            finish: hash((finish_of(&props), detail_of(&path))),
            anchor: anchor_of(&path),
        });
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let transform = props.transform.then_scale(MM);
        let rect = transform.transform_rect_bbox(pixels);
        let stream = match &image {
            Image::Stencil(own) => own.stream(),
            Image::Raster(own) => own.stream(),
        };
        let data = stream.raw_data();
        let mask = stream.dict().get::<object::Stream>("SMask");
        let mask = mask.map(|mask| xxh3_64(&mask.raw_data()));
        let is_seen = self.add(Ink {
            rect,
            kind: InkKind::Image,
            identity: hash((xxh3_64(&data), mask)),
            finish: hash((
                stream.dict().data(),
                props.soft_mask.map(|it| it.cache_key()),
            )),
            anchor: transform * Point::ZERO,
        });
        if is_seen {
            let shown = rect.intersect(self.clip());
            self.page.shapes.add_box(shown, true);
            self.page.pixels = self.page.pixels.max(pixels.area() as u64);
            self.page.has_flat_image |=
                shown.size().min_side() > 30.0 && (data.len() as f64) < pixels.area() / 50.0;
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let path = Affine::scale(MM) * &clip.path;
        let rect = self.clip().intersect(path.bounding_box());
        if is_box(path.elements()) {
            self.page.shapes.add_box(rect, false);
        }
        self.clips.push(rect);
    }

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}

/// How wide a glyph is, at 1000 units to the em, unless it is a space.
fn body_of(glyph: &Glyph) -> Option<f64> {
    use hayro::hayro_interpret::hayro_cmap::BfString;
    let advance = match glyph {
        Glyph::Outline(own) => own.advance_width().filter(|it| *it > 0.0),
        Glyph::Type3(_) => None,
    };
    let is_space = matches!(glyph.as_unicode(), Some(BfString::Char(it)) if it.is_whitespace());
    (!is_space).then_some(advance.unwrap_or(500.0).into())
}

fn color_of(paint: &Paint) -> Option<[u8; 4]> {
    match paint {
        Paint::Color(color) => Some(color.to_rgba().to_rgba8()),
        Paint::Pattern(_) => None,
    }
}

fn finish_of(props: &DrawProps) -> u64 {
    let pattern = matches!(props.paint, Paint::Pattern(_)).then(|| props.paint.cache_key());
    hash((pattern, props.soft_mask.as_ref().map(SoftMask::cache_key)))
}

/// Tells apart paths whose bounds and anchor say too little, such as two QR codes.
fn detail_of(path: &BezPath) -> Option<u64> {
    let mut points = path.elements().iter().filter_map(PathEl::end_point);
    let first = points.next().filter(|_| path.elements().len() > 20)?;
    // No round length lies at the edge of a step, where the least error would tip it.
    let step = |length: f64| (length * 4.0 + 0.371).floor() as i64;
    Some(points.fold(0, |all, it| {
        hash((all, step(it.x - first.x), step(it.y - first.y)))
    }))
}

/// The mean of a path's points, in which the later ones weigh more.
fn anchor_of(path: &BezPath) -> Point {
    let (mut sum, mut weights) = (Vec2::ZERO, f64::MIN_POSITIVE);
    for (weight, point) in (1..).zip(path.elements().iter().filter_map(PathEl::end_point)) {
        sum += point.to_vec2() * f64::from(weight);
        weights += f64::from(weight);
    }
    (sum / weights).to_point()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    std::hash::Hasher::finish(&hasher)
}

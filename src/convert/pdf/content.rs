//! What a page draws: its glyphs and its graphics, in points from the top left.

use std::f64::consts::FRAC_PI_2;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, Paint, SoftMask, TransformExt,
    interpret_page,
};
use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2};
use rustc_hash::{FxHashSet, FxHasher};

use super::fonts::{FontFinder, FontTraits};
use super::text_string;

/// A page with more glyphs or graphics than this is a map or the like, and is shown as a picture.
const MOST_MARKS: usize = 100_000;

/// One glyph as it is placed.
#[derive(Clone)]
pub struct PageGlyph {
    /// `None` for a symbol that has no text.
    pub text: Option<String>,
    pub origin: Point,
    /// A unit vector along its baseline.
    pub direction: Vec2,
    pub width: f64,
    pub size: f64,
    pub font: FontTraits,
    /// The same for glyphs that look the same.
    pub identity: u64,
    /// For a symbol, the identity of its picture.
    pub look: u64,
    pub marking: Marking,
    /// Whether it draws nothing, as the recognised text over a scan does.
    pub is_invisible: bool,
}

impl PageGlyph {
    /// Where the next glyph would start.
    pub fn end(&self) -> Point {
        self.origin + self.direction * self.width
    }

    /// The room that an ordinary letter would take.
    pub fn rect(&self) -> Rect {
        let down = self.direction.turn_90() * self.size;
        let diagonal = |from, to| Rect::from_points(from - down * 0.75, to + down * 0.2);
        diagonal(self.origin, self.end()).union(diagonal(self.end(), self.origin))
    }

    /// Whether it is a space.
    pub fn is_space(&self) -> bool {
        let text = self.text.as_ref();
        text.is_some_and(|text| text.trim().is_empty() && (!text.is_empty() || self.width == 0.0))
    }
}

/// What the marked content round something says of it.
#[derive(Clone, Copy, Default)]
pub struct Marking {
    /// The number by which the page's tags name it.
    pub content: Option<i32>,
    pub is_artifact: bool,
}

/// A path or an image.
#[derive(Clone)]
pub struct Graphic {
    /// The part that is not clipped.
    pub rect: Rect,
    pub kind: GraphicKind,
    /// The same for graphics that look the same, wherever they are.
    pub identity: u64,
    pub marking: Marking,
}

/// How much a graphic may say, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GraphicKind {
    /// One line, or level and upright ones: a rule, a box or a grid.
    Ruled,
    /// An ellipse, an arrow, a rounded box or the like.
    Simple,
    Intricate,
    Image,
}

/// How a page is seen, and what it takes to render it.
#[derive(Clone, Copy)]
pub struct PageView {
    /// From the page's own space to ours, in which most of its text is upright.
    pub transform: Affine,
    pub bounds: Rect,
    /// How many soft masks it has.
    pub masks: usize,
    /// The pixels in its largest image.
    pub pixels: u64,
}

/// All that one page draws.
pub struct PageContent {
    pub view: PageView,
    pub glyphs: Vec<PageGlyph>,
    pub graphics: Vec<Graphic>,
    /// Where white has been painted over glyphs.
    pub covered: Vec<Rect>,
    /// Whether some of it could not be read.
    pub is_incomplete: bool,
}

/// Reads pages on one thread, keeping their fonts from one to the next.
#[derive(Default)]
pub struct ContentReader<'a> {
    cache: InterpreterCache<'a>,
    fonts: FontFinder<'a>,
}

impl<'a> ContentReader<'a> {
    /// The content of a page, which is turned if its text runs sideways.
    pub fn read(&mut self, page: &Page<'a>) -> PageContent {
        self.fonts.start_page(page.resources());
        let content = self.read_turned(page, 0);
        let mut counts = [0; 4];
        for glyph in &content.glyphs {
            let quarters = (glyph.direction.angle() / FRAC_PI_2).round() as i32;
            counts[quarters.rem_euclid(4) as usize] += 1;
        }
        match (1..4).find(|&quarters| counts[quarters] * 3 > content.glyphs.len() * 2) {
            Some(quarters) => self.read_turned(page, quarters),
            None => content,
        }
    }

    fn read_turned(&mut self, page: &Page<'a>, quarters: usize) -> PageContent {
        let (width, height) = page.render_dimensions();
        let turn = Affine::rotate(-FRAC_PI_2 * quarters as f64);
        let turned = turn.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        let upright = turn.then_translate(-turned.origin().to_vec2());
        let transform = upright * page.initial_transform(true).to_kurbo();
        let bounds = turned.with_origin(Point::ZERO);

        let lacks_font = Arc::new(AtomicBool::new(false));
        let noted = lacks_font.clone();
        let settings = InterpreterSettings {
            warning_sink: Arc::new(move |warning| {
                let is_font = matches!(warning, InterpreterWarning::UnsupportedFont);
                noted.fetch_or(is_font, Ordering::Relaxed);
            }),
            ..InterpreterSettings::default()
        };
        let mut collector = MarkCollector {
            fonts: &mut self.fonts,
            glyphs: Vec::new(),
            graphics: Vec::new(),
            clips: vec![bounds],
            open: Vec::new(),
            covered: Vec::new(),
            masks: FxHashSet::default(),
            pixels: 0,
        };
        let mut context = Context::new(transform, bounds, &self.cache, page.xref(), settings);
        interpret_page(page, &mut context, &mut collector);
        let is_damaged = page.raw().contains_key("Contents") && page.page_stream().is_none();
        let is_crowded = collector.glyphs.len().max(collector.graphics.len()) >= MOST_MARKS;
        PageContent {
            view: PageView {
                transform,
                bounds,
                masks: collector.masks.len(),
                pixels: collector.pixels,
            },
            glyphs: collector.glyphs,
            graphics: collector.graphics,
            covered: collector.covered,
            is_incomplete: is_damaged || is_crowded || lacks_font.load(Ordering::Relaxed),
        }
    }
}

/// A sequence of marked content that has not ended yet.
struct OpenMarking {
    marking: Marking,
    /// What its glyphs stand for, if it says.
    actual_text: Option<String>,
    first_glyph: usize,
}

struct MarkCollector<'r, 'a> {
    fonts: &'r mut FontFinder<'a>,
    glyphs: Vec<PageGlyph>,
    graphics: Vec<Graphic>,
    /// Each is within the one before, and the first is the page.
    clips: Vec<Rect>,
    open: Vec<OpenMarking>,
    covered: Vec<Rect>,
    masks: FxHashSet<u128>,
    pixels: u64,
}

impl MarkCollector<'_, '_> {
    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or_default()
    }

    fn marking(&self) -> Marking {
        self.open.last().map(|it| it.marking).unwrap_or_default()
    }

    fn add_graphic(&mut self, rect: Rect, kind: GraphicKind, identity: u64) {
        let rect = rect.intersect(self.clip());
        if rect.is_finite() && rect.area() > 0.0 && self.graphics.len() < MOST_MARKS {
            // Clips cut different symbols from one image.
            let seen = (
                identity,
                rect.width().round() as u32,
                rect.height().round() as u32,
            );
            self.graphics.push(Graphic {
                rect,
                kind,
                identity: hash(seen),
                marking: self.marking(),
            });
        }
    }

    /// A correction may be typed over a white box, and the old words are still under it.
    fn paint_out(&mut self, white: Rect) {
        let recent = self.glyphs.iter().rev().take(4_000);
        let hidden = recent
            .filter(|it| white.contains(it.origin) && !it.is_space())
            .map(PageGlyph::rect);
        let hidden = hidden.filter(|it| white.contains(it.center()));
        self.covered.extend(
            hidden
                .reduce(|a, b| a.union(b))
                .map(|it| it.inflate(40.0, 10.0)),
        );
    }

    fn placed(&mut self, glyph: &PositionedGlyph, transform: Affine) -> PageGlyph {
        let (font, advance, identity) = match &**glyph {
            Glyph::Outline(own) => (
                self.fonts.traits(own),
                own.advance_width(),
                hash(own.identifier()),
            ),
            Glyph::Type3(own) => (
                FontTraits::default(),
                own.advance_width(),
                hash(own.cache_key()),
            ),
        };
        let transform = transform * glyph.transform();
        let origin = transform * Point::ZERO;
        // Glyphs are 1000 units to the em.
        let along = transform * Point::new(1000.0, 0.0) - origin;
        let up = transform * Point::new(0.0, 1000.0) - origin;
        let direction = along.normalize();
        let text = match (glyph.as_unicode(), &**glyph) {
            (Some(BfString::Char(character)), _) => Some(character.into()),
            (Some(BfString::String(text)), _) => Some(text),
            (None, Glyph::Type3(own)) => self.fonts.bitmap_text(own.char_code()),
            (None, Glyph::Outline(_)) => None,
        };
        PageGlyph {
            text,
            origin,
            direction,
            width: along.length() * f64::from(advance.unwrap_or(500.0)) / 1000.0,
            size: direction.cross(up).abs(),
            font,
            identity,
            look: identity,
            marking: self.marking(),
            is_invisible: false,
        }
    }
}

impl<'a> Device<'a> for MarkCollector<'_, 'a> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        for glyph in run.glyphs() {
            let mut glyph = self.placed(glyph, props.transform);
            glyph.is_invisible = matches!(mode, DrawMode::Invisible);
            // A line may be a letter longer than the box that clips it.
            let shown = self.clip().inflate(glyph.size, 0.0);
            let is_seen = glyph.size > 0.5 && shown.contains(glyph.rect().center());
            if is_seen && self.glyphs.len() < MOST_MARKS {
                self.glyphs.push(glyph);
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let mask = props.soft_mask.map(|mask| mask.cache_key());
        self.masks.extend(mask);
        let path = props.transform * path;
        let color = match &props.paint {
            Paint::Color(color) => Some(color.to_rgba().to_rgba8()),
            Paint::Pattern(_) => None,
        };
        let kind = kind_of(&path);
        // Word and browsers paint white boxes behind everything.
        let is_blank = kind == GraphicKind::Ruled && color == Some([255; 4]);
        if is_blank && matches!(mode, DrawMode::Fill(_)) && path.elements().len() < 7 {
            self.paint_out(path.control_box().intersect(self.clip()));
        }
        if !is_blank && !matches!(mode, DrawMode::Invisible) && !matches!(color, Some([.., 0])) {
            let rect = path.control_box();
            let mut shape = FxHasher::default();
            for point in path.elements().iter().filter_map(PathEl::end_point) {
                let offset = ((point - rect.origin()) * 2.0).round();
                (offset.x as i32, offset.y as i32).hash(&mut shape);
            }
            self.add_graphic(
                rect.inflate(0.25, 0.25),
                kind,
                hash((shape.finish(), props.paint.cache_key(), mask)),
            );
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let rect = props.transform.transform_rect_bbox(pixels);
        self.pixels = self.pixels.max(pixels.area() as u64);
        let mask = props.soft_mask.map(|mask| mask.cache_key());
        self.masks.extend(mask);
        let stream = match &image {
            Image::Stencil(own) => own.stream(),
            Image::Raster(own) => own.stream(),
        };
        // The dictionary names the mask, which may be all that differs.
        let data = hash((stream.raw_data(), stream.dict().data(), mask));
        let clipped = (rect.intersect(self.clip()).origin() - rect.origin()).round();
        let turn = props
            .transform
            .as_coeffs()
            .map(|it| (it > 1e-6, it < -1e-6));
        let identity = hash((data, clipped.x as i32, clipped.y as i32, &turn[..4]));
        self.add_graphic(rect, GraphicKind::Image, identity);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips
            .push(self.clip().intersect(clip.path.bounding_box()));
    }

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let outer = self.marking();
        self.open.push(OpenMarking {
            marking: Marking {
                content: properties.and_then(|it| it.get("MCID")).or(outer.content),
                is_artifact: outer.is_artifact || tag == b"Artifact",
            },
            actual_text: properties.and_then(|it| text_string(it, "ActualText")),
            first_glyph: self.glyphs.len(),
        });
    }

    fn end_marked_content(&mut self) {
        let Some(OpenMarking {
            actual_text: Some(mut text),
            first_glyph,
            ..
        }) = self.open.pop()
        else {
            return;
        };
        // InDesign gives control characters for tabs and indents.
        text = text.replace(char::is_control, " ");
        for glyph in &mut self.glyphs[first_glyph..] {
            glyph.text = Some(std::mem::take(&mut text));
        }
    }

    fn push_transparency_group(&mut self, _: f32, mask: Option<SoftMask<'a>>, _: BlendMode) {
        self.masks.extend(mask.map(|mask| mask.cache_key()));
    }

    fn pop_transparency_group(&mut self) {}
}

fn kind_of(path: &BezPath) -> GraphicKind {
    let is_ruled = path.segments().all(|segment| {
        let rect = segment.bounding_box();
        rect.width().min(rect.height()) < 0.3
    });
    match path.elements().len() {
        count if is_ruled || count < 3 => GraphicKind::Ruled,
        ..=12 => GraphicKind::Simple,
        _ => GraphicKind::Intricate,
    }
}

/// A number that tells one value from another.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

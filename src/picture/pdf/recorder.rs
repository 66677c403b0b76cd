//! Keeps what hayro draws of a page as marks, and counts the work.

use std::sync::Arc;

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps, SoftMask,
};
use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

use super::DOTS_PER_POINT;
use super::fonts::PageFonts;
use super::images::PdfImages;
use super::layers::PrintedLayers;
use super::marks::{
    LayerStyle, Mark, MarkKind, MaskMarks, Outline, frame_path, is_box_round, touches,
};
use super::objects::DrawnObjects;
use super::paths::SharedOutlines;
use super::remarks::{PageRemarks, PdfRemark};
use crate::base::limits;
use crate::source::pdf::ShownPage;

/// A box that holds whatever may be drawn.
pub const EVERYWHERE: Rect = Rect::new(-1e9, -1e9, 1e9, 1e9);
/// Masks, patterns and drawn letters may use others to this depth.
const DEEPEST_DRAWING: usize = 8;

/// A clip or a layer that has not ended yet.
struct OpenGroup {
    kind: OpenKind,
    /// Nothing outside this can be seen.
    window: Rect,
    marks: Vec<Mark>,
}

enum OpenKind {
    Clip(Outline),
    Layer(LayerStyle),
}

/// The device that hayro draws a page on.
pub struct Recorder<'r, 'a> {
    /// The first is the page.
    open: Vec<OpenGroup>,
    /// How many masks, patterns and drawn letters are being interpreted.
    depth: usize,
    /// Each mask, with the work of drawing it.
    pub(super) masks: FxHashMap<u128, (Arc<MaskMarks>, f64)>,
    pub(super) layers: PrintedLayers,
    pub(super) objects: DrawnObjects,
    /// The limit that the page is over.
    pub(super) excess: Option<&'static str>,
    pub(super) steps: f64,
    pub(super) remarks: PageRemarks,
    pub(super) fonts: PageFonts<'a>,
    pub(super) outlines: SharedOutlines,
    pub(super) images: &'r PdfImages,
    /// The images whose decoding has been counted.
    pub(super) counted_images: FxHashSet<u128>,
}

impl<'r, 'a> Recorder<'r, 'a> {
    /// With nothing drawn yet.
    pub fn new(page: &Page<'a>, images: &'r PdfImages, shown: ShownPage) -> Self {
        let whole = OpenGroup {
            kind: OpenKind::Layer(LayerStyle::PLAIN),
            window: shown.bounds.scale_from_origin(DOTS_PER_POINT),
            marks: Vec::new(),
        };
        Self {
            open: vec![whole],
            depth: 0,
            masks: FxHashMap::default(),
            layers: PrintedLayers::default(),
            objects: DrawnObjects::default(),
            excess: None,
            steps: 0.0,
            remarks: PageRemarks::default(),
            fonts: PageFonts::new(page.resources().clone()),
            outlines: SharedOutlines::default(),
            images,
            counted_images: FxHashSet::default(),
        }
    }

    /// Whether a mask, a pattern or a letter is being interpreted.
    pub fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// Takes all that has been drawn.
    pub fn finish(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.open[0].marks)
    }

    /// Counts work, in which a plain shape or a letter is one step.
    pub fn spend(&mut self, steps: f64) {
        self.steps += steps;
        if self.steps > limits::PDF_STEPS as f64 {
            self.stop("work for one page: it draws too much");
        }
    }

    /// Gives the page up. Unwinding is the only way to stop hayro, and this way prints nothing.
    pub fn stop(&mut self, excess: &'static str) -> ! {
        self.excess = Some(excess);
        std::panic::resume_unwind(Box::new(()))
    }

    /// Nothing outside this can be seen.
    pub fn window(&self) -> Rect {
        self.open.last().map_or(Rect::ZERO, |group| group.window)
    }

    /// The page, with as much again all round it.
    pub fn surroundings(&self) -> Rect {
        let page = self.open[0].window;
        page.inflate(page.width(), page.height())
    }

    /// Whether anything that is drawn within `bounds` would be printed.
    pub fn shows(&self, bounds: Rect) -> bool {
        bounds.is_finite() && touches(bounds, self.window()) && !self.layers.is_hidden()
    }

    /// Notes something of the pictures that show `bounds`.
    pub fn remark(&mut self, remark: PdfRemark, bounds: Rect) {
        if self.shows(bounds) {
            // A pattern's cell is not drawn where it is used.
            let area = match self.is_nested() {
                true => EVERYWHERE,
                false => bounds.intersect(self.window()),
            };
            self.remarks.add(remark, area);
        }
    }

    /// Draws a mark, if it can be seen.
    pub fn add(&mut self, bounds: Rect, kind: MarkKind) {
        if self.shows(bounds) {
            self.keep([Mark { bounds, kind }]);
        }
    }

    /// Adds marks to the last clip or layer.
    pub fn keep(&mut self, marks: impl IntoIterator<Item = Mark>) {
        if let Some(group) = self.open.last_mut() {
            group.marks.extend(marks);
        }
    }

    fn begin(&mut self, kind: OpenKind, window: Rect) {
        self.spend(1.0);
        if self.open.len() > limits::PDF_NESTING {
            self.stop("clips and groups within one another");
        }
        let marks = Vec::new();
        self.open.push(OpenGroup {
            kind,
            window,
            marks,
        });
    }

    /// Clips what is drawn until the next [`Self::close`].
    pub fn clip(&mut self, outline: Outline) {
        self.spend_on(&outline.path);
        let window = self.window().intersect(outline.path.control_box());
        self.begin(OpenKind::Clip(outline), window);
    }

    /// Puts what is drawn until the next [`Self::close`] on a layer.
    pub fn layer(&mut self, style: LayerStyle) {
        self.begin(OpenKind::Layer(style), self.window());
    }

    /// Ends the last clip or layer, and drops it if it changes nothing.
    pub fn close(&mut self) {
        let has_outer = self.open.len() > 1;
        let Some(OpenGroup { kind, marks, .. }) = self.open.pop_if(|_| has_outer) else {
            return;
        };
        let Some(bounds) = marks.iter().map(|it| it.bounds).reduce(|a, b| a.union(b)) else {
            return;
        };
        let (bounds, kind) = match kind {
            OpenKind::Layer(style) => match self.needed_layer(style, &marks, bounds) {
                Some(style) => (bounds, MarkKind::Layer(style, marks)),
                None => return self.keep(marks),
            },
            OpenKind::Clip(outline) if hides_nothing(&outline, bounds) => return self.keep(marks),
            OpenKind::Clip(outline) => {
                // The clip is copied for each mark that blends, and for those between them.
                let is_layer = |mark: &&Mark| matches!(mark.kind, MarkKind::Layer(..));
                for _ in marks.iter().filter(is_layer) {
                    self.spend(outline.path.elements().len() as f64 / 64.0);
                }
                let bounds = bounds.intersect(outline.path.control_box());
                (bounds, MarkKind::Clipped(outline, marks))
            }
        };
        self.keep([Mark { bounds, kind }]);
    }

    /// The marks that `draw` makes within `window`, which are not put on the page.
    pub fn aside(&mut self, window: Rect, draw: impl FnOnce(&mut Self)) -> Vec<Mark> {
        self.begin(OpenKind::Layer(LayerStyle::PLAIN), window);
        self.nested(draw);
        self.open.pop().map(|it| it.marks).unwrap_or_default()
    }

    /// Runs `draw`, which interprets a mask, a pattern or a letter.
    pub fn nested(&mut self, draw: impl FnOnce(&mut Self)) {
        if self.depth == DEEPEST_DRAWING {
            self.stop("masks, patterns and letters within one another");
        }
        self.depth += 1;
        draw(self);
        self.depth -= 1;
    }
}

fn hides_nothing(clip: &Outline, bounds: Rect) -> bool {
    frame_path(clip.path.elements()).is_some_and(|path| is_box_round(&path, bounds))
}

impl<'a> Device<'a> for Recorder<'_, 'a> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.composited(&props, |recorder| {
            recorder.path(path, props.transform, &props.paint, mode);
        });
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.spend(run.glyphs().len() as f64);
        if !matches!(mode, DrawMode::Invisible) {
            self.drawn_letters(run, &props);
            self.composited(&props, |recorder| recorder.letters(run, &props, mode));
        }
    }

    /// hayro gives an image's mask and blend mode to a group round it.
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.image(&image, props.transform);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clip(Outline {
            path: clip.path.clone(),
            even_odd: clip.fill == FillRule::EvenOdd,
        });
    }

    fn pop_clip(&mut self) {
        self.close();
    }

    fn push_transparency_group(
        &mut self,
        alpha: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        let style = self.style(alpha, mask.as_ref(), blend);
        self.layer(style);
    }

    fn pop_transparency_group(&mut self) {
        self.close();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.spend(0.25);
        self.layers.begin(properties);
    }

    fn end_marked_content(&mut self) {
        self.layers.end();
    }
}

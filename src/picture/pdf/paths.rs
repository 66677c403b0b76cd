//! Fills, lines and letters.

use std::sync::Arc;

use hayro::hayro_interpret::font::{Glyph, GlyphIdentifier, GlyphRun};
use hayro::hayro_interpret::{DrawMode, DrawProps, FillRule, Paint, StrokeProps, color};
use hayro::kurbo::{self, Affine, BezPath, Cap, Join, Shape as _, Vec2};
use resvg::tiny_skia::{LineCap, LineJoin};
use rustc_hash::FxHashMap;

use super::marks::{MarkKind, Outline, frame_path, frame_transform, reach};
use super::recorder::Recorder;
use crate::base::color::Color;
use crate::base::geom::{pt, size};
use crate::frame::{Fingerprint, Frame, Item, Shape, Stroke};

/// This many segments of a path, or dashes along it, count as one step of work.
const SEGMENTS_PER_STEP: f64 = 4.0;

/// The letters of a page, each of which is stored once for every size and colour.
#[derive(Default)]
pub struct SharedOutlines {
    paths: FxHashMap<GlyphIdentifier, BezPath>,
    frames: FxHashMap<Fingerprint, Arc<Frame>>,
    /// Whether a letter is being drawn.
    is_in_letter: bool,
}

/// The colour in sRGB.
pub fn color_of(color: &color::Color) -> Color {
    let [red, green, blue, alpha] = color.to_rgba().to_rgba8();
    let rgb = [red, green, blue];
    Color { rgb, alpha }
}

impl<'a> Recorder<'_, 'a> {
    /// Counts the work of keeping a path.
    pub fn spend_on(&mut self, path: &BezPath) {
        self.spend(path.elements().len() as f64 / SEGMENTS_PER_STEP);
    }

    /// Draws a path, which `transform` puts on the page.
    pub fn path(&mut self, path: &BezPath, transform: Affine, paint: &Paint<'a>, mode: &DrawMode) {
        self.spend(1.0);
        self.spend_on(path);
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            let even_odd = *rule == FillRule::EvenOdd;
            match paint {
                Paint::Color(color) if self.outlines.is_in_letter => {
                    self.letter(path, even_odd, transform, color_of(color));
                }
                _ => {
                    let path = transform * path;
                    self.fill(Outline { path, even_odd }, paint, false);
                }
            }
        }
        if let DrawMode::Stroke(pen) | DrawMode::FillAndStroke(_, pen) = mode {
            self.line(path, transform, paint, pen);
        }
    }

    /// Fills an outline on the page. `is_line` says that it is the outline of a line.
    pub fn fill(&mut self, outline: Outline, paint: &Paint<'a>, is_line: bool) {
        let bounds = outline.path.control_box();
        match paint {
            _ if !self.shows(bounds) => {}
            Paint::Color(color) => {
                self.add(bounds, MarkKind::Fill(outline, color_of(color).into()));
            }
            Paint::Pattern(pattern) => self.pattern(outline, pattern, is_line),
        }
    }

    /// A line that is stretched one way, or that is not in a plain colour, becomes its outline.
    fn line(&mut self, path: &BezPath, transform: Affine, paint: &Paint<'a>, pen: &StrokeProps) {
        let [a, b, c, d, ..] = transform.as_coeffs();
        let (across, down) = (Vec2::new(a, b), Vec2::new(c, d));
        let scale = transform.determinant().abs().sqrt();
        if !scale.is_normal() {
            return;
        }
        let pen = line_style(pen, scale);
        let period: f64 = pen.dash_pattern.iter().sum();
        if period > 0.0 {
            let dashes = path.perimeter(1.0) / period * pen.dash_pattern.len() as f64 / 2.0;
            self.spend(dashes / SEGMENTS_PER_STEP);
        }
        let is_even = across.length().max(down.length()) < scale * 1.01;
        if is_even && let Paint::Color(color) = paint {
            let (path, stroke) = (transform * path, frame_stroke(&pen, scale, color_of(color)));
            let bounds = path.control_box().inflate(reach(&stroke), reach(&stroke));
            return self.add(bounds, MarkKind::Line(path, Box::new(stroke)));
        }
        let tolerance = (0.1 / scale).max(path.control_box().size().max_side() * 1e-6);
        let band = kurbo::stroke(path, &pen, &kurbo::StrokeOpts::default(), tolerance);
        self.spend_on(&band);
        let (path, even_odd) = (transform * band, false);
        self.fill(Outline { path, even_odd }, paint, true);
    }

    /// Draws the letters of a run that are outlines.
    pub fn letters(&mut self, run: &GlyphRun<'_, 'a>, props: &DrawProps<'a>, mode: &DrawMode) {
        let mut joined = BezPath::new();
        for placed in run.glyphs() {
            let Glyph::Outline(glyph) = &**placed else {
                continue;
            };
            let known = self.outlines.paths.entry(glyph.identifier());
            let path = known.or_insert_with(|| glyph.outline()).clone();
            let transform = props.transform * placed.transform();
            for remark in self.fonts.remarks_on(glyph) {
                let em = kurbo::Rect::new(0.0, 0.0, 500.0, 700.0);
                self.remark(remark, transform.transform_rect_bbox(em));
            }
            if let (Paint::Color(color), DrawMode::Fill(_)) = (&props.paint, mode) {
                self.letter(&path, false, transform, color_of(color));
            } else {
                self.spend_on(&path);
                joined.extend(placed.transform() * path);
            }
        }
        if !joined.is_empty() {
            self.path(&joined, props.transform, &props.paint, mode);
        }
    }

    /// Draws the letters of a run that are small drawings, as those of a Type 3 font are.
    pub fn drawn_letters(&mut self, run: &GlyphRun<'_, 'a>, props: &DrawProps<'a>) {
        for placed in run.glyphs() {
            if let Glyph::Type3(glyph) = &**placed {
                let outer = std::mem::replace(&mut self.outlines.is_in_letter, true);
                self.nested(|recorder| {
                    glyph.interpret(recorder, props.transform, placed.transform(), &props.paint);
                });
                self.outlines.is_in_letter = outer;
            }
        }
    }

    /// Fills a path as a frame that is stored once, wherever it is put.
    fn letter(&mut self, path: &BezPath, even_odd: bool, transform: Affine, color: Color) {
        // Even a letter that is stored already takes time for each of its segments.
        self.spend(path.elements().len() as f64 / 100.0);
        let at_origin = transform.with_translation(Vec2::ZERO) * path;
        let own = at_origin.control_box();
        let bounds = own + transform.translation();
        let Some(path) = frame_path(at_origin.elements()).filter(|_| self.shows(bounds)) else {
            return;
        };
        let shape = Shape {
            path,
            fill: Some(color.into()),
            even_odd,
            stroke: None,
        };
        let side = pt(own.union_pt((0.0, 0.0)).size().max_side() as f32);
        let frame = Frame::new(size(side, side), vec![Item::Shape(shape)]);
        if !self.outlines.frames.contains_key(&frame.fingerprint()) {
            self.spend_on(&at_origin);
        }
        let known = self.outlines.frames.entry(frame.fingerprint());
        let shared = Item::Shared(known.or_insert_with(|| Arc::new(frame)).clone());
        let place = frame_transform(Affine::translate(transform.translation()));
        self.add(
            bounds,
            MarkKind::Whole(Item::transformed(place, vec![shared])),
        );
    }
}

/// The pen, in a space that has `scale` dots to its unit. No width stands for one dot.
fn line_style(pen: &StrokeProps, scale: f64) -> kurbo::Stroke {
    let mut dashes = Vec::from_iter(pen.dash_array.iter().map(|it| f64::from(it.abs())));
    if dashes.iter().all(|length| *length == 0.0) {
        dashes.clear();
    } else if dashes.len() % 2 == 1 {
        dashes = dashes.repeat(2);
    }
    let period = dashes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let width = Some(f64::from(pen.line_width)).filter(|width| *width > 0.0);
    kurbo::Stroke::new(width.unwrap_or(scale.recip()))
        .with_caps(pen.line_cap)
        .with_join(pen.line_join)
        .with_miter_limit(pen.miter_limit.max(1.0).into())
        .with_dashes(f64::from(pen.dash_offset).rem_euclid(period), dashes)
}

fn frame_stroke(pen: &kurbo::Stroke, scale: f64, color: Color) -> Stroke {
    let scaled = |length: &f64| (length * scale) as f32;
    Stroke {
        paint: color.into(),
        width: pt(scaled(&pen.width)),
        cap: match pen.start_cap {
            Cap::Butt => LineCap::Butt,
            Cap::Round => LineCap::Round,
            Cap::Square => LineCap::Square,
        },
        join: match pen.join {
            Join::Miter => LineJoin::Miter,
            Join::Round => LineJoin::Round,
            Join::Bevel => LineJoin::Bevel,
        },
        miter_limit: pen.miter_limit as f32,
        dashes: pen.dash_pattern.iter().map(scaled).collect(),
        dash_offset: scaled(&pen.dash_offset),
    }
}

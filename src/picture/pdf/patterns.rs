//! Gradients, meshes and tiles.

use std::sync::Arc;

use hayro::hayro_interpret::encode::EncodedShadingType;
use hayro::hayro_interpret::gradient::SvgGradientKind;
use hayro::hayro_interpret::pattern::{Pattern, ShadingPattern, TilingPattern};
use hayro::hayro_interpret::shading::ShadingType;
use hayro::kurbo::{Affine, Point, Rect, Vec2};
use image::RgbaImage;

use super::SLIVER;
use super::marks::{LayerStyle, MarkKind, Outline, frame_transform, ground_color, items_in};
use super::masks::flood;
use super::recorder::{EVERYWHERE, Recorder};
use super::remarks::PdfRemark;
use crate::base::color::{Circle, Color, Paint, Stop};
use crate::base::geom::{point, pt, size};
use crate::frame::{Frame, Item};

/// A shading that is painted has no more pixels than this, which is two poker cards at 450 dpi.
const MOST_PIXELS: f64 = 4e6;
/// This many pixels of a shading count as one step of work.
const PIXELS_PER_STEP: f64 = 50.0;
/// hayro cuts each patch of a mesh into several hundred triangles.
const STEPS_PER_PATCH: f64 = 50.0;

impl<'a> Recorder<'_, 'a> {
    /// Fills an outline on the page with a pattern.
    pub fn pattern(&mut self, outline: Outline, pattern: &Pattern<'a>, is_line: bool) {
        match pattern {
            Pattern::Tiling(tiling) => {
                self.clip(outline);
                self.layer(LayerStyle {
                    opacity: tiling.opacity.clamp(0.0, 1.0),
                    ..LayerStyle::PLAIN
                });
                self.tiles(tiling, is_line);
                self.close();
                self.close();
            }
            Pattern::Shading(shading) => match shading.shading.clip_path.clone() {
                Some(path) => {
                    let even_odd = false;
                    self.clip(Outline { path, even_odd });
                    self.shade(outline, shading);
                    self.close();
                }
                None => self.shade(outline, shading),
            },
        }
    }

    /// Covers the window with copies of a cell, which is stored once.
    fn tiles(&mut self, tiling: &TilingPattern<'a>, is_line: bool) {
        let matrix = tiling.matrix;
        let first = matrix.transform_rect_bbox(tiling.bbox);
        let before = self.steps;
        let marks = self.aside(EVERYWHERE, |recorder| {
            let to_cell = matrix.then_translate(-first.origin().to_vec2());
            tiling.interpret(recorder, to_cell, is_line);
        });
        let steps = self.steps - before;
        let cell = size(pt(first.width() as f32), pt(first.height() as f32));
        let cell = Arc::new(Frame::new(cell, items_in(&marks, EVERYWHERE)));

        let area = matrix.inverse().transform_rect_bbox(self.window());
        let step = Vec2::new(tiling.x_step.abs().into(), tiling.y_step.abs().into());
        let own = tiling.bbox.abs();
        let from = [(area.x0 - own.x1) / step.x, (area.y0 - own.y1) / step.y].map(f64::ceil);
        let to = [(area.x1 - own.x0) / step.x, (area.y1 - own.y0) / step.y].map(f64::floor);
        let [columns, rows] = [0, 1].map(|axis| to[axis] - from[axis] + 1.0);
        if !(columns >= 1.0 && rows >= 1.0) {
            return;
        }
        self.spend(columns * rows * steps);
        // Where edges are smoothed, the paper would show as hairlines between cells that abut.
        let inside = first.size().to_rect().inflate(-SLIVER, -SLIVER);
        let abut = step.x <= own.width() * 1.0001 && step.y <= own.height() * 1.0001;
        let ground = ground_color(&marks, inside).filter(|_| abut && self.shows(self.window()));
        self.keep(ground.map(|color| flood(self.window(), color)));
        for row in 0..rows as u32 {
            for column in 0..columns as u32 {
                let x = (from[0] + f64::from(column)) * step.x;
                let y = (from[1] + f64::from(row)) * step.y;
                let bounds = first + (matrix * Point::new(x, y) - matrix * Point::ZERO);
                let place = frame_transform(Affine::translate(bounds.origin().to_vec2()));
                let tile = Item::transformed(place, vec![Item::Shared(cell.clone())]);
                self.add(bounds, MarkKind::Whole(tile));
            }
        }
    }

    fn shade(&mut self, outline: Outline, shading: &ShadingPattern) {
        let bounds = outline.path.control_box();
        let area = bounds.intersect(self.window());
        if !self.shows(area) {
            return;
        }
        if let Some(paint) = gradient(shading, area) {
            self.spend(paint.colors().count() as f64);
            return self.add(bounds, MarkKind::Fill(outline, paint));
        }
        self.remark(PdfRemark::PaintedShading, area);
        self.clip(outline);
        self.paint_shading(shading, area.inflate(1.0, 1.0));
        self.close();
    }

    fn paint_shading(&mut self, shading: &ShadingPattern, area: Rect) {
        let scale = (MOST_PIXELS / area.area()).sqrt().min(1.0);
        let scale = scale.min(f64::from(u16::MAX) / area.size().max_side());
        let to_pixels = Affine::translate(-area.origin().to_vec2()).then_scale(scale);
        let scaled = ShadingPattern {
            matrix: to_pixels * shading.matrix,
            ..shading.clone()
        };
        let canvas = (area.size() * scale).ceil().to_rect();
        self.spend(canvas.area() / PIXELS_PER_STEP + mesh_steps(&scaled));
        let painted = scaled.encode().render_texture(canvas, 1.0);
        let (width, height) = (painted.width, painted.height);
        let pixels = RgbaImage::from_raw(width, height, painted.data);
        let image = pixels.and_then(|pixels| self.images.of_pixels(pixels.into(), false));
        let extent = Affine::scale_non_uniform(width.into(), height.into());
        self.place_image(image, to_pixels.inverse() * extent);
    }
}

/// The shading as a frame's gradient, if one looks the same within `area`.
fn gradient(shading: &ShadingPattern, area: Rect) -> Option<Paint> {
    if !matches!(
        *shading.shading.shading_type,
        ShadingType::RadialAxial { .. }
    ) {
        return None;
    }
    let encoded = shading.encode();
    let EncodedShadingType::RadialAxial(ramp) = &encoded.shading_type else {
        return None;
    };
    // A gradient that ends at the edge of its shape may fall short by a rounding error.
    let own = ramp.as_svg_gradient(&encoded, area.inflate(-0.5, -0.5), 0.004)?;
    let mut stops = Vec::new();
    for stop in &own.stops {
        let [red, green, blue, alpha] = stop.color.map(|share| (share * 255.0).round() as u8);
        let (offset, rgb) = (stop.offset, [red, green, blue]);
        let color = Color { rgb, alpha };
        stops.push(Stop { offset, color });
    }
    let at = |own: Point| point(pt(own.x as f32), pt(own.y as f32));
    let circle = |centre: Point, radius: f32| Circle {
        centre: at(centre),
        radius: pt(radius),
    };
    let transform = frame_transform(own.transform);
    match own.kind {
        SvgGradientKind::Linear { start, end } => {
            Some(Paint::svg_linear(at(start), at(end), &stops, transform))
        }
        SvgGradientKind::Radial {
            start_center,
            start_radius,
            end_center,
            end_radius,
        } => {
            let from = circle(start_center, start_radius);
            Paint::svg_radial(from, circle(end_center, end_radius), &stops, transform)
        }
    }
}

/// The work of painting a mesh. hayro paints all of it, however little is asked for.
fn mesh_steps(shading: &ShadingPattern) -> f64 {
    let steps = |points: &[Point]| {
        let on_canvas = points.iter().map(|at| shading.matrix * *at);
        let boxes = on_canvas.map(|at| Rect::from_points(at, at));
        let bounds = boxes.reduce(|a, b| a.union(b)).unwrap_or_default();
        // It keeps each of these pixels in a table, which takes much memory.
        1.0 + bounds.intersect(Rect::new(0.0, 0.0, 1e9, 1e9)).area() / 10.0
    };
    match &*shading.shading.shading_type {
        ShadingType::TriangleMesh { triangles, .. } => {
            let corners = triangles
                .iter()
                .map(|it| [it.p0.point, it.p1.point, it.p2.point]);
            corners.map(|corners| steps(&corners) / 2.0).sum()
        }
        ShadingType::CoonsPatchMesh { patches, .. } => {
            let each = patches.iter().map(|it| steps(&it.control_points));
            each.map(|steps| steps + STEPS_PER_PATCH).sum()
        }
        ShadingType::TensorProductPatchMesh { patches, .. } => {
            let each = patches.iter().map(|it| steps(&it.control_points));
            each.map(|steps| steps + STEPS_PER_PATCH).sum()
        }
        _ => 0.0,
    }
}

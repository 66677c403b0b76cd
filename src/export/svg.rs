//! A frame as a self-contained SVG, with text as outlines, for browsers.

use std::fmt;
use std::io::Write;
use std::sync::Arc;

use rayon::prelude::*;
use resvg::tiny_skia::{LineCap, LineJoin, PathSegment};
use rustc_hash::FxHashMap;

use super::{ScreenImages, number, screen};
use crate::base::color::{Color, Course, Gradient, Paint};
use crate::base::diag::Result;
use crate::base::geom::{Transform, matrix};
use crate::frame::{
    Clip, Fingerprint, Frame, Group, Image, Item, Path, Shape, SoftMask, Stroke, bounds_of,
};
use crate::picture::visible::{UsedImage, used_images};

/// Stands on both sides of the number of an image that is still to be embedded. No text of a user's
/// can hold it, since `escape` drops control characters.
const PLACEHOLDER: char = '\0';

/// The SVG file, in which a unit is one of the frame's points.
pub fn encode(frame: &Frame, cache: Option<&ScreenImages>) -> Result<Vec<u8>> {
    let namespace = r#" xmlns="http://www.w3.org/2000/svg""#;
    let mut writer = SvgWriter::default();
    let element = writer.element(frame, namespace);
    Ok(writer.with_images(element, cache)?.into_bytes())
}

/// Writes the `<svg>` elements of one file. What they share, such as a letter's outline, is defined
/// in the first that needs it, and the later ones refer to that.
#[derive(Default)]
pub struct SvgWriter {
    /// The images of every element so far.
    pending: Vec<UsedImage>,
    /// The index among those of each image of this element.
    images: FxHashMap<Fingerprint, usize>,
    out: Vec<u8>,
    /// How many ids have been given out. Each is written after a `:`, which no heading's id has.
    ids: usize,
    /// The gradients of this element, with their ids.
    gradients: Vec<(usize, Arc<Gradient>)>,
    /// The id of each shared frame that has been written.
    defined: FxHashMap<Fingerprint, usize>,
}

impl SvgWriter {
    /// The next element, which is complete only after [`Self::with_images`]. `attributes` is empty,
    /// or begins with a space.
    pub fn element(&mut self, frame: &Frame, attributes: &str) -> String {
        let used_images = used_images([frame]);
        // An image is stored only as far as its element shows it, so no other can refer to it.
        let shareable = (!used_images.is_empty()).then(|| std::mem::take(&mut self.defined));
        for used in used_images {
            self.images
                .insert(used.image.fingerprint, self.pending.len());
            self.pending.push(used);
        }
        let [w, h] = [frame.size.w.pt(), frame.size.h.pt()];
        self.text(format_args!(
            r#"<svg{attributes} width="{w}" height="{h}" viewBox="0 0 {w} {h}">"#
        ));
        self.items(&frame.items);
        for (id, gradient) in std::mem::take(&mut self.gradients) {
            self.gradient(id, &gradient);
        }
        self.raw("</svg>");
        self.images.clear();
        if let Some(shareable) = shareable {
            self.defined = shareable;
        }
        String::from_utf8_lossy(&std::mem::take(&mut self.out)).into_owned()
    }

    /// The file that holds the elements, with their images embedded. Those are encoded on all cores.
    pub fn with_images(self, file: String, cache: Option<&ScreenImages>) -> Result<String> {
        if self.pending.is_empty() {
            return Ok(file);
        }
        let images = self.pending.par_iter().with_max_len(1);
        let embedded: Vec<_> = images.map(|used| screen::embedded(used, cache)).collect();
        let embedded = Result::<Vec<_>>::from_iter(embedded)?;
        let mut whole = String::new();
        let mut pieces = file.split(PLACEHOLDER);
        while let Some(markup) = pieces.next() {
            whole += markup;
            if let Some(index) = pieces.next().and_then(|it| it.parse::<usize>().ok()) {
                let (url, area) = &embedded[index];
                let [x, y, w, h] = [area.x, area.y, area.w, area.h].map(|it| it.pt());
                whole += &format!(r#" x="{x}" y="{y}" width="{w}" height="{h}" href="{url}""#);
            }
        }
        Ok(whole)
    }

    fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn text(&mut self, text: fmt::Arguments) {
        // Writing to a vector cannot fail.
        let _ = self.out.write_fmt(text);
    }

    /// The value is not escaped, so it must not be a user's text.
    fn attribute(&mut self, name: &str, value: impl fmt::Display) {
        self.text(format_args!(r#" {name}="{value}""#));
    }

    fn transform(&mut self, name: &str, transform: Transform) {
        let [a, b, c, d, e, f] = matrix(transform);
        self.attribute(name, format_args!("matrix({a} {b} {c} {d} {e} {f})"));
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Text(run) => self.shape(&run.to_shape()),
                Item::Shape(shape) => self.shape(shape),
                Item::Image(image) => self.image(image),
                Item::Group(group) => self.group(group),
                Item::Shared(frame) => self.shared(frame, 0.0, 0.0),
                Item::Tagged(_, items) => self.items(items),
                Item::Link(..) => {}
            }
        }
    }

    fn group(&mut self, group: &Group) {
        // Each letter in a picture of a card is such a group.
        if let [Item::Shared(frame)] = group.items.as_slice()
            && let [1.0, 0.0, 0.0, 1.0, x, y] = matrix(group.transform)
            && !group.is_layer()
            && group.clip.is_none()
        {
            return self.shared(frame, x, y);
        }
        let mask = group.mask().map(|mask| self.define_mask(mask));
        self.raw("<g");
        if let Some(id) = mask {
            self.attribute("mask", format_args!("url(#:{id})"));
        }
        if group.compositing.is_some() {
            let blend = group.blend().css_name();
            self.attribute(
                "style",
                format_args!("isolation:isolate;mix-blend-mode:{blend}"),
            );
        }
        if !group.transform.is_identity() {
            self.transform("transform", group.transform);
        }
        if group.opacity < 1.0 {
            self.attribute("opacity", group.opacity);
        }
        self.raw(">");
        if let Some(clip) = &group.clip {
            self.open_clipped_group(clip);
        }
        self.items(&group.items);
        if group.clip.is_some() {
            self.raw("</g>");
        }
        self.raw("</g>");
    }

    fn define_mask(&mut self, mask: &SoftMask) -> usize {
        let id = self.new_id();
        let area = bounds_of(&mask.items).unwrap_or_default();
        let [x, y, w, h] = [area.x, area.y, area.w, area.h].map(|it| it.pt());
        self.text(format_args!(
            r#"<mask id=":{id}" maskUnits="userSpaceOnUse""#
        ));
        self.text(format_args!(r#" x="{x}" y="{y}" width="{w}" height="{h}""#));
        if mask.is_alpha {
            self.attribute("style", "mask-type:alpha");
        }
        self.raw(">");
        self.items(&mask.items);
        self.raw("</mask>");
        id
    }

    fn open_clipped_group(&mut self, clip: &Clip) {
        let id = self.new_id();
        let rule = if clip.even_odd { "evenodd" } else { "nonzero" };
        self.text(format_args!(r#"<clipPath id=":{id}">"#));
        self.open_path(&clip.path);
        self.attribute("clip-rule", rule);
        self.raw("/></clipPath>");
        self.text(format_args!(r#"<g clip-path="url(#:{id})">"#));
    }

    /// Defines the frame at its first use, and refers to it at each.
    fn shared(&mut self, frame: &Frame, x: f32, y: f32) {
        let id = match self.defined.get(&frame.fingerprint()) {
            Some(&id) => id,
            None => self.define(frame),
        };
        self.text(format_args!(
            r##"<use href="#:{id}" x="{x:.2}" y="{y:.2}"/>"##
        ));
    }

    fn define(&mut self, frame: &Frame) -> usize {
        let id = self.new_id();
        self.text(format_args!(r#"<defs><g id=":{id}">"#));
        self.items(&frame.items);
        self.raw("</g></defs>");
        self.defined.insert(frame.fingerprint(), id);
        id
    }

    fn shape(&mut self, shape: &Shape) {
        self.open_path(&shape.path);
        match &shape.fill {
            Some(fill) => self.paint("fill", fill),
            None => self.attribute("fill", "none"),
        }
        if shape.even_odd {
            self.attribute("fill-rule", "evenodd");
        }
        if let Some(stroke) = &shape.stroke {
            self.stroke(stroke);
        }
        self.raw("/>");
    }

    /// Begins a `<path>`, and leaves its tag open for more attributes.
    fn open_path(&mut self, path: &Path) {
        self.raw(r#"<path d=""#);
        for segment in path.segments() {
            let (command, points): (u8, &[_]) = match segment {
                PathSegment::MoveTo(to) => (b'M', &[to]),
                PathSegment::LineTo(to) => (b'L', &[to]),
                PathSegment::QuadTo(a, to) => (b'Q', &[a, to]),
                PathSegment::CubicTo(a, b, to) => (b'C', &[a, b, to]),
                PathSegment::Close => (b'Z', &[]),
            };
            self.out.push(command);
            for point in points {
                number::push_all(&mut self.out, [point.x, point.y]);
            }
            // The next command's letter ends the last number.
            self.out.pop_if(|last| *last == b' ');
        }
        self.out.push(b'"');
    }

    /// `target` is `fill` or `stroke`.
    fn paint(&mut self, target: &str, paint: &Paint) {
        match paint {
            Paint::Solid(color) => self.attribute(target, Color::rgb(color.rgb)),
            Paint::Gradient(gradient) => {
                let id = self.new_id();
                self.gradients.push((id, gradient.clone()));
                self.attribute(target, format_args!("url(#:{id})"));
            }
        }
        if paint.alpha() < 255 {
            let opacity = f32::from(paint.alpha()) / 255.0;
            self.text(format_args!(r#" {target}-opacity="{opacity}""#));
        }
    }

    fn gradient(&mut self, id: usize, gradient: &Gradient) {
        let (tag, course) = match gradient.ramp.course {
            Course::Linear => ("linearGradient", r#"x1="0" x2="1""#.to_owned()),
            Course::Radial { centre } => {
                let circles = format!(r#"fx="0" fy="0" cx="{centre}" cy="0" r="1""#);
                ("radialGradient", circles)
            }
        };
        self.text(format_args!(r#"<{tag} id=":{id}" {course}"#));
        self.attribute("gradientUnits", "userSpaceOnUse");
        self.transform("gradientTransform", gradient.transform);
        self.raw(">");
        for stop in &gradient.ramp.stops {
            self.raw("<stop");
            self.attribute("offset", stop.offset);
            self.attribute("stop-color", Color::rgb(stop.color.rgb));
            self.attribute("stop-opacity", f32::from(stop.color.alpha) / 255.0);
            self.raw("/>");
        }
        self.text(format_args!("</{tag}>"));
    }

    fn stroke(&mut self, stroke: &Stroke) {
        let cap = match stroke.cap {
            LineCap::Butt => "butt",
            LineCap::Round => "round",
            LineCap::Square => "square",
        };
        let join = match stroke.join {
            LineJoin::Miter | LineJoin::MiterClip => "miter",
            LineJoin::Round => "round",
            LineJoin::Bevel => "bevel",
        };
        self.paint("stroke", &stroke.paint);
        self.attribute("stroke-width", stroke.width.pt());
        self.attribute("stroke-linecap", cap);
        self.attribute("stroke-linejoin", join);
        if join == "miter" {
            self.attribute("stroke-miterlimit", stroke.miter_limit);
        }
        if !stroke.dashes.is_empty() {
            self.attribute("stroke-dashoffset", stroke.dash_offset);
            self.raw(r#" stroke-dasharray=""#);
            number::push_all(&mut self.out, stroke.dashes.iter().copied());
            self.out.push(b'"');
        }
    }

    fn image(&mut self, image: &Image) {
        let index = self.images[&image.fingerprint];
        self.text(format_args!(
            r#"<image preserveAspectRatio="none"{PLACEHOLDER}{index}{PLACEHOLDER}/>"#
        ));
    }
}

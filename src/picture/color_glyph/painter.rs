//! Follows the steps that paint a colour glyph, and writes them as an SVG in font units.

use resvg::tiny_skia::{PathBuilder, PathSegment, Rect};
use rustybuzz::ttf_parser::colr::{self, ClipBox, CompositeMode, Paint};
use rustybuzz::ttf_parser::{self, GlyphId, NormalizedCoordinate};

use super::css;
use super::gradient::{GlyphGradient, is_ill_formed};
use super::layer::GlyphLayer;
use crate::base::geom::Transform;
use crate::base::limits;
use crate::frame::{Font, Palette, Path};

/// An outline or a box, where it lies in the finished glyph.
#[derive(Clone)]
struct GlyphArea {
    /// `None` if it covers nothing.
    path: Option<Path>,
    is_upright_box: bool,
}

/// Builds the SVG of one glyph, as ttf-parser calls out its steps.
pub struct GlyphPainter<'a> {
    font: &'a Font,
    coordinates: &'a [NormalizedCoordinate],
    palette: Palette,
    /// The last outline, until it is painted or becomes a clip.
    outline: Option<GlyphArea>,
    clips: Vec<GlyphArea>,
    /// Each is the whole transform from the font's units, with y upwards, to the SVG's.
    transforms: Vec<Transform>,
    layers: Vec<GlyphLayer>,
    bounds: Option<Rect>,
    /// Paints, clips and layers so far. The count also names the elements.
    steps: usize,
    is_exact: bool,
}

impl<'a> GlyphPainter<'a> {
    /// `coordinates` are those of the font's face.
    pub fn new(font: &'a Font, coordinates: &'a [NormalizedCoordinate], palette: Palette) -> Self {
        Self {
            font,
            coordinates,
            palette,
            outline: None,
            clips: Vec::new(),
            transforms: Vec::new(),
            layers: vec![GlyphLayer::new(CompositeMode::SourceOver, 0)],
            bounds: None,
            steps: 0,
            is_exact: true,
        }
    }

    /// The SVG, and the part of the glyph that it shows. `None` if it is blank or would be wrong.
    pub fn finish(self) -> Option<(String, Rect)> {
        let bounds = self.bounds.filter(|_| self.is_exact)?;
        let [x, y, width, height] = [bounds.x(), bounds.y(), bounds.width(), bounds.height()];
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='{x} {y} {width} {height}'>{}</svg>",
            self.layers.first()?.content
        );
        Some((svg, bounds))
    }

    fn transform(&self) -> Transform {
        let upright = Transform::from_scale(1.0, -1.0);
        self.transforms.last().copied().unwrap_or(upright)
    }

    /// A number that no element has yet. `None` once the glyph is over the limit.
    fn next_id(&mut self) -> Option<usize> {
        self.steps += 1;
        (self.steps <= limits::GLYPH_LAYERS).then_some(self.steps)
    }

    /// Fills the innermost outline, within all the others.
    fn fill(&mut self, paint: &Paint) -> Option<()> {
        let id = self.next_id()?;
        let mut areas = self.clips.clone();
        areas.extend(self.outline.take());
        if areas.iter().any(|area| area.path.is_none()) {
            return Some(());
        }
        let depth = areas.len();
        let shape = areas.pop()?.path?;
        let bounds = shape.bounds();
        self.bounds = self.bounds.unwrap_or(bounds).join(&bounds);

        let mut element = self.filled(&shape, paint, id)?;
        for area in areas {
            let clip = area.path?;
            if area.is_upright_box && clip.bounds().join(&bounds) == Some(clip.bounds()) {
                continue;
            }
            let id = self.next_id()?;
            element = format!(
                "<clipPath id='c{id}'><path d='{}'/></clipPath>\
                 <g clip-path='url(#c{id})'>{element}</g>",
                path_data(&clip)
            );
        }

        let layer = self.layers.last_mut()?;
        layer.flood = match paint {
            Paint::Solid(color) if layer.content.is_empty() && depth == layer.clips => {
                Some(color.alpha)
            }
            _ => None,
        };
        layer.content += &element;
        Some(())
    }

    fn filled(&self, shape: &Path, paint: &Paint, id: usize) -> Option<String> {
        let data = path_data(shape);
        let gradient = match paint {
            Paint::Solid(color) => {
                let color = css(*color, self.palette);
                return Some(format!("<path fill='{color}' d='{data}'/>"));
            }
            Paint::LinearGradient(own) if is_ill_formed(own) => return Some(String::new()),
            Paint::LinearGradient(own) => GlyphGradient::linear(own, self.coordinates)?,
            Paint::RadialGradient(own) => GlyphGradient::radial(own, self.coordinates)?,
            Paint::SweepGradient(_) => return None,
        };
        let gradient = gradient.element(id, self.transform(), self.palette);
        Some(format!("{gradient}<path fill='url(#g{id})' d='{data}'/>"))
    }

    fn merge_layer(&mut self) -> Option<()> {
        let source = self.layers.pop()?;
        let id = self.next_id()?;
        self.layers.last_mut()?.composite(&source, id)
    }
}

impl<'a> colr::Painter<'a> for GlyphPainter<'_> {
    fn outline_glyph(&mut self, glyph: GlyphId) {
        // The outline comes with y downwards.
        let place = self.transform().pre_scale(1.0, -1.0);
        let outline = self.font.outline(glyph.0);
        self.outline = Some(GlyphArea {
            path: outline.and_then(|path| Path::clone(&path).transform(place)),
            is_upright_box: false,
        });
    }

    fn paint(&mut self, paint: Paint<'a>) {
        self.is_exact &= self.fill(&paint).is_some();
    }

    fn push_clip(&mut self) {
        self.clips.extend(self.outline.take());
    }

    fn push_clip_box(&mut self, own: ClipBox) {
        let place = self.transform();
        let rect = Rect::from_ltrb(own.x_min, own.y_min, own.x_max, own.y_max);
        self.clips.push(GlyphArea {
            path: rect.and_then(|rect| PathBuilder::from_rect(rect).transform(place)),
            is_upright_box: !place.has_skew(),
        });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.layers.push(GlyphLayer::new(mode, self.clips.len()));
    }

    fn pop_layer(&mut self) {
        self.is_exact &= self.merge_layer().is_some();
    }

    fn push_transform(&mut self, own: ttf_parser::Transform) {
        let inner = Transform::from_row(own.a, own.b, own.c, own.d, own.e, own.f);
        self.transforms.push(self.transform().pre_concat(inner));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }
}

fn path_data(path: &Path) -> String {
    let mut data = String::new();
    for segment in path.segments() {
        let (command, points) = match segment {
            PathSegment::MoveTo(to) => ('M', &[to][..]),
            PathSegment::LineTo(to) => ('L', &[to][..]),
            PathSegment::QuadTo(a, to) => ('Q', &[a, to][..]),
            PathSegment::CubicTo(a, b, to) => ('C', &[a, b, to][..]),
            PathSegment::Close => ('Z', &[][..]),
        };
        data.push(command);
        for point in points {
            data += &format!("{} {} ", point.x, point.y);
        }
    }
    data
}

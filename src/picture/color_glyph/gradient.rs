//! A colour glyph's gradients as SVG's, whose stops must lie between 0 and 1.

use rustybuzz::ttf_parser::NormalizedCoordinate;
use rustybuzz::ttf_parser::colr::{ColorStop, GradientExtend, LinearGradient, RadialGradient};

use super::css;
use crate::base::geom::{Transform, matrix};
use crate::frame::Palette;

/// A gradient in SVG's terms.
pub struct GlyphGradient {
    tag: &'static str,
    /// The attributes that place it.
    geometry: String,
    extend: GradientExtend,
    stops: Vec<ColorStop>,
    /// The font's offsets that become 0 and 1.
    span: [f32; 2],
}

impl GlyphGradient {
    /// `None` if its stops span nothing. It must not be ill-formed.
    pub fn linear(own: &LinearGradient, coordinates: &[NormalizedCoordinate]) -> Option<Self> {
        let stops = sorted(own.stops(0, coordinates));
        let mut span = [stops.first()?.stop_offset, stops.last()?.stop_offset];
        if own.extend == GradientExtend::Pad {
            span = [span[0].min(0.0), span[1].max(1.0)];
        }
        // Each colour runs parallel to the line from the first point to the third.
        let [nx, ny] = [own.y2 - own.y0, own.x0 - own.x2];
        let reach = ((own.x1 - own.x0) * nx + (own.y1 - own.y0) * ny) / (nx * nx + ny * ny);
        if span[0] == span[1] {
            return None;
        }
        let [x1, x2] = span.map(|offset| own.x0 + nx * reach * offset);
        let [y1, y2] = span.map(|offset| own.y0 + ny * reach * offset);
        Some(Self {
            tag: "linearGradient",
            geometry: format!("x1='{x1}' y1='{y1}' x2='{x2}' y2='{y2}'"),
            extend: own.extend,
            stops,
            span,
        })
    }

    /// SVG's circles grow from a point. `None` if these cannot be traced back to one.
    pub fn radial(own: &RadialGradient, coordinates: &[NormalizedCoordinate]) -> Option<Self> {
        let stops = sorted(own.stops(0, coordinates));
        let first = stops.first()?.stop_offset;
        let mut last = stops.last()?.stop_offset;
        let growth = own.r1 - own.r0;
        let tip = -own.r0 / growth;
        if own.extend == GradientExtend::Pad {
            last = last.max(1.0);
        } else if first != tip {
            return None;
        }
        if growth <= 0.0 || first < tip || last == tip {
            return None;
        }
        let span = [tip, last];
        let [fx, cx] = span.map(|offset| own.x0 + (own.x1 - own.x0) * offset);
        let [fy, cy] = span.map(|offset| own.y0 + (own.y1 - own.y0) * offset);
        let radius = own.r0 + growth * last;
        Some(Self {
            tag: "radialGradient",
            geometry: format!("fx='{fx}' fy='{fy}' cx='{cx}' cy='{cy}' r='{radius}'"),
            extend: own.extend,
            stops,
            span,
        })
    }

    /// Its element, which a fill names as `url(#g{id})`.
    pub fn element(&self, id: usize, transform: Transform, palette: Palette) -> String {
        let Self { tag, geometry, .. } = self;
        let spread = match self.extend {
            GradientExtend::Pad => "pad",
            GradientExtend::Repeat => "repeat",
            GradientExtend::Reflect => "reflect",
        };
        let [a, b, c, d, e, f] = matrix(transform);
        let mut element = format!(
            "<{tag} id='g{id}' {geometry} spreadMethod='{spread}' gradientUnits='userSpaceOnUse' \
             gradientTransform='matrix({a} {b} {c} {d} {e} {f})'>"
        );
        let [start, end] = self.span;
        for stop in &self.stops {
            let offset = (stop.stop_offset - start) / (end - start);
            let color = css(stop.color, palette);
            element += &format!("<stop offset='{offset}' stop-color='{color}'/>");
        }
        element + &format!("</{tag}>")
    }
}

/// Whether its three points lie on one line. OpenType has such a gradient paint nothing.
pub fn is_ill_formed(own: &LinearGradient) -> bool {
    (own.x1 - own.x0) * (own.y2 - own.y0) == (own.y1 - own.y0) * (own.x2 - own.x0)
}

fn sorted(stops: impl Iterator<Item = ColorStop>) -> Vec<ColorStop> {
    let mut stops = Vec::from_iter(stops);
    stops.sort_by(|a, b| a.stop_offset.total_cmp(&b.stop_offset));
    stops
}

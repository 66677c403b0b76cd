//! Paints as tiny-skia takes them.

use resvg::tiny_skia::{self, GradientStop, LinearGradient, RadialGradient, Shader, SpreadMode};

use crate::base::color::{Color, Course, Gradient, Paint};

/// What a path is filled or stroked with.
pub fn brush(paint: &Paint) -> tiny_skia::Paint<'static> {
    let shader = match paint {
        Paint::Solid(color) => Shader::SolidColor(rgba(*color)),
        Paint::Gradient(gradient) => shader(gradient),
    };
    tiny_skia::Paint {
        shader,
        ..Default::default()
    }
}

fn shader(gradient: &Gradient) -> Shader<'static> {
    let Gradient { ramp, transform } = gradient;
    let stops = ramp.stops.iter();
    let stops = Vec::from_iter(stops.map(|stop| GradientStop::new(stop.offset, rgba(stop.color))));
    let at = |x| tiny_skia::Point::from_xy(x, 0.0);
    let pad = SpreadMode::Pad;
    let shader = match ramp.course {
        Course::Linear => LinearGradient::new(at(0.0), at(1.0), stops, pad, *transform),
        Course::Radial { centre } => {
            RadialGradient::new(at(0.0), 0.0, at(centre), 1.0, stops, pad, *transform)
        }
    };
    // tiny-skia refuses only a gradient that is too small to see.
    shader.unwrap_or(Shader::SolidColor(rgba(
        ramp.stops[ramp.stops.len() - 1].color,
    )))
}

fn rgba(color: Color) -> tiny_skia::Color {
    let [r, g, b] = color.rgb;
    tiny_skia::Color::from_rgba8(r, g, b, color.alpha)
}

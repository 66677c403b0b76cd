//! Reads `linear-gradient(...)` and `radial-gradient(...)`.

use super::{CssGradient, Geometry, RadialSize};
use crate::base::color::Color;
use crate::base::diag::{Result, error};
use crate::base::geom::{Extent, Length};
use crate::base::limits;
use crate::source::Value;
use crate::source::parse::{Parse, expected, lookup};

const LINEAR: &str = "\"linear-gradient(to bottom, red, blue 40%, transparent)\"";
const RADIAL: &str = "\"radial-gradient(circle at 30% 30%, white, navy)\"";

const RADIAL_SIZES: [(&str, RadialSize); 4] = [
    ("closest-side", RadialSize::Side(Length::min)),
    ("farthest-side", RadialSize::Side(Length::max)),
    ("closest-corner", RadialSize::Corner(Length::min)),
    ("farthest-corner", RadialSize::Corner(Length::max)),
];

/// The gradient that the text spells. The semicolon that ends a line of CSS may follow it.
pub fn parse(text: &str) -> Result<CssGradient> {
    let text = text.trim().trim_end_matches(';').to_ascii_lowercase();
    let unknown = || expected("a gradient", &text, &format!("{LINEAR} or {RADIAL}"));
    let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
    let (name, inside) = call.ok_or_else(unknown)?;
    if inside.contains("gradient(") {
        return Err(error!(InvalidValue, "only one gradient can be given here")
            .hint("give each of the others to a shape of its own, laid over this one"));
    }

    let mut parts = split(inside, |c| c == ',');
    let has_prelude = parts.first().is_some_and(|part| is_prelude(part));
    let prelude = if has_prelude { parts.remove(0) } else { "" };
    let geometry = match name.trim() {
        "linear-gradient" => linear(prelude)
            .ok_or_else(|| expected("a direction", prelude, "to bottom, to top left, or 45deg"))?,
        "radial-gradient" => radial(prelude).ok_or_else(|| {
            let example = "circle, circle 20mm at 30% 30%, or ellipse closest-side at top";
            expected("a shape and a centre", prelude, example)
        })?,
        _ => return Err(unknown()),
    };
    let stops = stops(&parts)?;
    Ok(CssGradient { geometry, stops })
}

/// Splits outside brackets, so that `rgb(0, 0, 0)` stays whole, and trims each part.
fn split(text: &str, is_gap: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && is_gap(c)
    });
    parts.map(str::trim).collect()
}

fn words(text: &str) -> Vec<&str> {
    let mut words = split(text, char::is_whitespace);
    words.retain(|word| !word.is_empty());
    words
}

/// Whether the first part gives the direction or the shape, and not a colour.
fn is_prelude(part: &str) -> bool {
    let first = part.split([' ', '-']).next().unwrap_or_default();
    let openings = [
        "to", "at", "circle", "ellipse", "closest", "farthest", "top", "bottom", "left", "right",
    ];
    openings.contains(&first) || part.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
}

fn linear(prelude: &str) -> Option<Geometry> {
    match words(prelude)[..] {
        [] | ["to", "bottom"] => Some(Geometry::Angle(180.0)),
        ["to", "top"] | ["0"] => Some(Geometry::Angle(0.0)),
        ["to", "right"] => Some(Geometry::Angle(90.0)),
        ["to", "left"] => Some(Geometry::Angle(270.0)),
        ["to", first, second] => corner(first, second).or_else(|| corner(second, first)),
        [angle] if angle.ends_with(char::is_alphabetic) => {
            let degrees = (angle.parse::<svgtypes::Angle>().ok()?.to_degrees() % 360.0) as f32;
            degrees.is_finite().then_some(Geometry::Angle(degrees))
        }
        _ => None,
    }
}

fn corner(across: &str, down: &str) -> Option<Geometry> {
    let sign = |word, ends: [&str; 2]| Some([-1.0, 1.0][ends.iter().position(|end| *end == word)?]);
    let across = sign(across, ["left", "right"])?;
    let down = sign(down, ["top", "bottom"])?;
    Some(Geometry::Corner([across, down]))
}

fn radial(prelude: &str) -> Option<Geometry> {
    let mut words = words(prelude);
    let centre = match words.iter().position(|word| *word == "at") {
        Some(at) => centre(&words.split_off(at)[1..])?,
        None => centre(&["center"])?,
    };
    let says_circle = words.contains(&"circle");
    let says_ellipse = words.contains(&"ellipse");
    words.retain(|word| !["circle", "ellipse"].contains(word));

    let radius = |word| length(word).filter(|r| r.fixed >= Length::ZERO && r.share >= 0.0);
    let radial_size = match words[..] {
        [] => RadialSize::Corner(Length::max),
        [word] => {
            lookup(word, &RADIAL_SIZES).or_else(|| Some(RadialSize::Radii([radius(word)?; 2])))?
        }
        [across, down] if !says_circle => RadialSize::Radii([radius(across)?, radius(down)?]),
        _ => return None,
    };
    let has_one_radius = words.len() == 1 && matches!(radial_size, RadialSize::Radii(_));
    Some(Geometry::Radial {
        is_circle: says_circle || (has_one_radius && !says_ellipse),
        radial_size,
        centre,
    })
}

fn centre(words: &[&str]) -> Option<[Extent; 2]> {
    let (first, second) = match *words {
        [only] => (only, "center"),
        [first, second] => (first, second),
        _ => return None,
    };
    let pair = |across, down| {
        let x = position(across, ["left", "right"])?;
        let y = position(down, ["top", "bottom"])?;
        Some([x, y])
    };
    pair(first, second).or_else(|| pair(second, first))
}

fn position(word: &str, [start, end]: [&str; 2]) -> Option<Extent> {
    match word {
        "center" | "centre" => length("50%"),
        _ if word == start => length("0%"),
        _ if word == end => length("100%"),
        _ => length(word),
    }
}

fn length(word: &str) -> Option<Extent> {
    word.parse().ok()
}

/// A colour with two positions is two stops.
fn stops(parts: &[&str]) -> Result<Vec<(Color, Option<Extent>)>> {
    let limit = limits::GRADIENT_COLORS;
    if parts.len() > limit {
        let fault = error!(Limit, "this gradient is over the limit of {limit} colours");
        return Err(fault.hint("use fewer, or draw it as a picture"));
    }
    if parts.len() < 2 {
        return Err(error!(InvalidValue, "a gradient needs two colours or more")
            .hint(format!("put commas between them, as in {LINEAR}")));
    }
    let mut stops = Vec::new();
    for part in parts {
        let words = words(part);
        let Some((color, positions)) = words.split_first() else {
            let hint = "remove the spare comma, or fill in the field that gives the colour";
            return Err(error!(InvalidValue, "a colour is missing from this gradient").hint(hint));
        };
        if positions.len() > 2 {
            return Err(expected("one stop", part, "a comma before each colour"));
        }
        let color = Color::parse(&Value::from(*color))?;
        if positions.is_empty() {
            stops.push((color, None));
        }
        for word in positions {
            let example = "40% or 5mm after a colour, and a comma before the next colour";
            let position = length(word).ok_or_else(|| expected("a position", word, example))?;
            stops.push((color, Some(position)));
        }
    }
    Ok(stops)
}

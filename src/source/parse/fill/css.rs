//! Reads `linear-gradient(...)` and `radial-gradient(...)`.

use super::{Form, Reach, Recipe};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::geom::Length;
use crate::base::limits;
use crate::source::Value;
use crate::source::parse::{Extent, Parse, expected};

const LINEAR: &str = "\"linear-gradient(to bottom, red, blue 40%, transparent)\"";
const RADIAL: &str = "\"radial-gradient(circle at 30% 30%, white, navy)\"";

const REACHES: [(&str, Reach); 4] = [
    ("closest-side", Reach::Side(Length::min)),
    ("farthest-side", Reach::Side(Length::max)),
    ("closest-corner", Reach::Corner(Length::min)),
    ("farthest-corner", Reach::Corner(Length::max)),
];

/// The gradient that the text spells. The semicolon that ends a line of CSS may follow it.
pub fn recipe(text: &str) -> Result<Recipe> {
    let text = text.trim().trim_end_matches(';').to_ascii_lowercase();
    let unknown = || wrong("a gradient", &text, &format!("{LINEAR} or {RADIAL}"));
    let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
    let (name, inside) = call.ok_or_else(unknown)?;
    if is_gradient_list(inside) {
        return Err(error!(InvalidValue, "only one gradient can be given here")
            .hint("give each of the others to a shape of its own, laid over this one"));
    }

    let mut parts = split(inside, |c| c == ',');
    let has_heading = parts.first().is_some_and(|part| is_heading(part));
    let heading = if has_heading { parts.remove(0) } else { "" };
    let form = match name.trim() {
        "linear-gradient" => linear(heading)
            .ok_or_else(|| wrong("a direction", heading, "to bottom, to top left, or 45deg"))?,
        "radial-gradient" => radial(heading).ok_or_else(|| {
            let example = "circle, circle 20mm at 30% 30%, or ellipse closest-side at top";
            wrong("a shape and a centre", heading, example)
        })?,
        _ => return Err(unknown()),
    };
    let stops = stops(&parts)?;
    Ok(Recipe { form, stops })
}

fn wrong(what: &str, text: &str, example: &str) -> Diagnostic {
    expected(what, &Value::from(text), example)
}

fn is_gradient_list(inside: &str) -> bool {
    inside.contains("gradient(")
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
fn is_heading(part: &str) -> bool {
    let first = part.split([' ', '-']).next().unwrap_or_default();
    let openings = [
        "to", "at", "circle", "ellipse", "closest", "farthest", "top", "bottom", "left", "right",
    ];
    openings.contains(&first) || part.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
}

fn linear(heading: &str) -> Option<Form> {
    match words(heading)[..] {
        [] | ["to", "bottom"] => Some(Form::Angle(180.0)),
        ["to", "top"] | ["0"] => Some(Form::Angle(0.0)),
        ["to", "right"] => Some(Form::Angle(90.0)),
        ["to", "left"] => Some(Form::Angle(270.0)),
        ["to", first, second] => corner(first, second).or_else(|| corner(second, first)),
        [angle] if angle.ends_with(char::is_alphabetic) => {
            let degrees = angle.parse::<svgtypes::Angle>().ok()?.to_degrees() % 360.0;
            degrees.is_finite().then_some(Form::Angle(degrees as f32))
        }
        _ => None,
    }
}

fn corner(across: &str, down: &str) -> Option<Form> {
    let sign = |word, ends: [&str; 2]| Some([-1.0, 1.0][ends.iter().position(|end| *end == word)?]);
    let across = sign(across, ["left", "right"])?;
    let down = sign(down, ["top", "bottom"])?;
    Some(Form::Corner([across, down]))
}

fn radial(heading: &str) -> Option<Form> {
    let mut words = words(heading);
    let centre = match words.iter().position(|word| *word == "at") {
        Some(at) => centre(&words.split_off(at)[1..])?,
        None => centre(&["center"])?,
    };
    let says_circle = words.contains(&"circle");
    let says_ellipse = words.contains(&"ellipse");
    words.retain(|word| !["circle", "ellipse"].contains(word));

    let radius = |word| length(word).filter(|r| r.fixed >= Length::ZERO && r.share >= 0.0);
    let named = |word| Some(REACHES.iter().find(|(name, _)| *name == word)?.1);
    let reach = match words[..] {
        [] => Reach::Corner(Length::max),
        [word] => named(word).or_else(|| Some(Reach::Radii([radius(word)?; 2])))?,
        [across, down] if !says_circle => Reach::Radii([radius(across)?, radius(down)?]),
        _ => return None,
    };
    let has_one_radius = words.len() == 1 && matches!(reach, Reach::Radii(_));
    Some(Form::Radial {
        is_circle: says_circle || (has_one_radius && !says_ellipse),
        reach,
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
    Extent::parse(&Value::from(word)).ok()
}

/// A colour with two positions is two stops.
fn stops(parts: &[&str]) -> Result<Vec<(Color, Option<Extent>)>> {
    let limit = limits::GRADIENT_COLORS;
    if parts.len() > limit {
        return Err(
            error!(Limit, "this gradient is over the limit of {limit} colours")
                .hint("use fewer, or draw it as a picture"),
        );
    }
    if parts.len() < 2 {
        return Err(error!(InvalidValue, "a gradient needs two colours or more")
            .hint(format!("put commas between them, as in {LINEAR}")));
    }
    let mut stops = Vec::new();
    for part in parts {
        let words = words(part);
        let Some((color, positions)) = words.split_first() else {
            return Err(
                error!(InvalidValue, "a colour is missing from this gradient")
                    .hint("remove the spare comma, or fill in the field that gives the colour"),
            );
        };
        if positions.len() > 2 {
            return Err(wrong("one stop", part, "a comma before each colour"));
        }
        let color = Color::parse(&Value::from(*color))?;
        if positions.is_empty() {
            stops.push((color, None));
        }
        for word in positions {
            let example = "40% or 5mm after a colour, and a comma before the next colour";
            let position = length(word).ok_or_else(|| wrong("a position", word, example))?;
            stops.push((color, Some(position)));
        }
    }
    Ok(stops)
}

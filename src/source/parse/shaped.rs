//! The sizes of round and hexagonal cards, as a table or as words.

use minijinja::value::ValueKind;

use super::{Parse, choice, lookup};
use crate::base::diag::{Result, error};
use crate::base::geom::{CardSize, Contour, Length, mm};
use crate::source::value::items;
use crate::source::{Value, text_of};

const SHAPES: [(&str, Contour); 2] = [("circle", Contour::Circle), ("hex", Contour::Hex)];
/// What people also call those shapes.
const SYNONYMS: [(&str, Contour); 2] = [("round", Contour::Circle), ("hexagon", Contour::Hex)];
const TOPS: [(&str, HexTop); 2] = [("pointed", HexTop::Pointed), ("flat", HexTop::Flat)];
const KEYS: [(&str, ()); 4] = [("shape", ()), ("width", ()), ("top", ()), ("height", ())];
/// How far out a `height` may be, since that of a hexagon is never a round number.
const HEIGHT_TOLERANCE: Length = mm(0.5);

/// Which way up a hexagon is.
#[derive(Clone, Copy, PartialEq)]
enum HexTop {
    Pointed,
    Flat,
}

/// A shaped size as it is written.
struct ShapedSize {
    contour: Contour,
    top: Option<HexTop>,
    width: Option<Value>,
    height: Option<Value>,
}

/// `None` if the value names no shape, and so is the size of a rectangle.
pub(super) fn parse(value: &Value) -> Result<Option<CardSize>> {
    let written = if value.kind() == ValueKind::Map {
        ShapedSize::of_table(value)?
    } else {
        ShapedSize::of_text(&text_of(value).to_lowercase())?
    };
    written.map(ShapedSize::measure).transpose()
}

fn shape(word: &str) -> Result<Contour> {
    if let Some(contour) = lookup(word, &SYNONYMS) {
        return Ok(contour);
    }
    choice("card shape", &word.into(), &SHAPES).map_err(|fault| {
        fault.hint("the shapes are `circle` and `hex`; a rectangle has only a width and a height")
    })
}

impl ShapedSize {
    fn of_table(table: &Value) -> Result<Option<Self>> {
        let get = |key| table.get_attr(key).ok().filter(|it| !it.is_undefined());
        let Some(word) = get("shape") else {
            return Ok(None);
        };
        for key in items(table) {
            choice("key", &key, &KEYS)?;
        }
        let top = get("top").map(|top| choice("top", &top, &TOPS));
        Ok(Some(Self {
            contour: shape(&text_of(&word).to_lowercase())?,
            top: top.transpose()?,
            width: get("width"),
            height: get("height"),
        }))
    }

    /// Reads "circle 40mm", "flat hex 2 in" or "40mm round". A bare number is in millimetres.
    fn of_text(text: &str) -> Result<Option<Self>> {
        let mut contour = None;
        let mut top = None;
        let mut rest = Vec::new();
        for word in text.split_whitespace() {
            let known = lookup(word, &SHAPES).or(lookup(word, &SYNONYMS));
            if contour.is_none() && known.is_some() {
                contour = known;
            } else if let (None, Some(way)) = (top, lookup(word, &TOPS)) {
                top = Some(way);
            } else {
                rest.push(word);
            }
        }
        let contour = match (contour, rest.as_slice()) {
            (Some(contour), _) => contour,
            (None, [word, width, ..]) if is_word(word) && is_measure(width) => shape(word)?,
            (None, _) => return Ok(None),
        };
        let mut width = rest.join(" ");
        if width.parse::<f32>().is_ok() {
            width += "mm";
        }
        Ok(Some(Self {
            contour,
            top,
            width: (!width.is_empty()).then(|| width.into()),
            height: None,
        }))
    }

    fn measure(self) -> Result<CardSize> {
        let name = self.contour.name();
        let Some(width) = &self.width else {
            let hint =
                format!("write \"{name} 40mm\", or {{ shape = \"{name}\", width = \"40mm\" }}");
            return Err(error!(MissingValue, "a {name} needs a width").hint(hint));
        };
        let width = Length::parse(width)?;
        if !mm(10.0).fits(width) {
            let fault = error!(InvalidValue, "a {name} of {width} is too small for a card");
            return Err(fault.hint("make its width 10 mm or more; for inches write 1.5in"));
        }

        let card = match (self.contour, self.top) {
            (Contour::Hex, Some(HexTop::Flat)) => CardSize::hex(width).turned(),
            (Contour::Hex, _) => CardSize::hex(width),
            (_, None) => CardSize::circle(width),
            (_, Some(_)) => {
                let fault = error!(InvalidValue, "a circle has no flat or pointed top");
                return Err(fault.hint("leave that out, or make the shape a `hex`"));
            }
        };
        if let Some(height) = &self.height {
            check_height(card, Length::parse(height)?)?;
        }
        Ok(card)
    }
}

fn is_word(text: &str) -> bool {
    text.chars().all(char::is_alphabetic)
}

fn is_measure(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn check_height(card: CardSize, given: Length) -> Result<()> {
    let height = card.size.h;
    if (given - height).max(height - given).fits(HEIGHT_TOLERANCE) {
        return Ok(());
    }
    let name = card.contour.name();
    let width = card.size.short_side();
    let hint = match card.contour {
        Contour::Hex => "leave out `height`: `width` is from one flat side to the opposite one",
        _ => "leave out `height`: `width` is the diameter",
    };
    Err(error!(
        InvalidValue,
        "this {name} of {width} is {height} high, not {given}"
    )
    .hint(hint))
}

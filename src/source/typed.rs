//! Values as a user types them, after a flag or into a field. Each error says what to write.

use super::Parse;
use crate::base::geom::{Length, Point, Size, point, size};

/// The most columns or rows. No more of the smallest card fit on the largest paper.
const MOST_IN_LINE: usize = 500;

/// Reads an option as a deck file would read the same value.
pub fn parsed<T: Parse>(text: &str) -> Result<T, String> {
    T::parse(&text.into()).map_err(|fault| {
        let hint = fault.hint.unwrap_or_default().words();
        format!("{}; {hint}", fault.message)
    })
}

/// A length, in millimetres if it has no unit.
pub fn length(text: &str) -> Result<Length, String> {
    parsed(&with_unit(text))
}

/// The text, with `mm` after it if it is a bare number.
pub fn with_unit(text: &str) -> String {
    if text.trim().parse::<f32>().is_ok() {
        format!("{text}mm")
    } else {
        text.to_owned()
    }
}

/// One length for both ways, or one across and one down.
pub fn gap(text: &str) -> Result<Size, String> {
    if !text.contains(',') {
        return length(text).map(|both| size(both, both));
    }
    let [across, down] = two_lengths(text)?;
    Ok(size(across, down))
}

/// Two lengths, across and down.
pub fn origin(text: &str) -> Result<Point, String> {
    let [x, y] = two_lengths(text)?;
    Ok(point(x, y))
}

fn two_lengths(text: &str) -> Result<[Length; 2], String> {
    let parts: Vec<&str> = text.split(',').map(str::trim).collect();
    let [across, down] = parts[..] else {
        return Err("write two lengths, across and down, as in 0.75in,0.5in".to_owned());
    };
    // In `0.75,0.5in` the first is more likely inches than millimetres.
    let is_bare = |part: &str| part.parse().is_ok_and(|number: f32| number != 0.0);
    let is_metric = |part: &str| part.parse::<f32>().is_ok() || part.ends_with("mm");
    if (is_bare(across) && !is_metric(down)) || (is_bare(down) && !is_metric(across)) {
        return Err("give each length its unit, as in 0.75in,0.5in".to_owned());
    }
    Ok([length(across)?, length(down)?])
}

/// Columns and rows, as in `2x5`.
pub fn grid(text: &str) -> Result<[usize; 2], String> {
    let wanted = || format!("write columns x rows, each from 1 to {MOST_IN_LINE}, as in 2x5");
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or_else(wanted)?;
    let count = |text: &str| match text.trim().parse() {
        Ok(count @ 1..=MOST_IN_LINE) => Ok(count),
        _ => Err(wanted()),
    };
    Ok([count(columns)?, count(rows)?])
}

//! Gives the cards their colours: from a column of colours, or one for each value of a category.

use super::column::{ImportColumn, color_in};
use super::roles::ColumnRole;
use super::vocabulary::VOCABULARY;

/// The colour of a card that has no other.
pub const PLAIN: &str = "#34497A";

/// For the values of a category in turn. White type reads on each.
const PALETTE: [&str; 12] = [
    "#1F66A8", "#B3362B", "#2B7A45", "#6A4296", "#A85A0C", "#12727A", "#B8437E", "#4A5560",
    "#6B6B14", "#7A5636", "#3B3F9E", "#7D1F3F",
];

/// The colours that one column chooses between.
pub struct CardColors {
    pub column: usize,
    /// Each of its values, with its colour. There are none if a layout can read them as they are.
    pub colors: Vec<(String, String)>,
}

impl CardColors {
    /// `None` if no column holds colours, or sorts the cards into groups.
    pub fn choose(columns: &[ImportColumn], roles: &[ColumnRole]) -> Option<Self> {
        let mut candidates = Vec::new();
        for (index, (column, role)) in columns.iter().zip(roles).enumerate() {
            let is_colors = *role == ColumnRole::Color || (role.is_printed() && column.is_color());
            let is_grouping = match role {
                ColumnRole::TypeLine => (2..=PALETTE.len() * 2).contains(&column.values().len()),
                ColumnRole::Title | ColumnRole::Fact => {
                    column.is_category() && !roles.contains(&ColumnRole::Answer)
                }
                _ => false,
            };
            if is_colors || (is_grouping && column.fullness() >= 0.5) {
                let rank = VOCABULARY.headings.type_line.rank(&column.key);
                let is_weak = *role != ColumnRole::TypeLine && !is_colors;
                let order = (
                    *role != ColumnRole::Color,
                    !is_colors,
                    is_weak,
                    rank.unwrap_or(usize::MAX),
                );
                candidates.push((order, index));
            }
        }
        let (_, index) = candidates.into_iter().min()?;
        let mut colors = colors_of(&columns[index], roles[index]);
        if colors
            .iter()
            .all(|(value, color)| value.eq_ignore_ascii_case(color))
        {
            colors.clear();
        }
        Some(Self {
            column: index,
            colors,
        })
    }
}

/// A colour for each value. One that is named for a colour has that colour.
pub fn colors_of(column: &ImportColumn, role: ColumnRole) -> Vec<(String, String)> {
    let holds_colors = role == ColumnRole::Color || column.is_color();
    let own_color = |value: &str| {
        let word = value.to_lowercase();
        let mut known = VOCABULARY.colors.iter();
        let named = known.find(|(_, words)| words.has(&word));
        let named = named.map(|(color, _)| color.clone());
        named.or_else(|| color_in(value).filter(|_| holds_colors))
    };
    let values = column.values();
    let used: Vec<String> = values.iter().filter_map(|value| own_color(value)).collect();
    let unused = PALETTE
        .iter()
        .filter(|it| !used.iter().any(|own| own == *it));
    let mut spare = unused.cycle();

    let mut colors = Vec::new();
    for value in values {
        let color = own_color(value).unwrap_or_else(|| (*spare.next().unwrap_or(&PLAIN)).into());
        colors.push((value.to_owned(), color));
    }
    colors
}

//! One column of the user's file, and what its cells are like.

use std::collections::BTreeSet;

use super::new_deck::capitalized;
use super::objects::CELL;
use super::vocabulary::VOCABULARY;
pub use crate::data::is_number;
use crate::data::plain_name;
use crate::deck::PICTURE_EXTENSIONS;
use crate::markup::Markup;
use crate::source::TruthCell;

/// How a column's cells are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum CellShape {
    Plain,
    /// Some are lists of words.
    List,
    /// They are lists of `[label, value]`. Its cells have a line for each value.
    Pairs,
    /// They hold objects, whose parts are the columns that follow.
    Split,
    /// They hold objects that no card can print.
    Objects,
    /// They are lists of commands, such as `property | Range | 60 feet`.
    Script,
}

/// A column, or a part of its objects, with a cell for every row.
pub struct ImportColumn {
    /// Its place in the file, from 0.
    pub index: usize,
    /// As the file has it, or as the deck supplies it.
    pub heading: String,
    /// Whether the file has no heading for it, so that there is no label to print.
    pub is_unheaded: bool,
    /// The field that it gives unless it is renamed.
    pub name: String,
    /// The heading as the vocabulary would spell it.
    pub key: String,
    /// What its label is made from.
    pub words: String,
    /// How a template gets its cell from [`CELL`].
    pub expression: String,
    /// As they would print, without the spaces round them.
    pub cells: Vec<String>,
    pub shape: CellShape,
    /// What `from` would make of each cell as a `count`.
    pub copies: Vec<Option<u64>>,
}

/// The heading's words in lower case with `_` between them: `mana_cost` for `manaCost`.
pub fn key_of(heading: &str) -> String {
    let key = plain_name(&spaced(heading).to_lowercase());
    // Allows for two swapped letters in a heading that cutdeck knows, as in `nmae`.
    let sorted = |word: &str| BTreeSet::from_iter(word.chars());
    for known in ["name", "text", "count"] {
        if key.len() == known.len()
            && sorted(&key) == sorted(known)
            && strsim::osa_distance(&key, known) == 1
        {
            return known.to_owned();
        }
    }
    key
}

/// The heading with spaces between its words, however it joins them.
fn spaced(heading: &str) -> String {
    let mut words = String::new();
    for letter in heading.trim().chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        let is_gap = letter == '_' || letter.is_control();
        words.push(if is_gap { ' ' } else { letter });
    }
    words.trim().to_owned()
}

impl ImportColumn {
    /// A part of its objects, whose cells are still to be filled in.
    pub fn part(&self, heading: &str, expression: String) -> Self {
        let joint = if heading.starts_with('(') { ' ' } else { '.' };
        Self {
            heading: format!("{}{joint}{heading}", self.heading),
            name: String::new(),
            key: self.key.clone(),
            words: self.words.clone(),
            expression,
            cells: vec![String::new(); self.cells.len()],
            shape: CellShape::Plain,
            copies: Vec::new(),
            ..*self
        }
    }

    /// Whether it is a part of another column.
    pub fn is_part(&self) -> bool {
        self.expression != CELL || (self.name.is_empty() && self.shape == CellShape::Objects)
    }

    /// Whether each cell is one value.
    pub fn is_plain(&self) -> bool {
        self.shape == CellShape::Plain
    }

    /// Whether each cell prints as one text.
    pub fn is_words(&self) -> bool {
        matches!(self.shape, CellShape::Plain | CellShape::List)
    }

    /// Whether its words mostly differ from row to row.
    pub fn is_varied(&self) -> bool {
        self.is_words() && self.variety() > 0.6 && !self.is_numeric()
    }

    /// The lines in its tallest cell.
    pub fn most_lines(&self) -> usize {
        self.filled()
            .map(|it| it.lines().count())
            .max()
            .unwrap_or(0)
    }

    /// What to print before its value: "Casting time" for `casting_time`.
    pub fn label(&self) -> String {
        if self.is_unheaded {
            return String::new();
        }
        let words = spaced(&self.words);
        let words = words.trim_end_matches(':');
        let is_initials = words.len() == 2 && !words.contains(['a', 'e', 'i', 'o', 'u']);
        if is_initials {
            return words.to_uppercase();
        }
        capitalized(words)
    }

    /// The cells that hold something.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    /// The share of the rows that have something in it.
    pub fn fullness(&self) -> f32 {
        self.filled().count() as f32 / self.cells.len() as f32
    }

    /// The share of its filled cells that pass the test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f32 {
        let passing = self.filled().filter(|cell| test(cell)).count();
        passing as f32 / self.filled().count().max(1) as f32
    }

    /// Its different values, in the order in which they first come.
    pub fn values(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.filled().filter(|cell| seen.insert(*cell)).collect()
    }

    /// The share of its filled cells that no earlier one repeats.
    pub fn variety(&self) -> f32 {
        self.values().len() as f32 / self.filled().count().max(1) as f32
    }

    /// The characters in its longest cell.
    pub fn longest(&self) -> usize {
        self.filled().map(length).max().unwrap_or(0)
    }

    /// The characters that four in five of its filled cells stay within.
    pub fn usual_length(&self) -> usize {
        usual(self.filled().map(length).collect())
    }

    /// Whether nearly all of it is numbers, such as `3`, `+1` or `2.5`.
    pub fn is_numeric(&self) -> bool {
        self.share(is_number) >= 0.8
    }

    /// Whether it only says true or false.
    pub fn is_flag(&self) -> bool {
        self.filled().all(|cell| TruthCell::read(cell).is_some())
    }

    /// Whether it numbers the rows one by one.
    pub fn is_row_number(&self) -> bool {
        let numbers: Option<Vec<i32>> = self.cells.iter().map(|it| it.parse().ok()).collect();
        let ascends = |pair: &[i32]| pair[0].checked_add(1) == Some(pair[1]);
        numbers.is_some_and(|numbers| numbers.len() > 2 && numbers.windows(2).all(ascends))
    }

    /// Whether a few short values sort the cards into groups.
    pub fn is_category(&self) -> bool {
        let values = self.values().len();
        (2..=24).contains(&values)
            && self.variety() <= 0.6
            && self.longest() <= 30
            && !self.is_numeric()
            && !self.is_flag()
    }

    /// Whether it holds colours as codes or, under a heading that says so, as names.
    pub fn is_color(&self) -> bool {
        let is_headed_so = VOCABULARY.headings.color.has_part_of(&self.key);
        let is_color = |cell: &str| {
            let is_code = cell.starts_with("rgb") || (cell.starts_with('#') && cell.len() == 7);
            (is_headed_so || is_code) && color_in(cell).is_some()
        };
        self.share(is_color) > 0.9
    }

    /// Whether most of it is web addresses.
    pub fn is_links(&self) -> bool {
        let is_link = |cell: &str| {
            let starts = ["http://", "https://", "www.", "data:"];
            starts.iter().any(|start| cell.starts_with(start)) && !cell.contains(' ')
        };
        self.share(is_link) > 0.8
    }

    /// Whether most of it names files.
    pub fn is_file_names(&self) -> bool {
        let others = ["eps", "psd", "pdf", "bmp", "tif", "mp3", "ogg", "wav"];
        let is_file = |cell: &str| {
            let Some((_, extension)) = cell.rsplit_once('.') else {
                return false;
            };
            let extension = extension.to_lowercase();
            PICTURE_EXTENSIONS.contains(&extension.as_str()) || others.contains(&&*extension)
        };
        self.share(is_file) > 0.8
    }
}

/// The colour that a cell gives, as a layout can read it. A code may lack its `#`.
pub fn color_in(cell: &str) -> Option<String> {
    let spellings = [cell.to_lowercase(), format!("#{cell}")];
    let is_valid = |it: &String| {
        it.parse::<svgtypes::Color>()
            .is_ok_and(|it| it.alpha == 255)
    };
    let usable = if cell.len() == 6 { 2 } else { 1 };
    spellings.into_iter().take(usable).find(is_valid)
}

/// About how many Latin letters the text is as wide as.
pub fn length(text: &str) -> usize {
    let width = |letter| if letter >= '\u{2e80}' { 2 } else { 1 };
    Markup::default().name(text).chars().map(width).sum()
}

/// The length that four in five stay within.
pub fn usual(mut lengths: Vec<usize>) -> usize {
    lengths.sort_unstable();
    lengths.get(lengths.len() * 4 / 5).copied().unwrap_or(0)
}

//! The things that a style decides here: whether a sheet is hidden, whether words are bold or the
//! like, and whether a date has a format of its own or only the locale's short one.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashSet;

use crate::data::package::{attribute, is_set};

/// The names of the styles that matter, among those read so far.
#[derive(Default)]
pub struct OdsStyles {
    hidden_tables: FxHashSet<String>,
    emphatic: FxHashSet<String>,
    /// The date formats that the author chose, and the cell styles that use them.
    own_dates: FxHashSet<String>,
    /// The style whose children are being read; empty once they can change nothing.
    current: String,
    /// How many of day, month and year the current date format has shown.
    date_parts: usize,
}

impl OdsStyles {
    /// Takes in the next element of the file. A style must come after those that it names.
    pub fn add(&mut self, element: &BytesStart) {
        match element.local_name().as_ref() {
            "style" => {
                self.start(element);
                let format = attribute(element, "data-style-name");
                let source = format.or_else(|| attribute(element, "parent-style-name"));
                if source.is_some_and(|source| self.own_dates.contains(&source)) {
                    self.own_dates.insert(self.current.clone());
                }
            }
            "table-properties" if attribute(element, "display").as_deref() == Some("false") => {
                self.hidden_tables.insert(self.current.clone());
            }
            "text-properties" if is_emphasis(element) => {
                self.emphatic.insert(self.current.clone());
            }
            "date-style" => self.start_date(element),
            "month" if is_set(element, "textual") => self.current.clear(),
            "day-of-week" => self.current.clear(),
            "day" | "month" | "year" => self.add_date_part(),
            _ => {}
        }
    }

    fn start(&mut self, element: &BytesStart) {
        self.current = attribute(element, "name").unwrap_or_default();
        self.date_parts = 0;
    }

    /// A date format is the author's own until it proves to be the locale's.
    fn start_date(&mut self, element: &BytesStart) {
        self.start(element);
        self.own_dates.insert(self.current.clone());
        if !is_set(element, "automatic-order") {
            self.current.clear();
        }
    }

    /// The locale's short date is a day, a month and a year in digits, in the locale's order.
    fn add_date_part(&mut self) {
        self.date_parts += 1;
        if self.date_parts == 3 {
            self.own_dates.remove(&self.current);
        }
    }

    /// Whether a sheet in this style is hidden.
    pub fn hides_table(&self, style: &str) -> bool {
        self.hidden_tables.contains(style)
    }

    /// Whether words in this style are bold, italic, underlined, struck out, raised or lowered.
    pub fn is_emphatic(&self, style: &str) -> bool {
        self.emphatic.contains(style)
    }

    /// Whether a cell in this style shows a date as its author chose.
    pub fn has_own_date(&self, style: &str) -> bool {
        self.own_dates.contains(style)
    }
}

fn is_emphasis(properties: &BytesStart) -> bool {
    let names = [
        "font-weight",
        "font-style",
        "text-underline-style",
        "text-line-through-style",
        "text-position",
    ];
    let mut values = names.iter().filter_map(|name| attribute(properties, name));
    values.any(|value| !["normal", "none", "0% 100%"].contains(&value.as_str()))
}

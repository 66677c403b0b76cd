//! Fills in one of the layouts in `decks/import` with the user's columns.

use super::colors::PLAIN;
use super::column::{CellShape, length, usual};
use super::compose::Composer;
use super::plan::{LayoutChoice, MappedColumn};
use super::quoting::{fill, literal, string, template};
use super::roles::ColumnRole;

/// A template that gives a list, with a line for each item if there are several.
fn list_of(items: &[String]) -> String {
    let one_line = items.join(", ");
    if one_line.len() < 60 {
        return template(&format!("[{one_line}]"));
    }
    template(&format!("[\n  {},\n]", items.join(",\n  ")))
}

impl Composer<'_> {
    /// The layout's part of the deck file.
    pub fn layout(&self) -> String {
        let (layout, floor) = (self.attempt.layout, self.attempt.floor);
        let form = match layout {
            LayoutChoice::Standard => include_str!("../../decks/import/standard.toml"),
            LayoutChoice::Game => include_str!("../../decks/import/game.toml"),
            LayoutChoice::Flash => include_str!("../../decks/import/flash.toml"),
            LayoutChoice::List => include_str!("../../decks/import/list.toml"),
        };
        let mut values = self.places();
        values.extend(self.text_style());
        values.push(("script", self.script()));
        values.push(("hue", self.hue()));
        values.push(("floor", format!("\"{floor}pt\"")));
        values.push(("continues", self.attempt.continues.to_string()));
        // Rich text also puts a gap between one column's paragraph and the next.
        let markup = &self.plan.markup;
        let is_rich = markup.rich || (layout == LayoutChoice::Game && !markup.is_literal);
        values.push(("rich", is_rich.to_string()));
        fill(form, &values)
    }

    /// The columns that go in each place of a layout.
    fn places(&self) -> Vec<(&'static str, String)> {
        use ColumnRole::*;
        let heading: &[ColumnRole] = match self.attempt.layout {
            LayoutChoice::List => &[Title, Body],
            _ => &[Title],
        };
        let mut facts = self.pairs(&[Fact]);
        facts.extend(self.choices());
        let badge = self.pairs(&[Badge]).pop();
        let answer_art = self.plan.field("answer_art");
        let answer_art = answer_art.map_or(string(""), |it| template(&it.field));
        let paragraphs = self.pairs(&[Body, Answer, Paragraph]);
        vec![
            ("heading", self.single(heading)),
            ("badge", template(badge.as_deref().unwrap_or("['', '']"))),
            ("type_line", list_of(&self.values(&[TypeLine, Flag]))),
            ("facts", list_of(&facts)),
            ("paragraphs", list_of(&paragraphs)),
            ("aside", self.single(&[Flavour])),
            ("stats", list_of(&self.pairs(&[Stat]))),
            ("small_print", list_of(&self.values(&[SmallPrint]))),
            ("choices", list_of(&self.choices())),
            ("answer", self.single(&[Answer])),
            ("answer_art", answer_art),
            ("answer_notes", list_of(&self.pairs(&[Fact]))),
        ]
    }

    /// The `let` line that turns a column of drawing commands into text, if there is such a column.
    fn script(&self) -> String {
        let mut columns = self.plan.columns.iter();
        let Some(mapped) = columns.find(|it| it.column.shape == CellShape::Script) else {
            return String::new();
        };
        let form = include_str!("../../decks/import/script.toml");
        fill(form, &[("column", mapped.field.clone())])
    }

    /// The lines under a question. Answers are sorted, so the right one has no fixed place.
    fn choices(&self) -> Vec<String> {
        let mut lines = self.pairs(&[ColumnRole::Choice]);
        let mut mixed = Vec::new();
        for mapped in self.plan.with(&[ColumnRole::WrongAnswers]) {
            mixed.push(match mapped.column.shape {
                CellShape::Plain => format!("[{}]", self.value(mapped)),
                _ => format!("({} or [])", mapped.field),
            });
        }
        if !mixed.is_empty() {
            mixed.push(format!("[{}]", self.values(&[ColumnRole::Answer]).concat()));
            let all = mixed.join(" + ");
            lines.push(format!(
                "['', ({all}) | map('words') | select | sort | join('\\n')]"
            ));
        }
        lines
    }

    /// The expression that gives a column's cell as text for a card.
    fn value(&self, mapped: &MappedColumn) -> String {
        let (column, field) = (&mapped.column, &mapped.field);
        if mapped.role == ColumnRole::Flag {
            return format!("({} if {field} else '')", literal(&column.label()));
        }
        let mut value = field.clone();
        match column.shape {
            CellShape::Script => value = "script | trim".to_owned(),
            CellShape::Nested => value += " | words",
            CellShape::Plain => {}
        }
        if self.plan.markup.must_escape(column) {
            value += r" | string | replace('{', '\\{')";
        }
        value
    }

    fn values(&self, roles: &[ColumnRole]) -> Vec<String> {
        let columns = self.plan.with(roles).into_iter();
        columns.map(|mapped| self.value(mapped)).collect()
    }

    fn single(&self, roles: &[ColumnRole]) -> String {
        let first = self.values(roles).into_iter().next();
        first.map_or(string(""), |value| template(&value))
    }

    /// `[label, value]` for each column with one of the roles.
    fn pairs(&self, roles: &[ColumnRole]) -> Vec<String> {
        let mut pairs = Vec::new();
        for mapped in self.plan.with(roles) {
            let label = match mapped.role {
                ColumnRole::Body => String::new(),
                ColumnRole::Badge if mapped.field == "rank" => String::new(),
                _ => mapped.column.label(),
            };
            pairs.push(format!("[{}, {}]", literal(&label), self.value(mapped)));
        }
        pairs
    }

    fn hue(&self) -> String {
        let Some(colors) = &self.plan.colors else {
            return string(PLAIN);
        };
        let field = &self.plan.columns[colors.column].field;
        template(&format!(
            "vars.colors[{field} | words] | default('{PLAIN}')"
        ))
    }

    /// Short texts are large and centred. All cards start from one size, so that they look alike.
    fn text_style(&self) -> [(&'static str, String); 3] {
        let texts = self
            .plan
            .with(&[ColumnRole::Body, ColumnRole::Paragraph, ColumnRole::Answer]);
        let rows = self.plan.columns[0].column.cells.len();
        let length_of = |row: usize| texts.iter().map(|it| length(&it.column.cells[row])).sum();
        let usual = usual((0..rows).map(length_of).collect());
        let size = match usual {
            0..=70 => "13pt",
            71..=160 => "11pt",
            161..=400 => "10pt",
            _ => "9.5pt",
        };
        let is_centred = usual <= 120 && self.plan.with(&[ColumnRole::Fact]).is_empty();
        [
            ("size", string(size)),
            ("align", string(if is_centred { "center" } else { "start" })),
            ("valign", string(if is_centred { "middle" } else { "top" })),
        ]
    }
}

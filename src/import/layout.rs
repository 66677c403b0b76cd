//! Fills in one of the layouts in `decks/import` with the user's columns.

use super::column::{Shape, length, usual};
use super::hues::PLAIN;
use super::plan::{Look, Placed, Plan};
use super::quoting::{fill, literal, string, template};
use super::roles::Role;
use super::trial::Attempt;

/// The layout's part of the deck file.
pub fn filled(plan: &Plan, attempt: Attempt) -> String {
    Filler { plan, attempt }.layout()
}

struct Filler<'a> {
    plan: &'a Plan,
    attempt: Attempt,
}

/// A template that gives a list, with a line for each item if there are several.
fn list_of(items: &[String]) -> String {
    let one_line = items.join(", ");
    if one_line.len() < 60 {
        return template(&format!("[{one_line}]"));
    }
    template(&format!("[\n  {},\n]", items.join(",\n  ")))
}

impl Filler<'_> {
    fn layout(&self) -> String {
        let Attempt {
            look,
            floor,
            continues,
            ..
        } = self.attempt;
        let form = match look {
            Look::Standard => include_str!("../../decks/import/standard.toml"),
            Look::Game => include_str!("../../decks/import/game.toml"),
            Look::Flash => include_str!("../../decks/import/flash.toml"),
            Look::List => include_str!("../../decks/import/list.toml"),
        };
        let mut values = self.places();
        values.extend(self.text_style());
        values.push(("script", self.script()));
        values.push(("hue", self.hue()));
        values.push(("floor", format!("\"{floor}pt\"")));
        values.push(("continues", continues.to_string()));
        // Rich text also puts a gap between one column's paragraph and the next.
        let markup = &self.plan.markup;
        let is_rich = markup.rich || (look == Look::Game && !markup.is_literal);
        values.push(("rich", is_rich.to_string()));
        fill(form, &values)
    }

    /// The columns that go in each place of a layout.
    fn places(&self) -> Vec<(&'static str, String)> {
        use Role::*;
        let heading: &[Role] = match self.attempt.look {
            Look::List => &[Title, Body],
            _ => &[Title],
        };
        let mut facts = self.pairs(&[Fact]);
        facts.extend(self.choices());
        let badge = self.pairs(&[Badge]).pop();
        vec![
            ("heading", self.single(heading)),
            ("badge", template(badge.as_deref().unwrap_or("['', '']"))),
            ("type_line", list_of(&self.values(&[TypeLine, Flag]))),
            ("facts", list_of(&facts)),
            (
                "paragraphs",
                list_of(&self.pairs(&[Body, Answer, Paragraph])),
            ),
            ("aside", self.single(&[Flavour])),
            ("stats", list_of(&self.pairs(&[Stat]))),
            ("small_print", list_of(&self.values(&[SmallPrint]))),
            ("choices", list_of(&self.choices())),
            ("answer", self.single(&[Answer])),
            (
                "answer_art",
                self.plan
                    .field("answer_art")
                    .map_or(string(""), |it| template(&it.field)),
            ),
            ("answer_notes", list_of(&self.pairs(&[Fact]))),
        ]
    }

    /// The `let` line that turns a column of drawing commands into text, if there is such a column.
    fn script(&self) -> String {
        let mut columns = self.plan.columns.iter();
        let Some(placed) = columns.find(|it| it.column.shape == Shape::Script) else {
            return String::new();
        };
        let form = include_str!("../../decks/import/script.toml");
        fill(form, &[("column", placed.field.clone())])
    }

    /// The lines under a question. Where the right answer is among them, they are sorted.
    fn choices(&self) -> Vec<String> {
        let mut lines = self.pairs(&[Role::Choice]);
        let mut mixed = Vec::new();
        for placed in self.plan.with(&[Role::WrongAnswers]) {
            mixed.push(match placed.column.shape {
                Shape::Plain => format!("[{}]", self.value(placed)),
                _ => format!("({} or [])", placed.field),
            });
        }
        if !mixed.is_empty() {
            mixed.push(format!("[{}]", self.values(&[Role::Answer]).concat()));
            let all = mixed.join(" + ");
            lines.push(format!(
                "['', ({all}) | map('words') | select | sort | join('\\n')]"
            ));
        }
        lines
    }

    /// The expression that gives a column's cell as text for a card.
    fn value(&self, placed: &Placed) -> String {
        let Placed {
            column,
            field,
            role,
        } = placed;
        if *role == Role::Flag {
            return format!("({} if {field} else '')", literal(&column.label()));
        }
        let mut value = field.clone();
        match column.shape {
            Shape::Script => value = "script | trim".to_owned(),
            Shape::Nested => value += " | words",
            Shape::Plain => {}
        }
        if self.plan.markup.must_escape(column) {
            value += r" | string | replace('{', '\\{')";
        }
        value
    }

    fn values(&self, roles: &[Role]) -> Vec<String> {
        let columns = self.plan.with(roles).into_iter();
        columns.map(|placed| self.value(placed)).collect()
    }

    fn single(&self, roles: &[Role]) -> String {
        let first = self.values(roles).into_iter().next();
        first.map_or(string(""), |value| template(&value))
    }

    /// `[label, value]` for each column with one of the roles.
    fn pairs(&self, roles: &[Role]) -> Vec<String> {
        let mut pairs = Vec::new();
        for placed in self.plan.with(roles) {
            let label = match placed.role {
                Role::Body => String::new(),
                Role::Badge if placed.field == "rank" => String::new(),
                _ => placed.column.label(),
            };
            pairs.push(format!("[{}, {}]", literal(&label), self.value(placed)));
        }
        pairs
    }

    fn hue(&self) -> String {
        let Some(hues) = &self.plan.hues else {
            return string(PLAIN);
        };
        let field = &self.plan.columns[hues.column].field;
        template(&format!(
            "vars.colors[{field} | words] | default('{PLAIN}')"
        ))
    }

    /// Short texts are large and centred. All cards start from one size, so that they look alike.
    fn text_style(&self) -> [(&'static str, String); 3] {
        let texts = self.plan.with(&[Role::Body, Role::Paragraph, Role::Answer]);
        let rows = self.plan.columns[0].column.cells.len();
        let length_of = |row: usize| texts.iter().map(|it| length(&it.column.cells[row])).sum();
        let usual = usual((0..rows).map(length_of).collect());
        let size = match usual {
            0..=70 => "13pt",
            71..=160 => "11pt",
            161..=400 => "10pt",
            _ => "9.5pt",
        };
        let is_centred = usual <= 120 && self.plan.with(&[Role::Fact]).is_empty();
        [
            ("size", string(size)),
            ("align", string(if is_centred { "center" } else { "start" })),
            ("valign", string(if is_centred { "middle" } else { "top" })),
        ]
    }
}

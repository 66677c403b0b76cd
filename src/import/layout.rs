//! Extends a built-in layout, with the user's columns as the values of its `let` names.

use super::DeckKind;
use super::colors::PLAIN;
use super::column::{CellShape, length, usual};
use super::compose::Composer;
use super::plan::MappedColumn;
use super::quoting::{fill, literal, template};
use super::roles::ColumnRole::{self, *};

/// A list that is longer than this is written on several lines.
const LINE_LENGTH: usize = 80;

/// The `let` names of a layout, each with its expression. An empty one is not written.
type Places = Vec<(&'static str, String)>;

/// The expression for a list.
fn list_of(items: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < LINE_LENGTH => *line += &format!(", {item}"),
            _ => lines.push(item.clone()),
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("[{}]", lines.join(",\n  "))
}

impl Composer<'_> {
    /// The layouts' part of the deck file.
    pub fn layouts(&self) -> String {
        if self.attempt.is_standard {
            let form = include_str!("../../decks/import/standard.toml");
            return fill(form, &[("rich", self.plan.markup.rich.to_string())]);
        }
        let mut front = match self.plan.kind() {
            DeckKind::Game | DeckKind::Trumps => self.game_places(),
            _ => vec![
                ("words", self.single(&[Title, Body])),
                ("facts", self.choices()),
            ],
        };
        front.push(("type_line", list_of(&self.values(&[TypeLine, Flag]))));
        front.push(("small_print", list_of(&self.values(&[SmallPrint]))));
        let mut text = "# Which column goes where.\n".to_owned();
        text += &self.extension(self.plan.layout(), front);
        if self.plan.kind() == DeckKind::Flash {
            let has_picture = self.plan.pictures_for("answer_art").is_some();
            let picture = if has_picture { "answer_art" } else { "" };
            let answer = self.values(&[Answer]).pop();
            let back = vec![
                ("words", answer.unwrap_or("''".into())),
                ("picture", picture.into()),
                ("facts", self.pairs(&[Fact])),
            ];
            text = text + "\n" + &self.extension("flash-back", back);
        }
        text
    }

    fn extension(&self, layout: &str, mut places: Places) -> String {
        let mut text = format!("[layouts.{layout}]\nextends = \"{layout}\"\n");
        places.push(("hue", self.hue()));
        for (name, expression) in places.iter().filter(|(_, it)| !it.is_empty()) {
            text += &format!("let.{name} = {}\n", template(expression));
        }
        let (markup, attempt, size) = (&self.plan.markup, self.attempt, self.text_size());
        // Rich text also puts a gap between one column's paragraph and the next.
        let has_gaps = !self.plan.with(&[Paragraph]).is_empty() && !markup.is_literal;
        let is_rich = (markup.rich || has_gaps) && layout != "trumps";
        for (is_set, line) in [
            (
                layout == "game" && size != 10,
                format!("text_size = {size}"),
            ),
            (attempt.floor != 7, format!("min_size = {}", attempt.floor)),
            (is_rich, "rich_text = true".into()),
            (attempt.continues, "long_text = true".into()),
        ] {
            if is_set {
                text += &format!("let.{line}\n");
            }
        }
        text
    }

    fn game_places(&self) -> Places {
        let mut title = self.single(&[Title]);
        if title.is_empty() {
            title += "''";
        }
        let mut words = self.single(&[Body]);
        // The layout would print these two fields unasked.
        let hide = |field| self.plan.field(field).map(|_| "''".to_owned());
        if words.is_empty() {
            words = hide("text").unwrap_or_default();
        }
        let badge = self.plan.with(&[Badge]).pop().map(|it| self.pair(it));
        let no_rank = hide("rank").filter(|_| self.plan.kind() == DeckKind::Game);
        let no_rank = no_rank.map(|_| "['', '']".to_owned());
        let commands = self.plan.with(&[Commands]).pop().map(|it| it.expression());
        vec![
            ("title", title),
            ("badge", badge.or(no_rank).unwrap_or_default()),
            ("facts", self.pairs(&[Fact])),
            ("words", words),
            ("commands", commands.unwrap_or_default()),
            ("paragraphs", self.pairs(&[Paragraph])),
            ("flavour", self.single(&[Flavour])),
            ("stats", self.pairs(&[Stat])),
        ]
    }

    /// The lines under a question. Answers are sorted, so the right one has no fixed place.
    fn choices(&self) -> String {
        let mut mixed = Vec::new();
        for mapped in self.plan.with(&[WrongAnswers]) {
            mixed.push(match mapped.column.shape {
                CellShape::Plain => format!("[{}]", self.value(mapped)),
                _ => format!("({} or [])", mapped.expression()),
            });
        }
        let lines = self.pairs(&[Choice]);
        if mixed.is_empty() {
            return lines;
        }
        mixed.push(format!("[{}]", self.single(&[Answer])));
        let all = mixed.join(" + ");
        let join = if lines.is_empty() { "" } else { " + " };
        format!("{lines}{join}[['', ({all}) | map('words') | select | sort | join('\\n')]]")
    }

    /// The expression that gives a column's cell as text for a card.
    fn value(&self, mapped: &MappedColumn) -> String {
        const ESCAPE: &str = r"'{', '\\{'";
        let (column, mut value) = (&mapped.column, mapped.expression());
        if mapped.role == Flag {
            return format!("({} if {value} else '')", literal(&column.label()));
        }
        match column.shape {
            CellShape::List if mapped.role == Choice => value += " | join('\\n')",
            CellShape::List => value += " | words",
            _ => {}
        }
        match (self.plan.markup.must_escape(column), column.shape) {
            (false, _) => value,
            (_, CellShape::Pairs) => {
                value.replace("'words')", &format!("'words') | map('replace', {ESCAPE})"))
            }
            _ => format!("{value} | string | replace({ESCAPE})"),
        }
    }

    fn values(&self, roles: &[ColumnRole]) -> Vec<String> {
        let columns = self.plan.with(roles).into_iter();
        columns.map(|mapped| self.value(mapped)).collect()
    }

    fn single(&self, roles: &[ColumnRole]) -> String {
        self.values(roles).into_iter().next().unwrap_or_default()
    }

    fn pair(&self, mapped: &MappedColumn) -> String {
        let is_bare = (mapped.role == Badge && mapped.field == "rank")
            || (mapped.role == Choice && mapped.column.shape == CellShape::List);
        let label = (!is_bare).then(|| mapped.column.label());
        let label = literal(&label.unwrap_or_default());
        format!("[{label}, {}]", self.value(mapped))
    }

    /// A list of `[label, value]`, for the columns with one of the roles.
    fn pairs(&self, roles: &[ColumnRole]) -> String {
        let (mut singles, mut lists) = (Vec::new(), Vec::new());
        for mapped in self.plan.with(roles) {
            match mapped.column.shape {
                CellShape::Pairs => lists.push(self.value(mapped)),
                _ => singles.push(self.pair(mapped)),
            }
        }
        lists.insert(0, list_of(&singles));
        lists.retain(|list| !list.is_empty());
        lists.join(" +\n  ")
    }

    fn hue(&self) -> String {
        let Some(colors) = &self.plan.colors else {
            return String::new();
        };
        let cell = self.plan.columns[colors.column].expression();
        if colors.colors.is_empty() {
            return format!("{cell} or '{PLAIN}'");
        }
        format!("vars.colors[{cell} | words] | default('{PLAIN}')")
    }

    /// In points. All cards start from one size, so that they look alike.
    fn text_size(&self) -> u8 {
        let texts = self.plan.with(&[Body, Paragraph, Commands]);
        let rows = self.plan.columns[0].column.cells.len();
        let length_of = |row: usize| texts.iter().map(|it| length(&it.column.cells[row])).sum();
        match usual((0..rows).map(length_of).collect()) {
            1..=70 => 13,
            71..=140 => 11,
            _ => 10,
        }
    }
}

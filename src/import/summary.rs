//! Says what was chosen for the user's file, and what is left to do.

use super::DeckKind;
use super::plan::{ImportPlan, MappedColumn};
use super::quoting::template;
use super::roles::ColumnRole;
use super::trial::Trial;
use crate::base::diag::{Hint, Setting, hint, list, plural};

/// What to tell the user once the deck is written.
#[derive(Default)]
pub struct ImportSummary {
    /// The kind of deck that was made, and then the others that suit the file.
    pub kinds: Vec<DeckKind>,
    /// How many cards were made, and from which file.
    pub headline: String,
    /// Rows of two cells: a place on the card, and the columns that go there.
    pub places: Vec<Vec<String>>,
    pub choices: Vec<String>,
    /// Choices that matter only to someone who edits the deck file.
    pub in_deck_file: Vec<String>,
    pub to_do: Vec<Hint>,
    /// The sheet or the list that was read, if the file has several.
    pub part: Option<String>,
    /// The sheets of a workbook that make no cards.
    pub other_sheets: Vec<String>,
    /// The pictures that rows name, and that are nowhere to be found.
    pub missing_pictures: Vec<String>,
}

impl ImportSummary {
    /// What became of each column, row and picture.
    pub(super) fn of_plan(plan: &ImportPlan) -> Self {
        Self {
            kinds: plan.kinds.clone(),
            places: [places(plan), left_out(plan)].concat(),
            choices: rows_read(plan),
            part: plan.source.sheet.clone().or(plan.source.key.clone()),
            other_sheets: plan.source.other_sheets.clone(),
            missing_pictures: Vec::from_iter(
                plan.pictures.iter().flat_map(|it| it.missing.clone()),
            ),
            to_do: other_sheets(plan).into_iter().collect(),
            ..Self::default()
        }
    }

    /// Adds how the cards are drawn.
    pub(super) fn add_trial(&mut self, plan: &ImportPlan, trial: &Trial) {
        let noun = match plan.kind() {
            DeckKind::Flash => "two-sided flash card",
            _ => "card",
        };
        self.headline = format!("{} from {}", plural(trial.cards, noun), plan.source.path);
        self.choices.extend(choices(plan, trial));
        self.in_deck_file = in_deck_file(plan);
        self.to_do.extend(to_do(plan));
    }
}

fn places(plan: &ImportPlan) -> Vec<Vec<String>> {
    use ColumnRole::*;
    let [title, facts] = match plan.kind() {
        DeckKind::Flash => ["Front", "Under it"],
        _ => ["Title", "Short lines"],
    };
    let color = plan.colors.iter().map(|it| &plan.columns[it.column]);
    let pictured = |field| {
        let pictures = plan.pictures_for(field).into_iter();
        Vec::from_iter(pictures.map(|it| &plan.columns[it.column]))
    };
    let is_by_name = plan.pictures.iter().any(|it| it.is_by_name);
    let places = [
        (title, plan.with(&[Title])),
        (
            if is_by_name {
                "Picture named by"
            } else {
                "Picture"
            },
            pictured("art"),
        ),
        ("Choices", plan.with(&[Choice, WrongAnswers])),
        ("Back", plan.with(&[Answer])),
        (
            "Picture behind",
            [pictured("back"), pictured("answer_art")].concat(),
        ),
        ("Corner", plan.with(&[Badge])),
        ("Type line", plan.with(&[TypeLine, Flag])),
        (facts, plan.with(&[Fact])),
        ("Text", plan.with(&[Body, Commands, Paragraph])),
        ("In italics", plan.with(&[Flavour])),
        ("Stats", plan.with(&[Stat])),
        ("Small print", plan.with(&[SmallPrint])),
        ("Copies", plan.with(&[Count])),
        ("Settings", plan.with(&[ColumnRole::Setting])),
        ("Colour", color.collect()),
    ];
    let filled = places.iter().filter(|(_, it)| !it.is_empty());
    filled
        .map(|(place, columns)| vec![place.to_string(), headings(columns)])
        .collect()
}

fn left_out(plan: &ImportPlan) -> Vec<Vec<String>> {
    let mut lists = Vec::new();
    for mapped in &plan.columns {
        if let ColumnRole::LeftOut(reason) = mapped.role {
            let line = format!("{} ({reason})", headings(&plan.with(&[mapped.role])));
            lists.extend((!lists.contains(&line)).then_some(line));
        }
    }
    if !plan.unused_pictures.is_empty() {
        lists.push(format!(
            "{} (pictures that no card shows)",
            list(&plan.unused_pictures)
        ));
    }
    lists
        .into_iter()
        .map(|line| vec!["Left out".to_owned(), line])
        .collect()
}

fn headings(columns: &[&MappedColumn]) -> String {
    list(columns.iter().map(|mapped| mapped.column.heading.trim()))
}

fn rows_read(plan: &ImportPlan) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.source.is_unheaded {
        lines.push("The file seems to have no headings, so its first line is a card too.".into());
    }
    if plan.source.skipped > 0 {
        let rows = plural(plan.source.skipped, "row");
        lines.push(format!("No card is made for {rows} above the headings."));
    }
    for count in plan.with(&[ColumnRole::Count]) {
        let none = count
            .column
            .copies
            .iter()
            .filter(|it| **it == Some(0))
            .count();
        if none > 0 {
            let rows = plural(none, "row");
            lines.push(format!("No card is made for {rows} with 0 copies."));
        }
    }
    lines
}

fn choices(plan: &ImportPlan, trial: &Trial) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.markup.html {
        lines.push("The cells' HTML is obeyed.".into());
    }
    if !trial.fonts.is_empty() {
        let fonts = list(&trial.fonts);
        lines.push(format!(
            "Letters that the bundled fonts lack are set in {fonts}."
        ));
    }
    let attempt = &trial.attempt;
    if attempt.continues {
        let line =
            "Text that is too long for one face goes on to the back, and then to more cards.";
        lines.push(line.into());
    } else if let floor @ ..7 = attempt.floor {
        lines.push(format!("The longest text shrinks as far as {floor} pt."));
    }
    if let Some(size) = &attempt.size {
        lines.push(format!("The cards' size is {size}."));
    }
    lines
}

fn in_deck_file(plan: &ImportPlan) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.source.is_unheaded && !plan.source.headings.is_empty() {
        lines.push("If the first line is headings, add from.heading_row = 1 to [[cards]].".into());
    }
    for mapped in &plan.columns {
        let (column, field) = (&mapped.column, &mapped.field);
        let is_clash = field.starts_with("own_") && *field != column.name && column.name != "name";
        if is_clash && mapped.role.is_printed() {
            let heading = column.heading.trim();
            lines.push(format!(
                "`{heading}` means something else to cutdeck, so it is read as `{field}`."
            ));
        }
    }
    if let Some(language) = plan.language {
        lines.push(format!("The language is taken to be `{language}`."));
    }
    lines
}

fn to_do(plan: &ImportPlan) -> Vec<Hint> {
    let mut lines = Vec::new();
    let is_spare = |it: &&MappedColumn| {
        matches!(it.role, ColumnRole::LeftOut(_))
            && it.column.is_plain()
            && it.column.fullness() > 0.0
    };
    if let Some(spare) = plan.columns.iter().find(is_spare) {
        let value = template(&format!("[{}]", spare.expression()));
        lines.push(hint![format!(
            "To print a column that is left out, name it in the layout, as let.small_print = {value}."
        )]);
    }
    if plan.has_rules() && plan.language.is_some() {
        lines.push("The rules in rules.md are in English.".into());
    }
    for art in plan.pictures.iter().filter(|art| !art.missing.is_empty()) {
        lines.push(hint![format!(
            "Add {} to the folder and to [vars.pictures]: {}.",
            plural(art.missing.len(), "missing picture"),
            list(&art.missing)
        )]);
    }
    let names_files =
        |it: &MappedColumn| plan.kind() != DeckKind::List && it.column.is_file_names();
    if plan.pictures.is_empty() && plan.columns.iter().any(names_files) {
        let line =
            "To have pictures, put them in an `art` folder beside the file, and start again.";
        lines.push(line.into());
    }
    if !plan.markup.symbols.is_empty() {
        let line = "Symbols in braces are drawn as lettered discs; put your own in symbols/.";
        lines.push(line.into());
    }
    if let Some(name) = plan.markup.unknown_icons.first() {
        lines.push(hint![format!(
            "Names in braces, such as {{{name}}}, print as typed. To draw them, list pictures in \
             [icons] and remove `replace` from the layout."
        )]);
    }
    lines
}

fn other_sheets(plan: &ImportPlan) -> Option<Hint> {
    let others = list(plan.source.other_sheets.iter().map(|it| format!("`{it}`")));
    let words = format!("The workbook also has {others}; start a deck from one with ");
    (!others.is_empty()).then(|| hint![words, Setting::Sheet.to("NAME"), "."])
}

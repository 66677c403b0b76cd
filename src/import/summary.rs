//! Says what was chosen for the user's file, and what is left to do.

use super::DeckKind;
use super::plan::{ImportPlan, LayoutChoice, MappedColumn};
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
}

impl ImportSummary {
    pub(super) fn new(plan: &ImportPlan, trial: &Trial) -> Self {
        let noun = match trial.attempt.layout {
            LayoutChoice::Flash => "two-sided flash card",
            _ => "card",
        };
        Self {
            kinds: Vec::new(),
            headline: format!("{} from {}", plural(trial.cards, noun), plan.source.path),
            places: places(plan, trial.attempt.layout),
            choices: choices(plan, trial),
            in_deck_file: in_deck_file(plan),
            to_do: to_do(plan, trial),
            part: plan.source.sheet.clone().or(plan.source.key.clone()),
            other_sheets: plan.source.other_sheets.clone(),
        }
    }
}

fn places(plan: &ImportPlan, layout: LayoutChoice) -> Vec<Vec<String>> {
    use ColumnRole::*;
    let [title, answer, facts] = match layout {
        LayoutChoice::Flash => ["Front", "Back", "Under it"],
        _ => ["Title", "Answer", "Short lines"],
    };
    let color = plan.colors.iter().map(|it| &plan.columns[it.column]);
    let places = [
        (title, plan.with(&[Title])),
        ("Choices", plan.with(&[Choice, WrongAnswers])),
        (answer, plan.with(&[Answer])),
        ("Corner", plan.with(&[Badge])),
        ("Type line", plan.with(&[TypeLine, Flag])),
        ("Picture", plan.with(&[Picture])),
        (facts, plan.with(&[Fact])),
        ("Text", plan.with(&[Body, Paragraph])),
        ("In italics", plan.with(&[Flavour])),
        ("Stats", plan.with(&[Stat])),
        ("Small print", plan.with(&[SmallPrint])),
        ("Copies", plan.with(&[Count])),
        ("Settings", plan.with(&[ColumnRole::Setting])),
        ("Colour", color.collect()),
    ];
    let mut rows = Vec::new();
    for (place, columns) in places.iter().filter(|(_, it)| !it.is_empty()) {
        rows.push(vec![place.to_string(), headings(columns)]);
    }

    let mut reasons = Vec::new();
    for mapped in &plan.columns {
        if let ColumnRole::LeftOut(reason) = mapped.role
            && !reasons.contains(&reason)
        {
            reasons.push(reason);
            let left_out = format!("{} ({reason})", headings(&plan.with(&[mapped.role])));
            rows.push(vec!["Left out".to_owned(), left_out]);
        }
    }
    rows
}

fn headings(columns: &[&MappedColumn]) -> String {
    list(columns.iter().map(|mapped| mapped.column.heading.trim()))
}

fn choices(plan: &ImportPlan, trial: &Trial) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.source.is_unheaded {
        lines.push("The file seems to have no headings, so its first line is a card too.".into());
    }
    if plan.source.skipped > 0 {
        let rows = plural(plan.source.skipped, "row");
        lines.push(format!("No card is made for {rows} above the headings."));
    }
    if plan.markup.html {
        lines.push("The cells' HTML is obeyed.".into());
    }
    if !trial.fonts.is_empty() {
        let fonts = list(&trial.fonts);
        lines.push(format!(
            "Letters that the bundled fonts lack are set in {fonts}."
        ));
    }
    let attempt = trial.attempt;
    if attempt.continues {
        let line =
            "Text that is too long for one face goes on to the back, and then to more cards.";
        lines.push(line.into());
    } else if let floor @ ..7 = attempt.floor {
        lines.push(format!("The longest text shrinks as far as {floor} pt."));
    }
    if let Some(size) = attempt.size {
        lines.push(format!("The cards' size is {size}."));
    }
    for count in plan.with(&[ColumnRole::Count]) {
        let none = count.column.copies.iter().filter(|it| **it == 0).count();
        if none > 0 {
            let rows = plural(none, "row");
            lines.push(format!("No card is made for {rows} with 0 copies."));
        }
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

fn to_do(plan: &ImportPlan, trial: &Trial) -> Vec<Hint> {
    let mut lines = Vec::new();
    let mut left_out = plan.left_out().filter(|it| it.column.fullness() > 0.0);
    if let Some(MappedColumn { field, .. }) = left_out.next() {
        let how = match trial.attempt.layout {
            LayoutChoice::Standard => {
                format!("add it to the layout's `label`, as [suit, kind, {field}].")
            }
            _ => format!("name it in the layout, as small_print = \"{{{{ [{field}] }}}}\"."),
        };
        lines.push(hint!["To print a column that is left out, ", how]);
    }
    if let Some(art) = plan.art.as_ref().filter(|art| !art.missing.is_empty()) {
        lines.push(hint![format!(
            "Add {} to the folder and to [vars.pictures]: {}.",
            plural(art.missing.len(), "missing picture"),
            list(art.missing.iter().take(5))
        )]);
    }
    let names_files =
        |it: &MappedColumn| it.role != ColumnRole::Setting && it.column.is_file_names();
    if plan.art.is_none() && plan.columns.iter().any(names_files) {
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
    if !plan.source.other_sheets.is_empty() {
        let others = list(plan.source.other_sheets.iter().map(|it| format!("`{it}`")));
        let words = format!("The workbook also has {others}; start a deck from one with ");
        lines.push(hint![words, Setting::Sheet.to("NAME"), "."]);
    }
    lines
}

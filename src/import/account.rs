//! Says what was chosen for the user's file, and what is left to do.

use super::plan::{Look, Placed, Plan};
use super::roles::Role;
use super::trial::Tried;
use crate::base::diag::{list, plural};
use crate::cli::console::{columns, one_line};

/// The lines to print once the deck is written.
pub fn of(plan: &Plan, tried: &Tried) -> String {
    let noun = match tried.attempt.look {
        Look::Flash => "two-sided flash card",
        _ => "card",
    };
    let path = one_line(&plan.source.path);
    let mut text = format!("{} from {path}\n", plural(tried.cards, noun));
    for line in columns(&places(plan, tried.attempt.look)).lines() {
        text += &format!("  {line}\n");
    }
    for (heading, lines) in [
        ("Chosen", choices(plan, tried)),
        ("To do", to_do(plan, tried)),
    ] {
        if !lines.is_empty() {
            text += &format!("{heading}:\n");
        }
        for line in lines {
            text += &format!("  {}\n", one_line(&line));
        }
    }
    text
}

/// A row for each place on the card, with the columns that go there.
fn places(plan: &Plan, look: Look) -> Vec<Vec<String>> {
    let is_flash = look == Look::Flash;
    let places: [(&str, &[Role]); 14] = [
        (if is_flash { "Front" } else { "Title" }, &[Role::Title]),
        ("Choices", &[Role::Choice, Role::WrongAnswers]),
        (if is_flash { "Back" } else { "Answer" }, &[Role::Answer]),
        ("Corner", &[Role::Badge]),
        ("Type line", &[Role::TypeLine, Role::Flag]),
        ("Picture", &[Role::Picture]),
        (
            if is_flash { "Under it" } else { "Short lines" },
            &[Role::Fact],
        ),
        ("Text", &[Role::Body, Role::Paragraph]),
        ("In italics", &[Role::Flavour]),
        ("Stats", &[Role::Stat]),
        ("Small print", &[Role::SmallPrint]),
        ("Copies", &[Role::Count]),
        ("Settings", &[Role::Setting]),
        ("Colour", &[]),
    ];
    let mut rows = Vec::new();
    for (place, roles) in places {
        let mut placed = plan.with(roles);
        if roles.is_empty() {
            placed.extend(plan.hues.iter().map(|hues| &plan.columns[hues.column]));
        }
        if !placed.is_empty() {
            rows.push(vec![place.to_owned(), headings(&placed)]);
        }
    }

    let mut reasons = Vec::new();
    for placed in &plan.columns {
        if let Role::LeftOut(reason) = placed.role
            && !reasons.contains(&reason)
        {
            reasons.push(reason);
            let left_out = headings(&plan.with(&[placed.role]));
            rows.push(vec![
                "Left out".to_owned(),
                format!("{left_out} ({reason})"),
            ]);
        }
    }
    rows
}

fn headings(columns: &[&Placed]) -> String {
    list(columns.iter().map(|placed| placed.column.heading.trim()))
}

fn choices(plan: &Plan, tried: &Tried) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.source.is_unheaded {
        lines.push("The file seems to have no headings, so its first line is a card too.".into());
        if !plan.source.headings.is_empty() {
            lines.push("If that line is headings, add from.heading_row = 1 to [[cards]].".into());
        }
    }
    if plan.source.skipped > 0 {
        let rows = plural(plan.source.skipped, "row");
        lines.push(format!("No card is made for {rows} above the headings."));
    }
    for Placed {
        column,
        field,
        role,
    } in &plan.columns
    {
        let is_clash = field.starts_with("own_") && *field != column.name && column.name != "name";
        if is_clash && role.is_printed() {
            let heading = column.heading.trim();
            lines.push(format!(
                "`{heading}` means something else to cutdeck, so it is read as `{field}`."
            ));
        }
    }
    if plan.markup.html {
        lines.push("The cells' HTML is obeyed.".into());
    }
    if let Some(language) = plan.language {
        lines.push(format!("The language is taken to be `{language}`."));
    }
    if !tried.fonts.is_empty() {
        let fonts = list(&tried.fonts);
        lines.push(format!(
            "Letters that the bundled fonts lack are set in {fonts}."
        ));
    }
    let attempt = tried.attempt;
    if attempt.continues {
        lines.push(
            "Text that is too long for one face goes on to the back, and then to more cards."
                .into(),
        );
    } else if attempt.floor < 7 {
        lines.push(format!(
            "The longest text shrinks as far as {} pt.",
            attempt.floor
        ));
    }
    if let Some(size) = attempt.size {
        lines.push(format!("The cards' size is {size}."));
    }
    for count in plan.with(&[Role::Count]) {
        let none = count.column.filled().filter(|cell| *cell == "0").count();
        if none > 0 {
            lines.push(format!(
                "No card is made for {} with 0 copies.",
                plural(none, "row")
            ));
        }
    }
    lines
}

fn to_do(plan: &Plan, tried: &Tried) -> Vec<String> {
    let mut lines = Vec::new();
    let is_worth_adding = |placed: &&Placed| {
        matches!(placed.role, Role::LeftOut(_)) && placed.column.fullness() > 0.0
    };
    if let Some(Placed { field, .. }) = plan.columns.iter().find(is_worth_adding) {
        lines.push(match tried.attempt.look {
            Look::Standard => format!(
                "To print a column that is left out, add it to the layout's `label`, as [suit, kind, {field}]."
            ),
            _ => format!(
                "To print a column that is left out, name it in the layout, as small_print = \"{{{{ [{field}] }}}}\"."
            ),
        });
    }
    if let Some(art) = plan.art.as_ref().filter(|art| !art.missing.is_empty()) {
        lines.push(format!(
            "Add {} to the folder and to [vars.pictures]: {}.",
            plural(art.missing.len(), "missing picture"),
            list(art.missing.iter().take(5))
        ));
    }
    let names_files =
        |placed: &Placed| placed.role != Role::Setting && placed.column.is_file_names();
    if plan.art.is_none() && plan.columns.iter().any(names_files) {
        lines.push(
            "To have pictures, put them in an `art` folder beside the file, and start again."
                .into(),
        );
    }
    if !plan.markup.symbols.is_empty() {
        lines.push(
            "Symbols in braces are drawn as lettered discs; put your own in symbols/.".into(),
        );
    }
    if let Some(name) = plan.markup.unknown_icons.first() {
        lines.push(format!(
            "Names in braces, such as {{{name}}}, print as typed. To draw them, list pictures in \
             [icons] and remove `replace` from the layout."
        ));
    }
    if !plan.source.other_sheets.is_empty() {
        lines.push(format!(
            "The workbook also has {}; start a deck from one with --sheet NAME.",
            list(
                plan.source
                    .other_sheets
                    .iter()
                    .map(|name| format!("`{name}`"))
            )
        ));
    }
    lines
}

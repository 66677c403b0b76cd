//! Writes a plan down as a deck file.

use std::collections::BTreeSet;

use super::column::Shape;
use super::plan::{Look, Placed, Plan};
use super::quoting::{key, string, strings, template};
use super::roles::Role;
use super::trial::Attempt;
use super::{hues, layout};
use crate::cli::new::quoted;

/// The text of `deck.toml`. `fonts` are the installed families to fall back on.
pub fn deck(plan: &Plan, attempt: Attempt, fonts: &[String]) -> String {
    let composer = Composer { plan, attempt };
    let mut sections = vec![composer.top()];
    if !fonts.is_empty() {
        sections.push(format!(
            "# Installed on this computer. To share the deck, name font files in its folder.\n\
             [fonts]\n\
             fallback = {}\n",
            strings(fonts)
        ));
    }
    sections.push(composer.defaults());
    sections.push(composer.entry());
    sections.push(composer.suits());
    sections.push(composer.colors());
    sections.push(composer.pictures());
    sections.push(composer.icons());
    sections.push(layout::filled(plan, attempt));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

struct Composer<'a> {
    plan: &'a Plan,
    attempt: Attempt,
}

/// A table with a comment above it, or nothing if it has no rows.
fn table(comment: &str, name: &str, rows: &[(String, String)]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!("# {comment}\n[{name}]\n");
    for (name, value) in rows {
        text += &format!("{} = {}\n", key(name), string(value));
    }
    text
}

impl Composer<'_> {
    fn top(&self) -> String {
        let mut text = format!("name = {}\n", quoted(&self.plan.title));
        if let Some(language) = self.plan.language {
            text += &format!("language = \"{language}\"\n");
        }
        if self.plan.markup.html {
            text += "# The cells' tags, such as <b> and <br>, are obeyed.\nhtml = true\n";
        }
        text
    }

    fn defaults(&self) -> String {
        let mut lines = String::new();
        if let Some(size) = self.attempt.size {
            lines += &format!("size = \"{size}\"\n");
        }
        lines += match self.attempt.look {
            Look::Standard => "",
            Look::Flash => "layout = \"question\"\nback = \"answer\"\n",
            Look::Game | Look::List => "layout = \"card\"\n",
        };
        let is_left_out = |placed: &&Placed| matches!(placed.role, Role::LeftOut(_));
        let left_out: Vec<&Placed> = self.plan.columns.iter().filter(is_left_out).collect();
        if !left_out.is_empty() {
            let fields = strings(left_out.iter().map(|placed| &placed.field));
            lines += &format!("# Read, but not printed.\nfields = {fields}\n");
        }
        if lines.is_empty() {
            return lines;
        }
        format!("[card]\n{lines}")
    }

    fn entry(&self) -> String {
        let plan = self.plan;
        let mut text = String::from("# A card for each row.\n[[cards]]\n");
        if let Some(sheet) = &plan.source.sheet {
            text += &format!("sheet = {}\n", string(sheet));
        }
        if plan.field("name").is_none() {
            text += &format!("name = {}\n", template(&self.name()));
        }
        if let [body] = plan.with(&[Role::Body])[..]
            && self.attempt.look == Look::Standard
            && body.field != "text"
        {
            text += &format!("text = {}\n", template(&body.field));
        }
        if let Some(art) = &plan.art {
            let field = &plan.columns[art.column].field;
            if !art.are_as_named() {
                let lookup = format!("vars.pictures[{field} | string] | default('')");
                text += &format!("art = {}\n", template(&lookup));
            } else if field != "art" {
                text += &format!("art = {}\n", template(field));
            }
        }
        text + &self.from()
    }

    fn from(&self) -> String {
        let mut renamed = Vec::new();
        for Placed { column, field, .. } in &self.plan.columns {
            if *field != column.name {
                renamed.push((column.heading.clone(), field.clone()));
            }
        }
        let source = &self.plan.source;
        let mut options = source.options();
        if !source.headings.is_empty() {
            let mut headings = source.headings.clone();
            for placed in &self.plan.columns {
                headings[placed.column.index].clone_from(&placed.field);
            }
            options.push(format!("headings = {}", strings(headings)));
            renamed.clear();
        }
        if options.is_empty() && renamed.is_empty() {
            return format!("from = {}\n", string(&source.path));
        }
        let mut text = format!("from.file = {}\n", string(&source.path));
        for option in options {
            text += &format!("from.{option}\n");
        }
        if !renamed.is_empty() {
            text += "# The names by which templates know these columns.\n";
        }
        for (heading, field) in renamed {
            text += &format!("from.columns.{} = {}\n", key(&heading), string(&field));
        }
        text
    }

    /// What messages and lists call a card: the first of its columns that has something in it.
    fn name(&self) -> String {
        let roles = [
            Role::Title,
            Role::Body,
            Role::TypeLine,
            Role::Answer,
            Role::Fact,
        ];
        let mut choices = Vec::new();
        for placed in self.plan.with(&roles) {
            let Placed { column, field, .. } = placed;
            if column.shape != Shape::Plain {
                continue;
            }
            let cut = if column.longest() > 60 { "[:60]" } else { "" };
            if column.fullness() == 1.0 && cut.is_empty() {
                choices.push(field.clone());
            } else {
                choices.push(format!("({field} | string | trim){cut}"));
            }
            if column.fullness() == 1.0 {
                return choices.join(" or ");
            }
        }
        choices.truncate(2);
        choices.push("'Card'".to_owned());
        choices.join(" or ")
    }

    fn suits(&self) -> String {
        let Some(suit) = self.plan.field("suit") else {
            return String::new();
        };
        let mut text =
            String::from("# Each may have a symbol too, as symbol = \"art/moon.svg\".\n");
        if self.attempt.look != Look::Standard {
            text.clear();
        }
        text += "[suits]\n";
        let mut seen = BTreeSet::new();
        for (name, color) in hues::colors_of(&suit.column, suit.role) {
            if !seen.insert(name.to_lowercase()) {
                continue;
            }
            let keys = match self.attempt.look {
                Look::Standard => format!(" color = \"{color}\" "),
                _ => String::new(),
            };
            text += &format!("{} = {{{keys}}}\n", key(&name));
        }
        text
    }

    fn colors(&self) -> String {
        match &self.plan.hues {
            Some(hues) if self.attempt.look != Look::Standard => {
                let field = &self.plan.columns[hues.column].field;
                let comment = format!("The card's colour, by its {field}.");
                table(&comment, "vars.colors", &hues.colors)
            }
            _ => String::new(),
        }
    }

    fn pictures(&self) -> String {
        let Some(art) = self.plan.art.as_ref().filter(|art| !art.are_as_named()) else {
            return String::new();
        };
        let mut rows = Vec::new();
        for (cell, picture) in &art.found {
            rows.push((cell.clone(), picture.path.clone()));
        }
        let comment = "The picture for each cell. A card whose cell is not here has none.";
        table(comment, "vars.pictures", &rows)
    }

    fn icons(&self) -> String {
        let mut rows = Vec::new();
        for symbol in &self.plan.markup.symbols {
            rows.push((symbol.name.clone(), symbol.path.clone()));
        }
        table("What a name in braces draws.", "icons", &rows)
    }
}

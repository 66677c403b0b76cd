//! Writes a plan down as a deck file.

use std::collections::BTreeSet;

use super::colors::colors_of;
use super::column::CellShape;
use super::new_deck::with_schema_line;
use super::plan::{ImportPlan, LayoutChoice, MappedColumn};
use super::quoting::{key, string, strings, template};
use super::roles::ColumnRole;
use super::trial::Attempt;

/// The text of `deck.toml`. `fonts` are the installed families to fall back on.
pub fn deck(plan: &ImportPlan, attempt: Attempt, fonts: &[String]) -> String {
    let composer = Composer { plan, attempt };
    let mut sections = vec![
        composer.top(),
        fallback_fonts(fonts),
        composer.defaults(),
        composer.entry(),
        composer.suits(),
        composer.colors(),
        composer.pictures(),
        composer.icons(),
        composer.layout(),
    ];
    sections.retain(|section| !section.is_empty());
    with_schema_line(&sections.join("\n"))
}

fn fallback_fonts(fonts: &[String]) -> String {
    if fonts.is_empty() {
        return String::new();
    }
    let comment = "Installed on this computer. To share the deck, name font files in its folder.";
    format!("# {comment}\n[fonts]\nfallback = {}\n", strings(fonts))
}

/// Writes each section of the deck file.
pub struct Composer<'a> {
    pub plan: &'a ImportPlan,
    pub attempt: Attempt,
}

/// A table with a comment above it, or nothing if it has no rows.
fn table<'a>(comment: &str, name: &str, rows: impl Iterator<Item = [&'a String; 2]>) -> String {
    let rows =
        String::from_iter(rows.map(|[name, it]| format!("{} = {}\n", key(name), string(it))));
    if rows.is_empty() {
        return rows;
    }
    format!("# {comment}\n[{name}]\n{rows}")
}

impl Composer<'_> {
    fn top(&self) -> String {
        let mut text = format!("name = {}\n", string(&self.plan.title));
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
        lines += match self.attempt.layout {
            LayoutChoice::Standard => "",
            LayoutChoice::Flash => "layout = \"question\"\nback = \"answer\"\n",
            LayoutChoice::Game | LayoutChoice::List => "layout = \"card\"\n",
        };
        if self.plan.left_out().next().is_some() {
            let fields = strings(self.plan.left_out().map(|mapped| &mapped.field));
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
        if let [body] = plan.with(&[ColumnRole::Body])[..]
            && self.attempt.layout == LayoutChoice::Standard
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
        for MappedColumn { column, field, .. } in &self.plan.columns {
            if *field != column.name {
                renamed.push((column.heading.clone(), field.clone()));
            }
        }
        let source = &self.plan.source;
        let mut options = source.options();
        if !source.headings.is_empty() {
            let mut headings = source.headings.clone();
            for mapped in &self.plan.columns {
                headings[mapped.column.index].clone_from(&mapped.field);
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
        use ColumnRole::*;
        let mut choices = Vec::new();
        for mapped in self.plan.with(&[Title, Body, TypeLine, Answer, Fact]) {
            let MappedColumn { column, field, .. } = mapped;
            if column.shape != CellShape::Plain {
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
        let mut text = String::from("[suits]\n");
        if self.attempt.layout == LayoutChoice::Standard {
            text.insert_str(
                0,
                "# Each may have a symbol too, as symbol = \"art/moon.svg\".\n",
            );
        }
        let mut seen = BTreeSet::new();
        for (name, color) in colors_of(&suit.column, suit.role) {
            if !seen.insert(name.to_lowercase()) {
                continue;
            }
            let keys = match self.attempt.layout {
                LayoutChoice::Standard => format!(" color = \"{color}\" "),
                _ => String::new(),
            };
            text += &format!("{} = {{{keys}}}\n", key(&name));
        }
        text
    }

    fn colors(&self) -> String {
        match &self.plan.colors {
            Some(colors) if self.attempt.layout != LayoutChoice::Standard => {
                let field = &self.plan.columns[colors.column].field;
                let comment = format!("The card's colour, by its {field}.");
                let rows = colors.colors.iter().map(|(value, color)| [value, color]);
                table(&comment, "vars.colors", rows)
            }
            _ => String::new(),
        }
    }

    fn pictures(&self) -> String {
        let Some(art) = self.plan.art.as_ref().filter(|art| !art.are_as_named()) else {
            return String::new();
        };
        let rows = art.found.iter().map(|(cell, it)| [cell, &it.path]);
        let comment = "The picture for each cell. A card whose cell is not here has none.";
        table(comment, "vars.pictures", rows)
    }

    fn icons(&self) -> String {
        let symbols = self.plan.markup.symbols.iter();
        let rows = symbols.map(|symbol| [&symbol.name, &symbol.path]);
        table("What a name in braces draws.", "icons", rows)
    }
}

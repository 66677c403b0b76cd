//! Writes a plan down as a deck file.

use std::collections::{BTreeMap, BTreeSet};

use super::DeckKind;
use super::colors::colors_of;
use super::new_deck::with_schema_line;
use super::plan::{ImportPlan, MappedColumn};
use super::quoting::{key, string, strings, template};
use super::roles::ColumnRole::*;
use super::trial::Attempt;

/// Writes each section of the deck file.
pub struct Composer<'a> {
    pub plan: &'a ImportPlan,
    pub attempt: &'a Attempt,
}

/// The text of `deck.toml`. `fonts` are the installed families to fall back on.
pub fn deck(plan: &ImportPlan, attempt: &Attempt, fonts: &[String]) -> String {
    let composer = Composer { plan, attempt };
    let (picture_keys, odd_pictures) = composer.pictures();
    let colors = plan.colors.iter().filter(|_| !attempt.is_standard);
    let colors = colors.flat_map(|it| &it.colors);
    let symbols = plan.markup.symbols.iter();
    let mut sections = vec![
        composer.top(fonts),
        composer.defaults(),
        composer.entry() + &picture_keys,
        composer.layouts(),
        table("vars.colors", colors.map(|(value, color)| (value, color))),
        table("vars.pictures", odd_pictures.iter()),
        table("icons", symbols.map(|it| (&it.name, &it.path))),
    ];
    sections.retain(|section| !section.is_empty());
    with_schema_line(&sections.join("\n"))
}

/// A table, or nothing if it has no rows.
fn table<'a>(name: &str, rows: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    let line = |(name, value): (&String, &String)| format!("{} = {}\n", key(name), string(value));
    let rows = String::from_iter(rows.map(line));
    if rows.is_empty() {
        return rows;
    }
    format!("[{name}]\n{rows}")
}

impl Composer<'_> {
    fn top(&self, fonts: &[String]) -> String {
        let plan = self.plan;
        let mut text = format!("name = {}\n", string(&plan.title));
        if let Some(language) = plan.language {
            text += &format!("language = \"{language}\"\n");
        }
        if plan.markup.html {
            text += "html = true # tags such as <b> and <br> are obeyed\n";
        }
        if plan.has_rules() {
            let least = 1 + u8::from(plan.kind() == DeckKind::Trumps);
            let most = (plan.columns[0].column.cells.len() / 3).clamp(2, 6);
            text += &format!("rules = \"rules.md\"\ngame.players = \"{least}..{most}\"\n");
        }
        if let Some(suit) = plan.field("suit") {
            let mut seen = BTreeSet::new();
            let mut suits = colors_of(&suit.column, suit.role);
            suits.retain(|(name, _)| seen.insert(name.to_lowercase()));
            for (name, color) in suits {
                let color = self
                    .attempt
                    .is_standard
                    .then(|| format!(" color = \"{color}\" "));
                text += &format!("suits.{} = {{{}}}\n", key(&name), color.unwrap_or_default());
            }
        }
        if !fonts.is_empty() {
            text +=
                "# Installed on this computer. To share the deck, name font files in its folder.\n";
            text += &format!("fonts.fallback = {}\n", strings(fonts));
        }
        text
    }

    fn defaults(&self) -> String {
        let standard = self.attempt.is_standard.then_some("standard");
        let layout = standard.unwrap_or(self.plan.layout());
        let mut text = format!("[card]\nlayout = \"{layout}\"\n");
        if self.plan.kind() == DeckKind::Flash {
            text += "back = \"flash-back\"\n";
        }
        if let Some(size) = &self.attempt.size {
            text += &format!("size = \"{size}\"\n");
        }
        let mut fields = BTreeSet::from_iter(self.plan.columns.iter().map(|it| &it.field));
        for mapped in &self.plan.columns {
            if !matches!(mapped.role, LeftOut(_) | Split) {
                fields.remove(&mapped.field);
            }
        }
        if !fields.is_empty() {
            text += &format!("fields = {} # read, but not printed\n", strings(fields));
        }
        text
    }

    fn entry(&self) -> String {
        let plan = self.plan;
        let mut text = format!("[[cards]]\n{}", self.from());
        if let Some(sheet) = &plan.source.sheet {
            text += &format!("sheet = {}\n", string(sheet));
        }
        if plan.field("name").is_none() {
            text += &format!("name = {}\n", template(&self.name()));
        }
        if let [body] = plan.with(&[Body])[..]
            && self.attempt.is_standard
            && body.field != "text"
        {
            text += &format!("text = {}\n", template(&body.field));
        }
        if plan.kind() == DeckKind::Memory {
            text += "count = 2\n";
        }
        text
    }

    fn from(&self) -> String {
        let source = &self.plan.source;
        let mut options = source.options();
        let mut headings = source.headings.clone();
        let mut renamed = Vec::new();
        for MappedColumn { column, field, .. } in &self.plan.columns {
            if let Some(heading) = headings.get_mut(column.index) {
                heading.clone_from(field);
            } else if *field != column.name && !column.is_part() {
                renamed.push(format!("{} = {}", key(&column.heading), string(field)));
            }
        }
        if !headings.is_empty() {
            options.push(format!("headings = {}", strings(headings)));
        }
        if !renamed.is_empty() {
            options.push(format!("columns = {{ {} }}", renamed.join(", ")));
        }
        let file = string(&source.path);
        if options.is_empty() {
            return format!("from = {file}\n");
        }
        format!("from.file = {file}\nfrom.{}\n", options.join("\nfrom."))
    }

    /// What messages and lists call a card: the first of its columns that has something in it.
    fn name(&self) -> String {
        let mut choices = Vec::new();
        for mapped in self
            .plan
            .with(&[Title, Body, TypeLine, Answer, Fact, Picture])
        {
            let (column, cell) = (&mapped.column, mapped.expression());
            if column.is_plain() && choices.len() < 2 {
                let is_full = column.fullness() == 1.0;
                let is_whole = is_full && column.longest() <= 60;
                choices.push(if is_whole {
                    cell
                } else {
                    format!("({cell} | words)[:60]")
                });
                if is_full {
                    return choices.join(" or ");
                }
            }
        }
        choices.push("'Card'".to_owned());
        choices.join(" or ")
    }

    /// The entry's keys for pictures, and the path for each cell that their rules do not cover.
    fn pictures(&self) -> (String, BTreeMap<String, String>) {
        let (mut keys, mut odd) = (String::new(), BTreeMap::new());
        for pictures in &self.plan.pictures {
            let mapped = &self.plan.columns[pictures.column];
            let cell = mapped.expression();
            let (mut path, exceptions) = pictures.rule(&cell, &mapped.column);
            if mapped.role == Setting {
                continue;
            } else if !exceptions.is_empty() {
                path = format!("vars.pictures[{cell} | words] | default({path})");
            }
            if path != pictures.field {
                keys += &format!("{} = {}\n", pictures.field, template(&path));
            }
            odd.extend(exceptions);
        }
        (keys, odd)
    }
}

//! All that is decided about a file before any card is drawn.

use super::column::{Column, Shape};
use super::fields;
use super::hues::Hues;
use super::language::language_of;
use super::markup::Marks;
use super::pictures::{Picture, Pictures};
use super::roles::{Casting, Role};
use super::table::Table;
use crate::base::geom::Size;
use crate::deck::{Fit, field};
use crate::source::{Aim, Parse, Place, Value};

/// The layouts and backs that any deck has, which a cell may name.
const LAYOUTS: [&str; 2] = ["standard", "picture"];
const BACKS: [&str; 5] = ["back", "back-red", "back-green", "back-plain", "none"];
/// The built-in layout centres its text, which suits only a little of it.
const CENTRED_LENGTH: usize = 200;

/// The layout that the cards are given.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// The built-in one, for a sheet with cutdeck's own headings.
    Standard,
    /// A title, a type line, text and stats.
    Game,
    /// A question on the front and its answer on the back.
    Flash,
    /// One text in large type.
    List,
}

/// A column with what is to become of it.
pub struct Placed {
    pub column: Column,
    pub role: Role,
    pub field: String,
}

/// The decisions.
pub struct Plan {
    pub title: String,
    pub source: super::table::Source,
    pub columns: Vec<Placed>,
    pub look: Look,
    pub art: Option<Pictures>,
    /// Those that the `back` and `sign` columns name.
    other_pictures: Vec<Pictures>,
    pub hues: Option<Hues>,
    pub markup: Marks,
    pub language: Option<&'static str>,
}

impl Plan {
    /// `home` is the folder that holds the file.
    pub fn new(table: Table, title: &str, home: &Place) -> Self {
        let Table { source, columns } = table;
        let art = Pictures::find(&columns, home);
        let mut casting = Casting::new(&columns);
        if let Some(art) = &art {
            casting.give(art.column, Role::Picture);
        }
        let mut other_pictures = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            if is_setting(column, &columns, home) {
                casting.give(index, Role::Setting);
                other_pictures.push(Pictures::of(index, column, home));
            }
        }
        let roles = casting.finish();

        let mut printed = Vec::new();
        for (column, role) in columns.iter().zip(&roles) {
            if role.is_printed() {
                printed.push(column);
            }
        }
        let words: Vec<&str> = printed.iter().flat_map(|it| it.filled()).collect();
        let language = language_of(&words.join(" "));
        let markup = Marks::of(&printed, roles.contains(&Role::Answer));
        let hues = Hues::choose(&columns, &roles);
        let fields = fields::choose(&columns, &roles);

        let mut placed = Vec::new();
        for ((column, role), field) in columns.into_iter().zip(roles).zip(fields) {
            placed.push(Placed {
                column,
                role,
                field,
            });
        }
        Self {
            title: title.to_owned(),
            source,
            look: look_for(&placed, &markup),
            columns: placed,
            art,
            other_pictures,
            hues,
            markup,
            language,
        }
    }

    /// The columns that have one of the roles, in the order of the roles and then of the file.
    pub fn with(&self, roles: &[Role]) -> Vec<&Placed> {
        let mut found = Vec::new();
        for role in roles {
            found.extend(self.columns.iter().filter(|it| it.role == *role));
        }
        found
    }

    /// The column that is read into this field.
    pub fn field(&self, name: &str) -> Option<&Placed> {
        self.columns.iter().find(|placed| placed.field == name)
    }

    /// Every picture that the deck names.
    pub fn pictures_to_copy(&self) -> impl Iterator<Item = &Picture> {
        let all = self.art.iter().chain(&self.other_pictures);
        all.flat_map(|pictures| pictures.found.values())
    }
}

/// Whether the column has one of cutdeck's headings, and every cell means what cutdeck takes it to.
fn is_setting(column: &Column, all: &[Column], home: &Place) -> bool {
    let is_picture = |cell: &str| {
        !cell.contains("..")
            && std::path::Path::new(cell).is_relative()
            && home.join(cell).is_file()
    };
    let is_valid = |cell: &str| match column.name.as_str() {
        "size" => Size::parse(&Value::from(cell)).is_ok(),
        "fit" => Fit::parse(&Value::from(cell)).is_ok(),
        "focus" => Aim::parse(&Value::from(cell)).is_ok(),
        "layout" => LAYOUTS.contains(&cell),
        "back" => BACKS.contains(&cell) || is_picture(cell),
        "sign" | "answer_art" => is_picture(cell),
        "short" => all.iter().any(|other| other.name == "text"),
        _ => false,
    };
    column.fullness() > 0.0 && column.filled().all(is_valid)
}

fn look_for(columns: &[Placed], markup: &Marks) -> Look {
    let count = |test: fn(Role) -> bool| columns.iter().filter(|it| test(it.role)).count();
    if count(|role| role == Role::Answer) > 0 {
        return Look::Flash;
    }
    let texts = count(|role| matches!(role, Role::Title | Role::Body));
    let lines = count(|role| matches!(role, Role::TypeLine | Role::SmallPrint));
    let has_ours = columns
        .iter()
        .any(|it| it.role == Role::Setting || it.field == "suit");
    let has_picture = count(|role| role == Role::Picture) > 0;
    if texts == 1 && texts + lines == count(Role::is_printed) && !has_picture && !has_ours {
        return Look::List;
    }
    let has_title = count(|role| role == Role::Title) > 0;
    if has_title && markup.unknown_icons.is_empty() && columns.iter().all(suits_standard) {
        return Look::Standard;
    }
    Look::Game
}

/// Whether the built-in layout does all that the column needs.
fn suits_standard(placed: &Placed) -> bool {
    let Placed {
        column,
        role,
        field,
    } = placed;
    let stands_for = |ours: &str| {
        let mut synonyms = field::synonyms().filter(|(name, _)| *name == ours);
        field == ours || synonyms.any(|(_, names)| names.contains(&field.as_str()))
    };
    match role {
        _ if role.is_printed() && column.shape != Shape::Plain => false,
        Role::Title => stands_for("name") && column.fullness() == 1.0,
        Role::Body => stands_for("text") && column.usual_length() <= CENTRED_LENGTH,
        Role::Badge => field == "rank",
        Role::TypeLine => field == "suit" || field == "kind",
        Role::Color => false,
        role => !role.is_printed(),
    }
}

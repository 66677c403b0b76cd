//! All that is decided about a file before any card is drawn.

use super::colors::CardColors;
use super::column::{CellShape, ImportColumn};
use super::fields;
use super::markup::CellMarkup;
use super::pictures::{ColumnPictures, PictureCopy};
use super::roles::{ColumnRole, RoleAssigner};
use super::table::ReadSettings;
use crate::base::geom::Size;
use crate::base::language::language_of_table;
use crate::deck::{Fit, field};
use crate::source::{FocusMode, Parse, Place, Value};

/// The layouts and backs that any deck has, which a cell may name.
const LAYOUTS: [&str; 2] = ["standard", "picture"];
const BACKS: [&str; 5] = ["back", "back-red", "back-green", "back-plain", "none"];
/// The built-in layout centres its text, which suits only a little of it.
const CENTRED_LENGTH: usize = 200;

/// The layout that the cards are given.
#[derive(Clone, Copy, PartialEq)]
pub enum LayoutChoice {
    /// The built-in one, for a sheet with cutdeck's own headings.
    Standard,
    /// A title, a type line, text and stats.
    Game,
    /// A question on the front and its answer on the back.
    Flash,
    /// One text in large type.
    List,
}

/// A column, with its use on the card and the field that it is read into.
pub struct MappedColumn {
    pub column: ImportColumn,
    pub role: ColumnRole,
    pub field: String,
}

/// How a file's columns become a deck.
pub struct ImportPlan {
    pub title: String,
    pub source: ReadSettings,
    pub columns: Vec<MappedColumn>,
    pub layout: LayoutChoice,
    pub art: Option<ColumnPictures>,
    /// Those that the `back` and `sign` columns name.
    other_pictures: Vec<ColumnPictures>,
    pub colors: Option<CardColors>,
    pub markup: CellMarkup,
    pub language: Option<&'static str>,
}

impl ImportPlan {
    /// `home` is the folder that holds the file.
    pub fn new(
        source: ReadSettings,
        columns: Vec<ImportColumn>,
        title: &str,
        home: &Place,
    ) -> Self {
        let art = ColumnPictures::find(&columns, home);
        let mut assigner = RoleAssigner::new(&columns);
        if let Some(art) = &art {
            assigner.give(art.column, ColumnRole::Picture);
        }
        let mut other_pictures = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            if is_setting(column, &columns, home) {
                assigner.give(index, ColumnRole::Setting);
                other_pictures.push(ColumnPictures::of(index, column, home));
            }
        }
        let roles = assigner.finish();

        let printed = columns.iter().zip(&roles).filter(|(_, it)| it.is_printed());
        let printed = Vec::from_iter(printed.map(|(column, _)| column));
        let words: Vec<&str> = printed.iter().flat_map(|it| it.filled()).collect();
        let headings = Vec::from_iter(printed.iter().map(|it| it.key.as_str()));
        let language =
            language_of_table(&headings, &words.join(" ")).filter(|language| *language != "en");
        let markup = CellMarkup::of(&printed, roles.contains(&ColumnRole::Answer));
        let colors = CardColors::choose(&columns, &roles);
        let fields = fields::choose(&columns, &roles);

        let mut mapped = Vec::new();
        for ((column, role), field) in columns.into_iter().zip(roles).zip(fields) {
            mapped.push(MappedColumn {
                column,
                role,
                field,
            });
        }
        Self {
            title: title.to_owned(),
            source,
            layout: choose_layout(&mapped, &markup),
            columns: mapped,
            art,
            other_pictures,
            colors,
            markup,
            language,
        }
    }

    /// The columns that have one of the roles, in the order of the roles and then of the file.
    pub fn with(&self, roles: &[ColumnRole]) -> Vec<&MappedColumn> {
        let mut found = Vec::new();
        for role in roles {
            found.extend(self.columns.iter().filter(|it| it.role == *role));
        }
        found
    }

    /// The columns that are read but not printed.
    pub fn left_out(&self) -> impl Iterator<Item = &MappedColumn> {
        let is_left_out = |it: &&MappedColumn| matches!(it.role, ColumnRole::LeftOut(_));
        self.columns.iter().filter(is_left_out)
    }

    /// The column that is read into this field.
    pub fn field(&self, name: &str) -> Option<&MappedColumn> {
        self.columns.iter().find(|mapped| mapped.field == name)
    }

    /// Every picture that the deck names.
    pub fn pictures_to_copy(&self) -> impl Iterator<Item = &PictureCopy> {
        let all = self.art.iter().chain(&self.other_pictures);
        all.flat_map(|pictures| pictures.found.values())
    }
}

/// Whether the column has one of cutdeck's headings, and every cell means what cutdeck takes it to.
fn is_setting(column: &ImportColumn, all: &[ImportColumn], home: &Place) -> bool {
    let is_picture = |cell: &str| {
        !cell.contains("..")
            && std::path::Path::new(cell).is_relative()
            && home.join(cell).is_file()
    };
    let is_valid = |cell: &str| match column.name.as_str() {
        "size" => Size::parse(&Value::from(cell)).is_ok(),
        "fit" => Fit::parse(&Value::from(cell)).is_ok(),
        "focus" => FocusMode::parse(&Value::from(cell)).is_ok(),
        "layout" => LAYOUTS.contains(&cell),
        "back" => BACKS.contains(&cell) || is_picture(cell),
        "sign" | "answer_art" => is_picture(cell),
        "short" => all.iter().any(|other| other.name == "text"),
        _ => false,
    };
    column.fullness() > 0.0 && column.filled().all(is_valid)
}

fn choose_layout(columns: &[MappedColumn], markup: &CellMarkup) -> LayoutChoice {
    let count = |test: fn(ColumnRole) -> bool| columns.iter().filter(|it| test(it.role)).count();
    if count(|role| role == ColumnRole::Answer) > 0 {
        return LayoutChoice::Flash;
    }
    let texts = count(|role| matches!(role, ColumnRole::Title | ColumnRole::Body));
    let lines = count(|role| matches!(role, ColumnRole::TypeLine | ColumnRole::SmallPrint));
    let has_ours = columns
        .iter()
        .any(|it| it.role == ColumnRole::Setting || it.field == "suit");
    let has_picture = count(|role| role == ColumnRole::Picture) > 0;
    if texts == 1 && texts + lines == count(ColumnRole::is_printed) && !has_picture && !has_ours {
        return LayoutChoice::List;
    }
    let has_title = count(|role| role == ColumnRole::Title) > 0;
    if has_title && markup.unknown_icons.is_empty() && columns.iter().all(suits_standard) {
        return LayoutChoice::Standard;
    }
    LayoutChoice::Game
}

/// Whether the built-in layout does all that the column needs.
fn suits_standard(mapped: &MappedColumn) -> bool {
    let (column, role, field) = (&mapped.column, mapped.role, &mapped.field);
    let stands_for = |ours: &str| {
        let mut synonyms = field::synonyms().filter(|(name, _)| *name == ours);
        field == ours || synonyms.any(|(_, names)| names.contains(&field.as_str()))
    };
    match role {
        _ if role.is_printed() && column.shape != CellShape::Plain => false,
        ColumnRole::Title => stands_for("name") && column.fullness() == 1.0,
        ColumnRole::Body => stands_for("text") && column.usual_length() <= CENTRED_LENGTH,
        ColumnRole::Badge => field == "rank",
        ColumnRole::TypeLine => field == "suit" || field == "kind",
        ColumnRole::Color => false,
        role => !role.is_printed(),
    }
}

//! All that is decided about a file before any card is drawn.

use super::colors::CardColors;
use super::column::ImportColumn;
use super::markup::CellMarkup;
use super::objects::CELL;
use super::pictures::{ColumnPictures, NearbyPictures, PictureCopy};
use super::roles::{ColumnRole, RoleAssigner};
use super::table::ReadSettings;
use super::vocabulary::VOCABULARY;
use super::{DeckKind, Import, fields};
use crate::base::diag::Result;
use crate::base::geom::Size;
use crate::base::language::language_of_table;
use crate::deck::{Fit, field};
use crate::source::{FocusMode, Parse, Value};

/// The layouts and backs that any deck has, which a cell may name.
const LAYOUTS: [&str; 2] = ["standard", "picture"];
const BACKS: [&str; 5] = ["back", "back-red", "back-green", "back-plain", "none"];
/// The `standard` layout centres its text, which suits only a little of it.
const CENTRED_LENGTH: usize = 200;

/// A column, with its use on the card and the field that it is read into.
pub struct MappedColumn {
    pub column: ImportColumn,
    pub role: ColumnRole,
    pub field: String,
}

impl MappedColumn {
    /// How a template gets its cell.
    pub fn expression(&self) -> String {
        let field = fields::spelling(&self.field);
        self.column.expression.replace(CELL, &field)
    }

    /// Whether the `standard` layout does all that the column needs.
    fn suits_standard(&self) -> bool {
        let (column, name) = (&self.column, self.field.as_str());
        let stands_for = |ours: &str| {
            name == ours || field::synonyms().any(|it| it.0 == ours && it.1.contains(&name))
        };
        match self.role {
            role if role.is_printed() && (!column.is_plain() || column.is_part()) => false,
            ColumnRole::Title => stands_for("name") && column.fullness() == 1.0,
            ColumnRole::Body => stands_for("text") && column.usual_length() <= CENTRED_LENGTH,
            ColumnRole::Badge => name == "rank",
            ColumnRole::TypeLine => name == "suit" || name == "kind",
            role => !role.is_printed() && role != ColumnRole::Color,
        }
    }
}

/// How a file's columns become a deck.
pub struct ImportPlan {
    pub title: String,
    pub source: ReadSettings,
    pub columns: Vec<MappedColumn>,
    /// The kind that is made, and then the others that fit.
    pub kinds: Vec<DeckKind>,
    pub pictures: Vec<ColumnPictures>,
    /// The paths of the pictures nearby that no card shows.
    pub unused_pictures: Vec<String>,
    pub colors: Option<CardColors>,
    pub markup: CellMarkup,
    pub language: Option<&'static str>,
}

impl ImportPlan {
    /// Fails if the kind that is asked for does not suit the file, or if one must be asked for.
    pub fn new(source: ReadSettings, columns: Vec<ImportColumn>, import: &Import) -> Result<Self> {
        let nearby = NearbyPictures::of(&import.home());
        let art = nearby.for_side(&columns, false);
        let (assigner, mut pictures) = start_roles(&columns, art.as_ref(), &nearby, import);
        let kinds = assigner.kinds(import.answers.kind, &import.file.to_string())?;
        let roles = assigner.roles_in(kinds[0]).unwrap_or_default();
        pictures.extend(art.filter(|_| kinds[0] != DeckKind::List));
        for it in pictures.iter_mut().filter(|_| kinds[0] == DeckKind::Flash) {
            // The picture of an answer would give it away.
            let is_answer = roles[it.column] == ColumnRole::Answer;
            if roles[it.column] == ColumnRole::BackPicture
                || (is_answer && roles.contains(&ColumnRole::Title))
            {
                it.field = "answer_art";
            }
        }

        let printed = columns.iter().zip(&roles).filter(|(_, it)| it.is_printed());
        let printed = Vec::from_iter(printed.map(|(column, _)| column));
        let words: Vec<&str> = printed.iter().flat_map(|it| it.filled()).collect();
        let headings = Vec::from_iter(printed.iter().map(|it| it.key.as_str()));
        let language = language_of_table(&headings, &words.join(" ")).filter(|it| *it != "en");
        let markup = CellMarkup::of(&printed, kinds[0] == DeckKind::Flash);
        let colors = CardColors::choose(&columns, &roles);
        let fields = fields::choose(&columns, &roles);
        let mapped = columns.into_iter().zip(roles).zip(fields);
        let mapped = mapped.map(|((column, role), field)| MappedColumn {
            column,
            role,
            field,
        });
        Ok(Self {
            title: import.title.to_owned(),
            source,
            columns: mapped.collect(),
            kinds,
            unused_pictures: nearby.unused(pictures.iter().flat_map(|it| it.found.values())),
            pictures,
            colors,
            markup,
            language,
        })
    }

    /// The kind that is made.
    pub fn kind(&self) -> DeckKind {
        self.kinds[0]
    }

    /// The built-in layout of the cards' fronts.
    pub fn layout(&self) -> &'static str {
        match self.kind() {
            DeckKind::Flash | DeckKind::Memory => "flash-front",
            kind => kind.word(),
        }
    }

    /// Whether it is a game with only cutdeck's own headings.
    pub fn suits_standard(&self) -> bool {
        self.kind() == DeckKind::Game
            && !self.with(&[ColumnRole::Title]).is_empty()
            && self.markup.unknown_icons.is_empty()
            && self.columns.iter().all(MappedColumn::suits_standard)
    }

    /// Whether cutdeck knows how this kind is played.
    pub fn has_rules(&self) -> bool {
        matches!(self.kind(), DeckKind::Trumps | DeckKind::Memory)
    }

    /// The columns that have one of the roles, in the order of the roles and then of the file.
    pub fn with(&self, roles: &[ColumnRole]) -> Vec<&MappedColumn> {
        let mut found = Vec::new();
        for role in roles {
            found.extend(self.columns.iter().filter(|it| it.role == *role));
        }
        found
    }

    /// The column that is read into this field.
    pub fn field(&self, name: &str) -> Option<&MappedColumn> {
        self.columns.iter().find(|mapped| mapped.field == name)
    }

    /// The pictures for a card's field, such as `art`.
    pub fn pictures_for(&self, field: &str) -> Option<&ColumnPictures> {
        self.pictures.iter().find(|it| it.field == field)
    }

    /// Every picture that the deck names.
    pub fn pictures_to_copy(&self) -> impl Iterator<Item = &PictureCopy> {
        self.pictures.iter().flat_map(|it| it.found.values())
    }
}

/// The roles that are the same in every kind of deck, and any pictures other than the `art`.
fn start_roles<'a>(
    columns: &'a [ImportColumn],
    art: Option<&'a ColumnPictures>,
    nearby: &NearbyPictures,
    import: &Import,
) -> (RoleAssigner<'a>, Vec<ColumnPictures>) {
    let mut assigner = RoleAssigner::new(columns, art);
    let mut pictures = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        if !is_setting(column, columns, nearby) {
            continue;
        } else if column.name == "size" && import.answers.card_size.is_some() {
            assigner.give(index, ColumnRole::LeftOut("another size was asked for"));
            continue;
        }
        assigner.give(index, ColumnRole::Setting);
        let mut fields = ["back", "sign", "answer_art"].into_iter();
        if let Some(field) = fields.find(|field| column.name == *field) {
            let mut named = nearby.in_column(index, column, field);
            named.found.retain(|cell, _| !BACKS.contains(&&**cell));
            named.missing.clear();
            pictures.push(named);
        }
    }
    if pictures.iter().all(|it| it.field == "sign")
        && let Some(backs) = nearby.for_side(columns, true)
    {
        assigner.give(backs.column, ColumnRole::BackPicture);
        pictures.push(backs);
    }
    assigner.find_unprinted();
    (assigner, pictures)
}

/// Whether the column has one of cutdeck's headings, and every cell means what cutdeck takes it to.
fn is_setting(column: &ImportColumn, all: &[ImportColumn], nearby: &NearbyPictures) -> bool {
    let is_picture = |cell: &str| nearby.as_named(cell).is_some();
    let has_front = all.iter().any(|it| VOCABULARY.headings.front.has(&it.key));
    let is_valid = |cell: &str| match column.name.as_str() {
        "size" => Size::parse(&Value::from(cell)).is_ok(),
        "fit" => Fit::parse(&Value::from(cell)).is_ok(),
        "focus" => FocusMode::parse(&Value::from(cell)).is_ok(),
        "layout" => LAYOUTS.contains(&cell),
        "back" => BACKS.contains(&cell) || (is_picture(cell) && !has_front),
        "sign" | "answer_art" => is_picture(cell),
        "short" => all.iter().any(|other| other.name == "text"),
        _ => false,
    };
    column.fullness() > 0.0 && column.is_plain() && column.filled().all(is_valid)
}

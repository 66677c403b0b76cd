//! Decides which columns are printed, and where each goes on a game's card.

use self::ColumnRole::*;
use super::column::{CellShape, ImportColumn, is_number, length};
use super::pictures::ColumnPictures;
use super::vocabulary::{VOCABULARY, WordList};

/// The most boxes along the foot of one card, and the most short lines above its text.
const MOST_STATS: usize = 8;
const MOST_FACTS: usize = 7;
/// The longest text that still reads as a title, and as a short line.
const TITLE_LENGTH: usize = 45;
const FACT_LENGTH: usize = 40;
/// More copies of a card than this are a count of something else.
const MOST_COPIES: u64 = 200;

/// What a column is used for.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum ColumnRole {
    /// The card's title, or the front of a flash card.
    Title,
    Badge,
    TypeLine,
    /// Its heading joins the type line where it is true.
    Flag,
    /// A short line with its heading as a label.
    Fact,
    Body,
    /// More text, with its heading as a label.
    Paragraph,
    /// Lines such as `property | Range | 60 feet`.
    Commands,
    Flavour,
    /// A box with a number in it.
    Stat,
    SmallPrint,
    /// The back of a flash card.
    Answer,
    /// A line under a question.
    Choice,
    /// Answers to be mixed with the right one under a question.
    WrongAnswers,
    Picture,
    BackPicture,
    /// Its parts have roles of their own.
    Split,
    Color,
    Count,
    /// It has the meaning that cutdeck gives to its heading, as a `size` of `tarot` does.
    Setting,
    /// Not printed, for this reason.
    LeftOut(&'static str),
}

impl ColumnRole {
    /// Whether its cells are printed as words.
    pub fn is_printed(self) -> bool {
        !matches!(
            self,
            Picture | BackPicture | Split | Color | Count | Setting | LeftOut(_)
        )
    }
}

/// The roles so far, one for each column. Each step fills in some that are still open.
#[derive(Clone)]
pub struct RoleAssigner<'a> {
    pub columns: &'a [ImportColumn],
    pub art: Option<&'a ColumnPictures>,
    pub roles: Vec<Option<ColumnRole>>,
}

impl<'a> RoleAssigner<'a> {
    /// With every role open, apart from those of the art and of objects.
    pub fn new(columns: &'a [ImportColumn], art: Option<&'a ColumnPictures>) -> Self {
        let role = |column: &ImportColumn| match column.shape {
            CellShape::Split => Some(Split),
            CellShape::Objects => Some(LeftOut("nested data that a card has no form for")),
            _ => None,
        };
        let mut roles = Vec::from_iter(columns.iter().map(role));
        if let Some(art) = art.filter(|art| !art.is_by_name) {
            roles[art.column] = Some(Picture);
        }
        Self {
            columns,
            art,
            roles,
        }
    }

    /// Settles a column's role.
    pub fn give(&mut self, index: usize, role: ColumnRole) {
        self.roles[index] = Some(role);
    }

    /// The columns that have no role yet.
    pub fn open(&self) -> impl Iterator<Item = (usize, &'a ImportColumn)> {
        let columns = self.columns.iter().enumerate();
        columns.filter(|(index, _)| self.roles[*index].is_none())
    }

    /// The first column with this role.
    pub fn index_of(&self, role: ColumnRole) -> Option<usize> {
        self.roles.iter().position(|it| *it == Some(role))
    }

    /// Whether any column has it.
    pub fn has(&self, role: ColumnRole) -> bool {
        self.roles.contains(&Some(role))
    }

    /// Offers a role to each open column.
    pub fn give_each(&mut self, role_of: impl Fn(&ImportColumn) -> Option<ColumnRole>) {
        for (column, role) in self.columns.iter().zip(&mut self.roles) {
            if role.is_none() {
                *role = role_of(column);
            }
        }
    }

    /// Of the open columns that suit, the one whose heading comes first in `headings`.
    pub fn find_by_heading(
        &self,
        headings: &WordList,
        suits: impl Fn(&ImportColumn) -> bool,
    ) -> Option<usize> {
        let suitable = self.open().filter(|(_, it)| it.is_words() && suits(it));
        let ranked = suitable.filter_map(|(at, column)| Some((headings.rank(&column.key)?, at)));
        ranked.min().map(|(_, index)| index)
    }

    fn give_by_heading(
        &mut self,
        headings: &WordList,
        role: ColumnRole,
        suits: impl Fn(&ImportColumn) -> bool,
    ) {
        if !self.has(role)
            && let Some(index) = self.find_by_heading(headings, suits)
        {
            self.give(index, role);
        }
    }

    fn give_first(&mut self, role: ColumnRole, suits: impl Fn(&ImportColumn) -> bool) {
        let first = self.open().find(|(_, it)| it.is_words() && suits(it));
        if let Some((index, _)) = first.filter(|_| !self.has(role)) {
            self.give(index, role);
        }
    }

    /// Finds the columns that are not words for the player.
    pub fn find_unprinted(&mut self) {
        let before = self.roles.clone();
        let open: Vec<_> = self.open().collect();
        for &(index, column) in &open {
            if let Some(reason) = reason_to_leave_out(column) {
                self.give(index, LeftOut(reason));
            } else if column.is_color() && !is_color_words(column) {
                let role = if self.has(Color) {
                    LeftOut("a second colour")
                } else {
                    Color
                };
                self.give(index, role);
            }
        }
        // If every column would be left out, the links or ids must be what the cards are for.
        if self.open().next().is_none() && self.art.is_none() {
            self.roles = before;
        }
        self.give_by_heading(&VOCABULARY.headings.count, Count, is_copies);
    }

    /// Gives every open column its place on a game's card.
    pub fn assign_game_card(&mut self) {
        let headings = &VOCABULARY.headings;
        if let Some(index) = self
            .columns
            .iter()
            .position(|it| it.shape == CellShape::Script)
        {
            self.give(index, Commands);
        }
        self.give_by_heading(&headings.title, Title, |it| it.fullness() > 0.3);
        self.give_by_heading(&headings.body, Body, |it| !it.is_numeric());
        self.give_by_heading(&headings.weak_title, Title, is_title);
        self.give_by_heading(&headings.flavour, Flavour, |it| it.usual_length() < 300);
        self.give_first(Body, ends_like_a_body);
        self.give_by_heading(&headings.badge, Badge, is_badge);
        self.give_each(|column| line_role(column).filter(|_| column.usual_length() <= FACT_LENGTH));
        self.give_first(Title, is_title);
        self.leave_out_remarks();
        self.give_each(|column| Some(role_by_size(column)));
        self.keep_within(MOST_STATS, Stat, Fact);
        self.keep_within(MOST_FACTS, Fact, Paragraph);

        // A lone paragraph needs no label to tell it from others.
        let texts = self.roles.iter().flatten();
        if texts
            .filter(|it| [Body, Paragraph, Commands].contains(it))
            .count()
            == 1
            && let Some(index) = self.index_of(Paragraph)
            && self.columns[index].is_words()
        {
            self.give(index, Body);
        }
        // Cards that are all numbers are known by their type.
        if !self.has(Title)
            && !self.has(Body)
            && let Some(index) = self.index_of(TypeLine)
        {
            self.give(index, Title);
        }
    }

    /// A plain `Notes` is for the player where the cards have no other text.
    fn leave_out_remarks(&mut self) {
        let is_remarks = |column: &ImportColumn| VOCABULARY.headings.remarks.has(&column.key);
        let is_text = |column: &ImportColumn| !is_remarks(column) && column.longest() > FACT_LENGTH;
        let has_text = self.has(Body) || self.open().any(|(_, column)| is_text(column));
        self.give_each(|column| {
            let is_private = is_remarks(column) && (has_text || column.key.contains('_'));
            is_private.then_some(LeftOut("a designer's notes"))
        });
    }

    /// Moves columns to the role `spare` until no card has more than `most` in the role `full`.
    fn keep_within(&mut self, most: usize, full: ColumnRole, spare: ColumnRole) {
        let mut used = vec![0; self.columns.first().map_or(0, |it| it.cells.len())];
        for (column, role) in self.columns.iter().zip(&mut self.roles) {
            if *role != Some(full) {
                continue;
            }
            let mut rows = column.cells.iter().zip(&used);
            if rows.any(|(cell, used)| !cell.is_empty() && *used == most) {
                *role = Some(spare);
                continue;
            }
            for (cell, used) in column.cells.iter().zip(&mut used) {
                *used += usize::from(!cell.is_empty());
            }
        }
    }
}

fn reason_to_leave_out(column: &ImportColumn) -> Option<&'static str> {
    let headings = &VOCABULARY.headings;
    let key = column.key.as_str();
    let last_word = key.rsplit('_').next().unwrap_or(key);
    let is_code = column.variety() == 1.0 && column.share(|cell| cell.contains(' ')) == 0.0;
    // `faction_id` may be the only place where the faction is named.
    let is_named_group = key != last_word && column.is_category();
    let is_prose = column.share(|cell| cell.split(' ').count() > 3) > 0.5;
    let is_styling = headings.styling.has_part_of(key)
        && key != last_word
        && !["name", "text", "title"].contains(&last_word);

    if column.fullness() == 0.0 {
        Some("empty")
    } else if column.is_unheaded && column.fullness() < 0.2 {
        Some("a few cells with no heading")
    } else if last_word == "alt" && column.is_part() {
        Some("a picture's description")
    } else if column.is_links() {
        Some("web addresses")
    } else if column.is_file_names() {
        Some("files that were not found, or have no place")
    } else if headings.picture.has(key) && key != "symbol" && !is_prose && column.longest() > 4 {
        Some("pictures that were not found")
    } else if is_styling && !is_prose {
        Some("another program's settings")
    } else if (headings.bookkeeping.has(key) || headings.bookkeeping.has(last_word))
        && !is_named_group
        && !is_prose
    {
        Some("bookkeeping")
    } else if (headings.serial.has(key) && is_code)
        || ((column.is_unheaded || key.is_empty()) && column.is_row_number())
    {
        Some("ids")
    } else {
        None
    }
}

/// Whether the column holds everyday colours, such as `Red` and not `DimGray`. The rules may speak
/// of those, so they are printed too.
fn is_color_words(column: &ImportColumn) -> bool {
    let is_plain_heading = VOCABULARY.headings.color.has(&column.key);
    let is_everyday = |cell: &str| {
        let mut colors = VOCABULARY.colors.values();
        colors.any(|words| words.has(&cell.to_lowercase()))
    };
    is_plain_heading && column.share(is_everyday) > 0.7
}

/// Whether most cells are counts. The deck's own check names any that is not.
fn is_copies(column: &ImportColumn) -> bool {
    let few = column
        .copies
        .iter()
        .flatten()
        .filter(|it| **it <= MOST_COPIES);
    few.count() * 2 >= column.filled().count()
        && column.copies.iter().flatten().any(|copies| *copies > 0)
        && (column.name == "count" || column.fullness() >= 0.5)
}

fn is_title(column: &ImportColumn) -> bool {
    column.fullness() > 0.8
        && column.variety() > 0.6
        && (3..=TITLE_LENGTH).contains(&column.usual_length())
        && column.share(|cell| cell.contains(char::is_alphabetic)) > 0.8
        && column.is_plain()
        && !column.is_flag()
}

fn is_badge(column: &ImportColumn) -> bool {
    let fits = |cell: &str| length(&cell.replace(['{', '}'], "")) <= 7;
    column.filled().all(fits) && length(&column.label()) <= 10 && !column.is_flag()
}

/// The role of a column that makes sense without its heading, in a line with others.
pub fn line_role(column: &ImportColumn) -> Option<ColumnRole> {
    let headings = &VOCABULARY.headings;
    let key = column
        .key
        .trim_end_matches("_code")
        .trim_end_matches("_name");
    if !column.is_words() {
        return None;
    }
    if column.is_flag() && !column.is_unheaded {
        return Some(Flag);
    }
    // A number says nothing without its heading, unless it is the card's own.
    let is_credit = headings.small_print.has(key) && !column.is_numeric();
    if (is_credit || headings.numbering.has(key)) && column.longest() <= 60 {
        return Some(SmallPrint);
    }
    let is_type = headings.type_line.has(key) || (column.is_unheaded && column.is_category());
    (is_type && column.share(is_number) < 0.5 && column.longest() <= 70).then_some(TypeLine)
}

fn role_by_size(column: &ImportColumn) -> ColumnRole {
    let label = column.label();
    let label_fits = length(&label) <= 30 && label.split(' ').all(|word| length(word) <= 20);
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let is_figure = column.share(has_digit) > 0.5 || column.longest() <= 2;
    let is_short = |cell: &str| cell.lines().all(|line| length(line) <= 6);
    let most_lines = if column.is_words() { 1 } else { MOST_STATS };
    if column.shape == CellShape::Script {
        LeftOut("a second list of commands")
    } else if is_figure
        && label_fits
        && column.filled().all(is_short)
        && column.most_lines() <= most_lines
    {
        Stat
    } else if column.is_unheaded {
        Paragraph
    } else if column.usual_length() <= FACT_LENGTH && column.longest() <= 3 * FACT_LENGTH {
        Fact
    } else {
        Paragraph
    }
}

/// Whether it holds phrases under a heading such as "Special Ability".
fn ends_like_a_body(column: &ImportColumn) -> bool {
    let last_word = column.key.rsplit('_').next().unwrap_or_default();
    matches!(last_word, "ability" | "effect" | "rules") && column.usual_length() > 15
}

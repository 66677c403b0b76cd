//! Decides what kind of cards a file holds, and where on them each column goes.

use self::ColumnRole::*;
use super::column::{CellShape, ImportColumn, is_number, length};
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
        !matches!(self, Picture | Color | Count | Setting | LeftOut(_))
    }
}

/// The roles so far, one for each column. Each step fills in some that are still open.
pub struct RoleAssigner<'a> {
    columns: &'a [ImportColumn],
    roles: Vec<Option<ColumnRole>>,
}

impl<'a> RoleAssigner<'a> {
    /// With every role open.
    pub fn new(columns: &'a [ImportColumn]) -> Self {
        Self {
            columns,
            roles: vec![None; columns.len()],
        }
    }

    /// Settles a column's role.
    pub fn give(&mut self, index: usize, role: ColumnRole) {
        self.roles[index] = Some(role);
    }

    /// Gives every other column its role.
    pub fn finish(mut self) -> Vec<ColumnRole> {
        self.find_unprinted();
        self.give_by_heading(&VOCABULARY.headings.count, Count, is_copies);
        if let Some((front, back)) = self.flash_card_sides() {
            self.give(front, Title);
            self.give(back, Answer);
            self.give_each(flash_role);
        } else {
            self.assign_game_card();
        }
        self.roles.into_iter().flatten().collect()
    }

    fn open(&self) -> impl Iterator<Item = (usize, &'a ImportColumn)> {
        let columns = self.columns.iter().enumerate();
        columns.filter(|(index, _)| self.roles[*index].is_none())
    }

    fn has(&self, role: ColumnRole) -> bool {
        self.roles.contains(&Some(role))
    }

    fn give_each(&mut self, role_of: impl Fn(&ImportColumn) -> Option<ColumnRole>) {
        for (column, role) in self.columns.iter().zip(&mut self.roles) {
            if role.is_none() {
                *role = role_of(column);
            }
        }
    }

    /// Of the open columns that suit, the one whose heading comes first in `headings`.
    fn find_by_heading(
        &self,
        headings: &WordList,
        suits: impl Fn(&ImportColumn) -> bool,
    ) -> Option<usize> {
        let suitable = self.open().filter(|(_, column)| suits(column));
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
        let first = self.open().find(|(_, column)| suits(column));
        if let Some((index, _)) = first.filter(|_| !self.has(role)) {
            self.give(index, role);
        }
    }

    /// Finds the columns that are not words for the player.
    fn find_unprinted(&mut self) {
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
        if self.open().next().is_none() && !self.has(Picture) {
            self.roles = before;
        }
    }

    /// The front and the back, if these are flash cards.
    fn flash_card_sides(&self) -> Option<(usize, usize)> {
        let headings = &VOCABULARY.headings;
        let open: Vec<_> = self.open().collect();
        let keyed = |key: &str| open.iter().find(|(_, it)| it.key == key).map(|(at, _)| *at);
        let mut languages = open.iter().filter(|it| headings.languages.has(&it.1.key));
        let mut next_language = || languages.next().map(|(index, _)| *index);

        let back = self.find_by_heading(&headings.back, |column| column.fullness() > 0.5);
        let front = self.find_by_heading(&headings.front, |column| column.fullness() > 0.5);
        if let Some(front) = front.or_else(&mut next_language)
            && let Some(back) = back.or_else(&mut next_language)
        {
            return Some((front, back));
        }
        if let (Some(front), Some(back)) = (keyed("q"), keyed("a")) {
            return Some((front, back));
        }
        let is_varied = |column: &ImportColumn| column.variety() > 0.6 && !column.is_numeric();
        // In a game's sheet, `Back` may name the card's pile or a part of a creature.
        let is_answers = |&at: &usize| is_varied(&self.columns[at]) && open.len() <= 4;
        if let Some(back) = keyed("answer").or(keyed("back").filter(is_answers)) {
            let first = open.iter().find(|(at, it)| *at != back && is_varied(it));
            let first = first.map(|(at, _)| *at);
            return Some((
                self.find_by_heading(&headings.title, |_| true).or(first)?,
                back,
            ));
        }
        match open[..] {
            [(front, first), (back, second)] if first.is_unheaded && second.is_unheaded => {
                (first.variety() > 0.6 && second.variety() > 0.6).then_some((front, back))
            }
            _ => None,
        }
    }

    fn assign_game_card(&mut self) {
        let headings = &VOCABULARY.headings;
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
        let is_paragraph = |role: &&mut Option<ColumnRole>| **role == Some(Paragraph);
        let has_body = self.has(Body);
        let mut paragraphs: Vec<_> = self.roles.iter_mut().filter(is_paragraph).collect();
        if let ([only], false) = (&mut paragraphs[..], has_body) {
            **only = Some(Body);
        }
        // Cards that are all numbers are known by their type.
        if !self.has(Title)
            && !self.has(Body)
            && let Some(index) = self.roles.iter().position(|it| *it == Some(TypeLine))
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
    let few = column.copies.iter().filter(|it| **it <= MOST_COPIES);
    few.count() * 2 >= column.filled().count()
        && column.copies.iter().any(|copies| *copies > 0)
        && (column.name == "count" || column.fullness() >= 0.5)
}

fn is_title(column: &ImportColumn) -> bool {
    column.fullness() > 0.8
        && column.variety() > 0.6
        && (3..=TITLE_LENGTH).contains(&column.usual_length())
        && column.share(|cell| cell.contains(char::is_alphabetic)) > 0.8
        && column.shape == CellShape::Plain
        && !column.is_flag()
}

fn is_badge(column: &ImportColumn) -> bool {
    let fits = |cell: &str| length(&cell.replace(['{', '}'], "")) <= 7;
    column.filled().all(fits) && length(&column.label()) <= 10 && !column.is_flag()
}

/// The role of a column that makes sense without its heading, in a line with others.
fn line_role(column: &ImportColumn) -> Option<ColumnRole> {
    let headings = &VOCABULARY.headings;
    let key = column
        .key
        .trim_end_matches("_code")
        .trim_end_matches("_name");
    if column.is_flag() && !column.is_unheaded {
        return Some(Flag);
    }
    if headings.small_print.has(key) && column.longest() <= 60 {
        return Some(SmallPrint);
    }
    let is_type = headings.type_line.has(key) || (column.is_unheaded && column.is_category());
    (is_type && column.share(is_number) < 0.5 && column.longest() <= 70).then_some(TypeLine)
}

fn role_by_size(column: &ImportColumn) -> ColumnRole {
    let label = column.label();
    let label_fits = length(&label) <= 12 && label.split(' ').all(|word| length(word) <= 10);
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let is_figure = column.share(has_digit) > 0.5 || column.longest() <= 2;
    if is_figure && column.longest() <= 6 && label_fits {
        Stat
    } else if column.is_unheaded {
        Paragraph
    } else if column.usual_length() <= FACT_LENGTH && column.longest() <= 3 * FACT_LENGTH {
        Fact
    } else {
        Paragraph
    }
}

/// Whatever might give the answer away goes on the back.
fn flash_role(column: &ImportColumn) -> Option<ColumnRole> {
    let headings = &VOCABULARY.headings;
    let key = column.key.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_lettered = |letter: &str| key.strip_prefix("answer_") == Some(letter);
    let role = if key == "tags" {
        LeftOut("bookkeeping")
    } else if headings.wrong_answers.has_part_of(key) {
        WrongAnswers
    } else if headings.choices.has(key.split('_').next().unwrap_or(key))
        || headings.choices.iter().any(is_lettered)
    {
        Choice
    } else if ["part_of_speech", "pos"].contains(&key) || column.is_flag() {
        Fact
    } else {
        line_role(column).unwrap_or(Fact)
    };
    Some(role)
}

/// Whether it holds phrases under a heading such as "Special Ability".
fn ends_like_a_body(column: &ImportColumn) -> bool {
    let last_word = column.key.rsplit('_').next().unwrap_or_default();
    matches!(last_word, "ability" | "effect" | "rules") && column.usual_length() > 15
}

//! Which kinds of deck a file suits, and the roles of its columns in each.

use super::column::{CellShape, ImportColumn};
use super::roles::ColumnRole::{self, *};
use super::roles::{RoleAssigner, line_role};
use super::vocabulary::VOCABULARY;
use super::{DeckKind, kinds_hint};
use crate::base::diag::{Diagnostic, Result, error, hint, list};

const KINDS: [DeckKind; 6] = [
    DeckKind::Finished,
    DeckKind::Game,
    DeckKind::Trumps,
    DeckKind::Flash,
    DeckKind::Memory,
    DeckKind::List,
];
/// The longest words on a memory card, and the longest text on a trumps card.
const MEMORY_LENGTH: usize = 45;
const BLURB_LENGTH: usize = 220;
const NO_PLACE: ColumnRole = LeftOut("no place on this kind of card");

impl RoleAssigner<'_> {
    /// The kind that is `wanted`, or else the likeliest, and then the others that fit.
    pub fn kinds(&self, wanted: Option<DeckKind>, file: &str) -> Result<Vec<DeckKind>> {
        let mut kinds = KINDS.to_vec();
        kinds.retain(|kind| self.roles_in(*kind).is_some());
        let Some(game) = self.roles_in(DeckKind::Game) else {
            let fault = error!(NoCards, "`{file}` has no words or pictures for a card");
            return Err(fault.hint("give each row a name"));
        };
        let Some(kind) = wanted.or_else(|| self.likeliest(&game)) else {
            let fault = error!(
                Unsettled,
                "are the pictures of `{file}` whole cards, or art?"
            );
            return Err(fault.hint(hint!["say what to make, with ", kinds_hint(&kinds)]));
        };
        if !kinds.contains(&kind) {
            return Err(self
                .refusal(kind, file)
                .hint(hint!["use ", kinds_hint(&kinds)]));
        }
        kinds.sort_by_key(|other| *other != kind);
        Ok(kinds)
    }

    /// A role for each column, if the file suits the kind.
    pub fn roles_in(&self, kind: DeckKind) -> Option<Vec<ColumnRole>> {
        let mut own = self.clone();
        match kind {
            DeckKind::Game => own.assign_game_card(),
            DeckKind::Trumps => own.assign_trumps()?,
            DeckKind::Flash => own.assign_flash(self.headed_sides().or(self.any_sides())?),
            DeckKind::List => own.assign_list()?,
            DeckKind::Memory | DeckKind::Finished => own.assign_name(kind)?,
        }
        let roles = Vec::from_iter(own.roles.into_iter().flatten());
        (self.art.is_some() || roles.iter().any(|role| role.is_printed())).then_some(roles)
    }

    /// `None` if the pictures may be finished cards.
    fn likeliest(&self, game: &[ColumnRole]) -> Option<DeckKind> {
        if self.headed_sides().is_some() {
            return Some(DeckKind::Flash);
        }
        let count = |roles: &[ColumnRole]| game.iter().filter(|it| roles.contains(it)).count();
        let printed = game.iter().filter(|role| role.is_printed()).count();
        let is_one_text = count(&[Title, Body]) == 1
            && count(&[Title, Body, TypeLine, SmallPrint]) == printed
            && count(&[Setting]) == 0
            && self.columns.iter().all(|it| it.name != "suit");
        let Some(art) = self.art else {
            return Some(if is_one_text {
                DeckKind::List
            } else {
                DeckKind::Game
            });
        };
        let has_backs = self.has(BackPicture) || self.columns.iter().any(|it| it.name == "back");
        if printed == count(&[Title]) && (printed == 0 || self.has(Count) || has_backs) {
            return None;
        }
        // A project often keeps its rendered cards under their names.
        if art.is_by_name && art.missing.is_empty() && art.look_like_cards() {
            return None;
        }
        if is_one_text && art.is_by_name && !self.has(Count) {
            return Some(DeckKind::Flash);
        }
        Some(DeckKind::Game)
    }

    fn refusal(&self, kind: DeckKind, file: &str) -> Diagnostic {
        let needs = match (kind, self.art) {
            (DeckKind::Finished, Some(art)) if !art.missing.is_empty() => {
                &format!("a picture for {}", list(&art.missing))
            }
            (DeckKind::Finished, _) => "a picture for every row",
            (DeckKind::Trumps, _) => "two rows or more, with a name and two headed numbers",
            (DeckKind::Flash, _) => "two columns, or words with pictures",
            (DeckKind::Memory, _) => "pictures, or a column of short words",
            _ => "a column of words",
        };
        let kind = kind.word();
        error!(
            Usage,
            "`{file}` makes no `{kind}` deck, which needs {needs}"
        )
    }

    /// The words of the front and of the back, where the headings say that these are flash cards.
    /// A side with no words has a picture.
    fn headed_sides(&self) -> Option<[Option<usize>; 2]> {
        let headings = &VOCABULARY.headings;
        let open: Vec<_> = self.open().collect();
        let keyed = |key: &str| open.iter().find(|(_, it)| it.key == key).map(|(at, _)| *at);
        let mut languages = open.iter().filter(|it| headings.languages.has(&it.1.key));
        let mut next_language = || languages.next().map(|(index, _)| *index);
        let is_varied = |at: &usize| self.columns[*at].is_varied();
        let is_full = |column: &ImportColumn| column.fullness() > 0.5;

        let front = self.find_by_heading(&headings.front, is_full);
        let front = front.or_else(&mut next_language);
        let back = self.find_by_heading(&headings.back, is_full);
        let back = back.or(keyed("q").and(keyed("a"))).or_else(next_language);
        let is_front = |at: usize| headings.front.has(&self.columns[at].key);
        match (front, back, &open[..]) {
            (Some(_), Some(_), _) => Some([front, back]),
            (Some(_), None, _) => self
                .index_of(BackPicture)
                .filter(is_varied)
                .and(Some([front, None])),
            (None, Some(_), _) if self.index_of(Picture).is_some_and(is_front) => {
                Some([None, back])
            }
            // In a game's sheet, `Back` may name the card's pile or a part of a creature.
            (None, Some(at), _) => {
                let is_answer = back == keyed("answer")
                    || (back == keyed("back") && is_varied(&at) && open.len() <= 4);
                let mut others = open.iter().map(|(other, _)| *other).filter(|it| *it != at);
                let title = self.find_by_heading(&headings.title, |_| true);
                let front = title.or(others.find(is_varied));
                (is_answer && (front.is_some() || self.art.is_some())).then_some([front, back])
            }
            (_, _, [first, second]) => {
                let is_side = |it: &ImportColumn| it.is_unheaded && it.variety() > 0.6;
                (is_side(first.1) && is_side(second.1)).then_some([Some(first.0), Some(second.0)])
            }
            _ => None,
        }
    }

    /// A picture and its name, or else the title and the next column.
    fn any_sides(&self) -> Option<[Option<usize>; 2]> {
        let title = self.title()?;
        if self.art.is_some() {
            return Some([None, Some(title)]);
        }
        let body = self.find_by_heading(&VOCABULARY.headings.body, |it| it.fullness() > 0.5);
        let mut others = body.into_iter().chain(self.texts());
        Some([Some(title), Some(others.find(|at| *at != title)?)])
    }

    /// The open columns that hold words on most rows.
    fn texts(&self) -> impl Iterator<Item = usize> {
        let is_text = |it: &ImportColumn| it.is_words() && it.fullness() > 0.5 && !it.is_flag();
        self.open()
            .filter(move |(_, it)| is_text(it))
            .map(|(at, _)| at)
    }

    /// The column that best names the cards.
    fn title(&self) -> Option<usize> {
        let headed = self.find_by_heading(&VOCABULARY.headings.title, |it| it.fullness() > 0.3);
        let pictured = self.art.filter(|art| art.is_by_name).map(|art| art.column);
        let varied = self.texts().find(|at| self.columns[*at].is_varied());
        let title = headed.or(pictured).or(varied).or(self.texts().next());
        title.filter(|at| self.roles[*at].is_none())
    }

    fn assign_flash(&mut self, sides: [Option<usize>; 2]) {
        for (side, role) in sides.into_iter().zip([Title, Answer]) {
            if let Some(index) = side {
                self.give(index, role);
            }
        }
        self.give_each(|column| Some(flash_role(column)));
    }

    fn assign_trumps(&mut self) -> Option<()> {
        let title = self
            .title()
            .filter(|at| self.columns[*at].cells.len() > 1)?;
        self.give(title, Title);
        let figures = self.open().filter(|(_, column)| is_comparable(column));
        (figures.map(|(_, it)| it.most_lines()).sum::<usize>() > 1).then_some(())?;
        self.give_each(|column| is_comparable(column).then_some(Stat));
        let compared = self.roles.clone();
        self.assign_game_card();
        for (index, column) in self.columns.iter().enumerate() {
            match self.roles[index]? {
                _ if compared[index].is_some() => self.roles[index] = compared[index],
                Commands => self.give(index, NO_PLACE),
                Body | Paragraph | Flavour if column.usual_length() > BLURB_LENGTH => {
                    self.give(index, LeftOut("too long for this kind of card"));
                }
                Stat | Badge | Paragraph => self.give(index, Fact),
                _ => {}
            }
        }
        Some(())
    }

    fn assign_list(&mut self) -> Option<()> {
        let first = self.title();
        self.assign_game_card();
        let text = self.index_of(Body).or(self.index_of(Title)).or(first)?;
        self.columns[text].is_words().then_some(())?;
        for role in self.roles.iter_mut().flatten() {
            *role = match *role {
                Title => TypeLine,
                TypeLine | SmallPrint => *role,
                other if other.is_printed() || other == Picture => NO_PLACE,
                other => other,
            };
        }
        self.give(text, Body);
        Some(())
    }

    /// A memory card and a finished one have a picture and a name at most.
    fn assign_name(&mut self, kind: DeckKind) -> Option<()> {
        let is_finished = kind == DeckKind::Finished;
        let is_short =
            |at: &usize| is_finished || self.columns[*at].usual_length() <= MEMORY_LENGTH;
        let title = self.title().filter(is_short);
        let is_pictured = self.art.is_some_and(|art| {
            art.missing.is_empty() && self.columns[art.column].fullness() == 1.0
        });
        (is_pictured || (!is_finished && title.is_some())).then_some(())?;
        let spare = if is_finished { Color } else { Count };
        for role in &mut self.roles {
            *role = role.filter(|it| *it != spare).or(Some(NO_PLACE));
        }
        if let Some(index) = title {
            self.give(index, Title);
        }
        Some(())
    }
}

/// Whether it gives most rows a labelled number, with or without a unit.
fn is_comparable(column: &ImportColumn) -> bool {
    let is_figure = |line: &str| {
        let bare = line.trim_start_matches(|c: char| !c.is_alphanumeric());
        bare.starts_with(|c: char| c.is_ascii_digit()) && line.chars().count() <= 18
    };
    column.share(|cell| cell.lines().all(is_figure)) >= 0.7
        && column.fullness() >= 0.6
        && !column.is_unheaded
        && column.shape != CellShape::List
        && line_role(column).is_none()
}

/// Whatever might give the answer away goes on the back.
fn flash_role(column: &ImportColumn) -> ColumnRole {
    let headings = &VOCABULARY.headings;
    let key = column.key.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_lettered = |letter: &str| key.strip_prefix("answer_") == Some(letter);
    if key == "tags" {
        LeftOut("bookkeeping")
    } else if column.shape == CellShape::Script {
        NO_PLACE
    } else if headings.wrong_answers.has_part_of(key) && column.is_words() {
        WrongAnswers
    } else if headings.choices.has(key.split('_').next().unwrap_or(key))
        || headings.choices.iter().any(is_lettered)
    {
        Choice
    } else if ["part_of_speech", "pos"].contains(&key) || column.is_flag() {
        Fact
    } else {
        line_role(column).unwrap_or(Fact)
    }
}

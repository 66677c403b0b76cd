//! Anki's "Notes in Plain Text": a card for each note, or for each cloze deletion in one.

mod cloze;
mod field;
mod header;

use std::collections::BTreeSet;

use super::grid::{CellGrid, too_large};
use super::{DataFormat, DataOptions, DataRow, delimited};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, list, note, plural, warning};
use crate::base::limits;
use crate::source::Place;
use cloze::Cloze;
use header::{AnkiColumn, AnkiHeader};

/// The columns for the first picture of a note's first field, and of its second.
const PICTURES: [&str; 2] = ["art", "answer_art"];

/// The notes of a file that has Anki's header.
pub fn after_header(text: &str) -> Option<&str> {
    let header = AnkiHeader::read(text);
    header.is_from_anki().then_some(header.notes)
}

/// Whether the text has marks that Anki writes and Quizlet does not.
pub fn has_markup(text: &str) -> bool {
    let marks = ["[sound:", "{{c1::", "<br", "<div", "<img ", "<b>", "&nbsp;"];
    marks.iter().any(|mark| text.contains(mark))
}

/// The file's cards, with their fields as card text.
pub fn read(text: &str, place: &Place, options: &DataOptions, report: &Report) -> Result<CellGrid> {
    let span = place.span();
    let header = AnkiHeader::read(text);
    let separator = match options.separator {
        Some(given) => delimited::single_byte(given)?,
        None => header.separator(&span)?,
    };
    let mut notes = delimited::commented_rows(header.notes, separator, header.line_count(), &span)?;
    leave_out_occlusions(&mut notes, &span, report)?;
    let width = notes.iter().map(|note| note.cells.len()).max().unwrap_or(0);
    let mut columns = header.columns(width, separator, &span)?;
    // A cloze note needs a second field, for its answer.
    if columns.iter().all(|column| column.field != Some(1)) && text.contains("{{c") {
        columns = header.columns(columns.len() + 1, separator, &span)?;
    }

    if columns.len() == 1 {
        let hint = "if the notes have answers, mend the #separator line, or give `from` a \
                    `separator`; if not, remove the header and write format = \"list\"";
        let lone = note!(GuessedColumns, "each note of `{place}` has only one field");
        report.push(lone.at(&span).hint(hint));
    }

    check_size(&notes, &columns)?;

    let html = header.get("html");
    let mut reader = NoteReader {
        columns: &columns,
        is_html: html.map_or(has_markup(text), |it| it.eq_ignore_ascii_case("true")),
        art_home: options.art_home.cloned().unwrap_or_else(|| place.parent()),
        options,
        span: &span,
        sounds: Vec::new(),
        hidden: Vec::new(),
        lost: Vec::new(),
        grid: CellGrid::default(),
    };
    for note in &notes {
        reader.add_note(note)?;
    }
    report.extend(reader.sound_note());
    report.extend(reader.hidden_note());
    report.extend(reader.picture_note());
    Ok(reader.finish())
}

/// Each deletion copies its note, so the copies are counted before any is made.
fn check_size(notes: &[DataRow], columns: &[AnkiColumn]) -> Result<()> {
    let (mut cards, mut bytes) = (0, 0);
    for note in notes {
        let copies = card_numbers(&clozes(&note.cells, columns)).len().max(1);
        let length: usize = note.cells.iter().map(String::len).sum();
        cards += copies;
        // A text with deletions is on both sides.
        bytes += if copies > 1 {
            copies * length * 2
        } else {
            length
        };
        if bytes as u64 > limits::SOURCE_BYTES || cards * columns.len() > limits::CELLS {
            return Err(too_large());
        }
    }
    Ok(())
}

/// The fields of a note that have deletions, each with its column.
fn clozes<'a>(cells: &'a [String], columns: &[AnkiColumn]) -> Vec<(usize, Cloze<'a>)> {
    let cells = cells.iter().zip(columns).enumerate();
    let fields = cells.filter(|(_, (_, column))| column.field.is_some());
    Vec::from_iter(fields.filter_map(|(index, (cell, _))| Some((index, Cloze::read(cell)?))))
}

fn card_numbers(clozes: &[(usize, Cloze)]) -> BTreeSet<u32> {
    clozes.iter().flat_map(|(_, it)| it.numbers()).collect()
}

/// HTML with a line for each of the parts that is not blank.
fn lines(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.trim().is_empty());
    parts.join("<br>")
}

/// Takes out the notes that hide parts of a picture, whose fields hold only the shapes' positions.
fn leave_out_occlusions(notes: &mut Vec<DataRow>, span: &Span, report: &Report) -> Result<()> {
    let is_occlusion = |note: &mut DataRow| {
        note.filled()
            .any(|(_, it)| it.contains("::image-occlusion:"))
    };
    let left_out = Vec::from_iter(notes.extract_if(.., is_occlusion));
    let Some(first) = left_out.first() else {
        return Ok(());
    };
    let hint = "to print one, save its picture with the parts covered, and put that in a Basic \
                note; otherwise leave these notes out of the export";
    if notes.is_empty() {
        let fault = error!(
            NoCards,
            "every note is an image occlusion, which cannot be printed"
        );
        return Err(fault.hint(hint));
    }
    let notes = plural(left_out.len(), "image occlusion note");
    let fault = warning!(LeftOut, "no card is made for {notes}");
    report.push(fault.at(&first.start(span)).hint(hint));
    Ok(())
}

struct NoteReader<'a> {
    columns: &'a [AnkiColumn],
    is_html: bool,
    art_home: Place,
    options: &'a DataOptions<'a>,
    span: &'a Span,
    /// The cells that have a sound.
    sounds: Vec<Span>,
    /// The cells that have hidden words.
    hidden: Vec<Span>,
    /// The pictures that no card will show.
    lost: Vec<(String, Span)>,
    grid: CellGrid,
}

impl NoteReader<'_> {
    fn add_note(&mut self, note: &DataRow) -> Result<()> {
        let mut cells = note.cells.clone();
        cells.resize(self.columns.len(), String::new());
        for (cell, column) in cells.iter_mut().zip(self.columns) {
            if column.field.is_some() && !self.is_html {
                *cell = field::as_html(cell);
            }
        }
        let column_of = |field| self.columns.iter().position(|it| it.field == Some(field));
        let Some((front, back)) = column_of(0).zip(column_of(1)) else {
            return self.add_card(note, &cells);
        };
        let clozes = clozes(&cells, self.columns);
        if clozes.is_empty() {
            return self.add_card(note, &cells);
        }
        for number in card_numbers(&clozes) {
            let mut card = cells.clone();
            let (mut questions, mut answers) = (Vec::new(), Vec::new());
            for (index, cloze) in &clozes {
                let (question, answer) = cloze.sides(number);
                questions.push(question);
                answers.push(answer);
                card[*index].clear();
            }
            // A first field with no deletion is a title, and such a second one is a remark.
            questions.insert(0, card[front].clone());
            answers.push(card[back].trim().to_owned());
            card[front] = lines(questions);
            card[back] = lines(answers);
            self.add_card(note, &card)?;
        }
        Ok(())
    }

    fn add_card(&mut self, note: &DataRow, cells: &[String]) -> Result<()> {
        let mut row = DataRow::new(note.number, Vec::new());
        row.width = note.width;
        for (index, (cell, column)) in cells.iter().zip(self.columns).enumerate() {
            let text = match column.field {
                Some(field) => self.read_field(cell, field, note.span(self.span, index), &mut row),
                None => cell.clone(),
            };
            row.set(index, text);
        }
        self.grid.push(row)
    }

    /// The field's text. Its picture goes into the row's column for that.
    fn read_field(&mut self, html: &str, field: usize, span: Span, row: &mut DataRow) -> String {
        let content = field::read(html);
        let is_wordless = content.text.is_empty() && !html.trim().is_empty();
        for (index, name) in content.pictures.into_iter().enumerate() {
            let has_place = index == 0 && field < PICTURES.len();
            match self.find_picture(&name).filter(|_| has_place) {
                Some(path) => row.set(self.columns.len() + field, path),
                None => self.lost.push((name, span.clone())),
            }
        }
        if content.has_hidden_words {
            self.hidden.push(span.clone());
        }
        if content.has_sound {
            self.sounds.push(span);
        }
        // Every card needs a name, and the picture's file name would give the answer away.
        if field == 0 && is_wordless {
            return "?".to_owned();
        }
        content.text
    }

    /// The path of a picture that is beside the export, or in a copy of Anki's folder there.
    fn find_picture(&self, name: &str) -> Option<String> {
        let path = self.options.path;
        let beside = &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        let paths = [
            format!("{beside}{name}"),
            format!("{beside}collection.media/{name}"),
            name.to_owned(),
        ];
        let is_plain_name = !name.contains(['/', '\\']);
        let is_there = |path: &String| is_plain_name && self.art_home.join(path).is_file();
        paths.into_iter().find(is_there)
    }

    fn hidden_note(&self) -> Option<Diagnostic> {
        let fields = plural(self.hidden.len(), "field");
        let hidden = note!(LeftOut, "hidden words or MathML are left out of {fields}");
        let hint = "to print them, type them in the field as plain words";
        Some(hidden.at(self.hidden.first()?).hint(hint))
    }

    fn sound_note(&self) -> Option<Diagnostic> {
        let first = (self.sounds.first()).filter(|_| self.options.format.is_none())?;
        let fields = plural(self.sounds.len(), "field");
        let hint = format!(
            "to accept that, write {}",
            self.options.line_as(DataFormat::Anki)
        );
        let silent = note!(LeftOut, "sounds are left out of {fields}");
        Some(silent.at(first).hint(hint))
    }

    fn picture_note(&self) -> Option<Diagnostic> {
        let (_, first) = self.lost.first()?;
        let shown = |name: &str| format!("`{}`", &name[..name.floor_char_boundary(60)]);
        let names = list(self.lost.iter().map(|(name, _)| shown(name)));
        let hint = "copy Anki's collection.media folder beside this file. Only the first picture \
                    of each of a note's first two fields is used";
        let lost = note!(LeftOut, "pictures are left out: {names}");
        Some(lost.at(first).hint(hint))
    }

    /// The grid, with the picture columns that some card fills.
    fn finish(mut self) -> CellGrid {
        let mut headings: Vec<String> = self.columns.iter().map(|it| it.heading.clone()).collect();
        for name in PICTURES {
            let is_filled = |row: &DataRow| !row.cell(headings.len()).is_empty();
            let is_used = self.grid.rows.iter().any(is_filled);
            headings.push(if is_used { name } else { "" }.to_owned());
        }
        self.grid.headings = Some(DataRow::above(&self.grid.rows, headings));
        self.grid
    }
}

//! New flash cards from a folder: each picture in front, and the word in its name behind.

use super::card_table::CardTable;
use super::memory_game::path_of;
use super::new_deck::with_schema_line;
use super::quoting::string;
use super::{Import, ImportSummary, NewDeck};
use crate::base::diag::{Report, Result, error, hint, list, plural};
use crate::deck::{Photo, PhotoFolder};
use crate::fonts::Fonts;
use crate::layout::Shaper;

impl Import<'_> {
    /// A card for each picture. One whose name holds no word has a blank back.
    pub(super) fn flash_cards(&self, report: &Report) -> Result<NewDeck> {
        let folder = self.file;
        let album = PhotoFolder::read(folder, |_| false, report)?;
        let photos = Vec::from_iter(album.photos.iter().filter(|it| !it.is_unused()));
        let words = Vec::from_iter(photos.iter().map(|photo| photo.title()));
        if words.iter().all(String::is_empty) {
            let fault = error!(MissingValue, "no picture in `{folder}` is named for a word");
            return Err(fault.hint("name each for what it shows, as in apple.jpg"));
        }

        let mut new = NewDeck::default();
        let mut summary = summary(&photos, &words);
        summary.headline = format!(
            "{} from {folder}",
            plural(photos.len(), "two-sided flash card")
        );
        let others = album.counted_once().into_iter().chain(album.left_out());
        summary
            .places
            .extend(others.map(|(heading, files)| vec![heading.into(), files]));
        new.summary = Some(summary);

        let mut table = CardTable::of_pictures(photos.iter().map(|it| path_of(it)).collect());
        let as_text = |word: String| word.replace('*', r"\*").replace('{', r"\{");
        table.add_words("word", words.into_iter().map(as_text).collect());
        let entry = table.write(&mut new);
        new.copy_photos(photos)?;
        Ok(new.with_deck_file(with_schema_line(&deck_text(self.title, &entry))))
    }
}

fn deck_text(title: &str, entry: &str) -> String {
    format!(
        r##"name = {}

[card]
size = "88.9x63.5mm"
layout = "flash-front"
back = "flash-back"

# Each row is a card. Change its word there.
{entry}name = "{{{{ word or 'Picture ' ~ card.number }}}}"

[layouts.flash-back]
extends = "flash-back"
let = {{ words = "{{{{ word }}}}" }}
"##,
        string(title)
    )
}

fn summary(photos: &[&Photo], words: &[String]) -> ImportSummary {
    let mut summary = ImportSummary::default();
    let written = Vec::from_iter(words.iter().filter(|word| !word.is_empty()));
    summary.places.push(vec!["Words".into(), list(&written)]);
    let blank = photos.iter().zip(words).filter(|(_, it)| it.is_empty());
    let blank = list(blank.map(|(photo, _)| &photo.path));
    if !blank.is_empty() {
        summary.places.push(vec!["No word".into(), blank]);
        let line = "A picture with no word has a blank back. Type its word in cards.csv.";
        summary.to_do.push(line.into());
    }
    let fonts = Fonts::bundled();
    let mut shaper = Shaper::new(&fonts, "en");
    let foreign = list(written.iter().filter(|word| !shaper.can_set(word)));
    if !foreign.is_empty() {
        let line = "The bundled fonts lack some letters, so add a font under [fonts] for ";
        summary.to_do.push(hint![line, foreign, "."]);
    }
    summary
}

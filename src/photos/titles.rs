//! Keeps a file's name off its card where no font of the deck could print it.
//!
//! A caption that cannot be printed is an error, since the user asked for it. A file's name was
//! only offered, and must not stop a build.

use crate::base::diag::{Report, note};
use crate::deck::{self, DeckSelection, PictureSettings};
use crate::fonts::Fonts;
use crate::frame::Palette;
use crate::source::Place;

/// Gives an empty caption to each replacement picture whose name has a letter that the fonts lack.
pub fn drop_unprintable_titles(deck_file: &Place, selection: &mut DeckSelection, report: &Report) {
    let folders = &selection.artwork.replacements;
    let mut files = folders.iter().flat_map(|folder| folder.files.values());
    if files.all(|file| file.stem().is_ascii()) {
        return;
    }
    // The load that follows reports any fault of the deck or its fonts.
    let unheard = Report::default();
    let Some(deck) = deck::load(deck_file, selection, &unheard) else {
        return;
    };
    let fonts = Fonts::load(&deck.fonts, &deck.home, Palette::Full, &unheard);
    for folder in &mut selection.artwork.replacements {
        for (name, file) in &folder.files {
            let title = deck.gallery.choose(&format!("{name}.png")).title;
            let has_caption = folder
                .settings
                .get(name)
                .is_some_and(|own| own.caption.is_some());
            if has_caption || fonts.can_print(&title) {
                continue;
            }
            let none = || PictureSettings::none(file.span());
            let settings = folder.settings.entry(name.clone()).or_insert_with(none);
            settings.caption = Some(String::new());
            let left_off = note!(
                MissingGlyph,
                "the name of `{file}` is not printed, since the deck's fonts lack its letters"
            );
            let hint = "give it a `caption` in art.toml, or give the deck a `fallback` font";
            report.push(left_off.hint(hint));
        }
    }
}

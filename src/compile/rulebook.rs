//! Gets a rulebook into print in spite of its faults. Its user did not write it, and has no deck
//! file in which to mend it.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use rayon::prelude::*;

use crate::base::diag::{
    Diagnostic, DiagnosticKind, Hint, Report, Setting, Span, error, hint, list, note, plural,
    warning,
};
use crate::base::geom::Length;
use crate::deck::{Deck, FamilyChoice, PICTURE_FORMATS, RulesDocument};
use crate::fonts::Fonts;
use crate::frame::Palette;
use crate::layout::Shaper;
use crate::picture::Pictures;
use crate::picture::bitmap::Bitmap;

/// A script, and then symbols that no one font has all of, may each take a search.
const FONT_SEARCHES: usize = 3;
/// With more of its letters missing than one in so many, a rulebook cannot be read.
const LETTERS_FOR_A_GAP: usize = 20;

const OTHER_FONTS: &str = "another computer may have other fonts, and make other pages";
const INSTALL_FONT: &str = "install a font for their language, such as one of the Noto Sans family";

/// Warns of each picture that cannot be printed in rules that are no template, and marks its place.
pub fn mark_lost_pictures(deck: &mut Deck, pictures: &Pictures, report: &Report) {
    let mut lost = BTreeSet::new();
    let documents = deck.rules.iter().chain(&deck.reference);
    for document in documents.filter(|document| !document.is_template) {
        let shown = document.pictures();
        let faults = shown
            .par_iter()
            .map(|it| picture_fault(it.0, deck, pictures));
        for (&(path, span), fault) in shown.iter().zip(faults.collect::<Vec<_>>()) {
            if let Some(fault) = fault
                && lost.insert(path.to_owned())
            {
                report.push(fault.at(span));
            }
        }
    }
    let documents = deck.rules.iter_mut().chain(&mut deck.reference);
    for document in documents.filter(|document| !document.is_template && !lost.is_empty()) {
        document.mark_lost_pictures(&lost, &deck.words.picture);
    }
}

/// A file that may not be read is never opened, since that would fail the run. A link that leads
/// out fails it anyway, with the host's own error.
fn picture_fault(path: &str, deck: &Deck, pictures: &Pictures) -> Option<Diagnostic> {
    const LEFT_OUT: &str = "so its description is printed in its place";
    let (file, _) = deck.gallery.locate(path);
    if path.starts_with("data:") || path.starts_with("//") || file.web_address_error().is_some() {
        let fault = warning!(
            LeftOut,
            "this picture is on the web, or is no file, {LEFT_OUT}"
        );
        return Some(
            fault.hint("save it beside the rules, and give its name in place of the address"),
        );
    }
    Some(match file.world().find(file.path()) {
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            let fault = warning!(LeftOut, "`{path}` may not be read, {LEFT_OUT}");
            fault.hint(outside_hint())
        }
        Err(_) => warning!(MissingFile, "cannot find the picture `{path}`, {LEFT_OUT}")
            .hint("put the file there, starting from the folder of the rules, or remove this"),
        Ok(_) => {
            let cause = damage(path, pictures)?;
            let hint = format!("save it again as {PICTURE_FORMATS}, or remove it");
            warning!(UnreadableFile, "{cause}; {LEFT_OUT}").hint(hint)
        }
    })
}

/// Why a picture cannot be read. A JPEG's damage would otherwise show only as it is written.
fn damage(path: &str, pictures: &Pictures) -> Option<String> {
    let picture = match pictures.get(path) {
        Ok(picture) => picture,
        Err(fault) => return Some(fault.message),
    };
    let (image, _) = picture.bitmap_image()?;
    let cause = image.data::<Bitmap>()?.verify().err()?;
    Some(format!(
        "cannot read the picture `{}`: {cause}",
        picture.file
    ))
}

fn outside_hint() -> Hint {
    let start = "rules read only in their git repository or else their own folder. Copy the file \
                 there; or, if you trust them, name its folder with ";
    hint![start, Setting::Root]
}

/// Falls back on installed fonts for what the bundled ones lack, and marks what none has.
pub fn find_fonts(deck: &mut Deck, fonts: &mut Fonts, report: &Report) {
    let Some(rules) = &mut deck.rules else {
        return;
    };
    let characters = rules.characters();
    let mut lacking = Vec::from_iter(characters.keys().copied());
    let mut added: Vec<String> = Vec::new();
    for search in 0..=FONT_SEARCHES {
        // Fonts remember what they were asked for in vain, so these are not the ones to print with.
        let tried = Fonts::load(&deck.fonts, &deck.home, Palette::Full, &Report::default());
        let mut shaper = Shaper::new(&tried, &deck.language);
        lacking.retain(|c| !c.is_ascii_graphic() && !can_set(*c, &mut shaper));
        let mut wanted = tried.wanted(&deck.language, &**deck.home.world());
        wanted.retain(|name| !added.contains(name));
        if wanted.is_empty() || search == FONT_SEARCHES {
            break;
        }
        for name in BTreeSet::from_iter(wanted) {
            deck.fonts.fallback.push(FamilyChoice {
                regular: Some((name.clone(), deck.name_span.clone())),
                ..FamilyChoice::default()
            });
            added.push(name);
        }
    }
    if !added.is_empty() {
        *fonts = Fonts::load(&deck.fonts, &deck.home, Palette::Full, report);
        let names = list(added);
        let used = note!(
            FontSubstituted,
            "what cutdeck's own fonts lack is set in {names}"
        );
        report.push(used.hint(OTHER_FONTS));
    }

    let letters = |among: &dyn Fn(&char) -> bool| -> usize {
        let counted = characters
            .iter()
            .filter(|(c, _)| c.is_alphabetic() && among(c));
        counted.map(|(_, (count, _))| count).sum()
    };
    let lost_letters = letters(&|c| lacking.binary_search(c).is_ok());
    if let Some(first) = lacking.iter().find(|c| c.is_alphabetic())
        && lost_letters > LETTERS_FOR_A_GAP.max(letters(&|_| true) / LETTERS_FOR_A_GAP)
    {
        let fault = error!(
            MissingGlyph,
            "no font has the letters of these rules, such as `{first}`"
        );
        report.push(fault.at(&characters[first].1).hint(INSTALL_FONT));
    } else {
        report.extend(lacking.iter().map(|c| no_glyph(*c, &characters[c])));
    }
    if !lacking.is_empty() {
        rules.mark_characters(&lacking);
    }
}

fn can_set(character: char, shaper: &mut Shaper) -> bool {
    let label = shaper.label(&character.to_string(), Length::ZERO);
    label.faults().is_empty()
}

fn no_glyph(character: char, (count, block): &(usize, Span)) -> Diagnostic {
    let (code, places) = (u32::from(character), plural(*count, "place"));
    let mark = RulesDocument::UNKNOWN_CHARACTER;
    warning!(
        MissingGlyph,
        "no font has the character U+{code:04X}, so {mark} is printed in {places}"
    )
    .at(&block.narrowed_to(character))
    .hint("see what the original shows there, and type a word in its place")
}

/// Gives other hints to the kinds of diagnostic whose usual ones speak of a deck file or of cards.
pub fn reword_for_rulebook(report: &Report) {
    for mut fault in report.take() {
        fault.hint = rulebook_hint(&fault).or(fault.hint);
        report.push(fault);
    }
}

fn rulebook_hint(fault: &Diagnostic) -> Option<Hint> {
    let words = match fault.kind {
        DiagnosticKind::OutsideRoot => return Some(outside_hint()),
        DiagnosticKind::MissingFile if fault.is_error() => "check its name and its folder",
        DiagnosticKind::Untranslated => "the rules themselves are printed as they are",
        DiagnosticKind::ColorProfile => "if its colours are off, save it again as sRGB",
        DiagnosticKind::FontLicence => "read its licence before you share the pages",
        DiagnosticKind::FontSubstituted => OTHER_FONTS,
        DiagnosticKind::MissingGlyph if fault.is_error() => INSTALL_FONT,
        _ => return None,
    };
    Some(words.into())
}

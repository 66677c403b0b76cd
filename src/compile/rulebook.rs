//! Gets a rulebook into print in spite of its faults. Its user did not write it, and has no deck
//! file in which to mend it.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use crate::base::diag::{
    Diagnostic, DiagnosticKind, Hint, Report, Setting, Span, error, hint, list, note, plural,
    warning,
};
use crate::deck::{Deck, FamilyChoice, PICTURE_FORMATS, RulesDocument};
use crate::fonts::Fonts;
use crate::frame::Palette;
use crate::layout::Shaper;
use crate::picture::Pictures;

/// A script, and then symbols that no one font has all of, may each take a search.
const FONT_SEARCHES: usize = 3;
/// With more of its letters missing than one in so many, a rulebook cannot be read.
const LETTERS_FOR_A_GAP: usize = 20;

/// Warns of each picture that cannot be printed in rules that are no template, and marks its place.
pub fn mark_lost_pictures(deck: &mut Deck, pictures: &Pictures, report: &Report) {
    let mut lost = BTreeSet::new();
    let documents = deck.rules.iter().chain(&deck.reference);
    for document in documents.filter(|document| !document.is_template) {
        for (path, span) in document.pictures() {
            if let Some(fault) = picture_fault(path, deck, pictures)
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

/// A file that may not be read is never opened, since that would fail the run.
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
            let fault = warning!(OutsideRoot, "`{path}` may not be read, {LEFT_OUT}");
            fault.hint(outside_hint())
        }
        Err(_) => warning!(MissingFile, "cannot find the picture `{path}`, {LEFT_OUT}")
            .hint("put the file there, starting from the folder of the rules, or remove this"),
        Ok(_) => {
            let cause = pictures.get(path).err()?.message;
            let hint = format!("save it again as {PICTURE_FORMATS}, or remove it");
            warning!(UnreadableFile, "{cause}; {LEFT_OUT}").hint(hint)
        }
    })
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
        lacking.retain(|c| !c.is_ascii_graphic() && !shaper.can_set(c.encode_utf8(&mut [0; 4])));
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
        report.push(used.hint("another computer may have other fonts, and make other pages"));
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
        let hint = "install a font for their language, such as one of the Noto Sans family";
        report.push(fault.at(&characters[first].1).hint(hint));
    } else {
        report.extend(lacking.iter().map(|c| no_glyph(*c, &characters[c])));
    }
    if !lacking.is_empty() {
        rules.mark_characters(&lacking);
    }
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

/// Gives other hints where the usual ones speak of a deck file or of cards.
pub fn reword_for_rulebook(report: &Report) {
    for mut fault in report.take() {
        let usual = fault.hint.as_ref().map(Hint::words).unwrap_or_default();
        let is_for_decks = ["deck", "card", ".toml", "[fonts]", "[words]", " = "];
        if is_for_decks.iter().any(|word| usual.contains(word)) {
            fault.hint = Some(rulebook_hint(fault.kind));
        }
        report.push(fault);
    }
}

fn rulebook_hint(kind: DiagnosticKind) -> Hint {
    match kind {
        DiagnosticKind::OutsideRoot => outside_hint(),
        DiagnosticKind::MissingFile => "check the path".into(),
        DiagnosticKind::Markup => "remove it, or write its < as &lt;".into(),
        DiagnosticKind::Untranslated => "the rules themselves are printed as they are".into(),
        DiagnosticKind::ColorProfile => "if its colours are off, save it again as sRGB".into(),
        DiagnosticKind::SvgFeature => "if it looks wrong, save it as a PNG".into(),
        DiagnosticKind::FontLicence => "read its licence before you share the pages".into(),
        DiagnosticKind::MissingGlyph => "install a font that has it, or type a word instead".into(),
        _ => "look at that part of the pages before you print them".into(),
    }
}

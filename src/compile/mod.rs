//! A deck taken as far as every command needs: loaded, drawn and checked.

mod cache;
mod captions;
mod continuation;
mod cutoff;
mod draw;
mod extras;
mod load;
mod rulebook;
mod title;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::diag::{
    Diagnostic, Report, Result, Setting, Severity, Task, did_you_mean, error, hint, note, warning,
};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::check;
use crate::check::deal::Deal;
use crate::deck::{
    Card, Deck, DeckSelection, Filter, OrphanTable, names_with_settings, too_many_cards,
};
use crate::fonts::Fonts;
use crate::frame::{Document, Page, Palette};
use crate::layout::card::{Printable, Side};
use crate::layout::rules::{Illustrations, PrintedCards, describe};
use crate::layout::{Assets, Context};
use crate::photos::{self, DealtPhotos, DrawnDeck, PhotoSlots, PictureUses, drawing_sheet};
use crate::picture::{PictureCache, Pictures};
use crate::source::{Place, World};
pub use cache::BuildCache;
use draw::SideErrors;
use load::ProjectLoader;
pub use rulebook::reword_for_rulebook;

/// Which cards are wanted, and in what version.
pub struct CardRequest {
    pub selection: DeckSelection,
    /// A folder of pictures to use in place of the deck's own.
    pub art: Option<Place>,
    /// A folder of photos to deal onto it, or to make its cards from if it says so.
    pub photos: Option<Place>,
    /// Whether that folder may be empty, because photos are still to be added.
    pub awaits_photos: bool,
    /// Whether the back stays as it is when there is a photo to spare.
    pub keeps_back: bool,
    /// How many decks are printed.
    pub copies: u64,
    pub filter: Filter,
    pub purpose: Purpose,
    /// Set if only so many cards are to be drawn, as a sample of the deck.
    pub first_cards: Option<usize>,
    /// Set if the deck is built repeatedly, as in the preview.
    pub cache: Option<Arc<BuildCache>>,
}

impl Default for CardRequest {
    /// One copy of the whole deck, as it is, for print.
    fn default() -> Self {
        Self {
            selection: DeckSelection::default(),
            art: None,
            photos: None,
            awaits_photos: false,
            keeps_back: false,
            copies: 1,
            filter: Filter::default(),
            purpose: Purpose::Print,
            first_cards: None,
            cache: None,
        }
    }
}

/// What the cards are drawn for, which decides what becomes of a faulty one.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A faulty card is not printed.
    Print,
    /// A fault of a card or a picture is only marked on the card and warned of.
    Draft,
    /// Errors stay errors, but all that can be drawn is. The page draws the marks.
    Preview,
}

/// A deck with its cards drawn.
pub struct Project {
    pub deck: Deck,
    pub assets: Assets,
    /// In the deck's order. Incomplete only if an error is reported.
    pub cards: Vec<Printable>,
    /// The backs of two-sided markers as cards of their own, for printing without backs.
    pub loose_backs: Vec<Printable>,
    /// For the slots that the cards leave empty, the most wanted first.
    pub extras: Vec<Printable>,
    pub illustrations: Illustrations,
    pub deal: Option<Deal>,
    pub copies: u64,
    pub purpose: Purpose,
    pub cache: Option<Arc<BuildCache>>,
    pub picture_uses: PictureUses,
    /// Set if photos were dealt. Those that make cards are in the gallery's `card_photos`.
    pub dealt: Option<DealtPhotos>,
    /// The faults of the cards that were not asked for, each with the index of its card.
    other_faults: Vec<(usize, Diagnostic)>,
    /// Whether every card was drawn and checked, just as the deck file has it.
    is_checked_as_written: bool,
    /// By each picture's path.
    errors_beside: BTreeMap<String, SideErrors>,
}

impl Project {
    /// Draws and checks the deck that the `loader` has just read.
    fn draw(mut deck: Deck, loader: &ProjectLoader) -> Option<Self> {
        let ProjectLoader {
            file,
            request,
            progress,
            ..
        } = *loader;
        let (selection, pictures, report) = (&loader.selection, &loader.pictures, &loader.found);
        let counts = deck.cards.iter().map(|card| card.printed(request.copies));
        report.ok(check_limit(counts, file))?;
        let deal = check_contents(&deck, request.copies, report);
        let mut assets = load_assets(&deck, pictures.clone(), report, progress);
        rulebook::mark_lost_pictures(&mut deck, &assets.pictures, report);
        if deck.rulebook.is_some() {
            rulebook::find_fonts(&mut deck, &mut assets.fonts, report);
        }
        // The faults of cards and pictures, which a draft only warns of.
        let card_faults = Report::default();
        check_symbols(&deck, &assets.pictures, &card_faults);

        let has_failed = report.has_errors();
        let drawn = draw::draw(&deck, &assets, request, has_failed, progress);
        if drawn.is_cut_short {
            let unchecked = note!(
                Unchecked,
                "the later cards were not checked, because of the errors"
            );
            let hint = "mend those, and run it again";
            report.push(unchecked.at(&file.span()).hint(hint));
        }
        let is_wanted =
            |&(card, _): &(usize, Diagnostic)| request.filter.matches(&deck.cards[card]);
        let (faults, other_faults): (Vec<_>, _) = drawn.faults.into_iter().partition(is_wanted);
        card_faults.extend(faults.into_iter().map(|(_, fault)| fault));
        let pieces = |card: &Printable| {
            card.card.printed(request.copies) * card.one_sided_pieces().count() as u64
        };
        report.ok(check_limit(drawn.cards.iter().map(pieces), file))?;

        let all_drawn = drawn.cards.len() == deck.cards.len() && !drawn.is_cut_short;
        // Rules find their cards by position, which holds only if none is missing.
        let printed = PrintedCards {
            cards: if all_drawn { &drawn.cards } else { &[] },
            prints: &|card: usize, path: &str| drawn.uses.is_on(path, card),
        };
        let illustrations =
            Illustrations::new(printed, &Context::new(&deck, &assets), &card_faults);
        let mut extras = Vec::new();
        let is_whole = all_drawn && deck.complete;
        if (is_whole || request.purpose == Purpose::Preview) && request.filter.is_empty() {
            extras = extras::usable(drawn.extras, selection, &card_faults);
        }
        if is_whole {
            extras::check(&extras, &drawn.cards, report);
        }
        for fault in card_faults.take() {
            let fault = title::reworded(fault, &deck);
            report.push(downgraded_in_draft(fault, request.purpose));
        }
        check::suits::check(&deck, &assets.pictures, report);
        deck.gallery.report_faults(report);
        report.extend(assets.pictures.damage());
        if is_whole {
            report_unmatched_pictures(&deck, &assets.pictures, report);
            photos::report_same_pictures(&deck, &assets.pictures, report);
        }
        Some(Self {
            is_checked_as_written: is_whole && deck.is_as_written && request.filter.is_empty(),
            loose_backs: loose_backs(&drawn.cards),
            cards: drawn.cards,
            extras,
            picture_uses: drawn.uses,
            dealt: None,
            copies: request.copies,
            purpose: request.purpose,
            cache: request.cache.clone(),
            deck,
            assets,
            illustrations,
            deal,
            other_faults,
            errors_beside: drawn.errors_beside,
        })
    }

    /// Reports the faults of cards that were not asked for, but that the rules show.
    pub fn report_shown_cards(&self, report: &Report) {
        for (card, fault) in &self.other_faults {
            if self.illustrations.shows(*card) {
                let mut fault = downgraded_in_draft(fault.clone(), self.purpose);
                *fault.hint.get_or_insert_default() += hint![
                    "; the rules show this card, and ",
                    Setting::Only.to("cards,backs"),
                    " leaves them out"
                ];
                report.push(fault);
            }
        }
    }

    /// The tables in the folder of photos that are for no file.
    pub fn orphan_tables(&self) -> &[OrphanTable] {
        match (&self.dealt, &self.deck.gallery.card_photos) {
            (Some(dealt), _) => &dealt.orphans,
            (None, Some(photos)) => &photos.album.orphans,
            (None, None) => &[],
        }
    }

    /// What one thread needs to lay out more of this deck.
    pub fn context(&self) -> Context<'_> {
        Context::new(&self.deck, &self.assets)
    }

    /// Says what its fonts and its translation lack. Call it once, when all text is laid out.
    pub fn report_on_fonts(&self, world: &dyn World, report: &Report) {
        let fonts = &self.assets.fonts;
        fonts.report_findings(&self.deck, world, report);
        self.deck.report_untranslated(report);
    }

    /// Ends a report that is of this deck alone: adds what its fonts lack, and takes out what the
    /// deck accepts. Call it once, when all is laid out.
    pub fn finish_report(&self, world: &dyn World, report: &Report) {
        self.report_on_fonts(world, report);
        let accepted = &self.deck.accepted;
        if self.is_checked_as_written && !accepted.is_empty() && !report.has_errors() {
            accepted.note_needless(report);
        }
        accepted.sift(report);
    }

    /// The cards that match, each with the number to print.
    pub fn selected(&self, filter: &Filter) -> Result<Vec<(&Printable, u64)>> {
        filter.validate(&self.deck)?;
        let mut selected = Vec::new();
        for printable in &self.cards {
            if filter.matches(&printable.card) {
                selected.push((printable, printable.card.printed(self.copies)));
            }
        }
        if selected.is_empty() && !self.cards.is_empty() {
            let hint = hint![Task::ListCards, " lists the cards and their fields"];
            return Err(error!(UnknownName, "no card has {filter}").hint(hint));
        }
        Ok(selected)
    }

    /// Pages to be cut up, as a document that is titled with the deck's name and `what` they hold.
    pub fn document(&self, what: &str, pages: Vec<Page>) -> Document {
        Document {
            title: format!("{}: {what}", self.deck.name),
            language: self.deck.language.clone(),
            pages,
            structure: None,
            flip: None,
        }
    }

    /// The cards on which a layout places the picture at this path.
    pub fn cards_with(&self, path: &str) -> Vec<&Card> {
        let indices = self
            .picture_uses
            .of(path)
            .into_iter()
            .flat_map(|used| &used.cards);
        indices.map(|&index| &*self.deck.cards[index]).collect()
    }

    /// One side of the card at this index in words, as the rules describe it.
    pub fn describe(&self, index: usize, side: Side, context: &Context) -> String {
        let prints = |path: &str| self.picture_uses.is_on(path, index);
        describe(&self.deck.cards[index], side, &prints, context)
    }

    /// Where the picture at this path is printed, in a few words. `None` if it is not.
    pub fn whereabouts(&self, path: &str) -> Option<String> {
        if let Some(used) = self.picture_uses.of(path) {
            Some(used.summary(&self.deck))
        } else if self.deck.symbols().any(|(symbol, _)| symbol == path) {
            Some("any text that names it".to_owned())
        } else {
            let documents = self.deck.rules.iter().chain(&self.deck.reference);
            let mut shown = documents.flat_map(|document| &document.symbols);
            let is_in_rules =
                self.illustrations.shows_picture(path) || shown.any(|it| it.0 == path);
            is_in_rules.then(|| "the rules only".to_owned())
        }
    }

    /// The names of the pictures that the deck uses, each with its path.
    pub fn picture_names(&self) -> BTreeMap<String, String> {
        self.assets.pictures.paths_by_name()
    }

    /// The pictures that a child can draw: each card picture once, and then the back.
    pub fn drawing_slots(&self) -> Vec<drawing_sheet::DrawingSlot> {
        PhotoSlots::of(self.drawn_deck()).for_drawing(self.drawn_deck())
    }

    fn drawn_deck(&self) -> DrawnDeck<'_> {
        DrawnDeck {
            deck: &self.deck,
            cards: &self.cards,
            pictures: &self.assets.pictures,
            uses: &self.picture_uses,
        }
    }
}

/// In a draft, an error becomes a warning. Two stay errors: a missing glyph, which is reported as
/// one later, and a limit on work, after which not every card is drawn.
fn downgraded_in_draft(mut fault: Diagnostic, purpose: Purpose) -> Diagnostic {
    if purpose == Purpose::Draft && fault.missing_glyph.is_none() && !fault.is_runaway {
        fault.is_excused = fault.is_error();
        fault.severity = fault.severity.min(Severity::Warning);
    }
    fault
}

fn check_limit(counts: impl Iterator<Item = u64>, file: &Place) -> Result<()> {
    if counts.fold(0, u64::saturating_add) > limits::CARDS {
        return Err(too_many_cards().at(&file.span()));
    }
    Ok(())
}

/// Runs the deck's own checks, and those of its engine and its deal, if all its cards were read.
fn check_contents(deck: &Deck, copies: u64, report: &Report) -> Option<Deal> {
    if !deck.complete {
        return None;
    }
    check::composition::check(deck, report);
    check::play::check(deck, report);
    check::deal::check(deck, copies, report)
}

fn load_assets(
    deck: &Deck,
    cache: Arc<PictureCache>,
    report: &Report,
    progress: &Progress,
) -> Assets {
    let palette = if deck.ink_saver {
        Palette::Grey
    } else {
        Palette::Full
    };
    // Text in an SVG may be set in the deck's fonts, so they come first.
    let fonts = Fonts::load(&deck.fonts, &deck.home, palette, report);
    let pictures = Pictures::new(deck.gallery.clone(), fonts.own(), cache);
    preload(deck, &pictures, progress);
    Assets { fonts, pictures }
}

/// Loads the likely pictures on all cores. Their faults are reported where they are used.
fn preload(deck: &Deck, pictures: &Pictures, progress: &Progress) {
    let mut paths: BTreeSet<Cow<str>> = deck.symbols().map(|(path, _)| path.into()).collect();
    let art = deck.cards.iter().map(|card| card.text("art"));
    paths.extend(art.filter(|path| path.contains('.')));
    for document in deck.rules.iter().chain(&deck.reference) {
        let shown = document.pictures().into_iter().map(|(path, _)| path);
        let files = shown.filter(|path| deck.gallery.locate(path).0.is_file());
        paths.extend(files.map(Cow::from));
    }
    progress.start("Reading pictures", paths.len() as u64);
    let paths = Vec::from_iter(paths);
    paths.par_iter().with_max_len(1).for_each(|path| {
        let _ = pictures.get(path);
        progress.advance(1);
    });
}

/// Reports faults in the symbols, which belong to no one card.
fn check_symbols(deck: &Deck, pictures: &Pictures, report: &Report) {
    let documents = deck.rules.iter().chain(&deck.reference);
    for (path, span) in deck.symbols().chain(documents.flat_map(|it| &it.symbols)) {
        let faults = match pictures.get(path) {
            Ok(picture) => picture.warnings.clone(),
            Err(fault) => vec![fault],
        };
        report.extend(faults.into_iter().map(|fault| fault.at(span)));
    }
}

/// Warns of replacements and settings for pictures that the deck does not have.
fn report_unmatched_pictures(deck: &Deck, pictures: &Pictures, report: &Report) {
    let names = pictures.names();
    for folder in &deck.gallery.replacements {
        folder.report_unmatched(&names, report);
    }
    // A deck that is about its photos may leave out some pictures of its own.
    if deck.has_photos {
        return;
    }
    let wider = BTreeSet::from_iter(names.iter().flat_map(|name| names_with_settings(name)));
    let settings = deck.gallery.settings.iter();
    let settings = settings.filter(|(name, _)| !wider.contains(name.as_str()));
    let mut named = Vec::from_iter(settings.map(|(name, settings)| (name, &settings.span)));
    for group in &deck.gallery.groups {
        named.extend(group.members.iter().map(|name| (name, &group.span)));
    }
    for (name, span) in named {
        if !names.contains(name) {
            let unmatched = warning!(UnusedPicture, "`{name}` matches no picture of the deck");
            report.push(unmatched.at(span).hint(did_you_mean(name, &names)));
        }
    }
}

/// A marker's back is a second face, unless it is just the back that other cards have.
fn loose_backs(cards: &[Printable]) -> Vec<Printable> {
    let (markers, dealt): (Vec<_>, Vec<_>) = cards.iter().partition(|card| card.card.is_marker());
    let plain_backs = dealt.iter().filter_map(|card| card.usual_back());
    let plain_backs = FxHashSet::from_iter(plain_backs.map(|back| back.fingerprint));

    let mut loose = Vec::new();
    for marker in markers {
        // The faces of a text that continues are printed as its further cards are.
        if let Some(back) = marker.usual_back()
            && marker
                .one_sided_pieces()
                .all(|piece| !Arc::ptr_eq(&piece.front, back))
            && !plain_backs.contains(&back.fingerprint)
        {
            loose.push(Printable::new(marker.card.clone(), back.clone(), None));
        }
    }
    loose
}

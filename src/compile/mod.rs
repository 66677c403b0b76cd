//! A deck taken as far as every command needs: loaded, drawn and checked.

mod cutoff;
mod drawn;
mod extras;
mod kept;
mod sequel;
mod uses;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::diag::{
    Diagnostic, Report, Result, Setting, Severity, Task, did_you_mean, error, hint, list, note,
    warning,
};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::check;
use crate::check::deal::Deal;
use crate::deck::{self, Card, Deck, Filter, Replacements, Selection, too_many_cards};
use crate::fonts::Fonts;
use crate::frame::{Document, Page, Palette};
use crate::layout::card::{Printable, Side};
use crate::layout::rules::{Illustrations, Printed, describe};
use crate::layout::{Assets, Context};
use crate::photos::{self, Dealt};
use crate::picture::Pictures;
use crate::source::{Place, World};
use drawn::Fault;
pub use kept::Kept;
pub use uses::Uses;

/// How many cards a summary names before it counts the rest.
const NAMED: usize = 2;

/// Which cards are wanted, and in what version.
pub struct Request {
    pub selection: Selection,
    /// A folder of pictures to use in place of the deck's own.
    pub art: Option<Place>,
    /// A folder of photos to deal onto it.
    pub photos: Option<Place>,
    /// Whether that folder may be empty, because photos are still to be added.
    pub awaits_photos: bool,
    /// How many decks are printed.
    pub copies: u64,
    pub filter: Filter,
    pub purpose: Purpose,
    /// Set if the deck is built again and again.
    pub kept: Option<Arc<Kept>>,
}

/// What the cards are drawn for, which decides what becomes of a faulty one.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Print,
    /// A fault of a card or a picture is only marked on the card and warned of.
    Draft,
    /// Errors stay errors, but all that can be drawn is.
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
    pub kept: Option<Arc<Kept>>,
    pub picture_uses: Uses,
    /// Set if photos were asked for.
    pub dealt: Option<Dealt>,
    /// The faults of the cards that were not asked for.
    other_faults: Vec<Fault>,
}

impl Project {
    /// Goes on past errors as far as it can, so that one run reports them all.
    pub fn load(
        file: &Place,
        request: &Request,
        report: &Report,
        progress: &Progress,
    ) -> Option<Self> {
        let mut selection = request.selection.clone();
        if let Some(folder) = &request.art {
            selection
                .artwork
                .replacements
                .extend(report.ok(Replacements::read(folder, report)));
        }
        let mut dealt = None;
        // Where photos can go shows only once the deck is drawn, and its words then depend on them.
        // Any fault of the deck is found again the second time.
        if let Some(folder) = &request.photos
            && let Some(plain) = Self::draw(file, &selection, request, &Report::default(), progress)
            && plain.deck.complete
        {
            dealt = report.ok(photos::deal(
                folder,
                &plain,
                request.awaits_photos,
                &mut selection.artwork,
                report,
            ));
        }
        let project = Self::draw(file, &selection, request, report, progress)?;
        Some(Self { dealt, ..project })
    }

    fn draw(
        file: &Place,
        selection: &Selection,
        request: &Request,
        report: &Report,
        progress: &Progress,
    ) -> Option<Self> {
        let earlier_errors = report.count(Severity::Error);
        let deck = deck::load(file, selection, report)?;
        if printed_count(&deck, request.copies) > limits::CARDS {
            report.push(too_many_cards().at(&file.span()));
            return None;
        }
        let deal = check_contents(&deck, request.copies, report);
        let assets = load_assets(&deck, request.kept.as_deref(), report, progress);
        // The faults that a draft can bear.
        let blemishes = Report::default();
        check_symbols(&deck, &assets.pictures, &blemishes);

        let has_failed = report.count(Severity::Error) > earlier_errors;
        let drawn = drawn::draw(&deck, &assets, request, has_failed, progress);
        if drawn.is_cut_short {
            let unchecked = note!(
                Unchecked,
                "the later cards were not checked, because of the errors"
            );
            report.push(
                unchecked
                    .at(&file.span())
                    .hint("mend those, and run it again"),
            );
        }
        let mut other_faults = Vec::new();
        for found in drawn.faults {
            if request.filter.matches(&deck.cards[found.card]) {
                blemishes.push(found.fault);
            } else {
                other_faults.push(found);
            }
        }
        let pieces = drawn
            .cards
            .iter()
            .map(|card| card.card.printed(request.copies) * card.one_sided_pieces().count() as u64);
        if pieces.sum::<u64>() > limits::CARDS {
            report.push(too_many_cards().at(&file.span()));
            return None;
        }
        let all_drawn = drawn.cards.len() == deck.cards.len() && !drawn.is_cut_short;
        // Rules find their cards by position, which holds only if none is missing.
        let shown = if all_drawn {
            drawn.cards.as_slice()
        } else {
            &[]
        };
        let prints = |card: usize, path: &str| drawn.uses.is_on(path, card);
        let printed = Printed {
            cards: shown,
            prints: &prints,
        };
        let illustrations = Illustrations::new(printed, &Context::new(&deck, &assets), &blemishes);
        let mut extras = Vec::new();
        if all_drawn && deck.complete && request.filter.is_empty() {
            extras = extras::usable(drawn.extras, selection, &blemishes);
            extras::check(&extras, &drawn.cards, report);
        }
        for fault in blemishes.take() {
            report.push(weighed(fault, request.purpose));
        }
        check::suits::check(&deck, &assets.pictures, report);
        deck.gallery.report_faults(report);
        check::pictures::report_damage(&assets.pictures, report);
        if all_drawn && deck.complete {
            report_unmatched_pictures(&deck, &assets.pictures, selection.artwork.is_dealt, report);
        }
        Some(Self {
            loose_backs: loose_backs(&drawn.cards),
            cards: drawn.cards,
            extras,
            picture_uses: drawn.uses,
            dealt: None,
            copies: request.copies,
            purpose: request.purpose,
            kept: request.kept.clone(),
            deck,
            assets,
            illustrations,
            deal,
            other_faults,
        })
    }

    /// Reports the faults of cards that were not asked for, but that the rules show.
    pub fn report_shown_cards(&self, report: &Report) {
        for Fault { card, fault } in &self.other_faults {
            if self.illustrations.shows(*card) {
                let mut fault = weighed(fault.clone(), self.purpose);
                *fault.hint.get_or_insert_default() += hint![
                    "; the rules show this card, and ",
                    Setting::Only.to("cards,backs"),
                    " leaves them out"
                ];
                report.push(fault);
            }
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
        let cards = self
            .picture_uses
            .of(path)
            .map_or(&[][..], |used| &used.cards);
        cards
            .iter()
            .map(|&index| &*self.deck.cards[index])
            .collect()
    }

    /// One side of the card at this place in the deck in words, as the rules describe it.
    pub fn describe(&self, index: usize, side: Side, context: &Context) -> String {
        let prints = |path: &str| self.picture_uses.is_on(path, index);
        describe(&self.deck.cards[index], side, &prints, context)
    }

    /// Where the picture at this path is printed, in a few words. `None` if it is not.
    pub fn whereabouts(&self, path: &str) -> Option<String> {
        let Some(used) = self.picture_uses.of(path) else {
            if self.deck.symbols().any(|(symbol, _)| symbol == path) {
                return Some("any text that names it".to_owned());
            }
            return self
                .illustrations
                .shows_picture(path)
                .then(|| "the rules only".to_owned());
        };
        let only_backs = used.cards.len() - used.fronts.len();
        let fronts = self.names_of(&used.fronts);
        Some(match (used.fronts.len(), only_backs) {
            (0, 0) => "the extras".to_owned(),
            (0, 1..=NAMED) => format!("the back of {}", self.names_of(&used.cards)),
            (0, _) => "the backs".to_owned(),
            (_, 0) => fronts,
            _ => format!("{fronts}, and on backs"),
        })
    }

    /// As in "Green 1, Yellow 1 and 2 more", for cards given by their places in the deck.
    pub fn names_of(&self, cards: &[usize]) -> String {
        let mut names = Vec::from_iter(cards.iter().map(|&at| self.deck.cards[at].name.clone()));
        names.dedup();
        // Drawing sheets print this, so another language gets no English.
        if !self.deck.is_english() {
            let more = if names.len() > NAMED + 1 { ", …" } else { "" };
            names.truncate(NAMED + 1);
            return names.join(", ") + more;
        }
        if names.len() > NAMED + 1 {
            let more = names.split_off(NAMED).len();
            names.push(format!("{more} more"));
        }
        list(names)
    }

    /// The names of the pictures that the deck uses, each with its path.
    pub fn picture_names(&self) -> BTreeMap<String, String> {
        let pictures = &self.assets.pictures;
        let mut names = BTreeMap::new();
        for path in pictures.asked_for() {
            if pictures.get(&path).is_ok() {
                names.insert(self.deck.gallery.name_of(&path), path);
            }
        }
        names
    }
}

/// In a draft, an error is a warning. A missing glyph is not, since it is worded later as an error,
/// and nor is a runaway, after which not every card is drawn.
fn weighed(mut fault: Diagnostic, purpose: Purpose) -> Diagnostic {
    if purpose == Purpose::Draft && fault.missing_glyph.is_none() && !fault.is_runaway {
        fault.severity = fault.severity.min(Severity::Warning);
    }
    fault
}

fn printed_count(deck: &Deck, copies: u64) -> u64 {
    let counts = deck.cards.iter().map(|card| card.printed(copies));
    counts.fold(0, u64::saturating_add)
}

/// Holds the cards to the deck's checks, its engine and its deal.
fn check_contents(deck: &Deck, copies: u64, report: &Report) -> Option<Deal> {
    if !deck.complete {
        return None;
    }
    check::composition::check(deck, report);
    check::play::check(deck, report);
    check::deal::check(deck, copies, report)
}

fn load_assets(deck: &Deck, kept: Option<&Kept>, report: &Report, progress: &Progress) -> Assets {
    // Text in an SVG may be set in the deck's fonts, so they come first.
    let palette = if deck.ink_saver {
        Palette::Grey
    } else {
        Palette::Full
    };
    let fonts = Fonts::load(&deck.fonts, &deck.home, palette, report);
    let shelf = kept.map(|kept| kept.pictures.clone());
    let pictures = Pictures::new(deck.gallery.clone(), fonts.own(), shelf);
    preload(deck, &pictures, progress);
    Assets { fonts, pictures }
}

/// Loads the likely pictures on all cores. Their faults are reported where they are used.
fn preload(deck: &Deck, pictures: &Pictures, progress: &Progress) {
    let mut paths: BTreeSet<Cow<str>> = deck.symbols().map(|(path, _)| path.into()).collect();
    for card in &deck.cards {
        let art = card.text("art");
        if art.contains('.') {
            paths.insert(art);
        }
    }
    progress.start("Reading pictures", paths.len() as u64);
    Vec::from_iter(paths)
        .par_iter()
        .with_max_len(1)
        .for_each(|path| {
            let _ = pictures.get(path);
            progress.advance(1);
        });
}

/// Reports faults in the pictures that no card answers for.
fn check_symbols(deck: &Deck, pictures: &Pictures, report: &Report) {
    for (path, span) in deck.symbols() {
        let faults = match pictures.get(path) {
            Ok(picture) => picture.warnings.clone(),
            Err(fault) => vec![fault],
        };
        for fault in faults {
            report.push(fault.at(span));
        }
    }
}

/// Warns of replacements and settings for pictures that the deck does not have.
fn report_unmatched_pictures(deck: &Deck, pictures: &Pictures, is_dealt: bool, report: &Report) {
    let paths = pictures.asked_for();
    let names: BTreeSet<String> = paths
        .iter()
        .map(|path| deck.gallery.name_of(path))
        .collect();
    for folder in &deck.gallery.replacements {
        folder.report_unmatched(&names, report);
    }
    // A deck that is about its photos may leave out some pictures of its own.
    if is_dealt {
        return;
    }
    let settings = deck.gallery.settings.iter();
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
    let plain_backs: BTreeSet<_> = plain_backs.map(|back| back.fingerprint).collect();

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

//! Shortens or leaves off each caption that would keep its cards from being printed.
//!
//! Templates may put a caption anywhere, so the only sure test is to draw the cards with it. A
//! caption is at fault if its cards have an error that they do not have without it. All such
//! captions are then bisected together, by whole words.

use std::collections::{BTreeMap, BTreeSet};

use super::load::ProjectLoader;
use super::{Project, draw, load_assets};
use crate::base::diag::{Diagnostic, Report, Severity, warning};
use crate::base::progress::Progress;
use crate::deck::{self, ChosenPicture, Deck, Filter, PictureKey, PictureOrigin};
use crate::layout::Shaper;

/// A caption that may not print whole.
pub(super) struct CaptionFit {
    picture: ChosenPicture,
    /// The cards and extras that show its picture, by their places in the deck.
    cards: BTreeSet<usize>,
    /// The lengths in bytes that it can be cut to, from 0 to the last word that the fonts can set.
    lengths: Vec<usize>,
    /// The index of the longest of those that is known to print.
    good: usize,
    /// The index of the shortest that is known not to.
    bad: usize,
}

/// The messages of the errors on the sides that show each picture.
type ErrorsByPicture = BTreeMap<PictureKey, BTreeSet<String>>;

/// The captions of `project` that have to be cut.
pub(super) fn cuts(project: &Project, loader: &ProjectLoader) -> Vec<CaptionFit> {
    let mut fits = suspects(project);
    let mut unrelated = None;
    while fits.iter().any(CaptionFit::is_open) {
        let unrelated = unrelated.get_or_insert_with(|| errors_with(loader, &fits, |_| 0));
        let errors = errors_with(loader, &fits, CaptionFit::next);
        for fit in fits.iter_mut().filter(|fit| fit.is_open()) {
            let key = fit.picture.key();
            let is_unrelated = |it| unrelated.get(&key).is_some_and(|all| all.contains(it));
            if errors.get(&key).into_iter().flatten().all(is_unrelated) {
                fit.good = fit.next();
            } else {
                fit.bad = fit.next();
            }
        }
    }
    fits.retain(|fit| fit.lengths[fit.good] < fit.picture.title.len());
    fits
}

/// Draws the cards of the `fits`, with each caption at the length that `index` picks.
fn errors_with(
    loader: &ProjectLoader,
    fits: &[CaptionFit],
    index: impl Fn(&CaptionFit) -> usize,
) -> ErrorsByPicture {
    let mut selection = loader.selection.clone();
    let captions = fits.iter().map(|fit| fit.cut_to(index(fit)));
    selection.artwork.captions = captions.collect();
    let (unheard, unseen) = (Report::default(), Progress::default());
    let mut errors = ErrorsByPicture::new();
    let Some(mut deck) = deck::load(loader.file, &selection, &unheard) else {
        return errors;
    };
    let mut places = 0..;
    let mut is_wanted = || {
        let place = places.next().unwrap_or_default();
        fits.iter().any(|fit| fit.cards.contains(&place))
    };
    deck.cards.retain(|_| is_wanted());
    deck.extras.retain(|_| is_wanted());
    let assets = load_assets(&deck, loader.pictures.clone(), &unheard, &unseen);
    let drawn = draw::draw(&deck, &assets, loader.request, false, &unseen);
    for (path, beside) in drawn.errors_beside {
        let key = deck.gallery.choose(&path).key();
        errors.entry(key).or_default().extend(beside.messages);
    }
    errors
}

/// The captions that the fonts cannot set, and those on a card with an error.
fn suspects(project: &Project) -> Vec<CaptionFit> {
    let gallery = &project.deck.gallery;
    let mut shaper = Shaper::new(&project.assets.fonts, &project.deck.language);
    let mut paths = BTreeSet::from_iter(project.assets.pictures.asked_for());
    paths.extend(project.errors_beside.keys().cloned());
    let mut fits = BTreeMap::new();
    for path in &paths {
        let picture = gallery.choose(path);
        let is_given = picture.origin != PictureOrigin::Deck || gallery.card_photo(path).is_some();
        let errors = project.errors_beside.get(path);
        let may_be_at_fault = match errors {
            Some(_) => is_given || picture.has_caption(),
            // The rules may print it, even if no card does.
            None => is_given && !shaper.can_set(&picture.title),
        };
        if may_be_at_fault && !picture.title.is_empty() {
            let fit = fits.entry(picture.key());
            let fit = fit.or_insert_with(|| CaptionFit::new(picture, &mut shaper));
            let uses = project.picture_uses.of(path).into_iter();
            fit.cards.extend(uses.flat_map(|used| &used.cards));
            fit.cards
                .extend(errors.into_iter().flat_map(|it| &it.cards));
        }
    }
    fits.into_values().collect()
}

impl CaptionFit {
    fn new(picture: ChosenPicture, shaper: &mut Shaper) -> Self {
        let mut lengths = vec![0];
        let mut start = 0;
        for piece in picture.title.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !shaper.can_set(word) {
                break;
            }
            lengths.extend((!word.is_empty()).then_some(start + word.len()));
            start += piece.len();
        }
        Self {
            picture,
            cards: BTreeSet::new(),
            good: 0,
            bad: lengths.len(),
            lengths,
        }
    }

    fn is_open(&self) -> bool {
        self.bad - self.good > 1
    }

    /// The index of the length to try next. The longest comes first, since it often prints.
    fn next(&self) -> usize {
        if self.bad == self.lengths.len() {
            self.bad - 1
        } else {
            self.good.midpoint(self.bad)
        }
    }

    fn cut_to(&self, index: usize) -> (PictureKey, String) {
        let whole = &self.picture.title;
        let words = match &whole[..self.lengths[index]] {
            kept if kept.is_empty() || kept == whole => kept.to_owned(),
            kept => format!("{}…", kept.trim_end_matches([',', ';', ':', '.', '-', ' '])),
        };
        (self.picture.key(), words)
    }

    /// Its picture, and the caption that is to be printed.
    pub fn printed(&self) -> (PictureKey, String) {
        self.cut_to(self.good)
    }

    /// Says what became of it. `None` if it is only on cards that `filter` leaves out.
    pub fn warning(&self, deck: &Deck, filter: &Filter) -> Option<Diagnostic> {
        let mut cards = Vec::from_iter(self.cards.iter().filter_map(|&at| deck.cards.get(at)));
        let is_on_cards = !cards.is_empty();
        cards.retain(|card| filter.matches(card));
        if is_on_cards && cards.is_empty() {
            return None;
        }
        let outcome = match self.printed() {
            (_, words) if words.is_empty() => "left off".to_owned(),
            (_, words) => format!("shortened to \"{words}\""),
        };
        let is_too_long = self.bad < self.lengths.len();
        let (cause, hint) = if is_too_long {
            ("it is too long for the card", "give it a shorter caption")
        } else {
            let hint = "give it another caption, or give the deck a `fallback` font";
            ("the fonts lack some of its letters", hint)
        };
        let file = &self.picture.file;
        let mut fault = warning!(
            Caption,
            "the caption of `{file}` is {outcome}, since {cause}"
        );
        match &self.picture.settings {
            Some(settings) if self.picture.has_caption() => fault = fault.at(&settings.span),
            // A file's name was only offered as a caption.
            _ if !is_too_long => fault.severity = Severity::Note,
            _ => {}
        }
        let names = Vec::from_iter(cards.iter().map(|card| card.mention()));
        Some(fault.cards(&names).about([file]).hint(hint))
    }
}

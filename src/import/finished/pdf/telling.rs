//! Says what was found in the PDF, and what changes it.

use std::collections::BTreeSet;

use super::backs::BackPlaces;
use super::grid::{Evidence, GridFit};
use super::ink::{InkKind, PageInk};
use super::page_list::in_words;
use super::pairing::PairedCards;
use super::sheet::CutPage;
use crate::base::diag::{Report, Setting, hint, plural, warning};
use crate::frame::Flip;
use crate::import::ImportSummary;

/// More ink than this outside the cards, in square millimetres, is not just a page number.
const STRAY: f64 = 40.0;

/// All that is to be told.
pub struct PdfOutcome<'a> {
    pub pages: &'a [CutPage<'a>],
    /// How the grid of each suits it.
    pub fits: Vec<GridFit>,
    /// The pages that were looked at and gave no cards.
    pub left_out: Vec<&'a PageInk>,
    /// Those that the user did not pick.
    pub unpicked: Vec<usize>,
    pub backs: &'a BackPlaces,
    pub paired: &'a PairedCards<'a>,
    pub bleed: f64,
}

impl PdfOutcome<'_> {
    /// Its rows, and the settings that change them.
    pub fn summary(&self) -> ImportSummary {
        let mut summary = ImportSummary::default();
        let mut row = |name: &str, words: String| summary.places.push(vec![name.to_owned(), words]);
        for (words, pages) in self.grids() {
            row("Cut", format!("{}: {words}", in_words(pages)));
        }
        if self.bleed > 0.0 {
            row(
                "Bleed",
                format!("{} mm", (self.bleed * 1000.0).round() / 1000.0),
            );
        }
        if let Some(words) = self.backs() {
            row("Backs", words);
        }
        for words in self.left_out() {
            row("Left out", words);
        }
        summary.to_do = vec![
            hint![
                "To cut the pages another way, start again with ",
                Setting::Grid,
                ", ",
                Setting::CardSize,
                ", ",
                Setting::Origin,
                ", ",
                Setting::Gap,
                " or ",
                Setting::Bleed,
                "."
            ],
            hint![
                "To pick the pages, give ",
                Setting::Pages,
                "; to say which hold backs, ",
                Setting::Backs,
                "."
            ],
        ];
        if let Some(axis) = self.paired.axis {
            let paper = self.pages[0].ink.bounds;
            let is_long = (paper.height() >= paper.width()) == (axis == 0);
            let other = if is_long { Flip::Short } else { Flip::Long };
            let words = "If the backs are upside down or on the wrong cards, start again with ";
            summary
                .to_do
                .push(hint![words, Setting::Flip.to(other), "."]);
        }
        summary
    }

    /// Warns of cuts that go through text, and of what may be cards that were missed.
    pub fn warn(&self, report: &Report) {
        let check = || {
            hint![
                "look at those pages, and check ",
                Setting::Grid,
                ", ",
                Setting::CardSize,
                " and ",
                Setting::Origin
            ]
        };
        let fits = self
            .pages
            .iter()
            .zip(&self.fits)
            .filter(|(page, _)| page.grid.slots.len() > 1 || is_given(page));
        let pages = |is_wanted: fn(&GridFit) -> bool| {
            let wanted = fits.clone().filter(|(_, fit)| is_wanted(fit));
            Vec::from_iter(wanted.map(|(page, _)| page.ink.number))
        };
        let cut = pages(|fit| fit.cut_text > 0.005);
        if !cut.is_empty() {
            report.push(
                warning!(Unsettled, "the cuts go through text on {}", in_words(cut)).hint(check()),
            );
        }
        let missed =
            pages(|fit| fit.cut_text <= 0.005 && (fit.between > 0.001 || fit.outside > 0.15));
        if !missed.is_empty() {
            let pages = in_words(missed);
            report.push(
                warning!(
                    Unsettled,
                    "much lies outside the cards on {pages}, and is left out"
                )
                .hint(check()),
            );
        }
        self.warn_of_pages(report);
    }

    /// Warns of pages and backs that the user's own answers should have put to use.
    fn warn_of_pages(&self, report: &Report) {
        let is_back = |page: &&PageInk| matches!(self.backs, BackPlaces::Pages(it) if it.contains(&page.number));
        let drawn = self
            .left_out
            .iter()
            .copied()
            .filter(|page| page.inks.iter().any(|it| it.kind != InkKind::White));
        let (backs, fronts): (Vec<_>, Vec<_>) = drawn.partition(is_back);
        let words = |pages: Vec<&PageInk>| in_words(pages.iter().map(|page| page.number));
        let fronts = Vec::from_iter(
            fronts
                .into_iter()
                .filter(|it| it.content().next().is_some()),
        );
        if !fronts.is_empty() && self.pages.iter().any(is_given) {
            let fault = warning!(
                Unsettled,
                "the grid does not suit {}, so nothing is cut there",
                words(fronts)
            );
            report.push(fault.hint(hint![
                "check ",
                Setting::Grid,
                ", or name the pages to cut with ",
                Setting::Pages
            ]));
        }
        if !backs.is_empty() {
            let fault = warning!(Unsettled, "no backs were found on {}", words(backs));
            report.push(fault.hint(hint![
                "check ",
                Setting::Backs,
                ", or name the pages of cards with ",
                Setting::Pages
            ]));
        }
        if !self.paired.lone_backs.is_empty() {
            let pages = in_words(BTreeSet::from_iter(self.paired.lone_backs.iter().copied()));
            let fault = warning!(
                Unsettled,
                "some backs on {pages} lie behind no card, and are left out"
            );
            report.push(fault.hint(hint![
                "see that the other cards have their own backs, and check ",
                Setting::Backs,
                " and ",
                Setting::Flip
            ]));
        }
    }

    fn pages_where(&self, is_wanted: impl Fn(&CutPage) -> bool) -> Vec<usize> {
        let pages = self.pages.iter().filter(|page| is_wanted(page));
        pages.map(|page| page.ink.number).collect()
    }

    /// Each way of cutting, and its pages.
    fn grids(&self) -> Vec<(String, Vec<usize>)> {
        let mut grids: Vec<(String, Vec<usize>)> = Vec::new();
        for page in self.pages {
            let how = match page.grid.evidence {
                Evidence::Given => "as given",
                Evidence::Judged => "as given, at a size that is judged from the ink",
                Evidence::TrimBox => "by the trim box",
                Evidence::WholePage => "the whole page",
                Evidence::Marks => "by the cut marks",
                Evidence::Edges | Evidence::UnseenEdges => "by the edges",
                Evidence::Borrowed => "by another page's grid",
            };
            let words = match page.grid.counts() {
                [1, 1] => format!("one card, {how}"),
                [across, down] if across * down > page.grid.slots.len() => {
                    format!("{}, {how}", plural(page.grid.slots.len(), "card"))
                }
                [across, down] => format!("{across} x {down}, {how}"),
            };
            match grids.iter_mut().find(|(known, _)| *known == words) {
                Some((_, pages)) => pages.push(page.ink.number),
                None => grids.push((words, vec![page.ink.number])),
            }
        }
        grids
    }

    fn backs(&self) -> Option<String> {
        let backs = self.paired.cards.iter().filter_map(|card| card.back);
        let pages = BTreeSet::from_iter(backs.clone().map(|back| back.page));
        let designs = plural(
            BTreeSet::from_iter(backs.map(|back| back.design)).len(),
            "design",
        );
        let how = match (self.backs, self.paired.axis) {
            _ if pages.is_empty() => return None,
            (BackPlaces::Folded(_), _) => {
                return Some(format!("{designs}, each folded behind its front"));
            }
            (_, Some(0)) => ", mirrored left to right",
            (_, Some(_)) => ", mirrored top to bottom",
            (_, None) => "",
        };
        Some(format!("{designs} on {}{how}", in_words(pages)))
    }

    fn left_out(&self) -> Vec<String> {
        let littered = self
            .pages
            .iter()
            .zip(&self.fits)
            .filter(|(_, fit)| fit.stray > STRAY);
        let lists = [
            ("", self.unpicked.clone(), " (not picked)"),
            (
                "",
                self.left_out.iter().map(|it| it.number).collect(),
                " (no cards were found there)",
            ),
            (
                "what is drawn outside the cards on ",
                littered.map(|(page, _)| page.ink.number).collect(),
                "",
            ),
        ];
        let mut lines = Vec::new();
        for (before, pages, after) in lists.into_iter().filter(|it| !it.1.is_empty()) {
            lines.push(format!("{before}{}{after}", in_words(pages)));
        }
        let empty = |page: &CutPage| page.grid.slots.len() - page.faces.len();
        if let count @ 1.. = self.pages.iter().map(empty).sum::<usize>() {
            let pages = in_words(self.pages_where(|page| empty(page) > 0));
            lines.push(format!("{} on {pages}", plural(count, "empty slot")));
        }
        lines
    }
}

fn is_given(page: &CutPage) -> bool {
    matches!(page.grid.evidence, Evidence::Given | Evidence::Judged)
}

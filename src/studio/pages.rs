//! The views of sheets and of rules.

use super::downloads::OfferedFiles;
use super::faces::CardViews;
use super::picture::{PreviewPicture, ShownFace};
use crate::base::diag::{Diagnostic, list};
use crate::frame::Fingerprint;
use crate::layout::card::Side;
use crate::layout::sheet::PlacedFace;
use crate::plan::{Output, OutputContent, OutputKind};

/// All that is laid out after the cards.
#[derive(Default)]
pub struct PageViews {
    pub sheets: Vec<PreviewPicture>,
    pub rules: Vec<PreviewPicture>,
    pub html: Option<RulesHtml>,
    /// The problems found in laying them out, which stay listed until these pages are replaced.
    pub problems: Vec<Diagnostic>,
    pub downloads: Option<Box<dyn OfferedFiles>>,
}

/// rules.html, as it is built.
#[derive(Clone)]
pub struct RulesHtml {
    /// Changes with the text.
    pub url: String,
    pub text: String,
}

impl PageViews {
    /// The pages of a plan's outputs.
    pub fn new(
        downloads: Box<dyn OfferedFiles>,
        faces: &CardViews,
        problems: Vec<Diagnostic>,
    ) -> Self {
        let mut pages = Self::default();
        for output in &downloads.plan().outputs {
            match (&output.kind, &output.content) {
                (OutputKind::Sheets { .. }, _) => pages.add_sheets(output, faces),
                (OutputKind::Rules { .. }, _) => pages.rules.extend(pictures_of(output)),
                (OutputKind::RulesPage, OutputContent::Text(text)) => {
                    pages.html = Some(RulesHtml::new(text))
                }
                _ => {}
            }
        }
        if downloads.plan().project.deck.rulebook.is_some() {
            pages.name_by_number();
        }
        pages.problems = problems;
        pages.downloads = Some(downloads);
        pages
    }

    /// Falls back on the earlier rules, where errors have kept new ones from being laid out.
    pub fn keep_rules_of(&mut self, previous: &Self) {
        if self.rules.is_empty() {
            self.rules.clone_from(&previous.rules);
        }
        self.html = self.html.take().or_else(|| previous.html.clone());
    }

    /// A rulebook has only one file of pages, and no cards to tell a screen reader what is on them.
    fn name_by_number(&mut self) {
        for (number, page) in (1..).zip(&mut self.rules) {
            page.caption = format!("Page {number}");
            page.alt = format!("Page {number}. {}", page.words);
        }
    }

    fn add_sheets(&mut self, output: &Output, faces: &CardViews) {
        for (mut sheet, seats) in pictures_of(output).into_iter().zip(&output.seats) {
            for seat in seats {
                add_seat(&mut sheet, seat, faces);
            }
            let mut names = Vec::from_iter(seats.iter().map(|seat| seat.card.mention()));
            names.dedup();
            if !names.is_empty() {
                sheet.alt += &format!(", with {}", list(names));
            }
            self.sheets.push(sheet);
        }
    }

    /// The sheets and then the rules.
    pub fn pictures(&self) -> impl Iterator<Item = &PreviewPicture> {
        self.sheets.iter().chain(&self.rules)
    }
}

impl RulesHtml {
    fn new(text: &str) -> Self {
        Self {
            url: format!("/rules.html?{}", Fingerprint::of_bytes(text.as_bytes())),
            text: text.to_owned(),
        }
    }
}

fn pictures_of(output: &Output) -> Vec<PreviewPicture> {
    let OutputContent::Pdf(document) = &output.content else {
        return Vec::new();
    };
    let name = output.kind.file_name();
    let pictures = (1..).zip(&document.pages).map(|(number, page)| {
        let caption = format!("{name}, page {number}");
        PreviewPicture::new(format!("{name}:{number}"), page.frame.clone(), caption)
    });
    pictures.collect()
}

fn add_seat(sheet: &mut PreviewPicture, seat: &PlacedFace, faces: &CardViews) {
    if let Some(id) = faces.id_in(seat)
        && !sheet.cards.contains(id)
    {
        sheet.cards.push(id.clone());
    }
    sheet.shows.push(ShownFace {
        card: seat.card.mention().to_owned(),
        face: seat.face.fingerprint,
        is_first: seat.side == Side::Front,
        seat: Some(seat.trim),
    });
}

//! The views of sheets and of rules, and the files that they are the pages of.

use serde::Serialize;

use super::faces::Faces;
use super::picture::{Picture, Shown};
use crate::base::diag::{Result, error, list};
use crate::base::progress::Progress;
use crate::frame::Fingerprint;
use crate::layout::card::Side;
use crate::layout::sheet::Seat;
use crate::plan::{Content, Kind, Output, Plan};

/// All that is laid out after the cards.
#[derive(Default)]
pub struct Pages {
    pub sheets: Vec<Picture>,
    pub rules: Vec<Picture>,
    pub html: Option<WebPage>,
    pub plan: Option<Plan>,
}

/// rules.html, as it is built.
#[derive(Clone)]
pub struct WebPage {
    /// It changes with the text.
    pub url: String,
    pub text: String,
}

/// A PDF that the page offers.
#[derive(Serialize)]
pub struct Download {
    name: String,
    url: String,
    about: Option<String>,
}

impl Pages {
    /// The rules cannot be laid out without all the cards. Until then, those of `earlier` stay.
    pub fn new(plan: Plan, faces: &Faces, has_errors: bool, earlier: &Self) -> Self {
        let mut pages = Self::default();
        for output in &plan.outputs {
            match (&output.kind, &output.content) {
                (Kind::Sheets { .. }, _) => pages.add_sheets(output, faces),
                (Kind::Rules { .. }, _) => pages.rules.extend(pictures_of(output)),
                (Kind::RulesPage, Content::Text(text)) => pages.html = Some(WebPage::new(text)),
                _ => {}
            }
        }
        if has_errors && pages.rules.is_empty() {
            pages.rules = earlier.rules.clone();
        }
        if has_errors && pages.html.is_none() {
            pages.html = earlier.html.clone();
        }
        pages.plan = Some(plan);
        pages
    }

    fn add_sheets(&mut self, output: &Output, faces: &Faces) {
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
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.sheets.iter().chain(&self.rules)
    }

    /// Each PDF that `build` would write.
    pub fn downloads(&self) -> Vec<Download> {
        let downloads = self.pdfs().map(|output| Download {
            name: output.kind.file_name(),
            url: url_of(output),
            about: output.about.clone(),
        });
        downloads.collect()
    }

    /// The PDF at this address, if there is one.
    pub fn encode(&self, url: &str) -> Option<Result<Vec<u8>>> {
        let output = self.pdfs().find(|output| url_of(output) == url)?;
        Some(bytes_of(output, self.plan.as_ref()?))
    }

    fn pdfs(&self) -> impl Iterator<Item = &Output> {
        let outputs = self.plan.iter().flat_map(|plan| &plan.outputs);
        outputs.filter(|output| matches!(output.content, Content::Pdf(_)))
    }
}

impl WebPage {
    fn new(text: &str) -> Self {
        Self {
            url: format!("/rules.html?{}", Fingerprint::of_bytes(text.as_bytes())),
            text: text.to_owned(),
        }
    }
}

fn url_of(output: &Output) -> String {
    format!("/downloads/{}", output.kind.file_name())
}

fn bytes_of(output: &Output, plan: &Plan) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoded = plan.encoder(&Progress::default()).encode(&output.content)?;
    let written = encoded.write(&mut file);
    written.map_err(|cause| error!(UnreadableFile, "cannot make the file: {cause}"))?;
    Ok(file)
}

fn pictures_of(output: &Output) -> Vec<Picture> {
    let Content::Pdf(document) = &output.content else {
        return Vec::new();
    };
    let name = output.kind.file_name();
    let mut pictures = Vec::new();
    for (number, page) in (1..).zip(&document.pages) {
        let caption = format!("{name}, page {number}");
        pictures.push(Picture::new(
            format!("{name}:{number}"),
            page.frame.clone(),
            caption,
        ));
    }
    pictures
}

fn add_seat(sheet: &mut Picture, seat: &Seat, faces: &Faces) {
    if let Some(id) = faces.id_in(seat)
        && !sheet.cards.contains(id)
    {
        sheet.cards.push(id.clone());
    }
    sheet.shows.push(Shown {
        card: seat.card.mention().to_owned(),
        face: seat.face.fingerprint,
        is_first: seat.side == Side::Front,
        seat: Some(seat.trim),
    });
}

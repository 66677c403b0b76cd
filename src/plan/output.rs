//! The files of a run: what each is, what it is called, and how it becomes bytes.

use std::borrow::Cow;
use std::io::{self, Write};

use super::record::PrintRecord;
use crate::base::diag::Result;
use crate::base::progress::Progress;
use crate::deck::{self, Deck};
use crate::export::pdf::{Pdf, Resolution};
use crate::export::png::{self, Rasterizer};
use crate::frame::{Document, Frame};
use crate::layout::sheet::PlacedFace;

/// One file.
pub struct Output {
    pub kind: OutputKind,
    pub content: OutputContent,
    /// A few words on it, if a summary is to list it.
    pub about: Option<String>,
    /// For a file of sheets: the cards on each page.
    pub seats: Vec<Vec<PlacedFace>>,
}

/// What a file is for. Numbers count from 1.
#[derive(Clone, PartialEq)]
pub enum OutputKind {
    /// `changed` ones hold only what differs from the last full build.
    Sheets {
        side: SheetSide,
        changed: bool,
    },
    Rules {
        text: RulesText,
        large_print: bool,
    },
    RulesPage,
    /// What a full build printed.
    Record,
    /// One face of a card. The stem has its number and its name.
    FacePicture {
        stem: String,
    },
    BackPicture(usize),
    Counts,
    SingleCards,
    ContactSheet(usize),
    /// The saved object refers to it by `name`, which changes with the picture.
    TabletopSheet {
        name: String,
        plain_name: String,
    },
    SavedObject {
        deck_id: String,
    },
    CutSvg(usize),
    CutDxf(usize),
    CricutFronts(usize),
    CricutBacks(usize),
    Tuckbox,
    Word(RulesText),
    PlainText(RulesText),
    Braille,
    LabelList,
    DrawingSheets,
    Leaflet,
    Booklet,
    Translation {
        language: String,
    },
}

/// Which sides are on a file of sheets.
#[derive(Clone, Copy, PartialEq)]
pub enum SheetSide {
    /// The fronts, with the backs too if those have no file of their own.
    Cards,
    Backs,
}

/// One of the two texts that a deck may have.
#[derive(Clone, Copy, PartialEq)]
pub enum RulesText {
    Rules,
    Reference,
}

/// What a file holds.
pub enum OutputContent {
    Pdf(Document),
    Png {
        frame: Frame,
        dpi: f32,
    },
    /// A PNG with no white ground.
    ClearPng {
        frame: Frame,
        dpi: f32,
    },
    /// HTML, SVG, DXF, CSV, JSON, braille or plain text.
    Text(String),
    /// A Word document.
    Bytes(Vec<u8>),
    Record(PrintRecord),
}

impl Output {
    /// An output that no summary lists.
    pub(super) fn new(kind: OutputKind, content: OutputContent) -> Self {
        Self {
            kind,
            content,
            about: None,
            seats: Vec::new(),
        }
    }

    pub(super) fn about(self, about: impl Into<String>) -> Self {
        Self {
            about: Some(about.into()),
            ..self
        }
    }
}

impl SheetSide {
    pub(super) fn stem(self) -> &'static str {
        match self {
            Self::Cards => "cards",
            Self::Backs => "backs",
        }
    }
}

impl RulesText {
    /// The texts that the deck has.
    pub fn all(deck: &Deck) -> impl Iterator<Item = (Self, &deck::RulesDocument)> {
        let rules = deck.rules.iter().map(|text| (Self::Rules, text));
        rules.chain(deck.reference.iter().map(|text| (Self::Reference, text)))
    }

    fn stem(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Reference => "quick-reference",
        }
    }
}

impl OutputKind {
    /// Its name in the plan's folder. Users' scripts rely on these.
    pub fn file_name(&self) -> String {
        match self {
            Self::Sheets { side, changed } => {
                let suffix = if *changed { "-changed" } else { "" };
                format!("{}{suffix}.pdf", side.stem())
            }
            Self::Rules { text, large_print } => {
                let suffix = if *large_print { "-large-print" } else { "" };
                format!("{}{suffix}.pdf", text.stem())
            }
            Self::RulesPage => "rules.html".into(),
            Self::Record => ".cutdeck-printed.json".into(),
            Self::FacePicture { stem } => format!("{stem}.png"),
            Self::BackPicture(number) => format!("back-{number}.png"),
            Self::Counts => "counts.csv".into(),
            Self::SingleCards => "single-cards.pdf".into(),
            Self::ContactSheet(number) => format!("contact-{number}.png"),
            Self::TabletopSheet { name, .. } => name.clone(),
            Self::SavedObject { deck_id } => format!("{deck_id}.json"),
            Self::CutSvg(number) => format!("sheet-{number}.svg"),
            Self::CutDxf(number) => format!("sheet-{number}.dxf"),
            Self::CricutFronts(number) => format!("sheet-{number}.png"),
            Self::CricutBacks(number) => format!("backs-{number}.png"),
            Self::DrawingSheets => "drawing-sheets.pdf".into(),
            Self::Tuckbox => "box.pdf".into(),
            Self::Word(text) => format!("{}.docx", text.stem()),
            Self::PlainText(text) => format!("{}.txt", text.stem()),
            Self::Braille => "labels.brf".into(),
            Self::LabelList => "labels.pdf".into(),
            Self::Leaflet => "leaflet.pdf".into(),
            Self::Booklet => "booklet.pdf".into(),
            Self::Translation { language } => format!("{language}.toml"),
        }
    }

    /// A name that never changes, for a copy of a file whose own name does.
    pub fn plain_name(&self) -> Option<&str> {
        match self {
            Self::TabletopSheet { plain_name, .. } => Some(plain_name),
            _ => None,
        }
    }
}

impl OutputContent {
    /// How many steps of progress it takes to encode.
    pub fn steps(&self) -> u64 {
        match self {
            Self::Pdf(document) => document.pages.len() as u64,
            Self::Png { .. } | Self::ClearPng { .. } => 1,
            Self::Text(_) | Self::Bytes(_) | Self::Record(_) => 0,
        }
    }
}

/// Encodes one plan's outputs, from any thread.
pub struct Encoder<'a> {
    resolution: Resolution,
    /// Shared, so that a picture on many cards is painted once.
    painter: Rasterizer,
    progress: &'a Progress,
}

/// An output that is ready to write, so that only the disk can still fail.
pub enum EncodedOutput<'a> {
    Pdf(Box<Pdf>),
    Bytes(Cow<'a, [u8]>),
    Record(&'a PrintRecord),
}

impl<'a> Encoder<'a> {
    /// For outputs whose pictures have this resolution.
    pub fn new(resolution: Resolution, progress: &'a Progress) -> Self {
        Self {
            resolution,
            painter: Rasterizer::default(),
            progress,
        }
    }

    /// Some faults of fonts and pictures show only here, when they are embedded or painted.
    pub fn encode<'c>(&self, content: &'c OutputContent) -> Result<EncodedOutput<'c>> {
        let png = |file: Vec<u8>| EncodedOutput::Bytes(self.progress.counting(file).into());
        Ok(match content {
            OutputContent::Pdf(document) => {
                let pdf = Pdf::new(document, self.resolution, self.progress)?;
                EncodedOutput::Pdf(Box::new(pdf))
            }
            OutputContent::Png { frame, dpi } => png(png::encode(frame, *dpi, &self.painter)?),
            OutputContent::ClearPng { frame, dpi } => {
                png(png::encode_clear(frame, *dpi, &self.painter)?)
            }
            OutputContent::Text(text) => EncodedOutput::Bytes(text.as_bytes().into()),
            OutputContent::Bytes(bytes) => EncodedOutput::Bytes(bytes.into()),
            OutputContent::Record(record) => EncodedOutput::Record(record),
        })
    }

    /// Fails where [`Self::encode`] would. A PDF's pictures and pages are not encoded to find out.
    pub fn dry_run(&self, content: &OutputContent) -> Result<()> {
        match content {
            OutputContent::Pdf(document) => Pdf::dry_run(document, self.resolution, self.progress),
            _ => self.encode(content).map(drop),
        }
    }
}

impl EncodedOutput<'_> {
    /// Fails only if `out` does.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Pdf(pdf) => pdf.save(out),
            Self::Bytes(bytes) => out.write_all(&bytes),
            Self::Record(record) => Ok(serde_json::to_writer(out, record)?),
        }
    }
}

//! Plans each export: files for other programs and machines, other forms of the rules, and the box.

mod cricut;
mod cut;
mod drawing;
mod labels;
mod leaflet;
mod pictures;
pub(super) mod reading;
mod shop;
mod tabletop;
mod translation;
mod tuckbox;

pub use shop::Shop;
pub use tabletop::Host;

use super::imposition::Imposition;
use super::{Output, OutputContent, OutputKind, Plan, Planner};
use crate::base::diag::{Hint, Report, Result, error, hint, plural};
use crate::base::geom::{Length, Size};
use crate::compile::Project;
use crate::deck::Filter;
use crate::export::tts::PilesBy;
use crate::frame::{Document, Frame, Page};
use crate::layout::card::{Printable, Stock, Stocks, pieces_of};
use crate::layout::leaflet::LeafletFormat;
use crate::layout::{contact, sheet};
use crate::source::Paper;
use pictures::PngCorners;

/// An export and its options.
pub enum Export {
    /// A PNG of each distinct face and back. A shop's bleed overrides `bleed`.
    Png {
        shop: Option<Shop>,
        bleed: Length,
        dpi: f32,
    },
    /// One card to a page.
    Pdf {
        bleed: Length,
    },
    Contact {
        dpi: f32,
    },
    Tabletop {
        host: Host,
        piles: PilesBy,
        dpi: f32,
    },
    /// Outlines for the sheets. Without a `radius`, corners are a playing card's.
    Cut {
        radius: Option<Length>,
        sheets: sheet::SheetOptions,
    },
    /// Pictures for Print Then Cut. `radius` is as for the outlines.
    Cricut {
        radius: Option<Length>,
        paper: Paper,
    },
    /// Empty frames to draw the deck's pictures in.
    Drawing {
        paper: sheet::SheetOptions,
    },
    /// `thickness` is that of one card. Without one, it is a usual card's, with any sleeve.
    Box {
        thickness: Option<Length>,
        sleeve: Option<Size>,
        paper: sheet::SheetOptions,
    },
    Word {
        paper: Paper,
    },
    PlainText,
    Leaflet {
        format: LeafletFormat,
        paper: sheet::SheetOptions,
    },
    /// The paper is that of the list.
    Labels {
        paper: Paper,
    },
    Translation {
        language: String,
    },
}

/// The files of one export, and what to tell of them.
pub struct Exported {
    pub outputs: Vec<Output>,
    pub advice: Hint,
}

impl Exported {
    fn new(outputs: Vec<Output>, advice: impl Into<Hint>) -> Self {
        let advice = advice.into();
        Self { outputs, advice }
    }

    /// One PDF. The advice follows its name.
    fn pdf(kind: OutputKind, document: Document, advice: impl Into<Hint>) -> Self {
        let advice = hint![kind.file_name(), ": ", advice];
        Self::new(
            vec![Output::new(kind, OutputContent::Pdf(document))],
            advice,
        )
    }
}

/// The cards to export, each with its number of copies.
type CardCopies<'a> = [(&'a Printable, u64)];

impl Export {
    pub(super) fn plan(&self, project: Project, run: &Planner, report: &Report) -> Plan {
        let filter = &run.options.cards.filter;
        let mut plan = Plan::new(project, filter);
        plan.folder.push(self.folder());
        // An export's files name each other and are used together, so it is their folder that is renamed.
        if run.must_set_apart(&plan) {
            plan.is_set_apart = true;
            plan.folder.as_mut_os_string().push(plan.coverage.suffix());
        }
        // The files of other languages stay.
        if matches!(self, Self::Translation { .. }) {
            plan.supersedes = super::Supersedes::These(Vec::new());
        }
        if !report.has_errors()
            && let Some(exported) = report.ok(self.lay_out(&plan, filter, report))
        {
            plan.outputs = exported.outputs;
            plan.advice = exported.advice;
        }
        plan
    }

    /// The folder under the deck's that is this export's alone.
    fn folder(&self) -> &'static str {
        match self {
            Self::Png { shop: None, .. } => "png",
            Self::Png {
                shop: Some(shop), ..
            } => shop.folder(),
            Self::Pdf { .. } => "pdf",
            Self::Contact { .. } => "contact",
            Self::Tabletop { .. } => "tts",
            Self::Cut { .. } => "cut",
            Self::Cricut { .. } => "cricut",
            Self::Drawing { .. } => "drawing",
            Self::Box { .. } => "box",
            Self::Word { .. } => "docx",
            Self::PlainText => "text",
            Self::Labels { .. } => "labels",
            Self::Translation { .. } => "translation",
            Self::Leaflet {
                format: LeafletFormat::Box,
                ..
            } => "leaflet",
            Self::Leaflet { .. } => "booklet",
        }
    }

    /// Whether it can be made of a deck that has only rules.
    fn is_of_rules(&self) -> bool {
        match self {
            Self::Leaflet { format, .. } => *format == LeafletFormat::Booklet,
            Self::Word { .. } | Self::PlainText | Self::Translation { .. } => true,
            _ => false,
        }
    }

    /// The files of this export for the cards of any plan.
    pub fn lay_out(&self, plan: &Plan, filter: &Filter, report: &Report) -> Result<Exported> {
        let project = &plan.project;
        if project.deck.cards.is_empty() && !self.is_of_rules() {
            let fault = error!(
                NoCards,
                "the deck has no cards, and this export is of cards"
            );
            let hint = "add [[cards]] with name = \"...\" on the next line";
            return Err(fault.at(&project.deck.name_span).hint(hint));
        }
        let cards = project.selected(filter)?;
        let pieces = pieces_of(&cards);
        Ok(match self {
            Self::Png {
                shop: None,
                bleed,
                dpi,
            } => pictures::lay_out(&pieces, *bleed, *dpi, PngCorners::Clear),
            Self::Png {
                shop: Some(shop),
                dpi,
                ..
            } => for_shop(*shop, &pieces, *dpi, report),
            Self::Pdf { bleed } => single_cards(project, &pieces, *bleed),
            Self::Contact { dpi } => contact_sheets(project, &pieces, *dpi),
            Self::Tabletop { host, piles, dpi } => {
                tabletop::lay_out(plan, &pieces, host, *piles, *dpi, report)
            }
            Self::Cut { radius, sheets } => {
                cut::check_radius(&cards, *radius)?;
                let imposition = Imposition::new(project, cards, filter.is_empty(), sheets, report);
                cut::lay_out(&imposition, sheets, *radius)
            }
            Self::Cricut { radius, paper } => cricut::lay_out(&pieces, *paper, *radius)?,
            Self::Drawing { paper } => drawing::lay_out(project, &cards, paper)?,
            Self::Box {
                thickness,
                sleeve,
                paper,
            } => tuckbox::lay_out(project, filter, *thickness, *sleeve, paper, report)?,
            Self::Word { paper } => reading::word(project, *paper, report)?,
            Self::Leaflet { format, paper } => {
                leaflet::lay_out(project, &cards, *format, paper, report)?
            }
            Self::PlainText => reading::plain(project, report)?,
            Self::Translation { language } => translation::lay_out(project, language)?,
            Self::Labels { paper } => labels::lay_out(project, &cards, *paper, report)?,
        })
    }
}

/// A shop takes only upright files, even for a deck that is all landscape.
fn for_shop(shop: Shop, cards: &CardCopies, dpi: f32, report: &Report) -> Exported {
    shop.check(cards, dpi, report);
    let mut upright = Vec::with_capacity(cards.len());
    for &(printable, count) in cards {
        let stock = Stock::upright(printable.front.card_size());
        let mut turned = printable.clone();
        turned.front = stock.front(printable);
        turned.back = stock.back(printable);
        upright.push((turned, count));
    }
    let cards: Vec<_> = upright.iter().map(|(card, count)| (card, *count)).collect();
    pictures::lay_out(&cards, shop.bleed(), dpi, PngCorners::Filled)
}

fn single_cards(project: &Project, cards: &CardCopies, bleed: Length) -> Exported {
    let has_backs = cards.iter().any(|(card, _)| card.back.is_some());
    let mut pages = Vec::new();
    let stocks = Stocks::of(cards);
    for &(card, count) in cards {
        let stock = stocks.of_card(card);
        let face = stock.front(card);
        let trim = Some(face.size.at(bleed, bleed));
        let front = face.frame(bleed);
        // A blank page keeps every later front on an odd page.
        let back = match stock.back(card) {
            Some(back) => back.frame(bleed),
            None => Frame::new(front.size, Vec::new()),
        };
        let sides = [Some(front), has_backs.then_some(back)];
        for _ in 0..count {
            let frames = sides.iter().flatten().cloned();
            pages.extend(frames.map(|frame| Page { frame, trim }));
        }
    }
    let length = plural(pages.len(), "page");
    let advice = format!("{length}, with {bleed} of bleed. It is RGB, not PDF/X.");
    let document = project.document("single cards", pages);
    Exported::pdf(OutputKind::SingleCards, document, advice)
}

fn contact_sheets(project: &Project, cards: &CardCopies, dpi: f32) -> Exported {
    let mut outputs = Vec::new();
    for (number, frame) in (1..).zip(contact::draw(cards, &mut project.context())) {
        outputs.push(Output::new(
            OutputKind::ContactSheet(number),
            OutputContent::Png { frame, dpi },
        ));
    }
    let advice = format!("{} of the deck.", plural(outputs.len(), "contact sheet"));
    Exported::new(outputs, advice)
}

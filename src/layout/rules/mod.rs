//! Lays rules out as pages, at 12 pt or in large print, with their reading structure.
//!
//! Each block is set as bands, which are then broken into columns and pages. Large print with a
//! table of contents is laid out twice, since that table needs the page numbers.

mod band;
mod banner;
mod breaks;
mod callout;
mod card_entry;
mod contents;
mod figure;
mod figure_group;
mod footer;
mod illustrations;
mod list;
mod pages;
mod prose;
mod stacked_table;
mod style;
mod table;
mod typesetter;

pub(super) use band::untagged;
use contents::Sections;
pub use illustrations::{Illustration, Illustrations, PrintedCards, describe};
pub use style::{LargePrintColors, RulesStyle};
use typesetter::Typesetter;

use super::Context;
use crate::base::diag::Report;
use crate::deck;
use crate::frame::{Document, Structure};
use crate::source::Paper;

/// The pages of one text. The style must have room on the paper.
pub fn lay_out(
    source: &deck::RulesDocument,
    style: RulesStyle,
    paper: Paper,
    illustrations: &Illustrations,
    context: &mut Context,
    report: &Report,
) -> Document {
    let page = paper.portrait();
    let area = style.text_area(page);
    let mut contents = Sections::of(source, style);
    let draft_report = Report::default();
    let mut typesetter = Typesetter {
        context,
        style,
        illustrations,
        report: &draft_report,
        rtl: source.rtl,
        page_width: area.w,
        page_height: area.h,
        structure: Structure::new(),
        anchors: Default::default(),
    };
    // A draft finds the page of each section. Page numbers have a fixed room, so nothing moves.
    if contents.is_listed {
        let (pages, starts) = typesetter.pages(source, &contents, page);
        contents.is_listed = pages.len() > 1;
        contents.starts = starts;
        typesetter.structure = Structure::new();
        typesetter.anchors.clear();
    }
    typesetter.report = report;
    let (pages, _) = typesetter.pages(source, &contents, page);
    Document {
        title: source.title.clone(),
        language: typesetter.context.deck.language.clone(),
        pages,
        structure: Some(typesetter.structure),
        flip: None,
    }
}

//! Lays rules out as pages, at 12 pt or in large print, with their reading structure.

mod banner;
mod breaks;
mod callout;
mod contents;
mod entries;
mod figures;
mod flow;
mod footer;
mod gallery;
mod glossary;
mod illustration;
mod list;
mod pages;
mod prose;
mod strip;
mod style;
mod table;
mod zero;

use contents::Contents;
use flow::Flow;
pub use illustration::{Illustration, Illustrations, Printed, describe};
pub use style::{Colors, Style};
pub use zero::{PLAIN_ZEROS, unslashed};

use super::Context;
use crate::base::diag::Report;
use crate::deck;
use crate::frame::{Document, Structure};
use crate::source::Paper;

/// The pages of one text. The style must have room on the paper.
pub fn lay_out(
    source: &deck::Document,
    style: Style,
    paper: Paper,
    illustrations: &Illustrations,
    context: &mut Context,
    report: &Report,
) -> Document {
    let page = paper.portrait();
    let area = style.text_area(page);
    let mut contents = Contents::of(source, style);
    let draft_report = Report::default();
    let mut flow = Flow {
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
        let draft = flow.pages(source, &contents, page);
        contents.is_listed = draft.pages.len() > 1;
        contents.places = draft.places;
        flow.structure = Structure::new();
        flow.anchors.clear();
    }
    flow.report = report;
    let pages = flow.pages(source, &contents, page).pages;
    Document {
        title: source.title.clone(),
        language: flow.context.deck.language.clone(),
        pages,
        structure: Some(flow.structure),
        flip: None,
    }
}

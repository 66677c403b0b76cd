//! Lays rules out as pages, at 12 pt or in large print, with their reading structure.
//!
//! Each block is set as bands, which are then broken into columns and pages.

mod band;
mod banner;
mod breaks;
mod callout;
mod card_entry;
mod contents;
mod even_breaks;
mod figure;
mod figure_group;
mod footer;
mod illustrations;
mod list;
mod pages;
mod prose;
mod squeeze;
mod stacked_table;
mod style;
mod table;
mod typesetter;

pub(super) use band::untagged;
pub use illustrations::{Illustration, Illustrations, PrintedCards, describe};
pub use style::{LargePrintColors, RulesStyle};
use typesetter::Typesetter;

use super::Context;
use crate::base::diag::Report;
use crate::deck;
use crate::frame::{Document, Structure};
use crate::source::Paper;

/// The pages of one text, the way up that `paper` is. The style must have room on the paper.
pub fn lay_out(
    source: &deck::RulesDocument,
    style: RulesStyle,
    paper: Paper,
    illustrations: &Illustrations,
    context: &mut Context,
    report: &Report,
) -> Document {
    let page = paper.0;
    let area = style.text_area(page);
    let mut typesetter = Typesetter {
        context,
        style,
        illustrations,
        report,
        rtl: source.rtl,
        page_width: area.w,
        page_height: area.h,
        structure: Structure::new(),
        anchors: Default::default(),
        card_groups: 0,
    };
    let mut text = None;
    if contents::may_be_listed(source, style) {
        text = typesetter.break_text(source, page, true);
    }
    if text.is_none() {
        typesetter.structure = Structure::new();
        typesetter.anchors.clear();
        text = typesetter.break_text(source, page, false);
    }
    let pages = text.map_or_else(Vec::new, |text| typesetter.pages(text, source, page));
    Document {
        title: source.title.clone(),
        language: typesetter.context.deck.language.clone(),
        pages,
        structure: Some(typesetter.structure),
        flip: None,
    }
}

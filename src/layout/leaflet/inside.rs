//! A leaflet's inside: the ordinary rules, set on a larger page and shrunk, pictures and all.

use std::sync::Arc;

use super::Contents;
use crate::base::diag::{Diagnostic, DiagnosticKind, Report};
use crate::base::geom::{Length, Size, Transform, pt, unit_lengths};
use crate::frame::{Frame, Item};
use crate::layout::Context;
use crate::layout::rules::{self, Style};
use crate::source::Paper;

/// No letter is smaller than this.
pub const LEAST_TYPE: Length = pt(7.0);

/// The rules on a leaflet's pages.
pub struct Inside {
    pub pages: Vec<Arc<Frame>>,
    /// That of the body text.
    pub type_size: Length,
    /// To be reported if these are the pages that are used.
    pub faults: Vec<Diagnostic>,
}

impl Inside {
    /// With the front cover.
    pub fn page_count(&self) -> usize {
        self.pages.len() + 1
    }
}

/// Sets the rules on pages of one size, as often as it takes to choose the type.
pub struct Setter<'a, 'c> {
    pub contents: Contents<'a>,
    pub page: Size,
    pub margin: Length,
    pub context: &'a mut Context<'c>,
}

impl Setter<'_, '_> {
    /// In the smallest body type that keeps captions and page numbers large enough too.
    pub fn smallest(&mut self) -> Option<Inside> {
        let inside = self.at(LEAST_TYPE)?;
        let least = least_type(&inside.pages);
        if LEAST_TYPE.fits(least) {
            return Some(inside);
        }
        self.at(LEAST_TYPE * (LEAST_TYPE / least))
    }

    /// With body text of `type_size`. `None` if the page is too small for that.
    pub fn at(&mut self, type_size: Length) -> Option<Inside> {
        let mut style = Style::themed(self.context);
        let scale = type_size / style.size;
        style.margin = self.margin / scale;
        let paper = Paper(self.page.scaled(1.0 / scale));
        if self.page.w > self.page.h || !style.has_room_on(paper.0) {
            return None;
        }
        let Contents {
            rules,
            illustrations,
            ..
        } = self.contents;
        let report = Report::default();
        let document = rules::lay_out(rules, style, paper, illustrations, self.context, &report);

        let shrink = Transform::from_scale(scale, scale);
        let mut pages = Vec::with_capacity(document.pages.len());
        for page in document.pages {
            let shrunk = Item::transformed(shrink, untagged(page.frame.items));
            pages.push(Arc::new(Frame::new(self.page, vec![shrunk])));
        }
        let faults = report.take().into_iter();
        Some(Inside {
            pages,
            type_size,
            faults: faults.map(|fault| reworded(fault, style)).collect(),
        })
    }
}

/// Sheets that are to be folded have no reading order, and nothing to click.
fn untagged(items: Vec<Item>) -> Vec<Item> {
    let mut plain = Vec::with_capacity(items.len());
    for item in items {
        match item {
            Item::Tagged(_, inner) => plain.extend(inner),
            Item::Link(..) => {}
            other => plain.push(other),
        }
    }
    plain
}

/// A fault that names the size before shrinking would mislead, and so would its remedy.
fn reworded(mut fault: Diagnostic, style: Style) -> Diagnostic {
    if fault.kind != DiagnosticKind::SplitWord {
        return fault;
    }
    let size = format!("at {} pt", style.size.pt());
    fault.message = fault.message.replace(&size, "in the leaflet");
    fault.hint("shorten the word or put a space in it")
}

fn least_type(pages: &[Arc<Frame>]) -> Length {
    let mut least = Length::INFINITE;
    for page in pages {
        page.visit(&mut |item, transform| {
            if let Item::Text(run) = item {
                least = least.min(run.size * unit_lengths(transform)[1]);
            }
        });
    }
    least
}

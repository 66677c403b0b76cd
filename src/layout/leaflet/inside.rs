//! A leaflet's inside: the ordinary rules, set at 12 pt on a larger page and then shrunk, so that
//! pictures, tables and the widths that an author gives all keep their proportions.

use std::sync::Arc;

use super::PageSetter;
use crate::base::diag::{Diagnostic, Report};
use crate::base::geom::{Length, Transform, pt, unit_lengths};
use crate::frame::{Frame, Item};
use crate::layout::rules::{self, RulesStyle, untagged};
use crate::source::Paper;

/// No letter is smaller than this.
pub const LEAST_TYPE: Length = pt(7.0);

/// The rules on a leaflet's pages.
pub struct InsidePages {
    pub pages: Vec<Arc<Frame>>,
    /// The printed size of the body text.
    pub type_size: Length,
    /// To be reported if these are the pages that are used.
    pub faults: Vec<Diagnostic>,
}

impl InsidePages {
    /// How many pages it needs, with the front cover.
    pub fn page_count(&self) -> usize {
        self.pages.len() + 1
    }
}

impl PageSetter<'_, '_> {
    /// In the smallest body type that keeps captions and page numbers large enough too.
    pub fn smallest(&mut self) -> Option<InsidePages> {
        let inside = self.at(LEAST_TYPE)?;
        let least = least_type(&inside.pages);
        if LEAST_TYPE.fits(least) {
            return Some(inside);
        }
        self.at(LEAST_TYPE * (LEAST_TYPE / least))
    }

    /// With body text of `type_size`. `None` if the page is too small for that.
    pub fn at(&mut self, type_size: Length) -> Option<InsidePages> {
        let mut style = RulesStyle::themed(self.context);
        let scale = type_size / style.size;
        style.is_leaflet = true;
        style.margin = self.margin / scale;
        let paper = Paper(self.page.scaled(1.0 / scale));
        if self.page.w > self.page.h || !style.has_room_on(paper.0) {
            return None;
        }
        let (rules, illustrations) = (self.contents.rules, self.contents.illustrations);
        let report = Report::default();
        let document = rules::lay_out(rules, style, paper, illustrations, self.context, &report);

        let shrink = Transform::from_scale(scale, scale);
        let mut pages = Vec::with_capacity(document.pages.len());
        for page in document.pages {
            // Sheets that are to be folded have no reading order, and nothing to click.
            let shrunk = Item::transformed(shrink, untagged(page.frame.items));
            pages.push(Arc::new(Frame::new(self.page, vec![shrunk])));
        }
        Some(InsidePages {
            pages,
            type_size,
            faults: report.take(),
        })
    }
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

//! A page of a PDF, or a part of one, as a picture.
//!
//! hayro interprets a page once, and `recorder` keeps what it draws as `marks`. Each picture then
//! takes the marks that touch its part, as ordinary frame items: text becomes outlines, each stored
//! once, and masks and blend modes stay what they are. So a card carries nothing of its neighbours,
//! and the pixels that it does not show are removed at export, as for any other picture.

mod annotations;
mod fonts;
mod images;
mod layers;
mod marks;
mod masks;
mod objects;
mod page;
mod part;
mod paths;
mod patterns;
mod recorder;
mod remarks;

use std::sync::{Arc, OnceLock};

use hayro::hayro_syntax::Pdf;

use super::file::PictureContent;
use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Transform, pt, size};
use crate::base::limits;
use crate::deck::{ChosenPicture, PictureOrigin};
use crate::frame::{Item, rect_path};
use crate::source::{Place, pdf};
use images::PdfImages;
use page::RecordedPage;
use part::{PdfPart, cropped};

/// Marks are measured in dots of 450 to the inch, since hayro takes its unit for the finest line.
const DOTS_PER_POINT: f64 = 6.25;
/// What reaches less far into a part than this many dots, 0.03 mm, is its neighbour's.
const SLIVER: f64 = 0.5;

/// Reads a PDF of pictures or cards. `source::pdf::ShownPage` gives the size of each page.
pub fn open(file: &Place) -> Result<Pdf> {
    let name = format!("`{file}`");
    let opened = pdf::open(file.read(limits::ASSET_BYTES)?, &name)?;
    let (count, limit) = (opened.pages().len(), limits::PDF_PAGES);
    if count == 0 {
        return Err(pdf::damaged(&name, "it has no pages"));
    }
    if count > limit {
        let fault = error!(Limit, "{name} has {count} pages, over the limit of {limit}");
        return Err(fault.hint("print only the pages that you need to a new PDF, and use that"));
    }
    Ok(opened)
}

/// An open PDF, whose pages are each interpreted when they are first asked for.
pub(super) struct PdfPictures {
    name: String,
    pdf: Pdf,
    pages: Vec<OnceLock<Result<RecordedPage>>>,
    images: PdfImages,
}

impl PdfPictures {
    pub fn open(file: &Place) -> Result<Arc<Self>> {
        let pdf = open(file)?;
        Ok(Arc::new(Self {
            name: file.to_string(),
            pages: pdf.pages().iter().map(|_| OnceLock::new()).collect(),
            images: PdfImages::new(file.to_string()),
            pdf,
        }))
    }

    /// The page, or the part of one, that `source` names.
    pub fn content(&self, source: &ChosenPicture) -> Result<PictureContent> {
        let part = match &source.part {
            Some(written) => PdfPart::parse(written, &source.file.name())?,
            None => self.only_page(source)?,
        };
        let page = self.page(part.page)?;
        let area = part.area_on(page.bounds, &self.name)?;
        let kept = source
            .settings
            .as_ref()
            .map_or(area, |own| cropped(area, own));
        let dots = kept.scale_from_origin(DOTS_PER_POINT);
        let seen = dots.inflate(-SLIVER, -SLIVER);

        let size = size(pt(area.width() as f32), pt(area.height() as f32));
        let scale = DOTS_PER_POINT.recip() as f32;
        let place = Transform::from_row(scale, 0.0, 0.0, scale, -area.x0 as f32, -area.y0 as f32);
        let placed = Item::transformed(place, marks::items_in(&page.marks, seen));
        let edge = rect_path(size.rect(), Length::ZERO);
        Ok(PictureContent {
            size,
            items: vec![Item::clipped(edge, vec![placed])],
            for_ink_saver: None,
            title: None,
            warnings: page.remarks.about(seen, &self.name, part.page),
        })
    }

    fn only_page(&self, source: &ChosenPicture) -> Result<PdfPart> {
        let (name, count) = (&self.name, self.pages.len());
        if count == 1 {
            return Ok(PdfPart::FIRST_PAGE);
        }
        let fault = error!(
            InvalidValue,
            "`{name}` has {count} pages, and a picture is one page"
        );
        Err(fault.hint(match source.origin {
            PictureOrigin::Deck => format!("choose one, as in `{}#1`", source.file.name()),
            _ => "print the page that you want to a new PDF, and use that".to_owned(),
        }))
    }

    /// `number` counts from 1.
    fn page(&self, number: usize) -> Result<&RecordedPage> {
        let (name, count) = (&self.name, self.pages.len());
        if !(1..=count).contains(&number) {
            let fault = error!(InvalidValue, "`{name}` has no page {number}");
            return Err(fault.hint(match count {
                1 => "it has only page 1".to_owned(),
                _ => format!("its pages are 1 to {count}, whatever numbers are printed on them"),
            }));
        }
        let record = || {
            let name = format!("page {number} of `{name}`");
            RecordedPage::of(&self.pdf.pages()[number - 1], &self.images, &name)
        };
        let recorded = self.pages[number - 1].get_or_init(record);
        recorded.as_ref().map_err(Clone::clone)
    }
}

//! How large a picture of a card is, found without decoding it.

use hayro::hayro_syntax::object;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;

use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Size, inch, pt, size};
use crate::check::pictures::TEMPLATE_DPIS;
use crate::deck::Photo;
use crate::layout::card::MAX_BLEED;
use crate::picture::bitmap::upright_size;
use crate::picture::{Picture, pdf};
use crate::source::Place;
use crate::source::pdf::ShownPage;

/// A page with a longer side than this is a sheet of paper, and not one card.
const LONGEST_CARD_INCHES: f32 = 7.5;

/// A picture's width and height, as it is shown.
#[derive(Clone, Copy, PartialEq)]
pub struct PictureExtent {
    /// With a point for each of its units.
    pub size: Size,
    pub unit: PictureUnit,
    /// What a PDF's page has round its trim box.
    pub stated_bleed: Option<Length>,
}

/// What a picture is measured in.
#[derive(Clone, Copy, PartialEq)]
pub enum PictureUnit {
    Pixel,
    /// A length if the file gave one, and otherwise a pixel.
    SvgUnit,
    Point,
}

impl PictureExtent {
    /// Fails for a file that cannot be read, and for a PDF that is more than one card.
    pub fn of(photo: &Photo) -> Result<Self> {
        let Self {
            size: mut whole,
            unit,
            stated_bleed,
        } = Self::of_file(&photo.file)?;
        if let Some(own) = &photo.settings {
            if own.rotate.is_some_and(|turn| turn.quarters % 2 == 1) {
                whole = whole.turned();
            }
            whole = own.crop.map_or(whole, |it| it.of(whole.rect()).size());
        }
        Ok(Self {
            size: whole,
            unit,
            stated_bleed,
        })
    }

    /// The same for a file with no settings.
    pub fn of_file(file: &Place) -> Result<Self> {
        let mut stated_bleed = None;
        let (size, unit) = match &*file.extension() {
            "pdf" => {
                let (page, bleed) = page_and_bleed(file)?;
                stated_bleed = bleed;
                (page, PictureUnit::Point)
            }
            "svg" => (Picture::of_photo(file)?.frame.size, PictureUnit::SvgUnit),
            _ => {
                let [width, height] = upright_size(file)?.map(|side| pt(side as f32));
                (size(width, height), PictureUnit::Pixel)
            }
        };
        Ok(Self {
            size,
            unit,
            stated_bleed,
        })
    }

    /// The numbers of its units to an inch that it may have been made at, the likeliest first.
    pub fn resolutions(self) -> &'static [f32] {
        match self.unit {
            PictureUnit::Pixel => &TEMPLATE_DPIS,
            PictureUnit::SvgUnit => &[96.0, 300.0, 72.0, 90.0],
            PictureUnit::Point => &[72.0],
        }
    }

    /// Its size in print, with so many units to an inch.
    pub fn at(self, resolution: f32) -> Size {
        self.size.scaled(72.0 / resolution)
    }

    /// Its shorter side as a share of its longer.
    pub fn shape(self) -> f32 {
        self.size.short_side() / self.size.w.max(self.size.h)
    }
}

impl std::fmt::Display for PictureExtent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [width, height] = [self.size.w, self.size.h].map(|side| side.pt().round());
        match self.unit {
            PictureUnit::Point => self.size.fmt(f),
            _ => write!(f, "{width} x {height} pixels"),
        }
    }
}

fn page_and_bleed(file: &Place) -> Result<(Size, Option<Length>)> {
    let opened = pdf::open(file)?;
    if let [page] = &opened.pages()[..] {
        let shown = ShownPage::of(page);
        let (bounds, bleed) = (shown.bounds, bleed_of(page, shown));
        let page = size(pt(bounds.width() as f32), pt(bounds.height() as f32));
        if page.w.max(page.h).fits(inch(LONGEST_CARD_INCHES)) {
            return Ok((page, bleed));
        }
    }
    Err(error!(Unsettled, "`{file}` is more than one card"))
}

/// The margin round the page's trim box, if that is the same on each side.
fn bleed_of(page: &Page, shown: ShownPage) -> Option<Length> {
    let trim = page.raw().get::<object::Rect>("TrimBox")?;
    let trim = shown
        .transform
        .transform_rect_bbox(Rect::new(trim.x0, trim.y0, trim.x1, trim.y1));
    let others = [
        trim.y0,
        shown.bounds.x1 - trim.x1,
        shown.bounds.y1 - trim.y1,
    ];
    let is_even = others.iter().all(|it| (it - trim.x0).abs() < 0.5);
    let bleed = pt(trim.x0 as f32);
    (is_even && trim.x0 > 0.5 && bleed.fits(MAX_BLEED)).then_some(bleed)
}

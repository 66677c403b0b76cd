//! What follows the `#` in the path of a PDF: `3`, or `3@63.5x88.9+10+6.35`.

use hayro::kurbo::{Affine, Rect};

use crate::base::diag::{Result, error};
use crate::deck::{Crop, PictureSettings};

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// A part may reach this many millimetres past its page, as one of rounded measures does.
const OVERHANG: f64 = 0.25;
/// The least side of a part, in millimetres.
const LEAST_SIDE: f64 = 1.0;

/// A page, or a rectangle on one.
pub struct PdfPart {
    /// From 1.
    pub page: usize,
    /// In millimetres from the top left of the page as a viewer shows it.
    area: Option<Rect>,
}

impl PdfPart {
    pub const FIRST_PAGE: Self = Self {
        page: 1,
        area: None,
    };

    /// `file` is the name that stands before the `#`.
    pub fn parse(written: &str, file: &str) -> Result<Self> {
        Self::read(written).ok_or_else(|| {
            let fault = error!(
                InvalidValue,
                "`{file}#{written}` names neither a page nor a part of one"
            );
            fault.hint(format!(
                "write `{file}#3` for page 3, or `{file}#3@63.5x88.9+10+6.35` for a part: its \
                 width and height, of {LEAST_SIDE} or more, and its left and top, all in mm"
            ))
        })
    }

    fn read(written: &str) -> Option<Self> {
        let (page, area) = match written.split_once('@') {
            Some((page, area)) => (page, Some(read_area(area)?)),
            None => (written, None),
        };
        let page = page.trim().parse().ok()?;
        Some(Self { page, area })
    }

    /// Where it is on a page of these bounds. Both are in points.
    pub fn area_on(&self, page: Rect, file: &str) -> Result<Rect> {
        let Some(area) = self.area else {
            return Ok(page);
        };
        let paper = page.scale_from_origin(POINTS_PER_MM.recip());
        if paper.inflate(OVERHANG, OVERHANG).contains_rect(area) {
            return Ok(area.scale_from_origin(POINTS_PER_MM));
        }
        let (number, Rect { x0, y0, x1, y1 }) = (self.page, area);
        let fault = error!(
            InvalidValue,
            "a part runs off page {number} of `{file}`, which is {:.1} x {:.1} mm",
            paper.x1,
            paper.y1
        );
        Err(fault.hint(format!(
            "it runs from {x0:.1} to {x1:.1} mm across, and from {y0:.1} to {y1:.1} mm down; \
             write it as WIDTHxHEIGHT+LEFT+TOP"
        )))
    }
}

/// What a `crop` leaves of `area`. It is measured after the picture is turned.
pub fn cropped(area: Rect, settings: &PictureSettings) -> Rect {
    let crop = settings.crop.unwrap_or(Crop::WHOLE);
    let [left, top, width, height] = [crop.left, crop.top, crop.width, crop.height].map(f64::from);
    let mut kept = Rect::from_origin_size((left, top), (width, height));
    for _ in 0..settings.rotate.map_or(0, |turn| turn.quarters) {
        kept = Rect::new(kept.y0, 1.0 - kept.x1, kept.y1, 1.0 - kept.x0);
    }
    Affine::new([area.width(), 0.0, 0.0, area.height(), area.x0, area.y0]).transform_rect_bbox(kept)
}

fn read_area(written: &str) -> Option<Rect> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let (size, corner) = written.split_once('+')?;
    let (width, height) = size.split_once(['x', 'X', '×'])?;
    let (left, top) = corner.split_once('+')?;
    let (width, height) = (number(width)?, number(height)?);
    let area = Rect::from_origin_size((number(left)?, number(top)?), (width, height));
    (width.min(height) >= LEAST_SIDE).then_some(area)
}

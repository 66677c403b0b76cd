//! Figures and icons, as described PNGs in the line of text.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::body::{BlockContainer, DocxBody};
use crate::base::diag::Result;
use crate::base::geom::{Length, Size, mm, pt, size};
use crate::export::fitted;
use crate::export::png::{self, Rasterizer};
use crate::frame::{Fingerprint, Frame};
use crate::markup::{Figure, IconName, Inline};

/// These leave room for a reader to enlarge a picture.
const FIGURE_DPI: f32 = 300.0;
const ICON_DPI: f32 = 600.0;

const ICON_ROOM: Size = size(pt(48.0), pt(12.0));
const CARD_ROOM: Size = size(mm(56.0), mm(56.0));
const PICTURE_ROOM: Size = size(mm(160.0), mm(65.0));
/// For any picture in a table.
pub const CELL_ROOM: Size = size(mm(26.0), mm(35.0));

/// The pictures that are stored so far, each once.
#[derive(Default)]
pub struct Media {
    /// Each PNG, after its path in the package.
    pub files: Vec<(String, Vec<u8>)>,
    ids: FxHashMap<Fingerprint, String>,
    painter: Rasterizer,
    /// How many times a picture has been placed.
    placed: usize,
}

impl DocxBody<'_> {
    /// Pictures share a paragraph, which ends at each caption.
    pub fn figures(&mut self, row: &[Figure], place: BlockContainer) -> Result<()> {
        for group in row.split_inclusive(|figure| !figure.caption.is_empty()) {
            let caption = &group[group.len() - 1].caption;
            let style = if caption.is_empty() {
                "Figure"
            } else {
                "CaptionedFigure"
            };
            self.open_paragraph(style, None, self.source.document.rtl);
            for figure in group {
                self.figure(figure, place)?;
            }
            self.xml.close("w:p");
            if !caption.is_empty() {
                self.paragraph("Caption", None, &[Inline::plain(caption)])?;
            }
        }
        Ok(())
    }

    fn figure(&mut self, figure: &Figure, place: BlockContainer) -> Result<()> {
        let Some(illustration) = self.source.illustrations.get(figure) else {
            return Ok(());
        };
        let mut room = if place.in_table {
            CELL_ROOM
        } else if illustration.is_card {
            CARD_ROOM
        } else {
            PICTURE_ROOM
        };
        if let Some(width) = figure.width {
            let wanted = width.fixed + place.width * width.share;
            room = size(wanted.max(mm(1.0)), self.source.page.h * 0.7);
        }
        room.w = room.w.min(place.width);
        let description = illustration.description(figure, place.in_table);
        self.picture(&illustration.frame, room, FIGURE_DPI, description)
    }

    /// An icon, which is described by its name.
    pub fn icon(&mut self, name: &str) -> Result<()> {
        let icon = (self.source.icon)(name)?;
        let IconName { words, path } = IconName::new(name);
        let scale = path.map_or(1.0, |_| IconName::PICTURE_SCALE);
        self.picture(&icon, ICON_ROOM.scaled(scale), ICON_DPI, words)
    }

    fn picture(&mut self, frame: &Arc<Frame>, room: Size, dpi: f32, alt: &str) -> Result<()> {
        let frame = fitted(frame, room);
        let file = self.store(&frame, dpi)?;
        self.media.placed += 1;
        let id = self.media.placed.to_string();
        let name = format!("Picture {id}");
        let identity = [("id", id.as_str()), ("name", &name), ("descr", alt)];
        let [width, height] = [frame.size.w, frame.size.h].map(emus);
        let extent = [("cx", width.as_str()), ("cy", &height)];
        let kind = "http://schemas.openxmlformats.org/drawingml/2006/picture";

        let xml = &mut self.xml;
        xml.open("w:r", &[]);
        xml.open("w:drawing", &[]);
        xml.open("wp:inline", &[]);
        xml.empty("wp:extent", &extent);
        xml.empty("wp:docPr", &identity);
        xml.open("a:graphic", &[]);
        xml.open("a:graphicData", &[("uri", kind)]);
        xml.open("pic:pic", &[]);

        xml.open("pic:nvPicPr", &[]);
        xml.empty("pic:cNvPr", &identity);
        xml.empty("pic:cNvPicPr", &[]);
        xml.close("pic:nvPicPr");

        xml.open("pic:blipFill", &[]);
        xml.empty("a:blip", &[("r:embed", &file)]);
        xml.fixed("<a:stretch><a:fillRect/></a:stretch>");
        xml.close("pic:blipFill");

        xml.open("pic:spPr", &[]);
        xml.open("a:xfrm", &[]);
        xml.empty("a:off", &[("x", "0"), ("y", "0")]);
        xml.empty("a:ext", &extent);
        xml.close("a:xfrm");
        xml.empty("a:prstGeom", &[("prst", "rect")]);
        xml.close("w:r");
        Ok(())
    }

    /// The id by which the document refers to a PNG of the frame.
    fn store(&mut self, frame: &Frame, dpi: f32) -> Result<String> {
        let media = &mut self.media;
        if let Some(id) = media.ids.get(&frame.fingerprint()) {
            return Ok(id.clone());
        }
        let target = format!("media/picture-{}.png", media.files.len() + 1);
        let png = png::encode(frame, dpi, &media.painter)?;
        media.files.push((format!("word/{target}"), png));
        let id = self.related.add("image", &target, "Internal");
        media.ids.insert(frame.fingerprint(), id.clone());
        Ok(id)
    }
}

/// A length in the unit of drawings, of which a point has 12,700.
fn emus(length: Length) -> String {
    format!("{:.0}", (length.pt() * 12_700.0).max(1.0))
}

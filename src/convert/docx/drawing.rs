//! Pictures, text boxes, charts and shapes, in DrawingML or in the older VML.

use resvg::usvg::roxmltree::Node;

use super::WordReader;
use super::runs::ParagraphContent;
use super::structure::WordBlock;
use super::xml::WordXml;
use crate::base::diag::Result;
use crate::base::geom::{Extent, Size, pt, size};
use crate::base::limits;
use crate::convert::draft::is_file_name;
use crate::convert::omissions::opening;
use crate::convert::passage::Passage;
use crate::convert::pictures::{PictureEdits, RulebookPicture};
use crate::markup::{BlockKind, CalloutKind, Inline};

/// DrawingML's unit of length.
const EMUS_IN_POINT: f32 = 12_700.0;

impl<'a> WordReader<'a, '_> {
    /// What stands in the line is added there. What floats will follow its paragraph.
    pub(super) fn drawing(
        &mut self,
        drawing: Node<'a, 'a>,
        content: &mut ParagraphContent,
    ) -> Result<()> {
        let parts = parts_of(drawing);
        let is_floating = drawing.child("anchor").is_some()
            || drawing
                .children()
                .any(|it| css(it, "position") == Some("absolute"));
        let mut floating = Passage::default();
        let mut boxes = Vec::new();
        let passage = if is_floating {
            &mut floating
        } else {
            &mut content.passage
        };
        let mut description = description(drawing);
        for &part in &parts {
            match part.name() {
                "txbxContent" => boxes.extend(self.text_box(part)?),
                "textpath" => passage
                    .words
                    .push(Inline::plain(part.get("string").unwrap_or_default())),
                "chart" => self.diagram("a chart", part.get("id"), &description, passage)?,
                "relIds" => {
                    self.diagram("a SmartArt diagram", part.get("dm"), &description, passage)?
                }
                _ => {
                    let description = std::mem::take(&mut description);
                    let Some(picture) = self.picture(part)? else {
                        let path = self.part.target(relationship(part)).unwrap_or("a picture");
                        let name = opening(path.rsplit(['/', '\\']).next().unwrap_or_default());
                        self.mark_missing(format!("`{name}`"), vec![description], passage);
                        continue;
                    };
                    let size = size_of(drawing).filter(|_| parts.len() == 1);
                    picture.place(description, size, !is_floating, passage, self.draft);
                }
            }
        }
        let is_group = ["wgp", "wpc", "group"]
            .iter()
            .any(|it| drawing.find(it).is_some());
        // Shapes that float are mostly arrows and marks on something else.
        if parts.is_empty() && ((is_group && !is_floating) || !description.is_empty()) {
            self.mark_missing("a drawing".to_owned(), vec![description], passage);
        } else if is_group || (parts.is_empty() && !is_rule(drawing)) {
            self.shapes.push(self.last_words.clone());
        }
        let mut blocks = Vec::from_iter(floating.finish().into_iter().map(|it| self.plain(it)));
        if !blocks.is_empty() {
            self.floating.push(self.last_words.clone());
        }
        blocks.extend(boxes);
        content.floating.push((place_of(drawing), blocks));
        Ok(())
    }

    /// A box with headings is a part of the page, and any other is an aside.
    fn text_box(&mut self, text_box: Node<'a, 'a>) -> Result<Vec<WordBlock>> {
        let blocks = self.inner(|reader| reader.blocks(text_box))?;
        self.text_boxes += usize::from(!blocks.is_empty());
        if blocks.iter().any(WordBlock::is_heading) {
            return Ok(blocks);
        }
        Ok(vec![self.plain(BlockKind::Quote(self.arranged(blocks)))])
    }

    /// The picture of a `blip` or an `imagedata`, as it is shown.
    fn picture(&mut self, reference: Node<'a, 'a>) -> Result<Option<RulebookPicture>> {
        let Some(path) = self.part.target(relationship(reference)) else {
            return Ok(None);
        };
        let edits = edits_of(reference);
        let key = format!("{path} {edits:?}");
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let bytes = self.package.bytes(path, limits::ASSET_BYTES)?;
        let picture = bytes.and_then(RulebookPicture::new);
        if let Some((width, height)) = picture.as_ref().and_then(|it| it.pixels)
            && edits != PictureEdits::default()
        {
            self.edited_pixels += u64::from(width) * u64::from(height);
        }
        let picture = picture.filter(|_| {
            edits == PictureEdits::default() || self.edited_pixels <= 4 * limits::PIXELS
        });
        let picture = picture.and_then(|picture| picture.edited(edits));
        self.pictures.insert(key, picture.clone());
        Ok(picture)
    }

    /// Marks the place of a diagram, with the words that its part has.
    fn diagram(
        &mut self,
        what: &str,
        id: Option<&str>,
        description: &str,
        passage: &mut Passage,
    ) -> Result<()> {
        let mut texts = vec![description.to_owned()];
        if let Some(path) = self.part.target(id) {
            let part = self.package.part(path)?;
            let xml = part.parse(self.draft.file)?;
            let paragraphs = xml.descendants().filter(|it| it.name() == "p");
            texts.extend(paragraphs.map(|it| it.words()));
        }
        self.mark_missing(what.to_owned(), texts, passage);
        Ok(())
    }

    /// Marks the place of something that cannot be shown, with any words that belong to it.
    pub(super) fn mark_missing(
        &mut self,
        what: String,
        mut texts: Vec<String>,
        passage: &mut Passage,
    ) {
        self.omissions.add_picture(what);
        texts.insert(0, self.draft.words("original_missing"));
        let paragraph = |text| {
            self.draft
                .block(BlockKind::Paragraph(vec![Inline::plain(text)]))
        };
        let blocks = texts.into_iter().map(paragraph).collect();
        passage.add_block(BlockKind::Callout(CalloutKind::Note, blocks));
    }
}

/// The pictures, text boxes and diagrams in a drawing, but not those inside them.
fn parts_of<'a>(node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
    match node.name() {
        "blip" | "txbxContent" | "chart" | "relIds" => vec![node],
        "imagedata" if relationship(node).is_some() => vec![node],
        "textpath" if node.get("string").is_some() => vec![node],
        "Fallback" => Vec::new(),
        _ => node.children().flat_map(parts_of).collect(),
    }
}

fn relationship<'a>(picture: Node<'a, 'a>) -> Option<&'a str> {
    ["embed", "link", "id"]
        .iter()
        .find_map(|name| picture.get(name))
}

fn description<'a>(drawing: Node<'a, 'a>) -> String {
    let owner = drawing.find("docPr").or_else(|| drawing.child("shape"));
    let mut texts = ["descr", "alt", "title"]
        .into_iter()
        .filter_map(|name| owner?.get(name));
    texts
        .find(|text| !text.is_empty() && !is_file_name(text))
        .unwrap_or_default()
        .to_owned()
}

/// A value in the style of a VML shape.
fn css<'a>(shape: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    let mut declarations = shape
        .get("style")?
        .split(';')
        .filter_map(|it| it.split_once(':'));
    Some(declarations.find(|(own, _)| own.trim() == name)?.1.trim())
}

fn size_of<'a>(drawing: Node<'a, 'a>) -> Option<Size> {
    if let Some(extent) = drawing.find("extent") {
        let side = |name| Some(pt(extent.number(name)? as f32 / EMUS_IN_POINT));
        return Some(size(side("cx")?, side("cy")?));
    }
    let side = |name| css(drawing.child("shape")?, name)?.parse::<Extent>().ok();
    Some(size(side("width")?.fixed, side("height")?.fixed))
}

/// Whether it is only a line across the page.
fn is_rule<'a>(drawing: Node<'a, 'a>) -> bool {
    drawing.children().any(|it| it.get("hr").is_some())
}

/// Its row, to the nearest half inch, and then its distance from the left.
fn place_of<'a>(drawing: Node<'a, 'a>) -> (i32, i32) {
    let offset = |name| {
        drawing
            .find(name)?
            .child("posOffset")?
            .text()?
            .parse::<i32>()
            .ok()
    };
    let down = offset("positionV").unwrap_or(0) as f32 / EMUS_IN_POINT;
    (
        (down / 36.0).round() as i32,
        offset("positionH").unwrap_or(0),
    )
}

fn edits_of<'a>(picture: Node<'a, 'a>) -> PictureEdits {
    let fill = picture.parent().unwrap_or(picture);
    let share = |(side, old_name)| {
        let (text, whole) = match fill.child("srcRect") {
            Some(crop) => (crop.get(side)?, 100_000.0),
            None => (picture.get(old_name)?, 1.0),
        };
        let (number, whole) = match (text.strip_suffix('%'), text.strip_suffix('f')) {
            (Some(percent), _) => (percent, 100.0),
            (_, Some(fixed)) => (fixed, 65_536.0),
            _ => (text, whole),
        };
        Some(number.parse::<f64>().ok()? / whole).filter(|share| *share > 0.0)
    };
    let sides = [
        ("l", "cropleft"),
        ("t", "croptop"),
        ("r", "cropright"),
        ("b", "cropbottom"),
    ];
    let transform = fill.parent().and_then(|it| it.child("spPr")?.child("xfrm"));
    let is_set = |name| matches!(transform.and_then(|it| it.get(name)), Some("1" | "true"));
    let degrees = transform.and_then(|it| it.number("rot")).unwrap_or(0) / 60_000;
    PictureEdits {
        crop: sides.map(|side| share(side).unwrap_or(0.0)),
        flips: [is_set("flipH"), is_set("flipV")],
        quarter_turns: ((degrees + 45).rem_euclid(360) / 90) as u8,
    }
}

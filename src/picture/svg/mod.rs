//! Reads SVG files, within limits on their work, and says what in them cannot be drawn.
//!
//! An SVG of plain paint, gradients, bitmaps, opacity and simple clips becomes ordinary frame
//! items, which stay as vectors and can be recoloured. Any other becomes one image, which resvg
//! paints at the size that each output needs.
//!
//! Work is counted, not timed, so a file that passes on one machine passes on all. `parse_cost`
//! counts before usvg parses, and `paint::cost` follows resvg's painting without doing it. Check
//! both whenever resvg is upgraded.

mod edits;
mod fonts;
mod links;
pub mod paint;
mod parse_cost;
mod parsed;
mod part;
mod remarks;
mod style;
mod trim;
mod vector;
mod workarounds;

use std::sync::Arc;

use resvg::usvg::roxmltree::{self, Document};
use resvg::usvg::{Stop, Tree};

use super::bitmap::load::unreadable;
use super::file::{PictureContent, placed, unit_square_onto};
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::geom::{pt, size};
use crate::base::limits;
use crate::fonts::OwnFonts;
use crate::frame::Image;
use crate::source::Place;
use edits::XmlEdits;
use fonts::SvgFonts;
use links::LinkLoader;
use paint::Svg;
use parse_cost::ParseBudget;
use parsed::{ParsedSvg, parse_tree, parse_xml};
use part::SvgPart;
use remarks::Remarks;
use style::SvgStyles;

/// Reads an SVG file, with a warning for each thing in it that is lost. With an `id`, only that
/// element is read.
pub fn load(
    bytes: &[u8],
    file: &Place,
    id: Option<&str>,
    fonts: &OwnFonts,
) -> Result<PictureContent> {
    let name = id.map_or_else(|| file.to_string(), |id| format!("{file}#{id}"));
    // A file that is not named as an SVG was read under the larger limit of a bitmap.
    file.check_size(bytes.len() as u64, limits::SOURCE_BYTES)?;
    let reader = SvgReader {
        file,
        name: &name,
        fonts,
        budget: &ParseBudget::new(&name),
        remarks: &Remarks::default(),
        depth: 0,
    };
    let read = || match id {
        Some(id) => reader.part(bytes, id),
        None => reader.whole(bytes),
    };
    guard_decoder(read, |cause| Err(unreadable(&name, cause)))
}

/// Whether the bytes are an SVG that shows a picture from another file.
pub fn links_to_pictures(bytes: &[u8]) -> bool {
    let is_link = |node: roxmltree::Node| {
        let is_file = |link: &str| !link.starts_with("data:") && !link.starts_with('#');
        matches!(node.tag_name().name(), "image" | "feImage")
            && style::href(node).is_some_and(is_file)
    };
    let text = str::from_utf8(bytes).unwrap_or_default();
    parse_xml(text.trim_start()).is_ok_and(|xml| xml.descendants().any(is_link))
}

/// What is needed to read one SVG, which may be inside another.
#[derive(Clone, Copy)]
struct SvgReader<'a> {
    /// Links are relative to this file.
    file: &'a Place,
    name: &'a str,
    fonts: &'a OwnFonts,
    budget: &'a ParseBudget,
    remarks: &'a Remarks,
    /// How many SVGs this one is inside.
    depth: usize,
}

impl SvgReader<'_> {
    fn whole(self, bytes: &[u8]) -> Result<PictureContent> {
        let mut parsed = self.read(bytes)?;
        if !parsed.tree.root().has_children() && !self.remarks.has_loss() {
            self.remarks.loss("there is nothing in it to see");
        }
        let size = parsed.tree.size();
        let size = self::size(pt(size.width()), pt(size.height()));
        let title = parsed.title.take();
        let shapes = vector::items(&parsed);
        let is_shaded = has_shading(&parsed.tree);
        let as_image = || {
            let fingerprint = parsed.fingerprint();
            let svg = Arc::new(Svg::new(parsed, self.budget.spent()));
            let image = Image::new(svg, self.name.to_owned(), fingerprint);
            vec![placed(image, unit_square_onto(size))]
        };
        let (items, for_ink_saver) = match shapes {
            // Line art would lose the shading, so `ink-saver` makes it grey, as it does a bitmap.
            Some(shapes) => (shapes, is_shaded.then(as_image)),
            None => (as_image(), None),
        };
        Ok(PictureContent {
            size,
            items,
            for_ink_saver,
            title,
            warnings: self.remarks.about(self.name),
        })
    }

    /// One element of a sheet of drawings.
    fn part(self, bytes: &[u8], id: &str) -> Result<PictureContent> {
        let text = self.text(bytes)?;
        let sheet = self.xml(text.trim_start())?;
        let file = self.file.to_string();
        let part = SvgPart::of(&sheet, id, &file)?;
        let view_box = match &part.view_box {
            Some(own) => own.clone(),
            None => self.view_box_round(&part)?,
        };
        let mut drawing = self.whole(part.document(&view_box).as_bytes())?;
        drawing.warnings.extend(part::lacks_strokes(&sheet, &file));
        Ok(drawing)
    }

    /// The box round all that the part draws.
    fn view_box_round(self, part: &SvgPart) -> Result<String> {
        // The remarks are made when the part is read again, at its own size.
        let remarks = &Remarks::default();
        let text = part.document("0 0 100 100");
        let parsed = SvgReader { remarks, ..self }.read(text.as_bytes())?;
        let Some(area) = parsed.tree.root().abs_layer_bounding_box() else {
            let fault = error!(UnreadableFile, "`{}` draws nothing", self.name);
            return Err(fault.hint("give the id of a shape, a group or a symbol that can be seen"));
        };
        let [x, y, w, h] = [area.x(), area.y(), area.width(), area.height()];
        Ok(format!("{x} {y} {w} {h}"))
    }

    /// Checks the file against the limits, edits what usvg would get wrong, and parses it.
    fn read(self, bytes: &[u8]) -> Result<ParsedSvg> {
        let text = self.text(bytes)?;
        let xml = self.xml(text.trim_start())?;
        let sheets = style::style_sheets(&xml);
        let styles = SvgStyles::of(&xml, &sheets, self.budget)?;
        let steps = parse_cost::check_elements(&xml, &styles, self.budget)?;
        self.remarks.inspect(&xml, &sheets, &styles);

        let fonts = SvgFonts::for_document(&xml, self.fonts, self.file);
        let links = LinkLoader::new(self);
        let parse = |edits: &XmlEdits| {
            let text = (!edits.is_empty()).then(|| edits.applied_to(&xml));
            let edited = text.as_deref().map(|text| self.xml(text)).transpose()?;
            let xml = edited.as_ref().unwrap_or(&xml);
            let tree = parse_tree(xml, &fonts, self.remarks, &|link| links.resolve(link));
            // The pictures inside may have used up the budget.
            self.budget.check()?;
            tree.map_err(|cause| unreadable(self.name, cause))
        };
        let parse_again = |cause, edits: &XmlEdits| {
            self.budget.spend(cause, steps)?;
            parse(edits)
        };

        let probe = |edits: &XmlEdits| parse_again("its non-scaling strokes", edits);
        let mut edits = workarounds::edits(&xml, &styles, self.remarks, probe)?;
        let mut tree = parse(&edits)?;
        if trim::trim_to_view(&xml, &tree, &mut edits) {
            tree = parse_again("its large filters or patterns", &edits)?;
        }
        Ok(ParsedSvg {
            tree,
            title: child_text(&xml, "title").or_else(|| child_text(&xml, "desc")),
            text: edits.applied_to(&xml),
            fonts,
            links: links.finish(),
        })
    }

    /// The file's text, if it is an SVG that is not too much to parse.
    fn text(self, bytes: &[u8]) -> Result<String> {
        let text = crate::source::decode(bytes.to_vec()).ok();
        let text = text.filter(|text| text.contains("<svg") || text.contains(":svg"));
        let unknown = || unreadable(self.name, "it is not a picture in a known format");
        let text = text.ok_or_else(unknown)?;
        parse_cost::check_text(&text, self.budget)?;
        Ok(text)
    }

    fn xml(self, text: &str) -> Result<Document<'_>> {
        parse_xml(text).map_err(|cause| match cause {
            roxmltree::Error::NodesLimitReached => self.budget.too_many_elements(),
            _ => unreadable(self.name, cause),
        })
    }
}

/// Whether it has a gradient that is not all nearly white.
fn has_shading(tree: &Tree) -> bool {
    let linear = tree.linear_gradients().iter().flat_map(|each| each.stops());
    let radial = tree.radial_gradients().iter().flat_map(|each| each.stops());
    let mut colors = linear.chain(radial).map(Stop::color);
    colors.any(|color| color.red.min(color.green).min(color.blue) < 225)
}

fn child_text(xml: &Document, tag: &str) -> Option<String> {
    let mut children = xml.root_element().children();
    let text = children.find(|node| node.has_tag_name(tag))?.text()?.trim();
    (!text.is_empty()).then(|| text.to_owned())
}

//! Reads SVG files: checks their size, mends what usvg would misread, and says what is lost.

mod embedded;
mod fonts;
mod links;
mod mend;
pub mod paint;
mod part;
mod refit;
mod remarks;
mod style;
mod vector;
mod weight;

use std::sync::Arc;

use resvg::usvg::roxmltree::{self, Document, ParsingOptions};
use resvg::usvg::{self, Tree};

use super::bitmap::load::unreadable;
use super::file::{Drawing, placed, unit_square_onto};
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::geom::{Size, pt, size};
use crate::base::limits;
use crate::fonts::{BODY_FAMILY, OwnFonts};
use crate::frame::{Fingerprint, Image, Item};
use crate::picture::svg::paint::Svg;
use crate::source::Place;
use links::{Bitmaps, Links};
use part::Part;
use style::Styles;
use weight::Budget;

/// Reads an SVG file as shapes and bitmaps, or as one image if it has more than those can show.
/// With an `id`, only that element is read.
pub fn load(bytes: &[u8], file: &Place, id: Option<&str>, fonts: &OwnFonts) -> Result<Drawing> {
    let name = id.map_or_else(|| file.to_string(), |id| format!("{file}#{id}"));
    // The limit was a bitmap's if the file's name does not say that it is an SVG.
    file.check_size(bytes.len() as u64, limits::SOURCE_BYTES)?;
    let budget = Budget::new(&name);
    let reader = Reader {
        file,
        name: &name,
        fonts,
        budget: &budget,
        depth: 0,
    };
    let read = || match id {
        Some(id) => reader.part(bytes, id),
        None => reader.whole(bytes),
    };
    guard_decoder(read, |cause| Err(unreadable(&name, cause)))
}

/// What is needed to read one SVG, which may be inside another.
#[derive(Clone, Copy)]
struct Reader<'a> {
    /// Links lead from here.
    file: &'a Place,
    name: &'a str,
    fonts: &'a OwnFonts,
    budget: &'a Budget,
    /// How many SVGs it is inside.
    depth: usize,
}

/// An SVG's text, once it is checked and mended.
struct Source {
    text: String,
    title: Option<String>,
}

impl Reader<'_> {
    /// The drawing, with a warning for each thing in it that is lost.
    fn whole(self, bytes: &[u8]) -> Result<Drawing> {
        let (drawing, remarks) = remarks::collect(|| self.drawing(bytes));
        let mut drawing = drawing?;
        drawing.warnings = remarks
            .iter()
            .map(|remark| remark.about(self.name))
            .collect();
        Ok(drawing)
    }

    fn drawing(self, bytes: &[u8]) -> Result<Drawing> {
        let links = Links::new(self);
        let (source, mut tree) = self.read(bytes, &links, Bitmaps::AsHeaders)?;
        if !tree.root().has_children() && !remarks::has_loss() {
            remarks::loss("there is nothing in it to see");
        }
        let size = size(pt(tree.size().width()), pt(tree.size().height()));
        let mut shapes = vector::items(&tree, size, &|kind| links.item(kind));
        // In colour, translucent parts are left to the SVG's own painter, which bounds their work.
        let flat = shapes.take_if(|_| vector::has_translucent_group(&tree));
        let items = match shapes {
            Some(items) => items,
            None => {
                if links.has_bitmaps() {
                    tree = self.parse_text(&source.text, &links, Bitmaps::InFull)?;
                }
                vec![self.image(tree, &source.text, size)]
            }
        };
        Ok(Drawing {
            size,
            items,
            flat,
            title: source.title,
            warnings: Vec::new(),
        })
    }

    /// One element of a sheet of drawings.
    fn part(self, bytes: &[u8], id: &str) -> Result<Drawing> {
        let text = self.text(bytes)?;
        let sheet = self.xml(text.trim_start())?;
        let file = self.file.to_string();
        let part = Part::of(&sheet, id, &file)?;
        let view_box = match &part.view_box {
            Some(own) => own.clone(),
            None => self.bounds_of(&part)?,
        };
        let mut drawing = self.whole(part.document(&view_box).as_bytes())?;
        drawing.warnings.extend(Part::lacks_strokes(&sheet, &file));
        Ok(drawing)
    }

    /// The box round all that the part draws, as a `viewBox`.
    fn bounds_of(self, part: &Part) -> Result<String> {
        // Its remarks are made when it is read again, at its own size.
        let unsized_part = part.document("0 0 100 100");
        let read = || {
            self.read(
                unsized_part.as_bytes(),
                &Links::new(self),
                Bitmaps::AsHeaders,
            )
        };
        let (_, tree) = remarks::collect(read).0?;
        if tree.root().abs_stroke_bounding_box().width() == 0.0 {
            let fault = error!(UnreadableFile, "`{}` draws nothing", self.name);
            return Err(fault.hint("give the id of a shape, a group or a symbol that can be seen"));
        }
        let area = tree.root().abs_layer_bounding_box();
        let [x, y, w, h] = [area.x(), area.y(), area.width(), area.height()];
        Ok(format!("{x} {y} {w} {h}"))
    }

    fn image(self, tree: Tree, text: &str, size: Size) -> Item {
        // Written out again, it includes the linked pictures and the fonts' outlines.
        let written = tree.to_string(&usvg::WriteOptions::default());
        let mut fingerprint = Fingerprint::of_bytes(written.as_bytes());
        // Filters and clip paths are not always written in full.
        if !tree.filters().is_empty() || !tree.clip_paths().is_empty() {
            fingerprint = fingerprint.and(text.as_bytes());
        }
        let svg = Svg {
            tree: refit::refitted(tree),
            fingerprint,
            steps_read: self.budget.spent(),
        };
        let data = Arc::new(svg);
        let image = Image::new(data, self.name.to_owned(), fingerprint);
        placed(image, unit_square_onto(size))
    }

    /// The file's text, if it is an SVG that is not too much to parse.
    fn text(self, bytes: &[u8]) -> Result<String> {
        let text = crate::source::decode(bytes.to_vec()).ok();
        let text = text.filter(|text| text.contains("<svg") || text.contains(":svg"));
        let unknown = || unreadable(self.name, "it is not a picture in a known format");
        let text = text.ok_or_else(unknown)?;
        weight::check_text(&text, self.budget)?;
        Ok(text)
    }

    /// Checks the file against the limits, mends it and parses it.
    fn read(self, bytes: &[u8], links: &Links, bitmaps: Bitmaps) -> Result<(Source, Tree)> {
        let text = self.text(bytes)?;

        let xml = self.xml(text.trim_start())?;
        let styles = Styles::of(&xml, self.budget)?;
        let before = self.budget.spent();
        weight::check_elements(&xml, &styles, self.budget)?;
        let steps = self.budget.spent() - before;
        remarks::unsupported(&xml, &styles);

        let probe = |text: &str| {
            self.budget.spend("its non-scaling strokes", steps)?;
            self.parse_text(text, links, Bitmaps::AsHeaders)
        };
        let mended = mend::mended(&xml, &styles, probe)?;
        let tree = match &mended {
            Some(text) => self.parse_text(text, links, bitmaps)?,
            None => self.parse(&xml, links, bitmaps)?,
        };
        let source = Source {
            title: child_text(&xml, "title").or_else(|| child_text(&xml, "desc")),
            text: mended.unwrap_or_else(|| xml.input_text().to_owned()),
        };
        Ok((source, tree))
    }

    fn xml(self, text: &str) -> Result<Document<'_>> {
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: 4 * limits::SVG_ELEMENTS as u32,
        };
        Document::parse_with_options(text, options).map_err(|cause| match cause {
            roxmltree::Error::NodesLimitReached => self.budget.too_many_elements(),
            _ => unreadable(self.name, cause),
        })
    }

    fn parse_text(self, text: &str, links: &Links, bitmaps: Bitmaps) -> Result<Tree> {
        self.parse(&self.xml(text)?, links, bitmaps)
    }

    fn parse(self, xml: &Document, links: &Links, bitmaps: Bitmaps) -> Result<Tree> {
        let mut options = usvg::Options {
            font_family: BODY_FAMILY.to_owned(),
            image_href_resolver: links.resolver(bitmaps),
            ..Default::default()
        };
        if xml.descendants().any(|node| node.has_tag_name("text")) {
            let text = xml.input_text();
            let names_a_font = text.contains("font-family") || text.contains("font:");
            let needs_installed = names_a_font || !text.is_ascii();
            let installed = needs_installed.then(|| self.file.world().installed_fonts());
            options.fontdb = self.fonts.database(installed);
            options.font_resolver.select_font = fonts::selector();
        }
        let tree = Tree::from_xmltree(xml, &options);
        // The pictures inside may have used up the budget.
        self.budget.check()?;
        tree.map_err(|cause| unreadable(self.name, cause))
    }
}

fn child_text(xml: &Document, tag: &str) -> Option<String> {
    let mut children = xml.root_element().children();
    let text = children.find(|node| node.has_tag_name(tag))?.text()?.trim();
    (!text.is_empty()).then(|| text.to_owned())
}

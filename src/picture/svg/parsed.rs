//! An SVG as usvg parses it.
//!
//! A usvg tree cannot be edited, and usvg's writer loses some of it. So a tree is changed only by
//! parsing the file's own text again, with edits to that text or with other pictures for its links.

use std::borrow::Cow;

use resvg::usvg::roxmltree::{self, Document, ParsingOptions};
use resvg::usvg::{self, Group, ImageHrefResolver, ImageKind, Node, Paint, Pattern, Tree};
use rustc_hash::FxHashMap;

use super::fonts::SvgFonts;
use super::links::{Href, LinkedBitmap, LinkedFile, LinkedFiles};
use super::remarks::Remarks;
use crate::base::diag::{Result, error};
use crate::base::geom::Transform;
use crate::base::limits;
use crate::fonts::BODY_FAMILY;
use crate::frame::Fingerprint;

/// An SVG's tree, and all that it was made from.
pub struct ParsedSvg {
    /// Its bitmaps are only placeholders, which give their sizes.
    pub tree: Tree,
    pub title: Option<String>,
    pub text: String,
    pub fonts: SvgFonts,
    pub links: LinkedFiles,
}

impl ParsedSvg {
    /// Equal for SVGs that look the same.
    pub fn fingerprint(&self) -> Fingerprint {
        // The written tree adds the linked pictures and the outlines of the fonts.
        let written = self.tree.to_string(&usvg::WriteOptions::default());
        Fingerprint::of_bytes(written.as_bytes()).and(self.text.as_bytes())
    }

    /// Every bitmap that it or an SVG inside it shows, by its placeholder.
    pub fn bitmaps(&self) -> FxHashMap<&[u8], &LinkedBitmap> {
        let mut bitmaps = FxHashMap::default();
        for file in self.links.values().flatten() {
            match file {
                LinkedFile::Bitmap(bitmap) => {
                    bitmaps.insert(&bitmap.placeholder[..], &**bitmap);
                }
                LinkedFile::Svg { parsed, .. } => bitmaps.extend(parsed.bitmaps()),
            }
        }
        bitmaps
    }

    /// The tree with what `decode` gives for each bitmap, in place of its placeholder.
    pub fn with_bitmaps(
        &self,
        decode: &dyn Fn(&LinkedBitmap) -> Result<ImageKind>,
    ) -> Result<Cow<'_, Tree>> {
        if self.bitmaps().is_empty() {
            return Ok(Cow::Borrowed(&self.tree));
        }
        let mut pictures = FxHashMap::default();
        for (key, file) in &self.links {
            let picture = match file {
                Some(LinkedFile::Bitmap(bitmap)) => decode(bitmap)?,
                Some(LinkedFile::Svg { parsed, .. }) => {
                    ImageKind::SVG(parsed.with_bitmaps(decode)?.into_owned())
                }
                None => continue,
            };
            pictures.insert(*key, picture);
        }
        let resolve = |href: Href| pictures.get(&href.key()).cloned();
        reparse(&self.text, &self.fonts, &resolve).map(Cow::Owned)
    }
}

/// Gives the picture for an `<image>` or an `<feImage>`.
type ResolveHref<'a> = &'a (dyn Fn(Href) -> Option<ImageKind> + Sync);

/// Parses XML, up to the limit on elements.
pub fn parse_xml(text: &str) -> std::result::Result<Document<'_>, roxmltree::Error> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: 4 * limits::SVG_ELEMENTS as u32,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options)
}

/// Runs usvg, which reads no file itself.
pub fn parse_tree(
    xml: &Document,
    fonts: &SvgFonts,
    remarks: &Remarks,
    resolve: ResolveHref,
) -> std::result::Result<Tree, usvg::Error> {
    let options = usvg::Options {
        font_family: BODY_FAMILY.to_owned(),
        ..Default::default()
    };
    let resolvers = usvg::Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: Box::new(|_, data, _, _| resolve(Href::Data(&data))),
            resolve_string: Box::new(|address, _, _| resolve(Href::Address(address))),
        },
        font: &fonts.resolver(remarks),
    };
    Tree::from_xmltree(xml, &options, &resolvers)
}

/// Parses a text that is known to be a sound SVG.
pub fn reparse(text: &str, fonts: &SvgFonts, resolve: ResolveHref) -> Result<Tree> {
    let xml = parse_xml(text).map_err(usvg::Error::from);
    let tree = xml.and_then(|xml| parse_tree(&xml, fonts, &Remarks::default(), resolve));
    tree.map_err(|cause| error!(Internal, "cannot read an SVG again: {cause}"))
}

/// Calls `visit` on every node below a group, with the transform that the node is under. That
/// includes the content of masks, patterns, filters and inner SVGs.
pub fn walk(group: &Group, outer: Transform, visit: &mut dyn FnMut(&Node, Transform)) {
    let transform = outer.pre_concat(group.transform());
    for node in group.children() {
        visit(node, transform);
        match node {
            Node::Group(inner) => {
                walk(inner, transform, visit);
                node.subroots(|root| walk(root, transform.pre_concat(inner.transform()), visit));
            }
            Node::Path(path) => {
                for tile in patterns(path) {
                    walk(tile.root(), transform.pre_concat(tile.transform()), visit);
                }
            }
            Node::Image(_) | Node::Text(_) => node.subroots(|root| walk(root, transform, visit)),
        }
    }
}

/// The patterns that a path is filled and stroked with.
pub fn patterns(path: &usvg::Path) -> impl Iterator<Item = &Pattern> {
    let fill = path.fill().map(usvg::Fill::paint);
    let stroke = path.stroke().map(usvg::Stroke::paint);
    fill.into_iter()
        .chain(stroke)
        .filter_map(|paint| match paint {
            Paint::Pattern(pattern) => Some(&**pattern),
            _ => None,
        })
}

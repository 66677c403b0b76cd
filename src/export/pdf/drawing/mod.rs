//! Keeps an SVG that is more than plain shapes as vectors, through svg2pdf. The parts that PDF
//! cannot show are painted at the printed size and put back in their places.

mod crop;
mod sound;

use std::borrow::Cow;

use lopdf::{Object, ObjectId, Stream, dictionary};
use resvg::tiny_skia::IntSize;
use resvg::usvg::{Group, ImageKind, Node, Paint, Tree, roxmltree};

use super::objects::{deflated_stream, numbers};
use crate::base::geom::{Size, Transform, matrix};
use crate::base::limits;
use crate::export::png;
use crate::picture::svg::paint::{Edits, PaintedPart, Svg, embed, paired, rewrite, visit};
use crate::picture::visible::VisiblePart;

/// Filters are slow, and soft enough to need no more than this.
const EFFECTS_DPI: f32 = 300.0;

/// Steps to convert a gradient, a pattern or a translucent group, each of which is several objects.
const OBJECT: f64 = 120_000.0;
/// Steps for each pixel of a JPEG, which svg2pdf decodes, and of a PNG, which it compresses too.
const JPEG_PIXEL: f64 = 10.0;
const PNG_PIXEL: f64 = 100.0;

/// The pixels that the drawing is painted on, where it is: `dpi` if that is cheap, and
/// otherwise what effects need.
pub fn canvas(svg: &Svg, printed: Size, dpi: f32) -> IntSize {
    let at = |dpi: f32| {
        let [width, height] =
            [printed.w, printed.h].map(|side| (side.inches() * dpi).ceil() as u32);
        IntSize::from_wh(width.max(1), height.max(1)).expect("neither side is zero")
    };
    if svg.tree.filters().is_empty() && svg.is_light(at(dpi)) {
        return at(dpi);
    }
    at(dpi.min(EFFECTS_DPI))
}

/// The drawing as a PDF of one page, or `None` if it has to be painted whole: when it is nested
/// deeper than PDF allows, or would be too much work as vectors. A bitmap keeps up to `spare`
/// times the pixels of the canvas that it covers, and only those that are `visible`.
pub fn convert(
    svg: &Svg,
    canvas: IntSize,
    spare: f32,
    visible: &VisiblePart,
) -> Option<lopdf::Document> {
    let tree = svg.with_bitmaps_shrunk(svg.scale_onto(canvas), spare);
    let mut parts = Vec::new();
    sound::parts_to_paint(tree.root(), Transform::identity(), &mut parts);
    let mut has_text = false;
    visit(tree.root(), &mut |node| {
        has_text |= matches!(node, Node::Text(_))
    });
    let is_rewritten = has_text || !parts.is_empty();

    let passes = if is_rewritten { 2.0 } else { 1.0 };
    let steps = svg.steps_read * passes + object_steps(&tree);
    if steps > limits::SVG_STEPS as f64 {
        return None;
    }
    let mut vectors = Cow::Borrowed(&*tree);
    if is_rewritten {
        let mut painted = svg.paint_parts(&parts, canvas, steps)?.into_iter();
        let root = tree.root();
        let replace =
            |svg: roxmltree::Node, edits: &mut Edits| put_back(root, svg, &mut painted, edits);
        vectors = Cow::Owned(rewrite(&tree, replace)?);
    }
    let vectors = crop::cropped(vectors, visible)?;
    let bytes = svg2pdf::to_pdf(&vectors, Default::default(), Default::default()).ok()?;
    lopdf::Document::load_mem(&bytes).ok()
}

/// The work of svg2pdf beyond writing paths. It shares nothing between uses.
fn object_steps(tree: &Tree) -> f64 {
    let mut steps = 0.0;
    visit(tree.root(), &mut |node| match node {
        Node::Group(group) if group.opacity().get() < 1.0 || group.mask().is_some() => {
            steps += OBJECT;
        }
        Node::Path(path) => {
            for (paint, opacity) in sound::paints(path) {
                if !matches!(paint, Paint::Color(_)) {
                    steps += OBJECT;
                } else if opacity < 1.0 {
                    steps += OBJECT / 8.0;
                }
            }
        }
        Node::Image(image) => {
            let pixels = f64::from(image.size().width() * image.size().height());
            match image.kind() {
                ImageKind::JPEG(_) => steps += pixels * JPEG_PIXEL,
                ImageKind::SVG(_) => {}
                _ => steps += pixels * PNG_PIXEL,
            }
        }
        _ => {}
    });
    steps
}

/// Puts the next of the painted parts in place of each node that needed painting.
fn put_back(
    group: &Group,
    element: roxmltree::Node,
    painted: &mut impl Iterator<Item = Option<PaintedPart>>,
    edits: &mut Edits,
) -> Option<()> {
    for (node, element) in paired(group, element) {
        if sound::needs_painting(node) {
            let image = match painted.next()? {
                Some(part) => image_element(&part, element)?,
                None => String::new(),
            };
            edits.replace(element.range(), image);
        } else if let Some(inner) = sound::inside(node) {
            put_back(inner, element, painted, edits)?;
        }
    }
    Some(())
}

fn image_element(part: &PaintedPart, replaced: roxmltree::Node) -> Option<String> {
    let address = embed("png", &png::with_alpha(&part.pixels).ok()?);
    let [a, b, c, d, e, f] = matrix(part.place);
    // usvg writes the blend mode there.
    let style = replaced.attribute("style").unwrap_or("");
    Some(format!(
        "<image transform='matrix({a} {b} {c} {d} {e} {f})' style='{style}' href='{address}'/>"
    ))
}

/// Copies a converted drawing into the file, as a form.
pub fn add_to(file: &mut lopdf::Document, mut source: lopdf::Document) -> lopdf::Result<ObjectId> {
    source.renumber_objects_with(file.max_id + 1);
    let form = page_as_form(&source)?;
    // Only what the form refers to comes along.
    source.trailer = form.dict.clone();
    source.prune_objects();
    file.max_id = source.max_id;
    file.objects.append(&mut source.objects);
    Ok(file.add_object(form))
}

/// A document's first page as a form that fills the unit square, as an image does.
fn page_as_form(source: &lopdf::Document) -> lopdf::Result<Stream> {
    let first = source.page_iter().next();
    let page = source.get_dictionary(first.ok_or(lopdf::Error::PageNumberNotFound(1))?)?;
    let media: Vec<f32> = page
        .get(b"MediaBox")?
        .as_array()?
        .iter()
        .map(Object::as_float)
        .collect::<lopdf::Result<_>>()?;
    let &[_, _, width, height] = media.as_slice() else {
        return Err(lopdf::Error::PageNumberNotFound(1));
    };
    let dictionary = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Form",
        "BBox" => numbers([0.0, 0.0, width, height]),
        "Matrix" => numbers([1.0 / width, 0.0, 0.0, 1.0 / height, 0.0, 0.0]),
        "Resources" => page.get(b"Resources")?.clone(),
        "Group" => dictionary! { "Type" => "Group", "S" => "Transparency", "I" => true },
    };
    let contents = page.get(b"Contents")?.as_reference()?;
    let stream = source.get_object(contents)?.as_stream()?;
    Ok(deflated_stream(dictionary, stream.content.clone()))
}

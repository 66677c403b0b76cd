//! A sheet's outlines as an SVG in millimetres.

use super::{CutOutline, millimetres};
use crate::base::geom::{Point, Size};

/// A page with a thin red line round each card. They are all one path, since Cricut's Design
/// Space rearranges loose shapes.
pub fn encode(page: Size, outlines: &[CutOutline]) -> String {
    let [w, h] = [page.w, page.h].map(millimetres);
    let subpaths: Vec<String> = outlines.iter().map(subpath).collect();
    let data = subpaths.join(" ");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" \
         width=\"{w}mm\" height=\"{h}mm\" viewBox=\"0 0 {w} {h}\">\n  \
         <path fill=\"none\" stroke=\"#ff0000\" stroke-width=\"0.1\" d=\"{data}\"/>\n\
         </svg>\n"
    )
}

fn subpath(outline: &CutOutline) -> String {
    let mut data = format!("M {}", pair(outline.start()));
    for edge in &outline.edges {
        let to = pair(edge.to);
        data += &match edge.controls() {
            Some([a, b]) => format!(" C {} {} {to}", pair(a), pair(b)),
            None => format!(" L {to}"),
        };
    }
    data + " Z"
}

fn pair(point: Point) -> String {
    format!("{},{}", millimetres(point.x), millimetres(point.y))
}

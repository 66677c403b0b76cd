//! A sheet's outlines as a DXF in millimetres, which is what the free Silhouette Studio opens.

use std::fmt::Display;

use super::{CutOutline, millimetres};
use crate::base::geom::Size;

/// One closed polyline for each card. The origin is the page's bottom left corner, and y runs up.
pub fn encode(page: Size, outlines: &[CutOutline]) -> String {
    let mut file = Dxf::default();
    file.section("HEADER");
    // Release 12, which needs no tables and which every program reads.
    file.variable("$ACADVER").group(1, "AC1009");
    // Millimetres, and metric.
    file.variable("$INSUNITS").group(70, 4);
    file.variable("$MEASUREMENT").group(70, 1);
    file.variable("$LIMMIN").point(0.0, 0.0);
    file.variable("$LIMMAX")
        .point(millimetres(page.w), millimetres(page.h));
    file.group(0, "ENDSEC");

    file.section("ENTITIES");
    for outline in outlines {
        file.polyline(outline, page);
    }
    file.group(0, "ENDSEC").group(0, "EOF");
    file.0
}

/// A list of groups, each a line with a code and a line with its value.
#[derive(Default)]
struct Dxf(String);

impl Dxf {
    /// Its corners are bulges, since Studio imports separate lines and arcs badly.
    fn polyline(&mut self, outline: &CutOutline, page: Size) {
        const VERTICES_FOLLOW: u16 = 66;
        const CLOSED: u16 = 70;
        const BULGE: u16 = 42;
        self.entity("POLYLINE").point(0.0, 0.0);
        self.group(VERTICES_FOLLOW, 1).group(CLOSED, 1);
        for edge in &outline.edges {
            let x = millimetres(edge.from.x);
            let y = millimetres(page.h - edge.from.y);
            self.entity("VERTEX").point(x, y);
            self.group(BULGE, format_args!("{:.6}", edge.bulge()));
        }
        self.entity("SEQEND");
    }

    fn section(&mut self, name: &str) {
        self.group(0, "SECTION").group(2, name);
    }

    fn variable(&mut self, name: &str) -> &mut Self {
        self.group(9, name)
    }

    /// On layer 0, which every drawing has.
    fn entity(&mut self, kind: &str) -> &mut Self {
        self.group(0, kind).group(8, 0)
    }

    fn point(&mut self, x: f32, y: f32) {
        self.group(10, format_args!("{x:.3}"));
        self.group(20, format_args!("{y:.3}"));
    }

    fn group(&mut self, code: u16, value: impl Display) -> &mut Self {
        self.0 += &format!("{code:>3}\r\n{value}\r\n");
        self
    }
}

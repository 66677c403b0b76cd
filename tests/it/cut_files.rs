//! The outlines of `export cut`, read back from their DXF and SVG and laid over the printed sheets.

use resvg::tiny_skia::{self, Pixmap};
use resvg::usvg;

use crate::support::{Folder, assert_holds};

const RED_CARDS: &str = "name = 't'\nlayouts.red.background = 'red'\n\
                         [[cards]]\nname = 'a'\nlayout = 'red'\ncount = 11";
const PIXELS_PER_MM: f64 = 10.0;

/// A corner of a polyline, in millimetres from the page's bottom left.
#[derive(Debug, Default)]
struct Vertex {
    x: f64,
    y: f64,
    bulge: f64,
}

/// Each code with its value.
fn groups(dxf: &str) -> Vec<(u16, &str)> {
    let lines: Vec<&str> = dxf.lines().map(str::trim).collect();
    let pairs = lines.chunks(2);
    pairs
        .map(|pair| (pair[0].parse().unwrap(), pair[1]))
        .collect()
}

/// The file's polylines, which must be closed and its only entities.
fn polylines(dxf: &str) -> Vec<Vec<Vertex>> {
    let groups = groups(dxf);
    let start = groups.iter().position(|group| *group == (2, "ENTITIES"));
    let mut polylines: Vec<Vec<Vertex>> = Vec::new();
    for entity in groups[start.unwrap() + 1..].chunk_by(|_, (code, _)| *code != 0) {
        let number = |code: u16| -> f64 {
            let group = entity.iter().find(|group| group.0 == code);
            group.unwrap().1.parse().unwrap()
        };
        match entity[0].1 {
            "POLYLINE" => {
                assert_eq!(number(70), 1.0);
                polylines.push(Vec::new());
            }
            "VERTEX" => polylines.last_mut().unwrap().push(Vertex {
                x: number(10),
                y: number(20),
                bulge: number(42),
            }),
            other => assert!(["SEQEND", "ENDSEC", "EOF"].contains(&other), "{other}"),
        }
    }
    polylines
}

/// Left, top, right and bottom, in millimetres from the page's top left.
fn bounds(polyline: &[Vertex], page_height: f64) -> [f64; 4] {
    let xs = polyline.iter().map(|vertex| vertex.x);
    let ys = polyline.iter().map(|vertex| page_height - vertex.y);
    [
        xs.clone().fold(f64::MAX, f64::min),
        ys.clone().fold(f64::MAX, f64::min),
        xs.fold(f64::MIN, f64::max),
        ys.fold(f64::MIN, f64::max),
    ]
}

/// The SVG's only path, in millimetres.
fn only_path(svg: &str) -> tiny_skia::Path {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &Default::default()).unwrap();
    let mut group = tree.root();
    while let [usvg::Node::Group(inner)] = group.children() {
        group = inner;
    }
    let [usvg::Node::Path(path)] = group.children() else {
        panic!("not one path: {svg}");
    };
    let to_millimetres = path.abs_transform().post_scale(25.4 / 96.0, 25.4 / 96.0);
    path.data().clone().transform(to_millimetres).unwrap()
}

/// The inside of the path, as the alpha of a picture of this size.
fn filled(path: &tiny_skia::Path, width: u32, height: u32) -> Pixmap {
    let mut canvas = Pixmap::new(width, height).unwrap();
    let scale = tiny_skia::Transform::from_scale(PIXELS_PER_MM as f32, PIXELS_PER_MM as f32);
    let paint = tiny_skia::Paint::default();
    canvas.fill_path(path, &paint, tiny_skia::FillRule::EvenOdd, scale, None);
    canvas
}

/// Both files have an outline for each of the 11 cards, with red 0.15 mm inside it and none as far outside.
fn assert_outlines_lie_on_cards(options: &str) {
    let folder = Folder::with_deck(RED_CARDS);
    folder.run(&format!("build --only cards {options}")).ok();
    folder.run(&format!("export cut {options}")).ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    let mut outlines = 0;
    for sheet in 0..pdf.pages() {
        let page = pdf.render(sheet, PIXELS_PER_MM);
        let file = format!("output/t/cut/sheet-{}", sheet + 1);
        let path = only_path(&folder.text(&format!("{file}.svg")));
        let inside_svg = filled(&path, page.width(), page.height());
        let assert_at = |x: f64, y: f64, is_card: bool| {
            let [column, row] = [x, y].map(|at| (at * PIXELS_PER_MM) as u32);
            let [red, green, _] = page.get_pixel(column, row).0;
            let is_red = red > 200 && green < 128;
            let is_in_svg = inside_svg.pixel(column, row).unwrap().alpha() > 128;
            assert_eq!([is_red, is_in_svg], [is_card; 2], "{options}: {x}, {y}");
        };
        for polyline in polylines(&folder.text(&format!("{file}.dxf"))) {
            let [left, top, right, bottom] = bounds(&polyline, pdf.size_mm().1);
            for (step, is_card) in [(0.15, true), (-0.15, false)] {
                assert_at(left + step, top + 9.0, is_card);
                assert_at(right - step, top + 9.0, is_card);
                assert_at(left + 9.0, top + step, is_card);
                assert_at(left + 9.0, bottom - step, is_card);
            }
            outlines += 1;
        }
    }
    assert_eq!(outlines, 11, "{options}");
}

#[test]
fn outlines_lie_on_upright_turned_and_folded_cards() {
    for options in [
        "--paper letter --gap 4",
        "--paper a4 --gap 2 --orientation landscape",
        "--paper a4 --gap 6",
        "--paper a4 --gap 2 --sides fold",
    ] {
        assert_outlines_lie_on_cards(&format!("{options} --bleed 0 --marks none"));
    }
}

#[test]
fn outlines_lie_on_silhouette_sheets_and_fixed_grids() {
    for options in [
        "--paper a4 --marks silhouette",
        "--paper letter --marks silhouette --orientation portrait",
        "--paper letter --grid 2x2 --origin 20,12 --gap 3,7",
    ] {
        assert_outlines_lie_on_cards(&format!("{options} --bleed 0"));
    }
    let run = Folder::with_deck(RED_CARDS).run("export cut --marks silhouette");
    run.ok()
        .prints(&["In Silhouette Studio, set the page to A4"]);
}

#[test]
fn the_dxf_is_metric_and_its_corners_are_quarter_circles() {
    let folder = Folder::with_deck(RED_CARDS);
    folder.run("export cut --radius 5").ok().prints(&[
        "sheet-1: 190.5 x 266.7 mm in all, 9.75 mm from the left and 15.15 mm from the top",
        "sheet-2: 127 x 88.9 mm in all",
    ]);
    let dxf = folder.text("output/t/cut/sheet-1.dxf");
    for variable in [
        [(9, "$INSUNITS"), (70, "4")],
        [(9, "$MEASUREMENT"), (70, "1")],
    ] {
        assert!(groups(&dxf).windows(2).any(|pair| pair == variable));
    }
    let card = &polylines(&dxf)[0];
    assert_eq!(card.len(), 8);
    // Down the left side and round the corner: anticlockwise, as a positive bulge is.
    let expected = [
        [9.75, 276.85, 0.0],
        [9.75, 197.95, 0.4142],
        [14.75, 192.95, 0.0],
    ];
    for (vertex, [x, y, bulge]) in card.iter().zip(expected) {
        let errors = [vertex.x - x, vertex.y - y, vertex.bulge - bulge];
        assert!(errors.iter().all(|error| error.abs() < 1e-3), "{vertex:?}");
    }
}

#[test]
fn the_radius_runs_from_square_corners_to_half_a_side() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nname = 'a'\nsize = '60x60mm'");
    for (radius, vertices) in [(0.0, 4), (10.0, 8), (30.0, 4)] {
        folder.run(&format!("export cut --radius {radius}")).ok();
        let dxf = folder.text("output/t/cut/sheet-1.dxf");
        assert_eq!(polylines(&dxf)[0].len(), vertices);

        let svg = folder.text("output/t/cut/sheet-1.svg");
        assert_holds(&svg, &["width=\"210mm\"", "viewBox=\"0 0 210 297\""]);
        let inside = filled(&only_path(&svg), 2100, 2970);
        let alphas = inside.pixels().iter().map(|pixel| f64::from(pixel.alpha()));
        let area = alphas.sum::<f64>() / 255.0 / PIXELS_PER_MM.powi(2);
        let expected = 3600.0 - (4.0 - std::f64::consts::PI) * radius * radius;
        assert!((area - expected).abs() < 4.0, "{radius}: {area}");
    }
    let larger = "[[cards]]\nname = 'b'\nsize = '60.1x70mm'\n";
    folder.edit("deck.toml", "[[cards]]", &format!("{larger}[[cards]]"));
    for format in ["cut", "cricut"] {
        let run = folder.run(&format!("export {format} --radius 30.1"));
        run.exits(1)
            .says(&["60 x 60 mm", "at most --radius 30mm", "deck.toml:7"]);
    }
}

#[test]
fn a_profile_moves_no_outline_since_it_puts_the_print_where_it_was_planned() {
    let folder = Folder::with_deck(RED_CARDS);
    let readings = "--top 2 --middle -1 --bottom 2 --across 168 --down 252";
    folder
        .run(&format!("calibrate --save home {readings}"))
        .ok();
    folder.run("export cut -o plain").ok();
    folder.run("export cut -o home --printer home").ok();
    for file in ["t/cut/sheet-1.dxf", "t/cut/sheet-1.svg"] {
        let [plain, home] = ["plain", "home"].map(|top| folder.text(&format!("{top}/{file}")));
        assert_eq!(plain, home);
    }
}

#[test]
fn the_files_of_sheets_that_are_gone_are_removed() {
    let folder = Folder::with_deck(RED_CARDS);
    let files = ["cut/sheet-2.dxf", "cut/sheet-2.svg", "cricut/sheet-2.png"];
    for are_there in [true, false] {
        folder.run("export cut").ok();
        folder.run("export cricut").ok();
        let found = files.map(|file| folder.has(&format!("output/t/{file}")));
        assert_eq!(found, [are_there; 3]);
        folder.write("deck.toml", RED_CARDS.replace("11", "2"));
    }
}

//! A page of a PDF, or a part of one, as a picture.

use image::{ImageFormat, Rgb, RgbImage, imageops};
use resvg::{tiny_skia, usvg};

use crate::cropping::images_in_pdf;
use crate::support::pdf::Pdf;
use crate::support::pixels::{
    BLUE, RED, WHITE, assert_color, bounds_of, encoded, is_near, plain, worst_patch,
};
use crate::support::{Folder, Run};

/// A PDF that is written by hand. Its pages are poker cards, 180 by 252 points, unless `page` says.
#[derive(Default)]
struct Sheets {
    contents: Vec<String>,
    /// Numbered from 3.
    objects: Vec<Vec<u8>>,
    resources: String,
    page: &'static str,
    catalogue: &'static str,
    trailer: &'static str,
}

fn stream(keys: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let data = data.as_ref();
    let head = format!("<<{keys}/Length {}>>stream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}

fn form(keys: &str, content: &str) -> Vec<u8> {
    stream(&format!("/Subtype/Form/BBox[0 0 180 252]{keys}"), content)
}

fn image(width: u32, height: u32, keys: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let size = format!("/Width {width}/Height {height}/BitsPerComponent 8");
    stream(&format!("/Subtype/Image{size}{keys}"), data)
}

impl Sheets {
    fn of(contents: &[&str]) -> Self {
        Self {
            contents: contents.iter().map(|it| it.to_string()).collect(),
            ..Self::default()
        }
    }

    fn with(mut self, resources: &str, objects: impl IntoIterator<Item = Vec<u8>>) -> Self {
        self.resources += resources;
        self.objects.extend(objects);
        self
    }

    fn bytes(&self) -> Vec<u8> {
        let mut objects = self.objects.clone();
        let mut kids = String::new();
        for content in &self.contents {
            let number = objects.len() + 3;
            let (own, resources) = (self.page, &self.resources);
            let page = format!(
                "<</Type/Page/Parent 2 0 R/Contents {number} 0 R/Resources<<{resources}>>{own}>>"
            );
            objects.extend([stream("", content), page.into_bytes()]);
            kids += &format!("{} 0 R ", number + 1);
        }
        let count = self.contents.len();
        let root = format!("<</Type/Catalog/Pages 2 0 R{}>>", self.catalogue);
        let pages = format!("<</Type/Pages/Kids[{kids}]/Count {count}/MediaBox[0 0 180 252]>>");
        objects.splice(..0, [root.into_bytes(), pages.into_bytes()]);

        let mut file = b"%PDF-1.7\n".to_vec();
        let size = objects.len() + 1;
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (number, object) in (1..).zip(&objects) {
            table += &format!("{:010} 00000 n \n", file.len());
            file.extend(
                [
                    format!("{number} 0 obj\n").as_bytes(),
                    object,
                    b"\nendobj\n",
                ]
                .concat(),
            );
        }
        let (more, start) = (self.trailer, file.len());
        table +=
            &format!("trailer\n<</Size {size}/Root 1 0 R{more}>>\nstartxref\n{start}\n%%EOF\n");
        [file, table.into_bytes()].concat()
    }

    /// A deck with a card for each path, beside this file as `game.pdf`.
    fn deck(&self, paths: &[&str], more: &str) -> Folder {
        let mut deck = format!("name = 'T'\n{more}\n");
        for (index, path) in paths.iter().enumerate() {
            deck += &format!("[[cards]]\nname = 'C{index}'\nlayout = 'picture'\nart = '{path}'\n");
        }
        let folder = Folder::with_deck(&deck);
        folder.write("game.pdf", self.bytes());
        folder
    }

    fn check(&self, path: &str) -> Run {
        self.deck(&[path], "").run("check")
    }
}

const HELVETICA: &str = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>";
const ALL_RED: &str = "1 0 0 rg 0 0 180 252 re f";
const ALL_BLUE: &str = "0 0 1 rg 0 0 180 252 re f";
const TWO_CARDS: &str = "/MediaBox[0 0 360 252]";
const LEFT_CARD: &str = "game.pdf#1@63.5x88.9+0+0";
const RIGHT_CARD: &str = "game.pdf#1@63.5x88.9+63.5+0";
/// Two pixels to the point.
const PIXELS_PER_MM: f64 = 144.0001 / 25.4;

/// The cards, one to a page of their own size.
fn printed(folder: &Folder, options: &str) -> Pdf {
    let paper = "--paper 2.5x3.5in --margin 0 --bleed 0mm --marks none";
    folder
        .run(format!("build --only cards {paper} {options}").trim())
        .ok();
    let edition = folder
        .names("output")
        .into_iter()
        .find(|it| it.starts_with("t-"));
    folder.pdf(&format!(
        "output/{}/cards.pdf",
        edition.as_deref().unwrap_or("t")
    ))
}

fn first_card(folder: &Folder) -> RgbImage {
    printed(folder, "").render(0, PIXELS_PER_MM)
}

fn exported(folder: &Folder, bleed: &str) -> RgbImage {
    folder
        .run(&format!("export png --dpi 144 --bleed {bleed}"))
        .ok();
    let names = folder.names("output/t/png");
    let front = names.iter().find(|name| name.ends_with("-c0.png")).unwrap();
    folder.png(&format!("output/t/png/{front}"))
}

/// The figure in the rules' web page, which is drawn as the studio's cards are.
fn on_screen(folder: &Folder) -> RgbImage {
    folder.write("rules.md", "# Rules\n\n![A card](game.pdf#1)\n");
    folder.run("rules rules.md --output book").ok();
    let files = crate::support::files_under(&folder.path("book"));
    let page = files
        .iter()
        .find(|it| it.extension().unwrap() == "html")
        .unwrap();
    let page = folder.text(&format!("book/{}", page.display()));
    let svg = &page[page.find("<svg").unwrap()..page.find("</svg>").unwrap() + 6];
    let svg = svg.replacen("<svg", "<svg xmlns='http://www.w3.org/2000/svg'", 1);
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &Default::default()).unwrap();
    let mut canvas = tiny_skia::Pixmap::new(360, 504).unwrap();
    canvas.fill(tiny_skia::Color::WHITE);
    let scale = 360.0 / tree.size().width();
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(scale, scale),
        &mut canvas.as_mut(),
    );
    RgbImage::from_fn(360, 504, |x, y| {
        let pixel = canvas.pixel(x, y).unwrap();
        Rgb([pixel.red(), pixel.green(), pixel.blue()])
    })
}

/// Asserts that a PDF, a PNG and a web page all show the first page, and gives the PDF.
#[track_caller]
fn assert_faithful(sheets: &Sheets) -> Pdf {
    let original = Pdf::new(sheets.bytes()).render(0, PIXELS_PER_MM);
    assert!(
        original
            .pixels()
            .any(|pixel| pixel != original.get_pixel(0, 0))
    );
    let folder = sheets.deck(&["game.pdf#1"], "");
    let pdf = printed(&folder, "");
    for (output, picture) in [
        ("PDF", pdf.render(0, PIXELS_PER_MM)),
        ("PNG", exported(&folder, "0mm")),
        ("SVG", on_screen(&folder)),
    ] {
        let worst = worst_patch(&original, &picture, 24);
        assert!(worst < 8.0, "the {output} differs by {worst}");
    }
    pdf
}

#[test]
fn shapes_lines_and_text_stay_vectors() {
    let content = "q 20 20 m 160 20 l 90 120 l W n 0 .5 0 rg 0 40 180 60 re f Q \
        1 0 0 rg 20 130 60 60 re 35 145 30 30 re f* \
        0 0 1 RG 4 w 1 J [8 10] 3 d 100 130 m 160 150 170 170 100 190 c S [] 0 d \
        q 3 0 0 1 0 0 cm 5 200 20 20 re S Q 0 g BT /F 24 Tf 90 220 Td (Elm) Tj ET";
    let pdf = assert_faithful(&Sheets::of(&[content]).with(HELVETICA, []));
    assert!(images_in_pdf(&pdf.bytes).is_empty());
}

const RAMP: &str = "/ColorSpace/DeviceRGB/Extend[true true]\
    /Function<</FunctionType 2/Domain[0 1]/C0[1 1 1]/C1[0 0 0]/N 1>>";

#[test]
fn masks_blends_gradients_and_tiles_stay_vectors() {
    let resources = format!(
        "/ExtGState<</Half<</ca .5>>/Times<</BM/Multiply>>\
         /Fade<</SMask<</S/Luminosity/G 3 0 R>>>>/Cut<</SMask<</S/Alpha/G 4 0 R>>>>\
         /Hole<</SMask<</S/Alpha/G 4 0 R/TR<</FunctionType 2/Domain[0 1]/C0[1]/C1[0]/N 1>>>>>>>>\
         /Shading<</Across<</ShadingType 2/Coords[0 0 180 0]{RAMP}>>\
         /Round<</ShadingType 3/Coords[45 225 0 45 225 30]{RAMP}>>>>/Pattern<</Dots 5 0 R>>"
    );
    let group = "/Group<</S/Transparency/CS/DeviceRGB>>";
    let tile =
        "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 6 6]/XStep 12/YStep 12/Resources<<>>";
    let objects = [
        form(group, "/Across sh"),
        form(group, "60 40 60 80 re f"),
        stream(tile, "0 .5 0 rg 0 0 6 6 re f"),
    ];
    let content = "1 1 0 rg 0 0 90 252 re f 0 0 1 rg \
        q /Fade gs 0 0 180 40 re f Q q /Cut gs 0 40 180 40 re f Q q /Hole gs 0 80 180 40 re f Q \
        q 30 120 m 150 120 l 90 160 l W n /Times gs 0 1 1 rg 0 120 180 40 re f Q \
        q /Half gs 0 160 180 30 re f Q q 10 200 70 50 re W n /Round sh Q \
        /Pattern cs /Dots scn 100 195 70 50 re f";
    let pdf = assert_faithful(&Sheets::of(&[content]).with(&resources, objects));
    assert!(images_in_pdf(&pdf.bytes).is_empty());
}

/// A group on a page that is half yellow. Both may use `/Times` and `/Half`.
fn grouped(keys: &str, outside: &str, inside: &str) -> Sheets {
    let resources = "/ExtGState<</Half<</ca .5>>/Times<</BM/Multiply>>>>/XObject<</A 3 0 R>>";
    let group = form(&format!("/Group<</S/Transparency{keys}>>"), inside);
    let content = format!("1 1 0 rg 0 0 90 252 re f {outside} /A Do");
    Sheets::of(&[&content]).with(resources, [group])
}

const CYAN_STAIN: &str = "/Times gs 0 1 1 rg 30 30 120 120 re f";

#[test]
fn a_blend_reaches_out_of_its_group_unless_that_is_isolated() {
    // hayro isolates every group, so the colours are stated. They are Poppler's too.
    for (keys, outside, color) in [
        ("/I true", "", [0, 255, 255]),
        ("", "", [0, 255, 0]),
        ("", "/Half gs", [127, 255, 0]),
    ] {
        let folder = grouped(keys, outside, CYAN_STAIN).deck(&["game.pdf"], "");
        folder.run("check --strict").ok();
        assert_color(&first_card(&folder), 0.3, 0.6, color);
        assert_color(&exported(&folder, "0mm"), 0.3, 0.6, color);
    }
}

#[test]
fn tiles_that_abut_show_no_seams() {
    let keys = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 13.3 13.3]/XStep 13.3/YStep 13.3";
    let tile = stream(keys, "0 0 1 rg 0 0 14 14 re f 0 g 3 3 4 4 re f");
    let sheets = Sheets::of(&["/Pattern cs /P scn 0 0 180 252 re f"]);
    let folder = sheets
        .with("/Pattern<</P 3 0 R>>", [tile])
        .deck(&["game.pdf"], "");
    let card = exported(&folder, "0mm");
    let inner = imageops::crop_imm(&card, 2, 2, 356, 500).to_image();
    assert!(inner.pixels().all(|Rgb([red, ..])| *red < 8));
    assert!(bounds_of(&inner, [0; 3]).is_some());
}

#[test]
fn a_crop_stores_no_shape_that_it_cuts_off() {
    let corners = "0 0 1 rg 0 132 80 120 re f 1 0 0 rg 100 0 9 9 re 9 9 9 9 re 100 200 9 9 re f";
    let whole = Sheets::of(&[corners]);
    let blue = Sheets::of(&["0 0 1 rg 0 132 80 120 re f"]);
    for (turn, corner) in [
        (0, "0% 0%"),
        (90, "50% 0%"),
        (180, "50% 50%"),
        (270, "0% 50%"),
    ] {
        let table = format!("[pictures.game]\nrotate = {turn}\ncrop = '{corner} 50% 50%'");
        let [whole, blue] = [&whole, &blue].map(|it| printed(&it.deck(&["game.pdf"], &table), ""));
        assert_color(&whole.render(0, 2.0), 0.5, 0.5, BLUE);
        assert_eq!(whole.bytes.len(), blue.bytes.len());
    }
}

#[test]
fn a_crop_leaves_no_sliver_of_a_photo_in_a_pattern() {
    let edged = RgbImage::from_fn(720, 1008, |x, _| Rgb(if x < 704 { BLUE } else { RED }));
    let keys = "/ColorSpace/DeviceRGB/Filter/DCTDecode";
    let tile = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 180 252]/XStep 999/YStep 999\
        /Resources<</XObject<</A 4 0 R>>>>";
    let objects = [
        stream(tile, "180 0 0 252 0 0 cm /A Do"),
        image(720, 1008, keys, encoded(&edged, ImageFormat::Jpeg)),
    ];
    let sheets =
        Sheets::of(&["/Pattern cs /P scn 0 0 180 252 re f"]).with("/Pattern<</P 3 0 R>>", objects);
    let folder = sheets.deck(&["game.pdf"], "[pictures.game]\ncrop = '0% 0% 97% 100%'");
    let stored = images_in_pdf(&printed(&folder, "").bytes);
    assert!(stored[0].pixels().all(|pixel| !is_near(pixel.0, RED)));
}

#[test]
fn ink_saver_leaves_a_blank_page_blank() {
    let folder = Sheets::of(&["1 g 0 0 180 252 re f"]).deck(&["game.pdf"], "");
    let card = printed(&folder, "--edition ink-saver").render(0, 2.0);
    assert_color(&card, 0.5, 0.5, WHITE);
}

#[test]
fn a_mesh_is_painted_with_a_note() {
    let keys = "/ShadingType 4/ColorSpace/DeviceRGB/BitsPerCoordinate 8/BitsPerComponent 8\
        /BitsPerFlag 8/Decode[0 255 0 255 0 1 0 1 0 1]";
    let corners = [
        [0, 20, 20, 255, 0, 0],
        [0, 80, 20, 0, 255, 0],
        [0, 50, 80, 0, 0, 255],
    ];
    let mesh = stream(keys, corners.as_flattened());
    // The clip hides its own edges, which the reader that tests compare with leaves jagged.
    let sheets = Sheets::of(&["35 22 30 22 re W n /M sh"]).with("/Shading<</M 3 0 R>>", [mesh]);
    assert_eq!(images_in_pdf(&assert_faithful(&sheets).bytes).len(), 1);
    sheets
        .check("game.pdf")
        .ok()
        .says(&["note", "printed as pixels"]);
}

#[test]
fn bitmaps_keep_their_masks_and_a_jpeg_keeps_its_bytes() {
    let jpeg = plain(BLUE, ImageFormat::Jpeg);
    let (width, height) = image::load_from_memory(&jpeg)
        .unwrap()
        .into_rgb8()
        .dimensions();
    let half = |index: u32| if index % 200 < 100 { 255 } else { 0 };
    let objects = [
        image(
            width,
            height,
            "/ColorSpace/DeviceRGB/Filter/DCTDecode",
            &jpeg,
        ),
        image(1, 1, "/ColorSpace/DeviceRGB/SMask 5 0 R", RED),
        image(
            200,
            200,
            "/ColorSpace/DeviceGray",
            Vec::from_iter((0..40_000).map(half)),
        ),
        stream(
            "/Subtype/Image/Width 160/Height 1/ImageMask true",
            [[0; 10], [255; 10]].concat(),
        ),
    ];
    let content = "q 160 0 0 100 10 10 cm /A Do Q q 160 0 0 100 10 60 cm /B Do Q \
        0 .5 0 rg 160 0 0 40 10 200 cm /C Do";
    let sheets = Sheets::of(&[content]).with("/XObject<</A 3 0 R/B 4 0 R/C 6 0 R>>", objects);
    let scan = &jpeg[memchr::memmem::find(&jpeg, &[0xff, 0xda]).unwrap()..];
    assert_eq!(assert_faithful(&sheets).count(scan), 1);
}

#[test]
fn a_part_is_measured_from_the_corner_that_a_viewer_shows() {
    // The red square is 36 points wide, and 18 and 36 from the left and top of the card.
    for (page, content, path) in [
        (
            "/MediaBox[0 0 500 500]/CropBox[50 60 400 420]",
            "104 276 36 36",
            "#1@63.5x88.9+12.7+25.4",
        ),
        ("/MediaBox[0 0 252 180]/Rotate 90", "36 18 36 36", ""),
        ("/MediaBox[0 0 252 180]/Rotate 270", "180 126 36 36", "#1"),
        (
            "/MediaBox[0 0 200 126]/UserUnit 2",
            "99 90 18 18",
            "#1@63.5x88.9+63.5+0",
        ),
    ] {
        let sheets = Sheets {
            page,
            ..Sheets::of(&[&format!("1 0 0 rg {content} re f")])
        };
        let card = printed(&sheets.deck(&[&format!("game.pdf{path}")], ""), "").render(0, 20.0);
        let found = bounds_of(&card, RED).unwrap();
        for (found, mm) in found.into_iter().zip([6.35, 12.7, 19.05, 25.4]) {
            assert!((found / 20.0 - mm).abs() < 0.06, "{page}: {found} for {mm}");
        }
    }
}

#[test]
fn a_part_makes_its_own_bleed_and_shows_no_neighbour() {
    let sheets = Sheets {
        page: TWO_CARDS,
        ..Sheets::of(&[
            "1 g 0 0 360 252 re f 0 0 1 rg 0 0 180 252 re f 1 0 0 rg 179.99 0 181 252 re f",
        ])
    };
    let folder = sheets.deck(&[LEFT_CARD], "");
    folder
        .run("build --only cards --paper 69.5x94.9mm --margin 0 --bleed 3mm --marks none")
        .ok();
    for card in [
        folder.pdf("output/t/cards.pdf").render(0, 7.3),
        exported(&folder, "3mm"),
    ] {
        let inner = imageops::crop_imm(&card, 1, 1, card.width() - 2, card.height() - 2);
        // The sheet's label is black, and both paper and the neighbour have red in them.
        assert!(inner.to_image().pixels().all(|Rgb([red, ..])| *red < 24));
        assert_color(&card, 0.5, 0.5, BLUE);
    }
}

#[test]
fn a_files_settings_hold_for_its_parts_and_a_parts_own_win() {
    let sheets = Sheets::of(&["1 0 0 rg 0 126 180 126 re f"; 2]);
    let tables = "[pictures.game]\nrotate = 180\n[pictures.'game.pdf#2']\nrotate = 0";
    let folder = sheets.deck(&["game.pdf#1@63.5x88.9+0+0", "game.pdf#2"], tables);
    folder.run("check --strict").ok();
    let pdf = printed(&folder, "");
    assert_color(&pdf.render(0, 2.0), 0.5, 0.9, RED);
    assert_color(&pdf.render(1, 2.0), 0.5, 0.1, RED);

    let folder = sheets.deck(&["game.pdf#2"], "");
    folder.write("art.toml", "['game#2']\nrotate = 180");
    folder.run("check --strict").ok();
    assert_color(&printed(&folder, "").render(0, 2.0), 0.5, 0.9, RED);
}

#[test]
fn a_pdf_replaces_a_picture_and_a_page_is_replaced() {
    let folder = Sheets::of(&[ALL_RED; 2]).deck(&["game.pdf#2"], "");
    folder.write("mine/game#2.pdf", Sheets::of(&[ALL_BLUE]).bytes());
    folder.run("check --strict --art mine").ok();
    assert_color(
        &printed(&folder, "--art mine").render(0, 2.0),
        0.5,
        0.5,
        BLUE,
    );
}

#[test]
fn a_card_holds_only_its_own_share_of_the_sheet() {
    let halves = RgbImage::from_fn(720, 504, |x, _| Rgb(if x < 368 { BLUE } else { RED }));
    let keys = "/ColorSpace/DeviceRGB/Filter/DCTDecode";
    let scan = image(720, 504, keys, encoded(&halves, ImageFormat::Jpeg));
    let dot = |n: u32| {
        format!(
            "{}.{} {}.{} 1 1 re ",
            190 + n * 7 % 160,
            n % 89,
            n % 241,
            n % 83
        )
    };
    let dots = String::from_iter((0..5_000).map(dot));
    let content = format!("q 360 0 0 252 0 0 cm /A Do Q 9 9 1 1 re {dots} f");
    let sheets = Sheets {
        page: TWO_CARDS,
        ..Sheets::of(&[&content]).with("/XObject<</A 3 0 R>>", [scan])
    };
    let [left, right] = [LEFT_CARD, RIGHT_CARD].map(|it| printed(&sheets.deck(&[it], ""), ""));
    assert!(left.bytes.len() * 4 < right.bytes.len());
    let stored = images_in_pdf(&left.bytes);
    assert_eq!(stored.len(), 1);
    assert!(stored[0].pixels().all(|pixel| !is_near(pixel.0, RED)));
}

#[test]
fn a_letter_is_stored_once_and_can_be_tinted_or_made_grey() {
    let lines = "(HHHH) ' ".repeat(4);
    let content = format!("1 0 0 rg BT /F 60 Tf 60 TL 0 252 Td {lines} ET");
    let sheets = Sheets::of(&[&content]).with(HELVETICA, []);
    assert!(printed(&sheets.deck(&["game.pdf"], ""), "").count("/Form") < 4);

    let tinted = "[layouts.picture]\nitems = [{ picture = '{{ art }}', tint = '#0000ff' }]";
    let card = first_card(&sheets.deck(&["game.pdf"], tinted));
    assert!(bounds_of(&card, BLUE).is_some() && bounds_of(&card, RED).is_none());

    let content = format!("0 0 1 rg 0 0 180 126 re f {content}");
    let folder = Sheets::of(&[&content])
        .with(HELVETICA, [])
        .deck(&["game.pdf"], "");
    let card = printed(&folder, "--edition ink-saver").render(0, 2.0);
    assert!(card.pixels().all(|Rgb([red, _, blue])| red == blue));
    assert!(bounds_of(&card, [116; 3]).is_some());
}

#[test]
fn annotations_and_layers_are_those_that_a_viewer_prints() {
    let layer = |usage: &str| format!("<</Type/OCG/Name(L){usage}>>").into_bytes();
    let objects = [
        form("", ALL_BLUE),
        layer(""),
        layer("/Usage<</Print<</PrintState/OFF>>>>"),
    ];
    let content = "/OC /Off BDC 0 0 90 126 re f EMC /OC /Screen BDC 90 0 90 126 re f EMC";
    let sheets = Sheets {
        page: "/Annots[<</Subtype/Stamp/F 4/Rect[0 126 90 252]/AP<</N 3 0 R>>>>\
            <</Subtype/Stamp/Rect[90 126 180 252]/AP<</N 3 0 R>>>>]",
        catalogue: "/OCProperties<</OCGs[4 0 R 5 0 R]/D<</OFF[4 0 R]>>>>",
        ..Sheets::of(&[content]).with("/Properties<</Off 4 0 R/Screen 5 0 R>>", objects)
    };
    let card = first_card(&sheets.deck(&["game.pdf"], ""));
    assert_color(&card, 0.25, 0.25, BLUE);
    for (x, y) in [(0.75, 0.25), (0.25, 0.75), (0.75, 0.75)] {
        assert_color(&card, x, y, WHITE);
    }
}

#[test]
fn an_absent_font_is_told_of_for_the_parts_that_use_it() {
    let font = "/Font<</F<</Type/Font/Subtype/TrueType/BaseFont/Papyrus>>>>";
    let text = "BT /F 20 Tf 20 100 Td (Elm) Tj ET";
    let sheets = Sheets {
        page: TWO_CARDS,
        ..Sheets::of(&[&format!("{text} 200 20 50 50 re f")]).with(font, [])
    };
    sheets
        .check(LEFT_CARD)
        .ok()
        .says(&["warning", "does not hold its font Papyrus"]);
    sheets.deck(&[RIGHT_CARD], "").run("check --strict").ok();
    let standard = Sheets::of(&[text])
        .with(HELVETICA, [])
        .deck(&["game.pdf"], "");
    standard
        .run("check --strict")
        .ok()
        .says(&["does not hold its font Helvetica"]);
}

#[test]
fn what_cannot_be_drawn_is_a_warning() {
    let broken = image(8, 8, "/ColorSpace/DeviceRGB/Filter/DCTDecode", "nothing");
    let comment = Sheets {
        page: "/Annots[<</Subtype/Highlight/F 4/Rect[0 0 90 90]>>]",
        ..Sheets::of(&[ALL_RED])
    };
    for (sheets, loss) in [
        (
            Sheets::of(&["90 0 0 90 0 0 cm /A Do"]).with("/XObject<</A 3 0 R>>", [broken]),
            "a picture",
        ),
        (Sheets::of(&["/Gone Do"]), "a picture"),
        (grouped("", "", "/Gone Do"), "a picture"),
        (grouped("/K true", "", ALL_RED), "an unusual group"),
        (
            grouped("", "/Half gs", &format!("9 9 9 9 re f {CYAN_STAIN}")),
            "an unusual group",
        ),
        (
            Sheets::of(&["/M gs 0 0 9 9 re f"]).with(
                "/ExtGState<</M<</SMask<</S/Luminosity/G 3 0 R>>>>>>",
                [form("", "")],
            ),
            "a soft mask",
        ),
        (comment, "a comment"),
    ] {
        sheets
            .check("game.pdf")
            .ok()
            .says(&["warning", "page 1 of `game.pdf` has", loss]);
    }
}

#[test]
fn a_wrong_page_part_or_file_is_an_error() {
    let sheets = Sheets::of(&[ALL_RED; 2]);
    for (path, why) in [
        ("game.pdf", "choose one, as in `game.pdf#1`"),
        ("game.pdf#0", "has no page 0"),
        ("game.pdf#3", "its pages are 1 to 2"),
        ("game.pdf#one", "neither a page nor a part"),
        ("game.pdf#1@60x80", "neither a page nor a part"),
        ("game.pdf#1@0x80+0+0", "neither a page nor a part"),
        ("game.pdf#1@60x80+NaN+0", "neither a page nor a part"),
        (
            "game.pdf#2@60x80+10+0",
            "runs off page 2 of `game.pdf`, which is 63.5 x 88.9 mm",
        ),
    ] {
        sheets
            .check(path)
            .exits(1)
            .says(&[why, "deck.toml", "hint:"]);
    }
    let locked = Sheets {
        trailer: "/ID[(0123456789abcdef)(0123456789abcdef)]/Encrypt<</Filter/Standard/V 1/R 2/P -4\
            /O(0123456789abcdef0123456789abcdef)/U(0123456789abcdef0123456789abcdef)>>",
        ..Sheets::of(&[ALL_RED])
    };
    for (bytes, why) in [
        (locked.bytes(), "`game.pdf` is locked with a password"),
        (sheets.bytes()[..300].to_vec(), "its end is missing"),
        (b"a letter".to_vec(), "it is not a PDF"),
    ] {
        let folder = sheets.deck(&["game.pdf#1"], "");
        folder
            .write("game.pdf", bytes)
            .run("build")
            .exits(1)
            .says(&[why]);
        assert!(!folder.has("output"));
    }
}

#[test]
fn a_page_that_asks_for_too_much_is_refused() {
    let forms =
        |objects| Sheets::of(&["90 0 0 90 0 0 cm /A Do"]).with("/XObject<</A 3 0 R>>", [objects]);
    let tile = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 1 1]/XStep .01/YStep .01";
    let tiled = Sheets::of(&["/Pattern cs /P scn 0 0 180 252 re f"]);
    let masked = Sheets::of(&["/M gs 0 0 9 9 re f"]);
    let mask = form("/Group<</S/Transparency>>", "/M gs 0 0 9 9 re f");
    for (sheets, limit) in [
        (forms(form("", "/A Do /A Do")), "work for one page"),
        (
            tiled.with("/Pattern<</P 3 0 R>>", [stream(tile, "0 0 1 1 re f")]),
            "work for one page",
        ),
        (
            Sheets::of(&["[.00001] 0 d 0 0 m 180 252 l S"]),
            "work for one page",
        ),
        (
            Sheets::of(&[&"0 0 m 99 0 l 0 99 l W n ".repeat(300)]),
            "clips and groups",
        ),
        (
            masked.with("/ExtGState<</M<</SMask<</S/Alpha/G 3 0 R>>>>>>", [mask]),
            "masks, patterns",
        ),
        (
            forms(image(20_000, 20_000, "/ColorSpace/DeviceRGB", "")),
            "250 megapixels",
        ),
    ] {
        sheets
            .check("game.pdf")
            .exits(1)
            .says(&["page 1 of `game.pdf` is over the limit", limit]);
    }
}

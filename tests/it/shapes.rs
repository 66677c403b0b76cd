//! Round and hexagonal cards: their sizes, safe zones, sheets and exports.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use image::{RgbImage, RgbaImage};

use crate::support::pixels::{BLUE, RED, WHITE, is_near};
use crate::support::{Folder, Run};

/// A deck of `count` pieces, red in front and blue behind.
fn plain(size: &str, count: usize) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\nlayouts.red.background = 'red'\nlayouts.blue.background = 'blue'\n\
         [[cards]]\nname = 'a'\nlayout = 'red'\nback = 'blue'\nsize = {size}\ncount = {count}"
    ))
}

fn rgba(folder: &Folder, path: &str) -> RgbaImage {
    let picture = image::load_from_memory(&folder.read(path));
    picture.unwrap().into_rgba8()
}

/// In square millimetres, of a page that is drawn at 5 pixels to the millimetre.
fn area_of(page: &RgbImage, color: [u8; 3]) -> f64 {
    let other = usize::from(color == RED) * 2;
    let strength = |pixel: &image::Rgb<u8>| pixel[2 - other].saturating_sub(pixel[other]);
    let total: f64 = page.pixels().map(|pixel| f64::from(strength(pixel))).sum();
    total / 255.0 / 25.0
}

/// In square millimetres, of a picture at 300 dpi.
fn opaque_area(picture: &RgbaImage) -> f64 {
    let pixels: f64 = picture
        .pixels()
        .map(|pixel| f64::from(pixel[3]) / 255.0)
        .sum();
    pixels * (25.4f64 / 300.0).powi(2)
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found / expected - 1.0).abs() < 0.01,
        "{found} is not {expected}"
    );
}

#[test]
fn every_spelling_of_a_size_gives_its_box() {
    for (size, expected) in [
        ("{ shape = 'circle', width = '40mm' }", (40.0, 40.0)),
        (
            "{ shape = 'Circle', width = '4cm', height = '40mm' }",
            (40.0, 40.0),
        ),
        ("'circle 40'", (40.0, 40.0)),
        ("' 2 in Round'", (50.8, 50.8)),
        ("'hex 50mm'", (50.0, 57.735)),
        (
            "{ shape = 'hex', width = '50mm', height = '58mm' }",
            (50.0, 57.735),
        ),
        (
            "{ shape = 'hex', width = '50mm', top = 'flat' }",
            (57.735, 50.0),
        ),
        ("'Flat hexagon 50 mm'", (57.735, 50.0)),
    ] {
        let folder = plain(size, 1);
        folder.run("export pdf --bleed 0").ok();
        let (w, h) = folder.pdf("output/t/pdf/single-cards.pdf").size_mm();
        assert_close(w, expected.0);
        assert_close(h, expected.1);
    }
}

#[test]
fn a_wrong_size_says_what_is_wrong() {
    for (size, message) in [
        (
            "{ shape = 'star', width = '40mm' }",
            "unknown card shape `star`",
        ),
        ("'oval 40mm'", "unknown card shape `oval`"),
        ("'circle'", "a circle needs a width"),
        ("{ shape = 'hex', height = '40mm' }", "a hex needs a width"),
        ("'hex 2'", "a hex of 2 mm is too small"),
        ("'flat circle 40mm'", "a circle has no flat or pointed top"),
        (
            "{ shape = 'hex', width = '4cm', top = 'up' }",
            "unknown top `up`",
        ),
        ("{ shape = 'hex', widht = '4cm' }", "did you mean `width`"),
        (
            "{ shape = 'hex', width = '50mm', height = '50mm' }",
            "57.74 mm high, not 50 mm",
        ),
        (
            "{ shape = 'circle', width = '4cm', height = '3cm' }",
            "40 mm high, not 30 mm",
        ),
    ] {
        let run = plain(size, 1).run("check");
        run.exits(1).says(&[message, "deck.toml:8"]);
    }
}

#[test]
fn a_cell_and_the_command_line_take_a_shape_and_each_shape_has_its_own_sheets() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nfrom = 'cards.csv'");
    let rows = "name,size\nA,circle 40mm\nB,40x40mm\nC,hex 40mm\nD,flat hex 40mm\nE,\n";
    folder.write("cards.csv", rows);
    folder.run("build").ok();
    assert_eq!(folder.pdf("output/t/cards.pdf").pages(), 4);

    let run = folder.run("build --grid 2x2").exits(1);
    run.says(&[
        "40 mm (circle) and 40 x 40 mm",
        "--card-size \"circle 40mm\"",
    ]);
    let args = ["build", "--grid", "2x3", "--card-size", "circle 40mm"];
    Run::of(&mut folder.command(&args))
        .ok()
        .prints(&["1 sheet"]);
}

#[test]
fn a_change_of_shape_alone_is_a_change() {
    let folder = plain("'40x40mm'", 1);
    folder.run("build").ok();
    folder.edit("deck.toml", "40x40mm", "circle 40mm");
    folder.run("build --changed").ok().prints(&["1 card"]);
}

#[test]
fn the_safe_zone_follows_the_outline() {
    let with_text = |size: &str, item: &str| {
        let deck = format!(
            "name = 't'\ncards = [{{ name = 'a', layout = 'l', size = '{size}' }}]\n\
             layouts.l.items = [{{ text = 'HHH', size = '8pt', width = 'auto', height = 'auto', \
             {item} }}]"
        );
        Folder::with_deck(&deck).run("check --strict")
    };
    let corner = "x = '3mm', y = '3mm'";
    with_text("40x40mm", corner).ok();
    for shape in ["circle 40mm", "hex 40mm", "flat hex 40mm"] {
        with_text(shape, corner)
            .exits(1)
            .says(&["runs off the card"]);
        with_text(shape, "anchor = 'center'").ok();
    }
    let near = with_text("circle 40mm", "x = '6.5mm', y = '6mm'");
    near.exits(1)
        .says(&["warning", "2 mm or more from each edge of the circle"]);
    // 16.5 mm from the middle, along the upper right side.
    let slanted = "anchor = 'center', x = '8.25mm', y = '-14.3mm', rotate = 30";
    with_text("hex 40mm", slanted).ok();
}

#[test]
fn bleed_follows_the_outline_and_backs_meet_their_fronts() {
    // With 2 mm of bleed: a hexagon gains a strip on each side, and a disc at the corners.
    let hex = 3f64.sqrt() / 2.0 * 1600.0 + 40.0 * 12f64.sqrt() * 2.0 + PI * 4.0;
    for (size, area) in [
        ("'circle 40mm'", PI * 22.0 * 22.0),
        ("'flat hex 40mm'", hex),
    ] {
        for flip in ["long", "short"] {
            let folder = plain(size, 13);
            let line = format!("build --marks none --sides duplex --flip {flip}");
            folder.run(&line).ok();
            let pdf = folder.pdf("output/t/cards.pdf");
            // A hair over, or rounding would take a column off one side of the page.
            let [front, back] = [0, 1].map(|page| pdf.render(page, 5.001));
            assert_close(area_of(&front, RED), area * 13.0);
            assert_close(area_of(&back, BLUE), area * 13.0);

            let turned = match flip {
                "long" => image::imageops::flip_horizontal(&back),
                _ => image::imageops::flip_vertical(&back),
            };
            let pairs = front.pixels().zip(turned.pixels());
            let missed = pairs.filter(|(a, b)| is_near(a.0, RED) && is_near(b.0, WHITE));
            assert_eq!(missed.count(), 0, "{size} {flip}");
        }
    }
}

#[test]
fn the_cut_line_leaves_nothing_on_the_piece() {
    let folder = plain("'circle 40mm'", 1);
    let line = "build --paper 80x80mm --grid 1x1 --origin 20,20 --marks lines";
    folder.run(line).ok();
    let page = folder.pdf("output/t/cards.pdf").render(0, 20.0);
    let mut dark = 0;
    for (x, y, pixel) in page.enumerate_pixels() {
        let radius = (f64::from(x) - 799.5).hypot(f64::from(y) - 799.5) / 20.0;
        assert!(radius > 19.9 || is_near(pixel.0, RED), "at {x}, {y}");
        dark += usize::from(radius < 20.3 && pixel[0] < 128);
    }
    assert!(dark > 2500, "only {dark} pixels of line");
}

#[test]
fn unlike_backs_are_noted_only_where_pieces_are_packed_close() {
    let folder = plain("'hex 40mm'", 14);
    let other = "\n[[cards]]\nname = 'b'\nback = 'red'\nsize = 'hex 40mm'\ncount = 14";
    folder.write("deck.toml", folder.text("deck.toml") + other);
    assert_eq!(folder.run("build -q --paper a3").ok().stderr, "");
    let packed = folder.run("build --gap 0").ok();
    packed.says(&["backs with unlike edges share a cut"]);
}

#[test]
fn a_png_is_clear_beyond_the_bleed_unless_it_is_for_a_shop() {
    let folder = plain("'circle 3.5in'", 1);
    folder.run("export png --bleed 3mm --dpi 100").ok();
    let picture = rgba(&folder, "output/t/png/001-a.png");
    assert_eq!(picture[(20, 20)][3], 0);
    assert_eq!(picture[(3, 187)].0, [255, 0, 0, 255]);

    let run = folder.run("export png --shop tgc").ok();
    run.says(&["88.9 mm (circle) is not among the sizes"]);
    let picture = rgba(&folder, "output/t/png-tgc/001-a.png");
    assert_eq!(picture[(1, 1)].0, [255, 0, 0, 255]);
}

#[test]
fn cricut_is_given_the_shapes_and_tabletop_simulator_their_numbers() {
    for (size, area, number) in [
        ("'circle 40mm'", PI * 400.0, 4),
        ("'hex 40mm'", 3f64.sqrt() * 800.0, 3),
    ] {
        let folder = plain(size, 3);
        folder.run("export cricut").ok();
        let picture = rgba(&folder, "output/t/cricut/sheet-1.png");
        assert_close(opaque_area(&picture), area * 3.0);

        folder.run("export tts --dpi 72").ok();
        let saved: serde_json::Value = folder.text("output/t/tts/t.json").parse().unwrap();
        assert_eq!(saved["ObjectStates"][0]["CustomDeck"]["1"]["Type"], number);
        assert_eq!(folder.png("output/t/tts/faces-1.png")[(1, 1)].0, RED);
    }
}

#[test]
fn the_built_in_layouts_suit_every_shape_and_size() {
    let folder = Folder::with_deck(
        "name = 'Harbour Town'\nsuits.sea.color = '#0072B2'\n\
         extras = [{ name = 'Spare', kind = 'blank' }, { name = 'Key', text = 'Pay 1.' }]\n\
         cards = [{ name = 'Gold' }, { name = '12', rank = 12 }, \
         { name = 'Sea', suit = 'sea', rank = 6 }, { name = 'Inn', text = 'Rest.' }, \
         { name = 'Home', art = 'drawings/house.svg' }]",
    );
    folder.input("drawings/house.svg");
    for shape in ["circle", "hex", "flat hex"] {
        for (width, edition) in [(19, ""), (40, "ink-saver"), (89, ""), (50, "large-print")] {
            let size = format!("{shape} {width}mm");
            let mut command = folder.command(&["check", "--strict", "--card-size", &size]);
            if !edition.is_empty() {
                command.args(["--edition", edition]);
            }
            assert_eq!(Run::of(&mut command).ok().stderr, "", "{size} {edition}");
        }
    }
}

#[test]
fn a_layout_that_extends_a_built_in_one_follows_the_shape_and_one_that_hides_it_is_kept() {
    let folder = Folder::with_deck(
        "name = 't'\ncard.size = 'circle 40mm'\ncards = [{ name = 'a', rank = 3 }]\n\
         layouts.standard.background = 'red'\n\
         layouts.back = { extends = 'back', let = { hue = 'blue' } }",
    );
    folder.run("export pdf --bleed 0").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    assert_close(area_of(&pdf.render(0, 5.0), RED), PI * 400.0);
    assert!(is_near(pdf.render(1, 5.0)[(100, 3)].0, BLUE));
}

#[test]
fn each_variant_keeps_the_ids_of_its_built_in_layout() {
    fn ids(table: &toml::Value) -> Vec<&str> {
        let items = table.get("items").and_then(toml::Value::as_array);
        let mut found = Vec::from_iter(table.get("id").and_then(toml::Value::as_str));
        found.extend(items.into_iter().flatten().flat_map(ids));
        found
    }
    fn with_inherited<'a>(file: &'a toml::Table, name: &str) -> BTreeSet<&'a str> {
        let layout = &file["layouts"][name];
        let parent = layout.get("extends").and_then(toml::Value::as_str);
        let mut all = parent.map_or_else(BTreeSet::new, |it| with_inherited(file, it));
        all.extend(ids(layout));
        all
    }
    let [plain, shaped]: [toml::Table; 2] = [
        include_str!("../../decks/built-in.toml"),
        include_str!("../../decks/built-in-shaped.toml"),
    ]
    .map(|text| text.parse().unwrap());
    for name in shaped["layouts"].as_table().unwrap().keys() {
        let [own, variant] = [&plain, &shaped].map(|file| with_inherited(file, name));
        assert_eq!(variant, own, "{name}");
    }
}

#[test]
fn a_radius_rounds_the_corners_of_a_hexagon() {
    for size in ["'hex 40mm'", "'flat hex 40mm'"] {
        let folder = plain(size, 1);
        folder.run("export cricut --radius 15").ok();
        let picture = rgba(&folder, "output/t/cricut/sheet-1.png");
        // The corners lose what a hexagon of that radius has beyond its circle.
        let area = 12f64.sqrt() * 400.0 - (12f64.sqrt() - PI) * 225.0;
        assert_close(opaque_area(&picture), area);
    }
}

#[test]
fn an_item_of_the_cards_shape_or_a_hexagons_is_filled_without_remark() {
    for (shape, area) in [("card", PI * 400.0), ("hex", 1039.2), ("flat-hex", 1039.2)] {
        let folder = plain("'circle 40mm'", 1);
        let items = format!("items = [{{ shape = '{shape}', fill = 'red' }}]");
        folder.edit("deck.toml", "background = 'red'", &items);
        assert_eq!(folder.run("export pdf").ok().stderr, "");
        let page = folder.pdf("output/t/pdf/single-cards.pdf").render(0, 5.0);
        assert_close(area_of(&page, RED), area);
    }
}

#[test]
fn a_rank_fills_a_square_that_is_too_small_for_corners() {
    for (size, rank) in [("12x12mm", "A"), ("0.625x0.625in", "A"), ("22x22mm", "20")] {
        let folder = Folder::with_deck(&format!(
            "name = 'Tok'\ncards = [{{ name = '{rank}', rank = '{rank}', size = '{size}' }}]"
        ));
        folder.run("check --strict").ok();
        folder.run("export pdf --bleed 0").ok();
        let pdf = folder.pdf("output/tok/pdf/single-cards.pdf");
        let letters = pdf.letters(0);
        assert_eq!(letters.len(), rank.len(), "{size}");
        assert!(letters[0].size > 12.0, "{size}: {}", letters[0].size);
    }
}

#[test]
fn a_round_extra_prints_a_list_as_lines() {
    let folder = Folder::with_deck(
        "name = 't'\ncard.size = 'circle 50mm'\ncards = [{ name = 'Gold' }]\n\
         extras = [{ name = 'Key', text = ['Pay one.', 'Take two.'] }]\n\
         [layouts.standard]\nextends = 'standard'\nlet = { rich_text = true }",
    );
    folder.run("build --only cards").ok();
    let text = folder.pdf("output/t/cards.pdf").text();
    assert!(text.contains("Take two.") && !text.contains('['), "{text}");
}

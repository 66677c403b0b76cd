//! Gradients, opacity, dashes, and the outline and shadow of text.

use std::fs;

use image::{ImageFormat, RgbImage, imageops};
use resvg::{tiny_skia, usvg};

use crate::support::pixels::{
    BLUE, RED, WHITE, assert_color, bounds_of, bounds_where, color_at, plain, worst_patch,
};
use crate::support::{Folder, files_under, source};

const BLACK: [u8; 3] = [0; 3];

/// One card of 60 x 40 mm, with these lines as its layout.
fn deck(layout: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 'Paint'\ncard = {{ size = '60x40mm', layout = 'face', back = 'none' }}\n\
         cards = [{{ name = 'Card' }}]\n[layouts.face]\n{layout}"
    ))
}

fn with_items(items: &str) -> Folder {
    deck(&format!("items = [{items}]"))
}

fn written(folder: &Folder, ending: &str) -> String {
    let files = files_under(&folder.path(""));
    let mut paths = files.iter().map(|file| file.to_string_lossy());
    paths
        .find(|path| path.ends_with(ending))
        .unwrap()
        .into_owned()
}

/// The card in its PDF, at ten pixels to the millimetre.
fn printed(folder: &Folder, flags: &str) -> RgbImage {
    folder.run(&format!("export pdf {flags}")).ok();
    folder
        .pdf(&written(folder, "single-cards.pdf"))
        .render(0, 10.001)
}

fn face(items: &str) -> RgbImage {
    printed(&with_items(items), "--bleed 0")
}

/// The picture of the card in rules.html, painted by resvg.
fn in_browser(folder: &Folder, width: u32, height: u32) -> RgbImage {
    folder.run("build --only rules").ok();
    let html = folder.text(&written(folder, "rules.html"));
    let figure = html.split_once("<figure").unwrap().1;
    let inside = figure.split_once("<svg").unwrap().1;
    let inside = inside.split_once("</svg>").unwrap().0;
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg'{inside}</svg>");
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &Default::default()).unwrap();
    let mut canvas = tiny_skia::Pixmap::new(width, height).unwrap();
    let across = width as f32 / tree.size().width();
    let down = height as f32 / tree.size().height();
    resvg::render(
        &tree,
        usvg::Transform::from_scale(across, down),
        &mut canvas.as_mut(),
    );
    let pixels = image::RgbaImage::from_raw(width, height, canvas.take()).unwrap();
    image::DynamicImage::from(pixels).into_rgb8()
}

#[test]
fn pdf_png_and_svg_agree() {
    for name in [
        "linear",
        "radial",
        "opacity",
        "dashes",
        "outline-and-shadow",
    ] {
        let deck =
            fs::read_to_string(source(&format!("tests/pictures/paint/{name}.toml"))).unwrap();
        let deck = deck.replace("../../inputs/", "");
        let folder = Folder::with_deck(&format!("rules = 'rules.md'\n{deck}"));
        folder.input("drawings/house.svg");
        folder.write("rules.md", "{{ show('Card', 'A card') }}");
        folder.run("export png --bleed 0 --dpi 254").ok();
        let png = folder.png(&written(&folder, ".png"));
        let pdf = printed(&folder, "--bleed 0");
        let svg = in_browser(&folder, 700, 500);

        // The rules give a card an edge and round corners.
        let inside = |picture| imageops::crop_imm(picture, 20, 20, 660, 460).to_image();
        for (format, other) in [("PDF", &pdf), ("SVG", &svg)] {
            let worst = worst_patch(&inside(&png), &inside(other), 20);
            // A hard stop may fall one pixel apart, which is a twentieth of a patch.
            assert!(worst < 255.0 / 20.0, "{name}: {format} is {worst} from PNG");
        }
    }
}

#[test]
fn gradients_lie_where_css_puts_them() {
    let purple = [128, 0, 128];
    let cases = [
        ("linear-gradient(red, blue)", (0.9, 0.25), [191, 0, 64]),
        (
            "Linear-Gradient( to left , red , blue );",
            (0.25, 0.9),
            [64, 0, 191],
        ),
        (
            "linear-gradient(0.25turn, red 30mm, blue 0)",
            (0.49, 0.5),
            RED,
        ),
        (
            "linear-gradient(90deg, red 30mm, blue 0)",
            (0.51, 0.5),
            BLUE,
        ),
        (
            "linear-gradient(to bottom right, red, blue)",
            (0.99, 0.01),
            purple,
        ),
        (
            "linear-gradient(red, white, blue, black 75%)",
            (0.5, 0.5),
            BLUE,
        ),
        ("linear-gradient(red -100%, blue)", (0.5, 0.0), purple),
        (
            "radial-gradient(closest-side, red, blue)",
            (0.75, 0.5),
            purple,
        ),
        (
            "radial-gradient(circle closest-side, red, blue)",
            (0.667, 0.5),
            purple,
        ),
        (
            "radial-gradient(circle 30mm at top left, red, blue)",
            (0.25, 0.0),
            purple,
        ),
        (
            "radial-gradient(at 0% 0%, red -100%, blue)",
            (0.0, 0.0),
            purple,
        ),
        ("radial-gradient(0mm, red, blue)", (0.5, 0.5), BLUE),
    ];
    for (fill, (x, y), color) in cases {
        println!("{fill}");
        assert_color(&face(&format!("{{ fill = '{fill}' }}")), x, y, color);
    }
}

#[test]
fn a_fade_to_transparent_has_no_grey_in_it() {
    let card = face("{ fill = 'linear-gradient(red, transparent)' }");
    assert_color(&card, 0.5, 0.5, [255, 128, 128]);
    let card = face("{ fill = 'linear-gradient(red, #00000020)' }");
    assert_color(&card, 0.5, 0.5, [239, 111, 111]);
}

#[test]
fn a_gradient_goes_into_the_bleed_without_moving() {
    let fill = "'linear-gradient(120deg, red, white 50%, blue 0)'";
    for layout in [
        format!("background = {fill}"),
        format!("items = [{{ fill = {fill} }}]"),
    ] {
        let trimmed = printed(&deck(&layout), "--bleed 0");
        let bled = printed(&deck(&layout), "--bleed 5mm");
        let middle = imageops::crop_imm(&bled, 50, 50, 600, 400).to_image();
        assert!(worst_patch(&trimmed, &middle, 20) < 3.0);
        assert_color(&bled, 0.01, 0.01, RED);
        assert_color(&bled, 0.99, 0.99, BLUE);
    }
}

#[test]
fn equal_gradients_are_stored_once() {
    let folder = with_items(
        "{ repeat = 5, x = '{{ index * 10 }}mm', width = '{{ index + 4 }}mm', \
           fill = 'linear-gradient({{ index * 20 }}deg, red, blue)' }",
    );
    printed(&folder, "");
    let pdf = folder.pdf(&written(&folder, "single-cards.pdf"));
    assert_eq!(pdf.count("/ShadingType"), 1);
}

#[test]
fn a_group_fades_as_one() {
    let card =
        face("{ opacity = '50%', items = [{ fill = 'red' }, { x = '50%', fill = 'blue' }] }");
    assert_color(&card, 0.25, 0.5, [255, 128, 128]);
    assert_color(&card, 0.75, 0.5, [128, 128, 255]);
}

#[test]
fn a_faded_photo_fades_into_the_bleed_too() {
    let folder = with_items("{ picture = 'red.png', fit = 'cover', opacity = 0.5 }");
    folder.write("red.png", plain(RED, ImageFormat::Png));
    let card = printed(&folder, "--bleed 3mm");
    assert_color(&card, 0.5, 0.5, [255, 128, 128]);
    assert_color(&card, 0.01, 0.01, [255, 128, 128]);
}

#[test]
fn dashes_are_alike_at_every_corner() {
    for keys in [
        "dash = '3.3mm'",
        "dash = 'dots 2.9mm'",
        "dash = '4mm 1.7mm', radius = '4mm'",
    ] {
        let card = face(&format!(
            "{{ anchor = 'center', width = '47mm', height = '29mm', stroke_width = '1mm', \
                stroke = 'black', {keys} }}"
        ));
        for flipped in [
            imageops::flip_horizontal(&card),
            imageops::flip_vertical(&card),
        ] {
            assert!(worst_patch(&card, &flipped, 20) < 8.0, "{keys}");
        }
        let top = (150..450).map(|x| card.get_pixel(x, 55).0);
        let inked = top.filter(|color| color[0] < 128).count();
        assert!((60..240).contains(&inked), "{keys}: {inked}");
    }
}

const WORD: &str = "text = 'Hello', size = '24pt', bold = true, padding = '5mm'";

#[test]
fn outlined_words_are_in_the_pdf_once() {
    let folder = with_items(&format!(
        "{{ {WORD}, outline = 'red', shadow = 'blue', opacity = 0.95 }}"
    ));
    let card = printed(&folder, "");
    assert!(bounds_of(&card, RED).is_some() && bounds_of(&card, BLUE).is_some());
    assert_eq!(
        folder.pdf(&written(&folder, "single-cards.pdf")).text(),
        "Hello"
    );
}

#[test]
fn an_outline_stays_in_its_box_and_the_safe_zone() {
    let card = face(
        "{ text = 'MMMM', size = '60pt', x = '10mm', y = '5mm', width = '40mm', \
           outline = 'red', outline_width = '3mm' }",
    );
    let [left, _, right, _] = bounds_where(&card, |color| color != WHITE).unwrap();
    assert!(left >= 100.0 && right <= 500.0, "{left} to {right}");

    let at_edge =
        "{ text = 'Hello', size = '24pt', y = '9mm', outline = 'red', outline_width = '2.5mm' }";
    with_items(at_edge).run("check").says(&["safe zone"]);
}

#[test]
fn contrast_goes_by_what_is_seen() {
    let white = "color = 'white'";
    let scrim = "{ fill = 'linear-gradient(black 50%, transparent)' },";
    let cases = [
        ("", format!("{white}, outline = 'black'"), None),
        (
            "",
            format!("{white}, outline = 'black', outline_width = '0.2pt'"),
            Some("too thin"),
        ),
        (
            "",
            format!("{white}, outline = '#0003'"),
            Some("weak contrast"),
        ),
        (
            "",
            format!("{white}, outline = 'black', opacity = 0.3"),
            Some("weak contrast"),
        ),
        (
            "",
            format!("{white}, shadow = 'black', shadow_offset = 0"),
            Some("weak contrast"),
        ),
        (
            "",
            format!("{white}, shadow = 'black'"),
            Some("weak contrast"),
        ),
        (
            "{ fill = '#888' },",
            white.to_owned(),
            Some("weak contrast"),
        ),
        (
            "{ fill = '#888' },",
            format!("{white}, shadow = 'black'"),
            None,
        ),
        (scrim, white.to_owned(), None),
        (
            scrim,
            format!("{white}, valign = 'bottom'"),
            Some("weak contrast"),
        ),
        (
            "{ fill = 'black', opacity = 0.2 },",
            white.to_owned(),
            Some("on #cccccc"),
        ),
        (
            "{ fill = 'black', opacity = 0.2 },",
            "color = 'black'".to_owned(),
            None,
        ),
        ("", "opacity = 0.3".to_owned(), Some("raise its `opacity`")),
        ("", format!("{white}, fill = 'black', opacity = 0.7"), None),
    ];
    for (below, keys, complaint) in cases {
        println!("{below} {keys}");
        let run = with_items(&format!("{below} {{ {WORD}, {keys} }}")).run("check --strict");
        match complaint {
            Some(words) => run.exits(1).says(&[words]),
            None => run.ok(),
        };
    }
}

#[test]
fn only_what_is_opaque_hides_text() {
    let text = format!("{{ {WORD}, outline = 'white' }}");
    let cases = [
        (format!("{text}, {{ fill = 'red', opacity = 0.3 }}"), false),
        (
            format!("{text}, {{ fill = 'linear-gradient(transparent 50%, red)' }}"),
            false,
        ),
        (
            format!("{text}, {{ fill = 'linear-gradient(red 50%, transparent)' }}"),
            true,
        ),
        (
            format!("{{ opacity = 0.9, items = [{text}, {{ fill = 'red' }}] }}"),
            true,
        ),
    ];
    for (items, is_hidden) in cases {
        let run = with_items(&items).run("check").ok();
        assert_eq!(run.stderr.contains("hidden under"), is_hidden, "{items}");
    }
}

#[test]
fn wrong_values_are_refused_with_their_place() {
    let many = format!("fill = 'linear-gradient({}blue)'", "red, ".repeat(64));
    let cases = [
        ("fill = 'linear-gradient(red)'", "two colours or more"),
        ("fill = 'linear-gradient(red, blue'", "is not a gradient"),
        ("fill = 'conic-gradient(red, blue)'", "is not a gradient"),
        (
            "fill = 'linear-gradient(to middle, red, blue)'",
            "`to middle` is not a direction",
        ),
        (
            "fill = 'linear-gradient(45, red, blue)'",
            "`45` is not a direction",
        ),
        (
            "fill = 'radial-gradient(circle at, red, blue)'",
            "not a shape and a centre",
        ),
        (
            "fill = 'linear-gradient(red, blu)'",
            "`blu` is not a colour",
        ),
        (
            "fill = 'linear-gradient(red 4px, blue)'",
            "`4px` is not a position",
        ),
        (
            "fill = 'linear-gradient(red, {{ suit_color }})'",
            "a colour is missing",
        ),
        (
            "fill = 'linear-gradient(red, blue), linear-gradient(red, blue)'",
            "only one gradient",
        ),
        (&many, "limit of 64 colours"),
        (
            "text = 'A', color = 'linear-gradient(red, blue)'",
            "a gradient cannot be used here",
        ),
        ("fill = 'red', opacity = 50", "`50` is not an opacity"),
        ("stroke = 'red', dash = '0mm'", "not a pattern of dashes"),
        ("stroke = 'red', dash = '0.00001mm'", "too many dashes"),
        (
            "text = 'A', outline = 'red', outline_width = '1in'",
            "does not suit",
        ),
        (
            "text = 'A', shadow = 'red', shadow_offset = '1mm 1mm 1mm'",
            "is not an offset",
        ),
    ];
    for (keys, words) in cases {
        let run = with_items(&format!("{{ {keys} }}")).run("check");
        run.exits(1).says(&[words, "deck.toml:5"]);
    }
}

#[test]
fn a_change_of_paint_counts_as_a_change() {
    let folder = with_items(&format!(
        "{{ {WORD}, fill = 'linear-gradient(90deg, white, pink 60%)', opacity = 0.9, \
            stroke = 'red', dash = '2mm', outline = 'gold', shadow = 'grey' }}"
    ));
    folder.run("build").ok();
    let edits = [
        ("90deg", "80deg"),
        ("60%", "61%"),
        ("pink", "tan"),
        ("linear-gradient(80deg,", "radial-gradient("),
        ("0.9", "0.8"),
        ("'2mm'", "'3mm'"),
        ("gold", "yellow"),
        ("grey", "silver"),
    ];
    for (old, new) in edits {
        let before = folder.text(&written(&folder, ".cutdeck-printed.json"));
        folder.edit("deck.toml", old, new).run("build").ok();
        assert_ne!(
            folder.text(&written(&folder, ".cutdeck-printed.json")),
            before,
            "{new}"
        );
    }
}

#[test]
fn ink_saver_keeps_flat_art_and_large_print_frames() {
    let folder = with_items("{ picture = 'drawings/flat.svg', padding = '5mm' }");
    folder.input("drawings/flat.svg");
    let card = printed(&folder, "--bleed 0 --edition ink-saver");
    let [left, _, right, _] = bounds_of(&card, BLACK).unwrap();
    assert!(right - left > 295.0, "{left} to {right}");

    // Art with lines of its own is left alone, however far its pattern runs.
    let lined = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>\
                 <path d='M-900 50h1900v900z' fill='pink'/>\
                 <circle cx='50' cy='50' r='40' fill='none' stroke='black'/></svg>";
    folder.write("drawings/flat.svg", lined);
    let card = printed(&folder, "--bleed 0 --edition ink-saver");
    let [left, _, right, _] = bounds_of(&card, BLACK).unwrap();
    assert!(right - left < 250.0, "{left} to {right}");

    let frame = "{ anchor = 'center', width = '50mm', height = '30mm', stroke = 'black', \
                 stroke_width = '6mm' }";
    let in_frame = |flags: &str| color_at(&printed(&with_items(frame), flags), 0.5, 0.18);
    assert_eq!(in_frame("--bleed 0 --edition ink-saver"), WHITE);
    assert_eq!(
        in_frame("--bleed 0 --edition ink-saver --edition large-print"),
        BLACK
    );
}

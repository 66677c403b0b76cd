//! Pictures: awkward files, fitting, replacement and what is embedded.

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::Folder;
use crate::support::pixels::{
    BLUE, GREEN, RED, WHITE, assert_color, bounds_of, color_at, difference, encoded, plain,
};

/// A square red card with one picture on it.
fn deck(art: &str, more: &str) -> Folder {
    let layout = format!(
        "layouts.own = {{ background = 'red', items = [{{ picture = '{{{{ art }}}}', {more} }}] }}"
    );
    Folder::with_deck(&format!(
        "name = 't'\n{layout}\n[[cards]]\nname = 'Pic'\nsize = '50x50'\nlayout = 'own'\nback = 'none'\nart = '{art}'"
    ))
}

/// The card from the PDF and from the PNG.
fn both(folder: &Folder) -> [RgbImage; 2] {
    folder.run("export pdf --bleed 0").ok();
    folder.run("export png --dpi 127").ok();
    [
        folder.pdf("output/t/pdf/single-cards.pdf").render(0, 5.0),
        folder.png("output/t/png/001-pic.png"),
    ]
}

fn awkward(name: &str) -> [RgbImage; 2] {
    let path = format!("art/{name}");
    both(deck(&path, "").input(&path))
}

#[test]
fn every_orientation_and_encoding_gives_the_same_upright_picture() {
    let [upright, _] = awkward("exif-1.jpg");
    assert!(difference(&upright, &image::imageops::flip_horizontal(&upright)) > 10.0);
    for name in (1..=8)
        .map(|n| format!("exif-{n}.jpg"))
        .chain(["png-named.jpg", "progressive.jpg", "lossy.webp"].map(String::from))
    {
        for card in awkward(&name) {
            assert!(difference(&card, &upright) < 3.0, "{name}");
        }
    }
}

#[test]
fn transparency_depth_and_colour_models_come_out_right() {
    for card in ["alpha.png", "alpha-palette.png"]
        .into_iter()
        .flat_map(awkward)
    {
        assert_color(&card, 0.5, 0.5, [0, 150, 0]);
        assert_color(&card, 0.05, 0.05, RED);
    }
    for card in ["grey-16bit.png", "grey.jpg"].into_iter().flat_map(awkward) {
        assert_color(&card, 0.5, 0.5, [128; 3]);
    }
    for [r, g, b] in awkward("cyan-cmyk.jpg").map(|card| color_at(&card, 0.5, 0.5)) {
        assert!(r < 40 && g > 150 && b > 200, "{r} {g} {b}");
    }
    for card in both(deck("a.dat", "").write("a.dat", plain(BLUE, ImageFormat::Gif))) {
        assert_color(&card, 0.5, 0.5, BLUE);
    }
}

#[test]
fn an_svg_keeps_its_gradient_shadow_and_word() {
    let [pdf, png] = awkward("blur-gradient-text.svg");
    assert!(difference(&pdf, &png) < 3.0);
    let ([_, _, left_blue], [_, right_green, _], [shadow, ..]) = (
        color_at(&pdf, 0.2, 0.5),
        color_at(&pdf, 0.8, 0.5),
        color_at(&pdf, 0.79, 0.79),
    );
    assert!(left_blue > 180 && right_green > 180 && (30..220).contains(&shadow));
    let [left, _, right, _] = bounds_of(&pdf, WHITE).unwrap();
    assert!(right - left > 80.0);
}

#[test]
fn a_repeating_gradient_looks_the_same_in_both() {
    let gradient = "<linearGradient id='g' x2='.2' spreadMethod='reflect'><stop stop-color='red'/><stop offset='1' stop-color='blue'/></linearGradient>";
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{gradient}<path d='M0 0h9v9H0z' fill='url(#g)'/></svg>"
    );
    both(deck("a.svg", "").write("a.svg", svg))
        .iter()
        .for_each(|card| assert_color(card, 0.4, 0.5, RED));
}

#[test]
fn unreadable_art_is_an_error_and_undrawable_art_a_warning() {
    deck("art/cut-short.jpg", "")
        .input("art/cut-short.jpg")
        .run("check")
        .exits(1)
        .says(&["cut-short.jpg", "cut short", "card \"Pic\""]);
    deck("a.png", "")
        .write("a.png", &plain(RED, ImageFormat::Png)[..300])
        .run("check")
        .exits(1)
        .says(&["cannot read the picture `a.png`"]);
    deck("a.svg", "")
        .write("a.svg", "<svg><g></svg>")
        .run("check")
        .exits(1)
        .says(&["cannot read the picture `a.svg`"]);
    deck("art/foreign-object.svg", "")
        .input("art/foreign-object.svg")
        .run("check")
        .ok()
        .says(&["warning", "cannot be drawn", "foreignObject"]);
}

#[test]
fn an_svg_never_reaches_the_network() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("http://{}/a.png", listener.local_addr().unwrap());
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><image href='{link}' width='9' height='9'/></svg>"
    );
    deck("a.svg", "")
        .write("a.svg", svg)
        .run("build")
        .ok()
        .says(&["cannot be drawn", &link]);
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

/// Blue, white and green thirds, three times as wide as it is high.
fn flag() -> Vec<u8> {
    encoded(
        &RgbImage::from_fn(900, 300, |x, _| Rgb([BLUE, WHITE, GREEN][x as usize / 300])),
        ImageFormat::Png,
    )
}

#[test]
fn pictures_are_contained_covered_focused_clipped_and_tinted() {
    type Sample = (f64, f64, [u8; 3]);
    let cases: [(&str, &[Sample]); 6] = [
        ("", &[(0.1, 0.5, BLUE), (0.9, 0.5, GREEN), (0.5, 0.1, RED)]),
        ("fit = 'cover'", &[(0.1, 0.1, WHITE), (0.9, 0.9, WHITE)]),
        ("fit = 'cover', focus = 'right'", &[(0.1, 0.1, GREEN)]),
        (
            "fit = 'cover', focus = '33% 50%'",
            &[(0.4, 0.5, BLUE), (0.6, 0.5, WHITE)],
        ),
        (
            "fit = 'cover', shape = 'circle'",
            &[(0.1, 0.1, RED), (0.5, 0.05, WHITE)],
        ),
        (
            "fit = 'cover', radius = '10mm'",
            &[(0.02, 0.02, RED), (0.1, 0.1, WHITE)],
        ),
    ];
    for (options, samples) in cases {
        for card in both(deck("a.png", options).write("a.png", flag())) {
            samples
                .iter()
                .for_each(|&(x, y, color)| assert_color(&card, x, y, color));
        }
    }
    for card in both(deck("art/alpha.png", "tint = 'blue'").input("art/alpha.png")) {
        assert_color(&card, 0.5, 0.5, BLUE);
        assert_color(&card, 0.05, 0.05, RED);
    }
}

#[test]
fn art_that_includes_its_bleed_is_cut_at_the_trim() {
    let framed = RgbImage::from_fn(600, 600, |x, y| {
        Rgb(if (50..550).contains(&x) && (50..550).contains(&y) {
            BLUE
        } else {
            GREEN
        })
    });
    let folder = deck("a.png", "fit = 'cover', bleed = '5mm'");
    folder
        .write("a.png", encoded(&framed, ImageFormat::Png))
        .run("export png --bleed 5 --dpi 254")
        .ok();
    assert_eq!(
        bounds_of(&folder.png("output/t/png/001-pic.png"), BLUE),
        Some([50.0, 50.0, 550.0, 550.0])
    );
}

fn noisy_photo(side: u32) -> Vec<u8> {
    let noise = |x: u32, y: u32| {
        (x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503))
            .wrapping_mul(2_246_822_519)
            .to_be_bytes()
    };
    encoded(
        &RgbImage::from_fn(side, side, |x, y| Rgb([noise(x, y)[0], noise(x, y)[1], 90])),
        ImageFormat::Jpeg,
    )
}

#[test]
fn a_jpeg_is_embedded_once_untouched_and_without_its_metadata() {
    let photo = noisy_photo(800);
    let segment = |marker: u8| [&[0xFF, marker, 0, 20][..], b"Exif\0\0GPS 51.5,0.1"].concat();
    let tagged = [
        &photo[..2],
        &segment(0xE1),
        &segment(0xFE),
        &photo[2..],
        b"GPS after the end",
    ]
    .concat();
    let folder = deck("a.jpg", "");
    folder
        .write("a.jpg", &tagged)
        .edit(
            "deck.toml",
            "name = 'Pic'",
            "name = '{{ n }}'\neach = { n = '1..70' }\ncount = 2",
        )
        .run("build")
        .ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    assert_eq!(
        (pdf.count(&photo[photo.len() / 2..]), pdf.count("GPS")),
        (1, 0)
    );
    assert!(pdf.bytes.len() < photo.len() + 30_000);

    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><image href='a.jpg' width='9' height='9'/></svg>";
    folder
        .write("a.svg", svg)
        .edit("deck.toml", "a.jpg", "a.svg")
        .run("build")
        .ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    assert_eq!(
        (pdf.count(&photo[photo.len() / 2..]), pdf.count("GPS")),
        (1, 0)
    );
}

#[test]
fn pictures_over_900_dpi_are_resampled_and_dpi_forces_a_size() {
    let folder = deck("a.png", "width = '1in'");
    for (side, options, width) in [(900, "", 900), (910, "", 450), (900, "--dpi 200", 200)] {
        folder
            .write(
                "a.png",
                encoded(&RgbImage::new(side, side), ImageFormat::Png),
            )
            .run(&format!("build {options}"))
            .ok();
        assert_eq!(
            folder
                .pdf("output/t/cards.pdf")
                .count(format!("/Width {width}")),
            1,
            "{side} {options}"
        );
    }
}

#[test]
fn art_replaces_pictures_by_stem_on_faces_backs_and_in_the_rules() {
    let folder = Folder::new();
    let (magenta, cyan) = ([255, 0, 255], [0, 255, 255]);
    let halves = RgbImage::from_fn(1200, 600, |x, _| Rgb(if x < 600 { magenta } else { cyan }));
    folder
        .write("mine/Type-4.JPG", encoded(&halves, ImageFormat::Jpeg))
        .write("mine/back.webp", plain(cyan, ImageFormat::WebP));
    folder.write("mine/jokr.png", "").write(
        "mine/art.toml",
        "[type-4]\ncrop = '0% 0% 45% 100%'\ndescription = 'Our cat'",
    );
    folder
        .run("build stool --art mine")
        .ok()
        .prints(&["Replaced back with", "Replaced type-4 with"])
        .says(&["jokr.png` matches no picture", "`joker`"]);
    let has = |file: &str, color| {
        bounds_of(
            &folder
                .pdf(&format!("output/stool/{file}.pdf"))
                .render(0, 1.0),
            color,
        )
        .is_some()
    };
    assert_eq!(
        [
            has("cards", magenta),
            has("cards", cyan),
            has("backs", cyan),
            has("rules", magenta)
        ],
        [true, false, true, true]
    );
    assert!(folder.text("output/stool/rules.html").contains("Our cat"));
}

#[test]
fn art_lists_each_picture_with_its_shape_and_size() {
    let listed = Folder::new().run("art stool --json").ok().json();
    let back = listed
        .as_array()
        .unwrap()
        .iter()
        .find(|picture| picture["name"] == "back")
        .unwrap();
    assert_eq!(
        (&back["shape"], &back["width"], &back["height"]),
        (&"portrait".into(), &750.into(), &1050.into())
    );
    // Only an edition prints the low-ink back, and the folder is for decks with photos.
    let files = std::fs::read_dir(crate::support::source("art/stool")).unwrap();
    assert_eq!(listed.as_array().unwrap().len(), files.count() - 2);
}

#[test]
fn a_folder_or_pattern_of_pictures_is_a_source_of_cards() {
    let folder = Folder::with_deck(
        "name = 'Memory'\n[[cards]]\nfrom = 'photos'\ncount = 2\nlayout = 'picture'",
    );
    let files = ["p10.JPG", "p2.png", "old/p3.jpg", "Thumbs.db", "notes.doc"];
    for (shade, name) in (0..).zip(files) {
        folder.write(
            &format!("photos/{name}"),
            plain([shade; 3], ImageFormat::Png),
        );
    }
    let names = || {
        folder
            .run("cards --json")
            .ok()
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|card| card["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(), ["p2", "p10", "p3"]);
    folder
        .run("build")
        .ok()
        .prints(&["6 cards"])
        .says(&["Not pictures: notes.doc"]);
    folder.edit("deck.toml", "'photos'", "'photos/**/*.jpg'");
    assert_eq!(names(), ["p10", "p3"]);
}

//! What is stored of a picture that is used as a photo, and that decoding it once changes nothing.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use crate::support::pixels::{BLUE, GREEN, RED, WHITE, assert_color, difference, encoded, plain};
use crate::support::{Folder, Run};

/// A square card that its picture fills, with these further keys on that item.
fn deck(keys: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'\n[[cards]]\nname = 'Pic'\nback = 'none'\nlayout = 'whole'\nart = 'a.png'\n\
         [card]\nsize = '2x2in'\n[layouts.whole]\nitems = [{{ picture = '{{{{ art }}}}'{keys} }}]"
    ));
    folder.write("a.png", plain(WHITE, ImageFormat::Png));
    folder
}

fn noise(x: u32, y: u32) -> [u8; 8] {
    xxhash_rust::xxh3::xxh3_64(&(y << 16 | x).to_le_bytes()).to_le_bytes()
}

fn picture(pixel: impl Fn(u32, u32) -> [u8; 3]) -> RgbImage {
    RgbImage::from_fn(400, 600, |x, y| Rgb(pixel(x, y)))
}

/// Soft shading with a sensor's grain.
fn shading(x: u32, y: u32) -> [u8; 3] {
    let grain = noise(x, y)[0] % 7;
    [x / 2, y / 3, (x + y) / 5].map(|level| level as u8 + grain)
}

fn jpegs_in_cards(folder: &Folder, options: &str) -> usize {
    folder.run(&format!("build --only cards {options}")).ok();
    folder.pdf("output/t/cards.pdf").count("/DCTDecode")
}

#[test]
fn a_screenshot_of_a_photo_is_stored_as_a_jpeg_when_it_is_dealt() {
    let photo = picture(shading);
    let between_bars = picture(|x, y| match y {
        150..450 => shading(x, y),
        _ => [0; 3],
    });
    let files = [
        DynamicImage::from(photo.clone()),
        DynamicImage::from(photo.clone()).into_rgba8().into(),
        DynamicImage::from(photo).into_rgb16().into(),
        between_bars.into(),
    ];
    for screenshot in files {
        let mut file = Cursor::new(Vec::new());
        screenshot.write_to(&mut file, ImageFormat::Png).unwrap();
        let folder = deck("");
        folder.write("p/IMG_1.png", file.into_inner());
        folder.write("p/art.toml", "IMG_1.focus = 'center'");
        assert_eq!(jpegs_in_cards(&folder, "--photos p"), 1);
        folder.run("export pdf --photos p --bleed 0").ok();
        let card = folder.pdf("output/t/pdf/single-cards.pdf").render(0, 2.0);
        assert_color(&card, 0.5, 0.5, [103; 3]);
    }
}

#[test]
fn the_same_png_stays_lossless_as_art_unless_its_focus_is_automatic() {
    let file = encoded(&picture(shading), ImageFormat::Png);
    let own = deck(", fit = 'cover'");
    own.write("a.png", &file);
    assert_eq!(jpegs_in_cards(&own, ""), 0);
    assert_eq!(jpegs_in_cards(&own, "--dpi 100"), 0);

    let replaced = deck("");
    replaced.write("art/a.png", &file);
    assert_eq!(jpegs_in_cards(&replaced, "--art art"), 0);

    let framed = deck(", fit = 'cover', focus = 'auto'");
    framed.write("a.png", &file);
    assert_eq!(jpegs_in_cards(&framed, ""), 1);
}

#[test]
fn drawings_and_text_stay_lossless_among_photos() {
    let rings = picture(|x, y| {
        let from_line = ((x as f32 - 180.0).hypot(y as f32 - 260.0) % 23.0 - 11.5).abs();
        [((from_line - 1.0).clamp(0.0, 1.0) * 255.0) as u8; 3]
    });
    let pixel_art = |side: u32| {
        picture(|x, y| [RED, GREEN, BLUE, WHITE][usize::from(noise(x / side, y / side)[0] % 4)])
    };
    let clip_art = picture(|x, y| match (x as f32 - 200.0).hypot(y as f32 - 300.0) {
        ..120.0 => [250, (x / 2) as u8, 30],
        _ => [60, (y / 3) as u8, 220],
    });
    let writer = Folder::new();
    writer.run("build stool --only rules").ok();
    let text = writer.pdf("output/stool/rules.pdf").render(1, 4.0);
    let drawings = [rings, pixel_art(1), pixel_art(5), clip_art, text];
    for (index, drawing) in drawings.iter().enumerate() {
        let folder = deck("");
        folder.write("p/IMG_1.png", encoded(drawing, ImageFormat::Png));
        assert_eq!(jpegs_in_cards(&folder, "--photos p"), 0, "drawing {index}");
    }
}

/// Large enough to be halved as it is decoded, and with sides that no block fits evenly.
fn large_photo(sampling: SamplingFactor, is_progressive: bool) -> Vec<u8> {
    let (width, height) = (2603, 2411);
    let pixels = RgbImage::from_fn(width, height, |x, y| {
        Rgb([[RED, GREEN], [BLUE, WHITE]][usize::from(y > 1200)][usize::from(x > 1300)])
    });
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 90);
    encoder.set_sampling_factor(sampling);
    encoder.set_progressive(is_progressive);
    let written = encoder.encode(&pixels, width as u16, height as u16, ColorType::Rgb);
    written.unwrap();
    file
}

#[test]
fn every_kind_of_jpeg_looks_the_same_as_a_photo_and_as_art() {
    use SamplingFactor::{F_1_1, F_2_1, F_2_2, F_4_1};
    for (sampling, is_progressive) in [
        (F_1_1, false),
        (F_2_1, false),
        (F_4_1, false),
        (F_2_2, true),
    ] {
        let file = large_photo(sampling, is_progressive);
        let [photo, art] = [("--photos p", "p/a.jpg"), ("", "a.png")].map(|(options, path)| {
            let folder = deck(", fit = 'cover'");
            folder.write(path, &file);
            let settings = "a.crop = '30% 20% 60% 70%'\na.focus = 'center'";
            folder.write(
                &path
                    .replace("a.jpg", "art.toml")
                    .replace("a.png", "art.toml"),
                settings,
            );
            folder.run(&format!("export pdf --bleed 0 {options}")).ok();
            folder.pdf("output/t/pdf/single-cards.pdf").render(0, 4.0)
        });
        for (x, y, color) in [(0.3, 0.4, RED), (0.36, 0.4, GREEN), (0.3, 0.46, BLUE)] {
            assert_color(&photo, x, y, color);
        }
        assert!(difference(&photo, &art) < 0.5, "{sampling:?}");
    }
}

#[test]
fn a_dealt_photo_that_is_damaged_is_an_error() {
    let mut file = encoded(&picture(|x, y| [noise(x, y)[0]; 3]), ImageFormat::Jpeg);
    file.drain(file.len() / 3..file.len() / 2);
    let folder = deck("");
    folder.write("p/IMG_1.jpg", file);
    for command in ["check", "build", "export png"] {
        let run = folder.run(&format!("{command} --photos p")).exits(1);
        run.says(&["IMG_1.jpg`", "picture data is damaged"]);
    }
}

#[test]
fn a_photo_deck_has_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("p/1.jpg", large_photo(SamplingFactor::F_2_2, false));
    folder.write("p/2.png", encoded(&picture(shading), ImageFormat::Png));
    folder.write("p/3.jpg", encoded(&picture(shading), ImageFormat::Jpeg));
    for threads in ["1", "5"] {
        let mut command = folder.command(&["build", "stool", "--photos", "p", "-o", threads]);
        Run::of(command.env("RAYON_NUM_THREADS", threads)).ok();
    }
    for name in [
        "cards.pdf",
        "rules.pdf",
        "rules-large-print.pdf",
        "rules.html",
    ] {
        let [one, five] = ["1", "5"].map(|it| folder.read(&format!("{it}/stool/{name}")));
        assert!(one == five, "{name}");
    }
}

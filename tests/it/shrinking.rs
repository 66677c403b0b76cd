//! Which photos are shrunk for a PDF, and that shrinking changes nothing else about them.

use image::{Rgb, RgbImage, imageops};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use crate::support::Folder;
use crate::support::pixels::{BLUE, GREEN, RED, WHITE, color_at};

/// A card that shows `a.jpg` one inch wide.
fn deck(photo: &[u8]) -> Folder {
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\nname = 'Pic'\nback = 'none'\nlayout = 'inch'\n\
         [layouts.inch]\nitems = [{ picture = 'a.jpg', x = 0, y = 0, width = '1in', height = '1in' }]",
    );
    folder.write("a.jpg", photo);
    folder
}

fn jpeg(picture: &RgbImage, quality: u8, sampling: SamplingFactor, progressive: bool) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    encoder.set_sampling_factor(sampling);
    encoder.set_progressive(progressive);
    let side = picture.width() as u16;
    encoder.encode(picture, side, side, ColorType::Rgb).unwrap();
    file
}

/// At a quality of 100 it takes about four bytes for a pixel.
fn noise(side: u32, quality: u8) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let [red, green, blue, ..] =
            xxhash_rust::xxh3::xxh3_64(&(y << 16 | x).to_le_bytes()).to_le_bytes();
        Rgb([red, green, blue])
    };
    let picture = RgbImage::from_fn(side, side, pixel);
    jpeg(&picture, quality, SamplingFactor::F_1_1, false)
}

#[track_caller]
fn assert_width(folder: &Folder, command: &str, width: u32) {
    folder.run(command).ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    assert_eq!(pdf.count(format!("/Width {width}")), 1);
}

#[test]
fn a_small_jpeg_is_left_alone_however_fine_unless_dpi_is_given() {
    let photo = noise(1000, 50);
    assert!((500_001..1_000_000).contains(&photo.len()));
    let folder = deck(&photo);
    assert_width(&folder, "build", 1000);
    let pdf = folder.pdf("output/t/cards.pdf");
    assert_eq!(pdf.count(&photo[photo.len() / 2..]), 1);
    assert_width(&folder, "build --dpi 200", 200);
}

#[test]
fn a_large_jpeg_is_shrunk_from_over_600_dpi_unless_dpi_is_given() {
    let coarse = noise(600, 100);
    assert!(coarse.len() > 1_000_000);
    assert_width(&deck(&coarse), "build", 600);
    let fine = deck(&noise(610, 100));
    assert_width(&fine, "build", 450);
    assert_width(&fine, "build --dpi 1200", 610);
}

#[test]
fn every_kind_of_jpeg_keeps_its_colours_and_edges_at_every_scale() {
    use SamplingFactor::{F_1_1, F_1_2, F_2_1, F_2_2, F_4_1};
    // No block or band fits this side evenly.
    let quarter =
        |x: u32, y: u32| Rgb([[RED, GREEN], [BLUE, WHITE]][y as usize / 167][x as usize / 167]);
    let picture = RgbImage::from_fn(333, 333, quarter);
    let kinds = [
        (F_1_1, false),
        (F_1_2, false),
        (F_2_1, false),
        (F_4_1, false),
        (F_2_2, false),
        (F_2_2, true),
    ];
    for (sampling, progressive) in kinds {
        let folder = deck(&jpeg(&picture, 95, sampling, progressive));
        for dpi in [160, 80, 40] {
            folder.run(&format!("export png --dpi {dpi}")).ok();
            let card = folder.png("output/t/png/001-pic.png");
            let shown = imageops::crop_imm(&card, 0, 0, dpi, dpi).to_image();
            for (x, y, expected) in [(0.0, 0.0, RED), (0.99, 0.0, GREEN), (0.0, 0.99, BLUE)] {
                let found = color_at(&shown, x, y);
                let is_close = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3);
                assert!(is_close, "{sampling:?} at {dpi} dpi: {found:?}");
            }
        }
    }
}

#[test]
fn damage_is_found_whether_or_not_the_jpeg_is_shrunk() {
    let mut photo = noise(640, 60);
    photo.drain(photo.len() / 3..photo.len() / 2);
    let folder = deck(&photo);
    for command in ["check", "build"] {
        for dpi in [700, 600, 300, 150, 75] {
            let run = folder.run(&format!("{command} --dpi {dpi}"));
            run.exits(1).says(&["`a.jpg`", "picture data is damaged"]);
        }
    }
}

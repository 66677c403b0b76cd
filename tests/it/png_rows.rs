//! A PNG goes into a PDF without loss, and with its own compressed rows where it can.

use std::io::Write;

use flate2::write::ZlibEncoder;
use image::{ImageFormat, RgbImage};
use png::chunk::ChunkType;
use png::{BitDepth, ColorType};

use crate::support::Folder;
use crate::support::pixels::{encoded, worst_patch};

const SIDE: u32 = 200;
const CARD: &str = "output/t/pdf/single-cards.pdf";

/// A card of one inch square that is covered by `a.png`.
fn deck(file: &[u8], settings: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'\n[pictures.a]\n{settings}\n[[cards]]\nname = 'A'\nart = 'a.png'\n\
         size = '25.4x25.4'\nlayout = 'picture'\nback = 'none'"
    ));
    folder.write("a.png", file);
    folder
}

/// Compressed rows that use every filter in turn, and whose bytes follow no simple pattern.
fn rows(row_bytes: usize, last_filter: u8) -> Vec<u8> {
    let mut stream = ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    for y in 0..SIDE as usize {
        stream.write_all(&[y as u8 % (last_filter + 1)]).unwrap();
        let row = (0..row_bytes).map(|x| (x * x / 7 + x * y) as u8);
        stream.write_all(&Vec::from_iter(row)).unwrap();
    }
    stream.finish().unwrap()
}

fn png(width: u32, color: ColorType, depth: BitDepth, rows: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, SIDE);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        // One colour short, so that some indices are past its end.
        let length = 3 * ((1 << depth as u8) - 1);
        encoder.set_palette(Vec::from_iter((1..=length).map(|at| (at * 91) as u8)));
    }
    let mut writer = encoder.write_header().unwrap();
    for part in rows.chunks(4096) {
        writer.write_chunk(png::chunk::IDAT, part).unwrap();
    }
    drop(writer);
    file
}

fn rgb_png(width: u32, rows: &[u8]) -> Vec<u8> {
    png(width, ColorType::Rgb, BitDepth::Eight, rows)
}

/// Whether the card's PDF holds these bytes.
fn stores(folder: &Folder, bytes: &[u8]) -> bool {
    folder.run("export pdf --bleed 0").ok();
    folder.pdf(CARD).count(bytes) == 1
}

#[track_caller]
fn assert_prints(folder: &Folder, expected: &RgbImage) {
    let printed = folder.pdf(CARD).render(0, 200.001 / 25.4);
    let difference = worst_patch(&printed, expected, 20);
    assert!(difference < 1.0, "{difference}");
}

#[test]
fn every_opaque_coding_keeps_its_rows_and_prints_as_it_decodes() {
    for (color, depth) in [
        (ColorType::Rgb, BitDepth::Eight),
        (ColorType::Grayscale, BitDepth::Eight),
        (ColorType::Grayscale, BitDepth::One),
        (ColorType::Indexed, BitDepth::Eight),
        (ColorType::Indexed, BitDepth::Four),
    ] {
        let rows = rows(SIDE as usize * color.samples() * depth as usize / 8, 4);
        let file = png(SIDE, color, depth, &rows);
        let folder = deck(&file, "");
        assert!(stores(&folder, &rows), "{color:?} {depth:?}");
        assert_prints(&folder, &image::load_from_memory(&file).unwrap().into());
    }
}

#[test]
fn an_alpha_channel_that_hides_nothing_is_dropped_without_loss() {
    let file = rgb_png(SIDE, &rows(SIDE as usize * 3, 4));
    let picture = image::load_from_memory(&file).unwrap();
    let mut with_alpha = std::io::Cursor::new(Vec::new());
    let rgba = picture.to_rgba8();
    rgba.write_to(&mut with_alpha, ImageFormat::Png).unwrap();
    let folder = deck(with_alpha.get_ref(), "");
    assert!(!stores(&folder, b"/SMask"));
    assert_prints(&folder, &picture.into());
}

#[test]
fn a_png_is_kept_whole_only_if_it_loses_no_more_than_its_bleed() {
    for (width, settings, is_kept) in [
        (204, "", false),
        (200, "bleed = '3mm'", true),
        (202, "bleed = '3mm'", true),
        (208, "bleed = '3mm'", false),
        (200, "bleed = '3mm'\ncrop = '0% 0% 99% 100%'", false),
    ] {
        let rows = rows(width as usize * 3, 4);
        let folder = deck(&rgb_png(width, &rows), settings);
        assert_eq!(stores(&folder, &rows), is_kept, "{width} {settings}");
    }
    let jpeg = encoded(&RgbImage::new(SIDE, SIDE), ImageFormat::Jpeg);
    assert!(stores(&deck(&jpeg, "bleed = '3mm'"), &jpeg));
}

#[test]
fn copies_that_print_different_edges_of_the_bleed_keep_the_rows() {
    let rows = rows(SIDE as usize * 3, 4);
    let folder = deck(&rgb_png(SIDE, &rows), "bleed = '3mm'");
    folder.edit("deck.toml", "name = 'A'", "name = 'A'\ncount = 3");
    folder.run("build --only cards --grid 2x2").ok();
    assert_eq!(folder.pdf("output/t/cards.pdf").count(&rows[..]), 1);
}

#[test]
fn a_png_that_a_pdf_would_show_wrongly_is_decoded() {
    let grey = rows(SIDE as usize, 4);
    let with_chunk = |kind: &[u8; 4], data: &[u8]| {
        let mut file = Vec::new();
        let mut writer = png::Encoder::new(&mut file, SIDE, SIDE)
            .write_header()
            .unwrap();
        writer.write_chunk(ChunkType(*kind), data).unwrap();
        writer.write_chunk(png::chunk::IDAT, &grey).unwrap();
        drop(writer);
        deck(&file, "")
    };
    assert!(stores(&with_chunk(b"gAMA", &45455u32.to_be_bytes()), &grey));
    let linear = with_chunk(b"gAMA", &100_000u32.to_be_bytes());
    assert!(!stores(&linear, &grey));
    assert!(stores(&with_chunk(b"tRNS", &[0, 0]), b"/SMask"));

    let deep = rows(SIDE as usize * 2, 4);
    let file = png(SIDE, ColorType::Grayscale, BitDepth::Sixteen, &deep);
    let folder = deck(&file, "");
    assert!(!stores(&folder, &deep));
    assert_prints(&folder, &image::load_from_memory(&file).unwrap().into());
}

#[test]
fn damage_is_an_error_though_the_rows_are_not_decoded() {
    let sound = rows(SIDE as usize * 3, 4);
    let whole = rgb_png(SIDE, &sound);
    let mut flipped = whole.clone();
    flipped[5000] ^= 1;
    for file in [
        flipped,
        whole[..whole.len() / 2].to_vec(),
        rgb_png(SIDE, &sound[..sound.len() / 2]),
        rgb_png(SIDE, &rows(SIDE as usize * 3, 5)),
    ] {
        let run = deck(&file, "").run("check");
        run.exits(1).says(&["cannot read the picture `a.png`"]);
    }
}

#[test]
fn what_follows_the_last_row_is_not_stored() {
    let padded = [&rows(SIDE as usize * 3, 4)[..], b"PRIVATE"].concat();
    assert!(!stores(&deck(&rgb_png(SIDE, &padded), ""), b"PRIVATE"));
}

//! Drawing sheets: printed, drawn on, photographed, and put on the cards.

use image::{ImageFormat, Rgb, RgbImage, imageops};

use crate::support::camera::Camera;
use crate::support::pixels::{bounds_where, color_at, encoded, plain};
use crate::support::{Folder, assert_holds};

const DECK: &str = r#"
name = "Pets"

[card]
size = "30x30mm"
layout = "whole"
back = "back.png"

[layouts.whole]
items = [{ picture = "{{ art }}" }]

[[cards]]
each = { pet = ["cat", "dog", "fish"] }
name = "{{ pet | title }}"
art = "{{ pet }}.png"
"#;

const BUNDLED: [u8; 3] = [0, 200, 200];
const PIXELS_PER_MM: f64 = 6.0;

fn pets() -> Folder {
    let folder = Folder::with_deck(DECK);
    for name in ["cat", "dog", "fish", "back"] {
        folder.write(&format!("{name}.png"), plain(BUNDLED, ImageFormat::Png));
    }
    folder
}

/// The sheet with stripes for the cat, most of the dog's frame grey, no fish, and a blue back.
fn drawn_sheet(folder: &Folder, options: &str) -> RgbImage {
    folder.run(&format!("export drawing {options}")).ok();
    let pdf = folder.pdf("output/pets/drawing/drawing-sheets.pdf");
    let mut sheet = pdf.render(0, PIXELS_PER_MM);
    let mut paint = |[left, top, right, bottom]: [f64; 4], color: [u8; 3]| {
        let across = |mm: f64| ((pdf.size_mm().0 / 2.0 + mm) * PIXELS_PER_MM) as u32;
        let down = |mm: f64| ((pdf.size_mm().1 / 2.0 + mm) * PIXELS_PER_MM) as u32;
        for y in down(top)..down(bottom) {
            for x in across(left)..across(right) {
                sheet.put_pixel(x, y, Rgb(color));
            }
        }
    };
    paint([-75.0, -85.0, -25.0, -72.0], [220, 40, 40]);
    paint([-75.0, -64.0, -25.0, -52.0], [255, 235, 90]);
    paint([-75.0, -36.0, -25.0, -35.0], [190, 190, 190]);
    paint([18.0, -88.0, 80.0, -28.0], [150, 150, 150]);
    paint([30.0, 25.0, 70.0, 65.0], [40, 70, 200]);
    sheet
}

#[track_caller]
fn assert_drawings_are_on_the_cards(folder: &Folder) {
    folder.run("export png --photos photos --dpi 200").ok();
    let card = |name: &str| folder.png(&format!("output/pets/png/{name}.png"));
    let cat = card("001-cat");
    let [r, g, b] = color_at(&cat, 0.5, 0.25);
    assert!(r > 190 && g < 70 && b < 70, "red is {r} {g} {b}");
    let [r, g, b] = color_at(&cat, 0.5, 0.5);
    assert!(r > 235 && g > 205 && b < 130, "yellow is {r} {g} {b}");
    let is_marked = |color: [u8; 3]| color.iter().any(|level| *level < 235);
    let marked = bounds_where(&cat, is_marked).unwrap();
    let [left, top, right, bottom] = marked.map(|edge| edge / f64::from(cat.width()));
    assert!(
        left > 0.12 && top > 0.1 && right < 0.88 && bottom < 0.88,
        "{marked:?}"
    );
    assert!(bottom > 0.72, "the pencil line is lost");

    let grey = color_at(&card("002-dog"), 0.5, 0.5);
    assert!(
        grey.iter().all(|level| (105..180).contains(level)),
        "{grey:?}"
    );
    assert_eq!(color_at(&card("003-fish"), 0.5, 0.5), BUNDLED);
    let [r, _, b] = color_at(&card("back-1"), 0.5, 0.5);
    assert!(r < 70 && b > 170, "blue is {r} {b}");
}

#[test]
fn sheets_have_a_labelled_frame_for_each_picture_and_the_back() {
    let folder = Folder::new();
    folder
        .run("export drawing stool")
        .ok()
        .prints(&["16 frames on 4 sheets"]);
    let pdf = folder.pdf("output/stool/drawing/drawing-sheets.pdf");
    assert_holds(&pdf.text(), &["sheet 4 of 4", "Swap Hands", "The back"]);
    folder
        .run("export drawing stool --paper 90x120mm")
        .exits(1)
        .says(&["too small"]);
}

#[test]
fn a_poor_photo_of_a_sheet_puts_clean_drawings_on_their_cards() {
    let folder = pets();
    let camera = Camera {
        side: 1400,
        zoom: 0.72,
        turn: 200.0,
        tilt: 25.0,
        shadow: 0.4,
        lamp: [0.95, 0.8, 0.6],
        blur: 1,
        noise: 5.0,
        ..Camera::STEADY
    };
    folder.write("photos/IMG_1.jpg", camera.shoot(&drawn_sheet(&folder, "")));
    assert_drawings_are_on_the_cards(&folder);
}

#[test]
fn a_sheet_is_read_whatever_its_paper_and_scale() {
    let folder = pets();
    let sheet = drawn_sheet(&folder, "--paper letter --margin 14mm");
    let camera = Camera {
        turn: 90.0,
        ..Camera::STEADY
    };
    folder.write("photos/IMG_1.jpg", camera.shoot(&sheet));
    assert_drawings_are_on_the_cards(&folder);
}

#[test]
fn a_sheet_that_cannot_be_used_is_told() {
    let folder = pets();
    let sheet = drawn_sheet(&folder, "");
    let steady = Camera {
        side: 700,
        ..Camera::STEADY
    };
    folder.write(
        "bad/cut.jpg",
        Camera {
            zoom: 1.0,
            turn: 30.0,
            ..steady
        }
        .shoot(&sheet),
    );
    folder.write(
        "bad/blurred.jpg",
        Camera { blur: 9, ..steady }.shoot(&sheet),
    );
    folder.write(
        "bad/far.jpg",
        Camera {
            zoom: 0.6,
            ..steady
        }
        .shoot(&sheet),
    );
    folder.run("check --photos bad").exits(1).says(&[
        "cut.jpg` is cut off",
        "blurred.jpg` is too blurred",
        "far.jpg` is too small",
        "take the photo again",
        "add the line [\"far\"] to art.toml",
    ]);
    folder.write("bad/art.toml", "[\"cut\"]\n[\"blurred\"]\n[\"far\"]");
    folder.run("check --photos bad").ok();

    let photo = Camera::STEADY.shoot(&sheet);
    folder.write("twice/a.jpg", &photo);
    folder.write("twice/b.jpg", [&photo[..], b"another file"].concat());
    folder.write("twice/art.toml", "a.rotate = 90");
    let run = folder.run("check --photos twice").exits(1);
    run.says(&["both have a drawing", "art.toml says of it has no effect"]);

    folder.write("photos/IMG_1.jpg", photo);
    folder.write("bird.png", folder.read("cat.png"));
    folder.edit("deck.toml", "\"cat\"", "\"bird\"");
    folder
        .run("check --photos photos")
        .ok()
        .says(&["the top left drawing", "does not have"]);
    folder.edit("deck.toml", "Pets", "Zoo");
    folder
        .run("check --photos photos")
        .exits(1)
        .says(&["of another deck"]);
}

#[test]
fn flowers_that_could_not_be_on_one_sheet_leave_a_photo_ordinary() {
    let folder = pets();
    let sheet = drawn_sheet(&folder, "");
    let (right, bottom) = (sheet.width() - 210, sheet.height() - 260);
    let corners = [(40, 85), (right, 85), (right, bottom + 5), (40, bottom + 5)];
    for count in [1, 2, 4] {
        let mut photo = RgbImage::from_pixel(1000, 800, Rgb([255; 3]));
        for (index, &(x, y)) in (0..count).zip(&corners) {
            let flower = imageops::crop_imm(&sheet, x, y, 170, 170);
            imageops::replace(
                &mut photo,
                &*flower,
                200 + index % 2 * 200,
                200 + index / 2 * 200,
            );
        }
        folder.write("p/IMG_1.jpg", encoded(&photo, ImageFormat::Jpeg));
        let run = folder.run("build --photos p").ok();
        run.prints(&["Replaced cat with p/IMG_1.jpg"]);
    }

    // The top of the sheet has only two of the same flowers, but as far apart as they should be.
    let top = imageops::crop_imm(&sheet, 0, 0, sheet.width(), 900).to_image();
    folder.write("p/IMG_1.jpg", encoded(&top, ImageFormat::Jpeg));
    folder
        .run("check --photos p")
        .exits(1)
        .says(&["is cut off"]);
}

/// The JPEG with EXIF data in which the thumbnail shows `shown`.
fn with_thumbnail(photo: &[u8], shown: &[u8], is_big_endian: bool) -> Vec<u8> {
    let small = image::load_from_memory(shown).unwrap().thumbnail(160, 160);
    let small = encoded(&small.into_rgb8(), ImageFormat::Jpeg);
    // The header, an empty directory, and one whose only entry has the thumbnail's place.
    let mut tiff = Vec::from(if is_big_endian { *b"MM" } else { *b"II" });
    let header = [(42, 2), (8, 4), (0, 2), (14, 4), (1, 2)];
    for (number, length) in header
        .into_iter()
        .chain([(0x201, 2), (4, 2), (1, 4), (32, 4), (0, 4)])
    {
        let mut bytes = u32::to_le_bytes(number)[..length].to_vec();
        if is_big_endian {
            bytes.reverse();
        }
        tiff.extend(bytes);
    }
    let length = ((8 + tiff.len() + small.len()) as u16).to_be_bytes();
    [
        b"\xff\xd8\xff\xe1",
        &length[..],
        b"Exif\0\0",
        &tiff,
        &small,
        &photo[2..],
    ]
    .concat()
}

#[test]
fn a_sheet_behind_many_photos_is_found_by_its_thumbnail() {
    let folder = pets();
    let sheet = drawn_sheet(&folder, "");
    for index in 1..=5 {
        let photo = plain([index * 40, 90, 90], ImageFormat::Jpeg);
        folder.write(&format!("p/IMG_{index}.jpg"), photo);
    }
    let steady = Camera::STEADY.shoot(&sheet);
    let slanting = Camera {
        side: 1400,
        zoom: 0.7,
        turn: 200.0,
        tilt: 25.0,
        shadow: 0.4,
        ..Camera::STEADY
    };
    let expect_drawings = || folder.run("build --photos p").ok().prints(&["cat.png"]);
    for photo in [&steady, &slanting.shoot(&sheet)] {
        folder.write("p/IMG_9.jpg", with_thumbnail(photo, photo, false));
        expect_drawings();
    }

    // A photo that is left over is not decoded if its thumbnail shows no sheet.
    let table = plain([160, 110, 66], ImageFormat::Jpeg);
    for is_big_endian in [false, true] {
        folder.write(
            "p/IMG_9.jpg",
            with_thumbnail(&steady, &table, is_big_endian),
        );
        let run = folder.run("build --photos p").ok();
        assert!(run.stdout.contains("IMG_9.jpg") && !run.stdout.contains("cat.png"));
    }

    // It is, once another photo shows a sheet, or if it would be printed.
    folder.write("p/IMG_8.jpg", &steady);
    folder
        .run("check --photos p")
        .exits(1)
        .says(&["both have a drawing"]);
    folder.write("q/IMG_9.jpg", folder.read("p/IMG_9.jpg"));
    folder.run("build --photos q").ok().prints(&["cat.png"]);
}

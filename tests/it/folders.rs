//! Folders as phones and people leave them: what `--photos`, `from` and `new` make of each file.

use image::{ImageDecoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use memchr::memmem;

use crate::support::pixels::{self, BLUE, GREEN, RED, WHITE, assert_color, bounds_of, plain};
use crate::support::{Folder, Run, assert_holds, files_under};

const FROM_FOLDER: &str = "name = 't'\n[[cards]]\nfrom = 'p'\nlayout = 'picture'\n";
const SECRET: &[u8] = b"51.5N 0.1W";

/// Writes a different picture to each of these paths under `p`.
fn add_different(folder: &Folder, paths: &[&str]) {
    for (index, path) in (0..).zip(paths) {
        let photo = plain([index * 12, 90, 200], ImageFormat::Jpeg);
        folder.write(&format!("p/{path}"), photo);
    }
}

fn copy(folder: &Folder, from: &str, to: &str) {
    folder.write(&format!("p/{to}"), folder.read(&format!("p/{from}")));
}

/// The `art` of each card.
fn arts(folder: &Folder, deck: &str) -> Vec<String> {
    let cards = folder.run(&format!("cards {deck} --json")).ok().json();
    let art = |card: &serde_json::Value| card["art"].as_str().unwrap().to_owned();
    cards.as_array().unwrap().iter().map(art).collect()
}

/// The files under `p` that a build says it has dealt, in the order of the cards.
fn dealt(run: &Run) -> Vec<String> {
    let summary = run.stdout.replace('\\', "/");
    let file = |line: &str| {
        Some(
            line.split_once(" with p/")?
                .1
                .split_once(", on ")?
                .0
                .to_owned(),
        )
    };
    summary.lines().filter_map(file).collect()
}

/// One side of the only card that `options` choose, from the PDF, at 2 pixels to the millimetre.
fn side(folder: &Folder, id: &str, options: &str, page: usize) -> RgbImage {
    folder.run(&format!("export pdf --bleed 0 {options}")).ok();
    let pdf = folder.pdf(&format!("output/{id}/pdf/single-cards.pdf"));
    pdf.render(page, 2.0)
}

#[test]
fn all_three_read_a_phones_folder_alike_and_account_for_every_file() {
    let folder = Folder::with_deck(FROM_FOLDER);
    let used = [
        "dog.jpg",
        "dog.png",
        "IMG_1002.JPG",
        "IMG_1003.JPG",
        "IMG_E1001.JPG",
        "lake-modifié.jpg",
        "Day2/DSC1.HIF",
        "Day2/IMG_1003.JPG",
    ];
    let others = [
        "IMG_1001.HEIC",
        "IMG_1002.HEIC",
        "lake.jpg",
        "ex.jpg",
        "@eaDir/IMG_1002.JPG/THUMB.jpg",
    ];
    add_different(&folder, &[&used[..], &others].concat());
    copy(&folder, "IMG_1003.JPG", "IMG_1003 (1).JPG");
    copy(&folder, "lake.jpg", "Day2/lake.jpg");
    folder.write("p/IMG_1002.MOV", "film");
    folder.write("p/art.toml", "[ex]\nunused = true");
    let account = [
        "IMG_1001.HEIC (edited as IMG_E1001.JPG)",
        "IMG_1002.HEIC (another format of IMG_1002.JPG)",
        "IMG_1003 (1).JPG (the same as IMG_1003.JPG)",
        " lake.jpg (edited as lake-modifié.jpg)",
        "Day2/lake.jpg (edited as lake-modifié.jpg)",
        "@eaDir/ (thumbnails)",
        "Not pictures",
        "IMG_1002.MOV",
        "Marked unused",
        "ex.jpg",
    ];

    let build = folder.run("build stool --photos p --only cards").ok();
    let build = build.says(&account[..5]).prints(&account[5..]);
    assert_eq!(dealt(&build), used);

    let check = folder.run("check --strict").ok().says(&account);
    assert!(!check.stderr.contains("no effect"), "{}", check.stderr);
    assert_eq!(arts(&folder, "."), used.map(|path| format!("p/{path}")));

    let new = folder.run("new m --from p").ok().prints(&account);
    new.prints(&["8 pairs"]).prints(&used);
    assert_eq!(arts(&folder, "m"), used.map(|it| format!("pictures/{it}")));
    assert_eq!(files_under(&folder.path("m/pictures")).len(), used.len());
    assert_eq!(folder.run("check m --strict").ok().stderr, "");
}

#[test]
fn a_long_list_of_files_is_cut_short_with_a_count() {
    let folder = Folder::new();
    add_different(&folder, &["a.jpg"]);
    for number in 1..=300 {
        folder.write(&format!("p/{number}.AAE"), "x");
    }
    let run = folder.run("new m --from p").ok();
    assert!(run.prints(&["20.AAE and 280 more"]).stdout.len() < 1000);
}

#[test]
fn a_pattern_takes_exactly_the_files_that_match() {
    let folder = Folder::with_deck(&FROM_FOLDER.replace("'p'", "'p/*'"));
    add_different(&folder, &["a.jpg", "a-edited.jpg", "back.jpg", "old/c.jpg"]);
    copy(&folder, "a.jpg", "b.jpg");
    folder.write("p/notes.doc", "x");
    let all = ["p/a-edited.jpg", "p/a.jpg", "p/b.jpg", "p/back.jpg"];
    assert_eq!(arts(&folder, "."), all);
    folder.write("p/art.toml", "b.unused = true");
    let check = folder.run("check --strict").ok();
    check.says(&["no card is made for p/notes.doc", "`unused` has no effect"]);
}

#[test]
fn a_file_that_the_user_chose_is_kept_though_it_repeats_another() {
    let folder = Folder::new();
    let files = [
        "type-1.jpg",
        "IMG_0001.jpg",
        "IMG_E0001.jpg",
        "x.jpg",
        "z.jpg",
    ];
    add_different(&folder, &files);
    copy(&folder, "type-1.jpg", "joker.jpg");
    copy(&folder, "type-1.jpg", "a.jpg");
    copy(&folder, "x.jpg", "x (1).jpg");
    copy(&folder, "z.jpg", "back.jpg");
    // As the editor writes when one of two copies is taken off its card.
    let settings = "[IMG_0001]\nreplaces = 'type-7'\n[x]\nunused = true";
    folder.write("p/art.toml", settings);
    let run = folder.run("build stool --photos p --only cards").ok();
    let kept = [
        "type-1.jpg",
        "x (1).jpg",
        "z.jpg",
        "IMG_0001.jpg",
        "joker.jpg",
        "back.jpg",
    ];
    assert_eq!(dealt(&run), kept);
    run.says(&[
        "a.jpg (the same as joker.jpg)",
        "IMG_E0001.jpg (an edit of IMG_0001.jpg)",
    ]);
}

#[test]
fn a_copy_of_a_set_is_no_set_and_a_loose_copy_takes_nothing_from_one() {
    let folder = Folder::new();
    let paths = Vec::from_iter((0..14).map(|n| format!("{}/{n}.jpg", ["Cats", "Dogs"][n / 7])));
    add_different(&folder, &Vec::from_iter(paths.iter().map(String::as_str)));
    copy(&folder, "Cats/0.jpg", "Cats copy/0.jpg");
    copy(&folder, "Dogs/7.jpg", "7.jpg");
    let run = folder.run("build snap --photos p --only cards").ok();
    run.prints(&["Cats or Dogs"])
        .says(&["7.jpg (the same as Dogs/7.jpg)"]);

    copy(&folder, "Cats/0.jpg", "Cats/1.jpg");
    let run = folder.run("check snap --photos p").exits(1);
    run.says(&["there are 6", "Cats/1.jpg (the same as Cats/0.jpg)"]);
}

#[test]
fn a_deck_that_reads_its_own_folder_does_not_read_its_output() {
    let folder = Folder::with_deck(&FROM_FOLDER.replace("'p'", "'.'"));
    add_different(&folder, &["a.jpg"]);
    folder.run("export png --dpi 20").ok();
    folder.run("new m --from p").ok();
    assert_eq!(arts(&folder, "."), ["./p/a.jpg"]);
}

#[test]
fn files_with_one_stem_keep_their_own_captions() {
    let folder = Folder::new();
    add_different(&folder, &["dog.jpg", "dog.png", "b/dog.jpg"]);
    let settings = "# Ours\n['dog.jpg']\ncaption = 'Rex'\nreplaces = 'joker'\n\
                    ['dog.png']\ncaption = 'Fido'";
    folder.write("p/art.toml", settings);
    folder.write("p/b/art.toml", "dog.caption = 'Spot'");
    folder.run("new m --from p").ok();
    assert_eq!(folder.run("build m --only cards").ok().stderr, "");
    let words = folder.pdf("output/m/cards.pdf").text();
    for caption in ["Rex", "Fido", "Spot"] {
        assert_eq!(words.matches(caption).count(), 2, "{words}");
    }
    assert_holds(&folder.text("m/pictures/art.toml"), &["# Ours"]);
}

#[test]
fn back_jpg_is_the_back_of_every_card_unless_the_deck_sets_one() {
    let folder = Folder::with_deck(&format!("{FROM_FOLDER}[[cards]]\nname = 'Other'"));
    add_different(&folder, &["a.jpg"]);
    folder.write("p/Back.jpg", plain(RED, ImageFormat::Jpeg));
    let hint = "back = \"p/Back.jpg\"";
    folder
        .run("check --strict")
        .ok()
        .says(&["is the back", hint]);
    for name in ["a", "Other"] {
        let back = side(&folder, "t", &format!("--where name={name}"), 1);
        assert_color(&back, 0.5, 0.5, RED);
    }
    let deck = folder.text("deck.toml");
    folder.write("deck.toml", format!("card.{hint}\n{deck}"));
    assert_eq!(folder.run("check").ok().stderr, "");
    folder.write("deck.toml", format!("card.back = 'back-plain'\n{deck}"));
    folder
        .run("check")
        .ok()
        .says(&["`p/Back.jpg` is named for a back"]);
    assert_color(&side(&folder, "t", "--where name=a", 1), 0.02, 0.5, WHITE);

    folder
        .run("new m --from p")
        .ok()
        .prints(&["1 pair of", "The back"]);
    assert_eq!(folder.run("check m").ok().stderr, "");
    assert_color(&side(&folder, "m", "m", 1), 0.5, 0.5, RED);
}

#[test]
fn photos_that_no_card_can_take_get_a_warning() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nname = 'Word'");
    add_different(&folder, &["a.jpg", "b.jpg"]);
    let run = folder.run("check --photos p --strict").exits(1);
    run.says(&["warning", "no photo in `p` is used", "new --from"]);
}

/// Red, green, blue and white quarters, in reading order.
fn quarters() -> RgbImage {
    let color = |x, y| [RED, GREEN, BLUE, WHITE][(x / 300 + y / 300 * 2) as usize];
    RgbImage::from_fn(600, 600, |x, y| Rgb(color(x, y)))
}

/// A picture that is to be turned a quarter, with a wide colour profile, a place in its EXIF, and
/// a video after it.
fn tagged(format: ImageFormat) -> Vec<u8> {
    use image::ImageEncoder;
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
    fn write(mut encoder: impl ImageEncoder) {
        let turned = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        encoder
            .set_exif_metadata([turned, SECRET].concat())
            .unwrap();
        let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
        encoder.set_icc_profile(profile).unwrap();
        let color = image::ExtendedColorType::Rgb8;
        encoder.write_image(&quarters(), 600, 600, color).unwrap();
    }
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => write(JpegEncoder::new(&mut bytes)),
        ImageFormat::Png => write(PngEncoder::new(&mut bytes)),
        _ => write(WebPEncoder::new_lossless(&mut bytes)),
    }
    [&bytes[..], b"\0\0\0\x16ftypmp42..", SECRET].concat()
}

/// The samples, the orientation and the colour profile, as the `image` crate reads them.
fn look_of(bytes: &[u8]) -> (Vec<u8>, u8, Vec<u8>) {
    let reader = image::ImageReader::new(std::io::Cursor::new(bytes));
    let mut decoder = reader
        .with_guessed_format()
        .unwrap()
        .into_decoder()
        .unwrap();
    let turn = decoder.orientation().unwrap().to_exif();
    let profile = decoder.icc_profile().unwrap().unwrap();
    let samples = image::DynamicImage::from_decoder(decoder).unwrap();
    (samples.into_bytes(), turn, profile)
}

#[test]
fn copies_keep_their_look_and_lose_their_place_and_video() {
    let folder = Folder::new();
    let formats = [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP];
    let files = ["a.jpg", "b.png", "c.webp"];
    for (name, format) in files.into_iter().zip(formats) {
        folder.write(&format!("art/{name}"), tagged(format));
    }
    folder.write(
        "cards.csv",
        "name,art\nA,art/a.jpg\nB,art/b.png\nC,art/c.webp",
    );
    folder.run("new m --from art").ok();
    folder.run("new s --from cards.csv").ok();
    for name in files {
        let original = folder.read(&format!("art/{name}"));
        assert_eq!(memmem::find_iter(&original, SECRET).count(), 2);
        for copies in ["m/pictures", "s/art"] {
            let copy = folder.read(&format!("{copies}/{name}"));
            assert_eq!(memmem::find(&copy, SECRET), None, "{name}");
            assert_eq!(memmem::find(&copy, b"ftyp"), None, "{name}");
            assert_eq!(look_of(&copy).1, 6, "{name}");
            assert!(look_of(&copy) == look_of(&original), "{name}");
        }
    }
}

#[cfg(feature = "heic")]
#[test]
fn a_heic_with_a_tail_is_read_and_its_copy_prints_the_same() {
    let folder = Folder::with_deck(FROM_FOLDER);
    let names = [
        "turned-2",
        "turned-5",
        "turned-6",
        "odd-size",
        "tiles",
        "alpha",
        "p3-profile",
    ];
    for name in names {
        let path = crate::support::source(&format!("tests/inputs/heic/{name}.heic"));
        let video = [&b"\0\0\0\x12mpvd"[..], SECRET].concat();
        let file = [&std::fs::read(path).unwrap()[..], &video, SECRET].concat();
        folder.write(&format!("p/{name}.HIF"), file);
    }
    assert!(memmem::find(&folder.read("p/turned-6.HIF"), b"GPS 51").is_some());
    folder.run("export png --dpi 15 -o before").ok();
    folder.run("new m --from p").ok();
    folder.edit("deck.toml", "'p'", "'m/pictures'");
    folder.run("export png --dpi 15 -o after").ok();
    for name in names {
        let copy = folder.read(&format!("m/pictures/{name}.HIF"));
        for private in [SECRET, b"GPS 51", b"Exif"] {
            assert_eq!(memmem::find(&copy, private), None, "{name}");
        }
    }
    let mut cards = folder.names("before/t/png");
    cards.retain(|name| name.starts_with('0'));
    assert_eq!(cards.len(), names.len());
    for card in cards {
        let [before, after] =
            ["before", "after"].map(|it| folder.png(&format!("{it}/t/png/{card}")));
        assert!(before == after, "{card}");
    }
}

#[test]
fn new_writes_nothing_if_a_photo_or_its_settings_cannot_be_read() {
    let folder = Folder::new();
    add_different(&folder, &["a.jpg", "b.jpg"]);
    folder.write("p/art.toml", "[b]\nunused = tru");
    folder.run("new m --from p").exits(1).says(&["art.toml:2"]);
    folder.write("p/art.toml", "");
    folder.write("p/b.jpg", &folder.read("p/b.jpg")[..900]);
    folder
        .run("new m --from p")
        .exits(1)
        .says(&["b.jpg", "cut short"]);
    assert_eq!(folder.names(""), ["p"]);
}

/// A wide blue bar with red ends, on a clear ground or a green one.
fn bar_svg(ground: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 30 10'>\
         <rect width='30' height='10' fill='{ground}'/><rect y='2' width='30' height='6' fill='red'/>\
         <rect x='3' y='2' width='24' height='6' fill='blue'/></svg>"
    )
}

#[test]
fn a_drawing_with_a_clear_ground_is_shown_whole() {
    let folder = Folder::new();
    let color = |x, y| match (x, y) {
        (90..810, 60..240) => Rgba([0, 0, 255, 255]),
        (_, 60..240) => Rgba([255, 0, 0, 255]),
        _ => Rgba([0; 4]),
    };
    folder.write("p/2.svg", bar_svg("none"));
    folder.write("p/3.svg", bar_svg("green"));
    RgbaImage::from_fn(900, 300, color)
        .save(folder.path("p/1.png"))
        .unwrap();
    folder.run("new m --from p").ok();
    for size in ["poker", "circle 70mm"] {
        folder.edit("m/deck.toml", "size = ", &format!("size = '{size}' # "));
        for name in ["1.png", "2.svg"] {
            let card = side(&folder, "m", &format!("m --where art=pictures/{name}"), 0);
            let [left, top, right, bottom] = bounds_of(&card, RED).unwrap();
            let [start, _, end, _] = bounds_of(&card, BLUE).unwrap();
            assert!(
                ((right - left) / (bottom - top) - 5.0).abs() < 0.4,
                "{size} {name}"
            );
            assert!(
                ((end - start) / (right - left) - 0.8).abs() < 0.02,
                "{size} {name}"
            );
        }
        let scene = side(&folder, "m", "m --where art=pictures/3.svg", 0);
        assert_color(&scene, 0.5, 0.1, GREEN);
    }
    folder.write("m/pictures/art.toml", "2.fit = 'cover'");
    let covered = side(&folder, "m", "m --where art=pictures/2.svg", 0);
    assert_eq!(bounds_of(&covered, RED), None);
}

#[test]
fn a_photo_takes_the_shape_of_a_round_or_hexagonal_card() {
    let folder = Folder::new();
    folder.write("p/Bo Lind.jpg", plain(RED, ImageFormat::Jpeg));
    folder.run("new m --from p").ok();
    for size in ["hex 70mm", "flat hex 70mm", "circle 85mm", "circle 70mm"] {
        folder.edit("m/deck.toml", "size = ", &format!("size = '{size}' # "));
        folder.run("check m --strict --edition large-print").ok();
        folder.run("check m --strict").ok();
        let card = side(&folder, "m", "m", 0);
        let words = folder.pdf("output/m/pdf/single-cards.pdf").text();
        assert_holds(&words, &["Bo Lind"]);
        // The photo reaches nearly to the cut all round, and the border is never broken.
        let (width, height) = (f64::from(card.width()), f64::from(card.height()));
        let radius = width.min(height) / 2.0;
        let is_hex = size.contains("hex");
        let first_side = if size.starts_with("flat") { 30 } else { 0 };
        for degrees in (first_side..360).step_by(if is_hex { 60 } else { 15 }) {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            for (share, color) in [(0.86, RED), (0.96, WHITE)] {
                let [x, y] = [cos / width, sin / height].map(|it| 0.5 + it * radius * share);
                assert!(
                    pixels::is_near(pixels::color_at(&card, x, y), color),
                    "{size} {degrees}"
                );
            }
        }
    }
}

#[test]
fn a_dealt_photo_fills_the_ring_of_a_round_card() {
    let folder = Folder::with_deck(
        "name = 't'\ncards = [{ name = 'Seven', rank = 7, art = 'a.svg', size = 'circle 70mm' }]",
    );
    folder.write("a.svg", bar_svg("none"));
    folder.write("p/Ada.jpg", plain(RED, ImageFormat::Jpeg));
    folder.run("check --photos p --strict").ok();
    let card = side(&folder, "t", "--photos p", 0);
    for (x, y) in [(0.08, 0.5), (0.92, 0.5), (0.21, 0.21), (0.5, 0.92)] {
        assert_color(&card, x, y, RED);
    }
    let lines = folder.pdf("output/t/pdf/single-cards.pdf").lines(0);
    assert_eq!(
        Vec::from_iter(lines.iter().map(|it| &it.text)),
        ["7", "Ada"]
    );
}

#[test]
fn captions_are_large_and_black_in_large_print() {
    let folder = Folder::new();
    add_different(&folder, &["Apollo 11.jpg", "Snapchat-1234567890.jpg"]);
    folder.run("new m --from p").ok();
    folder.run("export pdf m --edition large-print").ok();
    let pdf = folder.pdf("output/m-large-print/pdf/single-cards.pdf");
    let [caption] = &pdf.lines(0)[..] else {
        panic!("{}", pdf.text())
    };
    assert_eq!(caption.text, "Apollo 11");
    assert!(
        caption
            .letters
            .iter()
            .all(|it| it.size > 17.9 && it.is_black)
    );
    assert!(!pdf.text().contains("Snapchat"));
    let cards = folder.run("cards m --json").ok().json();
    assert_eq!(
        [&cards[0]["name"], &cards[1]["name"]],
        ["Apollo 11", "Picture 2"]
    );
}

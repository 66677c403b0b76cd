//! Bitmaps: their colours, damage, turns and corners, and what is told of how they fit.

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use moxcms::ColorProfile;

use crate::support::Folder;
use crate::support::pixels::{BLUE, GREEN, RED, WHITE, assert_color, color_at, encoded, plain};

const BROWN: [u8; 3] = [120, 80, 60];

/// A poker card that one picture fills, and then `more` of the deck file.
fn deck(name: &str, picture: impl AsRef<[u8]>, more: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'\n[[cards]]\nname = 'Pic'\nback = 'none'\nlayout = 'picture'\n\
         art = '{name}'\n{more}"
    ));
    folder.write(name, picture);
    folder
}

/// The card from the PDF and from the PNG.
fn outputs(folder: &Folder) -> [RgbImage; 2] {
    folder.run("export pdf --bleed 0").ok();
    folder.run("export png --dpi 72").ok();
    [
        folder.pdf("output/t/pdf/single-cards.pdf").render(0, 1.0),
        folder.png("output/t/png/001-pic.png"),
    ]
}

/// The commonest colour on the sheet, paper apart, once the picture is resampled.
fn resampled_color(folder: &Folder) -> [u8; 3] {
    folder.run("build --dpi 72").ok();
    let sheet = folder.pdf("output/t/cards.pdf").render(0, 0.5);
    let mut colors: Vec<[u8; 3]> = sheet.pixels().map(|pixel| pixel.0).collect();
    colors.retain(|color| *color != WHITE);
    colors.sort_unstable();
    let runs = colors.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| run.len()).unwrap()[0]
}

#[track_caller]
fn assert_prints_as(picture: Vec<u8>, more: &str, expected: [u8; 3]) {
    let folder = deck("a.dat", picture, more);
    let [pdf, png] = outputs(&folder).map(|card| color_at(&card, 0.5, 0.5));
    for found in [pdf, png, resampled_color(&folder)] {
        let is_close = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(is_close, "{found:?}, not {expected:?}");
    }
}

#[track_caller]
fn assert_silent(folder: &Folder) {
    assert_eq!(folder.run("check --strict").ok().stderr, "");
}

type Chunk<'a> = (&'a [u8; 4], &'a [u8]);

/// A PNG of one repeated pixel.
fn png(color: png::ColorType, depth: png::BitDepth, pixel: &[u8], chunks: &[Chunk]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 375, 525);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    for (kind, data) in chunks {
        let kind = png::chunk::ChunkType(**kind);
        writer.write_chunk(kind, data).unwrap();
    }
    writer.write_image_data(&pixel.repeat(375 * 525)).unwrap();
    writer.finish().unwrap();
    file
}

fn brown_png(chunks: &[Chunk]) -> Vec<u8> {
    png(png::ColorType::Rgb, png::BitDepth::Eight, &BROWN, chunks)
}

fn with_segment(jpeg: &[u8], marker: u8, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u16 + 2).to_be_bytes();
    [&jpeg[..2], &[0xFF, marker], &length, body, &jpeg[2..]].concat()
}

fn with_profile(jpeg: &[u8], profile: &[u8]) -> Vec<u8> {
    with_segment(jpeg, 0xE2, &[b"ICC_PROFILE\0\x01\x01", profile].concat())
}

/// A JPEG of one colour, with a component for each id. Every block is only its mean.
fn flat_jpeg(ids: &[u8], samples: &[u8]) -> Vec<u8> {
    let mut bits = String::new();
    for block in 0..50 * 70 {
        for &sample in samples {
            let step = if block == 0 {
                i32::from(sample) - 128
            } else {
                0
            };
            let size = (32 - step.unsigned_abs().leading_zeros()) as usize;
            bits += &format!("{size:04b}");
            if size > 0 {
                let value = if step < 0 {
                    step + (1 << size) - 1
                } else {
                    step
                };
                bits += &format!("{value:0size$b}");
            }
            bits += "0";
        }
    }
    let mut file = vec![0xFF, 0xD8];
    for byte in bits.as_bytes().chunks(8) {
        let byte = format!("{:1<8}", str::from_utf8(byte).unwrap());
        file.push(u8::from_str_radix(&byte, 2).unwrap());
        if file.ends_with(&[0xFF]) {
            file.push(0);
        }
    }
    file.extend([0xFF, 0xD9]);

    let count = ids.len() as u8;
    let mut frame = vec![8, 2, 48, 1, 144, count];
    let mut scan = vec![count];
    for &id in ids {
        frame.extend([id, 0x11, 0]);
        scan.extend([id, 0]);
    }
    scan.extend([0, 63, 0]);
    let sizes = [&[0, 0, 0, 0, 9][..], &[0; 12], &[0, 1, 2, 3, 4, 5, 6, 7, 8]].concat();
    let end_of_block = [&[0x10, 1][..], &[0; 16]].concat();
    let steps = [&[0][..], &[8; 64]].concat();
    let segments = [
        (0xDA, scan),
        (0xC4, sizes),
        (0xC4, end_of_block),
        (0xC0, frame),
        (0xDB, steps),
    ];
    for (marker, body) in segments {
        file = with_segment(&file, marker, &body);
    }
    file
}

#[test]
fn a_pngs_colour_chunks_are_obeyed_in_their_order() {
    let linear: Chunk = (b"gAMA", &100_000_u32.to_be_bytes());
    let usual: Chunk = (b"gAMA", &45_455_u32.to_be_bytes());
    let srgb: Chunk = (b"sRGB", &[0]);
    let p3: Chunk = (b"cICP", &[12, 13, 0, 1]);
    let points = [31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000_u32];
    let points = points.map(u32::to_be_bytes);
    let p3_primaries: Chunk = (b"cHRM", points.as_flattened());

    assert_prints_as(brown_png(&[linear]), "", [183, 152, 133]);
    assert_prints_as(brown_png(&[linear, srgb]), "", BROWN);
    assert_prints_as(brown_png(&[linear, srgb, p3]), "", [127, 78, 56]);
    assert_prints_as(brown_png(&[usual, p3_primaries]), "", [127, 78, 56]);
    assert_prints_as(
        brown_png(&[linear]),
        "[pictures.a]\nignore_profile = true",
        BROWN,
    );

    // In eight bits, this would be black.
    let dark = 100_u16.to_be_bytes();
    let deep = png(
        png::ColorType::Grayscale,
        png::BitDepth::Sixteen,
        &dark,
        &[linear],
    );
    assert_prints_as(deep, "", [5; 3]);
}

#[test]
fn a_jpegs_profile_is_obeyed_and_one_that_cannot_be_is_told() {
    let grey = ColorProfile::new_gray_with_gamma(1.8).encode().unwrap();
    let p3 = ColorProfile::new_display_p3().encode().unwrap();
    let brown = plain(BROWN, ImageFormat::Jpeg);
    assert_prints_as(with_profile(&flat_jpeg(&[1], &[60]), &grey), "", [77; 3]);
    assert_prints_as(with_profile(&brown, &p3), "", [127, 78, 56]);

    let folder = deck("a.jpg", with_profile(&brown, &p3), "fit = 'contain'");
    folder.run("build").ok();
    let picture_data = &brown[brown.len() / 2..];
    assert_eq!(folder.pdf("output/t/cards.pdf").count(picture_data), 1);

    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 5 7'>\
               <image href='a.jpg' width='5' height='7'/></svg>";
    let folder = deck("a.svg", svg, "");
    folder.write("a.jpg", with_profile(&brown, &grey));
    let run = folder.run("check --strict");
    run.ok().says(&["note", "colour profile of `a.jpg`"]);

    for profile in [&p3[..90], &grey] {
        let picture = with_profile(&brown, profile);
        let run = deck("a.jpg", &picture, "").run("check --strict");
        run.ok()
            .says(&["note", "colour profile of `a.jpg`", "ignore_profile"]);
        assert_silent(&deck(
            "a.jpg",
            picture,
            "[pictures.a]\nignore_profile = true",
        ));
    }
}

#[test]
fn every_coding_of_a_jpeg_gives_its_colour() {
    let adobe = |jpeg: Vec<u8>, transform: u8, padding: usize| {
        let body = [&b"Adobe\0\x64\0\0\0\0"[..], &[transform], &vec![7; padding]].concat();
        with_segment(&jpeg, 0xEE, &body)
    };
    let four = |samples: [u8; 4]| flat_jpeg(&[1, 2, 3, 4], &samples);
    let press_red = [237, 28, 36];
    assert_prints_as(four([0, 255, 255, 0]), "", press_red);
    assert_prints_as(adobe(four([255, 0, 0, 255]), 0, 9), "", press_red);
    assert_prints_as(adobe(four([179, 171, 0, 255]), 2, 0), "", press_red);
    assert_prints_as(flat_jpeg(b"RGB", &BROWN), "", BROWN);
    assert_prints_as(adobe(flat_jpeg(&[1, 2, 3], &BROWN), 0, 9), "", BROWN);
}

#[test]
fn damaged_picture_data_is_an_error_wherever_it_is_decoded() {
    let busy = RgbImage::from_fn(400, 560, |x, y| Rgb([(x * y) as u8, (x ^ y) as u8, 90]));
    let mut jpeg = encoded(&busy, ImageFormat::Jpeg);
    jpeg.drain(jpeg.len() / 3..jpeg.len() / 2);
    let layout = |items: &str| format!("[layouts.picture]\nitems = [{items}]");
    let behind_text = "{ picture = 'a.jpg' }, { text = 'Hello', anchor = 'center' }";
    for (more, command) in [
        (String::new(), "export png"),
        (String::new(), "build --dpi 100"),
        (layout(behind_text), "check"),
        (layout("{ picture = 'a.jpg', tint = 'red' }"), "check"),
    ] {
        let run = deck("a.jpg", &jpeg, &more).run(command);
        run.exits(1).says(&["`a.jpg`", "picture data is damaged"]);
    }
}

/// Blue on the left and green on the right, in the shape of a poker card on its side.
fn landscape() -> Vec<u8> {
    let halves = RgbImage::from_fn(1050, 750, |x, _| Rgb(if x < 525 { BLUE } else { GREEN }));
    encoded(&halves, ImageFormat::Png)
}

#[test]
fn a_sideways_picture_is_told_and_rotate_turns_it_before_it_is_cropped() {
    let run = deck("my cat.png", landscape(), "").run("check --strict");
    run.ok()
        .says(&["note", "49%", "[pictures.\"my cat\"]", "rotate = 90"]);
    for (keys, top, bottom) in [
        ("rotate = 90", BLUE, GREEN),
        ("rotate = 270", GREEN, BLUE),
        ("rotate = 90\ncrop = '0% 50% 100% 50%'", GREEN, GREEN),
    ] {
        let folder = deck("a.png", landscape(), &format!("[pictures.a]\n{keys}"));
        assert_silent(&folder);
        for card in outputs(&folder) {
            assert_color(&card, 0.2, 0.2, top);
            assert_color(&card, 0.2, 0.8, bottom);
        }
    }
    for keys in [
        "focus = 'left'",
        "fit = 'cover'",
        "[pictures.a]\nfit = 'contain'",
    ] {
        assert_silent(&deck("a.png", landscape(), keys));
    }
    let run = deck("a.png", landscape(), "[pictures.a]\nrotate = 45").run("check");
    run.exits(1).says(&["90, 180 or 270"]);
}

#[test]
fn deep_crops_share_one_note_which_offers_no_turn_that_would_not_fit() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nfrom = 'p/*'\nlayout = 'picture'");
    let panorama = encoded(&RgbImage::new(1800, 600), ImageFormat::Png);
    for number in 1..=5 {
        folder.write(&format!("p/{number}.png"), &panorama);
    }
    let told = folder
        .run("check")
        .ok()
        .says(&["5 cards", "`focus`"])
        .stderr;
    assert_eq!(told.matches("cut off").count(), 1);
    assert!(!told.contains("rotate"));
}

#[test]
fn art_with_a_shops_bleed_is_told_the_amount() {
    let art = |width, height| encoded(&RgbImage::new(width, height), ImageFormat::Png);
    for (width, height, bleed) in [(822, 1122, "0.12in"), (550, 750, "0.125in")] {
        let key = format!("bleed = \"{bleed}\"");
        let run = deck("a.png", art(width, height), "").run("check --strict");
        run.ok().says(&["note", &key]);
        assert_silent(&deck(
            "a.png",
            art(width, height),
            &format!("[pictures.a]\n{key}"),
        ));
    }
    assert_silent(&deck(
        "a.png",
        art(822, 1122),
        "[pictures.a]\nbleed = '0mm'",
    ));
    assert_silent(&deck("a.png", art(745, 1040), ""));
    // A bridge card with bleed has the shape of a camera's photo.
    assert_silent(&deck("a.png", art(600, 900), "size = 'bridge'"));
}

/// A blue card with round corners.
fn scan(outside: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let pixels = RgbaImage::from_fn(745, 1040, |x, y| {
        let across = 36_u32.saturating_sub(x.min(744 - x));
        let down = 36_u32.saturating_sub(y.min(1039 - y));
        let is_card = across * across + down * down <= 36 * 36;
        Rgba(if is_card { [0, 0, 255, 255] } else { outside })
    });
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::DynamicImage::from(pixels);
    pixels.write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn a_scans_round_corners_are_filled_unless_something_lies_under_them() {
    let clear = scan([0; 4], ImageFormat::Png);
    for picture in [&clear, &scan([255; 4], ImageFormat::Jpeg)] {
        let folder = deck("a.dat", picture, "");
        folder.run("export png --shop mpc").ok();
        let card = folder.png("output/t/png-mpc/001-pic.png");
        let palest = card.pixels().map(|pixel| pixel[0]).max();
        assert!(palest < Some(60), "{palest:?}");
    }
    let layout = "[layouts.picture]\nbackground = 'red'\nitems = [{ picture = 'a.png' }]";
    let [.., card] = outputs(&deck("a.png", clear, layout));
    assert_color(&card, 0.008, 0.006, RED);
}

#[test]
fn a_sign_that_would_print_as_a_block_is_a_warning() {
    let with_sign = |picture: &[u8]| {
        let folder = Folder::with_deck("name = 't'\n[[cards]]\nname = 'A'\nrank = 3\nsign = 's'");
        folder.write("s", picture);
        folder
    };
    let svg = |shapes: &str| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'>{shapes}</svg>")
    };
    let square = "<path d='M0 0h8v8H0z'/>";
    let disc = "<circle cx='4' cy='4' r='4'/>";
    let figure = "<path fill='white' d='M4 2 6 6H2z'/>";
    let tile = RgbaImage::from_fn(200, 200, |x, y| {
        let [red, green, blue] = if x < 100 { WHITE } else { BLUE };
        Rgba([red, green, blue, if y < 3 { 0 } else { 255 }])
    });
    let mut bitmap = std::io::Cursor::new(Vec::new());
    tile.write_to(&mut bitmap, ImageFormat::Png).unwrap();

    for picture in [
        svg(&format!("{square}{figure}")).into_bytes(),
        svg(&format!("{disc}{figure}")).into_bytes(),
        bitmap.into_inner(),
    ] {
        let run = with_sign(&picture).run("check --strict");
        run.exits(1).says(&["solid block", "background"]);
    }
    assert_silent(&with_sign(svg(square).as_bytes()));
    assert_silent(&with_sign(svg(figure).as_bytes()));
}

#[test]
fn names_match_however_their_accents_are_stored() {
    let [joined, apart] = ["caf\u{e9}", "cafe\u{301}"];
    for (typed, stored) in [(joined, apart), (apart, joined)] {
        let folder = Folder::with_deck(&format!(
            "name = 't'\nsuits.'{stored}'.color = 'red'\npictures.'{typed}'.rotate = 90\n\
             [[cards]]\nname = 'Pic'\nback = 'none'\nlayout = 'picture'\nsuit = '{typed}'\n\
             '{stored}' = '{stored}'\nart = '{typed}/{typed}.png'"
        ));
        folder.write(&format!("{stored}/{stored}.png"), landscape());
        folder.write(&format!("mine/{stored}.png"), plain(RED, ImageFormat::Png));
        folder.write("mine/art.toml", format!("['{typed}']\nfit = 'contain'"));

        let export = |options: &str| {
            let command = format!("export png --dpi 72 --where {typed}={typed} {options}");
            folder.run(&command).ok();
            let names = folder.names("output/t/png");
            let face = names.iter().find(|name| name.starts_with("001")).unwrap();
            folder.png(&format!("output/t/png/{face}"))
        };
        assert_color(&export(""), 0.2, 0.8, GREEN);
        let card = export("--art mine");
        assert_color(&card, 0.5, 0.5, RED);
        assert_color(&card, 0.5, 0.05, WHITE);
    }
}

#[test]
fn a_picture_that_stops_its_decoder_is_an_error_that_names_it() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    // Two thirds of a colour.
    encoder.set_palette(vec![0, 0]);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[0])
        .unwrap();
    let folder = deck("a.png", file, "");
    folder
        .run("build")
        .exits(1)
        .says(&["cannot read the picture `a.png`", "deck.toml:6"]);

    let svg = "<svg xmlns='http://www.w3.org/2000/svg'><image href='a.png'/></svg>";
    folder
        .write("a.svg", svg)
        .edit("deck.toml", "a.png", "a.svg");
    folder
        .run("check --strict")
        .exits(1)
        .says(&["part of `a.svg`", "`a.png`"]);
}

#[test]
fn a_jpeg_that_gives_a_second_size_is_refused() {
    let mut file = plain(WHITE, ImageFormat::Jpeg);
    let header = memchr::memmem::find(&file, b"\xFF\xC0").unwrap();
    let mut wider = file[header..][..19].to_vec();
    wider[5..9].copy_from_slice(&[0, 8, 9, 0]);
    let end = file.len() - 2;
    file.splice(end..end, wider);
    let run = deck("a.jpg", file, "").run("check").exits(1);
    run.says(&["`a.jpg`", "the file is damaged"]);
}

//! No output stores a part of a photo that it does not show.

use std::io::{Cursor, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hayro::hayro_syntax::object::{Name, Object};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use crate::support::pixels::{RED, encoded, is_near, worst_patch};
use crate::support::{Folder, files_under};

const SIDE: u32 = 200;
const CARD: &str = "output/t/pdf/single-cards.pdf";

/// Red where it is private, given shares of its width and height. The rest has too many colours for
/// a palette, and they tell each place from the others.
fn photo(is_private: impl Fn(f32, f32) -> bool) -> RgbImage {
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        if is_private(x as f32 / SIDE as f32, y as f32 / SIDE as f32) {
            return Rgb(RED);
        }
        Rgb([0, x as u8, y as u8])
    })
}

fn jpeg(is_private: impl Fn(f32, f32) -> bool) -> Vec<u8> {
    encoded(&photo(is_private), ImageFormat::Jpeg)
}

/// A card of one inch square with these items, and then `more` of the deck file.
fn deck(items: &str, more: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\nlayouts.own.items = [{items}]\n{more}\n\
         [[cards]]\nname = 'Pic'\nsize = '25.4x25.4'\nlayout = 'own'\nback = 'none'"
    ))
}

/// Every colour image in a PDF, whether or not a page draws it.
pub fn images_in_pdf(bytes: &[u8]) -> Vec<RgbImage> {
    let file = hayro::hayro_syntax::Pdf::new(bytes.to_vec()).unwrap();
    let mut images = Vec::new();
    for object in file.objects() {
        let Object::Stream(stream) = object else {
            continue;
        };
        let dictionary = stream.dict();
        if dictionary.get::<Name>(b"Filter").as_deref() == Some(b"DCTDecode") {
            images.extend(images_in(&stream.raw_data()));
        } else if dictionary.get::<Name>(b"Subtype").as_deref() == Some(b"Image") {
            let width = dictionary.get(b"Width").unwrap();
            let height = dictionary.get(b"Height").unwrap();
            let samples = stream.decoded().unwrap().to_vec();
            images.extend(RgbImage::from_raw(width, height, samples));
        }
    }
    images
}

/// Every image in a file of any kind that cutdeck writes, without its alpha.
fn images_in(bytes: &[u8]) -> Vec<RgbImage> {
    if bytes.starts_with(b"%PDF") {
        return images_in_pdf(bytes);
    }
    if let Ok(image) = image::load_from_memory(bytes) {
        return vec![image.into_rgb8()];
    }
    let mut images = Vec::new();
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        for index in 0..archive.len() {
            let mut part = Vec::new();
            archive
                .by_index(index)
                .unwrap()
                .read_to_end(&mut part)
                .unwrap();
            images.extend(images_in(&part));
        }
    }
    for embedded in String::from_utf8_lossy(bytes).split(";base64,").skip(1) {
        let encoded = embedded.split(['"', ')']).next().unwrap();
        images.extend(images_in(&BASE64_STANDARD.decode(encoded).unwrap()));
    }
    images
}

fn has_red(images: &[RgbImage]) -> bool {
    let mut pixels = images.iter().flat_map(RgbImage::pixels);
    pixels.any(|pixel| is_near(pixel.0, RED))
}

/// Asserts that the card's PDF stores nothing red, and looks like its PNG, which is painted from the
/// whole photo. Gives the sizes of its images.
#[track_caller]
fn assert_private(folder: &Folder) -> Vec<(u32, u32)> {
    folder.run("export pdf --bleed 0").ok();
    folder.run("export png --dpi 200").ok();
    let images = images_in(&folder.read(CARD));
    assert!(!images.is_empty() && !has_red(&images));

    let printed = folder.pdf(CARD).render(0, 200.2 / 25.4);
    let difference = worst_patch(&printed, &folder.png("output/t/png/001-pic.png"), 20);
    assert!(difference < 8.0, "{difference}");
    images.iter().map(RgbImage::dimensions).collect()
}

#[test]
fn what_is_cropped_off_is_in_no_file() {
    let folder = deck(
        "{ picture = 'a.jpg' }",
        "rules = 'rules.md'\ntheme.art = 'a.jpg'\npictures.a.crop = '0% 0% 60% 100%'",
    );
    folder.write("a.jpg", jpeg(|x, _| x >= 0.6));
    folder.write("rules.md", "# T\n\n![Us](a.jpg)\n\n![Card](card:Pic)\n");
    let large = "--card-size poker";
    folder.run(&format!("build {large}")).ok();
    for format in ["pdf", "docx", "box", "leaflet"] {
        folder.run(&format!("export {format} {large}")).ok();
    }
    folder.run("export cricut").ok();
    for format in ["png", "contact", "tts"] {
        folder.run(&format!("export {format} --dpi 50")).ok();
    }

    let mut with_images = Vec::new();
    for file in files_under(&folder.path("output/t")) {
        let images = images_in(&folder.read(&format!("output/t/{}", file.display())));
        assert!(!has_red(&images), "{}", file.display());
        if !images.is_empty() {
            with_images.push(file.file_name().unwrap().to_str().unwrap().to_owned());
        }
    }
    for name in [
        "cards.pdf",
        "rules.pdf",
        "rules.html",
        "rules.docx",
        "box.pdf",
    ] {
        assert!(with_images.iter().any(|it| it == name), "{name}");
    }
}

#[test]
fn a_window_keeps_only_what_it_frames() {
    let cases = [
        ("width = '50%', fit = 'cover', focus = 'left'", (100, 200)),
        (
            "x = '60%', y = '25%', width = '100%', height = '100%'",
            (80, 150),
        ),
        (
            "width = '50%', fit = 'cover', focus = 'left', rotate = 30",
            (100, 200),
        ),
    ];
    for (keys, size) in cases {
        for format in [ImageFormat::Jpeg, ImageFormat::Png] {
            let folder = deck(&format!("{{ picture = 'a.pic', {keys} }}"), "");
            folder.write("a.pic", encoded(&photo(|x, _| x >= 0.5), format));
            assert_eq!(assert_private(&folder), [size], "{keys}");
        }
    }
}

#[test]
fn a_turned_photo_loses_the_part_that_is_hidden_once_it_is_turned() {
    let settings = "pictures.a = { rotate = 90, crop = '0% 0% 100% 40%' }";
    let folder = deck("{ picture = 'a.jpg' }", settings);
    folder.write("a.jpg", jpeg(|x, _| x >= 0.4));
    assert_eq!(assert_private(&folder), [(80, 200)]);
}

#[test]
fn the_bleed_is_kept_as_far_as_it_is_printed() {
    let folder = deck("{ picture = 'a.jpg', bleed = '0.5in' }", "");
    folder.write("a.jpg", jpeg(|x, _| x < 0.1));
    assert_eq!(assert_private(&folder), [(100, 100)]);
    folder.run("export pdf --bleed 0.25in").ok();
    assert_eq!(images_in(&folder.read(CARD))[0].dimensions(), (150, 150));
}

#[test]
fn corners_outside_a_round_window_are_painted_over() {
    for shape in [
        "shape = 'circle'",
        "shape = 'hex', fit = 'cover'",
        "radius = '12mm'",
    ] {
        let folder = deck(&format!("{{ picture = 'a.jpg', {shape} }}"), "");
        folder.write("a.jpg", jpeg(|x, y| (x - 0.5).hypot(y - 0.5) > 0.55));
        assert_private(&folder);
    }
}

#[test]
fn two_framings_share_one_image_without_what_lies_between_them() {
    let strip = "picture = 'a.jpg', width = '25%', fit = 'cover'";
    let items = format!("{{ {strip}, focus = 'left' }}, {{ {strip}, x = '50%', focus = 'right' }}");
    let folder = deck(&items, "");
    folder.write("a.jpg", jpeg(|x, _| (0.27..0.73).contains(&x)));
    assert_eq!(assert_private(&folder), [(200, 200)]);
}

#[test]
fn a_photo_that_is_not_seen_at_all_is_not_stored() {
    for keys in ["x = '200%', width = '100%'", "opacity = 0"] {
        let items = format!("{{ picture = 'a.jpg' }}, {{ picture = 'b.jpg', {keys} }}");
        let folder = deck(&items, "");
        folder.write("a.jpg", jpeg(|_, _| false));
        folder.write("b.jpg", jpeg(|_, _| true));
        assert_private(&folder);
    }
}

#[test]
fn an_erased_background_is_not_stored_under_the_clear_pixels() {
    let colors = photo(|x, _| x >= 0.5);
    let cutout = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let [red, green, blue] = colors.get_pixel(x, y).0;
        Rgba([red, green, blue, 255 - red])
    });
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(cutout)
        .write_to(&mut png, ImageFormat::Png)
        .unwrap();
    assert_private(deck("{ picture = 'a.png' }", "").write("a.png", png.get_ref()));
    let drawing = in_svg("<image href='a.png' width='100' height='100'/>", "");
    assert_private(drawing.write("a.png", png.get_ref()));
}

#[test]
fn a_jpeg_that_loses_under_a_twentieth_goes_in_untouched_but_for_its_metadata() {
    let plain = jpeg(|_, _| false);
    let segment = |marker: u8, body: &[u8]| {
        [
            &[0xFF, marker][..],
            &(body.len() as u16 + 2).to_be_bytes(),
            body,
        ]
        .concat()
    };
    let from_a_phone = [
        &plain[..2],
        &segment(0xE1, &[b"Exif\0\0PRIVATE", &jpeg(|_, _| true)[..]].concat()),
        &segment(0xE0, b"JFXX\0\x10PRIVATE thumbnail"),
        &segment(0xFE, b"PRIVATE comment"),
        &plain[2..],
        b"\0\0\0\x18ftypmp42 PRIVATE film",
    ]
    .concat();
    let cases = [
        ("96%", "", 200),
        ("94%", "", 188),
        ("100%", "pictures.a.crop = '0% 0% 100% 100%'", 200),
        ("100%", "pictures.a.crop = '0% 0% 99% 100%'", 198),
    ];
    for (width, settings, kept) in cases {
        let item = format!("{{ picture = 'a.jpg', fit = 'cover', width = '{width}' }}");
        let folder = deck(&item, settings);
        folder.write("a.jpg", &from_a_phone);
        assert_eq!(assert_private(&folder)[0].0, kept, "{width} {settings}");
        let pdf = folder.pdf(CARD);
        assert_eq!(pdf.count(&plain), usize::from(kept == SIDE));
        assert_eq!(pdf.count("PRIVATE"), 0);
    }
}

/// A card with a drawing of 100 units square, on a gradient.
fn in_svg(body: &str, more: &str) -> Folder {
    let gradient = "<linearGradient id='g'><stop stop-color='white'/><stop offset='1'/>\
                    </linearGradient><rect width='100' height='100' fill='url(#g)'/>";
    let folder = deck("{ picture = 'drawing.svg' }", more);
    folder.write("drawing.svg", svg(&format!("{gradient}{body}")));
    folder
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{body}</svg>")
}

#[test]
fn a_bitmap_inside_an_svg_is_cut_too() {
    let image = "<image href='a.jpg' width='100' height='100'/>";
    let left = "<rect x='5' width='40' height='100' fill='white'/>";
    let bodies = [
        "<image href='a.jpg' x='55' width='100' height='100'/>".to_owned(),
        "<image href='a.jpg' width='45' height='100' preserveAspectRatio='xMinYMin slice'/>"
            .to_owned(),
        format!("<clipPath id='c'>{left}</clipPath><g clip-path='url(#c)'>{image}</g>"),
        format!(
            "<clipPath id='c' transform='scale(.5)'><circle cx='40' cy='40' r='30'/>\
             <circle cx='40' cy='140' r='30'/></clipPath><g clip-path='url(#c)'>{image}</g>"
        ),
        format!("<mask id='m'>{left}</mask><g mask='url(#m)'>{image}</g>"),
        format!(
            "<pattern id='p' patternUnits='userSpaceOnUse' x='50' width='100' height='100'>{image}\
             </pattern><ellipse cx='72' cy='50' rx='20' ry='45' fill='url(#p)'/>"
        ),
        format!(
            "<pattern id='p' patternUnits='userSpaceOnUse' width='10' height='10'>{image}\
             </pattern><rect width='100' height='100' fill='url(#p)'/>"
        ),
        "<image href='inner.svg' x='55' width='100' height='100'/>".to_owned(),
        format!(
            "<clipPath id='c'>{left}<rect x='55' width='40' height='100' visibility='hidden'/>\
             </clipPath><g clip-path='url(#c)'>{image}</g>"
        ),
    ];
    let stays_as_vectors = [0, 1, 2, 7, 8];
    for (index, body) in bodies.iter().enumerate() {
        let folder = in_svg(body, "");
        folder.write("a.jpg", jpeg(|x, _| x >= 0.5));
        folder.write("inner.svg", svg(image));
        assert_private(&folder);
        let is_vectors = folder.pdf(CARD).count("/ShadingType") > 0;
        assert_eq!(is_vectors, stays_as_vectors.contains(&index), "{body}");
        assert_private(folder.write("drawing.svg", svg(body)));
    }
    let cropped = in_svg(image, "pictures.drawing.crop = '0% 0% 50% 100%'");
    cropped.write("a.jpg", jpeg(|x, _| x >= 0.5));
    assert_eq!(assert_private(&cropped), [(100, 200)]);
}

#[test]
fn a_clip_whose_only_shape_is_hidden_lets_nothing_through() {
    let body = "<clipPath id='c'><rect width='99' height='99' visibility='hidden'/></clipPath>\
                <image href='a.jpg' width='99' height='99' clip-path='url(#c)'/>";
    let folder = in_svg(body, "");
    folder.write("a.jpg", jpeg(|_, _| true));
    folder.run("export pdf").ok();
    assert!(!has_red(&images_in(&folder.read(CARD))));
}

#[test]
fn a_pattern_that_is_cropped_off_or_clear_is_not_stored() {
    let pattern = "<pattern id='p' patternUnits='userSpaceOnUse' width='5' height='5'>\
                   <image href='a.jpg' width='5' height='5'/></pattern>";
    for (keys, more) in [
        ("", "pictures.drawing.crop = '0% 0% 50% 100%'"),
        ("fill-opacity='0'", ""),
    ] {
        let body = format!("{pattern}<rect x='60' width='40' height='100' fill='url(#p)' {keys}/>");
        let folder = in_svg(&body, more);
        folder.write("a.jpg", jpeg(|_, _| true));
        folder.run("export pdf").ok();
        assert!(!has_red(&images_in(&folder.read(CARD))), "{body}");
    }
}

#[test]
fn a_drawing_sheet_shows_only_what_the_card_does() {
    let folder = Folder::with_deck(
        "name = 't'\ncards = [{ name = 'a', art = 'a.jpg', fit = 'cover', focus = 'left', \
         layout = 'picture', size = '40x120mm' }]",
    );
    folder.write("a.jpg", jpeg(|x, _| x >= 0.5));
    folder.run("export drawing").ok();
    let name = folder.names("output/t/drawing").pop().unwrap();
    let images = images_in(&folder.read(&format!("output/t/drawing/{name}")));
    assert!(!images.is_empty() && !has_red(&images));
}

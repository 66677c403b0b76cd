//! `focus = "auto"`: which part of a picture fills its place.

use image::imageops::{blur, rotate270};
use image::{ImageFormat, Rgb, RgbImage};

use crate::support::pixels::{BLUE, GREEN, RED, assert_color, bounds_of, encoded};
use crate::support::{Folder, assert_holds};

const WALL: [u8; 3] = [170, 185, 195];
const PALE: [u8; 3] = [235, 190, 160];
const DARK: [u8; 3] = [110, 70, 48];

/// A wall three times as wide as it is high, with something to be kept or lost.
struct Scene(RgbImage);

impl Scene {
    fn new() -> Self {
        Self(RgbImage::from_pixel(480, 160, Rgb(WALL)))
    }

    fn oval(&mut self, centre: [f32; 2], radii: [f32; 2], color: [u8; 3]) {
        for (x, y, pixel) in self.0.enumerate_pixels_mut() {
            let across = (x as f32 - centre[0]) / radii[0];
            let down = (y as f32 - centre[1]) / radii[1];
            if across * across + down * down <= 1.0 {
                *pixel = Rgb(color);
            }
        }
    }

    fn ball(mut self, x: f32, radius: f32, color: [u8; 3]) -> Self {
        self.oval([x, 80.0], [radius; 2], color);
        self
    }

    /// A head and shoulders. The shirt is as wide as the head, and shows where it went.
    fn person(mut self, x: f32, skin: [u8; 3], shirt: [u8; 3]) -> Self {
        let shade = |share: f32| skin.map(|channel| (f32::from(channel) * share) as u8);
        let hair = [30, 22, 18];
        self.oval([x, 100.0], [11.0, 22.0], shade(0.75));
        self.oval([x, 135.0], [27.0, 22.0], shirt);
        self.oval([x, 60.0], [27.0, 28.0], hair);
        self.oval([x, 73.0], [23.0, 30.0], shade(0.88));
        self.oval([x, 71.0], [19.0, 26.0], skin);
        for side in [-10.0, 10.0] {
            self.oval([x + side, 66.0], [7.0, 5.0], shade(0.75));
            self.oval([x + side, 61.0], [6.5, 1.3], hair);
            self.oval([x + side, 67.0], [4.5, 2.0], [225; 3]);
            self.oval([x + side, 67.0], [2.3, 2.3], hair);
        }
        self.oval([x, 80.0], [5.0, 2.0], shade(0.6));
        self.oval([x, 89.0], [9.0, 3.0], [shade(0.7)[0], 45, 45]);
        self.oval([x, 88.5], [6.0, 1.0], [225; 3]);
        self
    }

    fn photo(&self) -> RgbImage {
        blur(&self.0, 0.8)
    }
}

/// A square card that one picture covers, with these settings for the picture.
fn deck(photo: &RgbImage, settings: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'
         layouts.own.items = [{{ picture = '{{{{ art }}}}', fit = 'cover', focus = 'auto' }}]
         pictures.photo = {{ {settings} }}
         cards = [{{ name = 'Pic', size = '50x50', layout = 'own', back = 'none', art = 'photo.png' }}]"
    ));
    folder.write("photo.png", encoded(photo, ImageFormat::Png));
    folder
}

/// The card as the PDF shows it, and what was said of it.
fn printed(folder: &Folder) -> (RgbImage, String) {
    let run = folder.run("export pdf --bleed 0").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    (pdf.render(0, 3.0), run.stderr)
}

#[track_caller]
fn assert_centred(card: &RgbImage, color: [u8; 3]) {
    let [left, _, right, _] = bounds_of(card, color).expect("it is not on the card");
    let middle = (left + right) / 2.0 / f64::from(card.width());
    assert!((0.42..0.58).contains(&middle), "{middle}");
}

#[test]
fn a_face_of_any_tone_is_kept_before_a_brighter_thing() {
    for skin in [PALE, DARK] {
        let scene = Scene::new()
            .ball(200.0, 60.0, RED)
            .person(390.0, skin, BLUE);
        let (card, said) = printed(&deck(&scene.photo(), ""));
        assert_centred(&card, BLUE);
        assert!(!said.contains("note:"), "{said}");
    }
}

#[test]
fn a_dealt_photo_is_framed_without_being_asked() {
    let folder = deck(&Scene::new().photo(), "");
    folder.edit("deck.toml", ", focus = 'auto'", "");
    let scene = Scene::new().person(390.0, DARK, BLUE);
    folder.write("mine/IMG_1.png", encoded(&scene.photo(), ImageFormat::Png));
    folder.run("export pdf --bleed 0 --photos mine").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    assert_centred(&pdf.render(0, 3.0), BLUE);
}

#[test]
fn the_picture_is_looked_at_once_it_is_turned_and_cropped() {
    let scene = Scene::new()
        .ball(260.0, 60.0, RED)
        .person(390.0, PALE, BLUE);
    let settings = "rotate = 90, crop = '25% 0% 75% 100%'";
    let (card, _) = printed(&deck(&rotate270(&scene.photo()), settings));
    assert_centred(&card, BLUE);
}

#[test]
fn somebody_left_out_gets_a_note_that_its_hint_settles() {
    let scene = Scene::new()
        .person(90.0, PALE, GREEN)
        .person(390.0, DARK, BLUE);
    let shirts = |card: &RgbImage| [GREEN, BLUE].map(|shirt| bounds_of(card, shirt).is_some());

    let (card, said) = printed(&deck(&scene.photo(), ""));
    assert!(matches!(shirts(&card), [true, false] | [false, true]));
    let pieces = [
        "note",
        "photo.png",
        "somebody is left out",
        "fit = \"contain\"",
    ];
    assert_holds(&said, &pieces);

    for (settings, shown) in [
        ("fit = 'contain'", [true, true]),
        ("focus = '30% 50%'", [true, false]),
    ] {
        let (card, said) = printed(&deck(&scene.photo(), settings));
        assert_eq!(shirts(&card), shown);
        assert!(!said.contains("note"), "{said}");
    }
}

#[test]
fn with_no_face_what_stands_out_is_kept_in_a_bitmap_or_an_svg() {
    let folder = deck(&Scene::new().ball(100.0, 40.0, RED).photo(), "");
    assert_centred(&printed(&folder).0, RED);

    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 300 100'>\
               <rect width='300' height='100' fill='white'/>\
               <circle cx='230' cy='50' r='25' fill='red'/></svg>";
    folder
        .write("ball.svg", svg)
        .edit("deck.toml", "photo.png", "ball.svg");
    folder.edit("deck.toml", "pictures.photo", "pictures.ball");
    assert_centred(&printed(&folder).0, RED);
}

#[test]
fn a_picture_of_any_shape_can_be_looked_at() {
    for (width, height) in [(1, 2), (3000, 1), (4, 900), (2000, 100)] {
        let stripes = RgbImage::from_fn(width, height, |x, y| {
            Rgb(if (x / 40 + y / 40) % 2 == 0 {
                RED
            } else {
                BLUE
            })
        });
        deck(&stripes, "").run("check").ok();
    }
}

#[test]
fn auto_is_for_any_focus_but_not_for_an_anchor() {
    let photo = Scene::new().ball(100.0, 40.0, RED).photo();
    let folder = deck(&photo, "focus = 'Auto'");
    folder.edit("deck.toml", "focus = 'auto'", "focus = 'right'");
    assert_centred(&printed(&folder).0, RED);

    let folder = deck(&photo, "");
    folder.edit("deck.toml", "focus = 'auto'", "focus = '{{ focus }}'");
    folder.edit("deck.toml", "name = 'Pic'", "name = 'Pic', focus = 'auto'");
    assert_centred(&printed(&folder).0, RED);

    folder.edit("deck.toml", "focus = 'auto'", "focus = 'atuo'");
    folder
        .run("check")
        .exits(1)
        .says(&["unknown position `atuo`", "auto"]);

    let folder = deck(&photo, "");
    folder.edit("deck.toml", "focus = 'auto'", "anchor = 'auto'");
    folder
        .run("check")
        .exits(1)
        .says(&["unknown position `auto`"]);
}

#[test]
fn whole_in_keeps_everybody_and_fills_the_rest_with_the_photos_colours() {
    let scene = Scene::new()
        .person(90.0, PALE, GREEN)
        .person(390.0, DARK, BLUE);
    let folder = deck(&Scene::new().photo(), "");
    let keys = "focus = 'auto', whole_in = '0% 50% 100% 50%'";
    folder.edit("deck.toml", "focus = 'auto'", keys);
    folder.write("mine/1.png", encoded(&scene.photo(), ImageFormat::Png));
    let run = folder.run("export pdf --bleed 0 --photos mine").ok();
    assert!(!run.stderr.contains("note:"), "{}", run.stderr);
    let card = folder.pdf("output/t/pdf/single-cards.pdf").render(0, 3.0);
    for shirt in [GREEN, BLUE] {
        let [_, top, ..] = bounds_of(&card, shirt).expect("somebody is left out");
        assert!(top > f64::from(card.height()) / 2.0, "{top}");
    }
    assert_color(&card, 0.5, 0.2, WALL);
}

#[test]
fn a_photo_is_shown_whole_only_if_a_face_would_be_covered() {
    let scene = Scene::new().person(240.0, DARK, BLUE).ball(40.0, 30.0, RED);
    for (covered, is_whole) in [("30% 20% 40% 50%", true), ("0% 0% 20% 20%", false)] {
        let folder = deck(&scene.photo(), "");
        let keys = format!("focus = 'auto', whole_in = '0% 0% 100% 100%', covered = '{covered}'");
        folder.edit("deck.toml", "focus = 'auto'", &keys);
        assert_eq!(bounds_of(&printed(&folder).0, RED).is_some(), is_whole);
    }
}

//! Pictures that are stretched or mirrored.

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::Folder;
use crate::support::pixels::{BLUE, GREEN, RED, WHITE, assert_color, encoded};

const YELLOW: [u8; 3] = [255, 255, 0];
/// Top left, top right, bottom left and bottom right.
const QUARTERS: [[u8; 3]; 4] = [RED, GREEN, BLUE, YELLOW];
const QUARTERS_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">
<path d="M0 0h2v1H0z" fill="red"/><path d="M2 0h2v1H2z" fill="green"/>
<path d="M0 1h2v1H0z" fill="blue"/><path d="M2 1h2v1H2z" fill="yellow"/></svg>"#;

fn quarters(width: u32, height: u32) -> Vec<u8> {
    let color = |x, y| Rgb(QUARTERS[(x * 2 / width + y * 2 / height * 2) as usize]);
    encoded(&RgbImage::from_fn(width, height, color), ImageFormat::Png)
}

/// One card that is all `art`, with more keys for its item and for the picture.
fn deck(art: &str, item: &str, settings: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 'T'\n[pictures.a]\n{settings}\n\
         [layouts.all]\nitems = [{{ picture = '{{{{ art }}}}', {item} }}]\n\
         [[cards]]\nname = 'A'\nlayout = 'all'\nart = '{art}'\n"
    ));
    folder.write("a.png", quarters(1200, 600));
    folder.write("a.svg", QUARTERS_SVG);
    folder
}

/// The card with 3 mm of bleed, from a PDF whose page is just that and from a PNG.
fn printed(folder: &Folder) -> [RgbImage; 2] {
    let build = "build --only cards --paper 69.5x94.9mm --margin 0 --bleed 3mm --marks none";
    folder.run(build).ok();
    folder.run("export png --bleed 3mm --dpi 60").ok();
    let pictures = folder.names("output/t/png");
    let front = pictures.iter().find(|name| name.ends_with("-a.png"));
    let front = front.unwrap_or_else(|| panic!("{pictures:?}"));
    let png = folder.png(&format!("output/t/png/{front}"));
    [folder.pdf("output/t/cards.pdf").render(0, 2.0), png]
}

/// Asserts the colour of each quarter of the card, in its bleed and near its middle.
#[track_caller]
fn assert_quarters(folder: &Folder, expected: [[u8; 3]; 4]) {
    for card in printed(folder) {
        for near in [0.02, 0.45] {
            let far = 1.0 - near;
            let places = [(near, near), (far, near), (near, far), (far, far)];
            for ((x, y), color) in places.into_iter().zip(expected) {
                assert_color(&card, x, y, color);
            }
        }
    }
}

#[test]
fn a_stretched_picture_fills_its_box_and_its_bleed() {
    assert_quarters(&deck("a.png", "fit = 'stretch'", ""), QUARTERS);
    assert_quarters(&deck("a.svg", "", "fit = 'stretch'"), QUARTERS);
}

#[test]
fn a_card_can_stretch_its_picture_and_none_of_it_is_cut_off() {
    let folder = Folder::with_deck(
        "name = 'T'\n[[cards]]\nname = 'A'\nlayout = 'picture'\nart = 'a.png'\nfit = 'stretch'",
    );
    let striped = |x, _| Rgb(if x < 120 { RED } else { WHITE });
    let picture = RgbImage::from_fn(1200, 600, striped);
    folder.write("a.png", encoded(&picture, ImageFormat::Png));
    for card in printed(&folder) {
        assert_color(&card, 0.1, 0.5, RED);
        assert_color(&card, 0.16, 0.5, WHITE);
    }
    let found = folder.run("check --json").ok().json();
    assert_eq!(found["diagnostics"], serde_json::json!([]));
}

#[test]
fn a_stretched_picture_is_judged_and_resampled_in_each_direction() {
    let folder = deck("a.png", "fit = 'stretch'", "");
    folder.write("a.png", quarters(750, 350));
    folder.run("check --strict").exits(1).says(&["100 dpi"]);

    folder.write("a.png", quarters(750, 3500));
    folder.run("build --only cards").ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    assert_eq!((pdf.count("/Width 750"), pdf.count("/Height 1575")), (1, 1));
}

#[test]
fn a_picture_is_mirrored_by_its_item_and_by_its_settings_in_turn() {
    let stretch = "fit = 'stretch'";
    let across = "mirror = 'horizontal'";
    let folder = deck("a.png", across, stretch);
    assert_quarters(&folder, [GREEN, RED, YELLOW, BLUE]);
    let folder = deck("a.svg", stretch, "mirror = 'vertical'");
    assert_quarters(&folder, [BLUE, YELLOW, RED, GREEN]);
    let folder = deck("a.png", across, "fit = 'cover'\nmirror = 'both'");
    assert_quarters(&folder, [BLUE, YELLOW, RED, GREEN]);
}

#[test]
fn a_crop_and_a_focus_are_measured_before_mirroring() {
    let left_half = [RED, RED, BLUE, BLUE];
    let across = "mirror = 'horizontal'";
    let focused = "fit = 'cover', focus = 'left'";
    assert_quarters(&deck("a.png", focused, across), left_half);
    let folder = deck("a.png", across, "fit = 'cover'\nfocus = 'left'");
    assert_quarters(&folder, left_half);
    let cropped = format!("{across}\ncrop = '0% 0% 50% 100%'");
    let folder = deck("a.png", "fit = 'stretch'", &cropped);
    assert_quarters(&folder, left_half);
    assert_eq!(folder.pdf("output/t/cards.pdf").count("/Width 600"), 1);
}

#[test]
fn a_misspelt_mirror_is_an_error() {
    let run = deck("a.png", "mirror = 'horizontl'", "").run("check");
    run.exits(1).says(&["did you mean `horizontal`?"]);
}

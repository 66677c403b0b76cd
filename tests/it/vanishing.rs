//! Things that could be left off a print with no word, and must not be.

use image::{ImageFormat, Rgba, RgbaImage};

use crate::fonts::{assert_quiet, printed};
use crate::support::Folder;
use crate::support::font::{Ink, TestFont};
use crate::support::pixels::{WHITE, assert_color, bounds_where, plain};

/// One card, two inches square, with these items.
fn card(items: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'
        card = {{ size = '50.8x50.8', layout = 'own', back = 'none' }}
        cards = [{{ name = 'One' }}]
        layouts.own.items = [{items}]
        "
    ))
}

fn card_of_svg(body: &str) -> Folder {
    let folder = card("{ picture = 'a.svg' }");
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>{body}</svg>");
    folder.write("a.svg", svg);
    folder
}

/// The card from the PDF, 254 pixels square.
fn saving_ink(folder: &Folder) -> image::RgbImage {
    folder.run("export pdf --bleed 0 --edition ink-saver").ok();
    let pdf = folder.pdf("output/t-ink-saver/pdf/single-cards.pdf");
    pdf.render(0, 5.0)
}

/// How many dark lines a cut down the middle of the picture crosses.
fn lines_crossed(picture: &image::RgbImage) -> usize {
    let is_dark = |y| picture.get_pixel(picture.width() / 2, y)[0] < 100;
    let rows = 1..picture.height();
    rows.filter(|&y| is_dark(y) && !is_dark(y - 1)).count()
}

const DISC: &str = "<circle cx='5' cy='5' r='3' fill='#EB5A3C'/>";

#[test]
fn ink_saver_outlines_a_fill_that_no_line_goes_round() {
    let legs = "<path d='M1 9L3 6M9 9L7 6M1 2L3 4' stroke='#B8342F'/>";
    let picture = saving_ink(&card_of_svg(&format!("{DISC}{legs}")));
    assert_eq!(lines_crossed(&picture), 2);

    let ring = "<circle cx='5' cy='5' r='4' fill='none' stroke='black' stroke-width='.2'/>";
    let shaded = saving_ink(&card_of_svg(&format!("{DISC}{ring}")));
    assert_eq!(lines_crossed(&shaded), 2, "shading is not outlined");
}

#[test]
fn ink_saver_makes_line_art_of_a_drawing_with_a_translucent_part() {
    let gleam = "<circle cx='4' cy='4' r='.5' fill='gold' opacity='.5'/>";
    let picture = saving_ink(&card_of_svg(&format!("{DISC}{gleam}")));
    assert_eq!(lines_crossed(&picture), 2);
    assert_color(&picture, 0.5, 0.6, WHITE);
}

#[test]
fn ink_saver_does_not_take_a_shape_that_is_scaled_down_for_the_ground() {
    let tile = "<rect x='4' y='4' width='12' height='12' transform='scale(.5)' fill='#666'/>";
    let ring = "<circle cx='5' cy='5' r='4.5' fill='none' stroke='black' stroke-width='.2'/>";
    let picture = saving_ink(&card_of_svg(&format!("{tile}{ring}")));
    assert_eq!(picture.get_pixel(127, 127).0, [228; 3]);
}

fn white_png(alpha: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let picture = RgbaImage::from_fn(600, 600, |x, y| Rgba([255, 255, 255, alpha(x, y)]));
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn ink_saver_outlines_a_white_icon_but_not_a_veil() {
    let is_inside = |at| (150..450).contains(&at);
    let square = white_png(|x, y| if is_inside(x) && is_inside(y) { 255 } else { 0 });
    let folder = card("{ picture = 'a.png' }");
    folder.write("a.png", &square);
    assert_eq!(lines_crossed(&saving_ink(&folder)), 2);

    folder.write("a.png", white_png(|_, y| (y * 255 / 600) as u8));
    assert_eq!(
        bounds_where(&saving_ink(&folder), |[red, ..]| red < 250),
        None
    );

    let in_text = card("{ text = '{a}', size = '40pt', align = 'center', valign = 'middle' }");
    in_text.edit("deck.toml", "cards =", "icons.a = 'a.png'\ncards =");
    in_text.write("a.png", &square);
    assert_eq!(lines_crossed(&saving_ink(&in_text)), 1);
}

#[test]
fn an_icon_at_a_variation_selector_prints_when_it_is_the_whole_text() {
    let font = TestFont::of(&[('A', Ink::Bar(200)), ('\u{fe0f}', Ink::Bar(600))]);
    for (text, width) in [("\u{fe0f}", 60.0), ("A\u{fe0f}", 20.0)] {
        let item = format!("{{ text = '{text}', font = 'own', size = '10mm', padding = '9mm' }}");
        let folder = card(&item);
        folder.edit("deck.toml", "cards =", "fonts.own = 'own.ttf'\ncards =");
        folder.write("own.ttf", font.bytes());
        let picture = printed(&folder).render(0, 10.0);
        let [left, _, right, _] = bounds_where(&picture, |[red, ..]| red < 128).unwrap();
        assert!((right - left - width).abs() <= 2.0, "{left} to {right}");
    }
}

#[test]
fn a_contact_sheet_abridges_a_long_name() {
    let folder = card("{ text = 'a', padding = '9mm' }");
    let name = "What is the most important thing to do in the top-down approach to learning?";
    folder.edit("deck.toml", "One", name);
    folder.run("export contact --dpi 254").ok();
    let sheet = folder.png("output/t/contact/contact-1.png");
    let caption = image::imageops::crop_imm(&sheet, 0, 370, sheet.width(), 60).to_image();
    let [left, top, right, bottom] = bounds_where(&caption, |[red, ..]| red < 128).unwrap();
    assert!(right - left > 150.0 && right - left <= 240.0);
    assert!(bottom - top > 35.0, "it has two lines");
}

#[test]
fn text_that_is_partly_covered_gets_a_note() {
    let text =
        "{ text = 'Only got a few coins in my pocket', x = '4mm', y = '20mm', size = '7pt' }";
    let cover = "{ fill = '#eee', x = '12mm', y = '15mm', width = '10mm', height = '15mm' }";
    let run = card(&format!("{text}, {cover}")).run("check --strict");
    run.ok().says(&["note", "part of a text is hidden"]);
    assert_quiet(card(&format!("{cover}, {text}")).run("check"));

    let rule = "{ fill = 'black', x = '4mm', y = '21.4mm', width = '40mm', height = '0.3mm' }";
    assert_quiet(card(&format!("{text}, {rule}")).run("check"));
}

#[test]
fn a_bitmap_in_an_svg_is_neither_behind_nor_over_text_that_is_beside_it() {
    let picture = "{ picture = 'a.svg' }";
    let text = "{ text = 'Dark words', x = '5mm', y = '5mm', width = '30mm', height = '8mm' }";
    for items in [format!("{picture}, {text}"), format!("{text}, {picture}")] {
        let folder = card(&items);
        folder.write("black.png", plain([0; 3], ImageFormat::Png));
        folder.write(
            "a.svg",
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'>\
             <image href='black.png' x='8' y='8' width='2' height='2'/></svg>",
        );
        assert_quiet(folder.run("check"));
    }
}

#[test]
fn an_outlined_letter_is_stored_once() {
    let size_with = |keys: &str| {
        let words = "{{ n }}: how quickly daft jumping zebras vex the wizard";
        let folder = card(&format!("{{ text = '{words}', padding = '6mm', {keys} }}"));
        folder.edit("deck.toml", "'One'", "'One', each = { n = '1..60' }");
        folder.run("export pdf").ok();
        folder.read("output/t/pdf/single-cards.pdf").len()
    };
    let outlined = size_with("size = '11pt', outline = 'gold'");
    let plain = size_with("size = '11pt'");
    assert!(outlined < plain * 4, "{outlined} bytes against {plain}");
}

#[test]
fn a_font_that_an_svg_lacks_can_be_given_as_a_fallback() {
    let folder = card_of_svg("<text y='8' font-size='5' font-family='Bars'>A</text>");
    let run = folder.run("check").ok();
    run.says(&["Bars", "another stands in for it in `a.svg`", "`fallback`"]);
    folder.edit(
        "deck.toml",
        "cards =",
        "fonts.fallback = ['own.ttf']\ncards =",
    );
    folder.write("own.ttf", TestFont::of(&[('A', Ink::Bar(900))]).bytes());
    assert_quiet(folder.run("check"));
}

//! The Print Then Cut pictures of `export cricut`.

use std::ops::Range;

use image::RgbaImage;

use crate::support::Folder;

/// Card `n` has a red of ten times that, and its back a blue of the same.
fn deck(cards: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\nlayouts.tone.background = 'rgb({{{{ n * 10 }}}},0,0)'\n\
         layouts.answer.background = 'rgb(0,0,{{{{ n * 10 }}}})'\nlayouts.blank = {{}}\n\
         [card]\nname = '{{{{ n }}}}'\nlayout = 'tone'\nback = 'blank'\n[[cards]]\n{cards}"
    ))
}

fn picture(folder: &Folder, stem: &str) -> RgbaImage {
    let path = folder.path(&format!("output/t/cricut/{stem}.png"));
    image::open(path).unwrap().into_rgba8()
}

/// The stretches of a line of pixels that are not clear.
fn stretches(alphas: impl Iterator<Item = u8>) -> Vec<Range<u32>> {
    let mut found: Vec<Range<u32>> = Vec::new();
    for (at, _) in (0..).zip(alphas).filter(|(_, alpha)| *alpha > 0) {
        match found.last_mut() {
            Some(last) if last.end == at => last.end += 1,
            _ => found.push(at..at + 1),
        }
    }
    found
}

fn across(picture: &RgbaImage, y: u32) -> Vec<Range<u32>> {
    stretches((0..picture.width()).map(|x| picture.get_pixel(x, y)[3]))
}

fn down(picture: &RgbaImage, x: u32) -> Vec<Range<u32>> {
    stretches((0..picture.height()).map(|y| picture.get_pixel(x, y)[3]))
}

/// A tenth of one channel in the middle of each card, in reading order.
fn numbers(picture: &RgbaImage, channel: usize) -> Vec<u8> {
    let mut found = Vec::new();
    for row in down(picture, 100) {
        let y = row.start.midpoint(row.end);
        for card in across(picture, y) {
            found.push(picture.get_pixel(card.start.midpoint(card.end), y)[channel] / 10);
        }
    }
    found
}

#[test]
fn six_poker_cards_lie_apart_on_a_clear_ground_at_300_dpi() {
    let folder = deck("each.n = '1..6'");
    for paper in ["a4", "letter", "11x8.5in"] {
        let run = folder.run(&format!("export cricut --paper {paper}"));
        run.ok().prints(&["sheet-1: 7.140 in (18.136 cm)"]);
        let sheet = picture(&folder, "sheet-1");
        assert_eq!(sheet.dimensions(), (2142, 2334));
        assert_eq!(across(&sheet, 300), [0..1050, 1092..2142]);
        assert_eq!(down(&sheet, 300), [0..750, 792..1542, 1584..2334]);
        assert_eq!(sheet.get_pixel(1092, 1000).0, [40, 0, 0, 255]);
    }
    let file = std::io::Cursor::new(folder.read("output/t/cricut/sheet-1.png"));
    let reader = png::Decoder::new(file).read_info().unwrap();
    let dots = reader.info().pixel_dims.unwrap();
    assert_eq!((dots.xppu, dots.yppu), (11811, 11811));
    // A card that paints nothing is still white paper, or it would not be cut.
    assert_eq!(picture(&folder, "backs-1").get_pixel(500, 300).0, [255; 4]);
}

#[test]
fn corners_are_cut_to_the_radius_and_keep_their_colour() {
    let folder = deck("n = 20");
    // A corner of radius r is 0.293 r deep, along each side.
    for (option, depth) in [("", 11), ("--radius 0", 0), ("--radius 0.5in", 44)] {
        folder.run(&format!("export cricut {option}")).ok();
        let sheet = picture(&folder, "sheet-1");
        let first = (0..).find(|&at| sheet.get_pixel(at, at)[3] > 128);
        assert_eq!(first, Some(depth), "{option}");
        let mut edge = sheet.pixels().filter(|pixel| pixel[3] > 60);
        assert!(edge.all(|pixel| pixel[0].abs_diff(200) < 5 && pixel[1] == 0));
    }
}

#[test]
fn every_copy_is_there_with_its_back_and_a_short_sheet_is_as_wide_as_the_rest() {
    let folder = deck("each.n = '1..7'\nback = 'answer'");
    let run = folder.run("export cricut").ok();
    run.prints(&[
        "sheet-1 to sheet-2: 7.140 in",
        "backs-1 to backs-2: 7.140 in",
    ]);
    for (stem, channel) in [("sheet", 0), ("backs", 2)] {
        let sheets = [1, 2].map(|number| picture(&folder, &format!("{stem}-{number}")));
        assert_eq!(numbers(&sheets[0], channel), [1, 2, 3, 4, 5]);
        assert_eq!(numbers(&sheets[1], channel), [6, 7]);
        assert_eq!(sheets[1].dimensions(), (2142, 750));
    }
    std::fs::remove_dir_all(folder.path("output")).unwrap();
    folder.run("export cricut --where n=2,5 --copies 2").ok();
    assert_eq!(numbers(&picture(&folder, "sheet-1"), 0), [2, 2, 5, 5]);
}

#[test]
fn a_short_row_is_spread_to_the_full_width() {
    let folder = deck("each.n = '1..14'\nsize = 'mini'\nback = 'none'");
    let run = folder.run("export cricut --paper letter").ok();
    run.prints(&["sheet-1 to sheet-2: 7.420 in"]);
    assert_eq!(
        across(&picture(&folder, "sheet-2"), 300),
        [0..525, 1701..2226]
    );
}

#[test]
fn sheets_of_one_back_are_one_picture() {
    let folder = deck("n = 1\ncount = 12\n[[cards]]\nn = 2\nback = 'none'");
    let run = folder.run("export cricut").ok();
    run.prints(&[
        "3 sheets of A4",
        "backs-1: 7.140 in (18.136 cm); print and cut 2 times",
    ]);
    assert!(!folder.has("output/t/cricut/backs-2.png"));
}

#[test]
fn each_size_stays_clear_of_the_corners_and_is_told_its_own_width() {
    let sizes = "['mini', 'tarot', 'jumbo', '63x88mm', '3.5x2.5in']";
    let folder = deck(&format!(
        "n = 1\ncount = 2\nback = 'none'\neach.size = {sizes}"
    ));
    let areas = [("a4", [2160, 3186]), ("letter", [2232, 2982])];
    for (paper, [most_across, most_down]) in areas {
        let run = folder.run(&format!("export cricut --paper {paper}")).ok();
        for number in 1..=5 {
            let sheet = picture(&folder, &format!("sheet-{number}"));
            let (width, height) = sheet.dimensions();
            assert_eq!(numbers(&sheet, 0), [1, 1]);
            assert!(width <= most_across && height <= most_down);
            assert!(width <= most_across - 600 || height <= most_down - 600);
            let row = across(&sheet, 100);
            assert_eq!((row[0].start, row[row.len() - 1].end), (0, width));
            let said = format!("sheet-{number}: {:.3} in", f64::from(width) / 300.0);
            assert!(run.stdout.contains(&said), "{said}: {}", run.stdout);
        }
    }
}

#[test]
fn other_paper_and_a_card_too_large_are_refused_with_a_way_out() {
    let folder = deck("n = 1\nsize = '7.4x7.4in'");
    let refused = |options: &str| folder.run(&format!("export cricut {options}")).exits(1);
    refused("--paper a5").says(&["only for A4 and Letter paper, not A5", "--paper a4"]);
    refused("--paper a4").says(&["too large for Print Then Cut", "fits with --paper letter"]);
    refused("--card-size 8x8in").says(&["too large for Print Then Cut"]);
    assert!(!folder.has("output/t/cricut"));
    folder.run("export cricut --paper letter").ok();
}

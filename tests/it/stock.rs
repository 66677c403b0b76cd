//! Sheets for a Silhouette, pre-cut sheets and small papers, rendered and measured.

use image::{RgbImage, imageops};

use crate::support::pdf::Pdf;
use crate::support::pixels::{BLUE, RED, WHITE, bounds_where, is_near};
use crate::support::{Folder, assert_holds};

const DOTS: f64 = 10.0;

/// Red cards with blue backs. The colours run into the bleed.
fn deck(sizes: &[&str], count: usize) -> Folder {
    let mut text = "name = 't'\n[card]\nlayout = 'f'\nback = 'b'\n".to_owned();
    for (name, color) in [("f", "#f00"), ("b", "#00f")] {
        text += &format!(
            "[layouts.{name}]\nbackground = '{color}'\n\
             items = [{{ anchor = 'center', width = '5mm', height = '5mm', fill = '{color}' }}]\n"
        );
    }
    for size in sizes {
        text += &format!("[[cards]]\nname = '{size}'\nsize = '{size}'\ncount = {count}\n");
    }
    Folder::with_deck(&text)
}

fn first_page(folder: &Folder, file: &str) -> RgbImage {
    folder.pdf(&format!("output/t/{file}.pdf")).render(0, DOTS)
}

/// Left, top, right and bottom, in millimetres, of the cards of this colour. They are large, so it
/// is enough to look along a line in every inch.
fn bounds(page: &RgbImage, color: [u8; 3]) -> [f64; 4] {
    let span = |length: u32, lines: u32, pixel: &dyn Fn(u32, u32) -> [u8; 3]| {
        let has_color = |&at: &u32| {
            (0..lines)
                .step_by(254)
                .any(|line| is_near(pixel(at, line), color))
        };
        let first = (0..length).find(has_color).expect("some of that colour");
        let last = (0..length).rfind(has_color).unwrap();
        [first, last + 1].map(|at| f64::from(at) / DOTS)
    };
    let (width, height) = page.dimensions();
    let [left, right] = span(width, height, &|x, y| page.get_pixel(x, y).0);
    let [top, bottom] = span(height, width, &|y, x| page.get_pixel(x, y).0);
    [left, top, right, bottom]
}

/// Whether any dark line shows among the red cards, within an inch of the first one's far corner.
fn has_cut_mark(page: &RgbImage, corner: [f64; 2]) -> bool {
    let [x, y] = corner.map(|side| (side * DOTS) as u32 - 254);
    let patch = imageops::crop_imm(page, x, y, 508, 508).to_image();
    patch.pixels().any(|pixel| pixel.0[0] < 200)
}

/// Asserts that the first page holds each of `pieces`, whichever way they run.
#[track_caller]
fn assert_reads(pdf: &Pdf, pieces: &[&str]) {
    let letters = pdf.letters(0).into_iter().map(|letter| letter.text);
    let text = letters.collect::<String>().replace(' ', "");
    for piece in pieces {
        assert_holds(&text, &[&piece.replace(' ', "")]);
    }
}

#[track_caller]
fn assert_close(found: [f64; 4], wanted: [f64; 4]) {
    let is_close = found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.2);
    assert!(is_close, "{found:?} is not {wanted:?}");
}

/// What a corner of the page holds.
#[derive(Clone, Copy)]
enum Mark {
    Square,
    Angle,
    Nothing,
}

impl Mark {
    /// Whether there is ink this far from the paper's corner, with the outline moved out by `slack`.
    fn covers(self, [x, y]: [f64; 2], inset: f64, length: f64, slack: f64) -> bool {
        let within = |at: f64, end: f64| (inset - 0.5 - slack..inset + end + slack).contains(&at);
        match self {
            Self::Square => within(x, 5.5) && within(y, 5.5),
            Self::Angle => {
                (within(x, length) && within(y, 0.5)) || (within(x, 0.5) && within(y, length))
            }
            Self::Nothing => false,
        }
    }
}

/// Clockwise from the top left.
const THREE: [Mark; 4] = [Mark::Square, Mark::Angle, Mark::Nothing, Mark::Angle];

/// Each corner, as far as the end of the arms, holds its mark in black and is otherwise white.
#[track_caller]
fn assert_marks(page: &RgbImage, marks: [Mark; 4], inset: f64, length: f64) {
    let side = ((inset + length + 0.3) * DOTS) as u32;
    for (corner, mark) in marks.into_iter().enumerate() {
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let right = page.width() - 1 - x;
            let bottom = page.height() - 1 - y;
            let (across, down) = [(x, y), (right, y), (right, bottom), (x, bottom)][corner];
            let color = page.get_pixel(across, down).0;
            let at = [x, y].map(|pixel| (f64::from(pixel) + 0.5) / DOTS);
            if mark.covers(at, inset, length, -0.16) {
                assert!(
                    is_near(color, [0; 3]),
                    "no ink at {at:?} of corner {corner}"
                );
            } else if !mark.covers(at, inset, length, 0.16) {
                assert!(is_near(color, WHITE), "ink at {at:?} of corner {corner}");
            }
        }
    }
}

#[test]
fn eight_poker_cards_lie_between_silhouette_marks() {
    let folder = deck(&["poker"], 8);
    for (paper, [w, h], length) in [("Letter", [279.4, 215.9], 7.2), ("A4", [297.0, 210.0], 8.4)] {
        let settings = format!("3 marks, inset 10 mm, length {length} mm, thickness 1 mm");
        let run = folder.run(&format!("build --marks silhouette --paper {paper}"));
        let run = run.ok().prints(&["8 cards on 1 sheet", &settings]);
        assert_holds(&run.stdout, &[&format!("{paper}, landscape")]);
        assert_eq!(run.stderr, "");
        let pdf = folder.pdf("output/t/cards.pdf");
        assert_reads(&pdf, &[&settings, "sheet 1 of 1", "100 mm"]);

        let front = first_page(&folder, "cards");
        assert_marks(&front, THREE, 10.0, length);
        let back = first_page(&folder, "backs");
        assert_marks(&back, [Mark::Nothing; 4], 10.0, length);
        // Four across and two down, 1.25 mm apart, with 1/8 in of bleed round them all.
        let [x, y] = [(w - 264.1) / 2.0, (h - 185.4) / 2.0];
        assert_close(bounds(&front, RED), [x, y, w - x, h - y]);
        assert_close(bounds(&back, BLUE), [x, y, w - x, h - y]);
        assert!(!has_cut_mark(&front, [x + 66.5, y + 92.5]));
        // Even beside a mark, a card keeps half of the gap.
        let [column, row] = [x, y].map(|at| ((at + 2.8) * DOTS) as u32);
        assert!(is_near(front.get_pixel(column, row).0, RED));
    }
    folder.run("build --marks silhouette-4").ok();
    assert_marks(&first_page(&folder, "cards"), [Mark::Angle; 4], 10.0, 8.4);
}

#[test]
fn the_outer_bleed_leaves_room_for_the_settings_inside_a_wide_margin() {
    let folder = deck(&["poker"], 8);
    let build = "build --marks silhouette --paper a4 --margin 12";
    folder.run(build).ok().prints(&["8 cards on 1 sheet"]);
    // The cards start 19.625 mm in, and the label and the settings take 3 mm each.
    let [left, ..] = bounds(&first_page(&folder, "cards"), RED);
    assert!((left - 18.0).abs() < 0.2, "{left}");
}

#[test]
fn every_sheet_has_the_marks_that_json_gives() {
    for (sizes, options) in [
        (&["tarot", "poker"][..], "--paper letter"),
        (&["mini"], "--bleed 3 --margin 12"),
        (&["square"], "--orientation portrait --gap 6,2"),
        (&["poker"], "--paper a5"),
        (&["poker"], "--grid 3x2"),
        (&["poker"], "--origin 30,12"),
    ] {
        let folder = deck(sizes, 8);
        let options = format!("--marks silhouette --sides none {options}");
        let json = folder
            .run(&format!("check --strict --json {options}"))
            .ok()
            .json();
        let setting = |name: &str| json["decks"][0]["registration"][name].as_f64().unwrap();
        folder.run(&format!("build {options}")).ok();
        let pdf = folder.pdf("output/t/cards.pdf");
        assert_reads(&pdf, &["thickness 1 mm"]);
        for page in [0, pdf.pages() - 1] {
            let page = pdf.render(page, DOTS);
            assert_marks(&page, THREE, setting("inset_mm"), setting("length_mm"));
        }
    }
}

#[test]
fn a_printer_profile_keeps_a_marked_page_upright() {
    let folder = deck(&["poker"], 8);
    folder
        .run("calibrate --save home --top 1 --middle 0 --bottom 1")
        .ok();
    let run = folder.run("build --marks silhouette --printer home").ok();
    assert_eq!(run.prints(&["A4, portrait", "on 1 sheet"]).stderr, "");
    assert_marks(&first_page(&folder, "cards"), THREE, 10.0, 8.4);
}

#[test]
fn backs_meet_fronts_on_marked_and_off_centre_sheets() {
    let folder = deck(&["poker"], 3);
    for (options, is_portrait) in [
        ("--marks silhouette", false),
        ("--grid 2x2 --origin 12,30 --gap 5,2", true),
    ] {
        for flip in ["long", "short"] {
            folder.run(&format!("build {options} --flip {flip}")).ok();
            let back = first_page(&folder, "backs");
            let [left, top, right, bottom] = bounds(&back, BLUE);
            let [w, h] = [back.width(), back.height()].map(|side| f64::from(side) / DOTS);
            let through = if is_portrait == (flip == "long") {
                [w - right, top, w - left, bottom]
            } else {
                [left, h - bottom, right, h - top]
            };
            assert_close(through, bounds(&first_page(&folder, "cards"), RED));
        }
    }
}

#[test]
fn cards_either_way_up_fill_avery_5371() {
    for size in ["3.5x2in", "2x3.5in"] {
        let folder = deck(&[size], 10);
        for options in [
            "--grid 2x5 --origin 0.75in,0.5in",
            "--grid 2x5",
            "--origin 0.75in,0.5in",
        ] {
            let run = folder.run(&format!("build --paper letter --bleed 0 {options}"));
            assert_eq!(run.ok().prints(&["10 cards on 1 sheet"]).stderr, "");
            let page = first_page(&folder, "cards");
            assert_close(bounds(&page, RED), [19.05, 12.7, 196.85, 266.7]);
            assert!(!has_cut_mark(&page, [107.95, 63.5]));
        }
    }
}

#[test]
fn bleed_moves_no_pre_cut_card() {
    let folder = deck(&["3.5x2in"], 10);
    let line = "build --paper letter --grid 2x5 --origin 0.75in,0.5in --bleed 1";
    folder.run(line).ok().says(&["note", "--gap 2mm"]);
    let page = first_page(&folder, "cards");
    assert_close(bounds(&page, RED), [18.05, 11.7, 197.85, 267.7]);
    assert_eq!(
        folder
            .run(&format!("{line} --gap 2mm --margin 4"))
            .ok()
            .stderr,
        ""
    );
}

#[test]
fn a_grid_in_a_corner_has_its_label_and_ruler_in_the_wide_margin() {
    let folder = deck(&["poker"], 4);
    folder.run("build --grid 2x2 --origin 7,7").ok();
    for file in ["cards", "backs"] {
        let pdf = folder.pdf(&format!("output/t/{file}.pdf"));
        assert_reads(&pdf, &["sheet 1 of 1", "100 mm"]);
        let is_clear = |y: f64| (190.0..290.65).contains(&y);
        assert!(pdf.letters(0).iter().all(|letter| is_clear(letter.y)));
    }
}

#[test]
fn a_grid_that_does_not_suit_says_what_would() {
    let folder = deck(&["3.5x2in"], 10);
    let check = |options: &str| folder.run(&format!("check --strict --paper letter {options}"));
    check("--grid 3x5 --origin 0.75in,0.5in")
        .exits(1)
        .says(&["error", "3 x 5", "with --grid 2x5"]);
    check("--origin 8in,1in")
        .exits(1)
        .says(&["does not fit on Letter"]);
    check("--grid 2x5 --origin 4,12")
        .exits(1)
        .says(&["warning", "within 4 mm", "--margin 4"]);
    check("--grid 2x5 --origin 4,12 --margin 4").ok();
    check("--grid 2x5 --back-offset 30,0")
        .exits(1)
        .says(&["off the paper"]);
    check("--grid 1x1 --origin 11,11 --marks silhouette")
        .exits(1)
        .says(&["between the marks"]);

    let mixed = deck(&["poker", "mini"], 1);
    mixed.run("check --grid 2x2").exits(1).says(&[
        "one size",
        "--where",
        "--card-size 63.5x88.9mm",
    ]);
    mixed.run("check --grid 2x2 --where size=mini").ok();
    mixed.run("check --grid 2x2 --card-size 63.5x88.9mm").ok();
}

#[test]
fn options_that_cannot_be_meant_are_refused() {
    let folder = deck(&["poker"], 1);
    for (options, message) in [
        ("--marks silhouette --sides fold", "hide the marks"),
        ("--grid 2x2 --sides fold", "not folded"),
        ("--grid 0x5", "from 1 to 500"),
        ("--grid 10", "columns x rows"),
        ("--origin 5", "two lengths"),
        ("--origin 0.75,0.5in", "each length its unit"),
        ("--gap 1,2,3", "two lengths"),
    ] {
        folder
            .run(&format!("check {options}"))
            .exits(2)
            .says(&[message]);
    }
}

#[test]
fn each_named_paper_has_its_size_and_needs_no_remark() {
    let folder = deck(&["poker"], 36);
    for (paper, [w, h], sheets) in [
        ("3x5", [76.2, 127.0], 36),
        ("4x6", [101.6, 152.4], 18),
        ("6×4", [152.4, 101.6], 18),
        ("a6", [105.0, 148.0], 18),
        ("Tabloid", [279.4, 431.8], 2),
    ] {
        assert_eq!(
            folder.run(&format!("build --paper {paper}")).ok().stderr,
            ""
        );
        let pdf = folder.pdf("output/t/cards.pdf");
        let (width, height) = pdf.size_mm();
        assert_close([0.0, 0.0, width, height], [0.0, 0.0, w, h]);
        assert_eq!(pdf.pages(), sheets, "{paper}");
        assert_reads(&pdf, &["sheet 1 of", "at actual size"]);
    }
}

#[test]
fn rules_stay_on_the_local_paper_when_cards_go_on_index_cards() {
    let folder = Folder::with_deck("name = 't'\nrules = 'r.md'\n[[cards]]\nname = 'a'");
    folder.write("r.md", "Go on.");
    let width = |file| folder.pdf(file).size_mm().0.round();
    folder
        .run("build --paper 3x5")
        .ok()
        .prints(&["Paper: 3x5", "rules are on A4"]);
    assert_eq!(width("output/t/rules.pdf"), 210.0);
    assert_eq!(width("output/t/rules-large-print.pdf"), 210.0);
    folder.run("build --paper a6 --only rules").ok();
    assert_eq!(width("output/t/rules.pdf"), 105.0);
}

#[test]
fn ticks_stop_at_the_margin_of_a_turned_sheet() {
    let folder = deck(&["poker"], 8);
    folder.run("build --bleed 0.125in").ok();
    for file in ["cards", "backs"] {
        let page = folder.pdf(&format!("output/t/{file}.pdf")).render(0, 4.0);
        let ink = bounds_where(&page, |color| !is_near(color, WHITE));
        let [_, top, _, bottom] = ink.unwrap().map(|side| side / 4.0);
        assert!(top > 6.1 && bottom < 290.9, "{top} {bottom}");
    }
}

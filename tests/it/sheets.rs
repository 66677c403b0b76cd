//! Sheets, rendered and measured as a ruler and a pair of hands would.

use image::{RgbImage, imageops};

use crate::support::pixels::{BLUE, RED, WHITE, assert_color, bounds_of, bounds_where};
use crate::support::{Folder, Run, assert_holds};

/// The colour of the patch on card `index`: at the top left of its front, and the top right of its back.
fn patch(index: usize) -> [u8; 3] {
    [
        (index % 4 * 60 + 30) as u8,
        (index / 4 * 60 + 30) as u8,
        250,
    ]
}

/// Cards that are white but for their patches. Card 2 has no back.
fn patched_deck(cards: usize) -> Folder {
    let card = |index| {
        let [r, g, b] = patch(index);
        format!(
            "[[cards]]\nname = 'c{index}'\ntone = 'rgb({r},{g},{b})'\n{}",
            if index == 2 { "back = 'none'\n" } else { "" }
        )
    };
    let side = |name, anchor| {
        format!(
            "[layouts.{name}]\nitems = [{{ anchor = '{anchor}', x = '5mm', y = '5mm', width = '20mm', height = '10mm', fill = '{{{{ tone }}}}' }}]\n"
        )
    };
    let cards: String = (0..cards).map(card).collect();
    Folder::with_deck(&format!(
        "name = 't'\n[card]\nlayout = 'f'\nback = 'b'\n{}{}{cards}",
        side("f", "top-left"),
        side("b", "top-right")
    ))
}

const DOTS: f64 = 4.0;

/// Turns a page over, so that it is seen through the paper from the front.
fn turned_over(page: &RgbImage, about_vertical: bool) -> RgbImage {
    if about_vertical {
        imageops::flip_horizontal(page)
    } else {
        imageops::flip_vertical(page)
    }
}

#[track_caller]
fn assert_backs_meet(
    front: &RgbImage,
    back: &RgbImage,
    cards: std::ops::Range<usize>,
    context: &str,
) {
    for index in cards {
        // The exact colour, since the soft edge of one patch can be near the colour of another.
        let find = |page| bounds_where(page, |color| color == patch(index));
        let (on_front, on_back) = (find(front).expect(context), find(back));
        match on_back {
            None => assert_eq!(index, 2, "{context}"),
            Some(on_back) => assert!(
                index != 2
                    && on_front
                        .iter()
                        .zip(on_back)
                        .all(|(a, b)| (a - b).abs() <= 1.5),
                "{context}: card {index}, {on_front:?} and {on_back:?}"
            ),
        }
    }
}

#[test]
fn cards_are_their_size_within_a_tenth_of_a_millimetre() {
    let sizes = [
        ("'poker'", 63.5, 88.9),
        ("'mini'", 44.45, 63.5),
        ("{ width = '63mm', height = '8.8cm' }", 63.0, 88.0),
    ];
    for (size, width, height) in sizes {
        let folder = Folder::with_deck(&format!(
            "name = 't'\n[layouts.red]\nbackground = 'red'\n[[cards]]\nname = 'a'\nlayout = 'red'\nsize = {size}"
        ));
        folder
            .run("build --paper 110x120 --bleed 0 --marks none")
            .ok();
        let [left, top, right, bottom] =
            bounds_of(&folder.pdf("output/t/cards.pdf").render(0, 25.0), RED)
                .unwrap()
                .map(|pixels| pixels / 25.0);
        assert!(
            (right - left - width).abs() < 0.1 && (bottom - top - height).abs() < 0.1,
            "{size}: {} x {}",
            right - left,
            bottom - top
        );
    }
}

#[test]
fn nine_poker_cards_fill_a_sheet_of_a4_or_letter() {
    for (cards, sheets) in [(8, 1), (9, 1), (10, 2), (18, 2)] {
        let folder = Folder::with_deck(&format!(
            "name = 't'\n[[cards]]\nname = 'Ace'\ncount = {cards}"
        ));
        for (paper, width) in [("a4", 210.0), ("letter", 215.9)] {
            folder.run(&format!("build --paper {paper}")).ok();
            let (fronts, backs) = (
                folder.pdf("output/t/cards.pdf"),
                folder.pdf("output/t/backs.pdf"),
            );
            assert_eq!(
                (
                    fronts.pages(),
                    backs.pages(),
                    fronts.text().matches("Ace").count()
                ),
                (sheets, sheets, cards)
            );
            assert!((fronts.size_mm().0 - width).abs() < 0.01);
            assert_eq!(fronts.count("/PrintScaling/None"), 1);
        }
    }
}

#[test]
fn the_block_is_centred_with_bleed_marks_a_label_and_a_true_ruler() {
    let folder = Folder::with_deck(
        "name = 't'\n[layouts.red]\nbackground = 'red'\n[[cards]]\nname = 'a'\nlayout = 'red'\ncount = 9",
    );
    folder.run("build").ok();
    let pdf = folder.pdf("output/t/cards.pdf");
    let page = pdf.render(0, 10.0);
    let expected = [9.75 - 3.175, 15.15 - 3.175, 200.25 + 3.175, 281.85 + 3.175];
    assert!(
        bounds_of(&page, RED)
            .unwrap()
            .iter()
            .zip(expected)
            .all(|(found, mm)| (found / 10.0 - mm).abs() < 0.15)
    );
    // A cross where four cards meet, which the first cut does not remove.
    assert!(page.get_pixel(732, 1040 + 8)[0] < 128 && page.get_pixel(732, 1040 + 30)[0] > 240);
    assert_holds(&pdf.text(), &["t · sheet 1 of 1 · A4", "100 mm"]);
    let ruler = imageops::crop_imm(&page, 0, 2900, 1110, 4).to_image();
    let marked: Vec<u32> = ruler
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] < 160)
        .map(|(x, ..)| x)
        .collect();
    assert!((marked.iter().max().unwrap() - marked.iter().min().unwrap()).abs_diff(1000) <= 1);
}

#[test]
fn every_back_lands_upright_behind_its_front() {
    let folder = patched_deck(11);
    let setups = [
        ("", 9),
        ("--paper letter --bleed 0.125in", 6),
        ("--bleed 3.175", 8),
        ("--orientation landscape --gap 2", 8),
    ];
    for ((options, per_sheet), flip) in setups
        .into_iter()
        .flat_map(|setup| [(setup, "long"), (setup, "short")])
    {
        let context = format!("build --sides duplex --flip {flip} {options}");
        folder.run(&context).ok();
        let pdf = folder.pdf("output/t/cards.pdf");
        assert_eq!(pdf.pages(), 4, "{context}");
        let about_vertical = (pdf.size_mm().0 < pdf.size_mm().1) == (flip == "long");
        for sheet in 0..2 {
            let (front, back) = (
                pdf.render(sheet * 2, DOTS),
                turned_over(&pdf.render(sheet * 2 + 1, DOTS), about_vertical),
            );
            assert_backs_meet(
                &front,
                &back,
                sheet * per_sheet..(sheet * per_sheet + per_sheet).min(11),
                &context,
            );
        }
    }
    folder.run("build").ok();
    let (front, back) = (
        folder.pdf("output/t/cards.pdf").render(1, DOTS),
        folder.pdf("output/t/backs.pdf").render(1, DOTS),
    );
    assert_backs_meet(&front, &turned_over(&back, true), 9..11, "separate");
}

#[test]
fn a_folded_sheet_brings_each_back_to_its_front() {
    let folder = patched_deck(4);
    for (options, about_vertical) in [
        ("", true),
        ("--paper letter", true),
        ("--orientation landscape", false),
    ] {
        folder
            .run(&format!("build --sides fold {options}"))
            .ok()
            .prints(&["4 cards on 1 sheet"]);
        let page = folder.pdf("output/t/cards.pdf").render(0, DOTS);
        let (width, height) = if about_vertical {
            (page.width() / 2, page.height())
        } else {
            (page.width(), page.height() / 2)
        };
        let half = |page: &RgbImage| imageops::crop_imm(page, 0, 0, width, height).to_image();
        assert_backs_meet(
            &half(&page),
            &half(&turned_over(&page, about_vertical)),
            0..4,
            options,
        );
        assert!(!folder.has("output/t/backs.pdf"));
    }
}

#[test]
fn the_back_offset_moves_only_the_backs_and_warns_at_the_edge() {
    let folder = patched_deck(9);
    let patches = |options: &str| {
        folder.run(&format!("build {options}")).ok();
        ["cards", "backs"].map(|side| {
            bounds_of(
                &folder.pdf(&format!("output/t/{side}.pdf")).render(0, DOTS),
                patch(0),
            )
            .unwrap()
        })
    };
    let (plain, moved) = (patches(""), patches("--back-offset -2,3"));
    assert_eq!(plain[0], moved[0]);
    assert_eq!(
        [moved[1][0] - plain[1][0], moved[1][1] - plain[1][1]],
        [-2.0 * DOTS, 3.0 * DOTS]
    );
    folder
        .run("build --paper letter --back-offset 0,1")
        .ok()
        .says(&["warning", "cannot reach"]);
    folder
        .run("build --back-offset 20,0")
        .exits(1)
        .says(&["off the paper"]);
}

#[test]
fn bleed_is_mirrored_from_art_that_has_none() {
    let folder =
        Folder::with_deck("name = 't'\n[[cards]]\nname = 'a'\nlayout = 'picture'\nart = 'a.svg'");
    folder.write("a.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 50 70'><path d='M0 0h25v70H0z' fill='red'/><path d='M25 0h25v70H25z' fill='blue'/></svg>");
    folder
        .run("build --paper 100x120 --bleed 5 --marks none")
        .ok();
    let page = folder.pdf("output/t/cards.pdf").render(0, DOTS);
    for (x, y, color) in [
        (0.15, 0.5, RED),
        (0.15, 0.1, RED),
        (0.85, 0.9, BLUE),
        (0.6, 0.1, BLUE),
        (0.12, 0.5, WHITE),
    ] {
        assert_color(&page, x, y, color);
    }
}

#[test]
fn sizes_get_their_own_sheets_and_one_that_cannot_fit_says_what_would() {
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\nname = 'a'\ncount = 9\n[[cards]]\nname = 'b'\nsize = 'mini'\ncount = 16",
    );
    folder.run("build").ok().prints(&["25 cards on 2 sheets"]);
    folder.edit("deck.toml", "'mini'", "'250x300mm'");
    folder.run("build").exits(1).says(&[
        "250 x 300 mm does not fit on A4",
        "card \"b\"",
        "197.3 x 284.3 mm",
        "--paper a3",
    ]);
}

#[test]
fn paper_follows_the_locale() {
    let folder = patched_deck(1);
    for (locale, said) in [
        ("en_US.UTF-8", "Letter (from your locale"),
        ("de_DE@euro", "A4 (from your locale"),
        ("C", "A4 (the default"),
    ] {
        Run::of(folder.command(&["build"]).env("LC_ALL", locale))
            .ok()
            .prints(&[said]);
    }
}

#[test]
fn where_copies_and_only_choose_what_is_printed() {
    let folder = Folder::new();
    folder
        .run("build stool --where suit=green,red --where rank=1..2 --copies 2 --only cards")
        .ok()
        .prints(&["8 cards on 1 sheet"]);
    let text = folder.pdf("output/stool/cards.pdf").text();
    assert_eq!(
        ["Green 1", "Red 2", "Blue 1", "Green 3"].map(|name| text.matches(name).count()),
        [2, 2, 0, 0]
    );
    assert!(!folder.has("output/stool/backs.pdf") && !folder.has("output/stool/rules.pdf"));
    folder
        .run("build stool --where suit=gren")
        .exits(1)
        .says(&["did you mean `green`"]);
}

#[test]
fn a_back_offset_leaves_the_label_and_the_ruler_on_the_paper() {
    let folder = Folder::with_deck("name = 'X'\ncards = [{ name = 'A', count = 9 }]");
    for (paper, offset) in [
        ("200x280mm", "-2,3"),
        ("200x280mm", "2,-3"),
        ("204x270mm", "3,0"),
        ("204x270mm", "-3,0"),
    ] {
        let line = format!("build --paper {paper} --margin 1mm --back-offset={offset}");
        folder.run(&line).ok();
        let backs = folder.pdf("output/x/backs.pdf");
        let text = backs.text().replace(' ', "");
        assert_holds(&text, &["backofsheet1", "in)atactualsize"]);
        let (width, height) = backs.size_mm();
        for letter in backs.letters(0) {
            let is_on_paper = (0.0..width).contains(&letter.x) && (0.0..height).contains(&letter.y);
            assert!(is_on_paper, "{line}");
        }
    }
}

//! The layout language, measured on a card of 100 x 100 mm at one pixel to the millimetre.

use image::RgbImage;

use crate::support::Folder;
use crate::support::pixels::{BLUE, GREEN, RED, WHITE, assert_color, bounds_of};

pub fn deck(layouts: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\n[[cards]]\nname = 'a'\npips = 3\nsize = '100x100'\nlayout = 'own'\nback = 'none'\n[layouts.own]\n{layouts}"
    ))
}

pub fn drawn(layouts: &str) -> RgbImage {
    let folder = deck(layouts);
    folder.run("export pdf --bleed 0").ok();
    folder
        .pdf("output/t/pdf/single-cards.pdf")
        .render(0, 1.0001)
}

#[test]
fn lengths_anchors_and_rotation_place_an_item() {
    let cases = [
        (
            "x = '1cm', y = '20%', width = '50% - 10mm', height = '72pt - 15.4mm'",
            [10.0, 20.0, 50.0, 30.0],
        ),
        (
            "anchor = 'bottom-right', x = '5mm', y = '10mm', width = '20mm', height = '20mm'",
            [75.0, 70.0, 95.0, 90.0],
        ),
        (
            "anchor = 'center', x = '-10mm', width = '20mm', height = '40mm', rotate = 90",
            [20.0, 40.0, 60.0, 60.0],
        ),
        (
            "x = '{{ pips * 10 }}mm', y = '90mm'",
            [30.0, 90.0, 100.0, 100.0],
        ),
    ];
    for (place, expected) in cases {
        assert_eq!(
            bounds_of(
                &drawn(&format!("items = [{{ fill = 'red', {place} }}]")),
                RED
            ),
            Some(expected),
            "{place}"
        );
    }
}

#[test]
fn a_stack_shares_its_room_and_skips_what_is_absent() {
    let card = drawn(
        "items = [{ stack = 'down', padding = '10mm', gap = '5mm', items = [
            { fill = 'red', height = '10mm' }, { fill = 'black', height = '10mm', if = 'text' },
            { fill = 'green', grow = 1 }, { fill = 'blue', grow = 2, width = '50%', anchor = 'right' } ] }]",
    );
    let expected = [
        [10.0, 10.0, 90.0, 20.0],
        [10.0, 25.0, 90.0, 45.0],
        [50.0, 50.0, 90.0, 90.0],
    ];
    assert_eq!(
        [RED, GREEN, BLUE].map(|color| bounds_of(&card, color).unwrap()),
        expected
    );
    deck("items = [{ stack = 'right', items = [{ fill = 'red', width = '60%', repeat = 2 }] }]")
        .run("check")
        .exits(1)
        .says(&["do not fit"]);
}

#[test]
fn repeats_count_and_walk_lists() {
    let card = drawn(
        "let = { tones = ['blue', 'green'] }
        items = [{ repeat = 'pips', fill = 'red', x = '{{ index * 20 }}mm', width = '10mm', height = '10mm' },
                 { repeat = 'tones', fill = '{{ item }}', y = '{{ 50 + index * 25 }}%' }]",
    );
    assert_eq!(bounds_of(&card, RED), Some([0.0, 0.0, 50.0, 10.0]));
    for (x, y, color) in [(0.15, 0.05, WHITE), (0.5, 0.6, BLUE), (0.5, 0.9, GREEN)] {
        assert_color(&card, x, y, color);
    }
}

#[test]
fn extends_merges_by_id_and_adds_the_rest() {
    let card = drawn(
        "extends = 'base'
        items = [{ id = 'inner', fill = 'blue' }, { id = 'gone', if = false }, { fill = 'green', y = '90%' }]
        [layouts.base]
        items = [{ items = [{ id = 'inner', fill = 'red', width = '30mm', height = '30mm' }] }, { id = 'gone', fill = 'red', x = '50%' }]",
    );
    assert_eq!(
        [RED, BLUE, GREEN].map(|color| bounds_of(&card, color)),
        [
            None,
            Some([0.0, 0.0, 30.0, 30.0]),
            Some([0.0, 90.0, 100.0, 100.0])
        ]
    );
}

#[test]
fn a_misspelt_inherited_id_is_an_error() {
    deck("extends = 'standard'\nitems = [{ id = 'pannel', fill = 'red' }]")
        .run("check")
        .exits(1)
        .says(&["did you mean `panel`"]);
}

#[test]
fn a_layout_scales_from_the_size_it_was_drawn_for() {
    let card = drawn(
        "scale_from = '50x50'\nitems = [{ fill = 'red', x = '5mm', width = '10mm', height = '50%' }]",
    );
    assert_eq!(bounds_of(&card, RED), Some([10.0, 0.0, 30.0, 50.0]));
}

#[test]
fn the_built_in_layouts_take_any_mix_of_fields_at_every_size() {
    let deck = r#"
        name = "t"
        suits.sun = { color = "gold", symbol = "a.svg" }
        [[cards]]
        each = { rank = ["", 10], suit = ["", "sun"], art = ["", "a.svg"], text = ["", "Draw two cards."], back = ["back", "back-plain"] }
        name = "Harvest"
    "#;
    let folder = Folder::with_deck(deck);
    folder.write(
        "a.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'><circle cx='5' cy='5' r='5'/></svg>",
    );
    for size in [
        "poker", "bridge", "mini", "tarot", "square", "jumbo", "88x63",
    ] {
        folder
            .run(&format!("check --strict --card-size {size}"))
            .ok();
    }
    folder.run("check --strict --edition large-print").ok();
    folder
        .run("check --strict --edition large-print,jumbo")
        .ok();
}

#[test]
fn a_card_that_does_not_fit_is_drawn_again_with_the_tight_values() {
    let layout = |text: &str, tight: &str| {
        format!(
            "let = {{ room = 20 }}
             let_if_tight = {{ {tight} }}
             items = [{{ text = '{text}', size = '20pt', min_size = '20pt', fill = '#ff0000', \
                         width = '{{{{ room }}}}mm', height = '20mm' }}]"
        )
    };
    for (text, width) in [("I", 20.0), ("Unbreakable", 80.0)] {
        let [_, _, right, _] = bounds_of(&drawn(&layout(text, "room = 80")), RED).unwrap();
        assert!((right - width).abs() < 1.5, "{text}: {right}");
    }
    let too_tight = deck(&layout("Unbreakable", "room = 25"));
    too_tight.run("check").exits(1).says(&["has 25 mm"]);
    let misspelt = deck(&layout("I", "rooom = 80"));
    let run = misspelt.run("check").exits(1);
    run.says(&["`rooom` is not a name", "did you mean `room`?"]);
}

#[test]
fn a_row_of_texts_that_fits_its_content_is_one_line_high() {
    let rows = [
        "height = 'auto', items = [{ text = 'a' }, { text = 'b c d', grow = 1 }]",
        "items = [{ text = 'a b c d e', grow = 1, height = 'auto' }]",
    ];
    for row in rows {
        let row = format!("{{ stack = 'right', fill = 'red', {row} }}");
        let card = drawn(&format!(
            "items = [{{ stack = 'down', padding = '10mm', items = [{row}] }}]"
        ));
        let [_, top, _, bottom] = bounds_of(&card, RED).unwrap();
        assert_eq!([top, bottom], [10.0, 14.0], "{row}");
    }
}

/// The text of each card of a deck whose layout is `own`.
fn printed(cards: &str, layout: &str) -> Vec<String> {
    let folder = Folder::with_deck(&format!(
        "name = 't'\ncard = {{ layout = 'own', back = 'none' }}\n\
         cards = [{cards}]\n[layouts.own]\n{layout}"
    ));
    folder.run("export pdf --bleed 0").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    let text = |page| Vec::from_iter(pdf.lines(page).into_iter().map(|line| line.text)).join("/");
    (0..pdf.pages()).map(text).collect()
}

#[test]
fn a_template_tells_apart_cards_that_differ_in_anything_it_reads() {
    let values = ["2", "'2'", "2.0", "[2]", "[3]", "true", "'true'"];
    let cards = values.map(|value| format!("{{ name = 'a', x = {value} }}"));
    let layout = r#"let.x = "let"
        items = [{ padding = "9mm", stack = "down", items = [
          { text = "{{ x }} {{ card.number }}" },
          { text = "{{ 'int' if card.x is integer else 'text' if card.x is string else card.x | string }}" },
        ] }]"#;
    let kinds = ["int", "text", "2", "[2]", "[3]", "true", "text"];
    let expected = (1..)
        .zip(kinds)
        .map(|(at, kind)| format!("let {at}/{kind}"));
    assert_eq!(printed(&cards.join(", "), layout), Vec::from_iter(expected));
}

#[test]
fn each_repeat_has_its_own_names_and_each_card_its_own_namespace() {
    let layout = r#"let.tally = "{{ namespace(n=0) }}"
        items = [{ padding = "9mm", stack = "down", items = [
          { repeat = 2, height = "auto", stack = "down", items = [
            { repeat = "['x']", text = "{% set tally.n = tally.n + 1 %}{{ item }}{{ tally.n }}" },
            { text = "{{ item }}" },
          ] },
          { text = "{{ name }}" },
        ] }]"#;
    let cards = "{ name = 'a' }, { name = 'b' }";
    assert_eq!(printed(cards, layout), ["x1/0/x2/1/a", "x1/0/x2/1/b"]);
}

#[test]
fn cards_whose_values_are_swapped_between_names_each_print_their_own() {
    let layout = r#"let.shield = "{{ 'shielded' if shield > 0 else 'bare' }}"
        items = [{ text = "{{ attack }} {{ shield }}", padding = "9mm" }]"#;
    let cards = "{ name = 'a', attack = 1, shield = 2 }, { name = 'b', attack = 2, shield = 1 }";
    assert_eq!(printed(cards, layout), ["1 shielded", "2 shielded"]);

    let layout = r#"items = [{ padding = "9mm", stack = "down", items = [
          { repeat = "rows", stack = "down", height = "auto", items = [
            { repeat = "['x', 'x']", text = "{{ index }}{{ item }}" },
          ] },
        ] }]"#;
    let cards = "{ name = 'a', rows = [0] }, { name = 'b', rows = [1] }";
    assert_eq!(printed(cards, layout), ["0x/1x", "0x/1x"]);
}

#[test]
fn overflow_blames_the_field_that_the_template_prints() {
    let fault = |layout: &str| {
        let item = "width = '2mm', height = '2mm'";
        let folder = deck(&layout.replace("BOX", item));
        folder.edit("deck.toml", "pips = 3", "pips = 3\nlevel = 3\nrank = 3");
        folder.run("check").exits(1)
    };
    fault("let.label = 'Level {{ level }}'\nitems = [{ text = '{{ label }}', BOX }]")
        .says(&["`level` does not fit", "deck.toml:5:"]);
    fault("items = [{ repeat = '[pips]', text = '{{ item }}', BOX }]")
        .says(&["`pips` does not fit"]);
    fault("items = [{ text = '3', BOX }]").says(&["overflow: text does not fit", "deck.toml:11:"]);
}

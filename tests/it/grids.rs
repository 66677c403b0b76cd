//! Grids and stacks that wrap, measured on a card of 100 x 100 mm.

use crate::layouts::{deck, drawn};
use crate::support::pixels::{RED, bounds_of};

/// A group of blue items and then a red one, each with the keys in `item`.
fn group(keys: &str, blue: usize, item: &str) -> String {
    format!(
        "{{ {keys}, items = [{{ repeat = {blue}, fill = 'blue', {item} }}, \
         {{ if = false, fill = 'green' }}, {{ fill = 'red', {item} }}] }}"
    )
}

#[track_caller]
fn assert_red(item: &str, expected: [f64; 4]) {
    let picture = drawn(&format!("items = [{item}]"));
    assert_eq!(bounds_of(&picture, RED), Some(expected), "{item}");
}

#[test]
fn a_grid_has_equal_cells_row_by_row() {
    let cases = [
        ("", "", [35.0, 45.0, 65.0, 85.0]),
        (", align = 'right'", "", [70.0, 45.0, 100.0, 85.0]),
        (
            "",
            "width = '10mm', anchor = 'right'",
            [55.0, 45.0, 65.0, 85.0],
        ),
    ];
    for (keys, item, expected) in cases {
        let keys = format!("columns = '{{{{ pips }}}}', gap = '5mm', height = '85mm'{keys}");
        assert_red(&group(&keys, 4, item), expected);
    }
}

#[test]
fn a_grid_can_be_as_large_as_its_content() {
    let keys = "columns = 2, gap = '2mm', padding = '4mm', anchor = 'bottom-right', \
                width = 'auto', height = 'auto'";
    let item = "width = '10mm', height = '6mm'";
    assert_red(&group(keys, 2, item), [74.0, 90.0, 84.0, 96.0]);

    let rows = "{ columns = 1, height = 'auto', items = [\
                { height = '30mm', fill = 'blue' }, { height = '10mm', fill = 'red' }] }";
    assert_red(rows, [0.0, 30.0, 100.0, 40.0]);
}

#[test]
fn a_stack_wraps_when_its_room_runs_out() {
    let cases = [
        ("stack = 'right'", [35.0, 35.0, 65.0, 65.0]),
        ("stack = 'right', align = 'end'", [70.0, 35.0, 100.0, 65.0]),
        (
            "stack = 'right', valign = 'bottom'",
            [35.0, 70.0, 65.0, 100.0],
        ),
        (
            "stack = 'right', padding = '0mm 10mm'",
            [10.0, 70.0, 40.0, 100.0],
        ),
        ("stack = 'down', align = 'right'", [70.0, 35.0, 100.0, 65.0]),
    ];
    for (keys, expected) in cases {
        let keys = format!("{keys}, wrap = true, gap = '5mm'");
        assert_red(&group(&keys, 4, "width = '30mm'"), expected);
    }
    let centred = group(
        "stack = 'right', wrap = true, align = 'center'",
        2,
        "width = '40mm'",
    );
    assert_red(&centred, [30.0, 40.0, 70.0, 80.0]);
}

#[test]
fn what_follows_in_a_stack_makes_room_for_every_row() {
    for keys in ["stack = 'right', wrap = true", "columns = 2"] {
        let item = format!(
            "{{ stack = 'down', items = [\
             {{ {keys}, items = [{{ repeat = 5, width = '50mm', height = '10mm', fill = 'blue' }}] }}, \
             {{ height = '5mm', fill = 'red' }}] }}"
        );
        assert_red(&item, [0.0, 30.0, 100.0, 35.0]);
    }
}

#[test]
fn text_shrinks_before_rows_overflow() {
    for keys in [
        "stack = 'right', wrap = true",
        "columns = 2, height = 'auto'",
    ] {
        let folder = deck(&format!(
            "items = [{{ height = '40mm', padding = '8mm', items = [{{ {keys}, items = [\
             {{ repeat = 8, text = 'Flying', size = '40pt' }}] }}] }}]"
        ));
        folder.run("export pdf").ok();
        let letters = folder.pdf("output/t/pdf/single-cards.pdf").letters(0);
        assert_eq!(letters.len(), 8 * 6);
        for letter in &letters {
            assert!((12.0..30.0).contains(&letter.size), "{keys}: {letter:?}");
            assert!((letter.size - letters[0].size).abs() < 0.3, "{keys}");
        }
    }
}

#[test]
fn what_does_not_fit_is_an_error_that_names_the_card() {
    let cases = [
        ("columns = 3", 2, "width = '40mm'"),
        ("columns = 3, gap = '60mm'", 2, ""),
        ("columns = 1, height = 'auto'", 3, "height = '30mm'"),
        ("stack = 'right', wrap = true", 9, "width = '30mm'"),
        (
            "stack = 'down', wrap = true",
            0,
            "width = '5mm', height = '101mm'",
        ),
    ];
    for (keys, blue, item) in cases {
        let folder = deck(&format!("items = [{}]", group(keys, blue, item)));
        folder
            .run("check")
            .exits(1)
            .says(&["overflow: the items", "\"a\""]);
    }
    let none = deck(&format!("items = [{}]", group("columns = 0", 1, "")));
    none.run("check")
        .exits(1)
        .says(&["cannot have `0` columns"]);
}

#[test]
fn keys_with_no_effect_get_a_note() {
    let cases = [
        ("wrap = true", "", "wrap"),
        ("stack = 'down', align = 'center'", "", "align"),
        ("stack = 'down', columns = 2", "", "stack"),
        ("columns = 2", "grow = 1", "grow"),
    ];
    for (keys, item, idle) in cases {
        let folder = deck(&format!("items = [{}]", group(keys, 1, item)));
        let run = folder.run("check --strict").ok();
        run.says(&[&format!("`{idle}` has no effect here")]);
    }
    for keys in ["columns = 2", "stack = 'down', wrap = true"] {
        let keys = format!("{keys}, gap = '1mm', align = 'center'");
        let folder = deck(&format!("items = [{}]", group(&keys, 1, "height = '9mm'")));
        assert_eq!(folder.run("check").ok().stderr, "");
    }
}

#[test]
fn groups_nest_to_the_limit() {
    let mut item = "{ width = '10mm', height = '10mm', fill = 'red' }".to_owned();
    for keys in ["columns = 1", "stack = 'right', wrap = true"].repeat(7) {
        item = format!(
            "{{ {keys}, width = 'auto', height = 'auto', padding = '1mm', items = [{item}] }}"
        );
    }
    assert_red(&item, [14.0, 14.0, 24.0, 24.0]);
}

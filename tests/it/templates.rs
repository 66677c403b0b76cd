//! Templates and layouts: the same value wherever a template stands, whatever the fields are called.

use minijinja::{Environment, Value};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Folder;
use crate::support::pixels::{BLUE, RED, assert_color};

/// Names that cutdeck or minijinja has some use for, and two that neither has.
const NAMES: [&str; 14] = [
    "plain",
    "other",
    "deck",
    "game",
    "vars",
    "card",
    "index",
    "item",
    "suit_color",
    "replaced",
    "range",
    "dict",
    "title",
    "words",
];

/// The text of each page of `export pdf`: a front, then its back.
fn sides(folder: &Folder) -> Vec<String> {
    folder.run("export pdf").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    let mut sides = Vec::new();
    for page in 0..pdf.pages() {
        let lines: Vec<String> = pdf.lines(page).into_iter().map(|line| line.text).collect();
        sides.push(lines.concat().replace(' ', ""));
    }
    sides
}

/// An expression that gives text.
fn expression() -> impl Strategy<Value = String> {
    let name = select(&NAMES[..]).prop_map(str::to_owned);
    name.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|a| format!("({a})[1:]")),
            inner.clone().prop_map(|a| format!("({a})[::-1]")),
            inner.clone().prop_map(|a| format!("({a} | upper)")),
            inner
                .clone()
                .prop_map(|a| format!("({a} | list)[:2] | join('-')")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(({a}) ~ ({b}))")),
            (inner.clone(), inner.clone(), inner)
                .prop_map(|(a, b, c)| format!("({a} if ({b})[:1] < 'm' else {c})")),
        ]
    })
}

fn template() -> impl Strategy<Value = String> {
    let forms = [
        "{{ A }}",
        "x{{ A }}y{{ B }}",
        "{% set N = N ~ (A) %}{{ N }}",
        "{% with N = N[1:] %}{{ N }}{% endwith %}{{ N[:2] }}",
        "{% for N in (A)[:2] %}{{ N }}{{ loop.index }}{% endfor %}{{ N[1:] }}",
        "{% filter replace('x', N) %}x{{ A }}{% endfilter %}",
        "{% if (A) < 'm' %}{% set N = 'set' %}{% endif %}{{ N[1:] }}",
        "{% macro m(a) %}{{ a }}{{ N[1:] }}{% endmacro %}{{ m(A) }}",
    ];
    let parts = (
        select(forms.to_vec()),
        select(&NAMES[..]),
        expression(),
        expression(),
    );
    parts.prop_map(|(form, name, a, b)| form.replace('N', name).replace('A', &a).replace('B', &b))
}

#[test]
fn a_template_gives_minijinjas_own_value_in_a_card_a_layout_and_a_back() {
    let mut runner = TestRunner::deterministic();
    let mut deck = String::from("name = 'T'\n");
    let mut expected = Vec::new();
    for number in 0..60 {
        let template = template().new_tree(&mut runner).unwrap().current();
        deck += &format!(
            "[layouts.l{number}]\n\
             items = [{{ text = \"<{template}>\", padding = '5mm', size = '6pt', markup = false }}]\n"
        );
        let mut values = NAMES.map(|_| String::new());
        // Each card differs from the last in a few fields, so that a wrongly shared back shows.
        for card in 0..4 {
            for (place, value) in values.iter_mut().enumerate() {
                if card == 0 || place % 3 == card - 1 {
                    *value = "[a-z]{4}".new_tree(&mut runner).unwrap().current();
                }
            }
            deck += &format!(
                "[[cards]]\nname = 'n'\nlayout = 'l{number}'\nback = 'l{number}'\n\
                 result = \"<{template}>\"\n"
            );
            // They come after the field that reads them, and are templates themselves.
            for (name, value) in NAMES.iter().zip(&values) {
                deck += &format!("{name} = \"{{{{ '{value}' }}}}\"\n");
            }
            let scope = Value::from_pairs(NAMES.into_iter().zip(values.clone()));
            let value = Environment::new().render_str(&template, scope).unwrap();
            expected.push((template.clone(), format!("<{value}>")));
        }
    }

    let folder = Folder::with_deck(&deck);
    let cards = folder.run("cards --json").ok().json();
    let sides = sides(&folder);
    assert_eq!(sides.len(), expected.len() * 2);
    for (index, (template, value)) in expected.iter().enumerate() {
        assert_eq!(cards[index]["result"], **value, "in a card: {template}");
        assert_eq!(sides[index * 2], *value, "in a layout: {template}");
        assert_eq!(sides[index * 2 + 1], *value, "in a back: {template}");
    }
}

#[test]
fn a_column_may_have_any_name() {
    let folder = Folder::with_deck(
        r#"name = "T"
        [vars]
        v = "V"
        [[cards]]
        from = "cards.csv"
        text = """{{ deck }}/{{ range }}/{{ card['2nd'] }}/{{ card.in }}"""
        short = "{{ card.deck }} of {{ deck.name }} {{ vars.v }} {{ range(2) | join }}""#,
    );
    folder.write(
        "cards.csv",
        "Name,Deck,Vars,Range,2nd,In,Game,Pack,Nam\nOwl,Night,x,60 ft,Two,Yes\n",
    );
    let cards = folder.run("cards --json").ok().json();
    assert_eq!(cards[0]["text"], "Night/60 ft/Two/Yes");
    assert_eq!(cards[0]["short"], "Night of T V 01");
    // The built-in back prints `deck.name`.
    assert_eq!(sides(&folder)[1], "T");
}

#[test]
fn a_field_named_for_a_function_is_not_that_function_on_a_card_without_it() {
    let folder = Folder::with_deck(
        r#"name = "T"
        card = { layout = "l", back = "none" }
        layouts.l.items = [{ text = "{{ range | default('none') }}", padding = "5mm" }]
        cards = [{ name = "a", range = "far" }, { name = "b" }]"#,
    );
    assert_eq!(sides(&folder), ["far", "none"]);
}

#[test]
fn a_slice_rewrites_its_own_column_and_a_misspelt_one_is_caught() {
    let folder = Folder::with_deck(
        r#"name = "T"
        [[cards]]
        from = "cards.csv"
        text = "{{ text[:3] if name == 'a' else 'other' }}""#,
    );
    folder.write("cards.csv", "name,text\na,abcdef\nb,abcdef\n");
    let cards = folder.run("cards --json").ok().json();
    assert_eq!([&cards[0]["text"], &cards[1]["text"]], ["abc", "other"]);
    folder.edit("deck.toml", "text[:3]", "txet[:3]");
    folder.run("check").exits(1).says(&["unknown field `txet`"]);
}

#[test]
fn cards_share_a_back_only_if_it_reads_the_same_values() {
    let folder = Folder::with_deck(
        r#"name = "T"
        card.back = "plain"
        layouts.plain.background = "{{ suit_color }}"
        cards = [{ name = "a", suit_color = "red" }, { name = "b", suit_color = "blue" }]"#,
    );
    folder.run("export pdf").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    assert_color(&pdf.render(1, 1.0), 0.5, 0.5, RED);
    assert_color(&pdf.render(3, 1.0), 0.5, 0.5, BLUE);
}

#[test]
fn a_field_that_a_layout_hides_is_noted_and_can_be_reached() {
    let folder = Folder::with_deck(
        r#"name = "T"
        card = { layout = "l", back = "none" }
        cards = [{ name = "Owl", title = "Sir", index = 7 }]
        [layouts.l]
        extends = "standard"
        items = [
          { text = "{{ title }}", padding = "8mm" },
          { text = "{{ index }}", padding = "8mm", valign = "bottom", repeat = 1 },
        ]"#,
    );
    folder
        .run("check --strict")
        .ok()
        .says(&["`card.title`", "`card.index`"]);
    folder.edit("deck.toml", "{{ title", "{{ card.title");
    folder.edit("deck.toml", "{{ index", "{{ card.index");
    assert_eq!(folder.run("check").ok().stderr, "");
    assert_eq!(sides(&folder), ["OwlSir7"]);
}

#[test]
fn a_key_with_no_effect_is_a_note_at_its_line() {
    let deck = r#"name = "T"
        cards = [{ name = "a", layout = "l" }]
        [layouts.l]
        extends = "standard"
        let = { heu = "red" }                                  #! heu
        items = [
          { fill = "red", height = "1mm", grow = 3 },          #! grow
          { fill = "red", height = "1mm", points = ["0% 0%"] },#! points
          { gap = "5mm", items = [] },                         #! gap
          { valign = "middle", items = [] },                   #! valign
          { fill = "red", height = "1mm", stroke_width = "1mm" }, #! stroke_width
          { shape = "circle", height = "1mm", radius = "1mm" },#! radius
          { fill = "red", height = "1mm", padding = "1mm" },   #! padding
          { stack = "down", gap = "1mm", valign = "middle", items = [{ grow = 1, min = "1mm" }] },
          { id = "text", grow = 2, radius = "1mm" },
        ]"#;
    let found = Folder::with_deck(deck)
        .run("check --strict --json")
        .ok()
        .json();
    let mut notes = found["diagnostics"].as_array().unwrap().iter();
    for (number, line) in (1..).zip(deck.lines()) {
        if let Some((_, key)) = line.split_once("#! ") {
            let note = notes.next().expect(key);
            assert_eq!(
                (&note["severity"], &note["line"]),
                (&"note".into(), &number.into())
            );
            assert!(
                note["message"]
                    .as_str()
                    .unwrap()
                    .starts_with(&format!("`{key}` has no effect"))
            );
        }
    }
    assert_eq!(notes.next(), None);
    assert_eq!(found["notes"], 8);
}

#[test]
fn cards_that_share_a_name_are_told_apart() {
    let folder = Folder::with_deck(
        r#"name = "T"
        suits = { red = {}, blue = {} }
        card.text = "{nothing}"
        [[cards]]
        name = "Imp"
        each = { suit = ["red", "blue"] }"#,
    );
    let cards =
        |folder: &Folder| folder.run("check --json").json()["diagnostics"][0]["cards"].clone();
    assert_eq!(
        cards(&folder),
        serde_json::json!(["Imp (red)", "Imp (blue)"])
    );
    folder.edit("deck.toml", r#"suit = ["red", "blue"]"#, "level = [1, 2]");
    assert_eq!(
        cards(&folder),
        serde_json::json!(["Imp (level 1)", "Imp (level 2)"])
    );
    folder.edit("deck.toml", "each = { level = [1, 2] }", "from = 'c.csv'");
    folder.write("c.csv", "name\nImp\nImp\nElf\n");
    assert_eq!(
        cards(&folder),
        serde_json::json!(["Imp (row 2)", "Imp (row 3)", "Elf"])
    );
}

#[test]
fn a_count_error_blames_no_innocent_card() {
    let folder = Folder::new();
    folder.run("new game --from stool").ok();
    let deck = folder.text("game/deck.toml");
    let (before, after) = deck.split_once("name = \"Joker\"").unwrap();
    let after = after.replacen("count = 2", "count = 3", 1);
    folder.write("game/deck.toml", format!("{before}name = \"Joker\"{after}"));
    let run = folder.run("check game --only cards").exits(1);
    let run = run.says(&["1 x \"Joker\"", "1 x (kind = action)"]);
    assert!(!run.stderr.contains("\"Give 2"), "{}", run.stderr);
}

#[test]
fn a_card_that_is_not_printed_cannot_stop_the_others() {
    let folder = Folder::with_deck(
        r#"name = "T"
        cards = [{ name = "Short" }, { name = "Long", text = "{{ 'many words ' * 200 }}" }]"#,
    );
    folder
        .run("build --where name=Long")
        .exits(1)
        .says(&["overflow"]);
    folder.run("build --where name=Short").ok();
    assert!(folder.pdf("output/t/cards.pdf").text().contains("Short"));

    // Unless the rules would show it without its text.
    folder.write("rules.md", "{{ show('Long') }}");
    folder.edit("deck.toml", "cards =", "rules = 'rules.md'\ncards =");
    folder
        .run("build --where name=Short")
        .exits(1)
        .says(&["the rules show this card"]);
    folder
        .run("build --where name=Short --only cards,backs")
        .ok();
}

#[test]
fn html_in_a_cell_is_noted_until_the_deck_says_what_it_means() {
    let folder = Folder::with_deck("name = 'T'\ncard.back = 'none'\n[[cards]]\nfrom = 'c.csv'");
    folder.write("c.csv", "name,text\nA,<b>Tom</b> &amp;\\nAnn\n");
    folder
        .run("check --strict")
        .ok()
        .says(&["`<b>`", "html = true"]);
    assert_eq!(folder.run("check -q").ok().stderr, "");

    folder.edit("deck.toml", "card.back", "html = false\ncard.back");
    assert_eq!(folder.run("check").ok().stderr, "");
    assert_eq!(sides(&folder), ["A<b>Tom</b>&amp;\\nAnn"]);
    folder.edit("deck.toml", "false", "true");
    assert_eq!(folder.run("check").ok().stderr, "");
    assert_eq!(sides(&folder), ["ATom&Ann"]);
}

#[test]
fn any_name_of_an_icon_works_on_cards_and_in_rules_with_no_false_warning() {
    let folder = Folder::with_deck(
        r#"name = "T"
        rules = "rules.md"
        card.back = "none"
        icons = { "2" = "c.svg", "W/U" = "c.svg" }
        cards = [{ name = "A", text = "{2}{W/U}{2}{2} X" }, { name = "B", text = "{2}{2}" }]"#,
    );
    let square = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
        <path d="M0 0h9v9H0z"/></svg>"#;
    folder
        .write("c.svg", square)
        .write("rules.md", "Pay {W/U}, as in {{ card('A').text }}");
    folder.run("check --strict").ok();
    assert_eq!(sides(&folder), ["AX", "B"]);
    folder.run("build").ok();
    assert_eq!(
        folder
            .text("output/t/rules.html")
            .matches("class=\"icon\"")
            .count(),
        5
    );
}

#[test]
fn prose_between_two_rules_is_not_front_matter() {
    let folder = Folder::with_deck("name = 'T'\nrules = 'r.md'\ncards = [{ name = 'a' }]");
    for (opening, is_printed) in [
        ("Deal five.\n\nStart.", true),
        ("Players: five\n", true),
        ("title: five", false),
    ] {
        folder.write("r.md", format!("---\n{opening}\n---\n\n# Play\n\nGo."));
        folder.run("build --only rules").ok();
        assert_eq!(
            folder.pdf("output/t/rules.pdf").text().contains("five"),
            is_printed,
            "{opening}"
        );
    }
}

#[test]
fn padding_takes_sums() {
    for (padding, across, down) in [
        ("5mm + 15mm", 20.0, 20.0),
        ("5mm + 5mm 20mm - 5mm", 15.0, 10.0),
    ] {
        let folder = Folder::with_deck(&format!(
            "name = 'T'\ncards = [{{ name = 'a', layout = 'l' }}]\n\
             layouts.l.items = [{{ padding = '{padding}', items = [{{ fill = 'red' }}] }}]"
        ));
        folder.run("export pdf --bleed 0").ok();
        let page = folder.pdf("output/t/pdf/single-cards.pdf").render(0, 1.0);
        let [left, top, ..] = crate::support::pixels::bounds_of(&page, RED).unwrap();
        assert!(
            (left - across).abs() < 1.1 && (top - down).abs() < 1.1,
            "{padding}: {left}, {top}"
        );
    }
}

#[test]
fn a_lone_tag_may_have_either_sign_for_its_spaces() {
    let cards = "cards = [{ name = '{{+ 1 + 2 +}}' }, { name = '{{- 4 -}}' }]";
    let folder = Folder::with_deck(&format!("name = 'T'\n{cards}"));
    assert_eq!(sides(&folder)[0], "3");
    assert_eq!(sides(&folder)[2], "4");
}

//! Each limit is refused with a message, before the work is done.

use crate::support::Folder;

fn card(lines: &str) -> Folder {
    Folder::with_deck(&format!("name = 't'\n[[cards]]\nname = 'a'\n{lines}"))
}

#[test]
fn over_100_000_cards_are_refused_however_they_arise() {
    let wide = "each = { a = '1..999', b = '1..999', c = '1..999', d = '1..999', e = '1..999', f = '1..999', g = '1..999' }";
    for lines in [
        "count = 100001",
        "count = 9223372036854775807",
        "each.n = '1..9999999999'",
        "each.n = '-9223372036854775808..9223372036854775807'",
        wide,
    ] {
        card(lines).run("check").exits(1).says(&["100,000"]);
    }
    card("count = 2")
        .run("build --copies 18446744073709551615")
        .exits(1)
        .says(&["100,000"]);
    card("from = 'c.csv'")
        .write("c.csv", "name\n".to_owned() + &"a\n".repeat(100_100))
        .run("check")
        .exits(1)
        .says(&["100,000"]);
    card("count = 100000").run("cards").ok();
}

#[test]
fn huge_files_and_pictures_are_refused() {
    let folder = card("from = 'c.csv'");
    std::fs::File::create(folder.path("c.csv"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    folder.run("check").exits(1).says(&["limit of 64 MB"]);
    let header = [
        &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..],
        &16_000u32.to_be_bytes(),
        &16_000u32.to_be_bytes(),
        &[8, 2, 0, 0, 0],
    ]
    .concat();
    card("art = 'a.png'")
        .write("a.png", header)
        .run("check")
        .exits(1)
        .says(&["250 megapixels"]);
    card("size = '200x200in'")
        .run("export png")
        .exits(1)
        .says(&["250 megapixels"]);
}

#[test]
fn runaway_templates_are_stopped() {
    let templates = [
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
        "{{ 'x' * 99999999 }}",
        "{% set n = namespace(s='xx') %}{% for a in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
    ];
    for template in templates {
        card(&format!("text = \"{template}\""))
            .run("check")
            .exits(1)
            .says(&["runaway template", "deck.toml:4:"]);
        card("")
            .edit("deck.toml", "[[", "rules = 'r.md'\n[[")
            .write("r.md", template)
            .run("check")
            .exits(1)
            .says(&["limit", "r.md:1:"]);
    }
    card("each.n = '1..1000'\ntext = \"{{ 'x' * 500000 }}\"")
        .run("check")
        .exits(1)
        .says(&["64 MB"]);
    card("a = '{{ b }}'\nb = '{{ a }}'")
        .run("check")
        .exits(1)
        .says(&["depends on itself"]);
}

#[test]
fn cycles_and_deep_nesting_are_refused() {
    card("layout = 'a'\n[layouts]\na.extends = 'b'\nb.extends = 'a'")
        .run("check")
        .exits(1)
        .says(&["cycle: a -> b -> a"]);
    card("layout = 'a'\n[layouts]\na.extends = 'a'")
        .run("check")
        .exits(1)
        .says(&["cycle"]);
    let groups = |depth: usize, more: &str| {
        card(&format!(
            "layout = 'a'\n[layouts.a]\n{}items = []{}",
            format!("items = [{{ {more}").repeat(depth),
            " }]".repeat(depth)
        ))
    };
    groups(20, "")
        .run("check")
        .exits(1)
        .says(&["nested over the limit"]);
    groups(9, "repeat = 99, ")
        .run("check")
        .exits(1)
        .says(&["too many items"]);
    card(&format!("x = {}", "[".repeat(100_000)))
        .run("check")
        .exits(1)
        .says(&["invalid TOML"]);
    for template in [
        "(".repeat(50_000),
        "1+".repeat(200_000) + "1",
        "1+".repeat(1_990) + "x",
        "1 }}{% if 0 %}".to_owned() + &"{% elif 0 %}".repeat(50_000),
        "name".to_owned() + &"|lower".repeat(100_000),
    ] {
        card(&format!("text = '{{{{ {template} }}}}'"))
            .run("check")
            .exits(1)
            .says(&["template"]);
    }
    card("")
        .edit("deck.toml", "[[", "rules = 'r.md'\n[[")
        .write("r.md", ">".repeat(50_000))
        .run("check")
        .exits(1)
        .says(&["nested over the limit"]);

    let svg = |body: String| {
        card("art = 'a.svg'")
            .write(
                "a.svg",
                format!("<svg xmlns='http://www.w3.org/2000/svg'>{body}</svg>"),
            )
            .run("check")
    };
    svg("<g>".repeat(50_000) + &"</g>".repeat(50_000))
        .exits(1)
        .says(&["too complex"]);
    svg((0..40)
        .map(|n| {
            format!(
                "<g id='g{}'><use href='#g{n}'/><use href='#g{n}'/></g>",
                n + 1
            )
        })
        .collect())
    .exits(1)
    .says(&["too complex"]);
}

/// A deck of this many cards, each of which draws the items.
fn many(count: usize, items: &str) -> Folder {
    card(&format!(
        "each.n = '1..{count}'\nlayout = 'a'\nback = 'none'\n[layouts.a]\nitems = [{items}]"
    ))
}

#[test]
fn a_limit_on_work_is_not_reached_again_on_every_card() {
    let cases = [
        (
            "{ repeat = 71, items = [{ repeat = 71, fill = 'red' }] }",
            "too many items",
        ),
        (
            "{ repeat = 50, stroke = 'red', dash = '0.2mm' }",
            "too many dashes",
        ),
        (
            "{ repeat = 999, text = '{% for a in range(99999) %}{% endfor %}' }",
            "runaway template",
        ),
    ];
    for (items, message) in cases {
        let folder = many(1000, items);
        for command in ["check", "build --draft"] {
            let run = folder.run(command).exits(1);
            run.says(&[message, "(21 cards", "the later cards were not checked"]);
        }
        assert!(!folder.has("output"));
    }
    let on_backs = many(1000, "{ repeat = 5001, text = '{{ n }}', if = 'n < 0' }");
    on_backs.edit("deck.toml", "layout = 'a'\nback = 'none'", "back = 'a'");
    on_backs.run("check").exits(1).says(&["(21 cards"]);
}

#[test]
fn a_runaway_card_that_is_not_asked_for_stops_nothing() {
    let folder = many(
        40,
        "{ text = '{{ n }}' }, { repeat = '{{ 9999 if n == 1 else 0 }}', fill = 'red' }",
    );
    folder.run("export pdf --where n=40").ok();
    assert_eq!(folder.pdf("output/t/pdf/single-cards.pdf").text(), "40");
}

#[test]
fn only_5_000_cards_are_checked_after_an_error() {
    let too_long = "{ fill = 'red', x = '{{ 201 if n > 9 else 0 }}in' }";
    let run = many(6000, too_long).run("check").exits(1);
    run.says(&["(5001 cards", "the later cards were not checked"]);
    let run = many(5000, too_long).run("check").exits(1);
    assert!(!run.says(&["(4991 cards"]).stderr.contains("not checked"));
}

//! Emoji and symbols: the bundled ones, and colour glyphs from a COLR table.

use image::RgbImage;

use crate::fonts::{assert_bars, assert_quiet, deck, printed};
use crate::support::Folder;
use crate::support::font::{ColorTable, Ink, TestFont};
use crate::support::pixels::bounds_where;

const BLUE: [u8; 3] = [0, 0, 255];
const RED: [u8; 3] = [255, 0, 0];
const BLACK: [u8; 3] = [0, 0, 0];

/// Glyph 1, filled from blue at its left to red at 900.
const LINEAR: &[u8] = &[
    10, 0, 0, 6, 0, 1, // The outline
    4, 0, 0, 16, 0, 0, 0, 0, 3, 132, 0, 0, 0, 0, 3, 132, // The three points
    0, 0, 2, 0, 0, 0, 0, 64, 0, 64, 0, 0, 1, 64, 0, // The stops
];
/// Glyph 1 in red, multiplied into the same in blue.
const MULTIPLIED: &[u8] = &[
    32, 0, 0, 8, 23, 0, 0, 19, // The two layers
    10, 0, 0, 6, 0, 1, 2, 0, 1, 64, 0, // Red
    10, 0, 0, 6, 0, 1, 2, 0, 0, 64, 0, // Blue
];
/// Glyph 1 in blue, under a gradient whose first and third points are the same.
const ILL_FORMED: &[u8] = &[
    32, 0, 0, 19, 3, 0, 0, 8, // The two layers
    10, 0, 0, 6, 0, 1, 2, 0, 0, 64, 0, // Blue
    10, 0, 0, 6, 0, 1, // The outline
    4, 0, 0, 16, 0, 0, 0, 0, 3, 132, 0, 0, 0, 0, 0, 0, // The three points
    0, 0, 2, 0, 0, 0, 1, 64, 0, 64, 0, 0, 1, 64, 0, // The stops, both red
];
/// Glyph 1, with colours that sweep round a point.
const SWEEP: &[u8] = &[
    10, 0, 0, 6, 0, 1, // The outline
    8, 0, 0, 12, 0, 0, 0, 0, 0, 0, 64, 0, // The centre and the angles
    0, 0, 2, 0, 0, 0, 0, 64, 0, 64, 0, 0, 1, 64, 0, // The stops
];

fn deck_with(text: &str, table: ColorTable, glyphs: &[(char, Ink)]) -> Folder {
    let font = TestFont {
        color: Some(table),
        has_ligature: matches!(table, ColorTable::Joined),
        ..TestFont::of(glyphs)
    };
    let folder = deck(text, "fallback = ['emoji.ttf']");
    folder.write("emoji.ttf", font.bytes());
    folder
}

fn dragon(text: &str, table: ColorTable) -> Folder {
    deck_with(text, table, &[('🐉', Ink::Bar(900))])
}

/// The card as its PDF shows it, and as its PNG does.
fn pictures(folder: &Folder) -> [RgbImage; 2] {
    let pdf = printed(folder).render(0, 10.0);
    folder.run("export png --bleed 0").ok();
    let names = folder.names("output/t/png");
    let name = names.iter().find(|name| name.ends_with(".png")).unwrap();
    [pdf, folder.png(&format!("output/t/png/{name}"))]
}

/// The left and right of all that is near this colour.
fn span_of(picture: &RgbImage, color: [u8; 3]) -> Option<[f64; 2]> {
    let is_near = |own: [u8; 3]| own.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 30);
    bounds_where(picture, is_near).map(|[left, _, right, _]| [left, right])
}

fn shows(folder: &Folder, color: [u8; 3]) -> bool {
    span_of(&printed(folder).render(0, 4.0), color).is_some()
}

#[test]
fn an_emoji_prints_in_colour_and_is_copied_as_its_character() {
    let folder = dragon("🐉", ColorTable::Colr);
    assert_quiet(folder.run("check"));
    assert_bars(&folder, 900);
    for picture in pictures(&folder) {
        assert!(span_of(&picture, BLUE).is_some());
        assert_eq!(span_of(&picture, BLACK), None);
    }
    assert_eq!(printed(&folder).text(), "🐉");
}

#[test]
fn an_emoji_is_stored_once() {
    let count = |text| printed(&dragon(text, ColorTable::Painted(LINEAR))).count("/ShadingType");
    assert!(count("🐉") > 0);
    assert_eq!(count("🐉🐉 🐉"), count("🐉"));
}

#[test]
fn the_foreground_layer_has_the_colour_of_the_text() {
    let glyphs = [('🐉', Ink::Bar(400)), ('🐊', Ink::Bar(900))];
    let folder = deck_with("🐉", ColorTable::Foreground, &glyphs);
    folder.edit("deck.toml", "padding", "color = '#ff0000', padding");
    for picture in pictures(&folder) {
        let [_, red_ends] = span_of(&picture, RED).unwrap();
        let [blue_starts, _] = span_of(&picture, BLUE).unwrap();
        assert!((red_ends - blue_starts).abs() < 3.0);
    }
}

#[test]
fn gradients_and_blending_are_drawn() {
    for picture in pictures(&dragon("🐉", ColorTable::Painted(LINEAR))) {
        let lefts = [BLUE, [128, 0, 128], RED].map(|color| span_of(&picture, color).unwrap()[0]);
        assert!(lefts.is_sorted(), "{lefts:?}");
    }
    for picture in pictures(&dragon("🐉", ColorTable::Painted(MULTIPLIED))) {
        assert!(span_of(&picture, BLACK).is_some());
    }
    assert_quiet(dragon("🐉", ColorTable::Painted(MULTIPLIED)).run("check"));
}

#[test]
fn an_ill_formed_gradient_paints_nothing() {
    let folder = dragon("🐉", ColorTable::Painted(ILL_FORMED));
    assert_quiet(folder.run("check"));
    assert!(shows(&folder, BLUE) && !shows(&folder, RED));
}

#[test]
fn a_paint_that_cannot_be_drawn_is_told() {
    let run = dragon("🐉", ColorTable::Painted(SWEEP)).run("check").ok();
    run.says(&["note", "prints `🐉` (U+1F409) in one colour"]);

    let blank = |sign: char| {
        let glyphs = [(sign, Ink::Nothing)];
        deck_with(&sign.to_string(), ColorTable::Painted(&SWEEP[6..]), &glyphs)
    };
    let run = blank('🐉').run("check").ok();
    run.says(&["note", "only in colour", "set in Noto Emoji"]);
    let run = blank('龍').run("check").exits(1);
    run.says(&["would print blank", "in a form that is not drawn"]);
}

#[test]
fn selectors_choose_between_text_and_emoji() {
    let cases = [
        ('♥', "♥", false),
        ('♥', "♥\u{fe0f}", true),
        ('⚡', "⚡", true),
        ('⚡', "⚡\u{fe0e}", false),
        ('1', "1", false),
        ('1', "x1\u{fe0f}", true),
    ];
    for (base, text, is_emoji) in cases {
        let folder = deck_with(text, ColorTable::Colr, &[(base, Ink::Bar(900))]);
        assert_quiet(folder.run("check"));
        assert_eq!(shows(&folder, BLUE), is_emoji, "{text:?}");
    }
}

#[test]
fn a_sequence_is_one_glyph_though_a_text_font_has_its_start() {
    let cases = [
        ("1\u{fe0f}\u{20e3}", ['1', '\u{20e3}']),
        ("☝🏽", ['☝', '🏽']),
        ("🇫🇷", ['🇫', '🇷']),
        ("♥\u{200d}🔥", ['♥', '🔥']),
    ];
    for (text, [first, second]) in cases {
        let glyphs = [
            (first, Ink::Bar(100)),
            (second, Ink::Bar(100)),
            ('\u{f0000}', Ink::Bar(900)),
        ];
        let folder = deck_with(text, ColorTable::Joined, &glyphs);
        assert_quiet(folder.run("check"));
        assert_bars(&folder, 900);
        assert!(shows(&folder, BLUE), "{text:?}");
        assert_eq!(printed(&folder).text(), text);
    }
}

#[test]
fn one_color_and_ink_saver_leave_the_colours_out() {
    let folder = dragon("🐉", ColorTable::Colr);
    folder
        .run("export pdf --bleed 0 --edition ink-saver --output grey")
        .ok();
    let files = crate::support::files_under(&folder.path("grey"));
    let pdf = files.iter().find(|file| file.ends_with("single-cards.pdf"));
    let picture = folder
        .pdf(&format!("grey/{}", pdf.unwrap().display()))
        .render(0, 4.0);
    assert!(span_of(&picture, [68; 3]).is_some());
    assert_eq!(span_of(&picture, BLUE), None);

    folder.edit(
        "deck.toml",
        "'emoji.ttf'",
        "{ regular = 'emoji.ttf', one_color = true }",
    );
    assert_quiet(folder.run("check"));
    assert!(shows(&folder, BLACK) && !shows(&folder, BLUE));
}

#[test]
fn an_emoji_is_not_judged_as_the_ground_or_the_ink_of_text() {
    let among_letters = dragon("i🐉🐉i", ColorTable::Colr);
    assert_quiet(among_letters.run("check"));
    let alone = dragon("🐉", ColorTable::Colr);
    alone.edit("deck.toml", "padding", "fill = 'black', padding");
    assert_quiet(alone.run("check"));
}

const SEQUENCES: [&str; 8] = ["🔥", "👍🏽", "👩‍🚀", "👨‍👩‍👧", "🇩🇪", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "7️⃣", "❤️‍🔥"];

#[test]
fn emoji_print_with_no_set_up_and_each_sequence_is_one_sign() {
    for sign in SEQUENCES {
        let folder = deck(sign, "");
        assert_quiet(folder.run("check"));
        let pdf = printed(&folder);
        assert_eq!(pdf.letters(0).len(), 1, "{sign}");
        assert_eq!(pdf.text().trim(), sign);
        assert!(pdf.count("NotoEmoji") > 0, "{sign}");
        assert!(bounds_where(&pdf.render(0, 4.0), |color| color[0] < 99).is_some());
    }
}

#[test]
fn common_symbols_print_on_cards_and_in_the_rules() {
    let signs = "→↔⇒↻⟶≤≠∞√∑∈⊕★☆✓✗⚀⚅♔♞²⁴₂½①❶Ⅻ♪♀⚔☠♥🎲";
    let spaced = Vec::from_iter(signs.chars().map(String::from)).join(" ");
    let folder = Folder::with_deck(&format!(
        "name = 't'\nrules = 'r.md'\ncards = [{{ name = 'A', text = '{spaced}' }}]"
    ));
    folder.write("r.md", format!("# Rules 🎲\n\n**{spaced}**"));
    assert_eq!(folder.run("build").ok().stderr, "");
    folder.run("export text").ok();
    let mut texts = vec![
        folder.text("output/t/rules.html"),
        folder.text("output/t/text/rules.txt"),
    ];
    for file in ["cards", "rules", "rules-large-print"] {
        texts.push(folder.pdf(&format!("output/t/{file}.pdf")).text());
    }
    for text in texts {
        assert_eq!(signs.chars().find(|&sign| !text.contains(sign)), None);
    }
}

#[test]
fn a_missing_letter_is_blamed_on_its_cell_though_a_template_joins_it_with_others() {
    let folder = Folder::with_deck(
        "name = 't'\ncards = [{ from = 'c.csv', layout = 'own' }]\n[layouts.own]\n\
         let.all = '{{ name }} costs {{ cost }}, and then does this: {{ effect }}'\n\
         items = [{ text = '{{ all }}', padding = '8mm' }]",
    );
    folder.write(
        "c.csv",
        "name,cost,effect\nRope,1,Climb\nTorch,2,\u{10fffd}\n",
    );
    let run = folder.run("build").exits(1);
    assert!(!run.stderr.contains("--draft") && !run.stderr.contains("rename"));
    run.says(&["c.csv:3:3", "`fallback`"]);
}

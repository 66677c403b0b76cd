//! Fonts of other people's making: symbol, colour, variable and installed ones.

use image::RgbImage;

use crate::support::font::{BAR_HEIGHT, ColorTable, GAP, Ink, LEAN, MAC_ROMAN, SYMBOL, TestFont};
use crate::support::pdf::{PT_PER_MM, Pdf};
use crate::support::pixels::bounds_where;
use crate::support::{Folder, Run, source};

const TYPE_SIZE: f64 = 50.0;
const CARD_WIDTH_MM: f64 = 80.0;

/// One card that shows only `text`, with these lines in `[fonts]`.
pub fn deck(text: &str, fonts: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'
        card = {{ size = '{CARD_WIDTH_MM}x50mm', layout = 'own', back = 'none' }}
        layouts.own.items = [{{ text = '{{{{ text }}}}', padding = '8mm', size = '{TYPE_SIZE}pt' }}]
        cards = [{{ name = 'One', text = '{text}' }}]
        [fonts]
        {fonts}"
    ))
}

/// The same, in a body font of this making.
fn deck_in(text: &str, font: &TestFont) -> Folder {
    let folder = deck(text, "body = 'own.ttf'");
    folder.write("own.ttf", font.bytes());
    folder
}

pub fn printed(folder: &Folder) -> Pdf {
    folder.run("export pdf --bleed 0").ok();
    folder.pdf("output/t/pdf/single-cards.pdf")
}

#[track_caller]
pub fn assert_quiet(run: Run) {
    assert_eq!(run.ok().stderr, "");
}

/// The width and height of all the ink, in thousandths of an em.
fn ink_size(picture: &RgbImage) -> [f64; 2] {
    let [left, top, right, bottom] = bounds_where(picture, |[red, ..]| red < 128).unwrap();
    let pixels_per_em = f64::from(picture.width()) / CARD_WIDTH_MM * TYPE_SIZE / PT_PER_MM;
    [right - left, bottom - top].map(|pixels| pixels * 1000.0 / pixels_per_em)
}

/// Asserts that the PDF and the PNG both show bars, this wide in all.
#[track_caller]
pub fn assert_bars(folder: &Folder, width: i32) {
    let pdf = printed(folder).render(0, 10.0);
    folder.run("export png --bleed 0").ok();
    let names = folder.names("output/t/png");
    let name = names.iter().find(|name| name.ends_with(".png")).unwrap();
    for picture in [pdf, folder.png(&format!("output/t/png/{name}"))] {
        let [wide, high] = ink_size(&picture);
        assert!((wide - f64::from(width)).abs() < 12.0, "{wide} wide");
        assert!((high - f64::from(BAR_HEIGHT)).abs() < 12.0, "{high} high");
    }
}

#[test]
fn a_symbol_font_prints_its_symbols() {
    let cases = [
        (SYMBOL, '\u{f041}', "A"),
        (SYMBOL, '\u{f041}', "\u{f041}"),
        (SYMBOL, 'A', "A"),
        (SYMBOL, '\u{f095}', "•"),
        (MAC_ROMAN, 'A', "A"),
        (MAC_ROMAN, '\u{8e}', "é"),
    ];
    for (char_map, code, typed) in cases {
        let font = TestFont {
            char_map,
            ..TestFont::of(&[(code, Ink::Bar(900))])
        };
        let folder = deck_in(typed, &font);
        assert_quiet(folder.run("check"));
        assert_bars(&folder, 900);
        assert_eq!(printed(&folder).text(), typed);
    }
}

#[test]
fn a_font_with_no_line_height_still_prints() {
    let font = TestFont {
        ascent: 0,
        ..TestFont::of(&[('A', Ink::Bar(900))])
    };
    assert_bars(&deck_in("A", &font), 900);
}

#[test]
fn an_icon_font_turns_a_word_into_its_icon() {
    let glyphs = [
        ('a', Ink::Nothing),
        ('x', Ink::Nothing),
        ('\u{e000}', Ink::Bar(900)),
    ];
    let font = TestFont {
        has_ligature: true,
        ..TestFont::of(&glyphs)
    };
    assert_bars(&deck_in("ax", &font), 900);
    let misspelt = deck_in("xa", &font).run("check");
    misspelt.ok().says(&["has no outline for `a`"]);
}

#[test]
fn an_empty_glyph_is_drawn_from_a_later_font_or_is_an_error() {
    let font = TestFont::of(&[
        (' ', Ink::Nothing),
        ('é', Ink::Nothing),
        ('山', Ink::Nothing),
    ]);
    let folder = deck_in("é é", &font);
    let run = folder.run("check --strict").ok();
    run.says(&["note", "`own.ttf` has no outline for `é` (U+00E9), so"]);
    assert!(printed(&folder).count("+NotoSans-Regular") > 0);

    let run = deck_in("山", &font).run("check").exits(1);
    run.says(&["`山` (U+5C71) would print blank", "no outline", "\"One\""]);
}

#[test]
fn a_glyph_that_is_a_picture_is_an_error_unless_a_later_font_has_it() {
    let plain = TestFont::of(&[('龍', Ink::Bar(900))]);
    for table in [ColorTable::Svg, ColorTable::Sbix] {
        for ink in [Ink::Nothing, Ink::Diagonal] {
            let colored = TestFont {
                color: Some(table),
                ..TestFont::of(&[('龍', ink)])
            };
            let folder = deck("龍", "fallback = ['emoji.ttf']");
            folder.write("emoji.ttf", colored.bytes());
            let run = folder.run("check").exits(1);
            run.says(&["`龍` (U+9F8D)", "`emoji.ttf` has it only in colour"]);

            folder.write("plain.ttf", plain.bytes());
            folder.edit("deck.toml", "'emoji.ttf'", "'emoji.ttf', 'plain.ttf'");
            assert_quiet(folder.run("check"));
            assert_bars(&folder, 900);
        }
    }
}

/// Asserts that a note offers this setting, and that putting it in place of `old` silences it.
#[track_caller]
fn assert_settled_by(folder: &Folder, old: &str, setting: &str) {
    folder.run("check --strict").ok().says(&["note", setting]);
    folder.edit("deck.toml", old, setting);
    assert_quiet(folder.run("check"));
}

#[test]
fn a_picture_glyph_with_an_outline_prints_that_with_a_note() {
    let font = TestFont {
        color: Some(ColorTable::Svg),
        ..TestFont::of(&[('A', Ink::Bar(900))])
    };
    let folder = deck_in("A", &font);
    assert_bars(&folder, 900);
    let setting = "{ regular = \"own.ttf\", one_color = true }";
    assert_settled_by(&folder, "'own.ttf'", setting);
}

#[test]
fn a_font_that_forbids_embedding_gets_a_note() {
    let with_flags = |embedding_flags| TestFont {
        embedding_flags,
        ..TestFont::of(&[('A', Ink::Bar(900))])
    };
    for forbidding in [0x2, 0x200] {
        let setting = "{ regular = \"own.ttf\", licensed = true }";
        assert_settled_by(&deck_in("A", &with_flags(forbidding)), "'own.ttf'", setting);
    }
    for allowing in [0x4, 0x8] {
        assert_quiet(deck_in("A", &with_flags(allowing)).run("check"));
    }
}

#[test]
fn a_stand_in_is_noted_once_for_each_font_that_the_deck_chose() {
    let folder = deck_in("A Ж Я♠", &TestFont::of(&[('A', Ink::Bar(300))]));
    folder.edit(
        "deck.toml",
        "}]\n        [f",
        "}, { name = 'Two', text = 'Ю' }]\n[f",
    );
    folder.edit("deck.toml", "[fonts]", "[fonts]\n# here");
    let run = folder
        .run("check")
        .says(&["`own.ttf` lacks `Ж`", "`Ю`", "`♠`"]);
    assert_eq!(run.stderr.matches("lacks").count(), 1);
    let setting = "fallback = [\"Noto Sans\", \"Noto Sans Symbols 2\"]";
    assert_settled_by(&folder, "# here", setting);

    assert_quiet(deck("A Ж♠", "").run("check"));
}

#[test]
fn a_sibling_that_cannot_be_read_is_noted() {
    let folder = deck_in("**A**", &TestFont::of(&[('A', Ink::Bar(300))]));
    folder.write("own-Bold.ttf", "not a font");
    let run = folder.run("check --strict").ok();
    run.says(&["`own-Bold.ttf` is not used for bold text", "bold = "]);
    folder.edit(
        "deck.toml",
        "'own.ttf'",
        "{ regular = 'own.ttf', bold = 'own.ttf' }",
    );
    assert_quiet(folder.run("check"));
}

#[test]
fn a_variable_font_prints_at_each_style_with_its_advances() {
    let cases = [
        ("AA", 400 + GAP + 400, "+Bars-Regular"),
        ("**AA**", 700 + GAP + 700, "+Bars-Bold"),
        ("*A*", 400 + LEAN, "+Bars-RegularItalic"),
        ("***A***", 700 + LEAN, "+Bars-BoldItalic"),
        ("A**A**", 400 + GAP + 700, "+Bars-Bold"),
    ];
    for (text, width, name) in cases {
        let folder = deck_in(text, &TestFont::variable());
        assert_bars(&folder, width);
        assert!(printed(&folder).count(name) > 0, "{name}");
    }
    let folder = deck_in("**A**", &TestFont::variable());
    folder.edit(
        "deck.toml",
        "'own.ttf'",
        "{ regular = 'Noto Sans', bold = 'own.ttf' }",
    );
    assert_bars(&folder, 700);
}

#[test]
fn a_glyph_that_varies_in_many_ways_is_drawn() {
    let font = TestFont {
        idle_variations: 40,
        ..TestFont::variable()
    };
    assert_bars(&deck_in("**AA**", &font), 700 + GAP + 700);
}

#[test]
fn a_variable_font_finds_its_italic_under_the_usual_names() {
    let italic = TestFont {
        glyphs: vec![('A', Ink::Bar(250))],
        ..TestFont::variable()
    };
    for (upright, beside) in [
        ("Bars[wght].ttf", "Bars-Italic[wght].ttf"),
        (
            "Bars-VariableFont_wght.ttf",
            "Bars-Italic-VariableFont_wght.ttf",
        ),
        ("BarsVF-Upright.TTF", "BarsVF-Italic.TTF"),
    ] {
        let folder = deck("***A***", &format!("body = '{upright}'"));
        folder.write(upright, TestFont::variable().bytes());
        folder.write(beside, italic.bytes());
        assert_bars(&folder, 150 + 700 + LEAN);
    }
}

#[test]
fn missing_characters_are_one_error_for_each_script() {
    let folder = deck("あいう、カ山 שלום", "");
    folder.edit(
        "deck.toml",
        "}]\n        [f",
        "}, { name = 'Two', text = '川。' }]\n[f",
    );
    folder.edit(
        "deck.toml",
        "name = 't'",
        "name = 'ひ'\nid = 't'\nrules = 'rules.md'",
    );
    folder.write("rules.md", "# 火\n\n水");
    let run = folder.run("check").exits(1);
    assert_eq!(run.stderr.matches("no font has").count(), 2, "{run:?}");
    run.says(&["`あ` (U+3042)", "and 6 more", "`ש`", "\"One\"", "\"Two\""]);
}

/// One card that shows an SVG, whose text is set in this font.
fn svg_deck_in(font: &TestFont) -> Folder {
    let folder = deck("", "fallback = ['own.ttf']");
    folder.edit(
        "deck.toml",
        "text = '{{ text }}', padding = '8mm', size = '50pt'",
        "picture = 'a.svg'",
    );
    folder.write("own.ttf", font.bytes());
    let size = TYPE_SIZE / PT_PER_MM;
    folder.write(
        "a.svg",
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 80 50'>\
             <text x='20' y='30' font-family='Bars' font-size='{size}'>A</text></svg>"
        ),
    );
    folder
}

#[test]
fn text_in_an_svg_can_use_a_font_of_the_deck() {
    let folder = svg_deck_in(&TestFont::of(&[('A', Ink::Bar(900))]));
    assert_bars(&folder, 900);
    folder.edit("deck.toml", "fallback = ['own.ttf']", "drawn = 'own.ttf'");
    let run = folder.run("check");
    run.exits(1)
        .says(&["unknown key `drawn`", "goes in `fallback`"]);
}

#[test]
fn a_variable_font_in_an_svg_has_the_weight_that_is_asked_for() {
    let folder = svg_deck_in(&TestFont::variable());
    folder.edit("a.svg", "<text", "<text font-weight='700'");
    assert_quiet(folder.run("check"));
    assert_bars(&folder, 700);
}

#[test]
fn a_static_font_file_prints_as_the_same_font_bundled() {
    let folder = deck("Ab", "body = 'own.ttf'");
    let file = std::fs::read(source("fonts/NotoSans-Regular.ttf")).unwrap();
    folder.write("own.ttf", file);
    assert!(printed(&folder).bytes == printed(&deck("Ab", "body = 'Noto Sans'")).bytes);
}

/// Only fontconfig can be told to look in one folder alone.
#[cfg(target_os = "linux")]
mod installed {
    use super::*;

    fn run_with(folder: &Folder, fonts: &[TestFont], args: &[&str]) -> Run {
        for (index, font) in fonts.iter().enumerate() {
            folder.write(&format!("installed/{index}.ttf"), font.bytes());
        }
        let installed = folder.path("installed");
        let config = format!(
            "<fontconfig><dir>{}</dir></fontconfig>",
            installed.display()
        );
        folder.write("fonts.conf", config);
        let mut command = folder.command(args);
        Run::of(command.env("FONTCONFIG_FILE", folder.path("fonts.conf")))
    }

    #[track_caller]
    fn assert_bar(fonts: &[TestFont], name: &str, text: &str, width: i32) {
        let folder = deck(text, &format!("body = '{name}'"));
        run_with(&folder, fonts, &["export", "pdf", "--bleed", "0"]).ok();
        let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
        let [wide, _] = ink_size(&pdf.render(0, 10.0));
        assert!((wide - f64::from(width)).abs() < 12.0, "{name}: {wide}");
    }

    #[test]
    fn a_width_or_a_weight_is_found_by_its_own_name() {
        let face = |postscript_name, weight, bar| TestFont {
            postscript_name,
            weight,
            ..TestFont::of(&[('A', Ink::Bar(bar))])
        };
        let condensed = |font| TestFont {
            short_family: Some("Bars Condensed"),
            width_class: 3,
            ..font
        };
        let fonts = [
            condensed(face("Bars-Cn", 400, 200)),
            condensed(face("Bars-CnBd", 700, 350)),
            face("Bars-Regular", 400, 500),
            face("Bars-Bold", 700, 800),
            TestFont {
                short_family: Some("Bars Light"),
                ..face("Bars-Lt", 300, 100)
            },
        ];
        assert_bar(&fonts, "Bars", "A", 500);
        assert_bar(&fonts, "Bars", "**A**", 800);
        assert_bar(&fonts, "Bars Condensed", "A", 200);
        assert_bar(&fonts, "Bars Condensed", "**A**", 350);
        assert_bar(&fonts, "bars light", "A", 100);
        assert_bar(&fonts, "Bars Light", "**A**", 800);
        assert_bar(&fonts, "Bars-CnBd", "A", 350);

        let run = run_with(&deck("A", "body = 'Bars Condenced'"), &fonts, &["check"]);
        run.exits(1).says(&["did you mean \"Bars Condensed\"?"]);
    }

    #[test]
    fn a_variable_family_has_every_weight() {
        let fonts = [TestFont::variable()];
        assert_bar(&fonts, "Bars", "A", 400);
        assert_bar(&fonts, "Bars", "***A***", 700 + LEAN);
        assert_bar(&fonts, "Bars Thin", "A", 100);
        assert_bar(&fonts, "Bars Medium", "A", 500);
    }

    #[test]
    fn the_suggested_font_has_every_character_and_suits_the_language() {
        let family = |family, text: &str| TestFont {
            family,
            glyphs: text.chars().map(|c| (c, Ink::Bar(500))).collect(),
            ..TestFont::of(&[])
        };
        let fonts = [
            family("A Part JP", "山"),
            family("Bars HK", "山川"),
            family("Bars JP", "山川"),
            family("Bars TC", "山川"),
        ];
        for (language, name) in [("ja", "Bars JP"), ("zh-TW", "Bars TC")] {
            let folder = deck("山川", "");
            folder.edit("deck.toml", "\n", &format!("\nlanguage = '{language}'\n"));
            let setting = format!("fallback = [\"{name}\"]");
            let run = run_with(&folder, &fonts, &["check"]);
            run.exits(1).says(&[&setting]);
            folder.edit("deck.toml", "[fonts]", &format!("[fonts]\n{setting}"));
            let run = run_with(&folder, &fonts, &["check", "--strict"]).ok();
            assert!(!run.stderr.contains("font"), "{}", run.stderr);
        }
    }
}

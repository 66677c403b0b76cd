//! Named styles, letter spacing, justified text and hyphenation.

use crate::support::font::{Ink, TestFont};
use crate::support::pdf::{Letter, Line, Pdf};
use crate::support::pixels::{BLUE, RED, bounds_of};
use crate::support::{Folder, assert_holds};

const STYLES: &str = "styles.red.color = '#C00000'\nstyles.big.size = '200%'";
const PROSE: &str = "Pass two of your cards to the next player, and then draw as many as you gave.";

/// One text in a box from 5 to 55 mm across, at 12 pt unless `keys` let it shrink.
fn deck(top: &str, keys: &str, text: &str) -> Folder {
    let floor = if keys.contains("min_size") {
        ""
    } else {
        "min_size = '12pt'"
    };
    Folder::with_deck(&format!(
        "name = 't'\n{top}\n[[cards]]\nname = 'Wordy'\nlayout = 'own'\nback = 'none'\n\
         text = '''{text}'''\n[[layouts.own.items]]\ntext = '{{{{ text }}}}'\nx = '5mm'\n\
         y = '5mm'\nwidth = '50mm'\nheight = '70mm'\nsize = '12pt'\n{floor}\n{keys}"
    ))
}

fn printed(folder: &Folder) -> Pdf {
    folder.run("export pdf --bleed 0").ok();
    folder.pdf("output/t/pdf/single-cards.pdf")
}

fn letter(pdf: &Pdf, text: &str) -> Letter {
    let mut letters = pdf.letters(0).into_iter();
    letters.find(|letter| letter.text == text).unwrap()
}

/// From the left of its first letter to the right of its last.
fn reach(line: &Line) -> (f64, f64) {
    let mut inked = line.letters.iter().filter(|letter| letter.text != " ");
    let first = inked.clone().next().unwrap();
    let last = inked.next_back().unwrap();
    (first.x, last.x + last.width)
}

fn texts(pdf: &Pdf) -> Vec<String> {
    let lines = pdf.lines(0).into_iter();
    lines.map(|line| line.text.trim().to_owned()).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.06, "{found} is not {expected}");
}

#[test]
fn styles_nest_with_each_other_and_with_stars() {
    let text = r"a <red>b *c <big>d* e</RED> f</big> g \<red> <other>";
    let pdf = printed(&deck(STYLES, "", text));
    assert_eq!(pdf.text(), "a b c d e f g <red> <other>");
    let sizes = [12.0, 12.0, 12.0, 24.0, 24.0, 24.0, 12.0];
    for (name, size) in "abcdefg".chars().zip(sizes) {
        let letter = letter(&pdf, &name.to_string());
        assert_near(letter.size, size);
        assert_eq!(letter.is_black, "afg".contains(name), "{name}");
    }
    assert_eq!(
        printed(&deck("", "", "<red>a</red>")).text(),
        "<red>a</red>"
    );
}

#[test]
fn a_larger_style_makes_only_its_own_line_taller() {
    let pdf = printed(&deck(STYLES, "", "a\nb\n<big>c</big>\nd\ne"));
    let [a, b, d, e] = ["a", "b", "d", "e"].map(|name| letter(&pdf, name).y);
    assert_near(e - d, b - a);
    assert_near(d - b, 3.0 * (b - a));
}

#[test]
fn a_style_given_as_a_length_shrinks_with_its_item() {
    let text = format!("<big>Z</big> {}", PROSE.repeat(7));
    let pdf = printed(&deck("styles.big.size = '18pt'", "min_size = '6pt'", &text));
    let size = letter(&pdf, "P").size;
    assert!(size < 11.0);
    assert_near(letter(&pdf, "Z").size, size * 1.5);
}

#[test]
fn an_icon_takes_the_size_of_its_style() {
    let height = |text| {
        let folder = deck(&format!("{STYLES}\nicons.dot = 'dot.svg'"), "", text);
        let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>\
                   <path d='M0 0h1v1H0z' fill='#f00'/></svg>";
        folder.write("dot.svg", svg);
        let [_, top, _, bottom] = bounds_of(&printed(&folder).render(0, 10.0), RED).unwrap();
        bottom - top
    };
    let ratio = height("<big>{dot}</big>") / height("<big>a</big>{dot}");
    assert!((1.9..2.1).contains(&ratio), "{ratio}");
}

#[test]
fn a_style_follows_the_card_on_backs_too() {
    let folder = Folder::with_deck(
        "name = 't'\nstyles.own.color = '{{ hue }}'\ncard.back = 'b'\n\
         layouts.b.items = [{ text = '<own>M</own>', size = '60pt', padding = '9mm' }]\n\
         cards = [{ name = 'A', hue = '#f00' }, { name = 'B', hue = '#00f' }]",
    );
    folder.run("build").ok();
    let backs = folder.pdf("output/t/backs.pdf").render(0, 3.0);
    assert!(bounds_of(&backs, RED).is_some() && bounds_of(&backs, BLUE).is_some());
    folder.edit("deck.toml", "{{ hue }}", "{{ heu }}");
    folder.run("check").exits(1).says(&["heu", "deck.toml:2:"]);
}

#[test]
fn faults_in_tags_are_told_with_their_place() {
    for (text, message) in [
        ("<red>a", "`<red>` is never closed"),
        ("a</red>", "closes a style that is not open"),
        ("<rde>a</rde>", "did you mean `red`?"),
        ("<rad>a</red>", "`<rad>` is not a style"),
        (&"<red>".repeat(17), "limit of 16"),
    ] {
        let run = deck(STYLES, "", text).run("check --strict");
        run.exits(1).says(&[message, "deck.toml:8:"]);
    }
    let lone = deck(STYLES, "", "<rod>").run("check --strict");
    lone.ok().says(&["did you mean `red`?"]);
    let escaped = deck(STYLES, "", r"\<rod>a\</rod>");
    assert!(!escaped.run("check --strict").ok().stderr.contains("rod"));
    assert_eq!(printed(&escaped).text(), "<rod>a</rod>");
}

#[test]
fn faulty_styles_and_spacing_are_errors() {
    for (top, keys, message) in [
        ("styles.s.colour = 'red'", "", "did you mean `color`?"),
        ("styles.s.font = 'tilte'", "", "did you mean `title`?"),
        ("styles.s.size = '0%'", "", "under 1 pt"),
        ("styles.'a b'.bold = true", "", "cannot be the name"),
        ("", "spacing = '20mm'", "from -20% to 100%"),
    ] {
        let run = deck(top, keys, "<s>a</s>").run("check");
        run.exits(1).says(&[message]);
    }
}

#[test]
fn the_checks_see_each_styled_stretch() {
    let styles = "styles.pale.color = '#eee'\nstyles.tiny.size = '40%'";
    let text = format!("{PROSE} <pale>a</pale> <tiny>b</tiny> {PROSE}");
    let run = deck(styles, "", &text).run("check --strict");
    run.exits(1).says(&["weak contrast", "it is 4.8 pt"]);
    // The item's own black is on no letter.
    let reversed = deck(styles, "fill = 'black'", "<pale>a</pale> <pale>b</pale>");
    reversed.run("check --strict").ok();
}

#[test]
fn editions_change_styles_and_ink_saver_prints_them_black() {
    let top = format!("{STYLES}\nfonts.odd = 'Baloo 2'\nstyles.odd.font = 'odd'");
    let folder = deck(&top, "", "<red>a</red> <big>b</big>");
    let edition = "\n[editions.e]\nink_saver = true\nstyles.big.size = '150%'";
    folder.write("deck.toml", folder.text("deck.toml") + edition);
    folder.run("export pdf --edition e").ok();
    let pdf = folder.pdf("output/t-e/pdf/single-cards.pdf");
    assert!(letter(&pdf, "a").is_black);
    assert_near(letter(&pdf, "b").size, 18.0);
}

#[test]
fn an_edition_swaps_words_but_not_the_names_of_styles() {
    let top = format!("{STYLES}\neditions.e.replace.red = 'ruby'");
    let folder = deck(&top, "", "<red>red</red>");
    folder.run("export pdf --edition e").ok();
    let pdf = folder.pdf("output/t-e/pdf/single-cards.pdf");
    assert_eq!(pdf.text(), "ruby");
    assert!(!letter(&pdf, "u").is_black);
}

#[test]
fn a_spaced_word_is_copied_whole() {
    let pdf = printed(&deck("", "spacing = '30%'\nhyphenate = true", "Banner up"));
    let file = hayro::hayro_syntax::Pdf::new(pdf.bytes.clone()).unwrap();
    let content = String::from_utf8_lossy(file.pages()[0].page_stream().unwrap()).into_owned();
    assert_holds(&content, &["ActualText<FEFF00420061006E006E00650072>"]);
}

#[test]
fn the_rules_have_the_words_without_their_tags() {
    let folder = deck(
        &format!("rules = 'r.md'\n{STYLES}"),
        "",
        "Deal <red>two</red>.",
    );
    folder.edit("deck.toml", "'Wordy'", "'<big>Wordy</big> one'");
    folder.write("r.md", "# Rules\n\n{{ glossary() }}\n");
    folder.run("build").ok();
    let rules = folder.pdf("output/t/rules.pdf").text();
    assert_holds(&rules, &["Wordy one", "Deal two."]);
    assert!(!rules.contains('<'), "{rules}");
}

#[test]
fn spacing_parts_letters_and_keeps_them_centred() {
    let plain = printed(&deck("", "align = 'center'", "HIM"));
    let (left, right) = reach(&plain.lines(0)[0]);
    for spacing in ["25%", "3pt"] {
        let keys = format!("align = 'center'\nspacing = '{spacing}'");
        let spaced = reach(&printed(&deck("", &keys, "HIM")).lines(0)[0]);
        assert_near(spaced.0, left - 1.058);
        assert_near(spaced.1, right + 1.058);
    }
}

#[test]
fn spacing_leaves_marks_and_joined_letters_together() {
    let gap = |keys, text| {
        let folder = deck("fonts.fallback = ['f.ttf']", keys, text);
        folder.write("f.ttf", TestFont::of(&[('ب', Ink::Bar(400))]).bytes());
        let letters = printed(&folder).letters(0);
        letters[1].x - letters[0].x
    };
    for text in ["بب", "q\u{301}"] {
        assert_near(gap("spacing = '50%'", text), gap("", text));
    }
}

#[test]
fn justified_lines_fill_the_box_but_for_the_last_and_the_gaping() {
    let text = format!("{PROSE} Go on now.\nOr do {}", "m".repeat(13));
    let lines = printed(&deck("", "align = 'justify'", &text)).lines(0);
    let [full @ .., last, gaping, _] = &lines[..] else {
        panic!("{lines:?}");
    };
    assert!(full.len() >= 2);
    for line in full {
        assert_near(reach(line).0, 5.0);
        assert_near(reach(line).1, 55.0);
    }
    assert!(reach(last).1 < 54.0 && reach(gaping).1 < 20.0, "{lines:?}");
}

#[test]
fn right_to_left_and_unspaced_scripts_are_justified() {
    for (text, ends_at_right) in [("אאא אא ".repeat(7), true), ("字".repeat(30), false)] {
        let folder = deck("fonts.fallback = ['f.ttf']", "align = 'justify'", &text);
        let font = TestFont::of(&[('א', Ink::Bar(400)), ('字', Ink::Bar(400))]);
        folder.write("f.ttf", font.bytes());
        let lines = printed(&folder).lines(0);
        let (left, right) = reach(&lines[0]);
        assert_near(left, 5.0);
        assert_near(right, 55.0);
        let (left, right) = reach(lines.last().unwrap());
        assert_eq!((left > 5.1, right > 54.9), (ends_at_right, ends_at_right));
    }
}

#[test]
fn long_words_fit_once_the_hint_is_followed() {
    for (language, word) in [
        ("de", "Donaudampfschifffahrtsgesellschaftskapitän"),
        ("fi", "lentokonesuihkuturbiinimoottoriapumekaanikko"),
    ] {
        let top = format!("language = '{language}'");
        let run = deck(&top, "", word).run("check");
        run.exits(1).says(&["hyphenate = true"]);
        let pdf = printed(&deck(&top, "hyphenate = true", word));
        let lines = texts(&pdf);
        assert_eq!(lines.join("\n").replace("-\n", ""), word);
        assert!(pdf.lines(0).iter().all(|line| reach(line).1 < 55.01));
    }
}

#[test]
fn a_word_that_is_not_broken_keeps_its_kerning() {
    let places = |keys| printed(&deck("", keys, "AVIATORY TAVERNA")).letters(0);
    let (whole, jointed) = (places(""), places("hyphenate = true"));
    assert_eq!(whole.len(), jointed.len());
    for (whole, jointed) in whole.iter().zip(jointed) {
        assert!((whole.x - jointed.x).abs() < 0.005, "{whole:?}");
    }
}

#[test]
fn at_most_two_lines_in_a_row_end_in_a_hyphen() {
    let text = "internationalization responsibilities ".repeat(7);
    let lines = texts(&printed(&deck("", "hyphenate = true", &text)));
    let runs = lines.split(|line| !line.ends_with('-'));
    assert_eq!(runs.map(<[String]>::len).max(), Some(2), "{lines:?}");
}

#[test]
fn soft_hyphens_serve_any_language_but_not_large_print() {
    let text = "Humuhumu\u{ad}nukunukuapuaapuaa o\u{ad}la";
    let folder = deck("language = 'haw'", "hyphenate = true", text);
    folder.run("check --strict").ok().says(&["`haw`", "de, el"]);
    assert_eq!(
        texts(&printed(&folder)),
        ["Humuhumu-", "nukunukuapuaapuaa ola"]
    );
    let large = deck("large_print = true", "hyphenate = true", text);
    large.run("check").exits(1).says(&["does not fit"]);
}

//! Rich text, and text that continues on further faces, read back from what is printed.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::pdf::{Line, Pdf};
use crate::support::{Folder, assert_holds};

const SINGLES: &str = "output/d/pdf/single-cards.pdf";

/// A deck whose layout is one text, with these keys. `card` is the rest of its first card.
fn deck(keys: &str, text: &str, card: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 'D'\n[layouts.one]\nitems = [{{ text = '{{{{ text }}}}', anchor = 'center', \
         width = '50mm', height = '60mm', size = '12pt', min_size = '9pt', {keys} }}]\n\
         [[cards]]\nname = 'Long'\nlayout = 'one'\ntext = {}\n{card}",
        serde_json::json!(text)
    ))
}

/// Words that all differ, so that one lost, repeated or out of place shows.
fn words(numbers: std::ops::Range<usize>) -> String {
    Vec::from_iter(numbers.map(|number| format!("w{number}"))).join(" ")
}

/// The numbered words in a text.
fn numbered(text: &str) -> Vec<usize> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter_map(|word| word.strip_prefix('w')?.parse().ok())
        .collect()
}

fn singles(folder: &Folder) -> Pdf {
    let run = folder.run("export pdf --bleed 0").ok();
    assert_eq!(run.stderr, "");
    folder.pdf(SINGLES)
}

/// The last line of each page.
fn feet(pdf: &Pdf) -> Vec<String> {
    let foot = |page| pdf.lines(page).pop().map(|line| line.text);
    (0..pdf.pages())
        .map(|page| foot(page).unwrap_or_default())
        .collect()
}

/// Where the first `letter` of a line stands.
fn x_of(line: &Line, letter: &str) -> f64 {
    line.letters
        .iter()
        .find(|own| own.text == letter)
        .unwrap()
        .x
}

#[test]
fn paragraphs_have_a_gap_and_items_hang() {
    let text = format!("One\nTwo<br>Three\n- {}\n  1. inner", words(0..12));
    let lines = singles(&deck("rich = true, paragraph_gap = '3mm'", &text, "")).lines(0);
    let y = |index: usize| lines[index].letters[0].y;
    assert!(((y(1) - y(0)) - (y(2) - y(1)) - 3.0).abs() < 0.01);
    assert!(lines[3].text.starts_with("• w0"));
    assert!((x_of(&lines[3], "w") - x_of(&lines[4], "w")).abs() < 0.01);
    let inner = lines.last().unwrap();
    assert!((x_of(inner, "1") - x_of(&lines[3], "w")).abs() < 0.01);
}

#[test]
fn a_list_prints_as_paragraphs_and_the_rules_show_no_markup() {
    let folder = Folder::with_deck(
        "name = 'D'\nrules = 'rules.md'\n[layouts.standard]\nextends = 'standard'\n\
         let = { rich_text = true }\n[[cards]]\nname = 'Omen'\n\
         text = ['<p>Roll &amp; see:</p>', '| d6 | Fate |', '| 1 | <u>Woe</u> |', '* Then rest']",
    );
    folder.write(
        "rules.md",
        "# D\n\n{{ glossary() }}\n\n{{ card('Omen').text }}\n",
    );
    assert_holds(
        &singles(&folder).text(),
        &["Roll & see: d6 Fate 1 Woe • Then rest"],
    );
    folder.run("export text").ok();
    let name = &folder.names("output/d/text")[..];
    let name = name.iter().find(|name| name.ends_with(".txt")).unwrap();
    let text = folder.text(&format!("output/d/text/{name}"));
    assert_holds(&text, &["Roll & see:", "d6; Fate", "1; Woe", "• Then rest"]);
    assert!(!text.contains(['<', '|', '"']), "{text}");
}

#[test]
fn a_table_that_is_too_wide_folds_its_rows() {
    let row = |first| words(first..first + 9).replace(' ', "|");
    let text = format!("|{}|\n|{}|", row(1000), row(1009));
    let pdf = singles(&deck("rich = true", &text, ""));
    assert_eq!(numbered(&pdf.text()), Vec::from_iter(1000..1018));
    assert!(pdf.letters(0).iter().all(|own| own.x + own.width < 56.8));
}

#[test]
fn a_tag_that_is_not_obeyed_prints_and_is_noted() {
    let folder = deck("rich = true", "<div>See <img src=a.png></div>", "");
    folder.run("export pdf").ok().says(&["remove `<img>`"]);
    assert_holds(&folder.pdf(SINGLES).text(), &["See <img src=a.png>"]);
}

#[test]
fn the_hints_on_overflow_can_be_followed() {
    let folder = deck("leading = 1.2", &words(0..200), "");
    folder.run("check").exits(1).says(&["continue = true"]);
    folder.edit("deck.toml", "leading = 1.2", "continue = true");
    folder.run("check --strict").ok();

    let plain = format!(
        "name = 'D'\n[[cards]]\nname = 'Long'\ntext = '{}'\n",
        words(0..400)
    );
    let folder = Folder::with_deck(&plain);
    folder
        .run("check")
        .exits(1)
        .says(&["let = { long_text = true }"]);
    let layout = "[layouts.standard]\nextends = 'standard'\nlet = { long_text = true }";
    folder.write("deck.toml", plain + layout);
    assert_eq!(numbered(&singles(&folder).text()), Vec::from_iter(0..400));
    folder.run("export pdf --edition large-print").ok();
    let large = folder.pdf("output/d-large-print/pdf/single-cards.pdf");
    assert_eq!(numbered(&large.text()), Vec::from_iter(0..400));
    folder.edit(
        "deck.toml",
        "text =",
        "size = { shape = 'circle', width = '60mm' }\ntext =",
    );
    assert_eq!(numbered(&singles(&folder).text()), Vec::from_iter(0..400));
}

#[test]
fn faces_go_on_the_back_and_then_on_further_cards() {
    let text = words(0..250);
    let pdf = singles(&deck("continue = true", &text, ""));
    assert_eq!(feet(&pdf), ["1 of 3", "2 of 3", "3 of 3", "D"]);
    let pdf = singles(&deck("continue = 'cards'", &text, ""));
    assert_eq!(feet(&pdf), ["1 of 3", "D", "2 of 3", "D", "3 of 3", "D"]);
    let pdf = singles(&deck(
        "continue = true",
        &text,
        "back = 'none'\n[words]\npart = '{part}:{parts}'",
    ));
    assert_eq!(feet(&pdf), ["1:3", "2:3", "3:3"]);
}

#[test]
fn a_back_with_an_answer_is_kept_and_can_continue() {
    let back = |answer: &str| {
        format!(
            "back = 'answer'\nanswer = '{answer}'\n[layouts.answer]\nitems = [{{ text = \
             '{{{{ answer }}}}', anchor = 'center', width = '50mm', height = '60mm', \
             size = '12pt', min_size = '9pt', continue = true }}]"
        )
    };
    let pdf = singles(&deck("continue = true", &words(0..160), &back("Yes")));
    assert_eq!(feet(&pdf), ["1 of 2", "Yes", "2 of 2", ""]);
    let pdf = singles(&deck("continue = true", "Why?", &back(&words(0..250))));
    assert_eq!(feet(&pdf), ["Why?", "1 of 3", "2 of 3", "3 of 3"]);
}

#[test]
fn a_layout_can_number_its_faces_unless_a_field_has_the_name() {
    let keys =
        "continue = true }, { text = '{{ card.part }}+{{ card.parts }}', x = '9mm', y = '78mm'";
    let pdf = singles(&deck(keys, &words(0..160), ""));
    assert_eq!(feet(&pdf), ["1+2", "2+2"]);
    assert!(!pdf.text().contains(" of "));
    let pdf = singles(&deck(keys, &words(0..160), "part = 'noun'"));
    assert_holds(&pdf.text(), &["1 of 2 noun+2", "2 of 2 noun+2"]);
}

#[test]
fn it_counts_as_one_card_and_every_output_has_all_its_pieces() {
    let folder = deck(
        "continue = true",
        &words(0..250),
        "count = 2\n[[cards]]\nname = 'Short'",
    );
    let copies = |run: &str, file: &str| {
        folder.run(run).ok();
        let mut found = numbered(&folder.pdf(&format!("output/d/{file}")).text());
        found.sort_unstable();
        assert_eq!(found.chunk_by(usize::eq).count(), 250, "{run}");
        found.len() as f64 / 250.0
    };
    assert_eq!(copies("build --sides none", "cards.pdf"), 2.0);
    assert_eq!(
        copies(
            "build --sides duplex --copies 2 --where name=Long",
            "cards-selected.pdf"
        ),
        4.0
    );
    folder
        .run("build")
        .ok()
        .prints(&["3 cards on 1 sheet", "2 cards continue", "2 further cards"]);
    folder.edit("deck.toml", "w249", "w249!");
    let thrown = "Throw away: 2 x Long, with its 1 further card";
    folder
        .run("build --changed")
        .ok()
        .prints(&["2 cards to reprint", thrown]);

    folder
        .run("export png --dpi 20")
        .ok()
        .prints(&["3 faces and 2 backs"]);
    let counts = folder.text("output/d/png/counts.csv");
    assert_holds(&counts, &["Long,2,", "Long (3 of 3),2,002-long-3-of-3.png"]);
    folder
        .run("export box")
        .ok()
        .prints(&["3 cards of", "2 further cards"]);
    folder.run("export tts --dpi 20").ok();
    let saved = folder.text("output/d/tts/d.json");
    assert_eq!(saved.matches("\"Long (3 of 3)\"").count(), 2);
}

#[test]
fn text_that_cannot_continue_says_why() {
    let long = words(0..200);
    for (old, new, cause) in [
        ("'60mm'", "'5mm'", "no room for a line"),
        (
            "'50mm', height = '60mm'",
            "'20mm', height = '9mm'",
            "limit of 40 faces",
        ),
        ("w199", &"w".repeat(60), "too wide"),
        (
            "continue = true",
            "continue = true, if = 'card.part == 1'",
            "nowhere to continue",
        ),
        (
            "{{ text }}",
            "{{ card.part }} {{ text }}",
            "must print the same text",
        ),
        (
            "continue = true",
            "continue = true }, { text = 'a', continue = true",
            "two texts",
        ),
    ] {
        let folder = deck("continue = true", &long, "");
        folder.edit("deck.toml", old, new);
        folder.run("check").exits(1).says(&[cause, "Long"]);
    }
}

#[test]
fn no_word_is_lost_where_a_face_depends_on_the_type_size_or_the_number_of_faces() {
    let text = words(0..400);
    for keys in [
        "color = 'black', outline = 'white', outline_width = '40%'",
        "padding = '{{ card.parts if card.parts < 5 else 5 }}mm'",
    ] {
        let pdf = singles(&deck(&format!("continue = true, {keys}"), &text, ""));
        assert_eq!(numbered(&pdf.text()), numbered(&text), "{keys}");
    }
}

/// Rich text of numbered words: a block for each kind and length.
fn written(blocks: &[(usize, usize)]) -> String {
    let mut text = String::new();
    let mut next = 0;
    for &(kind, length) in blocks {
        let own = words(next..next + length);
        next += length;
        text += &match kind {
            0 => format!("- {own}\n"),
            1 => format!("1. item\n  * *{own}*\n"),
            2 => format!("## Head\n<p><b>{own}</b></p>---\n"),
            3 => format!("| a | b |\n| {} | c |\n\n", own.replace(' ', " | c |\n| ")),
            _ => format!("{own}\n"),
        };
    }
    text
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(15), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn every_word_is_printed_once_in_order_and_in_one_size(
        blocks in prop::collection::vec((0..6usize, 1..50usize), 1..14),
        align in prop::sample::select(vec!["start", "center", "justify"]),
        way in prop::sample::select(vec!["true", "'cards'"]),
        first_width in 25..50,
    ) {
        let text = written(&blocks);
        let folder = deck(&format!("rich = true, continue = {way}, align = '{align}'"), &text, "");
        let width = format!("'{{{{ {first_width} if card.part == 1 else 50 }}}}mm'");
        let pdf = singles(folder.edit("deck.toml", "'50mm'", &width));
        prop_assert_eq!(numbered(&pdf.text()), numbered(&text));

        let letters = (0..pdf.pages()).flat_map(|page| pdf.letters(page));
        let sizes = Vec::from_iter(letters.filter(|own| own.text == "w").map(|own| own.size));
        prop_assert!(sizes.iter().all(|size| (size - sizes[0]).abs() < 0.01));
    }
}

//! No caption keeps a game from being printed, and a name for the game says so if it does.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::photos::add_photos;
use crate::support::{Folder, assert_holds};

const GAMES: [&str; 5] = ["stool", "thrones", "snap", "playing-cards", "memory"];

const MARKUP: &str = "*a* <b> {{ b }} [x] :i: | # {c} &lt;";

/// Photos with these captions, and then others up to 15.
fn captioned(captions: &[impl AsRef<str>]) -> Folder {
    let folder = Folder::new();
    add_photos(&folder, "p", 15);
    let mut settings = String::new();
    for (number, caption) in (1..).zip(captions) {
        let caption = toml::Value::from(caption.as_ref());
        settings += &format!("IMG_{number}.caption = {caption}\n");
    }
    folder.write("p/art.toml", settings);
    folder
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn awkward_captions_stop_no_game() {
    let long_word = "W".repeat(70);
    let words = Vec::from_iter(MARKUP.split(' ').chain([
        "奶奶",
        "दादी",
        "❤️",
        "👨‍👩‍👧",
        "\u{e000}",
        "\u{7}",
        "\u{200b}",
        "\n",
        "\t",
        " ",
        "\\",
        "no",
        "0",
        "Grandma",
        "seaside,",
        "Großmutter",
        "שלום",
        "{{c1::a}}",
        "{%",
        "\"",
        &long_word,
    ]));
    let mut random = rand_pcg::Pcg32::seed_from_u64(23);
    for game in GAMES {
        let mut caption = |index: usize| {
            let count = [1, 3, 40][index % 3];
            let start = "We all went to the sea. ".repeat(random.random_range(0..=count / 3));
            let rest = (0..count).map(|_| *words.choose(&mut random).unwrap());
            let whole = start + &Vec::from_iter(rest).join(" ");
            String::from_iter(whole.chars().take(200))
        };
        let folder = captioned(&Vec::from_iter((0..15).map(&mut caption)));
        for line in [
            "check GAME --edition large-print",
            "check GAME --edition ink-saver --only cards,backs",
            "check GAME",
            "export box GAME",
            "export leaflet GAME",
            "export labels GAME",
        ] {
            let run = folder.run(&format!("{} --photos p", line.replace("GAME", game)));
            run.ok().says(&["warning: the caption of `p/IMG_"]);
        }
    }
}

#[test]
fn a_caption_that_cannot_be_set_is_cut_at_a_word_with_a_warning() {
    let long = "One two three four five six seven eight nine ten. ".repeat(4);
    let folder = captioned(&["奶奶", "Gran, 奶奶 and Bo", &long, "Rex"]);
    let options = "memory --photos p --edition large-print";
    folder.run(&format!("build {options}")).ok().says(&[
        "`p/IMG_1.JPG` is left off, since the fonts lack some of its letters (card \"Picture 1\")",
        "`p/IMG_2.JPG` is shortened to \"Gran…\", since the fonts lack",
        "`p/IMG_3.JPG` is shortened to \"One two three",
    ]);
    let text = folder.pdf("output/memory-large-print/cards.pdf").text();
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    assert_holds(&text, &["Gran…", "Rex", "One two three"]);
    assert_eq!(text.matches('…').count(), 4);

    let run = folder.run(&format!("check {options} --strict --json"));
    assert_eq!(run.exits(1).stdout.matches("\"caption\"").count(), 3);
    let others = format!("check {options} --strict --where name=Rex");
    folder.run(&others).ok();
}

#[test]
fn a_caption_is_not_blamed_for_another_fault_of_its_card() {
    let text = "many words ".repeat(300);
    let deck =
        format!("name = 'T'\ncards = [{{ name = 'A', art = 'p/IMG_1.JPG', text = '{text}' }}]");
    let folder = captioned(&["Gran at the sea"]);
    let run = folder.write("deck.toml", deck).run("check").exits(1);
    assert!(
        !run.says(&["`text` does not fit"])
            .stderr
            .contains("the caption of")
    );
}

#[test]
fn a_caption_prints_as_typed() {
    let folder = captioned(&[MARKUP, "no", "0", "false"]);
    for game in GAMES {
        folder.run(&format!("build {game} --photos p")).ok();
        let text = without_spaces(&folder.pdf(&format!("output/{game}/cards.pdf")).text());
        assert_holds(&text, &[&without_spaces(MARKUP), "false"]);
    }
    for game in ["memory", "snap"] {
        folder.run(&format!("export text {game} --photos p")).ok();
        let text = without_spaces(&folder.text(&format!("output/{game}/text/rules.txt")));
        assert_holds(&text, &[&without_spaces(MARKUP)]);
    }
}

#[test]
fn a_name_for_the_game_that_cannot_be_printed_is_one_plain_error() {
    let folder = captioned(&["Rex"]);
    let long = "Long".repeat(60);
    let unprintable = GAMES.map(|game| (game, "奶奶", "letters that the fonts lack"));
    // The label on the pack's back grows to hold its name.
    let too_long = ["stool", "thrones", "snap", "memory"].map(|game| (game, &*long, "too long"));
    for (game, title, words) in unprintable.into_iter().chain(too_long) {
        let run = folder.run(&format!("check {game} --photos p --title {title}"));
        let run = run.exits(1).says(&["the game's name", words, "--title"]);
        assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    }
}

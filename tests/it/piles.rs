//! The piles of `export tts --piles back`.

use image::ImageFormat;

use crate::support::Folder;
use crate::support::pixels::{BLUE, RED, assert_color, plain};

const BACKS: &str = "name = 't'\nlayouts.question.background = 'red'\n\
                     layouts.answer.background = 'blue'\n\
                     layouts.tone.background = 'rgb({{ n }},0,0)'\n";

fn objects(folder: &Folder) -> Vec<serde_json::Value> {
    let saved: serde_json::Value =
        serde_json::from_slice(&folder.read("output/t/tts/t.json")).unwrap();
    saved["ObjectStates"].as_array().unwrap().clone()
}

/// Each pile's name and number of cards, from left to right.
fn piles(folder: &Folder) -> Vec<String> {
    let mut piles = Vec::new();
    for (index, object) in objects(folder).iter().enumerate() {
        assert_eq!(object["Transform"]["posX"], index * 4);
        let count = object["DeckIDs"].as_array().map_or(1, Vec::len);
        piles.push(format!("{} {count}", object["Nickname"].as_str().unwrap()));
    }
    piles
}

#[test]
fn questions_and_answers_lie_apart_only_when_asked() {
    let folder = Folder::with_deck(&format!(
        "{BACKS}[[cards]]\neach.name = '1..3'\nback = 'question'\n\
         [[cards]]\neach.name = '4..5'\nback = 'answer'\n\
         [[cards]]\nname = 'late'\nback = 'question'\n\
         [[cards]]\nname = 'Turn'\nkind = 'marker'\nback = 'answer'"
    ));
    folder.run("export tts --dpi 10").ok();
    assert_eq!(piles(&folder), ["t 6", "Turn 1"]);

    let run = folder.run("export tts --dpi 10 --piles back --base-url output/t/tts");
    run.ok()
        .prints(&["3 piles: \"t: question\" (4 cards), \"t: answer\" (2 cards) and \"Turn\""]);
    assert_eq!(piles(&folder), ["t: question 4", "t: answer 2", "Turn 1"]);
    for (pile, (sheet, color)) in objects(&folder).iter().zip([("1", RED), ("2", BLUE)]) {
        let sheet = &pile["CustomDeck"][sheet];
        assert_eq!(sheet["UniqueBack"], false);
        assert_color(
            &folder.png(sheet["BackURL"].as_str().unwrap()),
            0.5,
            0.5,
            color,
        );
    }
}

#[test]
fn piles_are_named_after_a_picture_or_a_field_that_tells_them_apart() {
    let folder = Folder::new();
    folder.write("art/day.png", plain(RED, ImageFormat::Png));
    folder.write("art/night.png", plain(BLUE, ImageFormat::Png));
    let cases = [
        (
            "back = 'art/day.png'",
            "back = 'art/night.png'",
            ["t: day 2", "t: night 2"],
        ),
        (
            "back = 'none'",
            "back = 'answer'",
            ["t: no back 2", "t: answer 2"],
        ),
        (
            "age = 'Stone'\nn = 1\nback = 'tone'",
            "age = 'Iron'\nn = 99\nback = 'tone'",
            ["t: Stone 2", "t: Iron 2"],
        ),
    ];
    for (first, second, expected) in cases {
        let cards = format!(
            "[[cards]]\neach.name = '1..2'\n{first}\n[[cards]]\neach.name = '3..4'\n{second}"
        );
        folder.write("deck.toml", format!("{BACKS}{cards}"));
        folder.run("export tts --dpi 10 --piles back").ok();
        assert_eq!(piles(&folder), expected);
    }
}

#[test]
fn flash_cards_share_a_pile_with_a_note() {
    let folder = Folder::with_deck(&format!(
        "{BACKS}[[cards]]\neach.n = '1..13'\nname = '{{{{ n }}}}'\nback = 'tone'\n\
         [[cards]]\neach.name = '21..28'\nback = 'question'"
    ));
    let run = folder.run("export tts --dpi 10 --piles back").ok();
    run.says(&["note", "13 backs", "share one pile"]);
    assert_eq!(piles(&folder), ["t: question 8", "t: other backs 13"]);

    std::fs::remove_dir_all(folder.path("output")).unwrap();
    let run = folder
        .run("export tts --dpi 10 --piles back --where n=1..12")
        .ok();
    assert_eq!((run.stderr.as_str(), piles(&folder).len()), ("", 12));
}

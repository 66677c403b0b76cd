//! What a deck's `[[extras]]` are and are not. Their places on sheets are tested with the sheets.

use crate::support::{Folder, GAMES};

const CARDS: &str = r#"
name = "Orchard"
game = { players = "2..4", hand = 1 }
card = { back = "back-red", text = "Worth {{ rank }}" }
checks = [{ total = 4, required = ["rank"] }]

[[cards]]
each = { rank = "1..4" }
name = "Apple {{ rank }}"
"#;

const EXTRAS: &str = r#"
[[extras]]
name = "Your turn"
count = 2
text = "Draw up to {{ game.hand }}."

[[extras]]
name = "Spare"
kind = "blank"
"#;

fn with_extras() -> Folder {
    Folder::with_deck(&format!("{CARDS}{EXTRAS}"))
}

#[test]
fn extras_are_no_part_of_the_game() {
    let plain = Folder::with_deck(CARDS);
    let filled = with_extras();
    filled.run("check --strict").ok();
    for line in ["cards --json", "odds --where rank=1 --json"] {
        assert_eq!(filled.run(line).ok().json(), plain.run(line).ok().json());
    }
    for (format, file) in [
        ("pdf", "pdf/single-cards.pdf"),
        ("png --dpi 30", "png/counts.csv"),
    ] {
        let [one, other] = [&plain, &filled].map(|folder| {
            folder.run(&format!("export {format}")).ok();
            folder.read(&format!("output/orchard/{file}"))
        });
        assert!(one == other, "{file}");
    }
}

#[test]
fn a_blank_has_the_cards_back_and_any_other_extra_is_labelled() {
    let folder = with_extras();
    folder.run("build").ok();
    let fronts = folder.pdf("output/orchard/cards.pdf").text();
    assert_eq!(fronts.matches("Draw up to 1.").count(), 2, "{fronts}");
    assert_eq!(fronts.matches("Spare").count(), 1);
    let backs = folder.pdf("output/orchard/backs.pdf").text();
    assert_eq!(backs.matches("Your turn").count(), 2, "{backs}");
    assert!(!backs.contains("Spare"));
}

#[test]
fn an_extra_that_cannot_do_its_job_gets_a_note() {
    let folder = with_extras();
    folder.edit(
        "deck.toml",
        "kind = \"blank\"",
        "kind = \"blank\"\nback = \"back-green\"",
    );
    folder.edit("deck.toml", "count = 2", "size = \"mini\"");
    folder.run("check --strict").ok().says(&[
        "this blank has a back that no card of the deck has",
        "no card has its size",
    ]);
}

#[test]
fn an_extra_may_give_the_cards_size_in_other_units() {
    let folder = with_extras();
    folder.edit("deck.toml", "count = 2", "size = \"63.5x88.9mm\"");
    assert_eq!(folder.run("check").ok().stderr, "");
}

#[test]
fn a_picture_of_an_extra_is_known_even_when_a_filter_leaves_the_extra_out() {
    let folder = with_extras();
    folder.edit("deck.toml", "count = 2", "art = \"turn.svg\"");
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><circle r='1'/></svg>";
    folder.write("turn.svg", svg).write("mine/turn.svg", svg);
    let run = folder.run("build --art mine --where rank=1").ok();
    assert_eq!(run.stderr, "");
}

#[test]
fn an_extra_that_overflows_is_an_error_only_at_the_decks_own_size() {
    let folder = with_extras();
    folder.edit("deck.toml", "Draw up", &"Draw and draw. ".repeat(200));
    folder.run("check").exits(1).says(&["Your turn"]);
    let resized = folder.run("check --card-size bridge --strict").ok();
    resized.says(&["this extra is left out at this size"]);
}

#[test]
fn each_game_prints_its_summary_in_each_edition() {
    let folder = Folder::new();
    for edition in ["large-print", "low-ink", "ink-saver"] {
        let line = format!("build --only cards --edition {edition}");
        assert_eq!(folder.run(&line).ok().stderr, "");
        for game in GAMES {
            let pdf = folder.pdf(&format!("output/{game}-{edition}/cards.pdf"));
            assert!(pdf.text().contains("How to play"), "{game}");
        }
    }
    folder.run("build snap --edition family --only cards").ok();
    let text = folder.pdf("output/snap-family/cards.pdf").text();
    assert!(text.contains("poos") && !text.contains("shits"), "{text}");
}

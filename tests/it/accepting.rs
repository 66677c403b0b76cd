//! `accept`: warnings that a deck has seen.

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::pixels::encoded;
use crate::support::preview::Preview;

const ELM: &str = "accept = [{ kind = 'low-resolution', cards = ['Old Elm'] }]";
const ALL: &str = "accept = [{ kind = 'low-resolution' }]";

/// A deck whose two cards share a picture that is too coarse. `top` starts its file.
fn deck_text(top: &str) -> String {
    format!(
        "{top}\nname = 'T'\ncard.layout = 'picture'\n\
         [[cards]]\nname = 'Old Elm'\nart = 'a.png'\n\
         [[cards]]\nname = 'Oak'\nart = 'a.png'\n"
    )
}

fn deck(top: &str) -> Folder {
    let folder = Folder::with_deck(&deck_text(top));
    folder.write("a.png", encoded(&RgbImage::new(50, 70), ImageFormat::Png));
    folder
}

/// The kind and the cards of each diagnostic.
fn found(folder: &Folder, options: &str) -> Value {
    let all = folder.run(&format!("check --json {options}")).json();
    let diagnostics = all["diagnostics"].as_array().unwrap().iter();
    Value::from_iter(diagnostics.map(|it| json!([it["kind"], it["cards"]])))
}

#[test]
fn the_lines_that_strict_prints_make_it_pass() {
    let folder = deck("");
    folder.edit("deck.toml", "'Oak'", r#""The\t\"Oak\"""#);
    let options = "check --strict --margin 0 --paper 64x89mm";
    let run = folder.run(options).exits(1);
    let run = run.says(&["kind: low-resolution", "kind: no-ruler", "Old Elm"]);
    let run = run.says(&[r#"{ kind = "no-ruler" }, # everywhere"#]);
    let lines = &run.stderr[run.stderr.find("accept = [").unwrap()..];
    folder.write("deck.toml", lines.to_owned() + &folder.text("deck.toml"));
    assert_eq!(folder.run(options).ok().stderr, "");
}

#[test]
fn the_lines_for_an_edition_go_where_its_names_are_known() {
    let folder = deck("editions.ash.replace.elm = 'ash'");
    let options = "check --strict --edition ash";
    let run = folder.run(options).exits(1);
    let run = run.says(&["in the edition's table", "Old Ash"]);
    let lines = &run.stderr[run.stderr.find("accept = [").unwrap()..];
    let pasted = format!("editions.ash.{lines}{}", folder.text("deck.toml"));
    folder.write("deck.toml", pasted);
    assert_eq!(folder.run(options).ok().stderr, "");
    let left = json!([["low-resolution", ["Old Elm", "Oak"]]]);
    assert_eq!(found(&folder, ""), left);
}

#[test]
fn a_warning_stays_for_the_cards_that_are_not_named_and_points_at_them() {
    let folder = deck(ELM);
    assert_eq!(found(&folder, ""), json!([["low-resolution", ["Oak"]]]));
    let all = folder.run("check --strict --json").exits(1).json();
    assert_eq!(all["diagnostics"][0]["line"], 9);
    let run = folder.run("check --strict").exits(1);
    run.says(&["add this to the deck's `accept`", r#"cards = ["Oak"]"#]);
}

#[test]
fn every_command_leaves_out_what_is_accepted() {
    let folder = deck(ALL);
    for command in ["check --strict", "build", "export png --dpi 20", "art"] {
        assert_eq!(folder.run(command).ok().stderr, "", "{command}");
    }
    let state = Preview::start(&deck(ALL), "").state();
    assert_eq!(state["problems"], json!([]));
}

#[test]
fn warnings_of_loading_and_of_an_export_are_accepted_too() {
    let unused = "pictures.gone.description = 'Gone'";
    let export = "export png --dpi 20 --shop tgc";
    let run = deck(&format!("{ALL}\n{unused}")).run(export).ok();
    run.says(&["kind: unused-picture", "kind: shop-size"]);
    let kinds = ["low-resolution", "unused-picture", "shop-size"];
    let entries = kinds
        .map(|kind| format!("{{ kind = '{kind}' }}"))
        .join(", ");
    let folder = deck(&format!("accept = [{entries}]\n{unused}"));
    assert_eq!(folder.run(export).ok().stderr, "");
}

#[test]
fn one_deck_accepts_nothing_for_another() {
    let folder = deck(ALL);
    folder.write(
        "other.toml",
        deck_text("id = 'other'").replace("Oak", "Ash"),
    );
    let left = json!([["low-resolution", ["Old Elm", "Ash"]]]);
    assert_eq!(found(&folder, "deck.toml other.toml"), left);
}

#[test]
fn an_error_is_never_accepted_even_in_a_draft() {
    let folder = deck("accept = [{ kind = 'missing-file' }]");
    folder.edit("deck.toml", "a.png", "lost.png");
    folder.run("check").exits(1).says(&["lost.png"]);
    folder.run("build --draft").ok().says(&["lost.png"]);
}

#[test]
fn an_entry_that_cannot_be_meant_is_an_error() {
    for (entry, said) in [
        ("kind = 'low-resolutoin'", "did you mean `low-resolution`?"),
        ("kind = 'overlap', cards = 'Old Eln'", "mean `Old Elm`?"),
        ("kind = 'overlap', card = 'Oak'", "did you mean `cards`?"),
        ("kind = 'overlap', cards = []", "names no card"),
        ("cards = ['Oak']", "has no `kind`"),
        ("kind = 'stale-output'", "about the run"),
    ] {
        let folder = deck(&format!("accept = [{{ {entry} }}]"));
        folder.run("check").exits(1).says(&[said]);
    }
}

#[test]
fn a_card_is_found_by_the_name_that_tells_it_apart_or_that_it_had_before_an_edition() {
    let folder = deck("accept = [{ kind = 'low-resolution', cards = 'Old Elm (tone red)' }]");
    folder.edit("deck.toml", "'Old Elm'\n", "'Old Elm'\ntone = 'red'\n");
    folder.edit("deck.toml", "'Oak'", "'Old Elm'\ntone = 'tan'");
    let left = json!([["low-resolution", ["Old Elm (tone tan)"]]]);
    assert_eq!(found(&folder, ""), left);

    let folder = deck(&format!(
        "{ELM}\neditions.ash.replace.elm = 'ash'\n\
         editions.few.cards = [{{ where.name = 'Old Elm', count = 0 }}]"
    ));
    for edition in ["--edition ash", "--edition few"] {
        let left = json!([["low-resolution", ["Oak"]]]);
        assert_eq!(found(&folder, edition), left);
    }
}

#[test]
fn a_needless_entry_gets_a_note_only_where_that_is_sure() {
    let folder = deck(
        "accept = [{ kind = 'low-resolution' }, { kind = 'overlap' }, { kind = 'shop-size' }]",
    );
    assert_eq!(found(&folder, ""), json!([["no-effect", []]]));
    let run = folder.run("check --strict").ok();
    run.says(&["there is no `overlap` to accept"]);
    for options in ["--where name=Oak", "--edition jumbo", "--card-size bridge"] {
        assert_eq!(found(&folder, options), json!([]), "{options}");
    }
}

//! Does what the hints about paper say, and sees that it works.

use crate::support::Folder;

/// Each set of options that the hint under `fault` offers, up to the next comma or semicolon.
fn offers(stderr: &str, fault: &str) -> Vec<String> {
    let (_, after) = stderr.split_once(fault).expect(stderr);
    let hint = after
        .lines()
        .find(|line| line.contains("with --"))
        .expect(stderr);
    let mut offers = Vec::new();
    for rest in hint.split("with --").skip(1) {
        let options = rest.split(", ").next().unwrap().split(';').next().unwrap();
        offers.push(format!("--{}", options.trim()));
    }
    offers
}

/// The command line with these options in place of any of the same names.
fn amended(line: &str, options: &str) -> String {
    let mut parts: Vec<&str> = line.split(" --").collect();
    parts.retain(|part| !options.contains(&format!("--{} ", part.split(' ').next().unwrap())));
    format!("{} {options}", parts.join(" --"))
}

/// Follows each offer, and returns them all.
#[track_caller]
fn follow(folder: &Folder, line: &str, fault: &str) -> Vec<String> {
    let offers = offers(&folder.run(line).stderr, fault);
    for offer in &offers {
        let line = amended(line, offer);
        let run = folder.run(&line).ok();
        assert!(!run.stderr.contains(fault), "{line}: {}", run.stderr);
    }
    offers
}

fn one_card(size: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\n[[cards]]\nname = 'a'\nsize = '{size}'"
    ))
}

#[test]
fn a_card_that_is_too_large_fits_with_each_option_offered() {
    for (size, options, expected) in [
        ("3x5in", "--paper 3x5in", "--margin 0"),
        ("200x280mm", "", "--margin 5, --paper legal"),
        (
            "190x280mm",
            "--bleed 6",
            "--bleed 0, --margin 2, --paper legal",
        ),
        ("190x250mm", "--sides fold", "--sides separate, --paper a3"),
        (
            "280x190mm",
            "--orientation portrait",
            "--orientation auto, --paper a3",
        ),
        ("500x100mm", "--orientation portrait", "--paper 513x513mm"),
        ("300x500mm", "--sides fold --bleed 1", "--paper 315x1034mm"),
    ] {
        let line = format!("check {options}");
        let offers = follow(&one_card(size), &line, "does not fit");
        assert_eq!(offers.join(", "), expected, "{size} {options}");
    }
}

#[test]
fn a_box_a_label_and_shifted_backs_fit_with_the_option_offered() {
    let poker = one_card("poker");
    follow(
        &poker,
        "export box --paper a5 --thickness 90",
        "does not fit",
    );
    follow(&poker, "export box --thickness 200", "does not fit");
    follow(&poker, "check --paper 127x178 --margin 0", "no room");
    follow(&poker, "check --paper 2.5x3.5in --margin 0", "no room");
    follow(&poker, "check --back-offset 20,0", "pushes cards");
    follow(
        &poker,
        "check --paper letter --back-offset 0,-1",
        "pushes cards",
    );
}

#[test]
fn rules_are_offered_a_smaller_size_only_where_one_fits() {
    let folder = Folder::with_deck("name = 't'\nrules = 'r.md'\n[[cards]]\nname = 'a'");
    folder.write("r.md", "Go on.");
    let offers = |line| follow(&folder, line, "too small for rules").join(", ");
    assert_eq!(
        offers("check --paper 80x120"),
        "--paper a5, --only cards,backs"
    );
    assert_eq!(
        offers("check --paper 100x200 --rules-size 48"),
        "--rules-size 42, --paper a5, --only cards,backs"
    );

    folder.write("r.md", "w".repeat(60));
    for (options, paper_helps, size_helps) in [
        ("--paper a3 --rules-size 24", false, false),
        ("--paper a5", true, false),
        ("--paper a5 --rules-size 24", true, true),
    ] {
        let run = folder.run(&format!("check {options}")).says(&["is split"]);
        assert_eq!(run.stderr.contains("larger paper"), paper_helps);
        assert_eq!(run.stderr.contains("--rules-size"), size_helps);
    }
}

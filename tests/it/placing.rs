//! Unlike backs and extras on the printed sheets.

use image::{ImageFormat, RgbImage, imageops};

use crate::support::pixels::{BLUE, RED, bounds_of, is_near, plain};
use crate::support::{Folder, GAMES};

const DOTS: f64 = 4.0;
/// Nearly 2 mm, in dots: the last dot of bleed is partly paper.
const DRIFT: i64 = 7;

const LAYOUTS: &str = "name = 't'
[layouts.red]
background = 'red'
[layouts.blue]
background = 'blue'
[layouts.answer]
items = [{ text = 'Answer {{ n }}', anchor = 'center', width = '80%', height = '80%', fill = '#ffd' }]
";

const EXTRAS: &str = "[card]
back = 'red'
[[cards]]
name = 'Ace'
count = 11
[[extras]]
name = 'Summary'
count = 4
[[extras]]
name = 'Spare'
count = 9
";

fn deck(cards: &str) -> Folder {
    Folder::with_deck(&format!("{LAYOUTS}{cards}"))
}

/// Cards named for their backs, red and blue in turn as long as there are both.
fn two_backs(red: usize, blue: usize) -> Folder {
    let mut cards = String::new();
    for number in 1..=red.max(blue) {
        for (back, count) in [("red", red), ("blue", blue)] {
            if number <= count {
                cards += &format!("[[cards]]\nname = '{back}{number}'\nback = '{back}'\n");
            }
        }
    }
    deck(&cards)
}

/// The top left corner, in dots, of each poker card in a cut file.
fn corners(svg: &str) -> Vec<[i64; 2]> {
    let tree = resvg::usvg::Tree::from_str(svg, &Default::default(), &Default::default()).unwrap();
    let mut points = Vec::new();
    add_outlines(tree.root(), &mut points);
    let to_dots = |pixels: f32| (f64::from(pixels) * 25.4 / 96.0 * DOTS).round() as i64;
    points.iter().map(|point| point.map(to_dots)).collect()
}

fn add_outlines(group: &resvg::usvg::Group, corners: &mut Vec<[f32; 2]>) {
    use resvg::tiny_skia::PathSegment::{CubicTo, LineTo, MoveTo};
    for node in group.children() {
        match node {
            resvg::usvg::Node::Group(inner) => add_outlines(inner, corners),
            resvg::usvg::Node::Path(path) => {
                let outline = path.data().clone().transform(path.abs_transform());
                for segment in outline.unwrap().segments() {
                    match (segment, corners.last_mut()) {
                        (MoveTo(to), _) => corners.push([to.x, to.y]),
                        (LineTo(to) | CubicTo(_, _, to), Some([x, y])) => {
                            *x = x.min(to.x);
                            *y = y.min(to.y);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}

/// What shows just inside the cut of a poker card, however its back drifts.
fn edge_colors(backs: &RgbImage, [left, top]: [i64; 2]) -> Vec<[u8; 3]> {
    let right = left + (63.5 * DOTS) as i64 - 1;
    let bottom = top + (88.9 * DOTS) as i64 - 1;
    let mut edge = Vec::new();
    for x in left..=right {
        edge.extend([[x, top], [x, bottom]]);
    }
    for y in top..=bottom {
        edge.extend([[left, y], [right, y]]);
    }
    let mut colors = Vec::new();
    for across in [-DRIFT, 0, DRIFT] {
        for down in [-DRIFT, 0, DRIFT] {
            let seen = |&[x, y]: &[i64; 2]| backs.get_pixel((x + across) as u32, (y + down) as u32);
            colors.extend(edge.iter().map(|at| seen(at).0));
        }
    }
    colors
}

/// How many backs of a sheet show only colours that are `wanted` at their edges, under any drift.
fn clean_backs(folder: &Folder, id: &str, sheet: usize, wanted: fn([u8; 3]) -> bool) -> usize {
    let backs = folder.pdf(&format!("output/{id}/backs.pdf"));
    let from_front = imageops::flip_horizontal(&backs.render(sheet - 1, DOTS));
    let cuts = corners(&folder.text(&format!("output/{id}/cut/sheet-{sheet}.svg")));
    let is_clean = |corner: &&[i64; 2]| edge_colors(&from_front, **corner).into_iter().all(wanted);
    cuts.iter().filter(is_clean).count()
}

fn build_and_cut(folder: &Folder, options: &str) {
    for command in ["build --only cards,backs", "export cut"] {
        let run = folder.run(&format!("{command} {options} --marks none"));
        assert_eq!(run.ok().stderr, "");
    }
}

#[test]
fn the_backs_on_thrones_last_sheet_are_clean_under_two_millimetres_of_drift() {
    let is_purple = |[red, green, blue]: [u8; 3]| red < 130 && green < 100 && blue > 120;
    let folder = Folder::new();
    for paper in ["a4", "letter"] {
        build_and_cut(&folder, &format!("thrones --paper {paper} --no-extras"));
        assert_eq!(clean_backs(&folder, "thrones", 6, is_purple), 7, "{paper}");

        build_and_cut(&folder, &format!("thrones --paper {paper}"));
        assert!(
            clean_backs(&folder, "thrones", 6, is_purple) >= 7,
            "{paper}"
        );
        let fronts = folder.pdf("output/thrones/cards.pdf");
        assert_eq!(fronts.pages(), 6);
        assert_eq!(fronts.text().matches("How to play").count(), 1);
    }
}

#[test]
fn two_backs_are_parted_by_sheets_free_slots_or_gutters() {
    for (red, blue) in [(3, 3), (6, 3), (4, 5), (8, 1)] {
        let folder = two_backs(red, blue);
        build_and_cut(&folder, "");
        assert_eq!(clean_backs(&folder, "t", 1, |seen| is_near(seen, RED)), red);
        assert_eq!(
            clean_backs(&folder, "t", 1, |seen| is_near(seen, BLUE)),
            blue
        );
    }

    let folder = two_backs(7, 6);
    build_and_cut(&folder, "");
    let backs = folder.pdf("output/t/backs.pdf");
    assert_eq!(backs.pages(), 2);
    assert!(bounds_of(&backs.render(0, 1.0), BLUE).is_none());
    assert!(bounds_of(&backs.render(1, 1.0), RED).is_none());
    let text = folder.pdf("output/t/cards.pdf").text();
    let places = ["red1", "red2", "red7", "blue1", "blue6"].map(|name| text.find(name).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn what_cannot_be_parted_gets_one_note_whose_remedy_works() {
    let folder = two_backs(8, 1);
    let run = folder.run("check --paper letter --strict").ok().says(&[
        "backs with unlike edges share a cut",
        "\"blue1\"",
        "--bleed 2mm parts them, on 2 sheets in place of 1",
    ]);
    assert_eq!(run.stderr.matches("note:").count(), 1);
    for remedy in ["--bleed 2mm", "--sides none"] {
        let run = folder.run(&format!("check --paper letter {remedy}")).ok();
        assert_eq!(run.stderr, "");
    }
    folder.run("check --grid 3x3").ok().says(&["--where"]);
    let run = folder.run("check --grid 3x3 --where back=red").ok();
    assert_eq!(run.stderr, "");
}

#[test]
fn flash_cards_with_white_borders_keep_their_order() {
    let folder = deck("[[cards]]\neach = { n = '1..9' }\nname = 'Ask {{ n }}'\nback = 'answer'");
    let letters = |options: &str| {
        assert_eq!(folder.run(&format!("build {options}")).ok().stderr, "");
        format!("{:?}", folder.pdf("output/t/cards.pdf").letters(0))
    };
    assert_eq!(letters(""), letters("--sides none"));
}

#[test]
fn a_pictures_edges_are_judged_as_they_are_drawn() {
    let svg = |ground: &str, middle: &str| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 50 70'>\
             <path d='M0 0h50v70H0z' fill='{ground}'/>\
             <circle cx='25' cy='35' r='20' fill='{middle}'/></svg>"
        )
    };
    let cases = [
        ("a.svg", svg("red", "blue").into_bytes(), false),
        ("a.svg", svg("blue", "red").into_bytes(), true),
        ("a.png", plain(RED, ImageFormat::Png), false),
        ("a.png", plain(BLUE, ImageFormat::Png), true),
    ];
    for (file, picture, is_unlike) in cases {
        let folder = two_backs(8, 1);
        folder.write(file, picture);
        folder.edit("deck.toml", "back = 'blue'", &format!("back = '{file}'"));
        let run = folder.run("check --paper letter").ok();
        assert_eq!(run.stderr.contains("unlike edges"), is_unlike, "{file}");
    }
}

#[test]
fn extras_fill_the_last_sheet_of_a_full_build_only() {
    let folder = deck(EXTRAS);
    let printed = |options: &str, file: &str| {
        folder.run(&format!("build {options}")).ok();
        let text = folder.pdf(&format!("output/t/{file}.pdf")).text();
        ["Ace", "Summary", "Spare"].map(|name| text.matches(name).count())
    };
    assert_eq!(printed("--sides none", "cards"), [11, 4, 3]);
    assert_eq!(printed("--where name=Ace", "cards-selected"), [11, 0, 0]);
    assert_eq!(printed("--no-extras", "cards"), [11, 0, 0]);
    assert_eq!(printed("", "cards"), [11, 4, 3]);
    for (sides, said) in [
        ("duplex", "7 extras fill the last sheet"),
        ("fold", "1 extra fills the last sheet"),
    ] {
        let run = folder.run(&format!("build --sides {sides}")).ok();
        run.prints(&["11 cards on", said]);
    }
    let findings = &folder.run("check --json").ok().json()["decks"][0];
    assert_eq!([&findings["total"], &findings["extras"]], [11, 7]);

    folder.edit("deck.toml", "'Summary'", "'Rules'");
    let run = folder.run("build --changed").ok();
    run.prints(&["No card has changed"]);
    folder.edit("deck.toml", "count = 11", "count = 12");
    let run = folder.run("build --changed").ok();
    assert!(!run.prints(&["1 card to reprint"]).stdout.contains("extra"));
}

#[test]
fn cut_files_have_the_extras_outlines() {
    let folder = deck(EXTRAS);
    for (options, outlines) in [("", 9), ("--no-extras", 2)] {
        folder.run(&format!("export cut {options}")).ok();
        let cuts = corners(&folder.text("output/t/cut/sheet-2.svg"));
        assert_eq!(cuts.len(), outlines);
    }
}

#[test]
fn every_game_fills_its_last_sheet_on_both_papers() {
    let folder = Folder::new();
    for paper in ["a4", "letter"] {
        let games = GAMES.join(" ");
        let run = folder.run(&format!("build {games} --only cards --paper {paper}"));
        let run = run.ok();
        assert_eq!(run.stderr, "");
        assert_eq!(run.stdout.matches("the last sheet").count(), GAMES.len());
    }
}

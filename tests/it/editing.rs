//! `preview --edit`, against the server: what is written to the folder of photos, and what never is.

use std::collections::BTreeMap;
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use resvg::{tiny_skia, usvg};
use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::pixels::{assert_color, bounds_of, difference, encoded, plain};
use crate::support::{Folder, assert_holds, files_under};

const RED: [u8; 3] = [220, 30, 30];
const BLUE: [u8; 3] = [30, 30, 220];
const EDIT: &str = "--photos photos --edit";
const PLACES: [&str; 4] = ["a", "b", "c", "d"];
const DRAWING: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="5"/></svg>"#;

/// Four cards, each filled by a picture of its own, and these photos.
fn deck_with(top: &str, photos: &[&str]) -> Folder {
    let mut deck = format!(
        "name = \"Game\"\n{top}\n[layouts.full]\nitems = [{{ picture = \"{{{{ art }}}}\" }}]\n"
    );
    for (place, side) in PLACES.into_iter().zip(["x", "x", "y", "y"]) {
        deck += &format!(
            "[[cards]]\nname = \"Card {place}\"\nlayout = \"full\"\nart = \"{place}.svg\"\n\
             team = \"{side}\"\n"
        );
    }
    let folder = Folder::with_deck(&deck);
    for place in PLACES {
        folder.write(&format!("{place}.svg"), DRAWING);
    }
    std::fs::create_dir(folder.path("photos")).unwrap();
    for name in photos {
        let is_svg = name.ends_with(".svg");
        let mut bytes = if is_svg { DRAWING.into() } else { png(RED) };
        // Identical files would count as one.
        bytes.extend(format!("<!-- {name} -->").bytes());
        folder.write(&format!("photos/{name}"), bytes);
    }
    folder
}

fn png(color: [u8; 3]) -> Vec<u8> {
    plain(color, ImageFormat::Png)
}

fn path_of(photo: &str) -> String {
    let parts = std::iter::once("photos").chain(photo.split('/'));
    PathBuf::from_iter(parts).display().to_string()
}

/// An action on a photo, with any further keys.
fn on(photo: &str, verb: &str, mut action: Value) -> Value {
    action["place"] = "a".into();
    action["do"] = verb.into();
    action["photo"] = path_of(photo).into();
    action
}

fn choose(place: &str, photo: &str) -> Value {
    json!({ "place": place, "do": "choose", "photo": path_of(photo) })
}

fn turn(photo: &str) -> Value {
    on(photo, "turn", json!({ "quarters": 1 }))
}

/// The photo on each card and then on the back, or "-".
fn lying(state: &Value) -> Vec<String> {
    let mut photos = Vec::new();
    for place in state["edit"]["places"].as_array().unwrap() {
        let path = place["photo"].as_str().unwrap_or("photos/-");
        photos.push(path["photos/".len()..].replace('\\', "/"));
    }
    photos
}

/// Carries out an action, which must leave the deck without errors or warnings.
#[track_caller]
fn done(editor: &Editor, action: &Value) -> Value {
    let state = editor.after(&editor.act(action));
    assert_eq!(state["counts"]["error"], 0, "{}", state["problems"]);
    assert_eq!(state["counts"]["warning"], 0, "{}", state["problems"]);
    state
}

fn contents(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in files_under(&folder.path("")) {
        files.insert(path.clone(), folder.read(path.to_str().unwrap()));
    }
    files
}

/// One of the page's pictures, as a browser would show it.
fn seen(editor: &Editor, picture: &Value, pixels_per_mm: f32) -> RgbImage {
    let svg = editor.get(picture["url"].as_str().unwrap()).body;
    let tree = usvg::Tree::from_data(&svg, &usvg::Options::default(), &Default::default()).unwrap();
    let scale = pixels_per_mm * 25.4 / 72.0;
    let size = tree.size().to_int_size().scale_by(scale).unwrap();
    let mut canvas = tiny_skia::Pixmap::new(size.width(), size.height()).unwrap();
    canvas.fill(tiny_skia::Color::WHITE);
    let transform = tiny_skia::Transform::from_scale(scale, scale);
    resvg::render(&tree, transform, &mut canvas.as_mut());
    RgbImage::from_fn(size.width(), size.height(), |x, y| {
        let pixel = canvas.pixel(x, y).unwrap();
        Rgb([pixel.red(), pixel.green(), pixel.blue()])
    })
}

#[test]
fn build_prints_what_the_page_shows() {
    let folder = deck_with("", &["1.svg", "2.svg"]);
    let halves = RgbImage::from_fn(960, 720, |x, _| Rgb(if x < 480 { RED } else { BLUE }));
    folder.write("photos/3.png", encoded(&halves, ImageFormat::Png));
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &choose("a", "3.png"));
    done(&editor, &turn("3.png"));
    let crop = json!({ "crop": [0.1, 0.35, 0.5714, 0.6] });
    done(&editor, &on("3.png", "frame", crop));
    let words = "{{ 6 * 7 }} <b>\"Rex\"</b> *";
    let state = done(&editor, &on("3.png", "caption", json!({ "text": words })));

    // Turned clockwise, the red half is on top, and a quarter of the crop is in it.
    let card = seen(&editor, &state["deck"]["cards"][0], 4.0);
    assert_color(&card, 0.5, 0.22, RED);
    assert_color(&card, 0.5, 0.32, BLUE);
    let shown = &state["edit"]["places"][0]["window"]["shown"];
    assert!((shown[1].as_f64().unwrap() - 0.35).abs() < 0.005, "{shown}");

    folder.run("build --photos photos").ok();
    let pdf = folder.pdf("output/game/cards.pdf");
    assert_holds(&pdf.text(), &[words]);
    let printed = pdf.render(0, 4.0);
    let page = seen(&editor, &state["deck"]["sheets"][0], 4.0);
    for color in [RED, BLUE] {
        let [printed, page] = [&printed, &page].map(|sheet| bounds_of(sheet, color).unwrap());
        let mut edges = printed.into_iter().zip(page);
        assert!(
            edges.all(|(a, b)| (a - b).abs() <= 1.0),
            "{printed:?} {page:?}"
        );
    }
    assert!(difference(&printed, &page) < 1.0);
    let download = editor.get(state["deck"]["downloads"][0]["url"].as_str().unwrap());
    assert!(download.body == folder.read("output/game/cards.pdf"));
}

#[test]
fn a_choice_swaps_two_photos_and_pins_no_others() {
    let photos = ["1.svg", "2.svg", "3.svg", "4.svg", "5.svg"];
    let folder = deck_with("keep_back = true", &photos);
    let editor = Editor::start(&folder, EDIT);
    let state = done(&editor, &choose("a", "3.svg"));
    assert_eq!(lying(&state), ["3.svg", "2.svg", "1.svg", "4.svg", "-"]);
    let pins = "[1]\nreplaces = \"c\"\n\n[3]\nreplaces = \"a\"\n";
    assert_eq!(folder.text("photos/art.toml"), pins);

    let state = done(&editor, &choose("b", "5.svg"));
    assert_eq!(lying(&state), ["3.svg", "5.svg", "1.svg", "4.svg", "-"]);
    assert_holds(&folder.text("photos/art.toml"), &["[2]\nunused = true\n"]);
}

#[test]
fn a_spare_photo_can_be_taken_off_the_back_and_another_games_pins_are_kept() {
    let photos = ["1.svg", "2.svg", "3.svg", "4.svg", "5.svg", "6.svg"];
    let folder = deck_with("", &photos);
    folder.write("photos/art.toml", "[1]\nreplaces = \"joker\"\n");
    let editor = Editor::start(&folder, EDIT);
    assert_eq!(lying(&editor.state()), photos[..5]);
    let state = done(&editor, &json!({ "place": "back", "do": "clear" }));
    assert_eq!(lying(&state), ["1.svg", "2.svg", "3.svg", "4.svg", "-"]);
    done(&editor, &choose("b", "1.svg"));
    assert_holds(&folder.text("photos/art.toml"), &["[\"b\", \"joker\"]"]);
}

#[test]
fn a_photo_that_is_taken_off_is_not_replaced_by_its_copy() {
    let folder = deck_with("", &["1.svg", "2.svg", "3-edited.svg", "3.svg"]);
    folder.write("photos/2 (1).svg", folder.read("photos/2.svg"));
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &json!({ "place": "b", "do": "clear" }));
    let state = done(&editor, &json!({ "place": "c", "do": "clear" }));
    assert_eq!(lying(&state), ["1.svg", "-", "-", "-", "-"]);
}

#[test]
fn no_run_of_choices_moves_another_photo_and_undo_takes_them_all_back() {
    let albums: [(&str, &[&str]); 3] = [
        ("", &["1.svg", "2.svg", "3.svg"]),
        (
            "",
            &["1.svg", "1.png", "b.svg", "back.svg", "in/1.svg", "v.2.svg"],
        ),
        (
            "[photos]\nsets = \"team\"",
            &[
                "0.svg", "p/1.svg", "p/2.svg", "p/3.svg", "q/1.svg", "q/2.svg",
            ],
        ),
    ];
    let mut random = Pcg64::seed_from_u64(16);
    for (top, photos) in albums {
        let folder = deck_with(top, photos);
        let before = contents(&folder);
        let editor = Editor::start(&folder, EDIT);
        let mut expected = lying(&editor.state());
        for _ in 0..8 {
            let place = random.random_range(0..PLACES.len());
            let photo = photos[random.random_range(0..photos.len())];
            if let Some(former) = expected.iter().position(|other| other == photo) {
                expected.swap(place, former);
            }
            expected[place] = photo.to_owned();
            let state = done(&editor, &choose(PLACES[place], photo));
            assert_eq!(lying(&state), expected, "{photo} on {}", PLACES[place]);
        }
        while editor.post("/edit/undo").status == 200 {}
        assert!(contents(&folder) == before);
    }
}

#[test]
fn a_deck_keeps_its_name_for_photos_when_every_photo_has_been_moved() {
    let top = "[photos]\nname = \"Ours\"\ncomplete = true";
    let folder = deck_with(top, &["1.svg", "2.svg", "3.svg", "4.svg"]);
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &choose("a", "2.svg"));
    done(&editor, &choose("c", "4.svg"));
    // No card of this deck may go without, so the back shares its photo.
    let state = done(&editor, &choose("back", "1.svg"));
    assert_eq!(lying(&state), ["2.svg", "1.svg", "4.svg", "3.svg", "1.svg"]);
    assert_eq!(state["deck"]["name"], "Ours");
}

#[test]
fn one_picture_of_a_group_is_chosen_and_cleared_alone() {
    let folder = deck_with(
        "[picture_groups]\npair = [\"a\", \"b\"]",
        &["1.svg", "2.svg", "pair.svg"],
    );
    let editor = Editor::start(&folder, EDIT);
    let state = editor.after(&editor.add("b", "new.svg", DRAWING.as_bytes()));
    assert_eq!(
        lying(&state),
        ["pair.svg", "new.svg", "1.svg", "2.svg", "-"]
    );
    let state = done(&editor, &json!({ "place": "c", "do": "clear" }));
    assert_eq!(lying(&state), ["pair.svg", "new.svg", "-", "2.svg", "-"]);
}

#[test]
fn all_else_in_the_file_stays_as_it_was_written() {
    let folder = deck_with("", &["Rex.png", "tom.png"]);
    let written = "\u{feff}# Holiday\n\n[\"REX.PNG\"]  # the dog\n\
                   rotate   = 180 # upside down\ndescription = 'A dog'\n\
                   # Keep his ears\nfocus = \"50% 10%\"\n\n# The end\n";
    folder.write("photos/Art.toml", written.replace('\n', "\r\n"));
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &turn("Rex.png"));
    done(&editor, &on("tom.png", "whole", json!({})));
    let expected = "\u{feff}# Holiday\n\n[\"REX.PNG\"]  # the dog\n# Keep his ears\n\
                    rotate   = 270 # upside down\ndescription = 'A dog'\n\n# The end\n\n\
                    [tom]\nfit = \"contain\"\n";
    assert_eq!(
        folder.text("photos/Art.toml"),
        expected.replace('\n', "\r\n")
    );
    assert_eq!(folder.names("photos"), ["Art.toml", "Rex.png", "tom.png"]);
}

#[test]
fn inline_and_dotted_tables_are_changed_where_they_are() {
    let folder = deck_with("", &["p.png", "q.png"]);
    folder.write(
        "photos/art.toml",
        "p = { rotate = 90 } # one\nq.rotate = 270 # two\n",
    );
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &turn("p.png"));
    done(&editor, &turn("q.png"));
    let text = folder.text("photos/art.toml");
    assert_holds(&text, &["p = { rotate = 180 } # one\n", "# two"]);
    assert!(!text.contains("270"), "{text}");
}

#[test]
fn photos_with_one_stem_are_changed_apart() {
    let folder = deck_with("", &["rex.jpg", "rex.png"]);
    folder.write("photos/art.toml", "[rex]\ncaption = \"Rex\"\n");
    let editor = Editor::start(&folder, EDIT);
    let state = done(&editor, &on("rex.png", "whole", json!({})));
    let [first, second] = [0, 1].map(|index| &state["edit"]["photos"][index]);
    assert_eq!([&first["framing"], &first["caption"]], ["automatic", "Rex"]);
    assert_eq!([&second["framing"], &second["caption"]], ["whole", "Rex"]);
}

#[test]
fn a_file_that_is_broken_or_changed_by_hand_is_left_alone() {
    let folder = deck_with("", &["1.png"]);
    let editor = Editor::start(&folder, EDIT);
    done(&editor, &turn("1.png"));
    let by_hand = "[1]\nrotate = 90\ncaption = \"Mine\"\n";
    folder.write("photos/art.toml", by_hand);
    let undo = editor.post("/edit/undo");
    undo.is_refusal(409, "changed outside this page");
    done(&editor, &turn("1.png"));
    editor.after(&editor.post("/edit/undo"));
    assert_eq!(folder.text("photos/art.toml"), by_hand);

    let broken: [(&[u8], &str); 2] = [
        (b"[1]\ncaption = \"open\n", "mend"),
        (b"# caf\xe9\n", "UTF-8"),
    ];
    for (bytes, why) in broken {
        folder.write("photos/art.toml", bytes);
        editor.act(&turn("1.png")).is_refusal(409, why);
        editor.add("a", "new.png", &png(BLUE)).is_refusal(409, why);
        assert_eq!(editor.post("/edit/redo").status, 409);
        assert_eq!(folder.read("photos/art.toml"), bytes);
        assert_eq!(folder.names("photos"), ["1.png", "art.toml"]);
    }
}

#[test]
fn an_empty_folder_takes_a_photo_and_undo_removes_only_that() {
    let folder = deck_with("", &[]);
    let editor = Editor::start(&folder, EDIT);
    assert_eq!(editor.state()["counts"]["error"], 0);
    let state = editor.after(&editor.add("back", "rex.png", &png(BLUE)));
    assert_color(
        &seen(&editor, &state["deck"]["backs"][0], 1.0),
        0.5,
        0.5,
        BLUE,
    );
    editor.after(&editor.post("/edit/undo"));
    assert!(folder.names("photos").is_empty());

    editor.after(&editor.post("/edit/redo"));
    assert_eq!(folder.read("photos/rex.png"), png(BLUE));
    folder.write("photos/rex.png", png(RED));
    let undo = editor.post("/edit/undo");
    undo.is_refusal(409, "changed outside this page");
    assert_eq!(folder.names("photos"), ["art.toml", "rex.png"]);
}

#[test]
fn a_new_file_gets_a_plain_name_that_is_free() {
    let folder = deck_with("", &["Rex.jpg"]);
    let editor = Editor::start(&folder, EDIT);
    let mut expected = contents(&folder);
    let long = format!("{}.png", "é".repeat(300));
    for (given, saved) in [
        ("Rex.jpg", "Rex (2).jpg"),
        ("REX.png", "REX (3).png"),
        ("../up.png", "up.png"),
        ("C:\\x\\..\\down.png", "down.png"),
        (".hidden.png", "hidden.png"),
        ("..png", "photo.png"),
        ("art.toml.png", "art.toml.png"),
        ("a\0b:c.png", "a_b_c.png"),
        ("NUL.png", "_NUL.png"),
        (&long, &format!("{}.png", "é".repeat(60))),
    ] {
        let state = editor.after(&editor.add("b", given, &png(BLUE)));
        assert_eq!(lying(&state), ["Rex.jpg", saved, "-", "-", "-"]);
        expected.insert(path_of(saved).into(), png(BLUE));
    }
    expected.insert(path_of("art.toml").into(), folder.read("photos/art.toml"));
    assert!(contents(&folder) == expected);
}

#[test]
fn only_pictures_within_the_limits_are_taken() {
    let folder = deck_with("", &["1.png"]);
    let editor = Editor::start(&folder, EDIT);
    let before = contents(&folder);
    let whole = png(BLUE);
    let vast =
        b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\xff\xff\xff\xff\x80\0\0\0\0\0\0\x02\x01\x44\0;";
    let refused: [(&str, &[u8], &str); 5] = [
        ("art.toml", &whole, "not named as a picture"),
        ("words.png", b"Dear Sam", "words.png"),
        ("empty.jpg", b"", "empty.jpg"),
        ("half.png", &whole[..whole.len() / 2], "half.png"),
        ("vast.gif", vast, "vast.gif"),
    ];
    for (name, bytes, why) in refused {
        editor.add("a", name, bytes).is_refusal(422, why);
    }
    let add = "POST /edit/add?place=a&name=big.png";
    let unsent = editor.send(add, &editor.headers((256 << 20) + 1), b"");
    unsent.is_refusal(413, "256 MB");
    let cut_short = editor.send(add, &editor.headers(whole.len() + 1), &whole);
    cut_short.is_refusal(400, "part of the file");

    editor
        .add("z", "new.png", &whole)
        .is_refusal(409, "no picture `z`");
    editor.act(&turn("../a.svg")).is_refusal(409, "no photo");
    let crop = on("1.png", "frame", json!({ "crop": [0, 0, 2, 0] }));
    assert_eq!(editor.act(&crop).status, 409);
    let caption = on("1.png", "caption", json!({ "text": "x".repeat(201) }));
    editor.act(&caption).is_refusal(409, "200 characters");
    assert!(contents(&folder) == before);
}

#[test]
fn a_write_needs_the_pages_own_origin_and_this_runs_token() {
    let folder = deck_with("", &["1.png"]);
    let earlier = Editor::start(&folder, EDIT).token.clone();
    let editor = Editor::start(&folder, EDIT);
    let before = contents(&folder);
    let body = turn("1.png").to_string();
    let with = |changed: &[(usize, &str)]| {
        let mut headers = editor.headers(body.len());
        for &(index, header) in changed {
            headers[index] = header.to_owned();
        }
        editor.send("POST /edit/do", &headers, body.as_bytes())
    };
    for header in [
        (1, "Accept: */*"),
        (1, "Origin: null"),
        (1, "Origin: http://127.0.0.1:1"),
        (2, "Accept: */*"),
        (2, "X-Cutdeck-Token: "),
        (2, &format!("X-Cutdeck-Token: {earlier}")),
    ] {
        with(&[header]).is_refusal(403, "own page");
    }
    let renamed = with(&[
        (0, "Host: cards.example"),
        (1, "Origin: http://cards.example"),
    ]);
    assert_eq!(renamed.status, 403);
    assert_eq!(editor.get("/edit/undo").status, 404);
    assert!(!editor.get("/state").head.contains("Access-Control"));
    assert!(contents(&folder) == before);

    editor.after(&with(&[
        (0, "Host: localhost:9"),
        (1, "Origin: http://localhost:9"),
    ]));
    assert_eq!(folder.text("photos/art.toml"), "[1]\nrotate = 90\n");
}

#[test]
fn without_edit_every_write_is_refused() {
    let folder = deck_with("", &["1.png"]);
    let before = contents(&folder);
    let preview = Editor::start(&folder, "--photos photos");
    assert_eq!(preview.state().get("edit"), None);
    assert_eq!(preview.act(&turn("1.png")).status, 405);
    assert_eq!(preview.add("a", "new.png", &png(BLUE)).status, 405);
    assert!(contents(&folder) == before);
    let alone = folder.run("preview --edit --no-open");
    alone.exits(2).says(&["--photos DIR"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    use std::os::unix::fs::symlink;

    let folder = deck_with("", &["1.png"]);
    folder.write("outside/2.png", png(RED));
    folder.write("outside/mine.toml", "# Mine\n");
    symlink("../outside", folder.path("photos/away")).unwrap();
    symlink("../outside/new.png", folder.path("photos/new.png")).unwrap();
    let editor = Editor::start(&folder, EDIT);
    editor.act(&turn("away/2.png")).is_refusal(409, "link");
    let state = editor.after(&editor.add("a", "new.png", &png(BLUE)));
    assert_eq!(lying(&state)[0], "new (2).png");

    std::fs::remove_file(folder.path("photos/art.toml")).unwrap();
    symlink("../outside/mine.toml", folder.path("photos/art.toml")).unwrap();
    editor.act(&turn("1.png")).is_refusal(409, "link");
    assert_eq!(folder.names("outside"), ["2.png", "mine.toml"]);
    assert_eq!(folder.text("outside/mine.toml"), "# Mine\n");
}

#[test]
fn a_drawing_keeps_its_card_and_its_sheet_is_no_photo() {
    let folder = deck_with("", &["1.png"]);
    folder.run("export drawing").ok();
    let pdf = folder.pdf("output/game/drawing/drawing-sheets.pdf");
    let mut sheet = pdf.render(0, 5.0);
    for (x, y, pixel) in sheet.enumerate_pixels_mut() {
        if (250..350).contains(&x) && (400..500).contains(&y) {
            *pixel = Rgb(BLUE);
        }
    }
    let sheet = encoded(&sheet, ImageFormat::Png);
    folder.write("photos/sheet.png", &sheet);
    let editor = Editor::start(&folder, EDIT);
    editor
        .act(&choose("a", "1.png"))
        .is_refusal(409, "sheet.png");
    editor
        .add("b", "again.png", &sheet)
        .is_refusal(422, "drawing sheet");
    let state = done(&editor, &choose("c", "1.png"));
    assert_eq!(lying(&state), ["-", "-", "1.png", "-", "-"]);
    assert_eq!(state["edit"]["photos"].as_array().unwrap().len(), 1);
}

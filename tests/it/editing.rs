//! The editor, against the server: what is written to the folder of photos, and what never is.

use std::collections::BTreeMap;
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use resvg::{tiny_skia, usvg};
use serde_json::{Value, json};

use crate::support::editor::{Editor, body_of};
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

/// A picture that differs from that of any other seed.
fn unique(seed: &str) -> Vec<u8> {
    [png(BLUE), seed.into()].concat()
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
        let path = path.replace('\\', "/");
        photos.push(path.split_once('/').unwrap().1.to_owned());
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

/// Adds files with these names. Returns the state that follows, and the remarks as one text.
#[track_caller]
fn bring(editor: &Editor, files: &[(&str, Vec<u8>)]) -> (Value, String) {
    let files = Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &bytes[..])));
    let reply = editor.change("/edit/add", &json!({}), &files);
    (editor.after(&reply), reply.text())
}

fn named<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<u8>)> {
    names.iter().map(|name| (*name, unique(name))).collect()
}

/// One key of each photo.
fn of_photos(state: &Value, key: &str) -> Value {
    let photos = state["edit"]["photos"].as_array().unwrap().iter();
    photos.map(|photo| photo[key].clone()).collect()
}

/// An action on a photo that the page lists, with no place.
fn on_listed(state: &Value, index: usize, verb: &str) -> Value {
    json!({ "do": verb, "photo": state["edit"]["photos"][index]["path"] })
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
    assert_holds(
        &folder.text("photos/art.toml"),
        &["[2]\nnot_in = \"game\"\n"],
    );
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

    let state = done(&editor, &json!({ "place": "b", "do": "clear" }));
    assert_eq!(lying(&state), ["2.svg", "-", "3.svg", "4.svg", "-"]);
    let kept = "[1]\nreplaces = \"joker\"\nnot_in = \"game\"\n";
    assert_holds(&folder.text("photos/art.toml"), &[kept]);
    let other = Editor::start(&folder, "stool --photos photos").state();
    let places = other["edit"]["places"].as_array().unwrap();
    let joker = places
        .iter()
        .find(|place| place["name"] == "joker")
        .unwrap();
    assert_eq!(joker["photo"], path_of("1.svg"));
    assert_eq!(lying(&other)[..2], ["5.svg", "6.svg"]);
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
        (
            b"[1]\ncaption = \"open\n",
            "what the list of problems shows",
        ),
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
        let state = editor.after(&editor.add("b", given, &unique(given)));
        assert_eq!(lying(&state), ["Rex.jpg", saved, "-", "-", "-"]);
        expected.insert(path_of(saved).into(), unique(given));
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
    let refused: [(&str, &[u8], &str); 6] = [
        ("art.toml", &whole, "“art.toml” has a mistake"),
        ("deck.toml", &whole, "not named as a picture"),
        ("words.png", b"Dear Sam", "words.png"),
        ("empty.jpg", b"", "empty.jpg"),
        ("half.png", &whole[..whole.len() / 2], "half.png"),
        ("vast.gif", vast, "vast.gif"),
    ];
    for (name, bytes, why) in refused {
        editor.add("a", name, bytes).is_refusal(409, why);
    }
    let body = body_of(&json!({}), &[("big.png", &whole)]);
    let cut_short = &body[..body.len() - 1];
    let cut_short = editor.send("POST /edit/add", &editor.headers(body.len()), cut_short);
    cut_short.is_refusal(400, "part of the file");

    editor
        .add("z", "new.png", &whole)
        .is_refusal(409, "no picture “z”");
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
    let body = body_of(&turn("1.png"), &[]);
    let with = |changed: &[(usize, &str)]| {
        let mut headers = editor.headers(body.len());
        for &(index, header) in changed {
            headers[index] = header.to_owned();
        }
        editor.send("POST /edit/do", &headers, &body)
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
fn without_edit_changes_are_taken_and_the_disk_stays_as_it_was() {
    let folder = deck_with("", &["1.png", "2.png"]);
    folder.write("photos/art.toml", "[gone]\nrotate = 90\n");
    let before = contents(&folder);
    let editor = Editor::start(&folder, "--photos photos");
    done(&editor, &on("1.png", "caption", json!({ "text": "Rex" })));
    editor.after(&editor.post("/edit/tidy"));
    let (state, _) = bring(&editor, &named(&["3.png", "pets/4.png"]));
    assert_eq!(of_photos(&state, "caption"), json!(["Rex", "", "", ""]));
    assert_eq!(
        of_photos(&state, "is_copy"),
        json!([false, false, true, true])
    );
    done(&editor, &on_listed(&state, 2, "remove"));
    let state = done(&editor, &on_listed(&state, 1, "remove"));
    assert_eq!(lying(&state), ["1.png", "-", "-", "pets/4.png", "-"]);
    assert_eq!(of_photos(&state, "is_unused"), json!([false, true, false]));
    assert!(contents(&folder) == before);
    assert_eq!(folder.names("photos"), ["1.png", "2.png", "art.toml"]);

    let alone = folder.run("preview --edit --no-open");
    alone.exits(2).says(&["--photos DIR"]);
}

#[test]
fn many_files_are_one_step_and_each_that_is_left_out_is_named() {
    let folder = deck_with("", &["old.png"]);
    let before = contents(&folder);
    let editor = Editor::start(&folder, EDIT);
    let noise = RgbImage::from_fn(200, 200, |x, y| Rgb([(x * y) as u8, x as u8, y as u8]));
    let jpeg = encoded(&noise, ImageFormat::Jpeg);
    let files = [
        ("one.png", unique("1")),
        ("half.jpg", jpeg[..jpeg.len() / 2].to_vec()),
        ("again.png", folder.read("photos/old.png")),
        ("two.jpg", jpeg),
        ("film.mov", b"film".to_vec()),
        ("twice.png", unique("1")),
        ("@eaDir/small.png", unique("2")),
    ];
    let (state, remarks) = bring(&editor, &files);
    let told = [
        "Added 2 photos.",
        "again: “again.png” and “twice.png”",
        "half.jpg",
        "film.mov",
        "@eaDir",
    ];
    assert_holds(&remarks, &told);
    assert_eq!(folder.names("photos"), ["old.png", "one.png", "two.jpg"]);
    for size in ["small", "large"] {
        let key = state["edit"]["photos"][1]["key"].as_str().unwrap();
        let reply = editor.get(&format!("/thumbnails/{key}-{size}.jpg"));
        let picture = image::load_from_memory_with_format(&reply.body, ImageFormat::Jpeg);
        assert_color(&picture.unwrap().into_rgb8(), 0.5, 0.5, BLUE);
    }
    editor.after(&editor.post("/edit/undo"));
    assert!(contents(&folder) == before);
}

#[test]
fn a_name_that_is_made_unique_is_no_caption_and_no_twin() {
    let folder = deck_with("", &["Rex (2).png", "Tom-edited.png"]);
    let editor = Editor::start(&folder, EDIT);
    let mut files = named(&["Rex (2).png", "Tom-edited.png"]);
    // A file's format is told by its content.
    files.push(("image.heic", unique("heic")));
    files.extend((0..300).map(|number| ("image.jpg", unique(&number.to_string()))));
    let (state, _) = bring(&editor, &files);
    let mut captions: Vec<String> = serde_json::from_value(of_photos(&state, "caption")).unwrap();
    assert_eq!(captions.len(), 305);
    captions.retain(|caption| !caption.is_empty());
    assert_eq!(captions, ["Rex", "Rex", "Tom", "Tom"]);

    // A camera's two files of one photo do count once.
    let (state, _) = bring(&editor, &named(&["IMG_1.heic", "IMG_1.jpg"]));
    assert_eq!(state["edit"]["photos"].as_array().unwrap().len(), 306);
}

#[test]
fn a_folder_keeps_its_sets_and_its_settings() {
    let folder = deck_with("[photos]\nsets = \"team\"", &[]);
    let editor = Editor::start(&folder, EDIT);
    let mut files = named(&["all/p/1.png", "all/p/2.png", "all/q/1.png", "all/q/2.png"]);
    let settings = "[1]\ncaption = \"Rex\"\nreplaces = \"z\"\n[2]\nreplaces = \"a\"\n";
    files.push(("all/p/art.toml", settings.into()));
    files.push(("all/q/art.toml", "[1]\nrotate = 45".into()));
    let (state, remarks) = bring(&editor, &files);
    assert_eq!(state["counts"]["error"], 0, "{}", state["problems"]);
    assert_eq!(
        lying(&state),
        ["p/2.png", "p/1.png", "q/1.png", "q/2.png", "-"]
    );
    assert_eq!(of_photos(&state, "caption"), json!(["Rex", "", "", ""]));
    assert_holds(
        &remarks,
        &["does not place “p/1.png”", "art.toml” has a mistake"],
    );

    // A table follows its photo to a new name.
    let files = [
        ("x/p/1.png", unique("new")),
        ("x/p/art.toml", "1.caption = \"Tom\"".into()),
    ];
    let (state, _) = bring(&editor, &files);
    assert_holds(
        &folder.text("photos/p/art.toml"),
        &["[\"1 (2)\"]\ncaption = \"Tom\"\n"],
    );
    assert_eq!(lying(&state)[..2], ["p/2.png", "p/1.png"]);
}

#[test]
fn adding_and_removing_move_no_placed_photo() {
    let folder = deck_with("", &["4.png", "6.png"]);
    let editor = Editor::start(&folder, EDIT);
    bring(&editor, &named(&["7.png"]));
    assert!(!folder.has("photos/art.toml"));
    let (state, _) = bring(&editor, &named(&["5.png", "1.png", "9.png"]));
    assert_eq!(lying(&state), ["4.png", "6.png", "7.png", "1.png", "5.png"]);

    // The spare photo takes the empty place, and the user's file stays.
    let state = done(&editor, &on("1.png", "remove", json!({})));
    assert_eq!(lying(&state), ["4.png", "6.png", "7.png", "9.png", "5.png"]);
    assert_eq!(folder.read("photos/1.png"), unique("1.png"));
    let state = done(&editor, &on("1.png", "restore", json!({})));
    assert_eq!(lying(&state), ["4.png", "6.png", "7.png", "9.png", "5.png"]);
    assert_eq!(state["edit"]["photos"][0]["is_unused"], false);
}

#[test]
fn a_game_that_needs_every_photo_takes_the_spare_one_and_then_asks_for_more() {
    let photos = ["1.png", "2.png", "3.png", "4.png", "5.png"];
    let folder = deck_with("[photos]\ncomplete = true", &photos);
    let editor = Editor::start(&folder, EDIT);
    let state = done(&editor, &on("1.png", "remove", json!({})));
    assert_eq!(lying(&state), ["5.png", "2.png", "3.png", "4.png", "-"]);

    let state = editor.after(&editor.act(&on("5.png", "remove", json!({}))));
    assert_eq!(state["problems"][0]["kind"], "too-few-pictures");
    assert_eq!(lying(&state), ["2.png", "-", "3.png", "4.png", "-"]);
    let (state, _) = bring(&editor, &named(&["0.png"]));
    assert_eq!(lying(&state), ["2.png", "0.png", "3.png", "4.png", "-"]);
}

#[test]
fn a_game_with_too_few_photos_can_do_without_them_until_there_are_enough() {
    let folder = deck_with("[photos]\ncomplete = true", &["1.png", "2.png"]);
    let editor = Editor::start(&folder, EDIT);
    let press = |state: &Value, label: &str| {
        let mut mends = state["problems"][0]["mends"].as_array().unwrap().iter();
        let mend = mends.find(|it| it["label"] == label).unwrap();
        let state = editor.after(&editor.post(mend["post"].as_str().unwrap()));
        assert_eq!(state["counts"]["error"], 0, "{}", state["problems"]);
        lying(&state)
    };
    let (state, _) = bring(&editor, &named(&["3.png"]));
    assert_eq!(press(&state, "Use the game’s own pictures"), ["-"; 5]);
    let (state, _) = bring(&editor, &named(&["4.png"]));
    let all = press(&state, "Use the other photos too");
    assert_eq!(all, ["1.png", "2.png", "3.png", "4.png", "-"]);

    // One photo that is put on a card prints, so the panel must not ask for the rest.
    let empty = Folder::new();
    let editor = Editor::start(&empty, "");
    let state = editor.after(&editor.change("/start", &json!({ "deck": "snap" }), &[]));
    let place = state["edit"]["places"][0]["name"].as_str().unwrap();
    let state = editor.after(&editor.add(place, "1.png", &unique("1")));
    assert_eq!(state["counts"]["error"], 0);
    assert_eq!(state["edit"]["game"]["needs_all"], false);
}

#[test]
fn photos_are_added_before_a_deck_and_changed_while_it_has_errors() {
    let folder = Folder::new();
    let editor = Editor::start(&folder, "");
    let (state, _) = bring(&editor, &named(&["1.png", "2.png", "3.png"]));
    let mut caption = on_listed(&state, 0, "caption");
    caption["text"] = "Rex".into();
    editor.after(&editor.act(&caption));
    let state = editor.after(&editor.change("/start", &json!({ "deck": "snap" }), &[]));
    assert_eq!(state["problems"][0]["kind"], "too-few-pictures");
    assert_eq!(state["edit"]["game"]["needs_all"], true);

    let state = editor.after(&editor.act(&on_listed(&state, 0, "remove")));
    assert_eq!(of_photos(&state, "name"), json!(["2.png", "3.png"]));
    let state = editor.after(&editor.post("/edit/undo"));
    assert_eq!(of_photos(&state, "caption"), json!(["Rex", "", ""]));
    editor.after(&editor.post("/edit/redo"));
    // Its table went with it, so its name is free.
    let (state, _) = bring(&editor, &named(&["1.png"]));
    assert_eq!(
        of_photos(&state, "name"),
        json!(["1.png", "2.png", "3.png"])
    );
    assert!(folder.names("").is_empty());

    let folder = deck_with("", &["1.png"]);
    let editor = Editor::start(&folder, EDIT);
    folder.write("deck.toml", "name = ");
    editor.after(&editor.act(&on("1.png", "caption", json!({ "text": "Tom" }))));
    let (state, _) = bring(&editor, &named(&["2.png"]));
    assert_eq!(state["stale"], true);
    assert_eq!(of_photos(&state, "caption"), json!(["Tom", ""]));
}

#[test]
fn one_photo_goes_on_two_cards_unless_they_must_differ() {
    let share = |place| json!({ "place": place, "do": "share", "photo": path_of("1.svg") });
    let folder = deck_with("", &["1.svg", "2.svg"]);
    let editor = Editor::start(&folder, EDIT);
    let state = done(&editor, &share("c"));
    assert_eq!(lying(&state), ["1.svg", "2.svg", "1.svg", "-", "-"]);
    let state = editor.after(&editor.add("d", "same.svg", &folder.read("photos/2.svg")));
    assert_eq!(lying(&state), ["1.svg", "2.svg", "1.svg", "2.svg", "-"]);
    assert_eq!(folder.names("photos"), ["1.svg", "2.svg", "art.toml"]);

    let folder = deck_with("[photos]\ndistinct = true", &["1.svg"]);
    let editor = Editor::start(&folder, EDIT);
    editor.act(&share("c")).is_refusal(409, "must all differ");
    let state = done(&editor, &share("back"));
    assert_eq!(lying(&state), ["1.svg", "-", "-", "-", "1.svg"]);
}

#[test]
fn a_memory_games_photos_are_framed_removed_and_made_its_back() {
    let folder = Folder::new();
    let editor = Editor::start(&folder, "memory");
    assert_eq!(editor.state()["edit"]["game"]["kind"], "made");
    let halves = RgbImage::from_fn(1600, 800, |x, _| Rgb(if x < 800 { RED } else { BLUE }));
    let green = RgbImage::from_pixel(900, 900, Rgb([30, 200, 30]));
    let files = [("1.png", &halves), ("2.png", &green)];
    let (state, _) = bring(
        &editor,
        &files.map(|(name, it)| (name, encoded(it, ImageFormat::Png))),
    );
    let place = &state["edit"]["places"][0];
    assert_eq!(place["faces"][0], state["deck"]["cards"][0]["id"]);
    assert!(place["window"].is_object());

    let mut frame = on_listed(&state, 0, "frame");
    frame["crop"] = json!([0.5, 0, 0.5, 1]);
    done(&editor, &frame);
    let mut back = on_listed(&state, 1, "choose");
    back["place"] = "back".into();
    let state = done(&editor, &back);
    assert_eq!(lying(&state), ["1.png", "2.png"]);
    assert_color(
        &seen(&editor, &state["deck"]["cards"][0], 1.0),
        0.25,
        0.5,
        BLUE,
    );
    assert_color(
        &seen(&editor, &state["deck"]["backs"][0], 1.0),
        0.5,
        0.5,
        [30, 200, 30],
    );

    let state = editor.after(&editor.act(&on_listed(&state, 0, "remove")));
    assert_eq!(state["deck"]["cards"], json!([]));
}

#[test]
fn a_spell_of_typing_is_one_step() {
    let folder = deck_with("", &["1.png"]);
    let editor = Editor::start(&folder, EDIT);
    for (text, typing) in [("R", 1), ("Rex", 1), ("Rex a", 2), ("Rex and Tom", 2)] {
        let details = json!({ "text": text, "typing": typing });
        done(&editor, &on("1.png", "caption", details));
    }
    let state = editor.after(&editor.post("/edit/undo"));
    assert_eq!(folder.text("photos/art.toml"), "[1]\ncaption = \"Rex\"\n");
    assert_eq!(
        state["project"]["steps"]["redo"]["name"],
        "the caption of “1.png”"
    );
    editor.after(&editor.post("/edit/undo"));
    assert_eq!(folder.names("photos"), ["1.png"]);
}

#[test]
fn tidying_forgets_only_the_tables_of_files_that_are_gone() {
    let folder = deck_with("", &["1.png"]);
    let written = "# Mine\n[gone]\nrotate = 90\n\n[1]\ncaption = \"Rex\"\n";
    folder.write("photos/art.toml", written);
    let editor = Editor::start(&folder, EDIT);
    let is_noted = |state: &Value| state["problems"].to_string().contains("orphan-settings");
    assert!(is_noted(&editor.state()));
    assert!(!is_noted(&editor.after(&editor.post("/edit/tidy"))));
    let tidied = folder.text("photos/art.toml");
    assert_holds(&tidied, &["# Mine", "[1]\ncaption = \"Rex\"\n"]);
    assert!(
        !tidied.contains("gone") && !tidied.contains("rotate"),
        "{tidied}"
    );
    editor.after(&editor.post("/edit/undo"));
    assert_eq!(folder.text("photos/art.toml"), written);
}

#[test]
fn a_pin_to_a_picture_of_an_earlier_deck_has_a_mend() {
    let folder = deck_with("", &["1.png"]);
    folder.write("photos/art.toml", "[1]\nreplaces = [\"z\", \"joker\"]\n");
    let editor = Editor::start(&folder, EDIT);
    let mend = &editor.state()["problems"][0]["mends"][0];
    let state = editor.after(&editor.post(mend["post"].as_str().unwrap()));
    assert_eq!(state["counts"]["error"], 0, "{}", state["problems"]);
    assert_eq!(
        folder.text("photos/art.toml"),
        "[1]\nreplaces = \"joker\"\n"
    );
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
    let deep = editor.add("b", "all/away/new/3.png", &unique("3"));
    deep.is_refusal(409, "link");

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
    folder.write("photos/art.toml", "[1]\nreplaces = \"a\"\n");
    let editor = Editor::start(&folder, EDIT);
    let (state, remarks) = bring(&editor, &[("sheet.png", sheet)]);
    assert_holds(&remarks, &["Added 1 drawing sheet."]);
    assert_eq!(state["counts"]["error"], 0, "{}", state["problems"]);
    assert_eq!(state["edit"]["places"][0]["sheet"], path_of("sheet.png"));
    editor
        .act(&choose("a", "1.png"))
        .is_refusal(409, "sheet.png");
    let state = done(&editor, &choose("c", "1.png"));
    assert_eq!(lying(&state), ["-", "-", "1.png", "-", "-"]);
    assert_eq!(of_photos(&state, "is_sheet"), json!([false, true]));

    let state = done(&editor, &on_listed(&state, 1, "remove"));
    assert_eq!(state["edit"]["places"][0]["sheet"], Value::Null);
    assert_eq!(lying(&state), ["-", "-", "1.png", "-", "-"]);
}

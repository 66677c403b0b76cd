//! Cutting finished cards from a PDF.

use crate::support::pixels::{BLUE, RED, assert_color};
use crate::support::{Folder, Run};

const A4: [f64; 2] = [210.0, 297.0];
const POKER: [f64; 2] = [63.5, 88.9];

/// A PDF whose pages are drawn in millimetres from the top left. `more` goes in each page's
/// dictionary.
fn pdf(size: [f64; 2], more: &str, pages: &[String]) -> Vec<u8> {
    let unit = 72.0 / 25.4;
    let [width, height] = size.map(|side| side * unit);
    let kids = String::from_iter((0..pages.len()).map(|index| format!("{} 0 R ", 3 + index * 2)));
    let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
    ];
    for page in pages {
        let content = objects.len() + 2;
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]{more}/Resources{font}/Contents {content} 0 R>>"
        ));
        let drawn = format!("{unit} 0 0 -{unit} 0 {height} cm 0.1 w {page}");
        objects.push(format!(
            "<</Length {}>>\nstream\n{drawn}\nendstream",
            drawn.len()
        ));
    }
    let (mut file, count) = ("%PDF-1.7\n".to_owned(), objects.len() + 1);
    let mut table = format!("xref\n0 {count}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!("{file}{table}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF").into()
}

fn text(words: &str, x: f64, y: f64) -> String {
    format!("0 g BT /F 4 Tf 1 0 0 -1 {x} {y} Tm ({words}) Tj ET ")
}

/// The top left corners of so many columns and rows, in reading order.
fn corners(origin: [f64; 2], step: [f64; 2], [across, down]: [u32; 2]) -> Vec<[f64; 2]> {
    let corner = |index: u32| {
        let (column, row) = (f64::from(index % across), f64::from(index / across));
        [origin[0] + step[0] * column, origin[1] + step[1] * row]
    };
    (0..across * down).map(corner).collect()
}

/// Nine poker cards, well off the middle of A4.
fn nine() -> Vec<[f64; 2]> {
    corners([5.0, 12.0], POKER, [3, 3])
}

fn mirrored(corners: &[[f64; 2]]) -> Vec<[f64; 2]> {
    corners
        .iter()
        .map(|[x, y]| [A4[0] - x - POKER[0], *y])
        .collect()
}

/// Each card has its words, in which `#` is its number.
fn labels(corners: &[[f64; 2]], words: &str) -> String {
    let label = |(number, [x, y]): (u32, &[f64; 2])| {
        text(&words.replace('#', &number.to_string()), x + 15.0, y + 30.0)
    };
    (1..).zip(corners).map(label).collect()
}

fn outlines(corners: &[[f64; 2]], [width, height]: [f64; 2]) -> String {
    corners
        .iter()
        .map(|[x, y]| format!("{x} {y} {width} {height} re S "))
        .collect()
}

fn cards(corners: &[[f64; 2]], words: &str) -> String {
    outlines(corners, POKER) + &labels(corners, words)
}

fn rules() -> String {
    let line =
        "Deal five cards to each player, and put the rest face down where all can reach them.";
    (0..40)
        .map(|row| text(line, 20.0, 20.0 + 6.0 * f64::from(row)))
        .collect()
}

/// A part of a page: its number, and its width, height, left and top.
type Part = (usize, [f64; 4]);

struct Imported {
    folder: Folder,
    run: Run,
}

fn import(file: Vec<u8>, flags: &str) -> Imported {
    let folder = Folder::new();
    folder.write("game.pdf", file);
    let run = folder.run(&format!("new cut --from game.pdf {flags}"));
    Imported { folder, run }
}

impl Imported {
    #[track_caller]
    fn tells(&self, pieces: &[&str]) -> &Self {
        assert_eq!(self.run.code, Some(0), "{:?}", self.run);
        crate::support::assert_holds(&self.run.stdout, pieces);
        self
    }

    #[track_caller]
    fn refuses(self, pieces: &[&str]) {
        assert!(!self.folder.has("cut"), "{:?}", self.run);
        self.run.says(pieces);
    }

    /// The cells under a heading of the table, or else the deck file's value for all.
    fn column(&self, heading: &str) -> Vec<String> {
        self.tells(&[]);
        let mut table = csv::Reader::from_path(self.folder.path("cut/cards.csv")).unwrap();
        let index = table.headers().unwrap().iter().position(|it| it == heading);
        let deck: toml::Table = self.folder.text("cut/deck.toml").parse().unwrap();
        let cell = |row: csv::StringRecord| match index {
            Some(index) => row[index].to_owned(),
            None => deck["card"][heading].as_str().unwrap().to_owned(),
        };
        table.records().map(|row| cell(row.unwrap())).collect()
    }

    fn parts(&self, heading: &str) -> Vec<Part> {
        let part = |path: &String| {
            let numbers = path
                .strip_prefix("game.pdf#")
                .expect(path)
                .split(['@', 'x', '+']);
            let numbers = Vec::from_iter(numbers.map(|it| it.parse::<f64>().unwrap()));
            (numbers[0] as usize, numbers[1..].try_into().expect(path))
        };
        self.column(heading).iter().map(part).collect()
    }

    /// Asserts that the pictures under a heading are these, to a tenth of a millimetre.
    #[track_caller]
    fn has(&self, heading: &str, expected: &[Vec<Part>]) -> &Self {
        let (found, expected) = (self.parts(heading), expected.concat());
        let is_near = |(a, b): (&Part, &Part)| {
            a.0 == b.0 && a.1.iter().zip(b.1).all(|(a, b)| (a - b).abs() < 0.1)
        };
        let is_right = found.len() == expected.len() && found.iter().zip(&expected).all(is_near);
        assert!(is_right, "{found:?}\nis not\n{expected:?}");
        self
    }
}

fn on(page: usize, corners: &[[f64; 2]], [width, height]: [f64; 2]) -> Vec<Part> {
    corners
        .iter()
        .map(|&[x, y]| (page, [width, height, x, y]))
        .collect()
}

/// Eleven pink cards with blue backs, as cutdeck prints them.
fn printed(flags: &str) -> Vec<u8> {
    let folder = Folder::with_deck(
        r##"name = "Round"
        [card]
        layout = "front"
        back = "rear"
        [[cards]]
        each = { rank = "1..11" }
        name = "Card {{ rank }}"
        [layouts.front]
        background = "#ffdddd"
        items = [{ text = "{{ name }}", x = "10mm", y = "30mm", width = "40mm" }]
        [layouts.rear]
        background = "#0000ff"
        items = [{ text = "Rear", x = "20mm", y = "40mm", width = "30mm", color = "white" }]
        "##,
    );
    folder
        .run(&format!("build . --only cards -o out {flags}"))
        .ok();
    folder.read("out/round/cards.pdf")
}

#[test]
fn our_own_sheets_give_their_cards_back() {
    for flags in [
        "--sides duplex",
        "--sides duplex --paper letter",
        "--sides duplex --marks lines --gap 3mm",
        "--sides duplex --marks rounded --gap 2mm",
        "--sides duplex --bleed 3mm",
        "--sides duplex --flip short",
        "--sides duplex --marks none --bleed 3mm",
        "--sides fold",
    ] {
        let cut = import(printed(flags), "");
        assert_eq!(cut.run.code, Some(0), "{flags}: {:?}", cut.run);
        let told = &cut.run.stdout;
        assert!(
            told.contains("11 finished cards") && told.contains("1 design"),
            "{flags}: {told}"
        );
        assert!(!told.contains("No back"), "{flags}: {told}");
        for size in cut.column("size") {
            assert!(size == "poker" || size == "88.9x63.5mm", "{flags}: {size}");
        }
    }
}

#[test]
fn rows_with_marks_of_their_own_need_not_line_up() {
    let size = [58.0, 80.0];
    let slots = [[20.0, 20.0], [90.0, 20.0], [45.0, 125.0], [115.0, 125.0]];
    let mut page = labels(&slots, "Card #");
    for [x, y] in slots {
        for (across, down) in [(x, y), (x + size[0], y + size[1])] {
            page += &format!("{across} {} m {across} {} l S ", y - 4.0, y + 84.0);
            page += &format!("{} {down} m {} {down} l S ", x - 4.0, x + 62.0);
        }
    }
    import(pdf(A4, "", &[page]), "").has("art", &[on(1, &slots, size)]);
}

#[test]
fn marks_beat_the_edges_of_art_that_bleeds() {
    let (size, step) = ([58.0, 80.0], [66.0, 88.0]);
    let slots = corners([12.0, 20.0], step, [3, 3]);
    let mut page = String::new();
    for [x, y] in &slots {
        page += &format!("1 0.8 0 rg {} {} 62 84 re f ", x - 2.0, y - 2.0);
        for (x, y) in [(*x, *y), (x + size[0], y + size[1])] {
            page += &format!("{x} 8 m {x} 14 l S 2 {y} m 7 {y} l S ");
        }
    }
    let cut = import(pdf(A4, "", &[page + &labels(&slots, "Card #")]), "");
    let with_bleed = corners([10.0, 18.0], step, [3, 3]);
    cut.has("art", &[on(1, &with_bleed, [62.0, 84.0])]);
    cut.tells(&["58 x 80 mm", "3 x 3, by the cut marks", "2 mm"]);
}

#[test]
fn pages_without_cards_and_empty_slots_are_listed() {
    let token = "1 0 0 rg 20 281 m 60 281 l 40 295 l f ";
    let last = outlines(&nine(), POKER) + &labels(&nine()[..2], "Last #");
    let pages = [rules(), cards(&nine(), "Card #") + token, last];
    import(pdf(A4, "", &pages), "")
        .has("art", &[on(2, &nine(), POKER), on(3, &nine()[..2], POKER)])
        .tells(&[
            "page 1 (no cards",
            "7 empty slots on page 3",
            "outside the cards on page 2",
        ]);
    import(pdf(A4, "", &pages), "--pages 3-")
        .has("art", &[on(3, &nine()[..2], POKER)])
        .tells(&["pages 1-2 (not picked)"]);
}

#[test]
fn places_are_those_that_a_viewer_shows() {
    // Half the size at twice the unit, less 10 mm at the left, and turned clockwise.
    let slots = corners([30.0, 20.0], POKER, [2, 1]);
    let page = format!("0.5 0 0 0.5 0 0 cm {}", cards(&slots, "Card #"));
    let more = "/UserUnit 2/Rotate 90/CropBox[14.173 0 297.638 420.945]";
    let turned = corners([297.0 - 20.0 - 88.9, 20.0], [0.0, 63.5], [1, 2]);
    import(pdf([105.0, 148.5], more, &[page]), "").has("art", &[on(1, &turned, [88.9, 63.5])]);
}

#[test]
fn a_page_may_be_one_card() {
    let pages =
        ["A", "B", "C"].map(|name| format!("1 1 0 rg 0 0 999 999 re f {}", text(name, 30.0, 30.0)));
    let with_bleed = import(pdf([69.85, 95.25], "", &pages), "");
    with_bleed.tells(&["poker", "3.175 mm"]);
    assert_eq!(
        with_bleed.column("art"),
        ["game.pdf#1", "game.pdf#2", "game.pdf#3"]
    );

    let boxes = "/TrimBox[28.346 28.346 198.425 283.465]/BleedBox[22.677 22.677 204.094 289.134]";
    let trimmed = import(pdf([80.0, 110.0], boxes, &pages), "--pages 2");
    trimmed
        .has("art", &[on(2, &[[8.0, 8.0]], [64.0, 94.0])])
        .tells(&["60 x 90 mm"]);

    // A point for each pixel of a shop's template.
    let enlarged = || pdf([291.042, 396.875], "", &pages);
    import(enlarged(), "").refuses(&["--card-size 63.5x88.9mm"]);
    import(enlarged(), "--card-size poker").tells(&["3 finished cards", "3.175 mm"]);
}

#[test]
fn backs_of_their_own_are_asked_about_and_mirrored() {
    let (fronts, backs) = (nine(), mirrored(&nine()));
    // The backs have no outlines.
    let file = || {
        pdf(
            A4,
            "",
            &[cards(&fronts, "Ask #"), labels(&backs, "Answer #")],
        )
    };
    import(file(), "").refuses(&["--backs none", "--backs even"]);
    import(file(), "--backs even")
        .has("art", &[on(1, &fronts, POKER)])
        .has("back", &[on(2, &backs, POKER)]);
    import(file(), "--backs 1").has(
        "back",
        &[on(1, &corners([132.0, 12.0], [-63.5, 88.9], [3, 3]), POKER)],
    );
    import(file(), "--backs none").tells(&["18 finished cards"]);

    // One sheet has no backs.
    let sheet = |number| match number {
        2 => [cards(&fronts, "Last #"), String::new()],
        _ => ["Ask", "Answer"].map(|it| cards(&fronts, &format!("{it} {number} #"))),
    };
    let pages = Vec::from_iter((1..6).flat_map(sheet));
    import(pdf(A4, "", &pages), "").refuses(&["--backs 2,6,8,10"]);

    // Pages that are part full show it for themselves.
    let pages = [cards(&fronts[..4], "Ask #"), cards(&backs[..4], "Answer #")];
    import(pdf(A4, "", &pages), "").has("back", &[on(2, &backs[..4], POKER)]);
}

#[test]
fn one_page_of_backs_serves_all_but_a_page_of_copies_does_not() {
    let back = cards(&mirrored(&nine()), "Back");
    let pages = [
        cards(&nine(), "A#"),
        cards(&nine()[..4], "B#"),
        back.clone(),
    ];
    let backs = import(pdf(A4, "", &pages), "").parts("back");
    assert!(
        backs.len() == 13 && backs.iter().all(|it| *it == backs[0] && it.0 == 3),
        "{backs:?}"
    );

    let copies = cards(&nine()[..5], "Gold") + &cards(&nine()[5..], "Wood");
    let pages = [cards(&nine(), "A#"), copies.clone(), back];
    import(pdf(A4, "", &pages), "").refuses(&["page 3 could be fronts or backs", "--backs 3"]);

    let pages = [copies, cards(&nine(), "Gold")];
    import(pdf(A4, "", &pages), "").tells(&["18 finished cards"]);
}

#[test]
fn the_back_of_a_sheet_that_folds_upwards_is_turned_upright() {
    let (fronts, backs) = (
        corners([10.0, 20.0], POKER, [3, 1]),
        corners([10.0, 108.9], POKER, [3, 1]),
    );
    let mut page = cards(&fronts, "Card #") + &outlines(&backs, POKER);
    for [x, y] in &backs {
        page += &format!(
            "0 0 1 rg {x} {y} 63.5 88.9 re f 1 0 0 rg {x} {} 63.5 20 re f ",
            y + 68.9
        );
    }
    let cut = import(pdf(A4, "", &[page]), "");
    cut.has("art", &[on(1, &fronts, POKER)]).tells(&["folded"]);
    cut.folder.run("export png cut --dpi 72 -o out").ok();
    let found = crate::support::files_under(&cut.folder.path("out"));
    let back = found.iter().find(|it| it.ends_with("back-1.png")).unwrap();
    let back = cut.folder.png(&format!("out/{}", back.display()));
    assert_color(&back, 0.5, 0.1, RED);
    assert_color(&back, 0.5, 0.9, BLUE);
}

#[test]
fn a_grid_that_does_not_show_is_asked_for() {
    let centred = corners([9.75, 15.15], POKER, [3, 3]);
    let file = |slots: &[[f64; 2]]| pdf(A4, "", &[labels(slots, "This is card no. #")]);
    import(file(&centred), "").refuses(&["--grid 3x3"]);
    import(file(&centred), "--grid 3x3").tells(&["9 finished cards", "judged from the ink"]);
    import(file(&centred), "--grid 3x3 --card-size poker").has("art", &[on(1, &centred, POKER)]);

    let apart = corners([4.0, 6.0], [65.5, 91.9], [3, 3]);
    import(
        file(&apart),
        "--card-size poker --origin 4mm,6mm --gap 2mm,3mm",
    )
    .has("art", &[on(1, &apart, POKER)]);
}

#[test]
fn a_size_that_the_pages_deny_is_asked_about() {
    let slots = corners([10.0, 10.0], [63.0, 88.0], [3, 3]);
    let page = outlines(&slots, [63.0, 88.0]) + &labels(&slots, "Card #");
    import(pdf(A4, "", &[page]), "--grid 3x3 --card-size poker").refuses(&["--card-size 63x88mm"]);
}

#[test]
fn a_page_that_is_one_bitmap_is_measured() {
    // A pixel for every 5 mm: cards of 60 x 85 mm, each with a dot of its own, and one slot empty.
    let slots = corners([10.0, 15.0], [65.0, 90.0], [3, 3]);
    let mut pixels = vec!["ff"; 42 * 59];
    for (index, [x, y]) in slots[..8].iter().enumerate() {
        let first = (y / 5.0) as usize * 42 + (x / 5.0) as usize;
        for row in 0..17 {
            pixels[first + row * 42..][..12].fill("90");
        }
        pixels[first + 42 * 3 + 2 + index] = "00";
    }
    let page = format!(
        "210 0 0 -295 0 295 cm BI /W 42/H 59/CS/G/BPC 8/F/AHx ID {}> EI",
        pixels.concat()
    );
    import(pdf(A4, "", &[page]), "").has("art", &[on(1, &slots[..8], [60.0, 85.0])]);
}

#[test]
fn answers_that_cannot_be_followed_are_refused() {
    for (flags, words) in [
        ("--pages 2", "there is no page 2: the PDF has 1 page"),
        ("--pages one", "is not a list of pages"),
        ("--backs 1", "every page of cards is named as backs"),
        ("--backs fold", "cannot be folded"),
        ("--grid 4x4 --card-size poker", "cannot be cut from page 1"),
        ("--card-size 10x10mm --gap 0mm", "over the limit of 400"),
        ("--origin 5mm,5mm", "does not say how large"),
        ("--card-size poker --bleed 3mm", "room for only 0.0 mm"),
    ] {
        import(pdf(A4, "", &[cards(&nine(), "Card #")]), flags).refuses(&[words]);
    }
    import(pdf(A4, "", &[String::new()]), "").refuses(&["blank"]);
}

#[test]
fn a_rulebook_is_offered_no_made_up_grid() {
    let cut = import(pdf(A4, "", &[rules()]), "");
    assert!(!cut.run.stderr.contains("3x3"), "{:?}", cut.run);
    cut.refuses(&["--grid CxR", "`cutdeck rules FILE`"]);
}

#[test]
fn the_grid_and_the_backs_are_asked_about_at_once() {
    let centred = corners([9.75, 15.15], POKER, [3, 3]);
    let pages = ["This is question #", "This is its answer #"].map(|it| labels(&centred, it));
    import(pdf(A4, "", &pages), "").refuses(&["--grid 3x3", "--backs none", "--backs even"]);
    import(pdf(A4, "", &pages), "--grid 3x3 --backs even").tells(&["9 finished cards"]);
}

#[test]
fn the_edge_on_which_a_landscape_sheet_turns_can_be_said() {
    let slots = corners([21.5, 16.1], POKER, [4, 2]);
    let pages = [cards(&slots, "Ask #"), cards(&slots, "Answer #")];
    let cut = |flags| import(pdf([297.0, 210.0], "", &pages), flags);
    let across = corners([212.0, 16.1], [-63.5, 88.9], [4, 2]);
    cut("--backs even")
        .has("back", &[on(2, &across, POKER)])
        .tells(&["left to right", "--flip long"]);
    let down = corners([21.5, 105.0], [63.5, -88.9], [4, 2]);
    cut("--backs even --flip long")
        .has("back_art", &[on(2, &down, POKER)])
        .tells(&["top to bottom", "--flip short"]);
}

/// The page of each card's back, or 0.
fn back_pages(cut: &Imported) -> Vec<usize> {
    let page = |path: &String| {
        path.split(['#', '@'])
            .nth(1)
            .map_or(0, |it| it.parse().unwrap())
    };
    cut.column("back").iter().map(page).collect()
}

#[test]
fn a_page_that_is_left_out_moves_no_back_to_another_card() {
    let front = |words| cards(&nine()[..2], words);
    let back = |words| cards(&mirrored(&nine())[..2], words);
    let pages = [rules(), back("a#"), front("B#"), back("b#")];
    let cut = import(pdf(A4, "", &pages), "--backs even");
    assert_eq!(back_pages(&cut), [4, 4]);
    cut.run.says(&["backs on page 2 lie behind no card"]);

    let pages = [front("A#"), String::new(), front("B#"), back("Bee")];
    let cut = import(pdf(A4, "", &pages), "--backs even");
    assert_eq!(back_pages(&cut), [0, 0, 4, 4]);

    let pages = [front("A#"), rules(), rules(), back("b#")];
    import(pdf(A4, "", &pages), "--pages 1,4").refuses(&["--backs 4"]);
    let cut = import(pdf(A4, "", &pages), "--pages 1,4 --backs 4");
    assert_eq!(back_pages(&cut), [4, 4]);
}

#[test]
fn one_back_among_many_belongs_to_one_card() {
    let backs = mirrored(&nine());
    let pages = [
        cards(&nine()[..2], "A#"),
        cards(&backs[..2], "a#"),
        cards(&nine()[..3], "B#"),
        cards(&backs[1..2], "b#"),
    ];
    let cut = import(pdf(A4, "", &pages), "--backs even");
    assert_eq!(back_pages(&cut), [2, 2, 0, 4, 0]);
}

#[test]
fn a_named_page_of_backs_is_cut_with_its_fronts_however_little_it_has() {
    let backs = mirrored(&nine());
    let pages = [cards(&nine(), "Ask #"), labels(&backs[..2], "Answer #")];
    let cut = import(pdf(A4, "", &pages), "--backs 2");
    assert_eq!(back_pages(&cut), [2, 2, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn cards_that_only_lie_elsewhere_are_not_taken_for_backs() {
    let pages = [cards(&[[10.0, 10.0]], "A"), cards(&[[70.0, 60.0]], "B")];
    import(pdf(A4, "", &pages), "").refuses(&["--backs none"]);
}

#[test]
fn an_origin_is_mirrored_for_backs_that_were_not_named() {
    let backs = mirrored(&nine());
    let pages = [labels(&nine(), "A#"), labels(&backs, "Back")];
    import(pdf(A4, "", &pages), "--card-size poker --origin 5mm,12mm")
        .has("back", &[on(2, &[backs[0]; 9], POKER)]);
}

#[test]
fn a_page_of_fronts_without_outlines_is_not_mirrored() {
    let dot = |[x, y]: &[f64; 2]| {
        format!(
            "{0} {1} m {2} {1} l {3} {4} l f ",
            x + 26.75,
            y + 50.0,
            x + 36.75,
            x + 31.75,
            y + 60.0
        )
    };
    let pages = [cards(&nine(), "A#"), nine().iter().map(dot).collect()];
    import(pdf(A4, "", &pages), "--backs none")
        .has("art", &[on(1, &nine(), POKER), on(2, &nine(), POKER)]);
}

#[test]
fn backs_that_differ_by_one_dot_of_a_code_are_kept_apart() {
    let backs = &mirrored(&nine())[..2];
    let mut page = outlines(backs, POKER);
    for ([x, y], moved) in backs.iter().zip([0.0, 2.0]) {
        page += &format!("{} {} 1.5 1.5 re ", x + 22.0 + moved, y + 22.0);
        for [x, y] in corners([x + 20.0, y + 20.0], [4.0, 4.0], [5, 5]) {
            page += &format!("{x} {y} 1.5 1.5 re ");
        }
        page += "f ";
    }
    import(
        pdf(A4, "", &[cards(&nine()[..2], "Song #"), page]),
        "--backs 2",
    )
    .has("back", &[on(2, backs, POKER)]);
}

#[test]
fn pages_that_a_given_grid_does_not_suit_are_warned_of() {
    let pages = [rules(), labels(&nine(), "A#")];
    let cut = import(pdf(A4, "", &pages), "--card-size poker --origin 5mm,12mm");
    cut.has("art", &[on(2, &nine(), POKER)]);
    cut.run.says(&["the grid does not suit page 1"]);
}

#[test]
fn odd_pages_get_an_error() {
    let page = [text("A", 0.0, 1.0)];
    import(pdf([1.0, 1.0], "", &page), "").refuses(&["no marks or edges"]);
    let huge = pdf(A4, "/UserUnit 99999999999", &page);
    import(huge, "--card-size poker --gap 0mm").refuses(&["page 1 is over the limit"]);
    // No larger card can be cut from this, so that is not offered.
    let cut = import(
        pdf([60.0, 90.0], "", &[text("A", 20.0, 20.0)]),
        "--card-size tarot",
    );
    assert!(!cut.run.stderr.contains("--gap"), "{:?}", cut.run);
    cut.refuses(&["--card-size 60x90mm"]);
}

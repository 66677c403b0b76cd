//! The look of the ordinary rules: themes, call-outs, quotes, widths, page breaks and columns.

use crate::support::pdf::{Line, Pdf};
use crate::support::{Folder, assert_holds};

fn themed(theme: &str, markdown: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'\nrules = 'rules.md'\ngame = {{ players = '2..4' }}\n\
         cards = [{{ name = 'Ace', count = 4, layout = 'red' }}]\n\
         layouts.red = {{ background = '#f00', items = [] }}\n[theme]\n{theme}"
    ));
    folder.write("rules.md", markdown);
    folder
}

/// The ordinary rules and the large print.
fn built(folder: &Folder) -> [Pdf; 2] {
    assert_eq!(folder.run("build --only rules --paper a4").ok().stderr, "");
    ["rules", "rules-large-print"].map(|name| folder.pdf(&format!("output/t/{name}.pdf")))
}

#[test]
fn a_theme_colours_the_rulebook_and_gives_large_print_only_its_facts() {
    let theme = "color = '#104020'\ncards = ['Ace']\nage = 6\nminutes = '10..15'";
    let folder = themed(theme, "Play.");
    let [regular, large] = built(&folder);
    assert_holds(&regular.text(), &["t 2–4 players Age 6+ 10–15 min Play."]);
    assert_holds(&large.text(), &["t 2–4 players, Age 6+, 10–15 min Play."]);
    for color in [[0x10, 0x40, 0x20], [255, 0, 0]] {
        let has_it = |pdf: &Pdf| pdf.render(0, 1.0).pixels().any(|pixel| pixel.0 == color);
        assert!(has_it(&regular) && !has_it(&large));
    }
    let page = folder.text("output/t/rules.html");
    assert_holds(&page, &["--accent: #104020", "<li>Age 6+</li>"]);
}

#[test]
fn only_large_print_has_the_slashed_zero() {
    let has_noto =
        |pdf: &Pdf| ["Regular", "Bold"].map(|face| pdf.count(format!("+NotoSans-{face}")) > 0);
    let [regular, large] = built(&themed("", "Score 10, A0 or **200**."));
    assert_holds(&regular.text(), &["Score 10, A0 or 200."]);
    assert_eq!(
        [has_noto(&regular), has_noto(&large)],
        [[true; 2], [false; 2]]
    );

    let [no_zeros, _] = built(&themed("", "Score 19, A8 or **277**."));
    assert_eq!(has_noto(&no_zeros), [false; 2]);
}

#[test]
fn a_fault_in_a_theme_is_told_at_its_line() {
    for (theme, message) in [
        ("columns = 3", "cannot have 3 columns"),
        ("heading_font = 'titel'", "did you mean `title`"),
        ("cards = ['King']", "no card has"),
        (
            "cards = ['Ace', 'Ace', 'Ace', 'Ace', 'Ace', 'Ace']",
            "5 cards at most",
        ),
        ("art = 'gone.png'", "cannot find `gone.png`"),
        ("art = 'a.png'\ncards = 'Ace'", "not for both"),
    ] {
        let run = themed(theme, "Play.").run("check");
        run.exits(1).says(&[message, "deck.toml:7:"]);
    }
}

#[test]
fn two_columns_are_read_down_the_left_and_end_level() {
    let markdown = String::from_iter((0..90).map(|n| format!("p{n}\n\n")));
    let [regular, large] = built(&themed("columns = 2", &markdown));
    let mut words = Vec::new();
    let mut counts = [0_i32; 2];
    for page in 0..regular.pages() {
        let mut lines = regular.lines(page);
        lines.retain(|line| line.text.starts_with('p'));
        assert!(lines.is_sorted_by_key(|line| line.letters[0].x as i64));
        counts = [0; 2];
        for line in lines {
            counts[usize::from(line.letters[0].x > 105.0)] += 1;
            words.push(line.text);
        }
    }
    assert_eq!(words, Vec::from_iter(markdown.split_whitespace()));
    assert!((0..=1).contains(&(counts[0] - counts[1])), "{counts:?}");
    let lines = large.lines(1);
    let mut body = lines.iter().filter(|line| line.text.starts_with('p'));
    assert!(body.all(|line| line.letters[0].x < 30.0));
}

#[test]
fn a_page_break_starts_a_page_except_in_large_print() {
    for columns in ["columns = 1", "columns = 2"] {
        let markdown = "One.\n\n<!-- pagebreak -->\n\n## Two\n\nMore.\n\n<!--pagebreak-->";
        let [regular, large] = built(&themed(columns, markdown));
        assert_eq!([regular.pages(), large.pages()], [2, 1]);
        assert_eq!(regular.lines(1)[0].text, "Two");
    }
}

#[test]
fn a_figure_is_as_wide_as_it_is_told() {
    for (figure, width) in [
        ("![](card:Ace){width=60mm}", 60),
        ("![](card:Ace){ width=50% }", 85),
        ("{{ show('Ace', width='1in') }}", 25),
    ] {
        let [regular, _] = built(&themed("", figure));
        let page = regular.render(0, 1.0);
        let reds = page
            .rows()
            .map(|row| row.filter(|pixel| pixel.0 == [255, 0, 0]).count());
        let found = reds.max().unwrap();
        assert!(found.abs_diff(width) <= 3, "{figure}: {found}");
        assert!(!regular.text().contains("width"));
    }
    for width in ["0mm", "wide"] {
        let folder = themed("", &format!("![](card:Ace){{width={width}}}"));
        folder.run("check").exits(1).says(&["rules.md:1:1", width]);
    }
}

#[test]
fn call_outs_have_labels_and_quotes_curl() {
    let folder = themed(
        "",
        "> [!tip]\n> Say \"**go**\", it's `\"fine\"`.\n\n> [!EXAMPLE] A turn\n> Draw 10.\n\n> [!ODD] x",
    );
    for pdf in built(&folder) {
        let expected = "Tip Say “go”, it’s \"fine\". A turn Draw 10. [!ODD] x";
        assert_holds(&pdf.text(), &[expected]);
    }
    let page = folder.text("output/t/rules.html");
    assert_holds(&page, &["role=\"note\" class=\"advice\"><p><strong>Tip"]);
}

#[test]
fn rules_of_over_four_pages_have_a_contents_list() {
    let mut lengths = Vec::new();
    for (columns, lines) in [(1, 35), (1, 50), (2, 70), (2, 110)] {
        let names = ["Setup", "Play", "Scoring"];
        let sections = names.map(|name| format!("## {name}\n\n{}", "Words.\n\n".repeat(lines)));
        let [regular, _] = built(&themed(&format!("columns = {columns}"), &sections.concat()));
        let text = regular.text();
        lengths.push(regular.pages() > 4);
        assert_eq!(text.contains("Contents"), regular.pages() > 4);
        for name in names.iter().filter(|_| regular.pages() > 4) {
            let is_heading = |line: &Line| line.text == *name && line.letters[0].size > 13.0;
            let page =
                (0..regular.pages()).find(|&page| regular.lines(page).iter().any(is_heading));
            assert_holds(&text, &[&format!("{name} {} ", page.unwrap() + 1)]);
        }
    }
    assert_eq!(lengths, [false, true, false, true]);
}

#[test]
fn a_wide_table_spans_both_columns_between_the_text_before_and_after() {
    let text = |start: &str| String::from_iter((0..10).map(|n| format!("{start}{n}\n\n")));
    let header = "|Alpha|Bravo|Charlie|Delta|Echo|Foxtrot|Golf|Hotel|\n|-|-|-|-|-|-|-|-|\n";
    let rows = "|row|2|3|4|5|6|7|last|\n".repeat(40);
    let markdown = format!("{}## Scores\n\n{header}{rows}\n{}", text("p"), text("q"));
    let [regular, _] = built(&themed("columns = 2", &markdown));
    assert_eq!(regular.pages(), 2);
    assert_eq!(regular.text().matches("Alpha Bravo").count(), 2);
    let place = |page, word: &str| {
        let lines = regular.lines(page);
        let line = lines
            .iter()
            .rfind(|line| line.text.ends_with(word))
            .unwrap();
        let letter = line.letters.last().unwrap();
        (letter.x > 105.0, letter.y)
    };
    let [left, right, heading, hotel] = ["p4", "p9", "Scores", "Hotel"].map(|it| place(0, it));
    assert!(!left.0 && right == (true, left.1) && heading.1 > left.1 && hotel.0);
    let [row, left, right] = ["last", "q0", "q5"].map(|word| place(1, word));
    assert!(left.1 > row.1 && !left.0 && right == (true, left.1));
}

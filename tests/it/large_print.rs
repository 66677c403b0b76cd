//! What makes the large-print rules usable: few words, large pictures, full pages and a contents list.

use image::RgbImage;

use crate::support::pdf::{PT_PER_MM, Pdf};
use crate::support::{Folder, GAMES, assert_holds};

const MARGIN_MM: f64 = 25.4;

/// A deck whose cards are solid red, and whose one sign is a solid square.
fn red_cards(markdown: &str) -> Folder {
    let folder = Folder::with_deck(
        "name = 't'\nrules = 'rules.md'\ncards = [\n\
         { name = 'Ace', layout = 'red', text = 'Wins the trick.' },\n\
         { name = 'Lock', sign = 'sign.svg', art = 'art.svg', text = 'Nobody may draw.' },\n\
         { name = 'Key', sign = 'sign.svg', layout = 'red', text = 'Opens it.' }]\n\
         [layouts.red]\nbackground = '#f00'\nitems = []",
    );
    for (file, title) in [("sign.svg", "A square."), ("art.svg", "A blushing peach.")] {
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><title>{title}</title>\
             <rect width='9' height='9'/></svg>"
        );
        folder.write(file, svg);
    }
    folder.write("rules.md", markdown);
    folder
}

fn large_print(folder: &Folder, options: &str) -> Pdf {
    folder.run(&format!("build --only rules {options}")).ok();
    folder.pdf("output/t/rules-large-print.pdf")
}

/// The width of each upright band of one colour that is over 15 mm high, at 2 pixels a millimetre.
fn blocks_mm(page: &RgbImage, color: [u8; 3]) -> Vec<f64> {
    let is_solid = |x, y| (0..30).all(|down| page.get_pixel(x, y + down).0 == color);
    let mut widths = Vec::new();
    let mut y = 0;
    while y + 30 < page.height() {
        let row = Vec::from_iter((0..page.width()).map(|x| is_solid(x, y)));
        let runs = row.chunk_by(|a, b| a == b);
        let starts = Vec::from_iter(runs.filter(|run| run[0] && run.len() > 30));
        if starts.is_empty() {
            y += 1;
            continue;
        }
        // Measure below any round corners, and then pass the whole block.
        let row = Vec::from_iter((0..page.width()).map(|x| page.get_pixel(x, y + 15).0 == color));
        let runs = row.chunk_by(|a, b| a == b);
        let wide = runs.filter(|run| run[0] && run.len() > 30);
        widths.extend(wide.map(|run| run.len() as f64 / 2.0));
        while y + 30 < page.height() && (0..page.width()).filter(|&x| is_solid(x, y)).count() > 30 {
            y += 1;
        }
    }
    widths
}

/// The share of the room above the footer that is blank below the last ink.
fn emptiness(pdf: &Pdf, page: usize) -> f64 {
    let bottom = pdf.size_mm().1 - MARGIN_MM - 18.0 * 1.9 / PT_PER_MM;
    let pixels = pdf.render(page, 1.0);
    let has_ink = |y: &u32| (0..pixels.width()).any(|x| pixels.get_pixel(x, *y).0[2] < 200);
    let last = (0..bottom as u32).rev().find(has_ink).unwrap();
    (bottom - f64::from(last)) / (bottom - MARGIN_MM)
}

#[test]
fn the_games_add_few_words_and_fill_their_pages_in_every_edition() {
    let folder = Folder::new();
    let decks = folder.run("list --json").ok().json();
    for deck in decks.as_array().unwrap() {
        let id = deck["id"].as_str().unwrap();
        if !GAMES.contains(&id) {
            continue;
        }
        let mut versions = vec![(id.to_owned(), String::new())];
        for edition in deck["editions"].as_array().unwrap() {
            let name = edition["name"].as_str().unwrap();
            versions.push((format!("{id}-{name}"), format!("--edition {name}")));
        }
        for (output, edition) in versions {
            for paper in ["a4", "letter"] {
                let line = format!("build {id} --only rules --paper {paper} {edition}");
                folder.run(line.trim()).ok();
                let regular = folder.pdf(&format!("output/{output}/rules.pdf"));
                let large = folder.pdf(&format!("output/{output}/rules-large-print.pdf"));
                let [few, many] = [&regular, &large].map(|pdf| pdf.text().split(' ').count());
                assert!(many * 100 <= few * 115, "{line}: {many} words to {few}");
                for page in 0..large.pages() - 1 {
                    let empty = emptiness(&large, page);
                    assert!(empty <= 0.25, "{line}: page {} is {empty} empty", page + 1);
                }
            }
        }
    }
}

#[test]
fn an_entry_gives_its_rule_first_and_shows_the_sign_that_is_printed() {
    let folder = red_cards("{{ glossary() }}");
    let pdf = large_print(&folder, "");
    assert_eq!(
        pdf.text(),
        "t Ace Wins the trick. Copies: 1 Lock Nobody may draw. Sign: A square. Copies: 1 \
         Key Opens it. Copies: 1 Page 1 of 1"
    );
    let page = pdf.render(0, 2.0);
    let signs = blocks_mm(&page, [0; 3]);
    assert!(signs.len() == 1 && signs[0] >= 20.0, "{signs:?}");
    assert_eq!(blocks_mm(&page, [255, 0, 0]).len(), 2);
}

#[test]
fn art_is_alt_text_only_where_the_card_prints_it() {
    let folder = red_cards("{{ show('Lock') }}");
    let pdf = large_print(&folder, "");
    assert_eq!(pdf.text(), "t Lock Nobody may draw. Page 1 of 1");
    assert_eq!(pdf.count("A blushing peach"), 1);

    folder.edit(
        "deck.toml",
        "[layouts.red]",
        "[editions.large-print]\nuse_layouts = { standard = 'red' }\n[layouts.red]",
    );
    folder.run("build --only rules --edition large-print").ok();
    let pdf = folder.pdf("output/t-large-print/rules-large-print.pdf");
    assert_eq!(pdf.count("A blushing peach"), 0);
}

#[test]
fn a_card_is_45_mm_wide_and_grows_with_the_type() {
    let folder = red_cards("{{ show('Ace', width='10mm') }}");
    for (size, width) in [(18, 45.0), (24, 60.0), (30, 75.0)] {
        let pdf = large_print(&folder, &format!("--rules-size {size}"));
        let found = blocks_mm(&pdf.render(0, 2.0), [255, 0, 0]);
        // Its grey edge takes a little from each side.
        assert!((found[0] - width).abs() < 2.0, "{size}: {found:?}");
    }
}

#[test]
fn pictures_to_compare_share_a_page_wherever_they_fall() {
    let group = "{{ show('Ace', 'Played') }} ".repeat(4);
    let mut markdown = String::new();
    for lines in [41, 45, 49, 54] {
        markdown += &format!("{}\n\n{group}\n\n", "Words.\n\n".repeat(lines));
    }
    markdown += &format!("## A heading\n\n{group}");
    let folder = red_cards(&markdown);
    for size in [18, 24, 36] {
        let pdf = large_print(&folder, &format!("--rules-size {size} --paper letter"));
        let pages = (0..pdf.pages()).map(|page| blocks_mm(&pdf.render(page, 2.0), [255, 0, 0]));
        let groups = Vec::from_iter(pages.filter(|cards| !cards.is_empty()));
        assert_eq!(groups.len(), 5, "{size}: {groups:?}");
        for cards in groups {
            assert!(cards.len() == 4 && cards[0] > 43.0, "{size}: {cards:?}");
        }
    }
}

#[test]
fn a_short_call_out_stays_on_one_page_wherever_it_falls() {
    let words = "Play a card and then draw another one. ".repeat(7);
    for before in 11..16 {
        let filler = "Filler.\n\n".repeat(before);
        let folder = red_cards(&format!("# T\n\n{filler}> [!TIP]\n> {words}Omega."));
        let pdf = large_print(&folder, "");
        let page_of = |word: &str| {
            let has_word = |page: &usize| pdf.lines(*page).iter().any(|l| l.text.contains(word));
            (0..pdf.pages()).find(has_word).unwrap()
        };
        assert_eq!(page_of("Tip"), page_of("Omega"), "after {before} lines");
    }
}

#[test]
fn a_name_stays_with_its_sign_and_its_rule() {
    let folder = red_cards(&"Words.\n\n{{ glossary(name='Lock') }}\n\n".repeat(7));
    for size in [18, 36, 48] {
        let pdf = large_print(&folder, &format!("--rules-size {size}"));
        let mut entries = 0;
        for page in 0..pdf.pages() {
            let lines = pdf.lines(page);
            let count = |word| lines.iter().filter(|line| line.text.contains(word)).count();
            let signs = blocks_mm(&pdf.render(page, 2.0), [0; 3]).len();
            assert_eq!([count("Lock"), count("draw.")], [signs; 2], "{size}");
            entries += signs;
        }
        assert_eq!(entries, 7);
    }
}

#[test]
fn the_contents_lead_to_each_section_and_each_page_names_its_own() {
    let names = ["Setting up", "Playing", "Playing", "Winning"];
    let mut markdown = String::new();
    for name in names {
        markdown += &format!("## {name}\n\n{}", "Words.\n\n".repeat(25));
    }
    let pdf = large_print(&red_cards(&markdown), "");

    let mut starts = Vec::new();
    let mut section = "t".to_owned();
    for page in 0..pdf.pages() {
        let mut lines = pdf.lines(page);
        let footer = lines.split_off(lines.len() - 2);
        let mut at_top = section.clone();
        for (row, line) in lines.iter().enumerate() {
            if line.letters[0].size > 22.0 && names.contains(&line.text.as_str()) {
                section = line.text.clone();
                starts.push(page + 1);
                if row == 0 {
                    at_top = section.clone();
                }
            }
        }
        assert_eq!(footer[0].text, at_top);
    }
    let listed = names.iter().zip(&starts);
    let listed = Vec::from_iter(listed.map(|(name, page)| format!("{name} {page}")));
    assert_holds(&pdf.text(), &[&format!("Contents {}", listed.join(" "))]);

    let file = lopdf::Document::load_mem(&pdf.bytes).unwrap();
    let pages = file.get_pages();
    let links = file.get_page_annotations(pages[&1]).unwrap();
    assert_eq!(links.len(), names.len());
    for (link, start) in links.iter().zip(starts) {
        let action = link.get(b"A").unwrap().as_dict().unwrap();
        let target = &action.get(b"D").unwrap().as_array().unwrap()[0];
        assert_eq!(target.as_reference().unwrap(), pages[&(start as u32)]);
    }
}

#[test]
fn on_black_paper_text_and_signs_take_the_ink() {
    let folder = red_cards("Pay.\n\n{{ glossary(name='Lock') }}");
    for (colors, ink) in [
        ("white-on-black", [255; 3]),
        ("yellow-on-black", [255, 255, 0]),
    ] {
        let pdf = large_print(&folder, &format!("--rules-colors {colors}"));
        let page = pdf.render(0, 2.0);
        assert_eq!(page.get_pixel(0, 0).0, [0; 3]);
        assert!(pdf.letters(0).iter().all(|letter| !letter.is_black));
        assert!(
            blocks_mm(&page, ink)
                .iter()
                .any(|width| (20.0..30.0).contains(width))
        );
        let regular = folder.pdf("output/t/rules.pdf").render(0, 1.0);
        assert_eq!(regular.get_pixel(0, 0).0, [255; 3]);
    }
}

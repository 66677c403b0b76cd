//! Marked-up text as it is printed: on cards, from Anki's notes, and in every form of the rules.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::pdf::{Letter, Pdf};
use crate::support::{Folder, assert_holds};

/// A deck whose layout is one text, 50 mm wide, with these keys.
fn deck(top: &str, keys: &str, card: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 'D'\ncard = {{ layout = 'one', back = 'none' }}\n{top}\n\
         [[layouts.one.items]]\ntext = '{{{{ text }}}}'\nanchor = 'center'\nwidth = '50mm'\n\
         height = '75mm'\nsize = '12pt'\n{keys}\n[[cards]]\n{card}"
    ))
}

fn with_text(top: &str, keys: &str, text: &str) -> Folder {
    let card = format!("name = 'A'\ntext = {}", serde_json::json!(text));
    deck(top, keys, &card)
}

fn with_note(answer: &str) -> Folder {
    let folder = deck("", "", "from = 'anki.txt'\ntext = '{{ answer }}'");
    let answer = answer.replace('"', "\"\"");
    folder.write(
        "anki.txt",
        format!("#separator:tab\n#html:true\nQ\t\"{answer}\"\n"),
    );
    folder
}

fn with_rules(rules: &str) -> Folder {
    let folder = with_text("rules = 'r.md'\nstyles.key.bold = true", "", "a");
    folder.write("r.md", rules);
    folder
}

fn card(folder: &Folder) -> Pdf {
    folder.run("export pdf --bleed 0").ok();
    folder.pdf("output/d/pdf/single-cards.pdf")
}

fn lines(pdf: &Pdf) -> Vec<String> {
    pdf.lines(0).into_iter().map(|line| line.text).collect()
}

fn letter(pdf: &Pdf, text: &str) -> Letter {
    let mut letters = pdf.letters(0).into_iter();
    letters.find(|letter| letter.text == text).unwrap()
}

fn plain_rules(folder: &Folder) -> String {
    folder.run("export text").ok();
    folder.text("output/d/text/rules.txt")
}

#[test]
fn comparisons_and_code_print_as_typed() {
    for text in [
        "Win if a<b and c>d today.",
        "If a<b then draw.\nIf a>b then discard.",
        "x**2 + y**2 and f(**kw); x**2",
    ] {
        let folder = with_text("", "rich = true", text);
        assert_eq!(folder.run("check --strict").ok().stderr, "");
        assert_eq!(card(&folder).text(), text.replace('\n', " "));
    }
    let unclosed = with_text("", "rich = true", "Deal <b 3 damage<br>then draw</b>");
    unclosed.run("check").ok().says(&["closes nothing"]);
    assert_eq!(lines(&card(&unclosed)), ["Deal <b 3 damage", "then draw"]);
    let rules = with_rules("# D\n\nWin if a<b and c>d.\n\n> If a<b and\n> c>d, lose.");
    assert_holds(
        &plain_rules(&rules),
        &["if a<b and c>d.", "If a<b and c>d, lose."],
    );
}

#[test]
fn a_new_deck_keeps_code_and_decodes_an_entity_once() {
    let folder = Folder::new();
    let sheet = "Question,Answer\nPrint,\"printf(\"\"hi\\n\"\");\"\nSay,<b>hello</b>\n";
    let notes = "#separator:tab\n#html:true\nBold?\tUse &lt;b&gt;{x}&lt;/b&gt;\nAnd?\ta<br>*b*\n";
    folder.write("code.csv", sheet).write("notes.txt", notes);
    for (file, words) in [
        ("code.csv", [r#"printf("hi\n");"#, "hello"]),
        ("notes.txt", ["Use <b>{x}</b>", "a *b*"]),
    ] {
        let name = &file[..4];
        folder.run(&format!("new {name} --from {file}")).ok();
        folder.run(&format!("export pdf {name}")).ok();
        let pdf = folder.pdf(&format!("output/{name}/pdf/single-cards.pdf"));
        assert_holds(&pdf.text(), &words);
    }
}

#[test]
fn a_note_prints_as_anki_shows_it_on_any_layout() {
    let power = card(&with_note("2<sup>n+1</sup>x"));
    let [base, last] = ["2", "x"].map(|text| letter(&power, text));
    for raised in ["n", "+", "1"].map(|text| letter(&power, text)) {
        assert!(raised.y < base.y - 1.0 && raised.size < base.size);
    }
    assert_eq!(last.y, base.y);

    let list = card(&with_note(
        "<ol><li>Mars</li><li>Io</li></ol><dl><dt>a<dd>b</dl>",
    ));
    assert_eq!(lines(&list), ["1. Mars", "2. Io", "a", "b"]);

    let code = card(&with_note("<pre><code>if a:\n    b()\nc()</code></pre>"));
    let [first, inner, last] = ["i", "b", "c"].map(|text| letter(&code, text));
    assert!(inner.x > first.x + 3.0 && (last.x - first.x).abs() < 0.01 && last.y > inner.y);

    let hidden = with_note(
        "Seen <span style=\"display:none\">no</span><style>p {}</style>\
         <details><summary>Hint</summary>later</details>",
    );
    hidden
        .run("check")
        .ok()
        .says(&["hidden words or MathML are left out"]);
    assert_eq!(lines(&card(&hidden)), ["Seen", "Hint"]);
}

#[test]
fn a_tag_means_the_same_on_a_card_and_in_the_rules() {
    let text = "<strong>Go</strong> <key>on</key> <s>no</s> <u>so</u> 2<sup>n+1</sup>\n\n\
                <ol type=a><li>one<li>two</ol><table><tr><td>left<td>right</table>";
    let on_card = card(&with_text("styles.key.bold = true", "rich = true", text)).text();
    let folder = with_rules(&format!("# D\n\n{text}"));
    assert_eq!(folder.run("build --only rules").ok().stderr, "");
    let in_rules = folder.pdf("output/d/rules.pdf").text();
    for printed in [on_card, in_rules] {
        assert_holds(&printed, &["Go on no so 2", "a. one b. two left right"]);
        assert!(!printed.contains('<'), "{printed}");
    }
    assert_holds(
        &folder.text("output/d/rules.html"),
        &["<s>no</s> <u>so</u> 2<sup>n+1</sup>", "list-style: 'b. '"],
    );
    let large = folder.pdf("output/d/rules-large-print.pdf");
    assert_holds(&large.text(), &["2^(n+1)"]);
    assert!(large.letters(0).iter().all(|own| own.size > 17.9));
    assert_holds(
        &plain_rules(&folder),
        &["~~no~~ so 2^(n+1)", "b. two", "left\nright"],
    );
}

#[test]
fn html_in_the_rules_reaches_across_paragraphs() {
    let folder = with_rules(
        "# D\n\n<s>\n\nOld\n\n</s>\n\n<div hidden>\n\n## No\n\n- no\n\n</div>\n\n\
         Say \"<your name>\" <b>now\n\n<your name>\nwaves.\n\n\
         <table><tr><th>A<th>B<tr><td>1</table>",
    );
    assert_eq!(
        plain_rules(&folder),
        "D\n\n~~Old~~\n\nSay “<your name>” now\n\n<your name>\nwaves.\n\nA: 1\nB: ________\n"
    );
}

#[test]
fn a_notes_field_is_compared_by_its_words() {
    let folder = deck("", "", "from = 'anki.txt'");
    folder.write(
        "anki.txt",
        "#html:true\nR&amp;D\tsnake_case\n<b>dog</b>\tHund\n",
    );
    let cards = folder.run("cards --json --where name=R&D").ok().json();
    assert_eq!(cards[0]["answer"], "snake_case");
    folder.run("cards --where name=dog").ok().prints(&["Hund"]);
}

#[test]
fn a_stacked_table_keeps_every_heading() {
    let headings = [
        "Card",
        "Dealer",
        "Tricks bid",
        "Tricks won",
        "Penalties",
        "Running total",
    ];
    let table = format!("|{}|\n{}|\n|1|\n", headings.join("|"), "|-".repeat(6));
    let folder = with_rules(&format!("# D\n\n{table}"));
    folder.run("build --only rules").ok();
    let large = folder.pdf("output/d/rules-large-print.pdf").text();
    for printed in [large, plain_rules(&folder)] {
        assert_holds(&printed, &["Card: 1"]);
        for heading in &headings[1..] {
            assert_holds(&printed, &[&format!("{heading}: ____")]);
        }
    }
}

#[test]
fn a_link_is_a_uri_or_plain_text() {
    let links = "[a](https://example.org/?x=100%#a#b) [b](https://[your-site]/rules) \
                 [c](<https:// example.org>) [d](<https://example.org:8/a b%20é>)";
    let folder = with_rules(&format!("# D\n\n{links}"));
    let run = folder.run("build --only rules").ok();
    run.says(&[
        "`https://[your-site]/rules` leads nowhere",
        "`https:// example.org`",
    ]);
    let page = folder.text("output/d/rules.html");
    let mut targets = Vec::from_iter(page.split("<a href=\"").skip(1));
    targets
        .iter_mut()
        .for_each(|rest| *rest = rest.split('"').next().unwrap());
    let escaped = [
        "https://example.org/?x=100%25#a%23b",
        "https://example.org:8/a%20b%20%C3%A9",
    ];
    assert_eq!(targets, escaped);
}

#[test]
fn icons_in_a_row_and_guillemets_stay_together_where_they_fit() {
    for padding in 0..12 {
        let text = format!("{} dites « bonjour » et", "n".repeat(7 + padding));
        let lines = lines(&card(&with_text("", "", &text)));
        assert!(
            lines.iter().any(|line| line.contains("« bonjour »")),
            "{lines:?}"
        );
    }
    let height_of_icons = |text: &str| {
        let folder = with_text("icons.o = 'o.svg'", "min_size = '12pt'", text);
        let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>\
                   <path d='M0 0h1v1H0z' fill='#f00'/></svg>";
        let page = card(folder.write("o.svg", svg)).render(0, 4.0);
        let [_, top, _, bottom] = crate::support::pixels::bounds_of(&page, [255, 0, 0]).unwrap();
        bottom - top
    };
    let one_line = height_of_icons("{o}");
    assert!(height_of_icons("nnnnnnnnnnnnnnn {o}{o}{o}{o}{o}") < one_line * 1.2);
    assert!(height_of_icons(&"{o}".repeat(15)) > one_line * 2.0);
}

#[test]
#[ignore = "needs the Noto fonts installed; .ci/run installs them and runs it"]
fn a_first_word_does_not_set_a_paragraphs_direction() {
    let top = "fonts.fallback = ['Noto Sans Hebrew']";
    let is_latin_on_right = |top: &str, text| {
        let pdf = card(&with_text(top, "", text));
        letter(&pdf, "D").x > letter(&pdf, "ש").x
    };
    assert!(is_latin_on_right(top, "DJ מנגן שיר חדש."));
    assert!(is_latin_on_right(top, "שיר is a Dance tune."));
    assert!(is_latin_on_right(
        &format!("language = 'he'\n{top}"),
        "Dungeon Master שיר"
    ));
}

#[test]
fn a_glossary_stores_each_letter_once() {
    let card = "each.rank = '1..100'\nname = 'Card {{ rank }}'\n\
                text = 'Target player draws {{ rank }} cards, then discards a card and loses life.'";
    let folder = deck("rules = 'r.md'", "", card);
    folder.write("r.md", "# D\n\n{{ glossary() }}\n");
    folder.run("build --only rules").ok();
    assert!(folder.read("output/d/rules.pdf").len() < 400_000);
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(20), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    /// The letters that count are capitals, and those of the real tags are small.
    #[test]
    fn no_letter_outside_a_real_tag_is_lost_from_a_card_or_the_rules(
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(vec![
            "<", ">", "*", "**", "_", "&", "\\", " ", " ", " ", "\n", "Q", "X", "Z", "<X Z>",
            "<b>", "</b>", "<br>", "<li>", "<td>", "</table>", "&amp;",
        ]), 1..25), 30),
    ) {
        let texts = Vec::from_iter(texts.iter().map(|pieces| pieces.concat() + " Q"));
        let capitals = |text: &str| {
            let mut letters = Vec::from_iter(text.chars().filter(|c| "QXZ".contains(*c)));
            letters.sort_unstable();
            String::from_iter(letters)
        };
        let cards = texts.iter().map(|text| format!("name = 'a'\ntext = {}\n", serde_json::json!(text)));
        let folder = deck("rules = 'r.md'", "rich = true", &Vec::from_iter(cards).join("[[cards]]\n"));
        folder.write("r.md", texts.join("\n\n---\n\n"));
        let pdf = card(&folder);
        for (page, text) in texts.iter().enumerate() {
            let printed = String::from_iter(pdf.letters(page).into_iter().map(|own| own.text));
            prop_assert_eq!(capitals(&printed), capitals(text), "{:?}", text);
        }
        folder.run("build --only rules").ok();
        let rules = folder.pdf("output/d/rules.pdf").text();
        prop_assert_eq!(capitals(&rules), capitals(&texts.concat()));
    }
}

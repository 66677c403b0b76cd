//! Whatever is printed is in the deck's language, or is reported.

use std::collections::BTreeSet;

use crate::support::{Folder, assert_holds, source};

const LANGUAGES: [&str; 6] = ["de", "fr", "es", "it", "nl", "pt"];

/// A deck of one card with these layout `items`, and a German edition with these `entries`.
fn deck(items: &str, entries: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = '1'\nsuits.red.color = 'red'\n\
         vars = {{ looks = ['pellets'], by_suit.red = 'hearts', hue = 'blue', costs.wood = 1, rule = 'Draw two' }}\n\
         editions.de = {{ language = 'de', translation = 'de.toml' }}\n\
         [[cards]]\nname = '2'\nsuit = 'red'\nkind = 'tool'\nskills = ['jump']\nlayout = 'own'\n\
         [layouts.own]\nlet = {{ first = '{{{{ vars.looks[0] }}}}', line = '{{{{ first ~ 1 }}}}' }}\n\
         items = [{{ if = 'line', padding = '8mm', stack = 'down', items = [{items}] }}]"
    ));
    folder.write("de.toml", entries);
    folder
}

#[test]
fn data_that_a_layout_prints_is_translated_or_noted() {
    for (item, english) in [
        ("text = '{{ vars.looks[0] }}'", "pellets"),
        ("text = '{{ vars.looks | join | trim }}'", "pellets"),
        (
            "text = '{{ vars.looks[:1] | join }}{{ name[:1] }}'",
            "pellets",
        ),
        ("text = '{{ vars.looks[0][:4] }}'", "pellets"),
        ("text = \"{{ skills | map('trim') | join }}\"", "jump"),
        ("text = \"{{ kind | split(' ') | first }}\"", "tool"),
        (
            "text = '{% for key in vars.costs %}{{ key }}{% endfor %}'",
            "wood",
        ),
        ("text = '{{ first }}'", "pellets"),
        ("text = '{{ line }}'", "pellets"),
        (
            "text = '{% for x in vars.looks %}{{ x }}{% endfor %}'",
            "pellets",
        ),
        ("text = '{% set x = 1 ~ vars.looks[0] %}{{ x }}'", "pellets"),
        ("text = '{{ vars.by_suit[suit] }}'", "hearts"),
        ("text = \"{{ suit if suit == 'red' }}\"", "red"),
        ("text = '{{ kind }}'", "tool"),
        ("text = '{{ item }}', repeat = 'skills'", "jump"),
        ("text = '{{ item }}', repeat = ['swim']", "swim"),
        ("text = \"{{ 'free' if count }}\"", "{{ 'free' if count }}"),
    ] {
        let item = format!("{{ {item}, color = '{{{{ vars.hue }}}}' }}");
        let folder = deck(&item, "");
        let run = folder.run("check --edition de --strict").ok();
        assert_eq!(
            run.stderr.matches("note: untranslated").count(),
            1,
            "{item}"
        );
        run.says(&[&format!("\"{english}\" = \"\"")]);

        let entries = format!("\"{english}\" = 'Wort'\nblue = 'blau'");
        let run = folder.write("de.toml", entries).run("build --edition de");
        assert_eq!(run.ok().stderr, "", "{item}");
        assert_holds(&folder.pdf("output/1-de/cards.pdf").text(), &["Wort"]);
    }
}

#[test]
fn data_that_is_split_can_still_be_compared() {
    let text =
        "{% for x in vars.rule | split(' ') %}{{ 1 if x == 'two' else 0 }}{{ x }}{% endfor %}";
    let folder = deck(
        &format!("{{ text = \"{text}\" }}"),
        "'Draw two' = 'Zieh zwei'",
    );
    folder.run("build --edition de").ok();
    assert_holds(&folder.pdf("output/1-de/cards.pdf").text(), &["0Draw1two"]);
}

#[test]
fn an_untranslated_phrase_fails_the_strict_check() {
    let run = deck("{ text = '{{ vars.rule }}' }", "").run("check --edition de --strict");
    run.exits(1)
        .says(&["warning: untranslated text: \"Draw two\""]);
}

#[test]
fn a_translation_is_not_translated_again() {
    let folder = deck(
        "{ text = '{{ name }}' }",
        "Poison = 'Gift'\nGift = 'Geschenk'",
    );
    folder.edit("deck.toml", "name = '2'", "name = 'Poison'\nword = 'Gift'");
    folder.run("build --edition de").ok();
    let printed = folder.pdf("output/1-de/cards.pdf").text();
    assert!(printed.contains("Gift") && !printed.contains("Geschenk"));
}

#[test]
fn an_editions_own_vars_need_no_translation() {
    let folder = deck("{ text = '{{ first }}' }", "");
    folder.edit(
        "deck.toml",
        "'de.toml'",
        "'de.toml', vars.looks = ['Kugeln']",
    );
    assert_eq!(folder.run("check --edition de").ok().stderr, "");
}

#[test]
fn a_blank_entry_prints_the_original_and_fails_the_strict_check() {
    let folder = deck("{ text = '{{ first }}' }", "pellets = ''");
    let run = folder.run("check --edition de --strict").exits(1);
    run.says(&["untranslated text: \"pellets\"", "de.toml:1"]);
    folder.run("build --edition de").ok();
    assert_holds(&folder.pdf("output/1-de/cards.pdf").text(), &["pellets"]);
}

fn built_in_words() -> toml::Table {
    let file = std::fs::read_to_string(source("decks/words.toml")).unwrap();
    file.parse().unwrap()
}

#[test]
fn every_added_word_has_every_language_and_keeps_its_gaps() {
    fn gaps(text: &toml::Value) -> BTreeSet<&str> {
        let opened = text.as_str().unwrap().split('{').skip(1);
        let names = opened.map(|rest| rest.split('}').next().unwrap());
        names.filter(|name| *name != "inches").collect()
    }
    for (key, word) in built_in_words() {
        for language in LANGUAGES {
            assert_eq!(gaps(&word[language]), gaps(&word["en"]), "{key}.{language}");
        }
    }
}

fn game_in(language: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 'Z'\nlanguage = '{language}'\nrules = 'r.md'\ngame.players = '2..4'\n\
         theme = {{ age = 6, minutes = 5 }}\ncards = [{{ name = 'Q', text = '7', count = 9 }}]\n"
    ));
    let rules = "# Z\n\n{{ game.players }}\n\n## Y\n\n> [!TIP]\n> 8\n\n{{ glossary() }}";
    folder.write("r.md", rules);
    folder
}

/// The text of all that can be printed of a deck, with what was said on the way.
fn all_printed(folder: &Folder, id: &str, options: &str) -> (String, String) {
    let mut said = String::new();
    for command in ["build", "export box", "export leaflet", "export labels"] {
        said += &folder.run(&format!("{command} {options}")).ok().stderr;
    }
    let mut printed = String::new();
    for file in crate::support::files_under(&folder.path(&format!("output/{id}"))) {
        if file.extension().is_some_and(|ending| ending == "pdf") {
            printed += &folder
                .pdf(&format!("output/{id}/{}", file.display()))
                .text();
            printed += " ";
        }
    }
    (printed, said)
}

#[test]
fn the_added_words_come_in_six_languages() {
    let english = [
        "players", "Age", " to ", "1 of ", "Picture", "Copies", "What", "sheet", "actual", "cards",
        "Glue", "Print ", " the ", "Key", "Dots",
    ];
    assert_holds(&all_printed(&game_in("en"), "z", "").0, &english);
    for language in LANGUAGES.into_iter().chain(["pt-BR"]) {
        let (printed, said) = all_printed(&game_in(language), "z", "");
        assert_eq!(said, "", "{language}");
        for word in english {
            assert!(!printed.contains(word), "{language}: {word}");
        }
        if language == "de" {
            let german = [
                "Seite 1 von 1",
                "2 bis 4",
                "Ab 6 Jahren",
                "Tipp",
                "Bogen 1 von 1",
            ];
            assert_holds(&printed, &german);
        }
    }
}

#[test]
fn in_another_language_the_added_words_that_print_are_noted_with_their_lines() {
    let folder = game_in("pl");
    let run = folder.run("check --strict").ok();
    assert!(!run.stderr.contains("box_steps") && !run.stderr.contains("caution"));
    let run = run.says(&[
        "no words in `pl`",
        "`page`",
        "`tip`",
        "`sheet`",
        "deck.toml:2",
    ]);

    let lines = run.stderr.lines().map(str::trim);
    let keys = lines.filter_map(|line| Some(line.split_once(" = \"")?.0));
    let keys = keys.filter(|key| !key.contains(' '));
    let words: String = keys.map(|key| format!("{key} = 'słowo'\n")).collect();
    folder.write(
        "deck.toml",
        format!("{}[words]\n{words}", folder.text("deck.toml")),
    );
    assert_eq!(folder.run("build").ok().stderr, "");
    assert!(!folder.pdf("output/z/cards.pdf").text().contains("sheet"));

    folder.edit("deck.toml", "ruler = 'słowo'", "ruler = '\u{10fffd}'");
    let run = folder.run("build").exits(1);
    run.says(&["no font has a glyph", "ruler = "]);
}

/// Stands in for a translator: every Latin letter becomes a Cyrillic one, but for the gaps.
fn cyrillic(text: &str) -> String {
    let mut translated = String::new();
    let mut is_gap = false;
    for letter in text.chars() {
        is_gap = letter == '{' || is_gap && letter != '}';
        if letter.is_ascii_alphabetic() && !is_gap && !translated.ends_with('%') {
            translated.extend(char::from_u32(0x3cf + u32::from(letter)));
        } else {
            translated.push(letter);
        }
    }
    translated
}

#[test]
fn the_exported_file_holds_all_that_a_game_prints() {
    let folder = Folder::new();
    folder.run("new . --from stool").ok();
    folder.run("export translation --language de").ok();
    folder.run("export translation --language uk").ok();
    let id = &folder.names("output")[0];
    let exported = |language| folder.text(&format!("output/{id}/translation/{language}.toml"));
    assert!(!exported("de").contains("Page {page}"));

    let file = exported("uk");
    let edition = file.lines().skip_while(|line| !line.contains("[editions"));
    let edition = Vec::from_iter(edition.map_while(|line| line.strip_prefix("# ")));
    let deck = format!("{}\n{}", folder.text("deck.toml"), edition.join("\n"));
    let rules = "# {{ name }}\n\n{{ game.players }} {{ vars.types | join }} {{ vars.rule.win }}\n\n\
                 > [!TIP]\n> {{ card('Joker').text }}\n\n{{ glossary(kind='action') }}";
    folder.write("deck.toml", deck).write("uk.toml", &file);
    folder
        .write("rules.uk.md", rules)
        .write("reference.uk.md", "# 1");
    folder.run("check --edition uk --strict").exits(1);

    let mut entries: toml::Table = file.parse().unwrap();
    for (english, translation) in &mut entries {
        *translation = cyrillic(english).into();
    }
    folder.write("uk.toml", entries.to_string());
    let run = folder.run("check --edition uk,large-print,jumbo --strict");
    assert_eq!(run.ok().stderr, "");
    let (printed, said) = all_printed(&folder, &format!("{id}-uk"), "--edition uk");
    assert_eq!(said, "");
    // Braille labels have up to three letters.
    let words = printed.split(|letter: char| !letter.is_ascii_alphabetic());
    assert_eq!(Vec::from_iter(words.filter(|word| word.len() > 3)), [""; 0]);

    let run = folder.run("export translation --language uk --edition uk");
    run.ok().prints(&["0 texts to fill in"]);
    let run = folder.run("export translation --language ../German");
    run.exits(1).says(&["not a language tag", "--language de"]);
}

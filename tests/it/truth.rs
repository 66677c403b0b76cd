//! A sheet's TRUE and FALSE, in every way that they can be compared.

use crate::support::{Folder, assert_holds};

/// Three cards, of which the first two are rare and the last two are foil.
fn deck(rest: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'\nrules = 'rules.md'\n\
         vars = {{ yes = true, word = 'True', both = [true], table = {{ TRUE = 1 }} }}\n\
         [[cards]]\nfrom = 'c.csv'\n{rest}"
    ));
    let sheet = "name,rare,foil,sure\nA,TRUE,false,VRAI\nB,true,WAHR,TRUE\nC,FALSE,True,true\n";
    folder.write("c.csv", sheet).write("rules.md", "# Rules");
    folder
}

/// Asserts that each expression has these values on the three cards.
fn assert_values(expressions: &[&str], expected: [bool; 3]) {
    let mut keys = String::new();
    for (index, expression) in expressions.iter().enumerate() {
        keys += &format!("lone{index} = \"{{{{ {expression} }}}}\"\n");
        keys += &format!("text{index} = \"{{% if {expression} %}}y{{% else %}}n{{% endif %}}\"\n");
    }
    let cards = deck(&keys).run("cards --json").ok().json();
    for (index, expression) in expressions.iter().enumerate() {
        for (card, holds) in expected.into_iter().enumerate() {
            assert_eq!(cards[card][format!("lone{index}")], holds, "{expression}");
            let text = &cards[card][format!("text{index}")];
            assert_eq!(text, if holds { "y" } else { "n" }, "{expression}");
        }
    }
}

#[test]
fn a_cell_compares_alike_however_it_is_written() {
    let is_rare = [
        "rare == vars.yes",
        "vars.yes == rare",
        "vars['yes']==card['rare']",
        "rare == vars.word",
        "rare == 'true'",
        "'TRUE' == (rare)",
        "rare >= 'TRUE'",
        "{'a': rare} == {'a': true}",
        "rare == sure",
        "rare == sure == true",
        "rare == 1",
        "rare != (not vars.yes)",
        "not rare != sure",
        "rare == (2 > 1)",
        "(rare if name else foil) == vars.yes",
        "rare | default(false) == vars.both[0]",
        "rare in vars.both",
        "rare in vars.table",
        "rare not in ['false', 0]",
        "vars.yes in [rare]",
        "'TRUE' in [rare, 'x']",
        "[rare] == vars.both",
        "rare > false",
        "0 < rare <= sure",
        "rare is eq(sure)",
        "rare is not in [false]",
        "rare is sameas(true)",
        "rare is true == true",
        "{'a': rare == vars.yes}.a",
        "[card.rare] | select('equalto', vars.yes) | list | length == 1",
        "[{'r': rare}] | selectattr('r', '==', sure) | list != []",
        "[rare, sure] | unique | list | length < 2",
        "name is defined and rare == vars.yes or 1 == 2",
    ];
    assert_values(&is_rare, [true, true, false]);
    assert_values(&["rare == foil", "rare in [foil]"], [false, true, false]);
}

#[test]
fn other_comparisons_are_as_they_were() {
    let hold = [
        "1 + 1 == 2",
        "-1 < 0 < 1",
        "'a' ~ 'b' == 'ab'",
        "'b' in 'abc'",
        "'true' != 'TRUE'",
        "'true' != true",
        "'yes' in vars",
        "{'in': 1, 'not': 2}.in != {'not': 2}.not",
        "[1, 2][1 == 1 and 1] == 2",
        "('x' if false) != 'x'",
        "not 1 in [2]",
        "'a == b' | length == 6",
    ];
    assert_values(&hold, [true; 3]);
    for (expression, message) in [
        ("vars.none == 1", "undefined"),
        ("1 in 2", "`in` needs"),
        ("rare ==", "bad template"),
    ] {
        let folder = deck(&format!("text = \"{{{{ {expression} }}}}\""));
        folder.run("check").exits(1).says(&[message, "deck.toml:6"]);
    }
}

#[test]
fn filters_and_checks_of_cards_take_every_spelling() {
    let folder = deck(
        "[[checks]]\nwhere = { foil = true }\ntotal = 2\nallowed = { sure = [true] }\n\
         [[checks]]\nper = 'sure'\ncount = 3\n\
         [[checks]]\nper = { foil = ['TRUE', 'FALSE'] }\nmax = 2",
    );
    let rules = "# Rules\n\nFoil: {{ count(foil=true) }}, {{ count(foil=cards[0].sure) }}, \
                 {% for c in cards if c.foil == vars.yes recursive %}{{ c.name }}{% endfor %}, \
                 {{ cards | selectattr('foil', 'eq', vars.yes) | map(attribute='name') | join }}.";
    folder.write("rules.md", rules).run("build").ok();
    let printed = folder.pdf("output/t/rules.pdf").text();
    assert_holds(&printed, &["Foil: 2, 2, BC, BC."]);
    let cards = folder.run("cards --json --where sure=true").ok().json();
    assert_eq!(cards.as_array().unwrap().len(), 3);
}

#[test]
fn a_fault_after_a_comparison_is_shown_as_it_was_typed() {
    let line = "{{ total == 3 }} and {{ name }} then {{ 1 | nothing }}";
    let folder = deck("");
    folder.write("rules.md", format!("# Rules\n\n{line}"));
    folder.run("check").exits(1).says(&[line, "rules.md:3:45"]);
}

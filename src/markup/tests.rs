use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// The words, with letters for each run's emphasis: `B(bold)`, `I`, `U`, `S`, `^` and `_`.
fn show(inlines: &[Inline]) -> String {
    let mut shown = String::new();
    for inline in inlines {
        let Inline::Text(text, style) = inline else {
            shown += &format!("[{}]", plain_text(std::slice::from_ref(inline)));
            continue;
        };
        let signs = [
            (style.bold, 'B'),
            (style.italic, 'I'),
            (style.underlined, 'U'),
            (style.struck, 'S'),
            (style.script == ScriptPosition::Raised, '^'),
            (style.script == ScriptPosition::Lowered, '_'),
        ];
        let signs = String::from_iter(signs.iter().filter(|own| own.0).map(|own| own.1));
        shown += &match signs.as_str() {
            "" => text.clone(),
            signs => format!("{signs}({text})"),
        };
    }
    shown
}

fn with_html(html: Option<bool>) -> Markup {
    Markup {
        html,
        ..Markup::default()
    }
}

fn card(text: &str) -> String {
    show(&Markup::default().parse(text))
}

fn rich(text: &str) -> String {
    show(&Markup::default().read(text, true).inlines())
}

fn anki(html: &str) -> String {
    let field = format!("{ANKI_OPEN}{html}{ANKI_CLOSE}");
    show(&with_html(Some(false)).parse(&field))
}

#[test]
fn stars_and_icons_are_read() {
    for (text, shown) in [
        ("Draw **two**, pay {coin}.", "Draw B(two), pay [coin]."),
        ("*+1* **♥** **+** *{coin}*", "I(+1) B(♥) B(+) [coin]"),
        ("*a **b***, ***c***", "I(a )BI(b), BI(c)"),
        ("***a** b*", "BI(a)I( b)"),
        ("un**believ**able **1**st", "unB(believ)able B(1)st"),
        (
            "*magic missile*s **Note:**go",
            "I(magic missile)s B(Note:)go",
        ),
        (
            "**Draw 2**cards **Level 1**(easy)",
            "B(Draw 2)cards B(Level 1)(easy)",
        ),
        (
            "*(Aside)*text **Attack,**then **Cost:**2",
            "I((Aside))text B(Attack,)then B(Cost:)2",
        ),
        ("これは**太字**です", "これはB(太字)です"),
        ("*one\ntwo*", "I(one\ntwo)"),
        (r"\*a\* \{coin}", "*a* {coin}"),
    ] {
        assert_eq!(card(text), shown);
        assert_eq!(rich(text).replace(")\nI(", "\n"), shown);
    }
    let markup = Markup {
        icons: Arc::new(["2", "W/U"].map(str::to_owned).into()),
        ..Markup::default()
    };
    assert_eq!(show(&markup.parse("{2}{W/U}{T}{3}")), "[2][W/U][T]{3}");
}

#[test]
fn what_is_not_plainly_markup_stays() {
    for text in [
        "{{ 7 * 7 }} {{x}} {1} {a b} {}",
        "2*3*4 and a * b * c",
        "**open",
        "f**k, ****",
        "*/* */1+*",
        "*+1/*+1",
        "(*)(*)",
        "**/**",
        "x**2 + y**2",
        "2**3**2",
        "f(**kw); x**2",
        "f(**kw); x**n",
        "x**-1 + y**-1",
        "(a+b)*c + (d+e)*f",
        "int *a,*b",
        "Win if a<b and c>d today.",
        "If a<b then draw.\nIf a>b then discard.",
        "If a<b and c=d then e>f",
        "1 < 2 > 0, a<b>c, x<i, y>z",
        "Say <your name>, or <code> on the <table>.",
        "Use the <li> tag, <s> and <q> <a> at <time of day>.",
        "*args and a*b",
        "*Once a turn, deal ATK*DEF damage",
        "If a<b and target>3, or cost<time and speed=3 then hp>0",
        "Say \"<code>\" or \"<b>\" aloud",
        "Box<B>, hp<s>3, <time>-limited\n<address>",
        r#"What does "\n" mean, if c == '\n' or not?"#,
        "R&D; AT&T &c; &",
        "snake_case_name, __init__, ____ and _ _ _",
        r#"printf("hi\n"); print("a\nB") '\n'"#,
        "|x| = 3\n-2 to hit\n#1\n# of players\n2024. A year",
    ] {
        assert_eq!(card(text), text);
        assert_eq!(rich(text), text);
        assert_eq!(show(&with_html(Some(true)).parse(text)), text);
    }
    assert_eq!(rich(r"a \neq b in C:\new"), r"a \neq b in C:\new");
    assert_eq!(rich("\\- 2 to hit\n\\<b>"), "- 2 to hit\n<b>");
}

#[test]
fn underscores_are_emphasis_in_rich_text() {
    let text = "**_Bright._** It _never_ fades, __not at all__.";
    assert_eq!(rich(text), "BI(Bright.) It I(never) fades, B(not at all).");
    assert_eq!(card("_never_"), "_never_");
}

#[test]
fn html_is_obeyed_where_it_is_asked_for() {
    let text = r"un<I>real</i> <b>2 </b><u>gold</u><br/>Tom &amp; Ren&eacute;e\n&lt;b&gt; <me>";
    let shown = "unI(real) B(2 )U(gold)\nTom & Renée\n<b> <me>";
    assert_eq!(show(&with_html(Some(true)).parse(text)), shown);
    assert_eq!(rich(text), shown);
    assert_eq!(card(text), text);
    assert_eq!(
        show(&with_html(Some(false)).read(text, true).inlines()),
        text
    );
}

#[test]
fn careless_html_is_still_html() {
    for (text, shown) in [
        ("<b>Forced Response<b>: go", "B(Forced Response: go)"),
        ("<i>(Aside) <b>+1", "I((Aside) )BI(+1)"),
        ("<div contenteditable>a<br clear=all>b</div>", "a\nb"),
        (r#"Move 6".\n"Charge!""#, "Move 6\".\n\"Charge!\""),
        ("<b>If a<b and c>d</b>", "B(If a<b and c>d)"),
        ("<i aria-hidden=true>a</i> <a download>b</a>", "I(a) b"),
        ("<li>a</li>\nb\nc", "• a\nb\nc"),
        ("<ul><li> a <li> b </ul>", "• a\n• b"),
        ("<pre>a *b* _c_</pre>", "a *b* _c_"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
    ] {
        assert_eq!(rich(text), shown);
    }
    let pasted = r#"<!DOCTYPE html><div itemscope @x="y" style="font: "A B""><![if a]>text</div>"#;
    assert_eq!(anki(pasted), "text");
}

#[test]
fn what_prints_as_typed_or_not_at_all_is_told() {
    let hints = |html, is_rich, text| {
        let faults = with_html(html).read(text, is_rich).faults.into_iter();
        String::from_iter(faults.filter_map(|fault| Some(fault.hint?.words())))
    };
    assert!(hints(None, false, "a <I>b</I>").contains("`<I>`"));
    assert!(hints(None, false, "a &amp; b").contains("`&amp;`"));
    assert!(hints(None, true, "<img src=\"b.png\">").contains("`<img>`"));
    assert!(hints(None, true, "<x>a</x>").contains("`<x>`"));
    assert!(hints(None, true, "<b 3<br>draw</b>").contains("`</b>`"));
    assert!(hints(None, true, "<i hidden>a</i>").contains("hides"));
    assert_eq!(hints(Some(false), false, "<b>a</b>"), "");
    assert_eq!(hints(None, false, "R&D; 1 < 2 > 0, <me>"), "");
}

#[test]
fn markdown_and_html_give_the_same_blocks() {
    let expected = "B(Omens)\nChoose:\n• Weal\n– good\n1. one\n2. two\nB(d6)B(; )B(Fate)\n1; a|b";
    for text in [
        "## Omens\r\nChoose:\r\n\r\n* Weal\n  - good\n1. one\n2. two\n---\n\
         |d6|Fate|\n|-|:-:|\n|1|a\\|b|",
        "**Omens**\nChoose:\n• Weal\n\t* good\n1. one\n2. two\n| d6 | Fate |\n| 1 | a\\|b |",
        "# Omens<br>Choose:<br>- Weal<br>  - good<br>1. one<br>2. two\nd6 | Fate\n--|--\n1 | a\\|b",
        "<h2>Omens</h2>\n<p>Choose:</p><ul>\n <li><p>Weal</p></li><ul><li>good</ul></ul>\
         <ol><li>one<li>two</ol><hr/><table><tr><th>d6<th>Fate<tr><td>1</td><td>a|b</table>",
    ] {
        assert_eq!(rich(text), expected, "{text}");
    }
}

#[test]
fn lists_keep_their_numbers_and_cells_their_columns() {
    for (text, shown) in [
        ("3) a\n3) b\n07. c", "3) a\n3) b\n07. c"),
        (
            "<ol type=A start=2><li>a<li value=5>b<li>c</ol>",
            "B. a\nE. b\nF. c",
        ),
        ("<ol type=\"i\" start=3><li>a<li>b</ol>", "iii. a\niv. b"),
        ("|*|a|*|\n|b<br>c|d|", "B(*)B(; )B(a)B(; )B(*)\nb\nc; d"),
        ("<table>a<tr>b<td>c</table>d<li>e", "a\nb; c\nd\n• e"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f</table>",
            "a; b; ; c\n; d; e; f",
        ),
    ] {
        assert_eq!(rich(text), shown);
    }
}

#[test]
fn an_anki_field_is_only_html() {
    for (html, shown) in [
        (r"*a* _b_ {c} \n &lt;b&gt;", r"*a* _b_ {c} \n <b>"),
        ("2<sup>n+1</sup> <s>a</s>", "2^(n+1) S(a)"),
        ("<pre>\nif x:\n    y\n</pre>z", "if x:\n    y\nz"),
        ("a<br>&nbsp; &nbsp; b", "a\n    b"),
        ("<div>a</div><div><br></div><div>b</div>", "a\n\nb"),
        (
            "<a title=\"a>b\">link</a><dl><dt>x</dt><dd>y</dd></dl>",
            "link\nx\ny",
        ),
        ("a <i style='display: none'>b</i><!-- c > d --> e", "a e"),
        ("<b style=\"font-weight:normal\">a</b><o:p>b</o:p>", "ab"),
        ("List<String> a<b and c>d", "List<String> a<b and c>d"),
    ] {
        assert_eq!(anki(html), shown);
    }
    assert_eq!(card("**a** <anki><i>b</anki> *c*d"), "B(a) I(b) I(c)d");
}

#[test]
fn plain_text_says_what_is_raised_or_struck() {
    let text = "10<sup>2</sup> 2<sup>n+1</sup> 1<sup>st</sup> x<sup>2</sup>y H<sub>2</sub>O \
                a<sub>n</sub> e<sup>x<sup>2</sup></sup> <s>goed</s>";
    assert_eq!(
        spelled_out(&with_html(Some(true)).parse(text)),
        "10^2 2^(n+1) 1st x^(2)y H2O a_n e^(x^2) ~~goed~~"
    );
}

#[test]
fn direction_goes_by_most_letters_or_the_language() {
    assert_eq!(reads_rtl("DJ מנגן שיר", "en"), Some(true));
    assert_eq!(reads_rtl("שיר is a song", "en"), Some(false));
    assert_eq!(reads_rtl("Dungeon Master הוא", "he-IL"), Some(true));
    assert_eq!(reads_rtl("Dungeon", "he"), Some(false));
    assert_eq!(reads_rtl("\u{200e}a שיר", "he"), Some(false));
    assert_eq!(reads_rtl("3 + 2", "he"), None);
}

/// Pieces of text. Their letters are capitals or digits, and those of the real tags are small.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "< > * ** _ __ & \\ ; = \" / | { } - # \n \n\n X Y Z Ж 7 <X X> </Y> <X|Y=Z> &X; \
                  <b> </b> <i> </i> <br> <p> </p> <ul> </ul> <li> <table> </table> <tr> <td> \
                  <pre> </pre> <h1> <sup> </sup> &amp; <key> </key> <anki> </anki>";
    let mut pieces = Vec::from_iter(pieces.split(' ').map(|piece| piece.replace('|', " ")));
    pieces.extend([" ", " ", " ", "|", "|"].map(str::to_owned));
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_uppercase() && c != '7', "")
}

proptest! {
    #![proptest_config(Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_letter_is_lost_outside_a_real_tag(
        text in awkward_text(),
        html in prop::option::of(any::<bool>()),
        is_rich: bool,
    ) {
        let markup = Markup { styles: ["key".to_owned()].into(), ..with_html(html) };
        let tokens = Tokenizer::new(&text, &markup, Dialect::RichCard).all();
        prop_assert_eq!(&String::from_iter(tokens.iter().map(|token| token.written)), &text);

        // In a note, whatever has the form of a tag and is closed is one.
        let printed = plain_text(&markup.read(&text, is_rich).inlines());
        if !text.contains("<anki>") {
            prop_assert_eq!(letters(&printed), letters(&text));
        }
    }
}

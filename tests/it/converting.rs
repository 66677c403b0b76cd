//! `cutdeck rules` on plain text, Word documents and web pages, read through the rules.md they give.

use std::io::{Cursor, Write};

use base64::Engine;
use image::{ImageFormat, Rgb, RgbImage};

use crate::support::pixels::{BLUE, RED, encoded};
use crate::support::{Folder, Run, assert_holds};

const MARKDOWN: &str = "output/game/rules.md";
const LARGE_PRINT: &str = "output/game/rules-large-print.pdf";

/// Converts a file of the folder. Gives its Markdown with no blank lines, and the run.
#[track_caller]
fn converted(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> (String, Run) {
    let run = folder.write(name, bytes).run(&format!("rules {name}")).ok();
    let markdown = folder.text(MARKDOWN);
    let lines = markdown.lines().filter(|line| !line.is_empty());
    (Vec::from_iter(lines).join("\n"), run)
}

#[track_caller]
fn of_text(text: &str) -> String {
    converted(&Folder::new(), "game.txt", text).0
}

/// Red on the left, and blue on the right.
fn picture(width: u32, height: u32) -> Vec<u8> {
    let color = |x, _| Rgb(if x < width / 2 { RED } else { BLUE });
    encoded(&RgbImage::from_fn(width, height, color), ImageFormat::Png)
}

#[test]
fn wrapped_lines_are_joined_and_others_are_not() {
    let text = "\
Rummy

Each player is dealt seven cards, and the rest are placed
face down to form the stock. The top card is turned over by
Anna, who deals. Play goes on until a score has gone past
100. Then the player with the lowest score wins the well-
earned prize, and any player who wishes to is free to con-
tinue. Others may continue too.

Two jokers
One pencil
";
    assert_eq!(
        of_text(text),
        "# Rummy\nEach player is dealt seven cards, and the rest are placed face down to form the \
         stock. The top card is turned over by Anna, who deals. Play goes on until a score has gone \
         past 100. Then the player with the lowest score wins the well-earned prize, and any player \
         who wishes to is free to continue. Others may continue too.\nTwo jokers<br>One pencil"
    );
    let paragraphs = "Deal seven cards to each of the players, one at a time.\n\
                      Turn over the top card of the stock to start the pile.";
    assert_eq!(of_text(paragraphs), format!("# Game\n{paragraphs}"));
}

#[test]
fn plain_text_has_headings_and_nested_lists() {
    let text = "\
RUMMY
=====

PLAYERS: 2 to 4

SETUP: Deal seven cards.
NOTE: Jokers are wild.

Playing
-------
1) Draw a card, either from the stock or
   from the pile.
   a) The stock is face down.
   b) The pile is face up.
      * Take only its top card.
2) Discard.

SCORING

Ties:
Play again.
";
    assert_eq!(
        of_text(text),
        "\
# RUMMY
**PLAYERS:** 2 to 4
## SETUP
Deal seven cards.
**NOTE:** Jokers are wild.
## Playing
1. Draw a card, either from the stock or from the pile.
   - {label=a)} The stock is face down.
   - {label=b)} The pile is face up.
     - Take only its top card.
2. Discard.
### SCORING
#### Ties
Play again."
    );
}

#[test]
fn columns_of_plain_text_are_not_run_together() {
    let table = "# Game\n| Card | Points | Effect |\n| --- | --- | --- |\n| Ace | 11 | Wins any trick |\n\
                 | Two of clubs |  | Leads |";
    let spaces = "Card          Points  Effect\n----          ------  ------\n\
                  Ace           11      Wins any\n                      trick\n\
                  Two of clubs          Leads\n";
    let bars = "| Card | Points | Effect |\n|------|--------|--------|\n\
                | Ace | 11 | Wins any trick |\n| Two of clubs | | Leads |\n";
    assert_eq!(of_text(spaces), table);
    assert_eq!(of_text(bars), table);
    let tabs = of_text("Ace\t11\tWins\nTwo of clubs\t\tLeads\n");
    assert_holds(&tabs, &["| Ace | 11 | Wins |\n| Two of clubs |  | Leads |"]);

    let prose = "Deal seven cards to each     The first player to lay\n\
                 of the players, and then     down all of their cards\n\
                 turn one over.               wins the round.\n";
    let (markdown, run) = converted(&Folder::new(), "game.txt", prose);
    assert_holds(
        &markdown,
        &["to each of the players, and then turn one over.\nThe first"],
    );
    run.says(&["read down each in turn"]);
}

#[test]
fn marks_in_plain_text_print_as_typed() {
    let line = "Score *all* <b>{{ x }}</b> & {coin} [a](b) at 2_000 | `once`.";
    let folder = Folder::new();
    converted(&folder, "game.txt", line);
    let printed = folder.pdf("output/game/rules-large-print.pdf").text();
    assert_holds(
        &printed.replace(char::is_whitespace, ""),
        &[&line.replace(' ', "")],
    );
}

/// A Word document with this body, and these other parts, each by its kind of link and its name.
/// A link's id is the part's name.
fn docx(body: &str, parts: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{target}" Type="{kind}" Target="{target}"/>"#)
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>").into_bytes();
    let own_links = parts.iter().map(|(kind, name, _)| link(kind, name));
    let mut files = vec![
        (
            "_rels/.rels".to_owned(),
            links(link("officeDocument", "word/document.xml")),
        ),
        (
            "word/_rels/document.xml.rels".to_owned(),
            links(own_links.collect()),
        ),
        (
            "word/document.xml".to_owned(),
            part(&format!("<w:body>{body}</w:body>")),
        ),
    ];
    files.extend(
        parts
            .iter()
            .map(|(_, name, bytes)| (format!("word/{name}"), bytes.to_vec())),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn part(xml: &str) -> Vec<u8> {
    let prefixes = ["w", "r", "a", "wp", "mc", "m", "c"];
    let spaces = String::from_iter(prefixes.map(|it| format!(r#" xmlns:{it}="urn:{it}""#)));
    format!("<w:root{spaces}>{xml}</w:root>").into_bytes()
}

fn run_with(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph_with(properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>")
}

fn paragraph(text: &str) -> String {
    paragraph_with("", &run_with("", text))
}

#[track_caller]
fn of_word(body: &[String], parts: &[(&str, &str, &[u8])]) -> (String, Run) {
    converted(&Folder::new(), "game.docx", docx(&body.concat(), parts))
}

#[test]
fn word_headings_are_found_by_style_or_by_looks() {
    let styles = part(
        r#"<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="de-DE"/></w:rPr></w:rPrDefault></w:docDefaults>
        <w:style w:styleId="U1"><w:name w:val="heading 1"/><w:rPr><w:sz w:val="28"/></w:rPr></w:style>
        <w:style w:styleId="Own"><w:name w:val="Own"/><w:pPr><w:outlineLvl w:val="2"/></w:pPr></w:style>"#,
    );
    let styled =
        |id, text| paragraph_with(&format!(r#"<w:pStyle w:val="{id}"/>"#), &run_with("", text));
    let body = [
        paragraph_with("", &run_with(r#"<w:sz w:val="48"/>"#, "Skat")),
        styled("U1", "Aufbau"),
        styled("Own", "Karten"),
        paragraph_with("", &run_with("<w:b/>", "Geben:")),
        paragraph("Jeder bekommt zehn Karten, und zwei bleiben liegen."),
        paragraph_with("", &run_with("<w:b/>", "Nie hineinsehen.")),
        paragraph("Dann wird gereizt."),
    ];
    let folder = Folder::new();
    let file = docx(&body.concat(), &[("styles", "styles.xml", &styles)]);
    assert_holds(
        &converted(&folder, "game.docx", file).0,
        &[
            "# Skat\n## Aufbau\n### Karten\n#### Geben\nJeder",
            "\n**Nie hineinsehen.**\n",
        ],
    );
    assert_holds(&folder.text("output/game/rules.html"), &["lang=\"de-DE\""]);
}

#[test]
fn word_lists_keep_their_numbers() {
    let level = |depth, format, text| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = part(&format!(
        r#"<w:abstractNum w:abstractNumId="0">{}{}{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"#,
        level(0, "decimal", "%1."),
        level(1, "lowerLetter", "%1.%2"),
        level(2, "bullet", "o"),
    ));
    let item = |list, depth, text| {
        let place =
            format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>"#);
        paragraph_with(&place, &run_with("", text))
    };
    let body = [
        item(1, 0, "Deal."),
        item(1, 1, "Cut."),
        item(1, 2, "Once."),
        item(1, 1, "Turn."),
        paragraph("Then&#160;play 2&#160;cards."),
        item(1, 0, "Draw."),
        item(1, 1, "Look."),
        item(2, 0, "Score."),
        paragraph("Or else."),
        paragraph("• Pass."),
    ];
    assert_eq!(
        of_word(&body, &[("numbering", "numbering.xml", &numbering)]).0,
        "\
# Game
1. Deal.
   - {label=1.a} Cut.
     - Once.
   - {label=1.b} Turn.
Then play 2\u{a0}cards.
- {label=2.} Draw.
  - {label=2.a} Look.
- {label=1.} Score.
Or else.
- Pass."
    );
}

#[test]
fn word_tables_keep_each_cell_under_its_heading() {
    let cell = |properties: &str, text| {
        format!(
            "<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>",
            paragraph(text)
        )
    };
    let row = |cells: &[String]| format!("<w:tr>{}</w:tr>", cells.concat());
    let rows = [
        row(&[cell("", ""), cell("", "Two"), cell("", "Three")]),
        row(&[cell("", "Hand"), cell(r#"<w:gridSpan w:val="2"/>"#, "7")]),
        row(&[
            cell("", "Coins"),
            cell(r#"<w:vMerge w:val="restart"/>"#, "5"),
            cell("", "4"),
        ]),
        row(&[cell("", "Gems"), cell("<w:vMerge/>", ""), cell("", "1")]),
    ];
    let inner = format!("<w:tbl>{}</w:tbl>", rows.concat());
    let body = [
        format!(
            "<w:tbl><w:tr><w:tc>{inner}</w:tc>{}</w:tr></w:tbl>",
            cell("", "Beside it.")
        ),
        tabbed("Ace\t\thigh"),
        tabbed("Two\t\tlow"),
    ];
    assert_eq!(
        of_word(&body, &[]).0,
        "# Game\n|  | Two | Three |\n| --- | --- | --- |\n| Hand | 7 | 7 |\n| Coins | 5 | 4 |\n\
         | Gems | 5 | 1 |\nBeside it.\n|  |  |\n| --- | --- |\n| Ace | high |\n| Two | low |"
    );
}

#[test]
fn a_word_document_reads_as_it_prints_and_the_rest_is_told() {
    let field = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("In a box."));
    let runs = [
        run_with("", "Draw "),
        "<w:del><w:r><w:delText>nine</w:delText></w:r></w:del>".into(),
        format!("<w:ins>{}</w:ins>", run_with("", "two ")),
        run_with("<w:vanish/>", "secret"),
        r#"<w:r><w:sym w:font="Symbol" w:char="F0A9"/><w:sym w:font="Webdings" w:char="F021"/></w:r>"#.into(),
        format!("<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>", run_with("", " cards")),
        r#"<w:r><w:footnoteReference w:id="2"/></w:r>"#.into(),
        field("begin"),
        r#"<w:r><w:instrText>HYPERLINK "https://example.org/"</w:instrText></w:r>"#.into(),
        field("separate"),
        run_with("", " here "),
        field("end"),
        "<m:oMath><m:f><m:num><m:r><m:t>n+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>".into(),
        r#"<w:r><w:endnoteReference w:id="2"/></w:r>"#.into(),
        format!(
            r#"<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor>{text_box}</wp:anchor></w:drawing></mc:Choice>
            <mc:Fallback><w:pict>{text_box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"#
        ),
    ];
    let note = |text| part(&format!(r#"<w:note w:id="2">{}</w:note>"#, paragraph(text)));
    let (markdown, run) = of_word(
        &[paragraph_with("", &runs.concat()), paragraph("Last.")],
        &[
            ("footnotes", "footnotes.xml", &note("Or one.")),
            ("endnotes", "endnotes.xml", &note("Round up.")),
            ("header", "header1.xml", &part(&paragraph("Draft 3"))),
            ("comments", "comments.xml", &part(&paragraph("Too many?"))),
        ],
    );
    assert_eq!(
        markdown,
        "# Game\nDraw two ♥[symbol 1] cards[1] [here](https://example.org/) (n+1)/2[i]\n\
         > In a box.\n> [1] Or one.\nLast.\n___\n[i] Round up."
    );
    run.says(&[
        "`nine`",
        "`secret`",
        "`Draft 3`",
        "`Too many?`",
        "Webdings",
        "equation",
    ]);
}

#[test]
fn word_pictures_are_cropped_and_those_that_cannot_be_shown_are_marked() {
    let drawing = |points: u32, description: &str, graphic: &str| {
        let side = points * 12_700;
        format!(
            r#"<w:r><w:drawing><wp:inline><wp:extent cx="{side}" cy="{side}"/><wp:docPr descr="{description}"/>
            <a:graphic>{graphic}</a:graphic></wp:inline></w:drawing></w:r>"#
        )
    };
    let runs = [
        run_with("", "Pay "),
        drawing(12, "wood", r#"<a:blip r:embed="a.png"/>"#),
        drawing(
            144,
            "The board",
            r#"<a:blip r:embed="a.png"/><a:srcRect l="50000"/>"#,
        ),
        drawing(144, "A map", r#"<a:blip r:embed="b.emf"/>"#),
        drawing(144, "", r#"<c:chart r:id="chart.xml"/>"#),
    ];
    let parts: [(_, _, &[u8]); 3] = [
        ("image", "a.png", &picture(800, 400)),
        ("image", "b.emf", b"\x01\0\0\0 EMF"),
        ("chart", "chart.xml", &part("<a:p><a:t>Odds</a:t></a:p>")),
    ];
    let folder = Folder::new();
    let file = docx(&paragraph_with("", &runs.concat()), &parts);
    let (markdown, run) = converted(&folder, "game.docx", file);
    assert_eq!(
        markdown,
        "# Game\nPay ![wood](pictures/symbol-1.png){icon}\n![The board](pictures/picture-2.png){width=51mm}\n\
         > [!NOTE] Picture not shown\n>\n> A map\n> [!NOTE] Picture not shown\n>\n> Odds"
    );
    let cropped = folder.png("output/game/pictures/picture-2.png");
    assert_eq!(cropped, RgbImage::from_pixel(400, 400, Rgb(BLUE)));
    run.says(&["2 pictures", "`b.emf` and a chart"]);
}

#[test]
fn a_web_page_gives_its_article_and_tells_of_the_rest() {
    let page = b"<!doctype html><html lang=fr><meta charset=iso-8859-15><title>Belote | Jeux</title>
        <script>let a = '<p>no'</script><header>Tous les jeux</header><nav><a href=/>Accueil</a></nav>
        <main><h1>Belote</h1><p>Misez 2 \xa4, <b>pas <i>plus</b></i>.<p hidden>Brouillon
        <ol type=a start=2><li>Coupez<ul><li><a href=autre.html>une fois</a></ul><li>Donnez</ol>
        <h3>Points<a href=#points>#</a></h3>
        <table><tr><th>Carte<th>Atout<th>Sinon<tr><td>As<td colspan=2>11</table></main>
        <aside>Publicit\xe9</aside>";
    let (markdown, run) = converted(&Folder::new(), "game.html", page);
    assert_holds(
        &markdown,
        &[
            "# Belote\nMisez 2 €, **pas *plus***.\n- {label=b.} Coupez\n  - une fois\n- {label=c.} Donnez\n\
           ## Points\n| **Carte** | **Atout** | **Sinon** |\n| --- | --- | --- |\n| As | 11 | 11 |",
        ],
    );
    assert!(markdown.ends_with("| 11 |"), "{markdown}");
    run.says(&["`Brouillon`", "`Tous les jeux Accueil Publicité`"]);
}

#[test]
fn an_old_page_is_read_out_of_its_layout_table() {
    let links = "<a href=a>Ace</a> <a href=b>King</a> <a href=c>Queen</a>";
    let sentence = "Deal all of the cards, one at a time, starting on the left of the dealer.";
    let page = format!(
        "<title>Whist</title><table><tr><td><a href=x>Home</a> <a href=y>Games</a> <a href=z>Shop</a>
         <td><b>The deal</b><br><br>{sentence}<p>{links}<p><b>Play</b><p>1. Lead.<br>2. Follow.<p>{sentence}</table>"
    );
    let (markdown, run) = converted(&Folder::new(), "game.htm", page);
    assert_eq!(
        markdown,
        format!(
            "# Whist\n## The deal\n{sentence}\nAce King Queen\n## Play\n1. Lead.\n2. Follow.\n{sentence}"
        )
    );
    run.says(&["menus (3 words: `Home Games Shop`)"]);
}

#[test]
fn a_page_takes_pictures_only_from_its_own_folder() {
    let folder = Folder::new();
    folder.write("saved/game_files/a b.png", picture(600, 300));
    folder.write("private.png", picture(500, 300));
    let symbol = base64::engine::general_purpose::STANDARD.encode(picture(16, 16));
    let page = format!(
        "<h1>Go</h1>Pay <img alt=wood src='data:image/png;base64,{symbol}'>.
         <figure><img alt=Board src='game_files/a%20b.png?v=2' width=192><figcaption>At the start</figure>
         <img alt=Stones src='https://example.invalid/stones.png?key=1'> <img alt=Mine src=../private.png>"
    );
    let (markdown, run) = converted(&folder, "saved/game.html", page);
    assert_eq!(
        markdown,
        "# Go\nPay ![wood](pictures/symbol-1.png){icon}.\n\
         ![Board](pictures/picture-2.png \"At the start\"){width=51mm}\n\
         *[Picture not shown: Stones] [Picture not shown: Mine]*"
    );
    run.says(&["`private.png` and `stones.png`"]);
}

/// A paragraph of these words and tabs.
fn tabbed(text: &str) -> String {
    paragraph(&text.replace('\t', "</w:t><w:tab/><w:t>"))
}

#[test]
fn a_wide_tables_first_row_labels_its_values_unless_it_is_data() {
    let of_rows = |rows: [&str; 2]| of_word(&rows.map(tabbed), &[]).0;
    for top in ["Unit\tAttack\tDamage", "Players\t2\t3"] {
        let headings = format!("# Game\n| {} |\n| ---", top.replace('\t', " | "));
        assert_holds(&of_rows([top, "Legionary\t2/3\t2"]), &[&headings]);
    }
    for top in ["Archer\t1/3\t1", "Archer\tfoot\tIt shoots first."] {
        assert_holds(
            &of_rows([top, "Legionary\t2/3\t2"]),
            &["# Game\n|  |  |  |\n"],
        );
    }
    let page = "<table><tr><th rowspan=2>Tricks<th colspan=2>Points<tr><th>Short<th>Long
        <tr><td>7<td>1<td>2</table>";
    assert_eq!(
        converted(&Folder::new(), "game.html", page).0,
        "# Game\n| **Tricks** | **Points, Short** | **Points, Long** |\n| --- | --- | --- |\n| 7 | 1 | 2 |"
    );
}

#[test]
fn a_tabbed_row_that_is_short_of_cells_stays_in_its_table() {
    let rows = [
        "Score\t\tFour\tTwo",
        "Below 0\t15\t\t15",
        "0-1495\t\t\t\t50",
        "1500+\t\t90\t\t90",
    ];
    let (markdown, run) = of_word(&rows.map(tabbed), &[]);
    assert_holds(
        &markdown,
        &["| 15 | 15 |\n| 0-1495 |  | 50 |\n| 1500+ | 90 | 90 |"],
    );
    run.says(&["`0-1495 50` do not fill their row"]);
}

#[test]
fn tabbed_captions_go_with_their_pictures_and_lost_arrows_are_placed() {
    let image =
        r#"<w:r><w:drawing><wp:inline><a:blip r:embed="a.png"/></wp:inline></w:drawing></w:r>"#;
    let arrows = "<w:r><w:drawing><wp:anchor><a:wgp/></wp:anchor></w:drawing></w:r>";
    let pictures = paragraph_with("", &image.repeat(2));
    let body = [
        tabbed("\tWhite moves\tBlack wins"),
        paragraph_with("", arrows),
        pictures.clone(),
        tabbed("Air\tLand\tWater"),
        pictures,
    ];
    let (markdown, run) = of_word(&body, &[("image", "a.png", &picture(800, 400))]);
    assert_holds(
        &markdown,
        &[
            "# Game\n![](pictures/picture-1.png \"White moves\") ![](pictures/picture-1.png \"Black wins\")\nAir<br>Land<br>Water\n",
        ],
    );
    run.says(&[
        "near `White moves Black wins`",
        "`Air Land Water` may be captions",
    ]);
}

#[test]
fn typed_contents_and_bold_lines_within_a_list_are_no_headings() {
    let sized =
        |size, text| paragraph_with("", &run_with(&format!(r#"<w:sz w:val="{size}"/>"#), text));
    let bold = |text| paragraph_with("", &run_with("<w:b/>", text));
    let body = [
        sized(52, "1. Aim"),
        sized(40, "a. Winning"),
        sized(52, "2. Play"),
        sized(40, "a. Turns"),
        bold("Your turn"),
        paragraph("1. Draw a card from the top of the stock, and meld if you wish."),
        bold("Never meld black threes"),
        paragraph("2. Discard."),
        bold("3. Say so"),
        paragraph("4. Pass."),
    ];
    let markdown = of_word(&body, &[]).0;
    let headings = Vec::from_iter(markdown.lines().filter(|line| line.starts_with('#')));
    assert_eq!(headings, ["# Game", "## Your turn"]);
    assert_holds(
        &markdown,
        &[
            "1. Aim",
            "\n**Never meld black threes**\n2. Discard.\n3. **Say so**",
        ],
    );
}

#[test]
fn a_pages_fractions_signs_and_comments_do_not_mislead() {
    let symbol = base64::engine::general_purpose::STANDARD.encode(picture(16, 16));
    let page = format!(
        "<main><article><h1>Whist</h1><p>Win 6<sup>1</sup>&frasl;<sub>2</sub> or <sup>3</sup>/<sub>4</sub> or 2<sup>3</sup>.
         <p>Lead the 2<span class=suit-club></span><span id=lead class=anchor></span> or <img src='data:image/png;base64,{symbol}'>.
         </article><div id=comments><p>Aces are low here</div></main>"
    );
    let folder = Folder::new();
    let (markdown, run) = converted(&folder, "game.html", page);
    assert_holds(&markdown, &["[Picture not shown: suit-club]"]);
    assert!(
        !markdown.contains("Aces") && !markdown.contains("anchor"),
        "{markdown}"
    );
    run.says(&[
        "comments (4 words: `Aces are low here`)",
        "read out as `symbol 1`",
    ]);
    let text = folder.pdf(LARGE_PRINT).text().replace('\u{a0}', " ");
    assert_holds(&text, &["Win 6 1/2 or 3/4 or 2^3."]);
}

#[test]
fn wrapped_prose_is_no_list_and_no_table() {
    let text = "\
Newmarket

Take the four Kings from a second pack and lay them in the very
middle. Deal all the cards, with one spare hand. The Ace counts as
1. The Jack counts as 11 and the Queen, who is never wild, as
12. Nobody may look at the spare hand.

1) Whoever has the next card plays it, and so on round the whole
   table, until there is nobody who can go. This is called a stop
   - the last player then starts again, with any card that is low
2) Playing a King wins its money.

The value is a decimal (signed) integer for  nat  and  int ;
0 or 1 for  bool ; the string for  string ; and for
a score it is the number of points.
";
    assert_holds(
        &of_text(text),
        &[
            "counts as 1. The Jack counts as 11 and the Queen, who is never wild, as 12. Nobody",
            "a stop - the last player then starts again, with any card that is low\n2. Playing",
            "for nat and int ; 0 or 1 for bool ; the string for string ; and for a score",
        ],
    );
}

#[test]
fn a_rulebooks_markdown_keeps_its_numbers_and_doubts_its_lazy_lines() {
    let markdown = "# Trade\n\n* Lobster\nLuxuries are:\n* Gold\nand silver\n* Silk\n**Fuels** are:\n\n\
                    Then:\n\n1. Buy\n3. Sell\n1. Rest\n\nOr:\n\n1. Pass\n1. Wait\n";
    let folder = Folder::new();
    let run = folder.write("game.md", markdown).run("rules game.md").ok();
    run.says(&["lines 4 and 8 are printed as part of the list item above"]);
    let pdf = folder.pdf(LARGE_PRINT);
    assert!(
        pdf.lines(0)
            .iter()
            .any(|line| line.text.trim() == "Luxuries are:")
    );
    assert_holds(&pdf.text(), &["1. Buy 3. Sell 1. Rest Or: 1. Pass 2. Wait"]);
}

#[test]
fn a_rulebooks_lines_stay_apart_unless_its_markdown_is_wrapped() {
    let typed = "# Dice\n\nLevel 1\nYou need 3\nLevel 2\nYou need 5\n";
    let wrapped = format!("{typed}\nThrow\nthe dice\nagain.\n");
    for (markdown, line) in [
        (typed, "You need 3"),
        (&wrapped, "Level 1 You need 3 Level 2 You need 5"),
    ] {
        let folder = Folder::new();
        folder.write("game.md", markdown).run("rules game.md").ok();
        let lines = folder.pdf(LARGE_PRINT).lines(0);
        assert!(lines.iter().any(|it| it.text.trim() == line), "{line}");
    }
}

#[test]
fn the_language_is_the_users_or_else_the_texts_or_else_the_files() {
    let english = "Deal the cards to the left, and play one of your own.";
    let french = "Le joueur qui a les cartes est le premier, et vous jouez une carte.";
    let russian = "Игрок берёт карту и кладёт её на стол, но не в колоду.";
    let bulgarian = "Играчът взема карта и я слага на масата, но не в тестето.";
    let page = |tag, text| format!("<html lang={tag}><p>{text}");
    for (line, text, tag) in [
        ("game.html", page("fr-FR", english), "en"),
        ("game.html", page("en-GB", english), "en-GB"),
        ("game.html", page("en-US", french), "fr"),
        ("game.html", page("bg", bulgarian), "bg"),
        ("game.html", page("nl", "Pak twee kaarten."), "nl"),
        ("game.html --language de", page("nl", french), "de"),
        ("game.txt", russian.to_owned(), "ru"),
        ("game.md", french.to_owned(), "fr"),
        ("game.md", format!("---\nlang: it\n---\n{french}"), "it"),
    ] {
        let folder = Folder::new();
        folder.write(line.split(' ').next().unwrap(), text);
        let run = folder.run(&format!("rules {line}")).ok();
        assert_holds(
            &folder.text("output/game/rules.html"),
            &[&format!("lang=\"{tag}\"")],
        );
        if !line.contains("--language") {
            assert_holds(
                &run.stdout,
                &[&format!("Language: {tag}, going by the file (--language")],
            );
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_what_to_do() {
    let mut locked = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    locked.create_stream("/EncryptedPackage").unwrap();
    let locked = locked.into_inner().into_inner();
    let whole = docx(&paragraph("Deal."), &[]);
    let deep = docx(&("<w:sdt>".repeat(500) + &"</w:sdt>".repeat(500)), &[]);
    let cases: [(&str, &[u8], &str); 12] = [
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as a Word document"),
        ("a.docx", b"{\\rtf1 Deal}", "Rich Text Format"),
        ("a.odt", b"PK", "OpenDocument"),
        ("a.mht", b"From:", "Web page, complete"),
        ("a.txt", &picture(8, 8), "a picture"),
        ("a.docx", &locked, "locked with a password"),
        ("a.docx", &whole[..whole.len() / 2], "is damaged"),
        ("a.docx", &deep, "nested 400 deep"),
        ("a.html", &b"<div>".repeat(100_000), "nested 400 deep"),
        ("a.txt", &b"Deal a card. ".repeat(200_000), "limit of 1 MB"),
        ("a.txt", b" \n---\n", "has no text"),
        (
            "a.html",
            b"<title>App</title><script>start()</script>",
            "has no text",
        ),
    ];
    for (name, bytes, says) in cases {
        let folder = Folder::new();
        let run = folder.write(name, bytes).run(&format!("rules {name}"));
        run.exits(1).says(&[says]);
        assert!(!folder.has("output"), "{name}: {says}");
    }
}

#[test]
fn only_true_headings_become_a_tables_headings() {
    let page = "<table><tr><th><th>Ranged<th><tr><th><th>To hit<th>Damage<tr><th>Bow<td>1d20<td>1d8</table>";
    let (markdown, _) = converted(&Folder::new(), "game.html", page);
    assert_holds(
        &markdown.replace('*', ""),
        &["Ranged\n|  | To hit | Damage |\n| --- |"],
    );

    let rule = "*".repeat(30);
    let steps = [
        "1#\tRoll all six dice.",
        "2#\tSet one aside.",
        "3#\tRoll the rest.",
        "4#\tScore.",
    ];
    let text = String::from_iter(steps.map(|step| format!("{rule}\n{step}\n")));
    assert_holds(
        &of_text(&text),
        &["| --- | --- |\n| 1# | Roll all six dice. |"],
    );
}

#[test]
fn signs_that_mean_something_are_no_markup() {
    let markdown =
        of_text("Scores\n\n+ 3 for a set\n- 2 for a joker\n\n# of players: 2\n\nDeal them all.\n");
    assert_holds(&markdown, &["\\- 2 for a joker", "\\# of players: 2"]);
}

#[test]
fn a_bullet_is_no_minus_and_a_row_of_values_no_heading() {
    assert_holds(
        &of_text("Rewards\n\n• 2 coins\n• 3 cards\n+1 coin if you are first\n"),
        &["\n- 2 coins\n- 3 cards"],
    );
    for top in ["<td>Sword<td>1d8<td>5 gold", "<td>Pass<td><td>"] {
        let page = format!(
            "<table><tr>{top}<tr><td>Bow<td>1d6<td>9 gold<tr><td>Axe<td>1d10<td>7 gold</table>"
        );
        let (markdown, _) = converted(&Folder::new(), "game.html", page);
        assert_holds(&markdown, &["|\n| Bow | 1d6 | 9 gold |\n| Axe"]);
        assert!(!markdown.contains("--- |\n| Bow"), "{markdown}");
    }
}

#[test]
fn a_gap_of_spaces_parts_cells_whatever_the_style_beside_it() {
    let row = |name: &str, price: &str| {
        let runs =
            run_with("", &format!("{name}       {price}       ")) + &run_with("<w:i/>", "gold");
        paragraph_with("", &runs)
    };
    let (markdown, _) = of_word(&[row("Sword", "5"), row("Bow", "9")], &[]);
    assert_holds(&markdown, &["| Sword | 5 | ", "| Bow | 9 | "]);
}

#[test]
fn a_heavier_rule_marks_the_headings_of_a_grid() {
    let (light, heavy) = ("+-------+--------+\n", "+=======+========+\n");
    let rows = [
        "| Card  | Effect |\n",
        "| Fog   | Hide   |\n",
        "| Storm | Sink   |\n",
    ];
    let grid = [light, rows[0], heavy, rows[1], light, rows[2], light].concat();
    assert_holds(
        &of_text(&format!("Cards\n\n{grid}")),
        &["| Card | Effect |\n| ---"],
    );
}

#[test]
fn indented_text_and_a_scripts_drawing_are_told_of() {
    let rules = "# Siege\n\nI. Moving\n\n    #. A wall costs 2.\n";
    let (_, run) = converted(&Folder::new(), "game.md", rules);
    run.says(&["line 5 starts indented text"]);

    let page = "<p>Set out the board so:<table><tr><td><script>board()</script></table>";
    let (markdown, run) = converted(&Folder::new(), "game.html", page);
    assert_holds(&markdown, &["Picture not shown"]);
    run.says(&["`script`"]);
}

//! The rules as one self-contained, semantic page. It is built from the parsed
//! blocks, so nothing that a user typed can become markup. Pictures are inline SVG, so that the
//! cards of a glossary share their art and the outlines of their letters.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::svg::SvgWriter;
use super::{ScreenImages, data_url, escape, fitted};
use crate::base::color::Color;
use crate::base::diag::Result;
use crate::base::geom::{Extent, pt, size};
use crate::deck::{Deck, RulesDocument, Theme, anchor};
use crate::fonts::BUNDLED_FILES;
use crate::frame::Frame;
use crate::layout::rules::Illustrations;
use crate::markup::{
    self, Block, BlockKind, CalloutKind, Cell, Figure, IconName, Inline, InlineStyle, List, Table,
    cell_text,
};

/// Tables with more columns than this are stacked on any screen.
const MOST_COLUMNS: usize = 4;
/// That many columns of words this long still fit across the page.
const MOST_LETTERS: usize = 12;

/// Sizes of pictures, in CSS pixels.
const ICON_HEIGHT: f32 = 24.0;
const SYMBOL_HEIGHT: f32 = 36.0;
const FIGURE_HEIGHT: f32 = 260.0;
const WIDEST_PICTURE: f32 = 640.0;

/// The whole page, with its fonts and pictures inside it. `icon` finds the
/// picture for an icon's name.
pub fn encode(
    document: &RulesDocument,
    deck: &Deck,
    illustrations: &Illustrations,
    icon: &dyn Fn(&str) -> Result<Arc<Frame>>,
    cache: Option<&ScreenImages>,
) -> Result<String> {
    let mut writer = HtmlWriter {
        out: String::new(),
        language: &deck.language,
        is_rtl: document.rtl,
        illustrations,
        icon,
        pictures: SvgWriter::default(),
        ids: FxHashSet::default(),
        sections: Vec::new(),
        cell_words: None,
    };
    let (title, rest) = document.blocks.split_at(1);
    writer.blocks(title)?;
    let title = header(std::mem::take(&mut writer.out), deck);
    writer.blocks(rest)?;
    let page = format!(
        "<!DOCTYPE html>\n\
         <html lang=\"{language}\" dir=\"{direction}\">\n\
         <head>\n\
         <meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{name}</title>\n\
         <style>\n{style}{colors}{fonts}</style>\n\
         </head>\n\
         <body>\n\
         <main>\n{title}{contents}{body}</main>\n\
         </body>\n\
         </html>\n",
        language = escape(&deck.language),
        direction = if document.rtl { "rtl" } else { "ltr" },
        name = escape(&document.title),
        style = include_str!("rules.css"),
        colors = deck.theme.as_ref().map(theme_colors).unwrap_or_default(),
        fonts = font_faces(),
        contents = contents(&writer.sections, &deck.words.contents),
        body = writer.out,
    );
    writer.pictures.with_images(page, cache)
}

/// CSS that embeds the regular and the bold of the bundled body font.
fn font_faces() -> String {
    let mut css = String::new();
    for (weight, file) in [400, 700].into_iter().zip(BUNDLED_FILES) {
        let url = data_url("font/ttf", file);
        css += &format!(
            "@font-face {{ font-family: \"Atkinson Hyperlegible Next\"; \
             font-weight: {weight}; src: url({url}); }}\n"
        );
    }
    css
}

/// The title, on a banner with the game's facts if the deck has a theme.
fn header(title: String, deck: &Deck) -> String {
    let Some(theme) = &deck.theme else {
        return title;
    };
    let mut html = format!("<header>{title}");
    if !deck.description.is_empty() {
        html += &format!("<p>{}</p>", escape(&deck.description));
    }
    if !theme.facts.is_empty() {
        html += "<ul>";
        for fact in &theme.facts {
            html += &format!("<li>{}</li>", escape(fact));
        }
        html += "</ul>";
    }
    html + "</header>\n"
}

/// CSS for the theme's colours, darkened or lightened until text in them has 7:1 contrast.
fn theme_colors(theme: &Theme) -> String {
    // The dark page's `--paper` in rules.css.
    const NIGHT: Color = Color::rgb([0x15, 0x18, 0x1d]);
    let hex = |color: Color| Color::rgb(color.rgb);
    let on_white = theme.color.darkened_to(7.0);
    let mut lighter = (0..20).map(|step| theme.color.mix(Color::WHITE, step as f32 / 20.0));
    let on_night = lighter.find(|color| color.contrast(NIGHT) >= 7.0);
    format!(
        ":root {{ --banner: {dark}; --accent: {dark}; --second: {}; --shade: {}; }}\n\
         @media (prefers-color-scheme: dark) {{ :root {{ --accent: {}; --shade: {}; }} }}\n",
        hex(theme.accent),
        hex(theme.color.mix(Color::WHITE, 0.9)),
        hex(on_night.unwrap_or(Color::WHITE)),
        hex(on_white.mix(NIGHT, 0.75)),
        dark = hex(on_white),
    )
}

/// A second-level heading.
struct ContentsEntry {
    id: String,
    text: String,
}

/// Links to the sections, if there are several.
fn contents(sections: &[ContentsEntry], label: &str) -> String {
    if sections.len() < 2 {
        return String::new();
    }
    let mut nav = format!("<nav aria-label=\"{}\"><ul>", escape(label));
    for ContentsEntry { id, text } in sections {
        nav += &format!("<li><a href=\"#{id}\">{}</a></li>", escape(text));
    }
    nav + "</ul></nav>\n"
}

struct HtmlWriter<'a> {
    out: String,
    language: &'a str,
    /// The page's direction. A paragraph states its own only if that differs.
    is_rtl: bool,
    illustrations: &'a Illustrations,
    icon: &'a dyn Fn(&str) -> Result<Arc<Frame>>,
    pictures: SvgWriter,
    /// The ids that headings have taken.
    ids: FxHashSet<String>,
    sections: Vec<ContentsEntry>,
    /// The text of the table cell that is being written.
    cell_words: Option<String>,
}

impl HtmlWriter<'_> {
    /// `attributes` is empty, or begins with a space.
    fn open(&mut self, tag: &str, attributes: &str) {
        self.out += &format!("<{tag}{attributes}>");
    }

    fn close(&mut self, tag: &str) {
        self.out += &format!("</{tag}>\n");
    }

    fn blocks(&mut self, blocks: &[Block]) -> Result<()> {
        for block in blocks {
            match &block.kind {
                BlockKind::Heading(level, words) => self.heading(*level, words)?,
                BlockKind::Paragraph(words) => self.inlines_in("p", "", words)?,
                BlockKind::Code(words) => self.inlines_in("pre", "", words)?,
                BlockKind::Quote(inner) => self.blocks_in("blockquote", inner)?,
                BlockKind::Callout(tone, inner) => self.callout(*tone, inner)?,
                BlockKind::PageBreak => {}
                BlockKind::Figures(row) => self.figures(row),
                BlockKind::List(list) => self.list(list)?,
                BlockKind::Table(table) => self.table(table)?,
                BlockKind::Rule => self.out += "<hr>\n",
            }
        }
        Ok(())
    }

    fn blocks_in(&mut self, tag: &str, blocks: &[Block]) -> Result<()> {
        self.open(tag, "");
        self.blocks(blocks)?;
        self.close(tag);
        Ok(())
    }

    fn callout(&mut self, tone: CalloutKind, blocks: &[Block]) -> Result<()> {
        let class = class_if(tone.is_advice(), "advice");
        self.open("div", &format!(" role=\"note\"{class}"));
        self.blocks(blocks)?;
        self.close("div");
        Ok(())
    }

    fn inlines_in(&mut self, tag: &str, attributes: &str, inlines: &[Inline]) -> Result<()> {
        let direction = match markup::reads_rtl(&markup::plain_text(inlines), self.language) {
            Some(true) if !self.is_rtl => " dir=\"rtl\"",
            Some(false) if self.is_rtl => " dir=\"ltr\"",
            _ => "",
        };
        self.open(tag, &format!("{attributes}{direction}"));
        for inline in inlines {
            match inline {
                Inline::Text(text, style) => self.out += &styled(text, style),
                Inline::Icon(name) => {
                    let IconName { words, path } = IconName::new(name);
                    let (class, height) = match path {
                        Some(_) => ("icon symbol", SYMBOL_HEIGHT),
                        None => ("icon", ICON_HEIGHT),
                    };
                    self.picture(&(self.icon)(name)?, height, class, words);
                }
            }
        }
        self.close(tag);
        Ok(())
    }

    fn heading(&mut self, level: u8, words: &[Inline]) -> Result<()> {
        let mut id = anchor(words);
        if id.is_empty() || self.ids.contains(&id) {
            id = format!("{id}.{}", self.ids.len());
        }
        self.ids.insert(id.clone());
        self.inlines_in(&format!("h{level}"), &format!(" id=\"{id}\""), words)?;
        if level == 2 {
            let text = markup::plain_text(words);
            self.sections.push(ContentsEntry { id, text });
        }
        Ok(())
    }

    fn list(&mut self, list: &List) -> Result<()> {
        let (tag, attributes) = match list.first_number {
            Some(first) => ("ol", format!(" start=\"{first}\"")),
            None => ("ul", String::new()),
        };
        self.open(tag, &attributes);
        for item in &list.items {
            let own = item.own_label.as_deref().map(in_css_string);
            let style = own.map(|label| format!(" style=\"list-style: '{} '\"", escape(&label)));
            self.open("li", &style.unwrap_or_default());
            self.blocks(&item.blocks)?;
            self.close("li");
        }
        self.close(tag);
        Ok(())
    }

    fn figures(&mut self, row: &[Figure]) {
        self.open("div", " class=\"figures\"");
        for figure in row {
            self.figure(figure);
        }
        self.close("div");
    }

    fn figure(&mut self, figure: &Figure) {
        let Some(illustration) = self.illustrations.get(figure) else {
            return;
        };
        let description = illustration.description(figure, self.cell_words.is_some());
        // A screen reader would say these words twice.
        let repeats = |words: &str| same_words(words, description);
        let is_said = repeats(&figure.caption) || self.cell_words.as_deref().is_some_and(repeats);
        let alt = if is_said { "" } else { description };

        let mut attributes = class_if(illustration.is_card, "card");
        if let Some(Extent { fixed, share }) = figure.width {
            // In ems of the PDF's type, so that it grows with the reader's own.
            let ems = fixed / pt(12.0);
            let percent = share * 100.0;
            attributes += &format!(" style=\"width: calc({ems:.2}em + {percent:.1}%)\"");
        }
        self.open("figure", &attributes);
        self.picture(&illustration.frame, FIGURE_HEIGHT, "", alt);
        if !figure.caption.is_empty() {
            self.out += &format!("<figcaption>{}</figcaption>", escape(&figure.caption));
        }
        self.out += "</figure>";
    }

    /// An `<svg>` about `height` CSS pixels tall, unless the style sheet says otherwise.
    fn picture(&mut self, frame: &Arc<Frame>, height: f32, class: &str, alt: &str) {
        let fitted = fitted(frame, size(pt(WIDEST_PICTURE), pt(height)));
        let mut attributes = class_if(!class.is_empty(), class);
        attributes += &match alt {
            "" => " aria-hidden=\"true\"".to_owned(),
            _ => format!(" role=\"img\" aria-label=\"{}\"", escape(alt)),
        };
        self.out += &self.pictures.element(&fitted, &attributes);
    }

    /// The roles are spelt out, because browsers forget them when a table is
    /// restyled as a stack.
    fn table(&mut self, table: &Table) -> Result<()> {
        let (headings, body) = table.split_header();
        let class = class_if(table.column_count() > MOST_COLUMNS, "wide");
        self.open("table", &format!(" role=\"table\"{class}"));
        if table.has_header {
            self.open("thead", "");
            self.heading_row(headings)?;
            self.close("thead");
        }
        self.open("tbody", "");
        for row in body {
            self.row(row, table)?;
        }
        self.close("tbody");
        self.close("table");
        Ok(())
    }

    fn heading_row(&mut self, headings: &[Cell]) -> Result<()> {
        self.open("tr", " role=\"row\"");
        for cell in headings {
            // An empty cell heads nothing.
            if cell.is_empty() {
                self.open("td", " role=\"cell\"");
                self.close("td");
                continue;
            }
            let class = cell_class(cell);
            self.open(
                "th",
                &format!(" role=\"columnheader\" scope=\"col\"{class}"),
            );
            self.cell(cell)?;
            self.close("th");
        }
        self.close("tr");
        Ok(())
    }

    /// Each cell repeats its heading, to be shown when the table is a stack.
    fn row(&mut self, row: &[Cell], table: &Table) -> Result<()> {
        self.open("tr", " role=\"row\"");
        for (cell, heading) in table.headed(row) {
            let label = escape(&cell_text(heading));
            self.open("td", &format!(" role=\"cell\"{}", cell_class(cell)));
            self.out += &format!("<span class=\"label\" aria-hidden=\"true\">{label}</span>");
            self.cell(cell)?;
            self.close("td");
        }
        self.close("tr");
        Ok(())
    }

    fn cell(&mut self, cell: &[Block]) -> Result<()> {
        self.cell_words = Some(cell_text(cell));
        self.blocks(cell)?;
        self.cell_words = None;
        Ok(())
    }
}

fn styled(text: &str, style: &InlineStyle) -> String {
    let mut html = style.tagged(escape(text).replace('\n', "<br>"));
    if let Some(link) = &style.link {
        html = format!("<a href=\"{}\">{html}</a>", escape(link));
    }
    html
}

/// The text with an escape for each character that could end a string in CSS.
fn in_css_string(text: &str) -> String {
    let escaped = |c: char| match c {
        '\'' | '\\' | '\0'..='\x1f' => format!("\\{:x} ", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// Whether two texts differ by no more than a full stop.
fn same_words(a: &str, b: &str) -> bool {
    a.trim_end_matches(['.', ' ']) == b.trim_end_matches(['.', ' '])
}

/// Lets a cell split a word that could widen its table past the page. Allowing
/// that in every cell would have browsers split short words too.
fn cell_class(cell: &[Block]) -> String {
    let is_long = |word: &str| word.chars().count() > MOST_LETTERS;
    let has_long_word = cell_text(cell).split_whitespace().any(is_long);
    class_if(has_long_word, "long-word")
}

/// A `class` attribute with its leading space, or nothing.
fn class_if(applies: bool, class: &str) -> String {
    if applies {
        format!(" class=\"{class}\"")
    } else {
        String::new()
    }
}

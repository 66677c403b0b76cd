//! The inside of a paragraph: its runs of text, its fields and its notes.

use std::collections::BTreeMap;
use std::sync::Arc;

use resvg::usvg::roxmltree::Node;

use super::structure::WordBlock;
use super::xml::WordXml;
use super::{WordReader, equation, numbering, symbols};
use crate::base::diag::{Result, warning};
use crate::convert::omissions::opening;
use crate::convert::passage::Passage;
use crate::markup::{Block, BlockKind, Inline, InlineStyle};

/// What a paragraph has given so far.
#[derive(Default)]
pub struct ParagraphContent {
    pub passage: Passage,
    /// The pictures and text boxes that are anchored to it, each with its place on the page.
    pub floating: Vec<((i32, i32), Vec<WordBlock>)>,
    /// How many letters it has in each type size.
    pub sizes: BTreeMap<i32, usize>,
}

/// A field that has begun and not ended.
#[derive(Default)]
pub struct OpenField {
    code: String,
    /// Whether its code has ended, and its result is being read.
    is_shown: bool,
}

impl OpenField {
    fn link(&self) -> Option<Arc<str>> {
        let address = self.code.trim_start().strip_prefix("HYPERLINK")?;
        Some(address.split('"').nth(1)?.into())
    }

    /// Its page numbers would be wrong, and the rules get contents of their own.
    fn is_contents(&self) -> bool {
        self.code.split_whitespace().next() == Some("TOC")
    }
}

impl<'a> WordReader<'a, '_> {
    /// Reads all that is in a paragraph, or in something that holds runs.
    pub(super) fn runs(
        &mut self,
        parent: Node<'a, 'a>,
        content: &mut ParagraphContent,
    ) -> Result<()> {
        for node in parent.children() {
            match node.name() {
                "r" => self.run(node, node, content)?,
                "del" | "moveFrom" => self.omissions.add_text("tracked deletions", &node.words()),
                "oMath" => {
                    let text = equation::linear(node);
                    let start = opening(&text);
                    let fault = warning!(Proofread, "the equation `{start}` is set on one line");
                    self.draft.tell(fault.hint("compare it with the original"));
                    content.passage.add_text(&text, &InlineStyle::default());
                }
                "AlternateContent" => self.runs(chosen(node), content)?,
                "pPr" | "sdtPr" => {}
                _ => self.runs(node, content)?,
            }
        }
        Ok(())
    }

    /// Reads the children of `parent`, which is the run or something inside it.
    fn run(
        &mut self,
        run: Node<'a, 'a>,
        parent: Node<'a, 'a>,
        content: &mut ParagraphContent,
    ) -> Result<()> {
        let properties = self.styles.run(run);
        let mut style = properties.style();
        let linked = run.ancestors().take(4).find(|it| it.name() == "hyperlink");
        let address = linked.and_then(|it| self.part.target(it.get("id")));
        style.link = (address.map(Arc::from)).or_else(|| self.fields.last()?.link());
        style.underlined &= style.link.is_none() && linked.is_none();
        let font = properties
            .find("rFonts", |it| it.get("ascii"))
            .unwrap_or_default();
        for node in parent.children() {
            if self.follow_field(node) {
                continue;
            }
            if properties.is_on("vanish") {
                self.omissions.add_text("hidden text", &node.words());
                continue;
            }
            let text = match node.name() {
                "t" => self.text(node.text().unwrap_or_default(), font),
                "sym" => {
                    let code = u32::from_str_radix(node.get("char").unwrap_or_default(), 16);
                    self.symbol(node.get("font").unwrap_or(font), code.unwrap_or(0))
                }
                "tab" | "ptab" => "\t".to_owned(),
                "br" | "cr" => "\n".to_owned(),
                "noBreakHyphen" => "-".to_owned(),
                "ruby" => {
                    let [base, reading] =
                        ["rubyBase", "rt"].map(|it| node.child(it).map(WordXml::words));
                    format!(
                        "{}({})",
                        base.unwrap_or_default(),
                        reading.unwrap_or_default()
                    )
                }
                "footnoteReference" | "endnoteReference" => {
                    let mark = self.note(node)?;
                    content.passage.add_text(&mark, &InlineStyle::default());
                    continue;
                }
                "drawing" | "pict" | "object" => {
                    self.drawing(node, content)?;
                    continue;
                }
                "AlternateContent" => {
                    self.run(run, chosen(node), content)?;
                    continue;
                }
                _ => continue,
            };
            *content.sizes.entry(properties.size()).or_default() += text.trim().len();
            content.passage.add_text(&text, &style);
        }
        Ok(())
    }

    /// Keeps track of fields. Gives whether the node is taken up by that, and is not to be shown.
    fn follow_field(&mut self, node: Node<'a, 'a>) -> bool {
        /// Only a damaged file has more open at once.
        const MOST_OPEN: usize = 32;
        match (node.name(), node.get("fldCharType"), self.fields.last_mut()) {
            ("fldChar", Some("begin"), _) => self.fields.push(OpenField::default()),
            ("fldChar", Some("separate"), Some(field)) => field.is_shown = true,
            ("fldChar", Some("end"), _) => drop(self.fields.pop()),
            ("instrText", _, Some(field)) => field.code += node.text().unwrap_or_default(),
            _ => {
                let mut open = self.fields.iter().take(MOST_OPEN);
                let kind = match open.find(|field| !field.is_shown || field.is_contents()) {
                    Some(field) if field.is_shown => "its table of contents",
                    Some(_) => "the codes of fields",
                    None => return false,
                };
                self.omissions.add_text(kind, &node.words());
            }
        }
        true
    }

    fn text(&mut self, typed: &str, font: &str) -> String {
        let is_symbol = |c: char| c <= 'ÿ' || ('\u{f020}'..='\u{f0ff}').contains(&c);
        let mut text = String::new();
        for c in typed.chars() {
            if c.is_whitespace() {
                text.push(if c == '\n' { ' ' } else { c });
            } else if is_symbol(c) && (c > 'ÿ' || symbols::is_symbol_font(font)) {
                text += &self.symbol(font, c.into());
            } else {
                text.push(c);
            }
        }
        text
    }

    /// The character that a font draws, or a numbered name for it if that is not known.
    fn symbol(&mut self, font: &str, code: u32) -> String {
        let is_private = (0xe000..0xf900).contains(&code);
        let own = char::from_u32(code).filter(|_| !is_private && !symbols::is_symbol_font(font));
        if let Some(known) = symbols::character(font, code).or(own) {
            return known.into();
        }
        let next = self.unknown_symbols.len() + 1;
        let number = *self
            .unknown_symbols
            .entry((font.to_owned(), code & 0xff))
            .or_insert(next);
        let name = self
            .draft
            .words("original_symbol")
            .replace("{n}", &number.to_string());
        let font = opening(font);
        let fault = warning!(
            Proofread,
            "a sign of the font `{font}` is written as [{name}]"
        );
        self.draft
            .tell(fault.hint("see what it is in the original, and name it in the rules"));
        format!("[{name}]")
    }

    /// Reads a footnote or an endnote, and gives its mark.
    fn note(&mut self, reference: Node<'a, 'a>) -> Result<String> {
        let is_endnote = reference.name() == "endnoteReference";
        let notes = &mut self.notes[usize::from(is_endnote)];
        // Notes are not read from within notes, so that the depth has a limit.
        let id = reference
            .get("id")
            .filter(|_| !std::ptr::eq(self.part, notes.part));
        let Some(note) = id.and_then(|id| notes.unread.remove(id)) else {
            return Ok(String::new());
        };
        notes.count += 1;
        let format = is_endnote.then_some("lowerRoman");
        let mark = format!("[{}]", numbering::formatted(notes.count, format));
        let outer = std::mem::replace(&mut self.part, notes.part);
        let mut blocks = self.inner_blocks(note)?;
        self.part = outer;
        let label = Inline::plain(format!("{mark} "));
        match blocks.first_mut() {
            Some(Block {
                kind: BlockKind::Paragraph(words),
                ..
            }) => words.insert(0, label),
            _ => blocks.insert(0, self.draft.block(BlockKind::Paragraph(vec![label]))),
        }
        self.notes[usize::from(is_endnote)].waiting.extend(blocks);
        Ok(mark)
    }
}

/// Of the same thing written for newer and for older programs, the newer if it is understood.
pub fn chosen<'a>(alternatives: Node<'a, 'a>) -> Node<'a, 'a> {
    let is_understood = |choice: &Node<'a, 'a>| {
        matches!(
            choice.get("Requires"),
            Some("wps" | "wpg" | "wpc" | "wp14" | "w14")
        )
    };
    let choice = alternatives.child("Choice");
    let best = choice
        .filter(is_understood)
        .or(alternatives.child("Fallback"));
    // With neither, its own children are read.
    best.or(choice).unwrap_or(alternatives)
}

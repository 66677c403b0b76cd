//! The words of a paragraph: emphasis, links, icons and changes of direction.

use unicode_bidi::{BidiInfo, Level};

use super::body::DocxBody;
use super::styles;
use crate::base::diag::Result;
use crate::markup::{self, Inline, InlineStyle, ScriptPosition};

impl DocxBody<'_> {
    /// Fills the open paragraph, which is in `paragraph_style`.
    pub fn runs(&mut self, words: &[Inline], paragraph_style: &str, is_rtl: bool) -> Result<()> {
        let text = markup::plain_text(words);
        let base = if is_rtl { Level::rtl() } else { Level::ltr() };
        let levels = BidiInfo::new(&text, Some(base)).levels;
        let mut levels = levels.as_slice();
        // Bold within bold would cancel out.
        let is_bold = styles::is_bold(paragraph_style);

        for linked in words.chunk_by(|a, b| a.link() == b.link()) {
            let link = linked[0].link();
            if let Some(link) = link {
                self.open_link(link);
            }
            for inline in linked {
                let own_levels;
                (own_levels, levels) = levels.split_at(inline.words().len());
                match inline {
                    Inline::Icon(name) => self.icon(name)?,
                    Inline::Text(text, style) => {
                        let mut style = style.clone();
                        style.bold &= !is_bold;
                        self.directed_runs(text, own_levels, &style);
                    }
                }
            }
            if link.is_some() {
                self.xml.close("w:hyperlink");
            }
        }
        Ok(())
    }

    fn open_link(&mut self, link: &str) {
        if let Some(anchor) = link.strip_prefix('#') {
            let bookmark = self.bookmark(anchor);
            self.xml.open("w:hyperlink", &[("w:anchor", &bookmark)]);
        } else {
            let id = self.related.add("hyperlink", link, "External");
            self.xml.open("w:hyperlink", &[("r:id", &id)]);
        }
    }

    /// Word takes each run's direction as given. `levels` has one for each byte.
    fn directed_runs(&mut self, mut text: &str, levels: &[Level], style: &InlineStyle) {
        for stretch in levels.chunk_by(|a, b| a.is_rtl() == b.is_rtl()) {
            let piece;
            (piece, text) = text.split_at(stretch.len());
            self.run(piece, style, stretch[0].is_rtl());
        }
    }

    fn run(&mut self, text: &str, style: &InlineStyle, is_rtl: bool) {
        let character_style = styles::of_characters(style);
        self.xml.open("w:r", &[]);
        if is_rtl || *style != InlineStyle::default() {
            self.xml.open("w:rPr", &[]);
            if !character_style.is_empty() {
                self.xml.value("w:rStyle", character_style);
            }
            if style.struck {
                self.xml.empty("w:strike", &[]);
            }
            if style.underlined {
                self.xml.value("w:u", "single");
            }
            match style.script {
                ScriptPosition::Raised => self.xml.value("w:vertAlign", "superscript"),
                ScriptPosition::Lowered => self.xml.value("w:vertAlign", "subscript"),
                ScriptPosition::Level => {}
            }
            if is_rtl {
                self.xml.empty("w:rtl", &[]);
            }
            self.xml.close("w:rPr");
        }
        for piece in text.split_inclusive(['\n', '\t']) {
            let letters = piece.trim_end_matches(['\n', '\t']);
            self.xml.text("w:t", &[("xml:space", "preserve")], letters);
            if piece.ends_with('\n') {
                self.xml.empty("w:br", &[]);
            } else if piece.ends_with('\t') {
                self.xml.empty("w:tab", &[]);
            }
        }
        self.xml.close("w:r");
    }
}

//! Shapes the words of a text item: as one paragraph, as rich text, or as text that continues.

use std::rc::Rc;

use super::Resolver;
use crate::base::diag::{Diagnostic, Span, error};
use crate::base::geom::Length;
use crate::deck::{Continue, LayoutItem, TextProps};
use crate::frame::Fingerprint;
use crate::layout::card::portion::ContinuingText;
use crate::layout::card::rich::{RichText, shape};
use crate::layout::card::text::ShapedText;
use crate::layout::text::{Paragraph, StyleOverride, TextStyle};
use crate::markup::{CardText, Inline, cell_text, reads_rtl};

/// Between paragraphs, in ems, unless the item says.
const PARAGRAPH_GAP: f32 = 0.45;

/// A text, and how its item sets it.
pub(super) struct TextSource<'a> {
    pub text: &'a str,
    pub span: &'a Span,
    pub style: TextStyle,
    /// The item's `size`, before any scaling.
    pub written: Length,
    pub is_rich: bool,
    pub continues: bool,
}

/// The latest text that may continue. It is needed again for each face and each size that is tried.
#[derive(Default)]
pub struct LongTextCache {
    /// The text, whether it has markup and whether it is rich, with the tree that was parsed.
    parsed: Option<((String, bool, bool), Rc<CardText>)>,
    /// That tree as it was last shaped, with the faults that were found.
    shaped: Option<(RichStyle, RichText, Vec<Diagnostic>)>,
}

/// A text's style, its named styles, and the gap between its paragraphs in ems.
type RichStyle = (TextStyle, Vec<StyleOverride>, f32);

impl Resolver<'_, '_> {
    /// Parses and shapes the text.
    pub(super) fn shape(&mut self, source: &TextSource, props: &TextProps) -> ShapedText {
        let has_markup = self.get(&props.markup).unwrap_or(true);
        let parsed = self.parse(source, has_markup);
        self.report_all(&parsed.faults, source.span);
        let named = self.named_styles(&parsed.styles, source.written);
        let is_divided = source.continues && self.spec.portion.is_some();
        let has_blocks = (has_markup && source.is_rich) || parsed.has_structure();
        if !has_blocks && !is_divided {
            let inlines = parsed.inlines();
            return ShapedText::Plain(self.paragraph(&inlines, source.style, &named, source.span));
        }

        let gap = self.get(&props.paragraph_gap);
        let gap = gap.map_or(PARAGRAPH_GAP, |gap| gap.of(source.written) / source.written);
        let style = (source.style, named, gap.max(0.0));
        let cache = &mut self.context.long_text.shaped;
        let (text, faults) = match cache.take_if(|own| source.continues && own.0 == style) {
            Some((_, text, faults)) => (text, faults),
            None => self.rich_text(&parsed, source, &style),
        };
        self.report_all(&faults, source.span);
        if source.continues {
            self.context.long_text.shaped = Some((style, text.clone(), faults));
        }
        ShapedText::Rich(text)
    }

    /// Reports copies of the faults, at `span` unless they have a place.
    pub(super) fn report_all(&mut self, faults: &[Diagnostic], span: &Span) {
        let placed = faults.iter().map(|fault| fault.clone().at(span));
        self.faults.extend(placed);
    }

    fn parse(&mut self, source: &TextSource, has_markup: bool) -> Rc<CardText> {
        let parse = || match has_markup {
            true => Rc::new(self.spec.card.markup.read(source.text, source.is_rich)),
            false => Rc::new(CardText::as_typed(source.text)),
        };
        if !source.continues {
            return parse();
        }
        let key = (source.text.to_owned(), has_markup, source.is_rich);
        let cache = &mut self.context.long_text;
        if cache.parsed.as_ref().is_some_and(|(own, _)| *own != key) {
            *cache = LongTextCache::default();
        }
        cache.parsed.get_or_insert_with(|| (key, parse())).1.clone()
    }

    fn rich_text(
        &mut self,
        parsed: &CardText,
        source: &TextSource,
        (style, named, gap): &RichStyle,
    ) -> (RichText, Vec<Diagnostic>) {
        let is_rtl = !source.text.is_ascii()
            && reads_rtl(&cell_text(&parsed.blocks), &self.context.deck.language) == Some(true);
        let mut faults = Vec::new();
        let mut paragraph = |inlines: &[Inline]| {
            let mut paragraph = self.context.styled_paragraph(inlines, *style, named);
            faults.append(&mut paragraph.faults);
            paragraph
        };
        let shaped = if source.is_rich || parsed.has_structure() {
            shape(&parsed.blocks, is_rtl, &mut paragraph)
        } else {
            vec![paragraph(&parsed.inlines()).into()]
        };
        (RichText::new(shaped, *gap, is_rtl), faults)
    }

    /// Shapes one paragraph, and reports its faults at `span`.
    pub(super) fn paragraph(
        &mut self,
        inlines: &[Inline],
        style: TextStyle,
        named: &[StyleOverride],
        span: &Span,
    ) -> Paragraph {
        let mut paragraph = self.context.styled_paragraph(inlines, style, named);
        self.report_all(&std::mem::take(&mut paragraph.faults), span);
        paragraph
    }

    /// The item's `continue`. Only one item of a face can have it.
    pub(super) fn way_to_continue(&mut self, props: &TextProps, item: &LayoutItem) -> Continue {
        let way = self.get(&props.r#continue).unwrap_or(Continue::Nowhere);
        if way == Continue::Nowhere || !std::mem::replace(&mut self.has_continuing_text, true) {
            return way;
        }
        let fault = error!(Conflict, "two texts of one face have `continue`").at(&item.span);
        self.faults
            .push(fault.hint("keep it on one item, which can print several fields"));
        Continue::Nowhere
    }

    /// What the text needs in order to go on that `way`.
    pub(super) fn continuing(&self, source: &TextSource, way: Continue) -> Box<ContinuingText> {
        let text = Fingerprint::of_bytes(source.text.as_bytes());
        // A cursor counts pieces, so the settings that cut the text into pieces must match too.
        let TextStyle {
            wrap, hyphenation, ..
        } = source.style;
        let cutting = [source.is_rich, wrap, hyphenation.is_some()];
        Box::new(ContinuingText {
            way,
            source: text.and(&cutting.map(u8::from)),
            is_divided: false,
            number_style: Some(source.style).filter(|_| !self.layout.numbers_faces()),
            number: None,
        })
    }
}

//! Shapes the words of a text item: as one paragraph, as rich text, or as text that continues.

use std::rc::Rc;

use super::Resolver;
use crate::base::diag::{Diagnostic, Span, error};
use crate::base::geom::{Length, pt};
use crate::deck::{Continue, Item, Prop, TextProps};
use crate::frame::Fingerprint;
use crate::layout::card::portion::Continuing;
use crate::layout::card::rich::{RichText, shape};
use crate::layout::card::text::Prose;
use crate::layout::text::{Look, Paragraph, TextStyle};
use crate::markup::{CardText, Inline, Style, cell_text, reads_rtl};
use crate::source::{Scope, Value, paragraphs_of};

/// Between paragraphs, in ems, unless the item says.
const PARAGRAPH_GAP: f32 = 0.45;
/// The size of a face's number, as a share of the text's.
const NUMBER_SCALE: f32 = 0.8;

/// A text, and how its item sets it.
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub span: &'a Span,
    pub style: TextStyle,
    /// The item's `size`, before any scaling.
    pub written: Length,
    pub is_rich: bool,
    pub continues: bool,
}

/// The last text that may continue, which is met again for each face and each size that is tried.
#[derive(Default)]
pub struct LongText {
    /// The text, whether it has markup, whether it is rich, and what was read from it.
    read: Option<((String, bool, bool), Rc<CardText>)>,
    /// How that was shaped, what came of it, and the faults that were found.
    shaped: Option<(Manner, RichText, Vec<Diagnostic>)>,
}

/// A text's style, the looks of its named styles, and the gap between its paragraphs.
type Manner = (TextStyle, Vec<Look>, f32);

impl Resolver<'_, '_> {
    /// The item's text. In rich text, a list gives a paragraph for each of its values.
    pub(super) fn words(
        &mut self,
        props: &TextProps,
        is_rich: bool,
        scope: &Value,
    ) -> Option<String> {
        let (Prop::Computed(template), true) = (&props.text, is_rich) else {
            return self.get(&props.text, scope);
        };
        let scope = Scope::value(vec![(Scope::RICH.into(), true.into())], scope);
        let value = self.ok(template.eval(&scope))?;
        match paragraphs_of(&value) {
            Some(text) => Some(text).filter(|text| !text.is_empty()),
            None => self.get(&props.text, &scope),
        }
    }

    /// The shaped words, from where the face before this one left off.
    pub(super) fn prose(&mut self, source: &Source, props: &TextProps, scope: &Value) -> Prose {
        let has_markup = self.get(&props.markup, scope).unwrap_or(true);
        let read = self.read(source, has_markup);
        for fault in &read.faults {
            self.faults.push(fault.clone().at(source.span));
        }
        let looks = self.looks(&read.styles, source.written, scope);
        let portion = self.portion.filter(|_| source.continues);
        let has_blocks = (has_markup && source.is_rich) || read.has_structure();
        if !has_blocks && portion.is_none() {
            return Prose::Plain(self.paragraph(&read.inlines(), source, &looks));
        }

        let gap = self.get(&props.paragraph_gap, scope);
        let gap = gap.map_or(PARAGRAPH_GAP, |gap| gap.of(source.written) / source.written);
        let manner = (source.style, looks, gap.max(0.0));
        let kept = self.context.long_text.shaped.as_ref();
        let mut text = match kept.filter(|(own, ..)| source.continues && *own == manner) {
            Some((_, text, faults)) => {
                self.faults
                    .extend(faults.iter().map(|fault| fault.clone().at(source.span)));
                text.clone()
            }
            None => self.rich_text(&read, source, manner),
        };
        if let Some(portion) = portion {
            text.resume(portion.from);
        }
        Prose::Rich(text)
    }

    fn read(&mut self, source: &Source, has_markup: bool) -> Rc<CardText> {
        let read = || match has_markup {
            true => Rc::new(self.card.markup.read(source.text, source.is_rich)),
            false => Rc::new(CardText::as_typed(source.text)),
        };
        if !source.continues {
            return read();
        }
        let key = (source.text.to_owned(), has_markup, source.is_rich);
        let kept = &mut self.context.long_text;
        if kept.read.as_ref().is_some_and(|(own, _)| *own != key) {
            *kept = LongText::default();
        }
        kept.read.get_or_insert_with(|| (key, read())).1.clone()
    }

    fn rich_text(&mut self, read: &CardText, source: &Source, manner: Manner) -> RichText {
        let (style, looks, gap) = &manner;
        let is_rtl = !source.text.is_ascii()
            && reads_rtl(&cell_text(&read.blocks), &self.context.deck.language) == Some(true);
        let mut faults = Vec::new();
        let mut paragraph = |inlines: &[Inline]| {
            let mut paragraph = self.context.paragraph_in(inlines, *style, looks);
            faults.append(&mut paragraph.faults);
            paragraph
        };
        let shaped = if source.is_rich || read.has_structure() {
            shape(&read.blocks, is_rtl, &mut paragraph)
        } else {
            vec![paragraph(&read.inlines()).into()]
        };
        let text = RichText::new(shaped, *gap, is_rtl);
        self.faults
            .extend(faults.iter().map(|fault| fault.clone().at(source.span)));
        if source.continues {
            self.context.long_text.shaped = Some((manner, text.clone(), faults));
        }
        text
    }

    fn paragraph(&mut self, inlines: &[Inline], source: &Source, looks: &[Look]) -> Paragraph {
        let mut paragraph = self.context.paragraph_in(inlines, source.style, looks);
        for fault in paragraph.faults.drain(..) {
            self.faults.push(fault.at(source.span));
        }
        paragraph
    }

    /// Where the item's text goes on. Only one item of a face can.
    pub(super) fn way_on(&mut self, props: &TextProps, item: &Item, scope: &Value) -> Continue {
        let way = self
            .get(&props.r#continue, scope)
            .unwrap_or(Continue::Nowhere);
        if way == Continue::Nowhere || !std::mem::replace(&mut self.continues, true) {
            return way;
        }
        let fault = error!(Conflict, "two texts of one face have `continue`").at(&item.span);
        self.faults
            .push(fault.hint("keep it on one item, which can print several fields"));
        Continue::Nowhere
    }

    /// What the text needs in order to go on that `way`.
    pub(super) fn continuing(&mut self, source: &Source, way: Continue) -> Continuing {
        let text = Fingerprint::of_bytes(source.text.as_bytes());
        // Places in the text are counted in its pieces, which these decide too.
        let TextStyle {
            wrap, hyphenation, ..
        } = source.style;
        let cutting = [source.is_rich, wrap, hyphenation.is_some()];
        Continuing {
            way,
            source: text.and(&cutting.map(u8::from)),
            is_divided: self.portion.is_some(),
            number: self.face_number(source),
        }
    }

    /// Such as "2 of 3", unless the layout prints that itself.
    fn face_number(&mut self, source: &Source) -> Option<Paragraph> {
        let portion = self.portion.filter(|_| !self.numbers_faces)?;
        let deck = self.context.deck;
        let least = pt(if deck.large_print { 18.0 } else { 6.0 });
        let look = Look {
            scale: Some((least / portion.type_size).clamp(NUMBER_SCALE, 1.0)),
            ..Look::default()
        };
        let style = Style {
            named: vec![0],
            ..Style::default()
        };
        let words = Inline::Text(deck.words.part(portion.part, portion.parts), style);
        Some(self.paragraph(&[words], source, &[look]))
    }
}

//! Shapes the words of a text item: as one paragraph, as rich text, or as text that continues.

use super::Resolver;
use crate::deck::{Continue, Item, Prop, TextProps};
use crate::diag::{Span, error, note};
use crate::frame::Fingerprint;
use crate::geom::{Length, pt};
use crate::layout::card::portion::Continuing;
use crate::layout::card::rich::RichText;
use crate::layout::card::text::Prose;
use crate::layout::text::{Look, Paragraph, TextStyle};
use crate::source::markup::rich::Rich;
use crate::source::markup::{Inline, Style};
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
        let &Source {
            text,
            span,
            written,
            ..
        } = source;
        let markup = &self.card.markup;
        let has_markup = self.get(&props.markup, scope).unwrap_or(true);
        let mut looks = Vec::new();
        if has_markup {
            looks = self.looks(text, span, written, scope);
        }
        let mut rich = if has_markup && source.is_rich {
            markup.parse_rich(text)
        } else {
            let inlines = if has_markup {
                self.note_unheeded_markup(text, span);
                markup.parse(text)
            } else {
                vec![Inline::plain(text)]
            };
            if !source.continues || self.portion.is_none() {
                return Prose::Plain(self.paragraph(&inlines, source, &looks));
            }
            Rich::plain(inlines)
        };
        if let Some(tag) = &rich.unheeded {
            let fault = note!("a text holds a tag that is not obeyed, and prints as typed");
            let hint = format!("remove `{tag}`, or write its < as &lt;. A picture goes in `art`");
            self.faults.push(fault.at(span).hint(hint));
        }

        rich.turn_markers();
        let mut paragraphs = Vec::with_capacity(rich.texts.len());
        for inlines in &rich.texts {
            paragraphs.push(self.paragraph(inlines, source, &looks));
        }
        let gap = self.get(&props.paragraph_gap, scope);
        let gap = gap.map_or(PARAGRAPH_GAP, |gap| gap.of(written) / written);
        let mut shaped = RichText::new(rich.blocks, paragraphs, gap.max(0.0), rich.is_rtl);
        if let Some(portion) = self.portion
            && source.continues
        {
            shaped.resume(portion.from);
        }
        Prose::Rich(shaped)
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
        let fault = error!("two texts of one face have `continue`").at(&item.span);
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

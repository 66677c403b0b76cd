//! Gathers the words of one paragraph, in the styles that are open.

use crate::markup::element::TagEffect;
use crate::markup::{Inline, ScriptPosition};

/// Tags inside this many others have no effect. It keeps the work linear.
const MOST_EFFECTS: usize = 64;

/// The paragraph that is being read.
#[derive(Default)]
pub struct InlineBuilder {
    inlines: Vec<Inline>,
    /// The effects that are open, each with the place of the mark that started it.
    effects: Vec<(usize, TagEffect)>,
    /// Their combined effect.
    effect: TagEffect,
    /// The named styles of the last text.
    last_named: Vec<usize>,
    /// Whether a space that can collapse would be seen here.
    takes_space: bool,
    /// Inside a field of an Anki note: how many of the effects were open before it.
    outside_field: Option<usize>,
}

impl InlineBuilder {
    /// Whether there are no words yet.
    pub fn is_empty(&self) -> bool {
        self.inlines.is_empty()
    }

    /// The words so far, without a last line break or the spaces at their end.
    pub fn take(&mut self) -> Vec<Inline> {
        self.trim_end();
        if let Some(Inline::Text(text, _)) = self.inlines.last_mut()
            && text.ends_with('\n')
        {
            text.pop();
            self.trim_end();
        }
        self.takes_space = false;
        self.last_named.clear();
        std::mem::take(&mut self.inlines)
    }

    fn trim_end(&mut self) {
        while let Some(Inline::Text(text, _)) = self.inlines.last_mut() {
            text.truncate(text.trim_end_matches([' ', '\t']).len());
            if !text.is_empty() {
                break;
            }
            self.inlines.pop();
        }
    }

    /// With `collapses`, any run of spaces and new lines is one space, unless a tag keeps them.
    pub fn add(&mut self, text: &str, collapses: bool) {
        if !collapses || self.effect.keeps_spaces {
            let is_leading_break = self.effect.keeps_spaces && self.is_empty() && text == "\n";
            return self.push(if is_leading_break { "" } else { text });
        }
        for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 && self.takes_space {
                self.push(" ");
            }
            self.push(word);
        }
    }

    /// Starts a new line of the paragraph.
    pub fn break_line(&mut self) {
        self.trim_end();
        self.push("\n");
    }

    fn push(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.takes_space = !text.ends_with([' ', '\n']);
        self.last_named.clone_from(&self.effect.style.named);
        let mut text = std::borrow::Cow::from(text);
        // Anki's editor writes these for plain spaces, and a card is too narrow to honour them.
        if self.outside_field.is_some() && text.contains('\u{a0}') {
            text = text.replace('\u{a0}', " ").into();
        }
        match self.inlines.last_mut() {
            Some(Inline::Text(last, style)) if *style == self.effect.style => last.push_str(&text),
            _ => (self.inlines).push(Inline::Text(text.into(), self.effect.style.clone())),
        }
    }

    /// An icon takes the style of the text before it. If that is wrong, an empty text goes between.
    pub fn add_icon(&mut self, name: &str) {
        if self.last_named != self.effect.style.named {
            self.last_named.clone_from(&self.effect.style.named);
            let style = self.effect.style.clone();
            self.inlines.push(Inline::Text(String::new(), style));
        }
        self.inlines.push(Inline::Icon(name.to_owned()));
        self.takes_space = true;
    }

    /// Applies `effect` until it is ended by its `id`.
    pub fn start_effect(&mut self, id: usize, effect: TagEffect) {
        if effect == TagEffect::default() || self.effects.len() == MOST_EFFECTS {
            return;
        }
        // Text is raised or lowered only once, and a power of a power must not read as a product.
        match effect.style.script {
            _ if self.effect.style.script == ScriptPosition::Level => {}
            ScriptPosition::Raised => self.push("^"),
            ScriptPosition::Lowered => self.push("_"),
            ScriptPosition::Level => {}
        }
        self.effects.push((id, effect));
        self.combine();
    }

    /// Ends the effect that was started with this `id`, if it is open.
    pub fn end_effect(&mut self, id: usize) {
        let outer = self.outside_field.unwrap_or(0);
        let mut inner = self.effects[outer..].iter();
        if let Some(index) = inner.rposition(|(own, _)| *own == id) {
            self.effects.remove(outer + index);
            self.combine();
        }
    }

    /// Starts a field of an Anki note, whose tags cannot end the effects round it.
    pub fn enter_field(&mut self) {
        self.outside_field = Some(self.effects.len());
    }

    /// Ends the field and its effects.
    pub fn leave_field(&mut self) {
        self.effects
            .truncate(self.outside_field.take().unwrap_or(0));
        self.combine();
    }

    fn combine(&mut self) {
        self.effect = TagEffect::default();
        for (_, effect) in &self.effects {
            self.effect.style.add(&effect.style);
            self.effect.keeps_spaces |= effect.keeps_spaces;
        }
    }
}

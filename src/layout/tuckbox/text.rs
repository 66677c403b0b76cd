//! Sets the words of a box to fit their panels, and says so when some cannot be.

use super::design::BoxColors;
use crate::base::color::Color;
use crate::base::diag::{Hint, Report, Setting, hint, note, warning};
use crate::base::geom::{Length, Size, pt, rect, size};
use crate::fonts::Family;
use crate::frame::{Frame, Item, with_text_as_outlines};
use crate::layout::Context;
use crate::layout::lettering::{Lettering, centred};
use crate::layout::ornament::Badge;
use crate::layout::rules::RulesStyle;
use crate::layout::text::{TextStyle, recolor};
use crate::markup::{Inline, reads_rtl};

/// Words that a box can do without are left off rather than set smaller than this.
const READABLE: Length = pt(6.5);
/// No type on a box is smaller than this.
const LEAST: Length = pt(5.0);

/// Sets words in the deck's fonts.
pub struct BoxTypesetter<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub colors: BoxColors,
    pub report: &'a Report,
}

impl BoxTypesetter<'_, '_> {
    fn least_readable(&self) -> Length {
        if self.context.deck.large_print {
            RulesStyle::LEAST_LARGE
        } else {
            READABLE
        }
    }

    /// Body type for words that are left off unless they are easy to read.
    pub fn optional(&self, largest: Length, color: Color) -> Lettering {
        let least = self.least_readable();
        let is_large = self.context.deck.large_print;
        let mut style = TextStyle::new(Family::BODY.with_plain_zero(!is_large));
        style.bold_for_italic = is_large;
        Lettering {
            style,
            largest: largest.max(least),
            least,
            leading: 1.2,
            color,
        }
    }

    /// Body type for words that shrink as far as they must.
    pub fn required(&self, largest: Length, color: Color) -> Lettering {
        Lettering {
            least: LEAST,
            ..self.optional(largest, color)
        }
    }

    /// The same as `required`, in the font of titles.
    pub fn heading(&self, largest: Length, color: Color) -> Lettering {
        let mut style = RulesStyle::themed(self.context).heading(1).text;
        style.family = style.family.with_plain_zero(!self.context.deck.large_print);
        Lettering {
            style,
            leading: 1.05,
            ..self.required(largest, color)
        }
    }

    /// `None` if there are no words, or no room for them.
    pub fn text(&mut self, text: &str, lettering: Lettering, room: Size) -> Option<Frame> {
        if text.trim().is_empty() {
            return None;
        }
        self.styled(&[Inline::plain(text)], lettering, room)
    }

    /// `None` if there is no room for the words.
    pub fn styled(&mut self, words: &[Inline], lettering: Lettering, room: Size) -> Option<Frame> {
        let frame = lettering.fit(words, room, self.context)?;
        // Only a warning, since the rest of the box is still of use.
        for fault in self.context.paragraph(words, lettering.style).faults {
            let lack = warning!(BoxText, "{}, which the box leaves out", fault.message);
            let hint = "name a font that has them in [fonts], as fallback = [\"NAME\"]";
            self.report
                .push(lack.at(&self.context.deck.name_span).hint(hint));
        }
        Some(frame)
    }

    /// The game's name, with a shadow where the ground is dark. It keeps to one line while its type
    /// is `unwrapped` or more, and a word is split only as a last resort.
    pub fn name(&mut self, largest: Length, unwrapped: Length, room: Size) -> Option<Frame> {
        let deck = self.context.deck;
        let ground = self.colors.ground;
        let mut wrapped = self.heading(largest, ground.ink());
        wrapped.style.split_beyond = room.w / READABLE;
        let mut one_line = self.heading(largest, ground.ink());
        one_line.style.wrap = false;
        one_line.least = unwrapped.max(self.least_readable());

        let mut name = self
            .text(&deck.name, one_line, room)
            .or_else(|| self.text(&deck.name, wrapped, room))?;
        if ground.ink() == Color::WHITE && !deck.large_print {
            let mut letters = name.items.clone();
            recolor(&mut letters, ground.mix(Color::BLACK, 0.55));
            let drop = name.size.h.min(name.size.w / 3.0) * 0.025;
            let outlines = with_text_as_outlines(&letters).into_iter();
            let shadow = outlines.map(|item| item.moved(drop * 0.6, drop));
            name.items.splice(0..0, shadow);
        }
        Some(name)
    }

    /// Notes that the box has no room for these `words`.
    pub fn report_no_room(&self, words: &str, hint: impl Into<Hint>) {
        let fault = note!(BoxText, "the box has no room for {words}");
        let fault = fault.at(&self.context.deck.name_span);
        self.report.push(fault.hint(hint));
    }

    /// Notes that it has no room for the game's name on these `panels`.
    pub fn report_long_name(&self, panels: &str) {
        let hint = if self.context.deck.is_titled {
            hint!["give a shorter one with ", Setting::Title]
        } else {
            "shorten `name`".into()
        };
        self.report_no_room(&format!("the name on its {panels}"), hint);
    }

    /// Each fact on a badge: in one row if they can be read so, or else in as many as `room` has.
    pub fn badges(&mut self, facts: &[String], largest: Length, room: Size) -> Option<Frame> {
        let readable = self.optional(largest, self.colors.deep);
        for em in readable.sizes() {
            let row = size(room.w, em * 2.0);
            if let Some(badges) = self.badges_at(facts, em, row)
                && badges.size.h.fits(room.h)
            {
                return Some(badges);
            }
        }
        let mut sizes = self.required(readable.least, readable.color).sizes();
        sizes.find_map(|em| self.badges_at(facts, em, room))
    }

    fn badges_at(&mut self, facts: &[String], em: Length, room: Size) -> Option<Frame> {
        let BoxColors { ground, deep, .. } = self.colors;
        let mut lettering = self.optional(em, deep);
        lettering.largest = em;
        lettering.least = em;
        lettering.style.bold = true;
        let mut labels = Vec::new();
        for fact in facts {
            let line = size(room.w - em, em * lettering.leading);
            labels.push(self.styled(&[Inline::plain(fact)], lettering, line)?);
        }

        let widths = Vec::from_iter(labels.iter().map(|label| label.size.w));
        let is_rtl = reads_rtl(&facts.concat(), &self.context.deck.language) == Some(true);
        let height = em * (lettering.leading + Badge::PADDING * 2.0);
        let mut top = Length::ZERO;
        let mut items: Vec<Item> = Vec::new();
        for row in Badge::rows(&widths, em, room.w) {
            let last = row.last()?;
            let spare = (room.w - last.start - last.width) / 2.0;
            for badge in &row {
                let mut area = rect(spare + badge.start, top, badge.width, height);
                if is_rtl {
                    area.x = room.w - area.right();
                }
                items.push(Badge::shape(area, em, ground, deep));
                items.push(centred(labels[badge.fact].clone(), area));
            }
            top += height + em * Badge::GAP;
        }
        let whole = size(room.w, top - em * Badge::GAP);
        whole.h.fits(room.h).then(|| Frame::new(whole, items))
    }
}

//! Gathers lines into paragraphs, across columns and pages, and finds which are headings.

use super::flow::{FlowLine, LineStep};
use super::lines::{PageLine, SYMBOL};
use crate::convert::lists::ListMarker;
use crate::markup::Inline;

/// Lines that are read as one.
pub struct FlowParagraph {
    /// Never empty.
    pub lines: Vec<FlowLine>,
    /// The number of the page that its last line is on.
    pub page: usize,
}

impl FlowParagraph {
    fn first(&self) -> &PageLine {
        &self.lines[0].line
    }

    fn last(&self) -> &FlowLine {
        &self.lines[self.lines.len() - 1]
    }

    /// Whether `next`, which is read straight after it, is more of it.
    pub fn is_continued_by(&self, next: &FlowLine, body_size: f64) -> bool {
        let (last, line) = (self.last(), &next.line);
        if last.line.is_aside != line.is_aside && next.step != LineStep::Next {
            return false;
        }
        if next.step == LineStep::Beside {
            let is_number = last.line.text.len() < 4 && line.size > body_size * 1.14;
            let is_label = is_number
                || (last.line.word_count() == 1
                    && line.word_count() > 3
                    && line.size < body_size * 1.14);
            let is_value = !line.text.contains(char::is_alphabetic);
            return self.lines.len() == 1
                && (is_label || is_value || last.line.text.ends_with(':'));
        }
        let runs_on = next.step == LineStep::Next
            && line.starts_in_lower_case()
            && last.line.word_count() > 5;
        if !(last.line.has_size_of(line) || runs_on) || last.line.has_leader() {
            return false;
        }
        // Whether the next word would have fitted, with this many ems to spare.
        let first_word = line.text.split(' ').next().unwrap_or_default();
        let word_width =
            line.rect.width() * first_word.len() as f64 / line.text.len().max(1) as f64;
        let is_short = |spare: f64| last.room > word_width + line.size * spare;
        let is_ended = last.line.ends_sentence();
        let is_next = next.step == LineStep::Next;
        match line.marker() {
            None => {}
            // A dash or a number may start a line in the middle of a sentence.
            Some(ListMarker::Bullet | ListMarker::Dash) if !line.text.starts_with(['–', '—']) =>
            {
                return false;
            }
            Some(_) if is_ended || is_short(3.0) || next.indent < last.indent - line.size * 0.5 => {
                return false;
            }
            Some(_)
                if self.lines.len() == 1
                    && self.first().marker().is_some()
                    && next.indent < last.indent + 1.0 =>
            {
                return false;
            }
            Some(_) => return is_next,
        }
        if is_next && last.line.text.ends_with(',') && !is_short(4.0) {
            return true;
        }
        let paragraph = |line: &PageLine| line.tag.as_ref().map(|tag| tag.paragraph);
        let is_same_tag = paragraph(&last.line)
            .zip(paragraph(line))
            .map(|(a, b)| a == b);
        if line.starts_in_lower_case() {
            let is_list = is_short(12.0) && last.line.word_count() < 4 && line.word_count() < 4;
            let is_apart =
                is_same_tag == Some(false) && is_short(1.0) && (is_ended || line.word_count() < 3);
            let is_after_heading = last.line.is_bold && !line.is_bold && is_short(1.0);
            let is_label = !is_next && line.word_count() == 1 && !line.ends_sentence();
            return !is_list
                && !is_label
                && !is_apart
                && !is_after_heading
                && (!is_ended || (is_next && !is_short(1.0)));
        }
        // A list of what is in the box needs no bullets, nor does one of ticks and crosses.
        let is_count = |line: &PageLine| {
            line.text.starts_with(
                |c: char| matches!(c, '0'..='9' | '+' | '−' | SYMBOL | '\u{2190}'..='\u{2bff}'),
            ) && line.marker().is_none()
        };
        if is_same_tag == Some(false) || (is_count(line) && is_count(self.first())) {
            return false;
        }
        if line.size > body_size * 1.15 && last.line.family == line.family && !is_ended {
            let down = line.baseline - last.line.baseline;
            return next.step != LineStep::Away && down < line.size * 1.45;
        }
        if !is_next {
            return next.step == LineStep::Away
                && self.breaks_off()
                && !line.is_bold
                && line.word_count() > 3;
        }
        let is_hanging = self.lines.len() == 1;
        let shift = (next.indent - last.indent) / line.size;
        let is_indented = shift.abs() > 0.6 && !is_hanging;
        let starts_bold = matches!(line.words.first(), Some(Inline::Text(_, style)) if style.bold);
        let is_after_heading = last.line.is_bold && !starts_bold && is_short(0.5);
        let is_restyled = line.is_bold && !last.line.is_bold;
        !(is_short(if is_ended { 1.0 } else { 4.0 })
            || is_after_heading
            || (is_ended && (is_indented || is_restyled)))
    }

    /// Whether it stops at the end of a full line, in the middle of a sentence.
    pub fn breaks_off(&self) -> bool {
        let FlowLine { line, room, .. } = self.last();
        let is_open = line
            .text
            .ends_with(|c: char| c.is_alphabetic() || c == ',' || c == '-');
        let widest = self
            .lines
            .iter()
            .rev()
            .skip(1)
            .take(3)
            .map(|it| it.line.rect.width())
            .reduce(f64::max);
        let room = widest.map_or(*room, |width| room.min(width - line.rect.width()));
        is_open && room < line.size * 6.0 && line.word_count() > 3
    }

    /// Whether `next` is the rest of it, in another column or on a later `page`.
    pub fn is_resumed_by(&self, next: &FlowLine, page: usize) -> bool {
        let (last, line) = (&self.last().line, &next.line);
        let is_overleaf = page == self.page + 1 && next.step != LineStep::Next;
        let is_further_up = page == self.page
            && next.step == LineStep::Away
            && self.lines.len() > 1
            && line.baseline < last.baseline;
        (is_overleaf || is_further_up)
            && line.starts_in_lower_case()
            && self.breaks_off()
            && last.has_size_of(line)
            && last.is_aside == line.is_aside
    }

    /// Where it starts in its column. A first line may be indented, but a marker hangs.
    pub fn indent(&self) -> f64 {
        let own = self
            .lines
            .iter()
            .enumerate()
            .take_while(|(index, it)| *index == 0 || it.step == LineStep::Next);
        match self.first().marker() {
            Some(_) => self.lines[0].indent,
            None => own.map(|(_, it)| it.indent).fold(f64::MAX, f64::min),
        }
    }

    /// How prominent it is, if it is a heading: its size in half points, and more for bold.
    pub fn heading_rank(&self, body: &BodyType) -> Option<u32> {
        let (first, last) = (self.first(), &self.last().line);
        let words: usize = self.lines.iter().map(|it| it.line.word_count()).sum();
        let letters = || first.text.chars().filter(|c| c.is_alphabetic());
        let is_sentence = last.text.ends_with(['.', ',', ';', '”']) || first.starts_in_lower_case();
        let is_bold = self.lines.iter().all(|it| it.line.is_bold);
        let is_set_off =
            is_bold || (first.family != body.family && self.lines.len() == 1 && words <= 6);
        let is_tagged = first.tag.as_ref().is_some_and(|tag| tag.is_heading);
        let scale = first.size / body.size;
        let is_heading = (is_tagged && words <= 20)
            || (scale > 1.14 && words <= if is_sentence { 6 } else { 14 })
            || (scale > 0.95
                && is_set_off
                && words <= 9
                && !is_sentence
                && !matches!(first.marker(), Some(ListMarker::Bullet | ListMarker::Dash)));
        let can_be =
            letters().count() > 1 && !first.is_aside && !first.is_turned && !last.has_leader();
        (is_heading && can_be).then(|| first.size.round() as u32 * 2 + u32::from(is_bold))
    }
}

/// The type of the running text.
pub struct BodyType {
    pub size: f64,
    pub family: u64,
}

/// Three headings of one rank with nothing between them are a list or some labels.
pub fn demote_empty_headings(ranks: &mut [Option<u32>]) {
    for run in ranks
        .chunk_by_mut(|a, b| a == b)
        .filter(|run| run.len() > 2)
    {
        run.fill(None);
    }
}

/// The level of each rank of heading, from 2 to 4. A rank that is used once, as on a cover, pushes
/// no other down.
pub fn heading_levels(mut ranks: Vec<u32>) -> impl Fn(u32) -> u8 {
    ranks.sort_unstable();
    let usual = ranks
        .chunk_by(|a, b| a == b)
        .filter(|same| same.len() > 2.min(ranks.len() / 6));
    let usual = Vec::from_iter(usual.map(|same| same[0]));
    move |rank| 2 + usual.iter().filter(|other| **other > rank).count().min(2) as u8
}

//! Lists, with bullets or numbers that hang beside their items.

use super::band::{Band, Keep};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::Span;
use crate::base::geom::Length;
use crate::frame::StructureRole;
use crate::layout::flow::{HangingList, list_label};
use crate::markup::{List, cell_text, reads_rtl};

impl Typesetter<'_, '_> {
    /// A list in another script than the rest has its labels on its own side.
    pub fn list(&mut self, list: &List, span: &Span, mut column: RulesColumn) -> Vec<Band> {
        let outer_rtl = self.rtl;
        let words = String::from_iter(list.items.iter().map(|item| cell_text(&item.blocks)));
        self.rtl = reads_rtl(&words, &self.context.deck.language).unwrap_or(outer_rtl);
        if self.rtl != outer_rtl {
            column.indent = Length::ZERO;
        }
        let bands = self.items(list, span, column);
        self.rtl = outer_rtl;
        bands
    }

    fn items(&mut self, list: &List, span: &Span, column: RulesColumn) -> Vec<Band> {
        let ordered = list.first_number.is_some();
        let column = self.nested(column, StructureRole::List { ordered });

        let mut setting = self.style.body();
        setting.color = self.style.accent;
        setting.text.bold = !self.style.is_large;
        // Where there is room for indents that show the depth, every bullet is the same.
        let is_narrow = self.is_narrow(column);
        let depth = if is_narrow { column.depth } else { 0 };
        let label = |index| list_label(list, index, depth, self.rtl);
        let labels = Vec::from_iter((0..list.items.len()).map(label));
        let mut widest = Length::ZERO;
        for label in &labels {
            widest = widest.max(self.widths(label, setting).most);
        }
        let em = self.style.size;
        let gap = em * if is_narrow { 0.35 } else { 0.55 };
        let hanging = HangingList::new(self.lane(column), widest, gap, em);

        let mut bands = Vec::new();
        for (item, label) in list.items.iter().zip(&labels) {
            let place = self.nested(column, StructureRole::ListItem);
            let label_place = self.nested(place.in_lane(hanging.label), StructureRole::Label);
            let label = self.text(label, setting, span, label_place);
            let mut body_place = self.nested(place.in_lane(hanging.item), StructureRole::ListBody);
            body_place.indent = column.indent + column.width - hanging.item.width;
            body_place.depth += 1;
            let body = self.blocks(&item.blocks, body_place);

            let mut own = with_label(label, body, hanging.shares_line);
            if let Some(first) = own.first_mut() {
                first.space_before = self.style.paragraph_gap() * 0.35;
            }
            bands.extend(own);
        }
        bands
    }
}

fn with_label(mut label: Vec<Band>, mut body: Vec<Band>, shares_line: bool) -> Vec<Band> {
    if shares_line
        && let [line] = label.as_mut_slice()
        && let Some(first) = body.first_mut()
        && !first.is_outdented
    {
        if first.flexible.is_some() {
            let keep = first.keep;
            let row = Band::row(vec![label, vec![std::mem::take(first)]]);
            *first = Band { keep, ..row };
            return body;
        }
        first.items.splice(0..0, line.items.drain(..));
        first.height = first.height.max(line.height);
        return body;
    }
    if !body.is_empty() {
        Band::keep_with_next(&mut label, Keep::Heading);
    }
    label.extend(body);
    label
}

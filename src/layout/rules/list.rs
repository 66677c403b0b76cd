//! Lists, with bullets or numbers that hang beside their items.

use super::band::Band;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::Span;
use crate::base::geom::Length;
use crate::frame::StructureRole;
use crate::layout::flow::{HangingList, list_label};
use crate::markup::{List, cell_text, reads_rtl};

impl Typesetter<'_, '_> {
    /// A list in another script than the rest has its labels on its own side.
    pub fn list(&mut self, list: &List, span: &Span, column: RulesColumn) -> Vec<Band> {
        let outer_rtl = self.rtl;
        let words = String::from_iter(list.items.iter().map(|item| cell_text(&item.blocks)));
        self.rtl = reads_rtl(&words, &self.context.deck.language).unwrap_or(outer_rtl);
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
        // A page has room for indents that show the depth, so every bullet is the same.
        let label = |index| list_label(list, index, 0, self.rtl);
        let labels = Vec::from_iter((0..list.items.len()).map(label));
        let mut widest = Length::ZERO;
        for label in &labels {
            widest = widest.max(self.widths(label, setting).most);
        }
        let em = self.style.size;
        let hanging = HangingList::new(self.lane(column), widest, em * 0.55, em);

        let mut bands = Vec::new();
        for (item, label) in list.items.iter().zip(&labels) {
            let place = self.nested(column, StructureRole::ListItem);
            let label_place = self.nested(place.in_lane(hanging.label), StructureRole::Label);
            let label = self.text(label, setting, span, label_place);
            let body_place = self.nested(place.in_lane(hanging.item), StructureRole::ListBody);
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
    {
        first.items.splice(0..0, line.items.drain(..));
        first.height = first.height.max(line.height);
        return body;
    }
    label.extend(body);
    label
}

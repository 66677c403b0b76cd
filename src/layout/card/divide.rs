//! Divides a text that does not fit among several faces, all in one size of type.
//!
//! The size is found by trials, which arrange each face but paint nothing. Each face starts from a
//! place in the text and not from a line number, since faces may differ in width.

use super::portion::{Division, Overrun, Portion};
use super::resolve::Resolver;
use super::rich::TextCursor;
use super::text::largest_size;
use super::{Drawing, Order, arrange, draw};
use crate::base::diag::{Result, error};
use crate::base::geom::Length;
use crate::base::limits;
use crate::deck::Continue;
use crate::layout::Context;
use crate::source::Value;

/// The faces after the first, and where the deck wants them.
#[derive(Clone)]
pub struct Further<T> {
    pub faces: Vec<T>,
    pub way: Continue,
}

/// If `first` has a text that overruns and may continue, draws it again as the first of several
/// faces. Where that cannot be done, the text's overflow error is reworded to say why.
pub fn divide(
    context: &mut Context,
    spec: Order,
    base: &Value,
    first: &mut Drawing,
) -> Option<Further<Drawing>> {
    let overrun = first.overrun?;
    let mut divider = Divider {
        context,
        spec,
        base,
    };
    match divider.best(overrun) {
        Ok(portions) => {
            let mut faces = (portions.into_iter())
                .filter_map(|portion| draw(context, spec.for_portion(portion), base));
            *first = faces.next()?;
            Some(Further {
                faces: faces.collect(),
                way: overrun.way,
            })
        }
        Err(fault) => {
            let overflow = &mut first.faults[overrun.fault];
            overflow.message = fault.message;
            overflow.hint = fault.hint;
            overflow.is_runaway = fault.is_runaway;
            None
        }
    }
}

struct Divider<'a, 'c> {
    context: &'a mut Context<'c>,
    spec: Order<'a>,
    base: &'a Value,
}

impl Divider<'_, '_> {
    /// As few faces as the floor allows, in the largest type that needs no more.
    fn best(&mut self, overrun: Overrun) -> Result<Vec<Portion>> {
        // A layout can read the number of faces, and may then need more than were counted.
        let mut parts = 2;
        loop {
            parts = self.portions(overrun.floor, parts, limits::FACES)?.len();
            let divide = |size| self.portions(size, parts, parts).ok();
            if let Some(portions) = largest_size(overrun.floor, overrun.size, divide) {
                return Ok(portions);
            }
        }
    }

    /// Divides the text among `parts` faces, and more up to `most` if text is left.
    fn portions(&mut self, type_size: Length, parts: usize, most: usize) -> Result<Vec<Portion>> {
        let mut portions = Vec::with_capacity(parts);
        let mut from = Some(TextCursor::default());
        let mut first_source = None;
        while from.is_some() || portions.len() < parts {
            let part = portions.len() + 1;
            if part > most {
                let fault = error!(
                    Overflow,
                    "overflow: the text needs more than the limit of {most} faces"
                );
                let hint =
                    "shorten it, use a larger card, or give it more room where card.part > 1";
                return Err(fault.hint(hint).runaway());
            }
            let portion = Portion {
                part,
                parts: if part > parts { part + 1 } else { parts },
                from,
                type_size,
            };
            let division = self.try_face(portion).transpose()?;
            let is_same_text =
                |own: &Division| *first_source.get_or_insert(own.source) == own.source;
            let Some(division) = division.filter(is_same_text) else {
                let fault = error!(
                    Overflow,
                    "overflow: the text has nowhere to continue on face {part}"
                );
                let hint = "an item with `continue` must print the same text whatever card.part is";
                return Err(fault.hint(hint));
            };
            from = division.rest;
            portions.push(portion);
        }
        Ok(portions)
    }

    /// How much of the text a face holds. `None` if the face does not print it.
    fn try_face(&mut self, portion: Portion) -> Option<Result<Division>> {
        let spec = self.spec.for_portion(portion);
        let layout = spec.layout(self.context.deck)?;
        let resolver = Resolver::new(self.context, spec, layout, self.base);
        let side = resolver.resolve(&layout.tight_lets);
        let node = side.nodes.iter().find(|node| node.has_divided_text())?;
        let (text, room) = arrange::divided_text(node, node.place(spec.size.rect()))?;
        text.division(room)
    }
}

//! Divides a text that does not fit among several faces, all in one size of type.
//!
//! The size is found by trials, which arrange each face but paint nothing. Each face starts from a
//! place in the text and not from a line number, since faces may differ in width.

use rustc_hash::FxHashMap;

use super::portion::{Overrun, Portion};
use super::resolve::{CardItem, Resolver};
use super::rich::TextCursor;
use super::text::{TextBlock, largest_size};
use super::{PaintedSide, SideSpec, arrange, draw};
use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Size};
use crate::base::limits;
use crate::deck::Continue;
use crate::layout::Context;
use crate::source::Value;

/// The faces after the first, and where the deck wants them.
#[derive(Clone)]
pub struct FurtherFaces<T> {
    pub faces: Vec<T>,
    pub way: Continue,
}

/// If `first` has a text that overruns and may continue, draws it again as the first of several
/// faces. Where that cannot be done, the text's overflow error is reworded to say why.
pub fn divide(
    context: &mut Context,
    spec: SideSpec,
    base: &Value,
    first: &mut PaintedSide,
) -> Option<FurtherFaces<PaintedSide>> {
    let overrun = first.overrun?;
    let mut divider = Divider {
        context,
        spec,
        base,
        resolved: FxHashMap::default(),
    };
    match divider.best(overrun) {
        Ok(portions) => {
            let mut faces = (portions.into_iter())
                .filter_map(|portion| draw(context, spec.for_portion(portion), base));
            *first = faces.next()?;
            Some(FurtherFaces {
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
    spec: SideSpec<'a>,
    base: &'a Value,
    /// The top-level item that holds the text, by the face's number and, if the layout reads it,
    /// the number of faces. Trials reuse it, since no template can read the type size.
    resolved: FxHashMap<(usize, Option<usize>), CardItem<'c>>,
}

impl Divider<'_, '_> {
    /// As few faces as the floor allows, in the largest type that needs no more.
    fn best(&mut self, overrun: Overrun) -> Result<Vec<Portion>> {
        // A layout can read the number of faces, and may then need more than were counted.
        let mut parts = 2;
        loop {
            parts = self.portions(overrun.floor, parts, limits::FACES)?.len();
            // At the floor, less than one face is left empty, and area grows with the square of the
            // size. So `guess` is nearly always too large, and sizes above it are seldom tried.
            let growth = (parts as f32 / (parts - 1) as f32).sqrt();
            let guess = overrun.size.min(overrun.floor * growth);
            let mut divide = |size| self.portions(size, parts, parts).ok();
            let mut best = largest_size(overrun.floor, guess, &mut divide);
            if guess < overrun.size && best.as_ref().is_some_and(|it| it[0].type_size == guess) {
                best = largest_size(overrun.floor, overrun.size, divide);
            }
            if let Some(portions) = best {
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
            let face = self.arrange(portion).filter(|(text, _)| {
                let source = text.divided().map(|own| own.source);
                *first_source.get_or_insert(source) == source
            });
            let Some(divided) = face.and_then(|(text, room)| text.divide(room)) else {
                let fault = error!(
                    Overflow,
                    "overflow: the text has nowhere to continue on face {part}"
                );
                let hint = "an item with `continue` must print the same text whatever card.part is";
                return Err(fault.hint(hint));
            };
            from = divided?.1;
            portions.push(portion);
        }
        Ok(portions)
    }

    /// The text on one face, and the room that it gets. `None` if the face does not print it.
    fn arrange(&mut self, portion: Portion) -> Option<(&TextBlock, Size)> {
        let spec = self.spec.for_portion(portion);
        let layout = spec.layout(self.context.deck)?;
        let reads_parts = |name: &&str| matches!(*name, "parts" | "part_label");
        let parts = layout.part_names.iter().any(reads_parts);
        let key = (portion.part, parts.then_some(portion.parts));
        let mut node = self.resolved.remove(&key);
        if !(node.as_mut()).is_some_and(|node| node.set_portion(portion, self.context)) {
            let resolver = Resolver::new(self.context, spec, layout, self.base);
            let nodes = resolver.resolve(&layout.tight_lets).nodes;
            node = nodes.into_iter().find(CardItem::has_divided_text);
        }
        let node = self.resolved.entry(key).or_insert(node?);
        arrange::divided_text(node, node.place(spec.size.rect()))
    }
}

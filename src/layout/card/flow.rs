//! Divides a text that does not fit among several faces, all in one size of type.

use super::portion::{Outcome, Overrun, Portion};
use super::rich::Cursor;
use super::text::largest_size;
use super::{Drawing, Order, draw};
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
/// faces. Where that cannot be done, its error says why.
pub fn divide(
    context: &mut Context,
    order: Order,
    base: &Value,
    first: &mut Drawing,
) -> Option<Further<Drawing>> {
    let Some(Outcome::Overruns(overrun)) = first.outcome else {
        return None;
    };
    let mut divider = Divider {
        context,
        order,
        base,
    };
    match divider.best(overrun) {
        Ok(mut faces) => {
            *first = faces.remove(0);
            Some(Further {
                faces,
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
    order: Order<'a>,
    base: &'a Value,
}

impl Divider<'_, '_> {
    /// As few faces as the floor allows, in the largest type that needs no more.
    fn best(&mut self, overrun: Overrun) -> Result<Vec<Drawing>> {
        // A layout can read the number of faces, so they are drawn until that is right.
        let mut parts = 2;
        loop {
            let needed = self.faces(overrun.floor, parts, limits::FACES)?.len();
            if needed == parts {
                break;
            }
            parts = needed;
        }
        let fits = |size| self.faces(size, parts, parts).is_ok();
        let size = largest_size(overrun.floor, overrun.size, fits);
        self.faces(size.unwrap_or(overrun.floor), parts, parts)
    }

    /// Draws `parts` faces, and more up to `most` if text is left.
    fn faces(&mut self, type_size: Length, parts: usize, most: usize) -> Result<Vec<Drawing>> {
        let mut faces = Vec::new();
        let mut from = Some(Cursor::default());
        let mut first_source = None;
        while from.is_some() || faces.len() < parts {
            let part = faces.len() + 1;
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
            let order = Order {
                portion: Some(portion),
                ..self.order
            };
            let mut face = draw(self.context, order, self.base).unwrap_or_default();
            from = match face.outcome.take() {
                Some(Outcome::Stuck(fault)) => return Err(fault),
                Some(Outcome::Divided { rest, source })
                    if *first_source.get_or_insert(source) == source =>
                {
                    rest
                }
                _ => {
                    let fault = error!(
                        Overflow,
                        "overflow: the text has nowhere to continue on face {part}"
                    );
                    return Err(fault.hint(
                        "an item with `continue` must print the same text whatever card.part is",
                    ));
                }
            };
            faces.push(face);
        }
        Ok(faces)
    }
}

//! Plans the tuck box.

use super::{Cards, Exported};
use crate::build::{Content, Kind, Output};
use crate::diag::{Report, Result};
use crate::geom::Length;
use crate::layout::{sheet, tuckbox};
use crate::project::Project;

/// The sheet of a box for `cards`, each of this `thickness`.
pub fn lay_out(
    project: &Project,
    cards: &Cards,
    thickness: Length,
    options: &sheet::Options,
    _report: &Report,
) -> Result<Exported> {
    let tuckbox = tuckbox::draw(cards, thickness, options, &mut project.context())?;
    let kind = Kind::Tuckbox;
    let advice = format!(
        "{}, on {}: {} inside, and {} deep for cards of {thickness}. Print at 100%.",
        kind.file_name(),
        options.paper,
        tuckbox.inside,
        tuckbox.depth
    );
    let document = project.document("box", vec![tuckbox.page.into()]);
    Ok(Exported {
        outputs: vec![Output::new(kind, Content::Pdf(document))],
        advice,
    })
}

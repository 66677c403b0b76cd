//! The rules travel alone, so a link works only to the web, to mail or to one of their headings.

use std::sync::Arc;

use crate::base::diag::{Report, warning};
use crate::markup::{Block, Inline, uri};

/// Makes each of the block's links a URI. A link that leads nowhere is set as plain text, with a
/// warning.
pub fn check(block: &mut Block, anchors: &[String], report: &Report) {
    for inline in block.kind.words_mut().into_iter().flatten() {
        let Inline::Text(_, style) = inline else {
            continue;
        };
        let Some(link) = style.link.take() else {
            continue;
        };
        style.link = match link.strip_prefix('#') {
            Some(name) => anchors.iter().any(|it| it == name).then(|| link.clone()),
            None => uri(&link).map(Arc::from),
        };
        if style.link.is_none() {
            let dead = warning!(
                BrokenLink,
                "the link to `{link}` leads nowhere, so it is set as plain text"
            );
            let hint = "link to a whole address after https:// or mailto:, or to a heading, as in \
                        #setting-up; there are no footnotes";
            report.push(dead.at(&block.span).hint(hint));
        }
    }
}

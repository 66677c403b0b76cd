//! What the rules add to Markdown: call-outs, page breaks, the widths of figures, the labels of
//! items and tables with no headings.

use crate::base::diag::{Result, error};
use crate::base::geom::{Extent, Length};
use crate::markup::{Block, BlockKind, CalloutKind, Inline};

/// The tone of a quotation whose source opens with a marker such as `> [!TIP]`.
pub fn callout_tone(source: &str) -> Option<CalloutKind> {
    let marked = source.trim_start().strip_prefix('>')?.trim_start();
    let (word, _) = marked.strip_prefix("[!")?.split_once(']')?;
    let is_named = |(name, _): &(&str, CalloutKind)| name.eq_ignore_ascii_case(word);
    Some(CalloutKind::WORDS.into_iter().find(is_named)?.1)
}

/// Takes the marker out of a call-out's first line, and makes the rest of that line bold.
pub fn make_label(block: &mut Block) {
    let BlockKind::Callout(_, blocks) = &mut block.kind else {
        return;
    };
    let Some(BlockKind::Paragraph(words)) = blocks.first_mut().map(|line| &mut line.kind) else {
        return;
    };
    if let Some(Inline::Text(first, _)) = words.first_mut()
        && let Some((_, rest)) = first.split_once(']')
    {
        *first = rest.trim_start().to_owned();
    }
    words.retain(|word| !matches!(word, Inline::Text(text, _) if text.is_empty()));
    words.iter_mut().for_each(Inline::embolden);
}

/// Whether a block of HTML is the comment `<!-- pagebreak -->`.
pub fn is_page_break(html: &str) -> bool {
    let squeezed: String = html.split_whitespace().collect();
    squeezed.eq_ignore_ascii_case("<!--pagebreak-->")
}

/// Markdown's tables must have a row of headings, so a blank one stands for none.
pub fn drop_blank_header(block: &mut Block) {
    if let BlockKind::Table(table) = &mut block.kind
        && table.has_header
        && table.rows.len() > 1
        && table.rows[0].iter().all(Vec::is_empty)
    {
        table.rows.remove(0);
        table.has_header = false;
    }
}

/// The value in a setting such as `{width=40mm}` that opens `text`, and the text after it.
pub fn split_setting<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let opened = text.strip_prefix('{')?.trim_start().strip_prefix(name)?;
    opened.trim_start().strip_prefix('=')?.split_once('}')
}

/// A figure's width: a length, or a share of the column.
pub fn width(written: &str) -> Result<Extent> {
    let width: Extent = written.trim().trim_matches('"').parse()?;
    if width.fixed < Length::ZERO || width.share < 0.0 || width == Extent::default() {
        let fault = error!(InvalidValue, "a figure cannot be `{written}` wide");
        return Err(fault.hint("write a width such as 40mm or 50%"));
    }
    Ok(width)
}

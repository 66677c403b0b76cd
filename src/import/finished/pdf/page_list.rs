//! Lists of pages, such as `2-9,12`.

use std::collections::BTreeSet;

use crate::base::diag::{Result, Setting, error, hint, plural};

/// The pages that `setting` names in a file of `count`. `9-` runs to the end.
pub fn parse(text: &str, count: usize, setting: Setting) -> Result<BTreeSet<usize>> {
    let mut pages = BTreeSet::new();
    for part in text.split(',') {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let last = if last.trim().is_empty() {
            Some(count)
        } else {
            number(last)
        };
        let Some((first, last)) = number(first).zip(last) else {
            let words = if setting == Setting::Backs {
                ", or `even`, `odd`, `fold` or `none`"
            } else {
                ""
            };
            let fault = error!(InvalidValue, "`{text:.60}` is not a list of pages");
            return Err(fault.hint(hint!["give ", setting, " pages such as `2-9,12`", words]));
        };
        if first == 0 || first > last || last > count {
            let (part, all) = (part.trim(), plural(count, "page"));
            let fault = error!(InvalidValue, "there is no page {part}: the PDF has {all}");
            return Err(fault.hint(hint![
                "give ",
                setting,
                format!(" pages from 1 to {count}, in order")
            ]));
        }
        pages.extend(first..=last);
    }
    Ok(pages)
}

/// Rising numbers, as `parse` reads them.
pub fn written(pages: impl IntoIterator<Item = usize>) -> String {
    let pages = Vec::from_iter(pages);
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(pages.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}

/// The value of `Setting::Backs` that names these among all the pages in use.
pub fn option(backs: BTreeSet<usize>, all: impl Iterator<Item = usize> + Clone) -> String {
    // Those words would name the pages that were left out between them too.
    let is_whole = all.clone().is_sorted_by(|a, b| a + 1 == *b);
    for (word, rest) in [("even", 0), ("odd", 1)] {
        if is_whole && backs == all.clone().filter(|it| it % 2 == rest).collect() {
            return word.into();
        }
    }
    written(backs)
}

/// "page 3" or "pages 1-2,9".
pub fn in_words(pages: impl IntoIterator<Item = usize>) -> String {
    let pages = Vec::from_iter(pages);
    let noun = if pages.len() == 1 { "page" } else { "pages" };
    format!("{noun} {}", written(pages))
}

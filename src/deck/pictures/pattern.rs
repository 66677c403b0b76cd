//! Finds the pictures, or other files, that a pattern in `from` stands for.

use super::{PICTURE_FORMATS, is_clutter, is_picture};
use crate::base::diag::{Report, Result, Span, error, list, note};
use crate::base::limits;
use crate::source::{Place, composed};

/// Each picture with its path from `home`. `pattern` is a path that may have `*`, `?` or `**` in
/// it. Other files that match get a note at `span`.
pub fn find_pictures(
    home: &Place,
    pattern: &str,
    span: &Span,
    report: &Report,
) -> Result<Vec<(String, Place)>> {
    let pattern = pattern.replace('\\', "/");
    let mut found = find_files(home, &pattern)?;
    found.retain(|(_, file)| !is_clutter(file) && !matches!(&*file.extension(), "toml" | "md"));
    let (pictures, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|(_, file)| is_picture(file));
    if !others.is_empty() {
        let names = list(others.iter().map(|(path, _)| path));
        let fault = note!(UnusedPicture, "no card is made for {names}");
        let hint = format!(
            "pictures are {PICTURE_FORMATS} files; \
                    a pattern such as \"photos/*.jpg\" picks only some"
        );
        report.push(fault.at(span).hint(hint));
    }
    if pictures.is_empty() {
        let fault = error!(MissingFile, "no pictures match `{pattern}`");
        return Err(fault.hint("paths start from the deck file's folder"));
    }
    Ok(pictures)
}

/// Each file that matches, with its path from `home`, in natural order.
pub fn find_files(home: &Place, pattern: &str) -> Result<Vec<(String, Place)>> {
    let mut found = Vec::new();
    let parts = Vec::from_iter(pattern.split(['/', '\\']));
    find(home, String::new(), &parts, &mut found, 0)?;
    Ok(found)
}

/// Adds the files under `prefix` that match `parts`, the rest of a pattern.
fn find(
    home: &Place,
    prefix: String,
    parts: &[&str],
    found: &mut Vec<(String, Place)>,
    depth: usize,
) -> Result<()> {
    let [part, rest @ ..] = parts else {
        return Ok(());
    };
    if depth > limits::NESTING {
        let fault = error!(Limit, "folders are nested too deep under `{prefix}`");
        return Err(fault.hint("look for a link that loops"));
    }
    if !part.contains(['*', '?', '[']) && !rest.is_empty() {
        return find(home, format!("{prefix}{part}/"), rest, found, depth);
    }
    let is_recursive = *part == "**";
    if is_recursive {
        let here = if rest.is_empty() { &["*"] } else { rest };
        find(home, prefix.clone(), here, found, depth)?;
    }
    let pattern = glob::Pattern::new(&composed(part)).map_err(|fault| {
        error!(InvalidValue, "bad pattern: {}", fault.msg)
            .hint("write one such as \"photos/*.jpg\"")
    })?;
    let any_case = glob::MatchOptions {
        case_sensitive: false,
        ..Default::default()
    };
    for child in home.join(&prefix).children()? {
        if !pattern.matches_with(&composed(&child.name()), any_case) {
            continue;
        }
        let path = format!("{prefix}{}", child.name());
        if child.is_folder() {
            let inside = if is_recursive { parts } else { rest };
            find(home, path + "/", inside, found, depth + 1)?;
        } else if !is_recursive && rest.is_empty() {
            found.push((path, child));
        }
    }
    Ok(())
}

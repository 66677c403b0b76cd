//! `include`: lays a deck file over the files of shared style that it names.

use super::Gallery;
use super::file::{DeckTable, check_format};
use crate::base::diag::{Report, Result, Span, error, list};
use crate::base::limits;
use crate::source::{Entry, Node, Place, Template, TomlTable};

/// The keys that an included file may set. The others belong to one game.
const SHARED: [&str; 11] = [
    "format", "include", "card", "editions", "fonts", "html", "icons", "layouts", "styles",
    "suits", "vars",
];

/// The deck file's table, merged over the files that it includes.
pub(super) fn resolve(root: Node, file: &Place, report: &Report) -> Node {
    let mut includer = Includer {
        home: file.parent(),
        has_art_folder: root.get("art_folder").is_some(),
        trail: vec![root.span.clone()],
        files_read: 0,
        report,
    };
    includer.resolve(root, "")
}

struct Includer<'a> {
    /// The deck's folder.
    home: Place,
    has_art_folder: bool,
    /// The deck file, and the includes that led from it to the one being read.
    trail: Vec<Span>,
    files_read: usize,
    report: &'a Report,
}

impl Includer<'_> {
    /// `folder` leads from the deck's folder to that of `own`. It is "" or ends in a slash.
    fn resolve(&mut self, own: Node, folder: &str) -> Node {
        let table = DeckTable::unchecked(&own, self.report);
        let includes = table.include.one_or_many::<String>();
        let includes = Vec::from_iter(includes.filter_map(|include| include.spanned()));
        if includes.is_empty() {
            return own;
        }
        let mut merged = Node::table(Vec::new(), &own.span);
        for (path, span) in includes {
            let included = self.read(&within(folder, &path));
            if let Some(included) = self.report.ok(included.map_err(|fault| fault.at(&span))) {
                merge_included(&mut merged, included);
            }
        }
        merge_included(&mut merged, own);
        merged
    }

    /// One included file, whole, with its paths as the deck file would have to write them.
    fn read(&mut self, path: &str) -> Result<Node> {
        self.files_read += 1;
        if self.files_read > limits::INCLUDES {
            let limit = limits::INCLUDES;
            let fault = error!(Limit, "too many includes: the limit is {limit} files");
            return Err(fault.hint("join some of them into one"));
        }
        let source = self.home.join(path).read_words("", self.report)?;
        // Paths cannot be compared, since links and `..` give one file many.
        if self.trail.iter().any(|open| open.text() == source.text) {
            let fault = error!(Cycle, "`{path}` includes itself");
            return Err(fault.hint("remove this `include`, or the one that leads here"));
        }
        let mut shared = Node::parse(&source, self.report);
        check_format(&DeckTable::unchecked(&shared, self.report))?;
        self.remove_unshared_keys(&mut shared);

        let folder = folder_of(path);
        self.rebase(&mut shared, folder);
        self.trail.push(shared.span.clone());
        let resolved = self.resolve(shared, folder);
        self.trail.pop();
        Ok(resolved)
    }

    fn remove_unshared_keys(&self, shared: &mut Node) {
        let entries = Vec::from_iter(shared.entries_except(&SHARED).into_iter().cloned());
        for Entry { key, key_span, .. } in entries {
            let fault = error!(Conflict, "an included file cannot set `{key}`").at(&key_span);
            let shared_keys = list(SHARED);
            let hint = format!("move it to the deck file; this one may set {shared_keys}");
            self.report.push(fault.hint(hint));
            shared.remove(&key);
        }
    }

    /// Makes the paths of a file's table, or of one of its editions, start from the deck's folder.
    fn rebase(&self, table: &mut Node, folder: &str) {
        let mut pictures = folder.to_owned();
        if self.has_art_folder {
            pictures.insert_str(0, Gallery::DECK_FOLDER);
        }
        for (key, value) in table.pairs_mut() {
            match key {
                "icons" => rebase_all(value, &pictures, |_, _| true),
                "suits" => rebase_all(value, &pictures, |key, _| key == "symbol"),
                "layouts" => rebase_all(value, &pictures, |key, _| key == "picture"),
                "card" => rebase_all(value, &pictures, |key, text| {
                    matches!(key, "back" | "art" | "sign") && text.contains('.')
                }),
                "fonts" => rebase_all(value, folder, |_, text| self.is_font_file(folder, text)),
                "art" | "translation" | "rules" | "reference" => {
                    rebase_all(value, folder, |_, _| true);
                }
                "editions" => {
                    for (_, edition) in value.pairs_mut() {
                        self.rebase(edition, folder);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether `font` names a file, and not an installed family. A `#` picks one font of a
    /// collection.
    fn is_font_file(&self, folder: &str, font: &str) -> bool {
        let (file, _) = font.rsplit_once('#').unwrap_or((font, ""));
        font.contains(['/', '\\']) || self.home.join(&within(folder, file)).is_file()
    }
}

/// Puts `folder` before each text, at any depth, for which `is_path(key, text)` holds.
fn rebase_all(node: &mut Node, folder: &str, is_path: impl Fn(&str, &str) -> bool) {
    node.edit_texts("", &|key, text| {
        // What starts with a tag, as `{{ art }}` does, is the card's path and not this file's.
        let is_own = Template::pieces(text)
            .next()
            .is_some_and(|(_, is_tag)| !is_tag);
        (is_own && is_path(key, text)).then(|| within(folder, text))
    });
}

fn within(folder: &str, path: &str) -> String {
    if std::path::Path::new(path).has_root() {
        return path.to_owned();
    }
    format!("{folder}{path}")
}

/// Tables merge key by key, but a font or a layout is replaced whole. The layout that is replaced
/// stays behind the new one, which may extend it.
fn merge_included(merged: &mut Node, mut upper: Node) {
    if let Some(fonts) = merged.get_mut("fonts") {
        let named = upper.get("fonts").and_then(Node::as_table);
        for entry in named.unwrap_or_default() {
            fonts.remove(&entry.key);
        }
    }
    if let Some(layouts) = upper.get_mut("layouts")
        && let Some(lower) = merged.remove("layouts")
    {
        layouts.append(lower);
    }
    merged.merge(&upper);
}

/// The start of `path` up to and including its last slash, or "".
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

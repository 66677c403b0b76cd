//! The errors for paths that lead outside the root.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use super::disk::or_current_dir;
use super::root::{ResolvedPath, Root};
use crate::base::diag::{Diagnostic, DiagnosticKind, Hint, Report, Setting, Severity, error};

/// All that a run was refused: each message, with the `--root` that would allow its path.
#[derive(Default)]
pub struct Refusals(BTreeMap<String, PathBuf>);

impl Refusals {
    /// Notes a path that resolves to outside the root, and returns its error, with no place yet.
    pub fn add(&mut self, path: &Path, resolved: &ResolvedPath, root: &Root) -> Diagnostic {
        let path = or_current_dir(path).display();
        let fault = if root.has_inner_link(resolved) {
            let end = resolved.end.display();
            error!(
                OutsideRoot,
                "`{path}` leads by a link to `{end}`, which is outside the deck's root"
            )
        } else {
            error!(OutsideRoot, "`{path}` is outside the deck's root")
        };
        let suggestion = root.suggested_root(&resolved.end);
        let fault = fault.hint(hint([&suggestion]));
        self.0.insert(fault.message.clone(), suggestion);
        fault
    }

    /// Makes the run fail if anything was refused. The engine may have taken a refusal for a
    /// missing file that it can do without, or made a warning of it.
    pub fn report(&self, report: &Report) {
        if self.0.is_empty() {
            return;
        }
        let hint = hint(self.widest());
        let mut is_reported = false;
        for mut fault in report.take() {
            if fault.kind == DiagnosticKind::OutsideRoot {
                is_reported = true;
                fault.severity = Severity::Error;
                fault.hint = Some(hint.clone());
                // A draft is not offered for a fault that has no area to mark.
                fault.area = None;
            }
            report.push(fault);
        }
        if !is_reported {
            for message in self.0.keys() {
                report.push(error!(OutsideRoot, "{message}").hint(hint.clone()));
            }
        }
    }

    /// The fewest folders that allow them all.
    fn widest(&self) -> BTreeSet<&PathBuf> {
        let mut widest: BTreeSet<&PathBuf> = BTreeSet::new();
        for folder in BTreeSet::from_iter(self.0.values()) {
            if !widest.last().is_some_and(|last| folder.starts_with(last)) {
                widest.insert(folder);
            }
        }
        widest
    }
}

fn hint<'a>(folders: impl IntoIterator<Item = &'a PathBuf>) -> Hint {
    let here = env::current_dir().unwrap_or_default();
    let mut hint = Hint::from(
        "a deck reads only in its git repository or else its own folder, and in folders that you \
         name. Copy the files there; or, if you trust the deck, add",
    );
    for folder in folders {
        let folder = or_current_dir(folder.strip_prefix(&here).unwrap_or(folder));
        hint += " ";
        hint += Setting::Root.to(folder.display());
    }
    hint
}

//! Turns a file that the user brings, or text that they paste, into the files of a project.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{CONVERSION_FILE, Conversion};
use crate::base::diag::{Diagnostic, DiagnosticKind, Report, Result, Severity, error, list};
use crate::base::progress::Progress;
use crate::compile::{CardRequest, Project, reword_for_rulebook};
use crate::convert::is_markdown;
use crate::deck::{Rulebook, RulebookOptions, is_picture, is_rulebook};
use crate::plan::manuscript;
use crate::source::Place;
use crate::studio::routes::understood;
use crate::studio::wording::in_plain_words;
use crate::studio::{FileContent, HeldFiles, Studio};

/// The details of `/rulebook/read`.
#[derive(Deserialize)]
struct ReadingDetails {
    #[serde(default)]
    is_pasted: bool,
}

impl Studio {
    /// Turns to the one rulebook among the files, with any pictures beside it.
    pub(in crate::studio) fn read_rulebook(
        &self,
        details: Value,
        mut files: Vec<(String, FileContent)>,
    ) -> Result<()> {
        let ReadingDetails { is_pasted } = understood(details)?;
        if let (true, [(path, content)]) = (is_pasted, &mut files[..]) {
            let text = content.bytes().unwrap_or_default();
            let is_marked = has_markdown(&String::from_utf8_lossy(&text));
            *path = if is_marked { "Rules.md" } else { "Rules.txt" }.to_owned();
        }
        let file = the_rulebook(&HeldFiles::brought(files))?;
        let hold = |bytes| self.host.hold(bytes);
        let files = rulebook_files(&file, &hold, &self.host.progress())?;
        self.at_desk(|desk, history| desk.adopt_rulebook(files).map(|()| history.clear()))
    }
}

/// The Markdown and pictures that `cutdeck rules` would write, and what reading the file found.
/// `hold` takes the bytes of each.
pub fn rulebook_files(
    file: &Place,
    hold: &dyn Fn(Vec<u8>) -> FileContent,
    progress: &Progress,
) -> Result<HeldFiles> {
    let (mut request, report) = (CardRequest::default(), Report::default());
    request.selection.rulebook = Some(RulebookOptions::default());
    let project = Project::load(file, &request, &report, progress);
    reword_for_rulebook(&report);
    let found = report.take();
    // What a copied picture lacks is reported when the copy is built.
    let Some(manuscript) = project.and_then(|it| manuscript(&it, &Report::default())) else {
        let fault = found.into_iter().find(|it| it.severity == Severity::Error);
        return Err(fault.unwrap_or_else(|| error!(UnreadableFile, "`{file}` cannot be read")));
    };

    let findings = found.iter().filter(|it| is_of_conversion(it, file));
    let conversion = Conversion {
        file: file.name().into_owned(),
        findings: findings.map(in_plain_words).collect(),
    };
    let conversion = toml::to_string_pretty(&conversion).expect("it is a table");
    let mut files = manuscript.pictures;
    files.push((Rulebook::FILE.into(), manuscript.markdown.into()));
    files.push((CONVERSION_FILE.into(), conversion.into()));
    let held = |(path, bytes)| (PathBuf::from(path), hold(bytes));
    Ok(HeldFiles(files.into_iter().map(held).collect()))
}

/// Whether only the original shows it. The rest is found again each time that the Markdown is built.
fn is_of_conversion(found: &Diagnostic, file: &Place) -> bool {
    let is_in_file = (found.span.as_ref()).is_some_and(|span| span.file() == file.span().file());
    match found.kind {
        DiagnosticKind::GuessedEncoding => true,
        DiagnosticKind::Untranslated => false,
        _ => is_in_file && !is_markdown(file),
    }
}

/// The outermost, since a saved web page has other pages in its folder. If none is named as a
/// rulebook, reading the first will say what it is.
fn the_rulebook(files: &HeldFiles) -> Result<Place> {
    let world = files.world("");
    let all = Vec::from_iter(files.0.keys().map(|path| Place::new(&world, path)));
    let depth = |file: &Place| Path::components(file.path()).count();
    let mut found = Vec::from_iter(all.iter().filter(|it| is_rulebook(it) && !is_picture(it)));
    let least = found.iter().map(|file| depth(file)).min();
    found.retain(|file| Some(depth(file)) == least);
    if found.len() > 1 {
        let names = list(found.iter().map(|file| format!("`{}`", file.name())));
        let fault = error!(Usage, "rules are read from one file, and here are {names}");
        return Err(fault.hint("choose one of them, or a folder that has only it and its pictures"));
    }
    let file = found.pop().or(all.first()).cloned();
    file.ok_or_else(|| error!(MissingFile, "there is no file to read"))
}

/// Whether the text has a mark that nobody types by chance. Lists are the same in both.
fn has_markdown(text: &str) -> bool {
    text.lines().any(|line| {
        // "# of players" is no heading.
        let title = line.trim_start_matches('#').strip_prefix(' ');
        let is_heading =
            line.starts_with('#') && title.is_some_and(|it| !it.starts_with(char::is_lowercase));
        let is_table = line.starts_with('|') && line.contains("---");
        let mut parts = line.split("**").skip(1);
        let is_bold = parts
            .next()
            .is_some_and(|it| it.starts_with(char::is_alphanumeric));
        is_heading || is_table || (is_bold && parts.next().is_some()) || line.contains("](")
    })
}

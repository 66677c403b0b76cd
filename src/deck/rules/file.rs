//! The file that some rules come from, as Markdown that is not yet parsed.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::base::diag::{Diagnostic, Report, Result, SourceFile, Span, error, note, warning};
use crate::convert;
use crate::data::quoted;
use crate::deck::file::DeckFile;
use crate::deck::include::folder_of;
use crate::deck::load::written_language;
use crate::deck::{Gallery, built_in_word};
use crate::source::{KeySlot, MemoryWorld, Place, Section, ValueOr, section};

section! {
    /// `rules` or `reference`, as a table.
    pub struct RulesTable {
        /// A rulebook of any kind, which is converted and is no template
        from: String,
    }
    Section::closed("rulebook", "a rulebook's table")
}

/// The value of `rules` or `reference`.
pub type RulesEntry<'a> = ValueOr<String, RulesTable<'a>>;

/// What a rules file holds.
pub enum RulesFormat {
    /// Markdown that was written for its deck.
    Template,
    /// Anybody's Markdown, whose pictures are files.
    Markdown,
    /// Another program's file, with each picture that came out of it.
    Converted(Vec<(String, Vec<u8>)>),
}

/// Rules as Markdown.
pub struct RulesFile {
    pub source: Arc<SourceFile>,
    pub format: RulesFormat,
    /// As the deck file gives it.
    pub path: String,
    /// What goes before the path of one of its pictures.
    pub folder: String,
    /// The tag that was given, or else the file's own, or "".
    pub language: String,
}

impl RulesFile {
    /// The file that a deck's key names. Every kind of text has always been read as a template, so
    /// only `from` makes it anything else.
    pub fn named<'a>(slot: &KeySlot<'a, RulesEntry<'a>>, deck: &DeckFile) -> Option<Self> {
        let (key, report) = (slot.name, deck.report);
        let ((path, span), has_from) = match slot.value_or_table()? {
            ValueOr::Value(path, span) => ((path, span), false),
            ValueOr::Table(table) => (report.ok(table.path())?, true),
        };
        let mut language = written_language(&deck.table);
        if deck.wording.is_translation() && deck.overrides.translated(key).next().is_none() {
            let hint =
                format!("translate the file, and name it with {key} = \"...\" in the edition");
            let fault = warning!(Untranslated, "untranslated text: all of `{path}`");
            report.push(fault.at(&span).hint(hint));
            deck.own_language.clone_into(&mut language);
        }

        let file = deck.home.join(&path);
        let read = if has_from || matches!(&*file.extension(), "pdf" | "docx") {
            Self::of_rulebook(&file, &path, &language, report)
        } else {
            if convert::is_rulebook(&file) && !convert::is_markdown(&file) {
                let from = format!("{key} = {{ from = {} }}", quoted(&path));
                let hint = format!("if it is, rename it to end in .md; if not, write {from}");
                let taken = note!(Markup, "`{path}` is read as Markdown");
                report.push(taken.at(&span).hint(hint));
            }
            let source = file.read_words(&language, report);
            source.map(|source| Self {
                source,
                format: RulesFormat::Template,
                folder: folder_of(&path).to_owned(),
                path,
                language,
            })
        };
        report.ok(read.map_err(|fault| fault.at(&span)))
    }

    /// A file of any kind that was not written for cutdeck. `path` leads to it from the deck.
    pub fn of_rulebook(file: &Place, path: &str, language: &str, report: &Report) -> Result<Self> {
        if convert::is_markdown(file) {
            return Ok(Self {
                source: file.read_words(language, report).map_err(not_markdown)?,
                format: RulesFormat::Markdown,
                path: path.to_owned(),
                folder: format!("{}{}", Gallery::DECK_FOLDER, folder_of(path)),
                language: language.to_owned(),
            });
        }
        let manuscript = convert::convert(file, language, &built_in_word, report)?;
        Ok(Self {
            source: SourceFile::new(format!("{file} (as Markdown)"), manuscript.markdown),
            format: RulesFormat::Converted(manuscript.pictures),
            path: path.to_owned(),
            folder: format!("{path}/"),
            language: manuscript.language,
        })
    }

    /// Whether it is run as a template, and has the deck's icons and styles.
    pub fn is_template(&self) -> bool {
        matches!(self.format, RulesFormat::Template)
    }

    /// The pictures that are only in memory, each with the path that the gallery knows it by.
    pub fn held_pictures(&self) -> Vec<(String, Place)> {
        let RulesFormat::Converted(pictures) = &self.format else {
            return Vec::new();
        };
        let held = |(name, bytes): &(String, Vec<u8>)| {
            let path = format!("{}{name}", self.folder);
            let file = Place::new(&MemoryWorld::holding(&[(&path, bytes)]), &path);
            (path, file)
        };
        pictures.iter().map(held).collect()
    }

    /// The gallery's path for a picture as the Markdown names it. Markdown editors start from the
    /// Markdown file, so that is tried first.
    pub fn picture_path(&self, written: &str, gallery: &Gallery) -> String {
        let mut readings = vec![written.replace("%20", " ")];
        if !self.is_template() {
            let address = written.split('?').next().unwrap_or_default();
            let decoded = percent_decode_str(address).decode_utf8_lossy();
            // On a site, `/` is the top of the project.
            readings.push(decoded.trim_start_matches('/').to_owned());
        }
        let mut beside = readings.iter().map(|it| format!("{}{it}", self.folder));
        let found = beside.find(|path| gallery.locate(path).0.is_file());
        found.unwrap_or_else(|| readings.swap_remove(0))
    }

    /// Every word inside a template's tags: a generous guess at the fields that it reads.
    pub fn names_in_tags(&self) -> impl Iterator<Item = &str> {
        let opened = self.source.text.split('{').skip(1);
        let opened = opened.filter(|_| self.is_template());
        let tags = opened.filter_map(|piece| piece.split('}').next());
        tags.flat_map(|tag| tag.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }
}

/// Only a fault in decoding the text has a place yet, and its hint is for spreadsheets.
fn not_markdown(fault: Diagnostic) -> Diagnostic {
    match fault.span {
        Some(_) => fault.hint("save it again as UTF-8 text, or give it the ending of its own kind"),
        None => fault,
    }
}

impl RulesTable<'_> {
    fn path(&self) -> Result<(String, Span)> {
        self.from.spanned().ok_or_else(|| {
            let fault = error!(MissingValue, "this table names no file");
            let hint = "write { from = \"rules.txt\" }";
            fault.at(&self.node.span).hint(hint)
        })
    }
}

//! The files that the page offers for a rulebook: those that `cutdeck rules` writes.

use std::io::Write;

use crate::base::diag::{Report, Result, Severity, error};
use crate::base::progress::Progress;
use crate::deck::Rulebook;
use crate::plan::{Output, OutputKind, Plan, RulebookPrint, RulesText, manuscript};
use crate::studio::archive::ArchiveWriter;
use crate::studio::downloads::{Download, OfferedFiles};
use crate::studio::routes::unsent;
use crate::studio::wording::in_plain_words;
use crate::studio::{CommandFlag, CommandLine, FlagScope};

/// The Markdown, where it has pictures to go with it.
const MANUSCRIPT_ZIP: &str = "rules-and-pictures.zip";

/// The forms that are made only when they are asked for, each with the option that asks.
const EXTRA_FORMS: [(OutputKind, &str); 3] = [
    (OutputKind::Word(RulesText::Rules), "docx"),
    (OutputKind::PlainText(RulesText::Rules), "text"),
    (OutputKind::Booklet, "booklet"),
];

/// A rulebook whose large print and web page are laid out.
pub struct RulebookDownloads {
    pub plan: Plan,
    pub print: RulebookPrint,
}

impl OfferedFiles for RulebookDownloads {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn list(&self, line: &CommandLine) -> Vec<Download> {
        let command = line.spelt("rules", FlagScope::Build);
        let built = |it: &Output| Download::new(&it.kind, it.about.clone(), command.clone());
        let mut all = Vec::from_iter(self.plan.outputs.iter().map(built));
        for (kind, flag) in &EXTRA_FORMS {
            let mut line = line.clone();
            line.flags.push(CommandFlag::switch(FlagScope::Build, flag));
            let command = line.spelt("rules", FlagScope::Build);
            all.push(Download::new(kind, None, command));
        }
        let mut rules = self.plan.project.deck.rules.iter();
        let (name, title) = match rules.any(|rules| !rules.pictures().is_empty()) {
            true => (MANUSCRIPT_ZIP, "The words and pictures, to edit elsewhere"),
            false => (Rulebook::FILE, "The words, to edit elsewhere"),
        };
        all.push(Download::named(name, ("rules", title.into()), command));
        all
    }

    fn steps(&self) -> Vec<String> {
        vec![
            RulebookPrint::SCALE_STEP.into(),
            RulebookPrint::BOOKLET_STEP.into(),
        ]
    }

    fn write(
        &self,
        name: &str,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> Result<Option<Vec<String>>> {
        let is_named = |kind: &OutputKind| kind.file_name() == name;
        let mut remarks = Vec::new();
        if let Some(output) = self.plan.outputs.iter().find(|it| is_named(&it.kind)) {
            self.encode(output, progress, out)?;
        } else if let Some((kind, _)) = EXTRA_FORMS.iter().find(|it| is_named(&it.0)) {
            self.encode(&self.lay_out(kind, &mut remarks)?, progress, out)?;
        } else if name == MANUSCRIPT_ZIP {
            let mut zip = ArchiveWriter::new(out);
            self.add_manuscript(&mut zip)?;
            zip.finish()?;
        } else if name == Rulebook::FILE {
            let text = manuscript(&self.plan.project, &Report::default()).map(|it| it.markdown);
            let written = out.write_all(text.unwrap_or_default().as_bytes());
            written.map_err(unsent)?;
        } else {
            return Ok(None);
        }
        Ok(Some(remarks))
    }

    fn write_all(&self, progress: &Progress, out: &mut dyn Write) -> Result<Vec<String>> {
        let (mut extras, mut remarks) = (Vec::new(), Vec::new());
        for (kind, _) in &EXTRA_FORMS {
            match self.lay_out(kind, &mut remarks) {
                Ok(output) => extras.push(output),
                Err(fault) => {
                    let (name, why) = (kind.file_name(), in_plain_words(&fault));
                    remarks.push(format!("{name} is left out. {why}"));
                }
            }
        }
        let mut zip = ArchiveWriter::new(out);
        zip.add_steps(&[self.steps(), remarks.clone()].concat().join("\n\n"))?;
        for output in self.plan.outputs.iter().chain(&extras) {
            let mut bytes = Vec::new();
            self.encode(output, progress, &mut bytes)?;
            zip.add(&output.kind.file_name(), &bytes)?;
        }
        self.add_manuscript(&mut zip)?;
        zip.finish().map(|()| remarks)
    }
}

impl RulebookDownloads {
    /// One of the extra forms. Its warnings go to `remarks`.
    fn lay_out(&self, kind: &OutputKind, remarks: &mut Vec<String>) -> Result<Output> {
        let print = RulebookPrint {
            has_word: matches!(kind, OutputKind::Word(_)),
            has_text: matches!(kind, OutputKind::PlainText(_)),
            has_booklet: *kind == OutputKind::Booklet,
            ..self.print
        };
        let report = Report::default();
        let mut outputs = print.extra_forms(&self.plan.project, &report)?;
        for fault in report.take() {
            match fault.severity {
                Severity::Error => return Err(fault),
                Severity::Warning => remarks.push(in_plain_words(&fault)),
                Severity::Note => {}
            }
        }
        let none = || error!(Unavailable, "there are no rules to print");
        outputs.pop().ok_or_else(none)
    }

    fn encode(&self, output: &Output, progress: &Progress, out: &mut dyn Write) -> Result<()> {
        progress.start("Making the file", output.content.steps());
        let encoded = self.plan.encoder(progress).encode(&output.content)?;
        encoded.write(out).map_err(unsent)
    }

    fn add_manuscript(&self, zip: &mut ArchiveWriter) -> Result<()> {
        let Some(manuscript) = manuscript(&self.plan.project, &Report::default()) else {
            return Ok(());
        };
        zip.add(Rulebook::FILE, manuscript.markdown.as_bytes())?;
        for (path, bytes) in &manuscript.pictures {
            zip.add(path, bytes)?;
        }
        Ok(())
    }
}

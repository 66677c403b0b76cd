//! The files that the page offers, and the steps for printing them. Each is made only when it is
//! asked for, from the `Plan` that `build` would write.

use std::io::Write;

use serde::Serialize;

use super::archive::ArchiveWriter;
use super::routes::unsent;
use super::wording::{in_plain_words, plain_hint};
use super::{CommandLine, FlagScope};
use crate::base::diag::{Report, Result, Severity};
use crate::base::progress::Progress;
use crate::deck::Filter;
use crate::export::pdf::Resolution;
use crate::layout::leaflet::LeafletFormat;
use crate::layout::sheet::SheetOptions;
use crate::plan::{
    Encoder, Export, Output, OutputKind, Plan, RulesText, SheetSide, printing_steps,
};

/// The files of a deck, or of a rulebook.
pub trait OfferedFiles: Send + Sync {
    /// What is laid out already.
    fn plan(&self) -> &Plan;

    /// Every file, the main ones first.
    fn list(&self, line: &CommandLine) -> Vec<Download>;

    /// How to print them, a sentence or two at a time.
    fn steps(&self) -> Vec<String>;

    /// Writes the file of this name, and returns what to tell of it. `None` if there is none.
    fn write(
        &self,
        name: &str,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> Result<Option<Vec<String>>>;

    /// Writes every file into one ZIP, and returns why any is left out.
    fn write_all(&self, progress: &Progress, out: &mut dyn Write) -> Result<Vec<String>>;
}

/// A deck that is laid out for printing.
pub struct Downloads {
    pub plan: Plan,
    pub sheets: SheetOptions,
    pub export_paper: SheetOptions,
    pub filter: Filter,
}

/// A file as the page lists it.
#[derive(Serialize)]
pub struct Download {
    name: String,
    url: String,
    /// `cards`, `rules` or `extras`.
    group: &'static str,
    title: String,
    about: Option<String>,
    /// The command that writes it.
    command: String,
}

/// An export that the page offers.
struct OfferedExport {
    export: Export,
    command: &'static str,
    scope: FlagScope,
    kinds: Vec<OutputKind>,
}

impl OfferedFiles for Downloads {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn list(&self, line: &CommandLine) -> Vec<Download> {
        let mut all = Vec::new();
        for output in self.built() {
            let command = line.spelt("build", FlagScope::Build);
            all.push(Download::new(&output.kind, output.about.clone(), command));
        }
        for offer in self.exports() {
            let command = line.spelt(offer.command, offer.scope);
            let download = |kind| Download::new(kind, None, command.clone());
            all.extend(offer.kinds.iter().map(download));
        }
        all
    }

    fn steps(&self) -> Vec<String> {
        let steps = printing_steps(&[&self.plan], &self.sheets);
        steps
            .iter()
            .map(plain_hint)
            .filter(|it| !it.is_empty())
            .collect()
    }

    fn write(
        &self,
        name: &str,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> Result<Option<Vec<String>>> {
        let mut write = |output: &Output| {
            progress.start("Making the file", output.content.steps());
            self.encode(output, progress, out)
        };
        if let Some(output) = self.built().find(|it| it.kind.file_name() == name) {
            return write(output).map(|()| Some(Vec::new()));
        }
        let is_named = |kind: &OutputKind| kind.file_name() == name;
        let mut offers = self.exports().into_iter();
        let Some(offer) = offers.find(|offer| offer.kinds.iter().any(is_named)) else {
            return Ok(None);
        };
        let (outputs, remarks) = self.lay_out(&offer.export)?;
        let output = outputs.iter().find(|output| is_named(&output.kind));
        Ok(output.map(write).transpose()?.map(|()| remarks))
    }

    fn write_all(&self, progress: &Progress, out: &mut dyn Write) -> Result<Vec<String>> {
        let offers = self.exports();
        progress.start("Laying out the pages", offers.len() as u64);
        let (mut exported, mut left_out) = (Vec::new(), Vec::new());
        let mut notes = vec![
            self.plan.project.deck.name.clone(),
            self.main_files(),
            self.steps().join("\n"),
            "The rest is there if you want it.".to_owned(),
        ];
        for offer in &offers {
            match progress.counting(self.lay_out(&offer.export)) {
                Ok((outputs, remarks)) => {
                    exported.extend(outputs);
                    notes.push(remarks.join("\n"));
                }
                Err(fault) => {
                    let (name, why) = (offer.kinds[0].file_name(), in_plain_words(&fault));
                    left_out.push(format!("{name} is left out. {why}"));
                }
            }
        }

        let outputs = Vec::from_iter(self.built().chain(&exported));
        let steps = outputs.iter().map(|output| output.content.steps()).sum();
        progress.start("Making the files", steps);
        let mut zip = ArchiveWriter::new(out);
        notes.extend_from_slice(&left_out);
        zip.add_steps(&notes.join("\n\n"))?;
        for output in outputs {
            let mut bytes = Vec::new();
            self.encode(output, progress, &mut bytes)?;
            zip.add(&output.kind.file_name(), &bytes)?;
        }
        zip.finish().map(|()| left_out)
    }
}

impl Downloads {
    /// A line for each file of `build`.
    fn main_files(&self) -> String {
        let line = |it: &Output| format!("{}: {}", it.kind.file_name(), heading_of(&it.kind).1);
        Vec::from_iter(self.built().map(line)).join("\n")
    }

    fn built(&self) -> impl Iterator<Item = &Output> {
        let outputs = self.plan.outputs.iter();
        outputs.filter(|output| output.kind != OutputKind::Record)
    }

    fn exports(&self) -> Vec<OfferedExport> {
        use FlagScope::{Cards, Page, Paper};
        use OutputKind as Kind;
        let project = &self.plan.project;
        let paper = self.export_paper;
        let texts = || RulesText::all(&project.deck).map(|(text, _)| text);
        let leaflet = |format| Export::Leaflet { format, paper };
        let if_ruled = |kind| Vec::from_iter(project.deck.rules.as_ref().map(|_| kind));
        let (thickness, sleeve, page) = (None, None, paper.paper);
        let tuckbox = Export::Box {
            thickness,
            sleeve,
            paper,
        };
        let can_be_drawn =
            !project.deck.gallery.is_made_of_given_photos() && !project.drawing_slots().is_empty();
        let offer = |export, command, scope, kinds| OfferedExport {
            export,
            command,
            scope,
            kinds,
        };
        let mut offers = vec![
            offer(
                leaflet(LeafletFormat::Box),
                "export leaflet",
                Paper,
                if_ruled(Kind::Leaflet),
            ),
            offer(
                leaflet(LeafletFormat::Booklet),
                "export leaflet --booklet",
                Paper,
                if_ruled(Kind::Booklet),
            ),
            offer(
                Export::Word { paper: page },
                "export docx",
                Page,
                texts().map(Kind::Word).collect(),
            ),
            offer(
                Export::PlainText,
                "export text",
                Cards,
                texts().map(Kind::PlainText).collect(),
            ),
            offer(tuckbox, "export box", Paper, vec![Kind::Tuckbox]),
            offer(
                Export::Drawing { paper },
                "export drawing",
                Paper,
                Vec::from_iter(can_be_drawn.then_some(Kind::DrawingSheets)),
            ),
            offer(
                Export::Labels { paper: page },
                "export labels",
                Page,
                vec![Kind::Braille, Kind::LabelList],
            ),
        ];
        offers.retain(|offer| !offer.kinds.is_empty());
        offers
    }

    /// An export's files, with its advice and then its warnings.
    fn lay_out(&self, export: &Export) -> Result<(Vec<Output>, Vec<String>)> {
        let report = Report::default();
        let exported = export.lay_out(&self.plan, &self.filter, &report)?;
        self.plan.project.deck.accepted.sift(&report);
        let mut remarks = vec![plain_hint(&exported.advice)];
        for fault in report.take() {
            match fault.severity {
                Severity::Error => return Err(fault),
                Severity::Warning => remarks.push(in_plain_words(&fault)),
                Severity::Note => {}
            }
        }
        Ok((exported.outputs, remarks))
    }

    fn encode(&self, output: &Output, progress: &Progress, out: &mut dyn Write) -> Result<()> {
        // No export takes the resolution that `build` was given.
        let encoder = if self.plan.has(&output.kind) {
            self.plan.encoder(progress)
        } else {
            Encoder::new(Resolution::Auto, progress)
        };
        let encoded = encoder.encode(&output.content)?;
        encoded.write(out).map_err(unsent)
    }
}

impl Download {
    /// That of an output.
    pub fn new(kind: &OutputKind, about: Option<String>, command: String) -> Self {
        Self {
            about,
            ..Self::named(&kind.file_name(), heading_of(kind), command)
        }
    }

    /// That of any other file, under its group and title.
    pub fn named(name: &str, (group, title): (&'static str, String), command: String) -> Self {
        Self {
            url: format!("/downloads/{name}"),
            name: name.to_owned(),
            group,
            title,
            about: None,
            command,
        }
    }
}

/// The group that a file is listed in, and what it is called there.
fn heading_of(kind: &OutputKind) -> (&'static str, String) {
    use OutputKind as Kind;
    let rules = |text: &RulesText, form: &str| match text {
        RulesText::Rules => ("rules", format!("Rules{form}")),
        RulesText::Reference => ("rules", format!("Quick reference{form}")),
    };
    let (group, title) = match kind {
        Kind::Rules { text, large_print } if *large_print => return rules(text, " in large print"),
        Kind::Rules { text, .. } => return rules(text, ""),
        Kind::Word(text) => return rules(text, " for Word"),
        Kind::PlainText(text) => return rules(text, " as plain text"),
        Kind::Sheets { side, .. } if *side == SheetSide::Backs => ("cards", "Backs"),
        Kind::Sheets { .. } => ("cards", "Cards"),
        Kind::RulesPage => ("rules", "Rules as a web page"),
        Kind::Leaflet => ("rules", "Rules leaflet that fits the box"),
        Kind::Booklet => ("rules", "Rules as a folded booklet"),
        Kind::Tuckbox => ("extras", "Box"),
        Kind::DrawingSheets => ("extras", "Sheets to draw your own pictures on"),
        Kind::Braille => ("extras", "Braille labels for an embosser"),
        Kind::LabelList => ("extras", "List of the braille labels"),
        other => return ("extras", other.file_name()),
    };
    (group, title.to_owned())
}

//! `cutdeck rules`: any game's rulebook as large print, a web page and Markdown to proofread.

mod folder;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::console::{Console, Failure, Outcome, columns, indented, one_line, shell_word};
use super::disk::Disk;
use super::job::{DeckJob, LargePrintArgs};
use super::options::{PageArgs, local_paper};
use super::root::Root;
use super::{project, summary};
use crate::base::diag::{Diagnostic, Report, Result, Severity, error, list, plural};
use crate::compile::{CardRequest, reword_for_rulebook};
use crate::convert::Manuscript;
use crate::deck::{BUNDLED, RulebookOptions, is_language_tag};
use crate::layout::rules::LargePrintColors;
use crate::layout::sheet::Orientation;
use crate::plan::{Goal, Plan, Planner, RulebookPrint, RunOptions, manuscript};
use folder::RulebookFolder;

/// Make any game's rules easier to read: large print, a web page, and text to proofread
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck rules rummy.pdf                  into output/rummy
  cutdeck rules output/rummy/rules.md      the final pages, once you have proofread that file
  cutdeck rules rummy.docx --rules-size 28 --rules-colors yellow-on-black --booklet")]
pub struct RulesArgs {
    /// A PDF, a Word document (.docx), a saved web page, plain text or Markdown
    #[arg(id = "rulebook", value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    large_print: LargePrintArgs,
    /// The language of the rules, such as fr or pt-BR [default: that of the text, else the file's own, else en]
    #[arg(long, value_name = "TAG", value_parser = language)]
    language: Option<String>,
    /// Write booklet.pdf too: large print on half pages, to fold and staple
    #[arg(long)]
    booklet: bool,
    /// Write rules.docx too, for Word
    #[arg(long)]
    docx: bool,
    /// Write rules.txt too, for braille displays and speech
    #[arg(long)]
    text: bool,
    /// Make no pages if there is a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    page: PageArgs,
    /// Which way up the page is
    #[arg(long, value_enum, default_value_t, help_heading = "Paper")]
    orientation: Orientation,
    /// The folder to make the rulebook's own folder in [default: output]
    #[arg(long, short, value_name = "DIR", help_heading = "Files")]
    output: Option<PathBuf>,
    /// Replace files there that you have edited, or that cutdeck did not write
    #[arg(long, help_heading = "Files")]
    force: bool,
}

fn language(text: &str) -> std::result::Result<String, &'static str> {
    let tag = Some(text.replace('_', "-")).filter(|tag| is_language_tag(tag));
    tag.ok_or("give a code such as en, fr or pt-BR")
}

impl RulesArgs {
    fn print(&self) -> RulebookPrint {
        RulebookPrint {
            paper: self.orientation.turn(self.page.paper()),
            size: self.large_print.rules_size,
            colors: self.large_print.rules_colors,
            has_word: self.docx,
            has_text: self.text,
            has_booklet: self.booklet,
        }
    }

    /// The command that makes the same forms of `markdown`, which has its language in it.
    fn command_for(&self, markdown: &Path, is_in_place: bool) -> String {
        fn name(value: &impl ValueEnum) -> String {
            let value = value.to_possible_value();
            value.map(|it| it.get_name().to_owned()).unwrap_or_default()
        }
        let LargePrintArgs {
            rules_size,
            rules_colors,
        } = &self.large_print;
        let paper = self.page.paper.map(|paper| paper.as_option());
        let language = self.language.clone().filter(|_| is_in_place);
        let mut command = format!("cutdeck rules {}", shell_word(markdown));
        for (flag, value, usual) in [
            ("rules-size", rules_size.pt().to_string(), "18".to_owned()),
            (
                "rules-colors",
                name(rules_colors),
                name(&LargePrintColors::default()),
            ),
            ("paper", paper.unwrap_or_default(), String::new()),
            (
                "orientation",
                name(&self.orientation),
                name(&Orientation::default()),
            ),
            ("language", language.unwrap_or_default(), String::new()),
        ] {
            command.extend((value != usual).then(|| format!(" --{flag} {value}")));
        }
        for (flag, is_set) in [
            (" --booklet", self.booklet),
            (" --docx", self.docx),
            (" --text", self.text),
            (" --strict", self.strict),
        ] {
            command.extend(is_set.then_some(flag));
        }
        command
    }
}

/// Writes the pages, and the Markdown unless that is what they are made from.
pub fn run(args: &RulesArgs, root: &Root, console: Console) -> Outcome {
    refuse_deck(&args.file)?;
    let folder = RulebookFolder::choose(&args.file, args.output.as_deref(), args.force)?;
    let again = args.command_for(&folder.markdown(), folder.is_in_place);
    if folder.would_lose_edits() {
        return Err(edited(&folder.markdown(), &again).into());
    }

    let job = DeckJob::new(Disk::new(root.clone()), console);
    let Some(plan) = plan(args, &folder, &job) else {
        return job.write_with(|_, _| Ok(()));
    };
    let manuscript = (!folder.is_in_place)
        .then(|| manuscript(&plan.project, &job.report))
        .flatten();
    if args.strict && job.report.count(Severity::Warning) > 0 {
        let fault = error!(
            Usage,
            "there are warnings, and --strict makes no pages then"
        );
        job.report
            .push(fault.hint("mend them, or leave out --strict"));
    }
    if let Some(manuscript) = &manuscript
        && job.report.has_errors()
        && points_into(&folder.markdown(), &job.report, args.strict)
    {
        return write_to_mend(manuscript, &folder, job, &again);
    }
    let removed = job
        .write_with(|job, staging| folder.write(Some(&plan), manuscript.as_ref(), job, staging))?;

    console.summary(files(&plan, manuscript.as_ref(), &folder, &removed))?;
    console.summary(advice(args, &plan))?;
    if !folder.is_in_place {
        let markdown = one_line(&folder.markdown().to_string_lossy());
        console.summary(format_args!(
            "\nProofread {markdown} against the original, in any text editor.\n\
             Then make the final pages:\n  {again}"
        ))?;
    }
    Ok(())
}

fn plan(args: &RulesArgs, folder: &RulebookFolder, job: &DeckJob) -> Option<Plan> {
    let mut cards = CardRequest::default();
    cards.selection.rulebook = Some(RulebookOptions {
        language: args.language.clone().unwrap_or_default(),
        folder: folder.path.clone(),
    });
    let planner = Planner {
        options: &RunOptions::new(cards, Goal::Rulebook(args.print())),
        world: &*job.disk,
        holds_whole_deck: &|_| false,
        progress: &job.progress,
    };
    let file = project::rulebook_of(&args.file).unwrap_or_else(|| args.file.clone());
    let plan = planner.plan(&job.disk.deck_file(file, &args.file), &job.report);
    job.disk.report_refusals(&job.report);
    reword_for_rulebook(&job.report);
    plan
}

fn refuse_deck(named: &Path) -> Result<()> {
    let is_bundled = !named.exists() && BUNDLED.iter().any(|name| named == Path::new(name));
    let is_deck_file = named.extension().is_some_and(|ending| ending == "toml");
    let is_deck_project = project::is_project(named) && project::rulebook_of(named).is_none();
    if !is_bundled && !is_deck_file && !is_deck_project && !named.join("deck.toml").is_file() {
        return Ok(());
    }
    let fault = error!(
        UnsupportedFormat,
        "`{}` is a deck, not a rulebook",
        named.display()
    );
    Err(fault.hint(format!(
        "run `cutdeck build {} --only rules`",
        shell_word(named)
    )))
}

fn edited(markdown: &Path, again: &str) -> Diagnostic {
    let markdown = markdown.display();
    error!(
        WouldOverwrite,
        "`{markdown}` has been edited since cutdeck wrote it"
    )
    .hint(format!(
        "to make pages with your edits, run `{again}`; to start again, move that file away or \
         choose another folder with -o"
    ))
}

/// Whether something that stops the run has its place in this file.
fn points_into(file: &Path, report: &Report, is_strict: bool) -> bool {
    let all = report.take();
    let stops = |it: &&Diagnostic| it.is_error() || (is_strict && it.severity > Severity::Note);
    let serious = all.iter().filter(stops);
    let mut places = serious.filter_map(|it| it.span.as_ref());
    let found = places.any(|span| Path::new(span.file()) == file);
    report.extend(all);
    found
}

/// Fails, but writes the Markdown, since the faults can be mended only there.
fn write_to_mend(text: &Manuscript, folder: &RulebookFolder, job: DeckJob, again: &str) -> Outcome {
    let (console, faults) = (job.console, Report::default());
    faults.extend(job.report.take());
    let written = job.write_with(|job, staging| folder.write(None, Some(text), job, staging));
    console.show(&faults);
    written?;
    let markdown = one_line(&folder.markdown().to_string_lossy());
    console.remark(format_args!(
        "No pages were made, but the text is in {markdown}. Once the faults are mended:\n  {again}"
    ));
    Err(Failure::Reported)
}

/// The rulebook's title, and what was written.
fn files(
    plan: &Plan,
    text: Option<&Manuscript>,
    folder: &RulebookFolder,
    removed: &[String],
) -> String {
    let mut rows = summary::file_rows(plan, &folder.path);
    if let Some(Manuscript { pictures, .. }) = text {
        let mut about = "the text, to proofread".to_owned();
        if !pictures.is_empty() {
            about += &format!(", with {} in pictures/", plural(pictures.len(), "file"));
        }
        rows.push(vec![folder.markdown().display().to_string(), about]);
    }
    let mut lines = columns(&rows);
    if !removed.is_empty() {
        lines += &format!("\nRemoved as out of date: {}", list(removed));
    }
    format!(
        "{}\n{}",
        one_line(&plan.project.deck.name),
        indented(&lines)
    )
}

/// What was chosen for the user, and how to print.
fn advice(args: &RulesArgs, plan: &Plan) -> String {
    let (paper, why) = args
        .page
        .paper
        .map_or_else(local_paper, |it| (it, "as asked"));
    let mut text = format!("Paper: {paper} ({why}; --paper changes it).\n");
    let deck = &plan.project.deck;
    if let Some(rulebook) = deck.rulebook.as_ref().filter(|_| args.language.is_none()) {
        let language = match rulebook.has_language {
            true => format!("{}, going by the file", deck.language),
            false => "English, since the file names none".to_owned(),
        };
        text += &format!("Language: {language} (--language changes it).\n");
    }
    text += RulebookPrint::SCALE_STEP;
    if args.booklet {
        text += "\n";
        text += &RulebookPrint::BOOKLET_STEP.replace(". ", ".\n");
    }
    text
}

//! `cutdeck preview`: a page in the browser that follows the deck's files.

mod editor;
mod http;
mod save;
mod server;
mod shared;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome};
use super::decks;
use super::diagnostics::render;
use super::disk::Disk;
use super::job::JobArgs;
use super::root::Root;
use crate::base::diag::{Report, error, list, plural};
use crate::compile::{CardRequest, Purpose};
use crate::studio::{ProblemCounts, Problems, Rebuild};
use editor::Editor;
use shared::SharedPreview;

/// Show the deck in your browser, and update it whenever you save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck preview my-game
  cutdeck preview stool --art my-pictures --edition large-print
  cutdeck preview stool --photos photos --edit
  cutdeck preview my-game --no-open --port 8080")]
pub struct PreviewArgs {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    /// Choose and frame the pictures of --photos in the page, which saves to that folder
    #[arg(long)]
    edit: bool,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    job: JobArgs,
}

/// Serves the page until it is stopped.
pub fn run(args: &PreviewArgs, root: &Root, console: Console) -> Outcome {
    let deck = decks::only(args.deck.as_deref())?;
    decks::locate(deck, &Disk::new(root.clone()))?;
    let shared = Arc::new(SharedPreview::new(editor(args)?));
    let mut disk = rebuild(deck, &args.job, root, &shared)?;
    let url = server::start(args.port, shared.clone())?;
    console.result(format_args!("Previewing at {url} (Ctrl-C stops)"))?;
    if !args.no_open && open_in_browser(&url).is_err() {
        console.remark("No browser could be started; open that address yourself.");
    }
    let mut shown = ProblemCounts::default();
    loop {
        let counts = shared.snapshot().problems.counts;
        if counts != shown {
            console.remark(counts_in_words(counts));
            shown = counts;
        }
        disk.wait_for_change();
        disk = rebuild(deck, &args.job, root, &shared)?;
    }
}

/// Builds and publishes the deck, and returns what the build looked at. Only the command's own
/// options can make it fail.
fn rebuild(deck: &Path, job: &JobArgs, root: &Root, shared: &SharedPreview) -> Outcome<Arc<Disk>> {
    let editor = shared.editor.as_ref().map(Editor::state).map(Arc::new);
    let disk = job.cards.disk(root);
    let report = Report::default();
    let request = CardRequest {
        purpose: Purpose::Preview,
        awaits_photos: editor.is_some(),
        cache: Some(shared.cache.clone()),
        ..job.cards.request(&disk)
    };
    let rebuild = Rebuild {
        request: &request,
        print: &job.print(job.setup(&report)?),
        world: &*disk,
        previous: &shared.snapshot(),
    };
    let file = report.ok(decks::locate(deck, &disk));
    rebuild.run(file, &report, |mut snapshot, report| {
        disk.report_refusals(report);
        snapshot.problems = Problems::new(report, &snapshot, |fault| render(fault, false));
        snapshot.editor.clone_from(&editor);
        shared.publish(snapshot, &disk);
    });
    Ok(disk)
}

fn counts_in_words(counts: ProblemCounts) -> String {
    if counts == ProblemCounts::default() {
        return "No problems.".to_owned();
    }
    let all = [
        (counts.error, "error"),
        (counts.warning, "warning"),
        (counts.note, "note"),
    ];
    let present = all.into_iter().filter(|(count, _)| *count > 0);
    let counts = list(present.map(|(count, noun)| plural(count, noun)));
    format!("{counts}: see the page.")
}

fn editor(args: &PreviewArgs) -> Outcome<Option<Editor>> {
    if !args.edit {
        return Ok(None);
    }
    let Some(folder) = &args.job.cards.photos else {
        let fault = error!(
            Usage,
            "--edit needs a folder of photos to save its choices in"
        );
        let hint = "add --photos DIR; the folder may be empty";
        return Err(Failure::Usage(fault.hint(hint)));
    };
    Ok(Some(Editor::new(folder)?))
}

fn open_in_browser(url: &str) -> std::io::Result<()> {
    let opener = if cfg!(target_os = "macos") {
        "open"
    } else if cfg!(windows) {
        "explorer"
    } else {
        "xdg-open"
    };
    let mut child = Command::new(opener)
        .arg(url)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

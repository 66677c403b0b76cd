//! `cutdeck preview`: a page in the browser that follows the deck's files.

pub mod edit;
mod http;
mod server;
mod shared;
mod watcher;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome};
use super::decks;
use super::disk::Disk;
use super::job::JobArgs;
use super::root::Root;
use crate::base::diag::error;
use crate::studio::problems::Counts;
use edit::Editor;
use shared::Shared;
use watcher::Watcher;

/// Show the deck in your browser, and update it whenever you save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck preview my-game
  cutdeck preview stool --art my-pictures --edition large-print
  cutdeck preview stool --photos photos --edit
  cutdeck preview my-game --no-open --port 8080")]
pub struct Args {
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
pub fn run(args: &Args, root: &Root, console: Console) -> Outcome {
    let deck = decks::only(args.deck.as_deref())?;
    decks::locate(deck, &Disk::new(root.clone()))?;
    let shared = Arc::new(Shared::new(editor(args)?));
    let mut watcher = Watcher::new(deck, &args.job, root, &shared);
    watcher.refresh()?;
    let url = server::start(args.port, shared.clone())?;
    console.result(format_args!("Previewing at {url} (Ctrl-C stops)"))?;
    if !args.no_open && open_in_browser(&url).is_err() {
        console.remark("No browser could be started; open that address yourself.");
    }
    let mut told = Counts::default();
    loop {
        let counts = shared.snapshot().problems.counts;
        if counts != told {
            console.remark(counts);
            told = counts;
        }
        watcher.wait_for_change();
        watcher.refresh()?;
    }
}

fn editor(args: &Args) -> Outcome<Option<Editor>> {
    if !args.edit {
        return Ok(None);
    }
    let Some(folder) = args.job.cards.photos() else {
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

//! `cutdeck preview`: the studio, served to a browser, and following the deck's files.

mod host;
mod http;
mod rulebook;
mod save;
mod server;
mod typed;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use clap::ArgMatches;

use super::console::{Console, Failure, Outcome};
use super::disk::{Disk, poll_until};
use super::job::JobArgs;
use super::root::Root;
use super::{decks, project};
use crate::base::diag::{Report, Result, error, list, plural};
use crate::layout::sheet::Orientation;
use crate::studio::{
    CommandLine, HeldFiles, Keeping, PROJECT_FILE, ProblemCounts, ProjectChoices, Studio,
    StudioSetup,
};
use host::PreviewHost;
use server::PreviewSite;

/// Show the deck in your browser, and update it whenever you save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck preview                  choose a game, photos or a spreadsheet in the page
  cutdeck preview my-game
  cutdeck preview rummy.pdf        correct another game's rules beside their large print
  cutdeck preview stool --art my-pictures --edition large-print
  cutdeck preview stool --photos photos --edit
  cutdeck preview my-game --no-open --port 8080")]
pub struct PreviewArgs {
    /// A bundled deck, a .toml file, a folder or a rulebook [default: deck.toml, or else the gallery]
    deck: Option<PathBuf>,
    /// Save what you do to the pictures in the page to the folder of --photos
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

/// Serves the page until it is stopped. `matches` are those of the whole command.
pub fn run(mut args: PreviewArgs, matches: &ArgMatches, root: &Root, console: Console) -> Outcome {
    let mut setup = setup(&args, matches, root)?;
    let mut on_disk = None;
    let named = args.deck.as_deref().or(decks::here());
    if let Some(named) = named.filter(|it| rulebook::is_named_by(it)) {
        setup.choices.orientation =
            Some(args.job.orientation()).filter(|it| *it != Orientation::Auto);
        on_disk = rulebook::open(named, root, &mut setup, console)?;
        args.job.leave_out(named);
    } else if let Some(named) = named {
        let file = decks::locate(named, &Disk::new(root.clone()))?;
        setup.choices.deck = file.is_bundled().then(|| file.parent().name().into_owned());
        if let Some(files) = project::files_in(named) {
            args.job.leave_out(named);
            open_as_the_page_would(files, named, &mut setup);
        } else {
            // A project would bring its own choices to the command, in place of the page's.
            let is_project = project::is_project(named);
            let word = if is_project { file.path() } else { named };
            setup.typed.deck = word.to_string_lossy().into_owned();
            on_disk = (!file.is_bundled()).then(|| named.to_owned());
        }
    }
    setup.photo_folder.clone_from(&args.job.cards.photos);
    if args.edit && setup.photo_folder.is_none() {
        let fault = error!(
            Usage,
            "--edit needs a folder of photos to save its choices in"
        );
        let hint = "add --photos DIR; the folder may be empty";
        return Err(Failure::Usage(fault.hint(hint)));
    }
    let host = Arc::new(PreviewHost::new(on_disk, args.job, root.clone()));
    let site = Arc::new(PreviewSite {
        token: setup.token.clone(),
        studio: Studio::new(host.clone(), setup),
        host,
    });
    site.studio.work();

    let url = server::start(args.port, site.clone())?;
    console.result(format_args!("Previewing at {url} (Ctrl-C stops)"))?;
    if !args.no_open && open_in_browser(&url).is_err() {
        console.remark("No browser could be started; open that address yourself.");
    }
    follow(&site.studio, console)
}

/// Keeps the studio at work, and tells the terminal when the number of problems changes.
fn follow(studio: &Studio, console: Console) -> ! {
    let mut shown = ProblemCounts::default();
    loop {
        // A bug in one build must not take the work that is held in memory with it.
        while studio.has_work() {
            let _ = super::panics::catch_and_print(|| studio.work());
        }
        let counts = studio.problem_counts();
        if counts != shown {
            console.remark(counts_in_words(counts));
            shown = counts;
        }
        poll_until(|| studio.has_work() || studio.problem_counts() != shown);
    }
}

/// How the studio begins, if the command's options are sound.
fn setup(args: &PreviewArgs, matches: &ArgMatches, root: &Root) -> Outcome<StudioSetup> {
    let job = &args.job;
    let print = job.print(job.setup(&Report::default())?);
    let roots = super::roots(matches).map(|folder| folder.to_string_lossy().into_owned());
    let flags = typed::flags(super::innermost(matches), &Vec::from_iter(roots));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(StudioSetup {
        choices: ProjectChoices::of(&job.cards.request(&job.cards.disk(root)), &print),
        files: HeldFiles::default(),
        keeping: if args.edit {
            Keeping::Folder
        } else {
            Keeping::Memory
        },
        typed: CommandLine {
            deck: String::new(),
            flags,
        },
        photo_folder: None,
        run: now.as_micros() as u64,
        token: random_token()?,
    })
}

/// Holds the files of a ZIP file, so that saving the project again loses none of them.
fn open_as_the_page_would(files: HeldFiles, zip: &Path, setup: &mut StudioSetup) {
    setup.files = files;
    // Its choices are among the command's options, where any that were typed have won.
    setup.files.0.remove(Path::new(PROJECT_FILE));
    let is_within = |value: &String| Path::new(value).starts_with(zip);
    let flags = &mut setup.typed.flags;
    flags.retain(|flag| !flag.value.as_ref().is_some_and(is_within));
}

fn random_token() -> Result<String> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret)
        .map_err(|cause| error!(Unavailable, "the system gives no random numbers: {cause}"))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(secret))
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

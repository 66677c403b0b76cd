//! Tells the user of a panic, which is always a fault of ours.
//!
//! A panic prints nothing where it happens, since one inside a decoder is caught and becomes an
//! ordinary error. The hook only notes its place, and the top of each thread tells the user.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use super::console::Console;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::sync::locked;

/// Where each panic happened, by its message. A panic may be caught on another thread than its
/// own, and the message is all that travels with it.
static PLACES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// Installs the hook. From now on, the work of every thread must run inside [`catch`].
pub fn silence() {
    panic::set_hook(Box::new(|panic| {
        let mut place = panic.location().map_or(String::new(), ToString::to_string);
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            place += &format!("\n{backtrace}");
        }
        locked(&PLACES).insert(message_of(panic.payload()).to_owned(), place);
    }));
}

/// Runs `work`. If it panics, the error says how to report that.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| bug_report(message_of(&*payload)))
}

/// As [`catch`], for a thread that the run can go on without.
pub fn catch_and_print<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch(work).inspect_err(|bug| Console::default().diagnostic(bug))
}

fn message_of(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("no message")
}

fn bug_report(message: &str) -> Diagnostic {
    let place = locked(&PLACES).get(message).cloned().unwrap_or_default();
    let version = env!("CARGO_PKG_VERSION");
    let system = std::env::consts::OS;
    error!(
        Internal,
        "cutdeck has hit a bug. This is our fault, not yours"
    )
    .hint(format!(
        "please report it as an issue where you got cutdeck. Give your command, the deck if you \
         can share it, and these lines:\ncutdeck {version} on {system}\n{message}\nat {place}"
    ))
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, fs};

    use super::*;
    use crate::cli::diagnostics::render;
    use crate::cli::staging::Staging;

    /// The hook belongs to the whole process, so this runs in one of its own.
    #[test]
    #[ignore = "run by the test below"]
    fn panic_while_writing() {
        let Some(file) = env::var_os("FILE_TO_REPLACE") else {
            return;
        };
        silence();
        let caught = catch(|| {
            let staging = Staging::for_output(Console::default());
            staging.write(file.as_ref(), b"new").unwrap();
            assert!(panic::catch_unwind(|| panic!("in a decoder")).is_err());
            rayon::join(|| (), || panic!("{} is too many", file.len()));
        });
        println!("{}", render(&caught.unwrap_err(), false));
    }

    #[test]
    fn only_an_uncaught_panic_is_told_and_the_earlier_file_stays() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cards.pdf");
        fs::write(&file, "old").unwrap();
        let run = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--nocapture", "panic_while_writing"])
            .env("FILE_TO_REPLACE", &file)
            .output()
            .unwrap();
        let told = String::from_utf8(run.stdout).unwrap();
        for words in ["our fault", "report it", "is too many", "panics.rs:"] {
            assert!(told.contains(words), "{told}");
        }
        assert!(!told.contains("decoder") && run.stderr.is_empty());
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

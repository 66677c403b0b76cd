//! The terminal: results to standard output, diagnostics to standard error, and how a run fails.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::diagnostics::render;
use super::progress::TerminalMeter;
use crate::base::diag::{Diagnostic, Report, Severity, error, plural};
use crate::base::progress::Progress;

/// The result of a command.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command failed, which decides its exit status.
pub enum Failure {
    /// The deck is at fault, and the reasons are already printed. Exit status 1.
    Reported,
    /// The deck or a file is at fault. Exit status 1.
    Fault(Diagnostic),
    /// The command is at fault. Exit status 2.
    Usage(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

/// Standard output and standard error.
#[derive(Clone, Copy, Default)]
pub struct Console {
    pub quiet: bool,
    /// Whether to print any number of diagnostics, there being no other way to list them.
    pub lists_all: bool,
}

impl Console {
    /// Prints what was asked for, even when quiet. A reader that has gone away is no error.
    pub fn result(self, text: impl Display) -> Outcome {
        let mut out = anstream::stdout().lock();
        match writeln!(out, "{text}").and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let fault = error!(CannotWrite, "cannot write to standard output: {cause}");
                Err(fault.hint("check where the output is sent").into())
            }
            _ => Ok(()),
        }
    }

    /// Prints a result as JSON.
    pub fn json(self, value: &impl serde::Serialize) -> Outcome {
        self.result(serde_json::to_string_pretty(value).expect("its keys are text"))
    }

    /// Prints an account of what was done, unless quiet.
    pub fn summary(self, text: impl Display) -> Outcome {
        if self.quiet {
            Ok(())
        } else {
            self.result(text)
        }
    }

    /// Prints a remark on standard error. If that fails there is nowhere left to say so.
    pub fn remark(self, text: impl Display) {
        let _ = writeln!(anstream::stderr().lock(), "{text}");
    }

    /// A progress bar if standard error is a terminal. It is cleared when the result is dropped.
    pub fn progress(self) -> Progress {
        if self.quiet || !io::stderr().is_terminal() {
            return Progress::default();
        }
        Progress::shown_by(TerminalMeter::new())
    }

    /// Prints one diagnostic in full.
    pub fn diagnostic(self, diagnostic: &Diagnostic) {
        // The stream drops the colours for a pipe and for NO_COLOR.
        self.remark(format_args!("{}\n", render(diagnostic, true)));
    }

    /// Prints and empties the report, and fails if it held an error.
    pub fn settle(self, report: &Report) -> Outcome {
        let failed = report.has_errors();
        self.show(report);
        if failed {
            Err(Failure::Reported)
        } else {
            Ok(())
        }
    }

    /// Prints and empties the report. Notes are left out when quiet.
    pub fn show(self, report: &Report) {
        let shown = if self.lists_all { usize::MAX } else { 100 };
        let mut all = report.take();
        all.retain(|found| !self.quiet || found.severity > Severity::Note);
        for alike in all.chunk_by(|a, b| a.severity == b.severity) {
            for diagnostic in alike.iter().take(shown) {
                self.diagnostic(diagnostic);
            }
            if alike.len() > shown {
                let more = plural(alike.len() - shown, &format!("more {}", alike[0].severity));
                self.remark(format_args!(
                    "... and {more}; `cutdeck check --json` lists them all\n"
                ));
            }
        }
    }
}

/// A user's text with nothing in it that could break a line or drive the terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A path as one word of a command that can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let mut text = one_line(&path.to_string_lossy());
    if text.starts_with('-') {
        text.insert_str(0, "./");
    }
    crate::studio::shell_quoted(&text)
}

/// Rows of cells as aligned columns. Columns of numbers are set to the right.
pub fn columns(rows: &[Vec<String>]) -> String {
    /// Keeps one very long cell from widening every row.
    const MAX_WIDTH: usize = 200;
    let mut lines = vec![String::new(); rows.len()];
    for index in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = rows.iter().filter_map(|row| row.get(index));
        let widest = cells.clone().map(|cell| cell.chars().count()).max();
        let width = widest.unwrap_or(0).min(MAX_WIDTH);
        // The first row may be headings.
        let is_numeric = cells.skip(1).all(|cell| is_number(cell));
        for (line, row) in lines.iter_mut().zip(rows) {
            match row.get(index).map(|cell| one_line(cell)) {
                Some(cell) if is_numeric => *line += &format!("{cell:>width$}  "),
                Some(cell) => *line += &format!("{cell:<width$}  "),
                None => {}
            }
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Each line of the text, two spaces in and with its line end.
pub fn indented(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains(' ')
}

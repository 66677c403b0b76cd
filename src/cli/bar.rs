//! A progress bar that appears only once work has taken half a second.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::panics;
use crate::base::progress::Meter;

const PATIENCE: Duration = Duration::from_millis(500);

/// A bar on standard error. Dropping it clears the line.
pub struct Bar {
    bar: ProgressBar,
    timer: Option<Timer>,
}

/// The thread that reveals the bar, unless `cancel` is dropped first.
struct Timer {
    cancel: Sender<()>,
    thread: JoinHandle<()>,
}

impl Bar {
    /// Starts the clock.
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(1), ProgressDrawTarget::hidden())
            .with_message("Reading")
            .with_style(style);
        let (cancel, cancelled) = mpsc::channel();
        let hidden = bar.clone();
        let reveal = move || {
            if cancelled.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                hidden.set_draw_target(ProgressDrawTarget::stderr());
                hidden.tick();
            }
        };
        let thread = std::thread::spawn(|| drop(panics::tell(reveal)));
        Self {
            bar,
            timer: Some(Timer { cancel, thread }),
        }
    }
}

impl Meter for Bar {
    fn start(&self, stage: &'static str, steps: u64) {
        self.bar.set_message(stage);
        self.bar.set_position(0);
        self.bar.set_length(steps);
    }

    fn lengthen(&self, steps: u64) {
        self.bar.inc_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        // The timer must not show the bar after it has been cleared.
        if let Some(Timer { cancel, thread }) = self.timer.take() {
            drop(cancel);
            let _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}

//! A progress bar that appears only once work has taken half a second.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::panics;
use crate::base::progress::Meter;

const DELAY: Duration = Duration::from_millis(500);

/// A bar on standard error. Dropping it clears the line.
pub struct TerminalMeter(ProgressBar);

impl TerminalMeter {
    /// Starts the clock.
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(1), ProgressDrawTarget::hidden())
            .with_message("Reading")
            .with_style(style);
        let hidden = bar.clone();
        let reveal = move || {
            std::thread::sleep(DELAY);
            // If the bar is finished just after this check, it draws nothing.
            if !hidden.is_finished() {
                hidden.set_draw_target(ProgressDrawTarget::stderr());
                hidden.tick();
            }
        };
        std::thread::spawn(|| panics::catch_and_print(reveal));
        Self(bar)
    }
}

impl Meter for TerminalMeter {
    fn start(&self, stage: &'static str, steps: u64) {
        self.0.set_message(stage);
        self.0.set_position(0);
        self.0.set_length(steps);
    }

    fn lengthen(&self, steps: u64) {
        self.0.inc_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for TerminalMeter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

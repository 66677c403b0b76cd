//! Diagnostics in the words of someone who has met neither TOML nor a flag.

use crate::base::diag::{Diagnostic, Hint, Remedy, Task};
use crate::import::capitalized;

/// The message and its hint, as sentences.
pub fn in_plain_words(fault: &Diagnostic) -> String {
    let mut words = sentence(&fault.message);
    if let Some(hint) = &fault.hint {
        words = format!("{words} {}", sentence(&plain_hint(hint)));
    }
    words
}

/// A hint, with each remedy as the page calls it.
pub fn plain_hint(hint: &Hint) -> String {
    hint.worded(|remedy| match remedy {
        Remedy::Change { setting, value } => format!("{setting:?} {value:?}"),
        Remedy::Run { task } => match task {
            Task::Calibrate => "the printer test".to_owned(),
            other => format!("{other:?}"),
        },
    })
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    capitalized(text) + stop
}

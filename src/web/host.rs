//! What the studio asks of a browser.

use serde_json::json;

use super::worker;
use crate::base::progress::{Meter, Progress};
use crate::studio::{FileChange, FileContent, StudioHost};

/// Passes everything on to the worker.
pub struct BrowserHost;

/// Tells the worker of each step. It has a clock, and decides which the page hears of.
struct WorkerMeter;

impl StudioHost for BrowserHost {
    fn publish(&self, _version: u64, state: String) {
        worker::publish(&state);
    }

    fn progress(&self) -> Progress {
        Progress::shown_by(WorkerMeter)
    }

    fn keep(&self, changes: &[FileChange]) {
        for FileChange { path, after, .. } in changes {
            if let Some(content) = after {
                worker::hand_over(content);
            }
            let id = after.as_ref().map(|content| content.id.to_string());
            worker::tell(&json!({ "change": { "path": path, "id": id } }));
        }
    }

    fn hold(&self, bytes: Vec<u8>) -> FileContent {
        let content = FileContent::from(bytes);
        worker::hand_over(&content);
        worker::content(content.id, content.length)
    }
}

impl Meter for WorkerMeter {
    fn start(&self, stage: &'static str, steps: u64) {
        worker::tell(&json!({ "stage": stage, "steps": steps }));
    }

    fn lengthen(&self, steps: u64) {
        worker::tell(&json!({ "steps": steps }));
    }

    fn advance(&self, steps: u64) {
        worker::tell(&json!({ "done": steps }));
    }
}

//! The studio's host in a browser: `output/ready/cutdeck.html`.
//!
//! This is the engine's side of it. `worker.js` calls the functions here, and supplies those
//! in [`worker`]. `host.js` decides what is done when, and keeps the work.

mod host;
mod unpack;
mod worker;

use std::io::{BufWriter, Write};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::picture::bitmap::packed_proxy;
use crate::source::Paper;
use crate::studio::{
    CommandLine, FileContent, HeldFiles, Keeping, ProjectChoices, Studio, StudioRequest,
    StudioSetup,
};
use host::BrowserHost;

/// An answer leaves the engine's memory in pieces of about this size.
const CHUNK_BYTES: usize = 1 << 20;

/// A file whose content the worker holds.
#[derive(Deserialize)]
struct WorkerFile {
    path: String,
    /// In digits, since a JavaScript number would round it.
    id: String,
    length: u64,
}

#[derive(Deserialize)]
struct WorkerSetup {
    files: Vec<WorkerFile>,
    /// Such as `US`, or empty.
    region: String,
    run: u64,
}

/// One with details is a change.
#[derive(Deserialize)]
struct WorkerRequest {
    address: String,
    details: Option<Value>,
    files: Vec<WorkerFile>,
}

impl WorkerFile {
    fn opened(self) -> (String, FileContent) {
        let id = self.id.parse().expect("the worker gives a number");
        (self.path, worker::content(id, self.length))
    }
}

/// Makes the studio, from a [`WorkerSetup`] of `length` bytes. It lasts as long as the worker.
#[unsafe(no_mangle)]
extern "C" fn studio_open(length: usize) -> Box<Studio> {
    std::panic::set_hook(Box::new(|panic| {
        worker::tell(&json!({ "panic": panic.to_string() }));
    }));
    let WorkerSetup { files, region, run } = worker::input(length);
    let files = files.into_iter().map(WorkerFile::opened);
    let setup = StudioSetup {
        choices: ProjectChoices::on(Paper::of_region(&region)),
        files: HeldFiles(files.map(|(path, it)| (path.into(), it)).collect()),
        keeping: Keeping::Browser,
        typed: CommandLine::default(),
        photo_folder: None,
        run,
        token: String::new(),
    };
    Box::new(Studio::new(Arc::new(BrowserHost), setup))
}

/// Answers a [`WorkerRequest`] of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn studio_answer(studio: &Studio, length: usize) {
    let given: WorkerRequest = worker::input(length);
    let request = match given.details {
        None => StudioRequest::Get(&given.address),
        Some(details) => StudioRequest::Post {
            address: &given.address,
            details,
            files: given.files.into_iter().map(WorkerFile::opened).collect(),
        },
    };
    let mut body = answer_body();
    let reply = studio.answer(request, &mut body);
    body.flush().expect("the worker takes every piece");
    worker::tell(&match reply {
        Ok(reply) => json!({ "reply": { "type": reply.media_type, "remarks": reply.remarks } }),
        Err(refusal) => json!({ "refusal": refusal.why }),
    });
}

#[unsafe(no_mangle)]
extern "C" fn studio_has_work(studio: &Studio) -> bool {
    studio.has_work()
}

#[unsafe(no_mangle)]
extern "C" fn studio_work(studio: &Studio) {
    studio.work();
}

/// Answers with what decoding a photo of `length` bytes gives, for another engine to adopt.
#[unsafe(no_mangle)]
extern "C" fn studio_decode(length: usize) {
    let packed = packed_proxy(worker::input_bytes(length)).unwrap_or_default();
    let written = worker::AnswerBody.write_all(&packed);
    written.expect("the worker takes every piece");
}

#[unsafe(no_mangle)]
extern "C" fn studio_adopt(studio: &Studio, length: usize) {
    studio.adopt_proxy(&worker::input_bytes(length));
}

/// What is left in it is sent when it is dropped.
fn answer_body() -> impl Write {
    BufWriter::with_capacity(CHUNK_BYTES, worker::AnswerBody)
}

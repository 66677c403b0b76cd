//! `preview --edit`: the addresses under `/edit/`, and who may write through them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Deserialize;

use super::http::{HttpRequest, HttpResponse, HttpResult};
use super::save::save_changes;
use super::shared::SharedPreview;
use crate::base::diag::{Diagnostic, Result, error};
use crate::cli::diagnostics::with_flags;
use crate::cli::disk::locked;
use crate::photos::PhotoArrangement;
use crate::studio::EditorState;
use crate::studio::edit::{EditAction, History, SaveChanges, StepBuilder, UploadName};

/// The most bytes in the JSON of an action.
const MAX_ACTION_BYTES: u64 = 1 << 20;

/// The folder of photos that this run may write to, and the changes made to it.
pub struct Editor {
    folder: PathBuf,
    /// Proves that a request comes from a page that could read our state.
    token: String,
    /// Held while a request waits for a build and then writes, so that edits come one at a time.
    turn: Mutex<()>,
    /// Held while files are written.
    history: Mutex<History>,
}

#[derive(Deserialize)]
struct ActionBody {
    place: String,
    #[serde(flatten)]
    action: EditAction,
}

impl Editor {
    /// For the folder that `--photos` names.
    pub fn new(folder: &Path) -> Result<Self> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret).map_err(|cause| {
            error!(Unavailable, "the system gives no random numbers: {cause}")
                .hint("leave out --edit")
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            token: BASE64_URL_SAFE_NO_PAD.encode(secret),
            turn: Mutex::default(),
            history: Mutex::default(),
        })
    }

    /// Call this before a build reads anything: it waits for a step that is half written.
    pub fn state(&self) -> EditorState {
        EditorState {
            token: self.token.clone(),
            folder: self.folder.to_string_lossy().into_owned(),
            steps: locked(&self.history).summary(),
        }
    }

    /// Answers a request whose `Host` is known to be this computer.
    pub fn answer(&self, request: &mut HttpRequest, shared: &SharedPreview) -> HttpResult {
        match (request.method.as_str(), request.path.as_str()) {
            ("GET" | "HEAD", "/edit/photo") => thumbnail(request, shared),
            ("POST", _) if !self.is_from_our_page(request) => {
                let why = "Only this run's own page may change the folder. Load the page again.";
                Err(HttpResponse::error("403 Forbidden", why))
            }
            ("POST", "/edit/do") => self.act(request, shared),
            ("POST", "/edit/add") => self.add(request, shared),
            ("POST", "/edit/undo") => self.edit(shared, |_, history, save| history.undo(save)),
            ("POST", "/edit/redo") => self.edit(shared, |_, history, save| history.redo(save)),
            _ => Err(not_found()),
        }
    }

    /// A browser sets `Origin` itself, and lets no other site read the state that has the token.
    fn is_from_our_page(&self, request: &HttpRequest) -> bool {
        let header = |name| request.header(name).unwrap_or_default();
        let own_origin = format!("http://{}", header("host"));
        header("origin").eq_ignore_ascii_case(&own_origin)
            && header("x-cutdeck-token") == self.token
    }

    fn act(&self, request: &mut HttpRequest, shared: &SharedPreview) -> HttpResult {
        let body = read_body(request, MAX_ACTION_BYTES)?;
        let ActionBody { place, action } = serde_json::from_slice(&body)
            .map_err(|cause| HttpResponse::error("400 Bad Request", &cause.to_string()))?;
        let folder = shared.unwatched_disk().place(&self.folder);
        self.edit(shared, |spread, history, save| {
            let step = StepBuilder::new(spread, &folder, &place)?.perform(action)?;
            history.apply(step, save)
        })
    }

    fn add(&self, request: &mut HttpRequest, shared: &SharedPreview) -> HttpResult {
        let [place, name] = ["place", "name"].map(|key| request.parameter(key).unwrap_or_default());
        let name = UploadName::new(&name).map_err(unprocessable)?;
        let bytes = read_body(request, name.max_bytes())?;
        name.check(&bytes).map_err(unprocessable)?;
        let folder = shared.unwatched_disk().place(&self.folder);
        self.edit(shared, |spread, history, save| {
            let step = StepBuilder::new(spread, &folder, &place)?.add_photo(&name, bytes)?;
            history.apply(step, save)
        })
    }

    /// Runs `change` once the deck has been built from the files as they are now. The answer is the
    /// number of writes so far, and the page has caught up once its state counts as many.
    fn edit(
        &self,
        shared: &SharedPreview,
        change: impl FnOnce(&PhotoArrangement, &mut History, &SaveChanges) -> Result<()>,
    ) -> HttpResult {
        let conflict = |fault| refusal("409 Conflict", fault);
        let _turn = locked(&self.turn);
        let snapshot = shared.current_snapshot().ok_or_else(|| {
            let fault = error!(Unavailable, "the deck is still being drawn");
            conflict(fault.hint("try again in a moment"))
        })?;
        let spread = snapshot.spread().map_err(conflict)?;
        let mut history = locked(&self.history);
        let save: &SaveChanges = &|changes| save_changes(changes, &self.folder);
        change(spread, &mut history, save).map_err(conflict)?;
        let writes = history.summary().writes;
        Ok(HttpResponse::ok("application/json", writes.to_string()))
    }
}

fn thumbnail(request: &HttpRequest, shared: &SharedPreview) -> HttpResult {
    let board = shared.snapshot().board.clone();
    let [key, size] = ["key", "size"].map(|key| request.parameter(key).unwrap_or_default());
    let photo = board.photo(&key).ok_or_else(not_found)?;
    let png = photo.thumbnail(&shared.unwatched_disk().world(), size == "large");
    Ok(HttpResponse::ok("image/png", png.map_err(unprocessable)?).immutable())
}

/// A body that is longer than `limit` is refused unread.
fn read_body(request: &mut HttpRequest, limit: u64) -> HttpResult<Vec<u8>> {
    if request.body.limit() > limit {
        let fault = error!(Limit, "that is over the limit of {} MB", limit >> 20);
        let fault = fault.hint("make it smaller");
        return Err(refusal("413 Content Too Large", fault));
    }
    let mut bytes = Vec::new();
    if request.body.read_to_end(&mut bytes).is_err() || request.body.limit() > 0 {
        let why = "Only part of the file arrived.";
        return Err(HttpResponse::error("400 Bad Request", why));
    }
    Ok(bytes)
}

fn not_found() -> HttpResponse {
    HttpResponse::error("404 Not Found", "The editor has no such page.")
}

fn unprocessable(fault: Diagnostic) -> HttpResponse {
    refusal("422 Unprocessable Content", fault)
}

fn refusal(status: &'static str, fault: Diagnostic) -> HttpResponse {
    let why = match fault.hint {
        Some(hint) => format!("{}; {}.", fault.message, with_flags(&hint)),
        None => format!("{}.", fault.message),
    };
    HttpResponse::error(status, &why)
}

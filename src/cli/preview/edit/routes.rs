//! The addresses under `/edit/`, and who may write through them.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use super::Editor;
use super::history::History;
use crate::base::diag::{Diagnostic, Result, error};
use crate::cli::diagnostics::with_flags;
use crate::cli::disk::locked;
use crate::cli::preview::http::{Request, Response};
use crate::photos::Spread;
use crate::picture::Picture;
use crate::source::Place;
use crate::studio::edit::action::{Action, Draft};
use crate::studio::edit::incoming::Name;
use crate::studio::edit::thumbnail;

/// Bytes in the JSON of an action.
const LONGEST_ACTION: u64 = 1 << 20;

#[derive(Deserialize)]
struct Order {
    place: String,
    #[serde(flatten)]
    action: Action,
}

impl Editor {
    /// Answers a request whose `Host` is known to be this computer.
    pub fn answer(&self, request: &mut Request) -> Response {
        let answered = match (request.method.as_str(), request.path.as_str()) {
            ("GET" | "HEAD", "/edit/photo") => self.photo(request),
            ("POST", _) if !self.is_from_our_page(request) => {
                let why = "Only this run's own page may change the folder. Load the page again.";
                Err(Response::refusal("403 Forbidden", why))
            }
            ("POST", "/edit/do") => self.act(request),
            ("POST", "/edit/add") => self.add(request),
            ("POST", "/edit/undo") => self.write(|_, history| history.undo(&self.folder)),
            ("POST", "/edit/redo") => self.write(|_, history| history.redo(&self.folder)),
            _ => Err(not_found()),
        };
        answered.unwrap_or_else(|refusal| refusal)
    }

    /// A browser sets `Origin` itself, and lets no other site read the state that has the token.
    fn is_from_our_page(&self, request: &Request) -> bool {
        let header = |name| request.header(name).unwrap_or_default();
        let own_origin = format!("http://{}", header("host"));
        header("origin").eq_ignore_ascii_case(&own_origin)
            && header("x-cutdeck-token") == self.token
    }

    fn photo(&self, request: &Request) -> Answer {
        let board = locked(&self.latest).board.clone();
        let key = request.parameter("key").unwrap_or_default();
        let photo = board.photos.iter().find(|photo| photo.key == key);
        let photo = photo.ok_or_else(not_found)?;
        let side = match request.parameter("size").as_deref() {
            Some("large") => thumbnail::LARGE,
            _ => thumbnail::SMALL,
        };
        let file = self.unwatched(&photo.file);
        let picture = Picture::of_photo(&file, photo.turn).map_err(unusable)?;
        let png = thumbnail::encode(&picture, side).map_err(unusable)?;
        Ok(Response::found("image/png", png).immutable())
    }

    fn act(&self, request: &mut Request) -> Answer {
        let body = body_of(request, LONGEST_ACTION)?;
        let order: Order = serde_json::from_slice(&body)
            .map_err(|cause| Response::refusal("400 Bad Request", &cause.to_string()))?;
        let folder = self.unwatched(&self.folder);
        self.write(|spread, history| {
            let step = Draft::new(spread, &folder, &order.place)?.doing(order.action)?;
            history.take(step, &self.folder)
        })
    }

    fn add(&self, request: &mut Request) -> Answer {
        let place = request.parameter("place").unwrap_or_default();
        let name = Name::new(&request.parameter("name").unwrap_or_default()).map_err(unusable)?;
        let bytes = body_of(request, name.most_bytes())?;
        name.check(&bytes).map_err(unusable)?;
        let folder = self.unwatched(&self.folder);
        self.write(|spread, history| {
            let step = Draft::new(spread, &folder, &place)?.adding(&name, bytes)?;
            history.take(step, &self.folder)
        })
    }

    /// A path within the deck's root. To look at a photo that no card has is no reason to watch it.
    fn unwatched(&self, path: &Path) -> Place {
        locked(&self.latest).disk.unwatched().place(path)
    }

    /// The page has caught up once its state counts as many writes as this answers.
    fn write(&self, change: impl FnOnce(&Spread, &mut History) -> Result<()>) -> Answer {
        match self.change(change) {
            Ok(writes) => Ok(Response::found("application/json", writes.to_string())),
            Err(fault) => Err(refusal("409 Conflict", fault)),
        }
    }
}

/// A success or a refusal.
type Answer = std::result::Result<Response, Response>;

/// One that is longer than `limit` is refused unread.
fn body_of(request: &mut Request, limit: u64) -> std::result::Result<Vec<u8>, Response> {
    if request.body.limit() > limit {
        let fault = error!(Limit, "that is over the limit of {} MB", limit >> 20);
        return Err(refusal(
            "413 Content Too Large",
            fault.hint("make it smaller"),
        ));
    }
    let mut bytes = Vec::new();
    if request.body.read_to_end(&mut bytes).is_err() || request.body.limit() > 0 {
        let why = "Only part of the file arrived.";
        return Err(Response::refusal("400 Bad Request", why));
    }
    Ok(bytes)
}

fn not_found() -> Response {
    Response::refusal("404 Not Found", "The editor has no such page.")
}

fn unusable(fault: Diagnostic) -> Response {
    refusal("422 Unprocessable Content", fault)
}

fn refusal(status: &'static str, fault: Diagnostic) -> Response {
    let why = match fault.hint {
        Some(hint) => format!("{}; {}.", fault.message, with_flags(&hint)),
        None => format!("{}.", fault.message),
    };
    Response::refusal(status, &why)
}

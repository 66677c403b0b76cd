//! The preview's web server: the page's own files, and who may ask the studio for what.
//!
//! Each request has a thread of its own. The page long-polls for the state, and in a pool of
//! threads those waiting requests would hold up the pictures.

use std::io::{self, BufRead, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::Value;

use super::host::PreviewHost;
use super::http::{self, HttpRequest, HttpResponse, HttpResult};
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::cli::diagnostics::render;
use crate::cli::panics;
use crate::studio::{FileContent, Studio, StudioReply, StudioRequest};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/studio/page");

/// The most bytes in the JSON of a change.
const MAX_DETAILS_BYTES: u64 = 4 << 20;

/// All that the server answers from.
pub struct PreviewSite {
    pub studio: Studio,
    pub host: Arc<PreviewHost>,
    /// Proves that a request comes from a page that could read our state.
    pub token: String,
}

/// The first line of a change's body. The bytes of its files follow, one after another.
#[derive(Deserialize)]
struct PostedHead {
    details: Value,
    /// The path and the length of each.
    #[serde(default)]
    files: Vec<(String, u64)>,
}

/// Serves in the background, and returns the page's address.
pub fn start(port: u16, site: Arc<PreviewSite>) -> Result<String> {
    let unavailable = |cause: io::Error| {
        error!(Unavailable, "cannot listen on port {port}: {cause}")
            .hint("choose another with --port, or leave it out")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
    let address = listener.local_addr().map_err(unavailable)?;
    std::thread::spawn(move || panics::catch_and_print(|| accept(&listener, &site)));
    Ok(format!("http://{address}/"))
}

fn accept(listener: &TcpListener, site: &Arc<PreviewSite>) {
    for connection in listener.incoming().flatten() {
        let site = site.clone();
        let respond =
            move |request: &mut HttpRequest| match panics::catch_and_print(|| site.answer(request))
            {
                Ok(Ok(response) | Err(response)) => response,
                Err(bug) => HttpResponse::error("500 Internal Server Error", &render(&bug, false)),
            };
        // A browser that goes away is no fault.
        let serve = move || panics::catch_and_print(|| http::serve(connection, respond));
        // A request may build the deck, and templates and SVGs are compiled by recursion.
        let _ = std::thread::Builder::new().stack_size(8 << 20).spawn(serve);
    }
}

impl PreviewSite {
    fn answer(&self, request: &mut HttpRequest) -> HttpResult {
        if !request.header("host").is_some_and(is_this_computer) {
            let why = "The preview answers only to 127.0.0.1, [::1] and localhost.";
            return Err(HttpResponse::error("403 Forbidden", why));
        }
        match request.method.as_str() {
            "GET" | "HEAD" => self.get(request),
            "POST" if self.is_from_our_page(request) => self.post(request),
            _ => {
                let why = "Only this run's own page may make a change. Load the page again.";
                Err(HttpResponse::error("403 Forbidden", why))
            }
        }
    }

    /// A browser sets `Origin` itself, and lets no other site read the state that has the token.
    fn is_from_our_page(&self, request: &HttpRequest) -> bool {
        let header = |name| request.header(name).unwrap_or_default();
        let own_origin = format!("http://{}", header("host"));
        header("origin").eq_ignore_ascii_case(&own_origin)
            && header("x-cutdeck-token") == self.token
    }

    fn get(&self, request: &HttpRequest) -> HttpResult {
        let own = |name, body: &[u8]| Ok(HttpResponse::ok(StudioReply::for_file(name), body));
        match request.path.trim_start_matches('/') {
            "" => own(".html", front_page().as_bytes()),
            "state" => {
                let seen = request.parameter("after").and_then(|it| it.parse().ok());
                own(".json", self.host.state_after(seen).as_bytes())
            }
            "progress" => own(".json", self.host.stage().as_bytes()),
            name => match page_file(name) {
                Some(file) => own(name, file),
                None => self.ask(StudioRequest::Get(&request.path)),
            },
        }
    }

    fn post(&self, request: &mut HttpRequest) -> HttpResult {
        let bad = |why: &str| HttpResponse::error("400 Bad Request", why);
        if request.body.limit() > limits::PROJECT_BYTES + MAX_DETAILS_BYTES {
            let most = limits::PROJECT_BYTES >> 30;
            let why = format!("That is over the limit of {most} GB. Choose fewer files.");
            return Err(HttpResponse::error("413 Content Too Large", &why));
        }
        let mut line = Vec::new();
        let mut first = request.body.by_ref().take(MAX_DETAILS_BYTES);
        let read = first.read_until(b'\n', &mut line);
        read.map_err(|cause| bad(&cause.to_string()))?;
        let head: PostedHead =
            serde_json::from_slice(&line).map_err(|cause| bad(&cause.to_string()))?;

        let mut files = Vec::new();
        for (path, length) in head.files {
            let mut bytes = Vec::with_capacity(length.min(request.body.limit()) as usize);
            let read = request.body.by_ref().take(length).read_to_end(&mut bytes);
            if read.is_err() || (bytes.len() as u64) < length {
                return Err(bad("Only part of the file arrived."));
            }
            files.push((path, FileContent::from(bytes)));
        }
        self.ask(StudioRequest::Post {
            address: &request.path,
            details: head.details,
            files,
        })
    }

    fn ask(&self, request: StudioRequest) -> HttpResult {
        let mut body = Vec::new();
        match self.studio.answer(request, &mut body) {
            Ok(reply) => Ok(HttpResponse::ok(reply, body)),
            Err(no) if no.is_not_found => Err(HttpResponse::error("404 Not Found", &no.why)),
            Err(no) => Err(HttpResponse::error("409 Conflict", &no.why)),
        }
    }
}

/// The page is written to open at its gallery, which a designer's deck must not flash past.
fn front_page() -> String {
    let page = String::from_utf8_lossy(page_file("page.html").unwrap_or_default());
    page.replacen(r#"data-screen="gallery""#, r#"data-screen="opening""#, 1)
}

fn page_file(name: &str) -> Option<&'static [u8]> {
    Some(PAGE.get_file(name)?.contents())
}

/// A hostile site can point its own name at 127.0.0.1, but the browser then sends that name. Any
/// port will do, since ours may have been forwarded.
fn is_this_computer(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    name.eq_ignore_ascii_case("localhost") || matches!(name, "127.0.0.1" | "[::1]")
}

//! The preview's web server: what is at each address. No address names a file on the disk.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::http::{self, Request, Response};
use super::shared::Shared;
use crate::base::diag::{Result, error};
use crate::cli::diagnostics::render;
use crate::cli::panics;
use crate::export::svg;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/studio/page");
const HTML: &str = "text/html; charset=utf-8";
const SVG: &str = "image/svg+xml";

/// Serves in the background, and returns the page's address.
pub fn start(port: u16, shared: Arc<Shared>) -> Result<String> {
    let unavailable = |cause: io::Error| {
        error!(Unavailable, "cannot listen on port {port}: {cause}")
            .hint("choose another with --port, or leave it out")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
    let address = listener.local_addr().map_err(unavailable)?;
    std::thread::spawn(move || panics::tell(|| accept(&listener, &shared)));
    Ok(format!("http://{address}/"))
}

/// A request for the state waits for a change, so each has a thread of its own.
fn accept(listener: &TcpListener, shared: &Arc<Shared>) {
    for connection in listener.incoming().flatten() {
        let shared = shared.clone();
        let answer_or_own_up = move |request: &mut Request| {
            panics::tell(|| answer(request, &shared)).unwrap_or_else(|bug| {
                Response::refusal("500 Internal Server Error", &render(&bug, false))
            })
        };
        let serve = move || panics::tell(|| http::serve(connection, answer_or_own_up));
        // A browser that goes away is no fault.
        let _ = std::thread::Builder::new().spawn(serve);
    }
}

fn answer(request: &mut Request, shared: &Shared) -> Response {
    if !request.header("host").is_some_and(is_this_computer) {
        let why = "The preview answers only to 127.0.0.1, [::1] and localhost.";
        return Response::refusal("403 Forbidden", why);
    }
    if let Some(editor) = &shared.editor
        && request.path.starts_with("/edit/")
    {
        return editor.answer(request);
    }
    match request.method.as_str() {
        "GET" | "HEAD" => get(request, shared),
        _ => Response::refusal("405 Method Not Allowed", "The preview can only be read."),
    }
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

fn get(request: &Request, shared: &Shared) -> Response {
    let path = request.path.as_str();
    let found = match path {
        "/" => page_file("page.html"),
        "/state" => Some(state(request, shared)),
        "/rules.html" => Some(rules_page(shared)),
        _ if path.starts_with("/pictures/") => picture(path, shared),
        _ if path.starts_with("/downloads/") => download(path, shared),
        _ => path.strip_prefix('/').and_then(page_file),
    };
    found.unwrap_or_else(|| Response::refusal("404 Not Found", "The deck has no such page."))
}

fn page_file(name: &str) -> Option<Response> {
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => HTML,
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => SVG,
        _ => return None,
    };
    Some(Response::found(media_type, PAGE.get_file(name)?.contents()))
}

fn state(request: &Request, shared: &Shared) -> Response {
    let seen = request
        .parameter("after")
        .and_then(|seen| seen.parse().ok());
    Response::found("application/json", shared.state_after(seen).as_bytes())
}

/// The page as it is built, and a script that loads it again when it changes.
fn rules_page(shared: &Shared) -> Response {
    let Some(page) = shared.settled().pages.html.clone() else {
        return Response::refusal("404 Not Found", "The deck has no rules to show.");
    };
    let script = format!(
        "<script type=\"module\" src=\"/follow-rules.js\" data-shown=\"{}\"></script>\n</head>",
        page.url
    );
    Response::found(HTML, page.text.replacen("</head>", &script, 1))
}

fn picture(url: &str, shared: &Shared) -> Option<Response> {
    let kept = Some(&shared.kept.screen_images);
    Some(match svg::encode(&*shared.picture(url)?, kept) {
        Ok(picture) => Response::found(SVG, picture).immutable(),
        Err(fault) => Response::refusal("500 Internal Server Error", &fault.message),
    })
}

fn download(url: &str, shared: &Shared) -> Option<Response> {
    let snapshot = shared.settled();
    if snapshot.problems.counts.error > 0 {
        let why = "The deck has errors, so there is nothing to print yet.";
        return Some(Response::refusal("409 Conflict", why));
    }
    Some(match snapshot.pages.encode(url)? {
        Ok(file) => Response::found("application/pdf", file),
        Err(fault) => Response::refusal("500 Internal Server Error", &render(&fault, false)),
    })
}

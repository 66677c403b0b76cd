//! The preview's web server: what is at each address. No address names a file on the disk.
//!
//! Each request has a thread of its own. The page long-polls for the state, and in a pool of
//! threads those waiting requests would hold up the pictures.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use super::http::{self, HttpRequest, HttpResponse, HttpResult};
use super::shared::SharedPreview;
use crate::base::diag::{Result, error};
use crate::cli::diagnostics::render;
use crate::cli::panics;
use crate::export::svg;
use crate::studio;

const HTML: &str = "text/html; charset=utf-8";

/// Serves in the background, and returns the page's address.
pub fn start(port: u16, shared: Arc<SharedPreview>) -> Result<String> {
    let unavailable = |cause: io::Error| {
        error!(Unavailable, "cannot listen on port {port}: {cause}")
            .hint("choose another with --port, or leave it out")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
    let address = listener.local_addr().map_err(unavailable)?;
    std::thread::spawn(move || panics::catch_and_print(|| accept(&listener, &shared)));
    Ok(format!("http://{address}/"))
}

fn accept(listener: &TcpListener, shared: &Arc<SharedPreview>) {
    for connection in listener.incoming().flatten() {
        let shared = shared.clone();
        let respond = move |request: &mut HttpRequest| match panics::catch_and_print(|| {
            answer(request, &shared)
        }) {
            Ok(Ok(response) | Err(response)) => response,
            Err(bug) => server_error(&render(&bug, false)),
        };
        // A browser that goes away is no fault.
        let serve = move || panics::catch_and_print(|| http::serve(connection, respond));
        let _ = std::thread::Builder::new().spawn(serve);
    }
}

fn answer(request: &mut HttpRequest, shared: &SharedPreview) -> HttpResult {
    if !request.header("host").is_some_and(is_this_computer) {
        let why = "The preview answers only to 127.0.0.1, [::1] and localhost.";
        return Err(HttpResponse::error("403 Forbidden", why));
    }
    if let Some(editor) = &shared.editor
        && request.path.starts_with("/edit/")
    {
        return editor.answer(request, shared);
    }
    if !matches!(request.method.as_str(), "GET" | "HEAD") {
        let why = "The preview can only be read.";
        return Err(HttpResponse::error("405 Method Not Allowed", why));
    }
    match request.path.as_str() {
        "/" => page_file("/page.html"),
        "/state" => {
            let seen = request.parameter("after").and_then(|it| it.parse().ok());
            let json = shared.json_after(seen);
            Ok(HttpResponse::ok("application/json", json.as_bytes()))
        }
        "/rules.html" => rules_page(shared),
        path if path.starts_with("/pictures/") => picture(path, shared),
        path if path.starts_with("/downloads/") => download(path, shared),
        path => page_file(path),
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

fn page_file(path: &str) -> HttpResult {
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        _ => HTML,
    };
    let file = path.strip_prefix('/').and_then(studio::page_file);
    Ok(HttpResponse::ok(media_type, file.ok_or_else(not_found)?))
}

fn rules_page(shared: &SharedPreview) -> HttpResult {
    let why = "The deck has no rules to show.";
    match &shared.complete_snapshot().pages.html {
        Some(page) => Ok(HttpResponse::ok(HTML, page.with_reload_script())),
        None => Err(HttpResponse::error("404 Not Found", why)),
    }
}

fn picture(url: &str, shared: &SharedPreview) -> HttpResult {
    let frame = shared.picture(url).ok_or_else(not_found)?;
    let picture = svg::encode(&frame, Some(&shared.cache.screen_images))
        .map_err(|fault| server_error(&fault.message))?;
    Ok(HttpResponse::ok("image/svg+xml", picture).immutable())
}

fn download(url: &str, shared: &SharedPreview) -> HttpResult {
    let snapshot = shared.complete_snapshot();
    if snapshot.problems.counts.error > 0 {
        let why = "The deck has errors, so there is nothing to print yet.";
        return Err(HttpResponse::error("409 Conflict", why));
    }
    let file = snapshot.pages.encode(url).ok_or_else(not_found)?;
    let file = file.map_err(|fault| server_error(&render(&fault, false)))?;
    Ok(HttpResponse::ok("application/pdf", file))
}

fn not_found() -> HttpResponse {
    HttpResponse::error("404 Not Found", "The deck has no such page.")
}

fn server_error(why: &str) -> HttpResponse {
    HttpResponse::error("500 Internal Server Error", why)
}

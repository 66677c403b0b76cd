//! The preview's web server. It answers from memory and never opens a file.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tiny_http::{Header, Method, Request, Response, Server};

use super::snapshot::Shared;
use crate::diag::{Result, error};
use crate::export::svg;

/// Only our own script runs, and no other site may frame or embed what is served.
const HEADERS: [(&str, &str); 3] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src data:; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

/// Serves in the background, and returns the page's address.
pub fn start(port: u16, shared: Arc<Shared>) -> Result<String> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port));
    let server = server.map_err(|cause| {
        error!("cannot listen on port {port}: {cause}").hint("choose another with --port, or leave it out")
    })?;
    let port = server.server_addr().to_ip().map_or(port, |address| address.port());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            // A request for the state waits for a change, so each has a thread of its own.
            let shared = shared.clone();
            let _ = std::thread::Builder::new().spawn(move || answer(request, port, &shared));
        }
    });
    Ok(format!("http://127.0.0.1:{port}/"))
}

fn answer(request: Request, port: u16, shared: &Shared) {
    let refusal = |status, why: &str| (status, "text/plain; charset=utf-8", why.into());
    // A hostile site can point its own name at 127.0.0.1, but the browser then sends that name.
    let hosts: Vec<&str> = request
        .headers()
        .iter()
        .filter(|header| header.field.equiv("Host"))
        .map(|header| header.value.as_str())
        .collect();
    let is_local =
        ["127.0.0.1", "localhost"].iter().any(|name| hosts == [format!("{name}:{port}")] || hosts == [*name]);
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let snapshot = shared.snapshot();
    let (status, media_type, body): (u16, &str, Vec<u8>) = match (path, &snapshot.rules, snapshot.pictures.get(path)) {
        _ if !is_local => refusal(403, "The preview answers only to 127.0.0.1 and localhost."),
        _ if !matches!(request.method(), Method::Get | Method::Head) => refusal(405, "The preview can only be read."),
        ("/", ..) => (200, "text/html; charset=utf-8", include_str!("page.html").into()),
        ("/page.css", ..) => (200, "text/css", include_str!("page.css").into()),
        ("/page.js", ..) => (200, "text/javascript", include_str!("page.js").into()),
        ("/state", ..) => (
            200,
            "application/json",
            shared.state_after(query.strip_prefix("after=").and_then(|n| n.parse().ok()).unwrap_or(0)).into(),
        ),
        ("/rules.html", Some(page), _) => (200, "text/html; charset=utf-8", page.as_str().into()),
        (.., Some(frame)) => {
            svg::encode(frame).map_or_else(|fault| refusal(500, &fault.message), |svg| (200, "image/svg+xml", svg))
        }
        _ => refusal(404, "The deck has no such page."),
    };
    let caching = if media_type == "image/svg+xml" { "max-age=3600, immutable" } else { "no-store" };
    let headers = HEADERS.into_iter().chain([("Content-Type", media_type), ("Cache-Control", caching)]);
    let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    // The browser may have gone away, which is no fault.
    let _ = request.respond(headers.fold(response, Response::with_header));
}

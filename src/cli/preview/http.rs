//! Reads one HTTP request and writes one response.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::studio::StudioReply;

/// Only our own scripts run, and no other site may frame or embed what is served.
const HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; \
    connect-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; font-src data:; \
    frame-ancestors 'none'\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\nConnection: close";
const MAX_HEAD_BYTES: u64 = 64 << 10;
const TIMEOUT: Duration = Duration::from_secs(60);

/// A request of which only the head has been read.
pub struct HttpRequest<'a> {
    pub method: String,
    pub path: String,
    query: String,
    headers: Vec<(String, String)>,
    /// As long as `Content-Length` says. A route that reads it must first look at its `limit()`.
    pub body: io::Take<BufReader<&'a TcpStream>>,
}

/// A success, or the response that refuses the request.
pub type HttpResult<T = HttpResponse> = Result<T, HttpResponse>;

/// What is sent back.
pub struct HttpResponse {
    status: &'static str,
    reply: StudioReply,
    body: Vec<u8>,
}

/// Answers one request, and closes the connection.
pub fn serve(
    connection: TcpStream,
    answer: impl FnOnce(&mut HttpRequest) -> HttpResponse,
) -> io::Result<()> {
    connection.set_read_timeout(Some(TIMEOUT))?;
    connection.set_write_timeout(Some(TIMEOUT))?;
    connection.set_nodelay(true)?;
    let Some(mut request) = HttpRequest::read(&connection) else {
        let refusal = HttpResponse::error("400 Bad Request", "That is not a request.");
        return refusal.write(&connection, true);
    };
    answer(&mut request).write(&connection, request.method != "HEAD")?;
    // Closing with a refused body unread would reset the connection, and lose the answer.
    io::copy(&mut request.body, &mut io::sink())?;
    Ok(())
}

impl<'a> HttpRequest<'a> {
    fn read(connection: &'a TcpStream) -> Option<Self> {
        let mut input = BufReader::new(connection).take(MAX_HEAD_BYTES);
        let mut head = Vec::new();
        while input.read_until(b'\n', &mut head).ok()? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut parsed = httparse::Request::new(&mut headers);
            if parsed.parse(&head).ok()?.is_complete() {
                return Self::new(&parsed, input);
            }
        }
        None
    }

    fn new(parsed: &httparse::Request, body: io::Take<BufReader<&'a TcpStream>>) -> Option<Self> {
        let url = parsed.path?;
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let headers = parsed.headers.iter().map(|header| {
            let value = String::from_utf8_lossy(header.value).into_owned();
            (header.name.to_ascii_lowercase(), value)
        });
        let mut request = Self {
            method: parsed.method?.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: headers.collect(),
            body,
        };
        let length = request.header("content-length").unwrap_or("0").parse();
        request.body.set_limit(length.ok()?);
        Some(request)
    }

    /// The header with this lower-case name, if there is just one.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut found = self.headers.iter().filter(|(key, _)| key == name);
        let (_, value) = found.next()?;
        found.next().is_none().then_some(value)
    }

    /// The value of a name in the query, decoded.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = self.query.split('&').filter_map(|it| it.split_once('='));
        let (_, value) = pairs.find(|(key, _)| *key == name)?;
        let spaced = value.replace('+', " ");
        let decoded = percent_encoding::percent_decode_str(&spaced).decode_utf8();
        Some(decoded.ok()?.into_owned())
    }
}

impl HttpResponse {
    /// A success.
    pub fn ok(reply: StudioReply, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: "200 OK",
            reply,
            body: body.into(),
        }
    }

    /// A failure, with the reason as plain text.
    pub fn error(status: &'static str, why: &str) -> Self {
        Self {
            status,
            ..Self::ok(StudioReply::for_file(".txt"), why)
        }
    }

    fn write(&self, mut connection: &TcpStream, with_body: bool) -> io::Result<()> {
        let caching = if self.reply.is_immutable {
            "max-age=3600, immutable"
        } else {
            "no-store"
        };
        let remarks = serde_json::json!(self.reply.remarks).to_string();
        let head = format!(
            "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: {caching}\r\n\
             X-Cutdeck-Remarks: {}\r\n{HEADERS}\r\n\r\n",
            self.status,
            self.reply.media_type,
            self.body.len(),
            utf8_percent_encode(&remarks, NON_ALPHANUMERIC),
        );
        connection.write_all(head.as_bytes())?;
        if with_body {
            connection.write_all(&self.body)?;
        }
        Ok(())
    }
}

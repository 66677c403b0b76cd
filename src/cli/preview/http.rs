//! Reads one HTTP request and writes one response.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

/// Only our own scripts run, and no other site may frame or embed what is served.
const HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; \
    connect-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src data:; \
    frame-ancestors 'none'\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\nConnection: close";
const LONGEST_HEAD: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(60);

/// A request of which only the head has been read.
pub struct Request<'a> {
    pub method: String,
    pub path: String,
    query: String,
    headers: Vec<(String, String)>,
    /// As long as `Content-Length` says. A route that reads it must first look at its `limit()`.
    pub body: io::Take<BufReader<&'a TcpStream>>,
}

/// What is sent back.
pub struct Response {
    status: &'static str,
    media_type: &'static str,
    caching: &'static str,
    body: Vec<u8>,
}

/// Answers one request, and closes the connection.
pub fn serve(
    connection: TcpStream,
    answer: impl FnOnce(&mut Request) -> Response,
) -> io::Result<()> {
    connection.set_read_timeout(Some(PATIENCE))?;
    connection.set_write_timeout(Some(PATIENCE))?;
    connection.set_nodelay(true)?;
    let Some(mut request) = Request::read(&connection) else {
        let refusal = Response::refusal("400 Bad Request", "That is not a request.");
        return refusal.write(&connection, true);
    };
    answer(&mut request).write(&connection, request.method != "HEAD")?;
    // To close with a refused body unread would reset the connection, and lose the answer.
    io::copy(&mut request.body, &mut io::sink())?;
    Ok(())
}

impl<'a> Request<'a> {
    fn read(connection: &'a TcpStream) -> Option<Self> {
        let mut input = BufReader::new(connection).take(LONGEST_HEAD);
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
        let mut headers = Vec::new();
        for header in parsed.headers.iter() {
            let value = String::from_utf8_lossy(header.value).into_owned();
            headers.push((header.name.to_ascii_lowercase(), value));
        }
        let mut request = Self {
            method: parsed.method?.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers,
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
        let mut pairs = self
            .query
            .split('&')
            .filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(key, _)| *key == name)?;
        let spaced = value.replace('+', " ");
        let decoded = percent_encoding::percent_decode_str(&spaced).decode_utf8();
        Some(decoded.ok()?.into_owned())
    }
}

impl Response {
    /// A success, which the browser must ask for again each time.
    pub fn found(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: "200 OK",
            media_type,
            caching: "no-store",
            body: body.into(),
        }
    }

    /// A failure, with the reason as plain text.
    pub fn refusal(status: &'static str, why: &str) -> Self {
        Self {
            status,
            ..Self::found("text/plain; charset=utf-8", why)
        }
    }

    /// Lets the browser keep it: its address must be made from its content.
    pub fn immutable(self) -> Self {
        Self {
            caching: "max-age=3600, immutable",
            ..self
        }
    }

    fn write(&self, mut connection: &TcpStream, with_body: bool) -> io::Result<()> {
        let Self {
            status,
            media_type,
            caching,
            body,
        } = self;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\
             Cache-Control: {caching}\r\n{HEADERS}\r\n\r\n",
            body.len()
        );
        connection.write_all(head.as_bytes())?;
        if with_body {
            connection.write_all(body)?;
        }
        Ok(())
    }
}

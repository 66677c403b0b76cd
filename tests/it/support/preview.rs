//! A running `cutdeck preview`, spoken to in HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, ChildStderr, Stdio};

use serde_json::Value;

use super::{Folder, assert_holds};

/// It is stopped when this is dropped.
pub struct Preview {
    child: Child,
    terminal: BufReader<ChildStderr>,
    /// As in `127.0.0.1:8080`.
    pub host: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn is_refusal(&self, status: u16, why: &str) {
        assert_eq!(self.status, status, "{}", self.text());
        assert_holds(&self.text(), &[why]);
    }
}

impl Preview {
    /// Runs it with these arguments, on a free port.
    pub fn start(folder: &Folder, line: &str) -> Self {
        Self::start_in(folder, "", line)
    }

    /// The same, from a folder within `folder`.
    pub fn start_in(folder: &Folder, within: &str, line: &str) -> Self {
        let mut command = folder.command(&["preview", "--no-open"]);
        command.args(line.split_whitespace());
        command.current_dir(folder.path(within));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut said = String::new();
        let mut output = BufReader::new(child.stdout.as_mut().unwrap());
        output.read_line(&mut said).unwrap();
        Self {
            host: said.split('/').nth(2).expect("an address").to_owned(),
            terminal: BufReader::new(child.stderr.take().unwrap()),
            child,
        }
    }

    /// The next line that it writes to standard error.
    pub fn next_remark(&mut self) -> String {
        let mut line = String::new();
        self.terminal.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    /// Sends a request, such as `GET /`, with just these headers.
    pub fn send(&self, start: &str, headers: &[String], body: &[u8]) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{start} HTTP/1.1\r\n{}\r\n\r\n", headers.join("\r\n"));
        stream.write_all(head.as_bytes()).unwrap();
        stream.write_all(body).unwrap();
        // It fails only if the server has answered and gone.
        let _ = stream.shutdown(Shutdown::Write);
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        let end = memchr::memmem::find(&reply, b"\r\n\r\n").unwrap();
        let body = reply.split_off(end + 4);
        let head = String::from_utf8(reply).unwrap();
        let status = head[9..12].parse().unwrap();
        Reply { status, head, body }
    }

    pub fn host_header(&self) -> String {
        format!("Host: {}", self.host)
    }

    pub fn get(&self, url: &str) -> Reply {
        self.send(&format!("GET {url}"), &[self.host_header()], &[])
    }

    /// What is at an address that the state gives, which must be there.
    #[track_caller]
    pub fn fetch(&self, url: &Value) -> Reply {
        let reply = self.get(url.as_str().expect("an address"));
        assert_eq!(reply.status, 200, "{url}: {}", reply.text());
        reply
    }

    /// The state, once its sheets and rules have caught up with its cards.
    pub fn state(&self) -> Value {
        self.state_when(|_| true)
    }

    /// The first such state of which this is true. It fails once a wait brings nothing new.
    #[track_caller]
    pub fn state_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut seen = Value::from(0);
        loop {
            let reply = self.get(&format!("/state?after={seen}"));
            let state: Value = serde_json::from_slice(&reply.body).unwrap();
            if state["pending"] == false {
                if is_wanted(&state) {
                    return state;
                }
                let problems = &state["problems"];
                assert_ne!(state["version"], seen, "it stays with {problems:#}");
            }
            seen = state["version"].clone();
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! A running `cutdeck preview`, spoken to as its page does.

use std::ops::Deref;

use serde_json::{Value, json};

use super::Folder;
use super::preview::{Preview, Reply};

pub struct Editor {
    preview: Preview,
    pub token: String,
}

impl Deref for Editor {
    type Target = Preview;

    fn deref(&self) -> &Preview {
        &self.preview
    }
}

impl Editor {
    /// Runs `cutdeck preview` with these arguments.
    pub fn start(folder: &Folder, line: &str) -> Self {
        let preview = Preview::start(folder, line);
        let state = preview.state();
        let token = state["token"].as_str().unwrap_or_default().into();
        Self { preview, token }
    }

    /// The page's own: host, origin, token and length.
    pub fn headers(&self, length: usize) -> Vec<String> {
        vec![
            self.host_header(),
            format!("Origin: http://{}", self.host),
            format!("X-Cutdeck-Token: {}", self.token),
            format!("Content-Length: {length}"),
        ]
    }

    /// Asks for a change that needs no details.
    pub fn post(&self, url: &str) -> Reply {
        self.change(url, &json!({}), &[])
    }

    /// Asks for a change, with the path and the bytes of each file that it brings.
    pub fn change(&self, url: &str, details: &Value, files: &[(&str, &[u8])]) -> Reply {
        let body = body_of(details, files);
        self.send(&format!("POST {url}"), &self.headers(body.len()), &body)
    }

    pub fn act(&self, action: &Value) -> Reply {
        self.change("/edit/do", action, &[])
    }

    pub fn add(&self, place: &str, name: &str, bytes: &[u8]) -> Reply {
        self.change("/edit/add", &json!({ "place": place }), &[(name, bytes)])
    }

    /// The state that follows a write, which must have been taken.
    #[track_caller]
    pub fn after(&self, reply: &Reply) -> Value {
        let text = reply.text();
        assert_eq!(reply.status, 200, "{text}");
        let answer: Value = serde_json::from_str(&text).unwrap();
        self.state_when(|state| state["project"]["writes"] == answer["writes"])
    }
}

/// The body of a request for a change.
pub fn body_of(details: &Value, files: &[(&str, &[u8])]) -> Vec<u8> {
    let lengths = Vec::from_iter(files.iter().map(|(path, bytes)| (path, bytes.len())));
    let mut body = format!("{}\n", json!({ "details": details, "files": lengths })).into_bytes();
    body.extend(files.iter().flat_map(|(_, bytes)| *bytes));
    body
}

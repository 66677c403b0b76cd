//! A running `cutdeck preview --edit`, spoken to as its page does.

use std::ops::Deref;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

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
        let token = state["edit"]["token"].as_str().unwrap_or_default().into();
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

    pub fn post(&self, url: &str, body: &[u8]) -> Reply {
        self.send(&format!("POST {url}"), &self.headers(body.len()), body)
    }

    pub fn act(&self, action: &Value) -> Reply {
        self.post("/edit/do", action.to_string().as_bytes())
    }

    pub fn add(&self, place: &str, name: &str, bytes: &[u8]) -> Reply {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        self.post(&format!("/edit/add?place={place}&name={name}"), bytes)
    }

    /// The state that follows a write, which must have been taken.
    #[track_caller]
    pub fn after(&self, reply: &Reply) -> Value {
        let text = reply.text();
        assert_eq!(reply.status, 200, "{text}");
        let writes: u64 = text.parse().unwrap();
        self.state_when(|state| state["edit"]["steps"]["writes"] == writes)
    }
}

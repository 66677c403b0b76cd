//! What is at each of the page's addresses, whichever way its requests arrive. No address names a
//! file on a disk.

use std::io::Write;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::wording::in_plain_words;
use super::{FileContent, Keeping, Studio};
use crate::base::diag::{Diagnostic, Result, error};
use crate::export::svg;
use crate::plan::test_sheet;

/// A request of the page's.
pub enum StudioRequest<'a> {
    /// For what is at an address.
    Get(&'a str),
    /// For a change, with its details in JSON and any files that the user has chosen, each with
    /// its path among them.
    Post {
        address: &'a str,
        details: Value,
        files: Vec<(String, FileContent)>,
    },
}

/// All of an answer but its body.
pub struct StudioReply {
    pub media_type: &'static str,
    /// Whether the address changes with the content.
    pub is_immutable: bool,
    /// Sentences for the user about a download.
    pub remarks: Vec<String>,
}

/// Why a request was not met.
pub struct StudioRefusal {
    pub is_not_found: bool,
    /// In sentences, for the user.
    pub why: String,
}

/// The details of `/start`.
#[derive(Deserialize)]
struct StartDetails {
    deck: String,
}

impl Studio {
    /// Writes the body of the answer to `out`. After a refusal, what was written means nothing.
    pub fn answer(
        &self,
        request: StudioRequest,
        out: &mut dyn Write,
    ) -> std::result::Result<StudioReply, StudioRefusal> {
        let answer = match request {
            StudioRequest::Get(address) => self.get(address, out),
            StudioRequest::Post {
                address,
                details,
                files,
            } => self.post(address, details, files, out),
        };
        let reply = answer.map_err(|fault| StudioRefusal {
            is_not_found: false,
            why: in_plain_words(&fault),
        })?;
        reply.ok_or_else(|| StudioRefusal {
            is_not_found: true,
            why: "The deck has no such page.".to_owned(),
        })
    }

    fn get(&self, address: &str, out: &mut dyn Write) -> Result<Option<StudioReply>> {
        let path = address.split('?').next().unwrap_or_default();
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let mut reply = StudioReply::for_file(name);
        let bytes = match (folder, name) {
            ("/pictures", _) => {
                reply.is_immutable = true;
                let images = Some(&self.cache.screen_images);
                let frame = self.picture(path);
                frame.map(|it| svg::encode(&it, images)).transpose()?
            }
            ("/thumbnails", _) => {
                reply.is_immutable = true;
                self.thumbnail(name)?
            }
            ("/downloads", _) | ("", "all.zip") => {
                let snapshot = self.complete_snapshot();
                let (files, progress) = (snapshot.downloads()?, self.host.progress());
                let remarks = match name {
                    "all.zip" => Some(files.write_all(&progress, out)?),
                    _ => files.write(name, &progress, out)?,
                };
                return Ok(remarks.map(|remarks| StudioReply { remarks, ..reply }));
            }
            ("", "rules.html") => {
                let snapshot = self.complete_snapshot();
                let page = snapshot.pages.html.as_ref();
                page.map(|page| page.text.clone().into_bytes())
            }
            ("", "project.zip") => {
                let remarks = self.at_desk(|desk, _| desk.write_project(out))?;
                return Ok(Some(StudioReply { remarks, ..reply }));
            }
            ("", "calibration.pdf") => Some(self.calibration_sheet()?),
            _ => None,
        };
        let written = bytes.map(|bytes| out.write_all(&bytes)).transpose();
        Ok(written.map_err(unsent)?.map(|()| reply))
    }

    fn calibration_sheet(&self) -> Result<Vec<u8>> {
        let choices = self.at_desk(|desk, _| desk.choices())?;
        let mut bytes = Vec::new();
        let pdf = test_sheet(&choices.sheet()?, None)?;
        pdf.save(&mut bytes).map_err(unsent)?;
        Ok(bytes)
    }

    /// The answer has the number of changes so far. The page has caught up once its state has as many.
    fn post(
        &self,
        address: &str,
        details: Value,
        files: Vec<(String, FileContent)>,
        out: &mut dyn Write,
    ) -> Result<Option<StudioReply>> {
        let mut answer = json!({ "remarks": [] });
        match address.strip_prefix("/edit/") {
            Some("folder") if self.setup.keeping == Keeping::Folder => {
                self.host.make_photo_folder()?;
            }
            Some(verb) => match self.edit(verb, details, files)? {
                Some(remarks) => answer["remarks"] = json!(remarks),
                None => return Ok(None),
            },
            None if address == "/import" => answer = self.import(details, files)?,
            None if address == "/import/sample" => answer = self.sample_import(details, files)?,
            None if address == "/rulebook/read" => self.read_rulebook(details, files)?,
            None if address == "/rulebook/write" && files.len() == 1 => {
                self.write_rulebook(details, files[0].1.clone())?;
            }
            None if self.change_project(address, details, &files)? => {}
            None => return Ok(None),
        }
        answer["writes"] = json!(self.at_desk(|desk, _| desk.files.writes));
        write!(out, "{answer}").map_err(unsent)?;
        Ok(Some(StudioReply::for_file(".json")))
    }

    /// Returns whether there is such an address.
    fn change_project(
        &self,
        address: &str,
        details: Value,
        files: &[(String, FileContent)],
    ) -> Result<bool> {
        self.at_desk(|desk, history| {
            match (address, files) {
                ("/choose", _) => desk.choose(understood(details)?)?,
                ("/calibrate", _) => desk.calibrate(Some(understood(details)?))?,
                ("/uncalibrate", _) => desk.calibrate(None)?,
                ("/start", _) => desk.start(understood::<StartDetails>(details)?.deck)?,
                ("/open", [(name, zip)]) => {
                    desk.open(name, zip)?;
                    history.clear();
                }
                ("/forget", _) => {
                    desk.forget();
                    history.clear();
                }
                _ => return Ok(false),
            }
            Ok(true)
        })
    }
}

/// The details of a request, as the type that its address takes.
pub(super) fn understood<T: DeserializeOwned>(details: Value) -> Result<T> {
    T::deserialize(details).map_err(|cause| error!(Usage, "the request is not understood: {cause}"))
}

/// The error for an answer that cannot be written.
pub(super) fn unsent(cause: std::io::Error) -> Diagnostic {
    error!(CannotWrite, "cannot make the file: {cause}")
}

impl StudioReply {
    /// For a file of this name, which may change.
    pub fn for_file(name: &str) -> Self {
        let media_type = match name.rsplit('.').next().unwrap_or_default() {
            "css" => "text/css",
            "html" => "text/html; charset=utf-8",
            "jpg" => "image/jpeg",
            "js" => "text/javascript",
            "json" => "application/json",
            "pdf" => "application/pdf",
            "png" => "image/png",
            "svg" => "image/svg+xml",
            "md" | "txt" => "text/plain; charset=utf-8",
            "webp" => "image/webp",
            "zip" => "application/zip",
            _ => "application/octet-stream",
        };
        Self {
            media_type,
            is_immutable: false,
            remarks: Vec::new(),
        }
    }
}

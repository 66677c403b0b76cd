//! Runs the program in a folder of its own.

pub mod camera;
pub mod editor;
pub mod font;
pub mod pdf;
pub mod pixels;
pub mod preview;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path in the source tree.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file in or below `folder`, as a path from it, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            let inner = files_under(&entry.path());
            files.extend(inner.iter().map(|file| name.join(file)));
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

pub const GAMES: [&str; 3] = ["stool", "thrones", "snap"];

/// An empty folder to work in, with its own config folder and a locale that uses A4.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with this `deck.toml`.
    pub fn with_deck(deck: &str) -> Self {
        let folder = Self::new();
        folder.write("deck.toml", deck);
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn pdf(&self, path: &str) -> pdf::Pdf {
        pdf::Pdf::new(self.read(path))
    }

    pub fn png(&self, path: &str) -> image::RgbImage {
        image::load_from_memory(&self.read(path))
            .unwrap()
            .into_rgb8()
    }

    /// Copies one of the awkward files under tests/inputs to the same path here.
    pub fn input(&self, path: &str) -> &Self {
        self.write(path, fs::read(source("tests/inputs").join(path)).unwrap())
    }

    /// Replaces the first `old` in a text file.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.text(path);
        assert_holds(&text, &[old]);
        self.write(path, text.replacen(old, new, 1))
    }

    /// The names in a folder, in order, hidden ones included.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cutdeck"));
        command
            .args(args)
            .current_dir(self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"))
            // The decks under tests share files, even in a copy of the source that is not in git.
            .env("CUTDECK_ROOT", env!("CARGO_MANIFEST_DIR"));
        command
            .env("LC_ALL", "en_GB.UTF-8")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a command line whose arguments have no spaces in them.
    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(&line.split_whitespace().collect::<Vec<_>>()))
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard output holds each of `pieces`.
    #[track_caller]
    pub fn prints(self, pieces: &[&str]) -> Self {
        assert_holds(&self.stdout, pieces);
        self
    }

    /// Asserts that standard error holds each of `pieces`.
    #[track_caller]
    pub fn says(self, pieces: &[&str]) -> Self {
        assert_holds(&self.stderr, pieces);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}: {}", self.stdout))
    }
}

#[track_caller]
pub fn assert_holds(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece:?} is not in:\n{text}");
    }
}

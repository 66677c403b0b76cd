//! Holds the source to the order of modules in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::{files_under, source};

/// Stands for a glob or an alias of the crate's root, through which any module can be reached.
const EVERYTHING: &str = "*";

/// A file of one of the crate's modules.
struct SourceFile {
    /// Its path under `src`.
    path: PathBuf,
    /// The top-level module that it belongs to.
    module: String,
    /// How many `super`s lead from it to the crate's root.
    depth: usize,
    code: String,
}

impl SourceFile {
    fn new(path: &Path, code: &str) -> Self {
        let stem = path.with_extension("");
        let parts: Vec<_> = stem.iter().filter(|part| *part != "mod").collect();
        Self {
            path: path.to_owned(),
            module: parts[0].to_str().unwrap().to_owned(),
            depth: parts.len(),
            code: code.to_owned(),
        }
    }

    /// What it takes from the crate's root, other than its own module and those before it.
    fn names_out_of_order(&self, order: &[String]) -> Vec<String> {
        let Some(rank) = order.iter().position(|module| *module == self.module) else {
            panic!("`{}` has no row in docs/architecture.md", self.module);
        };
        let mut names = Vec::new();
        find_root_names(self.code.parse().unwrap(), self.depth, &mut names);
        names.retain(|name| !order[..=rank].contains(name));
        names
    }
}

/// Every Rust file under `src`, apart from the two roots.
fn source_files() -> Vec<SourceFile> {
    let mut files = Vec::new();
    for path in files_under(&source("src")) {
        let is_root = path == Path::new("lib.rs") || path == Path::new("main.rs");
        if path.extension().is_some_and(|ending| ending == "rs") && !is_root {
            let code = fs::read_to_string(source("src").join(&path)).unwrap();
            files.push(SourceFile::new(&path, &code));
        }
    }
    files
}

/// The modules in the first column of the table of stages, from the top down.
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(source("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let mut order = Vec::new();
    for row in rows {
        let cell = row.split('|').nth(1).unwrap();
        order.extend(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    }
    order
}

/// Notes the first name of each path that starts at the crate's root, in code `depth` modules down.
fn find_root_names(code: TokenStream, depth: usize, names: &mut Vec<String>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        match token {
            TokenTree::Group(group) => {
                let is_module = matches!(before, [.., word, _] if is(word, "mod"));
                let is_import_list = ends_in_separator(before);
                if !is_import_list {
                    find_root_names(group.stream(), depth + usize::from(is_module), names);
                }
            }
            // Attributes such as serde's hold paths in strings.
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                if text.starts_with("\"crate::") || text.starts_with("\"super::") {
                    find_root_names(text.trim_matches('"').parse().unwrap(), depth, names);
                }
            }
            TokenTree::Ident(_) if !ends_in_separator(before) => {
                follow_path(&tokens[index..], depth, names);
            }
            _ => {}
        }
    }
}

/// Follows the path at the start of `tokens` from a module that is `depth` below the root.
fn follow_path(tokens: &[TokenTree], depth: usize, names: &mut Vec<String>) {
    let [first, rest @ ..] = tokens else {
        return;
    };
    if let TokenTree::Group(list) = first
        && list.delimiter() == Delimiter::Brace
    {
        let entries: Vec<TokenTree> = list.stream().into_iter().collect();
        for entry in entries.split(|token| is(token, ",")) {
            follow_path(entry, depth, names);
        }
        return;
    }
    let depth = match first.to_string().as_str() {
        "crate" => 0,
        "super" => depth.saturating_sub(1),
        "self" => depth,
        name if depth == 0 => return names.push(name.to_owned()),
        _ => return,
    };
    match rest {
        [a, b, path @ ..] if is(a, ":") && is(b, ":") => follow_path(path, depth, names),
        // The second is `extern crate self as name`.
        [word, ..] if depth == 0 && (is(word, "as") || is(word, "self")) => {
            names.push(EVERYTHING.to_owned());
        }
        _ => {}
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn ends_in_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., a, b] if is(a, ":") && is(b, ":"))
}

#[test]
fn imports_follow_the_order_in_the_architecture_page() {
    let order = documented_order();
    let files = source_files();
    for module in &order {
        let exists = files.iter().any(|file| file.module == *module);
        assert!(
            exists,
            "docs/architecture.md lists `{module}`, which is gone"
        );
    }

    let mut faults = Vec::new();
    for file in &files {
        for name in file.names_out_of_order(&order) {
            faults.push(format!("{} names `crate::{name}`", file.path.display()));
        }
    }
    assert!(!files.is_empty());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Every identifier in some code, however deep.
fn identifiers(code: TokenStream, found: &mut Vec<String>) {
    for token in code {
        match token {
            TokenTree::Group(group) => identifiers(group.stream(), found),
            TokenTree::Ident(name) => found.push(name.to_string()),
            _ => {}
        }
    }
}

#[test]
fn only_cli_touches_the_outside() {
    let outside = [
        "clap",
        "indicatif",
        "anstream",
        "fs",
        "process",
        "net",
        "load_system_fonts",
    ];
    let mut used_by_cli = Vec::new();
    for file in source_files() {
        let mut names = Vec::new();
        identifiers(file.code.parse().unwrap(), &mut names);

        names.retain(|name| outside.contains(&name.as_str()) && is_outside(name, &file.code));
        if file.module == "cli" {
            used_by_cli.extend(names);
        } else {
            assert!(names.is_empty(), "{} uses {names:?}", file.path.display());
        }
    }
    for name in outside {
        assert!(
            used_by_cli.iter().any(|used| used == name),
            "`{name}` is not found even in cli"
        );
    }
}

/// A box has a net too.
fn is_outside(name: &str, code: &str) -> bool {
    name != "net" || code.contains("std::net")
}

fn out_of_order(path: &str, code: &str) -> Vec<String> {
    let order = ["geom", "deck", "cli"].map(str::to_owned);
    SourceFile::new(Path::new(path), code).names_out_of_order(&order)
}

#[test]
fn every_way_to_name_a_later_module_is_caught() {
    for (path, code) in [
        ("deck.rs", "use crate::cli;"),
        ("deck.rs", "use crate::cli as front;"),
        ("deck.rs", "pub use crate :: cli :: Args;"),
        ("deck.rs", "use crate::{geom, cli::x};"),
        ("deck.rs", "use crate::{\n geom::{a, b},\n {cli},\n};"),
        ("deck.rs", "use {std::fs, crate::cli};"),
        ("deck.rs", "use super::cli;"),
        ("deck/mod.rs", "use super::cli;"),
        ("deck/card.rs", "use super::super::cli;"),
        ("deck/card.rs", "use self::super::super::{cli, geom};"),
        ("deck/card.rs", "use super::{super::cli, rows};"),
        ("deck/card/mod.rs", "use super::super::cli;"),
        ("deck.rs", "mod tests { use super::super::cli; }"),
        ("deck.rs", "fn f() { if x { crate::cli::run() } }"),
        ("deck.rs", "struct S { field: Vec<crate::cli::Args> }"),
        ("deck.rs", "fn f(args: crate::cli::Args) {}"),
        ("deck.rs", "macro_rules! m { () => { $crate::cli::f() } }"),
        ("deck.rs", "#[serde(with = \"crate::cli::x\")] struct S;"),
    ] {
        assert_eq!(out_of_order(path, code), ["cli"], "{path}: {code}");
    }
}

#[test]
fn ways_round_through_the_root_are_caught() {
    assert_eq!(out_of_order("deck.rs", "use crate::run;"), ["run"]);
    for code in [
        "use crate::*;",
        "use super::*;",
        "use crate as root;",
        "use crate::{self as root};",
        "extern crate self as root;",
    ] {
        assert_eq!(out_of_order("deck.rs", code), [EVERYTHING], "{code}");
    }
}

#[test]
fn earlier_modules_and_lookalikes_are_allowed() {
    for (path, code) in [
        ("deck.rs", "use crate::{deck::Card, geom::{cli, mm}};"),
        ("deck/card.rs", "use super::cli;"),
        ("deck.rs", "mod tests { use super::*; use super::cli; }"),
        ("deck.rs", "pub(crate) fn cli() {} pub(super) struct S;"),
        ("deck.rs", "// crate::cli\n/// See crate::cli.\nstruct S;"),
        ("deck.rs", "const S: &str = \"not crate::cli\";"),
        ("cli/mod.rs", "use crate::{cli, deck, geom};"),
    ] {
        assert!(out_of_order(path, code).is_empty(), "{path}: {code}");
    }
}

/// Every literal in some code, apart from its doc comments.
fn literals(code: TokenStream, found: &mut Vec<String>) {
    for token in code {
        match token {
            TokenTree::Group(group) if !group.stream().to_string().starts_with("doc =") => {
                literals(group.stream(), found);
            }
            TokenTree::Literal(literal) => found.push(literal.to_string()),
            _ => {}
        }
    }
}

#[test]
fn only_cli_spells_a_flag() {
    let mut spellers = Vec::new();
    for file in source_files() {
        let mut texts = Vec::new();
        literals(file.code.parse().unwrap(), &mut texts);
        // CSS's variables look like flags, and have a colon after them.
        let is_flag = |word: &str| {
            let name = word.strip_prefix("--").unwrap_or_default();
            name.starts_with(char::is_alphabetic) && !name.ends_with(':')
        };
        if texts
            .iter()
            .any(|text| text.split([' ', '"', '`']).any(is_flag))
        {
            // The page shows the command for each of its downloads.
            let is_command = file.path.ends_with("studio/downloads.rs");
            spellers.extend((!is_command).then_some(file.module));
        }
    }
    spellers.sort();
    spellers.dedup();
    assert_eq!(spellers, ["cli"]);
}

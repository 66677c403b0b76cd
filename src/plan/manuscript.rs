//! A rulebook as files to proofread: its Markdown, and a folder of its pictures.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diag::{Report, warning};
use crate::base::limits;
use crate::compile::Project;
use crate::convert::Manuscript;
use crate::deck::{Rulebook, slug};
use crate::markup::rulebook::with_picture_paths;
use crate::picture::bitmap::without_metadata;
use crate::picture::svg::links_to_pictures;
use crate::source::Place;

/// The files that give the same pages as the project's rulebook. `None` if it is a deck.
pub fn manuscript(project: &Project, report: &Report) -> Option<Manuscript> {
    let rulebook = project.deck.rulebook.as_ref()?;
    let (markdown, mut pictures) = match rulebook.converted_pictures() {
        Some(pictures) => (rulebook.markdown.clone(), pictures.to_vec()),
        None => with_copied_pictures(rulebook, project, report),
    };
    // What cannot be cleaned cannot be printed either, and has had its warning.
    pictures.retain_mut(|(path, bytes)| {
        let cleaned = without_metadata(std::mem::take(bytes), path);
        cleaned.map(|cleaned| *bytes = cleaned).is_ok()
    });
    Some(Manuscript {
        markdown,
        pictures,
        language: project.deck.language.clone(),
    })
}

/// A Markdown rulebook with a copy of each picture that it prints, and paths that lead to those.
fn with_copied_pictures(
    rulebook: &Rulebook,
    project: &Project,
    report: &Report,
) -> (String, Vec<(String, Vec<u8>)>) {
    let (gallery, loaded) = (&project.deck.gallery, &project.assets.pictures);
    let printed = |written: &str| {
        let path = rulebook.picture_path(written, gallery);
        let (file, part) = gallery.locate(&path);
        let fragment = part.map(|id| format!("#{id}")).unwrap_or_default();
        (file.is_file() && loaded.get(&path).is_ok()).then_some((file, fragment))
    };
    // A copy must not take the path of a picture that is missing.
    let mut taken = BTreeSet::new();
    with_picture_paths(&rulebook.markdown, |written| {
        taken.extend(printed(written).is_none().then(|| written.to_lowercase()));
        None
    });
    let mut paths = BTreeMap::new();
    let mut pictures = Vec::new();
    let markdown = with_picture_paths(&rulebook.markdown, |written| {
        let (file, fragment) = printed(written)?;
        if !paths.contains_key(file.path()) {
            let path = free_path(&file, &mut taken);
            let bytes = file.read(limits::ASSET_BYTES).ok()?;
            if links_to_pictures(&bytes) {
                let fault = warning!(
                    SvgFeature,
                    "`{file}` is copied to `{path}` without the pictures that it links to"
                );
                let hint = "embed them in it, or copy them there too, before the final pages";
                report.push(fault.hint(hint));
            }
            pictures.push((path.clone(), bytes));
            paths.insert(file.path().to_owned(), path);
        }
        Some(format!("{}{fragment}", paths[file.path()]))
    });
    (markdown, pictures)
}

/// Takes a path under `pictures/` that needs no escapes, and is much like the file's name.
fn free_path(file: &Place, taken: &mut BTreeSet<String>) -> String {
    let stem = Some(slug(&file.stem())).filter(|stem| !stem.is_empty());
    let stem = stem.as_deref().unwrap_or("picture");
    let extension = Some(slug(&file.extension())).filter(|it| !it.is_empty());
    let extension = extension.map(|it| format!(".{it}")).unwrap_or_default();
    let mut path = format!("pictures/{stem}{extension}");
    let mut number = 1;
    while !taken.insert(path.clone()) {
        number += 1;
        path = format!("pictures/{stem}-{number}{extension}");
    }
    path
}

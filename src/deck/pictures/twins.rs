//! Finds the files that are one picture: identical copies, a photo and its edit, or a HEIC and its
//! JPEG. Only files of equal length are read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::Photo;
use super::photos::Artwork;
use crate::base::limits;
use crate::source::{PathKind, composed};

/// What Google Photos adds to the name of an edit, in the language of the account.
const EDIT_SUFFIXES: [&str; 11] = [
    "-edited",
    "-bearbeitet",
    "-bewerkt",
    "-editado",
    "-editat",
    "-edytowane",
    "-ha editado",
    "-modificato",
    "-modifié",
    "-muokattu",
    "-編集済み",
];

/// Leaves one file of each picture in `photos`, and describes those that it removes. Every file
/// that the user chose stays: one with its own table in `art.toml`, or whose name passes `is_named`.
pub fn remove(photos: &mut Vec<Photo>, is_named: impl Fn(&str) -> bool) -> Vec<String> {
    let hashes = hashes(photos);
    let groups = groups(photos, &hashes);
    let has_sets = photos.last().is_some_and(|photo| photo.set > Some(0));
    let mut removed = BTreeMap::new();
    for group in groups {
        let is_identical = |a: usize, b: usize| hashes[a].is_some() && hashes[a] == hashes[b];
        let differ = !group.iter().all(|&index| is_identical(index, group[0]));
        // The least is kept.
        let order = |&index: &usize| {
            let photo = &photos[index];
            let merits = [
                has_own_table(photo),
                is_named(&photo.name()),
                differ && is_edit(photo),
                !is_heif(photo),
                // No set takes a loose photo.
                has_sets && photo.set.is_some(),
                !photo.title().is_empty(),
            ];
            (Reverse(merits), photo.file.stem().len())
        };
        let Some(best) = group.iter().copied().min_by_key(order) else {
            continue;
        };
        let kept = photos[best].clone();
        for index in group {
            let photo = &photos[index];
            let has_own_name = is_named(&photo.name()) && photo.name() != kept.name();
            if index == best || has_own_table(photo) || has_own_name {
                continue;
            }
            let relation = relation(photo, &kept, is_identical(index, best));
            removed.insert(index, format!("{} ({relation} {})", photo.path, kept.path));
            let twin = photo.clone();
            photos[best].twins.push(twin);
        }
    }
    let all = std::mem::take(photos).into_iter().enumerate();
    photos.extend(all.filter_map(|(index, it)| (!removed.contains_key(&index)).then_some(it)));
    removed.into_values().collect()
}

/// The stem of the photo that this one is an edit of: `IMG_1001` for `IMG_E1001`, and `lake(1)`
/// for `lake-edited(1)`.
pub fn original_of(stem: &str) -> Option<String> {
    // An iPhone puts an E between the four characters and the four figures of a name.
    if let Some((prefix, rest)) = stem.split_at_checked(4)
        && let Some(number) = rest.strip_prefix('E')
        && number.len() == 4
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Some(format!("{prefix}{number}"));
    }
    let stem = composed(stem);
    let (name, counter) = EDIT_SUFFIXES.iter().find_map(|it| stem.rsplit_once(it))?;
    (counter.is_empty() || counter.starts_with('(')).then(|| format!("{name}{counter}"))
}

fn is_edit(photo: &Photo) -> bool {
    original_of(&photo.file.stem()).is_some()
}

fn is_heif(photo: &Photo) -> bool {
    matches!(&*photo.file.extension(), "heic" | "heif" | "hif" | "avif")
}

fn is_jpeg(photo: &Photo) -> bool {
    matches!(&*photo.file.extension(), "jpg" | "jpeg" | "jfif")
}

fn has_own_table(photo: &Photo) -> bool {
    photo.settings.is_some() && photo.table.shared.is_none()
}

fn relation(photo: &Photo, kept: &Photo, is_identical: bool) -> &'static str {
    match (is_identical, is_edit(photo), is_edit(kept)) {
        (false, false, true) => "edited as",
        (false, true, false) => "an edit of",
        (false, ..) if is_heif(photo) != is_heif(kept) => "another format of",
        _ => "the same as",
    }
}

/// A hash of each file that is as long as another. A back may repeat a face, so it gets none.
fn hashes(photos: &[Photo]) -> Vec<Option<u128>> {
    let length = |photo: &Photo| {
        let is_back = photo.name() == Artwork::BACK || photo.pins() == [Artwork::BACK];
        match photo.file.world().find(photo.file.path()) {
            Ok(PathKind::File { bytes }) if !is_back && !photo.is_unused() => Some(bytes),
            _ => None,
        }
    };
    let lengths = Vec::from_iter(photos.iter().map(length));
    let mut counts = BTreeMap::new();
    for length in lengths.iter().flatten() {
        *counts.entry(*length).or_insert(0) += 1;
    }
    // A file that cannot be read is reported where it is printed.
    let hash = |(photo, length): (&Photo, Option<u64>)| {
        let bytes = (counts[&length?] > 1).then(|| photo.file.read(limits::ASSET_BYTES))?;
        Some(xxh3_128(&bytes.ok()?))
    };
    photos.par_iter().zip(lengths).map(hash).collect()
}

/// The indices of the files of each picture that has several, in order.
fn groups(photos: &[Photo], hashes: &[Option<u128>]) -> Vec<Vec<usize>> {
    let mut links = links_by_name(photos);
    let mut first_with = BTreeMap::new();
    for (index, hash) in hashes.iter().enumerate() {
        if let Some(hash) = hash {
            links.push((*first_with.entry(hash).or_insert(index), index));
        }
    }

    // Each file starts in a group of its own, and each link merges two groups.
    let mut group_of = Vec::from_iter(0..photos.len());
    let mut groups = Vec::from_iter((0..photos.len()).map(|index| vec![index]));
    for (a, b) in links {
        let moved = std::mem::take(&mut groups[group_of[b]]);
        let target = group_of[a];
        for &index in &moved {
            group_of[index] = target;
        }
        groups[target].extend(moved);
    }
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort());
    groups
}

/// The pairs of files in one folder whose names say that they are one picture. `dog.jpg` and
/// `dog.png` may be two, but a camera or a phone saves a JPEG beside a HEIC only of the same photo.
fn links_by_name(photos: &[Photo]) -> Vec<(usize, usize)> {
    let key = |photo: &Photo, stem: &str| (photo.file.parent().to_string(), composed(stem));
    let mut by_stem = BTreeMap::<_, Vec<usize>>::new();
    for (index, photo) in photos.iter().enumerate().filter(|it| !it.1.is_unused()) {
        let same_stem = by_stem.entry(key(photo, &photo.file.stem()));
        same_stem.or_default().push(index);
    }

    let mut links = Vec::new();
    for same_stem in by_stem.values() {
        let jpeg = same_stem.iter().find(|&&index| is_jpeg(&photos[index]));
        for &index in same_stem {
            let photo = &photos[index];
            if let Some(&jpeg) = jpeg.filter(|_| is_heif(photo)) {
                links.push((jpeg, index));
            }
            let original = original_of(&photo.file.stem());
            let candidates = original.and_then(|stem| by_stem.get(&key(photo, &stem)));
            let differs =
                |&&other: &&usize| photos[other].file.extension() != photo.file.extension();
            if let Some(&original) = candidates.and_then(|all| all.iter().min_by_key(differs)) {
                links.push((original, index));
            }
        }
    }
    links
}

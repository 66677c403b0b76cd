//! Finds families among the installed fonts.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use resvg::usvg::fontdb::{self, Database, FaceInfo, Stretch};
use rustybuzz::ttf_parser::Face;
use rustybuzz::ttf_parser::name_id::{FAMILY, FULL_NAME, POST_SCRIPT_NAME};

use super::files::{has_only_pictures, only_pictures};
use super::{FontFaces, FontStyle, axes};
use crate::base::diag::{Diagnostic, Result, error, nearest};
use crate::frame::Font;

/// The name that all of a family's widths and weights share.
pub(super) fn family_name(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(name, _)| name)
}

/// The family of this name, with as many styles as it has. The name may also be that of one width
/// or weight of a family, such as "DejaVu Sans Condensed", "Roboto Light" or "Roboto-Light".
pub(super) fn family(name: &str, installed: &Database) -> Result<FontFaces> {
    let Some(selection) = InstalledFamily::named(name, installed) else {
        return Err(not_installed(name, installed));
    };
    let Some(regular) = selection.load(FontStyle::REGULAR) else {
        return Err(selection.unusable(name));
    };
    Ok(FontFaces {
        regular,
        bold: selection.load(FontStyle::BOLD),
        italic: selection.load(FontStyle::ITALIC),
        bold_italic: selection.load(FontStyle::BOLD_ITALIC),
    })
}

/// The face of the family `name` whose weight is within 50 of `weight`, if there is one.
pub(super) fn face_near(
    name: &str,
    installed: &Database,
    weight: u16,
    is_italic: bool,
) -> Option<Arc<Font>> {
    let mut selection = InstalledFamily::named(name, installed)?;
    selection.weight = weight;
    selection.is_italic |= is_italic;
    // A condensed face is no stand-in for a weight that the family lacks at this width.
    let members = &mut selection.members;
    let has_width = |one: &InstalledFace| one.info.stretch == selection.stretch;
    if members.iter().any(has_width) {
        members.retain(has_width);
    }
    members.retain(|one| {
        one.is_italic() == selection.is_italic && one.weight_nearest(weight).abs_diff(weight) <= 50
    });
    selection.load(FontStyle::REGULAR)
}

/// An installed face, with what its file says beyond its entry in the database.
struct InstalledFace<'a> {
    info: &'a FaceInfo,
    /// The weights that it can take: only one, unless it is variable.
    weights: RangeInclusive<u16>,
    /// The family as older programs list it, with at most four styles.
    short_family: Option<String>,
    /// Its short family name, full name and PostScript name, in every language.
    names: Vec<String>,
}

impl<'a> InstalledFace<'a> {
    fn read(info: &'a FaceInfo, installed: &Database) -> Option<Self> {
        installed.with_face_data(info.id, |data, index| {
            let face = Face::parse(data, index).ok()?;
            let kinds = [FAMILY, FULL_NAME, POST_SCRIPT_NAME];
            Some(Self {
                info,
                weights: axes::weights(&face).unwrap_or(info.weight.0..=info.weight.0),
                short_family: names_in(&face, &[FAMILY]).into_iter().next(),
                names: names_in(&face, &kinds),
            })
        })?
    }

    fn all(installed: &'a Database) -> impl Iterator<Item = Self> {
        let faces = installed.faces();
        faces.filter_map(|info| Self::read(info, installed))
    }

    fn is_italic(&self) -> bool {
        self.info.style != fontdb::Style::Normal
    }

    fn weight_nearest(&self, wanted: u16) -> u16 {
        wanted.max(*self.weights.start()).min(*self.weights.end())
    }

    fn is_variable(&self) -> bool {
        self.weights.start() != self.weights.end()
    }
}

fn names_in(face: &Face, kinds: &[u16]) -> Vec<String> {
    let names = face.names().into_iter();
    let wanted = names.filter(|name| kinds.contains(&name.name_id));
    wanted.filter_map(|name| name.to_string()).collect()
}

/// Names differ in their spaces, hyphens and capitals from one program to the next.
fn normalized(name: &str) -> String {
    name.replace([' ', '-'], "").to_lowercase()
}

/// A family, and which of its faces is to be the regular one.
struct InstalledFamily<'a> {
    installed: &'a Database,
    members: Vec<InstalledFace<'a>>,
    weight: u16,
    stretch: Stretch,
    is_italic: bool,
    short_family: Option<String>,
}

impl<'a> InstalledFamily<'a> {
    fn named(name: &str, installed: &'a Database) -> Option<Self> {
        Self::whole_family(name, installed)
            .or_else(|| Self::by_face_name(name, installed))
            .or_else(|| Self::by_weight_name(name, installed))
    }

    fn whole_family(name: &str, installed: &'a Database) -> Option<Self> {
        let mut members = Vec::new();
        for info in installed.faces() {
            let mut names = info.families.iter();
            if names.any(|(family, _)| family.eq_ignore_ascii_case(name)) {
                members.extend(InstalledFace::read(info, installed));
            }
        }
        if members.is_empty() {
            return None;
        }
        Some(Self {
            installed,
            members,
            weight: axes::REGULAR,
            stretch: Stretch::Normal,
            is_italic: false,
            short_family: None,
        })
    }

    /// This reads every installed font's file, so it is tried only for a name that is no family's.
    fn by_face_name(name: &str, installed: &'a Database) -> Option<Self> {
        let name = normalized(name);
        let named = InstalledFace::all(installed)
            .filter(|member| member.names.iter().any(|own| normalized(own) == name))
            .min_by_key(|member| {
                let from_regular = member.info.weight.0.abs_diff(axes::REGULAR);
                let name = &member.info.post_script_name;
                (member.is_italic(), from_regular, name)
            })?;
        Some(Self {
            weight: named.info.weight.0,
            stretch: named.info.stretch,
            is_italic: named.is_italic(),
            short_family: named.short_family,
            ..Self::whole_family(family_name(named.info), installed)?
        })
    }

    /// A variable font has no face of its own for a name such as "Montserrat Medium".
    fn by_weight_name(name: &str, installed: &'a Database) -> Option<Self> {
        let name = normalized(name);
        for family in BTreeSet::from_iter(installed.faces().map(family_name)) {
            let Some(rest) = name.strip_prefix(&normalized(family)) else {
                continue;
            };
            let mut weights = axes::WEIGHT_NAMES.into_iter();
            let Some((_, weight)) = weights.find(|(word, _)| normalized(word) == rest) else {
                continue;
            };
            let whole = Self::whole_family(family, installed)?;
            let has_weight = |one: &InstalledFace| one.weights.contains(&weight);
            if whole.members.iter().any(has_weight) {
                return Some(Self { weight, ..whole });
            }
        }
        None
    }

    /// `None` if the family has no face for this style. Any face will do as the regular one.
    fn load(&self, style: FontStyle) -> Option<Arc<Font>> {
        let is_italic = style.italic || self.is_italic;
        let least = if style.bold { axes::BOLD } else { 0 };
        let weight = self.weight.max(least);

        let fits = |member: &&InstalledFace| {
            let is_bold = member.weight_nearest(weight) >= axes::LEAST_BOLD;
            let has_style =
                is_bold == (weight >= axes::LEAST_BOLD) && member.is_italic() == is_italic;
            has_style || style == FontStyle::REGULAR
        };
        let member = self.members.iter().filter(fits).min_by_key(|member| {
            (
                member.is_italic() != is_italic,
                member.info.stretch != self.stretch,
                member.weight_nearest(weight).abs_diff(weight),
                self.short_family.is_some() && member.short_family != self.short_family,
                member.is_variable(),
                &member.info.post_script_name,
            )
        })?;

        let read = |data: &[u8], index| Font::new(data.to_vec().into(), index);
        let mut font = self.installed.with_face_data(member.info.id, read)??;
        if self.stretch == Stretch::Normal {
            font = axes::at_normal_width(&font);
        }
        Some(axes::at_weight(&font, weight))
    }

    fn unusable(&self, name: &str) -> Diagnostic {
        let first = self.members[0].info.id;
        if self.installed.with_face_data(first, has_only_pictures) == Some(true) {
            return only_pictures(name);
        }
        no_family(name)
    }
}

fn no_family(name: &str) -> Diagnostic {
    error!(UnknownName, "no usable font family `{name}` is installed")
        .hint("install it, or give the path of a .ttf, .otf or .ttc file")
}

fn not_installed(name: &str, installed: &Database) -> Diagnostic {
    let mut names = BTreeSet::new();
    for member in InstalledFace::all(installed) {
        names.insert(family_name(member.info).to_owned());
        names.extend(member.short_family);
    }
    match nearest(name, names) {
        Some(near) => no_family(name).hint(format!("did you mean \"{near}\"?")),
        None => no_family(name),
    }
}

//! `[picture_groups]`: names under which one picture replaces several.

use super::Replacements;
use crate::base::diag::Span;
use crate::deck::picture::key_name;
use crate::source::{Slot, Texts};

/// Some of a deck's pictures, and the name that stands for them all.
pub struct PictureGroup {
    pub name: String,
    pub members: Vec<String>,
    pub span: Span,
}

impl PictureGroup {
    /// Reads one line of the table.
    pub fn read(slot: &Slot<Texts>) -> Self {
        Self {
            name: key_name(slot.name),
            members: slot.texts().iter().map(|name| key_name(name)).collect(),
            span: slot.span().clone(),
        }
    }

    /// Hands what a folder has under the group's name to each member that has no file of its own.
    pub(super) fn spread(&self, folder: &mut Replacements) {
        let file = folder.files.remove(&self.name);
        let settings = folder.settings.remove(&self.name);
        for member in &self.members {
            if folder.files.contains_key(member) {
                continue;
            }
            if let Some(file) = &file {
                folder.files.insert(member.clone(), file.clone());
            }
            if let Some(settings) = &settings {
                let own = folder.settings.entry(member.clone());
                own.or_insert_with(|| settings.clone());
            }
        }
    }
}

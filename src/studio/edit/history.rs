//! The steps that the editor has taken, for undo and redo.

use serde::Serialize;

use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::studio::FileChange;

/// What one action in the page does to the folder.
pub struct EditStep {
    pub label: StepLabel,
    pub changes: Vec<FileChange>,
}

/// How the page names a step.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct StepLabel {
    /// The words that follow "Undo".
    pub name: String,
    /// The name of the picture that it was done to.
    pub place: Option<String>,
    /// The path of the photo that it was done to.
    pub photo: Option<String>,
    /// The same for all the saves of one spell of typing, which are one step.
    #[serde(skip)]
    pub typing: Option<u64>,
}

impl StepLabel {
    /// For a step that is not done to one photo.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }
}

/// Writes all the changes, in order, or none of them.
pub type SaveChanges<'a> = dyn FnMut(&[FileChange]) -> Result<()> + 'a;

/// The steps of this run.
#[derive(Default)]
pub struct History {
    /// Each step here is stored as its own inverse, ready to be saved.
    done: Vec<EditStep>,
    undone: Vec<EditStep>,
}

/// What the page is told of the history.
#[derive(Default, Serialize)]
pub struct HistorySummary {
    undo: Option<StepLabel>,
    redo: Option<StepLabel>,
}

impl History {
    /// Saves a new step, unless it changes nothing.
    pub fn apply(&mut self, mut step: EditStep, save: &mut SaveChanges) -> Result<()> {
        step.changes.retain(|change| change.before != change.after);
        if step.changes.is_empty() {
            return Ok(());
        }
        step.save_and_invert(save)?;
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if step.continues(last) => {
                last.changes[0].before = step.changes.remove(0).before;
            }
            _ => self.done.push(step),
        }
        while self.done.iter().map(EditStep::bytes).sum::<u64>() > limits::UNDO_BYTES
            && self.done.len() > 1
        {
            self.done.remove(0);
        }
        Ok(())
    }

    /// Takes back the last step.
    pub fn undo(&mut self, save: &mut SaveChanges) -> Result<()> {
        move_last(&mut self.done, &mut self.undone, "undo", save)
    }

    /// Takes the last undone step again.
    pub fn redo(&mut self, save: &mut SaveChanges) -> Result<()> {
        move_last(&mut self.undone, &mut self.done, "redo", save)
    }

    /// Forgets every step.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The history as it stands now.
    pub fn summary(&self) -> HistorySummary {
        HistorySummary {
            undo: self.done.last().map(|step| step.label.clone()),
            redo: self.undone.last().map(|step| step.label.clone()),
        }
    }
}

/// Saves the last step of one stack, and moves its inverse to the other.
fn move_last(
    from: &mut Vec<EditStep>,
    to: &mut Vec<EditStep>,
    verb: &str,
    save: &mut SaveChanges,
) -> Result<()> {
    let nothing = || error!(Usage, "there is nothing to {verb}");
    from.last_mut().ok_or_else(nothing)?.save_and_invert(save)?;
    to.extend(from.pop());
    Ok(())
}

impl EditStep {
    /// Whether it is more of the same typing, with no change by hand in between. Both are inverted.
    fn continues(&self, earlier: &Self) -> bool {
        let ([own], [other]) = (&self.changes[..], &earlier.changes[..]) else {
            return false;
        };
        self.label.typing.is_some() && self.label == earlier.label && own.after == other.before
    }

    fn save_and_invert(&mut self, save: &mut SaveChanges) -> Result<()> {
        save(&self.changes)?;
        self.changes.reverse();
        for change in &mut self.changes {
            std::mem::swap(&mut change.before, &mut change.after);
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        let sides = self.changes.iter().flat_map(|it| [&it.before, &it.after]);
        sides.flatten().map(|content| content.length).sum()
    }
}

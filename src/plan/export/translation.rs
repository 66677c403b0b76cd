//! Plans the translation file that a translator fills in.

use super::Exported;
use crate::base::diag::{Result, plural};
use crate::compile::Project;
use crate::plan::{Output, OutputContent, OutputKind};

/// A line for each text that the project prints, to be put into `language`.
pub fn lay_out(project: &Project, language: &str) -> Result<Exported> {
    let file = project.deck.translation_file(language)?;
    let blanks = file.lines().filter(|line| line.ends_with(" = \"\""));
    let kind = OutputKind::Translation {
        language: language.to_owned(),
    };
    let advice = format!(
        "{}: {} to fill in. Its first lines say how to add it to the deck.",
        kind.file_name(),
        plural(blanks.count(), "text"),
    );
    Ok(Exported::new(
        vec![Output::new(kind, OutputContent::Text(file))],
        advice,
    ))
}

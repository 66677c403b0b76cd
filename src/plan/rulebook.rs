//! Plans the forms of a rulebook: large print and a web page, and any others that are asked for.

use super::export::reading;
use super::{Output, OutputContent, OutputKind, Plan, RulesText, Supersedes, rules};
use crate::base::diag::{Report, Result, Setting, error, hint, plural};
use crate::base::geom::Length;
use crate::compile::Project;
use crate::deck::{Filter, RulesDocument};
use crate::layout::leaflet;
use crate::layout::rules::{LargePrintColors, RulesStyle, lay_out};
use crate::layout::sheet::SheetOptions;
use crate::source::Paper;

const LARGE_PRINT: OutputKind = OutputKind::Rules {
    text: RulesText::Rules,
    large_print: true,
};

/// How a rulebook is to be printed.
#[derive(Clone, Copy)]
pub struct RulebookPrint {
    pub paper: Paper,
    pub size: Length,
    pub colors: LargePrintColors,
    pub has_word: bool,
    pub has_text: bool,
    pub has_booklet: bool,
}

impl RulebookPrint {
    /// How to print any of the pages.
    pub const SCALE_STEP: &str = "Print at 100% (\"actual size\", not \"fit to page\").";
    /// How to make up the booklet.
    pub const BOOKLET_STEP: &str = "Print booklet.pdf two-sided, flipping on the long edge. Keep \
        the sheets in order, fold them in half together with page 1 outside, and staple the fold.";

    /// Lays out each form that is wanted. It outdates any other, which would have the old words.
    pub fn plan(&self, project: Project, report: &Report) -> Plan {
        let mut plan = Plan::new(project, &Filter::default());
        plan.supersedes = Supersedes::These(vec![
            LARGE_PRINT,
            OutputKind::RulesPage,
            OutputKind::Word(RulesText::Rules),
            OutputKind::PlainText(RulesText::Rules),
            OutputKind::Booklet,
        ]);
        if let Some(source) = &plan.project.deck.rules {
            let outputs = self.outputs(source, &plan.project, report);
            plan.outputs = report.ok(outputs).unwrap_or_default();
        }
        plan
    }

    fn outputs(
        &self,
        source: &RulesDocument,
        project: &Project,
        report: &Report,
    ) -> Result<Vec<Output>> {
        let mut outputs = vec![self.pages(source, project, report)?];
        outputs.extend(rules::web_page(project, report));
        outputs.extend(self.extra_forms(project, report)?);
        Ok(outputs)
    }

    /// Those of the booklet, Word and plain text that are wanted.
    pub fn extra_forms(&self, project: &Project, report: &Report) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        if self.has_booklet
            && let Some(source) = &project.deck.rules
        {
            outputs.push(self.booklet(source, project, report)?);
        }
        if self.has_word {
            let files = reading::word(project, self.paper, report)?.outputs;
            outputs.extend(files.into_iter().map(|file| file.about("for Word")));
        }
        if self.has_text {
            let files = reading::plain(project, report)?.outputs.into_iter();
            outputs.extend(files.map(|file| file.about("for braille displays and speech")));
        }
        Ok(outputs)
    }

    fn style(&self) -> RulesStyle {
        RulesStyle::large(self.size).in_colors(self.colors)
    }

    fn pages(&self, source: &RulesDocument, project: &Project, report: &Report) -> Result<Output> {
        let (style, paper, pictures) = (self.style(), self.paper, &project.illustrations);
        if !style.has_room_on(paper.0) {
            return Err(rules::too_small(paper, self.size));
        }
        let document = lay_out(
            source,
            style,
            paper,
            pictures,
            &mut project.context(),
            report,
        );
        let pages = plural(document.pages.len(), "page");
        let output = Output::new(LARGE_PRINT, OutputContent::Pdf(document));
        Ok(output.about(format!("{pages} at {} pt", self.size.pt())))
    }

    fn booklet(
        &self,
        source: &RulesDocument,
        project: &Project,
        report: &Report,
    ) -> Result<Output> {
        let (options, points) = (SheetOptions::new(self.paper), self.size.pt());
        let (pictures, context) = (&project.illustrations, &mut project.context());
        let drawn = leaflet::large_print(source, pictures, self.style(), &options, context, report);
        let booklet = drawn.ok_or_else(|| {
            let (paper, larger, smaller) = (self.paper, Setting::Paper, Setting::RulesSize);
            error!(
                DoesNotFit,
                "half of {paper} paper is too small for rules at {points} pt"
            )
            .hint(hint!["use a larger ", larger, " or a smaller ", smaller])
        })?;
        let sheets = plural(booklet.sides.len() / 2, "sheet");
        let about = format!(
            "{} half pages at {points} pt, on {sheets}",
            booklet.page_count
        );
        let mut document = project.document("booklet", booklet.sides);
        document.flip = Some(options.flip);
        Ok(Output::new(OutputKind::Booklet, OutputContent::Pdf(document)).about(about))
    }
}

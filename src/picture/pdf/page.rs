//! Interprets one page.

use hayro::hayro_interpret::{Context, Device, InterpreterCache, interpret};
use hayro::hayro_syntax::object::{Array, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

use super::images::PdfImages;
use super::layers::PrintedLayers;
use super::marks::Mark;
use super::objects::DrawnObjects;
use super::recorder::Recorder;
use super::remarks::{PageRemarks, PdfRemark};
use super::{DOTS_PER_POINT, annotations};
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::limits;
use crate::source::pdf::{ShownPage, damaged};

/// All that one page draws.
pub struct RecordedPage {
    /// In points.
    pub bounds: Rect,
    pub marks: Vec<Mark>,
    pub remarks: PageRemarks,
}

impl RecordedPage {
    /// `name` is the page's, as a message gives it.
    pub fn of(page: &Page, images: &PdfImages, name: &str) -> Result<Self> {
        let shown = ShownPage::of(page);
        if shown.bounds.size().max_side() > limits::LENGTH.into() {
            let fault = error!(Limit, "{name} is over the limit of 200 inches");
            return Err(fault.hint("print it to a new PDF on smaller paper, and use that"));
        }
        let mut recorder = Recorder::new(page, images, shown);
        let recorded = guard_decoder(
            || recorder.page(page, shown, name),
            |cause| Err(damaged(name, cause)),
        );
        if let Some(excess) = recorder.excess {
            let fault = error!(Limit, "{name} is over the limit of {excess}");
            return Err(fault.hint("export the page as a PNG, and use that"));
        }
        Ok(Self {
            bounds: shown.bounds,
            marks: recorded?,
            remarks: recorder.remarks,
        })
    }
}

impl<'a> Recorder<'_, 'a> {
    fn page(&mut self, page: &Page<'a>, shown: ShownPage, name: &str) -> Result<Vec<Mark>> {
        if is_damaged(page) {
            return Err(damaged(name, "it is damaged"));
        }
        self.objects = DrawnObjects::of(page);
        self.layers = PrintedLayers::of(page.xref());
        let (window, settings) = (self.window(), self.fonts.settings());
        let cache = InterpreterCache::new();
        let context = |inner: Affine| {
            let transform = shown.transform.then_scale(DOTS_PER_POINT) * inner;
            Context::new(transform, window, &cache, page.xref(), settings.clone())
        };
        self.push_clip_rect(&window);
        let (operations, resources) = (page.typed_operations(), page.resources());
        interpret(operations, resources, &mut context(Affine::IDENTITY), self);
        self.layers.end_all();
        annotations::draw(page, shown, &context, self);
        self.close();

        for remark in std::mem::take(&mut self.objects.remarks) {
            self.remarks.add(remark, window);
        }
        if self.fonts.has_lost_font() {
            self.remarks.add(PdfRemark::LostFont, window);
        }
        if self.layers.differ_in_print(resources) {
            self.remarks.add(PdfRemark::ScreenLayer, window);
        }
        Ok(self.finish())
    }
}

/// Whether some of the page's content cannot be unpacked. hayro would draw the rest.
fn is_damaged(page: &Page) -> bool {
    let Some(pieces) = page.raw().get::<Array>("Contents") else {
        return page.raw().contains_key("Contents") && page.page_stream().is_none();
    };
    let sound = pieces
        .iter::<Stream>()
        .filter(|it| it.decoded_data().is_ok());
    sound.count() < pieces.raw_iter().count()
}

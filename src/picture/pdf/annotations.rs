//! Draws the comments, stamps and form fields that a viewer prints. hayro would draw those that it
//! shows.

use hayro::hayro_interpret::{Context, Device, RectExt, interpret};
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::{Affine, Rect};

use super::DOTS_PER_POINT;
use super::recorder::Recorder;
use super::remarks::PdfRemark;
use crate::source::pdf::ShownPage;

const HIDDEN: u32 = 1 << 1;
const PRINT: u32 = 1 << 2;

/// `context` starts hayro afresh, under a transform to the page's own space.
pub fn draw<'a>(
    page: &Page<'a>,
    shown: ShownPage,
    context: &impl Fn(Affine) -> Context<'a>,
    recorder: &mut Recorder<'_, 'a>,
) {
    let all = page.raw().get::<Array>("Annots");
    for annotation in all.iter().flat_map(Array::iter::<Dict>) {
        let is_printed = annotation.get::<u32>("F").unwrap_or(0) & (HIDDEN | PRINT) == PRINT;
        let Some(area) = area_of(&annotation, "Rect").filter(|_| is_printed) else {
            continue;
        };
        let to_dots = shown.transform.then_scale(DOTS_PER_POINT);
        recorder.push_clip_rect(&to_dots.transform_rect_bbox(area));
        let draw = |form| draw_form(&form, area, page, context, recorder);
        if appearance(&annotation).and_then(draw).is_none() && says_something(&annotation) {
            recorder.remark(PdfRemark::LostAnnotation, recorder.window());
        }
        recorder.close();
    }
}

fn area_of(dictionary: &Dict, key: &str) -> Option<Rect> {
    Some(dictionary.get::<object::Rect>(key)?.to_kurbo().abs())
}

fn appearance<'a>(annotation: &Dict<'a>) -> Option<Stream<'a>> {
    let appearances = annotation.get::<Dict>("AP")?;
    let of_state = || {
        appearances
            .get::<Dict>("N")?
            .get(annotation.get::<Name>("AS")?)
    };
    appearances.get("N").or_else(of_state)
}

/// Whether a viewer would make up a look for an annotation that has none.
fn says_something(annotation: &Dict) -> bool {
    match annotation.get::<Name>("Subtype").as_ref().map(Name::as_str) {
        Some("Link" | "Popup") => false,
        Some("Widget") => {
            let value = annotation.get::<object::String>("V");
            value.is_some_and(|value| !value.as_bytes().is_empty())
        }
        _ => true,
    }
}

/// Stretches a form over `area`.
fn draw_form<'a>(
    form: &Stream<'a>,
    area: Rect,
    page: &Page<'a>,
    context: &impl Fn(Affine) -> Context<'a>,
    recorder: &mut Recorder<'_, 'a>,
) -> Option<()> {
    let matrix = form
        .dict()
        .get("Matrix")
        .map_or(Affine::IDENTITY, Affine::new);
    let own = matrix.transform_rect_bbox(area_of(form.dict(), "BBox")?);
    let place = matrix
        .then_translate(-own.origin().to_vec2())
        .then_scale_non_uniform(area.width() / own.width(), area.height() / own.height())
        .then_translate(area.origin().to_vec2());
    let resources = form.dict().get("Resources").map(Resources::new);
    let resources = resources.as_ref().unwrap_or(page.resources());
    let content = form.decoded_data().ok()?;
    recorder.spend(content.len() as f64 / 100.0);
    recorder.fonts.add(resources.clone());
    interpret(
        TypedIter::new(&content),
        resources,
        &mut context(place),
        recorder,
    );
    Some(())
}

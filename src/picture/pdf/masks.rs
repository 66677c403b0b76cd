//! Soft masks and blend modes.

use std::collections::BTreeSet;
use std::sync::Arc;

use hayro::hayro_interpret::{BlendMode, CacheKey, DrawProps, MaskType, SoftMask};
use hayro::kurbo::{Rect, Shape};

use super::marks::{LayerStyle, Mark, MarkKind, MaskMarks, Outline};
use super::paths::color_of;
use super::recorder::{EVERYWHERE, Recorder};
use super::remarks::PdfRemark;
use crate::base::color::Color;
use crate::frame::Blend;

impl<'a> Recorder<'_, 'a> {
    /// How a group with these properties is laid on the page.
    pub fn style(
        &mut self,
        opacity: f32,
        mask: Option<&SoftMask<'a>>,
        blend: BlendMode,
    ) -> LayerStyle {
        LayerStyle {
            opacity: opacity.clamp(0.0, 1.0),
            blend: match blend {
                BlendMode::Normal => Blend::NORMAL,
                // hayro's names are PDF's.
                other => Blend::named(&format!("{other:?}")),
            },
            mask: mask
                .filter(|_| self.shows(EVERYWHERE))
                .map(|mask| self.mask(mask)),
        }
    }

    fn mask(&mut self, mask: &SoftMask<'a>) -> Arc<MaskMarks> {
        if let Some((known, steps)) = self.masks.get(&mask.cache_key()).cloned() {
            self.spend(steps);
            return known;
        }
        let before = self.steps;
        let everywhere = self.surroundings();
        let mut drawn = MaskMarks {
            is_alpha: mask.mask_type() == MaskType::Alpha,
            marks: self.aside(everywhere, |recorder| {
                let backdrop = color_of(&mask.background_color());
                if backdrop != Color::BLACK {
                    recorder.keep([flood(everywhere, backdrop)]);
                }
                mask.interpret(recorder);
            }),
        };
        if let Some(transfer) = mask.transfer_function() {
            let mut levels = [0, 128, 255];
            transfer.apply_to(&mut levels);
            match levels {
                [0..3, 125..132, 253..=255] => {}
                [253..=255, 124..131, 0..3] => drawn = inverted(drawn, everywhere),
                _ => self.remarks.add(PdfRemark::MaskCurve, self.window()),
            }
        }
        let drawn = Arc::new(drawn);
        let known = (drawn.clone(), self.steps - before);
        self.masks.insert(mask.cache_key(), known);
        drawn
    }

    /// The layer that a group of these marks needs, if any. A layer is always isolated. hayro does
    /// not say whether a group is, so each that holds a blend is taken to be as the page's others.
    pub fn needed_layer(
        &mut self,
        mut style: LayerStyle,
        marks: &[Mark],
        bounds: Rect,
    ) -> Option<LayerStyle> {
        let is_isolated = self.objects.has_isolated_blend;
        let is_open = self.objects.has_open_blend;
        let mut blends = BTreeSet::new();
        if (is_isolated || is_open) && style.blend == Blend::NORMAL {
            add_blends(marks, &mut blends);
        }
        if blends.iter().any(|blend| *blend != Blend::NORMAL) {
            let multiply = Blend::named("Multiply");
            match (is_isolated, is_open) {
                (true, false) => return Some(style),
                (false, _) if style.is_plain() => {}
                // Multiplying by each mark in turn is multiplying by their product.
                (false, _) if blends == BTreeSet::from([multiply]) => style.blend = multiply,
                _ => self.remark(PdfRemark::UnusualGroup, bounds),
            }
        }
        (!style.is_plain()).then_some(style)
    }

    /// Runs `draw` under the mask and the blend mode of `props`.
    pub fn composited(&mut self, props: &DrawProps<'a>, draw: impl FnOnce(&mut Self)) {
        let style = self.style(1.0, props.soft_mask.as_ref(), props.blend_mode);
        if style.is_plain() {
            return draw(self);
        }
        self.layer(style);
        draw(self);
        self.close();
    }
}

/// Adds each way in which the marks are laid on what is under them.
fn add_blends(marks: &[Mark], blends: &mut BTreeSet<Blend>) {
    for mark in marks {
        match &mark.kind {
            MarkKind::Clipped(_, inner) => add_blends(inner, blends),
            MarkKind::Layer(style, _) => blends.extend([style.blend]),
            _ => blends.extend([Blend::NORMAL]),
        }
    }
}

/// A mask that hides what this one shows, as one that keeps a shadow from under its object does.
fn inverted(mask: MaskMarks, bounds: Rect) -> MaskMarks {
    let style = LayerStyle {
        mask: Some(Arc::new(mask)),
        ..LayerStyle::PLAIN
    };
    let kind = MarkKind::Layer(style, vec![flood(bounds, Color::BLACK)]);
    MaskMarks {
        marks: vec![flood(bounds, Color::WHITE), Mark { bounds, kind }],
        is_alpha: false,
    }
}

/// A box of one colour.
pub fn flood(bounds: Rect, color: Color) -> Mark {
    let outline = Outline {
        path: bounds.to_path(0.1),
        even_odd: false,
    };
    let kind = MarkKind::Fill(outline, color.into());
    Mark { bounds, kind }
}

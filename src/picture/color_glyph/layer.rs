//! Puts one layer of a colour glyph together with what lies under it.

use rustybuzz::ttf_parser::colr::CompositeMode;

/// What has been painted since a layer was begun.
pub struct GlyphLayer {
    pub mode: CompositeMode,
    /// SVG elements.
    pub content: String,
    /// How many clips were open when it began.
    pub clips: usize,
    /// The layer's opacity, if it holds only one colour that fills its whole clip.
    pub flood: Option<u8>,
}

impl GlyphLayer {
    /// An empty layer.
    pub fn new(mode: CompositeMode, clips: usize) -> Self {
        Self {
            mode,
            content: String::new(),
            clips,
            flood: None,
        }
    }

    /// Lays `source` on this layer. `None` for a mode that SVG lacks. A mask would be called `id`.
    pub fn composite(&mut self, source: &Self, id: usize) -> Option<()> {
        let below = &self.content;
        let above = &source.content;
        self.content = match source.mode {
            CompositeMode::Clear => String::new(),
            CompositeMode::Source => above.clone(),
            CompositeMode::Destination => below.clone(),
            CompositeMode::SourceOver => format!("{below}{above}"),
            CompositeMode::DestinationOver => format!("{above}{below}"),
            CompositeMode::SourceIn => self.masking(above, id),
            CompositeMode::DestinationIn => source.masking(below, id),
            mode => format!(
                "<g style='isolation:isolate'>{below}<g style='mix-blend-mode:{}'>{above}</g></g>",
                blend_name(mode)?
            ),
        };
        self.flood = None;
        Some(())
    }

    /// `content`, shown only as far as this layer is opaque.
    fn masking(&self, content: &str, id: usize) -> String {
        if let Some(alpha) = self.flood {
            return format!("<g opacity='{}'>{content}</g>", f32::from(alpha) / 255.0);
        }
        format!(
            "<mask id='m{id}' mask-type='alpha'>{}</mask><g mask='url(#m{id})'>{content}</g>",
            self.content
        )
    }
}

fn blend_name(mode: CompositeMode) -> Option<&'static str> {
    Some(match mode {
        CompositeMode::Screen => "screen",
        CompositeMode::Overlay => "overlay",
        CompositeMode::Darken => "darken",
        CompositeMode::Lighten => "lighten",
        CompositeMode::ColorDodge => "color-dodge",
        CompositeMode::ColorBurn => "color-burn",
        CompositeMode::HardLight => "hard-light",
        CompositeMode::SoftLight => "soft-light",
        CompositeMode::Difference => "difference",
        CompositeMode::Exclusion => "exclusion",
        CompositeMode::Multiply => "multiply",
        CompositeMode::Hue => "hue",
        CompositeMode::Saturation => "saturation",
        CompositeMode::Color => "color",
        CompositeMode::Luminosity => "luminosity",
        _ => return None,
    })
}

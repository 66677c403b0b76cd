//! The names by which a content stream refers to objects outside it.

use std::fmt;

use crate::frame::Blend;

/// Something that a stream refers to by name. Those of one category sort
/// together, and an index is into the list of that kind in the census.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Resource {
    Font(usize),
    Image(usize),
    Form(usize),
    /// The opacity of fills and of strokes.
    Alpha {
        fill: u8,
        stroke: u8,
    },
    /// The opacity of a ramp, as far as `reach` from the origin of its space.
    Mask {
        ramp: usize,
        reach: u32,
    },
    /// A soft mask that a form draws.
    FormMask {
        form: usize,
        is_alpha: bool,
    },
    Blend(Blend),
    /// The colours of a ramp.
    Shading(usize),
}

impl Resource {
    /// The key of the resource dictionary that it is listed under.
    pub fn category(self) -> &'static str {
        match self {
            Self::Font(_) => "Font",
            Self::Image(_) | Self::Form(_) => "XObject",
            Self::Alpha { .. } | Self::Mask { .. } | Self::FormMask { .. } | Self::Blend(_) => {
                "ExtGState"
            }
            Self::Shading(_) => "Shading",
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Font(index) => write!(f, "F{index}"),
            Self::Image(index) => write!(f, "I{index}"),
            Self::Form(index) => write!(f, "X{index}"),
            Self::Alpha { fill, stroke } => write!(f, "A{fill}_{stroke}"),
            Self::Mask { ramp, reach } => write!(f, "M{ramp}_{reach}"),
            Self::FormMask { form, is_alpha } => write!(f, "K{form}_{}", u8::from(*is_alpha)),
            Self::Blend(blend) => f.write_str(blend.pdf_name()),
            Self::Shading(index) => write!(f, "S{index}"),
        }
    }
}

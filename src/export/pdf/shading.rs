//! The objects for a gradient: a shading for its colours, and a soft mask for its opacity.

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use super::objects::numbers;
use crate::base::color::{Color, Course, Ramp};

/// The ramp's colours, in its own space. Greys are written as grey, to print in black ink alone.
pub fn colors(ramp: &Ramp) -> Dictionary {
    let is_grey = |[r, g, b]: [u8; 3]| r == g && g == b;
    if ramp.stops.iter().all(|stop| is_grey(stop.color.rgb)) {
        shading(ramp, "DeviceGray", |color| [color.rgb[0]])
    } else {
        shading(ramp, "DeviceRGB", |color| color.rgb)
    }
}

/// Adds the graphics state that masks by the ramp's opacity, as far as `reach` from its origin.
pub fn add_mask(ramp: &Ramp, reach: f32, file: &mut Document) -> ObjectId {
    let opacity = file.add_object(shading(ramp, "DeviceGray", |color| [color.alpha]));
    let form = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Form",
        "BBox" => numbers([-reach, -reach, reach, reach]),
        "Group" => dictionary! { "S" => "Transparency", "CS" => "DeviceGray" },
        "Resources" => dictionary! { "Shading" => dictionary! { "S" => opacity } },
    };
    let form = file.add_object(Stream::new(form, b"/S sh".to_vec()));
    file.add_object(dictionary! {
        "SMask" => dictionary! { "Type" => "Mask", "S" => "Luminosity", "G" => form },
    })
}

fn shading<const N: usize>(ramp: &Ramp, space: &str, channels: fn(Color) -> [u8; N]) -> Dictionary {
    let (kind, coordinates) = match ramp.course {
        Course::Linear => (2, numbers([0.0, 0.0, 1.0, 0.0])),
        Course::Radial { centre } => (3, numbers([0.0, 0.0, 0.0, centre, 0.0, 1.0])),
    };
    dictionary! {
        "ShadingType" => kind,
        "ColorSpace" => space,
        "Coords" => coordinates,
        "Extend" => vec![true.into(), true.into()],
        "Function" => function(ramp, channels),
    }
}

/// One straight piece between each stop and the next, unless they are at the same place.
fn function<const N: usize>(ramp: &Ramp, channels: fn(Color) -> [u8; N]) -> Dictionary {
    let shares = |color| numbers(channels(color).map(|channel| f32::from(channel) / 255.0));
    let mut pieces = Vec::new();
    let mut bounds = Vec::new();
    for pair in ramp.stops.windows(2) {
        if pair[0].offset < pair[1].offset {
            pieces.push(Object::from(dictionary! {
                "FunctionType" => 2,
                "Domain" => numbers([0.0, 1.0]),
                "C0" => shares(pair[0].color),
                "C1" => shares(pair[1].color),
                "N" => 1,
            }));
            bounds.push(Object::Real(pair[1].offset));
        }
    }
    bounds.pop();
    let whole_pieces = pieces.iter().flat_map(|_| [0.into(), 1.into()]);
    dictionary! {
        "FunctionType" => 3,
        "Domain" => numbers([0.0, 1.0]),
        "Bounds" => bounds,
        "Encode" => whole_pieces.collect::<Vec<Object>>(),
        "Functions" => pieces,
    }
}

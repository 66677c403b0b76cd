//! What layout hands to every exporter: positioned glyph runs, shapes and images, in groups.
//! A frame settles all that is seen, so that every exporter shows the same.

mod bounds;
mod compositing;
mod fingerprint;
mod font;
mod image;
mod memo;
mod occlusion;
mod outline;
mod probe;
mod shape;
mod structure;
mod winding;
mod words;

use std::sync::{Arc, OnceLock};

pub use self::image::{Image, ImageData, Recolor, demultiplied, is_opaque, pixels_of};
pub use bounds::{bounds_of, path_bounds};
pub use compositing::{Blend, Compositing, SoftMask};
pub use fingerprint::Fingerprint;
pub use font::{Cluster, ColorGlyph, Font, Glyph, GlyphRun, Palette, Typeface};
pub use memo::Memo;
pub use occlusion::{Occluder, is_covered, occluders};
pub use outline::with_text_as_outlines;
pub use probe::{color_behind, colors_at, colors_with};
pub use shape::{Clip, Path, Shape, Stroke, contour_path, ellipse_path, polyline_path, rect_path};
pub use structure::{NodeId, Structure, StructureRole};
pub use winding::is_upright_box;

use crate::base::geom::{Length, Point, Rect, Size, Transform, translate};

/// A finished page, layer of a card, or picture. Later items cover earlier ones.
#[derive(Clone)]
pub struct Frame {
    pub size: Size,
    pub items: Vec<Item>,
    /// Whether it is a picture: it holds no text and draws nothing outside its size.
    pub is_picture: bool,
    /// Whether it is a colour glyph, which is part of its text, and neither behind it nor over it.
    is_glyph: bool,
    /// For messages: the file that it is a picture from, if any.
    file: Option<Box<str>>,
    fingerprint: OnceLock<Fingerprint>,
}

/// One thing that is drawn, or that holds things that are.
#[derive(Clone)]
pub enum Item {
    Text(GlyphRun),
    Shape(Shape),
    /// Fills the square from (0, 0) to (1, 1); a group puts it in place.
    Image(Arc<Image>),
    Group(Box<Group>),
    /// A frame that may be drawn many times and is stored once.
    Shared(Arc<Frame>),
    /// The content of a leaf of the reading structure. On a tagged page, all else is decoration.
    Tagged(NodeId, Vec<Item>),
    /// The area of a [`StructureRole::Link`] node that can be clicked.
    Link(NodeId, Rect),
}

/// Items under one transform and clip.
#[derive(Clone)]
pub struct Group {
    pub transform: Transform,
    /// In the same coordinates as the items, inside the transform.
    pub clip: Option<Clip>,
    /// From 0 to 1. It applies to the items as a whole, after they are drawn over each other.
    pub opacity: f32,
    /// Set if it is drawn by itself, and then masked or blended.
    pub compositing: Option<Arc<Compositing>>,
    /// Whether it is the outline or the shadow of some text, and so no background to it.
    pub is_edging: bool,
    pub items: Vec<Item>,
}

impl Group {
    /// A group with no transform, clip or transparency.
    pub fn new(items: Vec<Item>) -> Self {
        Self {
            transform: Transform::identity(),
            clip: None,
            opacity: 1.0,
            compositing: None,
            is_edging: false,
            items,
        }
    }

    /// Whether its items are drawn by themselves, and then laid on what is under them as a whole.
    pub fn is_layer(&self) -> bool {
        self.opacity < 1.0 || self.compositing.is_some()
    }

    /// How it mixes with what is under it.
    pub fn blend(&self) -> Blend {
        self.compositing
            .as_ref()
            .map_or(Blend::NORMAL, |it| it.blend)
    }

    /// What says how much of it is seen, if anything but its clip does.
    pub fn mask(&self) -> Option<&SoftMask> {
        self.compositing.as_ref()?.mask.as_ref()
    }

    /// Whether the clip leaves a point visible. The point is in the items' coordinates.
    fn shows(&self, at: Point) -> bool {
        let is_inside = |clip: &Clip| winding::encloses(&clip.path, clip.even_odd, at);
        self.clip.as_ref().is_none_or(is_inside)
    }
}

impl Frame {
    /// A frame that may hold text, and may draw outside its size.
    pub fn new(size: Size, items: Vec<Item>) -> Self {
        Self {
            size,
            items,
            is_picture: false,
            is_glyph: false,
            file: None,
            fingerprint: OnceLock::new(),
        }
    }

    /// A frame whose items hold no text and stay within its size, so that an
    /// exporter may paint it once and copy it.
    pub fn picture(size: Size, items: Vec<Item>) -> Arc<Self> {
        Arc::new(Self {
            is_picture: true,
            ..Self::new(size, items)
        })
    }

    /// A picture that messages can name.
    pub fn picture_from(file: &str, size: Size, items: Vec<Item>) -> Arc<Self> {
        Arc::new(Self {
            is_picture: true,
            file: Some(file.into()),
            ..Self::new(size, items)
        })
    }

    /// How a message names it, if it is a picture.
    pub fn picture_name(&self) -> String {
        match &self.file {
            Some(file) => format!("`{file}`"),
            None => "an SVG".to_owned(),
        }
    }

    /// A picture that stands for a glyph.
    pub fn glyph(size: Size, items: Vec<Item>) -> Arc<Self> {
        Arc::new(Self {
            is_picture: true,
            is_glyph: true,
            ..Self::new(size, items)
        })
    }

    /// Equal for frames that look the same. Take it only once the frame is finished.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| Fingerprint::of_frame(self))
    }

    /// The frame stretched over `area`.
    pub fn placed(self: &Arc<Self>, area: Rect) -> Item {
        let stretch = area.mapping(self.size.rect());
        Item::transformed(stretch, vec![Item::Shared(self.clone())])
    }

    /// Calls `visit` on every item that holds no others, with the transform that it is under.
    pub fn visit(&self, visit: &mut impl FnMut(&Item, Transform)) {
        visit_items(&self.items, Transform::identity(), visit);
    }
}

fn visit_items(items: &[Item], transform: Transform, visit: &mut impl FnMut(&Item, Transform)) {
    for item in items {
        match item {
            Item::Group(group) => {
                visit_items(&group.items, transform.pre_concat(group.transform), visit)
            }
            Item::Shared(frame) => visit_items(&frame.items, transform, visit),
            Item::Tagged(_, items) => visit_items(items, transform, visit),
            leaf => visit(leaf, transform),
        }
    }
}

impl Item {
    /// A group that moves, scales or turns the items.
    pub fn transformed(transform: Transform, items: Vec<Item>) -> Self {
        Self::Group(Box::new(Group {
            transform,
            ..Group::new(items)
        }))
    }

    /// A group that shows only what is inside the path.
    pub fn clipped(path: Path, items: Vec<Item>) -> Self {
        Self::Group(Box::new(Group {
            clip: Some(Clip {
                path,
                even_odd: false,
            }),
            ..Group::new(items)
        }))
    }

    /// Moves the item, keeping tags and links at the top level, where exporters look for them.
    pub fn moved(self, x: Length, y: Length) -> Self {
        match self {
            Self::Text(mut run) => {
                run.origin.x += x;
                run.origin.y += y;
                Self::Text(run)
            }
            Self::Group(mut group) => {
                group.transform = group.transform.post_concat(translate(x, y));
                Self::Group(group)
            }
            Self::Tagged(node, items) => {
                let moved = items.into_iter().map(|item| item.moved(x, y));
                Self::Tagged(node, moved.collect())
            }
            Self::Link(node, area) => Self::Link(node, area.size().at(area.x + x, area.y + y)),
            other => Self::transformed(translate(x, y), vec![other]),
        }
    }
}

/// Copies `items`, with `change` applied to each one that holds no others.
pub fn map_leaves(items: &[Item], change: &impl Fn(&Item) -> Item) -> Vec<Item> {
    let mut mapped = Vec::with_capacity(items.len());
    for item in items {
        mapped.push(match item {
            Item::Group(group) => Item::Group(Box::new(Group {
                clip: group.clip.clone(),
                compositing: group.compositing.clone(),
                items: map_leaves(&group.items, change),
                ..**group
            })),
            Item::Tagged(node, items) => Item::Tagged(*node, map_leaves(items, change)),
            leaf => change(leaf),
        });
    }
    mapped
}

/// Pages that belong together in one file.
pub struct Document {
    pub title: String,
    pub language: String,
    pub pages: Vec<Page>,
    /// The reading order, for documents that are read and not cut up.
    pub structure: Option<Structure>,
    /// The sheet's edge that a duplex printer should turn it on, for two-sided pages.
    pub flip: Option<Flip>,
}

/// One side of a sheet, or one face of a card by itself.
pub struct Page {
    pub frame: Frame,
    /// Where the page is cut, if it is a single card with bleed.
    pub trim: Option<Rect>,
}

impl From<Frame> for Page {
    fn from(frame: Frame) -> Self {
        Self { frame, trim: None }
    }
}

/// The edge on which a printer turns a sheet over.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flip {
    #[default]
    Long,
    Short,
}

impl std::fmt::Display for Flip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Long => "long",
            Self::Short => "short",
        })
    }
}

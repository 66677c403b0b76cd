//! How a page of large print makes room for a little more. Its type and leading never change.

use crate::base::geom::{Length, Transform};
use crate::frame::Item;

/// How hard a page is squeezed, in three stages. Up to 1, its pictures shrink to a size that is
/// still fair. Up to 2, the spaces between its blocks are halved. Up to 3, its pictures shrink to
/// their least. Down to -1, its spaces are doubled.
#[derive(Clone, Copy)]
pub struct Squeeze(pub f32);

impl Squeeze {
    pub const NONE: Self = Self(0.0);
    pub const LOOSEST: Self = Self(-1.0);
    /// As far as a page goes without harm.
    pub const FAIR: Self = Self(2.0);
    pub const UTMOST: Self = Self(3.0);
    /// The start, and the end of each stage.
    pub const STAGES: [Self; 4] = [Self::NONE, Self(1.0), Self::FAIR, Self::UTMOST];

    /// The least that fits a page into `room`, from its height at each of the [`Self::STAGES`].
    pub fn to_fit(heights: [Length; 4], room: Length) -> Option<Self> {
        let end = heights.iter().position(|height| height.fits(room))?;
        let Some(start) = end.checked_sub(1) else {
            return Some(Self::NONE);
        };
        let share = (heights[start] - room) / (heights[start] - heights[end]);
        Some(Self(start as f32 + share.min(1.0)))
    }

    /// How far each stage has gone, from 0 to 1.
    pub fn progress(self) -> [f32; 3] {
        [0.0, 1.0, 2.0].map(|start| (self.0 - start).clamp(0.0, 1.0))
    }

    /// What is left of a space between blocks.
    pub fn space(self, space: Length) -> Length {
        space * (1.0 - self.progress()[1] / 2.0 - self.0.min(0.0))
    }
}

/// A picture that may be printed smaller, to fit the room that a page has left.
#[derive(Clone)]
pub struct ShrinkablePicture {
    pub items: Vec<Item>,
    /// The x of the edge that stays where it is.
    pub edge: Length,
    pub height: Length,
    pub fair_height: Length,
    pub least_height: Length,
    /// What it costs to shrink it to its fair height, in pages.
    pub stiffness: f32,
    /// The number of the cards that it is to be compared with.
    pub group: Option<usize>,
    /// The scale that it has on any page, since its group is on several.
    pub shared_scale: Option<f32>,
}

impl ShrinkablePicture {
    /// Its height on a page that is squeezed.
    pub fn height_at(&self, squeeze: Squeeze) -> Length {
        if let Some(scale) = self.shared_scale {
            return self.height * scale;
        }
        let [to_fair, _, to_least] = squeeze.progress();
        self.height
            - (self.height - self.fair_height) * to_fair
            - (self.fair_height - self.least_height) * to_least
    }

    /// What it draws there.
    pub fn items_at(self, squeeze: Squeeze) -> Vec<Item> {
        let scale = self.height_at(squeeze) / self.height;
        if scale >= 1.0 {
            return self.items;
        }
        let shift = self.edge.pt() * (1.0 - scale);
        let shrink = Transform::from_scale(scale, scale).post_translate(shift, 0.0);
        // Exporters look for tags at the top level.
        Vec::from_iter(self.items.into_iter().map(|item| match item {
            Item::Tagged(node, items) => Item::Tagged(node, vec![Item::transformed(shrink, items)]),
            other => Item::transformed(shrink, vec![other]),
        }))
    }
}

//! Gathers graphics that are close together, since one picture may be thousands of them.

use hayro::kurbo::Rect;

use super::content::{Graphic, GraphicKind};

/// Graphics that make one picture.
pub struct GraphicCluster {
    pub rect: Rect,
    /// The most that any of them says.
    pub kind: GraphicKind,
    /// Their indices.
    pub members: Vec<usize>,
}

impl GraphicCluster {
    fn absorb(&mut self, other: Self) {
        self.rect = self.rect.union(other.rect);
        self.kind = self.kind.max(other.kind);
        self.members.extend(other.members);
    }
}

/// Joins graphics that are within `gap` of each other, wherever the joined rectangle is `allowed`.
pub fn of<'a>(
    graphics: impl Iterator<Item = (usize, &'a Graphic)>,
    gap: f64,
    allowed: impl Fn(Rect) -> bool,
) -> Vec<GraphicCluster> {
    let alone = graphics.map(|(index, graphic)| GraphicCluster {
        rect: graphic.rect,
        kind: graphic.kind,
        members: vec![index],
    });
    joined(alone, gap, allowed)
}

/// The same for clusters.
pub fn joined(
    parts: impl IntoIterator<Item = GraphicCluster>,
    gap: f64,
    allowed: impl Fn(Rect) -> bool,
) -> Vec<GraphicCluster> {
    /// Any more are taken as one, or the search would be slow.
    const MOST: usize = 2_000;
    let mut clusters: Vec<GraphicCluster> = Vec::new();
    for mut latest in parts {
        let joins = |one: &GraphicCluster, other: &GraphicCluster| {
            let (a, b) = (one.rect, other.rect);
            // Images have margins of their own, which may touch.
            let gap = if one.kind.min(other.kind) == GraphicKind::Image {
                gap - 2.0
            } else {
                gap
            };
            a.contains_rect(b)
                || b.contains_rect(a)
                || (a.inflate(gap, gap).overlaps(b) && allowed(a.union(b)))
        };
        while let Some(near) = clusters.iter().rposition(|it| joins(it, &latest)) {
            let mut earlier = clusters.remove(near);
            let has_grown = !earlier.rect.contains_rect(latest.rect);
            earlier.absorb(latest);
            latest = earlier;
            if !has_grown {
                break;
            }
        }
        match clusters.get_mut(MOST) {
            Some(rest) => rest.absorb(latest),
            None => clusters.push(latest),
        }
    }
    clusters
}

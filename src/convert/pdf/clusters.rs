//! Gathers graphics that are close together, since one picture may be thousands of them.

use hayro::kurbo::Rect;

use super::content::{Graphic, GraphicKind, hash};

/// Graphics that make one picture.
pub struct GraphicCluster {
    pub rect: Rect,
    /// The most that any of them says.
    pub kind: GraphicKind,
    pub identity: u64,
    /// Their indices.
    pub members: Vec<usize>,
}

/// Joins graphics that are within `gap` of each other, wherever the joined rectangle is `allowed`.
pub fn of<'a>(
    graphics: impl Iterator<Item = (usize, &'a Graphic)>,
    gap: f64,
    allowed: impl Fn(Rect) -> bool,
) -> Vec<GraphicCluster> {
    /// Beyond this many the page is scattered with marks, and the search would be slow.
    const MOST: usize = 2_000;
    let mut clusters: Vec<GraphicCluster> = Vec::new();
    for (index, graphic) in graphics {
        let mut latest = GraphicCluster {
            rect: graphic.rect,
            kind: graphic.kind,
            identity: graphic.identity,
            members: vec![index],
        };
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
            earlier.rect = earlier.rect.union(latest.rect);
            earlier.kind = earlier.kind.max(latest.kind);
            earlier.identity = hash((earlier.identity, latest.identity));
            earlier.members.append(&mut latest.members);
            latest = earlier;
            if !has_grown {
                break;
            }
        }
        if clusters.len() < MOST {
            clusters.push(latest);
        }
    }
    clusters
}

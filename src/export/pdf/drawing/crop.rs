//! Cuts each bitmap inside an SVG down to its visible part.
//!
//! The tree must have had its unsound parts painted, so that only clips of separate shapes, the
//! edges of patterns and the drawing's own edge can hide any of a bitmap.

use std::borrow::Cow;

use resvg::tiny_skia::PathBuilder;
use resvg::usvg::{self, ClipPath, FillRule, Group, ImageKind, Node, Paint, Pattern, Tree};
use rustc_hash::FxHashMap;

use super::sound;
use crate::base::geom::Transform;
use crate::frame::{Clip, Fingerprint};
use crate::picture::svg::paint::{replace_bitmaps, visit};
use crate::picture::visible::{View, VisiblePart};

/// Where a pattern repeats its bitmaps more often than this, all of its tile counts as visible.
const MOST_REPEATS: f32 = 16.0;

/// The tree without what is hidden of its bitmaps, when `visible` is what shows of the drawing.
/// `None` if only painting it can leave that out.
pub fn cropped<'a>(tree: Cow<'a, Tree>, visible: &VisiblePart) -> Option<Cow<'a, Tree>> {
    let mut finder = BitmapFinder::default();
    let mut jpeg_sizes = FxHashMap::default();
    visit(tree.root(), &mut |node| {
        if let Node::Image(image) = node
            && let Some(key) = key_of(image)
        {
            finder.parts.entry(key).or_default();
            if matches!(image.kind(), ImageKind::JPEG(_)) {
                jpeg_sizes.insert(key, image.size().to_int_size());
            }
        }
    });
    if finder.parts.is_empty() {
        return Some(tree);
    }

    let size = tree.size();
    let onto_unit_square = Transform::from_scale(1.0 / size.width(), 1.0 / size.height());
    for (key, mut view) in finder.views(tree.root()) {
        view.transform(onto_unit_square);
        finder.parts.get_mut(&key)?.add_within(&view, visible);
    }
    if finder.has_fine_pattern && visible.is_cropped {
        return None;
    }
    let mut parts = finder.parts;
    parts.retain(|key, part| {
        let jpeg = jpeg_sizes.get(key);
        !jpeg.is_some_and(|size| part.allows_whole_jpeg(size.width(), size.height()))
    });
    if parts.is_empty() {
        return Some(tree);
    }
    replace_bitmaps(&tree, &parts, |whole, part| part.cut(whole.into_rgba8())).map(Cow::Owned)
}

fn key_of(image: &usvg::Image) -> Option<Fingerprint> {
    match image.kind() {
        ImageKind::SVG(_) => None,
        ImageKind::JPEG(file)
        | ImageKind::PNG(file)
        | ImageKind::GIF(file)
        | ImageKind::WEBP(file) => Some(Fingerprint::of_bytes(file)),
    }
}

type BitmapViews = Vec<(Fingerprint, View)>;

#[derive(Default)]
struct BitmapFinder {
    parts: FxHashMap<Fingerprint, VisiblePart>,
    /// Whether a bitmap repeats too often to find where it shows.
    has_fine_pattern: bool,
}

impl BitmapFinder {
    /// The bitmaps below a group, in the units of its parent.
    fn views(&mut self, group: &Group) -> BitmapViews {
        let mut views = Vec::new();
        for node in group.children() {
            match node {
                Node::Image(image) if image.is_visible() => {
                    let mut view = View::whole();
                    let size = image.size();
                    view.transform(Transform::from_scale(size.width(), size.height()));
                    views.extend(key_of(image).map(|key| (key, view)));
                }
                Node::Path(path) if path.is_visible() => self.add_patterns(path, &mut views),
                _ => views.extend(
                    sound::inside(node)
                        .into_iter()
                        .flat_map(|it| self.views(it)),
                ),
            }
        }
        let clip = group.clip_path().map(joined);
        if matches!(clip, Some(None)) {
            views.clear();
        }
        let clip = clip.flatten();
        for (_, view) in &mut views {
            view.leave_group(clip.as_ref(), group.opacity().get(), group.transform());
        }
        views
    }

    fn add_patterns(&mut self, path: &usvg::Path, views: &mut BitmapViews) {
        if let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0)
            && let Paint::Pattern(pattern) = fill.paint()
        {
            let painted = Clip {
                path: path.data().clone(),
                even_odd: fill.rule() == FillRule::EvenOdd,
            };
            views.extend(self.tiled(pattern, &painted).unwrap_or_default());
        }
        if let Some(stroke) = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0)
            && let Paint::Pattern(pattern) = stroke.paint()
            && let Some(band) = path.data().stroke(&stroke.to_tiny_skia(), 1.0)
        {
            let painted = Clip {
                path: band,
                even_odd: false,
            };
            views.extend(self.tiled(pattern, &painted).unwrap_or_default());
        }
    }

    /// The bitmaps in each tile that touches the painted area. Design programs fill a shape with a
    /// photo in this way.
    fn tiled(&mut self, pattern: &Pattern, painted: &Clip) -> Option<BitmapViews> {
        let tile = pattern.rect();
        let mut in_tile = self.views(pattern.root());
        for (_, view) in &mut in_tile {
            view.clip_to_box(tile.size().to_rect(0.0, 0.0)?);
        }
        let from_tiles = pattern
            .transform()
            .pre_translate(tile.x(), tile.y())
            .pre_scale(tile.width(), tile.height());
        let reach = painted.path.bounds().transform(from_tiles.invert()?)?;
        let repeats = (reach.width() + 1.0) * (reach.height() + 1.0) * in_tile.len() as f32;
        if repeats > MOST_REPEATS || in_tile.is_empty() {
            self.has_fine_pattern |= !in_tile.is_empty();
            for (key, view) in in_tile {
                self.parts.get_mut(&key)?.add(view);
            }
            return None;
        }

        let mut views = Vec::new();
        for row in reach.top().floor() as i32..reach.bottom().ceil() as i32 {
            for column in reach.left().floor() as i32..reach.right().ceil() as i32 {
                let x = tile.x() + column as f32 * tile.width();
                let y = tile.y() + row as f32 * tile.height();
                for (key, mut view) in in_tile.iter().cloned() {
                    view.transform(pattern.transform().pre_translate(x, y));
                    view.clip(painted);
                    views.push((key, view));
                }
            }
        }
        Some(views)
    }
}

/// A sound clip's shapes as one path. `None` if it lets nothing through.
fn joined(clip: &ClipPath) -> Option<Clip> {
    let mut builder = PathBuilder::new();
    let mut even_odd = false;
    for node in clip.root().children() {
        let (shape, transform) = sound::lone_path(node)?;
        if !shape.is_visible() {
            continue;
        }
        even_odd |= sound::is_even_odd(shape);
        let placed = clip.transform().pre_concat(transform);
        builder.push_path(&shape.data().clone().transform(placed)?);
    }
    let path = builder.finish()?;
    Some(Clip { path, even_odd })
}

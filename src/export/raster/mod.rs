//! Paints frames into pixels. Pictures that recur are painted once and then copied.

mod brush;
mod glyphs;
mod pixels;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use image::RgbaImage;
use resvg::tiny_skia::{
    ColorU8, FillRule, FilterQuality, IntRect, Mask, MaskType, Pixmap, PixmapPaint,
};
use rustc_hash::FxHashMap;

use crate::base::diag::{Result, guard_decoder};
use crate::base::geom::{Transform, matrix, pt, size, unit_lengths};
use crate::frame::{
    Blend, Clip, Fingerprint, Frame, GlyphRun, Group, Image, Item, Memo, Path, Shape, bounds_of,
    path_bounds,
};
use crate::picture::svg::paint::{check_shapes, undrawable};
use brush::brush;
use glyphs::GlyphCache;
use pixels::{blank, lay_over, pixels_under};

/// Beyond this much memory, pictures are painted each time.
const CACHE_BYTES: usize = 128 << 20;

/// Each time that images of this many bytes have been used, the older ones are dropped.
const RECENT_IMAGE_BYTES: usize = 32 << 20;

/// Text of more pixels than this is painted as a shape, since its masks would fill the memory.
const LARGEST_GLYPH: f32 = 400.0;

/// A picture's pixels, painted by whichever thread needs them first.
type Sprite = Arc<OnceLock<Result<Pixmap>>>;

#[derive(PartialEq, Eq, Hash)]
struct SpriteKey {
    picture: Fingerprint,
    is_used_as_photo: bool,
    /// The bits of the transform onto the sprite.
    transform: [u32; 6],
    /// The size of the part that shows.
    width: u32,
    height: u32,
}

/// Keeps the pictures and glyphs that it has painted, for the next frame. It
/// may be shared between threads.
#[derive(Default)]
pub struct Rasterizer {
    sprites: Mutex<FxHashMap<SpriteKey, Sprite>>,
    cached_bytes: AtomicUsize,
    glyphs: GlyphCache,
    /// A card asks for an image's pixels again for each side that is mirrored into its bleed.
    recent_images: Memo<Arc<Pixmap>>,
}

impl Rasterizer {
    /// The frame on white, stretched to exactly this many pixels.
    pub fn paint(&self, frame: &Frame, width: u32, height: u32) -> Result<Pixmap> {
        let mut canvas = blank(width.max(1), height.max(1))?;
        canvas.data_mut().fill(255);
        self.fill(canvas, frame)
    }

    /// The frame on a clear ground, stretched to exactly this many pixels.
    pub fn paint_clear(&self, frame: &Frame, width: u32, height: u32) -> Result<Pixmap> {
        self.fill(blank(width, height)?, frame)
    }

    fn fill(&self, mut canvas: Pixmap, frame: &Frame) -> Result<Pixmap> {
        let scale = Transform::from_scale(
            canvas.width() as f32 / frame.size.w.pt(),
            canvas.height() as f32 / frame.size.h.pt(),
        );
        self.items(&frame.items, scale, &mut canvas)?;
        Ok(canvas)
    }

    fn items(&self, items: &[Item], transform: Transform, canvas: &mut Pixmap) -> Result<()> {
        for item in items {
            match item {
                Item::Text(run) if run.is_unseen() => {}
                Item::Text(run) => self.run(run, transform, canvas),
                Item::Shape(shape) => paint_shape(shape, transform, canvas),
                Item::Image(image) => self.image(image, transform, canvas)?,
                Item::Group(group) if group.is_layer() => {
                    self.translucent(group, transform, canvas)?
                }
                Item::Group(group) => self.group(group, transform, canvas)?,
                Item::Shared(frame) if frame.is_picture => {
                    self.picture(frame, transform, canvas)?;
                }
                Item::Shared(frame) => self.items(&frame.items, transform, canvas)?,
                Item::Tagged(_, items) => self.items(items, transform, canvas)?,
                Item::Link(..) => {}
            }
        }
        Ok(())
    }

    /// Plain text is stamped from masks, and any other is painted as a shape.
    fn run(&self, run: &GlyphRun, transform: Transform, canvas: &mut Pixmap) {
        let pixels_high = run.size.pt() * unit_lengths(transform)[0];
        if let Some(color) = run.paint.as_solid()
            && run.stroke().is_none()
            && pixels_high <= LARGEST_GLYPH
        {
            self.glyphs.paint(run, color, transform, canvas);
        } else {
            paint_shape(&run.to_shape(), transform, canvas);
        }
    }

    fn image(&self, image: &Image, transform: Transform, canvas: &mut Pixmap) -> Result<()> {
        let source = self.pixels(
            image,
            unit_lengths(transform).map(|side| side.round() as u32),
        )?;
        let place = transform.pre_scale(1.0 / source.width() as f32, 1.0 / source.height() as f32);
        let smooth = PixmapPaint {
            quality: FilterQuality::Bilinear,
            ..PixmapPaint::default()
        };
        canvas.draw_pixmap(0, 0, Pixmap::as_ref(&source), &smooth, place, None);
        Ok(())
    }

    fn pixels(&self, image: &Image, size: [u32; 2]) -> Result<Arc<Pixmap>> {
        let key = image
            .fingerprint
            .and(size.map(u32::to_le_bytes).as_flattened())
            .and(&[image.is_used_as_photo.into()]);
        if let Some(pixels) = self.recent_images.get(key) {
            return Ok(pixels);
        }
        let pixels = Arc::new(premultiplied(&image.pixels(size[0], size[1])?)?);
        if self.recent_images.weight_in_use(|used| used.data().len()) > RECENT_IMAGE_BYTES {
            self.recent_images.evict_unused();
        }
        if pixels.data().len() <= RECENT_IMAGE_BYTES {
            self.recent_images.put(key, pixels.clone());
        }
        Ok(pixels)
    }

    /// Paints the group on a layer that is just large enough, and fades, masks and blends that.
    fn translucent(&self, group: &Group, outer: Transform, canvas: &mut Pixmap) -> Result<()> {
        let inner = outer.pre_concat(group.transform);
        let area = bounds_of(&group.items).map(|area| area.transformed(inner).outset(pt(1.0)));
        let Some(bounds) = area.and_then(|area| pixels_under(area, canvas)) else {
            return Ok(());
        };
        let mut layer = blank(bounds.width(), bounds.height())?;
        self.group(group, onto_layer(outer, bounds), &mut layer)?;
        let alpha = (group.opacity * 255.0).round() as u8;
        for channel in layer.data_mut() {
            *channel = pixels::scale(*channel, alpha);
        }
        if let Some(mask) = group.mask() {
            let drawn = self.layer(&mask.items, onto_layer(inner, bounds), bounds)?;
            let kind = if mask.is_alpha {
                MaskType::Alpha
            } else {
                MaskType::Luminance
            };
            layer.apply_mask(&Mask::from_pixmap(drawn.as_ref(), kind));
        }
        if group.blend() == Blend::NORMAL {
            lay_over(&layer, bounds, None, canvas);
        } else {
            let paint = PixmapPaint {
                blend_mode: group.blend().mode(),
                ..PixmapPaint::default()
            };
            let place = Transform::identity();
            canvas.draw_pixmap(bounds.x(), bounds.y(), layer.as_ref(), &paint, place, None);
        }
        Ok(())
    }

    fn group(&self, group: &Group, outer: Transform, canvas: &mut Pixmap) -> Result<()> {
        let inner = outer.pre_concat(group.transform);
        match &group.clip {
            Some(clip) => self.clipped(&group.items, clip, inner, canvas),
            None => self.items(&group.items, inner, canvas),
        }
    }

    /// Paints on a layer only as large as the clip, since a mask the size of a
    /// whole sheet is slow.
    fn clipped(
        &self,
        items: &[Item],
        clip: &Clip,
        transform: Transform,
        canvas: &mut Pixmap,
    ) -> Result<()> {
        let area = path_bounds(&clip.path).transformed(transform);
        let Some(bounds) = pixels_under(area, canvas) else {
            return Ok(());
        };
        let all = size(pt(canvas.width() as f32), pt(canvas.height() as f32)).rect();
        let hides_nothing =
            !transform.has_skew() && area.outset(pt(0.01)).contains(all) && is_box(&clip.path);
        if hides_nothing {
            return self.items(items, transform, canvas);
        }
        let local = onto_layer(transform, bounds);
        let layer = self.layer(items, local, bounds)?;
        if let Some(mut mask) = Mask::new(bounds.width(), bounds.height()) {
            mask.fill_path(&clip.path, fill_rule(clip.even_odd), true, local);
            lay_over(&layer, bounds, Some(&mask), canvas);
        }
        Ok(())
    }

    fn picture(&self, frame: &Frame, transform: Transform, canvas: &mut Pixmap) -> Result<()> {
        let area = frame.size.rect().transformed(transform);
        let Some(bounds) = pixels_under(area, canvas) else {
            return Ok(());
        };
        let local = onto_layer(transform, bounds);
        let sprite = self.sprite(SpriteKey {
            picture: frame.fingerprint(),
            is_used_as_photo: is_used_as_photo(&frame.items),
            transform: matrix(local).map(f32::to_bits),
            width: bounds.width(),
            height: bounds.height(),
        });
        let painted = sprite.get_or_init(|| {
            check_shapes(frame, local, bounds.size())?;
            let paint = || self.layer(&frame.items, local, bounds);
            guard_decoder(paint, |cause| Err(undrawable(&frame.picture_name(), cause)))
        });
        let layer = painted.as_ref().map_err(Clone::clone)?;
        lay_over(layer, bounds, None, canvas);
        Ok(())
    }

    /// The sprite kept under this key, or a new one, which is kept if there is room.
    fn sprite(&self, key: SpriteKey) -> Sprite {
        let mut sprites = self.sprites.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = sprites.get(&key) {
            return known.clone();
        }
        let sprite = Sprite::default();
        let bytes = key.width as usize * key.height as usize * 4;
        if self.cached_bytes.fetch_add(bytes, Ordering::Relaxed) < CACHE_BYTES {
            sprites.insert(key, sprite.clone());
        }
        sprite
    }

    /// The items on a clear layer the size of `bounds`.
    fn layer(&self, items: &[Item], local: Transform, bounds: IntRect) -> Result<Pixmap> {
        let mut layer = blank(bounds.width(), bounds.height())?;
        self.items(items, local, &mut layer)?;
        Ok(layer)
    }
}

/// A transform onto the canvas, as one onto a layer that lies at `bounds`.
fn onto_layer(transform: Transform, bounds: IntRect) -> Transform {
    transform.post_translate(-bounds.x() as f32, -bounds.y() as f32)
}

/// Whether the path is the upright rectangle of its own bounds.
fn is_box(path: &Path) -> bool {
    let bounds = path.bounds();
    let corners = [
        (bounds.left(), bounds.top()),
        (bounds.right(), bounds.top()),
        (bounds.right(), bounds.bottom()),
        (bounds.left(), bounds.bottom()),
    ];
    path.points().iter().map(|p| (p.x, p.y)).eq(corners)
}

/// A photo's pixels differ slightly from those of the same file used as art, which has the same
/// fingerprint. If they shared a sprite, it would matter which thread came first.
fn is_used_as_photo(items: &[Item]) -> bool {
    match items {
        [Item::Image(image)] => image.is_used_as_photo,
        [Item::Group(group)] => is_used_as_photo(&group.items),
        _ => false,
    }
}

fn paint_shape(shape: &Shape, transform: Transform, canvas: &mut Pixmap) {
    if let Some(fill) = &shape.fill {
        let rule = fill_rule(shape.even_odd);
        canvas.fill_path(&shape.path, &brush(fill), rule, transform, None);
    }
    if let Some(stroke) = &shape.stroke {
        let brush = brush(&stroke.paint);
        canvas.stroke_path(&shape.path, &brush, &stroke.pen(), transform, None);
    }
}

fn fill_rule(even_odd: bool) -> FillRule {
    if even_odd {
        FillRule::EvenOdd
    } else {
        FillRule::Winding
    }
}

fn premultiplied(pixels: &RgbaImage) -> Result<Pixmap> {
    let mut pixmap = blank(pixels.width(), pixels.height())?;
    for (to, from) in pixmap.pixels_mut().iter_mut().zip(pixels.pixels()) {
        let [r, g, b, alpha] = from.0;
        *to = ColorU8::from_rgba(r, g, b, alpha).premultiply();
    }
    Ok(pixmap)
}

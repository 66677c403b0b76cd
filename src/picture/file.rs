//! One picture file as an upright, cropped frame, and what is worked out from that frame.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, BitmapFormat, ProxyCache, load};
use super::corners::RoundCorners;
use super::subject::PictureSubject;
use super::{ground, recolor, svg};
use crate::base::diag::{Diagnostic, Result, note};
use crate::base::geom::{Length, Size, Transform, pt, size, translate};
use crate::base::limits;
use crate::base::sync::locked;
use crate::deck::{ChosenPicture, Crop, Mirror, PictureOrigin, PictureRotation, PictureSettings};
use crate::fonts::{Fonts, OwnFonts};
use crate::frame::{Fingerprint, Frame, Image, Item, Recolor, map_leaves, rect_path};
use crate::source::Place;

/// A loaded picture, shared by every card that shows it.
#[derive(Clone)]
pub struct Picture {
    pub file: Place,
    pub origin: PictureOrigin,
    /// What its caption or its file's name says that it is, or "".
    pub own_words: String,
    /// For a bitmap, its size is in pixels.
    pub frame: Arc<Frame>,
    pub is_bitmap: bool,
    /// Whether it is shapes in one colour, and so loses nothing by being tinted.
    pub is_plain: bool,
    /// What the file says that it shows.
    pub title: Option<String>,
    pub settings: Option<PictureSettings>,
    /// Where its settings are written or would be, as a hint names that place.
    pub settings_table: String,
    pub warnings: Vec<Diagnostic>,
    /// For an SVG with gradients: the same as one image, which `ink-saver` makes grey.
    pub(super) for_ink_saver: Option<Arc<Frame>>,
    derived: Arc<DerivedFacts>,
}

/// What is worked out from a picture's frame, when it is first asked for.
#[derive(Default)]
struct DerivedFacts {
    recolored: Mutex<FxHashMap<Recolor, Arc<Frame>>>,
    round_corners: OnceLock<Option<RoundCorners>>,
    is_lost_when_tinted: OnceLock<bool>,
    is_white_cutout: OnceLock<bool>,
    has_clear_ground: OnceLock<bool>,
    subject: OnceLock<Option<PictureSubject>>,
    as_photo: OnceLock<Box<Picture>>,
    mirrored: Mutex<FxHashMap<Mirror, Picture>>,
}

impl Picture {
    /// Reads the whole of the file, and turns it upright.
    pub(super) fn read(
        source: ChosenPicture,
        fonts: &OwnFonts,
        proxies: &ProxyCache,
    ) -> Result<Self> {
        let file = &source.file;
        let limit = if file.extension() == "svg" {
            limits::SOURCE_BYTES
        } else {
            limits::ASSET_BYTES
        };
        let bytes = file.read(limit)?;
        let name = file.to_string();
        let format = load::format_of(&bytes, &name)?;
        let content = match format {
            Some(format) => PictureContent::of_bitmap(bytes, format, &source, proxies)?,
            None => svg::load(&bytes, file, source.part.as_deref(), fonts)?,
        };
        Ok(Self::of_content(source, content, format.is_some()))
    }

    /// The picture of what has been read from the file of `source`.
    pub(super) fn of_content(
        source: ChosenPicture,
        content: PictureContent,
        is_bitmap: bool,
    ) -> Self {
        let frame = Frame::picture_from(&source.file.to_string(), content.size, content.items);
        let for_ink_saver = content
            .for_ink_saver
            .map(|items| Frame::picture(content.size, items));
        Self {
            file: source.file,
            origin: source.origin,
            own_words: source.title,
            is_bitmap,
            is_plain: recolor::is_one_color(&frame),
            frame,
            title: content.title,
            settings: source.settings,
            settings_table: source.settings_table,
            warnings: content.warnings,
            for_ink_saver,
            derived: Arc::default(),
        }
    }

    /// Whether it is a page of a PDF, or a part of one.
    pub fn is_pdf(&self) -> bool {
        self.file.extension() == "pdf"
    }

    /// Turned, cropped and mirrored as its settings say.
    pub(super) fn framed(self) -> Self {
        let turn = self.settings.as_ref().and_then(|own| own.rotate);
        let crop = self.settings.as_ref().and_then(|own| own.crop);
        let mirror = self.settings.as_ref().and_then(|own| own.mirror);
        self.reframed(turn, crop, mirror.unwrap_or_default())
    }

    /// Its mirror image, for a layout that asks for one. Each is made once.
    pub fn mirrored(self: Arc<Self>, mirror: Mirror) -> Arc<Self> {
        if mirror == Mirror::None {
            return self;
        }
        let mut known = locked(&self.derived.mirrored);
        let make = || Self::clone(&self).reframed(None, None, mirror);
        let image = known.entry(mirror).or_insert_with(make);
        Arc::new(Self::clone(&self).with_frame_of(image))
    }

    fn reframed(self, turn: Option<PictureRotation>, crop: Option<Crop>, mirror: Mirror) -> Self {
        if turn.is_none() && crop.is_none() && mirror == Mirror::None {
            return self;
        }
        let name = self.file.to_string();
        let reframe = |frame: &Frame| {
            let (size, mut items) = turned_and_cropped(frame, turn, crop);
            if mirror != Mirror::None {
                items = vec![Item::transformed(mirror.transform(size), items)];
            }
            Frame::picture_from(&name, size, items)
        };
        Self {
            frame: reframe(&self.frame),
            for_ink_saver: self.for_ink_saver.as_deref().map(reframe),
            derived: Arc::default(),
            ..self
        }
    }

    /// A copy of a cached picture, with what the present build says of its file.
    pub(super) fn with_source(&self, source: ChosenPicture) -> Self {
        Self {
            file: source.file,
            origin: source.origin,
            own_words: source.title,
            settings: source.settings,
            settings_table: source.settings_table,
            ..self.clone()
        }
    }

    /// Takes the frame of `other`, and all that has been worked out from it.
    pub(super) fn with_frame_of(self, other: &Self) -> Self {
        Self {
            frame: other.frame.clone(),
            for_ink_saver: other.for_ink_saver.clone(),
            derived: other.derived.clone(),
            ..self
        }
    }

    /// A photo that is no part of any deck yet.
    pub fn of_photo(file: &Place) -> Result<Self> {
        Self::read_photo(file, None, &ProxyCache::default())
    }

    pub(super) fn read_photo(
        file: &Place,
        rotate: Option<PictureRotation>,
        proxies: &ProxyCache,
    ) -> Result<Self> {
        let settings = PictureSettings {
            rotate,
            ..PictureSettings::none(file.span())
        };
        let source = ChosenPicture {
            part: None,
            file: file.clone(),
            settings: Some(settings),
            origin: PictureOrigin::Photos,
            title: String::new(),
            settings_table: String::new(),
        };
        Ok(Self::read(source, &Fonts::bundled().own(), proxies)?.framed())
    }

    /// The picture for a place that finds its subject and crops it, as is done to a photo. Lossless
    /// art that was made for its place is not taken for one.
    pub fn auto_framed(self: Arc<Self>) -> Arc<Self> {
        let Some((image, _)) = self.bitmap_image() else {
            return self;
        };
        let is_lossy = image.data().is_some_and(Bitmap::is_lossy);
        if image.is_used_as_photo || (self.origin == PictureOrigin::Art && !is_lossy) {
            return self;
        }
        let photo = self.derived.as_photo.get_or_init(|| {
            let items = map_images(&self.frame.items, Image::marked_as_photo);
            Box::new(Self {
                frame: Frame::picture_from(&image.name, self.frame.size, items),
                derived: Arc::default(),
                ..Self::clone(&self)
            })
        });
        Arc::new(Self::clone(&self).with_frame_of(photo))
    }

    /// The picture in other colours, or as it is for `None`. Each is made once.
    pub fn recolored(&self, recolor: Option<Recolor>) -> Arc<Frame> {
        let Some(recolor) = recolor else {
            return self.frame.clone();
        };
        let known = self.derived.recolored.lock();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        let make = || {
            let items = recolor::items_of(self, recolor);
            Frame::picture_from(&self.file.to_string(), self.frame.size, items)
        };
        known.entry(recolor).or_insert_with(make).clone()
    }

    /// For a scan of a card with round corners: the picture with those filled in.
    pub fn with_square_corners(&self, is_grey: bool) -> Option<Arc<Frame>> {
        let find = || RoundCorners::find(self);
        let corners = self.derived.round_corners.get_or_init(find).as_ref()?;
        let frame = self.recolored(is_grey.then_some(Recolor::Grey));
        Some(corners.filled(frame, is_grey))
    }

    /// Its frame, for a bitmap with bleed of this `share` of its shorter side. It looks the same.
    pub fn with_own_bleed(&self, share: f32) -> Arc<Frame> {
        let items = map_images(&self.frame.items, |image| image.marked_with_bleed(share));
        Frame::picture_from(&self.file.to_string(), self.frame.size, items)
    }

    /// Whether it shows something that a tint would turn into one solid square or disc.
    pub fn is_lost_when_tinted(&self) -> bool {
        let find = || recolor::is_lost_when_tinted(self);
        *self.derived.is_lost_when_tinted.get_or_init(find)
    }

    /// A bitmap's image, with the transform from its unit square to the frame. `None` for an SVG.
    pub fn bitmap_image(&self) -> Option<(Arc<Image>, Transform)> {
        let mut found = None;
        if self.is_bitmap {
            self.frame.visit(&mut |item, transform| {
                if let Item::Image(image) = item {
                    found = Some((image.clone(), transform));
                }
            });
        }
        found
    }

    /// Whether it is pixels from edge to edge, as a photo is and a cut-out is not.
    pub fn is_opaque_bitmap(&self) -> bool {
        self.bitmap_image()
            .is_some_and(|(image, _)| image.is_opaque())
    }

    /// Whether it is a drawing or a cut-out, which a crop would spoil.
    pub fn has_clear_ground(&self) -> bool {
        let find = || !self.is_opaque_bitmap() && ground::is_clear(&self.frame);
        *self.derived.has_clear_ground.get_or_init(find)
    }

    /// Whether it is only pixels, all white on a clear ground, and so cannot be seen on paper.
    pub fn is_white_cutout(&self) -> bool {
        *self.derived.is_white_cutout.get_or_init(|| {
            let mut is_white = !self.frame.items.is_empty();
            self.frame.visit(&mut |item, _| {
                is_white =
                    is_white && matches!(item, Item::Image(image) if image.is_white_cutout());
            });
            is_white
        })
    }

    /// Where its people and other subjects are, which is found once. `None` if it is damaged.
    pub fn subject(&self) -> Option<&PictureSubject> {
        let find = || PictureSubject::of(self);
        self.derived.subject.get_or_init(find).as_ref()
    }

    /// The damage that decoding has found in it so far.
    pub fn damage(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        self.frame.visit(&mut |item, _| {
            if let Item::Image(image) = item {
                found.extend(image.damage().cloned());
            }
        });
        found
    }
}

/// What a file holds, whatever its format.
pub struct PictureContent {
    pub size: Size,
    pub items: Vec<Item>,
    /// For an SVG with gradients: the same as one image, which `ink-saver` makes grey.
    pub for_ink_saver: Option<Vec<Item>>,
    pub title: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

impl PictureContent {
    fn of_bitmap(
        bytes: Vec<u8>,
        format: BitmapFormat,
        source: &ChosenPicture,
        proxies: &ProxyCache,
    ) -> Result<Self> {
        let name = source.file.to_string();
        let mut loaded = load::load(bytes, format, &name)?;
        let settings = source.settings.as_ref();
        if settings.is_some_and(|own| own.ignore_profile) {
            loaded.ignore_profile();
        }
        let is_photo = source.origin == PictureOrigin::Photos;
        loaded.share_proxy(proxies);
        loaded.check(&name, is_photo)?;
        loaded.release_to(&source.file);
        let mut warnings = Vec::new();
        if let Some(cause) = loaded.profile_fault {
            let fault = note!(
                ColorProfile,
                "the colour profile of `{name}` is not used: {cause}"
            );
            warnings.push(fault.hint(format!(
                "its colours may be off: export it again as sRGB, or accept them with \
                 `ignore_profile = true` under {}",
                source.settings_table
            )));
        }

        let bitmap = loaded.bitmap;
        let upright = load::upright(loaded.orientation);
        let stored = size(pt(bitmap.width as f32), pt(bitmap.height as f32));
        let is_sideways = upright.sx == 0.0;
        let size = if is_sideways { stored.turned() } else { stored };

        let fingerprint = Fingerprint::of_bitmap(&bitmap);
        let mut image = Image::new(Arc::new(bitmap), name, fingerprint);
        image.is_used_as_photo = is_photo;
        let place = unit_square_onto(size).pre_concat(upright);
        Ok(Self {
            size,
            items: vec![placed(image, place)],
            for_ink_saver: None,
            title: None,
            warnings,
        })
    }
}

/// The frame's size and items once it is turned, and then cropped.
fn turned_and_cropped(
    frame: &Frame,
    turn: Option<PictureRotation>,
    crop: Option<Crop>,
) -> (Size, Vec<Item>) {
    let mut whole = frame.size;
    let mut items = frame.items.clone();
    for _ in 0..turn.map_or(0, |turn| turn.quarters) {
        let clockwise = Transform::from_row(0.0, 1.0, -1.0, 0.0, whole.h.pt(), 0.0);
        items = vec![Item::transformed(clockwise, items)];
        whole = whole.turned();
    }
    let Some(crop) = crop else {
        return (whole, items);
    };
    let part = crop.of(whole.rect());
    let items = map_images(&items, Image::marked_as_cropped);
    let clipped = Item::clipped(rect_path(part, Length::ZERO), items);
    let moved = Item::transformed(translate(-part.x, -part.y), vec![clipped]);
    (part.size(), vec![moved])
}

fn map_images(items: &[Item], change: impl Fn(&Image) -> Image) -> Vec<Item> {
    map_leaves(items, &|item| match item {
        Item::Image(image) => Item::Image(Arc::new(change(image))),
        other => other.clone(),
    })
}

/// Stretches an image over a picture of this size.
pub fn unit_square_onto(whole: Size) -> Transform {
    whole.rect().mapping(size(pt(1.0), pt(1.0)).rect())
}

/// The image, with its unit square put in place.
pub fn placed(image: Image, place: Transform) -> Item {
    Item::transformed(place, vec![Item::Image(Arc::new(image))])
}

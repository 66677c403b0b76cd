//! One picture file as an upright, cropped frame, and its recoloured forms.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::bitmap::load;
use super::corners::RoundCorners;
use super::subject::Subject;
use super::{line_art, svg};
use crate::base::color::{Color, Paint};
use crate::base::diag::{Diagnostic, Result, note};
use crate::base::geom::{Length, Size, Transform, point, pt, rect, size, translate};
use crate::base::limits;
use crate::deck::{Chosen, Crop, Origin, PictureSettings, Turn};
use crate::fonts::{Fonts, OwnFonts};
use crate::frame::{
    Fingerprint, Frame, Image, Item, Recolor, Shape, Stroke, color_behind, map_leaves, rect_path,
};
use crate::picture::bitmap::Format;
use crate::source::Place;

/// A loaded picture, shared by every card that shows it.
#[derive(Clone)]
pub struct Picture {
    pub file: Place,
    pub origin: Origin,
    /// What its caption or its file's name says that it is, or "".
    pub own_words: String,
    /// For a bitmap, its size is in pixels.
    pub frame: Arc<Frame>,
    pub is_bitmap: bool,
    /// Whether it is a drawing in one colour, and so loses nothing by being tinted.
    pub is_plain: bool,
    /// What the file says that it shows.
    pub title: Option<String>,
    pub settings: Option<PictureSettings>,
    /// Where its settings are written or would be, as a hint names that place.
    pub settings_table: String,
    pub warnings: Vec<Diagnostic>,
    /// The same drawing as shapes to make line art of, if `frame` has it as one image.
    flat: Option<Arc<Frame>>,
    derived: Arc<Derived>,
}

/// What is worked out from a picture's frame, when it is first asked for.
#[derive(Default)]
struct Derived {
    recolored: Mutex<FxHashMap<Recolor, Arc<Frame>>>,
    round_corners: OnceLock<Option<RoundCorners>>,
    is_lost_when_tinted: OnceLock<bool>,
    is_white_cutout: OnceLock<bool>,
    subject: OnceLock<Option<Subject>>,
}

impl Picture {
    /// Reads the file, turns it upright, and then turns and crops it as the settings say.
    pub fn load(source: Chosen, fonts: &OwnFonts) -> Result<Self> {
        Ok(Self::read(source, fonts)?.framed())
    }

    /// The whole of the file, upright.
    pub(super) fn read(source: Chosen, fonts: &OwnFonts) -> Result<Self> {
        let file = &source.file;
        let limit = if file.extension() == "svg" {
            limits::SOURCE_BYTES
        } else {
            limits::ASSET_BYTES
        };
        let bytes = file.read(limit)?;
        let name = file.to_string();
        let format = load::format_of(&bytes, &name)?;
        let drawing = match format {
            Some(format) => Drawing::of_bitmap(bytes, format, &source)?,
            None => svg::load(&bytes, file, source.part.as_deref(), fonts)?,
        };
        let frame = Frame::picture_from(&name, drawing.size, drawing.items);
        Ok(Self {
            file: source.file,
            origin: source.origin,
            own_words: source.title,
            is_bitmap: format.is_some(),
            is_plain: is_one_color(&frame),
            frame,
            title: drawing.title,
            settings: source.settings,
            settings_table: source.settings_table,
            warnings: drawing.warnings,
            flat: drawing
                .flat
                .map(|items| Frame::picture(drawing.size, items)),
            derived: Arc::default(),
        })
    }

    /// Turned and cropped as its settings say.
    pub(super) fn framed(self) -> Self {
        let turn = self.settings.as_ref().and_then(|own| own.rotate);
        let crop = self.settings.as_ref().and_then(|own| own.crop);
        if turn.is_none() && crop.is_none() {
            return self;
        }
        let mut drawing = Drawing {
            size: self.frame.size,
            items: self.frame.items.clone(),
            flat: self.flat.as_ref().map(|flat| flat.items.clone()),
            title: None,
            warnings: Vec::new(),
        };
        if let Some(turn) = turn {
            drawing.turn(turn);
        }
        if let Some(crop) = crop {
            drawing.crop(crop);
        }
        Self {
            frame: Frame::picture_from(&self.file.to_string(), drawing.size, drawing.items),
            flat: drawing
                .flat
                .map(|items| Frame::picture(drawing.size, items)),
            derived: Arc::default(),
            ..self
        }
    }

    /// The same pixels, with what another build of the deck says of their file.
    pub(super) fn standing_for(&self, source: Chosen) -> Self {
        Self {
            file: source.file,
            origin: source.origin,
            own_words: source.title,
            settings: source.settings,
            settings_table: source.settings_table,
            ..self.clone()
        }
    }

    /// With the frame of `other`, and all that is known of that.
    pub(super) fn looking_like(self, other: &Self) -> Self {
        Self {
            frame: other.frame.clone(),
            flat: other.flat.clone(),
            derived: other.derived.clone(),
            ..self
        }
    }

    /// A photo that is no part of any deck yet.
    pub fn of_photo(file: &Place, rotate: Option<Turn>) -> Result<Self> {
        let settings = PictureSettings {
            rotate,
            ..PictureSettings::none(file.span())
        };
        let source = Chosen {
            part: None,
            file: file.clone(),
            settings: Some(settings),
            origin: Origin::Photos,
            title: String::new(),
            settings_table: String::new(),
        };
        Self::load(source, &Fonts::bundled().own())
    }

    /// The picture in other colours, or as it is for `None`. Each is made once.
    pub fn recolored(&self, recolor: Option<Recolor>) -> Arc<Frame> {
        let Some(recolor) = recolor else {
            return self.frame.clone();
        };
        let mut known = self
            .derived
            .recolored
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let frame = known
            .entry(recolor)
            .or_insert_with(|| self.recolored_frame(recolor));
        frame.clone()
    }

    /// For a scan of a card with round corners: the picture with those filled in.
    pub fn with_square_corners(&self, is_grey: bool) -> Option<Arc<Frame>> {
        if !self.is_bitmap {
            return None;
        }
        let is_cropped = self.settings.as_ref().is_some_and(|own| own.crop.is_some());
        let find = || RoundCorners::find(&self.frame, is_cropped);
        let corners = self.derived.round_corners.get_or_init(find).as_ref()?;
        let frame = self.recolored(is_grey.then_some(Recolor::Grey));
        Some(corners.filled(frame, is_grey))
    }

    /// Whether it shows something that a tint would turn into one solid square or disc.
    pub fn is_lost_when_tinted(&self) -> bool {
        *self.derived.is_lost_when_tinted.get_or_init(|| {
            if self.is_plain {
                return false;
            }
            let tinted = self.recolored(Some(Recolor::Tint(Color::BLACK)));
            let is_solid = middle_colors(&tinted).all(|color| color.luminance() < 0.02);
            is_solid && !(self.is_bitmap && is_even(&self.frame))
        })
    }

    /// Whether it is pixels from edge to edge, as a photo is and a cut-out drawing is not.
    pub fn is_opaque_bitmap(&self) -> bool {
        let mut is_opaque = self.is_bitmap;
        self.frame.visit(&mut |item, _| {
            if let Item::Image(image) = item {
                is_opaque = is_opaque && image.is_opaque();
            }
        });
        is_opaque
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

    /// What it is of, which is found once. `None` if it is damaged.
    pub fn subject(&self) -> Option<&Subject> {
        self.derived
            .subject
            .get_or_init(|| Subject::of(self))
            .as_ref()
    }

    /// The damage that has been found in its picture data, which is only ever by decoding it.
    pub fn damage(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        self.frame.visit(&mut |item, _| {
            if let Item::Image(image) = item {
                found.extend(image.damage().cloned());
            }
        });
        found
    }

    fn recolored_frame(&self, recolor: Recolor) -> Arc<Frame> {
        let items = match recolor {
            Recolor::Tint(_) => recolored_items(&self.frame, recolor),
            Recolor::Grey => self.line_art(),
        };
        Frame::picture_from(&self.file.to_string(), self.frame.size, items)
    }

    fn line_art(&self) -> Vec<Item> {
        let frame = self.flat.as_ref().unwrap_or(&self.frame);
        let black = || recolored_items(frame, Recolor::Tint(Color::BLACK));
        if is_one_color(frame) {
            return black();
        }
        let grey = Frame::new(frame.size, recolored_items(frame, Recolor::Grey));
        if self.flat.is_none() && self.is_white_cutout() {
            return line_art::edged(grey, &black());
        }
        line_art::outlined_where_lost(grey)
    }
}

fn recolored_items(frame: &Frame, recolor: Recolor) -> Vec<Item> {
    let mut items = frame.items.clone();
    recolor_items(&mut items, Transform::identity(), frame.size, recolor);
    items
}

fn recolor_items(items: &mut [Item], transform: Transform, picture: Size, recolor: Recolor) {
    for item in items {
        match item {
            Item::Group(group) => {
                let inner = transform.pre_concat(group.transform);
                recolor_items(&mut group.items, inner, picture, recolor);
            }
            Item::Image(image) => *image = Arc::new(image.recolored(recolor)),
            Item::Shape(shape) => {
                let is_ground = line_art::is_ground(shape, transform, picture);
                recolor_shape(shape, is_ground, recolor);
            }
            _ => {}
        }
    }
}

fn recolor_shape(shape: &mut Shape, is_ground: bool, recolor: Recolor) {
    if let Some(fill) = &mut shape.fill {
        let part = if is_ground { Part::Ground } else { Part::Area };
        *fill = fill.map_colors(|old| new_color(old, part, recolor));
    }
    if let Some(Stroke { paint, .. }) = shape.stroke.as_deref_mut() {
        *paint = paint.map_colors(|old| new_color(old, Part::Line, recolor));
    }
}

fn new_color(old: Color, part: Part, recolor: Recolor) -> Color {
    let new = match recolor {
        Recolor::Tint(tint) => tint,
        Recolor::Grey => part.saving_ink(old.luminance()),
    };
    Color {
        rgb: new.rgb,
        alpha: old.alpha,
    }
}

/// What a colour is used for in a drawing.
#[derive(Clone, Copy)]
enum Part {
    /// A fill as large as the whole picture.
    Ground,
    /// Any other fill.
    Area,
    Line,
}

impl Part {
    /// Dark lines and near-black areas stay black. The rest are pale or paper.
    fn saving_ink(self, luminance: f32) -> Color {
        match self {
            Self::Line if luminance < 0.3 => Color::BLACK,
            Self::Area if luminance < 0.03 => Color::BLACK,
            Self::Area if luminance < 0.25 => Color::grey(228),
            Self::Ground | Self::Area | Self::Line => Color::WHITE,
        }
    }
}

/// What a file holds, whatever its format.
pub struct Drawing {
    pub size: Size,
    pub items: Vec<Item>,
    /// The same as shapes, if `items` is one image only because some part is translucent.
    pub flat: Option<Vec<Item>>,
    pub title: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Drawing {
    fn of_bitmap(bytes: Vec<u8>, format: Format, source: &Chosen) -> Result<Self> {
        let name = source.file.to_string();
        let mut loaded = load::load(bytes, format, &name)?;
        loaded.leave_in(&source.file);
        if source
            .settings
            .as_ref()
            .is_some_and(|own| own.ignore_profile)
        {
            loaded.ignore_profile();
        }
        let mut warnings = Vec::new();
        if let Some(cause) = loaded.profile_fault {
            let hint = format!(
                "its colours may be off: export it again as sRGB, or accept them with \
                 `ignore_profile = true` under {}",
                source.settings_table
            );
            warnings.push(
                note!(
                    ColorProfile,
                    "the colour profile of `{name}` is not used: {cause}"
                )
                .hint(hint),
            );
        }

        let bitmap = loaded.bitmap;
        let upright = load::upright(loaded.orientation);
        let stored = size(pt(bitmap.width as f32), pt(bitmap.height as f32));
        let is_sideways = upright.sx == 0.0;
        let size = if is_sideways { stored.turned() } else { stored };

        let fingerprint = Fingerprint::of_bitmap(&bitmap);
        let image = Image::new(Arc::new(bitmap), name, fingerprint);
        let place = unit_square_onto(size).pre_concat(upright);
        Ok(Self {
            size,
            items: vec![placed(image, place)],
            flat: None,
            title: None,
            warnings,
        })
    }

    fn turn(&mut self, turn: Turn) {
        for _ in 0..turn.quarters {
            let clockwise = Transform::from_row(0.0, 1.0, -1.0, 0.0, self.size.h.pt(), 0.0);
            self.wrap(|items| Item::transformed(clockwise, items));
            self.size = self.size.turned();
        }
    }

    /// Keeps a part, given as its left, top, width and height in shares of the whole.
    fn crop(&mut self, crop: Crop) {
        let whole = self.size;
        let part = rect(
            whole.w * crop.left,
            whole.h * crop.top,
            whole.w * crop.width,
            whole.h * crop.height,
        );
        let mark = |item: &Item| match item {
            Item::Image(image) => Item::Image(Arc::new(image.marked_as_cropped())),
            other => other.clone(),
        };
        self.wrap(|items| Item::clipped(rect_path(part, Length::ZERO), map_leaves(&items, &mark)));
        self.wrap(|items| Item::transformed(translate(-part.x, -part.y), items));
        self.size = part.size();
    }

    /// Puts each form of the drawing in a group.
    fn wrap(&mut self, group: impl Fn(Vec<Item>) -> Item) {
        for items in std::iter::once(&mut self.items).chain(&mut self.flat) {
            *items = vec![group(std::mem::take(items))];
        }
    }
}

/// Stretches an image over a drawing of this size.
pub fn unit_square_onto(whole: Size) -> Transform {
    whole.rect().mapping(size(pt(1.0), pt(1.0)).rect())
}

/// The image, with its unit square put in place.
pub fn placed(image: Image, place: Transform) -> Item {
    Item::transformed(place, vec![Item::Image(Arc::new(image))])
}

/// The colours on white paper at a grid of points, over the ellipse that nearly fills the frame.
fn middle_colors(frame: &Frame) -> impl Iterator<Item = Color> {
    const SIDE: u16 = 48;
    let share = |index: u16| (f32::from(index) + 0.5) / f32::from(SIDE);
    let grid = (0..SIDE * SIDE).map(move |index| (share(index % SIDE), share(index / SIDE)));
    let middle = grid.filter(|(x, y)| (x - 0.5).hypot(y - 0.5) < 0.45);
    middle.map(|(x, y)| color_behind(&frame.items, 0, point(frame.size.w * x, frame.size.h * y)))
}

/// Whether the middle of the frame is all much the same colour.
fn is_even(frame: &Frame) -> bool {
    let mut colors = middle_colors(frame);
    let first = colors.next().unwrap_or(Color::WHITE);
    colors.all(|color| color.contrast(first) < 1.3)
}

/// Whether the frame holds only shapes, all in one colour at whatever opacity.
fn is_one_color(frame: &Frame) -> bool {
    let mut colors = BTreeSet::new();
    let mut only_shapes = true;
    frame.visit(&mut |item, _| match item {
        Item::Shape(shape) => {
            let used = shape.paints().flat_map(Paint::colors);
            colors.extend(used.map(|color| color.rgb));
        }
        _ => only_shapes = false,
    });
    only_shapes && colors.len() == 1
}

//! The keys of a layout item, and the checks on how they are combined.

use std::sync::Arc;

use super::compiler::{Compile, Prop, PropCompiler, props};
use super::effects::{Dash, Offset, Opacity};
use super::long_text::Continue;
use super::values::{
    Align, Columns, Dimension, ItemShape, Padding, StackDirection, VerticalAlign, Weight,
};
use crate::base::color::Color;
use crate::base::diag::{Report, Span, error};
use crate::base::geom::{Extent, Length};
use crate::base::limits;
use crate::deck::built_in::is_built_in;
use crate::deck::{Crop, Fit, Mirror};
use crate::source::{
    Fill, Focus, FocusMode, Key, KeySlot, Node, Section, Template, Type, Typed, Value, percentages,
};

props! {
    /// The keys that any item may have.
    CommonProps {
        /// Draw the item only when this expression is true
        r#if: Guard,
        /// Draw the item for each `item` of this list, or this many times, with `index` from 0
        repeat: Repeat,
        /// The point of the parent that the item is placed from
        anchor: Prop<Focus>,
        /// The distance in from the anchor, or to the right of a centred one
        x: Prop<Extent>,
        /// The distance in from the anchor, or below a centred one
        y: Prop<Extent>,
        /// The item's width, or auto
        width: Prop<Dimension>,
        /// The item's height, or auto
        height: Prop<Dimension>,
        /// Degrees clockwise about its centre
        rotate: Prop<f32>,
        /// From 0 to 1, or a percentage. A group fades as one
        opacity: Prop<Opacity>,
        /// In a stack, the item's share of the room left over
        grow: Prop<f32>,
        /// In a stack, the least room that the item takes
        min: Prop<Extent>,
        /// In a stack, the most room that the item takes
        max: Prop<Extent>,
        /// The shape to draw, or the shape of the item's box or picture
        shape: Prop<ItemShape>,
        /// The corners of a polygon, each as "x% y%"
        points: PolygonCorners,
        /// The colour or gradient of its shape or box
        fill: Prop<Fill>,
        /// The colour or gradient of its outline
        stroke: Prop<Fill>,
        /// The width of its outline
        stroke_width: Prop<Extent>,
        /// Breaks its outline into dashes, as "2mm" or "3mm 1mm", or into "dots"
        dash: Prop<Dash>,
        /// Rounds its corners, and clips a picture to them
        radius: Prop<Extent>,
        /// Room inside its box: one length, or two for down and across
        padding: Prop<Padding>,
        /// Places text, or a stack's items, in spare room
        valign: Prop<VerticalAlign>,
    }
}

props! {
    /// The keys of a text item. The first makes an item text.
    TextProps {
        /// The text to print, which makes this a text item
        text: Prop<String>,
        /// body, title, or another name from [fonts]
        font: Prop<String>,
        /// The type size
        size: Prop<Extent>,
        /// The floor to which text may shrink
        min_size: Prop<Length>,
        /// The colour of the text
        color: Prop<Color>,
        /// The colour of a line round the letters
        outline: Prop<Color>,
        /// How far that line reaches outside the letters
        outline_width: Prop<Extent>,
        /// The colour of the text's shadow
        shadow: Prop<Color>,
        /// Where the shadow falls: one length, or two for across and down
        shadow_offset: Prop<Offset>,
        /// Sets the text in bold
        bold: Prop<bool>,
        /// From 100 to 900, or a name such as semibold
        weight: Prop<Weight>,
        /// Sets the text in italics
        italic: Prop<bool>,
        /// Aligns the lines, or the rows of a grid or of a stack that wraps
        align: Prop<Align>,
        /// Line height as a multiple of the type size
        leading: Prop<f32>,
        /// Room between letters: a length, or a share of the type size
        spacing: Prop<Extent>,
        /// Breaks words at the ends of lines, by the deck's language
        hyphenate: Prop<bool>,
        /// Lets a long word break between any letters, with a hyphen, even in large print
        split_words: Prop<bool>,
        /// false keeps text on one line, and true lets a stack start new rows or columns
        wrap: Prop<bool>,
        /// false prints stars and braces as typed
        markup: Prop<bool>,
        /// true reads paragraphs, lists, tables and HTML's common tags
        rich: Prop<bool>,
        /// The room between paragraphs of rich text: a length, or a share of the type size
        paragraph_gap: Prop<Extent>,
        /// true continues long text on the back and on further cards; "cards" keeps the backs
        r#continue: Prop<Continue>,
    }
}

props! {
    /// The keys of a picture item. The first makes an item a picture.
    PictureProps {
        /// The picture to draw, which makes this a picture item
        picture: Prop<String>,
        /// Show all of the picture, or crop or stretch it to fill the box
        fit: Prop<Fit>,
        /// Swaps the picture's left and right, its top and bottom, or both
        mirror: Prop<Mirror>,
        /// The point of the picture to keep in view, or `auto` for its faces and subject
        focus: Prop<FocusMode>,
        /// The part of the box for a picture that is shown whole, as a group too wide for it is
        whole_in: Prop<Crop>,
        /// The part of the box that other items cover; a photo with a face there is shown whole
        covered: Prop<Crop>,
        /// false leaves out the caption that the picture's settings give it
        caption: Prop<bool>,
        /// Draws the picture in one colour
        tint: Prop<Color>,
        /// The bleed that the picture already includes on each side
        bleed: Prop<Length>,
    }
}

props! {
    /// The keys of a group. The first makes an item a group.
    GroupProps {
        /// The items inside, which make this a group
        items: Vec<LayoutItem>,
        /// Sets the group's items one after another
        stack: Prop<StackDirection>,
        /// Sets the group's items in a grid with this many columns
        columns: Prop<Columns>,
        /// Room between the items of a stack or a grid
        gap: Prop<Extent>,
    }
}

/// The keys of text that a group takes too.
pub struct RowProps {
    pub wrap: Prop<bool>,
    pub align: Prop<Align>,
}

impl RowProps {
    const NAMES: [&str; 2] = ["wrap", "align"];

    fn compile(item: &Node, compiler: &mut PropCompiler) -> Self {
        let [wrap, align] = Self::NAMES.map(|name| item.get(name));
        Self {
            wrap: compiler.prop(wrap),
            align: compiler.prop(align),
        }
    }
}

/// The `id` key. It is read when layouts are merged, before any item is compiled.
pub(super) const ID: Key =
    Key::new::<String>("id", "A name by which an extending layout changes it");

/// An item of a layout, with each property either parsed or compiled as a template.
pub struct LayoutItem {
    /// The place of the key that says what kind of item it is.
    pub span: Span,
    pub common: CommonProps,
    pub content: ItemContent,
}

/// What an item holds, besides its own box.
pub enum ItemContent {
    Shape,
    Text(Box<TextProps>),
    Picture(PictureProps),
    Group(GroupProps, RowProps),
}

/// A kind of item that has keys of its own.
struct ItemKind {
    keys: &'static [Key],
    compile: fn(&Node, &mut PropCompiler) -> ItemContent,
}

const KINDS: [ItemKind; 3] = [
    ItemKind {
        keys: TextProps::KEYS,
        compile: text,
    },
    ItemKind {
        keys: PictureProps::KEYS,
        compile: |node, compiler| ItemContent::Picture(PictureProps::compile(node, compiler)),
    },
    ItemKind {
        keys: GroupProps::KEYS,
        compile: group,
    },
];

impl ItemKind {
    /// The key that makes an item this kind.
    fn name(&self) -> &'static str {
        self.keys[0].name
    }

    /// Reports this kind's keys on an item of another kind.
    fn refuse_keys(&self, item: &Node, report: &Report) {
        for key in self.keys {
            let Some(node) = item.get(key.name) else {
                continue;
            };
            if item.get("items").is_some() && RowProps::NAMES.contains(&key.name) {
                continue;
            }
            let fault = error!(Conflict, "`{}` has no effect on this item", key.name);
            let hint = format!(
                "it is for an item of its own with `{}`; shapes take `fill` and `stroke`",
                self.name()
            );
            report.push(fault.at(&node.span).hint(hint));
        }
    }
}

/// Compiles a text item, and notes what it prints and in which font.
fn text(node: &Node, compiler: &mut PropCompiler) -> ItemContent {
    let props = TextProps::compile(node, compiler);
    if let Prop::Computed(template) = &props.text {
        compiler.printed.extend(template.reads.iter().cloned());
    }
    if let Prop::Fixed(font) = &props.font {
        compiler.fonts.insert(font.clone());
    }
    // A built-in layout that takes rich text does not make the deck's other text rich.
    let may_be_rich = !matches!(props.rich, Prop::Unset | Prop::Fixed(false));
    let is_own = |rich: &Node| !is_built_in(&rich.span);
    compiler.has_rich_text |= may_be_rich && node.get("rich").is_some_and(is_own);
    ItemContent::Text(Box::new(props))
}

fn group(node: &Node, compiler: &mut PropCompiler) -> ItemContent {
    let props = GroupProps::compile(node, compiler);
    ItemContent::Group(props, RowProps::compile(node, compiler))
}

impl LayoutItem {
    fn section() -> Section {
        Section::closed("item", "a layout item")
            .with([ID])
            .with(CommonProps::KEYS.iter().copied())
            .with(KINDS.iter().flat_map(|kind| kind.keys).copied())
    }

    fn compile(node: &Node, compiler: &mut PropCompiler) -> Option<Self> {
        let report = compiler.report;
        let has = |key: &str| node.get(key).is_some();
        let kind = KINDS.iter().find(|kind| has(kind.name()));
        let name = kind.map_or("shape", ItemKind::name);
        for other in KINDS.iter().filter(|other| other.name() != name) {
            other.refuse_keys(node, report);
        }

        let first_template = compiler.templates.len();
        let content = match kind {
            Some(kind) => (kind.compile)(node, compiler),
            None if ["shape", "fill", "stroke", "grow"].into_iter().any(has) => ItemContent::Shape,
            None => {
                let hint = "give it `text`, `picture`, `shape` or `items`; \
                            to change an inherited item, check its `id`";
                let fault = error!(MissingValue, "this item draws nothing");
                report.push(fault.at(&node.span).hint(hint));
                return None;
            }
        };
        let common = CommonProps::compile(node, compiler);
        common.repeat.mark_repeated(first_template, compiler);
        check_shape(node, &common.points, report);
        Some(Self {
            span: node.get(name).unwrap_or(node).span.clone(),
            common,
            content,
        })
    }
}

/// Refuses a polygon or a line that lacks what it is drawn with.
fn check_shape(item: &Node, corners: &PolygonCorners, report: &Report) {
    let Some(shape) = item.get("shape") else {
        return;
    };
    let is_only_filled = item.get("fill").is_some() && item.get("stroke").is_none();
    let hint = match shape.as_str() {
        Some("polygon") if corners.0.len() < 3 => "give it three or more `points`",
        Some("line") if is_only_filled => "give it a `stroke`, not a `fill`",
        _ => return,
    };
    let fault = error!(MissingValue, "this shape draws nothing");
    report.push(fault.at(&shape.span).hint(hint));
}

impl Typed for Vec<LayoutItem> {
    const TYPE: Type = Type::List(&Type::Table(LayoutItem::section));
}

impl Compile for Vec<LayoutItem> {
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self {
        if compiler.depth > limits::NESTING {
            let limit = limits::NESTING;
            let deep = error!(Limit, "groups are nested over the limit of {limit} deep");
            let deep = deep.at(slot.table_span).hint("flatten the layout");
            compiler.report.push(deep);
            return Vec::new();
        }
        let nodes = slot.list();
        let section = LayoutItem::section();
        for node in nodes {
            section.check(node, compiler.report);
        }

        compiler.depth += 1;
        let compile = |node| LayoutItem::compile(node, compiler);
        let items = nodes.iter().filter_map(compile).collect();
        compiler.depth -= 1;
        items
    }
}

/// An item's `if`: an expression, with or without braces round it.
pub struct Guard(pub Option<Arc<Template>>);

impl Typed for Guard {
    const TYPE: Type = Type::Any;
}

impl Compile for Guard {
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self {
        Self(slot.node.and_then(|node| compiler.expression(node)))
    }
}

/// An item's `repeat`: a number, a list, or an expression that gives either.
pub struct Repeat(pub Prop<Value>);

impl Repeat {
    /// Marks the item's templates, from index `first`, as repeated. The `repeat` itself is run only
    /// once.
    fn mark_repeated(&self, first: usize, compiler: &mut PropCompiler) {
        for template in &compiler.templates[first..] {
            match &self.0 {
                Prop::Unset => {}
                Prop::Computed(own) if Arc::ptr_eq(own, template) => {}
                _ => compiler.repeated.push(template.clone()),
            }
        }
    }
}

impl Typed for Repeat {
    const TYPE: Type = Type::Any;
}

impl Compile for Repeat {
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self {
        let Some(text) = slot.node.filter(|node| node.as_str().is_some()) else {
            return Self(compiler.prop(slot.node));
        };
        let template = compiler.expression(text);
        Self(template.map_or(Prop::Unset, Prop::Computed))
    }
}

/// A polygon's corners, across and down, as shares of its box.
pub struct PolygonCorners(pub Vec<(f32, f32)>);

impl Typed for PolygonCorners {
    const TYPE: Type = Type::Texts;
}

impl Compile for PolygonCorners {
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self {
        let mut corners = Vec::new();
        for node in slot.node.map(Node::one_or_many).unwrap_or_default() {
            match percentages(&node.value(), "across and then down, as in \"50% 0%\"") {
                Ok([x, y]) => corners.push((x, y)),
                Err(fault) => compiler.report.push(fault.at(&node.span)),
            }
        }
        Self(corners)
    }
}

//! Works out a layout's templates, conditions and repeats for one card.

mod caption;
mod content;
mod effects;
mod group;
mod origin;
mod shaping;
mod typography;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::SideSpec;
use super::cache::Binder;
use super::portion::Portion;
use super::scope::card_scope;
use super::text::TextBlock;
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, Span, error};
use crate::base::geom::{Extent, Length, Size, mm, size};
use crate::base::limits;
use crate::deck::template_names::RepeatNames;
use crate::deck::{Crop, Dimension, Fit, ItemContent, ItemShape, Layout, LayoutItem, Mirror, Prop};
use crate::layout::Context;
use crate::picture::Picture;
use crate::source::{Fill, Focus, FocusMode, Parse, Scope, Template, Value};

pub use group::{GroupBlock, GroupFlow};
pub use shaping::LongTextCache;

/// The width of an outline that gives none, on a card of any size.
const STROKE_WIDTH: Extent = fixed(mm(0.3));

/// A layout as it is on one card.
pub struct ResolvedLayout<'a> {
    pub background: Option<Fill>,
    pub nodes: Vec<CardItem<'a>>,
    pub faults: Vec<Diagnostic>,
}

/// An item with nothing left to work out but its place.
pub struct CardItem<'a> {
    pub item: &'a LayoutItem,
    pub anchor: Focus,
    pub offset: [Extent; 2],
    pub size: [Option<Dimension>; 2],
    pub rotate: f32,
    pub grow: f32,
    pub min: Extent,
    pub max: Option<Extent>,
    pub shape: ItemShape,
    pub fill: Option<Fill>,
    pub stroke: Option<(Fill, Extent)>,
    pub radius: Extent,
    /// On each side, across and down.
    pub padding: Size,
    pub valign: f32,
    pub body: ItemBody<'a>,
    pub effects: effects::Effects,
    /// A label to go on its picture.
    pub caption: Option<Box<CardItem<'a>>>,
    /// The indices of the faults that were found in resolving this item and its children.
    pub faults: Range<usize>,
}

impl CardItem<'_> {
    /// Gives its divided text another portion, and says whether that could be done. An outlined
    /// text must be resolved again, since its padding depends on its type size.
    pub fn set_portion(&mut self, portion: Portion, context: &mut Context) -> bool {
        match (&mut self.body, &self.item.content) {
            (ItemBody::Text(text), ItemContent::Text(props))
                if matches!(props.outline, Prop::Unset) =>
            {
                text.set_portion(portion, context);
                true
            }
            (ItemBody::Group(group), _) => (group.children.iter_mut())
                .find(|child| child.has_divided_text())
                .is_some_and(|child| child.set_portion(portion, context)),
            _ => false,
        }
    }

    /// Whether it is, or holds, a text that is divided among faces.
    pub fn has_divided_text(&self) -> bool {
        match &self.body {
            ItemBody::Text(text) => text.divided().is_some(),
            ItemBody::Group(group) => group.children.iter().any(Self::has_divided_text),
            ItemBody::Empty | ItemBody::Picture(_) => false,
        }
    }
}

/// What an item holds, besides its own box.
pub enum ItemBody<'a> {
    Empty,
    Text(TextBlock),
    Picture(PictureBlock),
    Group(GroupBlock<'a>),
}

/// A loaded picture, and how it is to fill its box.
pub struct PictureBlock {
    pub path: String,
    pub picture: Arc<Picture>,
    pub fit: Fit,
    /// The picture's own and its item's. Both are already in its frame, and neither in `focus`.
    pub mirrors: [Mirror; 2],
    pub focus: FocusMode,
    /// The part of its box that it keeps to if it is shown whole.
    pub whole_in: Option<Crop>,
    /// The part of its box that other items cover.
    pub covered: Option<Crop>,
    pub tint: Option<Color>,
    /// `None` if the deck does not say.
    pub bleed: Option<Length>,
    /// Whether the deck has chosen, for this picture, which part of it shows.
    pub is_framed: bool,
    /// Whether the card chose it, and it is no sign or symbol.
    pub is_art: bool,
    /// Whether it is someone's photo, in a place that was made for another picture.
    pub is_photo: bool,
    pub span: Span,
}

/// Resolves one side of one card, collecting faults as it goes.
pub struct Resolver<'a, 'c> {
    context: &'a mut Context<'c>,
    spec: SideSpec<'a>,
    layout: &'c Layout,
    /// What templates can read at the item that is being resolved.
    scope: Value,
    /// The templates that gave the scope its `let` names and `item`s, outermost first.
    definitions: Vec<(&'c str, &'c Template)>,
    /// How much larger this card is than the one that the layout was drawn for.
    scale: f32,
    items_left: usize,
    /// Whether an earlier text of this face has `continue`.
    has_continuing_text: bool,
    faults: Vec<Diagnostic>,
    /// How many of the faults are known not to be runaways.
    faults_seen: usize,
}

impl<'a, 'c> Resolver<'a, 'c> {
    /// A resolver for drawing one side with `layout`. `base` is the deck's `base_scope`.
    pub fn new(
        context: &'a mut Context<'c>,
        spec: SideSpec<'a>,
        layout: &'c Layout,
        base: &Value,
    ) -> Self {
        Self {
            scope: card_scope(context, spec, layout, base),
            context,
            spec,
            layout,
            definitions: Vec::with_capacity(layout.lets.len()),
            scale: (layout.scale_from).map_or(1.0, |from| from.scale_to_fit(spec.size)),
            items_left: limits::ITEMS,
            has_continuing_text: false,
            faults: Vec::new(),
            faults_seen: 0,
        }
    }

    /// Resolves the layout, with `overrides` in place of the `let`s of the same names.
    pub fn resolve(mut self, overrides: &'c [(Arc<str>, Prop<Value>)]) -> ResolvedLayout<'c> {
        let layout = self.layout;
        for own in &layout.lets {
            let (name, prop) = overrides.iter().find(|it| it.0 == own.0).unwrap_or(own);
            let value = self.get(prop).unwrap_or_else(|| "".into());
            self.bind(vec![(name.clone(), value)]);
            self.define(name, prop);
        }
        let background = self.fill(&layout.background);
        let mut nodes = self.nodes(&layout.items);
        if self.has_run_away() {
            nodes.clear();
        }
        ResolvedLayout {
            background,
            nodes,
            faults: self.faults,
        }
    }

    /// Puts names in front of the scope.
    fn bind(&mut self, names: Vec<(Arc<str>, Value)>) {
        for (name, value) in &names {
            self.context.templates.bind(name, value, Binder::Layout);
        }
        self.scope = Scope::value(names, &self.scope);
    }

    fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn ok_at<T>(&mut self, result: Result<T>, span: &Span) -> Option<T> {
        self.ok(result.map_err(|fault| fault.at(span)))
    }

    fn report<T>(&mut self, fault: Diagnostic, span: &Span) -> Option<T> {
        self.ok_at(Err(fault), span)
    }

    /// The property's value on this card. `None` if it is unset, or has a fault.
    fn get<T: Parse + Clone + Any>(&mut self, prop: &Prop<T>) -> Option<T> {
        match prop {
            Prop::Unset => None,
            Prop::Fixed(value) => Some(value.clone()),
            Prop::Computed(template) => self.cached(template, |this| {
                (prop.get(&this.scope)).map_err(|fault| this.at_cell(fault, template))
            }),
        }
    }

    /// What `run` gives for the template, or gave for the same inputs. Faults are not cached.
    fn cached<T: Clone + Any>(
        &mut self,
        template: &Template,
        run: impl FnOnce(&Self) -> Result<Option<T>>,
    ) -> Option<T> {
        let key = self.context.templates.key(template);
        if let Some(result) = key.and_then(|key| self.context.templates.get(key)) {
            return result;
        }
        let result = self.ok(run(self))?;
        if let Some(key) = key {
            self.context.templates.insert(key, &result);
        }
        result
    }

    fn scaled(&self, extent: Extent) -> Extent {
        Extent {
            fixed: extent.fixed * self.scale,
            ..extent
        }
    }

    fn extent(&mut self, prop: &Prop<Extent>) -> Option<Extent> {
        self.get(prop).map(|extent| self.scaled(extent))
    }

    fn fill(&mut self, prop: &Prop<Fill>) -> Option<Fill> {
        self.get(prop).map(|fill| fill.scaled(self.scale))
    }

    fn dimension(&mut self, prop: &Prop<Dimension>) -> Option<Dimension> {
        match self.get(prop)? {
            Dimension::Given(extent) => Some(Dimension::Given(self.scaled(extent))),
            Dimension::Auto => Some(Dimension::Auto),
        }
    }

    fn nodes(&mut self, items: &'c [LayoutItem]) -> Vec<CardItem<'c>> {
        let mut nodes = Vec::with_capacity(items.len());
        for item in items {
            if matches!(item.common.repeat.0, Prop::Unset) {
                if self.admits(item) {
                    nodes.push(self.node(item));
                }
            } else if !self.has_run_away() {
                self.repeat(item, &mut nodes);
            }
        }
        nodes
    }

    /// Adds the item once for each value of its `repeat`, with `item` and `index` in the scope.
    fn repeat(&mut self, item: &'c LayoutItem, nodes: &mut Vec<CardItem<'c>>) {
        let outer = self.scope.clone();
        let bindings = self.context.templates.bindings();
        let defined = self.definitions.len();
        self.define("item", &item.common.repeat.0);
        for (index, value) in self.repeat_values(item).into_iter().enumerate() {
            let given = RepeatNames {
                item: value,
                index: index.into(),
            };
            self.scope = outer.clone();
            self.bind(given.pairs().map(|(name, it)| (name.into(), it)).collect());
            if self.admits(item) {
                nodes.push(self.node(item));
            }
            self.context.templates.restore(&bindings);
        }
        self.definitions.truncate(defined);
        self.scope = outer;
    }

    /// Whether a limit on work has been reached, which each further item might reach again.
    fn has_run_away(&mut self) -> bool {
        let unseen = &self.faults[self.faults_seen..];
        if unseen.iter().any(|fault| fault.is_runaway) {
            return true;
        }
        self.faults_seen = self.faults.len();
        false
    }

    /// The values of the item's list, or the numbers from 0 up to its count.
    fn repeat_values(&mut self, item: &LayoutItem) -> Vec<Value> {
        let Some(repeat) = self.get(&item.common.repeat.0) else {
            return Vec::new();
        };
        // One past the limit, so that going over it is noticed.
        let most = self.items_left + 1;
        if repeat.as_str().is_none()
            && let Ok(values) = repeat.try_iter()
        {
            return values.take(most).collect();
        }
        let hint =
            "`repeat` takes a number or a list; to make a list of a text, write NAME | split(',')";
        let times = u64::parse(&repeat).map_err(|fault| fault.hint(hint));
        let times = self.ok_at(times, &item.span).unwrap_or(0);
        (0..times).take(most).map(Value::from).collect()
    }

    /// Counts the item against the limit, and tests its `if`.
    fn admits(&mut self, item: &LayoutItem) -> bool {
        if self.has_run_away() {
            return false;
        }
        if self.items_left == 0 {
            let limit = limits::ITEMS;
            let fault = error!(
                Limit,
                "the layout draws too many items: the limit is {limit} a card"
            );
            self.faults
                .push(fault.at(&item.span).hint("lower its `repeat`").runaway());
            return false;
        }
        self.items_left -= 1;
        item.common.r#if.0.as_ref().is_none_or(|condition| {
            let test = |this: &Self| Ok(Some(is_true(&condition.test(&this.scope)?)));
            self.cached(condition, test) == Some(true)
        })
    }

    fn node(&mut self, item: &'c LayoutItem) -> CardItem<'c> {
        let first_fault = self.faults.len();
        let props = &item.common;
        let body = self.body(item).unwrap_or(ItemBody::Empty);
        let stroke_width = self.extent(&props.stroke_width).unwrap_or(STROKE_WIDTH);
        let padding = self.get(&props.padding).unwrap_or_default();
        let shape = self.get(&props.shape).unwrap_or(ItemShape::Rect);
        let mut node = CardItem {
            item,
            anchor: self.get(&props.anchor).unwrap_or(Focus::TOP_LEFT),
            offset: [&props.x, &props.y].map(|prop| self.extent(prop).unwrap_or_default()),
            size: [&props.width, &props.height].map(|prop| self.dimension(prop)),
            rotate: self.get(&props.rotate).unwrap_or(0.0),
            grow: self.get(&props.grow).unwrap_or(0.0).max(0.0),
            min: self.extent(&props.min).unwrap_or_default(),
            max: self.extent(&props.max),
            shape: shape.on(self.spec.card_size()),
            fill: self.fill(&props.fill),
            stroke: self.fill(&props.stroke).map(|paint| (paint, stroke_width)),
            radius: self.extent(&props.radius).unwrap_or_default(),
            padding: size(padding.across, padding.down).scaled(self.scale),
            valign: self.get(&props.valign).unwrap_or_default().0,
            body,
            effects: Default::default(),
            caption: None,
            faults: first_fault..self.faults.len(),
        };
        if let (ItemContent::Picture(props), ItemBody::Picture(block)) = (&item.content, &node.body)
            && block.tint.is_none()
            && self.get(&props.caption).unwrap_or(true)
        {
            node.caption = self.caption(item, block).map(Box::new);
        }
        // A shape with no paint would be invisible, so it gets a black outline.
        if is_unpainted_shape(item) {
            node.stroke = Some((Color::BLACK.into(), stroke_width));
        }
        self.add_effects(&mut node);
        node
    }

    /// `None` if the item holds nothing on this card.
    fn body(&mut self, item: &'c LayoutItem) -> Option<ItemBody<'c>> {
        match &item.content {
            ItemContent::Shape => None,
            ItemContent::Text(props) => self.text(props, item).map(ItemBody::Text),
            ItemContent::Picture(props) => self.picture(props, item).map(ItemBody::Picture),
            ItemContent::Group(props, rows) => Some(ItemBody::Group(self.group(props, rows))),
        }
    }
}

/// A length that is no share of anything.
const fn fixed(length: Length) -> Extent {
    Extent {
        fixed: length,
        share: 0.0,
    }
}

/// A spreadsheet's FALSE arrives as text.
fn is_true(value: &Value) -> bool {
    let says_false = value
        .as_str()
        .is_some_and(|text| text.eq_ignore_ascii_case("false"));
    value.is_true() && !says_false
}

fn is_unpainted_shape(item: &LayoutItem) -> bool {
    matches!(item.content, ItemContent::Shape)
        && matches!(item.common.shape, Prop::Fixed(_))
        && matches!(item.common.fill, Prop::Unset)
        && matches!(item.common.stroke, Prop::Unset)
}

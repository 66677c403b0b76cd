//! Works out a layout's templates, conditions and repeats for one card.

mod caption;
mod content;
mod effects;
mod group;
mod lettering;
mod prose;

use std::ops::Range;
use std::sync::Arc;

use super::Order;
use super::portion::Portion;
use super::text::TextBlock;
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, Span, error};
use crate::base::geom::{CardSize, Length, Size, mm, size};
use crate::base::limits;
use crate::deck::given::RepeatNames;
use crate::deck::{Card, Content, Dimension, Fit, Item, Layout, Outline, PictureProps, Prop};
use crate::layout::Context;
use crate::picture::Picture;
use crate::source::{Aim, Extent, Fill, Focus, Parse, Scope, Value};

pub use group::{Flow, GroupBlock};
pub use prose::LongText;

/// The width of an outline that gives none, on a card of any size.
const STROKE_WIDTH: Extent = Extent {
    fixed: mm(0.3),
    share: 0.0,
};

/// An item with nothing left to work out but its place.
pub struct Node<'a> {
    pub item: &'a Item,
    pub anchor: Focus,
    pub offset: [Extent; 2],
    pub size: [Option<Dimension>; 2],
    pub rotate: f32,
    pub grow: f32,
    pub min: Extent,
    pub max: Option<Extent>,
    pub shape: Outline,
    pub fill: Option<Fill>,
    pub stroke: Option<(Fill, Extent)>,
    pub radius: Extent,
    /// On each side, across and down.
    pub padding: Size,
    pub valign: f32,
    pub body: Body<'a>,
    pub effects: effects::Effects,
    /// A label to go on its picture.
    pub caption: Option<Box<Node<'a>>>,
    /// Which of the side's faults were found in resolving it and what it holds.
    pub faults: Range<usize>,
}

impl Node<'_> {
    /// Whether it is, or holds, a text that is divided among faces.
    pub fn has_divided_text(&self) -> bool {
        match &self.body {
            Body::Text(text) => text.divided().is_some(),
            Body::Group(group) => group.children.iter().any(Self::has_divided_text),
            Body::Empty | Body::Picture(_) => false,
        }
    }
}

/// What a node holds, besides its own box.
pub enum Body<'a> {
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
    pub focus: Aim,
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
    card: &'a Card,
    piece: CardSize,
    /// How much larger this card is than the one that the layout was drawn for.
    scale: f32,
    items_left: usize,
    /// Set if this is one of several faces.
    portion: Option<Portion>,
    /// Whether the layout prints the number of such a face.
    numbers_faces: bool,
    /// Whether it has met a text that may continue.
    continues: bool,
    pub faults: Vec<Diagnostic>,
    /// How many of those are known not to be runaways.
    faults_seen: usize,
}

impl<'a, 'c> Resolver<'a, 'c> {
    /// A resolver for drawing one side with `layout`.
    pub fn new(context: &'a mut Context<'c>, order: Order<'a>, layout: &Layout) -> Self {
        let Order { card, size, .. } = order;
        let scale = layout
            .scale_from
            .map_or(1.0, |drawn_for| drawn_for.scale_to_fit(size));
        Self {
            context,
            card,
            piece: order.card_size(),
            scale,
            items_left: limits::ITEMS,
            portion: order.portion,
            numbers_faces: layout.numbers_faces(),
            continues: false,
            faults: Vec::new(),
            faults_seen: 0,
        }
    }

    /// The background and the items. `stand_ins` take the place of the `let`s of the same names.
    pub fn layout<'l>(
        &mut self,
        layout: &'l Layout,
        stand_ins: &[(Arc<str>, Prop<Value>)],
        mut scope: Value,
    ) -> (Option<Fill>, Vec<Node<'l>>) {
        for own in &layout.lets {
            let stand_in = stand_ins.iter().find(|(name, _)| *name == own.0);
            let (name, prop) = stand_in.unwrap_or(own);
            let value = self.get(prop, &scope).unwrap_or_else(|| "".into());
            scope = Scope::value(vec![(name.clone(), value)], &scope);
        }
        let background = self.fill(&layout.background, &scope);
        let mut nodes = self.nodes(&layout.items, &scope);
        if self.has_run_away() {
            nodes.clear();
        }
        (background, nodes)
    }

    fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn ok_at<T>(&mut self, result: Result<T>, span: &Span) -> Option<T> {
        self.ok(result.map_err(|fault| fault.at(span)))
    }

    fn get<T: Parse + Clone>(&mut self, prop: &Prop<T>, scope: &Value) -> Option<T> {
        let value = prop.get(scope).map_err(|fault| self.at_cell(fault, prop));
        self.ok(value)?
    }

    /// Where a property is just a cell of the card's row, a bad value is that cell's fault.
    fn at_cell<T>(&self, mut fault: Diagnostic, prop: &Prop<T>) -> Diagnostic {
        if let Prop::Computed(template) = prop
            && let Some(field) = template
                .lone_name()
                .and_then(|it| self.card.fields.find(it))
            && field.span.is_cell()
        {
            fault.span = Some(field.span.clone());
        }
        fault
    }

    fn scaled(&self, extent: Extent) -> Extent {
        Extent {
            fixed: extent.fixed * self.scale,
            ..extent
        }
    }

    fn extent(&mut self, prop: &Prop<Extent>, scope: &Value) -> Option<Extent> {
        self.get(prop, scope).map(|extent| self.scaled(extent))
    }

    fn fill(&mut self, prop: &Prop<Fill>, scope: &Value) -> Option<Fill> {
        self.get(prop, scope).map(|fill| fill.scaled(self.scale))
    }

    fn dimension(&mut self, prop: &Prop<Dimension>, scope: &Value) -> Option<Dimension> {
        match self.get(prop, scope)? {
            Dimension::Given(extent) => Some(Dimension::Given(self.scaled(extent))),
            Dimension::Auto => Some(Dimension::Auto),
        }
    }

    fn nodes<'l>(&mut self, items: &'l [Item], scope: &Value) -> Vec<Node<'l>> {
        let mut nodes = Vec::with_capacity(items.len());
        for item in items {
            if self.has_run_away() {
                break;
            }
            if matches!(item.common.repeat.0, Prop::Unset) {
                nodes.extend(self.node(item, scope));
                continue;
            }
            for (index, value) in self.repeats(item, scope).into_iter().enumerate() {
                if self.has_run_away() {
                    break;
                }
                let given = RepeatNames {
                    item: value,
                    index: index.into(),
                };
                let names = given.pairs().map(|(name, value)| (name.into(), value));
                nodes.extend(self.node(item, &Scope::value(names.collect(), scope)));
            }
        }
        nodes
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
    fn repeats(&mut self, item: &Item, scope: &Value) -> Vec<Value> {
        let Some(repeat) = self.get(&item.common.repeat.0, scope) else {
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
    fn admits(&mut self, item: &Item, scope: &Value) -> bool {
        if self.items_left == 0 {
            let runaway = error!(
                Limit,
                "the layout draws too many items: the limit is {} a card",
                limits::ITEMS
            );
            let runaway = runaway.at(&item.span).hint("lower its `repeat`");
            self.faults.push(runaway.runaway());
            return false;
        }
        self.items_left -= 1;
        match &item.common.r#if.0 {
            Some(condition) => self
                .ok(condition.test(scope))
                .is_some_and(|value| is_true(&value)),
            None => true,
        }
    }

    fn node<'l>(&mut self, item: &'l Item, scope: &Value) -> Option<Node<'l>> {
        if !self.admits(item, scope) {
            return None;
        }
        let first_fault = self.faults.len();
        let props = &item.common;
        let body = self.body(item, scope).unwrap_or(Body::Empty);
        let stroke_width = self
            .extent(&props.stroke_width, scope)
            .unwrap_or(STROKE_WIDTH);
        let padding = self.get(&props.padding, scope).unwrap_or_default();
        let shape = self.get(&props.shape, scope).unwrap_or(Outline::Rect);
        let mut node = Node {
            item,
            anchor: self.get(&props.anchor, scope).unwrap_or(Focus::TOP_LEFT),
            offset: [&props.x, &props.y].map(|prop| self.extent(prop, scope).unwrap_or_default()),
            size: [&props.width, &props.height].map(|prop| self.dimension(prop, scope)),
            rotate: self.get(&props.rotate, scope).unwrap_or(0.0),
            grow: self.get(&props.grow, scope).unwrap_or(0.0).max(0.0),
            min: self.extent(&props.min, scope).unwrap_or_default(),
            max: self.extent(&props.max, scope),
            shape: shape.on(self.piece),
            fill: self.fill(&props.fill, scope),
            stroke: self
                .fill(&props.stroke, scope)
                .map(|paint| (paint, stroke_width)),
            radius: self.extent(&props.radius, scope).unwrap_or_default(),
            padding: size(padding.across, padding.down).scaled(self.scale),
            valign: self.get(&props.valign, scope).unwrap_or_default().0,
            body,
            effects: Default::default(),
            caption: None,
            faults: first_fault..self.faults.len(),
        };
        if let Content::Picture(props) = &item.content {
            self.add_caption(&mut node, props, scope);
        }
        // It would draw nothing, so it gets a black outline.
        if is_unpainted_shape(item) {
            node.stroke = Some((Color::BLACK.into(), stroke_width));
        }
        self.add_effects(&mut node, scope);
        Some(node)
    }

    /// Gives a picture its caption, unless the layout prints that elsewhere.
    fn add_caption(&mut self, node: &mut Node, props: &PictureProps, scope: &Value) {
        let Body::Picture(block) = &node.body else {
            return;
        };
        if block.tint.is_none() && self.get(&props.caption, scope).unwrap_or(true) {
            node.caption = self.caption(node.item, block).map(Box::new);
        }
    }

    /// `None` if the item holds nothing on this card.
    fn body<'l>(&mut self, item: &'l Item, scope: &Value) -> Option<Body<'l>> {
        match &item.content {
            Content::Shape => None,
            Content::Text(props) => self.text(props, item, scope).map(Body::Text),
            Content::Picture(props) => self.picture(props, item, scope).map(Body::Picture),
            Content::Group(props, rows) => Some(Body::Group(self.group(props, rows, scope))),
        }
    }
}

/// A spreadsheet's FALSE arrives as text.
fn is_true(value: &Value) -> bool {
    let says_false = value
        .as_str()
        .is_some_and(|text| text.eq_ignore_ascii_case("false"));
    value.is_true() && !says_false
}

fn is_unpainted_shape(item: &Item) -> bool {
    matches!(item.content, Content::Shape)
        && matches!(item.common.shape, Prop::Fixed(_))
        && matches!(item.common.fill, Prop::Unset)
        && matches!(item.common.stroke, Prop::Unset)
}

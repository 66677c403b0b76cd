//! A layout's properties: parsed once where they are fixed, and compiled where they are templates.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::diag::{Report, Result};
use crate::source::{KeySlot, Node, Parse, Template, Type, Typed, Value, text_of};

/// A property that may differ from card to card.
pub enum Prop<T> {
    Unset,
    Fixed(T),
    Computed(Arc<Template>),
}

impl<T: Parse + Clone> Prop<T> {
    /// The value for one card. A template that gives nothing leaves the property unset.
    pub fn get(&self, scope: &Value) -> Result<Option<T>> {
        let template = match self {
            Self::Unset => return Ok(None),
            Self::Fixed(value) => return Ok(Some(value.clone())),
            Self::Computed(template) => template,
        };
        let value = template.eval(scope)?;
        if value.is_none() || value.as_str() == Some("") {
            return Ok(None);
        }
        let parsed = T::parse(&value).map_err(|fault| fault.at(&template.span))?;
        Ok(Some(parsed))
    }
}

/// What a key of a layout can be declared as. Nearly all are a [`Prop`].
pub(super) trait Compile: Typed + Sized {
    /// Reports any fault, and gives what could be read.
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self;
}

impl<T: Parse> Typed for Prop<T> {
    const TYPE: Type = T::SCHEMA;
}

impl<T: Parse> Compile for Prop<T> {
    fn compile(slot: &KeySlot<Self>, compiler: &mut PropCompiler) -> Self {
        compiler.prop(slot.node)
    }
}

/// Declares keys of a layout item, as a struct that holds them compiled. As in a `section!`, a
/// key's doc comment is its meaning in the schema.
macro_rules! props {
    (
        $(#[$about:meta])*
        $props:ident { $($(#[doc = $meaning:literal])+ $key:ident: $kind:ty,)+ }
    ) => {
        $(#[$about])*
        pub struct $props {
            $(pub $key: $kind,)+
        }

        impl $props {
            const KEYS: &[Key] =
                &[$(Key::new::<$kind>(stringify!($key), concat!($($meaning),+)),)+];

            fn compile(item: &Node, compiler: &mut PropCompiler) -> Self {
                let report = compiler.report;
                Self {
                    $($key: compiler.compile(&KeySlot::find(item, stringify!($key), report)),)+
                }
            }
        }
    };
}

pub(super) use props;

/// Compiles a layout's properties, keeping what is needed to check the names that they use.
pub(super) struct PropCompiler<'a> {
    pub report: &'a Report,
    pub templates: Vec<Arc<Template>>,
    /// The templates that are run once for each value of a `repeat`.
    pub repeated: Vec<Arc<Template>>,
    /// The names that text items print.
    pub printed: BTreeSet<String>,
    /// The fonts that text items ask for by name.
    pub fonts: BTreeSet<String>,
    /// Whether a text item of the user's takes rich text.
    pub has_rich_text: bool,
    /// How many lists of items are open.
    pub depth: usize,
}

impl<'a> PropCompiler<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self {
            report,
            templates: Vec::new(),
            repeated: Vec::new(),
            printed: BTreeSet::new(),
            fonts: BTreeSet::new(),
            has_rich_text: false,
            depth: 0,
        }
    }

    /// Compiles a key as the type that it is declared with.
    pub fn compile<T: Compile>(&mut self, slot: &KeySlot<T>) -> T {
        T::compile(slot, self)
    }

    /// A value or a template. Empty text unsets an inherited property.
    pub fn prop<T: Parse>(&mut self, node: Option<&Node>) -> Prop<T> {
        let Some(node) = node else {
            return Prop::Unset;
        };
        match node.as_str() {
            Some("") => Prop::Unset,
            Some(text) if Template::is_in(text) => {
                let template = self.keep(Template::new(text, &node.span));
                template.map_or(Prop::Unset, Prop::Computed)
            }
            _ => node.read(self.report).map_or(Prop::Unset, Prop::Fixed),
        }
    }

    /// An expression, with or without braces round it.
    pub fn expression(&mut self, node: &Node) -> Option<Arc<Template>> {
        let value = node.value();
        let text = text_of(&value);
        if Template::is_in(&text) {
            self.keep(Template::new(&text, &node.span))
        } else {
            self.keep(Template::expression(&text, &node.span))
        }
    }

    /// Every name on which the templates so far can depend.
    pub fn lookups(&self) -> BTreeSet<String> {
        let lookups = self.templates.iter().flat_map(|it| it.lookups());
        lookups.cloned().collect()
    }

    fn keep(&mut self, template: Result<Template>) -> Option<Arc<Template>> {
        let template = Arc::new(self.report.ok(template)?);
        self.templates.push(template.clone());
        Some(template)
    }
}

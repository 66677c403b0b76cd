//! Which parts of a template reach its output, read off its syntax tree.
//!
//! Data is translated where it is printed, since `vars` and suits are also compared and used as
//! keys, and so must keep their values. In `{{ 'free' if suit == 'red' else vars.price }}`,
//! `'free'` and `vars.price` are printed, while `suit` and `'red'` are only compared. Each printed
//! expression is given the `translated` filter, which also records what has no translation.

use std::collections::BTreeSet;

use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, Filter, Stmt};
use minijinja::machinery::parse;
use minijinja::syntax::SyntaxConfig;

use super::engine::check_tags;
use super::rewrite::Rewritten;
use super::{Template, lone_expression};
use crate::base::diag::Span;

/// The filters that make text of what they are given, and no longer treat it as data.
const TEXT_FILTERS: [&str; 15] = [
    "capitalize",
    "e",
    "escape",
    "format",
    "indent",
    "join",
    "lower",
    "plain",
    "safe",
    "split",
    "string",
    "title",
    "trim",
    "upper",
    "words",
];

/// What a template prints.
#[derive(Default)]
pub struct PrintedParts {
    /// The text outside tags.
    pub fixed: String,
    /// The quoted texts inside tags that may be printed.
    pub quoted: Vec<String>,
    /// What to put where, so that each value which becomes text is translated.
    insertions: Vec<(usize, &'static str)>,
    /// The names whose values are printed, in whole or in part.
    pub names: BTreeSet<String>,
}

/// What is done with the value of an expression.
#[derive(Clone, Copy, PartialEq)]
enum ValueUse {
    /// It becomes text here.
    Text,
    /// A part of it becomes text straight away.
    Part,
    /// It is handed on whole, and may still be looked into or compared before it is printed.
    Value,
}

impl PrintedParts {
    /// What a text item or a rules file prints. A template with an error prints nothing.
    pub fn of_text(template: &str) -> Self {
        Self::of(template, ValueUse::Text)
    }

    /// The same for a `let` or a `repeat`, whose value is printed by another template.
    pub fn of_value(template: &str) -> Self {
        let is_lone = lone_expression(template).is_some();
        Self::of(
            template,
            if is_lone {
                ValueUse::Value
            } else {
                ValueUse::Text
            },
        )
    }

    fn of(template: &str, used: ValueUse) -> Self {
        let mut output = Self::default();
        if !Template::is_in(template) {
            output.fixed = template.to_owned();
        } else if check_tags(template, |_| Span::whole("")).is_ok()
            && let Ok(tree) = parse(template, "", SyntaxConfig::default())
        {
            output.statements(&[tree], used);
        }
        output
    }

    /// The template, with each value that becomes text passed through the `translated` filter.
    pub fn translating(&self, template: &str) -> Rewritten {
        Rewritten::new(template, self.insertions.clone())
    }

    /// Goes backwards, so that a name is known to be printed before its `set` is met.
    fn statements(&mut self, statements: &[Stmt], used: ValueUse) {
        for statement in statements.iter().rev() {
            match statement {
                Stmt::Template(template) => self.statements(&template.children, used),
                Stmt::EmitRaw(text) => self.fixed.insert_str(0, text.raw),
                Stmt::EmitExpr(tag) => self.expression(&tag.expr, used),
                Stmt::IfCond(branches) => {
                    self.statements(&branches.false_body, used);
                    self.statements(&branches.true_body, used);
                }
                Stmt::ForLoop(each) => {
                    self.statements(&each.else_body, used);
                    self.statements(&each.body, used);
                    self.assignment(&each.target, &each.iter);
                }
                Stmt::Set(set) => self.assignment(&set.target, &set.expr),
                Stmt::WithBlock(with) => {
                    self.statements(&with.body, used);
                    for (target, value) in with.assignments.iter().rev() {
                        self.assignment(target, value);
                    }
                }
                Stmt::SetBlock(block) if self.prints(&block.target) => {
                    self.statements(&block.body, used);
                }
                Stmt::FilterBlock(block) => self.statements(&block.body, used),
                Stmt::AutoEscape(block) => self.statements(&block.body, used),
                Stmt::Macro(block) => self.statements(&block.body, used),
                Stmt::CallBlock(block) => self.statements(&block.macro_decl.body, used),
                _ => {}
            }
        }
    }

    fn assignment(&mut self, target: &Expr, value: &Expr) {
        if self.prints(target) {
            self.expression(value, ValueUse::Value);
        }
    }

    fn prints(&self, target: &Expr) -> bool {
        match target {
            Expr::Var(name) => self.names.contains(name.id),
            Expr::GetAttr(key) => self.prints(&key.expr),
            Expr::List(names) => names.items.iter().any(|name| self.prints(name)),
            Expr::Tuple(names) => names.items.iter().any(|name| self.prints(name)),
            _ => false,
        }
    }

    fn expression(&mut self, expression: &Expr, used: ValueUse) {
        match expression {
            Expr::Const(text) => self.quoted.extend(text.value.as_str().map(str::to_owned)),
            Expr::List(list) => self.each(&list.items, used),
            Expr::Tuple(list) => self.each(&list.items, used),
            Expr::Map(table) => self.each(&table.values, used),
            Expr::IfExpr(choice) => {
                self.each([&choice.true_expr], used);
                self.each(&choice.false_expr, used);
            }
            Expr::BinOp(both) => match both.op {
                BinOpKind::Concat => self.each([&both.left, &both.right], ValueUse::Text),
                BinOpKind::Add | BinOpKind::Mul | BinOpKind::ScOr | BinOpKind::ScAnd => {
                    self.each([&both.left, &both.right], used);
                }
                _ => {}
            },
            Expr::Filter(filter)
                if matches!(filter.name, "map" | "split") && makes_text(filter) =>
            {
                // The resulting list may yet be compared, or used to look things up.
                let used = if used == ValueUse::Value {
                    used
                } else {
                    ValueUse::Text
                };
                self.each(&filter.expr, used);
            }
            Expr::Filter(filter) if makes_text(filter) => {
                self.each(
                    filter.expr.iter().chain(unnamed(&filter.args)),
                    ValueUse::Text,
                );
            }
            Expr::Filter(filter) if filter.name == "replace" => {
                let new = unnamed(&filter.args).skip(1);
                self.each(filter.expr.iter().chain(new), ValueUse::Text);
            }
            Expr::Filter(filter) if matches!(filter.name, "default" | "d") => {
                let sources = filter.expr.iter().chain(unnamed(&filter.args));
                self.value(expression, sources, used);
            }
            Expr::Filter(filter) if matches!(filter.name, "length" | "count") => {}
            Expr::Filter(filter) => self.value(expression, &filter.expr, used),
            Expr::GetAttr(key) => self.value(expression, [&key.expr], used),
            Expr::GetItem(item) => self.value(expression, [&item.expr], used),
            // A part of a text has no translation, so the whole is translated first.
            Expr::Slice(slice)
                if used != ValueUse::Value
                    && let Some(start) = start_of_lookup(&slice.expr) =>
            {
                self.insertions.push((start, "("));
                self.expression(&slice.expr, ValueUse::Text);
                self.insert_after(&slice.expr, ")");
            }
            Expr::Slice(slice) => self.value(expression, [&slice.expr], used),
            Expr::Var(name) => {
                self.names.insert(name.id.to_owned());
                self.value(expression, [], used);
            }
            // What follows the card in `show(card, caption)` is printed.
            Expr::Call(call) if matches!(&call.expr, Expr::Var(name) if name.id == "show") => {
                self.each(unnamed(&call.args).skip(1), ValueUse::Text);
            }
            Expr::Call(call) => {
                let is_literal = |argument: &&Expr| matches!(argument, Expr::Const(_));
                self.each(unnamed(&call.args).filter(is_literal), ValueUse::Value);
            }
            Expr::UnaryOp(_) | Expr::Compare(_) | Expr::Test(_) => {}
        }
    }

    fn each<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr<'e>>, used: ValueUse) {
        for expression in expressions {
            self.expression(expression, used);
        }
    }

    /// An expression that gives one of its `sources`, or a part of one.
    fn value<'e>(
        &mut self,
        expression: &Expr,
        sources: impl IntoIterator<Item = &'e Expr<'e>>,
        used: ValueUse,
    ) {
        if used == ValueUse::Text {
            self.insert_after(expression, "|translated");
        }
        self.each(
            sources,
            if used == ValueUse::Value {
                used
            } else {
                ValueUse::Part
            },
        );
    }

    fn insert_after(&mut self, expression: &Expr, text: &'static str) {
        let end = expression.span().end_offset as usize;
        self.insertions.push((end, text));
    }
}

/// Where a name with any keys after it starts, such as `vars.looks[0]`. `None` for anything else.
fn start_of_lookup(expression: &Expr) -> Option<usize> {
    match expression {
        Expr::Var(name) => Some(name.span().start_offset as usize),
        Expr::GetAttr(key) => start_of_lookup(&key.expr),
        Expr::GetItem(item) => start_of_lookup(&item.expr),
        _ => None,
    }
}

/// Whether it is one of [`TEXT_FILTERS`], or maps one over a list.
fn makes_text(filter: &Filter) -> bool {
    let name = match unnamed(&filter.args).next() {
        Some(Expr::Const(mapped)) if filter.name == "map" => mapped.value.as_str(),
        _ => Some(filter.name),
    };
    name.is_some_and(|name| TEXT_FILTERS.contains(&name))
}

fn unnamed<'e>(arguments: &'e [CallArg<'e>]) -> impl Iterator<Item = &'e Expr<'e>> {
    arguments.iter().filter_map(|argument| match argument {
        CallArg::Pos(expression) => Some(expression),
        _ => None,
    })
}

//! The names that a template can take from its scope, read off its compiled instructions.
//!
//! An instruction is the only way in which a template reaches its scope, so this list is complete,
//! and it is known before anything runs. Fields can therefore be put in order, misspelt names
//! caught in branches that no card takes, and equal backs found before they are drawn.
//!
//! minijinja's own `undeclared_variables` is not complete: it misses `a` in `a[1:]`, in
//! `{% set a = a %}` and among the arguments of a filter block.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::machinery::{Instruction, Instructions, get_compiled_template};

/// What a template does with the names that it does not set itself.
#[derive(Default)]
pub struct UsedNames {
    /// The names whose values are used.
    pub values: BTreeSet<String>,
    /// The names that are only looked into, as in `deck.name`, each with the keys asked for.
    pub tables: BTreeMap<String, BTreeSet<String>>,
    /// The names that are called.
    pub functions: BTreeSet<String>,
    /// The names that are looked up after the template has set them, so most likely its own.
    pub locals: BTreeSet<String>,
    /// Whether the template tests for missing names, so that unknown ones are no mistake.
    pub is_guarded: bool,
}

impl UsedNames {
    /// Walks the template's instructions in order.
    pub fn of(template: &minijinja::Template) -> Self {
        let code = &get_compiled_template(template).instructions;
        // Unlike this walk, minijinja knows when a name is set in one branch only, or in a block
        // that has ended.
        let undeclared = template.undeclared_variables(false);
        let mut names = Self::default();
        let mut set = BTreeSet::from(["caller"]);
        let instructions = (0..).map_while(|at| code.get(at));
        // A macro's body comes before its name is set, and may call it.
        for instruction in instructions.clone() {
            if let Instruction::BuildMacro(name, ..) = *instruction {
                set.insert(name);
            }
        }
        for (next, instruction) in (1..).zip(instructions) {
            match *instruction {
                Instruction::StoreLocal(name) => {
                    set.insert(name);
                }
                Instruction::PushLoop(_) => {
                    set.insert("loop");
                }
                Instruction::Lookup(name) | Instruction::CallFunction(name, _)
                    if set.contains(name) && !undeclared.contains(name) =>
                {
                    names.locals.insert(name.to_owned());
                }
                Instruction::Lookup(name) => names.add(name, key_at(code, next)),
                Instruction::CallFunction(name, _) => {
                    names.functions.insert(name.to_owned());
                }
                Instruction::PerformTest("defined" | "undefined", ..)
                | Instruction::ApplyFilter("default" | "d", ..) => names.is_guarded = true,
                _ => {}
            }
        }
        names.tables.retain(|name, _| !names.values.contains(name));
        names
    }

    /// Every name that the template expects to be given.
    pub fn all(&self) -> impl Iterator<Item = &String> {
        let looked_up = self.values.iter().chain(self.tables.keys());
        looked_up.chain(&self.functions)
    }

    fn add(&mut self, name: &str, key: Option<&str>) {
        let name = name.to_owned();
        match key {
            Some(key) => self.tables.entry(name).or_default().insert(key.to_owned()),
            None => self.values.insert(name),
        };
    }
}

/// The key of a `.key` or a `['key']` that starts at this instruction.
fn key_at<'a>(code: &'a Instructions, at: u32) -> Option<&'a str> {
    match (code.get(at)?, code.get(at + 1)) {
        (Instruction::GetAttr(key), _) => Some(key),
        (Instruction::LoadConst(key), Some(Instruction::GetItem)) => key.as_str(),
        _ => None,
    }
}

//! Runs one resource: its schema, and then each of its operations.

use super::terraform::Change;
use super::value::{Atom, Callable, Kind, Origin, Value};
use super::{Arena, Machine};
use crate::azurerm::arguments::program::Program;
use crate::azurerm::arguments::{Argument, Behaviour, Phase, ROOT};
use crate::azurerm::checkout::{Mapping, Style};
use crate::azurerm::golang::code::Symbol;
use crate::knowledge::KeyRemoval;
use crate::knowledge::facts::Timeouts;

/// One of a resource's functions.
#[derive(Default)]
struct Operation<'a> {
    function: Value<'a>,
    minutes: Option<u32>,
}

/// `entry` is the resource's function or type.
pub fn run(program: &Program, entry: &Symbol, style: &Style, mapping: &Mapping) -> Behaviour {
    let arena = Arena::default();
    let mut machine = Machine::new(program, &arena, Some(mapping));
    machine.found.arguments.push(Argument::default());
    let names = ["Create", "Read", "Update", "Delete", "CustomizeDiff"];
    let [create, read, update, delete, diff] = match style {
        Style::Typed { .. } => machine.typed(entry, names),
        Style::Untyped { .. } => machine.untyped(entry, names),
    };
    machine.reader = read.function.atoms().find_map(|atom| match atom {
        Atom::Function(callable) => match machine.callables[callable] {
            Callable::Code { func, .. } => Some(func),
            Callable::ForceNewIf { .. } => None,
        },
        _ => None,
    });
    machine.found.has_update = update.function.atoms().any(|atom| matches!(atom, Atom::Function(_)));
    machine.found.timeouts =
        Timeouts { create: create.minutes, read: read.minutes, update: update.minutes, delete: delete.minutes };
    machine.perform(Phase::Create, &create);
    machine.perform(Phase::Read, &read);
    machine.perform(Phase::Update, &update);
    machine.perform(Phase::Delete, &delete);
    for argument in 0..machine.found.arguments.len() {
        if machine.found.arguments[argument].key_version().is_some() {
            machine.found.arguments[argument].removal = machine.removal(argument, &diff, &update);
        }
    }
    machine.found
}

/// Also gives its name, if it is typed.
pub fn run_data_source(program: &Program, entry: &Symbol, style: &Style) -> (Option<String>, Behaviour) {
    let arena = Arena::default();
    let mut machine = Machine::new(program, &arena, None);
    machine.found.arguments.push(Argument::default());
    let (name, [read]) = match style {
        Style::Typed { .. } => (machine.name_of(entry), machine.typed(entry, ["Read"])),
        Style::Untyped { .. } => (None, machine.untyped(entry, ["Read"])),
    };
    machine.perform(Phase::Read, &read);
    (name, machine.found)
}

impl<'a> Machine<'a> {
    fn name_of(&mut self, entry: &'a Symbol) -> Option<String> {
        let resource: Value = Atom::Object(self.object(Kind::Struct(entry), Origin::Built)).into();
        self.call_method(&resource, "ResourceType", &[]).first()?.texts().next().map(str::to_owned)
    }

    fn typed<const N: usize>(&mut self, entry: &'a Symbol, names: [&'a str; N]) -> [Operation<'a>; N] {
        let resource: Value = Atom::Object(self.object(Kind::Struct(entry), Origin::Built)).into();
        let ask = |this: &mut Self, method| this.call_method(&resource, method, &[]).into_iter().collect::<Value>();
        for (method, settable) in [("Arguments", true), ("Attributes", false)] {
            let schemas = ask(self, method);
            self.declare(ROOT, &schemas, settable);
        }
        names.map(|name| {
            let operation = ask(self, name);
            Operation { function: self.field(&operation, "Func"), minutes: minutes(&self.field(&operation, "Timeout")) }
        })
    }

    fn untyped<const N: usize>(&mut self, entry: &'a Symbol, names: [&'a str; N]) -> [Operation<'a>; N] {
        let function = self.global(entry);
        let resource: Value = self.call_value(&function, &[]).into_iter().collect();
        let lazy: Value = self.call_value(&self.field(&resource, "SchemaFunc"), &[]).into_iter().collect();
        self.declare(ROOT, &self.field(&resource, "Schema").and(&lazy), true);
        names.map(|name| Operation {
            function: self.field(&resource, name).and(&self.field(&resource, &format!("{name}Context"))),
            minutes: minutes(&self.field(&self.field(&resource, "Timeouts"), name)),
        })
    }

    fn perform(&mut self, phase: Phase, operation: &Operation<'a>) {
        self.phase = Some(phase);
        self.call_value(&operation.function, &[]);
    }

    /// What taking an argument out of the configuration leads to, other than an update.
    fn removal(&mut self, argument: usize, diff: &Operation<'a>, update: &Operation<'a>) -> Option<KeyRemoval> {
        let [removed, altered] = [true, false].map(|removes| {
            self.change = Some(Change { argument, removes, replaces: false, is_refused: false });
            self.perform(Phase::Plan, diff);
            self.perform(Phase::Update, update);
            self.change.take()
        });
        match (removed?, altered?) {
            (removed, _) if removed.replaces => Some(KeyRemoval::Replace),
            (removed, altered) if removed.is_refused && !altered.is_refused => Some(KeyRemoval::Forbidden),
            _ => None,
        }
    }
}

fn minutes(duration: &Value) -> Option<u32> {
    let Atom::Number(seconds) = duration.only()? else { return None };
    u32::try_from(seconds / 60).ok().filter(|minutes| *minutes > 0)
}

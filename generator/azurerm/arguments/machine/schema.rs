//! Reads the arguments from the schema that the resource's code has built.

use itertools::Itertools;

use super::Machine;
use super::value::{Atom, Kind, Value};
use crate::azurerm::arguments::{Argument, ROOT};

impl<'a> Machine<'a> {
    /// A field of each object that a value may be.
    pub(super) fn field(&self, value: &Value<'a>, name: &str) -> Value<'a> {
        value.objects().filter_map(|object| self.objects[object].field(name).cloned()).collect()
    }

    /// Adds the entries of a map of schemas to a block.
    pub(super) fn declare(&mut self, block: usize, schemas: &Value<'a>, settable: bool) {
        let maps = schemas.objects().map(|map| &self.objects[map]).filter(|map| map.kind == Kind::Map);
        let entries = maps.flat_map(|map| map.fields.iter().cloned());
        let entries = entries.filter(|(name, _)| name.starts_with(char::is_alphabetic)).into_group_map();
        for (name, schemas) in entries.into_iter().sorted_by_key(|(name, _)| *name) {
            if self.found.child(block, name).is_none() {
                self.deeper(|this| this.declare_one(block, name, &schemas.into_iter().collect(), settable));
            }
        }
    }

    /// `None` unless a validation is a list of constants and no more.
    fn choices(&self, validation: &Value<'a>) -> Option<Vec<String>> {
        let is_called = |atom: &Atom, name: &str| matches!(atom, Atom::Name(symbol) if symbol.name == name);
        let is_frame = |atom: &Atom| {
            matches!(atom, Atom::List | Atom::Nil)
                || ["StringInSlice", "StringIsEmpty"].iter().any(|name| is_called(atom, name))
        };
        validation.atoms().find(|atom| is_called(atom, "StringInSlice"))?;
        validation.atoms().filter(|atom| !is_frame(atom)).map(|atom| self.text_of(atom).map(str::to_owned)).collect()
    }

    fn declare_one(&mut self, parent: usize, name: &str, schema: &Value<'a>, settable: bool) {
        let may =
            |flag: &str| self.field(schema, flag).atoms().any(|atom| !matches!(atom, Atom::Bool(false) | Atom::Nil));
        let is_of_type = |wanted: &str| {
            self.field(schema, "Type").atoms().any(|atom| matches!(atom, Atom::Name(symbol) if symbol.name == wanted))
        };
        let forces_new = |object| self.field(&Atom::Object(object).into(), "ForceNew").truth() == Some(true);
        let (element, outer) = (self.field(schema, "Elem"), &self.found.arguments[parent]);
        let validators = self.field(schema, "ValidateFunc").and(&self.field(&element, "ValidateFunc"));
        let diagnosing = self.field(schema, "ValidateDiagFunc").and(&self.field(&element, "ValidateDiagFunc"));
        let choices = self.choices(&diagnosing.and(&validators));
        let validators = validators.atoms().filter_map(|atom| match atom {
            Atom::Text(value) => Some(value.to_owned()),
            Atom::Name(symbol) => Some(symbol.name.clone()),
            _ => None,
        });
        let force_new = may("ForceNew") && schema.objects().all(forces_new);
        let is_blank = |atom| matches!(atom, Atom::Nil | Atom::Text("") | Atom::Number(0));
        let has_default = !self.field(schema, "Default").atoms().all(is_blank);
        let is_single = self.field(schema, "MaxItems").only() == Some(Atom::Number(1));
        let argument = Argument {
            name: if parent == ROOT { name.to_owned() } else { format!("{}.{name}", outer.name) },
            parent,
            is_map: is_of_type("TypeMap"),
            is_list: (is_of_type("TypeList") || is_of_type("TypeSet")) && !is_single,
            settable: settable && (may("Optional") || may("Required") || !may("Computed")),
            required: may("Required"),
            is_filled: (may("Computed") || has_default) && !may("Required") && !is_of_type("TypeBool"),
            force_new,
            sensitive: may("Sensitive") || outer.sensitive,
            validators: validators.collect(),
            choices,
            is_deprecated: self
                .field(schema, "Deprecated")
                .atoms()
                .any(|atom| !matches!(atom, Atom::Nil | Atom::Text(""))),
            ..Argument::default()
        };
        let (index, settable) = (self.found.arguments.len(), argument.settable);
        self.found.arguments.push(argument);
        self.found.arguments[parent].children.push(index);
        self.declare(index, &self.field(&element, "Schema"), settable);
    }
}

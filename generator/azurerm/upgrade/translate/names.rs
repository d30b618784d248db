//! The SDK's types, functions and constants, where a file names them.

use itertools::Itertools;

use super::Translator;
use crate::azurerm::checkout::is_sdk;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Declaration, Mention, Program, Symbol, Type};
use crate::azurerm::upgrade::counterparts::constants;
use crate::azurerm::upgrade::edit::{applied, call_with, redated};

fn literal(program: &Program, of: &Type, value: &str) -> String {
    if program.class(of) == Some("number") { value.to_owned() } else { format!("\"{value}\"") }
}

impl<'a> Translator<'_, 'a> {
    pub(super) fn imports(&mut self) {
        for import in self.edit.unit.file.imports() {
            if self.new.packages.get(import.path).is_some_and(|new| !self.edit.program.has(new)) {
                let version = &self.new.route.version;
                self.edit.undecided(import.node, format!("{version} has none of the operations of `{}`", import.name));
            }
        }
    }

    /// A field that holds a bundle of clients may have the version in its name.
    pub(super) fn dated_fields(&mut self) {
        let (program, checked) = (self.edit.program, self.edit.checked);
        let owners = self.edit.unit.file.types().map(|(name, it)| (Type::named(&self.edit.unit.package, name), it));
        let declared = owners.flat_map(|(owner, definition)| {
            let fields = program.fields(&owner).unwrap_or_default().to_vec();
            let names = definition.struct_fields().into_iter().map(|field| field.node.field("name"));
            names.zip(fields).filter_map(move |(name, field)| Some((name?, owner.clone(), field)))
        });
        let selected = checked.selections.iter().map(|it| (it.name, Type::Named(it.owner.clone()), it.member.clone()));
        for (name, owner, field) in declared.chain(selected).collect_vec() {
            let Some((old, new)) = field.of.symbol().and_then(|of| self.new.packages.get_key_value(&of.package)) else {
                continue;
            };
            let renamed = redated(name.text(), old, new);
            let is_free = program.fields(&owner).is_some_and(|all| all.iter().all(|other| other.name != renamed));
            if is_free && owner.symbol().is_some_and(|owner| !is_sdk(&owner.package)) {
                self.edit.replace(name, renamed);
            }
        }
    }

    pub(super) fn mention(&mut self, Mention { node, symbol }: &Mention<'a>) {
        let (program, new) = (self.edit.program, self.new);
        let home = new.packages.get(&symbol.package);
        if home.is_none() && symbol.package != new.route.anchor.client.package {
            return;
        }
        let subject = new.subject(symbol);
        if home.is_none() && !subject.as_ref().is_some_and(|subject| new.moves(subject)) {
            return;
        }
        let counterpart = subject.as_ref().and_then(|subject| new.of(subject));
        if let Some((old, new)) = subject.as_ref().zip(counterpart.and_then(Type::symbol)) {
            self.compare_ids(*node, old, new);
        }
        let text = match (program.get(symbol), &subject) {
            (Some(Declaration::Value(of, Some(value))), _) => {
                return self.constant(*node, &value, &literal(program, &of, &value), counterpart);
            }
            (Some(Declaration::Function(_)), Some(of)) if symbol.name.starts_with("PossibleValuesFor") => {
                self.possible_values(*node, of, counterpart)
            }
            (Some(Declaration::Function(_)), Some(_)) => {
                new.derived(symbol).and_then(|(_, it)| it).map(|it| self.edit.name(&it))
            }
            (Some(Declaration::Type(_)), _)
                if counterpart.is_none() && program.class(&Type::Named(symbol.clone())).is_some() =>
            {
                Some(program.underlying(&Type::Named(symbol.clone())).to_string())
            }
            _ => counterpart.map(|of| self.edit.spell(of)),
        };
        // `string(name)`, where an enum has become a string, would convert nothing.
        let conversion = node.parent().and_then(|call| Some((call, applied(call)?))).filter(|(_, (callee, value))| {
            let of = self.edit.checked.type_of(*value);
            callee.range() == node.range()
                && matches!(of, Type::Basic(name) if Some(*name) == text.as_deref())
                && !value.is("binary_expression")
        });
        if let Some((call, (_, value))) = conversion {
            return self.edit.unwrap(call, value);
        }
        match (text, home) {
            (Some(text), _) => self.edit.replace(*node, text),
            (None, Some(home)) => {
                let text = self.edit.qualified(home, &symbol.name);
                self.edit.replace(*node, text);
                if subject.is_some() || program.find(home, &symbol.name).is_none() {
                    let about = self.edit.argument(*node).map(|it| format!(", which the code for {it} uses"));
                    let message = format!("{} has nothing like `{}`", new.route.version, symbol.name);
                    self.edit.undecided(*node, message + &about.unwrap_or_default());
                }
            }
            (None, None) => {}
        }
    }

    fn compare_ids(&mut self, node: Node, old: &Symbol, new: &Symbol) {
        let Some((before, after)) = self.new.id_format(old).zip(self.new.id_format(new)) else { return };
        let differing = before.split('/').zip(after.split('/')).find(|(before, after)| before != after);
        let is_strict =
            |name: &str| name.starts_with("Validate") || (name.starts_with("Parse") && name.ends_with("ID"));
        if let Some((before, after)) = differing.filter(|_| node.selector().is_some_and(|(_, name)| is_strict(name))) {
            let cost = "IDs in states and configurations are refused until they are migrated";
            self.edit.undecided(node, format!("this ID now has `{after}` for `{before}`: {cost}"));
        }
    }

    /// The value stays, even where the new version has no constant for it.
    fn constant(&mut self, node: Node<'a>, value: &str, literal: &str, of: Option<&Type>) {
        let named = of.and_then(Type::symbol);
        let all = named.map(|named| constants(self.edit.program, named)).unwrap_or_default();
        if let Some((constant, _)) = all.iter().find(|(_, own)| own == value) {
            let name = self.edit.name(constant);
            return self.edit.replace(node, name);
        }
        let conversion = call_with(node).filter(|call| call.field("function").is_some_and(|it| it.text() == "string"));
        match (conversion, named) {
            (Some(conversion), _) => self.edit.replace(conversion, literal),
            (None, Some(named)) => {
                let name = self.edit.name(named);
                self.edit.replace(node, format!("{name}({literal})"));
            }
            (None, None) => self.edit.replace(node, literal),
        }
        if named.is_some() {
            let respelled = all.iter().find(|(_, own)| own.eq_ignore_ascii_case(value));
            let version = &self.new.route.version;
            let fate = match respelled {
                Some((_, own)) => format!("{version} spells `{value}` as `{own}`, so Azure's replies may not match it"),
                None => format!("{version} no longer lists `{value}`, so Azure may refuse it"),
            };
            let user = self.edit.argument(node).unwrap_or_else(|| "The code".to_owned());
            self.edit.note(node, format!("{fate}. {user} keeps the value"));
        }
    }

    /// An argument takes the values that it took, so a list that has changed is written out.
    fn possible_values(&mut self, node: Node<'a>, old: &Symbol, of: Option<&Type>) -> Option<String> {
        let (program, named) = (self.edit.program, of.and_then(Type::symbol));
        let before = constants(program, old).into_iter().map(|(_, value)| value).collect_vec();
        let after = named.map(|named| constants(program, named)).unwrap_or_default();
        let gained = after.iter().map(|(_, value)| value).filter(|value| !before.contains(value)).collect_vec();
        let lost = before.iter().filter(|value| after.iter().all(|(_, own)| own != *value)).collect_vec();
        let call = node.parent().filter(|parent| parent.is("call_expression"));
        let Some(call) = call.filter(|_| !gained.is_empty() || !lost.is_empty()) else {
            return named.map(|named| self.edit.qualified(&named.package, &format!("PossibleValuesFor{}", named.name)));
        };
        let (indentation, basic) = (self.edit.indentation(call), program.underlying(&Type::Named(old.clone())));
        let mut items = before.iter().map(|value| match after.iter().find(|(_, own)| own == value) {
            Some((constant, _)) => format!("{indentation}\t{basic}({}),\n", self.edit.name(constant)),
            None => format!("{indentation}\t{},\n", literal(program, &basic, value)),
        });
        let list = format!("[]{basic}{{\n{}{indentation}}}", items.join(""));
        self.edit.replace(call, list);
        let quoted = |values: &[&String]| values.iter().map(|value| format!("`{value}`")).join(", ");
        let gained = (!gained.is_empty()).then(|| format!("also has {}", quoted(&gained)));
        let lost = (!lost.is_empty() && named.is_some())
            .then(|| format!("no longer lists {}, which Azure may refuse", quoted(&lost)));
        let (user, version) =
            (self.edit.argument(node).unwrap_or_else(|| "this list".to_owned()), &self.new.route.version);
        if gained.is_some() || lost.is_some() {
            self.edit.note(
                node,
                format!(
                    "the move adds no value to {user}, and takes none away. {version} {}",
                    gained.iter().chain(&lost).join(", and ")
                ),
            );
        }
        Some(node.text().to_owned())
    }
}

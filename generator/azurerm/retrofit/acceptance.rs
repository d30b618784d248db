//! An acceptance test for what was added, made from one of the resource's own configurations.

use std::fs;
use std::ops::Range;

use askama::Template;
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Added, Patch, Refusal, folder_of};
use crate::azurerm::emit::configuration::{identity_block, reference};
use crate::azurerm::emit::imports;
use crate::azurerm::emit::sample::formatted;
use crate::azurerm::golang::{Edit, File, Function, Node, apply};
use crate::azurerm::schema::{Field, Kind};
use crate::knowledge::KeyVersion;
use crate::plan::ResourcePlan;
use crate::plan::example::hcl::{self, Body};
use crate::plan::example::invent;

/// A name that is free and needs no argument of `fmt.Sprintf`.
const SUFFIX: &str = "${substr(md5(azurerm_resource_group.test.id), 0, 12)}";

#[derive(Template)]
#[template(path = "azurerm/retrofit_test.go.askama", escape = "none")]
struct TestView<'a> {
    test: &'a str,
    origin: &'a Origin<'a>,
    steps: Vec<&'a str>,
    /// The arguments of `ImportStep`.
    ignored: String,
}

#[derive(Template)]
#[template(path = "azurerm/retrofit_fixtures.hcl.askama", escape = "none")]
struct Fixtures {
    identity: bool,
    key: bool,
}

/// A resource's test file.
pub struct Tests {
    path: String,
    file: File,
    header: String,
}

impl Tests {
    /// Tries `work` on the tests of the file `source`, and then on those that are named after it.
    pub fn first<T>(
        patch: &Patch,
        resource: &str,
        source: &str,
        work: impl Fn(&Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (own, stem) =
            (source.replace(".go", "_test.go"), source.trim_end_matches(".go").trim_end_matches("_resource"));
        let header = format!("resource \"{resource}\" \"test\" {{\n");
        let mut cause = None;
        for path in test_files(patch, source)
            .filter(|path| path.starts_with(stem))
            .sorted_by_key(|path| (*path != own, path.clone()))
        {
            let text = patch.read(&path).map_err(Refusal::Unreadable)?.unwrap_or_default();
            if path == own || (text.contains(&header) && !path.ends_with("_gen_test.go")) {
                match work(&Self {
                    path,
                    file: File::parse(text).map_err(Refusal::Unreadable)?,
                    header: header.clone(),
                }) {
                    Ok(done) => return Ok(done),
                    Err(refusal) => _ = cause.get_or_insert(refusal),
                }
            }
        }
        Err(cause.unwrap_or(Refusal::NoTestFile(own)))
    }

    /// The methods whose configuration has the resource and is applied by a plain test, the simplest first.
    fn configurations(&self) -> impl Iterator<Item = (Function<'_>, Origin<'_>)> {
        let methods =
            self.file.functions().filter(|it| it.receiver().is_some() && it.node.text().contains(&self.header));
        let methods =
            methods.sorted_by_key(|it| (it.name != "basic", !it.name.starts_with("basic"), it.name != "complete"));
        methods.filter_map(|method| {
            Some((method, self.file.functions().filter(is_test).find_map(|test| Origin::of(test, method))?))
        })
    }

    /// An expression for the simplest configuration, given `data`.
    pub fn basic(&self) -> Result<String, Refusal> {
        let mut plain = self.configurations().filter(|(_, origin)| origin.arguments == "(data)");
        let call = plain.find_map(|(method, origin)| {
            let receiver = method.receiver_type().filter(|it| origin.setup.contains(&format!("{it}{{}}")))?;
            let is_pointer = method.receiver()?.type_node.is("pointer_type");
            Some(format!(
                "{}.{}(data)",
                if is_pointer { format!("(&{receiver}{{}})") } else { format!("{receiver}{{}}") },
                method.name
            ))
        });
        call.ok_or_else(|| Refusal::NoPlainConfiguration(self.path.clone()))
    }

    /// Its path, and its text with a test of what was added, and of what that needs. `has_identity` says that the resource takes one.
    pub fn with(
        &self,
        patch: &Patch,
        added: &Added,
        (sample, needed): (&Body, &[Body]),
        has_identity: bool,
    ) -> Result<(String, String), Refusal> {
        let others = package_tests(patch, &self.path);
        let found = self.configurations().find_map(|(base, origin)| {
            let (before, rest) = base.node.text().split_once(&self.header)?;
            let (body, after) = rest.split_once("\n}\n")?;
            let body = needed.iter().try_fold(body.to_owned(), |body, needed| set(&body, &[], needed))?;
            let body = configure(&body, added, sample, has_identity)?;
            let stem = format!("T{}_", origin.test.get(1..)?.split('_').next()?);
            let receiver = base.receiver_type()?;
            let is_free = |name: &String| {
                !imports::is_keyword(name)
                    && !others.contains(&format!("{receiver}) {name}("))
                    && !others.contains(&format!("{stem}{name}("))
            };
            let wanted = name_of(added);
            let name = [wanted.to_lower_camel_case(), format!("with{}", wanted.to_upper_camel_case())]
                .into_iter()
                .find(is_free)?;
            let before = before.replacen(&format!(") {}(", base.name), &format!(") {name}("), 1);
            let method = format!("{before}{}{}{body}\n}}\n{after}", self.fixtures(base, &body), self.header);
            let (steps, ignored) = steps(added, base.name, &name);
            let ignored =
                origin.ignored.iter().copied().chain(ignored.as_deref()).map(|key| format!("\"{key}\"")).join(", ");
            Some((TestView { test: &format!("{stem}{name}"), origin: &origin, steps, ignored }.to_string(), method))
        });
        let (test, method) = found.ok_or_else(|| Refusal::NoPlainConfiguration(self.path.clone()))?;
        let last = self.file.functions().filter(is_test).last().map(|last| Edit::after(last.node, format!("\n{test}")));
        let edited = apply(self.file.source(), last.into_iter().chain([Edit::declare(&self.file, &method)]).collect());
        Ok((self.path.clone(), imports::complete(&self.file, edited, &[]).map_err(Refusal::Unreadable)?))
    }

    /// What `body` refers to, and the configuration that it comes from lacks.
    fn fixtures(&self, base: Function, body: &str) -> Fixtures {
        let called = self
            .file
            .functions()
            .filter(|it| it.receiver().is_some() && base.node.text().contains(&format!(".{}(", it.name)));
        let known: String = called.chain([base]).map(|function| function.node.text()).collect();
        let lacks = |kind: &str| {
            let address = format!("azurerm_{kind}.test");
            body.contains(&address)
                && !known.contains(&address)
                && !known.contains(&format!("resource \"azurerm_{kind}\" \"test\""))
        };
        let key = lacks("key_vault_key");
        let has_identity = known.contains("resource \"azurerm_user_assigned_identity\" \"test\"");
        Fixtures { identity: (key && !has_identity) || lacks("user_assigned_identity"), key }
    }
}

/// The text of all tests in a file's package.
pub fn package_tests(patch: &Patch, file: &str) -> String {
    test_files(patch, file).filter_map(|path| patch.read(&path).ok()?).collect()
}

fn test_files<'f>(patch: &Patch, file: &'f str) -> impl Iterator<Item = String> + use<'f> {
    let folder = folder_of(file);
    let names = fs::read_dir(patch.root().join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.map(move |name| format!("{folder}/{}", name.to_string_lossy())).filter(|path| path.ends_with("_test.go"))
}

fn name_of(added: &Added) -> String {
    match added {
        Added::Field { field, .. } if field.identity().is_some() => "managed_identity".to_owned(),
        Added::Field { field, block, .. } => {
            block.last().map(String::as_str).into_iter().chain([field.name()]).join("_")
        }
        Added::Wider(_) => "user_assigned_identity".to_owned(),
        Added::KeyIdentity { .. } => "key_identity".to_owned(),
        Added::Values { address, new, .. } => address.last().into_iter().chain(new.first()).join("_"),
    }
}

/// The configurations that are applied in turn, and the key that an import can't restore.
fn steps<'a>(added: &Added, base: &'a str, new: &'a str) -> (Vec<&'a str>, Option<String>) {
    let steps = match added {
        Added::Values { .. } => vec![new],
        Added::Field { field, .. } | Added::Wider(field) | Added::KeyIdentity { field, .. }
            if field.attribute.force_new =>
        {
            vec![new]
        }
        Added::Field { field, .. } if field.key().is_none() => vec![base, new, base],
        _ => vec![base, new],
    };
    let Added::Field { field, block, is_unread: true } = added else { return (steps, None) };
    (steps, Some(block.iter().map(String::as_str).chain([field.name()]).join(".0.")))
}

fn is_test(function: &Function) -> bool {
    function.receiver().is_none() && function.name.to_lowercase().starts_with("testacc")
}

/// What a new test takes from one that applies a configuration.
struct Origin<'a> {
    test: &'a str,
    /// The statements before the steps.
    setup: String,
    /// `data.ResourceTest`, or its sequential twin.
    runner: &'a str,
    /// The test's resource.
    variable: &'a str,
    /// What the configuration is given, in parentheses.
    arguments: &'a str,
    /// The keys that its imports don't compare.
    ignored: Vec<&'a str>,
}

impl<'a> Origin<'a> {
    fn of(test: Function<'a>, configuration: Function) -> Option<Self> {
        let mut setup = test.statements();
        let (runner, given) = setup.pop()?.children().next()?.call()?;
        let [_, variable, steps] = given[..] else { return None };
        let applied = format!("{}.{}", variable.text(), configuration.name);
        let passing =
            steps.field("body")?.children().filter(|step| step.entries().all(|(key, _)| key.text() != "ExpectError"));
        let call = passing
            .flat_map(Node::descendants)
            .find(|node| node.call().is_some_and(|(callee, _)| callee.text() == applied))?;
        let is_used = |name: Node| {
            let places = setup.iter().chain([&runner, &call]).flat_map(|node| node.descendants());
            let is_assigned = |node: Node| {
                node.parent().is_some_and(|list| list.parent().and_then(|it| it.field("left")) == Some(list))
            };
            places.filter(|node| node.text() == name.text() && node.is("identifier")).any(|node| !is_assigned(node))
        };
        let mut declared = setup.iter().filter_map(|statement| statement.field("left")).flat_map(Node::children);
        let is_plain = ["data.ResourceTest", "data.ResourceSequentialTest"].contains(&runner.text())
            && setup.iter().all(|statement| statement.is("short_var_declaration") || statement.is("if_statement"))
            && declared.all(is_used);
        let imports = steps.descendants().filter_map(Node::method_call).filter(|(_, name, _)| *name == "ImportStep");
        is_plain.then_some(Self {
            test: test.name,
            setup: setup.iter().map(|statement| statement.text()).join("\n"),
            runner: runner.text(),
            variable: variable.text(),
            arguments: call.field("arguments")?.text(),
            ignored: imports.flat_map(|(.., keys)| keys).filter_map(Node::string).unique().collect(),
        })
    }
}

/// The inside of the resource's block, with what was added. `None` if it lacks the block that this goes into.
fn configure(body: &str, added: &Added, sample: &Body, has_identity: bool) -> Option<String> {
    let with_identity = |kind: &str| {
        let identity = identity_block(kind, Some("azurerm_user_assigned_identity.test.id".to_owned()));
        set(body, &[], &Body { blocks: vec![("identity".to_owned(), identity)], ..Body::default() })
    };
    let assigned = || if has_identity { with_identity("UserAssigned") } else { Some(body.to_owned()) };
    let argument = |name: &str, value: String| Body { arguments: vec![(name.to_owned(), value)], ..Body::default() };
    match added {
        Added::Field { field, block, .. } => match field.identity() {
            Some(identity) => {
                with_identity(if identity.model.offers_user() { "UserAssigned" } else { "SystemAssigned" })
            }
            None if field.key().is_some() => set(
                &assigned()?,
                &[],
                &Body { blocks: vec![(field.name().to_owned(), key_block(field)?)], ..Body::default() },
            ),
            None => set(body, block, sample),
        },
        Added::Wider(field) => with_identity(field.identity()?.types().pop()?),
        Added::KeyIdentity { field, block, beside } => {
            let identity = argument(field.name(), reference(field, "test", false)?);
            set(&assigned().filter(|it| it.contains(beside))?, block.as_slice(), &identity)
        }
        Added::Values { address, is_list, new, .. } => {
            let ((name, block), value) = (address.split_last()?, hcl::quote(new.first()?));
            set(body, block, &argument(name, if *is_list { format!("[{value}]") } else { value }))
        }
    }
}

/// Gives the block at `address` an argument or a block, in place of any of that name. `body` is part of a format string.
fn set(body: &str, address: &[String], new: &Body) -> Option<String> {
    let mut lines = body.lines().map(str::to_owned).collect_vec();
    let inside = |lines: &[String], within: Range<usize>, depth: usize, name: &str| {
        let margin = "  ".repeat(depth);
        let start = within.clone().find(|at| lines[*at] == format!("{margin}{name} {{"))?;
        Some(start + 1..(start..within.end).find(|at| lines[*at] == format!("{margin}}}"))?)
    };
    let block =
        address.iter().zip(1..).try_fold(0..lines.len(), |outer, (name, depth)| inside(&lines, outer, depth, name))?;
    let (name, margin) =
        (new.arguments.first().map(|it| &it.0).or(new.blocks.first().map(|it| &it.0))?, "  ".repeat(address.len() + 1));
    let braced = new.braced().replace('%', "%%");
    let text = textwrap::indent(&textwrap::dedent(braced.strip_prefix("{\n")?.strip_suffix("\n}")?), &margin);
    let is_named = |at: &usize| {
        lines[*at].strip_prefix(&format!("{margin}{name}")).is_some_and(|rest| rest.trim_start().starts_with('='))
    };
    let (old, text) = match (block.clone().find(is_named), inside(&lines, block.clone(), address.len() + 1, name)) {
        // The `=` stays in its column.
        (Some(at), _) if !lines[at].ends_with(['[', '{', '(']) => {
            (at..at + 1, format!("{}={}", lines[at].split_once('=')?.0, text.split_once('=')?.1))
        }
        (Some(_), _) => return None,
        (None, Some(old)) => (old.start - 1..old.end + 1, text),
        (None, None) => (block.end..block.end, format!("\n{text}")),
    };
    // What is taken out must use none of the format's arguments.
    let is_plain = !text.contains('`') && lines[old.clone()].iter().all(|line| !line.contains('%'));
    lines.splice(old, [text]);
    is_plain.then(|| lines.join("\n"))
}

/// A value for a new property, other than the one that it has when it is left out.
pub fn sample(plan: &ResourcePlan, field: &Field) -> Body {
    let mut body = Body::default();
    let default = field.default();
    let choice = field.choices().iter().find(|choice| default.as_ref().is_none_or(|default| default != *choice));
    let value = match (&field.kind, &default, choice) {
        _ if field.is_computed() => return body,
        (Kind::Block(block), ..) => {
            let inner = block.arguments().map(|inner| sample(plan, inner)).collect_vec();
            let (arguments, blocks) =
                inner.into_iter().map(|it| (it.arguments, it.blocks)).unzip::<_, _, Vec<_>, Vec<_>>();
            body.blocks
                .push((field.name().to_owned(), Body { arguments: arguments.concat(), blocks: blocks.concat() }));
            return body;
        }
        (_, Some(Value::Bool(default)), _) => json!(!default),
        (Kind::List(_), _, Some(choice)) => json!([choice]),
        (Kind::Scalar(_), _, Some(choice)) => json!(choice),
        (Kind::Scalar(_), ..) if let Some(text) = formatted(&field.format) => json!(text),
        _ => Some(invent::value(plan, &field.attribute)).filter(|value| *value != 0).unwrap_or(json!(1)),
    };
    body.set(field.name(), hcl::literal(&value));
    body
}

fn key_block(key: &Field) -> Option<Body> {
    let is_versioned = key.key()?.version() != KeyVersion::Forbidden;
    let argument = |field: &Field| Some((field.name().to_owned(), reference(field, "test", is_versioned)?));
    Some(Body { arguments: key.block()?.arguments().filter_map(argument).collect(), blocks: Vec::new() })
}

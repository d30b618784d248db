//! One object's declaration: each field once, with its type, its place in the JSON and its flags.

use super::names::{self, Types, pointer};
use super::syntax::{Expr, INDENT, atom, call, float, group, literal, slice, text, texts};
use crate::plan::{Attribute, Object, Presence, Role, Type, Validator};

pub fn declaration(name: &str, object: &Object, types: &Types) -> String {
    let Object { name: _, schema: _, attributes, constants } = object;
    let constants = constants.iter().map(|(path, value)| call("", [text(pointer(path)), literal(value)]));
    let head = match constants.len() {
        0 => atom(name).line(INDENT, "", " {"),
        _ => group("[", constants, "]").line(INDENT, &format!("{name} with "), " {"),
    };
    let fields = attributes
        .iter()
        .flat_map(|attribute| fields(attribute, object, types))
        .map(|(name, kind, declared)| declared.line(2 * INDENT, &format!("{}: {kind} = ", names::field(&name)), ","));
    format!("model! {{\n{head}{}    }}\n}}\n", fields.collect::<String>())
}

/// Whether it is a secret argument at the top of a resource, and the names of its twins are free.
pub fn has_write_only_twin(attribute: &Attribute, object: &Object) -> bool {
    let is_secret = attribute.sensitive && attribute.role == Role::Field && attribute.presence != Presence::Computed;
    is_secret
        && object.attributes.iter().any(|other| other.role == Role::Id)
        && write_only_arguments(attribute).iter().all(|(name, _)| object.attribute(name).is_none())
}

/// The names and descriptions of an argument's write-only twin, and of the one that has it sent again.
pub fn write_only_arguments(Attribute { name, .. }: &Attribute) -> [(String, String); 2] {
    [
        (format!("{name}_wo"), format!("`{name}`, kept out of the plan and the state. Don't set both.")),
        (format!("{name}_wo_version"), format!("Change this to send `{name}_wo` again.")),
    ]
}

/// The name, type and declaration of one field, or of three for an argument that can be given write-only.
fn fields(attribute: &Attribute, object: &Object, types: &Types) -> Vec<(String, String, Expr)> {
    let kind = field_type(&attribute.kind, types);
    let has_twin = has_write_only_twin(attribute, object);
    let mut fields = vec![(attribute.name.clone(), kind.clone(), field(attribute, has_twin, types))];
    if has_twin {
        let [(secret, secret_doc), (trigger, trigger_doc)] = write_only_arguments(attribute);
        let mandatory = flag("mandatory", attribute.presence == Presence::Required);
        let checks = validators(&attribute.validators);
        let declared = call("write_only", [text(&attribute.name)]).then([mandatory, checks, doc(&secret_doc)]);
        fields.push((secret, kind, declared));
        fields.push((trigger, "i64".to_owned(), call("local", []).then([doc(&trigger_doc)])));
    }
    fields
}

fn field(attribute: &Attribute, has_twin: bool, types: &Types) -> Expr {
    // Without `..`, so that a new flag of the plan has to be handled here.
    let Attribute {
        name: _,
        role,
        path,
        reply_path,
        kind,
        presence,
        description,
        validators,
        default,
        sensitive,
        force_new,
        shared,
        identified_by,
        irreversible,
        unreturned,
        volatile,
        write_only: _,
        origin: _,
        schema: _,
    } = attribute;
    let (at, mandatory) = (text(pointer(path)), flag("mandatory", *presence == Presence::Required));
    let shape = |name: &str| [atom(format!("&{name}"))];
    let (start, detail) = match (role, presence) {
        (Role::Identity(_), _) => {
            return call("identity", shape(names::IDENTITY)).then([mandatory, flag("force_new", *force_new)]);
        }
        (Role::Id, _) => (call("derived", []), None),
        (Role::IdPart, _) => (call("id_part", []), (!path.0.is_empty()).then(|| call("sent_at", [at]))),
        (Role::Parameter { .. }, _) => (call("local", []), mandatory),
        (Role::Variant(tag), Presence::Computed) => (call("variant", [at, text(tag)]), flag("exported", true)),
        (Role::Variant(tag), _) => (call("variant", [at, text(tag)]), mandatory),
        (Role::Key(_), _) => (call("key", shape(&names::key_shape(&field_type(kind.element(), types)))), mandatory),
        (Role::KeyUrl, _) => (call("key_url", []), None),
        (Role::Field | Role::KeyIdentity, Presence::Required) if !has_twin => (call("required", [at]), None),
        (Role::Field | Role::KeyIdentity, Presence::Computed) => (call("computed", [at]), None),
        (Role::Field | Role::KeyIdentity, _) => (call("optional", [at]), None),
    };
    // The default of a query's argument is the provider's, not Azure's.
    let default = default.as_ref().filter(|_| !matches!(role, Role::Parameter { .. }));
    start.then([
        detail,
        reply_path.as_ref().map(|path| call("read_at", [text(pointer(path))])),
        flag("location", *kind == Type::Location),
        flag("force_new", *force_new && *role != Role::IdPart),
        flag("shared", *shared),
        (!identified_by.is_empty()).then(|| call("identified_by", [texts(identified_by)])),
        flag("irreversible", *irreversible),
        flag("sensitive", *sensitive),
        flag("unreturned", *unreturned),
        flag("volatile", *volatile),
        default.map(|default| call("default", [literal(default)])),
        self::validators(validators),
        doc(description),
    ])
}

pub fn flag(method: &str, is_set: bool) -> Option<Expr> {
    is_set.then(|| call(method, []))
}

pub fn doc(description: &str) -> Option<Expr> {
    (!description.is_empty()).then(|| call("doc", [text(description)]))
}

fn field_type(kind: &Type, types: &Types) -> String {
    match kind {
        Type::String | Type::Location => "String".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Integer => "i64".to_owned(),
        Type::Number => "f64".to_owned(),
        Type::Json => "Json".to_owned(),
        Type::Reference => "Reference".to_owned(),
        Type::Identity => "Identity".to_owned(),
        Type::List(item) => format!("Vec<{}>", field_type(item, types)),
        Type::Map(item) => format!("BTreeMap<String, {}>", field_type(item, types)),
        Type::Object(id) => types[*id].to_owned(),
    }
}

fn validators(validators: &[Validator]) -> Option<Expr> {
    (!validators.is_empty()).then(|| call("validate", [slice(validators.iter().map(validator))]))
}

fn validator(validator: &Validator) -> Expr {
    match validator {
        Validator::OneOf(values) => call("OneOf", [texts(values)]),
        Validator::KnownValues(values) => call("KnownValues", [texts(values)]),
        Validator::OneOfNumbers(values) => call("OneOfNumbers", [slice(values.iter().map(float))]),
        Validator::Pattern(pattern) => call("Pattern", [text(pattern)]),
        Validator::Minimum(least) => call("Minimum", [float(least)]),
        Validator::Maximum(most) => call("Maximum", [float(most)]),
        Validator::MinLength(least) => call("MinLength", [atom(least)]),
        Validator::MaxLength(most) => call("MaxLength", [atom(most)]),
        Validator::MinItems(least) => call("MinItems", [atom(least)]),
        Validator::MaxItems(most) => call("MaxItems", [atom(most)]),
        Validator::ResourceId => atom("ResourceId"),
    }
}

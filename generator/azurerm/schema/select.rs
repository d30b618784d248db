//! Turns the chosen attributes into fields, by finding each in the SDK.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use super::filled::{is_filled, may_be_chosen, may_replace_unasked, settle_default};
use super::kinds::{fits, simple};
use super::{Block, Field, Format, Identity, Key, Kind, Scalar, support};
use crate::azurerm::sdk::{GoType, IdType, Models, Route, leaf};
use crate::azurerm::{Refusal, Warning};
use crate::knowledge::detect::IdentityBy;
use crate::knowledge::{KeyRemoval, Overrides};
use crate::plan::{Attribute, KeyBlock, Object, Presence, ResourcePlan, Role, Type, Validator};
use crate::spec::model::{PropertyPath, Step};

/// What Terraform keeps for itself, and a singular or a variant's property could be.
pub(super) const TERRAFORM_NAMES: [&str; 9] =
    ["connection", "count", "depends_on", "for_each", "id", "lifecycle", "provider", "provisioner", "timeouts"];

pub struct Selector<'a> {
    pub(super) plan: &'a ResourcePlan,
    pub(super) overrides: &'a Overrides,
    pub(super) include: Vec<PropertyPath>,
    /// The shared IDs that an argument can be checked against.
    pub(super) ids: &'a [IdType],
    /// Names of Go models so far.
    names: BTreeSet<String>,
    /// What was asked for and is left out, or is less than the spec describes.
    pub warnings: Vec<Warning>,
}

/// Where an object of the plan lies in the body, and the SDK's structs for it.
#[derive(Clone)]
struct Scope<'a> {
    models: &'a Models,
    name: String,
    base: PropertyPath,
    request: Option<GoType>,
    reply: Option<GoType>,
}

impl<'a> Selector<'a> {
    pub fn new(plan: &'a ResourcePlan, overrides: &'a Overrides) -> Self {
        let include = overrides.include.iter().map(|path| PropertyPath::parse(path)).collect();
        Self { plan, overrides, include, ids: &[], names: BTreeSet::new(), warnings: Vec::new() }
    }

    pub fn with_ids(self, ids: &'a [IdType]) -> Self {
        Self { ids, ..self }
    }

    /// The whole resource, whose fields avoid the names in `taken`. `roots` are the request's and the reply's models.
    pub(super) fn body(
        &mut self,
        models: &Models,
        name: &str,
        roots: [Option<&GoType>; 2],
        taken: &[&str],
    ) -> Result<Block, Refusal> {
        let mut body = self.block(self.plan.root(), &Scope::root(models, name, roots), false, taken)?;
        body.fields.iter_mut().for_each(|field| settle_default(self.plan, field));
        Ok(body)
    }

    /// One attribute at the top of a resource whose Go names start with `name`.
    pub fn attribute(
        &mut self,
        models: &Models,
        name: &str,
        roots: [Option<&GoType>; 2],
        attribute: &Attribute,
    ) -> Result<Field, Refusal> {
        self.field(attribute.clone(), &Scope::root(models, name, roots))
    }

    /// A property of the object at `base`, whose structs are `owners`, as the provider would spell it.
    pub fn property(
        &mut self,
        models: &Models,
        name: &str,
        owners: [Option<&GoType>; 2],
        base: &PropertyPath,
        attribute: &Attribute,
    ) -> Result<Field, Refusal> {
        self.field(
            self.conventional(attribute, base),
            &Scope { base: base.clone(), ..Scope::root(models, name, owners) },
        )
    }

    fn block(&mut self, object: &Object, scope: &Scope, in_key: bool, taken: &[&str]) -> Result<Block, Refusal> {
        let mut used: BTreeSet<String> = taken.iter().map(|name| name.to_upper_camel_case()).collect();
        let planned: BTreeSet<_> = object.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
        let mut fields = Vec::new();
        for original in self.chosen(object, &scope.base, in_key) {
            let mut attribute = self.conventional(original, &scope.base);
            if attribute.name != original.name
                && (planned.contains(attribute.name.as_str()) || TERRAFORM_NAMES.contains(&attribute.name.as_str()))
            {
                attribute = original.clone();
            }
            while !used.insert(attribute.name.to_upper_camel_case()) {
                attribute.name = format!("{}_{}", self.plan.noun, attribute.name);
            }
            let field = if in_key { self.key_setting(attribute, scope) } else { self.field(attribute, scope) };
            match field {
                Ok(field) => fields.push(field),
                Err(cause) if original.presence == Presence::Required => return Err(cause),
                Err(cause) => self.warnings.push(Warning::LeftOut { name: original.name.clone(), cause }),
            }
        }
        fields.sort_by_cached_key(|field| {
            let rank = (field.name() != "location", field.name() == "tags", field.attribute.presence);
            (rank, field.name().to_owned())
        });
        let route = |path: &PropertyPath| scope.models.route(scope.request.as_ref()?, &path.0);
        let constants =
            object.constants.iter().filter_map(|(path, value)| Some((path.clone(), route(path)?, value.clone())));
        let Scope { name, request, reply, .. } = scope.clone();
        Ok(Block {
            model: format!("{name}Model"),
            name,
            repeated: false,
            shared_by: None,
            fields,
            constants: constants.collect(),
            request,
            reply,
        })
    }

    fn field(&mut self, mut attribute: Attribute, scope: &Scope) -> Result<Field, Refusal> {
        let (models, path) = (scope.models, joined(&scope.base, &attribute.path));
        self.warnings.extend(support::check(&attribute, &path)?);
        if let Role::Key(key) = attribute.role.clone() {
            return self.key(attribute, &key, scope);
        }
        let route =
            |from: &Option<GoType>| models.route(from.as_ref()?, &attribute.path.0).filter(|route| !route.is_empty());
        let write = route(&scope.request).filter(|_| attribute.presence != Presence::Computed);
        let mut read = route(&scope.reply)
            .filter(|_| !attribute.unreturned && (!attribute.sensitive || attribute.presence == Presence::Computed));
        let main = if attribute.presence == Presence::Computed { &read } else { &write };
        let go_type = leaf(main.as_ref().ok_or_else(|| Refusal::NoField(path.clone()))?).clone();

        let fits = |kind: &Kind, go_type: &GoType| fits(models, kind, go_type);
        let mut kind = match &attribute.role {
            Role::Identity(block) => {
                let types = [write.as_deref().map(leaf), read.as_deref().map(leaf)];
                let name = format!("{}{}", scope.name, attribute.name.to_upper_camel_case());
                let mut identity =
                    Identity::new(models, name, block, types).ok_or_else(|| Refusal::IdentityType(go_type.clone()))?;
                if self.overrides.identity.is_some_and(|model| !identity.restrict(model)) {
                    self.warnings.push(Warning::FewerIdentities(go_type));
                }
                Kind::Identity(Box::new(identity))
            }
            _ => match self
                .nested(&attribute, scope, &write, &read)?
                .or_else(|| simple(&attribute).filter(|kind| fits(kind, &go_type)))
            {
                Some(kind) => kind,
                None if fits(&Kind::Json, &go_type) => {
                    if attribute.kind != Type::Json {
                        self.warnings.push(Warning::AsJson(path.clone(), go_type));
                    }
                    // One string stands for all that is inside it.
                    attribute.sensitive = self.holds(&attribute, |inner| inner.sensitive);
                    if self.holds(&attribute, |inner| inner.sensitive || inner.unreturned) && write.is_some() {
                        read = None;
                    }
                    (attribute.kind, attribute.validators, attribute.default) = (Type::Json, Vec::new(), None);
                    Kind::Json
                }
                None => return Err(Refusal::UnionItems(path)),
            },
        };
        read = read.filter(|route| fits(&kind, leaf(route)));
        if read.is_none() && write.is_none() {
            return Err(Refusal::UnreadableField(path));
        }
        if attribute.shared && write.is_some() {
            let is_at_top = scope.base.0.is_empty() && write.as_deref().is_some_and(|route| leaf(route).is_pointer());
            let (Kind::Block(block), true) = (&mut kind, is_at_top && read.is_some()) else {
                return Err(Refusal::SharedList(path));
            };
            block.shared_by = Some(identifier(block, &attribute).ok_or_else(|| Refusal::SharedList(path.clone()))?);
        }
        let mut field = Field { write, read, ..Field::new(attribute, kind) };
        if matches!(field.kind, Kind::Scalar(Scalar::String) | Kind::List(Scalar::String)) {
            field.format = Format::of(self.plan, models, self.ids, &field, &path);
        }
        field.is_filled = is_filled(self.plan, &field, &path);
        Ok(field)
    }

    fn key_setting(&self, attribute: Attribute, scope: &Scope) -> Result<Field, Refusal> {
        let path = joined(&scope.base, &attribute.path);
        let field = Key::setting(attribute)?;
        Ok(Field { is_filled: field.attribute.role == Role::Field && is_filled(self.plan, &field, &path), ..field })
    }

    /// Whether the attribute, or one inside it, is such a one.
    fn holds(&self, attribute: &Attribute, is_such: fn(&Attribute) -> bool) -> bool {
        let mut inside = attribute.kind.object().into_iter().flat_map(|inner| &self.plan[inner].attributes);
        is_such(attribute) || inside.any(|inner| self.holds(inner, is_such))
    }

    /// A block's own `ForceNew` covers only its coming and going, and its `Sensitive` hides nothing.
    fn hand_down(&self, attribute: &Attribute, block: &mut Block) {
        for field in &mut block.fields {
            field.attribute.force_new |= attribute.force_new;
            field.attribute.sensitive |= attribute.sensitive;
            let is_plain = field.attribute.role == Role::Field;
            field.is_filled |= is_plain && may_replace_unasked(self.plan, attribute) && may_be_chosen(field);
            if let Kind::Block(inner) | Kind::Key(inner, _) = &mut field.kind {
                self.hand_down(attribute, inner);
            }
        }
    }

    /// The block for an object or a list of them, if the SDK has structs there.
    fn nested(
        &mut self,
        attribute: &Attribute,
        scope: &Scope,
        write: &Option<Route>,
        read: &Option<Route>,
    ) -> Result<Option<Kind>, Refusal> {
        let (item, repeated) = match &attribute.kind {
            Type::List(item) => (&**item, true),
            other => (other, false),
        };
        let references = Object { attributes: vec![reference(attribute)], ..Object::default() };
        let object = match item {
            Type::Object(id) => &self.plan[*id],
            Type::Reference => &references,
            _ => return Ok(None),
        };
        let model = |route: &Option<Route>| {
            let item = match (leaf(route.as_ref()?).value(), repeated) {
                (GoType::Slice(item), true) if !item.is_pointer() => &**item,
                (single, false) => single,
                _ => return None,
            };
            scope.models.fields(item).map(|_| item.clone())
        };
        let (request, reply) = (model(write), model(read));
        if request.is_none() && (write.is_some() || reply.is_none()) {
            return Ok(None);
        }
        let inner = Scope {
            name: self.model_name(scope, attribute),
            base: attribute.inner_base(&scope.base),
            request,
            reply,
            ..*scope
        };
        let mut block = self.block(object, &inner, false, &[])?;
        block.repeated = repeated;
        self.hand_down(attribute, &mut block);
        let is_useful = if write.is_some() { block.arguments().next().is_some() } else { !block.fields.is_empty() };
        Ok(is_useful.then(|| Kind::Block(Box::new(block))))
    }

    fn key(&mut self, attribute: Attribute, key: &KeyBlock, scope: &Scope) -> Result<Field, Refusal> {
        let lacking = || Refusal::KeyField(joined(&scope.base, key.form.main_path()));
        let object = attribute.kind.object().ok_or_else(lacking)?;
        let inner = Scope { name: self.model_name(scope, &attribute), ..scope.clone() };
        let mut block = self.block(&self.plan[object], &inner, true, &[])?;
        block.repeated = !matches!(attribute.kind, Type::Object(_));
        if key.identity.as_ref().is_some_and(|identity| identity.by == IdentityBy::ClientId) {
            for field in block.fields.iter_mut().filter(|field| field.attribute.role == Role::KeyIdentity) {
                (field.attribute.name, field.go_name) =
                    ("identity_client_id".to_owned(), "IdentityClientId".to_owned());
            }
        }
        self.hand_down(&attribute, &mut block);
        if key.removal != KeyRemoval::Disable && !attribute.force_new && scope.base.0.contains(&Step::Item) {
            self.warnings.push(Warning::KeyInList(joined(&scope.base, key.form.main_path())));
        }
        let (key, dropped) = Key::new(scope.models, &mut block, key).ok_or_else(lacking)?;
        self.warnings.extend(dropped.into_iter().map(Warning::KeySettingLeftOut));
        let (write, read) = (Some(Route::new()), key.reply.as_ref().map(|_| Route::new()));
        Ok(Field { write, read, ..Field::new(attribute, Kind::Key(Box::new(block), Box::new(key))) })
    }

    fn model_name(&mut self, scope: &Scope, attribute: &Attribute) -> String {
        let mut name = format!("{}{}", scope.name, attribute.name.to_upper_camel_case());
        while !self.names.insert(name.clone()) {
            name.push_str("Block");
        }
        name
    }

    /// Keeps nested models from taking a name that something else in the Go package has.
    pub fn avoid(&mut self, names: impl IntoIterator<Item = String>) {
        self.names.extend(names);
    }
}

impl<'a> Scope<'a> {
    fn root(models: &'a Models, name: &str, roots: [Option<&GoType>; 2]) -> Self {
        let [request, reply] = roots.map(|root| root.map(|root| root.value().clone()));
        Self { models, name: name.to_owned(), base: PropertyPath::default(), request, reply }
    }
}

pub(super) fn joined(base: &PropertyPath, path: &PropertyPath) -> PropertyPath {
    PropertyPath([&base.0[..], &path.0[..]].concat())
}

/// The `id` of each item in a list of other resources.
fn reference(list: &Attribute) -> Attribute {
    let presence = if list.presence == Presence::Computed { Presence::Computed } else { Presence::Required };
    let id = Attribute::new("id", Type::String, presence, list.origin.clone());
    Attribute { path: PropertyPath(vec![Step::Field("id".into())]), validators: vec![Validator::ResourceId], ..id }
}

/// The one string that tells a list's items apart, provided that a reply's items can be sent back as they are.
fn identifier(block: &Block, list: &Attribute) -> Option<String> {
    let name = match &list.identified_by[..] {
        [] => "name",
        [only] => only,
        _ => return None,
    };
    let field = block.fields.iter().find(|field| field.name() == name && field.read.is_some())?;
    let is_text = matches!(field.write.as_deref(), Some([only]) if only.go_type.is_builtin("string"));
    (is_text && block.repeated && block.request == block.reply).then(|| name.to_owned())
}

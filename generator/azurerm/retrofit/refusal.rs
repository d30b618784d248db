//! Why a resource gets no patch, or its patch no test.

use std::fmt;

use miette::Report;
use thiserror::Error;

use super::requests::Fixed;
use crate::azurerm::checkout::Unmapped;
use crate::azurerm::sdk::GoType;
use crate::spec::model::{ApiVersion, PropertyPath, TypeName};

/// A line of the checkout.
#[derive(Debug, Clone)]
pub struct Line {
    pub file: String,
    pub number: usize,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

#[derive(Debug, Error)]
pub enum Refusal {
    // What the API and the SDK offer. A `package` is the SDK's.
    #[error("{0}")]
    Unmapped(Unmapped),
    #[error("its page says that it is frozen, so the provider takes no new features for it")]
    Frozen,
    #[error("the checkout does not vendor the models of {0}")]
    NoModels(String),
    #[error("{0}")]
    Unreadable(Report),
    #[error("{0} {1} has no `{2}`: `armsmith audit` tells what it has, and which version has more")]
    NotOffered(TypeName, ApiVersion, String),
    #[error("the project's `omit` leaves out `{0}`")]
    Omitted(PropertyPath),
    #[error("`{0}` is `shared` with other resources, whose items a patch would overwrite")]
    SharedList(PropertyPath),
    #[error("the identity of {0} is read-only, or of no shape that an `identity` block can have")]
    FixedIdentity(TypeName),
    #[error(
        "the key of {0} is in a variant or a list, or is held by another resource, so it needs an argument of your design"
    )]
    KeyNeedsDesign(TypeName),
    #[error(
        "`{0}` is a union, a map of objects or a nested key, or holds only JSON, so it needs an argument of your design"
    )]
    NeedsDesign(PropertyPath),
    #[error("the chosen `key_removal` can't be honoured: {0}")]
    KeyRemoval(&'static str),
    #[error("`{1}` can't have the default `{0}`")]
    BadDefault(String, String),
    #[error("in {package}, {cause}")]
    Field { package: String, cause: crate::azurerm::Refusal },
    #[error("the replies of {package} don't tell all of `{name}`")]
    NotReturned { package: String, name: String },
    #[error("the identity of {package} takes no user-assigned identities")]
    SystemIdentityOnly { package: String },
    #[error("the identity of {package} does not take both kinds, so its SDK package has to change first")]
    OneIdentityKind { package: String },
    #[error("the SDK's `{0}` takes no user-assigned identities")]
    UpdateTakesNoUserIdentity(GoType),
    #[error("the SDK's `{0}` has no place for the key's identity")]
    NoKeyIdentity(GoType),
    #[error("its replies have no identity at the top")]
    NestedIdentity,
    #[error("it first needs `{0}`, and {1}")]
    Needs(String, Box<Self>),

    // The resource's schema and typed model.
    #[error("its schema is no map literal")]
    NoSchema,
    #[error("it has no block `{0}` that can be added to")]
    NoBlock(String),
    #[error("its schema has a `{0}` already: give another with `--name`")]
    ArgumentTaken(String),
    #[error("its model has a field `{0}` already: give another with `--name`")]
    FieldTaken(String),
    #[error("its set has a hash function of its own, at {0}, that can't be made to see it change")]
    Hashed(Line),
    #[error("it has no argument for `{0}` to give values to")]
    NoArgument(PropertyPath),
    #[error("several arguments take values for `{0}`: choose one of {1} with `--name`")]
    SeveralArguments(PropertyPath, String),
    #[error("requests have no `{0}`, so it can only be exported")]
    OnlyExported(PropertyPath),
    #[error("the values of `{0}` are not in a list")]
    NoValueList(String),
    #[error("the values of `{0}` are translated on their way to Azure")]
    Translated(String),
    #[error("it has no key: add one with `--feature cmk`")]
    NoKey,
    #[error("it has keys in several blocks")]
    SeveralKeyBlocks,
    #[error("its key is in a block inside another")]
    NestedKey,
    #[error("its `identity` is not from `commonschema`")]
    CustomIdentity,
    #[error("{at} uses the model's old `{field}` too")]
    OldFieldInUse { at: Line, field: String },

    // Its functions.
    #[error("its {0} sends no PUT or PATCH that can carry it, as far as can be told")]
    NoWrite(&'static str),
    #[error("its read sends no GET of it, as far as can be told")]
    NoRead,
    #[error("the function at {0} has no `ResourceData`, or returns more than an error")]
    Signature(Line),
    #[error("no function makes the SDK's struct for it from `{0}`")]
    UnclearExpand(String),
    #[error("its read has no place where the SDK's struct for it becomes {}", state_of(.0))]
    UnclearRead(String),
    #[error("`{0}` is secret or not returned, and what flattens `{1}` can't keep it from the configuration")]
    CannotKeep(String, String),
    #[error("`{0}` would default to true though replies lack it: give it the API's sense with `--name`")]
    UnreadDefault(String),
    #[error("`{0}` has to be ForceNew, since {1}")]
    CannotUpdate(String, Fixed),
    #[error("the code sets it by itself, at {0}")]
    SetByCode(Line),
    #[error("the request at {0} has no one variable for its body")]
    BodyNotVariable(Line),
    #[error("the request at {request} is sent under a condition, at line {condition}")]
    Conditional { request: Line, condition: usize },
    #[error("the PATCH at {0} may lack the key when only its identity changes")]
    PatchMayLackKey(Line),
    #[error("the function at {0} does not convert the identity by one plain call")]
    UnclearConversion(Line),
    #[error("the identity at {0} comes from neither the model nor the schema")]
    IdentityNotFromConfig(Line),
    #[error("the identity at {0} is not the reply's")]
    IdentityNotFromReply(Line),
    #[error("`err` is first declared at {0}, after the identity")]
    LateErr(Line),
    #[error("its ID is not made from its arguments alone, at {0}")]
    UnclearId(Line),
    #[error("its create sets no ID that a data source could make")]
    NoId,
    #[error("it is no plain copy of a property of the reply")]
    NothingToExport,
    #[error("none of its arguments is a plain copy of a property of the reply, so it would have no attribute")]
    NoAttributes,

    // What it shares.
    #[error("it shares code with {0}")]
    SharedCode(String),
    #[error("it shares code with {0}, where {1}")]
    SharedWith(String, Box<Self>),
    #[error("the function at {0} is also used for a block that can't be told")]
    Untraced(Line),
    #[error("the block's model is in another package than {0}")]
    ModelElsewhere(Line),

    // The edited files.
    #[error("{0} does not parse")]
    Syntax(String),
    #[error("in {folder}, the name `{name}` is taken")]
    NameTaken { folder: String, name: String },
    #[error("in {}, `{name}` is not {package} at line {}", at.file, at.number)]
    PackageHidden { at: Line, name: String, package: String },
    #[error("there is a {0} already")]
    FileTaken(String),
    #[error("{0} has no list to register it in")]
    NoRegistration(String),
    #[error("there is no {0}")]
    NoTestFile(String),
    #[error("{0} has no plain configuration to start from")]
    NoPlainConfiguration(String),
}

/// `block` is empty for the top of the schema.
fn state_of(block: &str) -> String {
    if block.is_empty() { "state".to_owned() } else { format!("`{block}`") }
}

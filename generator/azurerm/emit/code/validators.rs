//! The `ValidateFunc` of an argument.

use std::sync::LazyLock;

use regex::Regex;

use super::Package;
use super::key::version_type;
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Format, Key, Scalar};
use crate::plan::{Role, Validator};

/// For a scalar, or for each item of a collection. `key` is the key whose block the field is in.
pub fn of(package: &Package, field: &Field, scalar: Scalar, key: Option<&Key>) -> Option<Expr> {
    let named = field.write.as_deref().and_then(|route| route.last()?.go_type.element().local());
    Some(match (&field.attribute.role, key, named.filter(|name| package.models.enums.contains_key(*name))) {
        (Role::KeyUrl, Some(key), _) => {
            call!("keyvault.ValidateNestedItemID", version_type(key), "keyvault.NestedItemTypeKey")
        }
        (Role::KeyIdentity, ..) if field.is_client_id() => "validation.IsUUID".into(),
        (Role::KeyIdentity, ..) => "commonids.ValidateUserAssignedIdentityID".into(),
        (_, _, Some(name)) => enumeration(package, name),
        _ if field.format == Format::Json && !field.attribute.validators.is_empty() => {
            call!("validation.All", formatted(&field.format)?, text(&field.attribute.validators))
        }
        _ if scalar == Scalar::String => formatted(&field.format).unwrap_or_else(|| text(&field.attribute.validators)),
        _ => numeric(&field.attribute.validators, scalar)?,
    })
}

fn formatted(format: &Format) -> Option<Expr> {
    let name = match format {
        Format::Text | Format::Caseless | Format::Region | Format::EdgeZone => return None,
        Format::ResourceId => "azure.ValidateResourceID",
        Format::Id(id) => &id.validate,
        Format::Uuid => "validation.IsUUID",
        Format::Time => "validation.IsRFC3339Time",
        Format::Duration => "azValidate.ISO8601Duration",
        Format::Base64 => "validation.StringIsBase64",
        Format::Email => "validation.IsEmailAddress",
        Format::Ipv4 => "validation.IsIPv4Address",
        Format::Json => "validation.StringIsJSON",
    };
    Some(name.into())
}

/// The `DiffSuppressFunc` that knows the spellings in which Azure may return a value.
pub fn same_meaning(format: &Format) -> Option<&'static str> {
    match format {
        // Parsing an ID mends its fixed segments, but Azure also returns the names in it in another case.
        Format::Caseless | Format::ResourceId | Format::Id(_) | Format::Uuid => Some("suppress.CaseDifference"),
        Format::Region | Format::EdgeZone => Some("location.DiffSuppressFunc"),
        Format::Json => Some("pluginsdk.SuppressJsonDiff"),
        Format::Time => Some("suppress.RFC3339Time"),
        Format::Text | Format::Duration | Format::Base64 | Format::Email | Format::Ipv4 => None,
    }
}

/// For the SDK's enum of this name.
pub fn enumeration(package: &Package, name: &str) -> Expr {
    let own = package.name(name);
    call!("validation.StringInSlice", call!(Name { name: format!("PossibleValuesFor{}", own.name), ..own }), false)
}

pub fn text(validators: &[Validator]) -> Expr {
    const LONGEST: u64 = i32::MAX as u64;
    let (mut least, mut most, mut checks) = (1, None, Vec::new());
    for validator in validators {
        match validator {
            Validator::OneOf(values) | Validator::KnownValues(values) => {
                let values = Type::named("string").slice().literal(Layout::Inline, values.iter().map(string));
                return call!("validation.StringInSlice", values, false);
            }
            Validator::Pattern(pattern) if go_accepts(pattern) => {
                let pattern = call!("regexp.MustCompile", Expr::RawString(pattern.clone()));
                checks.push(call!("validation.StringMatch", pattern, string("")));
            }
            Validator::MinLength(length @ 1..LONGEST) => least = *length,
            Validator::MaxLength(length @ 1..LONGEST) => most = Some(length),
            _ => {}
        }
    }
    checks.extend(most.map(|most| call!("validation.StringLenBetween", number(least), number(most))));
    match checks.len() {
        0 => "validation.StringIsNotEmpty".into(),
        1 => checks.remove(0),
        _ => Expr::Call(Box::new("validation.All".into()), checks.into_iter().map(Into::into).collect(), Layout::Lines),
    }
}

/// Whether Go's `regexp` compiles a pattern. It has no look-around, few escapes, and repeats of at most 1000.
fn go_accepts(pattern: &str) -> bool {
    static DOUBTFUL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[^ -~]|\\[^dDsSwW[:punct:] ]|\d{4,}[,}]|\(\?[^:]|\[\^?\]|\[\[|\{\s*,|[*+?}][*+{]|\}.*\)\{")
            .expect("the pattern is valid")
    });
    !DOUBTFUL.is_match(pattern) && Regex::new(pattern).is_ok()
}

fn numeric(validators: &[Validator], scalar: Scalar) -> Option<Expr> {
    // The provider builds for 32-bit systems too.
    let fits = |number: &&serde_json::Number| {
        scalar == Scalar::Float || number.as_i64().is_some_and(|whole| i32::try_from(whole).is_ok())
    };
    let (mut least, mut most) = (None, None);
    for validator in validators {
        match validator {
            Validator::OneOfNumbers(values) if scalar == Scalar::Int && values.iter().all(|value| fits(&value)) => {
                let values = Type::named("int").slice().literal(Layout::Inline, values.iter().map(number));
                return Some(call!("validation.IntInSlice", values));
            }
            Validator::Minimum(number) => least = Some(number).filter(fits),
            Validator::Maximum(number) => most = Some(number).filter(fits),
            _ => {}
        }
    }
    let kind = if scalar == Scalar::Float { "Float" } else { "Int" };
    match (least.map(number), most.map(number)) {
        (Some(least), Some(most)) => Some(call!(format!("validation.{kind}Between"), least, most)),
        (Some(least), None) => Some(call!(format!("validation.{kind}AtLeast"), least)),
        (None, Some(most)) if scalar == Scalar::Int => Some(call!("validation.IntAtMost", most)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_that_go_would_panic_on_is_left_out() {
        assert!(go_accepts(r"^[-\w\._\(\)]{3,24}$"));
        for pattern in [r"^(?!a).*$", r"^\u0041$", "^a{1,1024}$", "^(a{100}){100}$", "a\nb"] {
            assert!(!go_accepts(pattern), "{pattern}");
        }
    }
}

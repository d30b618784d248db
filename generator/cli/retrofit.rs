use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::eprintln;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use miette::{Result, bail};
use serde::de::DeserializeOwned;

use super::globals::Globals;
use super::upgrade::Moves;
use crate::azurerm::checkout::Checkout;
use crate::azurerm::retrofit::{self, Choices, Inputs, Outcome, Patch, Wish};
use crate::azurerm::upgrade::Target;
use crate::knowledge::detect::IdentityModel;
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::report::{self, one_line};
use crate::spec::model::PropertyPath;

/// What Terraform keeps for itself.
const RESERVED: [&str; 9] =
    ["connection", "count", "depends_on", "for_each", "id", "lifecycle", "provider", "provisioner", "timeouts"];

/// Print a patch that adds a property, an identity, a key or a data source to resources of terraform-provider-azurerm
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith retrofit azurerm_eventgrid_topic --provider . --property properties.dataResidencyBoundary | git apply
  armsmith retrofit azurerm_healthbot --provider . --feature identity --specs ../specs | git apply
  armsmith retrofit azurerm_kubernetes_cluster --provider . --to latest --write
  armsmith retrofit azurerm_dev_center --provider . --feature cmk --key-version required --write")]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct Args {
    /// Hand-written resources, such as azurerm_healthbot
    #[arg(required = true, value_name = "TERRAFORM_RESOURCE")]
    resources: Vec<String>,

    /// A checkout of terraform-provider-azurerm
    #[arg(long, value_name = "DIR")]
    provider: PathBuf,

    /// Add this feature
    #[arg(long, group = "change", value_parser = features())]
    feature: Option<Wish>,

    /// Add this property of the API, or the values that its enum lacks; may be repeated
    #[arg(long, group = "change", value_name = "PATH", value_parser = property)]
    property: Vec<PropertyPath>,

    /// Move to this API version first, or with `latest` to the newest stable one that the pinned SDK has
    #[arg(long, group = "change", value_name = "VERSION")]
    to: Option<Target>,

    /// Change the checkout instead of printing a patch
    #[arg(long)]
    write: bool,

    #[command(flatten)]
    known: Known,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What the specs can't tell")]
struct Known {
    /// The name of the new argument or block, or of the argument that gets `--value`
    #[arg(long, value_parser = name)]
    name: Option<String>,

    /// Whether a change of it replaces the resource
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    force_new: Option<bool>,

    /// The value that it has when it is left out
    #[arg(long, value_name = "VALUE", requires = "property", allow_hyphen_values = true)]
    default: Option<String>,

    /// A value to add to the property's enum, in place of all that it lacks; may be repeated
    #[arg(long, requires = "property", conflicts_with_all = ["default", "read_only", "force_new"])]
    value: Vec<String>,

    /// Export the property, since only Azure sets it
    #[arg(long, requires = "property", conflicts_with_all = ["default", "force_new"])]
    read_only: bool,

    /// Whether a key's URL has a version
    #[arg(long, value_name = "RULE", value_parser = one_of::<KeyVersion>(&["any", "required", "forbidden"]))]
    key_version: Option<KeyVersion>,

    /// What removing a key does
    #[arg(long, value_name = "RULE", value_parser = one_of::<KeyRemoval>(&["disable", "replace", "forbidden"]))]
    key_removal: Option<KeyRemoval>,

    /// The kinds of identity that the service takes
    #[arg(long, value_name = "KINDS")]
    #[arg(value_parser = one_of::<IdentityModel>(&["system", "user", "system_or_user", "system_and_user"]))]
    identity: Option<IdentityModel>,
}

fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn features() -> impl TypedValueParser<Value = Wish> {
    let names = PossibleValuesParser::new(["identity", "user_assigned_identity", "cmk", "cmk_identity", "data_source"]);
    names.map(|name| serde_json::from_value(name.into()).map_or(Wish::DataSource, Wish::Feature))
}

fn property(text: &str) -> Result<PropertyPath, &'static str> {
    let path = PropertyPath::parse(text);
    let is_property = path.fields().any(|name| name != "properties") && !text.contains(char::is_whitespace);
    if is_property { Ok(path) } else { Err("expected a property's path, such as `properties.minimumTlsVersion`") }
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    match text.starts_with(|first: char| first.is_ascii_lowercase()) && text.split('_').all(is_word) {
        true if RESERVED.contains(&text) => Err("Terraform keeps that name for itself"),
        true => Ok(text.to_owned()),
        false => Err("expected a name such as `minimum_tls_version`"),
    }
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let wishes = self.wishes()?;
        let checkout = Checkout::open(&self.provider)?;
        let checkout = if wishes.iter().any(Wish::needs_code) { checkout.with_code() } else { checkout };
        // A move alone needs no specs.
        let (specs, knowledge) = (wishes.first().map(|_| globals.open_specs()).transpose()?, globals.knowledge()?);
        let mut patch = Patch::open(&self.provider, self.write)?;
        let moves = self.to.as_ref().map(|to| Moves::start(&checkout, &self.resources, to, &mut patch)).transpose()?;
        let stopped = moves.as_ref().map_or(&[][..], |moves| &moves.stopped);
        let mut is_whole = stopped.is_empty();
        if let Some(specs) = &specs {
            let inputs = Inputs { checkout: &checkout, specs, knowledge: &knowledge };
            let names = self.resources.iter().unique().filter(|name| !stopped.contains(name));
            is_whole &= self.add(&inputs, names, &wishes, &mut patch)?;
        }
        let is_decided = moves.map_or(Ok(true), |moves| moves.finish(&mut patch))?;
        match (self.write, is_whole) {
            (false, _) => report::print(&patch.diff()?)?,
            (true, true) => patch.write()?,
            (true, false) => eprintln!("Nothing was written, since `--write` makes every change or none"),
        }
        Ok(ExitCode::from(if is_whole { u8::from(!is_decided) } else { 2 }))
    }

    /// A data source comes last.
    fn wishes(&self) -> Result<Vec<Wish>> {
        let properties = self.property.iter().cloned().map(Wish::Property);
        let wishes = self.feature.iter().cloned().chain(properties).unique();
        let wishes = wishes.sorted_by_key(|wish| *wish == Wish::DataSource).collect_vec();
        let is_named = |wish: &Wish| matches!(wish, Wish::Property(_)) || wish.to_string().starts_with("cmk");
        let Known { name, default, value, .. } = &self.known;
        if (name.is_some() || default.is_some() || !value.is_empty())
            && !matches!(&wishes[..], [only] if is_named(only))
        {
            bail!(
                help = "Run it once for each, with `--write`.",
                "`--name`, `--default` and `--value` are for one change"
            );
        }
        Ok(wishes)
    }

    /// Returns whether nothing was refused.
    fn add<'n>(
        &self,
        inputs: &Inputs,
        names: impl Iterator<Item = &'n String>,
        wishes: &[Wish],
        patch: &mut Patch,
    ) -> Result<bool> {
        let Known { ref name, force_new, ref default, ref value, read_only, key_version, key_removal, identity } =
            self.known;
        let (name, default, values) = (name.clone(), default.clone(), value.clone());
        let choices = Choices { name, force_new, default, values, read_only, key_version, key_removal, identity };
        let (mut is_whole, mut done) = (true, HashSet::new());
        for (name, wish) in names.cartesian_product(wishes) {
            if done.contains(&(name.clone(), wish)) {
                eprintln!("{name} gets `{wish}` through the code that it shares");
                continue;
            }
            let notes = match retrofit::retrofit(inputs, name, wish, &choices, patch)? {
                Outcome::Present { notes } => {
                    eprintln!("{name} has `{wish}` already: nothing to do");
                    notes
                }
                Outcome::Patched { notes, resources } => {
                    eprintln!("{name} gets `{wish}`");
                    done.extend(resources.into_iter().map(|name| (name, wish)));
                    notes
                }
                Outcome::Stopped { cause, fragments } => {
                    is_whole = false;
                    eprintln!("{name} does not get `{wish}`: {}", one_line(&cause.to_string()));
                    fragments.iter().for_each(|it| eprintln!("\n// {}:\n{}", it.place, it.formatted()));
                    Vec::new()
                }
            };
            notes.iter().for_each(|note| eprintln!("  note: {}", one_line(note)));
        }
        Ok(is_whole)
    }
}

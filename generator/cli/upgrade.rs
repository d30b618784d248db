//! What `retrofit --to` says of its moves.

use anstream::eprintln;
use itertools::Itertools;
use miette::Result;

use crate::azurerm::checkout::Checkout;
use crate::azurerm::retrofit::Patch;
use crate::azurerm::upgrade::{Outcome, Target, Upgrade};
use crate::report;

pub struct Moves {
    upgrade: Upgrade,
    /// The resources that could not be moved.
    pub stopped: Vec<String>,
    any: bool,
}

impl Moves {
    pub fn start(checkout: &Checkout, names: &[String], to: &Target, patch: &mut Patch) -> Result<Self> {
        let resources: Vec<_> = names.iter().unique().map(|name| checkout.resource(name)).try_collect()?;
        let mut moves = Self { upgrade: Upgrade::new(checkout)?, stopped: Vec::new(), any: false };
        for resource in &resources {
            let name = &resource.name;
            match moves.upgrade.start(resource, &resources, to, patch)? {
                Outcome::Present(version) => eprintln!("{name} uses {version} already: nothing to move"),
                Outcome::Along => {}
                Outcome::Moved { from, to, others } => {
                    moves.any = true;
                    match from == to {
                        true => eprintln!("{name} moves to go-azure-sdk, and stays at {to}"),
                        false => eprintln!("{name} moves from {from} to {to}"),
                    }
                    if !others.is_empty() {
                        eprintln!("  and with its client: {}", others.join(", "));
                    }
                    if to.has_preview_suffix() {
                        eprintln!(
                            "  note: the provider's linter refuses a preview that its `exceptions.yml` doesn't list"
                        );
                    }
                }
                Outcome::Stopped(cause) => {
                    moves.stopped.push(name.clone());
                    eprintln!("{name} is unchanged: {}", report::one_line(&cause.to_string()));
                }
            }
        }
        Ok(moves)
    }

    /// Whether nothing is left to decide.
    pub fn finish(self, patch: &mut Patch) -> Result<bool> {
        let (undecided, notes): (Vec<_>, Vec<_>) = self.upgrade.finish(patch)?.into_iter().partition(|it| it.undecided);
        for (heading, places) in [("Worth a look", &notes), ("Left for you to decide", &undecided)] {
            if !places.is_empty() {
                eprintln!("\n{heading}, by the lines of the patched files:");
                places.iter().for_each(|place| eprintln!("  {}", report::one_line(&place.to_string())));
            }
        }
        if self.any && patch.root().join("vendor").is_dir() {
            eprintln!("\nOnce the checkout is patched, run `go mod vendor` in it");
        }
        Ok(undecided.is_empty())
    }
}

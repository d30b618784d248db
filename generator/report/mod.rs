//! Output formats. A command hands over its JSON and a [`View`]; this stage knows no other.

mod csv;
mod gate;
mod github;
mod markdown;
mod output;
mod sarif;
mod text;
mod view;

pub use gate::{GateArgs, Graded, Verdict, fingerprint};
pub use output::{FindingsOutput, FullOutput, PlainOutput, TableOutput, print};
pub use text::one_line;
pub use view::{Block, Excerpt, Finding, Level, Place, Rule, Table, View, count};

mod atomic;
mod checkout;
mod config;
mod conform;
mod detect;
mod emit;
mod gaps;
mod golang;
mod lock;
mod model;
mod plan;
mod report;
mod source;

fn main() {}

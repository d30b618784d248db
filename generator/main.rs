mod atomic;
mod conform;
mod detect;
mod gaps;
mod golang;
mod model;
mod source;
mod report;

fn main() {}

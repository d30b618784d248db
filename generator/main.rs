mod atomic;
mod conform;
mod detect;
mod golang;
mod model;
mod source;
mod report;

fn main() {}

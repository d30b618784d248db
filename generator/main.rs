mod atomic;
mod conform;
mod detect;
mod golang;
mod model;
mod report;

fn main() {}

mod atomic;
mod detect;
mod golang;
mod model;
mod report;

fn main() {}

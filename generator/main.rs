mod atomic;
mod detect;
mod model;
mod report;

fn main() {}

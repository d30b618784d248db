mod detect;
mod model;

fn main() {}

//! Tells the tests which corpora and tools this machine has, so that those without report themselves as ignored.

use std::env;
use std::path::Path;

fn main() {
    // These are embedded in the binary, and the compiler doesn't notice files added to them.
    for folder in ["specs", "runtime"].into_iter().filter(|folder| Path::new(folder).exists()) {
        println!("cargo::rerun-if-changed={folder}");
    }
    let require_all = is_set("ARMSMITH_REQUIRE_ALL");
    let has_corpus = ["ARMSMITH_CORPUS", "ARMSMITH_CORPUS_2023", "ARMSMITH_KEYS"].map(is_set) == [true; 3];
    let programs =
        ["terraform", "tofu", "go", "chromium", "actionlint", "jq"].map(|name| (name, which::which(name).is_ok()));
    for (name, present) in programs.into_iter().chain([("corpus", has_corpus), ("python", is_set("ARMSMITH_PYTHON"))]) {
        println!("cargo::rustc-check-cfg=cfg(has_{name})");
        if present || require_all {
            println!("cargo::rustc-cfg=has_{name}");
        }
    }
}

fn is_set(variable: &str) -> bool {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

//! Times whole commands on a snapshot of Azure's specs, each as a ratio to the parse floor of the same run.
//!
//! `cargo bench` runs every case, and `cargo bench -- scan` those whose name holds the word. It needs
//! `ARMSMITH_CORPUS` and `ARMSMITH_CORPUS_2023`; with `ARMSMITH_AZURERM`, a provider checkout, it also times `audit`.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use rayon::prelude::*;
use serde_json::Value;
use support::{armsmith, corpus, corpus_2023, run};
use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

const ROUNDS: usize = 3;

const FIVE_TYPES: [&str; 5] = [
    "Microsoft.EventHub/namespaces",
    "Microsoft.ContainerService/managedClusters",
    "Microsoft.Cdn/profiles",
    "Microsoft.KeyVault/vaults",
    "Microsoft.Storage/storageAccounts",
];

const SCAN: [&str; 6] = ["scan", "--all-versions", "--format", "json", "--specs", "."];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_bytes: u64,
}

struct Bench {
    floor: f64,
    filter: Option<String>,
}

fn main() {
    let (new, old) = (corpus(), corpus_2023());
    let (new_source, old_source) = (new.to_str().unwrap(), old.to_str().unwrap());
    let files = swagger_files(&new);
    let floor = fastest(|| parse_all(&files)).seconds;
    println!("parse floor: {} files in {floor:.2} s on {} cores\n", files.len(), rayon::current_num_threads());
    println!("{:44} {:>8} {:>7} {:>7} {:>9}", "work", "seconds", "ratio", "target", "peak MiB");
    let bench = Bench { floor, filter: std::env::args().skip(1).find(|argument| !argument.starts_with('-')) };

    bench.case("scan --all-versions", 2.0, || fastest(|| time(&new, &SCAN)));
    for name in [FIVE_TYPES[0], "Microsoft.Network/virtualNetworks"] {
        let explain = ["explain", name, "--specs", "."];
        bench.case(&format!("explain {name}"), 0.25, || fastest(|| time(&new, &explain)));
    }
    bench.case("regen --check, five resources", 0.1, || {
        let project = generated_project(new_source, &FIVE_TYPES);
        fastest(|| time(project.path(), &["regen", "--check"]))
    });
    bench.case("gaps --all-versions", 5.0, || {
        fastest(|| time(&new, &["gaps", "--all-versions", "--format", "json", "--specs", "."]))
    });
    bench.case("drift --all, 2023 to 2025", 4.0, || {
        fastest(|| time(&new, &["drift", "--all", "--format", "json", "--specs", old_source, "--against", new_source]))
    });
    bench.case("drift, five resources", 0.25, || {
        let project = generated_project(old_source, &FIVE_TYPES);
        fastest(|| time(project.path(), &["drift", "--against", new_source]))
    });
    if let Ok(provider) = std::env::var("ARMSMITH_AZURERM") {
        let audit = ["audit", "--provider", &provider, "--format", "json", "--specs", "."];
        bench.case("audit", 4.0, || fastest(|| time(&new, &audit)));
    }
    bench.case("regen, all types, into an empty folder", 10.0, || {
        time(project(new_source, &["--all"]).path(), &["regen"])
    });
    bench.scaling(&new, &files);
}

impl Bench {
    fn is_wanted(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|word| name.contains(word))
    }

    fn case(&self, name: &str, target: f64, measure: impl FnOnce() -> Cost) {
        if self.is_wanted(name) {
            print_row(name, measure(), self.floor, target);
        }
    }

    /// Its ratio is to the same scan of one copy.
    fn scaling(&self, snapshot: &Path, files: &[PathBuf]) {
        let name = "ten copies of the specs, to one copy";
        if self.is_wanted(name) {
            // Hard links need the same file system.
            let copies = TempDir::new_in(snapshot.parent().unwrap()).unwrap();
            for (copy, file) in (0..10).flat_map(|copy| files.iter().map(move |file| (copy, file))) {
                let link = copies.path().join(copy.to_string()).join(file.strip_prefix(snapshot).unwrap());
                fs::create_dir_all(link.parent().unwrap()).unwrap();
                fs::hard_link(file, link).unwrap();
            }
            let one = fastest(|| time(&copies.path().join("0"), &SCAN));
            print_row(name, time(copies.path(), &SCAN), one.seconds, 11.0);
        }
    }
}

fn print_row(name: &str, cost: Cost, unit: f64, target: f64) {
    let ratio = cost.seconds / unit;
    let verdict = if ratio > target { "  over" } else { "" };
    println!("{name:44} {:8.2} {ratio:7.2} {target:7.2} {:9}{verdict}", cost.seconds, cost.peak_bytes >> 20);
}

fn swagger_files(snapshot: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(snapshot).into_iter().filter_entry(|entry| entry.file_name() != "examples");
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

fn parse_all(files: &[PathBuf]) -> Cost {
    let start = Instant::now();
    files.par_iter().for_each(|file| {
        std::hint::black_box(serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap());
    });
    Cost { seconds: start.elapsed().as_secs_f64(), peak_bytes: 0 }
}

fn fastest(measure: impl Fn() -> Cost) -> Cost {
    (0..ROUNDS).map(|_| measure()).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

fn time(folder: &Path, arguments: &[&str]) -> Cost {
    let start = Instant::now();
    let child = armsmith(folder).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let used = child.wait4().unwrap();
    assert!(matches!(used.status.code(), Some(0 | 1)), "armsmith {arguments:?} failed");
    Cost { seconds: start.elapsed().as_secs_f64(), peak_bytes: used.rusage.maxrss }
}

fn project(source: &str, additions: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    run(armsmith(folder.path()).args(["init", "--specs", source])).exits(0);
    run(armsmith(folder.path()).arg("add").args(additions)).exits(0);
    folder
}

fn generated_project(source: &str, types: &[&str]) -> TempDir {
    let folder = project(source, types);
    run(armsmith(folder.path()).arg("regen")).exits(0);
    folder
}

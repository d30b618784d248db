//! Times whole commands on a snapshot of Azure's specs, each as a ratio to the parse floor of the same run.
//!
//! `cargo bench` runs every case, and `cargo bench -- scan` those whose name holds the word. It needs
//! `ARMSMITH_CORPUS` and `ARMSMITH_CORPUS_2023`; with `ARMSMITH_AZURERM`, a provider checkout, it also times `audit`
//! and `learn`.
//! It fails if a ratio is over its target by more than the noise.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

const ROUNDS: usize = 3;

/// Ratios vary by up to this share between runs.
const NOISE: f64 = 0.25;

const FIVE_TYPES: [&str; 5] = [
    "Microsoft.EventHub/namespaces",
    "Microsoft.ContainerService/managedClusters",
    "Microsoft.Cdn/profiles",
    "Microsoft.KeyVault/vaults",
    "Microsoft.Storage/storageAccounts",
];

/// An ordinary type, and those of the namespaces with the most text to read.
const EXPLAINED_TYPES: [&str; 4] = [
    "Microsoft.EventHub/namespaces",
    "Microsoft.Resources/resourceGroups",
    "Microsoft.Compute/virtualMachines",
    "Microsoft.Network/virtualNetworks",
];

const SCAN: [&str; 6] = ["scan", "--all-versions", "--format", "json", "--specs", "."];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_bytes: u64,
}

struct Bench {
    files: Vec<PathBuf>,
    filter: Option<String>,
    /// Whether each case that has run is within its target and the noise.
    passed: Vec<bool>,
}

fn main() -> ExitCode {
    let [new, old] = ["ARMSMITH_CORPUS", "ARMSMITH_CORPUS_2023"].map(snapshot);
    let (new_source, old_source) = (new.to_str().unwrap(), old.to_str().unwrap());
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut bench = Bench { files: swagger_files(&new), filter, passed: Vec::new() };
    println!("parse floor: {} files on {} cores\n", bench.files.len(), rayon::current_num_threads());
    println!("{:44} {:>8} {:>7} {:>7} {:>7} {:>9}", "work", "seconds", "floor", "ratio", "target", "peak MiB");

    bench.case("scan --all-versions", 1.25, || time(&new, &SCAN));
    for name in EXPLAINED_TYPES {
        bench.case(&format!("explain {name}"), 0.25, || time(&new, &["explain", name, "--specs", "."]));
    }
    let current = LazyCell::new(|| generated_project(new_source, &FIVE_TYPES));
    bench.case("regen --check, five resources", 0.1, || time(current.path(), &["regen", "--check"]));
    bench.case("gaps --all-versions", 3.5, || {
        time(&new, &["gaps", "--all-versions", "--format", "json", "--specs", "."])
    });
    bench.case("drift --all, 2023 to 2025", 2.5, || {
        time(&new, &["drift", "--all", "--format", "json", "--specs", old_source, "--against", new_source])
    });
    let outdated = LazyCell::new(|| generated_project(old_source, &FIVE_TYPES));
    bench.case("drift, five resources", 0.25, || time(outdated.path(), &["drift", "--against", new_source]));
    if let Ok(provider) = std::env::var("ARMSMITH_AZURERM") {
        bench
            .case("audit", 4.0, || time(&new, &["audit", "--provider", &provider, "--format", "json", "--specs", "."]));
        let features = "identity,user_assigned_identity,cmk,cmk_identity,property,enum_value,data_source";
        bench.case("audit, all features", 6.0, || {
            time(&new, &["audit", "--provider", &provider, "--feature", features, "--format", "json", "--specs", "."])
        });
        // The provider's two largest resources, and one of its largest service.
        for (resource, path) in [
            ("azurerm_kubernetes_cluster", "properties.agentPoolProfiles[].messageOfTheDay"),
            ("azurerm_linux_web_app", "properties.siteConfig.documentRoot"),
            ("azurerm_virtual_network", "properties.enableVmProtection"),
        ] {
            let flags = ["--provider", &provider, "--property", path, "--force-new", "--specs", "."];
            bench.case(&format!("retrofit {resource}"), 1.0, || {
                time(&new, &[&["retrofit", resource], &flags[..]].concat())
            });
        }
        bench.case("retrofit --to", 2.0, || {
            time(&new, &["retrofit", "azurerm_mssql_server", "--provider", &provider, "--to", "latest"])
        });
        let folder = TempDir::new().expect("a temporary folder");
        bench.case("learn --provider", 6.0, || {
            time(folder.path(), &["learn", "--provider", &provider, "--output", "facts.tsv"])
        });
    }
    bench.case("regen, all types, into an empty folder", 5.0, || {
        time(project(new_source, &["--all"]).path(), &["regen"])
    });
    bench.scaling(&new);

    assert!(!bench.passed.is_empty(), "no case has that word in its name");
    if bench.passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

impl Bench {
    fn is_wanted(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|word| name.contains(word))
    }

    /// A shared machine's speed wanders, so each round has a floor of its own. The median ratio counts.
    fn case(&mut self, name: &str, target: f64, measure: impl Fn() -> Cost) {
        if self.is_wanted(name) {
            // The floor's files are in the page cache by then, so the command's must be too.
            measure();
            let mut rounds: [_; ROUNDS] = std::array::from_fn(|_| (measure(), parse_all(&self.files)));
            rounds.sort_by(|a, b| (a.0.seconds / a.1).total_cmp(&(b.0.seconds / b.1)));
            let (cost, floor) = rounds[ROUNDS / 2];
            self.record(name, cost, floor, target);
        }
    }

    /// Its floor is the same scan of one copy, before and after.
    fn scaling(&mut self, snapshot: &Path) {
        let name = "ten copies of the specs, to one copy";
        if self.is_wanted(name) {
            // Hard links need the same file system.
            let copies = TempDir::new_in(snapshot.parent().unwrap()).unwrap();
            for (copy, file) in (0..10).flat_map(|copy| self.files.iter().map(move |file| (copy, file))) {
                let link = copies.path().join(copy.to_string()).join(file.strip_prefix(snapshot).unwrap());
                fs::create_dir_all(link.parent().unwrap()).unwrap();
                fs::hard_link(file, link).unwrap();
            }
            let one = || time(&copies.path().join("0"), &SCAN).seconds;
            let (before, ten, after) = (one(), time(copies.path(), &SCAN), one());
            self.record(name, ten, before.midpoint(after), 11.0);
        }
    }

    fn record(&mut self, name: &str, Cost { seconds, peak_bytes }: Cost, floor: f64, target: f64) {
        let ratio = seconds / floor;
        let passed = ratio <= target * (1.0 + NOISE);
        self.passed.push(passed);
        let verdict = match (passed, ratio > target) {
            (false, _) => "  FAILED",
            (true, true) => "  over, within the noise",
            (true, false) => "",
        };
        println!("{name:44} {seconds:8.2} {floor:7.2} {ratio:7.2} {target:7.2} {:9}{verdict}", peak_bytes >> 20);
    }
}

fn snapshot(variable: &str) -> PathBuf {
    let folder = std::env::var_os(variable).unwrap_or_else(|| panic!("the benchmark needs {variable}"));
    fs::canonicalize(folder).unwrap_or_else(|error| panic!("{variable}: {error}"))
}

fn armsmith(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_armsmith"));
    command.current_dir(folder);
    command
}

fn prepare(folder: &Path, arguments: &[&str]) {
    let output = armsmith(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "armsmith {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn swagger_files(snapshot: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(snapshot).into_iter().filter_entry(|entry| entry.file_name() != "examples");
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

fn parse_all(files: &[PathBuf]) -> f64 {
    let start = Instant::now();
    files.par_iter().for_each(|file| {
        std::hint::black_box(serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap());
    });
    start.elapsed().as_secs_f64()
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
    prepare(folder.path(), &["init", "--specs", source]);
    prepare(folder.path(), &[&["add"], additions].concat());
    folder
}

fn generated_project(source: &str, types: &[&str]) -> TempDir {
    let folder = project(source, types);
    prepare(folder.path(), &["regen"]);
    folder
}

//! `package`, and the workflow that releases its files.

use std::io::Read;
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::*;

const MIRROR: &str = "dist/mirror/tf.example.com/platform/shop";
const BINARIES: &str = "package --binary linux_amd64=linux --binary windows_amd64=windows";

fn versioned(settings: &str) -> Project {
    let project = Project::stored();
    project.replace(CONFIG, "name = \"shop\"", &format!("name = \"shop\"\n{settings}"));
    project.write("linux", b"\x7fELF for Linux");
    project.write("windows", b"MZ for Windows");
    project
}

fn released() -> Project {
    let project = versioned("version = '1.2.0'\nsource = 'tf.example.com/platform/shop'");
    project.run("regen").exits(0);
    project
}

fn json_in(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

#[test]
fn a_release_has_archives_checksums_a_manifest_and_a_mirror() {
    let project = released();
    assert_has(&project.read("generated/docs/index.md"), "source = \"tf.example.com/platform/shop\"");
    project.run(BINARIES).exits(0);
    let sums = project.read("dist/terraform-provider-shop_1.2.0_SHA256SUMS");
    let listed: Vec<_> = sums.lines().map(|line| line.split_once("  ").unwrap()).collect();
    let endings = listed.iter().map(|(_, name)| name.strip_prefix("terraform-provider-shop_1.2.0_").unwrap());
    assert_eq!(endings.collect::<Vec<_>>(), ["linux_amd64.zip", "manifest.json", "windows_amd64.zip"]);
    for (sum, name) in &listed {
        assert_eq!(*sum, hex::encode(Sha256::digest(fs::read(project.path("dist").join(name)).unwrap())));
    }
    assert_eq!(json_in(&project, &format!("dist/{}", listed[1].1))["metadata"]["protocol_versions"], json!(["6.0"]));

    let url = json_in(&project, &format!("{MIRROR}/1.2.0.json"))["archives"]["windows_amd64"]["url"].clone();
    let mut archive = zip::ZipArchive::new(fs::File::open(project.path(MIRROR).join(url.as_str().unwrap())).unwrap());
    let mut program = String::new();
    archive
        .as_mut()
        .unwrap()
        .by_name("terraform-provider-shop_v1.2.0.exe")
        .unwrap()
        .read_to_string(&mut program)
        .unwrap();
    assert_eq!(program, "MZ for Windows");

    let before = project.files();
    assert_has(&project.run("package --binary linux_amd64=linux").exits(0).stdout, "Kept windows_amd64");
    assert!(project.files() == before);

    project.replace(CONFIG, "1.2.0", "1.3.0-beta.1");
    assert_has(&project.refuses(BINARIES), "is out of date");
    project.run("regen").exits(0);
    project.run(BINARIES).exits(0);
    assert_eq!(
        json_in(&project, &format!("{MIRROR}/index.json")),
        json!({ "versions": { "1.2.0": {}, "1.3.0-beta.1": {} } })
    );
}

#[test]
fn what_is_no_release_is_refused() {
    let project = released();
    assert_has(&project.refuses("package --binary darwin_arm64=linux"), "no program for darwin_arm64");
    assert_has(&project.refuses("package --binary linux_x64=linux"), "is no platform");
    assert_has(&project.refuses("package --binary linux_amd64=linux --binary linux_amd64=linux"), "given twice");
    assert_has(&project.refuses("package --binary linux_amd64=nowhere"), "cannot read nowhere");
    assert_has(&project.refuses("package --target wasm32-wasip1"), "no platform for the target");
    for version in ["v1.2.0", "1.2", "1.02.0", "1.2.0-", "1.2.0/../x"] {
        assert_has(&versioned(&format!("version = '{version}'")).refuses("regen"), "is not a version");
    }
    for source in ["shop", "platform/other", "../platform/shop", "Platform/shop", "a/b/c/shop"] {
        assert_has(&versioned(&format!("source = '{source}'")).refuses("regen"), "is not this provider's address");
    }
}

#[test]
fn a_project_gets_the_workflow_that_it_lacks_and_keeps_the_other() {
    let project = Project::stored();
    project.replace(CONFIG, "output = \"generated\"", "output = \"my provider\"");
    project.write(".github/workflows/armsmith.yml", "mine");
    project.run("init --ci github").exits(0);
    assert_eq!(project.read(".github/workflows/armsmith.yml"), "mine");
    assert_has(&project.read(".github/workflows/release.yml"), "WORKSPACE: \"my provider\"");
}

mod workflow {
    use super::*;

    /// Runs the last step's script, with a stand-in for `gh` and a key that is made here.
    #[test]
    #[cfg(unix)]
    #[ignore = "needs actionlint and gpg"]
    fn the_release_is_signed_and_a_wrong_tag_is_refused() {
        const PRELUDE: &str = r#"
            armsmith() { "$ARMSMITH" "$@"; }
            gh() { printf '%s\n' "$@" > published; }
            trap 'gpgconf --kill gpg-agent' EXIT
            signer() { gpg --batch --pinentry-mode loopback --passphrase "$GPG_PASSPHRASE" "$@"; }
            [ -f key ] || { signer --quick-generate-key release@example.com ed25519; signer --armor --export-secret-keys > key; }
            GPG_PRIVATE_KEY=$(cat key)
        "#;
        let (project, keys) = (released(), TempDir::new().unwrap());
        project.run("init --ci github").exits(0);
        run(Command::new("actionlint").arg(".github/workflows/release.yml").current_dir(&project.folder)).exits(0);
        project.write("built/linux_arm64/terraform-provider-shop", b"\x7fELF");
        project.write("built/windows_amd64/terraform-provider-shop.exe", b"MZ");
        let workflow = project.read(".github/workflows/release.yml");
        let (_, script) = workflow.rsplit_once("run: |").unwrap();
        let release = |tag: &str| {
            let mut bash = Command::new("bash");
            bash.args(["-eo", "pipefail", "-c", &format!("{PRELUDE}{script}gpg --verify dist/*.sig")]);
            bash.envs([
                ("ARMSMITH", env!("CARGO_BIN_EXE_armsmith")),
                ("GITHUB_REF_NAME", tag),
                ("GPG_PASSPHRASE", "p w"),
            ]);
            run(bash.env("GNUPGHOME", keys.path()).current_dir(&project.folder))
        };
        assert_has(&release("v1.3.0").exits(1).stdout, "not the version");
        assert!(!project.path("published").exists());
        release("v1.2.0").exits(0);
        for file in ["SHA256SUMS\n", "SHA256SUMS.sig", "manifest.json", "linux_arm64.zip", "windows_amd64.zip"] {
            assert_has(&project.read("published"), &format!("dist/terraform-provider-shop_1.2.0_{file}"));
        }
    }
}

mod terraform {
    use super::*;
    use crate::support::emulator::{Emulator, SUBSCRIPTION};

    #[test]
    #[ignore = "needs terraform and tofu"]
    fn a_packaged_provider_installs_from_the_mirror_and_applies() {
        let project = versioned("version = '1.2.0'\nsource = 'platform/shop'");
        support::rust::share_runtime(&project.folder);
        project.run("regen").exits(0);
        {
            let _lock = support::rust::lock_binaries();
            let mut package = armsmith(&project.folder);
            run(package.args(["package", "--debug"]).env("CARGO_TARGET_DIR", support::rust::target_folder())).exits(0);
        }
        let mirror = format!("filesystem_mirror {{\n path = {:?}\n}}", project.path("dist/mirror"));
        project.write("cli.tfrc", format!("provider_installation {{\n{mirror}\n}}\n"));
        let arm = Emulator::on_specs(&project.path("specs"));
        for (tool, host) in [("terraform", "registry.terraform.io"), ("tofu", "registry.opentofu.org")] {
            let providers = r#"required_providers { shop = { source = "platform/shop", version = "~> 1.2" } }"#;
            let widget = format!("name = \"{tool}\"\nresource_group_name = \"g\"\nlocation = \"westeurope\"");
            let widget = format!("resource \"shop_widget\" \"one\" {{\n{widget}\n}}\n");
            project.write(&format!("{tool}/main.tf"), format!("terraform {{\n{providers}\n}}\n{widget}"));
            for arguments in [&["init"][..], &["apply", "-auto-approve"]] {
                let mut command = Command::new(tool);
                arm.point(&mut command).current_dir(project.path(tool)).env("CHECKPOINT_DISABLE", "1");
                run(command.env("TF_CLI_CONFIG_FILE", project.path("cli.tfrc")).args(arguments)).exits(0);
            }
            let id = format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/g/providers/Contoso.Factory/widgets/{tool}");
            assert!(arm.get(&id).is_some());

            let listed = json_in(&project, &format!("dist/mirror/{host}/platform/shop/1.2.0.json"));
            let (platform, archive) = listed["archives"].as_object().unwrap().iter().next().unwrap();
            assert_has(&project.read(&format!("{tool}/.terraform.lock.hcl")), archive["hashes"][0].as_str().unwrap());
            if cfg!(target_os = "linux") {
                let installed = format!("{tool}/.terraform/providers/{host}/platform/shop/1.2.0/{platform}");
                let linked =
                    run(Command::new("ldd").arg(project.path(&installed).join("terraform-provider-shop_v1.2.0")));
                assert!(
                    linked.stdout.contains("statically linked") || linked.stderr.contains("not a dynamic"),
                    "{linked:?}"
                );
            }
        }
    }
}

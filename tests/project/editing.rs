use super::*;

#[test]
fn init_gives_the_samples_that_the_repository_has() {
    let project = Project::empty();
    project.run("init sub").exits(0);
    assert_eq!(project.run("-C sub regen").exits(0).stderr, "");
    let services = "generated/services";
    assert!(files_in(&project.path("sub").join(services)) == files_in(&support::repository().join(services)));
    assert!(project.path("sub/generated/vendor/runtime/src/lib.rs").exists());
}

#[test]
fn init_finds_the_specs_from_the_new_folder_and_overwrites_nothing() {
    let project = Project::stored();
    project.run("init a/b --specs specs --name az --ci github").exits(0);
    assert_has(&project.read("a/b/armsmith.toml"), "source = \"../../specs\"\n\n[targets.rust]\nname = \"az\"");
    assert_has(&project.read("a/b/.github/workflows/armsmith.yml"), "regen --check");
    project.run("-C a/b add --all").exits(0);
    assert_has(&project.run("-C a/b regen").exits(0).stdout, "Generated 2 resources");

    project.write("c/specs/README.md", "mine");
    let before = project.files();
    assert_has(&project.run("init").exits(2).stderr, "already exists");
    assert_has(&project.run("init c").exits(2).stderr, "README.md already exists");
    assert_has(&project.run("init d --specs nowhere").exits(2).stderr, "does not exist");
    assert!(project.files() == before);
}

#[test]
fn add_keeps_comments_and_moves_a_pin_only_when_asked() {
    let project = Project::stored();
    let before = project.read(CONFIG);
    assert_has(&project.run("add contoso.factory/WIDGETS").exits(0).stdout, "Kept");
    assert_eq!(project.read(CONFIG), before);

    let output = project.run("add Contoso.Factory/widgets@2024-01-01 contoso.factory/gadgets").exits(0).stdout;
    assert_has(&output, "Moved widget from 2023-01-01 to 2024-01-01");
    let added = "[[resource]]\ntype = \"Contoso.Factory/gadgets\"\napi_version = \"2024-01-01\"\nname = \"contosofactory_gadget\"\n\n[[patch]]";
    assert_eq!(
        project.read(CONFIG),
        before.replace("\"2023-01-01\" # the pin", "\"2024-01-01\" # the pin").replace("[[patch]]", added)
    );
}

#[test]
fn add_leaves_a_closing_comment_with_its_resource() {
    let project = Project::stored();
    let config = project.read(CONFIG).split("\n[[patch]]").next().unwrap().to_owned() + "# identity = \"user\"\n";
    project.write(CONFIG, &config);
    project.run("add Contoso.Factory/gadgets").exits(0);
    assert!(project.read(CONFIG).starts_with(&(config + "\n[[resource]]")), "{}", project.read(CONFIG));
}

#[test]
fn add_of_an_unknown_type_or_version_adds_none() {
    let project = Project::stored();
    let before = project.files();
    let errors = project.run("add Contoso.Factory/gadgets Contoso.Factory/wigets").exits(2).stderr;
    assert_has(&errors, "Did you mean `Contoso.Factory/widgets`?");
    assert_has(&project.run("add Contoso.Factory/gadgets@2020-01-01").exits(2).stderr, "2023-01-01, 2024-01-01");
    assert!(project.files() == before);
}

//! The README's commands, run as printed, and the manual's links.

#[cfg(unix)]
mod guide;
#[cfg(unix)]
mod terraform;

use std::fs;

use crate::support::repository;

fn blocks(language: &str) -> Vec<String> {
    blocks_of("README.md", language)
}

fn blocks_of(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

#[test]
fn the_example_is_a_part_of_the_demo() {
    let demo = fs::read_to_string(repository().join("demo/main.tf")).unwrap().replace('\r', "");
    assert!(demo.contains(&blocks("hcl")[0]));
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    let link = regex::Regex::new(r"\]\(([^):#]+)[)#]").unwrap();
    let manual = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in
        manual.filter(|path| path.is_file()).chain(["README.md", "CONTRIBUTING.md"].map(|page| repository().join(page)))
    {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(page.with_file_name(&found[1]).exists(), "{} links to {}", page.display(), &found[1]);
        }
    }
}

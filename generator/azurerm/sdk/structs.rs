//! The structs that requests and replies are made of, in all three generations of SDK.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use super::package::plain_name;
use super::source::COMMON_IDS;
use super::text::{captured, function, patterns, struct_fields};
use super::{GoType, Package};

patterns! {
    RESULT = r"^[^)]*\) \(result ([A-Za-z0-9]+), err error\)";
}

/// A struct's field, with or without a name in JSON.
pub struct Member {
    pub name: String,
    pub embedded: bool,
    pub go_type: GoType,
    pub json: Option<String>,
}

/// One value of a string enum.
pub struct Constant {
    pub name: String,
    /// The enum's type.
    pub of: String,
    pub value: String,
}

pub struct Reply {
    pub body: GoType,
    /// The body lies in the result's field `Model`. In the oldest SDK it is the result.
    pub in_model: bool,
}

impl Package {
    /// The files that may declare a struct, the likeliest first.
    pub fn files_of(&self, name: &str) -> Vec<String> {
        let id = name.strip_suffix("Id");
        if self.path == COMMON_IDS {
            let likely = id.map(|stem| format!("{}.go", stem.to_snake_case()));
            return likely.into_iter().chain(self.files()).collect();
        }
        let union = name.strip_prefix("Base").and_then(|name| name.strip_suffix("Impl"));
        let stems = [("id", id), ("model", Some(name)), ("model", union)].into_iter();
        let own = stems.filter_map(|(kind, stem)| Some(format!("{kind}_{}.go", stem?.to_lowercase())));
        own.chain(["models.go".to_owned()]).collect()
    }

    pub fn has_models(&self) -> bool {
        self.files().iter().any(|file| file.starts_with("model"))
    }

    /// Every struct of one file, by name.
    pub fn structs(&self, file: &str) -> Vec<(String, Vec<Member>)> {
        let text = self.read(file).unwrap_or_default();
        let (mut lines, mut structs) = (text.lines(), Vec::new());
        while let Some(line) = lines.next() {
            if let Some(name) = line.strip_prefix("type ").and_then(|rest| rest.strip_suffix(" struct {")) {
                let members = lines.by_ref().take_while(|line| *line != "}").filter_map(member);
                structs.push((name.to_owned(), members.collect()));
            }
        }
        structs
    }

    /// The unions of the oldest SDK, each with its variants: the `T` of each method `AsT() (*T, bool)`.
    pub fn old_unions(&self) -> BTreeMap<String, Vec<String>> {
        let text = self.read("models.go").unwrap_or_default();
        let (mut lines, mut unions) = (text.lines(), BTreeMap::new());
        while let Some(line) = lines.next() {
            if let Some(name) = line.strip_prefix("type ").and_then(|rest| rest.strip_suffix(" interface {")) {
                let methods = lines.by_ref().take_while(|line| *line != "}");
                let variants = methods.filter_map(|line| line.split_once("() (*")?.1.strip_suffix(", bool)"));
                unions.insert(name.to_owned(), variants.map(str::to_owned).collect());
            }
        }
        unions
    }

    /// The file and the line of the field that has this name in JSON.
    pub fn locate(&self, model: &str, json: &str) -> Option<(String, usize)> {
        self.files_of(model).into_iter().find_map(|file| {
            let (text, heading) = (self.read(&file)?, format!("type {model} struct {{"));
            let lines = text.lines().zip(1..).skip_while(|(line, _)| *line != heading);
            let mut fields = lines.take_while(|(line, _)| *line != "}");
            let has_name = |member: Member| member.json.is_some_and(|own| own.eq_ignore_ascii_case(json));
            fields.find(|(line, _)| member(line).is_some_and(has_name)).map(|(_, number)| (file, number))
        })
    }

    pub fn constants(&self) -> Vec<Constant> {
        let text = ["constants.go", "enums.go"].iter().find_map(|file| self.read(file)).unwrap_or_default();
        let constant = |line: &str| {
            let (declaration, value) = line.trim_end().strip_suffix('"')?.split_once(" = \"")?;
            let mut words = declaration.split_whitespace().rev().map(str::to_owned);
            Some(Constant { of: words.next()?, name: words.next()?, value: value.to_owned() })
        };
        text.lines().filter_map(constant).collect()
    }

    /// What a client's method returns.
    pub fn reply(&self, client: &str, method: &str) -> Option<Reply> {
        let heading = format!(" {client}) {}(", plain_name(method));
        self.method_files(client, method).into_iter().find_map(|(file, _)| {
            let text = self.read(&file)?;
            let result = captured(&RESULT, function(&text, &heading)?)?;
            Some(match struct_fields(&text, result).find(|(field, _)| *field == "Model") {
                Some((_, model)) => Reply { body: GoType::parse(model), in_model: true },
                None => Reply { body: GoType::parse(result), in_model: false },
            })
        })
    }
}

fn member(line: &str) -> Option<Member> {
    let line = Some(line.trim_start()).filter(|line| !line.starts_with("//"))?;
    let (declaration, tag) = line.split_once('`').unwrap_or((line, ""));
    let mut words = declaration.split_whitespace();
    let (first, second) = (words.next()?, words.next());
    let json = tag.strip_prefix("json:\"").and_then(|tag| tag.split([',', '"']).next());
    Some(Member {
        name: first.rsplit(['*', '.']).next()?.to_owned(),
        embedded: second.is_none(),
        go_type: GoType::parse(second.unwrap_or(first)),
        json: json.filter(|name| !["", "-"].contains(name)).map(str::to_owned),
    })
}

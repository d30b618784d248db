//! GitHub Actions workflow commands, which the runner shows as annotations.

use itertools::Itertools;

use super::{Finding, Level, View, one_line};

pub fn render(view: &View) -> String {
    let findings = view.findings().unwrap_or_default().iter();
    findings.map(|item| annotation(view, item)).collect()
}

fn annotation(view: &View, finding: &Finding) -> String {
    let command = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Info | Level::Note => "notice",
    };
    let mut properties = Vec::new();
    if let Some(place) = &finding.place {
        properties.push(("file", view.repository_path(place)));
        properties.extend(place.line.map(|line| ("line", line.to_string())));
    }
    properties.push(("title", format!("{} ({})", finding.rule, finding.grade)));
    let properties = properties.iter().map(|(name, value)| format!("{name}={}", property(value))).join(",");
    let facts = finding.facts().map(|(label, v)| format!("{label}: {v}"));
    let mut lines = std::iter::once(finding.headline()).chain(facts).map(|line| data(&line));
    format!("::{command} {properties}::{}\n", lines.join("%0A"))
}

fn data(text: &str) -> String {
    let encoded = text.replace('%', "%25");
    one_line(&encoded.replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_is_one_command_whatever_it_says() {
        let text = "a,b%\n::error::c";
        let data = "a,b%25%0A::error::c";
        let expected = format!(
            "::error file=a%2Cb%25%0A%3A%3Aerror%3A%3Ac,line=1,title=some-rule (blocking)\
             ::{data}: {data}%0Atypes: {data}%0Afix: {data}\n"
        );
        assert_eq!(render(&View::saying(text)), expected);
    }
}

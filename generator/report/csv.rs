//! CSV for a spreadsheet: the report's findings, or else its table.

use itertools::Itertools;
use miette::{IntoDiagnostic, Result};

use super::{Block, Finding, Table, View};

pub fn render(view: &View) -> Result<String> {
    if let Some(findings) = view.findings() {
        return sheet(&tabulate(findings));
    }
    let table = view.blocks.iter().find_map(|block| match block {
        Block::Table(table) => Some(table),
        _ => None,
    });
    table.map_or_else(|| Ok(String::new()), sheet)
}

fn tabulate(findings: &[Finding]) -> Table {
    let details = findings.iter().flat_map(|finding| &finding.details);
    let labels = details.map(|(label, _)| *label).unique().collect_vec();
    let row = |finding: &Finding| {
        let detail = |label: &&str| {
            let found = finding.details.iter().find(|(name, _)| name == label);
            found.map(|(_, value)| value.clone()).unwrap_or_default()
        };
        let place = finding.place.clone().unwrap_or_default();
        let lead = [finding.grade, &finding.rule, &finding.subject].map(str::to_owned);
        let rest = [
            finding.message.clone(),
            finding.fix.clone().unwrap_or_default(),
            place.file,
            place.line.map(|line| line.to_string()).unwrap_or_default(),
            place.label,
            finding.fingerprint.clone(),
        ];
        itertools::chain!(lead, labels.iter().map(detail), rest).collect()
    };
    let rest = ["message", "fix", "file", "line", "at", "fingerprint"];
    Table {
        columns: [&["grade", "rule", "subject"], labels.as_slice(), &rest].concat(),
        rows: findings.iter().map(row).collect(),
    }
}

fn sheet(table: &Table) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let header = table.columns.iter().map(|name| name.replace(' ', "_"));
    writer.write_record(header).into_diagnostic()?;
    for row in &table.rows {
        let cells = row.iter().map(|text| cell(text));
        writer.write_record(cells).into_diagnostic()?;
    }
    let sheet = String::from_utf8(writer.into_inner().into_diagnostic()?).into_diagnostic()?;
    // Excel reads UTF-8 only behind a byte-order mark, which other tools would rather not see.
    let mark = if sheet.is_ascii() { "" } else { "\u{feff}" };
    Ok(format!("{mark}{sheet}"))
}

/// A leading apostrophe stops a spreadsheet from running the cell as a formula.
fn cell(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula_and_none_spills() {
        let sheet = render(&View::saying("=1+1,\"a\"\nb")).unwrap();
        let mut reader = csv::Reader::from_reader(sheet.as_bytes());
        let rows: Vec<_> = reader.records().try_collect().unwrap();
        assert_eq!(rows.len(), 1);
        assert_eq!(&rows[0][2], "'=1+1,\"a\"\nb");
        assert!(rows[0].iter().all(|cell| !cell.starts_with('=')));
    }

    #[test]
    fn only_a_sheet_with_accents_has_a_byte_order_mark() {
        assert!(render(&View::saying("e")).unwrap().starts_with("grade,"));
        assert!(render(&View::saying("é")).unwrap().starts_with('\u{feff}'));
    }
}

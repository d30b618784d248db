//! `--format` and `--output`: picks a format and delivers the result.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use miette::{IntoDiagnostic, Result, WrapErr};
use serde::Serialize;

use super::{Level, Timeline, View, csv, github, html, markdown, sarif, text};

const FORMAT_VERSION: u32 = 1;

/// Text, JSON and Markdown.
pub type PlainOutput = Output<false, false>;
/// Also CSV and HTML.
pub type TableOutput = Output<false, true>;
/// Also SARIF and GitHub annotations.
pub type FindingsOutput = Output<true, false>;
/// Every format.
pub type FullOutput = Output<true, true>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Sarif,
    Github,
    Csv,
    Html,
}

#[derive(Args, Debug)]
pub struct Output<const FINDINGS: bool, const TABLE: bool> {
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = format_parser(FINDINGS, TABLE))]
    format: Format,

    /// Write the report to FILE instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Show minor findings in text, Markdown and annotations; other formats always hold them
    #[arg(long, hide = !FINDINGS)]
    show_notes: bool,
}

fn format_parser(findings: bool, table: bool) -> impl TypedValueParser<Value = Format> {
    let offered = Format::value_variants()
        .iter()
        .filter(|format| match format {
            Format::Text | Format::Json | Format::Markdown => true,
            Format::Sarif | Format::Github => findings,
            Format::Csv | Format::Html => table,
        })
        .filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new(offered).try_map(|name| Format::from_str(&name, false))
}

impl<const FINDINGS: bool, const TABLE: bool> Output<FINDINGS, TABLE> {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn is_html(&self) -> bool {
        self.format == Format::Html
    }

    /// Writes the report. `json` must serialise as an object; `view` is not called for JSON.
    pub fn write(&self, json: &impl Serialize, view: impl FnOnce() -> View) -> Result<()> {
        let view = || {
            let mut view = view();
            if self.hides_notes() {
                view.hide_notes();
            }
            view
        };
        let rendered = match self.format {
            // A report of all of Azure is too large to keep a second copy of.
            Format::Json if self.output.is_none() => {
                return delivered(write_json(&mut io::stdout().lock(), &Versioned::new(json)));
            }
            Format::Json => pretty_json(&Versioned::new(json))?,
            Format::Text => text::render(&view()),
            Format::Markdown => markdown::render(&view()),
            Format::Sarif => pretty_json(&sarif::log(&view()))?,
            Format::Github => github::render(&view()),
            Format::Csv => csv::render(&view())?,
            Format::Html => html::render(&view())?,
        };
        match &self.output {
            Some(file) if self.format == Format::Text => {
                let plain = anstream::adapter::strip_str(&rendered).to_string();
                crate::files::atomic::write(file, plain.as_bytes())
            }
            Some(file) => crate::files::atomic::write(file, rendered.as_bytes()),
            None if self.format == Format::Text => deliver(anstream::stdout().lock(), &rendered),
            None => print(&rendered),
        }
    }

    /// Whether a finding's excerpt would be seen, and so is worth reading the file for.
    pub fn shows_excerpt(&self, level: Level) -> bool {
        matches!(self.format, Format::Text | Format::Markdown) && (level != Level::Note || self.show_notes)
    }

    /// Gathers [`View::timelines`] only if they would be seen.
    pub fn timelines(&self, gather: impl FnOnce() -> Vec<Timeline>) -> Vec<Timeline> {
        if self.is_html() { gather() } else { Vec::new() }
    }

    fn hides_notes(&self) -> bool {
        !self.show_notes && matches!(self.format, Format::Text | Format::Markdown | Format::Github)
    }
}

/// Writes `text` to standard output as it is. A closed pipe is not an error.
pub fn print(text: &str) -> Result<()> {
    deliver(io::stdout().lock(), text)
}

fn deliver(mut stream: impl Write, text: &str) -> Result<()> {
    delivered(stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
}

fn delivered(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.into_diagnostic().wrap_err("cannot write to standard output"),
    }
}

#[derive(Serialize)]
struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    report: T,
}

impl<T> Versioned<T> {
    fn new(report: T) -> Self {
        Self { format_version: FORMAT_VERSION, report }
    }
}

pub(super) fn pretty_json(value: &impl Serialize) -> Result<String> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value).into_diagnostic()?;
    String::from_utf8(bytes).into_diagnostic()
}

fn write_json(stream: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut stream = BufWriter::with_capacity(1 << 16, stream);
    serde_json::to_writer_pretty(&mut stream, value)?;
    writeln!(stream)?;
    stream.flush()
}

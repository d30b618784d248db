//! An operating system and an architecture, as Terraform names them.

use std::fmt;
use std::str::FromStr;

const SYSTEMS: [&str; 5] = ["linux", "darwin", "windows", "freebsd", "openbsd"];
/// Terraform's names, each with what a Rust target has in its place.
const ARCHITECTURES: [(&str, &str); 5] =
    [("amd64", "x86_64"), ("arm64", "aarch64"), ("386", "i686"), ("arm", "arm"), ("arm", "armv7")];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub system: &'static str,
    architecture: &'static str,
}

impl Platform {
    /// That of a Rust target such as `x86_64-unknown-linux-musl`.
    pub fn of_target(triple: &str) -> Option<Self> {
        let (first, rest) = triple.split_once('-').filter(|_| !triple.contains("android"))?;
        let system = SYSTEMS.into_iter().find(|system| rest.split('-').any(|part| part == *system))?;
        let (architecture, _) = ARCHITECTURES.into_iter().find(|(_, in_rust)| *in_rust == first)?;
        Some(Self { system, architecture })
    }

    /// Whether a file starts as this system's programs do.
    pub fn could_run(self, program: &[u8]) -> bool {
        match self.system {
            "windows" => program.starts_with(b"MZ"),
            "darwin" => [b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"].iter().any(|magic| program.starts_with(*magic)),
            _ => program.starts_with(b"\x7fELF"),
        }
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('_').and_then(|(system, architecture)| {
            let (architecture, _) = ARCHITECTURES.into_iter().find(|(name, _)| *name == architecture)?;
            Some(Self { system: SYSTEMS.into_iter().find(|name| *name == system)?, architecture })
        });
        parts.ok_or_else(|| format!("`{text}` is no platform such as linux_amd64, darwin_arm64 or windows_amd64"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.system, self.architecture)
    }
}

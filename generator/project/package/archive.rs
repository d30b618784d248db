//! A provider's zip archive, and the hash by which Terraform locks it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

/// The same program gives the same bytes, whenever and wherever it is packed.
pub fn pack(name: &str, program: &[u8]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let options = options.last_modified_time(DateTime::default()).system(System::Unix).unix_permissions(0o755);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, options)?;
    zip.write_all(program)?;
    Ok(zip.finish()?.into_inner())
}

/// The `h1:` hash of what an archive holds, which is that of Go's modules.
pub fn content_hash(archive: &[u8]) -> ZipResult<String> {
    let (mut zip, mut files) = (ZipArchive::new(Cursor::new(archive))?, BTreeMap::new());
    for index in 0..zip.len() {
        let (mut file, mut contents) = (zip.by_index(index)?, Vec::new());
        file.read_to_end(&mut contents)?;
        files.insert(String::from_utf8_lossy(file.name_raw()).into_owned(), contents);
    }
    let sums: String = files.iter().map(|(name, contents)| checksum_line(name, contents)).collect();
    Ok(format!("h1:{}", BASE64_STANDARD.encode(Sha256::digest(sums))))
}

/// As `sha256sum` prints it.
pub fn checksum_line(name: &str, contents: &[u8]) -> String {
    format!("{}  {name}\n", hex::encode(Sha256::digest(contents)))
}

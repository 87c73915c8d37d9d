//! The file of hashes. Its reader accepts nothing that could be a raw value.

use crate::{
    error::{Error, Result},
    input::load,
    output::{refuse_to_overwrite, write_file, write_json_lines},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// 128 bits of a hash, written as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Digest(pub [u8; 16]);

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Digest {
        Digest(std::array::from_fn(|at| hash.as_bytes()[at]))
    }
}

impl Serialize for Digest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(self.0))
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Digest, D::Error> {
        let mut bytes = [0; 16];
        hex::decode_to_slice(<&str>::deserialize(deserializer)?, &mut bytes)
            .map_err(|_| serde::de::Error::custom("not a hash"))?;
        Ok(Digest(bytes))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Format {
    #[serde(rename = "skumatch-strict-1")]
    First,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    format: Format,
    pub key_id: Digest,
    /// Stands for the rules that made values canonical.
    pub analysis: Digest,
    /// A file that lost a line could turn a tie into a proposal.
    records: usize,
}

/// One record. An empty value has no hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hashed {
    pub id: Digest,
    pub name: Option<Digest>,
    pub family: Option<Digest>,
    pub category: Option<Digest>,
    pub size: Option<Digest>,
    pub cost: Option<Digest>,
}

impl Hashed {
    pub const FIELDS: [&str; 5] = ["name", "family", "category", "size", "cost"];

    pub fn fields(&self) -> [Option<Digest>; 5] {
        [self.name, self.family, self.category, self.size, self.cost]
    }
}

/// The hashes of a feed or a catalog.
#[derive(Debug)]
pub struct HashFile {
    pub(super) header: Header,
    /// In the order of their ids' hashes, which hides the order of the source.
    pub(super) records: Vec<Hashed>,
}

impl HashFile {
    pub(super) fn new(key_id: Digest, analysis: Digest, mut records: Vec<Hashed>) -> HashFile {
        records.par_sort_unstable_by_key(|record| record.id);
        HashFile { header: Header { format: Format::First, key_id, analysis, records: records.len() }, records }
    }

    /// The number of records, and how many of them lack a hash.
    pub fn counts(&self) -> (usize, usize) {
        (self.records.len(), self.records.iter().filter(|record| record.fields().contains(&None)).count())
    }

    /// Reads a file, unless it cannot show that raw values were kept out. No message repeats what it holds.
    pub fn read(path: impl AsRef<Path>) -> Result<HashFile> {
        let path = path.as_ref();
        let refuse = |row: Option<usize>, cause: &str| Error::File {
            path: path.to_owned(),
            row: row.map(|row| row as u32),
            cause: cause.to_owned(),
            fix: "Hash the records again, and do not edit the file".into(),
        };
        let bytes = load(path)?;
        let lines: Vec<&[u8]> = bytes.trim_ascii_end().par_split(|byte| *byte == b'\n').collect();
        let header: Header = lines
            .first()
            .and_then(|line| serde_json::from_slice(line).ok())
            .ok_or_else(|| refuse(Some(1), "the header of a hash file is missing or altered"))?;
        let parse = |line: &[u8]| serde_json::from_slice::<Hashed>(line);
        let Some(records) = lines[1..].par_iter().map(|line| parse(line).ok()).collect::<Option<Vec<_>>>() else {
            let (row, error) = (2..)
                .zip(&lines[1..])
                .find_map(|(row, line)| Some((row, parse(line).err()?.to_string())))
                .unwrap_or_default();
            let cause = if error.starts_with("unknown field") {
                "it has an unknown field"
            } else {
                "it has a value that is not a hash"
            };
            return Err(refuse(Some(row), &format!("{cause}, which could be raw data")));
        };
        let file = HashFile::new(header.key_id, header.analysis, records);
        if file.records.len() != header.records || file.records.windows(2).any(|pair| pair[0].id == pair[1].id) {
            return Err(refuse(None, "it does not have each of the records that its header counts exactly once"));
        }
        Ok(file)
    }

    /// Writes JSON Lines: a header, and then one line for each record. `path` must not be one of `inputs`.
    pub fn write(&self, path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
        refuse_to_overwrite(path, inputs)?;
        write_file(path, |out| {
            write_json_lines(1, out, |_, line| serde_json::to_writer(line, &self.header))?;
            write_json_lines(self.records.len(), out, |at, line| serde_json::to_writer(line, &self.records[at]))
        })
    }

    /// Changes with any hash in the file.
    pub(super) fn digest(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        for chunk in self.records.chunks(1024) {
            let hashes = chunk.iter().flat_map(|record| [Some(record.id)].into_iter().chain(record.fields()));
            hasher.update(hashes.map(|hash| hash.map_or([0; 16], |hash| hash.0)).collect::<Vec<_>>().as_flattened());
        }
        hasher.finalize().into()
    }
}

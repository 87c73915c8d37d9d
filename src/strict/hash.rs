//! Records into keyed hashes of their canonical values.

use super::file::{Digest, HashFile, Hashed};
use crate::{
    error::{Error, Result},
    input::{Source, load, usual_axis},
    product::{
        Record, item_ids,
        lexicon::Kind,
        title::{Title, Token, plain_words, spell, strict_analysis_version},
    },
    supplier::Supplier,
};
use rayon::prelude::*;
use std::{io::Write, path::Path};

/// The secret behind the hashes. Without it, a hashed price is reversed in under a second by trying every price.
pub struct Key([u8; 32]);

impl Key {
    /// Reads a file of 64 hexadecimal digits.
    pub fn read(path: impl AsRef<Path>) -> Result<Key> {
        let path = path.as_ref();
        let mut key = [0; 32];
        let invalid =
            |_| Error::file(path, "a key file holds 64 hexadecimal digits and nothing else", "Make a new key");
        hex::decode_to_slice(load(path)?.trim_ascii(), &mut key).map_err(invalid)?;
        Ok(Key(key))
    }

    /// Writes a new random key to a file that only its owner can read. It never replaces a file.
    pub fn create(path: impl AsRef<Path>) -> Result<Key> {
        let path = path.as_ref();
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|error| Error::unwritable(path, error))?;
        let mut options = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written =
            options.write(true).create_new(true).open(path).and_then(|mut file| writeln!(file, "{}", hex::encode(key)));
        written.map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Error::file(path, "it exists, and a key is never replaced", "Choose another name")
            }
            _ => Error::unwritable(path, error),
        })?;
        Ok(Key(key))
    }

    /// Bound to its field, so that a size of 5 and a cost of 5 do not show that they are equal.
    pub(super) fn digest(&self, field: &str, value: &[u8]) -> Digest {
        Digest::from(blake3::keyed_hash(&self.0, &[field.as_bytes(), b"\0", value].concat()))
    }

    /// Shows whether two files used one key, and nothing else about it.
    pub(super) fn id(&self) -> Digest {
        self.digest("key", b"")
    }

    pub(super) fn hash(&self, id: &str, record: &Record) -> Hashed {
        let digest = |field, value: &[u8]| (!value.is_empty()).then(|| self.digest(field, value));
        let [name, size] = name_and_size(record);
        let family = if record.family.is_empty() { &record.brand } else { &record.family };
        let category = record.category.split(" > ").map(plain_words).collect::<Vec<_>>().join(">");
        let cost = record.charged().map(|cost| cost.amount.normalize().to_string()).unwrap_or_default();
        Hashed {
            id: self.digest("id", id.as_bytes()),
            name: digest("name", &name),
            family: digest("family", plain_words(family).as_bytes()),
            category: digest("category", category.as_bytes()),
            size: digest("size", &size),
            cost: digest("cost", cost.as_bytes()),
        }
    }

    fn file(&self, records: Vec<Hashed>) -> HashFile {
        HashFile::new(self.id(), Digest::from(blake3::hash(strict_analysis_version().as_bytes())), records)
    }
}

/// The size is every amount and size that the title or a column states, and the name is the rest.
fn name_and_size(record: &Record) -> [Vec<u8>; 2] {
    let is_size_axis = |name: &str| matches!(usual_axis(name), Some("Size" | "Capacity" | "Pack"));
    let (sizes, others): (Vec<_>, Vec<_>) =
        record.options.iter().cloned().partition(|option| is_size_axis(&option.name));
    let name = Record { options: others, ..Record::named(&record.name) }.full_name().into_owned();
    let title = Title::strict(&Record { options: sizes, ..Record::named(&name) });
    let is_size = |token: &Token| {
        token.kind().is_quantity() || token.kind() == Kind::Size || token.has(Token::OPTION | Token::DIMENSION)
    };
    let (mut size, words): (Vec<Token>, Vec<Token>) = title.tokens.iter().partition(|token| is_size(token));
    size.sort_by_key(|token| token.kind());
    let [mut words, size] = [words, size].map(|tokens| spell(title.view().text, &tokens).to_vec());
    if title.view().is_cut {
        words.extend(plain_words(&name).bytes());
    }
    [words, size]
}

/// Hashes every record of a catalog, or of a feed whose supplier is not named.
pub fn hash_catalog(source: &Source, key: &Key) -> HashFile {
    let ids = item_ids(source.len(), &|at| source.record(at));
    key.file(ids.par_iter().enumerate().map(|(at, id)| key.hash(id, &source.record(at))).collect())
}

/// Hashes the rows of a supplier's feed that have no confirmed mapping, in the shop's categories where they are mapped.
pub fn hash_supplier(feed: &Source, key: &Key, supplier: Supplier) -> Result<HashFile> {
    let rows = supplier.unsettled(feed.records())?;
    Ok(key.file(rows.par_iter().map(|(id, row)| key.hash(id, row)).collect()))
}

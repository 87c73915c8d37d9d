//! The platforms, and what each of them refuses.

use crate::config::Platform;
use std::path::{Path, PathBuf};

/// A limit that a product is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Excess {
    #[error("more than {0} options")]
    Options(usize),
    #[error("more than {0} variants")]
    Variants(usize),
}

pub(super) const SHOPIFY_OPTIONS: usize = 3;
const SHOPIFY_VARIANTS: usize = 2048;
/// In bytes. WooCommerce's own limit is its server's, which is seldom lower.
pub(super) const LARGEST_FILE: usize = 15_000_000;

impl Platform {
    pub(crate) fn excess(self, options: usize, variants: usize) -> Option<Excess> {
        match self {
            Platform::Shopify if options > SHOPIFY_OPTIONS => Some(Excess::Options(SHOPIFY_OPTIONS)),
            Platform::Shopify if variants > SHOPIFY_VARIANTS => Some(Excess::Variants(SHOPIFY_VARIANTS)),
            _ => None,
        }
    }
}

/// Files of at most `largest` bytes, each with the header and whole products.
pub(super) fn split_into_files(header: &[u8], products: Vec<Vec<u8>>, largest: usize) -> Vec<Vec<u8>> {
    let (mut files, mut file) = (Vec::new(), header.to_vec());
    for product in products {
        if file.len() + product.len() > largest && file.len() > header.len() {
            files.push(std::mem::replace(&mut file, header.to_vec()));
        }
        file.extend(product);
    }
    files.push(file);
    files
}

/// `name.csv`, then `name-2.csv` and so on.
pub(crate) fn part_path(first: &Path, number: usize) -> PathBuf {
    let stem = first.file_stem().unwrap_or_default().to_string_lossy();
    if number == 1 { first.to_owned() } else { first.with_file_name(format!("{stem}-{number}.csv")) }
}

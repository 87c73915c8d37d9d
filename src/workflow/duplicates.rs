//! Duplicates in the catalog or in a list, less those that a person has called different.

use super::{Supplier, decide::find_item};
use crate::{
    error::{Error, Result},
    index::Index,
    matching::{Group, Matcher, group_duplicates},
    product::{MatchType, Record, row_keys},
    store::{Batch, Decision, Store},
};
use serde::Serialize;

/// Where to look for duplicates.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// Among the indexed items.
    Catalog(&'a Index),
    /// Among the rows of a supplier's newest list.
    List(&'a Supplier),
}

/// Records that are all one product.
#[derive(Clone, Debug, Serialize)]
pub struct DuplicateGroup {
    /// Why they are.
    pub reason: &'static str,
    /// The records. The `id` of a row is its key.
    pub members: Vec<Record>,
}

impl Scope<'_> {
    fn supplier(self) -> Option<i64> {
        if let Scope::List(supplier) = self { Some(supplier.info.id) } else { None }
    }
}

/// The groups of duplicates, surest first. With a store, those that were kept apart stay apart.
pub fn find_duplicates(scope: Scope, store: Option<&Store>) -> Result<Vec<DuplicateGroup>> {
    let decisions = store.map(|store| store.decisions(scope.supplier())).transpose()?.unwrap_or_default();
    let apart = decisions.into_iter().filter_map(|stamped| {
        if let Decision::Apart(other) = stamped.decision { Some([stamped.subject, other]) } else { None }
    });
    match scope {
        Scope::Catalog(index) => Ok(in_index(index, apart)),
        Scope::List(supplier) => in_records(&supplier.run.rows, supplier.run.keys.clone(), apart),
    }
}

/// The groups of duplicates among rows that are not recorded.
pub fn find_duplicates_among(rows: &[Record]) -> Result<Vec<DuplicateGroup>> {
    in_records(rows, row_keys(rows), std::iter::empty())
}

/// `ids` are unique.
pub(super) fn in_records(
    rows: &[Record],
    ids: Vec<String>,
    apart: impl Iterator<Item = [String; 2]>,
) -> Result<Vec<DuplicateGroup>> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let (index, _folder) = Index::temporary(rows.len(), &|at| Record { id: ids[at].clone(), ..rows[at].clone() })?;
    Ok(in_index(&index, apart))
}

fn in_index(index: &Index, apart: impl Iterator<Item = [String; 2]>) -> Vec<DuplicateGroup> {
    let apart: Vec<_> = apart.filter_map(|[a, b]| Some([index.with_id(&a)?, index.with_id(&b)?])).collect();
    let describe = |group: Group| DuplicateGroup {
        reason: match group.evidence {
            MatchType::Barcode => "same barcode",
            MatchType::Name => "same normalized name",
            _ => "nearly the same name, and no conflict",
        },
        members: group.items.iter().map(|item| index.item(*item).to_record()).collect(),
    };
    group_duplicates(&Matcher::new(index), &apart).into_iter().map(describe).collect()
}

/// Remembers that these items or rows are all different products.
pub fn keep_apart(scope: Scope, store: &Store, members: &[String], by: &str) -> Result<Batch> {
    const MOST: usize = 200;
    let id = |typed: &String| match scope {
        Scope::Catalog(index) => find_item(index, typed).map(|item| index.item(item).id.to_owned()),
        Scope::List(supplier) => supplier.find(typed).map(|at| supplier.run.keys[at].clone()),
    };
    if !(2..=MOST).contains(&members.len()) {
        return Err(Error::refused(format!("from 2 to {MOST} products can be kept apart at once"), "Name that many"));
    }
    let ids = members.iter().map(id).collect::<Result<Vec<_>>>()?;
    let pairs =
        ids.iter().enumerate().flat_map(|(at, a)| ids[..at].iter().map(|b| (a.clone(), Decision::Apart(b.clone()))));
    Ok(store.add_batch(scope.supplier(), by, &format!("not duplicates: {}", ids.join(", ")), pairs.collect())?.0)
}

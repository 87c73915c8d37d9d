//! Duplicates in the catalog or in a list, less those that a person has called different.

use super::Project;
use crate::{
    error::{Error, Result},
    index::Index,
    matching::{Group, Matcher, group_duplicates},
    product::{MatchType, Record, row_keys, without_fillers},
    store::{Batch, Decision, Store},
    supplier::{Supplier, find_item},
};
use serde::Serialize;

/// Records that are all one product.
#[derive(Clone, Debug, Serialize)]
pub struct DuplicateGroup {
    /// Why they are.
    pub reason: &'static str,
    /// The records. The `id` of a row is its key.
    pub members: Vec<Record>,
}

impl DuplicateGroup {
    /// The groups among rows that are not recorded.
    pub fn among(rows: &[Record]) -> Result<Vec<DuplicateGroup>> {
        let rows = without_fillers(rows);
        in_records(&rows, &row_keys(&rows), &[])
    }
}

impl Project {
    /// The groups of duplicates in a supplier's newest list, or else in the catalog, the surest first.
    pub fn duplicates(&self, supplier: Option<&Supplier>) -> Result<Vec<DuplicateGroup>> {
        if let Some(supplier) = supplier {
            return in_records(&supplier.run().rows, &supplier.run().keys, supplier.kept_apart());
        }
        let (index, decisions) =
            (self.index()?, self.store_if_there()?.map(|store| store.decisions(None)).transpose()?);
        let apart = decisions.into_iter().flatten().filter_map(|logged| {
            if let Decision::Apart(other) = logged.decision { Some([logged.subject, other]) } else { None }
        });
        Ok(in_index(&index, &apart.collect::<Vec<_>>()))
    }

    /// Remembers that these rows of a supplier, or else these items, are all different products.
    pub fn keep_apart(&self, supplier: Option<&Supplier>, members: &[String], by: &str) -> Result<Batch> {
        self.store_apart(supplier, members, members.len(), by)
    }

    /// Remembers that the first of them is another product than each of the others, which may still be duplicates.
    pub fn set_apart(&self, supplier: Option<&Supplier>, members: &[String], by: &str) -> Result<Batch> {
        self.store_apart(supplier, members, 1, by)
    }

    /// Each of the first `leaving` members is kept apart from all the others.
    fn store_apart(&self, supplier: Option<&Supplier>, members: &[String], leaving: usize, by: &str) -> Result<Batch> {
        const MOST: usize = 200;
        if !(2..=MOST).contains(&members.len()) {
            return Err(Error::refused(
                format!("from 2 to {MOST} products can be kept apart at once"),
                "Name that many",
            ));
        }
        let index = self.index()?;
        let id = |typed: &String| match supplier {
            None => find_item(&index, typed).map(|item| index.item(item).id.to_owned()),
            Some(supplier) => supplier.find(typed).map(|at| supplier.run().keys[at].clone()),
        };
        let ids = members.iter().map(id).collect::<Result<Vec<_>>>()?;
        let pairs = ids
            .iter()
            .enumerate()
            .flat_map(|(at, a)| ids[..at.min(leaving)].iter().map(|b| (a.clone(), Decision::Apart(b.clone()))));
        let summary = if leaving < ids.len() - 1 {
            format!("{} is no duplicate of {}", ids[0], ids[1..].join(", "))
        } else {
            format!("not duplicates: {}", ids.join(", "))
        };
        let store = Store::open_or_create(&self.store_file)?;
        Ok(store.add_batch(supplier.map(Supplier::id), by, &summary, pairs.collect())?.0)
    }
}

/// `ids` are unique.
fn in_records(rows: &[Record], ids: &[String], apart: &[[String; 2]]) -> Result<Vec<DuplicateGroup>> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let as_item =
        |at: usize| Record { id: ids[at].clone(), price: rows[at].price.or(rows[at].cost), ..rows[at].clone() };
    Ok(in_index(&Index::temporary(rows.len(), &as_item)?.0, apart))
}

fn in_index(index: &Index, apart: &[[String; 2]]) -> Vec<DuplicateGroup> {
    let apart: Vec<_> = apart.iter().filter_map(|[a, b]| Some([index.with_id(a)?, index.with_id(b)?])).collect();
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

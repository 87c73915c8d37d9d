//! Puts each row's amounts in the shop's terms before rows are compared: one piece, one currency, and priced by its rules.

use super::MergeOptions;
use crate::{
    input::Source,
    pricing::{Blocker, SupplierTerms},
    product::{Money, Record},
};
use rayon::prelude::*;

pub(super) fn records(source: &Source, options: &MergeOptions) -> Vec<Record> {
    let config = &options.config;
    let is_theirs = |supplier: &&String| {
        let files = config.patterns(supplier, false).into_iter().flat_map(|pattern| pattern.files(config.folder()));
        files.into_iter().any(|file| same_file::is_same_file(file, source.path()).unwrap_or(false))
    };
    let supplier = config.suppliers.keys().find(is_theirs).map_or("", String::as_str);
    let (terms, mut records) = (SupplierTerms::new(config, supplier), source.records());
    let converted =
        |money: Option<Money>| money.map(|money| terms.convert(money, None).map_or(money, |(converted, _)| converted));
    records.par_iter_mut().for_each(|record| {
        // A shop's own export has its own prices, and most rows have nothing to work out.
        let is_plain = record.terms == Default::default() && config.text.is_empty();
        if source.dialect().is_some() || is_plain {
            (record.price, record.cost) = (converted(record.price), converted(record.cost));
            return;
        }
        let offer = terms.offer(record, None);
        if offer.blocker == Some(Blocker::NoRate) {
            return;
        }
        // Without rules, a price that the file does not call a cost or a retail price is the selling price.
        let is_only_amount = record.selling_price().is_none() && record.cost.is_none();
        (record.price, record.cost) = match &config.pricing {
            Some(pricing) => (pricing.price(&offer, supplier, record), offer.cost),
            None if is_only_amount => (offer.cost, None),
            None => (offer.retail, offer.cost),
        };
        record.stock = offer.stock;
    });
    records
}

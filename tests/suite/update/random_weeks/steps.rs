//! What may happen in a week, drawn at random.

use super::SUPPLIERS;
use crate::push::model::ITEMS;
use proptest::{collection::vec, prelude::*};
use rust_decimal::Decimal;
use skumatch::supplier::ItemRule;

#[derive(Clone, Copy, Debug)]
pub enum RowChange {
    Cost(u32),
    Count(i64),
    Leaves,
    NewSku,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Import {
    Nothing,
    Prices,
    All,
    AllAndSaySo,
    AllAndExport,
    AllAndRollBack,
}

#[derive(Clone, Debug)]
pub enum Step {
    List(usize, Vec<(usize, RowChange)>),
    StockFile(usize, i64),
    Approve,
    Reject(usize),
    Trust(usize),
    Undo,
    Rule(usize, ItemRule),
    ReleaseAll,
    Sell(usize),
    EditPrice(usize, u32),
    SwitchSale(usize),
    Export,
    SayNotImported,
    Run(Import),
}

fn step() -> impl Strategy<Value = Step> {
    use Import::*;
    let (item, supplier) = (0..ITEMS, 0..SUPPLIERS.len());
    let change = prop_oneof![
        4 => (8..14_u32).prop_map(RowChange::Cost),
        1 => (2..25_u32).prop_map(RowChange::Cost),
        3 => (0..9_i64).prop_map(RowChange::Count),
        1 => Just(RowChange::Leaves),
        1 => Just(RowChange::NewSku),
    ];
    let rule = prop_oneof![
        proptest::option::of((2..30_u32).prop_map(Decimal::from)).prop_map(ItemRule::Pin),
        proptest::sample::select(&[ItemRule::LeaveAlone, ItemRule::PriceOnly, ItemRule::Follow][..]),
    ];
    let import = proptest::sample::select(&[Nothing, Prices, All, AllAndSaySo, AllAndExport, AllAndRollBack][..]);
    prop_oneof![
        7 => (supplier.clone(), vec((item.clone(), change), 1..4)).prop_map(|(by, changes)| Step::List(by, changes)),
        1 => (item.clone(), 0..9_i64).prop_map(|(at, count)| Step::StockFile(at, count)),
        1 => Just(Step::Approve),
        1 => item.clone().prop_map(Step::Reject),
        1 => supplier.prop_map(Step::Trust),
        1 => Just(Step::Undo),
        3 => (item.clone(), rule).prop_map(|(at, rule)| Step::Rule(at, rule)),
        2 => Just(Step::ReleaseAll),
        3 => item.clone().prop_map(Step::Sell),
        2 => (item.clone(), 9..30_u32).prop_map(|(at, price)| Step::EditPrice(at, price)),
        1 => item.prop_map(Step::SwitchSale),
        3 => Just(Step::Export),
        1 => Just(Step::SayNotImported),
        10 => import.prop_map(Step::Run),
    ]
}

/// Single steps, and stories that chance alone would seldom tell.
pub fn steps(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Step>> {
    use {Import::*, RowChange::*, Step::*};
    let sale = |at| vec![Run(AllAndExport), Sell(at), Export, Run(All)];
    let loss = |at| vec![Sell(at), Export, List(0, vec![(at, Cost(24)), (at, Count(8))]), Run(All)];
    let release = |at| {
        let jump = vec![List(0, vec![(at, Cost(14))]), Run(Nothing), ReleaseAll, Run(AllAndExport)];
        [jump, vec![EditPrice(at, 20), Export, Run(All)]].concat()
    };
    let low_pin = |at| vec![Rule(at, ItemRule::Pin(Some(2.into()))), Run(All), Undo];
    let sibling = |at| {
        let moved = vec![Export, List(0, vec![(at, Cost(9))]), Run(All), Rule(at, ItemRule::LeaveAlone)];
        [moved, vec![List(0, vec![(at ^ 1, Cost(9))]), Run(All), Rule(at, ItemRule::Follow)]].concat()
    };
    let of_acme = || proptest::sample::select(&[3, 4, 6, 7][..]);
    let part = prop_oneof![
        15 => step().prop_map(|step| vec![step]),
        1 => (0..ITEMS).prop_map(sale),
        1 => (0..ITEMS).prop_map(low_pin),
        1 => (6..ITEMS).prop_map(sibling),
        1 => of_acme().prop_map(loss),
        1 => of_acme().prop_map(release),
    ];
    vec(part, count).prop_map(|parts| parts.concat())
}

//! The products that suppliers list and the shop lacks: each once, priced, and with its variants together.

mod gather;
mod products;
mod variants;

pub(crate) use gather::Drafts;
pub(crate) use products::DraftProducts;

use crate::{
    config::{Conditions, Config},
    output::{Cell, Table},
    pricing::{Offer, Priced, Rank},
    product::{Record, Terms, fold_name, fold_sku},
    store::Mark,
    supplier::Supplier,
};
use variants::Pieces;

/// A new product, as the shop would list it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The supplier of the best offer, whose row it is made from.
    pub supplier: String,
    /// The row, with the cost, price and stock of one piece. A category that is not mapped yet is empty.
    pub record: Record,
    /// The shop's product of which it is a further variant. Such a draft is left out of an import.
    pub variant_of: Option<String>,
    key: String,
    /// The decisions by which a person marked it new.
    pub(crate) marks: Vec<Mark>,
    /// The supplier's category.
    own_category: String,
    offer: Offer,
    rank: Rank,
}

/// Which of the new products are wanted. The default is all.
#[derive(Clone, Debug, Default)]
pub struct DraftChoice {
    /// Those that this supplier lists.
    pub supplier: Option<String>,
    /// Those in this category, the shop's or the supplier's, or below it.
    pub category: Option<String>,
    /// Those of this brand.
    pub brand: Option<String>,
    /// Those that are in stock.
    pub in_stock: bool,
    /// Those that a person marked new.
    pub marked: bool,
}

impl From<Option<&str>> for DraftChoice {
    /// All of one supplier's, or all.
    fn from(supplier: Option<&str>) -> DraftChoice {
        DraftChoice { supplier: supplier.map(str::to_owned), ..DraftChoice::default() }
    }
}

impl DraftChoice {
    pub(crate) fn takes(&self, draft: &Draft) -> bool {
        let wanted = Conditions { category: self.category.clone(), brand: self.brand.clone(), ..Conditions::default() };
        let fits = |category: &String| wanted.fit(Priced { category, brand: &draft.record.brand, ..Priced::default() });
        (fits(&draft.record.category) || fits(&draft.own_category))
            && (!self.in_stock || draft.offer.count() > Some(0))
            && (!self.marked || draft.is_marked())
    }
}

impl Draft {
    /// Still without its price.
    fn of(supplier: &Supplier, at: usize, config: &Config) -> Draft {
        let (row, offer) = (&supplier.run().rows[at], supplier.offer_as_new(at));
        let record = Record {
            category: supplier.shop_category(&row.category).unwrap_or_default().to_owned(),
            price: None,
            price_is_retail: true,
            cost: if offer.has_usable_amounts() { offer.cost } else { None },
            stock: offer.stock,
            terms: Terms { condition: row.terms.condition, ..Terms::default() },
            handle: String::new(),
            ..row.clone()
        };
        let pieces = Pieces::of(&record);
        let mut similar = supplier.proposed_ids(at).filter_map(|id| supplier.index().get(id));
        let variant_of = similar.find(|item| pieces.is_variant_of(item)).map(|item| {
            let names = [item.family(), item.handle(), item.sku, item.id];
            names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned()
        });
        Draft {
            supplier: supplier.name().to_owned(),
            record,
            variant_of,
            key: supplier.run().keys[at].clone(),
            marks: Vec::from_iter(supplier.marked_new_in(at).map(|batch| (batch, supplier.run().keys[at].clone()))),
            own_category: row.category.clone(),
            rank: offer.rank(offer.count(), config.supplier(supplier.name()).priority()),
            offer,
        }
    }

    fn is_marked(&self) -> bool {
        !self.marks.is_empty()
    }

    /// Rows of different categories are different products, unless a barcode or a supplier's SKU says otherwise.
    fn is_in_other_category(&self, other: &Draft) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && fold_name(a) != fold_name(b);
        let (ours, theirs, is_own) = (&self.record, &other.record, self.supplier == other.supplier);
        let is_unmapped = ours.category.is_empty() && theirs.category.is_empty();
        (differ(&ours.category, &theirs.category)
            || is_own && is_unmapped && differ(&self.own_category, &other.own_category))
            && !(is_own && !ours.sku.is_empty() && fold_sku(&ours.sku) == fold_sku(&theirs.sku))
            && !ours.gtins().iter().any(|gtin| theirs.gtins().contains(gtin))
    }

    /// Takes in another row of the same product. The better offer's row stays, with what only the other has.
    fn join(&mut self, mut other: Draft) {
        let order = |draft: &Draft| (draft.rank, !draft.is_marked(), draft.record.category.is_empty());
        if order(&other) < order(self) {
            std::mem::swap(self, &mut other);
        }
        self.marks.append(&mut other.marks);
        self.variant_of = self.variant_of.take().or(other.variant_of);
        let (ours, theirs) = (&mut self.record, other.record);
        let texts = [
            (&mut ours.category, theirs.category),
            (&mut ours.barcode, theirs.barcode),
            (&mut ours.brand, theirs.brand),
            (&mut ours.image, theirs.image),
            (&mut ours.description, theirs.description),
        ];
        for (own, other) in texts.into_iter().filter(|(own, _)| own.is_empty()) {
            *own = other;
        }
    }

    fn set_price(&mut self, config: &Config) {
        self.record.price = match (&config.pricing, self.offer.retail) {
            (Some(pricing), _) => pricing.price(&self.offer, &self.supplier, &self.record),
            _ if !self.offer.has_usable_amounts() => None,
            (None, Some(price)) if price.amount.scale() > price.rounded().amount.scale() => Some(price.rounded()),
            (None, price) => price,
        };
    }
}

pub(crate) fn table(drafts: Vec<Draft>) -> Table<'static> {
    let headers = [
        "supplier",
        "supplier_sku",
        "name",
        "barcode",
        "brand",
        "mpn",
        "category",
        "cost",
        "price",
        "currency",
        "stock",
        "image",
        "description",
        "variant_of",
    ];
    Table::of(headers, drafts, |Draft { supplier, record: row, variant_of, .. }| {
        let [supplier, sku, barcode, brand, mpn, category, image, description] =
            [supplier, &row.sku, &row.barcode, &row.brand, &row.mpn, &row.category, &row.image, &row.description]
                .map(Cell::from);
        let (name, currency) = (Cell::Text(row.full_name()), row.currency().map(|currency| currency.as_str()).into());
        let (cost, price, stock) = (row.cost.into(), row.price.into(), row.stock.into());
        [
            supplier,
            sku,
            name,
            barcode,
            brand,
            mpn,
            category,
            cost,
            price,
            currency,
            stock,
            image,
            description,
            variant_of.as_ref().into(),
        ]
    })
}

//! The settings file, `skumatch.toml`. A key that is unknown or a value that cannot be right is an error with its line.

mod bank_rates;
mod connections;
mod edit;
mod files;
mod numbers;
mod places;
mod pricing;
mod shop;
mod stock;

pub(crate) use bank_rates::BankRates;
pub(crate) use connections::{OpinionSettings, PrivateUrl};
pub(crate) use edit::{Edit, edited, fault_in, first_text};
pub(crate) use files::{Pattern, modified};
pub(crate) use numbers::Freight;
pub(crate) use places::{Address, Place, Protocol};
pub(crate) use pricing::{Conditions, Ending, Method, OnSale, Pricing, Rule};
pub use shop::Platform;
pub(crate) use shop::ShopAddress;
pub(crate) use stock::{Discontinued, StockRule};

use crate::{
    error::{Error, Problem, Result},
    input::{Field, ReadOptions},
    product::{Currency, DecimalMark, fold_name},
};
use numbers::{Probability, Rate, Share};
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, de::Error as _};
use std::{
    collections::{BTreeMap, HashMap},
    num::NonZeroU32,
    path::{Path, PathBuf},
    sync::LazyLock,
};
use stock::StockSettings;

/// The days after which a list or an export is too old to act on, unless the settings say otherwise.
const MAX_AGE: u32 = 14;
/// Leaves room for suppliers that are preferred, and for those that are a last resort.
const USUAL_PRIORITY: u32 = 10;

/// A shop's settings. The default asks for nothing: no price and no stock is written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The file, which need not exist. The paths in it are relative to its folder.
    #[serde(skip)]
    pub(crate) path: PathBuf,
    #[serde(skip)]
    pub(crate) text: String,
    #[serde(deserialize_with = "shop::checked")]
    pub(crate) shop: ShopSettings,
    rates: HashMap<Code, Rate>,
    pub(crate) pricing: Option<Pricing>,
    /// The percent that prices include, for each of the shop's tax classes.
    tax: BTreeMap<String, Share>,
    pub(crate) costs: CostSettings,
    pub(crate) stock: StockSettings,
    #[serde(deserialize_with = "distinct_names")]
    pub(crate) suppliers: BTreeMap<String, SupplierSettings>,
    pub(crate) notify: connections::NotifySettings,
    pub(crate) second_opinion: Option<OpinionSettings>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShopSettings {
    #[serde(deserialize_with = "files::one_or_more")]
    pub catalog: Vec<Pattern>,
    pub inventory: Option<Pattern>,
    pub platform: Option<Platform>,
    url: Option<shop::ShopUrl>,
    push: bool,
    pub rates_from: Option<bank_rates::RatesFrom>,
    currency: Option<Code>,
    max_age: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CostSettings {
    /// Unless it is said, costs are written where prices are.
    update: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SupplierSettings {
    #[serde(deserialize_with = "places::one_or_more")]
    pub list: Vec<Place>,
    #[serde(deserialize_with = "places::one_or_more")]
    pub stock: Vec<Place>,
    /// The header that its token is sent in, or "Bearer".
    pub token_header: Option<String>,
    /// The fingerprint of its SFTP server's key, and the shop's own private key.
    pub host_key: Option<String>,
    pub key_file: Option<PathBuf>,
    currency: Option<Code>,
    pub discount: Option<Share>,
    pub costs_include_tax: Share,
    pub in_stock: Option<u32>,
    pub stock_counts: StockCounts,
    pub partial: bool,
    max_age: Option<NonZeroU32>,
    pub confirm_barcodes: bool,
    pub shared_skus: bool,
    matched_from: Option<Probability>,
    priority: Option<u32>,
    pub freight: Option<Freight>,
    #[serde(deserialize_with = "columns")]
    columns: Vec<(Field, String)>,
    #[serde(deserialize_with = "columns")]
    stock_columns: Vec<(Field, String)>,
    sheet: Option<String>,
    encoding: Option<String>,
    decimal_mark: Option<DecimalMark>,
}

/// What a supplier's stock figures count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StockCounts {
    /// Units of sale, so cases where it sells cases.
    #[default]
    Units,
    Pieces,
}

/// A currency by its ISO code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct Code(Currency);

impl TryFrom<String> for Code {
    type Error = String;

    fn try_from(text: String) -> Result<Code, String> {
        let currency = Currency::parse(&text).filter(|currency| currency.is_code());
        currency.map(Code).ok_or(format!("{text:?} is not a currency code such as EUR"))
    }
}

fn columns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Field, String)>, D::Error> {
    let column = |(field, header): (String, String)| {
        Ok((field.parse().map_err(|_| D::Error::custom(format!("no field is called {field:?}")))?, header))
    };
    BTreeMap::deserialize(deserializer)?.into_iter().map(column).collect()
}

fn distinct_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, SupplierSettings>, D::Error> {
    let (suppliers, mut names) = (BTreeMap::<String, _>::deserialize(deserializer)?, rustc_hash::FxHashSet::default());
    match suppliers.keys().find(|name| !names.insert(fold_name(name))) {
        Some(name) => Err(D::Error::custom(format!("the supplier {name:?} stands twice"))),
        None => Ok(suppliers),
    }
}

impl Config {
    /// The usual name of the file.
    pub const FILE: &str = "skumatch.toml";

    /// Reads a settings file. Where there is none, the settings are the default.
    pub fn read(path: impl AsRef<Path>) -> Result<Config> {
        let path = path.as_ref();
        match std::fs::read_to_string(path) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::unreadable(path, error)),
            text => Config::parse(path, text.unwrap_or_default()),
        }
    }

    pub(crate) fn parse(path: &Path, text: String) -> Result<Config> {
        let at_fault = |error: toml_edit::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let number = before.matches('\n').count();
            let line = text.lines().nth(number).unwrap_or_default();
            let line = crate::error::excerpt(&places::up_to_address(line.split(" #").next().unwrap_or(line).trim()));
            Problem::new(format!("line {} ({line}): {}", number + 1, error.message().trim_end()), "Correct it")
                .in_file(path)
        };
        let config: Config = toml_edit::de::from_str(&text).map_err(at_fault)?;
        Ok(Config { path: path.to_owned(), text, ..config })
    }

    /// Whether the settings ask for prices, costs or stock.
    pub fn asks_for_updates(&self) -> bool {
        self.pricing.is_some() || self.writes_costs() || self.stock.update
    }

    /// The shop's platform, if it is read and written through a connection.
    pub fn connected_platform(&self) -> Option<Platform> {
        Some(self.shop.address()?.platform)
    }

    /// Whether a run writes its update to the shop itself.
    pub fn pushes_unattended(&self) -> bool {
        self.shop.push
    }

    pub(crate) fn writes_costs(&self) -> bool {
        self.costs.update.unwrap_or(self.pricing.is_some())
    }

    /// The percent that prices of one of the shop's tax classes include. "Reduced rate" is "reduced-rate".
    pub(crate) fn tax_of_class(&self, class: &str) -> Option<Decimal> {
        let plain = |name: &str| fold_name(name).replace([' ', '_'], "-");
        self.tax.iter().find(|(name, _)| plain(name) == plain(class)).map(|(_, percent)| percent.0)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn supplier(&self, name: &str) -> &SupplierSettings {
        static NONE: LazyLock<SupplierSettings> = LazyLock::new(SupplierSettings::default);
        self.find_supplier(name).unwrap_or(&NONE)
    }

    pub(crate) fn find_supplier(&self, name: &str) -> Option<&SupplierSettings> {
        self.suppliers.iter().find(|(known, _)| fold_name(known) == fold_name(name)).map(|(_, found)| found)
    }

    pub(crate) fn currency(&self) -> Option<Currency> {
        Some(self.shop.currency?.0)
    }

    /// The shop's currency for one of each other: as the settings say, else as the bank did, unless that is too old.
    pub(crate) fn rates(&self) -> Vec<(Currency, Decimal)> {
        let mut rates = self.bank_rates().unwrap_or_default();
        rates.retain(|(currency, _)| !self.rates.contains_key(&Code(*currency)));
        rates.extend(self.rates.iter().map(|(code, rate)| (code.0, rate.0)));
        rates
    }

    fn bank_rates(&self) -> Option<Vec<(Currency, Decimal)>> {
        self.shop.rates_from.as_ref()?;
        let rates = BankRates::parse(&std::fs::read(BankRates::file(self.folder())).ok()?)?;
        let date = jiff::tz::Offset::UTC.to_timestamp(rates.day.at(0, 0, 0, 0)).ok()?;
        if self.too_old(date, None).is_some() { None } else { Some(rates.in_currency(self.currency()?)) }
    }

    /// The patterns of a supplier's lists or stock files on this computer, downloads among them.
    pub(crate) fn patterns(&self, supplier: &str, of_stock: bool) -> Vec<Pattern> {
        self.supplier(supplier).places(of_stock).iter().map(|place| place.pattern(supplier)).collect()
    }

    /// In days, for a supplier's files or else for the shop's.
    pub(crate) fn max_age(&self, supplier: Option<&SupplierSettings>) -> u32 {
        supplier.and_then(|supplier| supplier.max_age).or(self.shop.max_age).map_or(MAX_AGE, NonZeroU32::get)
    }

    /// The age in days of something from `date`, if that is past [`Config::max_age`].
    pub(crate) fn too_old(&self, date: jiff::Timestamp, supplier: Option<&SupplierSettings>) -> Option<u32> {
        let days = jiff::Timestamp::now().duration_since(date).as_secs_f64() / 86_400.0;
        (days > f64::from(self.max_age(supplier))).then_some(days as u32)
    }
}

impl SupplierSettings {
    pub fn places(&self, of_stock: bool) -> &[Place] {
        if of_stock { &self.stock } else { &self.list }
    }

    pub fn currency(&self) -> Option<Currency> {
        Some(self.currency?.0)
    }

    pub fn matched_from(&self) -> Option<f32> {
        Some(self.matched_from?.0)
    }

    /// Whether they say what the supplier's amounts or counts mean.
    pub fn has_terms(&self) -> bool {
        self.currency.is_some()
            || self.discount.is_some()
            || self.freight.is_some()
            || !self.costs_include_tax.0.is_zero()
            || self.in_stock.is_some()
            || self.stock_counts != StockCounts::default()
    }

    /// Of the offers in stock, that of the lowest wins.
    pub fn priority(&self) -> u32 {
        self.priority.unwrap_or(USUAL_PRIORITY)
    }

    pub fn reading(&self, of_stock: bool) -> ReadOptions {
        ReadOptions {
            encoding: self.encoding.clone(),
            sheet: if of_stock { None } else { self.sheet.clone() },
            columns: if of_stock { &self.stock_columns } else { &self.columns }.clone(),
            decimal_mark: self.decimal_mark,
        }
    }
}

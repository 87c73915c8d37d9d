//! Downloading the lists that have an address, and the bank's rates.

use super::Project;
use crate::{
    config::{Address, BankRates},
    download::{Download, Folder, Login, Seen, Wanted, download},
    error::{Error, Fix, Result},
    input::{ReadOptions, Source},
    network::{Client, Limits, Request, host_and_port},
    output::{folder_of, write_file},
    product::fold_name,
};
use std::path::{Path, PathBuf};

/// So many suppliers are downloaded from at once.
const AT_ONCE: usize = 4;
/// In bytes. The bank's file has two thousand.
const LARGEST_RATES: u64 = 16 << 20;

/// What came of a supplier's addresses.
#[non_exhaustive]
pub struct Fetched {
    /// The supplier.
    pub supplier: String,
    /// The files that are new. The next run records them.
    pub files: Vec<PathBuf>,
    /// Why an address gave nothing that can be used. What it gave before stays in force.
    pub failure: Option<Error>,
}

impl Project {
    /// Downloads what is new at the addresses of one supplier, or of all that are not retired.
    pub fn fetch(&self, supplier: Option<&str>) -> Result<Vec<Fetched>> {
        let mut names = Vec::new();
        let store = self.store_if_there()?;
        for (name, settings) in &self.config.suppliers {
            let known = store.as_ref().map(|store| store.find_supplier(name)).transpose()?.flatten();
            let is_meant = match supplier {
                Some(supplier) => fold_name(supplier) == fold_name(name),
                None => !known.is_some_and(|known| known.is_retired),
            };
            if is_meant && settings.list.iter().chain(&settings.stock).any(|place| place.address().is_some()) {
                names.push(name.as_str());
            }
        }
        if let (Some(supplier), []) = (supplier, &names[..]) {
            return Err(no_address(supplier));
        }
        Ok(crate::network::each_at_once(&names, AT_ONCE, |name| self.fetch_supplier(name)))
    }

    /// Downloads and reads the newest file at an address, with a supplier's settings and secrets. Nothing is kept.
    pub fn try_address(&self, supplier: &str, address: &str) -> Result<Source> {
        let address = Address::try_from(address.to_owned()).map_err(|cause| Error::refused(cause, "Correct it"))?;
        self.read_address(supplier, &address)
    }

    fn read_address(&self, supplier: &str, address: &Address) -> Result<Source> {
        let settings = self.config.supplier(supplier);
        let (login, mut source) = (Login::of(supplier, settings, self.config.folder())?, None);
        download(address, &login, &mut Seen::default(), &mut |file| {
            let read = Source::from_bytes(&file.name, file.bytes, &settings.reading(false));
            source = Some(read.map_err(|error| if file.is_called_page { web_page(address) } else { error })?);
            Ok(Wanted::NoMore)
        })?;
        source.ok_or_else(|| Error::refused("no file has such a name yet", "Check the address"))
    }

    /// The same for each address that the settings give a supplier's list.
    pub(crate) fn try_addresses(&self, supplier: &str) -> Result<Vec<Source>> {
        match self.config.supplier(supplier).list.iter().filter_map(|place| place.address()).collect::<Vec<_>>() {
            addresses if addresses.is_empty() => Err(no_address(supplier)),
            addresses => addresses.into_iter().map(|address| self.read_address(supplier, address)).collect(),
        }
    }

    /// Downloads the bank's rates if the settings ask for them, and returns their day.
    pub fn fetch_rates(&self) -> Result<Option<jiff::civil::Date>> {
        const TASK: &str = "the exchange rates cannot be downloaded";
        let Some(from) = &self.config.shop.rates_from else { return Ok(None) };
        let Some(currency) = self.config.currency() else {
            return Err(Error::file(&self.config.path, "rates_from needs the shop's currency", Fix::WriteSettings));
        };
        let client = Client::new(Limits { bytes: LARGEST_RATES, ..Limits::default() });
        let reply = client.send(&Request::get(&from.0)).map_err(|failure| failure.during(TASK))?;
        if !reply.is_success() {
            return Err(Error::refused(format!("{TASK}: {}", reply.describe()), "Try again later"));
        }
        let Some(rates) = BankRates::parse(&reply.body) else {
            return Err(Error::refused(format!("{TASK}: the reply holds none"), "Check rates_from"));
        };
        if rates.in_currency(currency).is_empty() {
            let cause = format!("the bank has no rate for {}", currency.as_str());
            return Err(Error::refused(cause, "Write the rates under [rates]"));
        }
        let file = BankRates::file(self.config.folder());
        std::fs::create_dir_all(folder_of(&file)).map_err(|error| Error::unwritable(&file, error))?;
        write_file(&file, |out| out.write_all(&reply.body)).map(|()| Some(rates.day))
    }

    /// Fetches all that a run needs, and returns the failures by supplier. Yesterday's rates serve in place of today's.
    pub(super) fn fetch_for_run(&self) -> Result<Vec<(String, Error)>> {
        if let Err(Error::Refused { cause, fix } | Error::File { cause, fix, .. }) = self.fetch_rates() {
            self.warn(cause, fix);
        }
        Ok(self.fetch(None)?.into_iter().filter_map(|fetched| Some((fetched.supplier, fetched.failure?))).collect())
    }

    fn fetch_supplier(&self, name: &str) -> Fetched {
        let mut fetched = Fetched { supplier: name.to_owned(), files: Vec::new(), failure: None };
        for is_stock in [false, true] {
            for address in self.config.supplier(name).places(is_stock).iter().filter_map(|place| place.address()) {
                let failure = self.fetch_address(address, (name, is_stock), &mut fetched.files).err();
                fetched.failure = fetched.failure.or(failure);
            }
        }
        fetched
    }

    fn fetch_address(&self, address: &Address, (name, is_stock): (&str, bool), new: &mut Vec<PathBuf>) -> Result<()> {
        let settings = self.config.supplier(name);
        let login = Login::of(name, settings, self.config.folder())?;
        let mut folder = Folder::open(self.config.folder().join(address.folder(name)))?;
        let (mut seen, mut has_whole_file) = (folder.seen(), false);
        let holds_only_changes = |path: &Path| {
            let quiet = self.clone().with_events(|_| {});
            quiet.read_file(path, name, &ReadOptions::default(), is_stock).map(|feed| feed.source().is_changes_only())
        };
        download(address, &login, &mut seen, &mut |file: Download| {
            let wanted = match holds_only_changes(&folder.stage(&file)?) {
                Err(_) if file.is_called_page => {
                    folder.unstage();
                    return Err(web_page(address));
                }
                // No later file makes up for a file of changes, so a run names a bad one until a person removes it.
                _ if settings.partial => Wanted::All,
                Ok(true) => Wanted::EarlierFiles,
                Ok(false) => Wanted::NoMore,
                Err(error) => return Err(error),
            };
            has_whole_file |= wanted == Wanted::NoMore;
            new.extend(folder.keep(&file)?);
            Ok(wanted)
        })?;
        folder.close(&seen, has_whole_file)
    }
}

fn no_address(supplier: &str) -> Error {
    Error::refused(format!("the settings give no address for {supplier}"), Fix::WriteSettings)
}

fn web_page(address: &Address) -> Error {
    let cause = format!("{} sends a web page and no list, as for a login or an error", host_and_port(&address.url));
    Error::refused(cause, "Check the address and its password, or ask for a direct link to the file")
}

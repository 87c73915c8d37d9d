//! Reading a shop through its connection.

use super::{Event, Project};
use crate::{
    error::{Error, Fix, Result},
    input::{ReadOptions, Warning},
    output::write_file,
    shop::{Api, Catalog, Connection, LiveShop, ShopProgress, connect},
};
use std::path::PathBuf;

impl Project {
    /// Signs in to the shop of the settings, and asks it about itself. Nothing is written.
    pub fn test_connection(&self) -> Result<Connection> {
        Ok(self.connect()?.connection().clone())
    }

    /// Where the settings' tax does not go with the shop's.
    pub fn tax_warning(&self, connection: &Connection) -> Option<Warning> {
        let tax = self.config.pricing.as_ref()?.usual().tax.0;
        let cause = match connection.includes_tax? {
            true if tax.is_zero() => "the shop's prices include tax, and the settings add none".to_owned(),
            false if !tax.is_zero() => format!("the shop adds tax to its prices, and the settings add {tax}% too"),
            _ => return None,
        };
        Some(Warning { cause, fix: Some("Check tax under [pricing]".into()) })
    }

    /// The file that a connected shop's catalog is indexed from.
    pub(super) fn live_catalog_file(&self) -> PathBuf {
        self.config.folder().join("shop-catalog.csv")
    }

    pub(super) fn read_live_shop(&self, progress: &dyn Fn(ShopProgress)) -> Result<LiveShop> {
        let (api, catalog) = self.download_catalog(progress)?;
        // How skumatch's own file is read is no news.
        let on_event = self.on_event.clone();
        let quiet = self.clone().with_events(move |event| {
            if !matches!(event, Event::Read(_)) {
                on_event(event);
            }
        });
        let (_, sources) = quiet.refresh(&[self.live_catalog_file()], &ReadOptions::default(), false, true)?;
        LiveShop::new(api, catalog, &sources[0], self.index()?)
    }

    /// Reads the whole catalog, and only then replaces its file.
    pub(super) fn download_catalog(&self, progress: &dyn Fn(ShopProgress)) -> Result<(Box<dyn Api>, Catalog)> {
        let mut api = self.connect()?;
        if let Some((theirs, ours)) = api.connection().currency.zip(self.config.currency())
            && theirs != ours
        {
            let cause = format!("the shop's currency is {}, and not {}", theirs.as_str(), ours.as_str());
            return Err(Error::file(&self.config.path, cause, "Correct currency under [shop]"));
        }
        if let Some(warning) = self.tax_warning(api.connection()) {
            (self.on_event)(Event::Warning(&warning));
        }
        let (catalog, file) = (api.read(&self.config, progress)?, self.live_catalog_file());
        let content = catalog.to_csv().map_err(|error| Error::unwritable(&file, error))?;
        if std::fs::read(&file).ok().as_ref() != Some(&content) {
            write_file(&file, |out| out.write_all(&content))?;
        }
        Ok((api, catalog))
    }

    fn connect(&self) -> Result<Box<dyn Api>> {
        let Some(address) = self.config.shop.address() else {
            let cause = "the shop is not connected, since [shop] has no platform and url";
            return Err(Error::file(&self.config.path, cause, Fix::WriteSettings));
        };
        connect(&address, &self.secrets())
    }
}

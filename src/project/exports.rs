//! What the shop takes away: mappings, offers and drafts. Suppliers are loaded one at a time, so that memory follows
//! the largest list.

use super::Project;
use crate::{
    drafts::{self, Draft, DraftChoice, DraftProducts, Drafts},
    error::{Error, Result},
    output::{Destination, Format, TableWriter},
    shop::{Platform, write_import},
    supplier::{MAPPING_HEADERS, OFFER_HEADERS, Supplier},
};
use std::io::{self, Write};

/// A table about suppliers' newest lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Export {
    /// Every row's mapping, and then those of rows that the newest list lacks, with the status `absent`.
    Mappings,
    /// The confirmed rows, with cost, price and stock for one of the shop's item. An unsettled pack leaves those empty.
    Offers,
    /// The new products: see [`Project::drafts`].
    Drafts,
}

/// What went into an import of new products.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DraftImport {
    /// Its files.
    pub files: usize,
    /// The drafts in it.
    pub drafts: usize,
    /// Those of them that have no selling price.
    pub unpriced: usize,
    /// The drafts that are left out, since they are variants of products that the shop has.
    pub variants: usize,
}

impl Project {
    /// Writes a table for one supplier or for all, and returns the number of its rows.
    pub fn export(&self, what: Export, supplier: Option<&str>, destination: &Destination) -> Result<usize> {
        let names = self.chosen_suppliers(supplier)?;
        if what != Export::Drafts && destination.format() == Format::Xlsx {
            let rows = self.status(supplier)?.into_iter().map(|summary| summary.progress);
            Format::Xlsx
                .check_room(rows.map(|rows| if what == Export::Offers { rows.confirmed } else { rows.rows }).sum())?;
        }
        let mut rows = 0;
        destination
            .write(|out| self.write_export(what, &names, destination.format(), out).map(|written| rows = written))?;
        Ok(rows)
    }

    /// An error of the project's comes wrapped in one of writing.
    pub(crate) fn write_export(
        &self,
        what: Export,
        suppliers: &[String],
        format: Format,
        out: &mut dyn Write,
    ) -> io::Result<usize> {
        let (headers, write): (_, fn(&Supplier, &mut TableWriter) -> io::Result<()>) = match what {
            Export::Mappings => (MAPPING_HEADERS, Supplier::write_mappings),
            Export::Offers => (OFFER_HEADERS, Supplier::write_offers),
            Export::Drafts => {
                let table = drafts::table(self.drafts_of(suppliers).map_err(io::Error::other)?);
                return table.write_as(format, out).map(|()| table.rows());
            }
        };
        let headers: Vec<String> = headers.split(',').map(str::to_owned).collect();
        self.index().map_err(io::Error::other)?;
        let mut table = TableWriter::new(&headers, format, out)?;
        for name in suppliers {
            let supplier = self.supplier(name).map_err(io::Error::other)?;
            write(&supplier, &mut table)?;
            supplier.put_away();
        }
        table.finish()
    }

    /// The new products that are chosen, each once, from its best offer, and priced by the settings.
    pub fn drafts(&self, choice: impl Into<DraftChoice>) -> Result<Vec<Draft>> {
        let choice = choice.into();
        let mut drafts = self.drafts_of(&self.chosen_suppliers(choice.supplier.as_deref())?)?;
        drafts.retain(|draft| choice.takes(draft));
        Ok(drafts)
    }

    fn drafts_of(&self, suppliers: &[String]) -> Result<Vec<Draft>> {
        let mut drafts = Drafts::default();
        for name in suppliers {
            let supplier = self.supplier(name)?;
            if !supplier.is_retired() {
                drafts.add(&supplier, &self.config);
            }
        }
        drafts.finish(&self.config)
    }

    /// Writes the chosen new products as a table, and returns their number.
    pub fn export_drafts(&self, choice: DraftChoice, destination: &Destination) -> Result<usize> {
        let table = drafts::table(self.drafts(choice)?);
        table.write(destination).map(|()| table.rows())
    }

    /// Writes the chosen new products as an import for the shop, in which they are drafts.
    pub fn write_drafts(
        &self,
        choice: impl Into<DraftChoice>,
        platform: Platform,
        destination: &Destination,
    ) -> Result<DraftImport> {
        if destination.format() != Format::Csv {
            return Err(Error::refused("a shop import is a CSV file", "End the name with .csv"));
        }
        let (drafts, variants): (Vec<_>, Vec<_>) =
            self.drafts(choice)?.into_iter().partition(|draft| draft.variant_of.is_none());
        let unpriced = drafts.iter().filter(|draft| draft.record.price.is_none()).count();
        let import = DraftImport { files: 0, drafts: drafts.len(), unpriced, variants: variants.len() };
        let products = self.as_products(drafts, platform)?;
        Ok(DraftImport { files: write_import(&products.build(), platform, destination)?, ..import })
    }

    pub(super) fn as_products(&self, drafts: Vec<Draft>, platform: Platform) -> Result<DraftProducts> {
        let products = DraftProducts::new(drafts, &*self.index()?, platform);
        for (name, sku) in &products.lost_skus {
            self.warn(format!("{name} has no SKU, because {sku} is taken"), "Give it one in the shop");
        }
        Ok(products)
    }
}

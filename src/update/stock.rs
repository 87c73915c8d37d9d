//! An item's stock, and whether it stays published.

use super::{
    hold::Hold,
    line::{Line, StockStays},
    situation::{ProductLimits, Selling, Situation},
};
use crate::{
    config::{Discontinued, StockRule},
    shop::{ShopField, ShopStock, Value},
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

impl Situation<'_> {
    pub fn set_stock(&self, line: &mut Line, selling: &Selling, limits: &ProductLimits) {
        if !self.config.stock.update {
            line.stock_stays = Some(StockStays::NotAsked);
            return;
        }
        let rule = self.config.stock_rule(self.priced());
        if self.wishes.is_price_only || !rule.update {
            return line.keep_stock(StockStays::ShopsOwn);
        }
        if self.set_count(line, selling, rule) && rule.discontinued == Discontinued::Unpublish {
            self.unpublish(line, limits);
        }
    }

    /// Returns false if the count is held.
    fn set_count(&self, line: &mut Line, selling: &Selling, rule: &StockRule) -> bool {
        let Some((count, id)) = self.wanted_count(line, rule) else { return true };
        line.new.stock = Some(count);
        if count == 0 && self.bid().is_none() && self.now.takes_backorders {
            line.is_on_backorder = true;
            line.notes.push("the shop takes backorders, so it can still be ordered".to_owned());
        }
        let Some(change) = self.change(ShopField::Stock, Value::Count(count)) else {
            line.count = Some(id);
            return true;
        };
        if let Some(hold) = self.hold_on_count(line, count, selling) {
            line.held.stock = Some(count);
            line.hold(hold);
            return false;
        }
        (line.written.stock, line.count) = (Some(count), Some(id));
        line.changes.push(change);
        true
    }

    /// The count, and a number that names it until a supplier's next file.
    fn wanted_count(&self, line: &mut Line, rule: &StockRule) -> Option<(i64, u64)> {
        if let ShopStock::Fixed(why) = self.now.stock {
            line.keep_stock(StockStays::Fixed(why));
            return None;
        }
        let Some((count, files)) = self.offered_count(line, rule) else {
            line.keep_stock(StockStays::NoFigure);
            return None;
        };
        let count = match (self.now.stock, rule.max.map(i64::from)) {
            (ShopStock::Flag(_), _) => count.min(1),
            (_, Some(max)) if count > max => {
                line.notes.push(format!("stock: {count}, and at most {max}"));
                max
            }
            _ => count,
        };
        let id = xxh3_64_with_seed(&count.to_le_bytes(), files);
        match line.old.stock {
            Some(left) if self.state.applied_count == Some(id) && left != count => {
                line.keep_stock(StockStays::AppliedBefore);
                Some((left, id))
            }
            _ => Some((count, id)),
        }
    }

    /// With a number that names the files which it rests on.
    fn offered_count(&self, line: &mut Line, rule: &StockRule) -> Option<(i64, u64)> {
        let best = self.supply.best.as_ref();
        if let Some((listed, left)) =
            best.and_then(|bid| bid.offer.count().zip(bid.count)).filter(|(listed, left)| listed > left)
        {
            line.notes.push(format!("stock: {listed} less a buffer of {}", listed - left));
        }
        let Some(bid) = self.bid() else { return Some((0, self.supply.files)) };
        let (count, sum) = (bid.count?, self.supply.sum());
        if rule.sum && sum > count {
            line.notes.push("stock: the sum of its suppliers' counts".to_owned());
            return Some((sum, self.supply.files));
        }
        Some((count, bid.file))
    }

    fn hold_on_count(&self, line: &mut Line, count: i64, selling: &Selling) -> Option<Hold> {
        if let Some(days) = self.export_too_old[1] {
            return Some(Hold::TooOld("the shop's inventory export".to_owned(), days));
        }
        let doubt = match self.supply.doubt {
            Some((supplier, why)) if count == 0 => Some(Hold::Doubt(self.suppliers[supplier].name.clone(), why)),
            _ => self.doubt_on_offer(),
        };
        let loss = self.rises_at_a_loss(line, count, selling).then_some(Hold::StockAtALoss);
        let holds = [doubt, loss].into_iter().flatten();
        let stands = holds.clone().find(|hold| self.is_release_spent() || !self.is_released(line, hold));
        if stands.is_none() && holds.count() > 0 {
            Self::use_release(line);
        }
        stands
    }

    fn rises_at_a_loss(&self, line: &Line, count: i64, selling: &Selling) -> bool {
        if count <= 0 || !self.now.shows_price || self.now.is_priced_by_parts {
            return false;
        }
        let is_loss =
            |price: Value| selling.is_loss(price.amount().unwrap_or_default(), line.new.cost.or(line.old.cost));
        let written = |field| line.changes.iter().find(|change| change.field == field).map(|change| change.new);
        let is_any_loss = match (self.now.on_sale_at().and(self.now.sale_price), written(ShopField::Price)) {
            (Some(sale), _) if written(ShopField::SalePrice) != Some(Value::Blank) => is_loss(Value::Amount(sale)),
            (_, Some(price)) => is_loss(price),
            _ => self.possible(ShopField::Price).any(is_loss),
        };
        is_any_loss && self.possible(ShopField::Stock).any(|old| old.count() < Some(count))
    }

    fn unpublish(&self, line: &mut Line, limits: &ProductLimits) {
        if !self.supply.is_discontinued() || self.now.is_published == Some(false) {
            return;
        }
        if self.now.is_published.is_none() {
            line.notes.push("the export does not show whether it is published, so it stays as it is".to_owned());
        } else if limits.stays_published {
            line.notes.push("it stays published with the other variants of its product".to_owned());
        } else if let Some(hold) = &limits.hold
            && self.now.product.is_some()
        {
            line.hold(hold.clone());
        } else if let Some(doubt) = self.doubt_on_offer() {
            line.hold(doubt);
        } else {
            line.changes.extend(self.change(ShopField::Published, Value::Flag(false)));
        }
    }
}

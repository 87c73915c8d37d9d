//! What was sent to a connected shop, and what became of it.

use super::{Store, damaged, from_json, to_json};
use crate::error::Result;
use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};

/// A push can be rolled back for so long.
const KEPT: SignedDuration = SignedDuration::from_hours(90 * 24);

/// A person's decision that a row is new: its batch, and the row's key.
pub(crate) type Mark = (i64, String);

/// A draft that was sent.
pub(crate) struct PushedDraft {
    pub handle: String,
    pub is_created: bool,
}

impl Store {
    /// Notes a push with its changes and their outcomes so far, and returns its id.
    pub fn add_push(
        &self,
        made_at: Timestamp,
        undoes: Option<i64>,
        changes: impl Iterator<Item = (impl Serialize, impl Serialize)>,
    ) -> Result<i64> {
        self.write(|| {
            self.0.execute("DELETE FROM pushes WHERE made_at < ?", [(made_at - KEPT).to_string()])?;
            self.0
                .execute("INSERT INTO pushes (made_at, undoes) VALUES (?, ?)", params![made_at.to_string(), undoes])?;
            let (push, mut insert) =
                (self.0.last_insert_rowid(), self.0.prepare("INSERT INTO pushed_changes VALUES (?, ?, ?, ?)")?);
            for (place, (change, outcome)) in (0_i64..).zip(changes) {
                insert.execute(params![push, place, to_json(&change)?, to_json(&outcome)?])?;
            }
            Ok(push)
        })
    }

    pub fn set_outcomes(&self, push: i64, outcomes: &[(usize, impl Serialize)]) -> Result<()> {
        self.write(|| {
            let mut update =
                self.0.prepare_cached("UPDATE pushed_changes SET outcome = ? WHERE push = ? AND place = ?")?;
            for (place, outcome) in outcomes {
                update.execute(params![to_json(outcome)?, push, *place as i64])?;
            }
            Ok(())
        })
    }

    pub fn pushed_changes<C: DeserializeOwned, O: DeserializeOwned>(&self, push: i64) -> Result<Vec<(C, O)>> {
        let mut query = self.0.prepare("SELECT change, outcome FROM pushed_changes WHERE push = ? ORDER BY place")?;
        let rows = query.query_map([push], |row| <(String, String)>::try_from(row))?;
        rows.map(|row| {
            row.map_err(Into::into).and_then(|(change, outcome)| Ok((from_json(change)?, from_json(outcome)?)))
        })
        .collect()
    }

    /// The pushes that are not rolled back, the newest first.
    pub fn pushes_in_force(&self) -> Result<Vec<(i64, Timestamp)>> {
        let mut query =
            self.0.prepare("SELECT id, made_at FROM pushes WHERE undoes IS NULL AND NOT is_undone ORDER BY id DESC")?;
        let rows: Vec<(i64, String)> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        rows.into_iter().map(|(id, made_at)| Ok((id, made_at.parse().map_err(damaged)?))).collect()
    }

    pub fn set_undone(&self, push: i64) -> Result<()> {
        Ok(self.0.execute("UPDATE pushes SET is_undone = 1 WHERE id = ?", [push]).map(drop)?)
    }

    pub fn pushed_drafts(&self) -> Result<FxHashMap<Mark, PushedDraft>> {
        let mut query = self.0.prepare("SELECT batch, key, handle, is_created FROM pushed_drafts")?;
        let rows = query.query_map([], |row| {
            let (batch, key, handle, is_created) = row.try_into()?;
            Ok(((batch, key), PushedDraft { handle, is_created }))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn set_pushed_draft(&self, marks: &[&Mark], draft: &PushedDraft) -> Result<()> {
        self.write(|| {
            let mut insert = self.0.prepare_cached("REPLACE INTO pushed_drafts VALUES (?, ?, ?, ?)")?;
            for (batch, key) in marks {
                insert.execute(params![batch, key, draft.handle, draft.is_created])?;
            }
            Ok(())
        })
    }
}

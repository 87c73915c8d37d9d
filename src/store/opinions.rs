//! What language models have said, and how they did in the exam.

use super::{Store, from_json, to_json};
use crate::{
    error::Result,
    opinion::{Answer, Answered, Exam, Standing},
};
use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct ModelInfo {
    pub id: i64,
    pub name: String,
    pub exam: Exam,
}

/// A supplier's opinions, but for those of models that have failed.
#[derive(Default)]
pub(crate) struct Opinions {
    models: Vec<ModelInfo>,
    /// Each with its model's place.
    by_row: FxHashMap<u64, (Answer, usize)>,
}

impl Opinions {
    pub fn is_empty(&self) -> bool {
        self.by_row.is_empty()
    }

    pub fn on(&self, row: u64) -> Option<(&Answer, &ModelInfo)> {
        self.by_row.get(&row).map(|(answer, model)| (answer, &self.models[*model]))
    }
}

impl Store {
    fn models(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<ModelInfo>> {
        let mut query = self.0.prepare_cached(&format!("SELECT id, name, exam FROM models WHERE {condition}"))?;
        let rows: Vec<(i64, String, String)> =
            query.query_map(values, |row| row.try_into())?.collect::<Result<_, _>>()?;
        rows.into_iter().map(|(id, name, exam)| Ok(ModelInfo { id, name, exam: from_json(exam)? })).collect()
    }

    pub fn find_model(&self, name: &str, host: &str) -> Result<Option<ModelInfo>> {
        Ok(self.models("name = ? AND host = ?", [name, host])?.pop())
    }

    /// Adds the model unless it is there.
    pub fn add_model(&self, name: &str, host: &str) -> Result<ModelInfo> {
        let statement = "INSERT INTO models (name, host, exam) VALUES (?, ?, ?)
                         ON CONFLICT DO UPDATE SET name = name RETURNING id, exam";
        let (id, exam): (i64, String) =
            self.0.query_row(statement, [name, host, &to_json(&Exam::default())?], |row| row.try_into())?;
        Ok(ModelInfo { id, name: name.to_owned(), exam: from_json(exam)? })
    }

    pub fn examined(&self, model: i64) -> Result<FxHashSet<u64>> {
        let mut query = self.0.prepare("SELECT question FROM examined WHERE model = ?")?;
        Ok(query.query_map([model], |row| row.get(0).map(i64::cast_unsigned))?.collect::<Result<_, _>>()?)
    }

    pub fn opinions(&self, supplier: i64) -> Result<Opinions> {
        let mut opinions = Opinions { models: self.models("true", [])?, ..Opinions::default() };
        opinions.models.retain(|model| model.exam.standing != Standing::Failed);
        let mut query = self.0.prepare_cached("SELECT row, model, answer FROM opinions WHERE supplier = ?")?;
        for found in query.query_map([supplier], |row| row.try_into())? {
            let (row, model, answer): (i64, i64, String) = found?;
            if let Some(model) = opinions.models.iter().position(|known| known.id == model) {
                opinions.by_row.insert(row.cast_unsigned(), (from_json(answer)?, model));
            }
        }
        Ok(opinions)
    }

    pub fn add_opinions(&self, supplier: i64, model: i64, (answers, exam): Answered) -> Result<()> {
        self.write(|| {
            let before = self.models("id = ?", [model])?.pop().map(|known| known.exam.standing);
            self.0.execute("UPDATE models SET exam = ? WHERE id = ?", params![to_json(exam)?, model])?;
            for (question, answer) in answers {
                if question.known.is_some() {
                    self.0.execute("REPLACE INTO examined VALUES (?, ?)", [model, question.hash().cast_signed()])?;
                } else {
                    let values = params![supplier, question.row.hash().cast_signed(), model, to_json(answer)?];
                    self.0.execute("REPLACE INTO opinions VALUES (?, ?, ?, ?)", values)?;
                }
            }
            // A model's standing bears on every supplier's rows.
            self.note_other_opinions(if before == Some(exam.standing) { Some(supplier) } else { None })
        })
    }

    /// Drops a supplier's opinions, or else all of them and every exam. Returns their number.
    pub fn drop_opinions(&self, supplier: Option<i64>) -> Result<usize> {
        self.write(|| {
            let count = self.0.execute("DELETE FROM opinions WHERE supplier = coalesce(?, supplier)", [supplier])?;
            if supplier.is_none() {
                self.0.execute("DELETE FROM models", [])?;
            }
            self.note_other_opinions(supplier).map(|()| count)
        })
    }

    /// Outdates what was counted or shown, but not the proposals: the matcher learns nothing from an opinion.
    fn note_other_opinions(&self, supplier: Option<i64>) -> Result<()> {
        self.0.execute(
            "UPDATE suppliers SET revision = revision + 1,
                 matched = iif(matched ->> 'revision' = revision, json_set(matched, '$.revision', revision + 1), matched)
             WHERE id = coalesce(?, id)",
            [supplier],
        )?;
        Ok(())
    }
}

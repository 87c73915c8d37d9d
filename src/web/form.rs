//! The settings as the fields of a form. Only what a person changes is written, so the file's comments stay.

use super::{failure::capitalized, frame::fingerprint, replies::changed_meanwhile};
use crate::{
    config::Edit,
    error::{Error, Result},
    product::{DecimalMark, WrittenAmount, fold_name},
    project::Project,
};
use askama::Template;
use rust_decimal::Decimal;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use toml_edit::{DocumentMut, Item, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    /// Text, with the id of a list of suggestions.
    Listed(&'static str),
    /// An address or a path, or several in TOML's brackets.
    Places,
    Number,
    /// A number without which its table is at fault.
    NeededNumber,
    /// A number that often has three decimals.
    Rate,
    Count,
    /// An amount, or a percentage with its sign.
    AmountOrPercent,
    /// The ending of a price.
    Ending,
    Flag,
    /// Each value with its label. The empty one leaves the key out.
    Choice(&'static [(&'static str, &'static str)]),
}

/// A key of a table, with its label, and its default or an example.
pub(super) struct Key(pub &'static str, pub &'static str, pub &'static str, pub Kind);

/// What is wrong, under the name of the field or the group that it is about.
pub(super) type Faults = BTreeMap<String, String>;

/// A number as a person types it.
pub(super) fn number(typed: &str, kind: Kind) -> Result<Decimal, String> {
    let is_plain = |amount: &WrittenAmount| amount.before.trim().is_empty() && matches!(amount.after.trim(), "" | "%");
    let amount = WrittenAmount::find(typed).filter(is_plain).ok_or("Write a number")?;
    match DecimalMark::BOTH.map(|mark| amount.value(mark)) {
        [Some(point), Some(_)] if kind == Kind::Rate && !typed.contains(',') => Ok(point),
        [Some(point), Some(comma)] if point != comma => {
            let [less, more] = [point.min(comma), point.max(comma)].map(|number| number.normalize());
            Err(format!(
                "This may be {less} or {more}. Write it without a mark for thousands, and not with three decimals"
            ))
        }
        [point, comma] => point.or(comma).ok_or_else(|| "Write a number".to_owned()),
    }
}

fn value(typed: &str, kind: Kind) -> Result<Option<Value>, String> {
    let plain = |number: Decimal| number.to_string().parse::<Value>().map_err(|_| "This number is too long".to_owned());
    Ok(Some(match kind {
        _ if typed.is_empty() => return Ok(None),
        Kind::Flag => true.into(),
        Kind::Choice(_) => typed.parse::<bool>().map_or_else(|_| typed.into(), Value::from),
        Kind::Count => typed.parse::<u32>().map(i64::from).map_err(|_| "Write a whole number, in digits alone")?.into(),
        Kind::AmountOrPercent if typed.ends_with('%') => format!("{}%", number(typed, kind)?).into(),
        Kind::Number | Kind::NeededNumber | Kind::Rate | Kind::AmountOrPercent => plain(number(typed, kind)?)?,
        Kind::Places => typed.parse().ok().filter(Value::is_array).unwrap_or_else(|| typed.into()),
        Kind::Ending => typed.replace(',', ".").into(),
        Kind::Text | Kind::Listed(_) => typed.into(),
    }))
}

fn shown(item: Option<&Item>, kind: Kind) -> String {
    match item.and_then(Item::as_value) {
        Some(Value::String(text)) => text.value().clone(),
        Some(Value::Boolean(flag)) if kind == Kind::Flag && !flag.value() => String::new(),
        other => other.map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default(),
    }
}

pub(super) struct Input {
    name: String,
    key: &'static Key,
    value: String,
}

/// The keys of one table.
#[derive(Template)]
#[template(path = "fields.html")]
pub(super) struct Group {
    path: Vec<String>,
    pub name: String,
    inputs: Vec<Input>,
}

/// A table whose keys a person names, as the currencies of `[rates]`. The last pair is blank, for a new one.
#[derive(Template)]
#[template(path = "pairs.html")]
pub(super) struct Pairs {
    table: &'static str,
    keys: &'static [Key; 2],
    pairs: Vec<[String; 2]>,
}

/// The settings file as it stands.
pub(super) struct Fields(DocumentMut);

impl Fields {
    pub fn of(project: &Project) -> Fields {
        Fields(project.config().text.parse().unwrap_or_default())
    }

    fn item(&self, path: &[&str]) -> Option<&Item> {
        path.iter()
            .try_fold(self.0.as_item(), |item, name| item.get(name).or_else(|| item.get(name.parse::<usize>().ok()?)))
    }

    pub fn group(&self, path: &[&str], keys: impl IntoIterator<Item = &'static Key>) -> Group {
        let (name, table) = (path.join("."), self.item(path));
        let input = |key: &'static Key| Input {
            name: format!("{name}.{}", key.0),
            key,
            value: shown(table.and_then(|table| table.get(key.0)), key.3),
        };
        Group {
            inputs: keys.into_iter().map(input).collect(),
            path: path.iter().map(|name| (*name).to_owned()).collect(),
            name,
        }
    }

    /// A table's rules, and a blank one after them.
    pub fn rules(&self, table: &str, keys: impl Iterator<Item = &'static Key> + Clone) -> Vec<Group> {
        let count = (0_usize..).take_while(|place| self.item(&[table, "rule", &place.to_string()]).is_some()).count();
        (0..=count).map(|place| self.group(&[table, "rule", &place.to_string()], keys.clone())).collect()
    }

    pub fn pairs(&self, table: &'static str, keys: &'static [Key; 2]) -> Pairs {
        let present = self.item(&[table]).and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter());
        let numbers = present.filter(|(_, value)| value.is_integer() || value.is_float());
        let pairs = numbers.map(|(name, value)| [name.to_owned(), shown(Some(value), Kind::Number)]);
        Pairs { table, keys, pairs: pairs.chain([Default::default()]).collect() }
    }

    /// For each supplier that is recorded or in the settings.
    pub fn suppliers(&self, project: &Project, keys: &'static [Key]) -> Result<Vec<(String, Group)>> {
        let mut names: Vec<String> = project.config().suppliers.keys().cloned().collect();
        names.extend(
            project.supplier_names()?.into_iter().filter(|name| project.config().find_supplier(name).is_none()),
        );
        names.sort_by_key(|name| fold_name(name));
        Ok(names.into_iter().map(|name| (name.clone(), self.group(&["suppliers", &name], keys))).collect())
    }
}

/// A form as a person has filled it in.
#[derive(Deserialize)]
pub(super) struct Filled {
    fingerprint: String,
    #[serde(flatten)]
    typed: HashMap<String, String>,
}

/// What a form changes.
#[derive(Default)]
pub(super) struct Changes {
    pub edits: Vec<Edit>,
    pub faults: Faults,
    /// The field that an edit came from, or that a table lacks, by the path.
    fields: HashMap<Vec<String>, String>,
}

impl Filled {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.typed.get(name).map(|text| text.trim())
    }

    pub fn is_blank(&self, group: &Group) -> bool {
        group.inputs.iter().all(|input| self.get(&input.name).unwrap_or(&input.value).is_empty())
    }

    /// Adds to `changes` what the groups and the pairs change, and checks them all.
    pub fn changes<'a>(
        &self,
        project: &Project,
        groups: impl Iterator<Item = &'a Group>,
        pairs: &[&Pairs],
        mut changes: Changes,
    ) -> Result<Changes> {
        if self.fingerprint != fingerprint(&project.config().text) {
            return Err(changed_meanwhile("the settings file"));
        }
        groups.for_each(|group| self.add_group(group, &mut changes));
        pairs.iter().for_each(|pairs| self.add_pairs(pairs, &mut changes));
        if changes.faults.is_empty()
            && let Some((path, cause)) = project.fault_after(&changes.edits)?
        {
            let name = changes.fields.get(&path).cloned().unwrap_or(path.join("."));
            changes.faults.insert(name, capitalized(&cause.replace('_', " ")));
        }
        Ok(changes)
    }

    fn add_group(&self, group: &Group, changes: &mut Changes) {
        for input in &group.inputs {
            let typed = self.get(&input.name).unwrap_or(&input.value);
            if typed.is_empty() && input.key.3 == Kind::NeededNumber {
                changes.fields.insert(group.path.clone(), input.name.clone());
            }
            if typed != input.value {
                changes.add(
                    [&group.path[..], &[input.key.0.to_owned()]].concat(),
                    &input.name,
                    value(typed, input.key.3),
                );
            }
        }
    }

    fn add_pairs(&self, Pairs { table, keys, pairs }: &Pairs, changes: &mut Changes) {
        let path = |name: &str| vec![(*table).to_owned(), name.to_owned()];
        for (at, old) in pairs.iter().enumerate() {
            let fields = keys.each_ref().map(|key| format!("{table}.{at}.{}", key.0));
            let [name, number] = [0, 1].map(|side| self.get(&fields[side]).unwrap_or(&old[side]));
            if name != old[0] && !old[0].is_empty() {
                changes.edits.insert(0, Edit { path: path(&old[0]), value: None });
            }
            if name.is_empty() != number.is_empty() {
                changes
                    .faults
                    .insert(fields[usize::from(number.is_empty())].clone(), "Fill in both, or neither".to_owned());
            } else if [name, number] != *old && !name.is_empty() {
                changes.add(path(name), &fields[1], value(number, keys[1].3));
            }
        }
    }
}

impl Changes {
    pub fn add(&mut self, path: Vec<String>, field: &str, value: Result<Option<Value>, String>) {
        self.fields.insert(path.clone(), field.to_owned());
        match value {
            Ok(value) => self.edits.push(Edit { path, value }),
            Err(fault) => drop(self.faults.insert(field.to_owned(), fault)),
        }
    }

    pub fn without_faults(self) -> Result<Vec<Edit>> {
        match self.faults.into_values().next() {
            Some(fault) => Err(Error::refused("nothing was saved", fault)),
            None => Ok(self.edits),
        }
    }
}

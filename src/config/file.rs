//! Reads the settings file, in the encodings and line ends that editors save.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use toml::{Spanned, Value};

use super::{Config, Site};
use crate::text::decode;

const MAX_BYTES: u64 = 1 << 20;

pub(super) fn apply(path: &Path, config: &mut Config) -> Result<()> {
    let shown = path.display();
    let text = read(path).with_context(|| format!("cannot read the settings file {shown}"))?;
    // Text copied from a web page has no-break spaces where TOML wants plain
    // ones. Two spaces take as many bytes, so positions stay right.
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
        .or_else(|error| toml::from_str(&text.replace('\u{a0}', "  ")).map_err(|_| error))
        .with_context(|| format!("{shown} is not valid TOML"))?;
    for (key, value) in &table {
        let line = text[..key.span().start].matches('\n').count() + 1;
        let key = key.get_ref();
        let applied = as_text(key, value).and_then(|value| config.set(key, &value));
        applied.with_context(|| format!("{shown}, line {line}"))?;
    }
    Ok(())
}

/// Quotes never matter: `4000` and `"4000"` are the same value.
fn as_text(key: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Table(inner) => {
            let first = inner.keys().next().map(|name| format!(", with `{name}`"));
            let first = first.unwrap_or_default();
            bail!("unknown section [{key}]{first}: this file has no sections")
        }
        Value::Array(items) if Site::default().networks(key).is_some() => {
            let items = items.iter().map(|item| as_text(key, item));
            Ok(items.collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::Array(_) | Value::Boolean(_) => {
            super::check_key(key)?;
            bail!("bad value {value} for `{key}`: expected a number or a text")
        }
        other => Ok(other.to_string()),
    }
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than 1 MiB");
    let (text, _) = decode(&bytes, None);
    let is_text = !text.contains(['\0', char::REPLACEMENT_CHARACTER]);
    ensure!(is_text, "its encoding is unknown; save it as UTF-8");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

//! Settings: their defaults, and how the file, the environment and flags override them.

mod file;
mod listen;
mod networks;
mod site;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tracing::level_filters::LevelFilter;

pub use listen::{Listen, OptionalListen};
pub use networks::Networks;
pub use site::Site;

use crate::screen::bulletin;

const ENV_PREFIX: &str = "BOOMHALL_";
/// The variable that names the settings file, and is not a setting itself.
const ENV_FILE: &str = "BOOMHALL_CONFIG";
/// Where the file is looked for when none is named.
const USUAL_FILES: [&str; 2] = ["config/boomhall.toml", SYSTEM_FILE];
pub const SYSTEM_FILE: &str = "/etc/boomhall/boomhall.toml";
/// The lines that the first screen has for the message of the day.
const MOTD_LINES: usize = 5;

/// Declares each limit once, with its default and its allowed range.
macro_rules! limits {
    ($($key:ident = $default:literal in $range:expr;)*) => {
        /// The sizes, rates and times that `config/boomhall.toml` explains.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Limits {
            $(pub $key: usize,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl Limits {
            fn entries(&self) -> Vec<(&'static str, usize)> {
                vec![$((stringify!($key), self.$key),)*]
            }

            fn entry(&mut self, key: &str) -> Option<(&mut usize, RangeInclusive<usize>)> {
                match key {
                    $(stringify!($key) => Some((&mut self.$key, $range)),)*
                    _ => None,
                }
            }
        }
    };
}

limits! {
    max_connections = 12_000 in 1..=1_000_000;
    max_connections_per_address = 1_200 in 1..=1_000_000;
    max_line_bytes = 1_024 in 32..=65_536;
    max_subnegotiation_bytes = 256 in 16..=65_536;
    max_moves_per_run = 20_000 in 10..=1_000_000;
    lines_per_second = 200 in 1..=1_000_000;
    bytes_per_second = 262_144 in 64..=1_000_000_000;
    name_timeout_seconds = 300 in 1..=86_400;
    idle_timeout_seconds = 1_800 in 1..=604_800;
    idle_warning_seconds = 60 in 1..=3_600;
    write_timeout_seconds = 30 in 1..=120;
    resume_hours = 24 in 1..=8_760;
    web_requests_per_second = 1_000 in 1..=1_000_000;
}

impl Limits {
    pub fn write_timeout(&self) -> Duration {
        Duration::from_secs(self.write_timeout_seconds as u64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub listen: Listen,
    pub data: PathBuf,
    pub log: LevelFilter,
    pub limits: Limits,
    pub web: OptionalListen,
    pub ssh: OptionalListen,
    pub site: Site,
    /// The message of the day, broken into its lines.
    pub motd: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: Listen::Everywhere(4000),
            data: "boomhall-data".into(),
            log: LevelFilter::INFO,
            limits: Limits::default(),
            web: OptionalListen::Auto,
            ssh: OptionalListen::Auto,
            site: Site::default(),
            motd: String::new(),
        }
    }
}

/// A setting given on the command line.
#[derive(Clone, Debug)]
pub struct Flag {
    /// The flag as it was typed, for messages.
    pub origin: &'static str,
    pub key: String,
    pub value: String,
}

/// The settings in force, and where they came from.
#[derive(Debug)]
pub struct Loaded {
    pub config: Config,
    pub file: Option<PathBuf>,
    pub warnings: Vec<String>,
    /// A flag or a variable names the data folder, or a file other than the system's.
    pub is_explicit: bool,
}

/// Applies the file, then the environment, then the flags.
pub fn load(file: Option<&Path>, env: &[(OsString, OsString)], flags: &[Flag]) -> Result<Loaded> {
    // An empty variable counts as unset, as `NAME=` does in a unit file.
    let env = || env.iter().filter(|(_, value)| !value.is_empty());
    let named = env().find(|(name, _)| name == ENV_FILE);
    let file = (file.map(PathBuf::from)).or(named.map(|(_, path)| path.into()));
    let is_explicit = file.as_ref().is_some_and(|it| it != Path::new(SYSTEM_FILE))
        || env().any(|(name, _)| name == "BOOMHALL_DATA")
        || flags.iter().any(|flag| flag.key == "data");
    let file = file.or_else(|| USUAL_FILES.iter().map(PathBuf::from).find(|p| p.exists()));
    let mut config = Config::default();
    if let Some(path) = &file {
        file::apply(path, &mut config)?;
    }
    let mut warnings = Vec::new();
    for (name, value) in env().filter(|(name, _)| name != ENV_FILE) {
        let name = name.to_string_lossy();
        let Some(key) = name.strip_prefix(ENV_PREFIX).map(str::to_lowercase) else {
            continue;
        };
        // Container platforms add variables named after the service, so an
        // unknown one must not stop the server.
        if let Err(unknown) = check_key(&key) {
            warnings.push(format!("ignoring {name}: {unknown}"));
            continue;
        }
        let value = value.to_str().context("the value is not UTF-8");
        let applied = value.and_then(|value| config.set(&key, value));
        applied.with_context(|| format!("in the variable {name}"))?;
    }
    for Flag { origin, key, value } in flags {
        let applied = config.set(key, value);
        applied.with_context(|| format!("in the flag {origin}"))?;
    }
    Ok(Loaded {
        config,
        file,
        warnings,
        is_explicit,
    })
}

impl Config {
    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        check_key(key)?;
        let bad = |expected: &str| anyhow!("bad value {value:?} for `{key}`: expected {expected}");
        let text = value.trim();
        if let Some((limit, range)) = self.limits.entry(key) {
            let number = text.replace('_', "").parse().ok();
            let expected = format!("a whole number from {} to {}", range.start(), range.end());
            *limit = (number.filter(|n| range.contains(n))).ok_or_else(|| bad(&expected))?;
            return Ok(());
        } else if let Some(networks) = self.site.networks(key) {
            *networks = Networks::parse(text).ok_or_else(|| bad(Networks::FORMS))?;
            return Ok(());
        }
        let extra = || {
            OptionalListen::parse(text).ok_or_else(|| bad(&format!("off, auto, {}", Listen::FORMS)))
        };
        match key {
            "web" => self.web = extra()?,
            "ssh" => self.ssh = extra()?,
            "public_url" if text.is_empty() => self.site.public_url = None,
            "public_url" => {
                self.site.public_url =
                    Some(site::parse_url(text).ok_or_else(|| bad(site::URL_FORMS))?);
            }
            "motd" => self.motd = bulletin(text, MOTD_LINES).context("bad value for `motd`")?,
            "listen" => self.listen = Listen::parse(text).ok_or_else(|| bad(Listen::FORMS))?,
            "data" if text.is_empty() => return Err(bad("a folder")),
            "data" => self.data = folder(text),
            _ => {
                // `LevelFilter` would also take a number, or an empty text.
                let is_word = text.starts_with(char::is_alphabetic);
                let level = text.parse().ok().filter(|_| is_word);
                self.log = level.ok_or_else(|| bad("off, error, warn, info, debug or trace"))?;
            }
        }
        Ok(())
    }

    /// The keys whose values differ.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let pairs = self.entries().into_iter().zip(other.entries());
        pairs.filter(|(a, b)| a != b).map(|(a, _)| a.0).collect()
    }

    fn entries(&self) -> Vec<(&'static str, toml::Value)> {
        let texts = [
            ("listen", self.listen.to_string()),
            ("data", self.data.display().to_string()),
            ("log", self.log.to_string()),
        ];
        let site = &self.site;
        let more_texts = [
            ("web", self.web.to_string()),
            ("ssh", self.ssh.to_string()),
            ("public_url", site.public_url.clone().unwrap_or_default()),
            ("proxies", site.proxies.to_string()),
            ("host_from", site.host_from.to_string()),
            ("metrics_from", site.metrics_from.to_string()),
            ("motd", self.motd.clone()),
        ];
        let text = |(key, text): (&'static str, String)| (key, text.into());
        let numbers = self.limits.entries().into_iter();
        (texts.map(text).into_iter())
            .chain(numbers.map(|(key, n)| (key, (n as i64).into())))
            .chain(more_texts.map(text))
            .collect()
    }
}

/// The settings as a file that gives the same settings again.
impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries = self.entries().into_iter();
        entries.try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))
    }
}

/// Expands a leading `~`, as no shell does that for the settings file.
fn folder(text: &str) -> PathBuf {
    match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

fn check_key(key: &str) -> Result<()> {
    let entries = Config::default().entries();
    let keys: Vec<_> = entries.into_iter().map(|(key, _)| key).collect();
    if keys.contains(&key) {
        return Ok(());
    }
    let likeness = |known: &str| strsim::normalized_levenshtein(known, &key.to_lowercase());
    let closest = (keys.iter()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match closest {
        Some(best) if likeness(best) > 0.55 => format!("did you mean `{best}`?"),
        _ => format!("the settings are {}", keys.join(", ")),
    };
    bail!("unknown setting `{key}`; {advice}")
}

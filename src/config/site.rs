//! The settings of the web pages.

use super::Networks;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// A scheme and an authority, in lower case.
    pub public_url: Option<String>,
    pub proxies: Networks,
    pub host_from: Networks,
    pub metrics_from: Networks,
}

pub(super) const URL_FORMS: &str = "an address with no path, like https://games.example.org";

impl Site {
    pub(super) fn networks(&mut self, key: &str) -> Option<&mut Networks> {
        match key {
            "proxies" => Some(&mut self.proxies),
            "host_from" => Some(&mut self.host_from),
            "metrics_from" => Some(&mut self.metrics_from),
            _ => None,
        }
    }
}

/// Normalises a URL to the form of a browser's `Origin` header.
pub(super) fn parse_url(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let (scheme, authority) = text.trim_end_matches('/').split_once("://")?;
    let usual_port = match scheme {
        "http" => ":80",
        "https" => ":443",
        _ => return None,
    };
    let authority = authority.strip_suffix(usual_port).unwrap_or(authority);
    let is_fine = |c: char| c.is_ascii_alphanumeric() || ".-_:[]".contains(c);
    ((1..=260).contains(&authority.len()) && authority.chars().all(is_fine))
        .then(|| format!("{scheme}://{authority}"))
}

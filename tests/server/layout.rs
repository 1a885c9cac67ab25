//! What `docs/architecture.md` says of the source, and the links between the pages.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each may import only those after it.
const LAYERS: [&str; 15] = [
    "fuzz", "cli", "web", "host", "net", "session", "hall", "roster", "store", "games", "config",
    "screen", "files", "timings", "util",
];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| files(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn imports_point_one_way() {
    let source = Path::new(ROOT).join("src");
    let layer = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for file in files(source.clone()) {
        let top = file.strip_prefix(&source).unwrap().iter().next().unwrap();
        let top = top.to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main", "testing"].contains(&top) {
            continue;
        }
        for rest in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
            let used = rest
                .split(|c: char| !c.is_ascii_lowercase())
                .next()
                .unwrap();
            let is_below = layer(used) >= Some(layer(top).expect(top));
            assert!(is_below || used == "testing", "{file:?} imports {used:?}");
        }
    }
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let pages = [
        vec![Path::new(ROOT).join("README.md")],
        files(Path::new(ROOT).join("docs")),
    ];
    for page in pages
        .concat()
        .iter()
        .filter(|it| it.extension().unwrap() == "md")
    {
        for rest in fs::read_to_string(page).unwrap().split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let text = fs::read(&target).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let text = String::from_utf8_lossy(&text).to_lowercase();
            let mut headings = text
                .lines()
                .filter(|line| line.starts_with('#'))
                .map(|line| {
                    let words = line.trim_start_matches(['#', ' ']).replace(' ', "-");
                    words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
                });
            assert!(
                anchor.is_empty() || headings.any(|it| it == anchor),
                "{page:?}: {link}"
            );
        }
    }
}

//! What `docs/developers/architecture.md` says of the source, and the links between the pages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each may import only those after it.
const LAYERS: [&str; 16] = [
    "fuzz", "cli", "web", "host", "net", "session", "hall", "roster", "store", "games", "config",
    "screen", "files", "timings", "text", "util",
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

type ItemPath = Vec<String>;

/// The module that a file under `src/` is.
fn module_of(file: &Path) -> ItemPath {
    let file = file.strip_prefix(Path::new(ROOT).join("src")).unwrap();
    let parts = file.iter().map(|part| part.to_str().unwrap());
    let parts = parts.map(|part| part.trim_end_matches(".rs").to_owned());
    parts.filter(|part| part != "mod").collect()
}

/// Reads a path such as `a::{b, c::d}` from the start of `text`, and returns the rest.
fn read_paths<'a>(text: &'a str, mut path: ItemPath, found: &mut Vec<ItemPath>) -> &'a str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = read_paths(rest, path.clone(), found);
            rest = &rest[rest.find([',', '}']).unwrap()..];
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
        return &rest.trim_start()[1..];
    }
    let (word, rest) = text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap(),
    );
    match word {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        word => path.push(word.into()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_paths(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// All that a module names by `use`, `crate::` or `super::`, its tests and comments aside.
fn imports(file: &Path) -> Vec<ItemPath> {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.split("\nmod tests {").next().unwrap().lines();
    let code: String = lines
        .flat_map(|line| [line.split("//").next().unwrap(), "\n"])
        .collect();
    let mut found = Vec::new();
    for marker in ["pub use ", "use self::", "crate::", "super::"] {
        for (at, _) in code
            .match_indices(marker)
            .filter(|&(at, _)| !code[..at].ends_with(':'))
        {
            let path = code[at..]
                .trim_start_matches("pub ")
                .trim_start_matches("use ");
            read_paths(path, module_of(file), &mut found);
        }
    }
    found
}

/// A parent and its child may know each other. A name that a parent imports counts as its source's.
#[test]
fn the_parts_of_the_session_and_the_hall_import_each_other_one_way() {
    let sources = ["src/session", "src/hall"].map(|folder| files(Path::new(ROOT).join(folder)));
    let sources = sources
        .concat()
        .into_iter()
        .filter(|it| it.extension().unwrap() == "rs");
    let modules: BTreeMap<_, _> = sources.map(|it| (module_of(&it), imports(&it))).collect();
    let source_of = |mut path: ItemPath| {
        while let Some((name, parent)) = path.split_last()
            && let Some(imported) = modules.get(parent)
            && let Some(source) = imported
                .iter()
                .find(|it| it.last() == Some(name) && **it != path)
        {
            path = source.clone();
        }
        path
    };
    let mut edges = BTreeSet::new();
    for (module, imported) in modules
        .iter()
        .filter(|(it, _)| it.last().unwrap() != "tests")
    {
        for target in imported.iter().cloned().map(source_of) {
            let shared = module
                .iter()
                .zip(&target)
                .take_while(|(a, b)| a == b)
                .count();
            if let (Some(from), Some(to)) = (module.get(..=shared), target.get(..=shared))
                && modules.contains_key(to)
            {
                edges.insert((from.join("/"), to.join("/")));
            }
        }
    }
    assert!(edges.contains(&("session/render".into(), "session/view".into())));
    // What is left once every edge with a loose end is gone lies on a circle.
    loop {
        let all = edges.clone();
        edges.retain(|(from, to)| {
            all.iter().any(|it| it.1 == *from) && all.iter().any(|it| it.0 == *to)
        });
        if edges == all {
            break;
        }
    }
    assert!(edges.is_empty(), "these imports form a circle: {edges:#?}");
}

#[test]
fn the_session_and_the_hall_each_have_their_methods_in_one_file() {
    for (block, home) in [("impl Session {", "session"), ("impl Hall {", "hall")] {
        let mut sources = files(Path::new(ROOT).join("src"));
        sources.retain(|file| fs::read_to_string(file).unwrap().contains(block));
        assert_eq!(
            sources,
            [Path::new(ROOT).join(format!("src/{home}/mod.rs"))]
        );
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

//! What the targets in `fuzz/` check. Each takes any bytes, and panics on a fault.

mod clients;
mod inputs;
mod rosters;

pub use clients::{commands, keys, telnet};
pub use inputs::inputs;
pub use rosters::rosters;

#[cfg(test)]
#[test]
fn every_seed_passes() {
    let targets = [
        ("commands", commands as fn(&[u8])),
        ("inputs", inputs),
        ("keys", keys),
        ("rosters", rosters),
        ("telnet", telnet),
    ];
    for (name, check) in targets {
        let folder = format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
        let seeds: Vec<_> = std::fs::read_dir(folder).unwrap().collect();
        assert!(!seeds.is_empty());
        for seed in seeds {
            let path = seed.unwrap().path();
            println!("{}", path.display());
            check(&std::fs::read(path).unwrap());
        }
    }
}

use super::*;

fn load_all(file: &[u8], env: &[(&str, &str)], flags: &[(&str, &str)]) -> Result<Loaded> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.toml");
    std::fs::write(&path, file).unwrap();
    let env: Vec<_> = env.iter().map(|(k, v)| (k.into(), v.into())).collect();
    let flag = |&(key, value): &(&str, &str)| Flag {
        origin: "--set",
        key: key.into(),
        value: value.into(),
    };
    let flags: Vec<_> = flags.iter().map(flag).collect();
    load(Some(&path), &env, &flags)
}

fn from_file(file: &[u8]) -> Config {
    load_all(file, &[], &[]).unwrap().config
}

#[test]
fn the_shipped_file_and_the_docs_give_every_default() {
    let shipped = include_str!("../../config/boomhall.toml");
    let docs = [
        include_str!("../../docs/hosts/configuration.md"),
        include_str!("../../docs/hosts/limits.md"),
    ]
    .concat();
    assert_eq!(from_file(shipped.as_bytes()), Config::default());
    for (key, value) in Config::default().entries() {
        assert!(shipped.contains(&format!("\n{key} = {value}\n")), "{key}");
        assert!(docs.contains(&format!("| `{key}` | `{value}` |")), "{key}");
    }
}

#[test]
fn flags_override_the_environment_which_overrides_the_file() {
    let file = b"listen = 1\nlog = 'warn'\nmax_connections = 5\n";
    let env = [
        ("BOOMHALL_LISTEN", "2"),
        ("BOOMHALL_LOG", "DEBUG"),
        ("BOOMHALL_MAX_CONNECTIONS", ""),
    ];
    let config = load_all(file, &env, &[("listen", "3")]).unwrap().config;
    assert_eq!(config.listen, Listen::Everywhere(3));
    assert_eq!(config.log, LevelFilter::DEBUG);
    assert_eq!(config.limits.max_connections, 5);
    assert_eq!(from_file(config.to_string().as_bytes()), config);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "# Café\ndata = 'données'\nmax_connections = 5000\n";
    let utf16 = format!("\u{feff}{clean}");
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace("5000", "' 5000 '").into_bytes(),
        clean.replace(" = ", "\u{a0}=\u{a0}").into_bytes(),
        clean.replace("5000", "5_000").into_bytes(),
        clean.chars().map(|c| c as u8).collect(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        utf16.into_bytes(),
    ] {
        let config = from_file(&saved);
        assert_eq!(config.data, Path::new("données"));
        assert_eq!(config.limits.max_connections, 5000);
    }
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (file, expected) in [
        (
            "\nmax_conections = 1",
            "my.toml, line 2: unknown setting `max_conections`; did you mean `max_connections`?",
        ),
        (
            "port = 1",
            "unknown setting `port`; the settings are listen, data",
        ),
        ("[limits]\nlog = 1", "unknown section [limits], with `log`"),
        (
            "max_connections = 0",
            "bad value \"0\" for `max_connections`: expected a whole number from 1 to",
        ),
        (
            "max_connections = 1.5",
            "bad value \"1.5\" for `max_connections`",
        ),
        ("listen = 70000", "bad value \"70000\" for `listen`"),
        ("host_from = 'all'", "expected addresses or networks"),
        (
            "public_url = 'https://a.example/games'",
            "an address with no path",
        ),
        ("public_url = 'a.example'", "like https://"),
        ("log = 'loud'", "bad value \"loud\" for `log`"),
        ("log = ''", "bad value \"\" for `log`"),
        ("data = ''", "bad value \"\" for `data`"),
        ("data = ['a']", "bad value [\"a\"] for `data`"),
        ("log = 'info'\nlog = 'warn'", "line 2"),
    ] {
        let error = format!("{:#}", load_all(file.as_bytes(), &[], &[]).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
    let error = load_all(b"", &[("BOOMHALL_RESUME_HOURS", "x")], &[]).unwrap_err();
    assert!(format!("{error:#}").contains("BOOMHALL_RESUME_HOURS: bad value \"x\""));
}

#[test]
fn an_unknown_variable_is_only_a_warning() {
    let loaded = load_all(b"", &[("BOOMHALL_LISTN", "1")], &[]).unwrap();
    let expected = "ignoring BOOMHALL_LISTN: unknown setting `listn`; did you mean `listen`?";
    assert_eq!(loaded.warnings, [expected]);
}

#[test]
fn listen_takes_the_usual_forms() {
    for (text, expected) in [
        ("4000", Some("4000")),
        (":4000", Some("4000")),
        ("LocalHost:1", Some("127.0.0.1:1")),
        ("[::1]:0", Some("[::1]:0")),
        ("::1", None),
        ("127.0.0.1", None),
    ] {
        let parsed = Listen::parse(text).map(|listen| listen.to_string());
        assert_eq!(parsed.as_deref(), expected);
    }
}

#[test]
fn the_web_settings_are_read_as_people_write_them() {
    let file = b"web = 'OFF'\nssh = 22\npublic_url = 'HTTPS://Games.example:443/'\n\
                 proxies = ['::1', '10.1.2.3/8']\nhost_from = ' ::ffff:192.0.2.1,192.0.2.2, '";
    let config = from_file(file);
    assert_eq!(config.web, OptionalListen::Off);
    assert_eq!(config.ssh, OptionalListen::On(Listen::Everywhere(22)));
    let site = &config.site;
    assert_eq!(site.public_url.as_deref(), Some("https://games.example"));
    assert!(site.proxies.contains([10, 9, 9, 9].into()));
    assert!(!site.proxies.contains([11, 1, 2, 3].into()));
    assert_eq!(site.host_from.to_string(), "192.0.2.1/32, 192.0.2.2/32");
    assert_eq!(from_file(config.to_string().as_bytes()), config);
}

#[test]
fn a_tilde_is_the_home_folder() {
    let home = std::env::home_dir().unwrap();
    assert_eq!(from_file(b"data = '~/scores'").data, home.join("scores"));
}

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

use super::PATIENCE;

/// A line client. It checks the promises of the line protocol on every answer.
pub struct Player {
    pub stream: BufReader<TcpStream>,
    /// The last answer.
    pub screen: String,
}

impl Player {
    /// Connects, and reads nothing yet.
    pub fn knock(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self {
            stream: BufReader::new(stream),
            screen: String::new(),
        }
    }

    /// Connects, and stops at the name prompt.
    pub fn connect(address: SocketAddr) -> Self {
        let mut player = Self::knock(address);
        player.greet();
        player
    }

    pub fn greet(&mut self) {
        self.send(b"mode lines\n");
        assert!(String::from_utf8_lossy(&self.until_prompt()).contains("Type your name"));
        self.answer();
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.stream.get_mut().write_all(bytes).unwrap();
    }

    pub fn say(&mut self, line: &str) -> &str {
        self.send(format!("{line}\r\n").as_bytes());
        self.answer()
    }

    pub fn says(&mut self, lines: &[&str]) {
        for line in lines {
            self.say(line);
        }
    }

    pub fn answer(&mut self) -> &str {
        self.screen = String::from_utf8(self.until_prompt()).unwrap();
        let lines: Vec<_> = self.screen.split("\r\n").collect();
        assert!(lines.len() <= 24, "too tall:\n{}", self.screen);
        for line in lines {
            assert!(line.chars().count() < 80, "too wide: {line}");
            assert!(!line.contains(char::is_control), "not plain: {line:?}");
        }
        &self.screen
    }

    /// Types a line, and checks that the answer holds each text.
    #[track_caller]
    pub fn expect(&mut self, line: &str, texts: &[&str]) {
        self.say(line);
        self.sees(texts);
    }

    /// Waits for output that was not asked for, and checks that it holds each text.
    #[track_caller]
    pub fn hears(&mut self, texts: &[&str]) {
        let lines: Vec<_> = self.answer().lines().map(str::to_owned).collect();
        let marked = |line: &String| line.starts_with("! ");
        assert!(
            lines.len() > 2 && lines[1..lines.len() - 1].iter().all(marked),
            "{lines:#?}"
        );
        self.screen = self.screen.replace("\r\n! ", " ");
        self.sees(texts);
    }

    #[track_caller]
    pub fn sees(&self, texts: &[&str]) {
        for text in texts {
            assert!(
                self.screen.contains(text),
                "no {text:?} in\n{}",
                self.screen
            );
        }
    }

    /// Everything up to the server's close.
    pub fn rest(&mut self) -> String {
        let mut bytes = Vec::new();
        self.stream.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into()
    }

    fn until_prompt(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        while !bytes.ends_with(b"> ") {
            let read = self.stream.read_until(b' ', &mut bytes).unwrap();
            assert!(read > 0, "closed after {}", String::from_utf8_lossy(&bytes));
        }
        bytes
    }
}

/// The number after `label: `.
#[track_caller]
pub fn figure(screen: &str, label: &str) -> i64 {
    let (_, rest) = screen.split_once(&format!("{label}: ")).expect(screen);
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

#[track_caller]
pub fn key_in(screen: &str) -> String {
    let (_, rest) = screen.split_once("Key: ").expect(screen);
    rest.lines().next().unwrap().into()
}

/// The first seat code or join code in a text.
#[track_caller]
pub fn code_in(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_end_matches('.'));
    let is_code =
        |word: &&str| word.len() == 11 && word.find('-') == Some(5) && *word == word.to_uppercase();
    { words }.find(is_code).expect(text).into()
}

pub fn map_of(screen: &str) -> Vec<&[u8]> {
    let rows = screen.lines().filter(|line| line.starts_with('|'));
    let map: Vec<_> = rows
        .map(|row| row.split('|').nth(1).unwrap().as_bytes())
        .collect();
    assert!(
        map.len() == 20 && map.iter().all(|row| row.len() == 50),
        "{screen}"
    );
    map
}

/// A shortest way around the booms that an end screen shows, a letter for each step.
pub fn safe_path(end_screen: &str) -> String {
    let map = map_of(end_screen);
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(0_usize, 0_usize, String::new())]);
    loop {
        let (row, col, path) = queue.pop_front().expect("a map has a path");
        if (row, col) == (19, 49) {
            return path;
        }
        for (way, down, right) in [('r', 0, 1), ('d', 1, 0), ('l', 0, -1), ('u', -1, 0)] {
            let (row, col) = (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            );
            if row < 20 && col < 50 && map[row][col] != b'o' && seen.insert((row, col)) {
                queue.push_back((row, col, format!("{path}{way}")));
            }
        }
    }
}

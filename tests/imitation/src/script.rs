//! Which faults are due, and what the device holds.
//!
//! A fault is written `NAME[=NUMBER][@PASS:COUNT]`, and is armed as that pass is recorded for that time, or else from
//! the start. Each one that strikes prints `imitation: NAME` to standard error.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, Mutex, MutexGuard};

#[derive(Default)]
pub struct State {
    faults: Vec<Fault>,
    /// The pass being recorded.
    pub pass: String,
    /// Whether the GPU will get no further than what has been recorded.
    pub is_hung: bool,
    /// Lost devices, by their dispatch tables.
    pub lost: HashSet<usize>,
    /// Under a watchdog, since the last submission.
    pub workgroups: u64,
    /// Since the last that was refused.
    pub allocations: u64,
    pub memory: HashMap<u64, u64>,
    pub objects: i64,
    pub presents: u64,
    pub extent: [u32; 2],
}

struct Fault {
    name: String,
    number: u64,
    pass: String,
    /// The times that its pass must still come before it is armed.
    waits: u64,
}

pub fn state() -> MutexGuard<'static, State> {
    static STATE: LazyLock<Mutex<State>> = LazyLock::new(|| {
        let faults = std::env::var(crate::FAULTS).unwrap_or_default().split_whitespace().map(Fault::parse).collect();
        Mutex::new(State { faults, ..State::default() })
    });
    STATE.lock().unwrap()
}

impl Fault {
    fn parse(text: &str) -> Self {
        let (fault, cue) = text.split_once('@').unwrap_or((text, ":0"));
        let ((name, number), (pass, waits)) =
            (fault.split_once('=').unwrap_or((fault, "0")), cue.split_once(':').unwrap());
        Self { name: name.into(), number: number.parse().unwrap(), pass: pass.into(), waits: waits.parse().unwrap() }
    }
}

impl State {
    pub fn begin_pass(&mut self, pass: &str) {
        self.is_hung |= self.armed("lost").is_some();
        self.pass = pass.into();
        let bytes = self.bytes();
        for fault in self.faults.iter_mut().filter(|fault| fault.pass == pass && fault.waits > 0) {
            fault.waits -= 1;
            if fault.name == "no-more-memory" {
                fault.number = bytes;
            }
        }
    }

    /// The number of the fault of this name, if one is armed.
    pub fn armed(&mut self, name: &str) -> Option<&mut u64> {
        self.find(name).map(|index| &mut self.faults[index].number)
    }

    /// The same, while its own pass is being recorded.
    pub fn armed_in_pass(&self, name: &str) -> Option<u64> {
        self.find(name)
            .map(|index| &self.faults[index])
            .filter(|fault| fault.pass == self.pass)
            .map(|fault| fault.number)
    }

    /// For a fault that lasts.
    pub fn strikes(&self, name: &str) -> bool {
        self.find(name).inspect(|_| eprintln!("imitation: {name}")).is_some()
    }

    /// For a fault that strikes once, or as many times as its number says.
    pub fn strikes_once(&mut self, name: &str) -> bool {
        let Some(index) = self.find(name).filter(|_| self.strikes(name)) else { return false };
        match &mut self.faults[index].number {
            0 | 1 => drop(self.faults.remove(index)),
            left => *left -= 1,
        }
        true
    }

    /// A new device may get an old one's table.
    pub fn forget_loss(&mut self, table: usize) {
        self.lost.remove(&table);
    }

    pub fn bytes(&self) -> u64 {
        self.memory.values().sum()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.faults.iter().position(|fault| fault.name == name && fault.waits == 0)
    }
}

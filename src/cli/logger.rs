//! Prints the `log` crate's lines plainly to standard error.

use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};

struct Logger;

impl Log for Logger {
    /// Other crates' chatter means nothing to a user, but their errors may.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("alizarin") || metadata.level() == Level::Error
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(std::io::stderr(), "{label}{}", record.args());
    }

    fn flush(&self) {}
}

/// Sends errors, warnings and information to standard error from now on.
pub fn install() {
    log::set_logger(&Logger).expect("the logger is installed once");
    log::set_max_level(LevelFilter::Info);
}

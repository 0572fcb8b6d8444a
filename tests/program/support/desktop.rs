//! A program on an X display of its own, with a keyboard and a mouse.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only so that a hang fails. Nothing here depends on speed.
const PATIENCE: Duration = Duration::from_secs(240);

/// Ends its process however the test ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Process,
    _server: Process,
    pub display: String,
    pub home: TempDir,
}

impl Desktop {
    /// Starts `alizarin` under validation. Its window opens in the top left corner.
    pub fn start(arguments: &str) -> Self {
        Self::start_with(arguments, |command| command.arg("--validate"))
    }

    pub fn start_with(arguments: &str, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"]).stdout(Stdio::piped());
        let (mut server, mut number) = (Process(server.spawn().expect("Xvfb is installed")), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, home) = (format!(":{}", number.trim()), tempfile::tempdir().unwrap());
        let mut command = super::alizarin(home.path(), arguments);
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.stderr(fs::File::create(home.path().join("log")).unwrap());
        Self { program: Process(prepare(&mut command).spawn().unwrap()), _server: server, display, home }
    }

    /// Whether xdotool succeeded.
    pub fn xdotool(&self, arguments: &str) -> bool {
        let mut command = Command::new("xdotool");
        command.args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap().status.success()
    }

    pub fn act(&self, arguments: &str) {
        assert!(self.xdotool(arguments), "xdotool {arguments}");
    }

    pub fn focus(&mut self) {
        let focus = "search --onlyvisible --name Alizarin windowfocus";
        self.wait_for("the window", |desktop| desktop.xdotool(focus).then_some(()));
    }

    pub fn wait_for<T>(&mut self, what: &str, look: impl Fn(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let exited = self.program.0.try_wait().unwrap();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(
                exited.is_none() && start.elapsed() < PATIENCE,
                "waited in vain for {what}; exit: {exited:?}; {}",
                self.log()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn wait_for_text(&mut self, file: &str, expected: &str) -> String {
        let read = |desktop: &mut Self| fs::read_to_string(desktop.home.path().join(file)).ok();
        self.wait_for(expected, |desktop| read(desktop).filter(|text| text.contains(expected)))
    }

    pub fn wait_for_file(&mut self, folder: &str, extension: &str) -> PathBuf {
        self.wait_for(folder, |desktop| {
            let mut paths = fs::read_dir(desktop.home.path().join(folder)).ok()?.map(|entry| entry.unwrap().path());
            let is_draft = |path: &PathBuf| path.to_string_lossy().contains("-unfinished.");
            paths.find(|path| !is_draft(path) && path.extension().is_some_and(|found| found == extension))
        })
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_for("the exit", |desktop| desktop.program.0.try_wait().unwrap())
    }

    pub fn wait_for_success(&mut self) {
        assert!(self.wait_for_exit().success(), "{}", self.log());
    }

    pub fn process_id(&self) -> u32 {
        self.program.0.id()
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        self.program.0.kill().unwrap();
        self.wait_for_exit();
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }
}

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::{alizarin, succeed};

/// Only so that a hang fails. Nothing here depends on speed.
const PATIENCE: Duration = Duration::from_secs(150);

/// Ends its process however the test ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The program, in a window on a display of its own.
struct Session {
    program: Process,
    _server: Process,
    display: String,
    home: TempDir,
}

impl Session {
    fn start(arguments: &str) -> Self {
        let server =
            Command::new("Xvfb").args(["-displayfd", "1", "-screen", "0", "640x480x24"]).stdout(Stdio::piped()).spawn();
        let (mut server, mut number) = (Process(server.expect("Xvfb is installed")), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, home) = (format!(":{}", number.trim()), tempdir().unwrap());
        let mut command = alizarin(home.path(), &format!("{arguments} --size 192x108 --validate"));
        command.stderr(fs::File::create(home.path().join("log")).unwrap());
        let program = Process(command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        Self { program, _server: server, display, home }
    }

    fn xdotool(&self, arguments: &str) -> bool {
        let mut command = Command::new("xdotool");
        command.args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap().status.success()
    }

    fn act(&self, arguments: &str) {
        assert!(self.xdotool(arguments), "xdotool {arguments}");
    }

    fn focus(&mut self) {
        self.wait_for("the window", |session| {
            session.xdotool("search --onlyvisible --name Alizarin windowfocus").then_some(())
        });
    }

    fn wait_for<T>(&mut self, what: &str, look: impl Fn(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let exited = self.program.0.try_wait().unwrap();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(exited.is_none() && start.elapsed() < PATIENCE, "waited in vain for {what}: {}", self.log());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn wait_for_text(&mut self, file: &str, expected: &str) -> String {
        let read = |session: &mut Self| fs::read_to_string(session.home.path().join(file)).ok();
        self.wait_for(expected, |session| read(session).filter(|text| text.contains(expected)))
    }

    fn wait_for_file(&mut self, folder: &str, extension: &str) -> PathBuf {
        self.wait_for(folder, |session| {
            let mut paths = fs::read_dir(session.home.path().join(folder)).ok()?.map(|entry| entry.unwrap().path());
            paths.find(|path| path.extension().is_some_and(|found| found == extension))
        })
    }

    fn wait_for_success(&mut self) {
        assert!(self.wait_for("the exit", |session| session.program.0.try_wait().unwrap()).success(), "{}", self.log());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// The muzzle and the direction of each shot in a replay so far, as east and south.
    fn shots(&self, replay: &Path) -> Vec<[[f64; 2]; 2]> {
        let output = alizarin(self.home.path(), "replay events").arg(replay).output().unwrap();
        let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
        let pair = |pair: &Value| [0, 1].map(|axis| pair[axis].as_f64().unwrap());
        events
            .filter(|event| event["event"] == "fired")
            .map(|shot| [pair(&shot["muzzle"]), pair(&shot["direction"])])
            .collect()
    }
}

#[test]
fn keys_and_the_mouse_lead_from_the_menu_through_a_run_to_a_saved_score() {
    let mut session = Session::start("--seed 1 --mode classic");
    session.focus();
    // Options, Keys, and "Move down" goes to X.
    session.act("key Up Up Return Up Up Return Down Return x Escape Escape");
    let settings = session.wait_for_text("settings.toml", "down = \"X\"");
    assert!(settings.contains("mode = \"rtx\""), "a flag lasts for one launch: {settings}");

    // A click on Rush, and then south with the trigger held, aiming east.
    session.act("search --name Alizarin mousemove --window %1 40 50 click 1");
    let replay = session.wait_for_file("replays", "replay");
    session.act("search --name Alizarin mousemove --window %1 185 54 mousedown 1");
    session.act("keydown x");
    let south_and_east = |[muzzle, direction]: &[[f64; 2]; 2]| muzzle[1] > 560.0 && direction[0] > 0.9;
    session.wait_for("a shot", |session| session.shots(&replay).into_iter().find(south_and_east));
    session.act("mouseup 1 keyup x key F4");

    session.act("search --name Alizarin windowsize --sync 1 1 windowsize --sync 231 149");
    session.act("key F12");
    let screenshot = session.wait_for_file("screenshots", "png");
    assert_eq!(alizarin::image::image_dimensions(screenshot).unwrap(), (231, 149));
    session.act("key grave type togglertx");
    session.act("key Return grave");
    session.wait_for_text("settings.toml", "mode = \"classic\"");

    // Standing still, the player is soon overrun. Then the main menu, and Quit.
    let scores: toml::Table = session.wait_for_text("scores.toml", "rush").parse().unwrap();
    session.act("key Escape Up Return");
    session.wait_for_success();
    let score = &scores["scores"][0];
    let verified = succeed(alizarin(session.home.path(), "replay verify").arg(score["replay"].as_str().unwrap()));
    assert!(verified.contains(&format!("{} points, died at tick {},", score["points"], score["ticks"])), "{verified}");
}

#[test]
fn the_bot_plays_the_same_run_in_a_window_as_without_one() {
    let run = "--bot --seed 3 --players 2 --game rush --ticks 200";
    let mut session = Session::start(&format!("play {run} --fallback-bvh --record drawn.replay"));
    session.wait_for_success();
    let home = session.home.path();
    succeed(&mut alizarin(home, &format!("replay record {run} --out blind.replay")));
    assert!(fs::read(home.join("drawn.replay")).unwrap() == fs::read(home.join("blind.replay")).unwrap());
    assert!(!home.join("scores.toml").exists());
}

#[test]
fn a_watched_replay_seeks_and_steps_without_diverging() {
    let mut session = Session::start("replay play demo --mode classic");
    session.focus();
    // Pause, go to the middle of the bar, then 300 ticks back and one on.
    session.act("key space search --name Alizarin mousemove --window %1 96 88 click 1");
    session.act("key Left Left Right period comma period Escape");
    session.wait_for_success();
    assert!(session.log().contains("stopped after 6901 ticks"), "{}", session.log());
}

//! The page of options for the display, which in HDR lies over the calibration picture.

use alizarin::{Hdr, Signal};
use egui::{Align, pos2};

use super::menu::Menu;
use super::pages::{Choice, LEFT, SMALL_ROW, Sheet};
use super::screen::{ASH, BONE};
use crate::app::game::shell::Shell;
use crate::app::name_of;

const ADVICE: &str = "Set white so that these letters are as bright as a page that is easy to read. Then raise the \
    peak until the chequers on the right just merge. At zero, each follows the system.";

impl Sheet<'_> {
    pub fn display(self, shell: &mut Shell) -> Option<Choice> {
        let (screen, is_hdr) = (self.screen, shell.signal.is_some_and(|signal| signal.is_hdr()));
        // The usual shading would dim the calibration picture.
        match is_hdr {
            true => screen.caps(pos2(LEFT + 18.0, 100.0), Align::Min, 36.0, BONE, "Display"),
            false => self.heading("Display", BONE, 36.0, 100.0),
        }
        shell.calibrates = true;
        let showing = shell.signal.map_or(String::new(), |signal| format!("Showing {signal}. "));
        screen.prose(pos2(LEFT + 18.0, 460.0), SMALL_ROW.x - 36.0, ASH, &(showing + if is_hdr { ADVICE } else { "" }));

        let (mut menu, options) = (self.menu(160.0, SMALL_ROW), &mut shell.options);
        menu.toggle("Hold the frame rate", &mut options.governor);
        let size_name = |&size: &f32| if size == 0.0 { "Native".into() } else { format!("{:.0}p", size * 720.0) };
        menu.choice("Render size", &mut options.rendersize, &[0.5, 1.0, 1.5, 2.0, 3.0, 0.0], size_name);
        menu.choice("HDR", &mut options.hdr, &Hdr::ALL, name_of);
        if let Some(signal) = shell.signal.filter(Signal::is_hdr) {
            level(&mut menu, "White nits", &mut options.white_nits, signal.white_nits, 500.0);
            level(&mut menu, "Peak nits", &mut options.peak_nits, signal.peak_nits, 2000.0);
        }
        menu.gap();
        menu.button("Back").then_some(Choice::Back)
    }
}

/// A level that follows the system stands at what is `shown`, so that the first step from there is a small one.
fn level(menu: &mut Menu, label: &str, chosen: &mut f32, shown: f32, most: f32) {
    let (is_auto, before) = (*chosen == 0.0, if *chosen == 0.0 { shown } else { *chosen });
    let mut nits = before;
    menu.labelled_slider(
        label,
        &mut nits,
        0.0..=most,
        |nits| if is_auto { "Auto".into() } else { format!("{nits:.0}") },
    );
    if nits != before {
        *chosen = nits;
    }
}

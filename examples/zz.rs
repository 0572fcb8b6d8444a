//! scratch
use alizarin::{glam::*, scene::*, *};
fn main() {
    let a: Vec<String> = std::env::args().skip(1).collect();
    let mut o = Options::default();
    let (mut frames, mut size, mut sky) = (48, UVec2::new(640, 360), false);
    for x in &a[2..] {
        match x.split_once('=') {
            Some(("frames", v)) => frames = v.parse().unwrap(),
            Some(("w", v)) => {
                let w: u32 = v.parse().unwrap();
                size = UVec2::new(w, w * 9 / 16)
            }
            Some((k, v)) => o.settings.set(k, v).unwrap(),
            None => match x.as_str() {
                "bvh" => o.fallback_bvh = true,
                "val" => o.validation = Some(Default::default()),
                "sky" => sky = true,
                p => o.settings.apply(serde_json::from_value(p.into()).unwrap()),
            },
        }
    }
    let mut scene = Scene::default();
    if !sky {
        scene.environment = Environment::NONE;
    }
    let m = Model::load(&a[0], &mut scene).unwrap();
    let t0 = std::time::Instant::now();
    let mut r = Renderer::offscreen(size, &o).unwrap();
    let mut t = vec![];
    let mut p: Vec<(&str, Vec<f64>)> = vec![];
    let mut first = 0.0;
    for i in 0..frames {
        let s = std::time::Instant::now();
        let time = if o.settings.mode == Mode::Reference { 47.0 } else { i as f32 } / 60.0;
        m.pose(&mut scene, time);
        scene.camera = m.camera(0, time).unwrap_or_else(|| Camera::framing(scene.bounds(), 16. / 9.));
        r.render(&scene).unwrap();
        if i == 1 {
            first = t0.elapsed().as_secs_f64()
        }
        if i >= 8.min(frames / 2) {
            t.push(s.elapsed().as_secs_f64() * 1e3);
            let mut f: Vec<(&str, f64)> = vec![];
            for x in r.status().passes {
                match f.iter_mut().find(|y| y.0 == x.name) {
                    Some(y) => y.1 += x.gpu_ms,
                    None => f.push((x.name, x.gpu_ms)),
                }
            }
            for (n, v) in f {
                match p.iter_mut().find(|y| y.0 == n) {
                    Some(y) => y.1.push(v),
                    None => p.push((n, vec![v])),
                }
            }
        }
    }
    r.capture_linear().unwrap().save(format!("{}.exr", a[1])).unwrap();
    r.capture().unwrap().save(format!("{}.png", a[1])).unwrap();
    let med = |v: &mut Vec<f64>| {
        v.sort_by(f64::total_cmp);
        v[v.len() / 4]
    };
    print!("{:.1}ms first {first:.1}s |", med(&mut t));
    for (n, v) in &mut p {
        if med(v) > 0.3 && !["world", "present"].contains(n) {
            print!(" {n} {:.1}", med(v));
        }
    }
    println!();
    drop(r);
    if let Some(v) = o.validation {
        let m = v.messages();
        println!("{} messages", m.len());
        for x in m.iter().take(4) {
            println!("{x}")
        }
    }
}

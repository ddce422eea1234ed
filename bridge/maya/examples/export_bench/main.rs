//! Measures export from Maya ASCII to engine JSON: `cargo run --release -p sacbe-maya --example export_bench`.
//!
//! It writes a mesh-heavy and a node-heavy scene, each at two sizes ten times apart, and exports each in a fresh
//! process. The best of three runs counts. Two arguments set the larger sizes in MB: 200 and 50 by default.

mod scenes;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use sacbe_level::components::Mesh;
use sacbe_level::{MeshData, Schema, files};
use sacbe_maya::LoadOptions;
use serde::{Deserialize, Serialize};

use self::scenes::{Content, Writer};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Adds about this many bytes to a scene.
type Fill = fn(&mut Writer, u64) -> std::io::Result<()>;

const RUNS: usize = 3;

#[derive(Serialize, Deserialize)]
struct Run {
    load_secs: f64,
    write_secs: f64,
    /// These two are known on Linux only.
    cpu_secs: Option<f64>,
    peak_bytes: Option<f64>,
}

impl Run {
    fn secs(&self) -> f64 {
        self.load_secs + self.write_secs
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, scene, level] = &arguments[..]
        && flag == "--export"
    {
        println!("{}", serde_json::to_string(&export(scene.as_ref(), level.as_ref())?)?);
        return Ok(());
    }
    let megabytes = |index: usize, usual: f64| arguments.get(index).map_or(Ok(usual), |text| text.parse());
    let kinds: [(_, _, Fill); 2] =
        [("mesh-heavy", megabytes(0, 200.0)?, Writer::terrain), ("node-heavy", megabytes(1, 50.0)?, Writer::props)];
    println!("{} cores", std::thread::available_parallelism()?);
    println!("scene           MB  entities  triangles  read s  load s  write s  CPU s    MB/s  memory/size");
    for (name, megabytes, fill) in kinds {
        let mut secs_per_byte = Vec::new();
        for bytes in [megabytes * 1e5, megabytes * 1e6] {
            let folder = tempfile::tempdir()?;
            let scene = folder.path().join("scene.ma");
            let mut writer = Writer::create(&scene)?;
            fill(&mut writer, bytes as u64)?;
            secs_per_byte.push(measure(name, &scene, writer.finish()?)?);
        }
        println!("{name}: ten times the size takes {:.1} times as long", 10.0 * secs_per_byte[1] / secs_per_byte[0]);
    }
    Ok(())
}

/// Prints one row, and gives the seconds that a byte takes.
fn measure(name: &str, scene: &Path, content: Content) -> Result<f64> {
    let start = Instant::now();
    let bytes = fs::read(scene)?.len() as f64;
    let read_secs = start.elapsed().as_secs_f64();
    let mut runs = Vec::new();
    for run in 0..RUNS {
        // A new folder each time, since an export leaves unchanged assets alone.
        let folder = tempfile::tempdir()?;
        let level = folder.path().join("level.json");
        let output = Command::new(std::env::current_exe()?).arg("--export").args([scene, &level]).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        runs.push(serde_json::from_slice::<Run>(&output.stdout)?);
        if run == 0 && content_of(&level)? != content {
            return Err(format!("the export holds {:?}, not {content:?}", content_of(&level)?).into());
        }
    }
    let best = runs.into_iter().min_by(|a, b| a.secs().total_cmp(&b.secs())).ok_or("no run")?;
    let known = |value: Option<f64>| value.map_or("?".into(), |value| format!("{value:.2}"));
    let (Content { entities, triangles }, Run { load_secs, write_secs, .. }) = (content, &best);
    println!(
        "{name} {:7.1} {entities:9} {triangles:10} {read_secs:7.3} {load_secs:7.3} {write_secs:8.3} {:>6} {:7.1} {:>12}",
        bytes / 1e6,
        known(best.cpu_secs),
        bytes / 1e6 / best.secs(),
        known(best.peak_bytes.map(|peak| peak / bytes)),
    );
    Ok(best.secs() / bytes)
}

/// What `sacbe export` does.
fn export(scene: &Path, level: &Path) -> Result<Run> {
    let start = Instant::now();
    let options = LoadOptions { schema: Schema::builtin().into(), scale: None };
    let loaded = sacbe_maya::load(scene, &options)?.level;
    let load_secs = start.elapsed().as_secs_f64();
    files::write(level, &loaded, &options.schema, false)?;
    let write_secs = start.elapsed().as_secs_f64() - load_secs;
    Ok(Run { load_secs, write_secs, cpu_secs: cpu_secs(), peak_bytes: peak_bytes() })
}

/// What an exported level holds, counted from its files.
fn content_of(level: &Path) -> Result<Content> {
    let loaded = files::read(level, &Schema::builtin())?;
    let mut triangles = 0;
    for shape in loaded.level.iter().filter_map(|(_, entity)| entity.get::<Mesh>()).flat_map(|mesh| mesh.shapes) {
        let asset = loaded.asset(&shape.mesh.0).ok_or("a mesh was not written")?;
        triangles += MeshData::from_glb(asset.bytes()).map_err(|cause| cause.to_string())?.indices.len() / 3;
    }
    Ok(Content { entities: loaded.level.len(), triangles })
}

fn peak_bytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}

fn cpu_secs() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}

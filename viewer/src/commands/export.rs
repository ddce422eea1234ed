use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sacbe_level::files::{self, FileError};
use sacbe_level::{Diagnostic, Schema};

use super::Scale;
use crate::load::{Loader, has_extension};
use crate::report;

const FORMATS: [&str; 3] = ["json", "sacbe", "glb"];

#[derive(clap::Args)]
pub(super) struct ExportOptions {
    /// The levels to read
    #[arg(value_name = "LEVEL", required = true)]
    levels: Vec<PathBuf>,
    /// A file that ends in .json, .sacbe or .glb; or with --format, a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write each level into the folder OUT under its own name, in this format
    #[arg(long, value_parser = FORMATS)]
    format: Option<String>,
    /// Export even though geometry would be missing
    #[arg(long)]
    allow_missing: bool,
    #[command(flatten)]
    scale: Scale,
}

/// Returns whether every level was written.
pub(super) fn run(schema: &Arc<Schema>, options: &ExportOptions) -> Result<bool> {
    let targets = targets(options)?;
    let loader = Loader { own_schema: schema.clone(), scale: options.scale.factor };
    // indicatif draws only on a terminal.
    let progress = ProgressBar::new(targets.len() as u64)
        .with_style(ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {wide_msg}")?.progress_chars("=> "));
    progress.enable_steady_tick(Duration::from_millis(100));
    let mut failures = 0;
    for (source, target) in options.levels.iter().zip(&targets) {
        progress.set_message(source.display().to_string());
        let exported = export(&loader, source, target, options.allow_missing);
        failures += usize::from(exported.is_err());
        progress.suspend(|| match exported {
            Ok(diagnostics) => {
                diagnostics.iter().for_each(|it| report::line(format_args!("{}: {it}", source.display())));
                report::line(format_args!("wrote {}", target.display()));
            }
            Err(error) => report::error(&error),
        });
        progress.inc(1);
    }
    progress.finish_and_clear();
    if failures > 0 && targets.len() > 1 {
        report::line(format_args!("error: {failures} of {} levels failed", targets.len()));
    }
    Ok(failures == 0)
}

/// Returns what could not be carried.
fn export(loader: &Loader, source: &Path, target: &Path, allow_missing: bool) -> Result<Vec<Diagnostic>> {
    let opened = loader.open(source)?;
    let lost = files::write(target, &opened.loaded, &opened.schema, allow_missing).map_err(|error| match error {
        FileError::MissingGeometry { .. } => anyhow!("{error}\nPass --allow-missing to export the rest."),
        _ => error.into(),
    })?;
    let mut diagnostics = [opened.loaded.diagnostics, lost].concat();
    diagnostics.sort();
    diagnostics.dedup();
    Ok(diagnostics)
}

/// Where each level goes. Whatever is wrong with that is found before anything is written.
fn targets(options: &ExportOptions) -> Result<Vec<PathBuf>> {
    let (output, shown) = (&options.output, options.output.display());
    let targets = match &options.format {
        Some(format) => {
            let is_file = output.is_file() || (has_extension(output, &FORMATS) && !output.is_dir());
            ensure!(!is_file, "{shown} names a file, but with --format OUT is a folder");
            options.levels.iter().map(|level| output.join(file_name(level, format))).collect()
        }
        None if options.levels.len() > 1 || output.is_dir() => {
            bail!("to export into the folder {shown}, give --format json, sacbe or glb")
        }
        None => vec![output.clone()],
    };
    let scenes = options.levels.iter().filter(|level| has_extension(level, &["ma", "mb"]));
    let scenes: Vec<_> = scenes.filter_map(|scene| fs::canonicalize(scene).ok()).collect();
    let mut sources = HashMap::new();
    for (source, target) in options.levels.iter().zip(&targets) {
        let shown = target.display();
        let is_scene = fs::canonicalize(target).is_ok_and(|target| scenes.contains(&target));
        ensure!(!is_scene, "{shown} is the Maya scene being exported, and is never overwritten");
        ensure!(has_extension(target, &FORMATS), "{shown}: an export's name must end in .json, .sacbe or .glb");
        // Windows and macOS ignore case, and exports travel between systems.
        if let Some(other) = sources.insert(target.to_string_lossy().to_lowercase(), source) {
            bail!("{} and {} would both be written to {shown}", other.display(), source.display());
        }
    }
    Ok(targets)
}

fn file_name(level: &Path, format: &str) -> PathBuf {
    Path::new(level.file_name().unwrap_or_default()).with_extension(format)
}

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::print;
use crate::maya_module::{Source, Store, forget_plugin, user_folder};

#[derive(clap::Args)]
pub(super) struct MayaOptions {
    #[command(subcommand)]
    action: Action,
    /// Maya's user folder, which holds `modules` [default: MAYA_APP_DIR, else where Maya puts it]
    #[arg(long, value_name = "FOLDER", global = true)]
    to: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install or upgrade the Maya module, for every version of Maya
    Install {
        /// The zipped module [default: the module that this program lies in, or the zip beside it]
        #[arg(long, value_name = "ZIP")]
        from: Option<PathBuf>,
    },
    /// Remove the module, its shelf and its autoload setting
    Uninstall,
    /// Remove old versions that no Maya is using. The plug-in runs this as it loads
    #[command(hide = true)]
    Tidy,
}

pub(super) fn run(options: MayaOptions) -> Result<()> {
    let user_folder = user_folder(options.to.as_deref())?;
    let store = Store::in_user_folder(&user_folder);
    match options.action {
        Action::Install { from } => install(&store, from),
        Action::Tidy => store.remove_unused().map(drop),
        Action::Uninstall => {
            let was_installed = store.deactivate()?;
            let kept = store.remove_unused()?;
            forget_plugin(&user_folder)?;
            let outcome = if was_installed { "Removed Sacbe from" } else { "Sacbe is not installed in" };
            print(&format!("{outcome} {}\n", user_folder.display()))?;
            kept.iter().try_for_each(|folder| {
                let remedy = "Once Maya and the viewer are closed, delete it or run `sacbe maya uninstall` again";
                print(&format!("{} is in use. {remedy}.\n", folder.display()))
            })
        }
    }
}

fn install(store: &Store, from: Option<PathBuf>) -> Result<()> {
    let from = from.map_or_else(Source::near_program, Ok)?;
    let refusal = || format!("cannot install {}", from.display());
    let source = Source::open(&from).with_context(refusal)?;
    let folder = store.install(&source).with_context(refusal)?;
    print(&format!("Installed Sacbe {} in {}\n", source.manifest.sacbe, folder.display()))?;
    print(match store.remove_unused() {
        Ok(kept) if kept.is_empty() => "Maya loads it the next time that it starts.\n",
        _ => "An older version is in use: restart Maya to get this one. The older one is removed then.\n",
    })
}

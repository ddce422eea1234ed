//! A game with a common mistake: one of its systems changes the level while it is being edited. Maya's next check
//! finds that, and the viewer repairs it and names the entity.

use std::process::ExitCode;

use sacbe::prelude::*;

/// Lifts its entity by a metre each time that `pranks` is raised.
#[derive(Component, Reflect, Default)]
struct Gremlin {
    pranks: u32,
}

fn meddle(mut played: Local<u32>, mut gremlins: Query<(&Gremlin, &mut Transform)>) {
    for (gremlin, mut transform) in &mut gremlins {
        if gremlin.pranks > *played {
            *played = gremlin.pranks;
            transform.translation.y += 1.0;
        }
    }
}

fn plugin(app: &mut App) {
    // The mistake: `Update` also runs in edit mode. Gameplay belongs in `FixedUpdate`.
    app.register_component::<Gremlin>().add_systems(Update, meddle);
}

fn main() -> ExitCode {
    Game::new("gremlin").with(plugin).run()
}

use std::sync::Arc;
use std::time::Duration;

use sacbe_level::{Asset, AssetHash, AssetStore, Edit, Level};
use sacbe_link::{Publisher, ServerOptions, ViewerState};
use serde_json::json;

use crate::support::*;

const MEGABYTE: usize = 1 << 20;

#[test]
fn reconnecting_to_an_unchanged_level_costs_under_a_hundredth_of_the_first_sync() {
    let viewer = Viewer::start();
    let relay = Relay::to(viewer.address);
    let publisher = publisher_to(&relay.url(), (0..1000).map(|number| put(number, 0.0)));
    synced(&publisher);
    let first_sync = relay.bytes_passed();
    publish_asset(&publisher, "wall.png", vec![7; 100_000]);
    let schema = synced(&publisher).schema.unwrap();

    let before = relay.bytes_passed();
    relay.cut_now();
    publisher.verify();
    let status = synced(&publisher);
    assert!((relay.bytes_passed() - before) * 100 < first_sync, "{} of {first_sync}", relay.bytes_passed() - before);
    assert_eq!((status.assets_sent, viewer.memory().batches.len()), (1, 2));
    assert!(Arc::ptr_eq(&schema, &status.schema.unwrap()));
    assert_eq!(*schema, crate::support::schema());
}

#[test]
fn a_viewer_that_has_most_of_the_level_gets_only_the_differences() {
    let viewer = Viewer::start();
    let first = publisher_to(&viewer.url(), (0..3000).map(|number| put(number, 0.0)));
    publish_asset(&first, "kept.png", vec![1; 10]);
    publish_asset(&first, "dropped.png", vec![2; 20]);
    synced(&first);
    drop(first);

    let second = Publisher::new();
    publish(&second, (1..3001).map(|number| put(number, if number == 5 { 1.0 } else { 0.0 })));
    publish_asset(&second, "kept.png", vec![1; 10]);
    second.connect(&viewer.url(), None).unwrap();
    assert_eq!(synced(&second).assets_sent, 0);
    let memory = viewer.memory();
    let batch = memory.batches.last().unwrap();
    let expected = [
        Edit::Remove { id: id(0) },
        put(5, 1.0),
        put(3000, 0.0),
        Edit::SetAsset { name: "dropped.png".into(), hash: None },
    ];
    assert!(batch.len() == 4 && expected.iter().all(|edit| batch.contains(edit)), "{batch:?}");
    assert_eq!(memory.assets.iter().map(Asset::bytes).collect::<Vec<_>>(), [[1; 10]]);
}

#[test]
fn a_put_sends_only_what_changed_and_a_move_goes_as_binary() {
    let viewer = Viewer::start();
    let state = |x, speed| {
        let components =
            json!({"Transform": transform(x), "Door": {"speed": speed}, "Notes": {"text": "n".repeat(9000)}});
        Edit::Put { id: id(0), entity: entity("door", components).into() }
    };
    let publisher = publisher_to(&viewer.url(), [state(0.0, 1)]);
    let before = synced(&publisher).bytes_sent;
    publish(&publisher, [state(0.1, 1)]);
    // 57 bytes of transform and 25 of commit, with frame headers and perhaps heartbeats. As JSON it would be 200.
    assert!((82..130).contains(&(synced(&publisher).bytes_sent - before)));
    publish(&publisher, [state(0.1, 2)]);
    synced(&publisher);
    let set = |component: &str, value| vec![Edit::SetComponent { id: id(0), component: component.into(), value }];
    assert_eq!(viewer.memory().batches[1..], [set("Transform", transform(0.1)), set("Door", json!({"speed": 2}))]);
}

#[test]
fn an_edit_and_a_small_asset_overtake_a_large_asset() {
    let viewer = Viewer::start();
    let relay = Relay::to(viewer.address);
    let publisher = publisher_to(&relay.url(), []);
    synced(&publisher);
    let hold_at = relay.bytes_passed() + MEGABYTE / 4;
    relay.hold_after(MEGABYTE / 4);
    publish_asset(&publisher, "large", vec![1; 16 * MEGABYTE]);
    eventually(|| relay.bytes_passed() >= hold_at);
    publish_asset(&publisher, "small", vec![2; 100_000]);
    // Room for what was already on its way and for the small asset, but far from all of the large one.
    relay.hold_after(6 * MEGABYTE);
    eventually(|| viewer.memory().arrivals == [(100_000, 2)]);
    assert!(!status(&publisher).synced);
    relay.release();
    synced(&publisher);
    assert_eq!(viewer.memory().arrivals, [(100_000, 2), (16 * MEGABYTE, 2)]);
}

#[test]
fn a_stalled_viewer_holds_on_to_no_past_states_and_holds_up_no_other() {
    let (stalled, healthy) = (Viewer::start(), Viewer::start());
    let relay = Relay::to(stalled.address);
    let publisher = publisher_to(&relay.url(), [put(0, 0.0)]);
    publisher.connect(&healthy.url(), None).unwrap();
    synced(&publisher);
    relay.hold_after(0);
    let mut past = Vec::new();
    for step in 1..=500 {
        let moved = Arc::new(entity("e0", json!({"Transform": transform(step as f64)})));
        past.push(Arc::downgrade(&moved));
        let edits = [Edit::Put { id: id(0), entity: moved }, put(step, 0.0), Edit::to_state(id(step.max(2) - 1), None)];
        publish(&publisher, edits);
        publish_asset(&publisher, "mesh", step.to_le_bytes().repeat(100));
    }
    eventually(|| publisher.status().iter().any(|status| status.url == healthy.url() && status.synced));
    // The state that the viewer was last sent, and the current one.
    assert!(past.iter().filter(|state| state.strong_count() > 0).count() <= 2);
    relay.release();
    synced(&publisher);
    assert_eq!(stalled.memory().level, healthy.memory().level);
    assert!(stalled.memory().batches.len() < 20);
    assert!(stalled.memory().batches.last().unwrap().len() <= 4);
    assert_eq!(stalled.memory().arrivals.len(), 1);
}

#[test]
fn a_viewer_whose_frames_stall_keeps_its_owner_and_stops_taking_assets() {
    let viewer = Viewer::with(ServerOptions { heartbeat: Duration::from_millis(250), ..ServerOptions::on_port(0) });
    let relay = Relay::to(viewer.address);
    let publisher = publisher_to(&relay.url(), []);
    synced(&publisher);
    publisher.set_ready(false);
    (0..32).for_each(|number| publish_asset(&publisher, &format!("{number}"), vec![number; MEGABYTE]));
    relay.hold_after(MEGABYTE / 2);
    publisher.set_ready(true);
    eventually(|| viewer.memory().batches.len() == 1);
    let stall = viewer.memory();
    relay.release();
    eventually(|| relay.bytes_passed() > 16 * MEGABYTE);
    // Longer than the five heartbeats that either end would forgive.
    std::thread::sleep(Duration::from_millis(1600));
    assert!(relay.bytes_passed() < 18 * MEGABYTE);
    assert_eq!(status(&publisher).state, ViewerState::Syncing);
    drop(stall);
    synced(&publisher);
    assert_eq!(viewer.memory().assets.iter().count(), 32);
}

#[test]
fn a_publisher_that_is_not_ready_leaves_the_viewers_level_alone() {
    let viewer = Viewer::start();
    synced(&publisher_to(&viewer.url(), [put(0, 0.0), put(1, 0.0)]));
    let publisher = Publisher::new();
    publisher.set_ready(false);
    publisher.connect(&viewer.url(), None).unwrap();
    publish(&publisher, [put(0, 0.0)]);
    eventually(|| status(&publisher).state == ViewerState::Waiting);
    assert!(status(&publisher).schema.is_some() && !publisher.wait_until_synced(Duration::from_millis(50)));
    publish(&publisher, [put(1, 0.0)]);
    publisher.set_ready(true);
    synced(&publisher);
    assert_eq!((viewer.memory().batches.len(), status(&publisher).last_error), (1, None));
}

#[test]
fn verifying_repairs_a_corrupt_world_and_a_corrupt_level() {
    let viewer = Viewer::start();
    let publisher = publisher_to(&viewer.url(), [put(0, 0.0), put(1, 0.0)]);
    assert!(!synced(&publisher).verified);
    let expected = viewer.memory().level.clone();
    let verify = || {
        publisher.verify();
        let status = synced(&publisher);
        (status.verified, status.repairs, viewer.memory().world == expected)
    };
    assert_eq!(verify(), (true, 0, true));
    viewer.memory().world.apply([put(0, 9.0)]).unwrap();
    assert_eq!(verify(), (true, 1, true));
    viewer.memory().world.apply([put(7, 0.0)]).unwrap();
    assert_eq!(verify(), (true, 2, true));
    sacbe_link::Host::apply(&mut *viewer.memory(), vec![put(1, 9.0), put(2, 0.0)]).unwrap();
    assert_eq!(verify(), (true, 3, true));
    publish(&publisher, [put(0, 1.0)]);
    assert!(!synced(&publisher).verified);
}

#[test]
fn a_world_that_cannot_be_repaired_is_never_called_verified() {
    let viewer = Viewer::start();
    let publisher = publisher_to(&viewer.url(), [put(0, 0.0)]);
    synced(&publisher);
    viewer.memory().world = Level::default();
    viewer.memory().beyond_repair = true;
    publisher.verify();
    let status = synced(&publisher);
    assert!(!status.verified && status.last_error.unwrap().contains("|e0 is not as authored"));
}

#[test]
fn a_level_changed_behind_the_owners_back_is_noticed_at_the_next_edit() {
    let viewer = Viewer::start();
    let publisher = publisher_to(&viewer.url(), [put(0, 0.0)]);
    synced(&publisher);
    sacbe_link::Host::apply(&mut *viewer.memory(), vec![put(5, 0.0)]).unwrap();
    publish(&publisher, [put(0, 1.0)]);
    synced(&publisher);
    assert_eq!(viewer.memory().level.descendants(None), [id(0)]);
}

#[test]
fn values_from_another_schema_are_kept_as_sent_and_still_verify() {
    let viewer = Viewer::start();
    let foreign =
        entity("door", json!({"Gate": {"speed": 2, "colour": "red"}, "Lava": {}, "Transform": {"scale": "big"}}));
    let publisher = publisher_to(&viewer.url(), [Edit::Put { id: id(0), entity: foreign.clone().into() }]);
    synced(&publisher);
    assert_eq!(**viewer.memory().level.get(id(0)).unwrap(), foreign);
    publisher.verify();
    assert_eq!((synced(&publisher).verified, status(&publisher).repairs), (true, 0));
}

#[test]
fn an_asset_without_bytes_is_reported_until_they_are_given() {
    let viewer = Viewer::start();
    let name = Edit::SetAsset { name: "late.wav".into(), hash: Some(AssetHash::of(b"late")) };
    let publisher = publisher_to(&viewer.url(), [name]);
    eventually(|| viewer.memory().batches.len() == 1);
    eventually_reports(&publisher, "\"late.wav\" cannot be sent");
    assert!(!status(&publisher).synced);
    let mut assets = AssetStore::default();
    assets.insert(Asset::new(b"late".into()));
    publisher.publish(Vec::new(), &assets).unwrap();
    assert_eq!((synced(&publisher).last_error, viewer.memory().arrivals.len()), (None, 1));
}

#[test]
fn disconnecting_or_dropping_hands_the_level_back_to_the_viewer() {
    fn shareable(_: &(impl Send + Sync)) {}
    let viewer = Viewer::start();
    let publisher = publisher_to(&viewer.url(), [put(0, 0.0)]);
    shareable(&publisher);
    synced(&publisher);
    publisher.disconnect(&viewer.url());
    assert!(publisher.status().is_empty());
    eventually(|| !viewer.memory().has_owner);
    publisher.connect(&viewer.url(), None).unwrap();
    eventually(|| viewer.memory().has_owner);
    drop(publisher);
    eventually(|| !viewer.memory().has_owner);
    assert_eq!(viewer.memory().level.len(), 1);
}

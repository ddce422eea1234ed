use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use sacbe_level::AssetHash;
use sacbe_link::{Client, Publisher, Server, ServerOptions, ViewerState, limits, new_pairing_token};
use serde_json::json;
use tungstenite::{ClientRequestBuilder, HandshakeError, Message};

use crate::support::*;

fn quick_heartbeats() -> ServerOptions {
    ServerOptions { heartbeat: Duration::from_millis(100), ..ServerOptions::on_port(0) }
}

#[test]
fn a_busy_port_is_named_and_is_free_once_its_viewer_has_gone() {
    let viewer = Viewer::start();
    let (port, _connected) = (viewer.address.port(), script(&viewer));
    assert_fails(Server::bind(ServerOptions::on_port(port), schema()), &[&format!("port {port} is in use")]);
    drop(viewer);
    assert_eq!(Server::bind(ServerOptions::on_port(port), schema()).unwrap().address().port(), port);
}

#[test]
fn an_absent_viewer_is_reported_and_picked_up_when_it_starts() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("ws://{address}");
    assert_fails(Client::connect(&url, None, WAIT), &["no viewer is listening", &url]);
    let publisher = publisher_to(&url, [put(0, 0.0)]);
    eventually_reports(&publisher, "no viewer is listening");
    assert_eq!(status(&publisher).state, ViewerState::Connecting);
    let viewer = Viewer::with(ServerOptions::on_port(address.port()));
    assert_eq!((synced(&publisher).last_error, viewer.memory().level.len()), (None, 1));
}

#[test]
fn a_malformed_url_is_refused_at_once() {
    for url in ["", "127.0.0.1:1", "http://127.0.0.1:1", "wss://127.0.0.1:1", "ws://127.0.0.1:99999", "ws://a b"] {
        assert_fails(Publisher::new().connect(url, None), &["is not a viewer's address"]);
    }
}

#[test]
fn a_viewer_is_found_by_host_name() {
    let viewer = Viewer::start();
    let client = Client::connect(&format!("ws://localhost:{}/", viewer.address.port()), None, WAIT).unwrap();
    assert_eq!(client.schema().game, "test");
}

#[test]
fn something_that_is_no_viewer_is_called_that() {
    let replying = |reply: &'static [u8]| {
        Peer::listen(move |mut tcp| {
            assert!(tcp.read(&mut [0; 4096]).unwrap() > 0);
            tcp.write_all(reply).unwrap();
        })
    };
    let web_server = replying(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    for url in [web_server, replying(b"220 mail ready\r\n"), replying(b""), Peer::answering(json!({"jsonrpc": "2.0"}))]
    {
        assert_fails(Client::connect(&url, None, WAIT), &["not a Sacbe viewer", &url]);
    }
    let mute = Peer::listen(|mut tcp| drop(tcp.read_to_end(&mut Vec::new())));
    assert_fails(Client::connect(&mute, None, Duration::from_millis(50).into()), &["timed out", "not a Sacbe viewer"]);
}

#[test]
fn each_end_names_both_versions_of_a_mismatched_protocol() {
    let newer = Peer::answering(json!({"welcome": {"protocol": 2, "all_else": "changed"}}));
    assert_fails(Client::connect(&newer, None, WAIT), &["version 2", "version 1"]);
    let viewer = Viewer::start();
    let mut peer = Peer::dial(viewer.address);
    peer.send(json!({"hello": {"protocol": 2, "all_else": "changed"}}));
    peer.assert_closed_with("version 1, not version 2");
}

#[test]
fn a_second_owner_is_refused_until_the_first_leaves() {
    let viewer = Viewer::start();
    let first = publisher_to(&viewer.url(), [put(1, 0.0)]);
    synced(&first);
    let second = publisher_to(&viewer.url(), [put(2, 0.0)]);
    eventually_reports(&second, "already has an owner");
    assert_eq!(viewer.memory().level.descendants(None), [id(1)]);
    drop(first);
    synced(&second);
    assert_eq!(viewer.memory().level.descendants(None), [id(2)]);
}

#[test]
fn a_silent_owner_is_dropped_and_its_level_stays() {
    let viewer = Viewer::with(quick_heartbeats());
    let mut owner = Peer::greet(viewer.address, "owner");
    owner.send(json!({"edits": [put(0, 0.0)]}));
    owner.ask(json!({"commit": {"revision": 1}}));
    eventually(|| !viewer.memory().has_owner);
    assert_eq!(viewer.memory().level.len(), 1);
}

#[test]
fn a_silent_viewer_is_reported_and_caught_up_with_later() {
    let viewer = Viewer::with(quick_heartbeats());
    let relay = Relay::to(viewer.address);
    let publisher = publisher_to(&relay.url(), []);
    synced(&publisher);
    relay.hold_after(0);
    publish(&publisher, [put(0, 0.0)]);
    eventually_reports(&publisher, "nothing was heard");
    relay.release();
    synced(&publisher);
    assert_eq!(viewer.memory().level.len(), 1);
}

#[test]
fn listening_beyond_loopback_needs_a_token() {
    for token in [None, Some(String::new())] {
        let options = ServerOptions { address: ([0, 0, 0, 0], 0).into(), token, ..ServerOptions::default() };
        assert_fails(Server::bind(options, schema()), &["requires a pairing token"]);
    }
}

#[test]
fn only_the_right_token_pairs() {
    let token = new_pairing_token().unwrap();
    assert_ne!(token, new_pairing_token().unwrap());
    let viewer = Viewer::with(ServerOptions { token: Some(token.clone()), ..ServerOptions::on_port(0) });
    assert_fails(Client::connect(&viewer.url(), None, WAIT), &["requires a pairing token"]);
    for wrong in ["", &token[..31], &format!("{}x", &token[..31]), &format!("{token}0")] {
        assert_fails(Client::connect(&viewer.url(), Some(wrong), WAIT), &["token is wrong"]);
    }
    let publisher = Publisher::new();
    publisher.connect(&viewer.url(), Some(&token)).unwrap();
    synced(&publisher);
}

#[test]
fn a_web_page_is_refused() {
    let viewer = Viewer::start();
    let request = ClientRequestBuilder::new(viewer.url().parse().unwrap()).with_header("Origin", "null");
    match tungstenite::client(request, TcpStream::connect(viewer.address).unwrap()) {
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => assert_eq!(response.status(), 403),
        other => panic!("{other:?}"),
    }
}

#[test]
fn connections_past_the_limit_are_told_so() {
    let viewer = Viewer::start();
    let admitted: Vec<_> = (0..limits::CONNECTIONS).map(|_| Peer::greet(viewer.address, "script")).collect();
    assert_fails(Client::connect(&viewer.url(), None, WAIT), &["limit of 64 connections"]);
    drop(admitted);
    eventually(|| Client::connect(&viewer.url(), None, WAIT).is_ok());
}

#[test]
fn rubbish_ends_its_own_connection_with_a_reason_and_changes_nothing() {
    let viewer = Viewer::start();
    let bystander = script(&viewer);
    let chunk = |hash: u128, size: u64, offset: u64| {
        Message::binary([&[2][..], &hash.to_le_bytes(), &size.to_le_bytes(), &offset.to_le_bytes(), b"data"].concat())
    };
    let not_finite = [&[1][..], &[0; 16], &f32::NAN.to_le_bytes().repeat(10)].concat();
    let deep = format!(r#"{{"edits": [{{"edit": "put", "entity": {}"#, "[".repeat(10_000));
    for (messages, reason) in [
        (vec![Message::text("{\"edits\": [")], "unreadable message"),
        (vec![Message::text("{\"teleport\": {}}")], "teleport"),
        (vec![Message::text(deep)], "recursion limit"),
        (vec![Message::text("{\"list\": {\"buckets\": [1024]}}")], "not expected"),
        (vec![Message::binary(vec![])], "no known kind"),
        (vec![Message::binary(vec![1; 30])], "cut short"),
        (vec![Message::binary(not_finite)], "not finite"),
        (vec![chunk(7, 4, 0)], "does not match its hash"),
        (vec![chunk(AssetHash::of(b"data").0, 8, 4)], "out of place"),
        (vec![chunk(7, u64::MAX, 0)], "over the link's limit"),
        ((0..5).map(|hash| chunk(hash, 8, 0)).collect(), "limit of 4 under way"),
    ] {
        let mut owner = Peer::greet(viewer.address, "owner");
        owner.send(json!({"edits": [put(0, 0.0)]}));
        messages.into_iter().for_each(|message| owner.0.send(message).unwrap());
        owner.assert_closed_with(reason);
    }
    TcpStream::connect(viewer.address).unwrap().write_all(&[0xff; 300]).unwrap();
    assert!(bystander.snapshot(false, WAIT).unwrap().is_empty());
    assert!(viewer.memory().arrivals.is_empty());
}

#[test]
fn a_message_past_the_limit_is_refused_from_its_header() {
    let viewer = Viewer::start();
    let peers = [
        (Peer::dial(viewer.address), limits::HELLO_BYTES),
        (Peer::greet(viewer.address, "script"), limits::MESSAGE_BYTES),
    ];
    for (mut peer, limit) in peers {
        let header = [&[0x81, 0xff][..], &(limit as u64 + 1).to_be_bytes(), &[0; 4]].concat();
        peer.0.get_mut().write_all(&header).unwrap();
        peer.assert_closed_with(&format!("limit of {limit} bytes"));
    }
}

#[test]
fn a_viewer_that_sends_rubbish_is_reported() {
    let url = Peer::listen(|tcp| {
        let mut peer = Peer(tungstenite::accept(tcp).unwrap());
        peer.receive();
        let welcome = json!({"protocol": 1, "features": [], "heartbeat_ms": 2000, "schema_hash": AssetHash(1), "schema": schema()});
        peer.ask(json!({"welcome": welcome}));
        peer.send(json!({"compared": {"buckets": ["1"], "missing": []}}));
        while peer.0.read().is_ok() {}
    });
    let publisher = publisher_to(&url, [put(0, 0.0)]);
    eventually_reports(&publisher, "must have 1024 buckets");
    assert!(!status(&publisher).synced);
}

//! The remote view, over loopback.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use truestep::real;
use truestep_game::{Input, Inputs, Replay};
use truestep_history::{OwnedGame, start};
use truestep_levels::{AVALANCHE, BuiltIn, CROSSING, RACE, SHATTER, SPRING};
use truestep_net::{Server, Viewer};

fn serve(level: &BuiltIn) -> (Server, OwnedGame) {
    let game = start(level.baked.into()).unwrap();
    (
        Server::bind(([127, 0, 0, 1], 0).into(), &game).unwrap(),
        game,
    )
}

fn connect(server: &mut Server, game: &OwnedGame) -> Viewer {
    try_to_connect(server, game).unwrap()
}

fn try_to_connect(server: &mut Server, game: &OwnedGame) -> std::io::Result<Viewer> {
    let address = server.address().unwrap();
    let connecting = thread::spawn(move || Viewer::connect(address));
    while !connecting.is_finished() {
        server.listen(game);
        thread::yield_now();
    }
    connecting.join().unwrap()
}

/// Until the server has the inputs that are wanted.
fn exchange(
    server: &mut Server,
    game: &OwnedGame,
    viewers: &mut [(&mut Viewer, Input)],
    wanted: impl Fn(Inputs) -> bool,
) {
    while !server.listen(game).is_some_and(&wanted) {
        viewers
            .iter_mut()
            .for_each(|(viewer, input)| viewer.tick(*input, &mut |_| {}).unwrap());
    }
}

#[test]
fn a_viewer_shows_every_body_where_the_server_has_it_and_takes_no_step() {
    for (level, steps) in [
        (&AVALANCHE, 400),
        (&SHATTER, 100),
        (&SPRING, 41),
        (&CROSSING, 100),
    ] {
        let (mut server, mut game) = serve(level);
        let mut viewer = connect(&mut server, &game);
        exchange(
            &mut server,
            &game,
            &mut [(&mut viewer, Input::NONE)],
            |_| true,
        );
        for step in Replay::parse(level.golden).unwrap().iter().take(steps) {
            game.step(step.inputs);
            while viewer.game().steps() < game.steps() {
                server.listen(&game);
                server.show(&game);
                viewer.tick(Input::NONE, &mut |_| {}).unwrap();
            }
            let shown = viewer.game();
            assert_eq!(
                (shown.message(), shown.world().bodies().count()),
                (game.message(), game.world().bodies().count())
            );
            for (real, copy) in game.world().bodies().zip(shown.world().bodies()) {
                let nose = |body: &truestep::Body<'_>| body.pose().transform(truestep::Vec3::X);
                assert!(
                    real.id() == copy.id() && (nose(&real) - nose(&copy)).length() < real!(0.002),
                    "{level:?}"
                );
            }
        }
        if level.name == "spring" {
            assert_eq!(
                viewer.game().world().steps(),
                41,
                "a fluid comes with a whole state, every fourth step"
            );
        }
        println!(
            "{level:?}: {} bytes a step",
            server.bytes_sent() / game.steps()
        );
    }
}

#[test]
fn viewers_take_the_seats_in_turn_and_rivals_drive_the_rest() {
    let (mut server, game) = serve(&RACE);
    assert_eq!(server.listen(&game), None);
    let [mut first, mut second] = [(); 2].map(|()| connect(&mut server, &game));
    let [left, right] = [Input::new(1, 2, -3), Input::new(4, 5, 6)];
    exchange(
        &mut server,
        &game,
        &mut [(&mut first, left), (&mut second, right)],
        |inputs| inputs[..2] == [left, right] && inputs[2].throttle > 100,
    );
    second.restart();
    drop(first);
    exchange(&mut server, &game, &mut [(&mut second, left)], |inputs| {
        inputs[0].throttle > 100 && inputs[1] == left
    });
    assert!(server.wants_restart() && server.news()[2].ends_with("has left"));
    drop(server);
    let lost = std::iter::repeat_with(|| second.tick(left, &mut |_| {})).find_map(Result::err);
    assert!(
        lost.unwrap()
            .to_string()
            .ends_with("the server has closed the connection")
    );
}

#[test]
fn strangers_are_sent_no_level_and_keep_no_viewer_out() {
    let (mut server, game) = serve(&RACE);
    let mut strangers: Vec<_> = (0..20)
        .map(|_| TcpStream::connect(server.address().unwrap()).unwrap())
        .collect();
    strangers[19].write_all(b"GET / HTTP/1.1\r\n").unwrap();
    assert_eq!(connect(&mut server, &game).seat(), Some(0));
    let mut answer = Vec::new();
    _ = strangers[19].read_to_end(&mut answer);
    assert!(answer.len() <= 8 && server.listen(&game).is_none());
}

#[test]
fn a_viewer_says_what_is_wrong_with_a_server() {
    let answers: [(&[u8], _); 4] = [
        (b"HTTP/1.1 400 Bad", "not a Truestep server"),
        (b"TSVIEW\n\x09", "another version"),
        (
            b"TSVIEW\n\x01\0\x03\0\0\0\xff\xff\xff",
            "its level is damaged",
        ),
        (
            b"TSVIEW\n\x01\0\xff\xff\xff\xff",
            "has closed the connection",
        ),
    ];
    for (answer, words) in answers {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let server = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream
                .read_exact(&mut [0; 8])
                .and_then(|()| stream.write_all(answer))
                .unwrap();
        });
        let error = Viewer::connect(address).err().unwrap().to_string();
        assert!(
            error.starts_with(&address.to_string()) && error.contains(words),
            "{error}"
        );
        server.join().unwrap();
    }
}

#[test]
fn the_fifth_viewer_watches_and_the_ninth_is_told_that_there_is_no_room() {
    let (mut server, game) = serve(&RACE);
    let viewers = [(); 8].map(|()| connect(&mut server, &game));
    assert_eq!((viewers[3].seat(), viewers[4].seat()), (Some(3), None));
    let refusal = try_to_connect(&mut server, &game).err().unwrap();
    assert!(
        refusal.to_string().ends_with("as many viewers as it takes"),
        "{refusal}"
    );
}

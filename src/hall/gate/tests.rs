use super::*;

const SCHOOL: &str = "192.0.2.1";

fn gate(common: usize, per_address: usize, reserve: usize) -> Arc<Gate> {
    let gate = Arc::new(Gate::default());
    lock(&gate.pools).sizes = Sizes {
        common,
        per_address,
        reserve,
    };
    gate
}

fn default_gate() -> Arc<Gate> {
    let sizes = Sizes::within(&Limits::default(), usize::MAX);
    gate(sizes.common, sizes.per_address, sizes.reserve)
}

fn arrive(gate: &Arc<Gate>, address: &str, rank: Rank) -> Arc<Place> {
    let place = gate.admit(Protocol::Telnet, address.parse().ok(), true);
    let place = place.unwrap();
    place.set_rank(rank);
    place
}

/// Takes every place that a rank can get at the school.
fn fill(gate: &Arc<Gate>, rank: Rank) -> Vec<Arc<Place>> {
    let places = std::iter::from_fn(|| {
        let place = gate.admit(Protocol::Ssh, SCHOOL.parse().ok(), true).ok()?;
        place.set_rank(rank);
        place.overflow().is_none().then_some(place)
    });
    places.collect()
}

#[test]
fn places_are_counted_by_address_and_given_back() {
    let gate = gate(3, 1, 0);
    let admit = |address: &str| gate.admit(Protocol::Ssh, address.parse().ok(), true);
    let held = ["127.0.0.1", "2001:db8::1"].map(|address| admit(address).unwrap());
    assert_eq!(admit("::ffff:127.0.0.1").err(), Some(Refusal::AddressFull));
    assert_eq!(admit("2001:db8::2").err(), Some(Refusal::AddressFull));
    let third = admit("2001:db8:0:1::1").unwrap();
    assert_eq!(admit("127.0.0.2").err(), Some(Refusal::Full));
    let web = [(); SPARE + 1].map(|()| gate.admit(Protocol::Web, None, true).unwrap());
    let evicted: Vec<_> = web.iter().map(|place| place.is_evicted()).collect();
    assert_eq!(evicted, [vec![true], vec![false; SPARE]].concat());
    drop((held, third));
    web[0].set_rank(Rank::Host);
    assert_eq!(web[0].overflow(), Some(Refusal::Full), "it stays evicted");
    drop(web);
    assert!(lock(&gate.pools).is_empty());
}

#[test]
fn each_rank_has_places_that_no_lower_one_can_take() {
    let gate = default_gate();
    let ranks = [Rank::Guest, Rank::NewName, Rank::KnownName, Rank::Student];
    let held = ranks.map(|rank| fill(&gate, rank));
    assert_eq!(held.each_ref().map(Vec::len), [1_200, 300, 300, 2_000]);
    assert!(!held.iter().flatten().any(|place| place.is_evicted()));
    assert_eq!(arrive(&gate, "192.0.2.2", Rank::Guest).overflow(), None);
    drop(held);
    assert!(lock(&gate.pools).is_empty());
}

#[test]
fn the_reserve_is_there_when_the_whole_server_is_full() {
    let gate = gate(40, 1_200, MAX_RESERVE);
    let held = [Rank::Silent, Rank::NewName, Rank::KnownName].map(|rank| fill(&gate, rank));
    assert_eq!(held.each_ref().map(Vec::len), [40, 10, 10]);
    assert_eq!(arrive(&gate, SCHOOL, Rank::Student).overflow(), None);
    let with_no_tournament = gate.admit(Protocol::Telnet, SCHOOL.parse().ok(), false);
    assert_eq!(with_no_tournament.err(), Some(Refusal::Full));
}

#[test]
fn a_student_who_leaves_a_seat_gives_its_place_back() {
    let gate = gate(1, 1, 2);
    let _guest = arrive(&gate, SCHOOL, Rank::Guest);
    let student = arrive(&gate, SCHOOL, Rank::Student);
    student.set_rank(Rank::Unnamed);
    assert_eq!(student.overflow(), Some(Refusal::Full));
    assert_eq!(arrive(&gate, SCHOOL, Rank::Student).overflow(), None);
}

#[test]
fn a_flood_in_the_overflow_pushes_out_only_its_own_kind() {
    let gate = gate(2, 1, 10);
    let _held = [SCHOOL, "192.0.2.2"].map(|address| arrive(&gate, address, Rank::Guest));
    let others = [
        arrive(&gate, SCHOOL, Rank::Unnamed),
        arrive(&gate, "192.0.2.2", Rank::Silent),
        (gate.admit(Protocol::Web, SCHOOL.parse().ok(), true)).unwrap(),
    ];
    let flood = [(); 100].map(|()| arrive(&gate, SCHOOL, Rank::Silent));
    assert!(!others.iter().any(|place| place.is_evicted()));
    let kept = flood.iter().skip_while(|place| place.is_evicted());
    assert_eq!(kept.count(), SPARE + 10 - others.len());
}

#[test]
fn the_overflow_borrows_free_places_and_gives_them_back() {
    let gate = default_gate();
    let _guests = fill(&gate, Rank::Guest);
    let student = arrive(&gate, SCHOOL, Rank::Silent);
    let flood = (0..14_800 + SPARE - 1).map(|_| arrive(&gate, SCHOOL, Rank::Silent));
    let _flood: Vec<_> = flood.collect();
    assert!(!student.is_evicted());
    assert_eq!(arrive(&gate, "192.0.2.2", Rank::Guest).overflow(), None);
    assert!(student.is_evicted());
}

#[test]
fn a_student_who_keeps_typing_outlasts_a_flood_of_the_same_kind() {
    let gate = gate(1, 1, 10);
    let _guest = arrive(&gate, SCHOOL, Rank::Guest);
    let student = arrive(&gate, SCHOOL, Rank::Unnamed);
    let flood = [(); 10].map(|()| {
        student.heard();
        [(); 10].map(|()| arrive(&gate, SCHOOL, Rank::Unnamed))
    });
    assert!(flood[0][0].is_evicted() && !student.is_evicted());
}

#[test]
fn a_student_who_leaves_evicts_nobody() {
    let gate = gate(1, 1, 10);
    let held = [Rank::Guest, Rank::Student].map(|rank| arrive(&gate, SCHOOL, rank));
    let overflow = [(); SPARE + 9].map(|()| arrive(&gate, SCHOOL, Rank::Silent));
    held[1].set_rank(Rank::Unnamed);
    assert!(!overflow.iter().any(|place| place.is_evicted()));
    arrive(&gate, SCHOOL, Rank::Silent);
    assert!(overflow[0].is_evicted());
}

#[test]
fn a_proxys_connection_is_counted_under_its_client() {
    let gate = gate(9, 1, 0);
    let through_proxy = |client: &str| {
        let place = gate.admit(Protocol::Web, None, false).unwrap();
        place.count_for(client.parse().unwrap());
        place
    };
    let places = [SCHOOL, SCHOOL, "192.0.2.2"].map(through_proxy);
    let overflow = places.each_ref().map(|place| place.overflow());
    assert_eq!(overflow, [None, Some(Refusal::AddressFull), None]);
}

#[test]
fn a_low_limit_on_open_files_still_leaves_a_reserve() {
    let within = |files| {
        let sizes = Sizes::within(&Limits::default(), files);
        (sizes.common, sizes.reserve)
    };
    let expected = [(12_000, 4_000), (12_000, 1_000), (923, 61), (1, 0)];
    assert_eq!([16_000, 13_000, 984, 0].map(within), expected);
}

#[test]
fn ten_schools_of_a_thousand_fit_by_default() {
    let gate = default_gate();
    let guest = |n| arrive(&gate, &format!("127.0.0.{}", n / 1000), Rank::Guest);
    let places: Vec<_> = (0..10_000).map(guest).collect();
    assert!(places.iter().all(|place| place.overflow().is_none()));
}

#[test]
fn the_leaving_of_most_of_a_crowd_is_told_once() {
    let gate = default_gate();
    let guest = |_| arrive(&gate, SCHOOL, Rank::Guest);
    let mut places: Vec<_> = (0..200).map(guest).collect();
    let told = [200, 100, 99, 99, 40, 0].map(|open| {
        places.truncate(open);
        gate.has_crowd_left()
    });
    assert_eq!(told, [false, false, true, false, true, false]);
}

//! `depots`, and the searches of `garden` and `start_positions`.

use crate::{GARDEN, MAP, answer, finish, picture, start};

const TOWN: &str = include_str!("../../examples/depots.txt");
/// A path of five vertices, whose first edge is given twice.
const NETWORK: &str = " 5 5 2 \r\n 1 2 99 \r\n 2 3 4 \r\n 3 4 20 \r\n 5 4 1 \r\n 2 1 3 \r\n";

#[test]
fn each_goal_has_its_own_best_site() {
    let street = "9 0 0 0 1 1 1";
    assert_eq!(answer("depots --sites 1", street), "sites: (0, 0)\ntotal travel: 15\ngap: 0");
    assert_eq!(
        answer("depots --sites 1 --goal last", street),
        "sites: (0, 3)\nlongest travel: 3\ngap: 0"
    );
    assert_eq!(
        answer("depots --sites 1 --goal reach --within 2", street),
        "sites: (0, 2)\npeople within reach: 10\ngap: 0"
    );
    assert_eq!(
        answer("depots --sites 1", "9,0,0*,0,1.0*,1,1"),
        "sites: (0, 2)\ntotal travel: 27\ngap: 0"
    );
    assert_eq!(
        answer("depots --threads 1", TOWN),
        answer("depots examples/depots.txt --threads 2", "")
    );
}

#[test]
fn an_or_library_file_is_a_network() {
    assert!(answer("depots", NETWORK).ends_with("\ntotal travel: 8\ngap: 0"));
    assert_eq!(answer("depots --sites 1", NETWORK), "sites: 3\ntotal travel: 52\ngap: 0");
    assert!(answer("depots --sites 1 --format map", NETWORK).starts_with("sites: (1, 2)"));
    assert!(answer("depots --sites 1", "1 1 1\n1 1 1\n1 1 1").starts_with("sites: (1, 1)"));
}

#[test]
fn bad_input_names_its_cause() {
    for (command, input, cause) in [
        (
            "depots",
            &NETWORK[..NETWORK.len() - 9],
            "promises 5 edges, found 4; if it is a map, add --format map",
        ),
        (
            "depots",
            &NETWORK.replace("5 4 1", "6 4 1"),
            "edge 4: expected vertices from 1 to 5, found 6",
        ),
        (
            "depots --format orlib",
            "4000000000 1 1\n1 2 3",
            "1 edges cannot join 4000000000 vertices",
        ),
        ("depots --format orlib", "1 2\n3 4", "three whole numbers"),
        ("depots --wrap rows", NETWORK, "apply to a map"),
        ("depots", "1 2\n3 #*", "line 2"),
        ("depots", "1* 2* 3", "expected at least 3, found 2"),
        ("depots --sites 1", "1 # 1", "no choice of 1 reaches everyone"),
        ("depots --goal reach", TOWN, "--within"),
        ("depots --max-work 10", TOWN, "raise --max-work"),
        ("depots --max-memory 0", TOWN, "--max-memory from 0 MiB"),
        ("garden --max-work 100", GARDEN, "--method search"),
        ("garden --method search --tries 0", GARDEN, "at least one try"),
        ("start_positions --max-work 10", MAP, "--method search"),
    ] {
        let (status, output, errors) = finish(start(command), input);
        assert_eq!(
            (status, output.as_str(), errors.lines().count()),
            (Some(2), "", 1),
            "{command}"
        );
        assert!(errors.contains(cause), "{command}: {errors}");
    }
}

#[test]
fn an_answer_that_is_not_proven_says_so() {
    let flat = format!("{:#}", gridcomb::Grid::filled(14, 14, 1).unwrap());
    let crowded = format!("20 20 30 30\n{:#}", gridcomb::Grid::filled(20, 20, 2).unwrap());
    for (command, input) in [
        ("depots --sites 7 --max-work 5e6", flat.as_str()),
        ("garden --method search --tries 300", &crowded),
        ("garden --method search --max-work 300 --shard 2/3", GARDEN),
        ("start_positions --method search --tries 20", MAP),
    ] {
        let (status, output, errors) = finish(start(command), input);
        assert!(status == Some(0) && errors.starts_with("note: not proven"), "{command}: {errors}");
        assert!(!["", "0\n"].contains(&output.as_str()) && !output.ends_with("gap: 0\n"));
    }
    assert_eq!(answer("garden --method search", GARDEN), answer("garden", GARDEN));
    assert_eq!(
        answer("start_positions --method search", MAP)[..12],
        answer("start_positions", MAP)[..12]
    );
}

#[test]
fn the_picture_shows_whom_each_depot_serves() {
    let drawn = answer("depots --sites 2 --goal reach --within 1 --show", "1 5* 1 1 # 1 2* 1");
    assert!(
        drawn.ends_with("\na A a . # b B b\nA (0, 1) serves 7, B (0, 6) serves 4, . out of reach"),
        "{drawn}"
    );
    assert!(picture("depots", NETWORK, "network.svg").contains("2 serves 3"));
}

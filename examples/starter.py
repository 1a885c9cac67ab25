#!/usr/bin/env python3
"""A Boomhall bot that walks blind. Make `choose_move` smarter.

Run it with: python3 starter.py HOST PORT --name YOURNAME
For an assignment: python3 starter.py HOST PORT --join CODE --practice
Without --practice, that is one of your submissions.
docs/developers/bots.md has the protocol.
"""

import argparse
import json
import socket
from typing import Any, Callable, Dict

Json = Dict[str, Any]


def choose_move(game: Json) -> str:
    """Returns a move, like "right 5" or "d1, r2".

    game["map"] is 20 strings of 50 symbols, and you stand at
    game["map"][game["row"]][game["col"]], next to game["near"] booms.
    """
    return "right" if game["col"] < 49 else "down"


def play_assignment(
    ask: Callable[..., Json], choose: Callable[[Json], str], **which: Any
) -> Json:
    """Plays one pass over an assignment's maps. Returns the last result."""
    while True:
        reply = ask(cmd="play", **which)
        while reply["state"] == "playing":
            move = choose(reply["game"])
            reply = ask(cmd="move", move=move, may_fail=True)
            if not reply["ok"]:
                print(f"The move {move!r} was refused: {reply['message']}")
                if reply["state"] == "playing":
                    reply = ask(cmd="resign", may_fail=True)
        work, result = reply["homework"], reply["result"]
        print(
            f"Map {work['map']}: {result['points']} points,",
            f"{reply['game']['steps']} steps, par {work['par']},",
            f"run {result['run']}",
            flush=True,
        )
        if work["last"]:
            what = "Practice" if work["practice"] else "Submission"
            print(f"{what}: {work['mark']:.2f} of 100")
            return dict(result)


def play(choose: Callable[[Json], str], difficulty: str) -> Json:
    """Plays one run, or an assignment, and returns the last result."""
    parser = argparse.ArgumentParser()
    parser.add_argument("host", nargs="?", default="localhost")
    parser.add_argument("port", nargs="?", type=int, default=4000)
    parser.add_argument("--name", default="", help="without one, a guest")
    parser.add_argument("--key", help="the key of a protected name")
    parser.add_argument("--join", help="your code: plays what is open")
    parser.add_argument("--assignment", help="its name, if several are open")
    parser.add_argument("--practice", action="store_true", help="for no mark")
    parser.add_argument("--difficulty", default=difficulty)
    parser.add_argument("--variant", default="clues", help="or logic")
    args = parser.parse_args()

    server = socket.create_connection((args.host, args.port), timeout=30)
    server.sendall(b"mode json\n")
    # The banner comes first, and is no JSON.
    replies = (json.loads(x) for x in server.makefile("rb") if x[:1] == b"{")
    next(replies, None)

    def ask(may_fail: bool = False, **request: Any) -> Json:
        server.sendall(json.dumps(request).encode() + b"\n")
        for reply in replies:
            if reply["type"] == "answer" and (reply["ok"] or may_fail):
                return dict(reply)
            if reply["type"] != "notice":
                raise SystemExit(reply["message"])
        raise SystemExit("The server closed the connection.")

    if args.join:
        server.settimeout(None)
        reply = ask(cmd="join", code=args.join)
        if reply["state"] == "class" or args.assignment or args.practice:
            which = {"name": args.assignment, "practice": args.practice}
            return play_assignment(ask, choose, **which)
        while not reply.get("tournament", {}).get("can_play"):
            print(reply["message"] or "Waiting for a round.", flush=True)
            reply = next(replies, {}) or ask(cmd="state")
        reply = ask(cmd="play")
    else:
        if ask(cmd="name", name=args.name, key=args.key)["state"] == "playing":
            ask(cmd="resign")  # a run that was left unfinished
        kind = {"difficulty": args.difficulty, "variant": args.variant}
        reply = ask(cmd="start", **kind)
    while reply["state"] == "playing":
        reply = ask(cmd="move", move=choose(reply["game"]))
    print("\n".join(reply["game"]["map"]))
    print(reply["message"])
    print("Points: {points}  Run: {run}".format(**reply["result"]))
    return dict(reply["result"])


if __name__ == "__main__":
    try:
        play(choose_move, "beginner")
    except KeyboardInterrupt:
        raise SystemExit("Stopped. Run it again before the map times out.")

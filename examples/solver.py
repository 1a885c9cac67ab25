#!/usr/bin/env python3
"""A Boomhall bot that crosses every map with clues: it never guesses.

Run it with: python3 solver.py HOST PORT --name YOURNAME
For an assignment, give --join CODE in place of the name.
With --variant logic, it gets the full 1,000 points.
It reads one clue at a time, and is in no hurry. Can you take fewer steps?
"""

import sys
from collections import deque
from typing import Dict, List, Set, Tuple

from starter import Json, play

Cell = Tuple[int, int]

ROWS, COLS = 20, 50
EXIT = (ROWS - 1, COLS - 1)
WAYS = {"r": (0, 1), "d": (1, 0), "l": (0, -1), "u": (-1, 0)}
# A longer line could pass the server's limit.
MAX_MOVES = 200


def around(cell: Cell) -> Set[Cell]:
    rows = range(max(cell[0] - 1, 0), min(cell[0] + 2, ROWS))
    cols = range(max(cell[1] - 1, 0), min(cell[1] + 2, COLS))
    return {(row, col) for row in rows for col in cols} - {cell}


def read_clues(game: Json) -> Dict[Cell, int]:
    """The number of booms around each cell that has been walked."""
    clues = {(game["row"], game["col"]): game["near"]}
    for row, symbols in enumerate(game["map"]):
        for col, symbol in enumerate(symbols):
            # No boom is ever next to the entrance.
            if symbol in "S.12345678":
                clues[row, col] = int(symbol) if symbol.isdigit() else 0
    return clues


def safe_cells(clues: Dict[Cell, int]) -> Set[Cell]:
    """Every cell that one clue after another proves safe."""
    safe = set(clues) | {EXIT}
    booms: Set[Cell] = set()
    unread = {cell: around(cell) for cell in clues}
    settled = -1
    while settled < len(safe) + len(booms):
        settled = len(safe) + len(booms)
        for cell, near in list(unread.items()):
            unknown = near - safe - booms
            missing = clues[cell] - len(near & booms)
            if missing in (0, len(unknown)):
                (booms if missing else safe).update(unknown)
                del unread[cell]
    return safe


def routes(start: Cell, safe: Set[Cell]) -> Dict[Cell, List[str]]:
    """A shortest way to each safe cell that has one."""
    found: Dict[Cell, List[str]] = {start: []}
    queue = deque([start])
    while queue:
        cell = queue.popleft()
        for way, (down, right) in WAYS.items():
            step = (cell[0] + down, cell[1] + right)
            if step in safe and step not in found:
                found[step] = found[cell] + [way]
                queue.append(step)
    return found


def choose_move(game: Json) -> str:
    """Heads for the new safe cell that promises the shortest way out."""
    clues = read_clues(game)
    ways = routes((game["row"], game["col"]), safe_cells(clues))

    def promise(cell: Cell) -> int:
        return len(ways[cell]) + 3 * (EXIT[0] - cell[0] + EXIT[1] - cell[1])

    best = min((cell for cell in ways if cell not in clues), key=promise)
    return ",".join(ways[best][:MAX_MOVES])


if __name__ == "__main__":
    sys.exit(0 if play(choose_move, "advance")["won"] else 1)

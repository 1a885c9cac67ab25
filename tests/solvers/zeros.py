"""Trusts only the cells around a 0, and guesses when those lead no further."""

from solver import EXIT, MAX_MOVES, around, read_clues, routes
from starter import play

# Cells that are further than this behind the foremost one are left alone.
BEHIND = 8


def distance(cell):
    return EXIT[0] - cell[0] + EXIT[1] - cell[1]


def from_wall(cell):
    """A 0 that is far from the walls opens more cells."""
    return min(cell[0], EXIT[0] - cell[0], EXIT[1] - cell[1])


def choose_move(game):
    clues = read_clues(game)
    walked = set(clues) | {(it["row"], it["col"]) for it in game["hits"]}

    def new_cells(sources):
        allowed = walked.union(*map(around, sources))
        ways = routes((game["row"], game["col"]), allowed)
        return {cell: way for cell, way in ways.items() if cell not in walked}

    ways = new_cells(cell for cell in clues if clues[cell] == 0)
    limit = min(map(distance, walked)) + BEHIND
    safe = [cell for cell in ways if distance(cell) <= limit]
    if safe:
        best = min(safe, key=lambda cell: len(ways[cell]) + 3 * distance(cell))
    else:
        ways = new_cells(walked)
        best = min(ways, key=lambda it: (distance(it), -from_wall(it)))
    return ",".join(ways[best][:MAX_MOVES])


play(choose_move, "intermediate")

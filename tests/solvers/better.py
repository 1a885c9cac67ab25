"""Reads clues in pairs too, and plans its way round the known booms."""

from heapq import heappop, heappush

from solver import COLS, EXIT, ROWS, WAYS, around, read_clues, routes
from starter import play

# What a step is thought to cost on a cell that nothing is known about, and on
# one that a clue has left in doubt.
UNSEEN, DOUBTFUL = 2, 4


def deduce(clues):
    """The safe cells, the booms, and the cells that clues leave in doubt."""
    safe, booms = set(clues) | {EXIT}, set()
    unread = {cell: around(cell) for cell in clues}
    while True:
        facts = {}
        for cell, near in list(unread.items()):
            unknown = frozenset(near - safe - booms)
            if unknown:
                facts[unknown] = clues[cell] - len(near & booms)
            else:
                del unread[cell]
        settled = len(safe) + len(booms)
        for cells, count in facts.items():
            if count in (0, len(cells)):
                (booms if count else safe).update(cells)
        if settled == len(safe) + len(booms):
            for cells, count in facts.items():
                for other, fewer in facts.items():
                    if cells & other and count - fewer == len(cells - other):
                        booms.update(cells - other)
                        safe.update(other - cells)
        if settled == len(safe) + len(booms):
            return safe, booms, set().union(*facts)


def costs_to_exit(safe, booms, doubtful):
    costs, queue = {}, [(0, EXIT)]
    while queue:
        cost, cell = heappop(queue)
        if cell in costs:
            continue
        costs[cell] = cost
        if cell in doubtful:
            cost += DOUBTFUL
        else:
            cost += 1 if cell in safe else UNSEEN
        for down, right in WAYS.values():
            row, col = cell[0] + down, cell[1] + right
            if 0 <= row < ROWS and 0 <= col < COLS and (row, col) not in booms:
                heappush(queue, (cost, (row, col)))
    return costs


def choose_move(game):
    clues = read_clues(game)
    safe, booms, doubtful = deduce(clues)
    ways = routes((game["row"], game["col"]), safe)
    costs = costs_to_exit(safe, booms, doubtful)
    new = (cell for cell in ways if cell not in clues)
    best = min(new, key=lambda it: (len(ways[it]) + 2 * costs[it], -it[1]))
    return ",".join(ways[best])


play(choose_move, "intermediate")

"""A slow generator that follows the rules word for word, to check the fast one."""


def _steps(mover, opponent, die):
    for start in [25] if mover[25] else range(1, 25):
        end = start - die
        if not mover[start]:
            continue
        if end >= 1 and opponent[25 - end] < 2:
            yield start, end
        elif end < 1 and not any(mover[7:]) and (end == 0 or not any(mover[start + 1 :])):
            yield start, 0


def _outcomes(mover, opponent, dice, hitters, rule):
    """Each board that some of the dice can reach, with the pips of the dice that were left."""
    yield (tuple(opponent[1:]), tuple(mover[1:])), sum(dice) if any(mover[1:]) else 0
    for start, end in _steps(mover, opponent, dice[0]) if dice else ():
        is_lone_hitter = start in hitters and mover[start] == 1
        if is_lone_hitter and end and mover[end]:
            continue
        ours, theirs, marked = list(mover), list(opponent), hitters - {start} if is_lone_hitter else hitters
        ours[start] -= 1
        ours[end] += 1
        if end and theirs[25 - end]:
            theirs[25 - end] = 0
            theirs[25] += 1
            if rule == "never" or (rule == "not_at_home" and end <= 6):
                marked = marked | {end}
        yield from _outcomes(ours, theirs, dice[1:], marked, rule)


def results(position, dice, rule):
    """The (mover, opponent) of every position that a legal play leads to."""
    orders = [dice * 2] if dice[0] == dice[1] else [dice, dice[::-1]]
    mover, opponent = [0, *position.mover], [0, *position.opponent]
    found = [outcome for order in orders for outcome in _outcomes(mover, opponent, order, frozenset(), rule)]
    least = min(left for _, left in found)
    return set() if least == sum(orders[0]) else {board for board, left in found if left == least}

import json
import random
from dataclasses import replace

import nardy
import pytest
from helpers import START, random_position
from nardy import Cube, Position, Rules, Situation

OPENING = f"XGID={START}:0:0:1:31:0:0:0:0:10"


def random_situation(dice):
    length = dice.choice([0, 0, 3, 7, 25])
    score = (dice.randrange(length or 50), dice.randrange(length or 50))
    crawford = length - 1 in score and dice.random() < 0.5
    cube = (
        Cube() if crawford or dice.random() < 0.4 else Cube(2 ** dice.randint(1, 4), dice.choice(["mover", "opponent"]))
    )
    roll = dice.choice([None, (dice.randint(1, 6), dice.randint(1, 6))])
    rules = Rules(jacoby=not length and dice.random() < 0.5)
    return Situation(random_position(dice), roll, cube, score, length, crawford, rules, dice.randrange(2))


def test_both_ids_hold_a_whole_situation():
    dice = random.Random(1)
    for _ in range(300):
        situation = random_situation(dice)
        if situation.may_double and not situation.dice:
            situation = replace(situation, double_offered=dice.random() < 0.5)
        assert Situation.parse(situation.xgid) == Situation.parse(situation.gnubg_id) == situation


def test_gnubg_turns_our_xgids_into_our_gnu_ids(gnubg):
    dice = random.Random(2)
    situations = [random_situation(dice) for _ in range(60)]
    output = gnubg(
        "do('set confirm default no')\n"
        f"ids = {[each.xgid for each in situations]}\n"
        "print('IDS', json.dumps([do('set xgid ' + id) or gnubg.gnubgid() for id in ids]))"
    )
    assert json.loads(output.split("IDS")[1].splitlines()[0]) == [each.gnubg_id for each in situations]


@pytest.mark.parametrize(
    ("xgid", "position_id"),
    [
        ("aa----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", "4HPwAVDgc/ABMA"),
        ("-a-B--E-B-a-dDB--b-bcb----:0:0:-1:63:0:0:0:3:10", "jM/gDQDYzeAJIA"),
        ("-a-B--E-B-a-dDB--b-bcb----:0:0:1:63:0:0:0:3:10", "2M3gCSCMz+ANAA"),
    ],
)
def test_bars_and_seats(xgid, position_id):
    assert Situation.parse(xgid).position.id == position_id


@pytest.mark.parametrize(
    "text",
    [
        f"  xgid={START}:0:0:1:13:0:0:0:0:10\r\n",
        f"XGID = {START} : 0 : 0 : 1 : 31 : 0 : 0 : 0 : 0",
        f'"{START}:0:0:1:31:0:0:0:0:10"',
        f"{OPENING}\n\nX:Player 1   O:Player 2\nScore is X:0 O:0.",
        "4HPwATDgc/ABMA:cIkFAAAAAAAE",
        "4HPwATDgc/ABMA\xa0cIkFAAAAAAAE",
        "Position ID: 4HPwATDgc/ABMA Match ID: cIkFAAAAAAAE",
        " GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n                 Match ID   : cIkFAAAAAAAE",
    ],
)
def test_ids_are_read_as_people_paste_them(text):
    assert Situation.parse(text).xgid == OPENING


def test_a_bare_position_id_is_money_with_a_centred_cube():
    assert Situation.parse("4HPwATDgc/ABMA") == Situation(Position.start())


def test_given_rules_fill_what_an_id_leaves_open():
    situation = Situation.parse(f"{START}:0:0:1:00:0:0:1:0:10", Rules.russian())
    assert situation.rules == replace(Rules.russian(), jacoby=True)
    assert eval(repr(situation)) == situation


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "neither an XGID"),
        ("", "neither an XGID"),
        ("//////////////", "more than 15"),
        ("-b----F-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", "16 checkers"),
        ("Ab----D-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", "other side's bar"),
        (f"{START}-:0:0:1:00:0:0:0:0:10", "26"),
        (f"{START}:0:0:1:00:0", "9 or 10 fields"),
        (f"{START}:0:0:1:70:0:0:0:0:10", "a die"),
        (f"{START}:0:0:1:30:0:0:0:0:10", "a die"),
        (f"{START}:0:0:2:00:0:0:0:0:10", "turn"),
        (f"{START}:0:0:1:00:-1:0:0:7:10", "score"),
        (f"{START}:0:0:1:00:7:0:0:7:10", "is over"),
        (f"{START}:0:0:1:00:3:3:1:7:10", "Crawford"),
        (f"{START}:4:1:1:00:0:0:0:0:3", "limit"),
        (f"{START}:1:-1:1:D:0:0:0:0:10", "opponent's cube"),
    ],
)
def test_impossible_ids_are_refused(text, cause):
    with pytest.raises(nardy.NardyError, match=cause):
        Situation.parse(text)


def test_a_cube_of_three_is_refused():
    with pytest.raises(nardy.NardyError, match="power of two"):
        Cube(3)

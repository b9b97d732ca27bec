"""`nardy show` and `nardy hint`."""

from pathlib import Path
from typing import Annotated

import typer

from nardy._support import checks
from nardy._support.files import write_atomically
from nardy.board.situation import diagram_of
from nardy.cli import common, tables
from nardy.cli.hint_rows import Hinter
from nardy.diagram.board_text import board_text
from nardy.engine import MOST_TOP, searcher_of
from nardy.errors import NardyError
from nardy.reports import documents
from nardy.search.searcher import checked_plies


def show(
    id_words: common.IdArgument = None,
    dice: common.DiceOption = None,
    svg: Annotated[Path | None, typer.Option(help="Write the board to this file as SVG.")] = None,
    play: Annotated[str | None, typer.Option(help="A play to draw as arrows in the SVG.")] = None,
    rules: common.RulesOption = common.Preset.STANDARD,
    as_json: common.JsonOption = False,
) -> None:
    """Draw the board, and give both kinds of id."""
    common.check_apart({"--svg": svg}, [common.position_file(id_words)])
    situation = common.read_situation(id_words, dice, rules)
    drawn = None
    if play is not None:
        if svg is None or situation.dice is None:
            raise NardyError("--play needs --svg, and dice")
        drawn = situation.position.parse_play(play, situation.dice, situation.rules)
    if svg:
        write_atomically(svg, situation.svg(drawn).encode())
    if as_json:
        common.print_json(documents.description(situation))
    else:
        print(f"{situation}\n{situation.xgid}\nGNU ID {situation.gnubg_id}")


def hint(
    id_words: common.IdArgument = None,
    dice: common.DiceOption = None,
    source: Annotated[Path | None, typer.Option("--from", help="Every id in a text or CSV file.")] = None,
    plies: common.PliesOption = 2,
    top: Annotated[int | None, typer.Option(help="How many plays to list: 10, or with --from, 1.")] = None,
    cubeless: Annotated[bool, typer.Option("--cubeless", help="Rank plays as if there were no cube.")] = False,
    rules: common.RulesOption = common.Preset.STANDARD,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: common.LanguageOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON; with --from, JSON Lines, its default.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="With --from, print CSV.")] = False,
) -> None:
    """Give the best plays, or the cube action when there are no dice."""
    common.one_format(json=as_json, csv=as_csv)
    if (source and id_words) or (as_csv and not source):
        raise NardyError("--from has its own positions, so it cannot go with an ID" if source else "--csv needs --from")
    top = checks.whole_number("top", (1 if source else 10) if top is None else top, 1, MOST_TOP)
    situation, say = common.read_situation(id_words, dice, rules), common.language(lang)
    engine = common.make_engine(threads, network, met)
    if source:
        hinter = Hinter(searcher_of(engine), situation.rules, dice, checked_plies(plies), top, not cubeless)
        raise typer.Exit(2 if hinter.print_all(source, as_csv=as_csv) else 0)
    if situation.dice:
        ranking = engine.hint(situation, plies, cubeful=not cubeless, top=top)
        document, table = documents.with_plays(situation, ranking), tables.plays_table(ranking, say)
    else:
        decision = engine.cube(situation, plies)
        document, table = documents.answer(situation, decision), tables.cube_table(decision, say)
    if as_json:
        common.print_json(document)
    else:
        print(f"{board_text(diagram_of(situation), say=say)}\n{situation.xgid}\n")
        common.console().print(table)

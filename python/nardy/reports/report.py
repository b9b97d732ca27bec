"""An analysis as one self-contained HTML page."""

import html
import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element

from nardy._support.language import Language
from nardy._support.text import element, html_table, markup, one_line
from nardy.analysis.results import Decision, MatchAnalysis
from nardy.board.situation import diagram_of
from nardy.diagram import board_svg
from nardy.reports import analysis_words

_CHART_WIDTH, _CHART_HEIGHT = 1000, 120
_PHRASES = {
    "previous": "Previous", "next": "Next", "previous_mistake": "Previous mistake", "next_mistake": "Next mistake",
    "played": "Played", "best": "Best", "mistakes": "Mistakes", "keys": "Keys: ← → step, ↑ ↓ mistakes, B the best move",
}  # fmt: skip


def _is_step(decision: Decision) -> bool:
    """Most turns begin with rightly not doubling, which is not worth a stop."""
    return decision.made != "no double" or decision.mark is not None


def _step(analysis: MatchAnalysis, decision: Decision, say: Language) -> dict[str, object]:
    names, situation = (analysis.players[0].name, analysis.players[1].name), decision.situation
    diagram = diagram_of(situation)
    loss = f"{say('Loss')} {decision.loss:.3f}" if decision.loss >= 0.0005 else ""
    verdict = loss if decision.legal else say("illegal")
    drawn = ((decision.play, board_svg.PLAYED_COLOUR), (decision.best_play, board_svg.BEST_COLOUR))
    return {
        "where": f"{say('Game')} {decision.game} · {say('Turn')} {decision.turn} · {one_line(names[decision.player])}",
        "choices": analysis_words.choices(decision, say),
        "verdict": f"{verdict}: {say(decision.mark)}" if decision.mark else verdict,
        "mark": decision.mark,
        "xgid": situation.xgid,
        "pieces": markup(*board_svg.pieces(diagram, names, say)),
        "arrows": [
            markup(board_svg.arrows(diagram, play.steps, play.hits, colour)) if play else "" for play, colour in drawn
        ],
    }


def _chart(steps: list[Decision]) -> Iterator[Element]:
    """Player 0's chances."""
    xs = [round(_CHART_WIDTH * (index + 0.5) / len(steps), 1) for index in range(len(steps))]
    ys = [round(_CHART_HEIGHT * (step.winning_chance if step.player else 1 - step.winning_chance), 1) for step in steps]
    yield element("path", class_="grid", d=f"M0 {_CHART_HEIGHT / 2}H{_CHART_WIDTH}")
    for percent, y in ((100, 11), (50, _CHART_HEIGHT / 2 - 3), (0, _CHART_HEIGHT - 3)):
        yield element("text", text=f"{percent}%", x=3, y=y)
    yield element("polyline", points=" ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True)))
    for index, step in enumerate(steps):
        if index and step.game != steps[index - 1].game:
            yield element("path", class_="grid", d=f"M{xs[index]} 0V{_CHART_HEIGHT}")
        if step.mark:
            yield element("circle", data_mark=step.mark, cx=xs[index], cy=ys[index], r=3)
    yield element("path", class_="cursor", d=f"M0 0V{_CHART_HEIGHT}")


def _escaped(text: str) -> str:
    return html.escape(one_line(text))


def _section(analysis: MatchAnalysis, say: Language) -> str:
    steps = list(filter(_is_step, analysis.decisions))
    places, mistakes = {id(step): index for index, step in enumerate(steps)}, analysis.mistakes
    links = [{"tabindex": "0", "data-step": str(places[id(each)]), "data-mark": str(each.mark)} for each in mistakes]
    listed = html_table(analysis_words.mistake_rows(analysis, mistakes, say), attributes=links)
    chance = say(
        "Chance that {player} wins the match" if analysis.match_length else "Chance that {player} wins the game",
        player=analysis.players[0].name,
    )
    return _template("report_match.html").substitute(
        {name: _escaped(say(phrase)) for name, phrase in _PHRASES.items()},
        heading=_escaped(analysis_words.heading(analysis, say)),
        left_out=markup(*(element("p", text=note) for note in analysis_words.left_out(analysis, say)), method="html"),
        summary=html_table(analysis_words.summary_rows(analysis.players, say)),
        chance=_escaped(chance),
        chart=markup(element("svg", *_chart(steps), class_="chart", viewBox=f"0 0 {_CHART_WIDTH} {_CHART_HEIGHT}")),
        board=markup(board_svg.frame(element("g", class_="pieces"), element("g", class_="arrows"))),
        list=listed if mistakes else _escaped(say("No mistakes.")),
        # With no "<" in it, the data cannot end its script element.
        steps=json.dumps([_step(analysis, step, say) for step in steps]).replace("<", "\\u003c"),
    )


def _template(name: str) -> Template:
    return Template(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def report_html(analyses: Sequence[MatchAnalysis], say: Language) -> str:
    return _template("report.html").substitute(
        language=say.code,
        title=_escaped(analysis_words.heading(analyses[0], say)),
        matches="\n".join(_section(analysis, say) for analysis in analyses),
    )

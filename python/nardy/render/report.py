"""An analysis as one self-contained HTML page."""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from nardy.analysis.results import Decision, MatchAnalysis
from nardy.language import Language
from nardy.render import analysis_words, board_svg
from nardy.text import markup, one_line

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
    verdict = (
        say("illegal")
        if not decision.legal
        else f"{say('Loss')} {decision.loss:.3f}"
        if decision.loss >= 0.0005
        else ""
    )
    drawn = ((decision.play, board_svg.PLAYED_COLOUR), (decision.best_play, board_svg.BEST_COLOUR))
    return {
        "where": f"{say('Game')} {decision.game} · {say('Turn')} {decision.turn} · {one_line(names[decision.player])}",
        "choices": analysis_words.choices(decision, say),
        "verdict": f"{verdict}: {say(decision.mark)}" if decision.mark else verdict,
        "mark": decision.mark,
        "xgid": situation.xgid,
        "pieces": board_svg.pieces(situation, names, say),
        "arrows": [board_svg.arrows(situation, play, colour) if play else "" for play, colour in drawn],
    }


def _chart(steps: list[Decision]) -> str:
    """Player 0's chances."""
    xs = [_CHART_WIDTH * (index + 0.5) / len(steps) for index in range(len(steps))]
    ys = [_CHART_HEIGHT * (step.winning_chance if step.player else 1 - step.winning_chance) for step in steps]
    shapes = [f'<path class="grid" d="M0 {_CHART_HEIGHT / 2}H{_CHART_WIDTH}"/>']
    shapes += [
        f'<text x="3" y="{y}">{percent}%</text>'
        for percent, y in ((100, 11), (50, _CHART_HEIGHT / 2 - 3), (0, _CHART_HEIGHT - 3))
    ]
    for index, step in enumerate(steps):
        if index and step.game != steps[index - 1].game:
            shapes.append(f'<path class="grid" d="M{xs[index]:.1f} 0V{_CHART_HEIGHT}"/>')
    shapes.append(f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))}"/>')
    shapes += [
        f'<circle data-mark="{step.mark}" cx="{x:.1f}" cy="{y:.1f}" r="3"/>'
        for x, y, step in zip(xs, ys, steps, strict=True)
        if step.mark
    ]
    shapes.append(f'<path class="cursor" d="M0 0V{_CHART_HEIGHT}"/>')
    return f'<svg class="chart" viewBox="0 0 {_CHART_WIDTH} {_CHART_HEIGHT}">{"".join(shapes)}</svg>'


def _table(rows: Sequence[Sequence[str]], attributes: Sequence[str] = ()) -> str:
    head = "".join(f"<th>{markup(cell)}</th>" for cell in rows[0])
    body = (
        f"<tr{attributes[index] if attributes else ''}>{''.join(f'<td>{markup(cell)}</td>' for cell in row)}</tr>"
        for index, row in enumerate(rows[1:])
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>"


def _section(analysis: MatchAnalysis, say: Language) -> str:
    steps = list(filter(_is_step, analysis.decisions))
    places, mistakes = {id(step): index for index, step in enumerate(steps)}, analysis.mistakes
    links = [f' tabindex="0" data-step="{places[id(mistake)]}" data-mark="{mistake.mark}"' for mistake in mistakes]
    chance = "Chance that {player} wins the match" if analysis.match_length else "Chance that {player} wins the game"
    return _template("report_match.html").substitute(
        {name: markup(say(phrase)) for name, phrase in _PHRASES.items()},
        heading=markup(analysis_words.heading(analysis, say)),
        summary=_table(analysis_words.summary_rows(analysis.players, say)),
        chance=markup(say(chance, player=analysis.players[0].name)),
        chart=_chart(steps),
        board=board_svg.frame('<g class="pieces"></g><g class="arrows"></g>'),
        list=_table(analysis_words.mistake_rows(analysis, mistakes, say), links)
        if mistakes
        else markup(say("No mistakes.")),
        # With no "<" in it, the data cannot end its script element.
        steps=json.dumps([_step(analysis, step, say) for step in steps]).replace("<", "\\u003c"),
    )


def _template(name: str) -> Template:
    return Template(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def report_html(analyses: Sequence[MatchAnalysis], say: Language) -> str:
    return _template("report.html").substitute(
        language=say.code,
        title=markup(analysis_words.heading(analyses[0], say)),
        matches="\n".join(_section(analysis, say) for analysis in analyses),
    )

"""The words that players read, in English and Russian. English phrases are the keys."""

import locale
import os
import re
from dataclasses import dataclass
from typing import Literal

_RUSSIAN = {
    # The board
    "bar": "бар",
    "off": "выброс",
    "pips": "пипсов",
    "borne off": "выброшено",
    "score": "счёт",
    "Money game": "Игра на деньги",
    "Match to {length}": "Матч до {length}",
    "Crawford game": "партия Кроуфорда",
    "Jacoby rule": "правило Якоби",
    "beavers": "бивер",
    "Cube": "Куб",
    "in the centre": "в центре",
    "owned by {player}": "владелец: {player}",
    "{player} to play {dice}": "{player}: ход, зары {dice}",
    "{player} on roll": "{player}: пора бросать зары",
    "{player} doubled": "{player}: удвоение куба",
    "The game is over": "Партия окончена",
    "no move": "нет хода",
    # Hints
    "Play": "Ход",
    "Plies": "Глубина",
    "Equity": "Эквити",
    "Loss": "Потеря",
    "Win": "Победа",
    "Lose": "Проигрыш",
    "G": "Марс",
    "BG": "Кокс",
    "Cubeless equity": "Эквити без куба",
    "Match winning chance": "Шансы в матче",
    "Cube action at {plies}-ply": "Куб на глубине {plies}",
    "Right action": "Верное решение",
    "The roll cannot be played.": "Ни одна шашка не может ходить.",
    "cube not available": "куб недоступен",
    "no double": "не удваивать",
    "double": "удвоить",
    "no redouble": "не удваивать",
    "redouble": "удвоить снова",
    "too good": "играть на марс",
    "take": "принять",
    "pass": "пас",
    "beaver": "бивер",
    # Analysis
    "doubtful": "сомнительно",
    "bad": "ошибка",
    "very bad": "грубая ошибка",
    "illegal": "против правил",
    "Game": "Партия",
    "Turn": "Ход",
    "Player": "Игрок",
    "Dice": "Зары",
    "Played": "Сыграно",
    "Best": "Лучше",
    "Mistakes": "Ошибки",
    "No mistakes.": "Ошибок нет.",
    "{count} smaller mistakes are not shown.": "Не показано мелких ошибок: {count}.",
    "Error rate (GNU Backgammon)": "Уровень ошибок (GNU Backgammon)",
    "Rating (GNU Backgammon)": "Класс (GNU Backgammon)",
    "Performance rating (XG style)": "Рейтинг PR (как в XG)",
    "Decisions (GNU Backgammon)": "Решений (GNU Backgammon)",
    "Equity lost on checkers": "Потеряно шашками",
    "Equity lost on the cube": "Потеряно кубом",
    "Luck": "Везение",
    "Doubtful / bad / very bad": "Сомнительных / ошибок / грубых",
    "All matches": "Все матчи",
    "Supernatural": "Запредельный",
    "World class": "Мировой",
    "Expert": "Эксперт",
    "Advanced": "Сильный",
    "Intermediate": "Средний",
    "Casual player": "Любитель",
    "Beginner": "Новичок",
    "Awful": "Ужасный",
    "Analysing": "Анализ",
    "analysed at {plies}-ply": "анализ на глубине {plies}",
    "Chance that {player} wins the match": "Шансы в матче: {player}",
    "Chance that {player} wins the game": "Шансы в партии: {player}",
    "Previous": "Назад",
    "Next": "Вперёд",
    "Previous mistake": "Прошлая ошибка",
    "Next mistake": "Следующая ошибка",
    "Keys: ← → step, ↑ ↓ mistakes, B the best move": "Клавиши: ← → ходы, ↑ ↓ ошибки, B лучший ход",
    # Playing
    "You": "Вы",
    "single": "ойн",
    "gammon": "марс",
    "backgammon": "кокс",
    "resignation": "сдача",
    "Game {number}": "Партия {number}",
    "Opening throw": "Первый бросок",
    "{player} won {points} ({ending}). Score: {score}": "{player}: выигрыш {points} ({ending}). Счёт: {score}",
    "{player} won the match.": "Победа в матче: {player}.",
    "Enter rolls; or double": "Enter — бросить зары; или удвоить",
    "Your play": "Ваш ход",
    "take or pass": "принять или пас",
    "take, pass or beaver": "принять, пас или бивер",
    "Enter starts the next game; or quit": "Enter — следующая партия; или выход",
    "Type a move such as 8/5 6/5, or: hint, undo, board, resign [gammon|backgammon], quit.": (
        "Введите ход шашками, например 8/5 6/5, бар/22 или 6/выброс, "
        "или: подсказка, отмена, доска, сдаться [марс|кокс], выход."
    ),
    "That is not allowed: {cause}": "Так нельзя: {cause}",
    "There is nothing to undo.": "Отменять нечего.",
    "The engine declines, as it expects to win more.": "Движок не согласен: он рассчитывает выиграть больше.",
    "Saved in {path}": "Запись сохранена: {path}",
    "Resuming {path}": "Продолжаем {path}",
}

# The causes for which `nardy play` refuses a move.
_RUSSIAN_CAUSES = {
    r"too few checkers are on the bar": "на баре нет столько шашек",
    r"too few checkers are on point (\d+)": r"на пункте \1 нет столько шашек",
    r"point (\d+) is closed": r"пункт \1 закрыт",
    r"checkers move towards": "шашки ходят к пункту 1",
    r"must enter first": "сначала войдите с бара",
    r"every checker home": "выбрасывать можно, когда все шашки в доме",
    r"may not then hide": "нельзя бить и прятать",
    r"it must be (.*)": r"возможно только \1",
    r"does not use the dice": "ход не отвечает зарам",
    r"it may mean (.*)": r"уточните: \1",
    r"cannot read|must be played": "введите ход шашками, например 8/5 6/5",
    r"Crawford": "в партии Кроуфорда куба нет",
    r"cannot (double|beaver)": "куб сейчас недоступен",
    r"cannot": "сейчас другая очередь действий",
}


@dataclass(frozen=True)
class Language:
    code: Literal["en", "ru"] = "en"

    def __call__(self, phrase: str, **values: object) -> str:
        return (_RUSSIAN[phrase] if self.code == "ru" else phrase).format(**values)

    def action(self, name: str) -> str:
        """A cube action such as "double/take"."""
        return "/".join(map(self, name.split("/")))

    def play(self, notation: str) -> str:
        return notation.replace("bar", self("bar")).replace("off", self("off")) or self("no move")

    def cause(self, error: Exception) -> str:
        if self.code == "ru":
            for pattern, russian in _RUSSIAN_CAUSES.items():
                if found := re.search(pattern, str(error)):
                    return self.play(found.expand(russian)).replace(" or ", " или ")
        return str(error)

    @classmethod
    def of_locale(cls) -> "Language":
        names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
        name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
        return cls("ru" if name.lower().startswith("ru") else "en")


ENGLISH = Language()

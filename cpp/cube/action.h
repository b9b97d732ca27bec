#pragma once

#include <cstdint>

#include "cube/cubeful.h"

namespace nardy {

enum class Answer : std::uint8_t { Take, Pass, Beaver };

/// The cube after the mover's double is taken or beavered. The doubler always takes a beaver.
constexpr CubeState accepted(CubeState cube, Answer answer) {
    return answer == Answer::Beaver ? cube.doubled().doubled() : cube.doubled();
}

/// What the player on roll should do with the cube, and how the opponent should answer a double. Hints, bots and the
/// trials of rollouts all take their action from here.
struct CubeAction {
    enum class Verb : std::uint8_t { NotAvailable, NoDouble, NoRedouble, Double, Redouble, TooGood };

    Verb verb = Verb::NotAvailable;
    Answer answer = Answer::Take;
    /// Playing on is worth just what a pass pays. A player then cashes the sure point, so the verb is to double.
    bool is_optional = false;

    static CubeAction of(const Position& position, const CubeEquities& equities, const Stakes& stakes, CubeState cube);

    [[nodiscard]] bool is_available() const { return verb != Verb::NotAvailable; }
    [[nodiscard]] bool doubles() const { return verb == Verb::Double || verb == Verb::Redouble; }
    /// Whether not doubling would lose equity. A trial turns the cube only then: an optional double changes no equity,
    /// and by playing on the trial measures the rest of the game, where a pass would leave that to the evaluator.
    [[nodiscard]] bool gains_by_doubling() const { return doubles() && !is_optional; }

    /// Such as "double/take". The text is static.
    [[nodiscard]] const char* name() const {
        const auto by_answer = [&](const char* taken, const char* passed, const char* beavered) {
            return answer == Answer::Take ? taken : answer == Answer::Pass ? passed : beavered;
        };
        switch (verb) {
            case Verb::NoDouble:
                return answer == Answer::Beaver ? "no double/beaver" : "no double";
            case Verb::NoRedouble:
                return answer == Answer::Beaver ? "no redouble/beaver" : "no redouble";
            case Verb::Double:
                return by_answer("double/take", "double/pass", "double/beaver");
            case Verb::Redouble:
                return by_answer("redouble/take", "redouble/pass", "redouble/beaver");
            case Verb::TooGood:
                return answer == Answer::Pass ? "too good/pass" : "too good/take";
            default:
                return "cube not available";
        }
    }
};

inline CubeAction CubeAction::of(const Position& position, const CubeEquities& equities, const Stakes& stakes,
                                 CubeState cube) {
    if (!may_double(position, stakes, cube)) return {};

    Answer answer = Answer::Take;
    if (equities.is_passed()) {
        answer = Answer::Pass;
    } else if (stakes.is_beavered(equities.double_take, cube.level)) {
        answer = Answer::Beaver;
    }

    constexpr double kRounding = 1e-6;
    const bool cashes = answer == Answer::Pass && equities.no_double <= equities.double_pass + kRounding;
    const bool is_owned = cube.owner == Owner::Mover;
    const bool gains = equities.doubled() > equities.no_double;
    if (gains || cashes) return {is_owned ? Verb::Redouble : Verb::Double, answer, !gains};

    const bool is_too_good = answer != Answer::Beaver && equities.no_double > equities.double_pass;
    if (is_too_good) return {Verb::TooGood, answer};
    return {is_owned ? Verb::NoRedouble : Verb::NoDouble, answer};
}

}  // namespace nardy

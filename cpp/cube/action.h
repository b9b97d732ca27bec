#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "cube/cubeful.h"

namespace nardy {

enum class Answer : std::uint8_t { Take, Pass, Beaver };

/// What the player on roll should do with the cube, and how the opponent should answer a double.
struct CubeAction {
    enum class Verb : std::uint8_t { NotAvailable, NoDouble, NoRedouble, Double, Redouble, TooGood };

    Verb verb = Verb::NotAvailable;
    Answer answer = Answer::Take;

    /// For a player who may double.
    static CubeAction of(const CubeEquities& equities, const Stakes& stakes, CubeState cube);

    [[nodiscard]] bool doubles() const { return verb == Verb::Double || verb == Verb::Redouble; }
    /// Its place in kActionNames.
    [[nodiscard]] int index() const { return 3 * static_cast<int>(verb) + static_cast<int>(answer); }
};

/// Empty for a verb and an answer that never go together.
constexpr std::array<std::string_view, 18> kActionNames{
    // clang-format off
    "cube not available", "",              "",
    "no double",          "",              "no double/beaver",
    "no redouble",        "",              "no redouble/beaver",
    "double/take",        "double/pass",   "double/beaver",
    "redouble/take",      "redouble/pass", "redouble/beaver",
    "too good/take",      "too good/pass", "",
    // clang-format on
};

inline CubeAction CubeAction::of(const CubeEquities& equities, const Stakes& stakes, CubeState cube) {
    const auto [no_double, take, pass] = equities;
    const Answer answer = pass <= take                           ? Answer::Pass
                          : stakes.is_beavered(take, cube.level) ? Answer::Beaver
                                                                 : Answer::Take;
    const bool is_owned = cube.owner == Owner::Mover;
    // A sure single win is cashed, not called too good.
    if (equities.doubled() > no_double || (answer == Answer::Pass && no_double <= pass + 1e-6)) {
        return {is_owned ? Verb::Redouble : Verb::Double, answer};
    }
    if (answer == Answer::Pass || (no_double > pass && answer == Answer::Take)) return {Verb::TooGood, answer};
    return {is_owned ? Verb::NoRedouble : Verb::NoDouble, answer};
}

}  // namespace nardy

#pragma once

#include "board/dice.h"

namespace nardy {

/// What could have come of one throw of the dice.
struct Throw {
    /// This is false for an opening throw whose two dice are also the first roll.
    bool may_be_double = true;
    /// The opening throw also decides who plays first.
    bool may_go_to_opponent = false;

    [[nodiscard]] constexpr int throwers() const { return may_go_to_opponent ? 2 : 1; }
    /// The number of equally likely outcomes.
    [[nodiscard]] constexpr int ways() const { return throwers() * (may_be_double ? 36 : 30); }
};

/// A game's first throw. It can be a double only if its winner then rolls again.
constexpr Throw opening_throw(bool is_rolled_again) { return {is_rolled_again, true}; }

/// Calls `count(value, ways)` for all that could have come, and returns the value of the roll that `came`.
///
/// `value_of(roll, is_movers)` gives the value once the mover, or else the opponent, has played that roll.
/// The roll that came is valued exactly as the others are, so luck averages to zero however poor the values.
template <typename Number, typename ValueOf, typename Count>
Number value_every_roll(Roll came, Throw thrown, ValueOf value_of, Count count) {
    Number value_that_came{};
    for (int thrower = 0; thrower < thrown.throwers(); ++thrower) {
        const bool is_movers = thrower == 0;
        for (const Roll roll : kRolls) {
            if (roll.is_double() && !thrown.may_be_double) continue;
            const Number value = value_of(roll, is_movers);
            if (is_movers && roll.index() == came.index()) value_that_came = value;
            count(value, roll.ways());
        }
    }
    return value_that_came;
}

/// Luck is a roll's value, less the mean value of all that could have come.
template <typename ValueOf>
double luck_of(Roll came, Throw thrown, ValueOf value_of) {
    double sum = 0;
    const auto add = [&](double value, int ways) { sum += ways * value; };
    const auto value_that_came = value_every_roll<double>(came, thrown, value_of, add);
    return value_that_came - sum / thrown.ways();
}

/// Takes that luck out of a trial's running `total`. Each roll's share goes straight into the total. The order of the
/// additions decides the last bit of a trial, and so is part of how trials are played.
template <typename Number, typename ValueOf>
Number without_luck(Number total, Roll came, Throw thrown, ValueOf value_of) {
    const auto add = [&](const Number& value, int ways) {
        total = total + value * (static_cast<double>(ways) / thrown.ways());
    };
    const auto value_that_came = value_every_roll<Number>(came, thrown, value_of, add);
    return total - value_that_came;
}

}  // namespace nardy

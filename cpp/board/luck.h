#pragma once

#include "board/dice.h"

namespace nardy {

/// What could have come of one throw of the dice.
struct Throw {
    /// This is false for an opening throw whose two dice are also the first roll.
    bool may_be_double = true;
    /// The opening throw also decides who plays first.
    bool may_go_to_opponent = false;
};

/// A game's first throw. It can be a double only if its winner then rolls again.
constexpr Throw opening_throw(bool is_rolled_again) { return {is_rolled_again, true}; }

/// Takes the luck of the roll that `came` out of `total`. Luck is a roll's value, less the mean value of all that could
/// have come.
///
/// `value_of(roll, is_movers)` gives the value once the mover, or else the opponent, has played that roll.
/// The roll that came is valued exactly as the others are, so luck averages to zero however poor the values.
/// The order of the additions decides the last bit of a trial, and so is part of how trials are played.
template <typename Number, typename ValueOf>
Number without_luck(Number total, Roll came, Throw thrown, ValueOf value_of) {
    const int throwers = thrown.may_go_to_opponent ? 2 : 1;
    const int throws = throwers * (thrown.may_be_double ? 36 : 30);
    Number value_that_came{};
    for (int thrower = 0; thrower < throwers; ++thrower) {
        const bool is_movers = thrower == 0;
        for (const Roll roll : kRolls) {
            if (roll.is_double() && !thrown.may_be_double) continue;
            const Number value = value_of(roll, is_movers);
            if (is_movers && roll.index() == came.index()) value_that_came = value;
            total = total + value * (static_cast<double>(roll.ways()) / throws);
        }
    }
    return total - value_that_came;
}

template <typename ValueOf>
double luck_of(Roll came, Throw thrown, ValueOf value_of) {
    return -without_luck(0.0, came, thrown, value_of);
}

}  // namespace nardy

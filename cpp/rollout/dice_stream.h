#pragma once

#include <array>
#include <cstdint>

#include "base/random.h"
#include "board/dice.h"

namespace nardy {

/// How many equally likely first throws there are: an opening throw may exclude doubles.
constexpr int first_throws(bool no_opening_double) { return no_opening_double ? 30 : 36; }

/// The dice of one trial.
struct TrialDice {
    std::uint64_t key;
    std::array<int, 2> stratified;

    [[nodiscard]] constexpr int throw_of(int turn) const {
        return turn < 2 ? stratified[turn] : reduce(random_word(key, turn), kThrows);
    }
    [[nodiscard]] constexpr Roll roll(int turn) const { return Roll::from_throw(throw_of(turn)); }

    /// A random word that has nothing to do with the throws.
    [[nodiscard]] constexpr std::uint64_t word_to_stop(int turn) const { return word_beside(turn, 0); }
    /// The dice of a branch that splits off at this turn. Its `number` counts from 1.
    [[nodiscard]] constexpr TrialDice of_branch(int turn, int number) const {
        return {word_beside(turn, number), stratified};
    }
    [[nodiscard]] constexpr std::uint64_t word_beside(int turn, int number) const {
        return random_word(random_word(key, turn), number);
    }
};

/// The dice of a rollout, which depend only on the seed, the trial and the turn.
///
/// Each 36 trials have every first throw once, and each 1,296 every pair of first and second throws (30 and 1,080
/// without opening doubles). The order is shuffled, so stopping anywhere leaves no bias.
class DiceStream {
   public:
    DiceStream(std::uint64_t seed, bool no_opening_double);

    TrialDice of_trial(std::uint64_t trial);

   private:
    using Order = std::array<std::uint8_t, 36>;

    void shuffle_block();

    std::uint64_t key_;
    int first_throws_;
    std::uint64_t block_ = 0;
    Order firsts_{};
    Order seconds_{};
    Order offsets_{};
};

}  // namespace nardy

#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "games/game.h"

namespace nardy {

/// A bot, on one thread.
struct Seated {
    Seated(const Bot& bot, bool cubeful, const StopFlag& stop)
        : searcher(bot.knowledge, cubeful, stop), skill(bot.skill) {}

    MovingSearcher searcher;
    Skill skill;
};

/// One money game or one match between players 0 and 1, with the luck of every roll measured.
class Contest {
   public:
    /// Contests with the same `dice` have the same rolls in each game, however they are played. `noise` seeds the bots.
    Contest(const GameRules& rules, int length, bool cubeful, std::uint64_t dice, std::uint64_t noise);

    /// Plays until it is over, or until a player without a bot has a choice of plays. Such a player needs `!cubeful`.
    /// Throws Error for a game that does not end.
    void advance(std::array<Seated*, 2> bots, MovingSearcher& measurer, const StopFlag& stop);
    /// That choice is made here.
    [[nodiscard]] Game& game() { return game_; }

    [[nodiscard]] bool is_over() const { return is_over_; }
    /// Player 0's points, or +1 or -1 for a match, less the luck.
    [[nodiscard]] double result() const { return result_; }

   private:
    [[nodiscard]] Game new_game() const;
    void take_out_luck(Searcher& measurer, const Scoring& scoring);
    void score(int points);

    Conditions conditions_;
    bool cubeful_;
    std::uint64_t dice_;
    std::uint64_t noise_;
    int games_ = 0;
    Game game_;
    double result_ = 0;
    bool is_over_ = false;
};

}  // namespace nardy

#include "games/contest.h"

#include <algorithm>

#include "base/error.h"
#include "board/luck.h"

namespace nardy {

Contest::Contest(const GameRules& rules, int length, bool cubeful, std::uint64_t dice, std::uint64_t noise)
    : conditions_{.away = {length, length}, .rules = rules},
      cubeful_(cubeful),
      dice_(dice),
      noise_(noise),
      game_(new_game()) {}

Game Contest::new_game() const {
    return {random_word(dice_, 2 * games_), conditions_.rules, reduce(random_word(dice_, 2 * games_ + 1), 2)};
}

void Contest::advance(std::array<Seated*, 2> bots, MovingSearcher& measurer, const StopFlag& stop) {
    const auto player = [&](int seat) {
        return Player(bots[seat]->searcher.at(conditions_), bots[seat]->skill, random_word(noise_, 2 * games_ + seat));
    };
    while (!is_over_) {
        stop.check();
        const Scoring scoring(conditions_, MatchEquities::standard(), cubeful_);
        const int mover = game_.cube().player;
        if (cubeful_ && !game_.is_over()) game_.turn_cube(player(mover), player(1 - mover));
        if (game_.is_over()) {
            score(game_.points(scoring, conditions_.rules.checkers));
            continue;
        }
        if (game_.turn() >= kLongestGame) throw Error("a game of the duel has not ended after 10,000 turns");
        take_out_luck(measurer.at(conditions_), scoring);
        if (bots[mover] != nullptr) {
            game_.play(player(mover).play(game_.position(), game_.roll(), game_.cube()));
            continue;
        }
        PlayList plays;
        generate_plays(game_.position(), game_.roll(), conditions_.rules.checkers, plays);
        if (plays.size > 1) return;
        game_.play(plays.size == 1 ? plays[0] : Play{0});
    }
}

void Contest::take_out_luck(Searcher& measurer, const Scoring& scoring) {
    const Throw thrown = game_.turn() == 0 ? opening_throw(conditions_.rules.opening_reroll) : Throw{};
    const double luck_of_first = luck_of(game_.roll(), thrown, [&](Roll roll, bool is_movers) {
        const CubeState cube = is_movers ? game_.cube() : game_.cube().flipped();
        const double equity = measurer.best_valued(game_.position(), roll, cube, Role::Scout).value.equity;
        return cube.player == 0 ? equity : -equity;
    });
    // A match's result is +1 or -1, so an equity counts for twice what it adds to the chance of winning.
    const auto& match = scoring.match();
    const double scale = match ? match->winning_chance(1) - match->winning_chance(-1) : 1;
    result_ -= scale * luck_of_first;
}

void Contest::score(int points) {
    const int winner = points > 0 ? 0 : 1;
    const int needed = conditions_.away[winner] - std::abs(points);
    is_over_ = needed <= 0;
    if (is_over_) {
        result_ += conditions_.is_match() ? std::clamp(points, -1, 1) : points;
        return;
    }
    conditions_.crawford = conditions_.rules.crawford && needed == 1 && conditions_.away[1 - winner] > 1;
    conditions_.away[winner] = needed;
    ++games_;
    game_ = new_game();
}

}  // namespace nardy

#include "games/contest.h"

#include <algorithm>

#include "base/error.h"

namespace nardy {

Contest::Contest(const GameRules& rules, int length, bool cubeful, std::uint64_t dice, std::uint64_t noise)
    : frame_{.away = {length, length}, .rules = rules},
      cubeful_(cubeful),
      dice_(dice),
      noise_(noise),
      game_(new_game()) {}

Game Contest::new_game() const {
    return {random_word(dice_, 2 * games_), frame_.rules, reduce(random_word(dice_, 2 * games_ + 1), 2)};
}

void Contest::advance(std::array<Seated*, 2> bots, FrameSearcher& measurer, const StopFlag& stop) {
    const auto player = [&](int seat) {
        return Player(bots[seat]->searcher.at(frame_), bots[seat]->skill, random_word(noise_, 2 * games_ + seat));
    };
    while (!is_over_) {
        stop.check();
        const Terms terms = frame_.terms(MatchEquities::standard(), cubeful_);
        const int mover = game_.cube().player;
        if (cubeful_ && !game_.is_over()) game_.turn_cube(player(mover), player(1 - mover));
        if (game_.is_over()) {
            score(game_.points(terms, frame_.rules.checkers));
            continue;
        }
        if (game_.turn() >= kLongestGame) throw Error("a game of the duel has not ended after 10,000 turns");
        take_out_luck(measurer.at(frame_), terms);
        if (bots[mover] != nullptr) {
            game_.play(player(mover).play(game_.position(), game_.roll(), game_.cube()));
            continue;
        }
        PlayList plays;
        generate_plays(game_.position(), game_.roll(), frame_.rules.checkers, plays);
        if (plays.size > 1) return;
        game_.play(plays.size == 1 ? plays[0] : Play{0});
    }
}

/// The roll that came is valued exactly as the others are, so luck averages to zero however poor the values.
void Contest::take_out_luck(Searcher& measurer, const Terms& terms) {
    const bool is_opening = game_.turn() == 0;
    double came = 0;
    double sum = 0;
    int throws = 0;
    for (const CubeState cube : {game_.cube(), game_.cube().flipped()}) {
        const bool is_mover = cube.player == game_.cube().player;
        if (!is_mover && !is_opening) continue;  // the opening throw could have gone to either player
        for (const Roll roll : kRolls) {
            if (is_opening && roll.is_double() && !frame_.rules.opening_reroll) continue;
            const double equity = measurer.best_valued(game_.position(), roll, cube, Role::Scout).value.equity;
            const double for_first = cube.player == 0 ? equity : -equity;
            if (is_mover && roll.index() == game_.roll().index()) came = for_first;
            sum += roll.ways() * for_first;
            throws += roll.ways();
        }
    }
    const double scale = terms.match ? terms.match->winning_chance(1) - terms.match->winning_chance(-1) : 1;
    result_ -= scale * (came - sum / throws);
}

void Contest::score(int points) {
    const int winner = points > 0 ? 0 : 1;
    const int needed = frame_.away[winner] - std::abs(points);
    is_over_ = needed <= 0;
    if (is_over_) {
        result_ += frame_.is_match() ? std::clamp(points, -1, 1) : points;
        return;
    }
    frame_.crawford = frame_.rules.crawford && needed == 1 && frame_.away[1 - winner] > 1;
    frame_.away[winner] = needed;
    ++games_;
    game_ = new_game();
}

}  // namespace nardy

#include "games/duel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <memory>

#include "base/error.h"
#include "base/statistics.h"
#include "games/contest.h"

namespace nardy {
namespace {

/// These are played in step, so that a scorer has large batches. The number must not depend on the threads, as a
/// scorer's last bits may depend on its batch.
constexpr std::size_t kPairsAtOnce = 1024;

/// Sums over the pairs, of the first duellist's mean result in each.
struct DuelSums {
    double sum = 0;
    double squares = 0;
};

DuelResult result_of(const DuelSums& sums, double pairs, bool is_of_matches) {
    // A pair gives exactly 0 until the two players first disagree, so a short duel may see no spread at all. The error
    // is reckoned as if one more pair had strayed this far.
    constexpr double kUnseenDeviation = 0.1;
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const double mean = sums.sum / pairs;
    const double squares = std::max(sums.squares - sums.sum * mean, 0.0) + kUnseenDeviation * kUnseenDeviation;
    const double error = pairs > 1 ? std::sqrt(squares / (pairs - 1) / pairs) : kInfinity;
    const double margin = kErrorsInMargin * student_widening(std::max(pairs - 1, 1.0)) * error;

    // Nobody can win more than every match, though an estimate with the luck taken out may say so.
    const double most = is_of_matches ? 1 : kInfinity;
    const auto possible = [&](double result) { return std::clamp(result, -most, most); };
    return {possible(mean), error, possible(mean - margin), possible(mean + margin)};
}

/// What one thread plays with.
struct Desk {
    Desk(const DuelRequest& request, const StopFlag& stop)
        : measurer({request.measurer, &MatchEquities::standard()}, request.cubeful, stop) {
        for (int side = 0; side < 2; ++side) {
            if (const Bot* bot = std::get_if<Bot>(&request.duellists[side])) {
                bots[side] = std::make_unique<Seated>(*bot, request.cubeful, stop);
            }
        }
    }

    MovingSearcher measurer;
    std::array<std::unique_ptr<Seated>, 2> bots;
};

/// Contest n has duellist n % 2 as its player 0.
class Duel {
   public:
    Duel(const DuelRequest& request, const Progress& progress)
        : request_(request), progress_(progress), desks_(request.threads) {}

    void play_pairs(std::size_t first, std::size_t last, DuelSums& sums) {
        contests_.clear();
        for (std::size_t number = 2 * first; number < 2 * last; ++number) {
            const std::uint64_t dice = random_word(scramble(request_.seed), number / 2);
            contests_.emplace_back(request_.rules, request_.match_length, request_.cubeful, dice,
                                   random_word(~dice, number % 2));
        }
        for (advance_all(); finished_ < 2 * last; advance_all()) {
            const std::array waiting{waiting_for(0), waiting_for(1)};
            for (int side = 0; side < 2; ++side) {
                if (!waiting[side].empty()) choose(std::get<Scorer>(request_.duellists[side]), waiting[side]);
            }
        }
        for (std::size_t index = 0; index < contests_.size(); index += 2) {
            const double mean = (contests_[index].result() - contests_[index + 1].result()) / 2;
            sums.sum += mean;
            sums.squares += mean * mean;
        }
    }

   private:
    void advance_all() {
        const auto work = [&](int worker, std::size_t first, std::size_t last) {
            auto& desk = desks_[worker];
            if (!desk) desk = std::make_unique<Desk>(request_, stop_);
            for (std::size_t index = first; index < last; ++index) {
                Contest& contest = contests_[index];
                if (contest.is_over()) continue;
                contest.advance({desk->bots[index % 2].get(), desk->bots[1 - index % 2].get()}, desk->measurer, stop_);
                finished_ += contest.is_over() ? 1 : 0;
            }
        };
        const auto report = [&](std::size_t) {
            if (progress_) progress_(finished_);
        };
        share_out(contests_.size(), 2, request_.threads, stop_, work, report);
        report(0);
    }

    std::vector<Game*> waiting_for(int side) {
        std::vector<Game*> games;
        for (std::size_t index = 0; index < contests_.size(); ++index) {
            Game& game = contests_[index].game();
            const int mover = (static_cast<int>(index) + game.cube().player) % 2;
            if (!contests_[index].is_over() && mover == side) games.push_back(&game);
        }
        return games;
    }

    void choose(const Scorer& scorer, std::span<Game* const> games) const {
        PlayList plays;
        std::vector<Board> results;
        for (const Game* game : games) {
            generate_plays(game->position(), game->roll(), request_.rules.checkers, plays);
            for (const Play play : plays) after(game->position(), play).write(results.emplace_back());
        }
        const std::vector<double> scores = scorer(results);
        if (scores.size() != results.size()) throw Error("a duellist must give one score for each result");
        auto first = scores.begin();
        for (Game* game : games) {
            generate_plays(game->position(), game->roll(), request_.rules.checkers, plays);
            game->play(plays[static_cast<int>(std::max_element(first, first + plays.size) - first)]);
            first += plays.size;
        }
    }

    const DuelRequest& request_;
    const Progress& progress_;
    StopFlag stop_;
    std::vector<std::unique_ptr<Desk>> desks_;
    std::vector<Contest> contests_;
    std::atomic<std::size_t> finished_ = 0;
};

}  // namespace

DuelResult duel(const DuelRequest& request, std::size_t pairs, const Progress& progress) {
    for (const auto& duellist : request.duellists) {
        if (request.cubeful && std::holds_alternative<Scorer>(duellist)) {
            throw Error("a function cannot handle the cube, so its duels must be cubeless");
        }
    }
    Duel playing(request, progress);
    DuelSums sums;
    for (std::size_t first = 0; first < pairs; first += kPairsAtOnce) {
        playing.play_pairs(first, std::min(first + kPairsAtOnce, pairs), sums);
    }
    return result_of(sums, static_cast<double>(pairs), request.match_length > 0);
}

}  // namespace nardy

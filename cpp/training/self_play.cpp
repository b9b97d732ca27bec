#include "training/self_play.h"

#include <algorithm>

#include "training/starts.h"

namespace nardy {
namespace {

/// The judge takes most of the time, so it labels only this share of the turns whose values are easy to learn.
constexpr float kShareOfEasyTurns = 0.35F;
/// A game is as good as decided if the underdog has less chance than this.
constexpr float kLeastOpenChance = 0.02F;
/// Luck is the difference between two rolls, so this share of the rivals come from another roll.
constexpr float kShareOfOtherRolls = 0.3F;

struct ValuedPlay {
    Play play;
    Position result;
    /// For the player on roll in `result`.
    Probabilities chances;
    int pruner_rank;
};

/// The plays of one roll, the best first.
struct Ranking {
    std::vector<ValuedPlay> plays;

    [[nodiscard]] int size() const { return static_cast<int>(plays.size()); }
    [[nodiscard]] float loss(int rank) const { return plays[rank].chances.equity() - plays[0].chances.equity(); }
};

class SelfPlayer {
   public:
    SelfPlayer(const Model& model, std::uint64_t seed, Samples& samples)
        : learnt_(model.network.weights(Role::Judge).shape.learnt),
          evaluator_(model, {}),
          random_(seed),
          samples_(samples) {}

    void play_game() {
        auto [position, most_turns] = training_start(random_);
        for (turn_ = 0; turn_ < most_turns && !is_tabulated(position); ++turn_) {
            const Roll roll = Roll::from_throw(random_.below(kThrows));
            const Ranking ranking = ranked(position, roll);
            if (ranking.size() > 1) record_ranking(position, roll, ranking);

            const int rival = draw_rival_rank(ranking.size(), random_, [&](int rank) { return ranking.loss(rank); });
            record_values(position, ranking, rival);
            position = ranking.plays[random_.uniform() < kExploration ? rival : 0].result;
        }
    }

   private:
    Ranking ranked(const Position& position, Roll roll) {
        Ranking ranking;
        for (const Play play : evaluator_.shortlist(position, roll, kEveryLikelyPlay, turn_)) {
            const Position result = after(position, play);
            const Probabilities chances = evaluator_.evaluate(result, turn_ + 1, Role::Scout);
            ranking.plays.push_back({play, result, chances, ranking.size()});
        }
        std::ranges::sort(ranking.plays, {}, [](const ValuedPlay& valued) {
            return std::pair(valued.chances.equity(), valued.pruner_rank);
        });
        return ranking;
    }

    void record_ranking(const Position& position, Roll roll, const Ranking& ranking) {
        RankingSample sample{position, pruner_context(position, roll)};
        for (int rank = 0; rank < ranking.size(); ++rank) {
            sample.add(ranking.plays[rank].play, ranking.loss(rank), ranking.plays[rank].pruner_rank);
        }
        samples_.rankings.push_back(sample);
    }

    void record_values(const Position& position, const Ranking& ranking, int rival) {
        const ValuedPlay& best = ranking.plays[0];
        const bool is_decided = std::min(best.chances.win, 1 - best.chances.win) < kLeastOpenChance;
        if ((position.is_race() || is_decided) && random_.uniform() > kShareOfEasyTurns) return;

        Position other = ranking.plays[rival].result;
        if (rival == 0 || random_.uniform() < kShareOfOtherRolls) {
            other = ranked(position, Roll::from_throw(random_.below(kThrows))).plays[0].result;
        }
        if (is_tabulated(best.result) || is_tabulated(other)) return;
        samples_.values.push_back({judged(best.result), judged(other)});
    }

    Example judged(const Position& position) {
        return {position, Label::of(position, learnt_, evaluator_.outputs(position, turn_ + 1, Role::Judge))};
    }

    Learnt learnt_;
    Evaluator evaluator_;
    Random random_;
    Samples& samples_;
    int turn_ = 0;
};

}  // namespace

Samples judged_self_play(const Model& model, std::uint64_t seed, std::size_t count) {
    Samples samples;
    SelfPlayer player(model, seed, samples);
    while (samples.values.size() < count) player.play_game();
    return samples;
}

}  // namespace nardy

#include "training/cube_samples.h"

#include <utility>

#include "cube/appraisal.h"
#include "training/stakes.h"
#include "training/starts.h"

namespace nardy {
namespace {

/// The pruner learnt money play, so more plays are tried than a label for money would need.
constexpr Breadth kLabelBreadth{4.5F, 6};

/// The share of the next position's error that joins a label: the lambda of TD(lambda).
constexpr float kTraceDecay = 0.9F;

void add(Prospects& sum, const Prospects& other, float weight) {
    sum.chances.add(other.chances, weight);
    for (const Owner owner : kOwners) sum.no_double[owner] += weight * other.no_double[owner];
}

/// A position's prospects at each level of the game's stakes, and for money.
struct Forecast {
    std::array<Prospects, kMostTrainingLevels> levels{};
    Prospects money{};

    void add(const Forecast& other, float weight) {
        for (int level = 0; level < kMostTrainingLevels; ++level)
            nardy::add(levels[level], other.levels[level], weight);
        nardy::add(money, other.money, weight);
    }
};

/// The prospects at one value of the cube, with the equity if the mover's double is taken.
struct BeforeDouble {
    Prospects kept;
    float taken;
};

/// What `reply` is worth to the player who has just played, when both players handle the cube as `believed` advises.
/// Choosing by one estimate and scoring by another keeps a label's noise from passing for the value of a choice.
Prospects handed_back(const BeforeDouble& reply, const BeforeDouble& believed, const Stakes& stakes, int player,
                      int level) {
    Prospects ours{reply.kept.chances.flipped(), {}};
    for (const Owner owner : kOwners) {
        const CubeState cube{player, level, owner};
        const CubeEquities advice = cube_equities(believed.kept.no_double[owner], believed.taken, stakes, cube);
        float equity = reply.kept.no_double[owner];
        if (stakes.may_double(cube) && advice.doubled() > advice.no_double) {
            equity = advice.double_pass < advice.double_take ? advice.double_pass : reply.taken;
        }
        ours.no_double[cube.flipped().owner] = -equity;
    }
    return ours;
}

/// Each state of the cube takes the play that is best for it, and the chances take the best for a dead cube.
void keep_better(Prospects& best, const Prospects& other, const Stakes& stakes, CubeState cube) {
    const auto merit = [&](const Probabilities& chances) {
        return std::array{dead_cube_equity(chances, stakes, cube), chances.equity()};
    };
    if (merit(other.chances) > merit(best.chances)) best.chances = other.chances;
    for (const Owner owner : kOwners) best.no_double[owner] = std::max(best.no_double[owner], other.no_double[owner]);
}

/// One game, which labels its positions for every state of the cube at once. Nobody really doubles in it.
class LabellingGame {
   public:
    LabellingGame(const Model& model, Evaluator& evaluator, Random& random)
        : evaluator_(evaluator),
          random_(random),
          network_(model.cube_network()),
          knows_money_(model.network.weights(Role::Scout).shape.learnt != Learnt::Chances),
          stakes_(training_stakes(random)) {}

    void play() {
        // Half of the games are ordinary ones, as the other starts are mostly far from any double.
        auto [position, most_turns] = training_start(random_);
        if (random_.below(2) == 0) std::tie(position, most_turns) = std::pair(Position::start(), kLongestGame);
        CubeState played_for{0, random_.below(std::min(stakes_.size(), 3)), kOwners[random_.below(3)]};
        for (int turn = 0; turn < most_turns && !position.is_over(); ++turn) {
            position = visit(position, played_for);
            played_for = played_for.flipped();
        }
    }

    /// A label is the look-ahead plus a share of the error found in the next position. Nothing is learnt in a small
    /// ending, so there the whole error is passed back.
    void record(std::vector<CubeSample>& samples) const {
        Forecast error;
        for (std::size_t turn = visits_.size(); turn-- > 0;) {
            const auto& [position, value, ahead] = visits_[turn];
            const int player = static_cast<int>(turn % 2);
            Forecast label = ahead;
            label.add(error, is_small_ending(position) ? 1 : kTraceDecay);
            record(position, player, label, samples);
            error = handed_back(label, value, player);
            error.add(handed_back(value, value, player), -1);
        }
    }

   private:
    static constexpr int kLongestGame = 200;

    struct Visit {
        Position position;
        Forecast value;
        /// The mean over the rolls of the best plays' values.
        Forecast ahead;
    };

    Forecast value_of(const Position& position, int player) {
        const Assessment assessment = evaluator_.assess(position, player, Role::Scout);
        const auto prospects = [&](Appraisal& appraisal, int level) {
            Prospects found{appraisal.chances(level), {}};
            for (const Owner owner : kOwners) found.no_double[owner] = appraisal.no_double({player, level, owner});
            return found;
        };
        Appraisal for_stakes(position, assessment, stakes_, player, network_);
        Appraisal for_money(position, assessment, kMoneyStakes, player, network_);
        Forecast value{.money = prospects(for_money, 0)};
        for (int level = 0; level < stakes_.size(); ++level) value.levels[level] = prospects(for_stakes, level);
        return value;
    }

    /// `player` is on roll in `reply`.
    [[nodiscard]] Forecast handed_back(const Forecast& reply, const Forecast& believed, int player) const {
        const auto for_money = [](const Forecast& forecast) {
            return BeforeDouble{forecast.money, 2 * forecast.money.no_double[Owner::Opponent]};
        };
        Forecast ours{.money = nardy::handed_back(for_money(reply), for_money(believed), kMoneyStakes, player, 0)};
        for (int level = 0; level < stakes_.size(); ++level) {
            const auto at_level = [&](const Forecast& forecast) {
                const int next = std::min(level + 1, stakes_.size() - 1);
                return BeforeDouble{forecast.levels[level], forecast.levels[next].no_double[Owner::Opponent]};
            };
            ours.levels[level] = nardy::handed_back(at_level(reply), at_level(believed), stakes_, player, level);
        }
        return ours;
    }

    /// Looks ahead from the position, and returns the result of a random roll's best play with the cube `played_for`.
    Position visit(const Position& position, CubeState played_for) {
        const int player = played_for.player;
        const int thrown = Roll::from_throw(random_.below(36)).index();
        Position next;
        Forecast ahead;
        for (const Roll roll : kRolls) {
            std::optional<Forecast> best;
            for (const Play play : evaluator_.shortlist(position, roll, kLabelBreadth, player)) {
                const Position result = after(position, play);
                const Forecast reply = value_of(result, 1 - player);
                const Forecast ours = handed_back(reply, reply, 1 - player);
                const auto equity = [&](const Forecast& forecast) {
                    return forecast.levels[played_for.level].no_double[played_for.owner];
                };
                if (roll.index() == thrown && (!best || equity(ours) > equity(*best))) next = result;
                if (!best) best = ours;
                keep_better(best->money, ours.money, kMoneyStakes, {});
                for (int level = 0; level < stakes_.size(); ++level) {
                    keep_better(best->levels[level], ours.levels[level], stakes_, {player, level});
                }
            }
            if (best) ahead.add(*best, static_cast<float>(roll.ways()) / 36);
        }
        visits_.push_back({position, value_of(position, player), ahead});
        return next;
    }

    /// The question is put with the label for money, not with the scout's own assessment. Both labels come from the
    /// same game, so most of their noise cancels, and the network learns what the stakes change, not where the scout
    /// errs.
    void record(const Position& position, int player, const Forecast& label, std::vector<CubeSample>& samples) const {
        Assessment assessment{label.money.chances.repaired(), std::nullopt};
        if (knows_money_ || is_exact_bearoff(position))
            assessment.money = MoneyEquities{label.money.no_double.equities, 0};
        const CubeFormula formula(position, assessment, stakes_, player);
        for (int level = 0; level < stakes_.size(); ++level) {
            if (!needs_cube_network(position, stakes_, level)) continue;
            const ByOwner gains = formula.gains(level);
            CubeLabel found{
                cube_question(position, assessment.chances, formula, gains, stakes_, player, level), {}, {}};

            Probabilities shifts = label.levels[level].chances;
            shifts.add(label.money.chances, -1);
            std::ranges::copy(std::bit_cast<std::array<float, Outputs::kChances>>(shifts), found.shifts.begin());

            const auto dead = [&](int at) { return dead_cube_equity(label.levels[at].chances, stakes_, {player, at}); };
            const float dead_if_doubled = formula.is_opponents_double_free(level) ? dead(level + 1) : 0;
            const ByOwner unshifted = formula.equities(level, gains, dead(level), dead_if_doubled);
            for (const Owner owner : kOwners) {
                found.shifts[output_for(owner)] = label.levels[level].no_double[owner] - unshifted[owner];
            }
            found.prices = prices_at(player, level);
            samples.push_back({position, found});
        }
    }

    [[nodiscard]] CubeOutputs prices_at(int player, int level) const {
        const auto& win = stakes_[level].win[player];
        const auto& lose = stakes_[level].win[1 - player];
        CubeOutputs prices{win[0] + lose[0], win[1] - win[0], win[2] - win[1], lose[0] - lose[1], lose[1] - lose[2]};
        for (const Owner owner : kOwners) prices[output_for(owner)] = stakes_.is_dead({player, level, owner}) ? 0 : 1;
        for (float& price : prices) price /= stakes_.unit({player, level});
        return prices;
    }

    Evaluator& evaluator_;
    Random& random_;
    CubeNetwork network_;
    bool knows_money_;
    Stakes stakes_;
    std::vector<Visit> visits_;
};

}  // namespace

std::vector<CubeSample> cube_self_play(const Model& model, std::uint64_t seed, std::size_t count) {
    std::vector<CubeSample> samples;
    Evaluator evaluator(model, {});
    Random random(seed);
    while (samples.size() < count) {
        LabellingGame game(model, evaluator, random);
        game.play();
        game.record(samples);
    }
    return samples;
}

}  // namespace nardy

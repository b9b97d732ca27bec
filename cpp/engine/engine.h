#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/analyst.h"
#include "engine/rollout_job.h"
#include "engine/rows.h"
#include "eval/batch.h"
#include "games/records.h"

namespace nardy {

/// A play that a hint lists for one row of a batch.
struct RowHint {
    std::size_t row;
    /// This counts from 1.
    int rank;
    HintedPlay play;
};

/// A rollout that gives every candidate all its trials.
template <typename Result>
struct RolloutRequest {
    RolloutSettings settings;
    std::uint64_t trials = 0;
    /// This gets the result before the first trial, and again several times a second. The last one is complete.
    std::function<void(const Result&)> report;
    Watch watch;
};

/// The core's front door. Python's bindings and the C interface convert their arguments, ask here, and convert the
/// answer. Threads may share an engine. It keeps a reference to the match equity table.
///
/// A method throws Error, with a reason, for a question that has no answer. During slow work it calls `watch` or
/// `progress` on the caller's thread, and either may throw to stop it.
class Engine {
   public:
    Engine(Model model, const MatchEquities& table, int threads);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] int threads() const { return threads_; }

    /// The value after the best action with the cube or, if the situation has dice, after the best play of them.
    [[nodiscard]] Evaluation evaluate(const Situation& situation, int depth, const Watch& watch = {}) const;
    /// The legal plays: the most deeply searched first, and among those the best first.
    [[nodiscard]] std::vector<HintedPlay> hint(const Situation& situation, const HintRequest& request,
                                               const Watch& watch = {}) const;
    /// The action with the cube at the start of the turn, whatever dice the situation has.
    [[nodiscard]] CubeDecision cube(const Situation& situation, int depth, const Watch& watch = {}) const;
    /// The play that a rollout would make at this depth. It is empty if the roll is blocked.
    [[nodiscard]] Play best_play(const Situation& situation, int depth, bool cubeful, const Watch& watch = {}) const;

    // The same questions for many rows. `answer` is called for each row that has one, in any order and on any thread.
    // The failures of the other rows are returned.
    Failures evaluate_many(const Rows& rows, int depth, const Progress& progress,
                           const std::function<void(std::size_t row, const Evaluation&)>& answer) const;
    Failures cube_many(const Rows& rows, int depth, const Progress& progress,
                       const std::function<void(std::size_t row, const CubeDecision&)>& answer) const;
    /// This fills `hints`, by row and then by rank.
    Failures hint_many(const Rows& rows, const HintRequest& request, const Progress& progress,
                       std::vector<RowHint>& hints) const;

    /// The 0-ply chances of bare boards, as `evaluate_boards` gives them.
    template <typename Number>
    void evaluate_batch(const Number* boards, std::span<Probabilities> results, const Watch& watch = {}) const {
        evaluate_boards(model_, boards, results, threads_, watch);
    }

    /// Compares the play that led to `result` with its `top` rivals. That play need not have been legal.
    [[nodiscard]] PlayReview review(const Situation& situation, const Position& result, int depth, int top,
                                    const Watch& watch = {}) const;
    /// The 0-ply equity after the best play of the situation's dice, less its mean over all rolls. A game's first roll
    /// might also have been the opponent's.
    [[nodiscard]] double luck(const Situation& situation, bool is_opening_roll) const;

    /// The plays to compare in a rollout: the `top` of a hint, or the empty play if the roll is blocked.
    [[nodiscard]] std::vector<Play> plays_to_compare(const Situation& situation, int top, bool cubeful) const;
    /// The play from which a position with dice is rolled out.
    [[nodiscard]] Play play_to_roll_out(const Situation& situation, const RolloutSettings& settings,
                                        const Watch& watch = {}) const;

    // Rollouts of a position before the roll, of plays, and of the cube. A caller who wants to stop by rules of its
    // own, to save the work or to spread it over machines makes a RolloutJob instead.
    void rollout(const Situation& situation, const RolloutRequest<RolloutResult>& request) const;
    void rollout_plays(const Situation& situation, std::span<const Play> plays,
                       const RolloutRequest<std::vector<PlayRollout>>& request) const;
    void rollout_cube(const Situation& situation, const RolloutRequest<CubeRollout>& request) const;

    /// A player for whole games and duels. It keeps a reference to this engine.
    [[nodiscard]] Bot bot(Skill skill) const { return {knowledge(), {checked_depth(skill.depth), skill.noise}}; }
    // What such a player does in one situation. Its noise depends only on `seed`.
    [[nodiscard]] Play bot_play(const Situation& situation, Skill skill, std::uint64_t seed, const Watch& watch) const;
    [[nodiscard]] bool bot_doubles(const Situation& situation, Skill skill, std::uint64_t seed,
                                   const Watch& watch) const;
    [[nodiscard]] Answer bot_answer(const Situation& situation, Skill skill, std::uint64_t seed,
                                    const Watch& watch) const;

   private:
    [[nodiscard]] Knowledge knowledge() const { return {&model_, table_}; }

    template <typename Question>
    auto search(const Situation& situation, bool cubeful, int depth, const Watch& watch, Question question) const;
    template <typename Question>
    auto ask(const Situation& situation, bool cubeful, int depth, const Watch& watch, Question question) const;
    template <typename Result, typename Summary>
    void roll_out(const RolloutJob& job, const RolloutRequest<Result>& request, Summary summary) const;

    Model model_;
    const MatchEquities* table_;
    int threads_;
};

}  // namespace nardy

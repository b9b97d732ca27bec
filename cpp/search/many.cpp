#include "search/many.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "search/ranking.h"

namespace nardy {
namespace {

/// The rows that are not left out, with those of one frame together, as a change of frame costs the search its caches.
std::vector<std::size_t> by_frame(const Rows& rows) {
    std::vector<std::size_t> next(rows.frames.size() + 1);
    for (const int frame : rows.frame_numbers) {
        if (frame != Rows::kLeftOut) ++next[frame + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> order(next.back());
    for (std::size_t row = 0; row < rows.frame_numbers.size(); ++row) {
        if (const int frame = rows.frame_numbers[row]; frame != Rows::kLeftOut) order[next[frame]++] = row;
    }
    return order;
}

std::optional<Roll> roll_of(const Rows& rows, std::size_t row) {
    const auto [first, second] = rows.dice[row];
    return first == 0 && second == 0 ? std::nullopt : std::optional(Roll::checked(first, second));
}

/// A row, as one thread is about to answer it.
struct Task {
    int worker;
    std::size_t row;
    const Position& position;
    /// At 0-ply, if it was asked for.
    const Assessment& assessment;
    Searcher& searcher;
    const Worths& worths;

    [[nodiscard]] Valuation valued(const Value& value) const {
        const Probabilities& p = value.chances;
        return {value, worths.equity({p.win, p.win_gammon, p.win_backgammon, p.lose_gammon, p.lose_backgammon})};
    }
    [[nodiscard]] CubeVerdict verdict(int plies) const {
        const CubeState cube = searcher.stakes().start();
        return plies == 0 ? searcher.verdict(position, assessment, cube) : searcher.verdict(position, cube, plies);
    }
};

/// What one thread keeps from batch to batch.
struct Worker {
    Worker(Judgement judgement, bool cubeful, const StopFlag& stop) : searcher(judgement, cubeful, stop) {}

    FrameSearcher searcher;
    std::array<Board, kBatch> boards;
    /// The rows whose boards can exist.
    std::array<std::size_t, kBatch> sound;
    std::array<Position, kBatch> positions;
    std::array<Assessment, kBatch> assessments;
};

/// Reads the rows in batches, and hands each to `answer`, which may throw Error for it.
class RowLoop {
   public:
    RowLoop(const Rows& rows, const ManyRequest& request, bool cubeful, bool assesses,
            std::function<void(const Task&)> answer)
        : rows_(rows), request_(request), cubeful_(cubeful), assesses_(assesses), answer_(std::move(answer)) {}

    Failures run() {
        const std::vector<std::size_t> order = by_frame(rows_);
        workers_.resize(request_.threads);
        const auto work = [&](int worker, std::size_t first, std::size_t last) {
            if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(request_.judgement, cubeful_, stop_);
            for (auto rest = std::span(order).subspan(first, last - first); !rest.empty();) {
                const auto is_alike = [&](std::size_t row) { return frame_number(row) == frame_number(rest[0]); };
                const auto size = std::ranges::find_if_not(rest, is_alike) - rest.begin();
                answer_batch(worker, rest.first(size));
                rest = rest.subspan(size);
            }
        };
        const std::size_t most = checked_plies(request_.plies) == 0 ? kBatch : 1;
        share_out(order.size(), most, request_.threads, stop_, work, request_.progress);
        return std::move(failures_);
    }

   private:
    [[nodiscard]] int frame_number(std::size_t row) const { return rows_.frame_numbers[row]; }

    template <typename Action>
    void attempt(std::span<const std::size_t> affected, Action action) {
        try {
            action();
        } catch (const Error& error) {
            const std::scoped_lock lock(failing_);
            for (const std::size_t row : affected) failures_.emplace(row, error.what());
        }
    }

    /// The rows share a frame.
    void answer_batch(int worker, std::span<const std::size_t> batch) {
        Worker& own = *workers_[worker];
        const Frame& frame = rows_.frames[frame_number(batch[0])];
        const auto positions = read_batch(own, batch);
        attempt(std::span(own.sound).first(positions.size()), [&] {
            Searcher& searcher = own.searcher.at(frame);
            const Worths worths = frame.terms(*request_.judgement.table, false).worths();
            if (assesses_) searcher.assess_batch(positions, own.assessments.data());
            for (std::size_t index = 0; index < positions.size(); ++index) {
                stop_.check();
                const Task task{worker, own.sound[index], positions[index], own.assessments[index], searcher, worths};
                attempt({&task.row, 1}, [&] { answer_(task); });
            }
        });
    }

    std::span<const Position> read_batch(Worker& own, std::span<const std::size_t> batch) {
        // The rows lie far apart, and a loop this short waits for many of them at once.
        std::ranges::transform(batch, own.boards.begin(), [&](std::size_t row) { return rows_.boards[row]; });
        std::size_t size = 0;
        for (std::size_t index = 0; index < batch.size(); ++index) {
            attempt(batch.subspan(index, 1), [&] {
                const bool is_static = assesses_ && rows_.dice[batch[index]][0] == 0;
                const Board& board = own.boards[index];
                own.positions[size] = is_static ? Position::checked_without_hash(board) : Position::checked(board);
                own.sound[size++] = batch[index];
            });
        }
        return std::span(own.positions).first(size);
    }

    const Rows& rows_;
    const ManyRequest& request_;
    bool cubeful_;
    bool assesses_;
    std::function<void(const Task&)> answer_;
    StopFlag stop_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::mutex failing_;
    Failures failures_;
};

}  // namespace

Failures evaluate_many(const Rows& rows, const ManyRequest& request,
                       const std::function<void(std::size_t, const Valuation&)>& answer) {
    const auto evaluate = [&](const Task& task) {
        const std::optional<Roll> roll = roll_of(rows, task.row);
        answer(task.row, task.valued(roll ? value_of_roll(task.searcher, task.position, *roll, request.plies, 1)
                                          : task.verdict(request.plies).value()));
    };
    return RowLoop(rows, request, true, request.plies == 0, evaluate).run();
}

Failures cube_many(const Rows& rows, const ManyRequest& request,
                   const std::function<void(std::size_t, const Valuation&, const CubeVerdict&)>& answer) {
    const auto judge = [&](const Task& task) {
        const CubeVerdict verdict = task.verdict(request.plies);
        answer(task.row, task.valued(verdict.value()), verdict);
    };
    return RowLoop(rows, request, true, request.plies == 0, judge).run();
}

Failures hint_many(const Rows& rows, const ManyRequest& request, int top, bool cubeful, std::vector<Hint>& hints) {
    std::vector<std::vector<Hint>> found(request.threads);
    std::vector<std::vector<RankedPlay>> rankings(request.threads);
    const auto rank = [&](const Task& task) {
        const std::optional<Roll> roll = roll_of(rows, task.row);
        if (task.position.is_over()) throw Error("the game is over");
        if (!roll) throw Error("there are no dice to play: give them, or use an id that has them");
        std::vector<RankedPlay>& ranking = rankings[task.worker];
        rank_turn(task.searcher, task.position, *roll, {.plies = request.plies}, ranking);
        for (int index = 0; index < std::min<std::ptrdiff_t>(top, std::ssize(ranking)); ++index) {
            const auto& [choice, plies, required] = ranking[index];
            found[task.worker].push_back({task.row, index + 1, plies, choice.play, task.valued(choice.value)});
        }
    };
    Failures failures = RowLoop(rows, request, cubeful, false, rank).run();
    hints = std::move(found[0]);
    for (std::vector<Hint>& part : std::span(found).subspan(1)) {
        hints.insert(hints.end(), part.begin(), part.end());
        part = std::vector<Hint>();
    }
    std::ranges::sort(hints, {}, [](const Hint& hint) { return std::pair(hint.row, hint.rank); });
    return failures;
}

}  // namespace nardy

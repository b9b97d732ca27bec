// An engine's answers for many rows. Each row gets the answer that it would get alone, on any number of threads.
#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "engine/engine.h"

namespace nardy {
namespace {

/// A row, as one thread is about to answer it.
struct Task {
    int worker;
    std::size_t row;
    const Position& position;
    /// This is null unless the loop makes assessments.
    const Assessment* assessment;
    const Analyst& analyst;
};

/// What one thread keeps from batch to batch.
struct Worker {
    Worker(Knowledge knowledge, bool cubeful, const StopFlag& stop) : searcher(knowledge, cubeful, stop) {}

    MovingSearcher searcher;
    std::array<Board, kBatch> boards;
    /// The rows whose boards can exist.
    std::array<std::size_t, kBatch> sound;
    std::array<Position, kBatch> positions;
    std::array<Assessment, kBatch> assessments;
};

struct LoopSettings {
    Knowledge knowledge;
    int threads;
    int depth;
    bool cubeful;
    /// Whether the network assesses the rows' own positions in batches, which is quicker than one by one.
    bool assesses;
};

/// Reads the rows in batches, and hands each to `answer`, which may throw Error for it.
class RowLoop {
   public:
    RowLoop(const Rows& rows, LoopSettings settings, std::function<void(const Task&)> answer)
        : rows_(rows), settings_(settings), answer_(std::move(answer)), failures_(rows.failures()) {}

    Failures run(const Progress& progress) {
        const std::vector<std::size_t> order = rows_.by_group();
        workers_.resize(settings_.threads);
        const auto work = [&](int worker, std::size_t first, std::size_t last) {
            auto& own = workers_[worker];
            if (!own) own = std::make_unique<Worker>(settings_.knowledge, settings_.cubeful, stop_);
            for (auto rest = std::span(order).subspan(first, last - first); !rest.empty();) {
                const auto is_alike = [&](std::size_t row) { return rows_.group(row) == rows_.group(rest[0]); };
                const auto size = std::ranges::find_if_not(rest, is_alike) - rest.begin();
                answer_batch(worker, rest.first(size));
                rest = rest.subspan(size);
            }
        };
        const std::size_t most = checked_depth(settings_.depth) == 0 ? kBatch : 1;
        share_out(order.size(), most, settings_.threads, stop_, work, progress);
        return std::move(failures_);
    }

   private:
    template <typename Action>
    void attempt(std::span<const std::size_t> affected, Action action) {
        try {
            action();
        } catch (const Error& error) {
            const std::scoped_lock lock(failing_);
            for (const std::size_t row : affected) failures_.emplace(row, Failure{error.what(), error.reason()});
        }
    }

    /// The rows of a batch have the same conditions.
    void answer_batch(int worker, std::span<const std::size_t> batch) {
        Worker& own = *workers_[worker];
        const Conditions& conditions = rows_.conditions()[rows_.group(batch[0])];
        const auto positions = read_batch(own, batch);
        attempt(std::span(own.sound).first(positions.size()), [&] {
            Searcher& searcher = own.searcher.at(conditions);
            const Valuer valuer(conditions, *settings_.knowledge.table);
            // With few rows, the threads that have none help with the others.
            const Analyst analyst(searcher, valuer, std::max(settings_.threads / static_cast<int>(rows_.size()), 1));
            if (settings_.assesses) searcher.assess_batch(positions, own.assessments.data());
            for (std::size_t index = 0; index < positions.size(); ++index) {
                stop_.check();
                const Assessment* assessment = settings_.assesses ? &own.assessments[index] : nullptr;
                const Task task{worker, own.sound[index], positions[index], assessment, analyst};
                attempt({&task.row, 1}, [&] { answer_(task); });
            }
        });
    }

    std::span<const Position> read_batch(Worker& own, std::span<const std::size_t> batch) {
        // The rows lie far apart, and a loop this short waits for many of them at once.
        std::ranges::transform(batch, own.boards.begin(), [&](std::size_t row) { return rows_.board(row); });
        std::size_t size = 0;
        for (std::size_t index = 0; index < batch.size(); ++index) {
            attempt(batch.subspan(index, 1), [&] {
                const bool is_static = settings_.assesses && !rows_.roll(batch[index]);
                const Board& board = own.boards[index];
                own.positions[size] = is_static ? Position::checked_without_hash(board) : Position::checked(board);
                own.sound[size++] = batch[index];
            });
        }
        return std::span(own.positions).first(size);
    }

    const Rows& rows_;
    LoopSettings settings_;
    std::function<void(const Task&)> answer_;
    StopFlag stop_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::mutex failing_;
    Failures failures_;
};

}  // namespace

Failures Engine::evaluate_many(const Rows& rows, int depth, const Progress& progress,
                               const std::function<void(std::size_t, const Evaluation&)>& answer) const {
    const auto evaluate_row = [&](const Task& task) {
        answer(task.row, task.analyst.evaluate(task.position, rows.roll(task.row), depth, task.assessment));
    };
    return RowLoop(rows, {knowledge(), threads_, depth, true, depth == 0}, evaluate_row).run(progress);
}

Failures Engine::cube_many(const Rows& rows, int depth, const Progress& progress,
                           const std::function<void(std::size_t, const CubeDecision&)>& answer) const {
    const auto decide_row = [&](const Task& task) {
        answer(task.row, task.analyst.cube(task.position, depth, task.assessment));
    };
    return RowLoop(rows, {knowledge(), threads_, depth, true, depth == 0}, decide_row).run(progress);
}

Failures Engine::hint_many(const Rows& rows, const HintRequest& request, const Progress& progress,
                           std::vector<RowHint>& hints) const {
    std::vector<std::vector<RowHint>> by_worker(threads_);
    const auto hint_row = [&](const Task& task) {
        int rank = 0;
        for (const HintedPlay& play : task.analyst.hint(task.position, rows.roll(task.row), request)) {
            by_worker[task.worker].push_back({task.row, ++rank, play});
        }
    };
    Failures failures =
        RowLoop(rows, {knowledge(), threads_, request.depth, request.cubeful, false}, hint_row).run(progress);
    hints = std::move(by_worker[0]);
    for (std::vector<RowHint>& part : std::span(by_worker).subspan(1)) {
        hints.insert(hints.end(), part.begin(), part.end());
        part = std::vector<RowHint>();
    }
    std::ranges::sort(hints, {}, [](const RowHint& hint) { return std::pair(hint.row, hint.rank); });
    return failures;
}

}  // namespace nardy

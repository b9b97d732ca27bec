#include "eval/batch.h"

#include <memory>
#include <string>

#include "base/error.h"
#include "base/workers.h"

namespace nardy {
namespace {

template <typename Number>
void prefetch_board([[maybe_unused]] const Number* board) {
#ifdef __GNUC__
    for (std::size_t index = 0; index < kBoardSize; index += 64 / sizeof(Number))
        __builtin_prefetch(board + index, 0, 2);
#endif
}

/// Narrows all the boards to bytes in one loop, which the compiler vectorises.
template <typename Number>
void read_boards(const Number* boards, std::ptrdiff_t rows, std::ptrdiff_t first_row, std::span<Position> positions) {
    const Number* numbers = boards + first_row * kBoardSize;
    std::array<std::uint8_t, kBatch * kBoardSize> bytes;
    std::make_unsigned_t<Number> all_bits = 0;
    for (std::size_t index = 0; index < positions.size() * kBoardSize; ++index) {
        all_bits |= static_cast<decltype(all_bits)>(numbers[index]);
        bytes[index] = static_cast<std::uint8_t>(numbers[index]);
    }
    for (std::ptrdiff_t row = 0; row < std::ssize(positions); ++row) {
        prefetch_board(boards + std::min(first_row + row + std::ssize(positions), rows - 1) * kBoardSize);
        try {
            if (all_bits > kCheckers) {  // the error must quote the number as it was given
                std::array<std::int64_t, kBoardSize> given;
                std::copy_n(numbers + row * kBoardSize, kBoardSize, given.begin());
                Position::checked(given);
            }
            positions[row] =
                Position::checked_without_hash(std::span(bytes).subspan(row * kBoardSize).template first<kBoardSize>());
        } catch (const Error& error) {
            throw Error("board " + std::to_string(first_row + row) + ": " + error.what(), error.reason());
        }
    }
}

}  // namespace

template <typename Number>
void evaluate_boards(const Model& model, const Number* boards, std::span<Probabilities> results, int threads,
                     const Watch& watch) {
    // Fewer batches than this are done before another thread could start.
    constexpr std::size_t kBatchesPerShare = 16;
    const std::size_t batches = (results.size() + kBatch - 1) / kBatch;
    const std::size_t shares = results.size() / (kBatch * kBatchesPerShare);
    const auto workers = static_cast<int>(std::clamp<std::size_t>(shares, 1, threads));

    std::vector<std::unique_ptr<Evaluator>> evaluators(workers);
    const auto work = [&](int worker, std::size_t first, std::size_t last) {
        if (!evaluators[worker]) evaluators[worker] = std::make_unique<Evaluator>(model, Rules{});
        std::array<Position, kBatch> positions;
        for (std::size_t row = first * kBatch; row < last * kBatch; row += kBatch) {
            const auto batch = std::span(positions).first(std::min(kBatch, results.size() - row));
            read_boards(boards, std::ssize(results), static_cast<std::ptrdiff_t>(row), batch);
            evaluators[worker]->evaluate_batch(batch, &results[row]);
        }
    };
    StopFlag stop;
    share_out(batches, kBatchesPerShare, workers, stop, work, shares == 0 ? Progress() : watching(watch));
}

template void evaluate_boards(const Model&, const std::uint8_t*, std::span<Probabilities>, int, const Watch&);
template void evaluate_boards(const Model&, const std::int8_t*, std::span<Probabilities>, int, const Watch&);
template void evaluate_boards(const Model&, const std::int16_t*, std::span<Probabilities>, int, const Watch&);
template void evaluate_boards(const Model&, const std::int32_t*, std::span<Probabilities>, int, const Watch&);
template void evaluate_boards(const Model&, const std::int64_t*, std::span<Probabilities>, int, const Watch&);

}  // namespace nardy

#include "eval/batch.h"

#include <atomic>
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
            throw Error("board " + std::to_string(first_row + row) + ": " + error.what());
        }
    }
}

}  // namespace

template <typename Number>
void evaluate_boards(const Model& model, const Number* boards, std::span<Probabilities> results, int threads,
                     const std::function<void()>& watch) {
    constexpr std::ptrdiff_t kChunk = 2048;
    const std::ptrdiff_t rows = std::ssize(results);
    StopFlag stop;
    std::atomic<std::ptrdiff_t> next = 0;
    const auto work = [&](int) {
        Evaluator evaluator(model, {});
        std::array<Position, kBatch> positions;
        for (std::ptrdiff_t first = next.fetch_add(kChunk); first < rows && !stop.is_raised();
             first = next.fetch_add(kChunk)) {
            for (std::ptrdiff_t row = first; row < std::min(first + kChunk, rows); row += std::ssize(positions)) {
                const auto batch = std::span(positions).first(std::min(std::ssize(positions), rows - row));
                read_boards(boards, rows, row, batch);
                evaluator.evaluate_batch(batch, &results[row]);
            }
        }
    };
    const auto workers =
        static_cast<int>(std::min<std::ptrdiff_t>(std::clamp(threads, 1, kMostThreads), rows / kChunk));
    workers == 0 ? work(0) : run_workers(workers, stop, work, watch);
}

template void evaluate_boards(const Model&, const std::uint8_t*, std::span<Probabilities>, int,
                              const std::function<void()>&);
template void evaluate_boards(const Model&, const std::int8_t*, std::span<Probabilities>, int,
                              const std::function<void()>&);
template void evaluate_boards(const Model&, const std::int16_t*, std::span<Probabilities>, int,
                              const std::function<void()>&);
template void evaluate_boards(const Model&, const std::int32_t*, std::span<Probabilities>, int,
                              const std::function<void()>&);
template void evaluate_boards(const Model&, const std::int64_t*, std::span<Probabilities>, int,
                              const std::function<void()>&);

}  // namespace nardy

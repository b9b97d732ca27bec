#include "bindings/batch.h"

#include <atomic>
#include <cstring>
#include <string>

#include "base/error.h"
#include "base/workers.h"

namespace nardy::bindings {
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
void read_boards(const Number* boards, py::ssize_t rows, py::ssize_t first_row, std::span<Position> positions) {
    const Number* numbers = boards + first_row * kBoardSize;
    std::array<std::uint8_t, kBatch * kBoardSize> bytes;
    std::make_unsigned_t<Number> all_bits = 0;
    for (std::size_t index = 0; index < positions.size() * kBoardSize; ++index) {
        all_bits |= static_cast<decltype(all_bits)>(numbers[index]);
        bytes[index] = static_cast<std::uint8_t>(numbers[index]);
    }
    for (py::ssize_t row = 0; row < std::ssize(positions); ++row) {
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

template <typename Number>
Array<float> evaluate_rows(const Model& model, const Array<Number>& boards, int threads) {
    constexpr py::ssize_t kChunk = 2048;
    const py::ssize_t rows = boards.shape(0);
    Array<float> chances({rows, py::ssize_t{kOutputs}});
    const Number* in = boards.data();
    float* out = chances.mutable_data();

    StopFlag stop;
    std::atomic<py::ssize_t> next = 0;
    const auto work = [&](int) {
        Evaluator evaluator(model, {});
        std::array<Position, kBatch> positions;
        std::array<Probabilities, kBatch> found;
        for (py::ssize_t first = next.fetch_add(kChunk); first < rows && !stop.is_raised();
             first = next.fetch_add(kChunk)) {
            for (py::ssize_t row = first; row < std::min(first + kChunk, rows); row += std::ssize(positions)) {
                const auto batch = std::span(positions).first(std::min(std::ssize(positions), rows - row));
                read_boards(in, rows, row, batch);
                evaluator.evaluate_batch(batch, found.data());
                std::memcpy(out + row * kOutputs, found.data(), batch.size() * sizeof(Probabilities));
            }
        }
    };
    {
        const py::gil_scoped_release released;
        const auto workers =
            static_cast<int>(std::min<py::ssize_t>(std::clamp(threads, 1, kMostThreads), rows / kChunk));
        workers == 0 ? work(0) : run_workers(workers, stop, work, &check_signals);
    }
    return chances;
}

}  // namespace

Array<float> evaluate_batch(const Model& model, const py::array& boards, int threads) {
    if (boards.ndim() != 3 || boards.shape(1) != 2 || boards.shape(2) != kBar) {
        throw Error("boards must have the shape (N, 2, 25), not " + py::str(boards.attr("shape")).cast<std::string>());
    }
    if (boards.dtype().kind() != 'i' && boards.dtype().kind() != 'u') {
        throw Error("boards must hold integers, not " + py::str(boards.dtype()).cast<std::string>());
    }
    // The common types are read in place; NumPy converts the others.
    if (py::isinstance<py::array_t<std::uint8_t>>(boards)) return evaluate_rows<std::uint8_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int8_t>>(boards)) return evaluate_rows<std::int8_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int16_t>>(boards)) return evaluate_rows<std::int16_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int32_t>>(boards)) return evaluate_rows<std::int32_t>(model, boards, threads);
    return evaluate_rows<std::int64_t>(model, boards, threads);
}

}  // namespace nardy::bindings

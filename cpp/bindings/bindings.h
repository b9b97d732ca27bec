#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <span>
#include <string_view>

#include "base/error.h"
#include "bindings/gil.h"
#include "search/frame_searcher.h"

// Positions cross as 50 bytes in the public layout, and plays as their packed integers. Both are checked on the way in.
namespace nardy::bindings {

template <typename Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

Position to_position(std::string_view board);
py::bytes to_bytes(const Board& board);

/// An array's numbers, as rows of the type `Row`.
template <typename Row, typename Number>
std::span<const Row> view_of(const Array<Number>& array) {
    return {reinterpret_cast<const Row*>(array.data()), array.nbytes() / sizeof(Row)};
}

/// The same, for writing.
template <typename Row, typename Number>
std::span<Row> rows_of(Array<Number>& array) {
    return {reinterpret_cast<Row*>(array.mutable_data()), array.nbytes() / sizeof(Row)};
}

/// A copy of these structs, with a row of bytes for each.
template <typename Structs>
Array<std::uint8_t> to_rows(const Structs& structs) {
    return Array<std::uint8_t>({structs.size(), sizeof(structs[0])},
                               reinterpret_cast<const std::uint8_t*>(structs.data()));
}

inline std::span<const std::byte> as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Lets Python handle Ctrl-C, and calls the check of any `watched` work. Throws what they raise.
void check_signals();
/// Does that too, then tells Python's `progress`, which must outlive it.
Progress to_progress(py::handle progress);

inline int checked_threads(int threads) { return std::clamp(threads, 1, kMostThreads); }

template <typename Question>
auto ask(const Model& model, const GameRules& rules, const Stakes& stakes, int plies, Question question) {
    return released([&] { return search(model, rules.checkers, stakes, plies, question, &check_signals); });
}

void bind_board(py::module_& module);
void bind_stakes(py::module_& module);
void bind_diagram(py::module_& module);
void bind_model(py::module_& module);
void bind_many(py::module_& module);
void bind_games(py::module_& module);
void bind_rollout(py::module_& module);
void bind_training(py::module_& module);
void bind_cuda(py::module_& module);

}  // namespace nardy::bindings

#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <span>
#include <string_view>

#include "board/position.h"
#include "eval/probabilities.h"

// Positions cross as 50 bytes in the public layout, and plays as their packed integers. Both are checked on the way in.
namespace nardy::bindings {

namespace py = pybind11;

template <typename Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

Position to_position(std::string_view board);
py::bytes to_board(const Position& position);

inline std::span<const std::byte> as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Lets Python handle Ctrl-C, and throws what its handler raises. The caller must not hold the GIL.
void check_signals();

void bind_board(py::module_& module);
void bind_stakes(py::module_& module);
void bind_model(py::module_& module);
void bind_rollout(py::module_& module);
void bind_training(py::module_& module);

}  // namespace nardy::bindings

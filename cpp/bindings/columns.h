#pragma once

#include <limits>
#include <string>

#include "bindings/bindings.h"

// The NumPy columns in which answers for many rows reach Python.
namespace nardy::bindings {

using Columns = py::typing::Dict<py::str, py::array>;

/// A column of numbers. Its cells may be written without the GIL, and from several threads.
template <typename Number>
class NumberColumn {
   public:
    /// Adds itself to `columns`. Each cell is at first NaN or, in a column of whole numbers, zero.
    NumberColumn(Columns& columns, const char* name, std::size_t size) {
        Array<Number> array(static_cast<py::ssize_t>(size));
        cells_ = rows_of<Number>(array);
        std::ranges::fill(cells_, std::numeric_limits<Number>::quiet_NaN());
        columns[name] = array;
    }

    Number& operator[](std::size_t row) const { return cells_[row]; }

   private:
    std::span<Number> cells_;
};

/// A column of Python's strings, which needs the GIL.
class TextColumn {
   public:
    /// Adds itself to `columns`. Each cell is at first empty text.
    TextColumn(Columns& columns, const char* name, std::size_t size) {
        py::array array(py::dtype("O"), static_cast<py::ssize_t>(size));
        cells_ = {static_cast<PyObject**>(array.mutable_data()), size};
        const py::str empty("");
        for (std::size_t row = 0; row < size; ++row) set(row, empty);
        columns[name] = array;
    }

    void set(std::size_t row, const py::str& text) const { Py_XSETREF(cells_[row], text.inc_ref().ptr()); }

   private:
    std::span<PyObject*> cells_;
};

/// The columns that every kind of answer has.
class EvaluationColumns {
   public:
    EvaluationColumns(Columns& columns, std::size_t size)
        : win_(columns, "win", size),
          win_gammon_(columns, "win_gammon", size),
          win_backgammon_(columns, "win_backgammon", size),
          lose_gammon_(columns, "lose_gammon", size),
          lose_backgammon_(columns, "lose_backgammon", size),
          cubeless_equity_(columns, "cubeless_equity", size),
          equity_(columns, "equity", size) {}

    void set(std::size_t row, const Evaluation& found) const {
        win_[row] = found.chances.win;
        win_gammon_[row] = found.chances.win_gammon;
        win_backgammon_[row] = found.chances.win_backgammon;
        lose_gammon_[row] = found.chances.lose_gammon;
        lose_backgammon_[row] = found.chances.lose_backgammon;
        cubeless_equity_[row] = found.cubeless_equity;
        equity_[row] = found.equity;
    }

   private:
    NumberColumn<double> win_;
    NumberColumn<double> win_gammon_;
    NumberColumn<double> win_backgammon_;
    NumberColumn<double> lose_gammon_;
    NumberColumn<double> lose_backgammon_;
    NumberColumn<double> cubeless_equity_;
    NumberColumn<double> equity_;
};

}  // namespace nardy::bindings

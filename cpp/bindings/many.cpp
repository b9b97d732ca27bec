#include "search/many.h"

#include <limits>

#include "base/error.h"
#include "bindings/bindings.h"
#include "diagram/ids.h"
#include "diagram/notation.h"

namespace nardy::bindings {
namespace {

/// Boards, dice, frame numbers and frames.
using RowArrays = std::tuple<Array<std::uint8_t>, Array<std::uint8_t>, Array<std::int32_t>, std::vector<Frame>>;

Rows to_rows(const RowArrays& arrays) {
    const auto& [boards, dice, numbers, frames] = arrays;
    const Rows rows{view_of<Board>(boards), view_of<Dice>(dice), view_of<std::int32_t>(numbers), frames};
    const auto is_known = [&](int number) { return number >= Rows::kLeftOut && number < std::ssize(rows.frames); };
    if (rows.boards.size() != rows.dice.size() || rows.dice.size() != rows.frame_numbers.size() ||
        !std::ranges::all_of(rows.frame_numbers, is_known)) {
        throw Error("the parts of these rows do not fit");
    }
    return rows;
}

/// The five chances, the cubeless equity and the equity, then any more. A row without an answer holds NaN.
class Columns {
   public:
    static constexpr int kOfValuation = 7;

    Columns(int columns, std::size_t rows)
        : array_({static_cast<std::size_t>(columns), rows}), numbers_(rows_of<double>(array_)), rows_(rows) {
        std::ranges::fill(numbers_, std::numeric_limits<double>::quiet_NaN());
    }

    template <typename... More>
    void write(std::size_t row, const Valuation& found, More... more) const {
        const Probabilities& p = found.value.chances;
        for (const double number :
             std::initializer_list<double>{p.win, p.win_gammon, p.win_backgammon, p.lose_gammon, p.lose_backgammon,
                                           found.cubeless_equity, found.value.equity, more...}) {
            numbers_[row] = number;
            row += rows_;
        }
    }
    [[nodiscard]] const Array<double>& array() const { return array_; }

   private:
    Array<double> array_;
    std::span<double> numbers_;
    std::size_t rows_;
};

py::tuple evaluate_many(const ManyRequest& request, const RowArrays& arrays) {
    const Rows rows = to_rows(arrays);
    const Columns columns(Columns::kOfValuation, rows.boards.size());
    const Failures failures = released([&] {
        return evaluate_many(rows, request,
                             [&](std::size_t row, const Valuation& found) { columns.write(row, found); });
    });
    return py::make_tuple(columns.array(), failures);
}

py::tuple cube_many(const ManyRequest& request, const RowArrays& arrays) {
    const Rows rows = to_rows(arrays);
    const Columns columns(Columns::kOfValuation + 3, rows.boards.size());
    Array<std::int8_t> actions(std::ssize(rows.boards));
    const auto action_rows = rows_of<std::int8_t>(actions);
    std::ranges::fill(action_rows, -1);
    const auto write = [&](std::size_t row, const Valuation& found, const CubeVerdict& verdict) {
        const auto [no_double, double_take, double_pass] = verdict.equities;
        columns.write(row, found, no_double, double_take, double_pass);
        action_rows[row] = static_cast<std::int8_t>(verdict.action.index());
    };
    const Failures failures = released([&] { return cube_many(rows, request, write); });
    return py::make_tuple(columns.array(), actions, failures);
}

py::tuple hint_many(const ManyRequest& request, const RowArrays& arrays, int top, bool cubeful) {
    constexpr std::size_t kHintsPerWatch = 1 << 14;
    const Rows rows = to_rows(arrays);
    std::vector<Hint> hints;
    const Failures failures = released([&] { return hint_many(rows, request, top, cubeful, hints); });
    const Columns columns(Columns::kOfValuation, hints.size());
    Array<std::int64_t> places({std::size_t{3}, hints.size()});
    const auto numbers = rows_of<std::int64_t>(places);
    const py::list plays(hints.size());
    const py::list results(hints.size());
    for (std::size_t index = 0; index < hints.size(); ++index) {
        if (index % kHintsPerWatch == 0) check_signals();
        const Hint& hint = hints[index];
        const Position position = Position::checked_without_hash(rows.boards[hint.row]);
        columns.write(index, hint.valuation);
        numbers[index] = static_cast<std::int64_t>(hint.row);
        numbers[hints.size() + index] = hint.rank;
        numbers[2 * hints.size() + index] = hint.plies;
        plays[index] = write_play(position, hint.play);
        results[index] = write_position_id(after(position, hint.play).board());
    }
    return py::make_tuple(columns.array(), places, plays, results, failures);
}

}  // namespace

void bind_many(py::module_& module) {
    py::class_<ManyRequest>(module, "Many")
        .def(py::init([](const Model& model, const MatchEquities& table, int plies, int threads,
                         const py::function& progress) {
                 return ManyRequest{{&model, &table}, plies, checked_threads(threads), to_progress(progress)};
             }),
             py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 6>())
        .def("evaluate", &evaluate_many)
        .def("cube", &cube_many)
        .def("hint", &hint_many);
}

}  // namespace nardy::bindings

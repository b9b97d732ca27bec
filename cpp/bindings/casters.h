#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <string_view>
#include <tuple>

#include "base/error.h"
#include "board/next_steps.h"
#include "engine/answers.h"

// The core's small values cross to Python as plain ones. Each is checked on the way in.
namespace nardy::bindings {

/// Specialise this to let a type cross as its `Plain` form.
template <typename Type>
struct Crossing {};

/// A board is the 50 bytes of the public layout. It need not be one that can exist.
struct BoardBytes {
    Board board;
};

template <>
struct Crossing<BoardBytes> {
    using Plain = pybind11::bytes;
    static Plain out(const BoardBytes& bytes) {
        return {reinterpret_cast<const char*>(bytes.board.data()), kBoardSize};
    }
    static BoardBytes in(const Plain& plain) {
        const std::string_view bytes = plain;
        if (bytes.size() != kBoardSize) throw Error("a board is 50 numbers");
        BoardBytes found{};
        std::ranges::copy(bytes, found.board.begin());
        return found;
    }
};

template <>
struct Crossing<Position> {
    using Plain = pybind11::bytes;
    static Plain out(const Position& position) { return Crossing<BoardBytes>::out({position.board()}); }
    static Position in(const Plain& plain) { return Position::checked(Crossing<BoardBytes>::in(plain).board); }
};

template <>
struct Crossing<Play> {
    using Plain = std::uint64_t;
    static Plain out(Play play) { return play.packed; }
    static Play in(Plain plain) { return {plain}; }
};

template <>
struct Crossing<Roll> {
    using Plain = std::pair<int, int>;
    static Plain out(Roll roll) { return {roll.high, roll.low}; }
    static Roll in(Plain plain) { return Roll::checked(plain.first, plain.second); }
};

template <>
struct Crossing<Step> {
    using Plain = std::pair<int, int>;
    static Plain out(Step step) { return {step.from, step.to}; }
    static Step in(Plain plain) {
        const auto [from, to] = plain;
        if (std::min(from, to) < kOff || std::max(from, to) > kBar) throw Error("a step's places are 0 to 25");
        return {from, to};
    }
};

template <>
struct Crossing<DieStep> {
    using Plain = std::tuple<int, int, int>;
    static Plain out(DieStep step) { return {step.from, step.to, step.die}; }
    static DieStep in(const Plain& plain) {
        const auto [from, to, die] = plain;
        return {from, to, die};
    }
};

template <>
struct Crossing<Estimate> {
    using Plain = std::pair<double, double>;
    static Plain out(Estimate estimate) { return {estimate.mean, estimate.standard_error}; }
    static Estimate in(Plain plain) { return {plain.first, plain.second}; }
};

template <>
struct Crossing<Chances> {
    using Plain = std::tuple<double, double, double, double, double>;
    static Plain out(const Chances& chances) {
        return {chances.win, chances.win_gammon, chances.win_backgammon, chances.lose_gammon, chances.lose_backgammon};
    }
    static Chances in(const Plain& plain) {
        const auto [win, win_gammon, win_backgammon, lose_gammon, lose_backgammon] = plain;
        return {win, win_gammon, win_backgammon, lose_gammon, lose_backgammon};
    }
};

/// A hint has many plays, and a tuple for each costs far less than an object with properties. It only crosses outwards.
template <>
struct Crossing<HintedPlay> {
    using Plain = std::tuple<Chances, double, double, std::optional<double>, int, Play>;
    static Plain out(const HintedPlay& found) {
        return {found.chances, found.equity, found.cubeless_equity, found.match_winning_chance,
                found.depth,   found.play};
    }
};

/// A caster for pybind11 that goes through the type's Crossing.
template <typename Type>
struct CrossingCaster {
    using Plain = typename Crossing<Type>::Plain;
    using PlainCaster = pybind11::detail::make_caster<Plain>;
    template <typename Wanted>
    using cast_op_type = pybind11::detail::movable_cast_op_type<Wanted>;
    static constexpr auto name = PlainCaster::name;

    Type value{};

    explicit operator Type*() { return &value; }
    explicit operator Type&() { return value; }
    explicit operator Type&&() && { return std::move(value); }

    bool load(pybind11::handle source, bool converts) {
        PlainCaster plain;
        if (!plain.load(source, converts)) return false;
        value = Crossing<Type>::in(pybind11::detail::cast_op<Plain>(plain));
        return true;
    }

    static pybind11::handle cast(const Type& source, pybind11::return_value_policy policy, pybind11::handle parent) {
        return PlainCaster::cast(Crossing<Type>::out(source), policy, parent);
    }
};

template <typename Type>
concept Crosses = requires { typename Crossing<Type>::Plain; };

}  // namespace nardy::bindings

namespace pybind11::detail {

template <nardy::bindings::Crosses Type>
class type_caster<Type> : public nardy::bindings::CrossingCaster<Type> {};

}  // namespace pybind11::detail

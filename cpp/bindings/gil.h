#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <thread>
#include <utility>

// While Python exits, it ends any other thread that asks for the GIL, by unwinding its stack. That would abort the
// process from inside our frames, so here such a thread sleeps for good instead, as it does from Python 3.14 on.
namespace nardy::bindings {

namespace py = pybind11;

template <typename Work>
void sleep_if_ended(Work work) {
    struct Guard {
        bool is_ended = true;

        ~Guard() {
            while (is_ended) std::this_thread::sleep_for(std::chrono::hours(1));
        }
    } guard;
    try {
        work();
    } catch (const std::exception&) {
        guard.is_ended = false;
        throw;
    }
    guard.is_ended = false;
}

/// What this thread put aside when it released the GIL, or null.
inline thread_local PyThreadState* released_state = nullptr;

void retake_gil(PyThreadState* state);

template <typename Work>
auto released(Work work) {
    struct Released {
        Released() { released_state = PyEval_SaveThread(); }
        ~Released() { retake_gil(std::exchange(released_state, nullptr)); }
    } const without_gil;
    return work();
}

/// For callbacks on a thread that came from Python, whether or not it is inside `released`.
template <typename Work>
void with_gil(Work work) {
    struct Held {
        PyThreadState* state = std::exchange(released_state, nullptr);

        Held() {
            if (state != nullptr) retake_gil(state);
        }
        ~Held() {
            if (state != nullptr) released_state = PyEval_SaveThread();
        }
    } const held;
    sleep_if_ended(work);
}

/// For callbacks from work inside `released`, which may be on the core's own threads.
template <typename Work>
void with_gil_on_any_thread(Work work) {
    if (released_state != nullptr) return with_gil(work);
    while (Py_IsInitialized() == 0) std::this_thread::sleep_for(std::chrono::hours(1));
    sleep_if_ended([&] {
        const py::gil_scoped_acquire acquired;
        sleep_if_ended(work);
    });
}

}  // namespace nardy::bindings

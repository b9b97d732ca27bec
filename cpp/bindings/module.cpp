#include <utility>

#include "base/error.h"
#include "bindings/bindings.h"

namespace nardy::bindings {

namespace {

thread_local py::handle this_threads_check;

py::object watched(const py::function& work, const py::function& check) {
    const py::handle outer = std::exchange(this_threads_check, check);
    struct Restorer {
        py::handle outer;

        ~Restorer() { this_threads_check = outer; }
    } const restorer{outer};
    py::object result;
    sleep_if_ended([&] { result = work(); });
    return result;
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
        py::set_error(py::module_::import("nardy.errors").attr("NardyError"), error.what());
    }
}

}  // namespace

// Not inlined, as a destructor's `noexcept` could abort before the guard is reached.
PYBIND11_NOINLINE void retake_gil(PyThreadState* state) {
    sleep_if_ended([&] { PyEval_RestoreThread(state); });
}

void check_signals() {
    with_gil([] {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        if (this_threads_check) this_threads_check();
    });
}

Progress to_progress(py::handle progress) {
    return [progress](std::size_t done) {
        with_gil([&] {
            check_signals();
            progress(done);
        });
    };
}

}  // namespace nardy::bindings

PYBIND11_MODULE(_core, module, pybind11::mod_gil_not_used()) {
    using namespace nardy::bindings;
    py::register_local_exception_translator(&translate);
    module.attr("VERSION") = NARDY_RELEASE;
    module.def("watched", &watched);
    module.def("check_watch", &check_signals);
    bind_board(module);
    bind_stakes(module);
    bind_diagram(module);
    bind_model(module);
    bind_many(module);
    bind_games(module);
    bind_rollout(module);
    bind_training(module);
    bind_cuda(module);
}

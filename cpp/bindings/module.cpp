#include "base/error.h"
#include "bindings/bindings.h"

namespace nardy::bindings {

void check_signals() {
    const py::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

Progress to_progress(py::handle progress) {
    return [progress](std::size_t done) {
        const py::gil_scoped_acquire acquired;
        check_signals();
        progress(done);
    };
}

namespace {

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
        py::set_error(py::module_::import("nardy.errors").attr("NardyError"), error.what());
    }
}

}  // namespace
}  // namespace nardy::bindings

PYBIND11_MODULE(_core, module, pybind11::mod_gil_not_used()) {
    using namespace nardy::bindings;
    py::register_local_exception_translator(&translate);
    module.attr("VERSION") = NARDY_RELEASE;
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

// How a kernel that has released the GIL gives way to Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>

// Runs Python's signal handlers, and throws what they raise. Kernels take this as a plain
// `void (*)()` and call it every few milliseconds of work.
inline void give_way_to_signals() {
    nanobind::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

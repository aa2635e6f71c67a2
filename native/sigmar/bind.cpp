#include <nanobind/nanobind.h>

void bind_sigmar(nanobind::module_&) {}

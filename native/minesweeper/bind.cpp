#include <nanobind/nanobind.h>

void bind_minesweeper(nanobind::module_&) {}

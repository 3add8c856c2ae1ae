// SPDX-License-Identifier: MIT
// With C++'s compiler, mpi.h brings in the C++ bindings, and their library.
#include "tour.c" // NOLINT(bugprone-suspicious-include)

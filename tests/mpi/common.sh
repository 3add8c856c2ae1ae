# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the tests with real launchers share. MPI is "mpich" or "openmpi":
#
#	mpi_build mpich ring.c
#	run pfmon record --mpi -- $(mpi_launcher mpich 2) "$program"
#	run $(mpi_launcher mpich 2) pfmon record --mpi -- "$program"

mpi_tests=$(cd "$(dirname "$0")/../mpi" && pwd)

# shellcheck source=tests/tap.sh
. "$mpi_tests/../tap.sh"
# shellcheck source=tests/mpi/launcher.sh
. "$mpi_tests/launcher.sh"

mpi_build_directory=$(dirname "$(command -v pfmon)")
export PYTHONPATH="$mpi_build_directory/python" PYTHONDONTWRITEBYTECODE=1

# need_mpi MPI
need_mpi() {
	command -v "mpiexec.$1" >/dev/null || skip "$1 is not installed; run scripts/setup test"
}

# Debian's is built for Open MPI, and for /usr/bin/python3.
need_mpi4py() {
	need_mpi openmpi
	/usr/bin/python3 -c 'import mpi4py' 2>/dev/null || skip "python3-mpi4py is not installed"
}

# mpi_build MPI SOURCE [FLAG]...: sets $program. SOURCE is a file of programs/, and may use
# libpmu. A program is kept in the build directory until its sources or its flags change.
mpi_build() {
	need_mpi "$1"
	mpi_compiler=$(mpi_compiler_of "$2").$1
	mpi_source=$mpi_tests/programs/$2
	program=$mpi_build_directory/tests/mpi/$1/$(echo "$*" | cksum | cut -d' ' -f1)/${2%.*}
	shift 2
	[ -x "$program" ] && [ -z "$(find "$mpi_source" "$mpi_tests/programs" -newer "$program" \
		\( -path "$mpi_source" -o -name '*.h' \))" ] && return
	mkdir -p "${program%/*}"
	"$mpi_compiler" -g -O0 -w -pthread -I"$mpi_tests/../../include" "$mpi_source" "$@" \
		-o "$program.$$" -Wl,--as-needed,-rpath,"$mpi_build_directory" \
		-L"$mpi_build_directory" -lpmu || fail "cannot build $mpi_source"
	mv "$program.$$" "$program"
}

mpi_compiler_of() {
	case $1 in
	*.c) echo mpicc ;;
	*.cc | *.cpp) echo mpicxx ;;
	*) echo mpifort ;;
	esac
}

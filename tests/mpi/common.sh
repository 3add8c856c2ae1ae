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

# mpi_build MPI SOURCE [FLAG]...: sets $program. SOURCE is a file of programs/ or a directory
# of C files, and may use libpmu. A program is kept in the build directory until its flags or
# any of the sources change.
mpi_build() {
	need_mpi "$1"
	mpi_compiler=$(mpi_compiler_of "$2").$1
	mpi_source=$mpi_tests/programs/$2
	mpi_objects=$mpi_build_directory/tests/mpi/$1
	program=$mpi_objects/$(echo "$*" | cksum | cut -d' ' -f1)/${2%.*}
	shift 2
	mpi_is_current "$program" && return
	if [ -d "$mpi_source" ]; then
		set -- "$mpi_source"/*.c -D_GNU_SOURCE -rdynamic "$@"
	else
		set -- "$mpi_source" "$@"
	fi
	if [ "${mpi_objects##*/}" = mpich ]; then
		mpi_is_current "$mpi_objects/yield.o" ||
			mpi_compile "$mpi_objects/yield.o" cc -c "$mpi_tests/programs/yield.c"
		set -- "$@" "$mpi_objects/yield.o"
	fi
	mpi_compile "$program" "$mpi_compiler" -g1 -O0 -w -pthread -I"$mpi_tests/../../include" "$@" \
		-Wl,--as-needed,-rpath,"$mpi_build_directory" -L"$mpi_build_directory" -lpmu
}

mpi_is_current() {
	[ -e "$1" ] && [ -z "$(find "$mpi_tests/programs" -newer "$1")" ]
}

# mpi_compile TARGET COMMAND...: another test may be making it too.
mpi_compile() {
	mpi_target=$1
	shift
	mkdir -p "${mpi_target%/*}"
	"$@" -o "$mpi_target.$$" || fail "cannot build $mpi_target"
	mv "$mpi_target.$$" "$mpi_target"
}

mpi_compiler_of() {
	case $1 in
	*.cc) echo mpicxx ;;
	*.F90) echo mpifort ;;
	*) echo mpicc ;;
	esac
}

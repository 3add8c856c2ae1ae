# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Starts small MPI jobs on this machine alone: as any user, with more ranks than CPUs,
# and over shared memory and loopback only.

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm,pt2pt
# After a rank has died, the launcher would sleep for a second between its signals.
export OMPI_MCA_odls_base_sigkill_timeout=0
# Containers forbid one process to read another's memory.
export OMPI_MCA_btl_vader_single_copy_mechanism=none

export HYDRA_LAUNCHER=fork HYDRA_IFACE=lo UCX_TLS=self,posix

# Looking for graphics cards and the like takes longer than these jobs do.
export HWLOC_COMPONENTS=-gl,-opencl,-pci,-linuxio HWLOC_PLUGINS_PATH=/dev/null

# mpi_launcher MPI RANKS: prints a command, whose words have no spaces. Its time limit
# is for a job that hangs, as ranks spin while they wait.
mpi_launcher() {
	echo "timeout -k 10 ${MPI_TIME_LIMIT:-180} mpiexec.$1 -n $2"
}

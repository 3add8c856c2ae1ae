#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2046,SC2086
#
# Where pfmon stands in a job, which files the ranks write, and how they end.
#
# Machines: host

# shellcheck source=tests/mpi/common.sh
. "$(dirname "$0")/common.sh"

expect_files() {
	expect_eq "$(echo pfmon.data*)" "$*"
}

# expect_barriers FILE RANKS: exactly these ranks made three.
expect_barriers() {
	expect_eq "$(pfmon report "$1" --view=mpi --format=csv 2>notes |
		sed -n 's/,MPI_Barrier,3,.*//p' | xargs)" "$2" "the ranks in $1"
}

await_recorders() {
	for file in pfmon.data.rank*; do
		flock "$file" true
	done
}

test_outside_inside_and_through_a_script() {
	printf '#!/bin/sh\ncd /\n"$@"\nexit\n' >wrapper
	chmod +x wrapper
	for mpi in mpich openmpi; do
		mpi_build $mpi endings.c
		run pfmon record --mpi -o "it's out" -- $(mpi_launcher $mpi 2) ./wrapper "$program"
		expect_status 0
		expect_eq "$(cat stderr)" "pfmon: wrote 2 ranks to it's out.rank*"
		expect_barriers "it's out" '0 1'
		run $(mpi_launcher $mpi 2) pfmon record --mpi -o in -- ./wrapper "$program"
		expect_status 0
		expect_eq "$(wc -l <stderr)" 1
		expect_barriers in '0 1'
		rm it* in*
	done
}

test_each_rank_watches_its_own_memory() {
	mpi_build mpich endings.c
	run pfmon record --mpi --mem-source=first-touch -- $(mpi_launcher mpich 2) "$program"
	expect_status 0
	expect_barriers pfmon.data '0 1'
	for rank in 0 1; do
		pfmon report pfmon.data.rank$rank --view=mem --format=json >report.json 2>notes || :
		expect_json report.json '[.rows[].touched_pages] | add > 100'
	done
}

test_no_launcher() {
	mpi_build mpich endings.c
	run pfmon record --mpi -- "$program"
	expect_status 0
	expect_barriers pfmon.data 0
}

test_children_and_spawned_ranks_leave_their_parents_recording_alone() {
	mpi_build openmpi endings.c
	export OMPI_MCA_btl=self,tcp
	run timeout -k 10 180 pfmon record --mpi -- "$program" spawn
	expect_status 0
	spawned=$(sed -n 's/.*spawned ranks are a recording of their own: //p' stderr)
	flock "$spawned.rank0" true
	expect_files pfmon.data "${spawned##*/}.rank0"
	expect_barriers pfmon.data 0
	expect_barriers "$spawned" 0
}

test_ranks_that_reach_hydra_through_a_port_are_found() {
	need_mpi mpich
	run pfmon record --mpi -- $(mpi_launcher mpich 2) -pmi-port true
	expect_files pfmon.data pfmon.data.rank0 pfmon.data.rank1
}

# The stand-in for ssh starts the daemon here, with none of the caller's environment.
test_open_mpi_takes_the_recorder_to_another_machine() {
	need_mpi openmpi
	printf '#!/bin/sh\nshift\nexec env -i PATH="$PATH" HOME="$PWD" %s sh -c "$*"\n' \
		"$(env | grep -E '^(OMPI_ALLOW|HWLOC_)' | xargs)" >remote
	chmod +x remote
	run env MINE=kept pfmon record --mpi -- $(mpi_launcher openmpi 1) --mca plm rsh \
		--mca plm_rsh_agent "$PWD/remote" --host 127.0.0.2 -x MINE \
		sh -c 'echo "$MINE ${PYTHONPATH:-bare}"'
	expect_eq "$(cat stdout)" "kept bare"
	expect_files pfmon.data pfmon.data.rank0
}

test_samples_and_events_reach_each_rank() {
	mpi_build mpich endings.c
	run pfmon record --mpi -g -e page-faults:u -c 20 -- $(mpi_launcher mpich 2) "$program"
	expect_status 0
	expect_barriers pfmon.data '0 1'
	run pfmon report pfmon.data.rank1 --view=profile --format=json
	expect_json stdout '[.rows[].samples] | add > 5'
}

test_earlier_jobs_are_kept_whole_and_apart() {
	for mpi in mpich openmpi; do
		need_mpi $mpi
		run pfmon record --mpi -- $(mpi_launcher $mpi 3) true
		run $(mpi_launcher $mpi 2) pfmon record --mpi -- true
		run $(mpi_launcher $mpi 1) pfmon record --mpi -- true
		expect_match stderr 'the earlier recording is now pfmon.data.old.2$'
		run pfmon record --mpi -- ./absent
		expect_status 127
		expect_files pfmon.data.old.1 pfmon.data.old.1.rank0 pfmon.data.old.1.rank1 \
			pfmon.data.old.1.rank2 pfmon.data.old.2.rank0 pfmon.data.old.2.rank1 \
			pfmon.data.rank0
		rm pfmon.data*
	done
}

test_slurm_tasks_are_ranks_and_a_batch_script_is_not() {
	need_mpi mpich
	export SLURM_JOB_ID=7 SLURM_PROCID=0
	run pfmon -o counts true
	expect_match counts task-clock
	run pfmon record --mpi -- sh -c 'for rank in 0 2; do
		SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$rank env true; done'
	expect_files pfmon.data pfmon.data.rank0 pfmon.data.rank2
	expect_match stderr 'rank 1 left no file'
}

test_a_rank_keeps_its_name_input_status_and_signal() {
	need_mpi mpich
	echo 'echo "$0"; exit 3' >input
	run pfmon record --mpi -- env PMI_RANK=0 sh <input
	expect_status 3
	expect_eq "$(cat stdout)" sh
	run env PMI_RANK=0 python3 -c 'import subprocess
print(subprocess.call(["pfmon", "record", "--mpi", "sh", "-c", "kill -USR1 $$"]))'
	expect_eq "$(cat stdout)" -10
}

test_a_signal_to_the_rank_reaches_the_program() {
	need_mpi mpich
	mkfifo ready
	PMI_RANK=0 pfmon record --mpi -- \
		sh -c 'trap "exit 9" TERM; echo >ready; while :; do sleep 0.05; done' 2>stderr &
	read -r _ <ready
	kill $!
	run wait $!
	expect_status 9
}

test_a_job_that_ends_badly_is_readable() {
	for mpi in mpich openmpi; do
		mpi_build $mpi endings.c
		for ending in abort crash kill; do
			run $(mpi_launcher $mpi 1) "$program" $ending
			bare=$status
			run $(mpi_launcher $mpi 1) pfmon record --mpi -- "$program" $ending
			expect_status "$bare"
			await_recorders
			expect_barriers pfmon.data 0
		done
	done
}

test_no_mpi_call_is_reported() {
	need_mpi mpich
	run pfmon record --mpi -- true
	expect_status 0
	expect_match stderr 'the command logged no MPI call.*statically linked'
	run pfmon record --mpi -- $(mpi_launcher mpich 2) true
	expect_match stderr 'rank 1 logged no MPI call'
}

test_the_other_mpis_launcher_is_reported() {
	need_mpi openmpi
	mpi_build mpich endings.c
	run pfmon record --mpi -- $(mpi_launcher openmpi 2) "$program"
	expect_status 0
	expect_match stderr 'each of the 2 processes is rank 0 of 1'
}

test_options_that_cannot_work() {
	for options in '-o -' '-o %r' '-p 1' --system-wide; do
		run pfmon record --mpi $options -- touch ran
		expect_status 125
		expect_match stderr 'rank|--mpi'
	done
	[ ! -e ran ] || fail "the command ran"
}

test_a_python_script_logs_itself() {
	need_mpi4py
	cat >script.py <<-'END'
		import pmu
		pmu.log_mpi()
		from mpi4py import MPI
		for _ in range(3):
		    with pmu.region("step"):
		        MPI.COMM_WORLD.Barrier()
		print("once")
	END
	run $(mpi_launcher openmpi 2) /usr/bin/python3 script.py
	expect_status 0
	expect_eq "$(grep -o once stdout | wc -l)" 2
	expect_barriers pfmon.data '0 1'
	run pfmon report --view=regions --format=json
	expect_json stdout '[.rows[] | select(.region == "step").calls] | add == 6'
	run /usr/bin/python3 - <script.py
	expect_match stderr 'RuntimeError.*must be in a file'
}

test_counting_keeps_ranks_apart() {
	need_mpi mpich
	launcher=$(mpi_launcher mpich 3)
	run $launcher pfmon -e page-faults:u,minor-faults:u true
	expect_eq "$(sed 's/.*# rank //' stderr | uniq -c | sort -k2 | xargs)" "2 0 2 1 2 2"
	run $launcher pfmon --format=csv -e page-faults:u true
	expect_match stderr '^event,.*,rank$'
	expect_match stderr '^page-faults:u,.*,2$'
	run $launcher pfmon stat -x, -e page-faults:u true
	expect_eq "$(cut -d, -f1 stderr | sort | xargs)" "rank0 rank1 rank2"
	run $launcher pfmon stat -j -e page-faults:u true
	expect_eq "$(jq .rank stderr | sort | xargs)" "0 1 2"
	run $launcher pfmon stat -o counts true
	run $launcher pfmon record true
	expect_eq "$(echo counts*)" "counts.rank0 counts.rank1 counts.rank2"
	expect_files pfmon.data.rank0 pfmon.data.rank1 pfmon.data.rank2
}

run_tests "$@"

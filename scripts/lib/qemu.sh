# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The emulated machine. Its shape comes from the options of scripts/vm, and what
# it writes lands in $run_dir:
#
#   console          the kernel's log
#   stdout, stderr   the command's
#   report           how it went, from the guest's init
#   gcov             for tests/coverage, an archive of the lines' counts

qemu_args=()

qemu_describe_machine() {
	local model=${cpu:-$qemu_default_cpu} memory=1024

	[[ $model != max ]] || model=$qemu_max_cpu
	[[ $kernel != debug ]] || memory=2048
	qemu_args=(-nodefaults -no-user-config -display none -no-reboot -accel tcg
		   -machine "$qemu_machine" -cpu "$model" -smp "$cpus" -m "$memory")
	! $numa || qemu_add_numa_nodes $((memory / 2))
	! $mixed || qemu_add_core_types
}

# qemu_add_numa_nodes MEGABYTES-EACH
qemu_add_numa_nodes() {
	local half=$((cpus / 2))

	qemu_args+=(-object "memory-backend-ram,id=ram0,size=$1M"
		    -object "memory-backend-ram,id=ram1,size=$1M"
		    -numa "node,memdev=ram0,cpus=0-$((half - 1))"
		    -numa "node,memdev=ram1,cpus=$half-$((cpus - 1))")
}

qemu_add_core_types() {
	quietly QEMU "$qemu" "${qemu_args[@]}" -machine "dumpdtb=$run_dir/plain.dtb"
	dtc -q -I dtb -O dts "$run_dir/plain.dtb" | arch_mixed_device_tree |
		dtc -q -I dts -O dtb -o "$run_dir/mixed.dtb"
	qemu_args+=(-dtb "$run_dir/mixed.dtb")
}

# qemu_add_kernel IMAGE INITRAMFS
qemu_add_kernel() {
	# The crypto self-tests would go on running beside the command.
	local line="console=$kernel_console loglevel=5 oops=panic panic=-1 cryptomgr.notests"

	# RCU's callbacks keep idle CPUs ticking, and icount adds their work to the busy one's.
	! $icount || ((cpus == 1)) || line+=" rcu_nocbs=all rcutree.enable_rcu_lazy=0"
	qemu_args+=(-kernel "$1" -initrd "$2" -append "$line")
}

# Plain files, because QEMU drops what a full pipe has not taken when the guest powers off.
qemu_add_ports() {
	local port ports=(stdout stderr report)

	! $gcov || ports+=(gcov)
	qemu_args+=(-device "$qemu_serial_bus")
	for port in "${ports[@]}"; do
		: >"$run_dir/$port"
		qemu_args+=(-chardev "file,id=$port,path=$run_dir/$port,append=on"
			    -device "virtserialport,chardev=$port,name=$port")
	done
}

# Sets $qemu_status, which is 124 or 137 after a time-out.
qemu_run_command() {
	# With sleep=off, an idle guest skips ahead to its next timer.
	! $icount || qemu_args+=(-icount "shift=0,sleep=off")
	timeout --foreground --kill-after=5 "$timeout" \
		"$qemu" "${qemu_args[@]}" -serial "file:$run_dir/console" \
		</dev/null >"$run_dir/qemu.log" 2>&1 &
	qemu_pid=$!

	tail -c +1 -f -s 0.05 --pid="$qemu_pid" "$run_dir/stdout" &
	tail -c +1 -f -s 0.05 --pid="$qemu_pid" "$run_dir/stderr" >&2 &
	qemu_status=0
	wait "$qemu_pid" || qemu_status=$?
	qemu_pid=
	wait
}

qemu_run_shell() {
	! $icount || qemu_args+=(-icount shift=0)
	qemu_status=0
	"$qemu" "${qemu_args[@]}" -serial chardev:console \
		-chardev "stdio,id=console,mux=on,signal=off,logfile=$run_dir/console" \
		2>"$run_dir/qemu.log" || qemu_status=$?
}

qemu_stop() {
	[[ -z ${qemu_pid:-} ]] || kill "$qemu_pid" 2>/dev/null || true
	wait
}

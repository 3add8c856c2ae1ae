# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# All that differs between the guests' architectures.

# arch_select NAME
arch_select() {
	arch=$1
	case $arch in
	arm64) arch_select_arm64 ;;
	x86_64) arch_select_x86_64 ;;
	*) die "unknown architecture '$arch'; choose from: arm64 x86_64" ;;
	esac
}

arch_select_arm64() {
	debian_arch=arm64
	triplet=aarch64-linux-gnu
	dynamic_loader=/lib/ld-linux-aarch64.so.1

	kernel_arch=arm64
	kernel_image=arch/arm64/boot/Image
	kernel_console=ttyAMA0
	# In loading order. They carry the command's output to the host.
	transport_modules=(virtio_ring virtio virtio_mmio virtio_console)

	qemu="qemu-system-aarch64"
	qemu_machine=virt,gic-version=3
	qemu_default_cpu=cortex-a72
	# The architected algorithm for pointer authentication is very slow to emulate.
	qemu_max_cpu=max,pauth-impdef=on
	qemu_serial_bus=virtio-serial-device
}

# The emulator has no PMU for it.
arch_select_x86_64() {
	debian_arch=amd64
	triplet=x86_64-linux-gnu
	dynamic_loader=/lib64/ld-linux-x86-64.so.2

	kernel_arch=x86_64
	kernel_image=arch/x86/boot/bzImage
	kernel_console=ttyS0
	transport_modules=(virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci
			   virtio_console)

	qemu="qemu-system-x86_64"
	qemu_machine=q35
	qemu_default_cpu=qemu64
	qemu_max_cpu=max
	qemu_serial_bus=virtio-serial-pci
}

# arch_mixed_device_tree: turns QEMU's tree into one with two PMUs. The cores stay
# identical, but the kernel tells core types apart by their PMU.
arch_mixed_device_tree() {
	# Partitioning a per-CPU interrupt takes a fourth cell in every specifier.
	sed -E -e '/^\tpmu \{/,/^\t\};/d' \
		-e '/\binterrupts = /s/(0x\w+ ?){3}/& 0 /g' \
		-e '/\binterrupt-map = /s/(0x\w+ ?){10}/& 0 /g'
	cat "$top/scripts/guest/mixed-$arch.dtsi"
}

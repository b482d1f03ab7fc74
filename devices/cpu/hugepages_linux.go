package cpu

import "golang.org/x/sys/unix"

// adviseHugePages cuts the page faults and TLB misses of a large block. A refusal only costs speed.
func adviseHugePages(block []byte) {
	if len(block) >= 2<<20 {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	}
}

package memory

import (
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePageBytes = 2 << 20

// mapPages returns a mapping and, within it, the bytes asked for, starting on a huge page.
func mapPages(bytes int) (mapping, usable []byte, err error) {
	mapping, err = unix.Mmap(-1, 0, bytes+hugePageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, err
	}
	skip := int(-uintptr(unsafe.Pointer(&mapping[0])) % hugePageBytes)
	usable = mapping[skip : skip+bytes : skip+bytes]
	_ = unix.Madvise(usable, unix.MADV_HUGEPAGE) // without huge pages the search is only slower
	return mapping, usable, nil
}

// releasePages gives the pages of a block back to the system, though it stays mapped. It reports whether it could.
func releasePages(block []byte) bool { return unix.Madvise(block, unix.MADV_DONTNEED) == nil }

func unmapPages(mapping []byte) { _ = unix.Munmap(mapping) }

// The columns of /proc/self/statm, which count pages.
const (
	sizeColumn     = 0
	residentColumn = 1
	dataColumn     = 5
)

// statmBytes reads one of those columns.
func statmBytes(column int) (uint64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	pages, err := strconv.ParseUint(strings.Fields(string(statm))[column], 10, 64)
	return pages * uint64(os.Getpagesize()), err
}

// residentBytes returns 0 where /proc is not mounted, which leaves the searches to their own counts.
func residentBytes() int64 {
	resident, _ := statmBytes(residentColumn)
	return int64(resident)
}

// fromProcessLimits returns the room that "ulimit -v" and "ulimit -d" leave.
func fromProcessLimits() (uint64, error) {
	room := uint64(1 << 62)
	for resource, column := range map[int]int{unix.RLIMIT_AS: sizeColumn, unix.RLIMIT_DATA: dataColumn} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return 0, err
		}
		used, err := statmBytes(column)
		if err != nil {
			return 0, err
		}
		// Half is left for the address space that Go's heap reserves ahead of use.
		room = min(room, (limit.Cur-min(limit.Cur, used))/2+1)
	}
	return room, nil
}

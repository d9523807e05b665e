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

func unmapPages(mapping []byte) { _ = unix.Munmap(mapping) }

// fromProcessLimits returns the room that "ulimit -v" and "ulimit -d" leave.
func fromProcessLimits() (uint64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	const sizeColumn, dataColumn = 0, 5
	room, columns := uint64(1<<62), strings.Fields(string(statm))
	for resource, column := range map[int]int{unix.RLIMIT_AS: sizeColumn, unix.RLIMIT_DATA: dataColumn} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return 0, err
		}
		pages, err := strconv.ParseUint(columns[column], 10, 64)
		if err != nil {
			return 0, err
		}
		// Half is left for the address space that Go's heap reserves ahead of use.
		room = min(room, (limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))/2+1)
	}
	return room, nil
}

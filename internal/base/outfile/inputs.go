package outfile

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// inputs are the files that this process must not change. They belong to the process, and not to a caller,
// so that no package can write a file without heeding them. Only a main package adds to them.
var inputs struct {
	sync.Mutex
	files []input
}

type input struct {
	name string
	info fs.FileInfo
}

// Protect makes every later write to one of these files fail, under whatever name or link it is reached.
// It passes over a path that names no regular file.
func Protect(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			protect(path, info)
		}
	}
}

// ProtectOpen is Protect for a file that is open, such as standard input.
func ProtectOpen(file *os.File) {
	if info, err := file.Stat(); err == nil {
		protect(file.Name(), info)
	}
}

func protect(name string, info fs.FileInfo) {
	if !info.Mode().IsRegular() {
		return
	}
	inputs.Lock()
	defer inputs.Unlock()
	inputs.files = append(inputs.files, input{name, info})
}

// refuseInput fails if the file is a protected one.
func refuseInput(info fs.FileInfo) error {
	inputs.Lock()
	defer inputs.Unlock()
	for _, in := range inputs.files {
		if os.SameFile(in.info, info) {
			return fmt.Errorf("that would replace %s, which this run reads", in.name)
		}
	}
	return nil
}

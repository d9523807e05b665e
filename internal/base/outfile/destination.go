package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// destination is what a path stands for, once its links are followed. It is neither a folder nor an input.
type destination struct {
	kind       kind
	path       string // of a plain file or a device
	descriptor int
}

type kind int

const (
	plainFile      kind = iota // a regular file, or one that is still to be made
	device                     // or a named pipe: a rename would put a file in its place
	openDescriptor             // of this process: whoever opened it chose where writing goes on
)

// maxLinks is the longest chain of symbolic links, as in Linux.
const maxLinks = 40

// descriptorPath matches where /dev/stdout and its like lead, on the BSDs and on Linux.
var descriptorPath = regexp.MustCompile(`^(?:/dev|/proc/` + strconv.Itoa(os.Getpid()) + `(?:/task/\d+)?)/fd/(\d{1,9})$`)

func locate(path string) (destination, error) {
	info, err := os.Stat(path)
	exists := err == nil
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return destination{}, err
	case info.IsDir():
		return destination{}, errors.New("it is a folder")
	default:
		if err := refuseInput(info); err != nil {
			return destination{}, err
		}
	}
	target, err := followLinks(path)
	if match := descriptorPath.FindStringSubmatch(target); match != nil {
		if !exists {
			return destination{}, errors.New("that descriptor is not open")
		}
		number, err := strconv.Atoi(match[1])
		return destination{kind: openDescriptor, descriptor: number}, err
	}
	if exists && !info.Mode().IsRegular() {
		return destination{kind: device, path: path}, nil
	}
	return destination{kind: plainFile, path: target}, err
}

// followLinks is filepath.EvalSymlinks for a path whose last part need not exist. It stops at a descriptor,
// whose link only describes the file behind it.
func followLinks(path string) (string, error) {
	for range maxLinks {
		// Split keeps each "..", which after a link does not lead back to where the link is.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		isLink := err == nil
		if !isLink || descriptorPath.MatchString(path) {
			return path, nil
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// Package checkpoint keeps a computation's progress in files, so that another process can go on from it.
//
// A checkpoint is some columns, which only grow, and a record that says how much of each is good. The record is
// replaced in one step, after the columns are written, so being killed at any moment leaves the last one whole.
// Records and columns carry checksums: whatever a crash of the machine or a bad copy has harmed is never used.
package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// ErrDamaged says that a file is not as it was written.
var ErrDamaged = errors.New("it is damaged")

// The permissions of what is created, before the umask.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

// Folder holds the records and columns of one computation, or of a part of it. Where nothing is to be kept, a folder
// is nil, and so are its parts.
type Folder struct {
	*root
	name string // from the root down, with slashes
}

type root struct {
	path  string
	lock  *flock.Flock
	owner string // stands for the computation, and goes into each record's checksum
	tell  func(string)
	saves atomic.Int64
}

// Open creates a folder if need be, and keeps other processes out of it until it is closed.
// Tell is given what a user should know.
func Open(dir string, tell func(string)) (*Folder, error) {
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Clean(dir)+".lock", flock.SetPermissions(fileMode))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("another run is using %s", dir)
	}
	return &Folder{root: &root{path: dir, lock: lock, tell: tell}}, nil
}

// Close lets other processes in.
func (f *Folder) Close() {
	if f != nil {
		_ = f.lock.Unlock() // the end of the process unlocks it too
	}
}

// Claim gives the folder and its parts an owner. From then on, the records of any other count as damaged.
func (f *Folder) Claim(owner string) { f.owner = owner }

// Part returns a folder inside this one, which is created when something is written to it.
func (f *Folder) Part(name string) *Folder {
	if f == nil {
		return nil
	}
	return &Folder{root: f.root, name: path.Join(f.name, name)}
}

// Tell passes a message on to the user.
func (f *Folder) Tell(format string, args ...any) { f.tell(fmt.Sprintf(format, args...)) }

// String returns the folder's path.
func (f *Folder) String() string { return f.file("") }

func (f *Folder) file(name string) string {
	return filepath.Join(f.path, filepath.FromSlash(f.name), name)
}

// Names lists what lies in the folder.
func (f *Folder) Names() (names []string) {
	entries, _ := os.ReadDir(f.String()) // one that cannot be read holds nothing of use
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Keep removes all that lies in the folder, but for the named files.
func (f *Folder) Keep(names ...string) error {
	var err error
	for _, name := range f.Names() {
		if !slices.Contains(names, name) {
			err = errors.Join(err, os.RemoveAll(f.file(name)))
		}
	}
	return err
}

// Save replaces a record with a value in JSON, under a line with its checksum.
func (f *Folder) Save(name string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.String(), folderMode); err != nil {
		return err
	}
	// A record is saved several times a second, and need not outlive the machine, so this waits for no disk.
	draft := f.file(name + ".new")
	if err := os.WriteFile(draft, append(f.checksumLine(name, body), body...), fileMode); err != nil {
		_ = os.Remove(draft) // it may never have been created
		return err
	}
	f.saves.Add(1)
	return os.Rename(draft, f.file(name))
}

// HasSaved reports whether a record was saved, in any part, since the folder was opened.
func (f *Folder) HasSaved() bool { return f.saves.Load() > 0 }

// Load reads a record. The error is fs.ErrNotExist if there is none, and ErrDamaged if it was changed or moved.
func (f *Folder) Load(name string, into any) error {
	content, err := os.ReadFile(f.file(name))
	if err != nil {
		return err
	}
	_, body, _ := bytes.Cut(content, []byte("\n"))
	if !bytes.HasPrefix(content, f.checksumLine(name, body)) || json.Unmarshal(body, into) != nil {
		return ErrDamaged
	}
	return nil
}

func (f *Folder) checksumLine(name string, body []byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", f.owner, path.Join(f.name, name), body))
	return append(hex.AppendEncode(nil, sum[:]), '\n')
}

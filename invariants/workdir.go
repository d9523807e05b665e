package invariants

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A run's folder in the work directory has a record of whose it is, and a part for each instance. That part holds the
// instance's searches until it is decided, and from then on only its result.
const (
	ownerRecord  = "owner"
	resultRecord = "result"
)

var ownName = regexp.MustCompile(`^(owner|instance-\d+)$`)

// owner is digests of all that a checkpoint depends on. Workers and budgets change no result, so they are left out.
type owner struct{ Program, Specs, Options string }

// differsIn completes the sentence "it was made ...", or returns "".
func (o owner) differsIn(other owner) string {
	switch {
	case o.Program != other.Program:
		return "by another version of arrowcheck"
	case o.Specs != other.Specs:
		return "for another spec, or before the spec was changed"
	case o.Options != other.Options:
		return "with other options"
	}
	return ""
}

// programDigest tells builds apart even if they have one version number.
var programDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = program.Close() }()
	digest := sha256.New()
	_, err = io.Copy(digest, program)
	return fmt.Sprintf("%x", digest.Sum(nil)), err
})

func (s *sweep) owner() (owner, error) {
	program, err := programDigest()
	specs := sha256.New()
	options := sha256.New()
	write := func(to io.Writer, values ...any) { err = errors.Join(err, json.NewEncoder(to).Encode(values)) }
	write(options, s.options.NoSymmetry, s.options.KeepGoing, s.options.Stats)
	for i, t := range s.tasks {
		if i == 0 || t.config.Spec != s.tasks[i-1].config.Spec {
			for _, file := range filesOf(t.config.Spec) {
				write(specs, file.Name, file.Bundled, file.Text)
			}
		}
		write(options, t.blank, t.config.Graph.Names, t.config.Graph.Neighbors)
	}
	for _, spec := range s.report.Specs {
		write(options, spec.ScopeDigest)
	}
	return owner{program, fmt.Sprintf("%x", specs.Sum(nil)), fmt.Sprintf("%x", options.Sum(nil))}, err
}

// filesOf lists the files of a spec and of its services.
func filesOf(spec *ir.Spec) []*ir.File {
	files := slices.Clone(spec.Files)
	for _, property := range spec.Properties {
		if property.Service != nil {
			files = append(files, property.Service.Spec.Files...)
		}
	}
	return files
}

// openFolder is a variable for the tests, which have no disk to fill.
var openFolder = checkpoint.Open

// openWorkDir gives the sweep its folder, and removes any checkpoint there but this run's.
// Each shard has a folder of its own, so shards can share a work directory.
func (s *sweep) openWorkDir() error {
	mine, err := s.owner()
	if err != nil {
		return err
	}
	name := "arrowcheck-checkpoint"
	if shard := s.options.Shard; shard.Count > 1 {
		name += fmt.Sprintf("-%d-of-%d", shard.Index, shard.Count)
	}
	folder, err := openFolder(filepath.Join(s.options.WorkDir, name), s.notify)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		s.notify(fmt.Sprint("the run goes on without saving its progress: ", err))
		return nil
	}
	if err != nil {
		return err
	}
	s.folder = folder
	s.sideBySide = false // a search that is short of memory is to spill, and not to wait for its neighbours'

	// The folder may be a link to a place that holds other things too.
	names := folder.Names()
	others := slices.DeleteFunc(slices.Clone(names), ownName.MatchString)
	var theirs owner
	err = folder.Load(ownerRecord, &theirs)
	switch difference := mine.differsIn(theirs); {
	case err != nil && len(names) > len(others):
		folder.Tell("the checkpoint in %s is not used, because it is damaged; the run starts again", folder)
	case err == nil && difference != "":
		folder.Tell("the checkpoint in %s is not used, because it was made %s; the run starts again", folder, difference)
	}
	if theirs != mine {
		err = folder.Keep(others...)
		if err == nil {
			err = folder.Save(ownerRecord, mine)
		}
	}
	if err != nil {
		folder.Tell("the run goes on without saving its progress: %v", err)
		s.closeWorkDir()
		return nil
	}
	folder.Claim(fmt.Sprint(mine))
	return nil
}

// leaveWorkDir warns if repeating the command would never bring the run to its end.
func (s *sweep) leaveWorkDir(ctx context.Context) {
	if s.folder != nil && ctx.Err() != nil && s.report.Stopped != "" && !s.folder.HasSaved() {
		s.folder.Tell("this run ended before it had anything new to save; the next one needs a larger budget")
	}
	s.closeWorkDir()
}

func (s *sweep) closeWorkDir() {
	s.folder.Close()
	s.folder = nil
}

func (s *sweep) notify(message string) {
	if s.options.Notify != nil {
		s.progressMu.Lock()
		defer s.progressMu.Unlock()
		s.options.Notify(message)
	}
}

func (s *sweep) folderOf(t task) *checkpoint.Folder {
	return s.folder.Part(fmt.Sprint("instance-", t.position+1))
}

// savedResult is an instance that no budget kept from being decided.
type savedResult struct {
	Result    InstanceResult
	GaveUp    bool
	MaxStates int64 // a smaller budget might have given another result
}

// saveResult replaces an instance's searches with its result, unless a later run could get further with them.
func (s *sweep) saveResult(ctx context.Context, t task, result *InstanceResult, outcome *engine.Outcome) {
	if s.folder == nil || ctx.Err() != nil || outcome.CutShort {
		return
	}
	if limit := s.options.MaxStates; limit > 0 && max(result.States, result.SerialStates, result.ServiceStates) >= limit {
		return // a violation in the last level may be one of several
	}
	isOpen := func(p PropertyResult) bool {
		return p.Verdict == Unknown && p.Reason != engine.StoppedEarly || p.TraceLeftOut && p.Reason != tooManyTraces
	}
	endsRun := result.hasCounterexample() && !s.options.KeepGoing
	if slices.ContainsFunc(result.Properties, isOpen) || !result.Complete && !endsRun {
		return
	}
	folder := s.folderOf(t)
	err := folder.Save(resultRecord, savedResult{*result, outcome.GaveUp, s.options.MaxStates})
	if err == nil {
		err = folder.Keep(resultRecord)
	}
	if err != nil {
		folder.Tell("the result of an instance could not be saved: %v", err)
	}
}

// recall records the results that an earlier run saved, from the next instance on.
func (s *sweep) recall(ctx context.Context) {
	recalled := 0
	for s.folder != nil && !s.ended && len(s.report.Instances) < len(s.tasks) {
		folder := s.folderOf(s.tasks[len(s.report.Instances)])
		var saved savedResult
		err := folder.Load(resultRecord, &saved)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			folder.Tell("the result in %s is not used, because it is damaged; the instance is searched again", folder)
		}
		limit := s.options.MaxStates
		if err != nil || limit > 0 && (saved.MaxStates == 0 || limit < saved.MaxStates) {
			break
		}
		s.append(ctx, saved.Result, &engine.Outcome{GaveUp: saved.GaveUp})
		recalled++
	}
	if recalled > 0 {
		s.folder.Tell("the checkpoint has the results of %d of the %d instances", recalled, len(s.tasks))
	}
}

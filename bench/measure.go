//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// measure is one complete search.
type measure struct {
	tool                           string
	states, transitions, peakBytes int64
	seconds                        float64
}

func (m measure) time() string { return fmt.Sprintf("%.2f s", m.seconds) }

func (m measure) memory() string { return fmt.Sprintf("%.1f", float64(m.peakBytes)/float64(m.states)) }

// runner starts the checkers. After its first error it starts no more.
type runner struct {
	binary  string
	repeats int
	cpuTime bool
	err     error
}

func (r *runner) require(ok bool, format string, args ...any) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// output runs a program on two cores.
func (r *runner) output(program string, args ...string) ([]byte, *os.ProcessState) {
	if r.err != nil {
		return nil, nil
	}
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=2")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	r.require(err == nil, "%s: %v", cmd, err)
	return out, cmd.ProcessState
}

// inTurn runs each search once a round, so that all meet the same changes in the machine's speed, and returns the medians.
func (r *runner) inTurn(searches ...func() measure) (medians []measure) {
	runs := make([][]measure, len(searches))
	for range max(r.repeats, 1) {
		for i, search := range searches {
			runs[i] = append(runs[i], search())
		}
	}
	for _, list := range runs {
		slices.SortFunc(list, func(a, b measure) int { return cmp.Compare(a.seconds, b.seconds) })
		medians = append(medians, list[len(list)/2])
	}
	return medians
}

func (r *runner) check(args string) func() measure { return r.command(r.binary, "check "+args) }

// command times the whole process of some build of arrowcheck.
func (r *runner) command(program, args string) func() measure {
	return func() measure {
		start := time.Now()
		out, process := r.output(program, strings.Fields(args+" --format json")...)
		elapsed := time.Since(start)
		var report invariants.Report
		r.err = cmp.Or(r.err, json.Unmarshal(out, &report))
		if r.err != nil {
			return measure{}
		}
		if r.cpuTime {
			elapsed = process.UserTime() + process.SystemTime()
		}
		log.Printf("%.2f s: arrowcheck %s", elapsed.Seconds(), args)
		instance := report.Instances[0]
		usage := process.SysUsage().(*syscall.Rusage)
		return measure{"arrowcheck", instance.States, instance.Transitions, usage.Maxrss * kibibyte, elapsed.Seconds()}
	}
}

const kibibyte = 1 << 10

// peer times a peer's search, without the time that compiling its model takes.
func (r *runner) peer(tool, args string) func() measure {
	return func() measure {
		m := measure{tool: tool}
		out, _ := r.output("bench/peers/run-peer", strings.Fields(tool+" "+args)...)
		if r.err != nil {
			return m
		}
		var compiling, cpu float64
		_, r.err = fmt.Sscanf(string(out), "states=%d build_s=%f search_s=%f cpu_s=%f peak_kb=%d",
			&m.states, &compiling, &m.seconds, &cpu, &m.peakBytes)
		m.peakBytes *= kibibyte
		if r.cpuTime {
			m.seconds = cpu
		}
		log.Printf("%.2f s: %s %s", m.seconds, tool, args)
		return m
	}
}

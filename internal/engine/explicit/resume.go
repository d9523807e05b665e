package explicit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
)

// This file makes each search a statespace.Resumable. All that a Commit adds up has to be in its snapshot.
// Properties are known by their places in claim.WithWellFormed of the job's.

var (
	_ statespace.Resumable = (*safety)(nil)
	_ statespace.Resumable = lookingSearch{}
	_ statespace.Resumable = (*serial)(nil)
	_ statespace.Resumable = (*inclusion)(nil)
)

// folderFor returns the folder for the work on one property.
func (s *instanceSearch) folderFor(property *ir.Property) *checkpoint.Folder {
	return s.Folder.Part(fmt.Sprint("property-", slices.Index(s.Config.Properties, property)))
}

// deferred is a value for JSON that is put together only if it is saved, which most snapshots are not.
type deferred func() any

func (d deferred) MarshalJSON() ([]byte, error) { return json.Marshal(d()) }

type savedSafety struct {
	LastDepth             int
	Transitions, FairCuts int64
	Fired, Cuts           []int64
	Sightings             []savedEvent
	CutOfRule             []int64
	Census                census

	// These may hold what was seen after the snapshot. That does no harm, since it will be seen again.
	Premises     []int
	FullChannels []int
}

type savedEvent struct {
	Property int
	Kind     eventKind
	Sighting *savedSighting
}

type savedSighting struct {
	State, Depth int
	Path         []*packed.Vector
	Fault        *eval.Fault // without its span's file
	File         int         // that file's place in the spec's, or -1
}

func saveSighting(spec *ir.Spec, seen *sighting) *savedSighting {
	if seen == nil {
		return nil
	}
	saved := &savedSighting{State: seen.state, Depth: seen.depth, Path: seen.path, File: -1}
	if seen.fault != nil {
		saved.Fault = new(*seen.fault)
		saved.Fault.Span.File = nil
		saved.File = slices.Index(spec.Files, seen.fault.Span.File)
	}
	return saved
}

func (saved *savedSighting) restore(spec *ir.Spec) *sighting {
	if saved == nil {
		return nil
	}
	if saved.File >= 0 {
		saved.Fault.Span.File = spec.Files[saved.File]
	}
	return &sighting{state: saved.State, depth: saved.Depth, path: saved.Path, fault: saved.Fault}
}

// premiseKeys lists the keys of some properties' premises, in a fixed order.
func premiseKeys(properties ...*ir.Property) (keys []*ir.Expr) {
	for _, property := range properties {
		for _, premise := range claim.Premises(property) {
			keys = append(keys, premise.Key)
		}
	}
	return keys
}

func placesOfTrue(keys []*ir.Expr, wasTrue map[*ir.Expr]bool) (places []int) {
	for place, key := range keys {
		if wasTrue[key] {
			places = append(places, place)
		}
	}
	return places
}

func setTrue(keys []*ir.Expr, places []int, wasTrue map[*ir.Expr]bool) {
	for _, place := range places {
		wasTrue[keys[place]] = true
	}
}

func (s *safety) Snapshot() any {
	saved := savedSafety{
		LastDepth: s.lastDepth, Transitions: s.tally.transitions, FairCuts: s.tally.fairCuts,
		Fired: slices.Clone(s.tally.fired), Cuts: slices.Clone(s.tally.cuts), CutOfRule: slices.Clone(s.tally.cutOfRule),
		Census: s.census,
	}
	saved.Census.Growth.Bands = slices.Clone(s.census.Growth.Bands)
	sightings := maps.Clone(s.sightings)
	return deferred(func() any {
		whole := saved
		for place, property := range claim.WithWellFormed(s.Config.Properties) {
			for _, kind := range []eventKind{violation, witness, limit} {
				if seen := sightings[event{property, kind}]; seen != nil {
					whole.Sightings = append(whole.Sightings, savedEvent{place, kind, saveSighting(s.Spec, seen)})
				}
			}
		}
		wasTrue := map[*ir.Expr]bool{}
		s.notePremises(wasTrue)
		whole.Premises = placesOfTrue(premiseKeys(s.Config.Properties...), wasTrue)
		for _, channel := range s.FullChannels() {
			whole.FullChannels = append(whole.FullChannels, channel.Index)
		}
		return whole
	})
}

func (s *safety) Restore(_ *statespace.Graph, snapshot json.RawMessage) error {
	var saved savedSafety
	if err := json.Unmarshal(snapshot, &saved); err != nil {
		return err
	}
	s.lastDepth = min(s.lastDepth, saved.LastDepth)
	s.tally.add(tally{transitions: saved.Transitions, fired: saved.Fired, cuts: saved.Cuts, cutOfRule: saved.CutOfRule, fairCuts: saved.FairCuts})
	s.census = saved.Census
	properties := claim.WithWellFormed(s.Config.Properties)
	for _, e := range saved.Sightings {
		s.sightings[event{properties[e.Property], e.Kind}] = e.Sighting.restore(s.Spec)
	}
	s.earlierPremises = map[*ir.Expr]bool{}
	setTrue(premiseKeys(s.Config.Properties...), saved.Premises, s.earlierPremises)
	for _, index := range saved.FullChannels {
		s.NoteFull(s.Channels[index])
	}
	s.watch()
	return nil
}

type savedLooks[Safety any] struct {
	Safety   Safety
	NextLook int
	FoundAt  []int // for each property of the graph: the states in which a look found a violation, or 0
}

func (l lookingSearch) Snapshot() any {
	saved := savedLooks[any]{Safety: l.safety.Snapshot(), NextLook: l.cycles.nextLook}
	for _, property := range l.cycles.inGraph {
		saved.FoundAt = append(saved.FoundAt, l.cycles.foundAt[property])
	}
	return saved
}

// Restore repeats the looks that found something.
func (l lookingSearch) Restore(graph *statespace.Graph, snapshot json.RawMessage) error {
	var saved savedLooks[json.RawMessage]
	if err := json.Unmarshal(snapshot, &saved); err != nil {
		return err
	}
	l.cycles.nextLook = saved.NextLook
	for i, states := range saved.FoundAt {
		if states > 0 {
			l.cycles.lookFor(l.ctx, graph.FirstLinked(states), l.cycles.inGraph[i])
		}
	}
	if l.ctx.Err() != nil {
		clear(l.cycles.found)
		return context.Cause(l.ctx)
	}
	return l.safety.Restore(graph, saved.Safety)
}

// cycleFreeRecord says that a complete graph has no violation of a property, and lists the premises that were true.
const cycleFreeRecord = "no-violation"

// findOnce is find on a complete graph, unless an earlier run found nothing there.
func (c *cycles) findOnce(ctx context.Context, graph *statespace.Graph, property *ir.Property) (cycleFinding, error) {
	folder := c.folderFor(property)
	wasTrue := c.outcome.Usage.Premises
	var places []int
	if folder != nil && folder.Load(cycleFreeRecord, &places) == nil {
		setTrue(premiseKeys(property), places, wasTrue)
		return cycleFinding{}, nil
	}
	finding, err := c.questions[property].find(ctx, graph)
	if folder != nil && err == nil && finding == (cycleFinding{}) {
		_ = folder.Save(cycleFreeRecord, placesOfTrue(premiseKeys(property), wasTrue)) // or else it is worked out again
	}
	return finding, err
}

// savedProduct is the snapshot of a search for serializability or for inclusion.
type savedProduct struct {
	LastDepth    int
	DoubtState   int
	Doubt        string
	DoubtIsFinal bool

	Violation *savedSighting
	Refused   bool
}

func saveProduct(lastDepth int, d doubt) savedProduct {
	return savedProduct{LastDepth: lastDepth, DoubtState: d.state, Doubt: d.reason, DoubtIsFinal: d.final}
}

func (saved savedProduct) doubt() doubt {
	return doubt{state: saved.DoubtState, reason: saved.Doubt, final: saved.DoubtIsFinal}
}

func (s *serial) Snapshot() any {
	saved := saveProduct(s.lastDepth, s.doubt)
	saved.Violation = saveSighting(s.Spec, s.violation)
	saved.Refused = s.refused
	return saved
}

func (s *serial) Restore(_ *statespace.Graph, snapshot json.RawMessage) error {
	var saved savedProduct
	err := json.Unmarshal(snapshot, &saved)
	s.lastDepth = min(s.lastDepth, saved.LastDepth)
	s.doubt = saved.doubt()
	s.violation = saved.Violation.restore(s.Spec)
	s.refused = saved.Refused
	return err
}

// Snapshot has no violation, because the commit that finds one ends the search.
func (s *inclusion) Snapshot() any { return saveProduct(s.lastDepth, s.doubt) }

func (s *inclusion) Restore(_ *statespace.Graph, snapshot json.RawMessage) error {
	var saved savedProduct
	err := json.Unmarshal(snapshot, &saved)
	s.lastDepth = min(s.lastDepth, saved.LastDepth)
	s.doubt = saved.doubt()
	return err
}

package statespace

import "context"

// defaultLargeAt is how many states a search expands before it counts as large.
const defaultLargeAt = 1 << 14

// enlarge offers the system to change its keys. The journal has this as a lesson without keys.
func (s *search) enlarge(ctx context.Context) error {
	system, enlarges := s.system.(Enlarger)
	if !enlarges || s.spilled || !s.KeepsPaths() || !system.Enlarge() {
		return nil
	}
	if s.journal != nil {
		s.journal.noteLesson(nil, nil)
	}
	all := make([]int, s.states)
	for state := range all {
		all[state] = state
	}
	if err := s.learn(ctx, all); err != nil {
		return err
	}
	convert, err := system.Widen()
	if err != nil || convert == nil {
		return err
	}
	return s.widenAll(ctx, convert)
}

// Package invariants decides the properties of a spec: invariants, reachability, step properties, liveness, temporal
// formulas, serializability, and that it implements a service.
//
// Load a spec with package model, and check it from a test:
//
//	spec, err := model.Load("lock.ioa")
//	if err != nil {
//		t.Fatal(err)
//	}
//	report, err := invariants.Check(t.Context(), spec, invariants.Options{})
//	if err != nil {
//		t.Fatal(err)
//	}
//	if report.Verdict != invariants.Holds {
//		t.Fatal(report)
//	}
//
// An error means that the spec or the options are wrong. All else is in the [Report]: a violation with its trace,
// and also the end of a budget or of the context, which gives the verdict [Unknown]. Compare with [Holds], never with
// [Violated] alone.
//
// A run sweeps over instances: one for each size and, on trees, each shape. Every search fills in its instance's
// part of the report and nothing more. The verdict on each property, the warnings and the verdict of the run are
// then derived from the instances in one place, which is why [Merge] agrees with a run that was never split.
package invariants

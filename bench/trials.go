package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"remnic/internal/api"
)

// trial asks a store a question that it can, or cannot, answer.
type trial struct {
	namespace string
	query     query
	onTopic   bool
}

// trialsPerGroup bounds each kind of trial, so that no set outweighs the others by its size.
const trialsPerGroup = 150

// trials pairs the tuning questions with stores: their own, and those of an
// unrelated set. Each store also comes cut down to a session and to a few
// messages, since the floor has to hold from a project's first day.
func trials(ctx context.Context, d *daemon, sets map[string][]testCase) ([]trial, error) {
	unrelated := map[string][]string{"coding": {"locomo", "longmemeval"}, "locomo": {"coding"}, "longmemeval": {"coding"}}
	random := rand.New(rand.NewPCG(1, 1))
	var all []trial
	for _, set := range []string{"locomo", "longmemeval", "coding"} {
		var strangers []trial
		for _, other := range unrelated[set] {
			strangers = append(strangers, sample(random, ownTrials(sets[other]))...)
		}
		own := sample(random, ownTrials(sets[set]))
		for i, t := range own {
			c := sets[set][slices.IndexFunc(sets[set], func(c testCase) bool { return c.ID == t.namespace })]
			stores := []string{c.ID}
			for size, part := range cutDown(c, t.query) {
				stores = append(stores, fmt.Sprintf("%s-%d-part-%d", set, i, size))
				if err := d.observe(ctx, stores[size+1], part); err != nil {
					return nil, err
				}
			}
			for _, namespace := range stores {
				all = append(all, trial{namespace, t.query, true})
				for range 2 {
					all = append(all, trial{namespace, strangers[random.IntN(len(strangers))].query, false})
				}
			}
			// Another question on the same subject is very unlikely to be answered by these two messages.
			if other := own[random.IntN(len(own))]; other.query.Gold[0] != t.query.Gold[0] {
				all = append(all, trial{stores[len(stores)-1], other.query, false})
			}
		}
	}
	return all, d.settle(ctx, "")
}

func ownTrials(cases []testCase) []trial {
	var own []trial
	for _, c := range cases {
		for _, q := range c.Queries {
			if len(q.Gold) > 0 {
				own = append(own, trial{c.ID, q, true})
			}
		}
	}
	return own
}

func sample(random *rand.Rand, from []trial) []trial {
	random.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return from[:min(len(from), trialsPerGroup)]
}

// cutDown returns the session that holds a question's evidence, and that message with the one before it.
func cutDown(c testCase, q query) []session {
	for _, s := range c.Sessions {
		if at := slices.IndexFunc(s.Messages, func(m api.Message) bool { return m.ID == q.Gold[0] }); at >= 0 {
			return []session{s, {s.Key, s.Messages[max(0, at-1) : at+1]}}
		}
	}
	return nil
}

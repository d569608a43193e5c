package recall

import "slices"

// An answer moves up to its prompt if that is among this many of the best.
const leadingPrompts = 3

// bringAnswers lets the answer to each recalled prompt through, and puts that to a
// leading one right behind it. An old question matches a new one far better than
// its answer does, and is of no use alone.
func bringAnswers(candidates []*candidate) {
	moved := false
	for at, prompt := range candidates {
		from := slices.IndexFunc(candidates, func(c *candidate) bool { return c.seq == prompt.answer })
		if from < at || prompt.leftOut != "" || prompt.known {
			continue
		}
		answer := candidates[from]
		if answer.leftOut == lagging {
			answer.leftOut = ""
		}
		if !moved && at < leadingPrompts {
			copy(candidates[at+2:], candidates[at+1:from])
			candidates[at+1], moved = answer, true
		}
	}
}

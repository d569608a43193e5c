package recall

// signal is one reason for a score. Each is scaled to about 0..1 within a
// query, so that one set of weights serves stores of any size and subject.
type signal int

const (
	sigWords signal = iota
	sigCoverage
	sigWhole
	sigBefore
	sigAfter
	sigBefore2
	sigAfter2
	sigBeforeAdds
	sigAfterAdds
	sigNearbyAdds
	sigReply
	sigPrompt
	sigAnswerWords
	sigSession
	sigDate
	sigSpeaker
	sigSelf
	sigAddressed
	sigUser
	sigLength
	sigLong
	sigAsks
	sigFirstPerson
	sigSecondPerson
	sigTellsTime
	sigOpening
	sigAnswer
	sigPhrase
	sigRecent
	sigMemory
	sigSummary
	sigTool
	signalCount
)

var signals = [signalCount]struct {
	name   string
	weight float64
}{
	sigWords:        {"words", 3},
	sigCoverage:     {"coverage", 2},
	sigWhole:        {"whole", 0.01},
	sigBefore:       {"before", 1},
	sigAfter:        {"after", 0.5},
	sigBefore2:      {"before2", 0.5},
	sigAfter2:       {"after2", 0.3},
	sigBeforeAdds:   {"beforeAdds", 1},
	sigAfterAdds:    {"afterAdds", 0.5},
	sigNearbyAdds:   {"nearbyAdds", 0.5},
	sigReply:        {"reply", 0.5},
	sigPrompt:       {"prompt", 0.5},
	sigAnswerWords:  {"answerWords", 0.01},
	sigSession:      {"session", 2},
	sigDate:         {"date", 3},
	sigSpeaker:      {"speaker", 2},
	sigSelf:         {"self", 0.5},
	sigAddressed:    {"addressed", 0.01},
	sigUser:         {"user", 0.01},
	sigLength:       {"length", 1},
	sigLong:         {"long", 0.01},
	sigAsks:         {"asks", -0.2},
	sigFirstPerson:  {"firstPerson", 0.2},
	sigSecondPerson: {"secondPerson", 0.01},
	sigTellsTime:    {"tellsTime", 0.2},
	sigOpening:      {"opening", 0.2},
	sigAnswer:       {"answer", 0.2},
	sigPhrase:       {"phrase", 1},
	sigRecent:       {"recent", 0.2},
	sigMemory:       {"memory", 4},
	sigSummary:      {"summary", 0.5},
	sigTool:         {"tool", -1},
}

// values holds a candidate's signals.
type values [signalCount]float64

func (v *values) score() float64 {
	var sum float64
	for i, value := range v {
		sum += value * signals[i].weight
	}
	return sum
}

package text

import (
	"strings"
	"sync"
)

// stopWords carry grammar and no topic.
var stopWords = setOf(`about above after again all also am an and any are as at be because been before being below
between both but by can could did do does doing done during each either else ever few for from further had has have
having he her here hers herself him himself his how if in into is it its itself just ll may me might mine more most much
must my myself no nor not now of off on once only onto or other our ours ourselves out over own re same shall she should
so some such than that the their theirs them themselves then there these they this those through to too under until up
upon us ve very was we were what when where whether which while who whom whose why will with would yet you your yours
yourself yourselves`)

// irregularForms maps the forms that a stemmer cannot reach to their base.
// Forms that are as often other words (left, bit, rose, ground) are not here.
var irregularForms = formsOf(`
become became; begin began begun; break broke broken; bring brought; build built; buy bought; catch caught;
child children; choose chose chosen; come came; deal dealt; dig dug; draw drew drawn; drink drank drunk;
drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found; fly flew flown;
foot feet; forget forgot forgotten; freeze froze frozen; get got gotten; give gave given; go went gone goes;
grow grew grown; hang hung; hear heard; hide hid hidden; hold held; index indices; keep kept; know knew known;
lead led; learn learnt; lend lent; lose lost; make made; man men; mean meant; meet met; mouse mice;
override overrode overridden; overwrite overwrote overwritten; pay paid; person people; rebuild rebuilt;
rewrite rewrote rewritten; ride rode ridden; run ran; say said; see saw seen; seek sought; sell sold; send sent;
shoot shot; show shown; sing sang sung; sit sat; sleep slept; speak spoke spoken; spend spent; stand stood;
steal stole stolen; stick stuck; swim swam swum; take took taken; teach taught; tell told; think thought;
throw threw thrown; tooth teeth; understand understood; wake woke woken; wear wore worn; win won; woman women;
write wrote written`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func formsOf(table string) map[string]string {
	bases := map[string]string{}
	for entry := range strings.SplitSeq(table, ";") {
		forms := strings.Fields(entry)
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
}

// TermSet holds the terms of some words.
type TermSet map[Term]bool

// TermsOf collects the terms of s.
func TermsOf(s string) TermSet {
	set := TermSet{}
	for _, token := range Tokens(s) {
		set[token.Term] = true
	}
	return set
}

// fillers steer a conversation or frame a question, and seldom name its subject.
var fillers = sync.OnceValue(func() TermSet {
	return TermsOf(`ok okay yes yeah yep nope sure please thanks thank thx hi hey hello sorry great good nice cool fine
	perfect awesome alright right well actually really maybe probably basically anyway still already even though
	let go ahead continue proceed try get make take give put use want need like know think guess wonder mean seem look see
	say tell ask mention remind remember recall talk discuss thing stuff something anything everything kind sort type way
	one lot bit many long often sound help`)
})

// IsFiller reports whether term says little about what a text is about.
func IsFiller(term Term) bool { return fillers()[term] }

// orders direct the work in hand.
var orders = sync.OnceValue(func() TermSet {
	return TermsOf(`do did done work commit push pull force amend merge rebase stage fix check double verify review run rerun test retry
	redo undo revert apply implement add remove delete drop change update set keep leave skip stop start finish close open show wait
	issue problem step item point part plan rest OK success correct exactly agree lgtm better worse`)
})

// pointers pick from a list on the screen.
var pointers = sync.OnceValue(func() TermSet {
	return TermsOf(`option first second third last next previous two three B C`)
})

// IsTelling reports whether term is more than filler or a bare order.
func IsTelling(term Term) bool { return !IsFiller(term) && !orders()[term] }

// IsSubject reports whether term, by itself, says what a prompt is about.
func IsSubject(term Term) bool { return IsTelling(term) && !pointers()[term] }

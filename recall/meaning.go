package recall

import (
	"remnic/internal/embed"
	"remnic/internal/index"
)

// backgroundCount is how many vectors the everyday background counts for beside a
// project's own. A project with one note has no typical similarity without it.
const backgroundCount = 20

// meaningScale maps cosines to 0..1, from the typical to the best. Models differ
// too much in their range for a raw cosine to mean anything.
type meaningScale struct{ typical, best float64 }

func (s meaningScale) of(cosine float32) float64 {
	if s.best <= s.typical {
		return 0
	}
	return min(1, max(0, (float64(cosine)-s.typical)/(s.best-s.typical)))
}

// compare finds what is near the query in each part, and the scale to judge it by.
// It returns how far the nearest text stands out from everyday text.
func (g *gatherer) compare(query embed.Meaning) (closeness float64) {
	nearest := 0.0
	sum, count := query.Background*backgroundCount, float64(backgroundCount)
	for _, part := range g.parts {
		part.meanings = part.Compare(query.Vector)
		sum, count = sum+part.meanings.Mean*float64(part.meanings.Count), count+float64(part.meanings.Count)
		for _, doc := range part.meanings.Near {
			near, _ := part.meanings.Of(doc)
			if cosine := float64(near.Cosine); cosine > nearest && !part.inContext[doc] && g.admits(part.Index, doc) {
				g.meaningScale.best = max(g.meaningScale.best, cosine)
				if !isSlight(&part.Docs[doc]) {
					nearest = cosine
				}
			}
		}
	}
	g.meaningScale.typical = sum / count
	for _, part := range g.parts {
		part.sessionMeanings = map[int32]float64{}
		for _, doc := range part.meanings.Near {
			if session := part.Docs[doc].Session; session != index.None {
				part.sessionMeanings[session] = max(part.sessionMeanings[session], g.meaning(part, doc))
			}
		}
	}
	return max(0, nearest-query.Background) / (1.001 - query.Background)
}

// isSlight spots a message such as "Done, it is 10 now". Both models find it near any question at all.
func isSlight(doc *index.Doc) bool {
	const fewTerms = 4
	return doc.Length < fewTerms && doc.Voice != index.VoiceMemory && doc.Voice != index.VoiceTool
}

// meaning is how near a document is to the query. Where it has no vector, being
// new or a tool's, its words stand in.
func (g *gatherer) meaning(p *part, doc int32) float64 {
	if near, ok := p.meanings.Of(doc); ok {
		return g.meaningScale.of(near.Cosine)
	}
	if !g.byMeaning || doc == index.None {
		return 0
	}
	return g.words(p, doc) * g.share(p.Hits[doc].Terms)
}

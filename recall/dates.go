package recall

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"remnic/internal/api"
	"remnic/internal/text"
)

// period is a stretch of time that a query names, from start up to end.
type period struct {
	start, end time.Time
	// yearly marks a month or day named without its year, which means any year.
	yearly bool
	phrase text.Span
}

const day = 24 * time.Hour

// Things are often told some days after they happen, and seldom before.
const (
	toldLater   = 5 * day
	toldEarlier = day
)

// maxPeriods keeps the timestamps of a pasted log from being taken for the question's dates.
const maxPeriods = 3

func (p *period) covers(span text.Span) bool {
	return p.phrase.Start <= span.Start && span.End <= p.phrase.End
}

// distance is how long after the period a moment is: negative before it, and zero inside.
func (p *period) distance(moment api.Time) time.Duration {
	start, end := p.start.UnixMilli(), p.end.UnixMilli()
	at := int64(moment)
	if p.yearly {
		const year = 365.2425 * 24 * 60 * 60 * 1000
		at += int64(year * math.Round(float64(start-at)/year))
	}
	const longest = math.MaxInt64 / int64(time.Millisecond)
	return time.Duration(min(max(at-min(max(at, start), end), -longest), longest)) * time.Millisecond
}

// nearness is 1 inside the period and fades outside it.
func (p *period) nearness(moment api.Time) float64 {
	distance := p.distance(moment)
	return math.Exp(min(float64(distance)/float64(toldEarlier), -float64(distance)/float64(toldLater)))
}

func (p *period) String() string {
	layout := time.DateOnly
	if p.yearly {
		layout = "January 2"
	}
	return p.start.Format(layout) + " to " + p.end.Add(-time.Second).Format(layout)
}

const (
	monthPattern = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	dayPattern   = `([0-3]?\d)(?:st|nd|rd|th)?`
	yearPattern  = `((?:19|20)\d\d)`
	countPattern = `(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|(?:a )?couple(?: of)?|(?:a )?few|several)`
	unitPattern  = `(day|week|month|year)`
)

type datePhrase struct {
	pattern *regexp.Regexp
	// read gets the pattern's groups in lower case, and the start of today.
	read func(groups []string, today time.Time) period
}

// datePhrases is tried in order, and an earlier match keeps its words from a later one.
var datePhrases = sync.OnceValue(func() []datePhrase {
	phrase := func(pattern string, read func([]string, time.Time) period) datePhrase {
		return datePhrase{regexp.MustCompile(`(?i)\b` + pattern + `\b`), read}
	}
	return []datePhrase{
		phrase(yearPattern+`-([01]\d)-([0-3]\d)`, func(g []string, today time.Time) period { return onDay(g[0], g[1], g[2], today) }),
		phrase(dayPattern+` (?:of )?`+monthPattern+`,? ?`+yearPattern, func(g []string, today time.Time) period { return onDay(g[2], g[1], g[0], today) }),
		phrase(monthPattern+`\.? `+dayPattern+`,? ?`+yearPattern, func(g []string, today time.Time) period { return onDay(g[2], g[0], g[1], today) }),
		phrase(monthPattern+`(?:,| of)? `+yearPattern, func(g []string, today time.Time) period { return inMonth(g[1], g[0], today) }),
		phrase(`on (?:the )?`+dayPattern+` (?:of )?`+monthPattern, func(g []string, today time.Time) period { return onDay("", g[1], g[0], today) }),
		phrase(`on `+monthPattern+`\.? `+dayPattern, func(g []string, today time.Time) period { return onDay("", g[0], g[1], today) }),
		phrase(`(?:in|during|of|last|early|late|mid)[ -]`+monthPattern, func(g []string, today time.Time) period { return inMonth("", g[0], today) }),
		phrase(`(?:in|during) `+yearPattern, func(g []string, today time.Time) period {
			start := onDay(g[0], "1", "1", today).start
			return period{start: start, end: start.AddDate(1, 0, 0)}
		}),
		phrase(countPattern+` `+unitPattern+`s? ago`, ago),
		phrase(`(?:past|last) `+countPattern+` `+unitPattern+`s`, func(g []string, today time.Time) period {
			return period{start: shift(today, g[1], -count(g[0])), end: today.Add(day)}
		}),
		phrase(`(?:last|past|on) (weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day)`, lastWeekday),
		phrase(`(this|last|past) (week|month|year)`, calendarUnit),
		phrase(`(?:yesterday|last night)`, func(_ []string, today time.Time) period { return period{start: today.AddDate(0, 0, -1), end: today} }),
		phrase(`(?:today|this morning|this afternoon)`, func(_ []string, today time.Time) period { return period{start: today, end: today.Add(day)} }),
	}
})

// dateWord matches one word of every phrase, and is far cheaper to look for.
var dateWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + yearPattern + `|` + monthPattern + `|` + unitPattern + `s?|[a-z]+day|weekend|night|morning|afternoon)$`)
})

// periodsIn finds the periods that a query names. Relative ones count from now.
func periodsIn(query string, now time.Time) []period {
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if !slices.ContainsFunc(words, dateWord().MatchString) {
		return nil
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	var periods []period
	for _, phrase := range datePhrases() {
		for _, at := range phrase.pattern.FindAllStringSubmatchIndex(query, maxPeriods+1) {
			if slices.ContainsFunc(periods, func(p period) bool { return at[0] < p.phrase.End && p.phrase.Start < at[1] }) {
				continue
			}
			var groups []string
			for i := 2; i < len(at); i += 2 {
				groups = append(groups, strings.ToLower(query[at[i]:at[i+1]]))
			}
			named := phrase.read(groups, today)
			named.phrase = text.Span{Start: at[0], End: at[1]}
			periods = append(periods, named)
		}
	}
	if len(periods) > maxPeriods {
		return nil
	}
	return periods
}

func onDay(year, month, dayOfMonth string, today time.Time) period {
	y, err := strconv.Atoi(year)
	if err != nil {
		y = today.Year()
	}
	m, notNumber := strconv.Atoi(month)
	if notNumber != nil {
		m = slices.IndexFunc(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), func(name string) bool { return strings.HasPrefix(month, name) }) + 1
	}
	d, _ := strconv.Atoi(dayOfMonth)
	start := time.Date(y, time.Month(m), d, 0, 0, 0, 0, today.Location())
	return period{start: start, end: start.AddDate(0, 0, 1), yearly: year == ""}
}

func inMonth(year, month string, today time.Time) period {
	p := onDay(year, month, "1", today)
	p.end = p.start.AddDate(0, 1, 0)
	return p
}

// ago allows for rounding: "two weeks ago" is anything nearer to two than to one or three.
func ago(groups []string, today time.Time) period {
	centre := shift(today, groups[1], -count(groups[0]))
	slack := (shift(centre, groups[1], 1).Sub(centre) / 2).Truncate(day)
	return period{start: centre.Add(-slack), end: centre.Add(slack + day)}
}

func lastWeekday(groups []string, today time.Time) period {
	name, length := groups[0], 1
	if name == "weekend" {
		name, length = "saturday", 2
	}
	start := today.AddDate(0, 0, -length)
	for !strings.EqualFold(start.Weekday().String(), name) {
		start = start.AddDate(0, 0, -1)
	}
	return period{start: start, end: start.AddDate(0, 0, length)}
}

func calendarUnit(groups []string, today time.Time) period {
	unit := groups[1]
	elapsed := map[string]int{"week": (int(today.Weekday()) + 6) % 7, "month": today.Day() - 1, "year": today.YearDay() - 1}[unit]
	start := today.AddDate(0, 0, -elapsed)
	switch groups[0] {
	case "last":
		return period{start: shift(start, unit, -1), end: start}
	case "past":
		start = shift(today, unit, -1)
	}
	return period{start: start, end: today.Add(day)}
}

func shift(from time.Time, unit string, by int) time.Time {
	switch unit {
	case "week":
		return from.AddDate(0, 0, 7*by)
	case "month":
		return from.AddDate(0, by, 0)
	case "year":
		return from.AddDate(by, 0, 0)
	}
	return from.AddDate(0, 0, by)
}

func count(word string) int {
	if number, err := strconv.Atoi(word); err == nil {
		return number
	}
	if at := slices.Index(strings.Fields("one two three four five six seven eight nine ten"), word); at >= 0 {
		return at + 1
	}
	switch {
	case word == "a" || word == "an":
		return 1
	case strings.Contains(word, "couple"):
		return 2
	}
	return 3
}

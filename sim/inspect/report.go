package inspect

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/finding"
	"github.com/acklab/acklab/sim/internal/survey"
	"github.com/acklab/acklab/sim/words"
)

// Report is what an inspection found. docs/inspect.md has its JSON.
type Report struct {
	At       time.Time `json:"at"`
	Servers  []Server  `json:"servers"`
	Streams  int64     `json:"streams"`
	Groups   int64     `json:"groups"`
	Pending  int64     `json:"pending"`
	Findings []Finding `json:"findings"` // worst first
	Notes    []string  `json:"notes"`    // what could not be told
	// Refused is how many streams the server would not let it read.
	Refused int `json:"refused"`

	idle   time.Duration
	copies []streamCopy
}

// Server is a server that was read.
type Server struct {
	Addr string `json:"addr"`
	Name string `json:"name"`
}

// Finding is one thing that is wrong. Its texts are safe to print, whatever the names in them are.
type Finding struct {
	Kind string `json:"kind"`
	// Key and Group are nil where it is not about one. A name that is not UTF-8 is in redis-cli's quotes.
	Key    *string `json:"key,omitempty"`
	Group  *string `json:"group,omitempty"`
	Server string  `json:"server"`
	Count  *int64  `json:"count"` // nil if it is not known

	Story    string       `json:"story"`
	Evidence []string     `json:"evidence"`
	Repair   []words.Step `json:"repair"`
	Risk     string       `json:"risk"`
	Advice   string       `json:"advice"`
	Lesson   words.Lesson `json:"lesson"`

	// Subject names the stream and the group, or else the server.
	Subject string `json:"-"`
	// Fate is what has become of the messages, or "" if none has come to harm.
	Fate sim.Fate `json:"-"`
}

var fates = map[finding.Kind]sim.Fate{
	finding.UnreadTrimmed: "lost", finding.PendingDeleted: "lost",
	finding.Abandoned: "stuck", finding.Poison: "stuck",
	finding.NoReader: "waiting", finding.FallingBehind: "waiting",
}

// Summary says how much was read.
func (r *Report) Summary() string { return words.Inspected(r.Streams, r.Groups, r.Pending) }

// Troubled reports whether any finding is about a stream.
func (r *Report) Troubled() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Key != nil })
}

// Worst returns the findings, with at most that many of each kind, and how many it has left out.
func (r *Report) Worst(ofEach int) (worst []Finding, more int) {
	seen := map[string]int{}
	for _, f := range r.Findings {
		if seen[f.Kind]++; seen[f.Kind] <= ofEach {
			worst = append(worst, f)
		}
	}
	return worst, len(r.Findings) - len(worst)
}

func (in *inspection) report(ctx context.Context, servers []*survey.Server, noGroup map[*survey.Server]int64) (r *Report, err error) {
	r = &Report{At: time.Now().Truncate(time.Second), Findings: []Finding{}, idle: in.Idle}
	var verdict finding.Verdict
	var streams []*survey.Stream
	for _, s := range in.subjects {
		if verdict.Add(s.verdict); s.stream != nil {
			streams = append(streams, s.stream)
		} else if s.verdict.Notes != nil {
			r.Refused++
		}
	}
	for _, server := range servers {
		r.Servers = append(r.Servers, Server{server.Addr, server.Name})
		own := slices.DeleteFunc(slices.Clone(streams), func(s *survey.Stream) bool { return s.Server != server })
		verdict.Add(finding.OfServer(server, own))
		verdict.Add(finding.OfMissingGroup(own, noGroup[server], in.Watch))
	}
	verdict.Sort()
	for _, s := range streams {
		r.Streams, r.Groups = r.Streams+1, r.Groups+int64(len(s.Groups))
		for _, g := range s.Groups {
			r.Pending += g.Pending.Count
		}
	}
	for _, f := range verdict.Findings {
		r.Findings = append(r.Findings, tell(f))
	}
	if r.Notes = words.Notes(verdict.Notes); len(streams)+r.Refused == 0 {
		r.Notes = append(r.Notes, words.NoStreams)
	}
	if in.Copy {
		r.copies, err = copyWorst(ctx, streams, verdict.Findings)
	}
	return r, err
}

func tell(f finding.Finding) Finding {
	told := Finding{
		Kind: string(f.Kind), Server: f.Server.Addr, Subject: f.Server.Addr, Fate: fates[f.Kind],
		Story: words.Finding(f), Evidence: append([]string{}, words.Evidence(f)...), Repair: words.Repair(f),
	}
	told.Advice, told.Risk, told.Lesson = words.FindingAdvice(f)
	if f.Count != survey.Unknown {
		told.Count = &f.Count
	}
	if f.Stream != nil {
		told.Key, told.Subject = asText(f.Stream.Key), words.ShortName(f.Stream.Key)
	}
	if f.Group != nil {
		told.Group, told.Subject = asText(f.Group.Name), told.Subject+", group "+words.ShortName(f.Group.Name)
	}
	return told
}

// asText returns a name as JSON can hold it.
func asText(name string) *string {
	if !utf8.ValidString(name) {
		name = words.Name(name)
	}
	return &name
}

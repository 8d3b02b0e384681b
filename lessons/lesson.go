package lessons

import "github.com/acklab/acklab/sim"

// Lesson is one file of the course. Its Summary, Aims and Assumes are Markdown.
type Lesson struct {
	Name      string // the file's, less a leading number and the extension
	File      string
	Title     string
	Summary   string
	Minutes   int // 0 if it is not stated
	Aims      []string
	Assumes   string
	Terms     []*Term
	Blocks    []Block
	Exercises []*Exercise // those among its Blocks
	Warnings  []string    // as those of a [sim.Scenario]

	links       linkList
	transcripts []*Transcript // all that it shows, apart from its exercises'
}

// Term is an entry of the glossary, and a flashcard.
type Term struct {
	ID, Name string
	Means    string // Markdown
	Lesson   *Lesson
}

// Block is a part of a lesson: a [Text], [Heading], [Stage], [Listing],
// [*Transcript], [Sample], [Questions] or [*Exercise].
type Block interface{ block() }

// Text is Markdown. Its links may start with term:, lesson: or scenario:.
type Text string

// Heading starts a section. Its Text is Markdown.
type Heading struct {
	Level    int
	ID, Text string
}

// Stage embeds a scenario.
type Stage struct{ Scenario *sim.Scenario }

// Listing shows one of a scenario's programs.
type Listing struct{ sim.Program }

// Sample is one thing done in several languages.
type Sample struct {
	Name string
	CLI  *Transcript // or nil
	Tabs []Tab
}

// Tab is a sample's program in one language: go, python or javascript.
type Tab struct {
	Language        string
	Source, Excerpt string
	Output          string
}

// Questions are for a student to answer in their head.
type Questions []Question

// Question has its text and its answer in Markdown.
type Question struct{ Text, Answer string }

func (Text) block()        {}
func (Heading) block()     {}
func (Stage) block()       {}
func (Listing) block()     {}
func (*Transcript) block() {}
func (Sample) block()      {}
func (Questions) block()   {}
func (*Exercise) block()   {}

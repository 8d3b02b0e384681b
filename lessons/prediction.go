package lessons

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/stage"
)

// pick returns a part of a reply, as it is decoded from JSON.
func pick(reply *stage.Reply, path []string) (part any, err error) {
	if reply == nil {
		return nil, errors.New("this command never gets a reply to predict")
	}
	data, err := reply.MarshalJSON()
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&part); err != nil {
		return nil, err
	}
	for _, selector := range path {
		list, isList := part.([]any)
		switch i := indexIn(list, selector); {
		case selector == "count" && (isList || part == nil):
			part = len(list)
		case i >= 0 && i < len(list):
			part = list[i]
		default:
			return nil, fmt.Errorf("`pick` finds no %q in the reply %s", selector, reply)
		}
	}
	return part, nil
}

// indexIn reads a selector as an index, or else as a name in a list of names and values. It returns -1 for neither.
func indexIn(list []any, selector string) int {
	if i, err := strconv.Atoi(selector); err == nil {
		return i
	}
	for i := 0; i+1 < len(list); i += 2 {
		if list[i] == any(selector) {
			return i + 1
		}
	}
	return -1
}

// decoration is how redis-cli, JSON and Python dress a reply.
var decoration = regexp.MustCompile(`(?i)\((integer|error)\)|\b\d+\)\s|[\[\](){},"']`)

// bareWords returns the words of a text, without its decoration.
func bareWords(text string) []string {
	return strings.Fields(decoration.ReplaceAllString(plainLine(text)+" ", " "))
}

// spellings are the ways to write the replies that have no text of their own.
var (
	nilSpellings   = []string{"nil", "null", "none"}
	emptySpellings = []string{"", "empty", "empty array", "empty list", "an empty array", "an empty list", "nothing"}
)

// predicts reports whether what a student typed gives a reply, as pick returns it. It may end as a sentence does.
func predicts(prediction string, reply any) bool {
	shorter := strings.TrimRight(plainLine(prediction), ".!?")
	return says(prediction, reply) || shorter != "" && says(shorter, reply)
}

func says(prediction string, reply any) bool {
	said := wordsSaid(prediction)
	whole := strings.ToLower(strings.Join(said, " "))
	switch reply := reply.(type) {
	case nil:
		return slices.Contains(nilSpellings, whole) || whole == "nothing"
	case map[string]any:
		if whole == "" {
			return strings.Contains(strings.ToLower(prediction), "(error)")
		}
		return predictsError(whole, fmt.Sprint(reply["error"]))
	case []any:
		if len(reply) == 0 {
			return slices.Contains(emptySpellings, whole)
		}
	}
	// An empty list inside a reply has no words, however it is written.
	said = strings.Fields(emptyInside.ReplaceAllString(strings.Join(said, " "), ""))
	return slices.EqualFunc(said, flatten(reply), sameWord)
}

func wordsSaid(prediction string) []string {
	line := plainLine(prediction)
	said := bareWords(line)
	if number, ok := strings.CutSuffix(strings.Trim(line, "("), ")"); ok && len(said) == 0 {
		said = bareWords(number) // "(3)" is a number, and not redis-cli's numbering
	}
	return said
}

// predictsError takes the word "error", or the first words of the error's text. said is in lower case.
func predictsError(said, text string) bool {
	if said == "error" || said == "an error" {
		return true
	}
	text = strings.ToLower(strings.Join(bareWords(text), " "))
	return strings.HasPrefix(text+" ", strings.TrimPrefix(said, "error ")+" ")
}

func sameWord(said, got string) bool {
	if got == "nil" {
		return slices.Contains(nilSpellings, strings.ToLower(said))
	}
	number := slices.Index(numberWords, strings.ToLower(said))
	return strings.EqualFold(said, got) || number >= 0 && got == strconv.Itoa(number)
}

var emptyInside = regexp.MustCompile(`(?i)\bempty (array|list)\b`)

func flatten(reply any) []string {
	switch reply := reply.(type) {
	case nil:
		return []string{"nil"}
	case map[string]any:
		return flatten(reply["error"])
	case []any:
		var all []string
		for _, item := range reply {
			all = append(all, flatten(item)...)
		}
		return all
	}
	return bareWords(fmt.Sprint(reply))
}

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")

// parseCount reads a number in digits, or a small one in words.
func parseCount(prediction string) (int, bool) {
	said := strings.TrimRight(strings.ToLower(plainLine(prediction)), ".!?")
	if n, err := strconv.Atoi(said); err == nil {
		return n, true
	}
	if said == "none" {
		return 0, true
	}
	n := slices.Index(numberWords, said)
	return n, n >= 0
}

package fate

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// EntryName returns the name of a stream entry with these fields and values.
// In the dead-letter queue, that is any value which names a message.
func (m *Messages) EntryName(key string, fields []string) string {
	if key == m.sc.DLQ {
		for _, name := range m.lettered(fields) {
			if m.Known(name) {
				return name
			}
		}
	}
	if name, ok := m.producedIn(fields...); ok {
		return name
	}
	if name, ok := byNameField(m.sc.NameField, fields); ok {
		return name
	}
	if len(fields) < 2 {
		return ""
	}
	return fields[1]
}

// ElementName returns the name of a list's element, or of a published payload.
func (m *Messages) ElementName(text string) string {
	if name, ok := m.producedIn(text); ok {
		return name
	}
	if name, ok := inJSON(text, m.sc.NameField); ok {
		return name
	}
	return text
}

// elementNames is ElementName for many. It may return texts itself.
func (m *Messages) elementNames(texts []string) []string {
	if m.sc.NameField == "" && m.sc.Produced == nil || texts == nil {
		return texts
	}
	names := make([]string, len(texts))
	for i, text := range texts {
		names[i] = m.ElementName(text)
	}
	return names
}

// lettered returns what could be the name of a message in an entry of the dead-letter queue.
func (m *Messages) lettered(fields []string) (names []string) {
	if name, ok := byNameField(m.sc.NameField, fields); ok {
		names = append(names, name)
	}
	for i := 1; i < len(fields); i += 2 {
		names = append(names, fields[i])
	}
	return names
}

// byNameField finds a field, or else a path such as data.order into the JSON of a field.
func byNameField(path string, fields []string) (name string, ok bool) {
	for i := 0; i+1 < len(fields) && path != ""; i += 2 {
		if fields[i] == path {
			return fields[i+1], true
		}
		if rest, inside := strings.CutPrefix(path, fields[i]+"."); inside && !ok {
			name, ok = inJSON(fields[i+1], rest)
		}
	}
	return name, ok
}

// inJSON returns the string or the number at a path of keys.
func inJSON(text, path string) (string, bool) {
	if path == "" || !strings.HasPrefix(text, "{") {
		return "", false
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return "", false
	}
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	}
	return "", false
}

// longestSearched is the longest text inside which a name is looked for, in bytes.
const longestSearched = 4096

// mention is a message that some text stands for.
type mention struct {
	name       string
	stream, id string // of its entry, if the text has only that
}

// Mentions reports whether any of the texts stands for a message.
func (m *Messages) Mentions(name string, texts ...string) bool {
	return slices.ContainsFunc(m.mentioned(texts...), func(found mention) bool { return found.name == name })
}

// mentioned returns the messages that texts stand for. A text does so if it is a message's name
// or the ID of its entry, or has that as a word, as "order-2:3" and {"order": "order-2"} have.
func (m *Messages) mentioned(texts ...string) (all []mention) {
	for _, text := range texts {
		if found, ok := m.lookUp(m.ElementName(text)); ok {
			all = append(all, found)
			continue
		}
		if len(text) > longestSearched {
			continue
		}
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			// A bare number is more likely to be a count than a name.
			if found, ok := m.lookUp(word); ok && strings.Trim(word, "0123456789") != "" {
				all = append(all, found)
			}
		}
	}
	return all
}

func endsWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

func (m *Messages) lookUp(word string) (mention, bool) {
	if name, ok := m.known[word]; ok {
		return mention{name: name}, true
	}
	for _, stream := range m.sc.Queues {
		if name, ok := m.queues[stream].byID[word]; ok {
			return mention{name, stream, word}, true
		}
	}
	return mention{}, false
}

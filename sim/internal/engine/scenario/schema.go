package scenario

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"
)

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of a file.
func Schema() []byte { return []byte(schema) }

var schemaKeys = sync.OnceValue(func() map[string][]string {
	var parsed struct {
		Definitions map[string]struct{ Properties map[string]json.RawMessage }
	}
	if err := json.Unmarshal(Schema(), &parsed); err != nil {
		panic(err)
	}
	keys := map[string][]string{}
	for name, definition := range parsed.Definitions {
		keys[name] = slices.Sorted(maps.Keys(definition.Properties))
	}
	return keys
})

// keysOf lists the keys of one of the schema's definitions. The parser takes no others, so the two cannot drift apart.
func keysOf(definition string) []string { return schemaKeys()[definition] }

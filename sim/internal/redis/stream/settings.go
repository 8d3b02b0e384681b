package stream

import "strconv"

// Settings returns those that streams follow, by their names in CONFIG GET.
func Settings() map[string]string {
	return map[string]string{
		"stream-idmp-duration":    strconv.Itoa(dedupSeconds),
		"stream-idmp-maxsize":     strconv.Itoa(dedupMaxSize),
		"stream-node-max-bytes":   strconv.Itoa(nodeMaxBytes),
		"stream-node-max-entries": strconv.Itoa(nodeMaxEntries),
	}
}

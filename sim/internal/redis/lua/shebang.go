package lua

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// readShebang checks a first line such as "#!lua flags=no-writes". The other
// flags are about replicas, clusters and maxmemory, and change nothing here.
func readShebang(source string) (readOnly bool, refusal resp.Value) {
	if !strings.HasPrefix(source, "#!") {
		return false, resp.Nil
	}
	line, _, ended := strings.Cut(source, "\n")
	if !ended {
		return false, resp.Error("ERR Invalid script shebang")
	}
	words, err := resp.Split(line)
	if err != nil {
		return false, resp.Error("ERR Invalid engine in script shebang")
	}
	if words[0] != "#!lua" {
		return false, resp.Error(oneLine("ERR Unexpected engine in script shebang: " + words[0]))
	}
	for _, option := range words[1:] {
		flags, ok := strings.CutPrefix(option, "flags=")
		if !ok {
			return false, resp.Error(oneLine("ERR Unknown lua shebang option: " + option))
		}
		if flags == "" {
			continue
		}
		for flag := range strings.SplitSeq(flags, ",") {
			switch flag {
			case "no-writes":
				readOnly = true
			case "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys":
			default:
				return false, resp.Error(oneLine("ERR Unexpected flag in script shebang: " + flag))
			}
		}
	}
	return readOnly, resp.Nil
}

// writes reports whether a read-only script may not send args. Publishing
// counts, because replicas repeat it.
func writes(args []string) bool {
	spec, _ := command.Lookup(args)
	return spec != nil && (spec.Is(command.Write) || spec.Name == "PUBLISH" || spec.Name == "SPUBLISH")
}

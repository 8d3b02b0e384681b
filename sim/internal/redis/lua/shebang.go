package lua

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Flags are those of a first line such as "#!lua flags=no-writes". The others are about stale replicas and clusters, and change nothing here.
type Flags struct {
	Declared bool // the script has such a line
	NoWrites bool
	AllowOOM bool
}

// FlagsOf returns a script's flags, and none if its first line has a mistake.
func FlagsOf(source string) Flags {
	flags, _ := readShebang(source)
	return flags
}

func readShebang(source string) (declared Flags, refusal resp.Value) {
	if !strings.HasPrefix(source, "#!") {
		return Flags{}, resp.Nil
	}
	line, _, ended := strings.Cut(source, "\n")
	if !ended {
		return Flags{}, resp.Error("ERR Invalid script shebang")
	}
	words, err := resp.Split(line)
	if err != nil {
		return Flags{}, resp.Error("ERR Invalid engine in script shebang")
	}
	if words[0] != "#!lua" {
		return Flags{}, resp.Error(oneLine("ERR Unexpected engine in script shebang: " + words[0]))
	}
	for _, option := range words[1:] {
		flags, ok := strings.CutPrefix(option, "flags=")
		if !ok {
			return Flags{}, resp.Error(oneLine("ERR Unknown lua shebang option: " + option))
		}
		if flags == "" {
			continue
		}
		for flag := range strings.SplitSeq(flags, ",") {
			switch flag {
			case "no-writes":
				declared.NoWrites = true
			case "allow-oom":
				declared.AllowOOM = true
			case "allow-stale", "no-cluster", "allow-cross-slot-keys":
			default:
				return Flags{}, resp.Error(oneLine("ERR Unexpected flag in script shebang: " + flag))
			}
		}
	}
	declared.Declared = true
	return declared, resp.Nil
}

// writes reports whether a read-only script may not send args. Publishing
// counts, because replicas repeat it.
func writes(args []string) bool {
	spec, _ := command.Lookup(args)
	return spec != nil && (spec.Is(command.Write) || spec.Name == "PUBLISH" || spec.Name == "SPUBLISH")
}

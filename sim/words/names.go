package words

import (
	"regexp"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var (
	plainName = regexp.MustCompile(`^[\w:./@+=,-]+$`)
	// What a shell would act on between double quotes, in the notation that redis-cli reads.
	shellEscapes = strings.NewReplacer("$", `\x24`, "`", `\x60`, "!", `\x21`)
)

// Name writes a name from someone's Redis as redis-cli reads it. Whatever bytes it has,
// it cannot steer a terminal, and a shell takes it for one word and runs none of it.
func Name(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	quoted := resp.Join([]string{name})
	if quoted == name {
		quoted = `"` + strings.ReplaceAll(name, `\`, `\\`) + `"`
	}
	return shellEscapes.Replace(quoted)
}

// ShortName is Name for a sentence, where a long one is cut.
func ShortName(name string) string { return Name(resp.Shorten(name)) }

// Command writes a command for redis-cli, with each argument as a [Name].
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = Name(arg)
	}
	return strings.Join(quoted, " ")
}

package stage

import "github.com/acklab/acklab/sim/internal/redis/command"

// Command describes a command, or a subcommand, that a sandbox offers.
type Command struct {
	Name    string `json:"name"`
	Args    string `json:"args"` // in the notation of redis-cli's hints
	Summary string `json:"summary"`
}

// Commands lists what a sandbox offers, sorted by name.
func Commands() []Command {
	var all []Command
	for _, syntax := range command.Syntaxes() {
		all = append(all, Command(syntax))
	}
	return all
}

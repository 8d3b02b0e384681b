package sandbox

import (
	"fmt"
	"strconv"
	"strings"
)

// Settings say what a sandbox's server keeps when it fails. All but Replicas are Redis's own.
type Settings struct {
	AppendOnly         bool
	AppendFsync        string // one of FsyncPolicies
	Save               []SaveRule
	MaxmemoryPolicy    string // one of EvictionPolicies
	MinReplicasToWrite int
	MinReplicasMaxLag  int // in seconds
	Replicas           int // 0 or 1
}

// SaveRule asks for a snapshot once there have been so many changes, and the last snapshot is older than Seconds.
type SaveRule struct{ Seconds, Changes int }

// The values of appendfsync.
const (
	FsyncAlways      = "always"
	FsyncEverySecond = "everysec"
	FsyncNo          = "no"
)

// NoEviction is the default of maxmemory-policy.
const NoEviction = "noeviction"

// The values that appendfsync and maxmemory-policy take.
var (
	FsyncPolicies    = []string{FsyncAlways, FsyncEverySecond, FsyncNo}
	EvictionPolicies = []string{
		NoEviction, "allkeys-lru", "allkeys-lfu", "allkeys-lrm", "allkeys-random",
		"volatile-lru", "volatile-lfu", "volatile-lrm", "volatile-random", "volatile-ttl",
	}
)

var defaultSaveRules = []SaveRule{{3600, 1}, {300, 100}, {60, 10000}}

// DefaultSettings are those of a Redis with no configuration file.
func DefaultSettings() Settings {
	return Settings{AppendFsync: FsyncEverySecond, Save: defaultSaveRules, MaxmemoryPolicy: NoEviction, MinReplicasMaxLag: 10}
}

// Config returns Redis's own settings as CONFIG GET gives them, by name.
func (s Settings) Config() map[string]string {
	var rules []string
	for _, rule := range s.Save {
		rules = append(rules, fmt.Sprint(rule.Seconds, rule.Changes))
	}
	appendOnly := "no"
	if s.AppendOnly {
		appendOnly = "yes"
	}
	return map[string]string{
		"appendonly":            appendOnly,
		"appendfsync":           s.AppendFsync,
		"save":                  strings.Join(rules, " "),
		"maxmemory-policy":      s.MaxmemoryPolicy,
		"min-replicas-to-write": strconv.Itoa(s.MinReplicasToWrite),
		"min-replicas-max-lag":  strconv.Itoa(s.MinReplicasMaxLag),
	}
}

// needsReplicas reports whether writes depend on the replica. As in Redis, a 0 in either setting turns that off.
func (s Settings) needsReplicas() bool { return s.MinReplicasToWrite > 0 && s.MinReplicasMaxLag > 0 }

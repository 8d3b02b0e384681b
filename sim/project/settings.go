package project

import "github.com/acklab/acklab/sim/yamlfile"

// SettingsFile holds what `acklab grade` uses in its folder, where it is given no flag of that name.
const SettingsFile = "acklab.json"

// Settings are what SettingsFile has.
type Settings struct {
	Task    string `json:"task,omitempty"`
	Restart string `json:"restart,omitempty"`
}

// ParseSettings reads a SettingsFile. JSON is also YAML, so its mistakes are told as a scenario's are.
func ParseSettings(data []byte) (settings Settings, err error) {
	defer yamlfile.Catch(&err)
	root := yamlfile.Parse(yamlfile.Source{File: SettingsFile, Lines: yamlfile.Lines(SettingsFile, yamlfile.Decode(data))})
	if root.IsEmpty() {
		root.Fail(`the file is empty; write {"task": "orders"} in it, or remove it`)
	}
	root.Only("the settings", "task", "restart")
	if task := root.Get("task"); task != nil {
		settings.Task = task.Trimmed()
	}
	settings.Restart = root.Get("restart").OneOfAnyCase("new-name", "same-name")
	return settings, nil
}

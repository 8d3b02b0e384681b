package project_test

import (
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/project"
)

func TestSettingsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	want := project.Settings{Task: `tasks\mine.yaml`, Restart: "same-name"}
	for _, text := range []string{
		`{"task":"tasks\\mine.yaml","restart":"same-name"}`,
		"\ufeff{\r\n  \"task\": \"tasks\\\\mine.yaml\",\r\n  \"restart\": \"Same-Name\",\r\n}\r\n",
		"{\n\t\"task\": \"tasks\\\\mine.yaml\",\n\t\"restart\": \"same-name\"\n}\n",
	} {
		if got, err := project.ParseSettings([]byte(text)); err != nil || got != want {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestAMistakeInTheSettingsIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"tasks": "poison"}`:      `did you mean "task"?`,
		`{"restart": "same_name"}`: "write one of: new-name, same-name",
		`{"task": ["poison"]}`:     "`task` takes text",
		`{"task": "poison"`:        "acklab.json:1:",
		``:                         "the file is empty",
	} {
		if _, err := project.ParseSettings([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", text, want, err)
		}
	}
}

package stageui

import (
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/static"
	"github.com/acklab/acklab/web/internal/ui"
)

func staticFile(name string) string {
	data, err := static.Files.ReadFile(name)
	if err != nil {
		panic(err) // the names are our own
	}
	return string(data)
}

func dataURL(mime, text string) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString([]byte(text))
}

func iconURL() templ.SafeURL { return templ.SafeURL(dataURL("image/svg+xml", staticFile("icon.svg"))) }

func inlineStyles() templ.Component {
	var css strings.Builder
	for _, sheet := range ui.StageSheets {
		css.WriteString(staticFile("css/" + sheet + ".css"))
	}
	return templ.Raw("<style>" + css.String() + "</style>")
}

// inlineModules loads the stage's modules from the page itself, with a recording in place of the socket.
func inlineModules() templ.Component {
	names, err := fs.Glob(static.Files, "js/*.js")
	imports := map[string]string{}
	for _, name := range names {
		imports[path.Base(name)] = dataURL("text/javascript", strings.ReplaceAll(staticFile(name), `from "./`, `from "`))
	}
	imports["socket.js"] = imports["recording.js"]
	importMap, _ := json.Marshal(map[string]any{"imports": imports}) // strings always marshal
	return templ.Raw(`<script type="importmap">`+string(importMap)+`</script><script type="module">import "stage.js";</script>`, err)
}
